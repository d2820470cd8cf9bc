// From a file or a paste to text for the core. Libraries find the encoding and the separator, and open workbooks.

import { analyse } from "chardet";
import type { Arrival, Source } from "core";
import { unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import readWorkbook from "read-excel-file/universal";

/** The core's limit. Anything larger is refused by its size, without being read. */
export const MOST_BYTES = 2e7;
/** Enough of a file to tell its encoding and its separator by. */
const SAMPLE = 1 << 16;
/** What spreadsheets save, the most telling first. Digits give too little to tell others by. ASCII is read as Windows-1252. */
const ENCODINGS = ["UTF-16LE", "UTF-16BE", "UTF-8", "ASCII"];
const SEPARATORS = ["\t", ";", ",", "|"];

function source(text: string): Source {
  // Titles and notes have no separator, and say nothing of it.
  const rows = text.slice(0, SAMPLE).match(/^(?!# ).*[\t;,|].*$/gm) ?? [];
  const { meta, errors } = Papa.parse(rows.join("\n"), { preview: 10, delimitersToGuess: SEPARATORS });
  const isFound = !errors.some((error) => error.code === "UndetectableDelimiter");
  return { name: "", text: text.normalize(), separator: isFound ? meta.delimiter : null, isWorkbook: false };
}

export const fromText = (text: string): Arrival => ({ sources: [source(text)] });

async function fromWorkbook(bytes: Uint8Array): Promise<Arrival> {
  let size = 0;
  function filter({ name, originalSize }: { name: string; originalSize: number }): boolean {
    const isCells = /\.(xml|rels)$/.test(name);
    size += isCells ? originalSize : 0;
    return isCells && size <= MOST_BYTES;
  }
  const parts = unzipSync(bytes, { filter });
  if (size > MOST_BYTES) return "tooLarge";
  // The reader would unpack large parts in workers of its own, which a policy may forbid.
  const sheets = await readWorkbook(new Blob([zipSync(parts, { level: 0 })]));
  const spelt = (cell: unknown): unknown =>
    cell instanceof Date ? cell.toISOString().replace(/(T00:00:00)?\.\d+Z/, "") : cell;
  const sources = sheets.map(({ sheet, data }) => {
    const rows = data.map((row) => row.map(spelt));
    return {
      name: sheet,
      text: Papa.unparse(rows, { delimiter: "\t" }).normalize(),
      separator: "\t",
      isWorkbook: true,
    };
  });
  return { sources };
}

export async function fromFile(file: File): Promise<Arrival> {
  if (file.size > MOST_BYTES) return "tooLarge";
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (/\.xls[xm]$/i.test(file.name)) return await fromWorkbook(bytes);
    const possible = analyse(bytes.subarray(0, SAMPLE));
    const encoding = ENCODINGS.find((name) => possible.some((match) => match.name === name));
    return fromText(new TextDecoder(encoding).decode(bytes));
  } catch {
    return "unreadable";
  }
}
