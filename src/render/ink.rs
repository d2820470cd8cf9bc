//! Where a plot has ink, as a coarse grid of bits that is quick to search for empty space.

use super::{Rect, Stroke};
use crate::figure::{Mark, Point, Shape};

/// The side of the square that one bit stands for.
const CELL: f64 = 4.0;
const WORD_BITS: usize = 64;

#[derive(Clone, Copy)]
struct Grid {
    bounds: Rect,
    words_in_row: usize,
}

impl Grid {
    fn column(&self, x: f64) -> usize {
        ((self.bounds.x.clamp(x) - self.bounds.x.low) / CELL) as usize
    }

    fn row(&self, y: f64) -> usize {
        ((self.bounds.y.clamp(y) - self.bounds.y.low) / CELL) as usize
    }

    /// Visits the index of each word that `rect` touches, with a mask of the bits that it covers.
    fn words_under(&self, rect: Rect, visit: &mut dyn FnMut(usize, u64)) {
        let left = self.column(rect.x.low);
        let right = self.column(rect.x.high);
        let top = self.row(rect.y.low);
        let bottom = self.row(rect.y.high);
        for word in left / WORD_BITS..right / WORD_BITS + 1 {
            let first_column = WORD_BITS * word;
            let last_column = first_column + WORD_BITS - 1;
            let from_left = u64::MAX << left.saturating_sub(first_column);
            let up_to_right = u64::MAX >> last_column.saturating_sub(right);
            for row in top..bottom + 1 {
                visit(row * self.words_in_row + word, from_left & up_to_right);
            }
        }
    }
}

#[derive(Clone)]
pub struct Ink {
    grid: Grid,
    words: Vec<u64>,
}

impl Ink {
    pub fn blank(bounds: Rect) -> Self {
        let words_in_row = (bounds.x.width() / CELL) as usize / WORD_BITS + 1;
        let rows = (bounds.y.width() / CELL) as usize + 1;
        Self { grid: Grid { bounds, words_in_row }, words: vec![0; words_in_row * rows] }
    }

    fn stain(&mut self, (x, y): Point) {
        let column = self.grid.column(x);
        let row = self.grid.row(y);
        self.words[row * self.grid.words_in_row + column / WORD_BITS] |= 1 << (column % WORD_BITS);
    }

    /// Lines, dots and bars leave ink. Other areas do not.
    pub fn add(&mut self, mark: &Mark, strokes: &[Stroke]) {
        for stroke in strokes {
            match stroke {
                Stroke::Polygon(corners, _) if matches!(mark.shape, Shape::Bars(..)) => {
                    self.grid.words_under(Rect::spanning(corners), &mut |index, mask| self.words[index] |= mask);
                }
                Stroke::Path(points, _) => walk(points, CELL, &mut |point| self.stain(point)),
                Stroke::Circle(centre, ..) => self.stain(*centre),
                _ => {}
            }
        }
    }

    /// `other` has the same bounds.
    pub fn include(&mut self, other: &Self) {
        for (word, other_word) in self.words.iter_mut().zip(&other.words) {
            *word |= other_word;
        }
    }

    /// The number of inked cells under `rect`, leaving out those of `except`.
    pub fn count(&self, rect: Rect, except: Option<&Self>) -> f64 {
        let mut count = 0;
        self.grid.words_under(rect, &mut |index, mask| {
            let left_out = except.map_or(0, |ink| ink.words[index]);
            count += (self.words[index] & mask & !left_out).count_ones();
        });
        f64::from(count)
    }
}

/// Visits points along a path, about `spacing` apart.
pub fn walk(path: &[Point], spacing: f64, visit: &mut dyn FnMut(Point)) {
    // How far the next point is from the start of this segment.
    let mut ahead = 0.0;
    for segment in path.windows(2) {
        let (x, y) = segment[0];
        let (next_x, next_y) = segment[1];
        let dx = next_x - x;
        let dy = next_y - y;
        let length = (dx * dx + dy * dy).sqrt();
        while ahead < length {
            visit((x + dx * ahead / length, y + dy * ahead / length));
            ahead += spacing;
        }
        ahead -= length;
    }
}
