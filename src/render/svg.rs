//! A figure as a standalone SVG file.

use super::paint::{fine_point, rgb};
use super::{Align, FINE, Painted, Painter, Pen, Scene, Stroke, Surface, Text, fine, hex};
use crate::figure::{Figure, Point};
use plotters::prelude::{DrawingBackend, FontDesc, FontFamily, FontStyle, FontTransform, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};

const FAMILY: FontFamily = FontFamily::Name("Helvetica, Arial, sans-serif");
/// plotters divides font sizes by this when it writes SVG.
const FONT_SHRINK: f64 = 1.24;

impl Painter for SVGBackend<'_> {
    type Backend = Self;

    fn backend(&mut self) -> &mut Self {
        self
    }

    /// plotters would write each dash as a line of its own, so `element` adds the dashes afterwards.
    fn dashed(&mut self, points: &[Point], pen: Pen, _: (f64, f64)) -> Painted<Self> {
        self.line(points, pen)
    }

    fn write(&mut self, text: &Text) -> Painted<Self> {
        let weight = if text.bold { FontStyle::Bold } else { FontStyle::Normal };
        let face = FontDesc::new(FAMILY, fine(text.size * FONT_SHRINK).into(), weight);
        let (anchor, turn) = match text.align {
            Align::Start => (HPos::Left, FontTransform::None),
            Align::Middle => (HPos::Center, FontTransform::None),
            Align::End => (HPos::Right, FontTransform::None),
            Align::Upwards => (HPos::Center, FontTransform::Rotate270),
        };
        let style = face.transform(turn).color(&rgb(text.colour)).pos(Pos::new(anchor, VPos::Center));
        self.draw_text(&text.text, &style, fine_point(text.anchor()))
    }
}

/// One stroke as plotters writes it, without the root element that it puts on the first and the last line.
fn element(stroke: &Stroke, size: (u32, u32)) -> String {
    let mut file = String::new();
    let mut backend = SVGBackend::with_string(&mut file, size);
    // Writing to a string cannot fail.
    backend.paint(stroke).and_then(|()| backend.present()).ok();
    drop(backend);
    let element = file.split_once('\n').map_or("", |(_root, rest)| rest.trim_end().trim_end_matches("</svg>"));
    match stroke {
        Stroke::Path(_, Pen { dash: Some((on, off)), .. }) => {
            element.replacen(" points=", &format!(" stroke-dasharray=\"{} {}\" points=", fine(*on), fine(*off)), 1)
        }
        _ => element.to_owned(),
    }
}

pub fn svg(figure: &Figure, surface: &Surface) -> String {
    let scene = Scene::new(figure, surface);
    let in_fine_units = |pixels: f64| (pixels / scene.magnification * FINE).round() as u32;
    let width = in_fine_units(surface.width);
    let height = in_fine_units(surface.height);
    let body: String = scene.strokes.iter().map(|stroke| element(stroke, (width, height))).collect();
    let paper = hex(surface.theme.paper());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
          stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{paper}\"/>\n{body}</svg>\n",
        surface.width, surface.height
    )
}
