//! Showing a scene on a canvas.

use crate::figure::Point;
use crate::render::{self, Align, Colour, FINE, Painted, Painter, Pen, Scene, Stroke, Surface, Text, Theme, fine};
use js_sys::Array;
use plotters_canvas::CanvasBackend;

use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

const FONT: &str = "system-ui, sans-serif";

pub struct Canvas {
    element: HtmlCanvasElement,
    backend: CanvasBackend,
    context: CanvasRenderingContext2d,
    pixels: [f64; 2],
    font_width: f64,

    /// How the context is set for text. plotters would set all of it for every label, at the cost of drawing it.
    font: Option<(i32, bool)>,
    align: Option<Align>,
    ink: Option<Colour>,
    /// The context's list of dashes, which is filled afresh for each line, and the empty one.
    dashes: [Array; 2],
}

impl Canvas {
    pub fn new(element: HtmlCanvasElement) -> Option<Self> {
        let context: CanvasRenderingContext2d = element.get_context("2d").ok()??.unchecked_into();

        context.set_line_join("round");
        context.set_text_baseline("middle");

        // System fonts differ in width by a fifth.
        const SAMPLE: &str = "Posterior Beta(9, 5) = 0.643";
        context.set_font(&format!("100px {FONT}"));
        let font_width = context.measure_text(SAMPLE).ok()?.width() / (100.0 * render::ems(SAMPLE));
        let pixels = [element.width(), element.height()].map(f64::from);
        Some(Self {
            backend: CanvasBackend::with_canvas_object(element.clone())?,
            element,

            dashes: [Array::new(), Array::new()],

            context,
            pixels,
            font_width,
            font: None,
            align: None,
            ink: None,
        })
    }

    pub fn surface(&self, width: f64, height: f64, theme: Theme) -> Surface {
        Surface { font_width: self.font_width, ..Surface::still(width, height, theme) }
    }

    fn fill_with(&mut self, colour: Colour) {
        if self.ink.replace(colour) != Some(colour) {
            self.context.set_fill_style_str(&render::hex(colour));
        }
    }

    /// Paints `strokes` of `scene` over a picture of the same size, or else on bare paper.
    pub fn show_over(&mut self, beneath: Option<&Self>, strokes: &[&Stroke], scene: &Scene, surface: &Surface) {
        let ([width, height], unit) = (self.pixels, scene.magnification / FINE);
        self.context.reset_transform().ok();
        if let Some(beneath) = beneath {
            self.context.set_global_composite_operation("copy").ok();
            self.context.draw_image_with_html_canvas_element(&beneath.element, 0.0, 0.0).ok();
            self.context.set_global_composite_operation("source-over").ok();
        } else {
            self.fill_with(surface.theme.paper());
            self.context.fill_rect(0.0, 0.0, width, height);
        }
        self.context.scale(unit * width / surface.width, unit * height / surface.height).ok();
        for stroke in strokes {
            // A canvas reports no errors.
            self.paint(stroke).ok();
            self.ink.take_if(|_| matches!(stroke, Stroke::Polygon(..) | Stroke::Circle(..)));
        }
    }

    pub fn show(&mut self, scene: &Scene, surface: &Surface) {
        self.show_over(None, &scene.strokes.iter().collect::<Vec<_>>(), scene, surface);
    }

    /// Red, green, blue and alpha, row by row.
    #[cfg(feature = "rest")]
    pub fn pixels(&self) -> Option<Vec<u8>> {
        Some(self.context.get_image_data(0.0, 0.0, self.pixels[0], self.pixels[1]).ok()?.data().0)
    }

    /// Another of the same size, which is not on the page.
    pub fn twin(&self) -> Option<Self> {
        Self::new(self.element.clone_node().ok()?.unchecked_into())
    }
}

impl Painter for Canvas {
    type Backend = CanvasBackend;

    fn backend(&mut self) -> &mut CanvasBackend {
        &mut self.backend
    }

    fn dashed(&mut self, points: &[Point], pen: Pen, (on, off): (f64, f64)) -> Painted<CanvasBackend> {
        self.dashes[0].set(0, (on * FINE).into());
        self.dashes[0].set(1, (off * FINE).into());
        self.context.set_line_dash(&self.dashes[0]).ok();
        let painted = self.line(points, pen);
        self.context.set_line_dash(&self.dashes[1]).ok();
        painted
    }

    fn write(&mut self, text: &Text) -> Painted<CanvasBackend> {
        self.fill_with(text.colour);
        let (context, font) = (&self.context, (fine(text.size), text.bold));
        if self.font.replace(font) != Some(font) {
            context.set_font(&format!("{} {}px {FONT}", if text.bold { "bold" } else { "normal" }, font.0));
        }
        if self.align.replace(text.align) != Some(text.align) {
            context.set_text_align(["left", "center", "right", "center"][text.align as usize]);
        }
        let (x, y) = (text.anchor().0 * FINE, text.anchor().1 * FINE);
        if text.align == Align::Upwards {
            context.transform(0.0, -1.0, 1.0, 0.0, 0.0, 0.0).ok();
            context.fill_text(&text.text, -y, x).ok();
            context.transform(0.0, 1.0, -1.0, 0.0, 0.0, 0.0).ok();
        } else {
            context.fill_text(&text.text, x, y).ok();
        }
        Ok(())
    }
}
