// Decompresses the build's own .lzma data, following Igor Pavlov's specification of the format.
// The decoders on npm weigh 10 KB or more, a quarter of what LZMA saves, or take five times as long.

export function decompress(packed: Uint8Array): Uint8Array<ArrayBuffer> {
  const header = new DataView(packed.buffer);
  const properties = header.getUint8(0);
  const [literalBits, positionMask] = [properties % 9, (1 << Math.floor(properties / 45)) - 1];
  const out = new Uint8Array(header.getUint32(5, true));
  // Range and code are unsigned. They live in a typed array, where they are never boxed, and are compared with their top bits flipped.
  const coder = Int32Array.of(-1, header.getInt32(14)) as Int32Array & [range: number, code: number];
  let next = 18;

  // Adaptive probabilities, one block for each kind of decision.
  const [isMatch, isRepeat, isLong, matchLength, repeatLength, slots, nearDistances, align, literals] = [
    0, 256, 512, 1024, 2048, 3072, 3584, 3840, 4096,
  ] as const;
  const chances = new Uint16Array(literals + (0x300 << literalBits)).fill(1024);

  function narrow(range: number, code: number): void {
    const isFull = range >>> 24 !== 0;
    coder[0] = isFull ? range : range << 8;
    coder[1] = isFull ? code : (code << 8) | (packed[next++] ?? 0);
  }

  function bit(index: number): number {
    const chance = chances[index] ?? 0;
    const bound = Math.imul(coder[0] >>> 11, chance);
    if ((coder[1] ^ (1 << 31)) < (bound ^ (1 << 31))) {
      chances[index] = chance + ((2048 - chance) >> 5);
      narrow(bound, coder[1]);
      return 0;
    }
    chances[index] = chance - (chance >> 5);
    narrow((coder[0] - bound) | 0, (coder[1] - bound) | 0);
    return 1;
  }

  function evenBit(): number {
    const half = coder[0] >>> 1;
    const one = (coder[1] ^ (1 << 31)) >= (half ^ (1 << 31));
    narrow(half, one ? (coder[1] - half) | 0 : coder[1]);
    return one ? 1 : 0;
  }

  function highFirst(block: number, bits: number): number {
    let node = 1;
    for (let done = 0; done < bits; done++) node = 2 * node + bit(block + node);
    return node - (1 << bits);
  }

  function lowFirst(block: number, bits: number): number {
    let value = 0;
    for (let done = 0, node = 1; done < bits; done++) {
      node = 2 * node + bit(block + node);
      value |= (node & 1) << done;
    }
    return value;
  }

  function length(block: number, phase: number): number {
    if (!bit(block)) return 2 + highFirst(block + 8 + 8 * phase, 3);
    return bit(block + 1) ? 18 + highFirst(block + 512, 8) : 10 + highFirst(block + 256 + 8 * phase, 3);
  }

  function distance(count: number): number {
    const slot = highFirst(slots + 64 * Math.min(count - 2, 3), 6);
    if (slot < 4) return slot + 1;
    const bits = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << bits;
    if (slot < 14) return base + lowFirst(nearDistances + base - slot, bits) + 1;
    let high = 0;
    for (let done = 4; done < bits; done++) high = 2 * high + evenBit();
    return base + 16 * high + lowFirst(align, 4) + 1;
  }

  /** After a match, the byte that would have continued it is the context until the two differ. */
  function literal(previous: number, expected: number): number {
    const block = literals + 0x300 * (previous >> (8 - literalBits));
    let node = 1;
    for (let shift = 7, agrees = expected >= 0; shift >= 0; shift--) {
      const guess = (expected >> shift) & 1;
      node = 2 * node + bit(block + node + (agrees ? (1 + guess) << 8 : 0));
      agrees &&= (node & 1) === guess;
    }
    return node;
  }

  const recent = new Int32Array(4).fill(1);
  for (let at = 0, state = 0; at < out.length; ) {
    const phase = at & positionMask;
    const afterLiteral = state < 7;
    if (!bit(isMatch + 16 * state + phase)) {
      out[at] = literal(at ? (out[at - 1] ?? 0) : 0, afterLiteral ? -1 : (out[at - (recent[0] ?? 0)] ?? 0));
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      at++;
      continue;
    }
    let count = 1;
    let back = 0;
    let rank = 3;
    if (bit(isRepeat + state)) {
      rank = 0;
      while (rank < 3 && bit(isRepeat + 16 * (rank + 1) + state)) rank++;
      back = recent[rank] ?? 0;
      if (rank > 0 || bit(isLong + 16 * state + phase)) count = length(repeatLength, phase);
      state = afterLiteral ? (count > 1 ? 8 : 9) : 11;
    } else {
      count = length(matchLength, phase);
      back = distance(count);
      state = afterLiteral ? 7 : 10;
    }
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1] ?? 0;
    recent[0] = back;
    for (const end = at + count; at < end; at++) out[at] = out[at - back] ?? 0;
  }
  return out;
}
