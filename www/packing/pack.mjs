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

/** Blanks the file, line and column that each panic would print. */
function withoutLocations(wasm) {
  // The constants are one segment, placed by `i32.const 0x100000` and followed by its length in three bytes.
  const [base, start] = [0x100000, wasm.lastIndexOf("418080c0000b", undefined, "hex") + 9];
  const [data, blanked] = [wasm.subarray(start), Buffer.from(wasm)];
  for (let at = 0; at + 16 <= data.length; at += 4) {
    const from = data.readUInt32LE(at) - base;
    const to = from + data.readUInt32LE(at + 4);
    if (from < 0 || to > data.length || !/^[\w/.-]+\.rs$/.test(data.toString("latin1", from, to))) continue;
    blanked.fill(0, start + from, start + to).fill(0, start + at, start + at + 16);
  }
  return blanked;
}

export function optimise(wasm) {
  // A panic ends in a trap with nowhere to print, so it may as well trap at once.
  const panics =
    /^( \(func \$\S*(?:panicking|panic_|_fail|capacity_overflow|handle_alloc_error)\S* .*\n)(?: {2}.*\n)*/gm;
  const text = String(wasmOpt(withoutLocations(wasm), "--debuginfo", "--emit-text")).replace(
    panics,
    "$1  (unreachable)\n",
  );
  // Small functions that stay apart, with their like beside them, compress best.
  const layout = ["--one-caller-inline-max-function-size=0", "--skip-pass=merge-similar-functions"];
  return wasmOpt(
    text,
    ...layout,
    "--low-memory-unused",
    "-Oz",
    "-Oz",
    "--reorder-functions-by-name",
    "--strip-debug",
    "--strip-producers",
  );
}

function buildUnpacker() {
  const built = "target/core/unpacker.wasm";
  const options = ["opt-level=3", "lto", "strip=symbols", "link-arg=-zstack-size=131072"].map((it) => `-C${it}`);
  const kind = ["--edition=2024", "--target=wasm32-unknown-unknown", "--crate-type=cdylib"];
  execFileSync("rustc", ["www/packing/unpacker/lib.rs", "-o", built, ...kind, ...options]);
  return wasmOpt(readFileSync(built), "--one-caller-inline-max-function-size=0", "-Os").toString("base64");
}

export async function pack(wasm) {
  const [{ text }] = buildSync({
    entryPoints: ["www/packing/unpack.ts"],
    bundle: true,
    format: "esm",
    write: false,
  }).outputFiles;
  const { workshop, unpack } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  const unpacker = buildUnpacker();
  const { cursors, wasm: plain, sorted, shuffle } = workshop(unpacker, wasm.length);
  plain.set(wasm);
  // From cursors of zero, a first pass measures the streams.
  shuffle(false);
  const starts = Array.from(cursors, (_, stream) => cursors.subarray(0, stream).reduce((sum, size) => sum + size, 0));
  cursors.set(starts);
  shuffle(false);
  const packed = {
    unpacker,
    text: Buffer.from(compress(sorted.slice(), 9)).toString("base64"),
    starts,
    length: wasm.length,
  };
  assert(wasm.equals(unpack(packed)), "the wasm does not survive packing");
  return packed;
}
