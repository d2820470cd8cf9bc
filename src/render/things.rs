//! Coins, people, sweets and jars as strokes. Unlike other marks, they keep their shape whatever the plot's is.

use super::surface::Font;
use super::{Align, Pen, Rect, Stroke, Surface};
use crate::figure::{Glyph, Look, Point, Role, Things};
use crate::math::Interval;
use std::f64::consts::TAU;

/// The most room that a thing in a row takes.
const LARGEST: f64 = 30.0;
/// With less room a glyph is only a disc, and a coin has no letter.
const LEAST_FOR_SHAPE: f64 = 11.0;
const LEAST_FOR_LETTER: f64 = 15.0;
const PALE: f64 = 0.25;
/// The sweets in each row of a jar, from the bottom.
const JAR_ROWS: [usize; 3] = [3, 4, 3];

/// Points on a circle. Angles are in turns, clockwise from the right.
fn arc((x, y): Point, radius: f64, turns: Interval, steps: usize) -> impl Iterator<Item = Point> {
    turns.grid(steps).map(move |turn| (x + radius * (TAU * turn).cos(), y + radius * (TAU * turn).sin()))
}

/// A head on shoulders, in a square of side 1 around the origin.
fn person() -> Vec<Point> {
    let left_shoulder = [(-0.34, 0.46), (-0.34, 0.2), (-0.28, 0.07), (-0.15, 0.0)];
    let head = arc((0.0, -0.25), 0.21, Interval::new(0.3, 1.2), 11);
    let right_shoulder = left_shoulder.map(|(x, y)| (-x, y));
    left_shoulder.into_iter().chain(head).chain(right_shoulder.into_iter().rev()).collect()
}

/// In its wrapper, and tilted.
fn sweet() -> Vec<Point> {
    const TILT: f64 = -0.5;
    let half = arc((0.0, 0.0), 0.29, Interval::new(0.04, 0.46), 7).chain([(-0.5, 0.2), (-0.5, -0.2)]);
    let half: Vec<Point> = half.collect();
    let whole = half.iter().copied().chain(half.iter().map(|&(x, y)| (-x, -y)));
    whole.map(|(x, y)| (x * TILT.cos() - y * TILT.sin(), x * TILT.sin() + y * TILT.cos())).collect()
}

fn placed(outline: &[Point], (left, top): Point, size: f64) -> Vec<Point> {
    outline.iter().map(|&(x, y)| (left + size * x, top + size * y)).collect()
}

/// One thing, in a square of this size.
pub fn shape(glyph: Glyph, centre: Point, size: f64, fill: Pen) -> Stroke {
    match glyph {
        Glyph::Person if size >= LEAST_FOR_SHAPE => Stroke::Polygon(placed(&person(), centre, size), fill),
        Glyph::Sweet if size >= LEAST_FOR_SHAPE => Stroke::Polygon(placed(&sweet(), centre, size), fill),
        Glyph::Disc => Stroke::Circle(centre, (0.42 * size).min(9.0), fill),
        _ => Stroke::Circle(centre, 0.44 * size, fill),
    }
}

fn add_thing(strokes: &mut Vec<Stroke>, glyph: Glyph, look: Look, centre: Point, size: f64, surface: &Surface) {
    let colour = surface.theme.colour(look.role);
    let opacity = if look.is_pale { PALE } else { 1.0 };
    strokes.push(shape(glyph, centre, size, Pen { opacity, ..Pen::plain(colour, 0.0) }));
    if glyph == Glyph::Coin && size >= LEAST_FOR_LETTER {
        let font = Font { size: 0.5 * size, bold: true };
        let ink = if look.is_pale { colour } else { surface.theme.paper() };
        let middle = (centre.0, centre.1 + 0.03 * size);
        strokes.push(Stroke::Text(surface.text(&look.letter.to_string(), middle, Align::Middle, font, ink)));
    }
}

