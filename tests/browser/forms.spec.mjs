// Workbooks are read as they show on screen, and what is pasted into data is added to them.

import { utils, write } from "@e965/xlsx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { button, expect, field, host, open, read, SCRIPT, settled, test } from "./fixtures.mjs";

const POLICY = String(read("docs/embedding.md")).match(/Content-Security-Policy: (.*)/)[1];

const form = (name) => read(`tests/reference/forms/${name}`);
const load = (page, bytes) =>
  page.locator("[type=file]").setInputFiles({ name: "class", mimeType: "", buffer: Buffer.from(bytes) });
const scenario = (page) => () => page.locator("bayes-lens").evaluate((lens) => decodeURIComponent(lens.scenario));

function workbook(rows, { bookType = "xlsx", date1904 = false } = {}) {
  const book = utils.book_new(utils.aoa_to_sheet(rows));
  book.Workbook = { WBProps: { date1904 } };
  return write(book, { type: "buffer", bookType, bookSST: true });
}

/** With each part of the archive rewritten. */
function altered(bytes, change) {
  const parts = Object.entries(unzipSync(bytes)).map(([name, part]) => [name, strToU8(change(strFromU8(part)))]);
  return zipSync(Object.fromEntries(parts));
}

function pasteInto(input, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}

const HEIGHTS = [["height"], [170], [172], [168]];

test("merges, hidden rows, per cent, errors, chart sheets and far cells are read as they show", async ({ page }) => {
  for (const [model, bytes, data] of [
    ["two-means", form("merged-groups.xlsx"), "column.group=A,A,A,A,B,B,B,B&"],
    ["normal", form("percent.xlsx"), "data=45,60,75,80&"],
    ["normal", form("chart-sheet.xlsx"), "data=170,172,168&"],
    ["normal", form("far-cell.xlsx"), "data=170,172,168&"],
    ["normal", workbook([...HEIGHTS, [{ t: "e", v: 0x0f }]]), "data=170,172,168&"],
    ["normal", workbook(HEIGHTS, { bookType: "xls" }), "data=170,172,168&"],
    ["normal", workbook(HEIGHTS, { bookType: "ods" }), "data=170,172,168&"],
    ["normal", altered(workbook(HEIGHTS), (xml) => xml.replace(/<c r="\w+"/g, "<c")), "data=170,172,168&"],
    ["normal", workbook([["height"], ["170,5"], ["1.172,5"], [168]]), "data=170.5,1172.5,168&"],
    ["normal", form("filtered.xlsx"), "data=170,172,168&"],
  ]) {
    await open(page, `model=${model}`);
    await load(page, bytes);
    await expect.poll(scenario(page)).toContain(data);
  }
  await expect(page.getByText("Left out 2 that the workbook hides")).toBeVisible();
});

test("dates from 1904, and times, are as they show", async ({ page }) => {
  const row = (serial) => [{ t: "n", v: serial, z: "dd/mm/yy" }, { t: "n", v: 0.416666666666667, z: "h:mm" }, 1];
  const bytes = workbook([["day", "time", "y"], row(44255), row(44256)], { date1904: true });
  await open(page, "model=normal");
  await load(
    page,
    altered(bytes, (xml) => xml.replace('date1904="1"', 'date1904="true"')),
  );
  await button(page, "Open the data sheet").click();
  await expect(page.getByLabel("day, line 2")).toHaveValue("2025-03-01");
  await expect(page.getByLabel("time, line 2")).toHaveValue("10:00:00");
  await expect(page.getByRole("columnheader", { name: "day Dates" })).toBeVisible();
});

test("one long string in many cells is refused", async ({ page }) => {
  const short = workbook(Array.from({ length: 1000 }, () => ["long"]));
  await open(page, "model=normal");
  await load(
    page,
    altered(short, (xml) => xml.replace("<t>long</t>", `<t>${"x".repeat(30_000)}</t>`)),
  );
  await expect(page.getByRole("alert")).toContainText("limit of 20 MB");
});

test("a workbook opens under a policy that forbids workers", async ({ page }) => {
  const element = '<bayes-lens scenario="model=normal&controls=all"></bayes-lens>';
  await host(page, SCRIPT + element, { "content-security-policy": POLICY });
  await settled(page);
  await button(page, "Controls").click();
  await load(page, form("percent.xlsx"));
  await expect.poll(scenario(page)).toContain("data=45,60,75,80&");
});

test("an accent far into a Windows file keeps its letter", async ({ page }) => {
  await open(page, "model=multinomial");
  await load(page, Buffer.from(`town\n${"Leeds\nYork\n".repeat(7000)}Müll\nMöll\n`, "latin1"));
  await expect.poll(scenario(page)).toContain("Leeds,York,Müll,Möll");
});

test("pasted cells are added to a list or to the sheet, and are never joined into one number", async ({ page }) => {
  await open(page, "model=binomial&data=1,1");
  await page.getByText("Paste values or open a file").click();
  await page.locator("#data").press("End");
  await page.keyboard.insertText("H\nT\nT");
  await expect.poll(scenario(page)).toContain("data=1,1,1,0,0&");

  await open(page, "model=normal");
  await field(page, "Prior mean").evaluate(pasteInto, "172\n168");
  await field(page, "Prior mean").press("Enter");
  await expect(page.getByText("“172; 168” is not a number")).toBeVisible();

  await load(page, "who,height\na,170\nb,172\n");
  await button(page, "Open the data sheet").click();
  await page.getByLabel("who, line 4").evaluate(pasteInto, "c\t168\nd\t181\n");
  await button(page, "Use these data").click();
  await expect.poll(scenario(page)).toContain("data=170,172,168,181&");
});
