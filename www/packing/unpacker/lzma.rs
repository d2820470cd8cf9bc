//! Decompresses the build's own .lzma data, following Igor Pavlov's specification of the format.
//! The decoders in libraries weigh 10 KB or more, a quarter of what LZMA saves.

/// Where each kind of decision keeps its adaptive probabilities.
const IS_MATCH: usize = 0;
const IS_REPEAT: usize = 256;
const IS_LONG: usize = 512;
const MATCH_LENGTH: usize = 1024;
const REPEAT_LENGTH: usize = 2048;
const SLOTS: usize = 3072;
const NEAR_DISTANCES: usize = 3584;
const ALIGN: usize = 3840;
const LITERALS: usize = 4096;
const CHANCES: usize = 1 << 14;

struct Decoder<'a> {
    packed: &'a [u8],
    next: usize,
    range: u32,
    code: u32,
    chances: [u16; CHANCES],
    state: usize,
    recent: [usize; 4],
}

impl Decoder<'_> {
    /// Takes the part of the range below `bound` or the part above it, with no branch to mispredict.
    #[inline(always)]
    fn split(&mut self, bound: u32, above: u32) -> usize {
        let one = self.code >= bound;
        self.range = if one { above } else { bound };
        self.code -= if one { bound } else { 0 };
        if self.range < 1 << 24 {
            self.range <<= 8;
            self.code = self.code << 8 | u32::from(self.packed[self.next]);
            self.next += 1;
        }
        one.into()
    }

    #[inline(always)]
    fn adapt(&mut self, index: usize) -> usize {
        let chance = self.chances[index % CHANCES];
        let bound = (self.range >> 11) * u32::from(chance);
        let bit = self.split(bound, self.range - bound);
        self.chances[index % CHANCES] = if bit == 1 { chance - (chance >> 5) } else { chance + ((2048 - chance) >> 5) };
        bit
    }

    #[inline(never)]
    fn bit(&mut self, index: usize) -> usize {
        self.adapt(index)
    }

    #[inline(never)]
    fn high_first(&mut self, block: usize, bits: usize) -> usize {
        (0..bits).fold(1, |node, _| 2 * node + self.adapt(block + node)) - (1 << bits)
    }

    fn low_first(&mut self, block: usize, bits: usize) -> usize {
        let mut high_first = self.high_first(block, bits);
        (0..bits).fold(0, |value, _| {
            let bit = high_first & 1;
            high_first >>= 1;
            2 * value + bit
        })
    }

    fn length(&mut self, block: usize, phase: usize) -> usize {
        if self.bit(block) == 0 {
            2 + self.high_first(block + 8 + 8 * phase, 3)
        } else if self.bit(block + 1) == 0 {
            10 + self.high_first(block + 256 + 8 * phase, 3)
        } else {
            18 + self.high_first(block + 512, 8)
        }
    }

    fn distance(&mut self, count: usize) -> usize {
        let slot = self.high_first(SLOTS + 64 * (count - 2).min(3), 6);
        if slot < 4 {
            return slot + 1;
        }
        let bits = slot / 2 - 1;
        let base = (2 | slot & 1) << bits;
        if slot < 14 {
            return base + self.low_first(NEAR_DISTANCES + base - slot, bits) + 1;
        }
        let high = (4..bits).fold(0, |high, _| 2 * high + self.split(self.range / 2, self.range / 2));
        base + 16 * high + self.low_first(ALIGN, 4) + 1
    }

    /// After a match, the byte that would have continued it is the context until the two differ.
    fn literal(&mut self, previous: u8, expected: Option<u8>) -> u8 {
        let block = LITERALS + 0x300 * usize::from(previous >> 5);
        let (mut node, mut agrees, expected) = (1, expected.is_some(), usize::from(expected.unwrap_or(0)));
        for shift in (0..8).rev() {
            let guess = expected >> shift & 1;
            node = 2 * node + self.adapt(block + node + if agrees { (1 + guess) << 8 } else { 0 });
            agrees &= node & 1 == guess;
        }
        node as u8
    }

    /// Writes one literal or match at `at`, and gives its length.
    /// It stays a function of its own, since browsers switch to optimised code only at a call.
    #[inline(never)]
    fn packet(&mut self, out: &mut [u8], at: usize) -> usize {
        let (state, phase) = (self.state, at % 4);
        let after_literal = state < 7;
        if self.bit(IS_MATCH + 16 * state + phase) == 0 {
            let expected = (!after_literal).then(|| out[at - self.recent[0]]);
            out[at] = self.literal(out[at.saturating_sub(1)], expected);
            self.state = state.saturating_sub(if state < 10 { 3 } else { 6 });
            return 1;
        }
        let (mut count, mut rank) = (1, 3);
        let back = if self.bit(IS_REPEAT + state) == 1 {
            rank = (0..3).find(|rank| self.bit(IS_REPEAT + 16 * (rank + 1) + state) == 0).unwrap_or(3);
            if rank > 0 || self.bit(IS_LONG + 16 * state + phase) == 1 {
                count = self.length(REPEAT_LENGTH, phase);
            }
            self.state = if after_literal { 8 + usize::from(count == 1) } else { 11 };
            self.recent[rank]
        } else {
            count = self.length(MATCH_LENGTH, phase);
            self.state = if after_literal { 7 } else { 10 };
            self.distance(count)
        };
        (0..rank).rev().for_each(|older| self.recent[older + 1] = self.recent[older]);
        self.recent[0] = back;
        (at..at + count).for_each(|to| out[to] = out[to - back]);
        count
    }
}

/// For the usual properties: 3 bits of literal context, and 2 of position. `out` starts as zeros.
pub fn decompress(packed: &[u8], out: &mut [u8]) {
    let code = packed[14..18].iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
    let mut decoder =
        Decoder { packed, next: 18, range: u32::MAX, code, chances: [1024; CHANCES], state: 0, recent: [1; 4] };
    let mut at = 0;
    while at < out.len() {
        at += decoder.packet(out, at);
    }
}