/// The glass and the lid of a jar that stands on `foot`. It is about as high as it is wide.
fn empty_jar(foot: Point, width: f64, opacity: f64, surface: &Surface) -> [Stroke; 3] {
    let left_side = arc((-0.38, -0.12), 0.12, Interval::new(0.25, 0.5), 4)
        .chain(arc((-0.34, -0.74), 0.16, Interval::new(0.5, 0.75), 4))
        .chain([(-0.32, -0.96)]);
    let left_side: Vec<Point> = left_side.collect();
    let right_side = left_side.iter().rev().map(|&(x, y)| (-x, y));
    let outline: Vec<Point> = left_side.iter().copied().chain(right_side).chain([left_side[0]]).collect();
    let glass = placed(&outline, foot, width);
    let lid = placed(&[(-0.37, -0.95), (-0.37, -1.05), (0.37, -1.05), (0.37, -0.95)], foot, width);
    let rule = surface.theme.rule();
    [
        Stroke::Polygon(glass.clone(), Pen { opacity, ..Pen::plain(surface.theme.colour(Role::Muted), 0.0) }),
        Stroke::Path(glass, Pen::plain(rule, 1.2)),
        Stroke::Polygon(lid, Pen::plain(rule, 0.0)),
    ]
}

/// A jar with up to ten things in it, as large as fits in `room`.
pub fn jar(things: &Things, room: Rect, surface: &Surface) -> Vec<Stroke> {
    let width = room.x.width().min(room.y.width() / 1.06);
    let (middle, bottom) = (room.x.middle(), room.y.high);
    let size = width / 4.3;
    let mut strokes = Vec::from(empty_jar((middle, bottom), width, 0.07, surface));
    let mut looks = things.looks.iter();
    for (row, count) in JAR_ROWS.into_iter().enumerate() {
        let y = bottom - size * (0.75 + 1.05 * row as f64);
        for (column, &look) in looks.by_ref().take(count).enumerate() {
            let x = middle + size * (column as f64 - (count - 1) as f64 / 2.0);
            add_thing(&mut strokes, things.glyph, look, (x, y), size, surface);
        }
    }
    strokes
}

/// Things in reading order, as large as lets them all fit. Sweets come out of a jar that nobody can see into.
pub struct Row<'a> {
    things: &'a Things,
    room: Rect,
    size: f64,
    across: usize,
    hidden_jar: Option<Rect>,
}

impl<'a> Row<'a> {
    pub fn new(things: &'a Things, mut room: Rect) -> Self {
        let mut hidden_jar = None;
        if things.glyph == Glyph::Sweet {
            let side = Interval::new(room.x.low, room.x.low + room.y.width());
            hidden_jar = Some(Rect { x: side, ..room });
            room.x.low = side.high + 8.0;
        }
        let count = things.looks.len().max(1);
        let size_in = |rows: usize| (room.x.width() / count.div_ceil(rows) as f64).min(room.y.width() / rows as f64);
        let size = (1..=8).map(size_in).fold(0.1, f64::max).min(LARGEST);
        Self { things, room, size, across: ((room.x.width() / size + 1e-9) as usize).max(1), hidden_jar }
    }

    fn centre(&self, index: usize) -> Point {
        let rows = self.things.looks.len().div_ceil(self.across) as f64;
        let column = (index % self.across) as f64;
        let row = (index / self.across) as f64;
        (self.room.x.low + self.size * (column + 0.5), self.room.y.middle() + self.size * (row + 0.5 - rows / 2.0))
    }

    pub fn index_at(&self, (x, y): Point) -> Option<usize> {
        let is_there = |&index: &usize| {
            let (centre_x, centre_y) = self.centre(index);
            (x - centre_x).abs().max((y - centre_y).abs()) <= self.size / 2.0
        };
        (0..self.things.looks.len()).find(is_there)
    }

    /// Where new things come from.
    pub fn source(&self) -> Option<Point> {
        self.hidden_jar.map(|jar| (jar.x.middle(), jar.y.middle()))
    }

    pub fn strokes(&self, surface: &Surface) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        if let Some(jar) = self.hidden_jar {
            let width = jar.y.width() / 1.06;
            strokes.extend(empty_jar((jar.x.middle(), jar.y.high), width, 1.0, surface));
            let font = Font { size: 0.6 * width, bold: true };
            let middle = (jar.x.middle(), jar.y.high - 0.42 * width);
            strokes.push(Stroke::Text(surface.text("?", middle, Align::Middle, font, surface.theme.paper())));
        }
        for (index, &look) in self.things.looks.iter().enumerate() {
            add_thing(&mut strokes, self.things.glyph, look, self.centre(index), self.size, surface);
        }
        strokes
    }
}
