//! The boundary with JavaScript, and the only code that knows of the browser.

mod canvas;
mod engine;
mod layers;
mod lens;
mod store;

pub use engine::Engine;
pub use lens::Lens;

use crate::app;
use crate::render::Theme;
use js_sys::Reflect;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const INTERVAL: &str = "export type Interval = [low: number, high: number];";

/// With `null` for `None`.
fn plain(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}

fn answered(answer: crate::Result<impl Serialize>) -> Result<JsValue, JsValue> {
    answer.map(|it| plain(&it)).map_err(|error| {
        let thrown = JsValue::from(js_sys::Error::new(&error.message));
        Reflect::set(&thrown, &"key".into(), &error.key.into()).map_or_else(|failure| failure, |_| thrown)
    })
}

#[wasm_bindgen(unchecked_return_type = "Update")]
pub fn update(scenario: &str) -> Result<JsValue, JsValue> {
    answered(crate::update(scenario))
}

#[wasm_bindgen(unchecked_return_type = "Summary")]
pub fn summary(scenario: &str) -> Result<JsValue, JsValue> {
    answered(crate::summary(scenario))
}

#[wasm_bindgen(unchecked_return_type = "Prediction")]
pub fn predictive(scenario: &str) -> Result<JsValue, JsValue> {
    answered(crate::predictive(scenario))
}

fn theme(dark: bool) -> Theme {
    if dark { Theme::Dark } else { Theme::Light }
}

#[wasm_bindgen(unchecked_return_type = "[name: string, colour: string][]")]
pub fn palette(dark: bool) -> JsValue {
    plain(&app::palette(theme(dark)))
}

#[wasm_bindgen(unchecked_return_type = "Exhibit[]")]
pub fn library() -> JsValue {
    plain(&app::library())
}

#[wasm_bindgen]
pub fn welcome() -> String {
    app::welcome()
}

#[wasm_bindgen(unchecked_return_type = "string[]")]
pub fn spellings() -> JsValue {
    plain(&app::spellings())
}

#[wasm_bindgen(js_name = pageFile)]
pub fn page_file(scenario: &str, script: &str) -> String {
    crate::export::page_file(scenario, script)
}
