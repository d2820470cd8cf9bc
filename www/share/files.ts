// Files in and out.

import type { Arrival, Package } from "core";
import type { TargetedDragEvent } from "preact";
import { ownScript, readers } from "../engine/core";
import type { Session } from "../lens/session";
import type { Shown } from "../lens/shown";
import { standIn } from "./stand-in";

const SLIDE = { width: 1920, height: 1080 };

function png({ session, screen }: Shown): Promise<Blob | null> {
  const canvas = Object.assign(document.createElement("canvas"), SLIDE);
  session.lens.picture(canvas, screen.dark);
  return new Promise((done) => canvas.toBlob(done));
}

export type Format = "png" | "svg" | "csv" | "draws" | "html";

/** The first screen of a page that opens on `scenario`, where its figure is at hand. */
function standInFor(scenario: string, session: Session, summariesOnly: boolean): string {
  const { api } = session.core;
  const opened = new api.Lens(scenario);
  opened.refresh();
  const drawn = summariesOnly ? opened : session.lens;
  const { isPending, isFailure } = drawn.page(false);
  const html = isPending || isFailure ? "" : standIn(api, opened, drawn);
  opened.free();
  return html;
}

/** A file's name starts with its lesson's title, since an instructor has many. */
export const titled = ({ lens }: Session, ending: string): string =>
  `${lens.page(false).course?.title.slice(0, 60) ?? "Lesson"}${ending}`;

export function savePage(name: string, session: Session, scenario: string, standIn = ""): void {
  session.withPart(ownScript, (script) => download(name, session.core.api.pageFile(scenario, standIn, script)));
}

export function savePackage(name: string, session: Session, { scenario, manifest }: Package): void {
  session.withPart(
    () => Promise.all([ownScript(), readers()]),
    ([script, { zipped }]) => {
      const page = session.core.api.pageFile(scenario, "", script);
      download(name, zipped({ "imsmanifest.xml": manifest, "index.html": page }));
    },
  );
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
  const { session, screen } = shown;
  const name = `bayes-lens.${format}`;
  if (format === "svg") download(name, session.lens.svg(screen.dark));
  else if (format === "csv") download(name, session.lens.csv());
  else if (format === "draws") download("bayes-lens-draws.csv", session.lens.draws());
  else if (format === "html") {
    const scenario = summariesOnly ? session.lens.summaryLink() : session.lens.text();
    savePage(name, session, scenario, standInFor(scenario, session, summariesOnly));
  } else {
    const picture = await png(shown);
    if (picture) download(name, picture);
  }
}

export function openLesson(session: Session, file: File | undefined): void {
  if (!file) return;
  // One byte past the limit is enough for the core to refuse it.
  const read = async () => {
    const { MOST_BYTES } = await readers();
    return file
      .slice(0, MOST_BYTES + 1)
      .text()
      .catch(() => "");
  };
  session.withPart(read, (text) => session.choose("editor.import", text));
}

/** A file holds a class's codes while those are being collected, and else a lesson or data. */
function take(session: Session, arrival: Arrival): void {
  const text = typeof arrival === "string" ? null : arrival.sources.map((source) => source.text).join("\n");
  if (session.lens.page(false).course?.class)
    session.choose(text === null ? "class.unreadable" : "class.add", text ?? "");
  else if (text && /^\s*(@lesson|<!doctype html>.*<bayes-lens )/s.test(text)) session.choose("editor.import", text);
  else session.act((lens) => lens.load(arrival, true));
}

export function loadFile(session: Session, file: File | undefined): void {
  if (!file) return;
  session.withPart(readers, async ({ fromFile }) => {
    const arrival = await fromFile(file);
    if (!session.closed) take(session, arrival);
  });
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
  session.withPart(readers, ({ fromText }) => session.act((lens) => lens.load(fromText(text), false)));
}

/** Cells that are pasted on the page, and into no field, are data. */
export function takePastes(session: Session, signal: AbortSignal): void {
  function receive(event: ClipboardEvent): void {
    const [[target], text] = [event.composedPath(), event.clipboardData?.getData("text") ?? ""];
    const isInField = target instanceof Element && target.closest("input:not([type=range]), textarea, dialog");
    if (!isInField && /[\t\n\r]/.test(text.trim())) paste(session, text);
  }
  addEventListener("paste", receive, { signal });
}

export function takeFile(session: Session, input: HTMLInputElement): void {
  loadFile(session, input.files?.[0]);
  // So that the same file can be chosen again after it was mended.
  input.value = "";
}
