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

    pub fn start(&mut self, request: &[u8]) {
        self.0.start(postcard::from_bytes(request).unwrap_throw());
    }

    pub fn resume(&mut self) -> Option<Vec<u8>> {
        self.0.resume().map(|reply| postcard::to_allocvec(&reply).unwrap_throw())
    }

    pub fn progress(&self) -> f64 {
        self.0.progress()
    }
}
