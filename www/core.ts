// Loads the Rust core, and names the plain values that it hands over (see src/app/page.rs).

import init from "core";

/** In base64. Filled in by bundle.mjs. */
declare const GZIPPED_WASM: string;

export let isReady = false;

async function load(): Promise<void> {
  const text = atob(GZIPPED_WASM);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const wasm = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: await new Response(wasm).arrayBuffer() });
  isReady = true;
}

export const ready = load();

export type Option = [input: string, label: string];

interface ControlBase {
  id: string;
  label: string;
  group: "model" | "view" | "stage" | "prior" | "source" | "data" | "values" | "rivals" | "chains" | "more" | "lesson";
  /** One of the few that a compact layout shows. */
  featured: boolean;
  role: string;
  error: string | null;
  report: string | null;
}

/** A `text` of null means that the field must keep what was typed. */
export type Control = ControlBase &
  (
    | { kind: "number"; text: string | null; value: string; ends: [number, number]; step: number; position: number }
    | { kind: "choice"; options: Option[]; chosen: string }
    | { kind: "switch"; on: boolean }
    | { kind: "file"; preview: Table | null }
    | { kind: "text"; text: string | null; multiline: boolean }
    | { kind: "buttons"; options: Option[]; chosen: string | null }
  );

export interface Table {
  caption: string;
  columns: [name: string, role: string][];
  rows: string[][];
}

export type Markup = string | [tag: string, attributes: Record<string, string>, ...children: Markup[]];

export interface Step {
  heading: string;
  lines: Markup[][];
}

export interface Page {
  broken: { key: string; message: string } | null;
  /** Changes when the user has gone somewhere that Back should return from. */
  place: string | null;
  title: string;
  drawn: boolean;
  sentence: string;
  /** Left out while input is coming and they are out of sight. */
  notes: Notes | null;
  lesson: [story: string, question: string] | null;
  /** Of a long computation, from 0 to 1. */
  progress: number | null;
  stopped: boolean;
  /** Whether the canvas still holds the last figure. */
  waiting: boolean;
  theme: "auto" | "light" | "dark";
  embedded: "none" | "some" | "all" | "";
  controls: Control[];
}

export interface Notes {
  tables: Table[];
  working: Step[] | null;
}

/** The figure for those who cannot see it. */
export interface Words {
  description: string;
  tables: Table[];
  /** The scenario without the key that makes it compact. */
  fullLink: string;
}

export interface Example {
  topic: string;
  title: string;
  story: string;
  link: string;
}

export interface QrCode {
  size: number;
  path: string;
}

export interface Shareable {
  link: string;
  /** What the link holds of the data, where they were given one by one. */
  data: "values" | "summaries" | "too many" | null;
  qr: QrCode | null;
  snippets: [name: string, text: string][];
}

export interface Readout {
  cursor: "grabbable" | "drawable" | null;
  x: number;
  top: number;
  height: number;
  heading: string;
  lines: [name: string, value: string, role: string][];
}
