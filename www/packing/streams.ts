// Sorts the bytes of a wasm module by what they are, since like beside like compresses 7% better.

const [OTHER, OPCODES, LOCALS, CALLS, OFFSETS, ADDRESSES] = [0, 1, 2, 3, 4, 5];
export const STREAMS = 6;

const CODE_SECTION = 10;
const CONSTANT = 0x41;
/** Not an opcode. In the stream it stands for a constant of three bytes or more, which is mostly an address. */
const ADDRESS = 0xf1;

/** For each opcode: how many numbers stay with it, and the stream of one more. */
const KEPT = new Uint8Array(256).fill(1, 2, 5).fill(1, 12, 14).fill(2, 17, 18).fill(1, 0x23, 0x41).fill(1, 0xfc, 0xfd);
const MOVED = new Uint8Array(256)
  .fill(CALLS, 16, 17)
  .fill(LOCALS, 0x20, 0x23)
  .fill(OFFSETS, 0x28, 0x3f)
  .fill(OFFSETS, 0x41, 0x43)
  .fill(ADDRESSES, ADDRESS, ADDRESS + 1);

/** Copies `wasm` into `sorted`, or `back` again. Each stream starts at its cursor, and leaves it at its end. */
export function shuffle(wasm: Uint8Array, sorted: Uint8Array, cursors: Int32Array, back: boolean): void {
  let at = 0;

  function byte(stream: number): number {
    const cursor = cursors[stream] ?? 0;
    cursors[stream] = cursor + 1;
    if (back) wasm[at] = sorted[cursor] ?? 0;
    else sorted[cursor] = wasm[at] ?? 0;
    return wasm[at++] ?? 0;
  }

  function bytes(count: number): void {
    for (let left = count; left > 0; left--) byte(OTHER);
  }

  function number(stream: number): number {
    for (let value = 0, shift = 0; ; shift += 7) {
      const next = byte(stream);
      value |= (next & 127) << shift;
      if (next < 128) return value;
    }
  }

  function instruction(): void {
    let opcode = byte(OPCODES);
    if (opcode === ADDRESS) wasm[at - 1] = CONSTANT;
    else if (!back && opcode === CONSTANT && ((wasm[at] ?? 0) & (wasm[at + 1] ?? 0)) > 127)
      opcode = sorted[(cursors[OPCODES] ?? 0) - 1] = ADDRESS;
    for (let left = opcode === 14 ? number(OPCODES) + 1 : (KEPT[opcode] ?? 0); left > 0; left--) number(OPCODES);
    if (MOVED[opcode]) number(MOVED[opcode] ?? 0);
    else if (opcode === 0x43 || opcode === 0x44) bytes(4 * (opcode - 0x42));
  }

  bytes(8);
  while (at < wasm.length) {
    const [section, size] = [byte(OTHER), number(OTHER)];
    if (section !== CODE_SECTION) bytes(size);
    for (let functions = section === CODE_SECTION ? number(OTHER) : 0; functions > 0; functions--) {
      const end = number(OTHER) + at;
      for (let left = 2 * number(OPCODES); left > 0; left--) number(OPCODES);
      while (at < end) instruction();
    }
  }
}
