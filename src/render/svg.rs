//! A figure as a standalone SVG file.

use super::paint::{NO_POINTS, NO_SIZE, fine_point, rgb, style};
use super::{Align, FINE, Painted, Painter, Pen, Scene, Surface, Text, fine, hex};
use crate::figure::{Figure, Point};
use plotters::element::{DashedPathElement, Drawable};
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

    fn dashed(&mut self, points: &[Point], pen: Pen, (on, off): (f64, f64)) -> Painted<Self> {
        DashedPathElement::new(NO_POINTS, fine(on), fine(off), style(pen)).draw(
            points.iter().copied().map(fine_point),
            self,
            NO_SIZE,
        )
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

/// The strokes as plotters writes them, with its own root element on the first line.
fn painted(scene: &Scene, width: u32, height: u32) -> String {
    let mut file = String::new();
    let mut backend = SVGBackend::with_string(&mut file, (width, height));
    // Writing to a string cannot fail.
    scene.strokes.iter().try_for_each(|stroke| backend.paint(stroke)).and_then(|()| backend.present()).ok();
    drop(backend);
    file
}

pub fn svg(figure: &Figure, surface: &Surface) -> String {
    let scene = Scene::new(figure, surface);
    let in_fine_units = |pixels: f64| (pixels / scene.magnification * FINE).round() as u32;
    let width = in_fine_units(surface.width);
    let height = in_fine_units(surface.height);
    let file = painted(&scene, width, height);
    // Our own root element sets the true size, round joins and a background.
    let body = file.split_once('\n').map_or("</svg>", |(_root, rest)| rest);
    let paper = hex(surface.theme.paper());
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
          stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{paper}\"/>\n{body}",
        surface.width, surface.height
    )
}
