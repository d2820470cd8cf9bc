import { button, called, expect, field, frames, hashOf, ink, open, read, test } from "./fixtures.mjs";

test("every example opens from the library, with a figure and its question", async ({ page }) => {
  await open(page);
  const examples = String(read("src/scenario/examples.txt"))
    .split("\n\n")
    .map((block) => {
      const line = (name) => block.match(new RegExp(`^${name}: (.*)`, "m"))?.[1];
      return {
        name: block.split("\n")[0],
        title: line("title"),
        tile: line("tile") ?? line("title"),
        ask: line("ask"),
      };
    })
    .filter(({ tile }) => tile && tile !== "none");
  expect(examples.length).toBeGreaterThan(40);
  for (const { name, title, tile, ask } of examples) {
    await button(page, "Library").click();
    await page.getByRole("link", { name: tile, exact: true }).click();
    await expect(page).toHaveURL(new RegExp(`example=${name}&`));
    await expect(page.locator(".headline")).toHaveText(title + ask);
    await expect(page).toHaveTitle(`${title} · Bayes Lens`);
    await expect(page.locator(".progress")).toHaveCount(0);
    await expect(page.locator(".sentence")).toBeInViewport({ ratio: 1 });
    expect(await ink(page.locator("canvas")), name).toBeGreaterThan(5000);
  }
});

test("input works while 10,000 observations play, and pausing reaches the link", async ({ page }) => {
  await open(page, "view=learn&learn=trace&source=simulated&simulate=10000&step=500");
  await button(page, "Play").click();
  await field(page, "α, prior successes").fill("7");
  await expect(field(page, "Seen")).not.toHaveValue("500");
  await button(page, "Pause").click();
  await expect(button(page, "Play")).toBeVisible();
  await expect(page).toHaveURL(new RegExp(`beta\\(7,2\\).*step=${await field(page, "Seen").inputValue()}&`));
});

test("presenting reveals step by step from a clicker, after a guess", async ({ page }) => {
  await open(page);
  await button(page, "Present").click();
  await expect.poll(() => page.evaluate(() => !!document.fullscreenElement)).toBe(true);
  await page.getByLabel("Guess first").check();
  await page.waitForTimeout(200);
  await page.getByRole("slider", { name: "Centre" }).press("ArrowRight");
  await expect(page.locator(".sentence")).toContainText("Where will the posterior lie?");
  await page.keyboard.press("PageUp");
  await expect(page.locator(".sentence")).toContainText("Before any data");
  await page.keyboard.press("PageDown");
  await page.keyboard.press("PageDown");
  await expect(page.locator(".sentence")).toContainText("Your guess shares");
  await button(page, "Exit").click();
  await expect(button(page, "Present")).toBeVisible();
});

test("a prior drawn as zero over a region leaves the posterior none there, until Back undoes the stroke", async ({
  page,
}) => {
  await open(page);
  await page.getByLabel("Family").selectOption("drawn");
  await frames(page);
  const box = await page.locator("canvas").boundingBox();
  const at = (across, down) => [box.x + across * box.width, box.y + down * box.height];
  await page.mouse.move(...at(0.55, 0.8));
  await page.mouse.down();
  await page.mouse.move(...at(0.56, 0.99));
  await page.mouse.move(...at(0.85, 0.99), { steps: 5 });
  await page.mouse.up();
  const chance = async () => (await called(page, "summary", `${await hashOf(page)}&range=0.62,0.78`)).probability;
  await expect.poll(chance).toBe(0);
  await page.goBack();
  await expect(page.getByLabel("Family")).toHaveValue("drawn");
  expect(await chance()).toBeGreaterThan(0.3);
});
