//! The exports that the first core lacks: the public functions, sharing, files, the library and the editor.

use super::canvas::Canvas;
use super::{Lens, plain, theme};
use crate::app;
use crate::render::{Scene, Surface};
use js_sys::Reflect;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

fn answered(answer: crate::Result<impl Serialize>) -> Result<JsValue, JsValue> {
    answer.map(|value| plain(&value)).map_err(|error| {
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

#[wasm_bindgen(unchecked_return_type = "CrossValidation")]
pub fn loo(scenario: &str) -> Result<JsValue, JsValue> {
    answered(crate::loo(scenario))
}

#[wasm_bindgen(unchecked_return_type = "string")]
pub fn svg(scenario: &str, width: f64, height: f64) -> Result<JsValue, JsValue> {
    answered(crate::svg(scenario, width, height))
}

#[wasm_bindgen(unchecked_return_type = "Exhibit[]")]
pub fn library() -> JsValue {
    plain(&app::library())
}

#[wasm_bindgen(js_name = pageFile)]
pub fn page_file(scenario: &str, stand_in: &str, script: &str) -> String {
    crate::export::page_file(scenario, stand_in, script)
}

#[wasm_bindgen]
impl Lens {
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&mut self, bytes: &[u8]) {
        self.core.take_over(bytes);
    }

    #[wasm_bindgen(js_name = standIn)]
    pub fn stand_in(&self, width: f64, height: f64, dark: bool, has_heading: bool) -> String {
        self.core.stand_in(Surface::still(width, height, theme(dark)), has_heading)
    }

    #[wasm_bindgen(js_name = setSharing)]
    pub fn set_sharing(&mut self, is_sharing: bool) {
        self.core.set_sharing(is_sharing);
    }

    #[wasm_bindgen(unchecked_return_type = "Share")]
    pub fn share(&self, page: &str, script: &str, summaries_only: bool, dark: bool) -> JsValue {
        plain(&self.core.share(page, script, summaries_only, theme(dark)))
    }

    pub fn svg(&self, dark: bool) -> String {
        self.core.svg(theme(dark))
    }

    #[wasm_bindgen(js_name = shareLesson, unchecked_return_type = "LessonShare | null")]
    pub fn share_lesson(&self, page: &str, script: &str) -> JsValue {
        plain(&self.core.share_lesson(page, script))
    }

    #[wasm_bindgen(js_name = lessonText)]
    pub fn lesson_text(&self) -> String {
        self.core.lesson_text()
    }

    #[wasm_bindgen(js_name = classCsv)]
    pub fn class_csv(&self) -> String {
        self.core.class_csv()
    }

    #[wasm_bindgen(js_name = gradebookCsv)]
    pub fn gradebook_csv(&self) -> String {
        self.core.gradebook_csv()
    }

    #[wasm_bindgen(js_name = markedHomework)]
    pub fn marked_homework(&self) -> String {
        self.core.marked_homework()
    }

    pub fn csv(&self) -> String {
        self.core.exports().map(|exports| exports.csv.clone()).unwrap_or_default()
    }

    pub fn draws(&self) -> String {
        self.core.exports().map(|exports| exports.draws.clone()).unwrap_or_default()
    }

    #[wasm_bindgen(js_name = tickColumn)]
    pub fn tick_column(&mut self, name: &str, is_ticked: bool) {
        self.core.tick_column(name, is_ticked);
    }

    /// Draws the figure, without handles, on a canvas that is not on the page.
    pub fn picture(&self, element: HtmlCanvasElement, dark: bool) {
        let (width, height) = (element.width().into(), element.height().into());
        if let Some(mut canvas) = Canvas::new(element) {
            let surface = canvas.surface(width, height, theme(dark));
            canvas.show(&Scene::new(self.core.figure(), &surface), &surface);
        }
    }

    /// Draws a small picture of the figure, with three pixels of the canvas to two of its own.
    pub fn thumbnail(&self, element: HtmlCanvasElement, dark: bool) {
        let [width, height] = [element.width(), element.height()].map(|length| f64::from(length) / 1.5);
        if let Some(mut canvas) = Canvas::new(element) {
            let surface = canvas.surface(width, height, theme(dark));
            canvas.show(&self.core.thumbnail(&surface), &surface);
        }
    }

    pub fn load(&mut self, #[wasm_bindgen(unchecked_param_type = "Arrival")] arrival: JsValue, is_file: bool) {
        if !self.core.is_in_lesson() {
            self.core.load(serde_wasm_bindgen::from_value(arrival).unwrap_throw(), is_file);
        }
    }

    pub fn recall(&mut self, text: &str) {
        self.core.recall(text);
    }

    pub fn restore(&mut self, bytes: &[u8]) {
        if !self.core.is_in_lesson() {
            self.core.restore(bytes);
        }
    }
}
