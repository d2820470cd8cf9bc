//! `engine::Engine`, with its requests and replies as bytes that can be posted to a worker.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(crate::engine::Engine);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn start(&mut self, request: &[u8]) -> bool {
        self.0.start(postcard::from_bytes(request).unwrap_throw())
    }

    #[wasm_bindgen(js_name = partsToShare)]
    pub fn parts_to_share(&self) -> Vec<usize> {
        self.0.parts_to_share().collect()
    }

    pub fn help(&self, request: &[u8], part: usize) -> Vec<u8> {
        self.0.help(postcard::from_bytes(request).unwrap_throw(), part)
    }

    #[wasm_bindgen(js_name = takeShare)]
    pub fn take_share(&self, bytes: Vec<u8>) {
        self.0.take_share(bytes);
    }

    pub fn resume(&mut self) -> Option<Vec<u8>> {
        self.0.resume().map(|reply| postcard::to_allocvec(&reply).unwrap_throw())
    }

    pub fn progress(&self) -> f64 {
        self.0.progress()
    }
}
