// Loads the Rust core, and names the plain values that it hands over (see src/app/page.rs).

import init from "core";
import { unpack } from "./unpack";

/** Filled in by bundle.mjs. */
declare const PACKED_WASM: string;

export let isReady = false;

async function load(): Promise<void> {
  const text = atob(PACKED_WASM);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  await init({ module_or_path: unpack(packed) });
  isReady = true;
}

export const ready = load();

export type Option = [input: string, label: string];

interface ControlBase {
  id: string;
  label: string;
  group: "model" | "view" | "prior" | "data" | "values" | "more";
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
    | { kind: "text"; text: string | null; multiline: boolean }
    | { kind: "buttons"; options: Option[] }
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
  tables: Table[];
  working: Step[] | null;
  controls: Control[];
}

export interface Readout {
  grabbable: boolean;
  x: number;
  top: number;
  height: number;
  heading: string;
  lines: [name: string, value: string, role: string][];
}
