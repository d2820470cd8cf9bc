//! A canvas, and the picture that is on it.

use crate::lean::Each;
use crate::math::Interval;
use crate::render::{self, FINE, Rect, Scene, Surface, Theme};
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
    shown: Option<(Scene, Surface)>,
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
        Some(Self { backend: CanvasBackend::with_canvas_object(element)?, context, pixels, font_width, shown: None })
    }

    pub fn surface(&self, width: f64, height: f64, theme: Theme) -> Surface {
        Surface { font_width: self.font_width, ..Surface::still(width, height, theme) }
    }

    pub fn show(&mut self, scene: &Scene, surface: &Surface) {
        let before = self.shown.replace((scene.clone(), *surface)).filter(|before| before.1 == *surface);
        let whole = Rect { x: Interval::new(0.0, 1e4), y: Interval::new(0.0, 1e4) };
        for patch in before.and_then(|before| scene.damage(&before.0)).unwrap_or(vec![whole]) {
            self.context.save();
            self.repaint(patch, scene, surface);
            self.context.restore();
        }
    }

    fn repaint(&mut self, patch: Rect, scene: &Scene, surface: &Surface) {
        let context = &self.context;
        let [across, down] =
            [self.pixels[0] / surface.width, self.pixels[1] / surface.height].each(|it| it * scene.magnification);
        // A patch ends on whole pixels, or it would leave a seam.
        let [x, y] = [(patch.x, across), (patch.y, down)]
            .each(|(side, scale)| Interval::new((side.low * scale).floor(), (side.high * scale).ceil()));
        context.begin_path();
        context.rect(x.low, y.low, x.width(), y.width());
        context.clip();
        let [red, green, blue] = surface.theme.paper();
        context.set_fill_style_str(&format!("rgb({red},{green},{blue})"));
        context.fill();
        context.scale(across / FINE, down / FINE).ok();
        let dashing = |dash: Option<(f64, f64)>| {
            context.set_line_dash(&dash.map_or_else(Array::new, |(on, off)| Array::of2(&on.into(), &off.into()))).ok();
        };
        let mut strokes = scene.strokes.iter().filter(|stroke| stroke.bounds().overlaps(patch.grown(1.0 / across)));
        // A canvas reports no errors.
        render::paint(&mut strokes, &mut self.backend, (FONT, 1.0), Some(&dashing)).ok();
    }
}
