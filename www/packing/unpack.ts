// The core travels inside the script: sorted into streams, compressed, and written in base64.

export interface Packed {
  /** A small wasm module, built from the folder of that name. In base64. */
  unpacker: string;
  text: string;
  /** Where each stream begins. */
  starts: number[];
  length: number;
}

interface Exports {
  memory: WebAssembly.Memory;
  decompress(text: number, letters: number, out: number, length: number): void;
  shuffle(wasm: number, sorted: number, length: number, cursors: number, back: boolean): void;
}

/** Starts the unpacker, with room for a module of `length` in each of its forms. */
export function workshop(unpacker: string, length: number) {
  const module = new WebAssembly.Module(Uint8Array.from(atob(unpacker), (letter) => letter.charCodeAt(0)));
  const { memory, decompress, shuffle } = new WebAssembly.Instance(module).exports as unknown as Exports;
  const start = memory.buffer.byteLength;
  memory.grow(2 * (length >> 16) + 3);
  const cursors = new Uint32Array(memory.buffer, start, 6);
  const wasm = new Uint8Array(memory.buffer, start + cursors.byteLength, length);
  const sorted = new Uint8Array(memory.buffer, wasm.byteOffset + length, length);
  return {
    cursors,
    wasm,
    sorted,
    shuffle: (back: boolean): void => shuffle(wasm.byteOffset, sorted.byteOffset, length, start, back),
    // The text is done with before the wasm takes its place.
    decompress: (text: string): void =>
      decompress(wasm.byteOffset, new TextEncoder().encodeInto(text, wasm).written, sorted.byteOffset, length),
  };
}

export function unpack({ unpacker, text, starts, length }: Packed): Uint8Array<ArrayBuffer> {
  const { cursors, wasm, shuffle, decompress } = workshop(unpacker, length);
  decompress(text);
  cursors.set(starts);
  shuffle(true);
  return wasm;
}
