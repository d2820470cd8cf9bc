//! The controls as the shell last had them.

use super::plain;
use crate::app::Field;
use js_sys::Array;
use wasm_bindgen::JsValue;

#[derive(Default)]
pub struct SentFields(Vec<(Field, JsValue)>);

impl SentFields {
    /// A field that has not changed goes as the same object, so that the shell can leave it alone.
    pub fn send(&mut self, fields: Vec<Field>) -> Array {
        let with_object = |(place, field): (usize, Field)| {
            let same = self.0.get(place).filter(|(sent, _)| *sent == field);
            let object = same.map_or_else(|| plain(&field), |(_, object)| object.clone());
            (field, object)
        };
        self.0 = fields.into_iter().enumerate().map(with_object).collect();
        self.0.iter().map(|(_, object)| object).collect()
    }
}
