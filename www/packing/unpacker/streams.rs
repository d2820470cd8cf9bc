//! Sorts the bytes of a wasm module by what they are, since like beside like compresses 7% better.

#[derive(Clone, Copy)]
enum Stream {
    Other,
    Opcodes,
    Locals,
    Calls,
    Offsets,
    Addresses,
}

pub type Cursors = [usize; 6];

const CODE_SECTION: u8 = 10;
const CONSTANT: u8 = 0x41;
/// Not an opcode. In the stream it stands for a constant of three bytes or more, which is mostly an address.
const ADDRESS: u8 = 0xf1;

/// Copies `wasm` into `sorted`, or `back` again. Each stream starts at its cursor, and leaves it at its end.
pub struct Shuffle<'a> {
    pub wasm: &'a mut [u8],
    pub sorted: &'a mut [u8],
    pub cursors: &'a mut Cursors,
    pub back: bool,
    pub at: usize,
}

impl Shuffle<'_> {
    fn byte(&mut self, stream: Stream) -> u8 {
        let (plain, sorted) = (&mut self.wasm[self.at], &mut self.sorted[self.cursors[stream as usize]]);
        let byte = if self.back { *sorted } else { *plain };
        (*plain, *sorted) = (byte, byte);
        self.at += 1;
        self.cursors[stream as usize] += 1;
        byte
    }

    #[inline(never)]
    fn bytes(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.byte(Stream::Other));
    }

    /// In LEB128. Only counts and sizes are used, so it does not matter that a long one wraps.
    #[inline(never)]
    fn number(&mut self, stream: Stream) -> usize {
        let mut value = 0;
        for index in 0..10 {
            let byte = self.byte(stream);
            value |= usize::from(byte & 127).wrapping_shl(7 * index);
            if byte < 128 {
                break;
            }
        }
        value
    }

    fn numbers(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.number(Stream::Opcodes));
    }

    fn instruction(&mut self) {
        let mut opcode = self.byte(Stream::Opcodes);
        if opcode == ADDRESS {
            self.wasm[self.at - 1] = CONSTANT;
        } else if !self.back && opcode == CONSTANT && self.wasm[self.at] & self.wasm[self.at + 1] > 127 {
            opcode = ADDRESS;
            self.sorted[self.cursors[Stream::Opcodes as usize] - 1] = ADDRESS;
        }
        let staying = match opcode {
            2..5 | 12 | 13 | 0x23..CONSTANT | 0xfc => 1,
            14 => self.number(Stream::Opcodes) + 1,
            17 => 2,
            _ => 0,
        };
        self.numbers(staying);
        let stream = match opcode {
            16 => Stream::Calls,
            0x20..0x23 => Stream::Locals,
            0x28..0x3f | CONSTANT | 0x42 => Stream::Offsets,
            ADDRESS => Stream::Addresses,
            0x43 | 0x44 => return self.bytes(4 * usize::from(opcode - 0x42)),
            _ => return,
        };
        self.number(stream);
    }

    #[inline(never)]
    fn function(&mut self) {
        let end = self.number(Stream::Other) + self.at;
        let locals = self.number(Stream::Opcodes);
        self.numbers(2 * locals);
        while self.at < end {
            self.instruction();
        }
    }

    pub fn module(&mut self) {
        self.bytes(8);
        while self.at < self.wasm.len() {
            match (self.byte(Stream::Other), self.number(Stream::Other)) {
                (CODE_SECTION, _) => (0..self.number(Stream::Other)).for_each(|_| self.function()),
                (_, size) => self.bytes(size),
            }
        }
    }
}
