// How long a frame takes while something is dragged. Each measure yields [what, value, unit, budget].

import {
  animate,
  dragPoint,
  mainThreadTimes,
  median,
  openLens,
  openPage,
  quantile,
  sketch,
  slide,
} from "./harness.mjs";

const DRAWN = "prior=drawn(0:1,0.5:2,1:1)";

const BASELINE = "tests/bench/baseline.html";

export async function* baseline(browser) {
  const pages = [
    await openLens(browser, "view=update"),
    await openLens(browser, "view=update"),
    await openPage(browser, BASELINE),
  ];
  const [dragged, scripted, theirs] = await mainThreadTimes(pages, [slide, animate, slide]);
  yield ["main thread a frame: jStat and uPlot", theirs, "ms"];
  yield ["a drag, against that", dragged / theirs, "×", 1.1];
  yield ["a script that sets the scenario, against that", scripted / theirs, "×", 1.5];
}

export async function* size(browser) {
  const pages = [];
  for (const count of [1e6, 10]) {
    pages.push(await openLens(browser, "view=update"));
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

export const VIEWS = [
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

/** The 95th percentile of a frame, with the CPU four times slower. */
async function slowly(page, drag) {
  await drag(page, 24);
  await page.devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  const frames = await drag(page, 60);
  await page.close();
  return quantile(frames, 0.95);
}

const sliding = (id) => (page, count) => slide(page, id, count);

async function slowBaseline(browser) {
  const baselines = [];
  for (let round = 0; round < 5; round++)
    baselines.push(await slowly(await openPage(browser, BASELINE), sliding("prior.alpha")));
  return median(baselines);
}

export async function* point(browser) {
  const rows = Array.from({ length: 500 }, (_, row) => row);
  const heights = rows.map((row) => (row / 50 + 3 * Math.sin(row * row)).toFixed(2));
  const scenario = `model=linear-regression&column.x=${rows}&column.y=${heights}`;
  const page = await openLens(browser, scenario);
  await dragPoint(page, 24);
  yield ["a dragged point among 500: the median frame", median(await dragPoint(page, 120)), "ms", 16.7];
  const ours = await slowly(page, dragPoint);
  yield ["its 95th percentile at 4× throttle, against jStat and uPlot", ours / (await slowBaseline(browser)), "×", 2];
}

export async function* throttled(browser) {
  const theirs = await slowBaseline(browser);
  yield ["95th percentile of a frame: jStat and uPlot, median of 5", theirs, "ms"];
  const drags = DRAGS.flatMap(([problem, id, views]) => views.map((view) => [`${problem}&${view}`, sliding(id)]));
  for (const [scenario, drag] of [...drags, [DRAWN, sketch], ["model=hierarchical&prior=drawn(-10:1,20:1)", sketch]]) {
    yield [`against that: ${scenario}`, (await slowly(await openLens(browser, scenario), drag)) / theirs, "×", 2];
  }
}
