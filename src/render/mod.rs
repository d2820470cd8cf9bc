//! A `Figure` to pixels or SVG: laid out once as plain strokes, then painted on any plotters backend.

mod arrangement;
mod axis;
mod backdrop;
mod clip;
mod ink;
mod labels;
mod layout;
mod marks;
pub mod motion;
mod paint;
mod surface;
mod svg;
mod theme;
mod things;
mod ticks;

pub use backdrop::Backdrop;
pub use layout::{Frame, Group, Kind, Scene, least_height};
pub use paint::{FINE, Painted, Painter, fine};
pub use surface::{Surface, Words};
pub use svg::svg;
pub use theme::{Colour, Theme, hex};
pub use things::Row;

use crate::figure::Point;
use crate::math::Interval;

/// A box in pixels, with y running down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub x: Interval,
    pub y: Interval,
}

impl Rect {
    fn spanning(points: &[Point]) -> Self {
        let empty = Interval::new(f64::MAX, f64::MIN);
        points
            .iter()
            .fold(Self { x: empty, y: empty }, |rect, &(x, y)| Self { x: rect.x.including(x), y: rect.y.including(y) })
    }

    pub fn contains(self, (x, y): Point) -> bool {
        self.x.contains(x) && self.y.contains(y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x.low < other.x.high && other.x.low < self.x.high && self.y.low < other.y.high && other.y.low < self.y.high
    }

    pub fn grown(self, by: f64) -> Self {
        let grow = |side: Interval| Interval::new(side.low - by, side.high + by);
        Self { x: grow(self.x), y: grow(self.y) }
    }

    fn corners(self) -> Vec<Point> {
        vec![(self.x.low, self.y.low), (self.x.high, self.y.low), (self.x.high, self.y.high), (self.x.low, self.y.high)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub opacity: f64,
    pub width: f64,
    /// Lengths on and off.
    pub dash: Option<(f64, f64)>,
}

impl Pen {
    fn plain(colour: Colour, width: f64) -> Self {
        Self { colour, opacity: 1.0, width, dash: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Start,
    Middle,
    End,
    /// Centred, and turned to read upwards.
    Upwards,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub text: String,
    /// The space it takes.
    pub rect: Rect,
    pub align: Align,
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
}

impl Text {
    /// The point that it is aligned on.
    pub fn anchor(&self) -> Point {
        let x = match self.align {
            Align::Start => self.rect.x.low,
            Align::End => self.rect.x.high,
            Align::Middle | Align::Upwards => self.rect.x.middle(),
        };
        (x, self.rect.y.middle())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stroke {
    Path(Vec<Point>, Pen),
    Polygon(Vec<Point>, Pen),
    /// Filled where the pen has no width.
    Circle(Point, f64, Pen),
    Text(Text),
}

impl Stroke {
    /// Without the width of its pen.
    pub fn extent(&self) -> Rect {
        match self {
            Self::Path(points, _) | Self::Polygon(points, _) => Rect::spanning(points),
            Self::Circle(centre, radius, _) => Rect::spanning(&[*centre]).grown(*radius),
            Self::Text(text) => text.rect,
        }
    }

    fn path(&self) -> Option<&[Point]> {
        match self {
            Self::Path(points, _) => Some(points),
            _ => None,
        }
    }
}

/// The first of the points that are highest on the page, where y runs down.
fn highest(points: &[Point]) -> Option<Point> {
    points.iter().copied().min_by(|(_, y), (_, other_y)| y.total_cmp(other_y))
}

/// The size of ordinary text. Everything is laid out at this size, then magnified as a whole.
const FONT: f64 = 13.0;
const LINE: f64 = 1.25 * FONT;

/// The width of text in a typical sans-serif face, in ems. Measuring in the browser would force a layout.
pub fn ems(text: &str) -> f64 {
    let width = |character: char| match character {
        'i' | 'j' | 'l' | '’' | '|' | '\u{202f}' => 0.24,
        ' ' | '.' | ',' | ':' | ';' | 'f' | 't' | 'I' | '/' | '[' | ']' => 0.29,
        'r' | '(' | ')' | '-' | '⁰'..='ⁿ' | '¹' | '²' | '³' => 0.36,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 0.51,
        'm' | 'w' | 'M' | 'W' | '%' => 0.86,
        'A'..='Z' => 0.68,
        '←' | '→' | '…' | '\u{2e80}'.. => 1.0,
        _ => 0.57,
    };
    text.chars().map(width).sum()
}
