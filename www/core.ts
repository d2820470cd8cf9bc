// Loads the Rust core, which travels inside the script.

import init from "core";

/** In base64. Filled in by bundle.mjs. */
declare const GZIPPED_WASM: string;

/** Compiled once, for every element and every worker. Null until `ready`. */
export let compiled: WebAssembly.Module | null = null;

async function load(): Promise<void> {
  const text = atob(GZIPPED_WASM);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const wasm = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compile(await new Response(wasm).arrayBuffer());
  await init({ module_or_path: module });
  compiled = module;
}

export const ready = load();
