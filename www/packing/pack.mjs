// Makes the wasm as small as it can travel. docs/performance.md gives what each step saves.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { compress } from "lzma1";

const FEATURES = [
  "bulk-memory",
  "nontrapping-float-to-int",
  "sign-ext",
  "mutable-globals",
  "reference-types",
  "multivalue",
];

/** Goes through files, because the wasm-opt on npm garbles bytes that it writes to a pipe. */
function wasmOpt(input, ...options) {
  const [from, to] = ["target/core/before-opt", "target/core/after-opt"];
  writeFileSync(from, input);
  execFileSync("wasm-opt", [from, "-o", to, "--quiet", ...FEATURES.map((it) => `--enable-${it}`), ...options]);
  return readFileSync(to);
}

export function optimise(wasm) {
  // A panic ends in a trap with nowhere to print, so it may as well trap at once.
  const panics =
    /^( \(func \$\S*(?:panicking|panic_|_fail|capacity_overflow|handle_alloc_error)\S* .*\n)(?: {2}.*\n)*/gm;
  const text = String(wasmOpt(wasm, "--debuginfo", "--emit-text")).replace(panics, "$1  (unreachable)\n");
  // Small functions that stay apart, with their like beside them, compress best.
  const layout = ["--one-caller-inline-max-function-size=0", "--skip-pass=merge-similar-functions"];
  return wasmOpt(text, ...layout, "-Oz", "--reorder-functions-by-name", "--strip-debug", "--strip-producers");
}

export async function pack(wasm) {
  const [{ text }] = buildSync({
    entryPoints: ["www/packing/unpack.ts"],
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles;
  const { STREAMS, shuffle, unpack } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  const [sorted, sizes] = [new Uint8Array(wasm.length), new Int32Array(STREAMS)];
  shuffle(wasm, sorted, sizes, false);
  const starts = Array.from(sizes, (_, stream) => sizes.subarray(0, stream).reduce((sum, size) => sum + size, 0));
  shuffle(wasm, sorted, Int32Array.from(starts), false);
  const base64 = Buffer.from(compress(sorted, 9)).toString("base64");
  assert(wasm.equals(unpack(base64, starts)), "the wasm does not survive packing");
  return [base64, starts];
}
