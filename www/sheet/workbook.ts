// A workbook's sheets as text, as they show on screen. bundle.mjs wraps this file and its libraries in one function.

import { type CellObject, read, SSF, type WorkSheet } from "@e965/xlsx";
import type { Arrival, Source } from "core";
import { unzipSync, zipSync } from "fflate";

/** The core knows a row that starts so for a hidden one. */
const HIDDEN_ROW = "# Hidden";
/** A longer run of empty rows is cut short, so that one far cell costs nothing. */
const LONGEST_GAP = 100;
const MOST_ROWS = 1_048_576;

class TooLarge extends Error {}

/** The bytes that are left for the text of all the sheets. */
class Budget {
  constructor(private left: number) {}

  spend(bytes: number): void {
    this.left -= bytes;
    if (this.left < 0) throw new TooLarge();
  }
}

/** Without its pictures, and unpacked no further than the limit. */
function cellsOnly(zipped: Uint8Array, budget: Budget): Uint8Array {
  function filter({ name, originalSize }: { name: string; originalSize: number }): boolean {
    const isWanted = /\.(xml|rels)$|^mimetype$/.test(name);
    if (isWanted) budget.spend(originalSize);
    return isWanted;
  }
  return zipSync(unzipSync(zipped, { filter }), { level: 0 });
}

function dateText(serial: number, format: string, date1904: boolean): string {
  const hasDay = /[dy]/i.test(format) || !/[hs]/i.test(format);
  if (!hasDay) return SSF.format("[hh]:mm:ss", serial);
  return SSF.format(Number.isInteger(serial) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss", serial, { date1904 });
}

/** A number keeps the digits that its format rounds away. */
function cellText({ t: type, v: value, w: shown, z: format }: CellObject, date1904: boolean): string {
  if (type === "e") return shown ?? "#VALUE!";
  if (type === "b") return value ? "TRUE" : "FALSE";
  if (typeof value !== "number") return String(value ?? "");
  const codes = String(format ?? "").replace(/"[^"]*"|\\.|\[[^\]hms]*\]|\[\$[^\]]*\]/g, "");
  if (SSF.is_date(String(format ?? ""))) return dateText(value, codes, date1904);
  if (codes.includes("%")) return `${Number((100 * value).toPrecision(15))}%`;
  return String(Number(value.toPrecision(15)));
}

const inQuotes = (text: string): string => (/["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** The text of each cell that has any, by row and then by column. */
function filledCells(sheet: WorkSheet, date1904: boolean, budget: Budget): Map<number, string[]> {
  const rows = new Map<number, string[]>();
  function put(row: number, column: number, text: string): void {
    budget.spend(text.length + 1);
    const cells = rows.get(row) ?? [];
    cells[column] = text;
    rows.set(row, cells);
  }
  for (const address in sheet) {
    const [, letters, digits] = /^([A-Z]+)(\d+)$/.exec(address) ?? [];
    if (!letters) continue;
    const text = cellText(sheet[address], date1904);
    const column = [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) - 1;
    if (text !== "") put(Number(digits) - 1, column, text);
  }
  // A cell that is merged down several rows speaks for each. One that is merged across is still one value.
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    const text = rows.get(start.r)?.[start.c];
    if (text === undefined) continue;
    for (let row = start.r + 1; row <= Math.min(end.r, MOST_ROWS); row++) {
      budget.spend(1);
      if (rows.has(row)) put(row, start.c, text);
    }
  }
  return rows;
}

function sheetText(sheet: WorkSheet, date1904: boolean, budget: Budget): string {
  const rows = filledCells(sheet, date1904, budget);
  const used = new Set<number>();
  for (const cells of rows.values()) for (const column of Object.keys(cells)) used.add(Number(column));
  const columns = [...used].filter((column) => !sheet["!cols"]?.[column]?.hidden).sort((a, b) => a - b);
  budget.spend(rows.size * columns.length);
  const lines: string[] = [];
  let last = -1;
  for (const [row, cells] of [...rows].sort(([a], [b]) => a - b)) {
    const gap = Math.min(row - last - 1, LONGEST_GAP);
    const line = columns.map((column) => inQuotes(cells[column] ?? "")).join("\t");
    lines.push("\n".repeat(gap) + (sheet["!rows"]?.[row]?.hidden ? HIDDEN_ROW : line));
    last = row;
  }
  return lines.join("\n").normalize();
}

export function readWorkbook(bytes: Uint8Array, mostBytes: number): Arrival {
  try {
    const isZipped = bytes[0] === "P".charCodeAt(0);
    const unpacked = isZipped ? cellsOnly(bytes, new Budget(mostBytes)) : bytes;
    // Only with the styles come the hidden rows and columns.
    const book = read(unpacked, { cellStyles: true, cellNF: true, cellFormula: false, cellHTML: false });
    const date1904 = Boolean(book.Workbook?.WBProps?.date1904);
    const budget = new Budget(mostBytes);
    const sources: Source[] = [];
    for (const [index, name] of book.SheetNames.entries()) {
      const sheet = book.Sheets[name];
      if (!sheet || sheet["!type"] === "chart" || book.Workbook?.Sheets?.[index]?.Hidden) continue;
      sources.push({ name, text: sheetText(sheet, date1904, budget), separator: "\t", isWorkbook: true });
    }
    return { sources };
  } catch (error) {
    return error instanceof TooLarge ? "tooLarge" : "unreadable";
  }
}
