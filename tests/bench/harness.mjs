// Opening the page, and timing frames in it.

export const DIST = new URL("../../dist/", import.meta.url);

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

export async function openLens(browser, scenario, slowdown = 1) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    globalThis.scriptTime = 0;
    globalThis.nextFrame = () => new Promise((done) => request(() => setTimeout(done)));
    globalThis.timed = (work) => {
      const start = performance.now();
      work();
      globalThis.scriptTime += performance.now() - start;
    };
    globalThis.requestAnimationFrame = (callback) => request((time) => timed(() => callback(time)));
  });
  await page.goto(new URL(`index.html#${scenario}`, DIST).href);
  await page.locator("canvas").waitFor();
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  return page;
}

/** Drags a slider to and fro, a step a frame. Returns the script time of each frame after a warm-up. */
export function slide(page, id, count = 120) {
  return page.locator(`[data-id="${id}"] [type=range]`).evaluate(async (slider, count) => {
    const [start, step, times] = [slider.valueAsNumber, Number(slider.step), []];
    slider.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    for (let frame = 0; frame < count + 30; frame++) {
      slider.value = start + step * Math.abs((frame % 12) - 6);
      globalThis.scriptTime = 0;
      timed(() => slider.dispatchEvent(new Event("input", { bubbles: true })));
      await nextFrame();
      times.push(scriptTime);
    }
    dispatchEvent(new PointerEvent("pointerup"));
    return times.slice(30);
  }, count);
}
