// From a file or a paste to text for the core. Libraries find the encoding and the separator, and open workbooks.

import { analyse } from "chardet";
import type { Arrival, Source } from "core";
import { strToU8, zipSync } from "fflate";
import Papa from "papaparse";
import { openWorkbook } from "./workbook-thread";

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

/** How a zip archive starts, as .xlsx and .ods do, and how .xls does. */
const WORKBOOK_SIGNATURES = [
  [0x50, 0x4b, 0x03, 0x04],
  [0xd0, 0xcf, 0x11, 0xe0],
];

const isWorkbook = (bytes: Uint8Array): boolean =>
  WORKBOOK_SIGNATURES.some((signature) => signature.every((byte, place) => bytes[place] === byte));

export async function fromFile(file: File): Promise<Arrival> {
  if (file.size > MOST_BYTES) return "tooLarge";
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (isWorkbook(bytes)) return await openWorkbook(bytes, MOST_BYTES);
    // Plain ASCII says nothing of the encoding, so the sample starts at the first byte that is not.
    const firstAccent = bytes.findIndex((byte) => byte > 127);
    const start = firstAccent < SAMPLE / 2 ? 0 : firstAccent;
    const possible = analyse(bytes.subarray(start, start + SAMPLE));
    const encoding = ENCODINGS.find((name) => possible.some((match) => match.name === name));
    return fromText(new TextDecoder(encoding).decode(bytes));
  } catch {
    return "unreadable";
  }
}

/** A zip of text files, by their names. */
export function zipped(files: Record<string, string>): Blob {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  return new Blob([zipSync(Object.fromEntries(entries)).slice()]);
}
