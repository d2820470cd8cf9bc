// Loads the Rust core, which travels inside the script.

import init from "core";
import { unpacked } from "./gzip";

/** In base64. Filled in by bundle.mjs. */
declare const GZIPPED_WASM: string;

/** Compiled once, for every element and every worker. Null until `ready`. */
export let compiled: WebAssembly.Module | null = null;

async function load(): Promise<void> {
  const module = await WebAssembly.compile(await unpacked(GZIPPED_WASM));
  await init({ module_or_path: module });
  compiled = module;
}

export const ready = load();
