// Models written as text: their time beside stanli's, how it grows with the rows, their drags and their memory.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { median, openLens, openPage, ROOT, withLens } from "./harness.mjs";
import { LATER, linear, logistic, MODELS, pooledProportions, UNTUNED } from "./rivals.mjs";

/** What an answer with no Monte Carlo error counts as. */
const EXACT_DRAWS = 4000;

function scenarioOf({ code, columns }) {
  const data = Object.entries(columns).map(([name, values]) => `column.${name}=${values}`);
  return `model=custom&code=${code}&${data.join("&")}`;
}

/** The slowest call of `summary` among the checked unknowns, and their least bulk ESS. The medians of three seeds. */
async function called(page, model) {
  const run = async ([scenario, names]) => {
    await BayesLens.ready;
    return names.map((name) => {
      const start = performance.now();
      const { diagnostics } = BayesLens.summary(`${scenario}&parameter=${name}`);
      return { seconds: (performance.now() - start) / 1000, draws: diagnostics?.bulkEss };
    });
  };
  const [seconds, draws] = [[], []];
  for (const seed of [1, 2, 3]) {
    const calls = await page.evaluate(run, [`${scenarioOf(model)}&seed=${seed}`, model.checked]);
    seconds.push(Math.max(...calls.map((call) => call.seconds)));
    draws.push(Math.min(...calls.map((call) => call.draws ?? EXACT_DRAWS)));
  }
  return { seconds: median(seconds), draws: median(draws) };
}

/** From setting the page's scenario until its figure is drawn in full. The median of three seeds. */
async function shown(page, model) {
  const show = async (lens, scenario) => {
    const start = performance.now();
    lens.scenario = scenario;
    do await nextFrame();
    while (lens.shadowRoot.querySelector("[aria-busy=true]"));
    return (performance.now() - start) / 1000;
  };
  const seconds = [];
  for (const seed of [1, 2, 3]) {
    seconds.push(await page.locator("bayes-lens").evaluate(show, `${scenarioOf(model)}&seed=${seed}`));
  }
  return median(seconds);
}

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const stan = (browser) => againstStan(browser, MODELS);
export const untuned = (browser) => againstStan(browser, UNTUNED);
export const later = (browser) => againstStan(browser, LATER);

async function* againstStan(browser, models) {
  const page = await openLens(browser, "model=paired");
  const ratios = { "the function": [], "the page": [] };
  const script = fileURLToPath(new URL("stan.py", import.meta.url));
  for (const model of models) {
    const theirs = Number(execFileSync(process.env.STAN_PYTHON, [script], { input: JSON.stringify(model) }));
    const { seconds, draws } = await called(page, model);
    for (const [way, time] of Object.entries({ "the function": seconds, "the page": await shown(page, model) })) {
      const ratio = time / draws / theirs;
      ratios[way].push(ratio);
      yield [`${model.name}: ${way} in ${time.toFixed(3)} s, an effective draw against stanli`, ratio, "×", 0.5];
    }
  }
  for (const [way, all] of Object.entries(ratios))
    yield [`${way}: their geometric mean`, geometricMean(all), "×", 0.25];
  await page.close();
}

/** With RELEASED_DIST naming a build of the last release, the logistic regression is also timed in that. */
export async function* rows(browser) {
  const page = await openLens(browser, "view=update");
  const [few, many] = [await called(page, linear(500, 1)), await called(page, linear(50_000, 1))];
  yield ["linear regression on 500 rows", 1000 * few.seconds, "ms"];
  yield ["on 50,000 rows", 1000 * many.seconds, "ms"];
  yield ["the one against the other", many.seconds / few.seconds, "×", 3];
  const model = { ...logistic(50_000, 3), checked: ["b1"] };
  const { seconds } = await called(page, model);
  yield ["logistic regression on 50,000 rows by 3", seconds, "s"];
  await page.close();
  if (!process.env.RELEASED_DIST) return;
  const released = await openPage(browser, pathToFileURL(`${process.env.RELEASED_DIST}/index.html`).href);
  yield ["against the last release", seconds / (await called(released, model)).seconds, "×", 0.25];
  await released.close();
}

/**
 * Runs in the page: drags a slider for a second, a step a frame. Counts the frames that had a new figure, which was
 * either worked out within the frame or had come from the worker since the last.
 */
async function framesThatFollow(slider) {
  const start = slider.valueAsNumber;
  const step = Number(slider.step) * (start + 15 * slider.step > slider.max ? -1 : 1);
  let [replies, count] = [spent.replies, 0];
  slider.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  const began = performance.now();
  for (let frame = 1; performance.now() - began < 1000; frame++) {
    await new Promise(requestAnimationFrame);
    count += Number(spent.replies > replies || !slider.getRootNode().querySelector("[aria-busy=true]"));
    replies = spent.replies;
    slider.value = start + step * (15 - Math.abs((frame % 30) - 15));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }
  dispatchEvent(new PointerEvent("pointerup"));
  return Math.min(count, 60);
}

export async function* follow(browser) {
  const examples = readFileSync(new URL("src/scenario/examples.txt", ROOT), "utf8").split("\n\n");
  const fitted = /^model=(\w+-regression|two-means|paired|two-rates|pooling|custom|logistic|hierarchical)&/;
  for (const lines of examples.map((example) => example.trim().split("\n"))) {
    if (!fitted.test(lines.at(-1))) continue;
    const counts = await withLens(browser, lines.at(-1), async (page) => {
      const found = [];
      for (const slider of await page.locator("[data-id^=prior] [type=range]:visible").all()) {
        found.push(await slider.evaluate(framesThatFollow));
        await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
        await page.waitForTimeout(400);
      }
      return found;
    });
    yield [
      `${lines[0]}: frames missed in a second, by the worst of ${counts.length} sliders`,
      60 - Math.min(...counts),
      "",
      5,
    ];
  }
}

export async function* groups(browser) {
  const { g, n, y } = pooledProportions(1000).columns;
  const scenario = `model=pooling&family=proportions&response=y&size=n&by=g&column.g=${g}&column.n=${n}&column.y=${y}`;
  const page = await openLens(browser, scenario);
  const [worker] = page.workers();
  const bytes =
    (await page.evaluate(() => wasmMemory.buffer.byteLength)) +
    (await worker.evaluate(() => wasmMemory.buffer.byteLength));
  yield ["1,000 groups: the wasm memory of the page and its worker", bytes / 1e6, "MB", 300];
  await page.close();
}

/** What `loo` takes beyond the fit, as a share of the fit. The medians of three seeds. */
export async function* validation(browser) {
  const page = await openLens(browser, "view=update");
  const timeBoth = async (scenario) => {
    await BayesLens.ready;
    return [timed(() => BayesLens.summary(scenario)), timed(() => BayesLens.loo(scenario))];
  };
  for (const [name, modelOf] of Object.entries({ linear, logistic })) {
    for (const rows of [500, 5000]) {
      const runs = [];
      for (const seed of [1, 2, 3])
        runs.push(await page.evaluate(timeBoth, `${scenarioOf(modelOf(rows, 4))}&seed=${seed}`));
      const [fit, both] = [0, 1].map((which) => median(runs.map((run) => run[which])));
      const what = `${name}, ${rows} rows by 4: ${(both - fit).toFixed(0)} ms more than the fit's ${fit.toFixed(0)}`;
      yield [what, (both - fit) / fit, "×", 0.5];
    }
  }
  await page.close();
}
