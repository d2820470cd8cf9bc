//! A small module that unpacks the core, in half the time that JavaScript takes.
//! Its caller lays out the memory, so each export takes addresses.

#![no_std]

mod lzma;
mod streams;

use core::slice::from_raw_parts_mut;

#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

/// Decodes base64 in place.
fn from_base64(text: &mut [u8]) {
    let mut values = [0; 256];
    for (value, letter) in (b'A'..=b'Z').chain(b'a'..=b'z').chain(b'0'..=b'9').chain(*b"+/").enumerate() {
        values[usize::from(letter)] = value as u8;
    }
    for group in 0..text.len() / 4 {
        let bits =
            text[4 * group..][..4].iter().fold(0, |bits, &letter| bits << 6 | u32::from(values[usize::from(letter)]));
        text[3 * group..][..3].copy_from_slice(&bits.to_be_bytes()[1..]);
    }
}

/// Fills `out` from .lzma data in base64.
///
/// # Safety
/// The two must lie apart, in memory that nothing else uses.
#[unsafe(no_mangle)]
unsafe extern "C" fn decompress(text: *mut u8, letters: usize, out: *mut u8, length: usize) {
    let (text, out) = unsafe { (from_raw_parts_mut(text, letters), from_raw_parts_mut(out, length)) };
    from_base64(text);
    lzma::decompress(text, out);
}

/// See `streams::Shuffle`.
///
/// # Safety
/// The three must lie apart, in memory that nothing else uses.
#[unsafe(no_mangle)]
unsafe extern "C" fn shuffle(
    wasm: *mut u8,
    sorted: *mut u8,
    length: usize,
    cursors: &mut streams::Cursors,
    back: bool,
) {
    let (wasm, sorted) = unsafe { (from_raw_parts_mut(wasm, length), from_raw_parts_mut(sorted, length)) };
    streams::Shuffle { wasm, sorted, cursors, back, at: 0 }.module();
}
