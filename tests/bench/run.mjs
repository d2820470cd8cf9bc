// `./dev bench [name…]`: runs the measures in Chromium and holds each against its budget.

import { chromium } from "@playwright/test";
import { baseline, point, size, throttled } from "./frames.mjs";
import * as lessons from "./lessons.mjs";
import * as loading from "./loading.mjs";
import * as memory from "./memory.mjs";
import * as models from "./models.mjs";
import * as tasks from "./tasks.mjs";

const wanted = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--js-flags=--expose-gc"] });
console.log(`Chromium ${browser.version()}`);
for (const [name, measure] of Object.entries({
  ...loading,
  ...memory,
  baseline,
  size,
  throttled,
  point,
  ...tasks,
  ...lessons,
  ...models,
})) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  for await (const [what, value, unit, budget] of measure(browser)) {
    const verdict = budget === undefined ? "" : `${value <= budget ? "within" : "OVER"} ${budget}`;
    if (budget !== undefined && !(value <= budget)) process.exitCode = 1;
    console.log(
      `${name.padEnd(11)}${what.slice(0, 100).padEnd(100)} ${value.toFixed(2).padStart(8)} ${unit.padEnd(3)} ${verdict}`,
    );
  }
}
await browser.close();
