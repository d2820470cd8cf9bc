//! Any use of the controls ends in a sound figure.

#![no_main]

#[path = "../native/walk.rs"]
mod walk;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| walk::walk(bytes, &mut |_| ()));
