// Models of data in columns: written by hand, or picked from the menu.

import { button, chooseCode, expect, faults, field, open, PHONE, settled, test } from "./fixtures.mjs";
import { lowestPoint } from "./points.mjs";

const sentence = (page) => page.locator(".sentence");
const code = (page) => page.getByRole("textbox", { name: /Your model/ });

/** The least-squares slope of height on weight is 0.8. */
const PEOPLE = `who,Weight (kg),height\n${[40, 45, 50, 55, 60, 65]
  .flatMap((weight) => [-1, 1].map((miss) => `P${weight + miss},${weight},${120 + 0.8 * weight + miss}`))
  .join("\n")}`;

async function choose(page, text) {
  await page
    .locator("[type=file]")
    .first()
    .setInputFiles({ name: "people.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await settled(page);
}

test("a model is written on a file, mended, reloaded and exported", async ({ page }) => {
  await open(page, "model=custom");
  await choose(page, PEOPLE);
  const written = "b ~ normal(0, 10)\nheight ~ normal(a + b * Weight_kg, s)\na ~ normal(100, 100)\ns ~ exponential(1)";
  await code(page).fill(written.replace("Weight_kg", "weight_kg"));
  await code(page).blur();
  await expect(page.locator(".lens")).toContainText(/Line 2, column 25.*Did you mean Weight_kg\?/);
  await code(page).fill(written);
  await code(page).blur();
  await expect(sentence(page)).toContainText(/b is about 0\.(79|80)/, { timeout: 30_000 });
  expect(await faults(page)).toEqual([]);
  await expect(page).toHaveURL(/column\.height/);
  expect(page.url()).not.toContain("P39");
  await page.reload();
  await settled(page);
  await expect(code(page)).toHaveValue(written);
  await expect(sentence(page)).toContainText(/b is about 0\.(79|80)/);
  await button(page, "Share").click();
  await chooseCode(page, "Stan");
  await expect(field(page, "Stan code")).toHaveValue(/height ~ normal/, { timeout: 30_000 });
});

test("a line follows a dragged point, and Undo puts it back", async ({ page }) => {
  await open(page, "model=linear-regression&column.x=1,2,3,4,5,6,7&column.y=1,5,2,3,4,1,5");
  const [before, [x, y]] = [await sentence(page).textContent(), await page.locator("canvas").evaluate(lowestPoint)];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, y - 150, { steps: 5 });
  await expect(sentence(page)).not.toHaveText(before);
  await settled(page);
  const held = await sentence(page).textContent();
  await page.mouse.up();
  await settled(page);
  await expect(sentence(page)).toHaveText(held);
  await button(page, "Undo").click();
  await expect(sentence(page)).toHaveText(before);
});

test("a long run shows provisional draws before its answer", async ({ page }) => {
  const rows = Array.from({ length: 2000 }, (_, row) => row);
  const data = `column.g=${rows.map((it) => it % 17)}&column.h=${rows.map((it) => it % 12)}&column.y=${rows.map((it) => Number(it % 17 > it % 13))}`;
  await open(page);
  // They may be on show for less time than lies between two polls.
  await page.locator("bayes-lens").evaluate((lens, scenario) => {
    const provisional = new Promise((seen) => {
      const look = () => /provisional/i.test(lens.shadowRoot.querySelector(".sentence")?.textContent) && seen();
      new MutationObserver(look).observe(lens.shadowRoot, { subtree: true, childList: true, characterData: true });
    });
    lens.scenario = scenario;
    return provisional;
  }, `model=custom&code=y ~ bernoulli(p); logit(p) = a[g] + b[h]; a[g] ~ normal(0,s); b[h] ~ normal(0,1); s ~ exponential(1)&${data}`);
  await settled(page);
  await expect(sentence(page)).not.toContainText(/provisional/i);
});

test.describe("on a phone", () => {
  test.use(PHONE);
  for (const scenario of [
    "model=pooling",
    "model=multinomial",
    "model=logistic-regression&view=predict",
    "model=two-binomials&view=learn&learn=trial",
  ]) {
    test(`axe finds nothing, and nothing overflows: ${scenario}`, async ({ page }) => {
      await open(page, scenario);
      expect(await faults(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    });
  }
});

test("each cell of the categories' table stands under its heading", async ({ page }) => {
  await open(page, "model=multinomial");
  const left = async (locator) => (await locator.boundingBox()).x;
  for (const heading of ["Category", "Prior α", "Count"]) {
    const x = await left(page.locator(".table").getByText(heading, { exact: true }));
    const cells = await page.getByRole("textbox", { name: new RegExp(`^${heading} `) }).all();
    expect(await Promise.all(cells.map(left))).toEqual([x, x, x]);
  }
});

test("a defined whole number has a chance of being exactly 0", async ({ page }) => {
  const rates = "f ~ poisson(a); c ~ poisson(b); a ~ gamma(1.4, 1); b ~ gamma(1.4, 1)";
  const rematch = "f2 ~ poisson(a); c2 ~ poisson(b); d = f2 - c2";
  await open(page, `model=custom&code=${rates}; ${rematch}&column.f=4&column.c=2&parameter=d&range=0,0`);
  // It is 16.5%, from two negative binomials.
  await expect(sentence(page)).toContainText(/probability that d is exactly 0 is 1[67]%/, { timeout: 30_000 });
});
