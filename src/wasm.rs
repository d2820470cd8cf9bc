//! The boundary with JavaScript, and the only code that knows of the browser.

use crate::app::{self, Json, object};
use crate::render::{self, FINE, Scene, Surface, Theme};
use crate::scenario::Scenario;
use js_sys::{Array, JSON, Reflect};
use plotters_canvas::CanvasBackend;
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

const FONT: &str = "system-ui, sans-serif";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

fn plain(json: Json) -> JsValue {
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

fn context_of(canvas: &HtmlCanvasElement) -> Result<CanvasRenderingContext2d, JsValue> {
    Ok(canvas.get_context("2d")?.ok_or("no canvas")?.unchecked_into())
}

/// Measured once, from a sample, since system fonts differ in width by a fifth.
fn font_width(context: &CanvasRenderingContext2d) -> f64 {
    thread_local!(static WIDTH: OnceCell<f64> = const { OnceCell::new() });
    let measure = || {
        const SAMPLE: &str = "Posterior Beta(9, 5) = 0.643";
        context.set_font(&format!("100px {FONT}"));
        context.measure_text(SAMPLE).map_or(1.0, |metrics| metrics.width() / (100.0 * render::ems(SAMPLE)))
    };
    WIDTH.with(|width| *width.get_or_init(measure))
}

fn paint(
    scene: &Scene,
    surface: &Surface,
    canvas: HtmlCanvasElement,
    context: &CanvasRenderingContext2d,
) -> Option<()> {
    let (width, height) = (f64::from(canvas.width()), f64::from(canvas.height()));
    let [red, green, blue] = surface.theme.paper();
    context.reset_transform().ok()?;
    context.set_fill_style_str(&format!("rgb({red},{green},{blue})"));
    context.fill_rect(0.0, 0.0, width, height);
    let unit = scene.magnification / FINE;
    context.scale(unit * width / surface.width, unit * height / surface.height).ok()?;
    context.set_line_cap("round");
    context.set_line_join("round");
    let dashing = |dash: Option<(f64, f64)>| {
        context.set_line_dash(&dash.map_or_else(Array::new, |(on, off)| Array::of2(&on.into(), &off.into()))).ok();
    };
    render::paint(scene, &mut CanvasBackend::with_canvas_object(canvas)?, (FONT, 1.0), Some(&dashing)).ok()
}

/// See `app::Lens`.
#[wasm_bindgen]
pub struct Lens(app::Lens);

impl Default for Lens {
    fn default() -> Self {
        Self::new()
    }
}

#[wasm_bindgen]
impl Lens {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(app::Lens::new("", app::Host { fresh_seed: || getrandom::u32().unwrap_throw(), now }))
    }

    pub fn text(&self) -> String {
        self.0.written(Scenario::text)
    }

    pub fn link(&self) -> String {
        self.0.written(Scenario::link)
    }

    pub fn page(&self, with_working: bool) -> JsValue {
        plain(self.0.page(with_working))
    }

    pub fn open(&mut self, scenario: &str) {
        self.0.open(scenario);
    }

    #[wasm_bindgen(js_name = summaryLink)]
    pub fn summary_link(&self) -> String {
        self.0.written(Scenario::summary_link)
    }

    pub fn words(&self) -> JsValue {
        plain(self.0.words())
    }

    pub fn share(&mut self, page: &str, script: &str, summaries_only: bool) -> JsValue {
        plain(self.0.share(page, script, summaries_only))
    }

    pub fn svg(&mut self, dark: bool) -> String {
        self.0.svg(theme(dark))
    }

    pub fn csv(&mut self) -> String {
        self.0.csv()
    }

    pub fn present(&mut self, presenting: bool) {
        self.0.present(presenting);
    }

    /// Draws on the whole canvas, as if it were `width` by `height` CSS pixels.
    pub fn draw(
        &mut self,
        canvas: HtmlCanvasElement,
        width: f64,
        height: f64,
        dark: bool,
        large: bool,
    ) -> Result<(), JsValue> {
        let context = context_of(&canvas)?;
        let surface = Surface {
            font_width: font_width(&context),
            interactive: true,
            large,
            ..Surface::still(width, height, theme(dark))
        };
        Ok(paint(self.0.lay_out(&surface), &surface, canvas, &context).ok_or("drawing failed")?)
    }

    /// Draws the finished figure, without handles, on a canvas that is not on the page.
    pub fn picture(&mut self, canvas: HtmlCanvasElement, dark: bool) -> Result<(), JsValue> {
        let context = context_of(&canvas)?;
        let still = Surface::still(canvas.width().into(), canvas.height().into(), theme(dark));
        let surface = Surface { font_width: font_width(&context), ..still };
        Ok(paint(&self.0.slide_scene(&surface), &surface, canvas, &context).ok_or("drawing failed")?)
    }

    pub fn input(&mut self, id: &str, text: &str) {
        self.0.input(id, text);
    }

    pub fn load(&mut self, text: &str, bytes: f64) {
        self.0.load(text, bytes as usize);
    }

    pub fn slide(&mut self, id: &str, position: f64) {
        self.0.slide(id, position);
    }

    pub fn leave(&mut self, id: &str) {
        self.0.leave(id);
    }

    pub fn settle(&mut self) {
        self.0.settle();
    }

    pub fn hold(&mut self) {
        self.0.hold();
    }

    pub fn configure(&mut self, reduced_motion: bool, notes_in_sight: bool) {
        (self.0.reduced_motion, self.0.notes_in_sight) = (reduced_motion, notes_in_sight);
    }

    pub fn playing(&self) -> bool {
        self.0.is_playing()
    }

    pub fn release(&mut self) {
        self.0.release();
    }

    pub fn advance(&mut self, milliseconds: f64) -> bool {
        self.0.advance(milliseconds)
    }

    /// Gives long jobs one slice of time. Returns whether they want more.
    pub fn work(&mut self) -> bool {
        self.0.work()
    }

    pub fn grab(&mut self, x: f64, y: f64, finger: bool) -> bool {
        self.0.grab((x, y), finger)
    }

    pub fn drag(&mut self, x: f64, y: f64) {
        self.0.drag((x, y));
    }

    pub fn readout(&self, x: f64, y: f64) -> JsValue {
        plain(self.0.readout((x, y)))
    }
}
