// Whether long use leaves anything behind.

import { metric, openLens } from "./harness.mjs";

/** Runs in the page: a tenth of 100,000 changes, and of 1,000 elements that are drawn and removed. */
async function churn() {
  const root = document.querySelector("bayes-lens").shadowRoot;
  for (let change = 0; change < 10_000; change++) {
    const slider = root.querySelector(`[data-id="${["prior.alpha", "trials"][change % 2]}"] [type=range]`);
    slider.value = 10 + (change % 37);
    slider.dispatchEvent(new Event("input"));
    if (change % 100 === 0) await nextFrame();
    if (change % 1000 === 0) root.querySelectorAll("nav button")[(change / 1000) % 6].click();
  }
  for (let batch = 0; batch < 10; batch++) {
    const style = "position: fixed; top: 0; width: 480px";
    const lenses = Array.from({ length: 10 }, () => Object.assign(document.createElement("bayes-lens"), { style }));
    document.body.append(...lenses);
    while (!lenses.every((lens) => lens.shadowRoot.querySelector("canvas"))) await nextFrame();
    for (const lens of lenses) lens.remove();
  }
}

export async function* memory(browser) {
  const [page, rounds] = [await openLens(browser, "view=update"), []];
  for (let round = 0; round < 20; round++) {
    await page.evaluate(churn);
    await page.waitForTimeout(500);
    for (let pass = 0; pass < 2; pass++) await page.devtools.send("HeapProfiler.collectGarbage");
    const wasm = await page.evaluate(() => wasmMemory.buffer.byteLength);
    rounds.push([
      wasm / 1000,
      (await metric(page, "JSHeapUsedSize")) / 1000,
      await metric(page, "Nodes"),
      await metric(page, "JSEventListeners"),
    ]);
  }
  await page.close();
  // The first ten rounds only warm up, since the script's heap also holds compiled code.
  const kinds = [
    ["wasm memory", "KB", 0],
    ["script heap", "KB", 100],
    ["DOM nodes", "", 0],
    ["listeners", "", 0],
  ];
  for (const [index, [name, unit, budget]] of kinds.entries()) {
    yield [`growth: ${name}`, rounds[19][index] - rounds[9][index], unit, budget];
  }
}
