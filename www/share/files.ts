// Files in and out.

import { pageFile } from "core";
import type { TargetedDragEvent } from "preact";
import type { Session } from "../lens/session";
import type { Shown } from "../lens/shown";
import { fromFile, fromText, MOST_BYTES } from "../sheet/arrival";

/** The function that bundle.mjs wraps this whole script in. Its text is a copy that needs no network. */
declare function bayesLensScript(): void;

const SLIDE = { width: 1920, height: 1080 };

function png({ session, screen }: Shown): Promise<Blob | null> {
  const canvas = Object.assign(document.createElement("canvas"), SLIDE);
  session.lens.picture(canvas, screen.dark);
  return new Promise((done) => canvas.toBlob(done));
}

export const ownScript = (): string => `(${bayesLensScript})()`;

export type Format = "png" | "svg" | "csv" | "draws" | "html";

export function fileText(format: Exclude<Format, "png">, { session, screen }: Shown, summariesOnly: boolean): string {
  if (format === "svg") return session.lens.svg(screen.dark);
  if (format === "csv") return session.lens.csv();
  if (format === "draws") return session.lens.draws();
  return pageFile(summariesOnly ? session.lens.summaryLink() : session.lens.text(), ownScript());
}

export function download(name: string, content: Blob | string): void {
  // Excel reads a CSV file as UTF-8 only after a byte-order mark.
  const href = URL.createObjectURL(
    content instanceof Blob ? content : new Blob([name.endsWith(".csv") ? "\ufeff" : "", content]),
  );
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function save(format: Format, shown: Shown, summariesOnly: boolean): Promise<void> {
  const content = format === "png" ? await png(shown) : fileText(format, shown, summariesOnly);
  if (content !== null) download(format === "draws" ? "bayes-lens-draws.csv" : `bayes-lens.${format}`, content);
}

/** One byte past the limit is enough for the core to refuse it. */
export async function openLesson(session: Session, file: File | undefined): Promise<void> {
  const text = await file
    ?.slice(0, MOST_BYTES + 1)
    .text()
    .catch(() => "");
  if (text !== undefined && !session.closed) session.choose("editor.import", text);
}

/** A file holds a class's codes while those are being collected, and else a lesson or data. */
export async function loadFile(session: Session, file: File | undefined): Promise<void> {
  const arrival = file && (await fromFile(file));
  if (!arrival || session.closed) return;
  const text = typeof arrival === "string" ? null : arrival.sources.map((source) => source.text).join("\n");
  if (session.lens.page(false).course?.class)
    session.choose(text === null ? "class.unreadable" : "class.add", text ?? "");
  else if (text?.trimStart().startsWith("@lesson")) session.choose("editor.import", text);
  else session.act((lens) => lens.load(arrival, true));
}

export function dropTarget(session: Session) {
  function receive(event: TargetedDragEvent<HTMLElement>): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") loadFile(session, event.dataTransfer.files[0]);
  }
  return { onDragOver: receive, onDrop: receive };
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
