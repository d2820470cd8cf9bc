// The wasm travels inside the script: sorted into streams, compressed, and written in base64.

import { decompress } from "./lzma";
import { shuffle } from "./streams";

export { STREAMS, shuffle } from "./streams";

/** `starts` holds where each stream begins. */
export function unpack(base64: string, starts: number[]): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const sorted = decompress(packed);
  const wasm = new Uint8Array(sorted.length);
  shuffle(wasm, sorted, Int32Array.from(starts), true);
  return wasm;
}
