// Models written as text: their time for each effective draw beside stanli's, and how it grows with the rows.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { median, openLens, ROOT } from "./harness.mjs";

const MODELS = JSON.parse(readFileSync(new URL("tests/reference/models.json", ROOT)));

/** The whole call, from text to summary, for the least bulk ESS of the checked unknowns. The median of three seeds. */
async function cost(page, model, times = 1) {
  const columns = Object.entries(model.columns).map(([name, values]) => `column.${name}=${Array(times).fill(values)}`);
  const run = ([scenario, names]) => {
    const runs = names.map((name) => {
      const start = performance.now();
      const { diagnostics } = BayesLens.summary(`${scenario}&parameter=${name}`);
      return [(performance.now() - start) / 1000, diagnostics.bulkEss];
    });
    const [seconds, size] = [0, 1].map((part) => Math.min(...runs.map((it) => it[part])));
    return [seconds, seconds / size];
  };
  const runs = [];
  for (const seed of [1, 2, 3]) {
    const scenario = `model=custom&code=${model.code}&${columns.join("&")}&seed=${seed}`;
    runs.push(await page.evaluate(run, [scenario, Object.keys(model.expected)]));
  }
  return [0, 1].map((part) => median(runs.map((it) => it[part])));
}

export async function* stan(browser) {
  const [page, logs] = [await openLens(browser, "view=update"), []];
  for (const model of MODELS) {
    const script = fileURLToPath(new URL("stan.py", import.meta.url));
    const theirs = Number(execFileSync(process.env.STAN_PYTHON, [script], { input: JSON.stringify(model) }));
    const [seconds, ours] = await cost(page, model);
    logs.push(Math.log(ours / theirs));
    yield [`${model.name}: the answer`, seconds, "s"];
    yield [`${model.name}: an effective draw, against stanli`, ours / theirs, "×"];
  }
  yield ["their geometric mean", Math.exp(logs.reduce((a, b) => a + b) / logs.length), "×", 1];
  await page.close();
}

export async function* rows(browser) {
  const page = await openLens(browser, "view=update");
  for (const model of MODELS.filter((it) => ["kidiq", "radon", "falcons"].includes(it.name))) {
    const [[few], [many]] = [await cost(page, model), await cost(page, model, 10)];
    yield [`${model.name}: ten times the rows`, many / few, "×", 10];
  }
  await page.close();
}
