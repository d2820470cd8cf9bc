import { button, expect, field, frames, ink, open, ROOT, test } from "./fixtures.mjs";

test("should the wasm trap, the page says so and keeps the link", async ({ context }) => {
  const page = await context.newPage();
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...values) => {
      const instance = await instantiate(...values);
      if (!instance.exports?.lens_slide) return instance;
      const lens_slide = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
      return new Proxy(instance, { get: () => ({ ...instance.exports, lens_slide }) });
    };
  });
  await page.goto(new URL("dist/index.html#successes=3", ROOT).href);
  await page.getByRole("slider", { name: "Trials" }).press("ArrowRight");
  await expect(page.getByRole("alert")).toContainText("has stopped");
  await expect(page.getByRole("link")).toHaveAttribute("href", /successes=3&trials=10/);
  await expect(page).toHaveURL(/successes=3&trials=10/);
});

test("in the middle of a drag, the page shows what a fresh one would", async ({ page }) => {
  const pixels = () => page.locator("canvas").evaluate((it) => it.toDataURL());
  const colours = () =>
    page
      .locator("canvas")
      .evaluate((it) => [...new Uint32Array(it.getContext("2d").getImageData(0, 0, it.width, it.height).data.buffer)]);
  await open(page, "axes=0,1,4");
  const box = await page.getByRole("slider", { name: "α, prior successes" }).boundingBox();
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  for (let step = 1; step < 12; step++) {
    await page.mouse.move(box.x + box.width / 2 - 5 * step, box.y + box.height / 2);
    await frames(page);
  }
  const [moving, words] = [await colours(), await page.locator(".sentence").textContent()];
  const alpha = await field(page, "α, prior successes").inputValue();
  const scenario = await page.locator("bayes-lens").evaluate((it) => it.scenario);
  expect(scenario).not.toContain("beta(2,2)");
  await expect(page).toHaveURL((url) => url.hash === `#${scenario}`);
  await frames(page);
  const paused = await pixels();
  await page.mouse.up();
  await page.reload();
  await expect(page.locator(".sentence")).toHaveText(words);
  expect(await pixels()).toBe(paused);
  // While the slider moves, what stays put is painted first. That may show only where two marks cross.
  const fresh = await colours();
  const isStray = (colour, at) => colour !== moving[at] && [colour, moving[at]].includes(fresh[0]);
  expect(fresh.filter(isStray).length).toBe(0);
  await expect(field(page, "α, prior successes")).toHaveValue(alpha);
});

/** Holds a slider and moves it to `position`. Gives what `look` sees some frames later, with input still coming. */
function whileDragging(slider, position, look) {
  return slider.evaluate(
    async (slider, [position, look]) => {
      slider.dispatchEvent(new PointerEvent("pointerdown"));
      for (const value of [slider.value, slider.value, slider.value, ...Array(5).fill(position)]) {
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
      }
      return new Function(`return ${look}`)()(slider.getRootNode());
    },
    [position, String(look)],
  );
}

test("in the middle of a drag, the other fields follow", async ({ page }) => {
  await open(page, "range=0.3,0.6");
  const upperEnd = (root) => root.querySelector('[data-id="range.high"] input').value;
  expect(await whileDragging(page.getByRole("slider", { name: "From" }), 0.8, upperEnd)).toBe("0.8");
});

/** Runs in the page: uses one control, chosen by the two random numbers. */
function useControl(lens, [which, how]) {
  const pick = (items, share) => items[Math.floor(share * items.length)];
  const all = lens.shadowRoot.querySelectorAll(".control :is(input:not([type=file]), select, textarea, button)");
  const control = pick(
    [...all].filter((it) => it.id !== "model"),
    which,
  );
  if (control.matches("button, [type=checkbox]")) return control.click();
  if (control.matches("select")) control.value = pick(control.options, how).value;
  else if (control.matches("[type=range]")) control.value = Number(control.min) + how * (control.max - control.min);
  else control.value = pick(["0", "1", "0,5", "-3", "250", "1e10", "1e-15", "inf", "", "x^2", "1 0 1"], how);
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
}

const MODELS = [
  "binomial",
  "normal",
  "poisson",
  "exponential",
  "normal-unknown",
  "two-binomials",
  "logistic",
  "hierarchical",
];

for (const [index, model] of MODELS.entries()) {
  test(`a seeded random walk over the controls of every view: ${model}`, async ({ page }) => {
    let state = index + 1;
    const random = () => {
      state = (state * 48_271) % 2_147_483_647;
      return (state % 1000) / 1000;
    };
    await open(page, `model=${model}`);
    const lens = page.locator("bayes-lens");
    for (let step = 0; step < 72; step++) {
      if (step % 12 === 0)
        await page
          .locator("nav button")
          .nth(step / 12)
          .click();
      await frames(page);
      await lens.evaluate(useControl, [random(), random()]);
      await frames(page);
      if (await page.locator("dialog.sheet").count()) await button(page, "Close").click();
      const [text, scenario, isDrawn] = await lens.evaluate((it) => [
        it.shadowRoot.textContent,
        it.scenario,
        !it.shadowRoot.querySelector(".blank, .waiting, [aria-busy=true]"),
      ]);
      expect(text, scenario).not.toMatch(/NaN|(?<!negative or )undefined|has stopped/);
      await expect(page.locator(".sentence"), scenario).not.toBeEmpty();
      if (isDrawn && step % 3 === 0) expect(await ink(page.locator("canvas")), scenario).toBeGreaterThan(1000);
    }
  });
}
