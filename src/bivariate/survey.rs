//! Finds every hump of a function of one variable from few values, and then integrates it.
//!
//! Where a log is concave, it lies below the chords on either side of a gap, carried on into the gap. Gaps are split
//! until those chords leave no room for a hump that has not been seen.

use super::steps;
use crate::math::adaptive::{self, Failure, Hints, Integral};
use crate::math::piece::LnFunction;
use crate::math::{Interval, sorted_distinct};

const NOTHING: f64 = f64::NEG_INFINITY;
/// A gap whose mass is this far below the greatest, in logs, counts for nothing.
pub const DEPTH: f64 = 20.0;
/// How far a log may still rise above both ends of a gap.
const HEADROOM: f64 = 2.0;
/// A log of this size has no digits left after its point, and the highest value stands for the integral.
pub const HUGE: f64 = 1e14;
const MOST_PROBES: usize = 250;
const MOST_SPLITS: usize = 200;

/// The log of an integral, and its relative error.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub ln: f64,
    pub error: f64,
}

impl Area {
    pub fn exact(ln: f64) -> Self {
        Self { ln: ln.max(NOTHING), error: 0.0 }
    }
}

pub struct Survey<'a> {
    ln_f: LnFunction<'a>,
    range: Interval,
    foci: Vec<f64>,
    kinks: Vec<f64>,
    /// Ascending (x, ln f).
    samples: Vec<(f64, f64)>,
    /// The highest log that was seen.
    pub top: f64,
    is_plain: bool,
}

impl<'a> Survey<'a> {
    /// The `kinks` are among the breaks. With `is_plain` the rest are only places to look at, and mark no small hump.
    pub fn new(
        ln_f: LnFunction<'a>,
        range: Interval,
        Hints { mut breaks, foci }: Hints,
        kinks: Vec<f64>,
        is_plain: bool,
    ) -> Self {
        breaks.extend([range.low, range.high].iter().chain(&foci));
        breaks.retain(|&x| x.is_finite() && range.contains(x));
        if breaks.len() < 3 {
            let start = breaks.first().copied().unwrap_or(0.0);
            let near = Interval::around(start, start.abs().max(1.0)).within(range);
            breaks.extend(near.grid(2));
        }
        let samples = Vec::with_capacity(breaks.len() + 16);
        let mut survey = Self { ln_f, range, foci, kinks, samples, top: NOTHING, is_plain };
        sorted_distinct(breaks).into_iter().for_each(|x| survey.probe(x));
        survey.drop_repeats();
        for _ in 0..MOST_PROBES {
            let Some(x) = survey.beyond().or_else(|| survey.within()) else { break };
            survey.probe(x);
        }
        survey
    }

    fn probe(&mut self, x: f64) {
        let mut height = (self.ln_f)(x).max(NOTHING);
        if height == f64::INFINITY {
            self.foci.push(x);
            height = NOTHING;
        }
        self.top = self.top.max(height);
        self.samples.insert(self.samples.partition_point(|sample| sample.0 < x), (x, height));
    }

    /// The chord between two samples that all but coincide is noise.
    fn drop_repeats(&mut self) {
        for index in (1..self.samples.len()).rev() {
            let (left, right) = (self.samples[index - 1], self.samples[index]);
            let differs = |other: &&(f64, f64)| (other.1 - left.1).abs() > 1e-2;
            let is_far =
                |other: Option<&(f64, f64)>| other.is_none_or(|it| (it.0 - left.0).abs() > 1e3 * (right.0 - left.0));
            let is_loose = |&index: &usize| {
                let x = self.samples[index].0;
                self.range.low < x && x < self.range.high && !self.kinks.contains(&x) && !self.foci.contains(&x)
            };
            if (left.1 - right.1).abs() < 1e-2 {
                let nearest =
                    [self.samples[..index].iter().rev().find(differs), self.samples[index..].iter().find(differs)];
                if nearest != [None, None]
                    && nearest.into_iter().all(is_far)
                    && let Some(spare) = [index, index - 1].into_iter().find(is_loose)
                {
                    self.samples.remove(spare);
                }
            }
        }
    }

    /// A place further out, while the function is clearly rising towards an infinite end, or has not fallen far.
    fn beyond(&self) -> Option<f64> {
        let (samples, last) = (&self.samples, self.samples.len().checked_sub(2)? + 1);
        [(samples[0], samples[1], self.range.low), (samples[last], samples[last - 1], self.range.high)]
            .into_iter()
            .filter(|(outer, inner, end)| {
                let fall = inner.1 - outer.1;
                end.is_infinite() && (fall < -1.0 || (fall > 4.0 && outer.1 > self.top - DEPTH - 4.0))
            })
            .map(|(outer, inner, _)| outer.0 + 2.0 * (outer.0 - inner.0))
            .find(|x| x.abs() < 1e150)
    }

