//! Showing a scene on a canvas.

use crate::lean::Each;

use crate::render::{self, FINE, Scene, Surface, Theme};
use js_sys::Array;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

const FONT: &str = "system-ui, sans-serif";

pub struct Canvas {
    backend: CanvasBackend,
    context: CanvasRenderingContext2d,
    pixels: [f64; 2],
    font_width: f64,
}

impl Canvas {
    pub fn new(element: HtmlCanvasElement) -> Option<Self> {
        let context: CanvasRenderingContext2d = element.get_context("2d").ok()??.unchecked_into();

        // Curves have so many points that a bevel looks round, and it is drawn much sooner.
        context.set_line_join("bevel");

        // System fonts differ in width by a fifth.
        const SAMPLE: &str = "Posterior Beta(9, 5) = 0.643";
        context.set_font(&format!("100px {FONT}"));
        let font_width = context.measure_text(SAMPLE).ok()?.width() / (100.0 * render::ems(SAMPLE));
        let pixels = [element.width(), element.height()].each(f64::from);
        Some(Self { backend: CanvasBackend::with_canvas_object(element)?, context, pixels, font_width })
    }

    pub fn surface(&self, width: f64, height: f64, theme: Theme) -> Surface {
        Surface { font_width: self.font_width, ..Surface::still(width, height, theme) }
    }

    pub fn show(&mut self, scene: &Scene, surface: &Surface) {
        let (context, [width, height], [red, green, blue]) = (&self.context, self.pixels, surface.theme.paper());
        context.reset_transform().ok();
        context.set_fill_style_str(&format!("rgb({red},{green},{blue})"));
        context.fill_rect(0.0, 0.0, width, height);
        let unit = scene.magnification / FINE;
        context.scale(unit * width / surface.width, unit * height / surface.height).ok();
        let dashing = |dash: Option<(f64, f64)>| {
            context.set_line_dash(&dash.map_or_else(Array::new, |(on, off)| Array::of2(&on.into(), &off.into()))).ok();
        };
        // A canvas reports no errors.
        render::paint(scene, &mut self.backend, (FONT, 1.0), Some(&dashing)).ok();
    }
}
