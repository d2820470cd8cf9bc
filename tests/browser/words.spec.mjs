// The bare page's story, terms that can be tapped, and the author's own words.

import { button, expect, faults, field, frames, open, PHONE, settled, shows, test } from "./fixtures.mjs";

const sentence = (page) => page.locator(".sentence");

/** Taps the label of the x axis, at the foot of the canvas. */
async function tapAxisLabel(page) {
  const { width, height } = await page.locator("canvas").boundingBox();
  await page.locator("canvas").click({ position: { x: width / 2 + 15, y: height - 15 } });
}

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the bare page has its story, its figure and + Head on the first screen", async ({ page }) => {
    await open(page, "");
    await expect(page.locator(".welcome")).toContainText("How often does this coin land heads?");
    for (const part of [page.locator(".welcome"), page.locator("canvas"), button(page, "+ Head")]) {
      await expect(part).toBeInViewport({ ratio: 1 });
    }
    await button(page, "+ Head").tap();
    await shows(page, "8 heads in 11 tosses");
  });

  test("a tapped term opens its card with the figure's numbers, and a tap elsewhere closes it", async ({ page }) => {
    await open(page, "");
    await page.locator(".welcome dfn.posterior").tap();
    const card = page.getByRole("dialog", { name: "Posterior" });
    await expect(card).toContainText("0.64");
    await expect(card).toBeInViewport({ ratio: 1 });
    await page.locator("h1").tap();
    await expect(card).toHaveCount(0);
  });
});

test("a name given through the axis label's card reaches the sentence and the link", async ({ page }) => {
  await open(page, "");
  await tapAxisLabel(page);
  await page.getByRole("dialog", { name: "The unknown" }).locator("#label").fill("support for the tram");
  await expect(sentence(page)).toContainText("The support for the tram is about 64%");
  await expect(page).toHaveURL(/label=support%20for%20the%20tram&/);
});

test("the title is under More, with the author's other words", async ({ page }) => {
  await open(page);
  await page.getByText("More", { exact: true }).click();
  await page.getByText("Your words").click();
  await field(page, "Title").fill("Week 3");
  await expect(page).toHaveTitle("Week 3 · Bayes Lens");
});

test("the focus is kept after Present, Exit and Posterior", async ({ page }) => {
  const focused = page.locator(".lens :focus");
  await open(page, "stage=data");
  await button(page, "Present").press("Enter");
  await settled(page);
  await expect(focused).toHaveClass("sentence");
  await button(page, "Exit").press("Enter");
  await expect(button(page, "Present")).toBeFocused();
  await button(page, "Posterior").press("Enter");
  await expect(sentence(page)).toContainText("about 64%");
  await expect(focused).toHaveClass("sentence");
});

for (const [name, options] of [
  ["light", {}],
  ["dark, on a phone", { ...PHONE, colorScheme: "dark" }],
]) {
  test.describe(name, () => {
    test.use(options);

    test("axe-core finds nothing on the bare page, a card, or a table of hypotheses or of points", async ({ page }) => {
      await open(page, "");
      expect(await faults(page), "the bare page").toEqual([]);
      await tapAxisLabel(page);
      await page.getByRole("dialog").waitFor();
      await frames(page);
      expect(await faults(page), "a card").toEqual([]);
      for (const scenario of ["model=hypotheses", "prior=discrete(0.2:1,0.5:2,0.8:1)"]) {
        await open(page, scenario);
        await expect(page.locator(".table")).toBeVisible();
        expect(await faults(page), scenario).toEqual([]);
      }
    });
  });
}
