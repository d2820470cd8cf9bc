//! Strokes onto a plotters backend.

use super::{Colour, Pen, Stroke, Text};
use crate::figure::Point;
use plotters::element::{Circle, Drawable, PathElement, Polygon};
use plotters::prelude::{Color, DrawingBackend, RGBColor, ShapeStyle};
use plotters_backend::DrawingErrorKind;

/// plotters' coordinates are integers, which makes curves wobble. Drawing this much finer smooths them.
pub const FINE: f64 = 16.0;

/// Elements take their points as an argument, and need the backend's size only for relative lengths.
const NO_POINTS: [(i32, i32); 0] = [];
const NO_SIZE: (u32, u32) = (0, 0);

pub type Painted<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

pub fn fine(length: f64) -> i32 {
    (length * FINE).round() as i32
}

pub(super) fn fine_point((x, y): Point) -> (i32, i32) {
    (fine(x), fine(y))
}

pub(super) fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

fn style(pen: Pen) -> ShapeStyle {
    ShapeStyle {
        color: rgb(pen.colour).mix(pen.opacity),
        filled: pen.width == 0.0,
        stroke_width: fine(pen.width) as u32,
    }
}

/// Paints in units of 1 / `FINE` of the scene's. Each backend has its own best way with dashes and text.
pub trait Painter {
    type Backend: DrawingBackend;

    fn backend(&mut self) -> &mut Self::Backend;

    fn dashed(&mut self, points: &[Point], pen: Pen, lengths: (f64, f64)) -> Painted<Self::Backend>;

    fn write(&mut self, text: &Text) -> Painted<Self::Backend>;

    fn line(&mut self, points: &[Point], pen: Pen) -> Painted<Self::Backend> {
        PathElement::new(NO_POINTS, style(pen)).draw(points.iter().copied().map(fine_point), self.backend(), NO_SIZE)
    }

    fn paint(&mut self, stroke: &Stroke) -> Painted<Self::Backend> {
        match stroke {
            Stroke::Path(points, pen) => match pen.dash {
                Some(lengths) => self.dashed(points, *pen, lengths),
                None => self.line(points, *pen),
            },
            Stroke::Polygon(points, pen) => Polygon::new(NO_POINTS, style(*pen)).draw(
                points.iter().copied().map(fine_point),
                self.backend(),
                NO_SIZE,
            ),
            Stroke::Circle(centre, radius, pen) => Circle::new((0, 0), fine(*radius), style(*pen)).draw(
                [fine_point(*centre)].into_iter(),
                self.backend(),
                NO_SIZE,
            ),
            Stroke::Text(text) => self.write(text),
        }
    }
}
