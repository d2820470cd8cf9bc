// How long a frame takes while something is dragged. Each measure yields [what, value, unit, budget].

import { mainThreadTimes, median, openLens, openPage, quantile, sketch, slide, withLens } from "./harness.mjs";

const DRAWN = "prior=drawn(0:1,0.5:2,1:1)";
const FLOOR = "tests/bench/floor.html";
const BASELINE = "tests/bench/baseline.html";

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

export async function* baseline(browser) {
  const [ours, theirs] = await mainThreadTimes([await openLens(browser, ""), await openPage(browser, BASELINE)]);
  yield ["main thread a frame: Bayes Lens", ours, "ms"];
  yield ["main thread a frame: jStat and uPlot", theirs, "ms"];
  yield ["ratio", ours / theirs, "×", 1];
}

export async function* size(browser) {
  const pages = [];
  for (const count of [1e6, 10]) {
    pages.push(await openLens(browser, ""));
    await pages
      .at(-1)
      .locator("bayes-lens")
      .evaluate((lens, count) => {
        lens.scenario = `data=${"1,0,1,1,1,0,1,1,0,1,".repeat(count / 10).slice(0, -1)}`;
      }, count);
  }
  const [many, few] = await mainThreadTimes(pages);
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
  ["model=two-binomials&prior=normal(0.4,0.2)&prior2=normal(0.4,0.2)", "successes.1", FEW_VIEWS.slice(0, 1)],
  ["model=exponential&prior=lognormal(-1,1)", "total", FEW_VIEWS.slice(0, 2)],
  ["model=logistic", "prior.sd", FEW_VIEWS],
  ["model=hierarchical", "prior.sd", FEW_VIEWS],
];

async function slowly(page, id) {
  await slide(page, id, 24);
  await page.devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const frames = await slide(page, id, 60);
  await page.close();
  return quantile(
    frames.map((it) => it.whole),
    0.95,
  );
}

export async function* throttled(browser) {
  yield [
    "95th percentile: a page that draws nothing",
    await slowly(await openPage(browser, FLOOR), "prior.alpha"),
    "ms",
  ];
  yield ["95th percentile: jStat and uPlot", await slowly(await openPage(browser, BASELINE), "prior.alpha"), "ms"];
  for (const [problem, id, views] of DRAGS) {
    for (const scenario of views.map((view) => `${problem}&${view}`)) {
      yield [`95th percentile: ${scenario}`, await slowly(await openLens(browser, scenario), id), "ms", 16];
    }
  }
}
