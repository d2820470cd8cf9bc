//! Strokes onto a plotters backend.

use super::{Align, Colour, Pen, Scene, Stroke};
use crate::figure::Point;
use plotters::element::{Circle, DashedPathElement, Drawable, PathElement, Polygon};
use plotters::prelude::{Color, DrawingBackend, FontDesc, FontFamily, FontStyle, FontTransform, RGBColor, ShapeStyle};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_backend::DrawingErrorKind;

/// plotters' coordinates are integers, which makes curves wobble. Drawing this much finer smooths them.
pub const FINE: f64 = 16.0;

fn fine(length: f64) -> i32 {
    (length * FINE).round() as i32
}

fn at((x, y): Point) -> (i32, i32) {
    (fine(x), fine(y))
}

fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

fn style(pen: Pen) -> ShapeStyle {
    ShapeStyle {
        color: rgb(pen.colour).mix(pen.opacity),
        filled: pen.width == 0.0,
        stroke_width: fine(pen.width) as u32,
    }
}

/// Switches a backend's own dashes on, with lengths on and off in fine units, or off.
type Dashing<'a> = &'a dyn Fn(Option<(f64, f64)>);

/// Paints in units of 1 / `FINE` of the scene's. A backend's own dashes, where given, are much faster.
pub fn paint<B: DrawingBackend>(
    scene: &Scene,
    backend: &mut B,
    (font, font_scale): (&str, f64),
    dashing: Option<Dashing>,
) -> Result<(), DrawingErrorKind<B::ErrorType>> {
    // Elements take their points as an argument, and need the backend's size only for relative lengths.
    const NO_POINTS: [(i32, i32); 0] = [];
    let size = (0, 0);
    for stroke in &scene.strokes {
        match stroke {
            Stroke::Path(points, pen) => {
                let points = points.iter().copied().map(at);
                if let (Some((on, off)), None) = (pen.dash, dashing) {
                    DashedPathElement::new(NO_POINTS, fine(on), fine(off), style(*pen)).draw(points, backend, size)?;
                    continue;
                }
                let switch = dashing.filter(|_| pen.dash.is_some());
                switch.inspect(|switch| switch(pen.dash.map(|(on, off)| (on * FINE, off * FINE))));
                PathElement::new(NO_POINTS, style(*pen)).draw(points, backend, size)?;
                switch.inspect(|switch| switch(None));
            }
            Stroke::Polygon(points, pen) => {
                Polygon::new(NO_POINTS, style(*pen)).draw(points.iter().copied().map(at), backend, size)?
            }
            Stroke::Circle(centre, radius, pen) => {
                Circle::new((0, 0), fine(*radius), style(*pen)).draw(std::iter::once(at(*centre)), backend, size)?;
            }
            Stroke::Text(text) => {
                let weight = if text.bold { FontStyle::Bold } else { FontStyle::Normal };
                let face = FontDesc::new(FontFamily::Name(font), f64::from(fine(text.size * font_scale)), weight);
                let (x, anchor, turn) = match text.align {
                    Align::Start => (text.rect.x.low, HPos::Left, FontTransform::None),
                    Align::Middle => (text.rect.x.middle(), HPos::Center, FontTransform::None),
                    Align::End => (text.rect.x.high, HPos::Right, FontTransform::None),
                    Align::Upwards => (text.rect.x.middle(), HPos::Center, FontTransform::Rotate270),
                };
                let style = face.transform(turn).color(&rgb(text.colour)).pos(Pos::new(anchor, VPos::Center));
                backend.draw_text(&text.text, &style, at((x, text.rect.y.middle())))?;
            }
        }
    }
    Ok(())
}
