// Files in and out.

import { pageFile } from "core";
import { fromFile, fromText } from "./arrival";
import type { Session } from "./session";
import type { Shown } from "./shown";

/** The function that bundle.mjs wraps this whole script in. Its text is a copy that needs no network. */
declare function bayesLensScript(): void;

const SLIDE = { width: 1920, height: 1080 };

function png({ session, screen }: Shown): Promise<Blob | null> {
  const canvas = Object.assign(document.createElement("canvas"), SLIDE);
  session.lens.picture(canvas, screen.dark);
  return new Promise((done) => canvas.toBlob(done));
}

export type Format = "png" | "svg" | "csv" | "html";

export function fileText(format: Exclude<Format, "png">, { session, screen }: Shown, summariesOnly: boolean): string {
  if (format === "svg") return session.lens.svg(screen.dark);
  if (format === "csv") return session.lens.csv();
  return pageFile(summariesOnly ? session.lens.summaryLink() : session.lens.text(), `(${bayesLensScript})()`);
}

export async function save(format: Format, shown: Shown, summariesOnly: boolean): Promise<void> {
  // Excel reads a CSV file as UTF-8 only after a byte-order mark.
  const mark = format === "csv" ? "\ufeff" : "";
  const blob = format === "png" ? await png(shown) : new Blob([mark, fileText(format, shown, summariesOnly)]);
  if (!blob) return;
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: `bayes-lens.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function loadFile(session: Session, file: File | undefined): Promise<void> {
  const arrival = file && (await fromFile(file));
  if (arrival && !session.closed) session.act((lens) => lens.load(arrival, true));
}

export function paste(session: Session, text: string): void {
  session.act((lens) => lens.load(fromText(text), false));
}

/** Cells that are pasted on the page, and into no field, are data. */
export function takePastes(session: Session, signal: AbortSignal): void {
  function take(event: ClipboardEvent): void {
    const [[target], text] = [event.composedPath(), event.clipboardData?.getData("text") ?? ""];
    const isInField = target instanceof Element && target.closest("input:not([type=range]), textarea, dialog");
    if (!isInField && /[\t\n\r]/.test(text.trim())) paste(session, text);
  }
  addEventListener("paste", take, { signal });
}

export function takeFile(session: Session, input: HTMLInputElement): void {
  loadFile(session, input.files?.[0]);
  // So that the same file can be chosen again after it was mended.
  input.value = "";
}
