//! The integral of a density of up to three coordinates, by one rule within itself.
//!
//! Along each line the humps are found, the line is stretched around them and towards any wall, and the trapezoid rule
//! is applied. For a smooth density that rule's error is squared each time that its step is halved. Every row finds its
//! own humps, so ridges and funnels cost no more than a round peak.

mod hump;
mod line;
mod scan;
mod stretch;
mod track;

pub use hump::{Hump, MOST_ROUNDS};
pub use line::{Leaf, Line, Node};
pub use stretch::Stretch;

use crate::math::Interval;
use crate::math::special::ln_add;
use crate::progress::Progress;
use scan::Scan;
use std::cell::Cell;
use track::Track;

pub const MOST_COORDINATES: usize = 3;
/// The most humps that are followed in one row.
const MOST_PEAKS: usize = 12;

pub type Position = [f64; MOST_COORDINATES];
/// A hump along each coordinate, given those before it. Its height is ln of the integral over those after it.
pub type Peak = [Hump; MOST_COORDINATES];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// In widths of a hump, before any halving.
    pub step: f64,
    /// How far the log of the density falls before the rest is left out.
    pub depth: f64,
    /// How closely the even nodes and the odd must agree, along the first coordinate and along the others.
    pub tolerance: f64,
    pub tolerance_of_rows: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The density has not died out by this limit of the coordinate at this level.
    Endless {
        level: usize,
        limit: f64,
    },
    Inexact,
}

pub struct Nested<'a> {
    pub ln_f: &'a dyn Fn(&Position) -> f64,
    /// For each coordinate, the values at which `ln_f` can be trusted.
    pub limits: &'a [Interval],
    /// For each coordinate, the places where the density is known to jump or to stop.
    pub edges: &'a [Vec<f64>],
    /// The peaks of the whole density. Where there are several, every row looks near each.
    pub modes: &'a [Peak],
    pub rule: Rule,
    pub budget: &'a Budget,
}

/// Counts the evaluations of a density, and pauses among them.
pub struct Budget {
    most: usize,
    expected: usize,
    between_pauses: usize,
    used: Cell<usize>,
    used_at_pause: Cell<usize>,
    progress: Progress,
}

impl Budget {
    pub fn new(most: usize, expected: usize, between_pauses: usize, progress: &Progress) -> Self {
        let progress = progress.clone();
        Self { most, expected, between_pauses, used: Cell::new(0), used_at_pause: Cell::new(0), progress }
    }

    async fn pause_if_due(&self) {
        let used = self.used.get();
        if used > self.used_at_pause.get() + self.between_pauses {
            self.used_at_pause.set(used);
            // The total is not known, so the share only nears 1.
            self.progress.report(used, used + self.expected / 2).await;
        }
    }
}

impl Nested<'_> {
    fn is_last(&self, level: usize) -> bool {
        level + 1 == self.limits.len()
    }

    /// `None` once the budget is spent.
    pub fn height(&self, position: &Position) -> Option<f64> {
        let used = self.budget.used.get() + 1;
        self.budget.used.set(used);
        if used > self.budget.most {
            return None;
        }
        let is_trusted = self.limits.iter().zip(position).all(|(limits, &x)| limits.contains(x));
        Some(if is_trusted { (self.ln_f)(position) } else { f64::NEG_INFINITY })
    }

    /// The peak that is reached from `start` in the coordinates from `level` on, with the others at `position`.
    pub fn climb(&self, level: usize, mut position: Position, start: Peak) -> Option<Peak> {
        if self.is_last(level) {
            let mut peak = start;
            peak[level] = start[level].climbed(|x| {
                position[level] = x;
                self.height(&position)
            })?;
            return Some(peak);
        }
        let mut track = Track::new(&[start]);
        let hump = start[level].climbed(|x| {
            position[level] = x;
            let peak = self.climb(level + 1, position, track.guess(x)[0])?;
            let ln_mass = peak[level + 1].ln_mass();
            if ln_mass.is_finite() {
                track.note(x, &[peak]);
            }
            Some(ln_mass)
        })?;
        let mut peak = track.guess(hump.centre)[0];
        peak[level] = hump;
        Some(peak)
    }

    /// The different peaks of a line that have any weight, in ascending order.
    fn peaks(&self, level: usize, position: Position, starts: &[Peak]) -> Result<Vec<Peak>, Failure> {
        let others = if self.modes.len() > 1 && level > 0 { self.modes } else { &[] };
        let climbed = starts.iter().chain(others).map(|&start| self.climb(level, position, start));
        let mut found: Vec<Peak> = climbed.collect::<Option<_>>().ok_or(Failure::Inexact)?;
        found.sort_by(|a, b| b[level].ln_mass().total_cmp(&a[level].ln_mass()));
        let ln_least = found.first().map_or(0.0, |best| best[level].ln_mass() - self.rule.depth);
        let mut peaks: Vec<Peak> = Vec::new();
        for peak in found {
            let is_repeat = |other: &Peak| (level..self.limits.len()).all(|at| other[at].is_like(peak[at]));
            if peak[level].ln_mass() > ln_least && peaks.len() < MOST_PEAKS && !peaks.iter().any(is_repeat) {
                peaks.push(peak);
            }
        }
        peaks.sort_by(|a, b| a[level].centre.total_cmp(&b[level].centre));
        Ok(peaks)
    }

    /// The integral over the coordinates from `level` on. One whose log is below `ln_heavy` needs less accuracy.
    pub async fn line(
        &self,
        level: usize,
        position: Position,
        starts: &[Peak],
        ln_heavy: f64,
    ) -> Result<Line, Failure> {
        self.budget.pause_if_due().await;
        let peaks = self.peaks(level, position, starts)?;
        let ln_estimate = peaks.iter().map(|peak| peak[level].ln_mass()).fold(f64::NEG_INFINITY, ln_add);
        let lightness = (ln_heavy - ln_estimate).max(0.0);
        if peaks.is_empty() || lightness > self.rule.depth {
            return Ok(Line { peaks, ln_area: ln_estimate, ..Line::default() });
        }
        Scan::new(self, level, position, peaks, lightness).finish().await
    }

    pub async fn whole(&self) -> Result<Line, Failure> {
        let line = self.line(0, Position::default(), self.modes, f64::NEG_INFINITY).await?;
        if line.nodes.is_empty() { Err(Failure::Inexact) } else { Ok(line) }
    }
}
