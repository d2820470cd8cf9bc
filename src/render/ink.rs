//! Where a plot has ink, as a coarse grid of bits that is quick to search for empty space.

use super::{Rect, Stroke};
use crate::figure::Point;

const CELL: f64 = 4.0;

#[derive(Clone)]
pub struct Ink {
    bounds: Rect,
    words_in_row: usize,
    bits: Vec<u64>,
}

impl Ink {
    pub fn blank(bounds: Rect) -> Self {
        let words_in_row = (bounds.x.width() / CELL) as usize / 64 + 1;
        Self { bounds, words_in_row, bits: vec![0; words_in_row * ((bounds.y.width() / CELL) as usize + 1)] }
    }

    fn cell(&self, (x, y): Point) -> (usize, usize) {
        let Rect { x: xs, y: ys } = self.bounds;
        (((xs.clamp(x) - xs.low) / CELL) as usize, ((ys.clamp(y) - ys.low) / CELL) as usize)
    }

    /// The words under `rect`, each with the mask of its bits that are.
    fn words_under(&self, rect: Rect, visit: &mut dyn FnMut(usize, u64)) {
        let ((left, top), (right, bottom)) =
            (self.cell((rect.x.low, rect.y.low)), self.cell((rect.x.high, rect.y.high)));
        for word in left / 64..right / 64 + 1 {
            let mask = u64::MAX << left.saturating_sub(64 * word) & u64::MAX >> (64 * word + 63).saturating_sub(right);
            for row in top..bottom + 1 {
                visit(row * self.words_in_row + word, mask);
            }
        }
    }

    fn stain(&mut self, point: Point) {
        let (column, row) = self.cell(point);
        self.bits[row * self.words_in_row + column / 64] |= 1 << (column % 64);
    }

    /// Lines and dots leave ink. Areas do only if they are `solid`.
    pub fn add(&mut self, stroke: &Stroke, solid: bool) {
        match stroke {
            Stroke::Polygon(corners, _) if solid => {
                let mut bits = std::mem::take(&mut self.bits);
                self.words_under(Rect::spanning(corners), &mut |at, mask| bits[at] |= mask);
                self.bits = bits;
            }
            Stroke::Path(points, _) => walk(points, CELL, &mut |point| self.stain(point)),
            Stroke::Circle(centre, ..) => self.stain(*centre),
            _ => {}
        }
    }

    /// `other` has the same bounds.
    pub fn include(&mut self, other: &Self) {
        (0..self.bits.len()).for_each(|at| self.bits[at] |= other.bits[at]);
    }

    /// The number of inked cells under `rect`, leaving out those of `except`.
    pub fn count(&self, rect: Rect, except: Option<&Self>) -> f64 {
        let mut count = 0;
        self.words_under(rect, &mut |at, mask| {
            count += (self.bits[at] & mask & !except.map_or(0, |it| it.bits[at])).count_ones()
        });
        f64::from(count)
    }
}

/// Visits points along a path, about `spacing` apart.
pub fn walk(path: &[Point], spacing: f64, visit: &mut dyn FnMut(Point)) {
    let mut ahead = 0.0;
    for index in 1..path.len() {
        let (from, to) = (path[index - 1], path[index]);
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let length = (dx * dx + dy * dy).sqrt();
        while ahead < length {
            visit((from.0 + dx * ahead / length, from.1 + dy * ahead / length));
            ahead += spacing;
        }
        ahead -= length;
    }
}
