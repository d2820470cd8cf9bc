// The longest task on the main thread, while hard scenarios are opened, changed and shared.

import { VIEWS } from "./frames.mjs";
import { idle, openLens } from "./harness.mjs";
import { longestTask } from "./tracing.mjs";

const list = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join(",");
const points = list(2000, (index) => `${index / 2000}:${1 + (index % 7)}`);
const mixture = `mix(${list(20, (index) => `1:beta(${3 + 9 * index},${180 - 9 * index})`)})`;
const values = list(10_000, (index) => (170 + 9 * Math.sin(index)).toFixed(2));
const MAIN_VIEWS = ["update", "predict", "learn", "decide", "compare", "compute"].map((view) => `view=${view}`);

/** Each as its name, the scenario, and the views to open it in. */
const PROBLEMS = [
  ["the opening example", "", VIEWS],
  ["10,000 values", `model=normal-unknown&data=${values}`, [...MAIN_VIEWS, "view=learn&learn=trace"]],
  ["10,000 simulated counts", "model=poisson&source=simulated&simulate=10000&truth=500", MAIN_VIEWS],
  ["1,000 simulated counts", "model=poisson&source=simulated&simulate=1000&truth=500", MAIN_VIEWS],
  ["shapes at their limits", "prior=beta(0.001,1e10)&successes=1e10&trials=1e10", VIEWS],
  ["a t prior with no moments", "model=exponential&prior=student_t(0.001,0.001,0.612)&total=3", MAIN_VIEWS.slice(0, 1)],
  ["40 humps", "prior=formula(1+sin(250*x))&future=100000", MAIN_VIEWS],
  ["2,000 drawn points", `prior=drawn(${points})&future=100000`, MAIN_VIEWS],
  ["2,000 discrete points", `prior=discrete(${points})`, MAIN_VIEWS],
  [
    "two formulas",
    "model=two-binomials&prior=formula(1+sin(200*x))&prior2=formula(1+sin(200*x))",
    MAIN_VIEWS.slice(0, 1),
  ],
  ["two mixtures of 20", `model=two-binomials&prior=${mixture}&prior2=${mixture}`, MAIN_VIEWS.slice(0, 1)],
  [
    "100 groups",
    `model=hierarchical&data=${list(100, (it) => (it * 7) % 23)}&se=${list(100, () => 5)}`,
    MAIN_VIEWS.slice(0, 2),
  ],
  [
    "1,000 doses",
    `model=logistic&x=${list(1000, (it) => it / 500 - 1)}&successes=${list(1000, (it) => (it % 3) + Math.floor(it / 200))}&trials=${list(1000, () => 10)}`,
    MAIN_VIEWS.slice(0, 2),
  ],
];

/** Runs in the page: moves the last slider among the inputs by a step. */
function nudge(lens) {
  const slider = [...lens.shadowRoot.querySelectorAll(".group.prior [type=range]")].at(-1);
  slider?.stepUp();
  slider?.dispatchEvent(new Event("input"));
}

export async function* tasks(browser) {
  for (const [name, problem, views] of PROBLEMS) {
    const page = await openLens(browser, "view=update");
    const lens = page.locator("bayes-lens");
    const press = (label) =>
      lens.evaluate(
        (it, label) => [...it.shadowRoot.querySelectorAll("button")].find((it) => it.textContent === label).click(),
        label,
      );
    const times = [];
    for (const view of views) {
      const use = async () => {
        await lens.evaluate((it, scenario) => Object.assign(it, { scenario }) && null, `${problem}&${view}`);
        await idle(page);
        await lens.evaluate(nudge);
        await press("Share");
        await page.locator("dialog").waitFor();
        await idle(page);
        await press("Close");
        await idle(page);
      };
      times.push([await longestTask(browser, page, use), view]);
    }
    await page.close();
    const [time, view] = times.reduce((a, b) => (b[0] > a[0] ? b : a));
    yield [`longest task: ${name}, in ${view}`, time, "ms", 50];
  }
}
