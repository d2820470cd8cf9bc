// A core as a part of the script: its glue, its wasm and the text of its worker.

/** Filled in by the build. */
declare const PACKED_WASM: string;
declare const WORKER: string;

export * as api from "core";
/** As xz, in base64. */
export const packedWasm = PACKED_WASM;
export const worker = WORKER;
