import { readFileSync } from "node:fs";
import { button, called, expect, field, hashOf, open, SITE, saved, settled, shows, test } from "./fixtures.mjs";

const ROWS = Array.from({ length: 400 }, (_, row) => {
  const income = 30_000 + ((row * 7919) % 40_000);
  return { name: `Pupil ${row}`, income, spending: Math.round(2000 + 0.3 * income + ((row * row * 31) % 997)) };
});

/** By least squares. */
function slope() {
  const mean = (key) => ROWS.reduce((sum, row) => sum + row[key], 0) / ROWS.length;
  const [x, y] = [mean("income"), mean("spending")];
  const products = (key, centre) => ROWS.reduce((sum, row) => sum + (row.income - x) * (row[key] - centre), 0);
  return products("spending", y) / products("income", x);
}

async function loadRegression(page) {
  await open(page, "model=linear-regression");
  const lines = ["name,income,spending", ...ROWS.map((row) => Object.values(row).join(","))];
  const file = { name: "budget.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) };
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByLabel("Outcome").selectOption("spending");
  await page.getByRole("checkbox", { name: "income" }).check();
  await shows(page, "400 rows of spending");
  await settled(page);
}

test("a file gives a figure, a link and an export that agree", async ({ page, context }) => {
  await loadRegression(page);
  const sentence = await page.locator(".sentence").textContent();
  await button(page, "Share").click();
  await expect(page.locator(".warning")).toContainText("may cut it short");
  await expect(page.getByText("too long for a QR code")).toBeVisible();
  const link = await field(page, "Link").inputValue();
  const csv = readFileSync(await saved(page, "CSV"), "utf8");
  const exported = Number(csv.match(/"Posterior","mean",,([\d.]+)/)[1]);
  expect(exported).toBeCloseTo(slope(), 3);

  const other = await context.newPage();
  await other.goto(link);
  await settled(other);
  await expect(other.locator(".sentence")).toHaveText(sentence);
  const summary = await called(other, "summary", await hashOf(other));
  expect(summary.mean).toBeCloseTo(exported, 12);
});

test("a link that mail has cut says so, and shows no figure", async ({ page }) => {
  await loadRegression(page);
  await expect(page).toHaveURL(/predictors=income.*&end$/);
  const cut = new URL(page.url()).hash.slice(0, 2050);
  await page.goto("about:blank");
  await page.goto(`${SITE}index.html${cut}`);
  await expect(page.getByRole("alert")).toContainText("The link is cut short");
  await expect(page.locator("canvas")).toHaveCount(0);
});
