import {
  atRest,
  button,
  called,
  expect,
  field,
  frames,
  hashOf,
  ink,
  open,
  PHONE,
  priorHandle,
  ROOT,
  SITE,
  shows,
  test,
} from "./fixtures.mjs";

const sentence = (page) => page.locator(".sentence");

test("opens on Beta(2, 2) with 7 of 10, all on the first screen", async ({ page }) => {
  await open(page);
  await expect(sentence(page)).toContainText("between 39% and 86%");
  for (const part of [sentence(page), page.locator("canvas"), button(page, "+ Failure")]) {
    await expect(part).toBeInViewport({ ratio: 1 });
  }
  expect(await ink(page.locator("canvas"))).toBeGreaterThan(20_000);
});

test("a slider works by keyboard, keeps its focus and reaches the link", async ({ page }) => {
  await open(page);
  const slider = page.getByRole("slider", { name: "Successes", exact: true });
  await slider.press("ArrowRight");
  await slider.press("ArrowRight");
  await expect(page).toHaveURL(/successes=9&trials=10/);
  await expect(sentence(page)).toContainText("about 79%");
  await expect(slider).toBeFocused();
});

test("the prior follows a drag", async ({ page }) => {
  await open(page);
  const { x, y, box } = await priorHandle(page.locator("canvas"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - box.width / 4, y - 80, { steps: 4 });
  await page.mouse.up();
  await expect(page).not.toHaveURL(/beta\(2,2\)/);
  const { mean } = await called(page, "summary", `${await hashOf(page)}&of=prior`);
  expect(mean).toBeCloseTo(0.23, 1);
});

test("hovering reads off values", async ({ page }) => {
  await open(page);
  const { x, y } = await priorHandle(page.locator("canvas"));
  await page.mouse.move(x, y + 60);
  await expect(page.locator(".readout")).toContainText("Prior 1.50");
});

test("pasted values and a decimal comma are understood", async ({ page }) => {
  await open(page);
  await page.locator("summary", { hasText: /values/i }).click();
  await page.locator("#data").fill("H\r\nT\r\nH\r\nNA\r\n");
  await field(page, "α, prior successes").fill("3,26");
  await expect(page).toHaveURL(/prior=beta\(3.26,2\)&data=1,0,1&/);
});

test("bad input shows its cause and keeps the figure and the text", async ({ page }) => {
  await open(page);
  await field(page, "Trials").fill("ten");
  await expect(page.getByRole("alert")).toContainText("not a number");
  await field(page, "Successes").focus();
  await expect(field(page, "Trials")).toHaveValue("ten");
  await shows(page, "7 successes in 10 trials");
});

test("a link shows a student the same thing", async ({ page }) => {
  await open(page, "model=normal");
  await field(page, "Sample mean").fill("-12.5");
  await button(page, "Predict").click();
  await frames(page);
  const picture = () => atRest(page).then(() => page.locator("canvas").evaluate((it) => it.toDataURL()));
  const [link, words, before] = [page.url(), await sentence(page).textContent(), await picture()];
  await open(page, link.split("#")[1]);
  await expect(sentence(page)).toHaveText(words);
  expect(await picture()).toBe(before);
});

test("Back steps through models and views, not through each change", async ({ page }) => {
  await open(page);
  for (const trials of ["20", "30"]) {
    await field(page, "Trials").fill(trials);
    await expect(page).toHaveURL(new RegExp(`trials=${trials}`));
  }
  await button(page, "Predict").click();
  await page.getByLabel("Model", { exact: true }).selectOption("normal");
  await page.goBack();
  await expect(sentence(page)).toContainText("successes in 10 new trials");
  await page.goBack();
  await shows(page, "7 successes in 30 trials");
  await page.goBack();
  await expect(page).toHaveURL("about:blank");
});

test("a broken link names its part, and a new link mends the page", async ({ page }) => {
  await open(page, "successes=7&trails=10");
  await expect(page.getByRole("alert")).toContainText("Did you mean trials?");
  await expect(page.locator("canvas")).toHaveCount(0);
  await expect(page).toHaveURL(/trails=10/);
  await page.goto(`${SITE}index.html#successes=3&trials=4`);
  await shows(page, "3 successes in 4 trials");
});

test("the working is MathML with the current numbers", async ({ page }) => {
  await open(page);
  await page.getByText("Show the working").click();
  await expect(page.locator(".working li")).toHaveCount(4);
  await expect(page.locator("math", { hasText: "Beta(9, 5)" })).toBeVisible();
});

test("works by double-click", async ({ page }) => {
  await page.goto(new URL("dist/index.html#successes=8", ROOT).href);
  await shows(page, "8 successes");
  expect((await called(page, "update", "")).posterior).toBe("beta(9,5)");
});

test.describe("on a phone", () => {
  test.use({ ...PHONE, deviceScaleFactor: 3 });

  test("nothing overflows, and the sharp figure stays in sight of the last slider", async ({ page }) => {
    await open(page);
    await page.getByRole("slider", { name: "Trials" }).tap();
    await expect(page.locator("canvas")).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    expect(await page.locator("canvas").evaluate((it) => it.width / it.clientWidth)).toBe(3);
  });
});
