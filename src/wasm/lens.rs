//! `app::Lens`, with a canvas to draw on. Its methods are documented there.

use super::canvas::Canvas;
use super::fields::SentFields;
use super::layers::LayeredCanvas;
use super::store::BrowserStore;
use super::{plain, theme};
use crate::app;
use crate::render::Surface;
use crate::render::motion::Animation;
use crate::scenario::Scenario;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

#[wasm_bindgen]
pub struct Lens {
    pub(super) core: app::Lens,
    canvas: Option<LayeredCanvas>,
    animation: Animation,
    fields: SentFields,
    /// That of the last figure.
    surface: Option<Surface>,
}

#[wasm_bindgen]
impl Lens {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str) -> Self {
        Self {
            core: app::Lens::with_store(scenario, || getrandom::u32().unwrap_throw(), Rc::new(BrowserStore)),
            canvas: None,
            animation: Animation::default(),
            fields: SentFields::default(),
            surface: None,
        }
    }

    pub fn open(&mut self, scenario: &str) {
        self.core.open(scenario);
    }

    pub fn visit(&mut self, scenario: &str) {
        self.core.visit(scenario);
    }

    #[wasm_bindgen(js_name = handOver)]
    pub fn hand_over(&self) -> Vec<u8> {
        self.core.hand_over()
    }

    pub fn undo(&mut self) {
        self.core.undo();
    }

    pub fn redo(&mut self) {
        self.core.redo();
    }

    pub fn text(&self) -> String {
        self.core.written(Scenario::text)
    }

    pub fn link(&self) -> String {
        self.core.written(Scenario::link)
    }

    #[wasm_bindgen(js_name = summaryLink)]
    pub fn summary_link(&self) -> String {
        self.core.written(Scenario::summary_link)
    }

    #[wasm_bindgen(unchecked_return_type = "Page")]
    pub fn page(&mut self, with_working: bool) -> JsValue {
        let mut page = self.core.page(with_working);
        let controls = self.fields.send(std::mem::take(&mut page.controls));
        let page = plain(&page);
        js_sys::Reflect::set(&page, &"controls".into(), &controls).unwrap_throw();
        page
    }

    #[wasm_bindgen(unchecked_return_type = "Words")]
    pub fn words(&self) -> JsValue {
        plain(&self.core.words())
    }

    #[wasm_bindgen(unchecked_return_type = "Writing")]
    pub fn writing(&self) -> JsValue {
        plain(&self.core.writing())
    }

    #[wasm_bindgen(unchecked_return_type = "Completion[]")]
    pub fn completions(&self, before: &str) -> JsValue {
        plain(&self.core.completions(before))
    }

    pub fn printed(&mut self) -> String {
        self.core.printed()
    }

    #[wasm_bindgen(unchecked_return_type = "Handout[] | null")]
    pub fn handout(&self) -> JsValue {
        plain(&self.core.handout())
    }

    pub fn present(&mut self, is_presenting: bool) {
        self.core.present(is_presenting);
    }

    #[wasm_bindgen(js_name = reduceMotion)]
    pub fn reduce_motion(&mut self, is_reduced: bool) {
        self.core.reduce_motion(is_reduced);
    }

    /// Takes a canvas to draw on, or the same one again after it was resized or wiped.
    pub fn attach(&mut self, canvas: HtmlCanvasElement) {
        self.canvas = Canvas::new(canvas).map(LayeredCanvas::new);
    }

    /// Lays the figure out on the whole canvas, as if that were `width` by `height` CSS pixels. `now` is in milliseconds.
    #[wasm_bindgen(js_name = layOut)]
    pub fn lay_out(&mut self, width: f64, height: f64, dark: bool, has_heading: bool, now: f64) {
        let Some(canvas) = &self.canvas else { return };
        let still = canvas.front.surface(width, height, theme(dark));
        let surface = Surface { large: self.core.is_presenting, ..still.on_screen(has_heading) };
        let scene = self.core.lay_out(&surface);
        // A figure that changes may take another height, but a new width or theme is no change of the figure's.
        let is_same_screen = self.surface.replace(surface).is_some_and(|old| Surface { height, ..old } == surface);
        if is_same_screen && self.core.may_move() {
            self.animation.move_to(scene, now);
        } else {
            self.animation.cut_to(scene);
        }
    }

    /// Paints the figure as it is at this time, and says whether it is still moving.
    pub fn paint(&mut self, now: f64) -> bool {
        if let (Some(canvas), Some(surface), Some(scene)) =
            (&mut self.canvas, &self.surface, self.animation.scene_at(now))
        {
            canvas.show(scene, surface, self.core.is_dragged());
        }
        self.animation.is_moving(now)
    }

    /// In CSS pixels, at this width.
    #[wasm_bindgen(js_name = leastHeight)]
    pub fn least_height(&self, width: f64, has_heading: bool) -> f64 {
        let surface =
            self.canvas.as_ref().map(|canvas| canvas.front.surface(width, 0.0, theme(false)).on_screen(has_heading));
        surface.map_or(0.0, |surface| crate::render::least_height(self.core.figure(), &surface).ceil())
    }

    pub fn input(&mut self, id: &str, text: &str) {
        self.core.input(id, text);
    }

    #[wasm_bindgen(js_name = readOn)]
    pub fn read_on(&mut self) -> bool {
        self.core.read_on()
    }

    #[wasm_bindgen(js_name = setCanKeep)]
    pub fn set_can_keep(&mut self, can_keep: bool) {
        self.core.set_can_keep(can_keep);
    }

    /// The bulk of the document and its settings, each only if it has changed.
    #[wasm_bindgen(js_name = toKeep, unchecked_return_type = "(Uint8Array | undefined)[]")]
    pub fn to_keep(&mut self) -> js_sys::Array {
        // A lesson's figures are its own, and leave alone what the tab has kept.
        let changes = if self.core.is_in_lesson() { Default::default() } else { self.core.changes_to_keep() };
        let array = |bytes: Vec<u8>| JsValue::from(js_sys::Uint8Array::from(bytes.as_slice()));
        [changes.bulk, changes.settings].into_iter().map(|part| part.map_or(JsValue::UNDEFINED, array)).collect()
    }

    pub fn slide(&mut self, id: &str, position: f64) {
        self.core.slide(id, position);
    }

    pub fn turn(&mut self, forward: bool) {
        self.core.turn(forward);
    }

    pub fn leave(&mut self) {
        self.core.leave();
    }

    pub fn settle(&mut self) {
        self.core.settle();
    }

    #[wasm_bindgen(js_name = isDragged)]
    pub fn is_dragged(&self) -> bool {
        self.core.is_dragged()
    }

    pub fn hold(&mut self) {
        self.core.hold();
    }

    pub fn release(&mut self) {
        self.core.release();
    }

    pub fn grab(&mut self, x: f64, y: f64, finger: bool) -> bool {
        self.core.grab((x, y), finger)
    }

    pub fn tap(&mut self, x: f64, y: f64) {
        self.core.tap((x, y));
    }

    pub fn drag(&mut self, x: f64, y: f64) {
        self.core.drag((x, y));
    }

    #[wasm_bindgen(unchecked_return_type = "Readout | null")]
    pub fn readout(&self, x: f64, y: f64) -> JsValue {
        plain(&self.core.readout((x, y)))
    }

    #[wasm_bindgen(unchecked_return_type = "Tip | null")]
    pub fn explain(&self, text: &str) -> JsValue {
        plain(&self.core.explain(text))
    }

    #[wasm_bindgen(js_name = titleTip, unchecked_return_type = "Tip")]
    pub fn title_tip(&self) -> JsValue {
        plain(&self.core.title_tip())
    }

    #[wasm_bindgen(js_name = tipAt, unchecked_return_type = "Tip | null")]
    pub fn tip_at(&self, x: f64, y: f64, finger: bool) -> JsValue {
        plain(&self.core.tip_at((x, y), finger))
    }

    #[wasm_bindgen(js_name = isPlaying)]
    pub fn is_playing(&self) -> bool {
        self.core.is_playing()
    }

    pub fn advance(&mut self, milliseconds: f64) -> bool {
        self.core.advance(milliseconds)
    }

    pub fn refresh(&mut self) {
        self.core.refresh();
    }

    #[wasm_bindgen(js_name = nextRequest)]
    pub fn next_request(&mut self) -> Option<Vec<u8>> {
        self.core.next_request().map(|request| postcard::to_allocvec(&request).unwrap_throw())
    }

    #[wasm_bindgen(js_name = isWorking)]
    pub fn is_working(&self) -> bool {
        self.core.is_working()
    }

    pub fn report(&mut self, progress: f64) {
        self.core.report(progress);
    }

    pub fn receive(&mut self, reply: &[u8]) {
        self.core.receive(postcard::from_bytes(reply).unwrap_throw());
    }

    pub fn abandon(&mut self) {
        self.core.abandon();
    }

    #[wasm_bindgen(js_name = toggleStop)]
    pub fn toggle_stop(&mut self) {
        self.core.toggle_stop();
    }
}
