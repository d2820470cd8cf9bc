// How long a frame takes while something is dragged. Each measure yields [what, value, unit, budget].

import { mainThreadTime, median, quantile, sketch, slide, withLens, withPage } from "./harness.mjs";

const DRAWN = "prior=drawn(0:1,0.5:2,1:1)";
const ROUNDS = 3;

export async function* slider(browser) {
  for (const [scenario, id] of [
    ["model=binomial", "prior.alpha"],
    ["model=normal", "mean"],
    ["view=predict", "prior.alpha"],
  ]) {
    const frames = await withLens(browser, scenario, (page) => slide(page, id, 150));
    yield [`script time, median: ${scenario}`, median(frames.map((it) => it.script)), "ms", 4];
  }
  const frames = await withLens(browser, DRAWN, (page) => sketch(page, 200));
  yield ["drawing a prior, whole frame, median", median(frames.map((it) => it.whole)), "ms", 8];
}

/** Takes turns between two pages, so that a busy machine slows both. */
async function inTurns(first, second) {
  const times = [[], []];
  for (let round = 0; round < 2 * ROUNDS; round++) times[round % 2].push(await [first, second][round % 2]());
  return times.map(median);
}

const dragAlpha = (page, devtools) => mainThreadTime(page, devtools, "prior.alpha");

export async function* baseline(browser) {
  const [ours, theirs] = await inTurns(
    () => withLens(browser, "", dragAlpha),
    () => withPage(browser, "tests/bench/baseline.html", dragAlpha),
  );
  yield ["main thread a frame: Bayes Lens", ours, "ms"];
  yield ["main thread a frame: jStat and uPlot", theirs, "ms"];
  yield ["ratio", ours / theirs, "×", 1];
}

export async function* size(browser) {
  const observing = (count) => () =>
    withLens(browser, "", async (page, devtools) => {
      await page.locator("bayes-lens").evaluate((lens, count) => {
        lens.scenario = `data=${"1,0,1,1,1,0,1,1,0,1,".repeat(count / 10).slice(0, -1)}`;
      }, count);
      return dragAlpha(page, devtools);
    });
  const [many, few] = await inTurns(observing(1e6), observing(10));
  yield ["a frame at 10⁶ observations against 10", many / few, "×", 1.2];
}

const VIEWS = [
  "view=update",
  "view=predict&draws=10",
  ...["steps", "sizes", "trace", "normal", "factor"].map((mode) => `view=learn&learn=${mode}`),
  ...["estimate", "range", "point"].map((mode) => `view=decide&decide=${mode}`),
  "view=decide&loss=absolute",
  ...["priors", "frequentist", "repeated"].map((mode) => `view=compare&compare=${mode}`),
  ...["grid", "quadrature", "laplace", "monte-carlo", "metropolis", "hmc", "all"].map(
    (method) => `view=compute&method=${method}`,
  ),
];
const FEW_VIEWS = ["update", "predict", "decide", "compute"].map((view) => `view=${view}`);
/** Each as the scenario, the slider to drag and the views to drag it in. */
const DRAGS = [
  ["prior=beta(2,2)", "prior.alpha", VIEWS],
  ["prior=normal(0.4,0.2)", "prior.sd", VIEWS],
  [DRAWN, "trials", FEW_VIEWS],
  ["prior=mix(1:beta(10,20),1:beta(20,10))", "trials", FEW_VIEWS],
  ["prior=discrete(0.2:1,0.5:2,0.8:1)", "trials", FEW_VIEWS.slice(0, 3)],
  ["prior=formula(1+cos(4*pi*x))", "trials", FEW_VIEWS],
  ["model=normal&prior=cauchy(0,1)", "mean", FEW_VIEWS],
  ["model=poisson", "count", FEW_VIEWS],
  ["model=normal-unknown", "mean", FEW_VIEWS],
  ["model=two-binomials", "successes.1", FEW_VIEWS],
  ["model=logistic", "prior.sd", FEW_VIEWS],
  ["model=hierarchical", "prior.sd", FEW_VIEWS],
];

export async function* throttled(browser) {
  for (const [problem, id, views] of DRAGS) {
    for (const scenario of views.map((view) => `${problem}&${view}`).filter((it) => it.match(process.env.ONLY ?? ""))) {
      const frames = await withLens(browser, scenario, async (page, devtools) => {
        await slide(page, id, 24);
        await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
        return slide(page, id, 60);
      });
      yield [
        `95th percentile: ${scenario}`,
        quantile(
          frames.map((it) => it.whole),
          0.95,
        ),
        "ms",
        16,
      ];
    }
  }
}
