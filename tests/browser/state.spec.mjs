// Undo, and work in the background.

import {
  button,
  called,
  chooseCode,
  expect,
  field,
  frames,
  host,
  ink,
  open,
  priorHandle,
  read,
  SCRIPT,
  SITE,
  settled,
  shows,
  test,
} from "./fixtures.mjs";

const sentence = (page) => page.locator(".sentence");
const POLICY = String(read("docs/embedding.md")).match(/Content-Security-Policy: (.*)/)[1];
/** A hundred experiments, each an integral within an integral. */
const SLOW = "model=two-binomials&prior=formula(1+sin(9*x))&prior2=drawn(0:1,0.3:2,1:1)&view=compare&compare=repeated";

test("a drag is one step, by keys and by buttons", async ({ page }) => {
  await open(page);
  await expect(button(page, "Undo")).toBeHidden();
  await field(page, "Trials").fill("");
  await field(page, "Trials").pressSequentially("250", { delay: 150 });
  const from = await priorHandle(page.locator("canvas"));
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + 60, from.y - 40, { steps: 8 });
  await page.mouse.up();
  await expect(page).not.toHaveURL(/beta\(2,2\)/);
  await page.keyboard.press("Control+z");
  await expect(page).toHaveURL(/beta\(2,2\)&successes=7&trials=250/);
  await button(page, "Undo").click();
  await expect(field(page, "Trials")).toHaveValue("10");
  await page.keyboard.press("Control+Shift+z");
  await expect(field(page, "Trials")).toHaveValue("250");
  await button(page, "Redo").click();
  await expect(page).not.toHaveURL(/beta\(2,2\)/);
});

test("undo works in a frame, in Present, and in only the element that was last used", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 1200 });
  await host(
    page,
    `${SCRIPT}<iframe width="600" height="340" src="${SITE}index.html"></iframe>
    <bayes-lens style="width:600px"></bayes-lens><bayes-lens style="width:600px"></bayes-lens>`,
  );
  const lenses = [page.frameLocator("iframe"), page.locator("bayes-lens").nth(0), page.locator("bayes-lens").nth(1)];
  for (const lens of lenses) await lens.getByRole("slider", { name: "Trials" }).press("ArrowRight");
  await page.keyboard.press("Control+z");
  await expect(sentence(page)).toHaveText([/about 60%/, /about 64%/]);
  await lenses[0].getByRole("slider", { name: "Trials" }).press("Control+z");
  await shows(lenses[0], "in 10 trials");
  await button(lenses[1], "Undo").click();
  await shows(lenses[1], "in 10 trials");

  await open(page, "view=learn&step=2");
  await button(page, "Present").click();
  await page.keyboard.press("PageDown");
  await expect(field(page, "Seen")).toHaveValue("3");
  await page.keyboard.press("Control+z");
  await expect(field(page, "Seen")).toHaveValue("2");
  await button(page, "Redo").click();
  await expect(field(page, "Seen")).toHaveValue("3");
});

test("Back undoes one keyboard edit of a drawn prior", async ({ page }) => {
  await open(page, "prior=drawn(0:1,0.5:2,1:1)");
  const points = field(page, "Or type its points: x, height");
  for (const height of ["1.02", "1.04"]) {
    await points.fill(`0, ${height}\n0.5, 2\n1, 1`);
    await points.blur();
    await expect(page).toHaveURL(new RegExp(`0:${height},`));
  }
  await page.goBack();
  await expect(points).toHaveValue(/^0, 1.02\n/);
});

test("Share follows Play and Back", async ({ page }) => {
  await open(page, "trials=900");
  await button(page, "As data grow").click();
  await button(page, "Play").click();
  await expect(field(page, "Seen")).toHaveValue(/^([2-9]|\d{2,})$/);
  await button(page, "Share").click();
  await frames(page);
  expect(await field(page, "Link").inputValue()).toContain(`step=${await page.locator("#step").inputValue()}&`);
  await page.goBack();
  await expect(field(page, "Link")).toHaveValue(/trials=900&view=update/);
});

