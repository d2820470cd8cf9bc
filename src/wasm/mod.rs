//! The boundary with JavaScript, and the only code that knows of the browser.

mod canvas;
mod course_site;
mod engine;
mod fields;
#[cfg(feature = "rest")]
mod film;
mod layers;
mod lens;
#[cfg(feature = "rest")]
mod rest;
mod store;

pub use engine::Engine;
pub use lens::Lens;
#[cfg(feature = "rest")]
pub use rest::{predictive, summary, update};

use crate::app;
use crate::render::Theme;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const INTERVAL: &str = "export type Interval = [low: number, high: number];";

/// With `null` for `None`.
fn plain(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}

fn theme(dark: bool) -> Theme {
    if dark { Theme::Dark } else { Theme::Light }
}

#[wasm_bindgen(unchecked_return_type = "[name: string, colour: string][]")]
pub fn palette(dark: bool) -> JsValue {
    plain(&app::palette(theme(dark)))
}

#[wasm_bindgen]
pub fn welcome() -> String {
    app::welcome()
}

#[wasm_bindgen(unchecked_return_type = "string[]")]
pub fn spellings() -> JsValue {
    plain(&app::spellings())
}

#[wasm_bindgen(js_name = hasLacked)]
pub fn has_lacked() -> bool {
    crate::parts::has_lacked()
}
