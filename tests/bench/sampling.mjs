// MCMC: the time to an answer, the length of a slice, and Metropolis against plain JavaScript.

import { fileURLToPath } from "node:url";
import { median, quantile, ROOT, withLens } from "./harness.mjs";

export async function* schools(browser) {
  const times = [];
  for (let seed = 1; seed <= 5; seed++) {
    const run = (seed) => timed(() => BayesLens.summary(`model=hierarchical&seed=${seed}`));
    times.push(await withLens(browser, "", (page) => page.evaluate(run, seed)));
  }
  yield ["eight schools converged, first run in a page, median of 5", median(times), "ms", 300];
}

/** A blank page with the released wasm as `core`, so that its slices can be timed by themselves. */
async function openCore(browser) {
  const page = await browser.newPage();
  await page.route("**", (route) => {
    const path = new URL(route.request().url()).pathname;
    return route.fulfill(
      path === "/"
        ? { contentType: "text/html", body: "" }
        : { path: fileURLToPath(new URL(`target/core${path}`, ROOT)) },
    );
  });
  await page.goto("https://bench.test/");
  await page.evaluate(async () => {
    globalThis.core = await import("/bayes-lens.js");
    await core.default({ module_or_path: "/optimised.wasm" });
    globalThis.slices = (lens) => {
      const times = [];
      for (let more = true; more; ) {
        lens.page(false);
        const start = performance.now();
        more = lens.work();
        times.push(performance.now() - start);
      }
      return times;
    };
  });
  return page;
}

export async function* slices(browser) {
  const page = await openCore(browser);
  for (const scenario of ["model=hierarchical", "model=logistic", "view=compute&method=hmc&steps=4000"]) {
    const times = await page.evaluate((scenario) => {
      const lens = new core.Lens();
      lens.open(scenario);
      return [...slices(lens), ...slices(lens)];
    }, scenario);
    yield [`longest slice: ${scenario}`, quantile(times, 1), "ms", 8];
  }
  await page.close();
}

/** Runs in the page: four chains of 4,000 steps on the bioassay posterior, by each in turn. Gives their times. */
function race() {
  const [doses, deaths] = [Float64Array.of(-0.86, -0.3, -0.05, 0.73), Float64Array.of(0, 1, 3, 5)];
  const draws = new Float64Array(3 * 16_000);
  function lnDensity(a, b) {
    let total = (-a * a) / 50 - (b * b) / 200;
    for (let row = 0; row < 4; row++) {
      const z = a + b * doses[row];
      total += deaths[row] * z - 5 * (Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))));
    }
    return total;
  }
  const normal = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  function plain() {
    for (let step = 0, a = 0, b = 5, here = lnDensity(a, b); step < 16_000; step++) {
      const nextA = a + 1.5 * normal();
      const nextB = b + 6.5 * normal();
      const there = lnDensity(nextA, nextB);
      if (Math.log(Math.random()) < there - here) {
        a = nextA;
        b = nextB;
        here = there;
      }
      draws[3 * step] = a;
      draws[3 * step + 1] = b;
      draws[3 * step + 2] = -a / b;
    }
  }
  const lens = new core.Lens();
  lens.open("model=logistic&view=compute&method=metropolis&steps=4000");
  for (let job = 0; job < 3; job++) slices(lens);
  return Array.from({ length: 101 }, (_, round) => {
    lens.input("stepsize", String(1.7 + round / 1e4));
    lens.page(false);
    const start = performance.now();
    while (lens.work());
    const middle = performance.now();
    plain();
    return [middle - start, performance.now() - middle];
  });
}

export async function* metropolis(browser) {
  const page = await openCore(browser);
  const rounds = await page.evaluate(race);
  await page.close();
  const [ours, plain] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  yield ["16,000 steps: Bayes Lens", ours, "ms"];
  yield ["16,000 steps: plain JavaScript", plain, "ms"];
  yield ["ratio", ours / plain, "×", 1];
}