for (const [where, headers] of [
  ["in a worker", {}],
  ["under a policy that forbids workers", { "content-security-policy": POLICY }],
]) {
  test(`slow work shows progress, stops, resumes and gives way to input ${where}`, async ({ page }) => {
    const workers = [];
    page.on("worker", (worker) => workers.push(worker));
    await host(page, `${SCRIPT}<bayes-lens scenario="controls=all"></bayes-lens>`, headers);
    await settled(page);
    await page
      .locator("bayes-lens")
      .evaluate((it, scenario) => Object.assign(it, { scenario }), `${SLOW}&controls=all`);
    await button(page, "Stop").click();
    await expect(sentence(page)).toContainText("Stopped");
    await expect(page.locator("canvas")).toHaveCSS("opacity", "0.35");
    expect(await ink(page.locator("canvas"))).toBeGreaterThan(20_000);
    await button(page, "Resume").click();
    await expect(page.getByRole("progressbar")).toHaveAttribute("value", /0\.\d+/, { timeout: 30_000 });
    await button(page, "Update").click();
    await expect(sentence(page)).toContainText("higher for group 2", { timeout: 30_000 });
    await expect(page.getByRole("progressbar")).toBeHidden();
    await button(page, "Share").click();
    await chooseCode(page, "Python");
    await expect(field(page, "Python code")).toHaveValue(/log_likelihood/, { timeout: 30_000 });
    if (where === "in a worker") expect(workers.length).toBeGreaterThan(0);
  });
}

test("chains that other workers run leave the answer as it was", async ({ page }) => {
  const rows = Array.from({ length: 1200 }, (_, row) => row);
  const data = `column.g=${rows.map((row) => row % 60)}&column.h=${rows.map((row) => row % 19)}&column.y=${rows.map((row) => Number((row * row) % 7 < 1 + (row % 5)))}`;
  const scenario = `model=custom&code=y ~ bernoulli(p); logit(p) = a[g] - d[h]; a[g] ~ normal(0, s); d[h] ~ normal(0, 1); s ~ lognormal(0, 0.4)&${data}`;
  let workers = 0;
  page.on("worker", () => workers++);
  await open(page, scenario);
  const { diagnostics } = await called(page, "summary", scenario);
  await page
    .getByText(`ESS ${Math.round(Math.min(diagnostics.bulkEss, diagnostics.tailEss))}`)
    .first()
    .waitFor({ state: "attached" });
  expect(workers).toBe(Math.min(4, await page.evaluate(() => navigator.hardwareConcurrency)));
});

test("a worker starts from disk and in a sandboxed frame", async ({ page }) => {
  const started = page.waitForEvent("worker");
  await page.goto(new URL("../../dist/index.html#model=two-binomials", import.meta.url).href);
  await started;
  await expect(sentence(page)).toContainText("higher for group 2");
  await host(
    page,
    `<iframe sandbox="allow-scripts" width="900" height="500" src="${SITE}index.html#model=two-binomials"></iframe>`,
  );
  await expect(sentence(page.frameLocator("iframe"))).toContainText("higher for group 2");
});

test("what was typed under another model outlasts a reload", async ({ page }) => {
  await open(page, "model=normal");
  const sd = page.getByRole("textbox", { name: "Prior sd" });
  await sd.fill("3.25");
  await page.getByLabel("Model", { exact: true }).selectOption("poisson");
  await expect.poll(() => page.evaluate(() => sessionStorage.length)).toBe(1);
  const kept = () => page.evaluate(() => JSON.stringify(sessionStorage));
  const before = await kept();
  await page.getByLabel("Model", { exact: true }).selectOption("binomial");
  await expect.poll(kept).not.toBe(before);
  await page.reload();
  await settled(page);
  await page.getByLabel("Model", { exact: true }).selectOption("normal");
  await expect(sd).toHaveValue("3.25");
});
