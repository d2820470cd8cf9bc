// Opening a page, and timing frames in it.

import { lowestPoint } from "../browser/points.mjs";

export const ROOT = new URL("../../", import.meta.url);
export const VIEWPORT = { width: 1280, height: 720 };

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
export const median = (values) => quantile(values, 0.5);

/** Runs in the page before its own scripts. */
function instrument() {
  const [request, instantiate] = [requestAnimationFrame, WebAssembly.instantiate];
  globalThis.spent = { frameStart: null, replies: 0 };
  globalThis.Worker = class extends Worker {
    constructor(...values) {
      super(...values);
      this.addEventListener("message", ({ data }) => {
        spent.replies += Number(data instanceof Uint8Array);
      });
    }
  };
  globalThis.timed = (work) => {
    const start = performance.now();
    work();

    return performance.now() - start;
  };
  globalThis.requestAnimationFrame = (callback) =>
    request((time) => {
      spent.frameStart ??= performance.now();
      callback(time);
    });
  // Gives the time taken by `input`, and from the frame's first callback to the first task after its paint.
  globalThis.nextFrame = (input = () => {}) =>
    new Promise((done) => {
      spent.frameStart = null;
      const handling = timed(input);
      const finish = () => done(performance.now() - spent.frameStart + handling);
      requestAnimationFrame(() => scheduler.postTask(finish, { priority: "user-blocking" }));
    });
  // A worker runs no script of ours first, so its own text is given one, which leaves its memory where it can be read.
  const noteMemory = `WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct(Instance, values) {
    const made = new Instance(...values); globalThis.wasmMemory = made.exports.memory; return made; } });`;
  const addressOf = URL.createObjectURL;
  URL.createObjectURL = (blob) =>
    addressOf(blob.type === "text/javascript" ? new Blob([noteMemory, blob], { type: blob.type }) : blob);
  WebAssembly.instantiate = async (...values) => {
    const made = await instantiate(...values);
    // The unpacker has wasm too, which it starts from bytes.
    if (made.exports) globalThis.wasmMemory = made.exports.memory;
    return made;
  };
}

/** Waits until the figure is that of the scenario. */
export async function idle(page) {
  await page.evaluate(() => nextFrame().then(() => nextFrame()));
  await page.locator("[aria-busy=true]").waitFor({ state: "detached", timeout: 300_000 });
}

/** Opens a page of this repository, with a DevTools session as its `devtools`. */
export async function openPage(browser, path) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.addInitScript(instrument);
  await page.goto(new URL(path, ROOT).href);
  await page.locator("canvas").waitFor();
  await idle(page);
  page.devtools = await page.context().newCDPSession(page);
  await page.devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  return page;
}

export const openLens = (browser, scenario) => openPage(browser, `dist/index.html#${scenario}`);

export async function withLens(browser, scenario, use) {
  const page = await openLens(browser, scenario);
  const result = await use(page);
  await page.close();
  return result;
}

export async function metric(page, name) {
  return (await page.devtools.send("Performance.getMetrics")).metrics.find((it) => it.name === name).value;
}

/** Drags a slider to and fro, a step a frame. Gives each frame's time. */
export function slide(page, id, count) {
  return page.locator(`[data-id="${id}"] [type=range]`).evaluate(async (slider, count) => {
    const [start, frames] = [slider.valueAsNumber, []];
    const step = Number(slider.step) * (start + 6 * slider.step > slider.max ? -1 : 1);
    slider.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
    for (let frame = 0; frame < count; frame++) {
      const whole = await nextFrame(() => {
        slider.value = start + step * (6 - Math.abs(((frame + 1) % 12) - 6));
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      });
      frames.push(whole);
    }
    dispatchEvent(new PointerEvent("pointerup"));
    return frames;
  }, count);
}

/** Sets `scenario` from a script in each frame, as an animated slide does. */
export function animate(page, _id, count) {
  return page.locator("bayes-lens").evaluate(async (lens, count) => {
    for (let frame = 0; frame < count; frame++) {
      await nextFrame(() => Object.assign(lens, { scenario: `prior=beta(${2 + (frame % 12) / 5},2)` }));
    }
  }, count);
}

/** Draws a wave across the canvas with the mouse held down, a move a frame. Gives the same as `slide`. */
export async function sketch(page, count) {
  const box = await page.locator("canvas").boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + 0.6 * box.height);
  await page.mouse.down();
  const frames = await page.locator("canvas").evaluate(
    async (canvas, [box, count]) => {
      const frames = [];
      for (let frame = 0; frame < count; frame++) {
        const clientX = box.x + box.width * (0.52 + 0.42 * Math.sin(frame / 15));
        const clientY = box.y + box.height * (0.65 + 0.12 * Math.sin(frame / 4));

        const whole = await nextFrame(() =>
          canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, isPrimary: true })),
        );
        frames.push(whole);
      }
      return frames;
    },
    [box, count],
  );
  await page.mouse.up();
  return frames;
}

/** Moves a regression's lowest point up and down with the mouse held, a move a frame. Gives the same as `slide`. */
export async function dragPoint(page, count) {
  const [x, y] = await page.locator("canvas").evaluate(lowestPoint);
  await page.mouse.move(x, y);
  await page.mouse.down();
  const frames = await page.locator("canvas").evaluate(
    async (canvas, [clientX, y, count]) => {
      const [frames, scenarios] = [[], new Set()];
      for (let frame = 1; frame <= count; frame++) {
        if (frame <= 6) scenarios.add(canvas.getRootNode().host.scenario);
        const clientY = y - 60 * Math.abs(Math.sin((Math.PI * frame) / 12));
        frames.push(
          await nextFrame(() =>
            canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, isPrimary: true })),
          ),
        );
      }
      if (scenarios.size < 2) throw new Error("No point was held.");
      return frames;
    },
    [x, y, count],
  );
  await page.mouse.up();
  await idle(page);
  return frames;
}

/**
 * All the CPU time of each page's main thread while α is dragged, in milliseconds a frame.
 * The pages take short turns, so that a busy machine slows them alike. They are closed afterwards.
 */
export async function mainThreadTimes(pages, moves = []) {
  const [times, frames] = [pages.map(() => []), 60];
  for (let round = 0; round < 12; round++) {
    for (const [index, page] of pages.entries()) {
      const before = await metric(page, "ThreadTime");
      await (moves[index] ?? slide)(page, "prior.alpha", frames);
      times[index].push((1000 * ((await metric(page, "ThreadTime")) - before)) / frames);
      await page.waitForTimeout(350);
    }
  }
  await Promise.all(pages.map((page) => page.close()));
  return times.map(median);
}
