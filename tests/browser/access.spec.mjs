import { button, expect, faults, frames, ink, open, PHONE, test, VIEWS } from "./fixtures.mjs";

const unfold = (page) =>
  page.locator("details").evaluateAll((all) => all.map((it) => it.toggleAttribute("open", true)));

for (const [name, options] of [
  ["light", {}],
  ["dark, on a phone", { ...PHONE, colorScheme: "dark" }],
]) {
  test.describe(name, () => {
    test.use(options);

    test("axe-core finds nothing on any view, and nothing overflows", async ({ page }) => {
      for (const view of VIEWS) {
        await open(page, `${view}&example=coin`);
        await button(page, "All controls").click();
        await unfold(page);
        await frames(page);
        expect(await faults(page), view).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(page.viewportSize().width);
        await expect(page.locator(".words table").first(), view).toBeVisible();
      }
    });

    test("axe-core finds nothing in dialogs, embeds or a broken link", async ({ page }) => {
      for (const [scenario, press] of [
        ["", "Share"],
        ["", "Library"],
        ["", "Present"],
        [""],
        ["model=two-means"],
        ["lesson=first&page=11"],
        ["lesson=first&collect=sample"],
        ["controls=some"],
        ["controls=all", "Controls"],
        ["x=1"],
      ]) {
        await open(page, scenario);
        if (press) await button(page, press).click();
        await frames(page);
        expect(await faults(page), `${scenario} ${press}`).toEqual([]);
      }
      await open(page, "model=normal");
      const buffer = Buffer.from("who,mass\na,1\nb,2\nc,absent\nd,4\nTotal,7\n");
      await page.locator("[type=file]").setInputFiles({ name: "class.csv", mimeType: "text/csv", buffer });
      await button(page, "Add a filter").click();
      await frames(page);
      expect(await faults(page), "the data sheet").toEqual([]);
    });
  });
}

test("the figure is described, and announced once input settles", async ({ page }) => {
  await open(page);
  await expect(page.getByRole("img")).toHaveAccessibleName(/Posterior Beta\(9, 5\) peaks at 0.667/);
  const live = page.locator("p[aria-live]");
  await expect(live).toBeEmpty();
  await page.getByRole("slider", { name: "Successes", exact: true }).press("ArrowRight");
  await expect(live).toContainText("Posterior Beta(10, 4) peaks at 0.75");
});

test.describe("at 200% zoom in forced colours", () => {
  test.use({ viewport: { width: 640, height: 360 }, deviceScaleFactor: 2, contextOptions: { forcedColors: "active" } });

  test("the figure draws, and a focused slider is native and not covered", async ({ page }) => {
    await open(page);
    expect(await ink(page.locator("canvas"))).toBeGreaterThan(20_000);
    const slider = page.getByRole("slider", { name: "Trials" });
    await slider.click();
    await expect(slider).toHaveCSS("appearance", "auto");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(640);
  });
});
