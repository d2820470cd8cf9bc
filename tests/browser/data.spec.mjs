import { readFileSync } from "node:fs";
import { utils, write } from "@e965/xlsx";
import { button, expect, host, open, PHONE, SITE, settled, shows, test } from "./fixtures.mjs";

const sentence = (page) => page.locator(".sentence");
const load = (page, buffer, name = "class.csv") =>
  page.locator("[type=file]").setInputFiles({ name, mimeType: "", buffer: Buffer.from(buffer) });
const valueCount = (page) =>
  page.locator("bayes-lens").evaluate((lens) => lens.scenario.match(/data=([^&]*)/)?.[1].split(",").length);
const HEIGHTS = `name,height\n${Array.from({ length: 3000 }, (_, row) => `Pupil ${row},${150 + ((row * row * 7919) % 40009) / 1000}`).join("\n")}`;

/** An .xlsx file, from its sheets' rows by name. */
function workbook(sheets) {
  const book = utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) utils.book_append_sheet(book, utils.aoa_to_sheet(rows), name);
  return write(book, { type: "buffer", compression: true });
}

test("an accent is one letter however it is stored, and names reach the sentence", async ({ page }) => {
  await open(page, "model=two-binomials");
  await load(page, "group,passed\ncontrol,yes\ncaf\u00e9,no\ncontrol,no\ncafe\u0301,yes\n");
  await expect(sentence(page)).toContainText("café − control (passed)");
  await shows(page, "1 of 2 in control and 1 of 2 in café");
});

test.describe("on a phone", () => {
  test.use(PHONE);
  test("a pasted table opens the sheet, which hides the figure until a column and a success are picked", async ({
    page,
  }) => {
    await open(page);
    await page.getByText("Paste values or open a file").click();
    await page.locator("#data").focus();
    await page.keyboard.insertText("sex\tresult\nf\twon\nm\tlost\nf\twon\nm\tNA\n");
    await expect(page.locator("canvas")).toBeHidden();
    await expect(button(page, "Use these data")).toBeDisabled();
    await page.getByRole("combobox", { name: "Successes" }).selectOption("result");
    await page.getByLabel("Success is", { exact: true }).selectOption("won");
    await expect(page.getByRole("row", { name: "Missing value" }).getByRole("textbox").first()).toHaveCSS(
      "text-decoration-line",
      "line-through",
    );
    await button(page, "Use these data").click();
    await expect(sentence(page)).toContainText("(result = won)");
    await shows(page, "2 successes in 3 trials");
  });
});

test("a table is typed from nothing with the keyboard", async ({ page }) => {
  await open(page, "model=normal");
  await page.getByText("Paste values or open a file").click();
  await button(page, "Type a table").click();
  for (const [line, value] of ["170.5", "182", "165"].entries()) {
    const cell = page.getByLabel(`values, line ${line + 2}`);
    if (line === 0) await cell.click();
    await expect(cell).toBeFocused();
    await page.keyboard.type(`${value}\n`);
  }
  await button(page, "Use these data").click();
  await expect(page).toHaveURL(/data=170.5,182,165&/);
});

test("a workbook offers its sheets, and one that unpacks past the limit is refused", async ({ page }) => {
  await open(page, "model=normal");
  await load(page, workbook({ Huge: Array(700).fill(["x".repeat(30_000)]) }), "huge.xlsx");
  await expect(page.getByRole("alert")).toContainText("limit of 20 MB");
  await load(
    page,
    workbook({
      Notes: [["Read me"]],
      Lab: [
        ["who", "mass"],
        ["a", 1.236],
        ["b", 532],
      ],
    }),
    "lab.xlsx",
  );
  await page.getByRole("combobox", { name: "Sheet" }).selectOption("Lab");
  await button(page, "Use these data").click();
  await expect(page).toHaveURL(/data=1.236,532&/);
});

test("the whole table survives reload and Back in its tab, and reaches no other", async ({ page, context }) => {
  await open(page, "model=normal");
  await load(page, HEIGHTS);
  await expect.poll(() => page.evaluate(() => sessionStorage.length)).toBe(1);
  const kept = () => page.evaluate(() => JSON.stringify(sessionStorage));
  let before = await kept();
  await page.getByLabel("Model", { exact: true }).selectOption("exponential");
  await shows(page, "3000 waits");
  await expect(page).toHaveURL(/model=exponential/);
  await expect.poll(kept).not.toBe(before);
  await page.reload();
  await expect.poll(() => valueCount(page)).toBe(3000);
  await page.goBack();
  await expect(page.getByLabel("Model", { exact: true })).toHaveValue("normal");
  await expect.poll(() => valueCount(page)).toBe(3000);
  await button(page, "Open the data sheet").click();
  await expect(page.getByLabel("name, line 2", { exact: true })).toHaveValue("Pupil 0");

  const other = await context.newPage();
  await other.goto(page.url());
  await settled(other);
  expect([await valueCount(other), await other.evaluate(() => localStorage.length + sessionStorage.length)]).toEqual([
    undefined,
    0,
  ]);
  before = await kept();
  await button(page, "Forget the table").click();
  await expect.poll(kept).not.toBe(before);
  await expect(page).not.toHaveURL(/n=3000/);
  await page.reload();
  await settled(page);
  expect(await valueCount(page)).toBeUndefined();
  await expect(button(page, "Open the data sheet")).toHaveCount(0);
});

test("a saved page has the values and no names, and keeps them through a reload", async ({ page }) => {
  await open(page, "model=normal");
  await load(page, HEIGHTS);
  await shows(page, "3000 observations");
  await button(page, "Share").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "One HTML file").click()]);
  const path = test.info().outputPath("saved.html");
  await download.saveAs(path);
  expect(readFileSync(path, "utf8")).not.toContain("Pupil");
  await page.goto(`file://${path}`);
  await page.getByRole("textbox", { name: "Prior sd" }).fill("3");
  await expect(page).toHaveURL(/,3\)/);
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await expect.poll(() => valueCount(page)).toBe(3000);
});

test("a frame that forbids storage says that a reload would lose the data", async ({ page }) => {
  await host(
    page,
    `<iframe sandbox="allow-scripts" width="960" height="540" src="${SITE}index.html#model=normal&controls=all"></iframe>`,
  );
  const frame = page.frameLocator("iframe");
  await button(frame, "Controls").click();
  await load(frame, HEIGHTS);
  await expect(frame.getByText("A reload here would lose the data")).toBeVisible();
});
