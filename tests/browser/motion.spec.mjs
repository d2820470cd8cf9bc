import { readFileSync } from "node:fs";
import {
  atRest,
  button,
  expect,
  field,
  frames,
  hashOf,
  open,
  PHONE,
  saved,
  settled,
  shows,
  test,
} from "./fixtures.mjs";

const picture = (page) => page.locator("canvas").evaluate((it) => it.toDataURL());

/** Whether the figure moved at any time after this was called. */
async function watchForMotion(page) {
  await page.locator("canvas").evaluate((canvas) => {
    window.hasMoved = false;
    const note = () => Object.assign(window, { hasMoved: true });
    new MutationObserver(note).observe(canvas, { attributeFilter: ["data-moving"] });
  });
  return () => page.evaluate(() => window.hasMoved);
}

test("a change moves the figure, which comes to rest as its link opens", async ({ page }) => {
  await open(page);
  const hasMoved = await watchForMotion(page);
  await button(page, "+ Failure").click();
  await shows(page, "7 successes in 11 trials");
  expect(await hasMoved()).toBe(true);
  await atRest(page);
  const rested = await picture(page);
  await open(page, (await hashOf(page)).slice(1));
  expect(await picture(page)).toBe(rested);
});

test("nothing moves during a drag, or under reduced motion", async ({ page }) => {
  await open(page);
  const hasMoved = await watchForMotion(page);
  const slider = await page.getByRole("slider", { name: "Successes", exact: true }).boundingBox();
  await page.mouse.move(slider.x + 0.7 * slider.width, slider.y + 10);
  await page.mouse.down();
  await page.mouse.move(slider.x + 0.2 * slider.width, slider.y + 10, { steps: 4 });
  await expect(field(page, "Successes")).not.toHaveValue("7");
  expect(await hasMoved()).toBe(false);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await frames(page);
  await page.mouse.up();
  await button(page, "+ Failure").click();
  await shows(page, "in 11 trials");
  expect(await hasMoved()).toBe(false);
});

test("a coin is turned by a tap, and tosses come from a truth that can be told", async ({ page }) => {
  await open(page, "");
  await page.locator("canvas").click({ position: { x: 70, y: 20 } });
  await shows(page, "6 heads in 10 tosses");
  await button(page, "Ten more").click();
  await shows(page, "in 20 tosses");
  await page.getByLabel("Show the hidden truth").check();
  const truth = Number(new URLSearchParams(await hashOf(page)).get("truth"));
  const told = await page.locator("[data-id='toss.unwrap'] .note").textContent();
  expect(Number(told.match(/[\d.]+(?=%)/)[0])).toBeCloseTo(100 * truth);
});

test("an example folds its other controls away, and the library finds it by its model", async ({ page }) => {
  await open(page);
  await button(page, "Library").click();
  await field(page, "Search").fill("poisson horse");
  await page.getByRole("dialog").getByRole("link").click();
  await expect(page.locator(".inputs")).toContainText("λ ∼ Gamma(1, 1)");
  await expect(field(page, "Shape")).toHaveCount(0);
  await button(page, "All controls").click();
  await field(page, "Shape").fill("3");
  await shows(page, "Gamma(125, 201)");
});

test("in Present the controls fade, and come back for the pointer", async ({ page }) => {
  await open(page);
  await button(page, "Present").click();
  await settled(page);
  await page.locator(".sentence").hover();
  await expect(page.locator(".featured")).toHaveCSS("opacity", "0", { timeout: 8000 });
  await page.mouse.move(300, 300);
  await expect(page.locator(".featured")).toHaveCSS("opacity", "1");
});

test("a figure that plays is saved as a looping film, and the page stays where it was", async ({ page }) => {
  await open(page, "data=1,0,1&view=learn&step=1");
  await button(page, "Share").click();
  const bytes = [...readFileSync(await saved(page, "Film (GIF)"))];
  // The browser's own decoder is the judge.
  const film = await page.evaluate(async (bytes) => {
    const decoder = new ImageDecoder({ data: new Uint8Array(bytes), type: "image/gif" });
    await Promise.all([decoder.completed, decoder.tracks.ready]);
    const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
    const { image } = await decoder.decode({ frameIndex: frameCount - 1 });
    return { frameCount, loops: repetitionCount === Infinity, size: [image.displayWidth, image.displayHeight] };
  }, bytes);
  expect(film).toMatchObject({ loops: true, size: [1280, 720] });
  // Four stops, and frames on the way between them.
  expect(film.frameCount).toBeGreaterThan(12);
  await expect(page).toHaveURL(/step=1&/);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a slider is under the figure, on the first screen", async ({ page }) => {
    for (const link of ["example=coin", "model=poisson", "view=learn"]) {
      await open(page, link);
      const boxes = await page
        .getByRole("slider")
        .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().bottom));
      expect(Math.min(...boxes), link).toBeLessThan(667);
    }
  });
});
