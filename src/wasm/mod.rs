//! The boundary with JavaScript, and the only code that knows of the browser.

mod canvas;

use crate::app::{self, Json, object};
use crate::render::{Surface, Theme};
use crate::scenario::Scenario;
use canvas::Canvas;
use js_sys::{JSON, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

fn plain(json: impl ToString) -> JsValue {
    JSON::parse(&json.to_string()).unwrap_or(JsValue::NULL)
}

fn diagnostics(diagnostics: Option<crate::Diagnostics>) -> Json {
    let fields = |it: crate::Diagnostics| {
        object! {
            "rHat": it.r_hat,
            "bulkEss": it.bulk_ess,
            "tailEss": it.tail_ess,
            "mcse": it.mcse,
            "draws": it.draws as f64,
            "divergences": it.divergences as f64,
        }
    };
    object! { "diagnostics": diagnostics.map(fields) }
}

fn thrown(error: crate::Error) -> JsValue {
    let thrown = JsValue::from(js_sys::Error::new(&error.message));
    Reflect::set(&thrown, &"key".into(), &error.key.into()).map_or_else(|failure| failure, |_| thrown)
}

#[wasm_bindgen]
pub fn update(scenario: &str) -> Result<JsValue, JsValue> {
    let update = crate::update(scenario).map_err(thrown)?;
    Ok(plain(
        object! {
            "method": update.method.name(),
            "posterior": update.posterior,
            "logEvidence": update.log_evidence,
            "logBayesFactor": update.log_bayes_factor,
        }
        .and(diagnostics(update.diagnostics)),
    ))
}

#[wasm_bindgen]
pub fn summary(scenario: &str) -> Result<JsValue, JsValue> {
    let summary = crate::summary(scenario).map_err(thrown)?;
    Ok(plain(
        object! {
            "mean": summary.mean,
            "sd": summary.sd,
            "median": summary.median,
            "modes": Json::list(summary.modes),
            "equalTailed": summary.equal_tailed,
            "highestDensity": Json::list(summary.highest_density),
            "probability": summary.probability,
        }
        .and(diagnostics(summary.diagnostics)),
    ))
}

#[wasm_bindgen]
pub fn predictive(scenario: &str) -> Result<JsValue, JsValue> {
    let prediction = crate::predictive(scenario).map_err(thrown)?;
    Ok(plain(
        object! {
            "mean": prediction.mean,
            "sd": prediction.sd,
            "equalTailed": prediction.equal_tailed,
            "probability": prediction.probability,
        }
        .and(diagnostics(prediction.diagnostics)),
    ))
}

fn theme(dark: bool) -> Theme {
    if dark { Theme::Dark } else { Theme::Light }
}

#[wasm_bindgen]
pub fn palette(dark: bool) -> JsValue {
    plain(app::palette(theme(dark)))
}

#[wasm_bindgen]
pub fn examples() -> JsValue {
    plain(app::examples())
}

#[wasm_bindgen(js_name = pageFile)]
pub fn page_file(scenario: &str, script: &str) -> String {
    crate::export::page_file(scenario, script)
}

/// See `app::Lens`.
#[wasm_bindgen]
pub struct Lens {
    core: app::Lens,
    canvas: Option<Canvas>,
    live: app::Live,
}

impl Default for Lens {
    fn default() -> Self {
        Self::new()
    }
}

#[wasm_bindgen]
impl Lens {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        let host = app::Host { fresh_seed: || getrandom::u32().unwrap_throw(), now };
        Self { core: app::Lens::new("", host), canvas: None, live: app::Live::default() }
    }

    pub fn text(&self) -> String {
        self.core.written(Scenario::text)
    }

    pub fn link(&self) -> String {
        self.core.written(Scenario::link)
    }

    pub fn page(&mut self, with_working: bool) -> JsValue {
        self.core.changes(&mut self.live, true);
        plain(self.core.page(with_working))
    }

    pub fn changes(&mut self, is_fold_open: bool) -> JsValue {
        plain(Json::from(self.core.changes(&mut self.live, is_fold_open)))
    }

    pub fn open(&mut self, scenario: &str) {
        self.core.open(scenario);
    }

    #[wasm_bindgen(js_name = summaryLink)]
    pub fn summary_link(&self) -> String {
        self.core.written(Scenario::summary_link)
    }

    pub fn words(&self) -> JsValue {
        plain(self.core.words())
    }

    pub fn share(&mut self, page: &str, script: &str, summaries_only: bool) -> JsValue {
        plain(self.core.share(page, script, summaries_only))
    }

    pub fn svg(&mut self, dark: bool) -> String {
        self.core.svg(theme(dark))
    }

    pub fn csv(&mut self) -> String {
        self.core.csv()
    }

    pub fn present(&mut self, presenting: bool) {
        self.core.present(presenting);
    }

    /// Takes a canvas to draw on, or the same one again after it was resized or wiped.
    pub fn attach(&mut self, canvas: HtmlCanvasElement) {
        self.canvas = Canvas::new(canvas);
    }

    /// Draws on the whole canvas, as if it were `width` by `height` CSS pixels.
    pub fn draw(&mut self, width: f64, height: f64, dark: bool, large: bool) {
        // A figure that waits for a run leaves the last one in place.
        if let Some(canvas) = self.canvas.as_mut().filter(|canvas| canvas.is_blank || !self.core.figure().is_waiting) {
            let surface = Surface { interactive: true, large, ..canvas.surface(width, height, theme(dark)) };
            let is_dragged = self.core.is_dragged();
            canvas.show(self.core.lay_out(&surface), &surface, is_dragged);
        }
    }

    /// Draws the finished figure, without handles, on a canvas that is not on the page.
    pub fn picture(&mut self, element: HtmlCanvasElement, dark: bool) {
        let (width, height) = (element.width().into(), element.height().into());
        if let Some(mut canvas) = Canvas::new(element) {
            let surface = canvas.surface(width, height, theme(dark));
            canvas.show(&self.core.slide_scene(&surface), &surface, false);
        }
    }

    pub fn input(&mut self, id: &str, text: &str) {
        self.core.input(id, text);
    }

    pub fn load(&mut self, text: &str, bytes: f64) {
        self.core.load(text, bytes as usize);
    }

    pub fn slide(&mut self, id: &str, position: f64) {
        self.core.slide(id, position);
    }

    pub fn leave(&mut self, id: &str) {
        self.core.leave(id);
    }

    #[wasm_bindgen(js_name = putOffNotes)]
    pub fn put_off_notes(&mut self) {
        self.core.put_off_notes();
    }

    pub fn settle(&mut self) {
        self.core.settle();
    }

    pub fn hold(&mut self) {
        self.core.hold();
    }

    pub fn configure(&mut self, reduced_motion: bool, notes_in_sight: bool) {
        (self.core.reduced_motion, self.core.notes_in_sight) = (reduced_motion, notes_in_sight);
    }

    pub fn playing(&self) -> bool {
        self.core.is_playing()
    }

    pub fn release(&mut self) {
        self.core.release();
    }

    pub fn advance(&mut self, milliseconds: f64) -> bool {
        self.core.advance(milliseconds)
    }

    /// Gives long jobs one slice of time. Returns whether they want more.
    pub fn work(&mut self) -> bool {
        self.core.work()
    }

    pub fn grab(&mut self, x: f64, y: f64, finger: bool) -> bool {
        self.core.grab((x, y), finger)
    }

    pub fn drag(&mut self, x: f64, y: f64) {
        self.core.drag((x, y));
    }

    pub fn readout(&self, x: f64, y: f64) -> JsValue {
        plain(self.core.readout((x, y)))
    }
}
