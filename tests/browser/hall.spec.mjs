// Projectors, clickers, phones and paper.

import {
  button,
  chooseCode,
  expect,
  field,
  host,
  open,
  PHONE,
  printed,
  SCRIPT,
  settled,
  shows,
  swipe,
  test,
} from "./fixtures.mjs";

async function present(page, scenario) {
  await page.setViewportSize({ width: 1366, height: 768 });
  await open(page, scenario);
  await button(page, "Present").click();
  await settled(page);
}

test("Present shows an example's question, and gives its curves 60% of the height", async ({ page }) => {
  await present(page, "prior=beta(2,2)&successes=7&trials=10&example=coin&title=Seven heads in ten tosses");
  await expect(page.locator(".headline p")).toBeInViewport({ ratio: 1 });
  await page.locator("canvas").hover({ position: { x: 300, y: 300 } });
  expect((await page.locator(".crosshair").boundingBox()).height).toBeGreaterThan(0.6 * 768);
});

test("any clicker advances in Present, whatever was last pressed", async ({ page }) => {
  await present(page, "stage=data");
  const stage = page.locator("[data-id=stage] [aria-pressed=true]");
  for (const [control, key] of [
    [page.getByRole("slider", { name: "Trials" }), "ArrowRight"],
    [field(page, "Trials"), "ArrowDown"],
    [button(page, "+ Success"), "Space"],
    [button(page, "QR code"), "PageDown"],
    [page.getByLabel("Guess first"), "ArrowRight"],
  ]) {
    await button(page, "Data").click();
    await control.click();
    await settled(page);
    const before = await stage.textContent();
    await page.keyboard.press(key);
    await expect(stage, key).not.toHaveText(before);
    await expect(page.getByRole("dialog")).toHaveCount(0);
  }
});

test("Present takes data as the class calls them out", async ({ page }) => {
  await present(page, "model=normal");
  await button(page, "Clear the data").click();
  await field(page, "Add a value").click();
  await page.keyboard.type("4\n7.5\nseven\n");
  await shows(page, "2 observations with mean 5.75");
  await expect(page.getByRole("alert")).toContainText("“seven” is not a number");
  await expect(field(page, "Add a value")).toHaveValue("seven");
  await present(page, "model=logistic");
  await field(page, "Add a row").fill("1.5, 4, 5");
  await page.keyboard.press("Enter");
  await shows(page, "13 of 25 trials at 5 doses");
  await expect(page).toHaveURL(/prior2=normal\(0,10\)/);
});

test("the copied element has a plot as its largest part from 320 px up, in its author's theme", async ({ page }) => {
  await open(page);
  await button(page, "Share").click();
  await chooseCode(page, "iframe");
  await expect(field(page, "iframe code")).toHaveValue(/allow="clipboard-write/);
  await chooseCode(page, "Element");
  const code = await field(page, "Element code").inputValue();
  await page.emulateMedia({ colorScheme: "dark" });
  await host(page, code);
  for (const width of [320, 390, 960]) {
    await page.setViewportSize({ width, height: 800 });
    const [plot, all] = [await page.locator("canvas").boundingBox(), await page.locator("bayes-lens").boundingBox()];
    expect(plot.height, `${width}`).toBeGreaterThan(Math.max(240, 0.5 * all.height));
  }
  await expect(page.locator(".lens.light")).toBeVisible();
  await expect(page.getByRole("link")).toHaveAttribute("href", /dist\/index.html#/);
});

test("an element with no page of its own opens out in place, and offers no link", async ({ page }) => {
  await host(page, `${SCRIPT}<bayes-lens></bayes-lens>`);
  await button(page, "Full page").click();
  await page.getByLabel("Model", { exact: true }).selectOption("poisson");
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("no page of its own");
  await page.keyboard.press("Escape");
  await button(page, "Close").click();
  await expect(page.locator(".compact .sentence")).toContainText("events");
});

test("a handout prints every figure, seen or not, and no controls", async ({ page }) => {
  const scenarios = ["", "view=predict", "view=learn", "model=logistic", "view=compute&method=hmc"];
  await host(page, SCRIPT + scenarios.map((it) => `<bayes-lens scenario="${it}"></bayes-lens>`).join(""));
  await page.locator("canvas").first().waitFor();
  const [papers] = await printed(page);
  expect(papers.map((paper) => paper.marks > 20)).toEqual(scenarios.map(() => true));
  expect(papers[3].caption).toContain("The slope is about");
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("slider")).toHaveCount(0);
  await expect(page.locator("bayes-lens").first()).toHaveCSS("break-inside", "avoid");
});

test("a browser that is too old says so", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(window, "DecompressionStream"));
  await host(page, `${SCRIPT}<bayes-lens></bayes-lens>`);
  await expect(page.locator("bayes-lens")).toContainText("It needs Safari 16.4");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a scroll that starts on a drawn prior scrolls, and a stroke paints", async ({ page }) => {
    await open(page, "prior=drawn(0:1,1:1)");
    await swipe(page, [200, 280], [2, -150]);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(50);
    await expect(page).toHaveURL(/drawn\(0:1,1:1\)/);
    await swipe(page, [120, 150], [150, 10]);
    await expect(page).not.toHaveURL(/drawn\(0:1,1:1\)/);
  });

  test("the working for a mixture is whole", async ({ page }) => {
    await open(page, "prior=mix(1:beta(20,80),1:beta(80,20),2:beta(5,5))");
    await page.getByText("Show the working").click();
    await page.locator("math").first().waitFor();
    const ends = await page
      .locator("math")
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().x + it.scrollWidth));
    expect(Math.max(...ends)).toBeLessThan(375);
  });

  test("a long link's code has three pixels to a module", async ({ page }) => {
    await open(page, `model=normal&data=${"123.5,".repeat(80)}1`);
    await button(page, "Share").click();
    expect(await page.locator("svg.qr").evaluate((it) => it.clientWidth / it.viewBox.baseVal.width)).toBeGreaterThan(
      2.9,
    );
  });
});