    /// The most that the log can reach in the gap after sample `index`.
    fn ceiling(&self, index: usize) -> f64 {
        let (left, right) = (self.samples[index], self.samples[index + 1]);
        // How far a chord passes above the far end. One that passes below it shows that the log is not concave.
        let clearance = |outer: Option<&(f64, f64)>, near: (f64, f64), far: (f64, f64)| {
            let outer = outer?;
            let clearance = (near.1 - outer.1) * ((far.0 - near.0) / (near.0 - outer.0)) + (near.1 - far.1);
            (clearance >= 0.0 && clearance.is_finite()).then_some(clearance)
        };
        let over_right = clearance(self.samples.get(index.wrapping_sub(1)), left, right);
        let over_left = clearance(self.samples.get(index + 2), right, left);
        let crossing = match (over_left, over_right) {
            (Some(a), Some(b)) => left.1 + (right.1 + b - left.1) * (a / (a + b)),
            (Some(a), None) => left.1 + a,
            (None, Some(b)) => right.1 + b,
            (None, None) => NOTHING,
        };
        crossing.max(left.1).max(right.1)
    }

    /// A place in the gap that has room for the highest unseen hump.
    fn within(&self) -> Option<f64> {
        let headroom = if self.top.abs() < HUGE { HEADROOM + 1e-14 * self.top.abs() } else { 1e-3 * self.top.abs() };
        let (mut best, mut highest) = (None, self.top - 2.0 * DEPTH);
        for (index, pair) in self.samples.windows(2).enumerate() {
            let ceiling = self.ceiling(index);
            if ceiling > highest && ceiling > pair[0].1.max(pair[1].1) + headroom {
                let (near, far, outer) =
                    if pair[0].1 > pair[1].1 { (0, 1, index.wrapping_sub(1)) } else { (1, 0, index + 2) };
                let (near, gap) = (pair[near].0, pair[far].0 - pair[near].0);
                // A gap that dwarfs its neighbour is halved in logs.
                let beside = self.samples.get(outer).map_or(gap, |outer| outer.0 - near);
                let x = near + gap * (beside / gap).abs().sqrt().min(0.5);
                if pair[0].0 < x && x < pair[1].0 {
                    (best, highest) = (Some(x), ceiling);
                }
            }
        }
        best
    }

    /// Whether each gap may hold mass that counts.
    fn live_gaps(&self) -> Vec<bool> {
        let ln_widths: Vec<f64> = self.samples.windows(2).map(|pair| (pair[1].0 - pair[0].0).ln()).collect();
        let least = |(pair, ln_width): (&[(f64, f64)], &f64)| pair[0].1.min(pair[1].1) + ln_width;
        let floor = self.samples.windows(2).zip(&ln_widths).map(least).fold(NOTHING, f64::max) - DEPTH;
        let is_live = |(index, ln_width): (usize, &f64)| self.ceiling(index) >= (floor - ln_width).min(self.top - 12.0);
        ln_widths.iter().enumerate().map(is_live).collect()
    }

    /// Cuts for an adaptive integral: none where there is no mass, and on a plain hump one in three sds or so.
    pub fn hints(&self) -> Hints {
        let live = self.live_gaps();
        let is_live = |gap: usize| live.get(gap) == Some(&true);
        let score = |index: usize| (2.0 * (self.top - self.samples[index].1)).sqrt();
        let (mut breaks, mut travelled) = (Vec::new(), 0.0);
        for (index, sample) in self.samples.iter().enumerate() {
            let (before, after) = (is_live(index.wrapping_sub(1)), is_live(index));
            let ahead = if after { (score(index + 1) - score(index)).abs() } else { 0.0 };
            let is_spare = self.is_plain && before && after && travelled + ahead < 3.0;
            if (before || after) && !is_spare {
                breaks.push(sample.0);
                travelled = 0.0;
            }
            travelled += ahead;
        }
        Hints { breaks, foci: self.foci.clone() }
    }

    /// Infinite at a few places is a pole, but at most of them the integral is infinite too.
    pub fn is_infinite(&self) -> bool {
        self.top == NOTHING && self.samples.iter().any(|sample| (self.ln_f)(sample.0) == f64::INFINITY)
    }

    pub fn integral(&self, slack: f64) -> Result<Integral, Failure> {
        adaptive::attempt_within(self.ln_f, self.range, &self.hints(), slack, MOST_SPLITS)
    }

    /// `None` where there is a kink or a focus among the mass.
    fn by_trapezoid(&self, tolerance: f64) -> Option<Area> {
        let live = self.live_gaps();
        let samples = &self.samples[live.iter().position(|&it| it)?..live.iter().rposition(|&it| it)? + 2];
        let span = Interval::new(samples[0].0, samples[samples.len() - 1].0);
        let is_inside = |&x: &f64| span.contains(x) && self.range.low < x && x < self.range.high;
        if self.foci.iter().chain(&self.kinks).any(is_inside) {
            return None;
        }
        steps::area(self.ln_f, self.range, samples, tolerance)
    }

    /// `slack` is that of an adaptive integral.
    pub fn area(&self, slack: f64) -> Area {
        if self.top.is_finite() && self.top.abs() >= HUGE {
            return Area { ln: self.top, error: 1.0 };
        }
        // No rule can do better than the rounding of the log itself.
        let slack = if self.top.is_finite() { slack.max(1e-7 * self.top.abs()) } else { slack };
        self.by_trapezoid(2e-7 * slack).unwrap_or_else(|| match self.integral(slack) {
            Ok(integral) => Area { ln: integral.ln_total, error: integral.error.min(1e10) },
            Err(Failure::Infinite) => Area::exact(f64::INFINITY),
            Err(_) => Area::exact(NOTHING),
        })
    }
}
