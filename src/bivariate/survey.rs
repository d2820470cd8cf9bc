//! Finds every hump of a function of one variable from few values, and then integrates it.
//!
//! Where a log is concave, it lies below the chords on either side of a gap, carried on into the gap. Gaps are split
//! until those chords leave no room for a hump that has not been seen.

use super::steps;
use crate::math::adaptive::{self, Failure, Hints, Integral};
use crate::math::piece::LnFunction;
use crate::math::{Interval, sorted_distinct};

const LN_ZERO: f64 = f64::NEG_INFINITY;
/// A gap whose mass is this far below the greatest, in logs, counts for nothing.
pub const DEPTH: f64 = 20.0;
/// A gap that may come this close to the top, in logs, counts however narrow it is.
const NEAR_THE_TOP: f64 = 12.0;
/// How far a log may still rise above both ends of a gap.
const HEADROOM: f64 = 2.0;
/// A log of this size has no digits left after its point, and the highest value stands for the integral.
pub const HUGE: f64 = 1e14;
/// Logs that differ by less than this count as the same height.
const SAME_HEIGHT: f64 = 1e-2;
/// Two samples all but coincide if the height changes only this many times their gap away.
const ISOLATION: f64 = 1e3;
/// No probe goes further out, so that x² stays finite.
const FARTHEST: f64 = 1e150;
/// On a plain hump, the cuts are about this many sds apart.
const SDS_BETWEEN_CUTS: f64 = 3.0;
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
        Self { ln: ln.max(LN_ZERO), error: 0.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub x: f64,
    /// ln f(x).
    pub height: f64,
}

/// How far the chord from `outer` through `near` passes above `far`. `None` where it passes below, which shows that
/// the log is not concave.
fn clearance(outer: Sample, near: Sample, far: Sample) -> Option<f64> {
    let rise = (near.height - outer.height) * ((far.x - near.x) / (near.x - outer.x));
    let clearance = rise + (near.height - far.height);
    if clearance >= 0.0 && clearance.is_finite() { Some(clearance) } else { None }
}

/// A gap is numbered as the sample at its left end.
pub struct Survey<'a> {
    ln_f: LnFunction<'a>,
    range: Interval,
    foci: Vec<f64>,
    kinks: Vec<f64>,
    /// In ascending x.
    samples: Vec<Sample>,
    /// The highest log that was seen.
    pub top: f64,
    is_plain: bool,
}

impl<'a> Survey<'a> {
    /// The `kinks` are among the breaks. With `is_plain` the rest are only places to look at, and mark no small hump.
    pub fn new(ln_f: LnFunction<'a>, range: Interval, hints: Hints, kinks: Vec<f64>, is_plain: bool) -> Self {
        let Hints { mut breaks, foci } = hints;
        breaks.extend([range.low, range.high].iter().chain(&foci));
        breaks.retain(|&x| x.is_finite() && range.contains(x));
        if breaks.len() < 3 {
            let start = breaks.first().copied().unwrap_or(0.0);
            let near = Interval::around(start, start.abs().max(1.0)).within(range);
            breaks.extend(near.grid(2));
        }
        let samples = Vec::with_capacity(breaks.len() + 16);
        let mut survey = Self { ln_f, range, foci, kinks, samples, top: LN_ZERO, is_plain };
        for x in sorted_distinct(breaks) {
            survey.probe(x);
        }
        survey.drop_repeats();
        for _ in 0..MOST_PROBES {
            let Some(x) = survey.next_outside().or_else(|| survey.next_inside()) else { break };
            survey.probe(x);
        }
        survey
    }

    fn probe(&mut self, x: f64) {
        let mut height = (self.ln_f)(x).max(LN_ZERO);
        if height == f64::INFINITY {
            self.foci.push(x);
            height = LN_ZERO;
        }
        self.top = self.top.max(height);
        let index = self.samples.partition_point(|sample| sample.x < x);
        self.samples.insert(index, Sample { x, height });
    }

    fn sample_before(&self, gap: usize) -> Option<Sample> {
        self.samples.get(gap.checked_sub(1)?).copied()
    }

    fn sample_after(&self, gap: usize) -> Option<Sample> {
        self.samples.get(gap + 2).copied()
    }

    fn is_interior(&self, x: f64) -> bool {
        self.range.low < x && x < self.range.high
    }

    /// The chord between two samples that all but coincide is noise, so one goes. Ends, kinks and foci stay.
    fn drop_repeats(&mut self) {
        for index in (1..self.samples.len()).rev() {
            let can_go = |&index: &usize| {
                let x = self.samples[index].x;
                self.is_interior(x) && !self.kinks.contains(&x) && !self.foci.contains(&x)
            };
            if self.repeats_the_last(index)
                && let Some(spare) = [index, index - 1].into_iter().find(can_go)
            {
                self.samples.remove(spare);
            }
        }
    }

    /// Whether sample `index` is as high as the one before, and far closer to it than any sample of another height.
    fn repeats_the_last(&self, index: usize) -> bool {
        let left = self.samples[index - 1];
        let right = self.samples[index];
        let is_level = (left.height - right.height).abs() < SAME_HEIGHT;
        if !is_level {
            return false;
        }
        let differs = |other: &&Sample| (other.height - left.height).abs() > SAME_HEIGHT;
        let before = self.samples[..index].iter().rev().find(differs);
        let after = self.samples[index..].iter().find(differs);
        let is_far = |other: &Sample| (other.x - left.x).abs() > ISOLATION * (right.x - left.x);
        (before.is_some() || after.is_some()) && before.is_none_or(is_far) && after.is_none_or(is_far)
    }

    /// The next place to probe beyond the samples, on either side.
    fn next_outside(&self) -> Option<f64> {
        let [first, second] = *self.samples.first_chunk()?;
        let [last_but_one, last] = *self.samples.last_chunk()?;
        self.step_towards(self.range.low, second, first)
            .or_else(|| self.step_towards(self.range.high, last_but_one, last))
    }

    /// A place further out, while the function is clearly rising towards an infinite end, or has not fallen far.
    fn step_towards(&self, end: f64, inner: Sample, outer: Sample) -> Option<f64> {
        let fall = inner.height - outer.height;
        let is_rising = fall < -1.0;
        let is_steep_but_high = fall > 4.0 && outer.height > self.top - DEPTH - 4.0;
        let x = outer.x + 2.0 * (outer.x - inner.x);
        if end.is_infinite() && (is_rising || is_steep_but_high) && x.abs() < FARTHEST { Some(x) } else { None }
    }

    /// The most that the log can reach in a gap: where the chords from either side cross.
    fn ceiling(&self, gap: usize) -> f64 {
        let left = self.samples[gap];
        let right = self.samples[gap + 1];
        let over_right = self.sample_before(gap).and_then(|outer| clearance(outer, left, right));
        let over_left = self.sample_after(gap).and_then(|outer| clearance(outer, right, left));
        let crossing = match (over_left, over_right) {
            (Some(over_left), Some(over_right)) => {
                left.height + (right.height + over_right - left.height) * (over_left / (over_left + over_right))
            }
            (Some(over_left), None) => left.height + over_left,
            (None, Some(over_right)) => right.height + over_right,
            (None, None) => LN_ZERO,
        };
        crossing.max(left.height).max(right.height)
    }

    /// The next place to probe among the samples: in the gap that has room for the highest unseen hump.
    fn next_inside(&self) -> Option<f64> {
        let size = self.top.abs();
        let headroom = if size < HUGE { HEADROOM + 1e-14 * size } else { 1e-3 * size };
        let mut best = None;
        let mut highest = self.top - 2.0 * DEPTH;
        for (gap, ends) in self.samples.windows(2).enumerate() {
            let ceiling = self.ceiling(gap);
            if ceiling > highest && ceiling > ends[0].height.max(ends[1].height) + headroom {
                let x = self.split(gap);
                if ends[0].x < x && x < ends[1].x {
                    best = Some(x);
                    highest = ceiling;
                }
            }
        }
        best
    }

    /// The middle of a gap. One that dwarfs the gap beside its higher end is halved in logs, measured from that end.
    fn split(&self, gap: usize) -> f64 {
        let left = self.samples[gap];
        let right = self.samples[gap + 1];
        let from = |near: Sample, far: Sample, outer: Option<Sample>| {
            let width = far.x - near.x;
            let next_width = outer.map_or(width, |outer| outer.x - near.x);
            near.x + width * (next_width / width).abs().sqrt().min(0.5)
        };
        if left.height > right.height {
            from(left, right, self.sample_before(gap))
        } else {
            from(right, left, self.sample_after(gap))
        }
    }

    /// Whether each gap may hold mass that counts.
    fn live_gaps(&self) -> Vec<bool> {
        let ln_widths: Vec<f64> = self.samples.windows(2).map(|ends| (ends[1].x - ends[0].x).ln()).collect();
        let gaps = 0..ln_widths.len();
        let ln_least_mass = |gap: usize| self.samples[gap].height.min(self.samples[gap + 1].height) + ln_widths[gap];
        let ln_negligible = gaps.clone().map(ln_least_mass).fold(LN_ZERO, f64::max) - DEPTH;
        gaps.map(|gap| self.ceiling(gap) >= (ln_negligible - ln_widths[gap]).min(self.top - NEAR_THE_TOP)).collect()
    }

    /// Cuts for an adaptive integral: none where there is no mass, and few on a plain hump.
    pub fn hints(&self) -> Hints {
        let live = self.live_gaps();
        // On a normal hump, this is how many sds the sample lies from the top.
        let z_score = |index: usize| (2.0 * (self.top - self.samples[index].height)).sqrt();
        let mut breaks = Vec::new();
        let mut sds_since_cut = 0.0;
        for (index, sample) in self.samples.iter().enumerate() {
            let is_live_before = index > 0 && live[index - 1];
            let is_live_after = index < live.len() && live[index];
            let sds_ahead = if is_live_after { (z_score(index + 1) - z_score(index)).abs() } else { 0.0 };
            let is_spare =
                self.is_plain && is_live_before && is_live_after && sds_since_cut + sds_ahead < SDS_BETWEEN_CUTS;
            if (is_live_before || is_live_after) && !is_spare {
                breaks.push(sample.x);
                sds_since_cut = 0.0;
            }
            sds_since_cut += sds_ahead;
        }
        Hints { breaks, foci: self.foci.clone() }
    }

    /// Infinite values among finite ones are poles. With no finite log among the samples, the integral is infinite too.
    pub fn is_infinite(&self) -> bool {
        self.top == LN_ZERO && self.samples.iter().any(|sample| (self.ln_f)(sample.x) == f64::INFINITY)
    }

    pub fn integral(&self, slack: f64) -> Result<Integral, Failure> {
        adaptive::attempt_within(self.ln_f, self.range, &self.hints(), slack, MOST_SPLITS)
    }

    /// `None` where there is a kink or a focus among the mass.
    fn by_trapezoid(&self, tolerance: f64) -> Option<Area> {
        let live = self.live_gaps();
        let first = live.iter().position(|&is_live| is_live)?;
        let last = live.iter().rposition(|&is_live| is_live)? + 1;
        let span = Interval::new(self.samples[first].x, self.samples[last].x);
        if self.foci.iter().chain(&self.kinks).any(|&x| span.contains(x) && self.is_interior(x)) {
            return None;
        }
        steps::area(self.ln_f, self.range, &self.samples[first..=last], tolerance)
    }

    /// `slack` is that of an adaptive integral.
    pub fn area(&self, slack: f64) -> Area {
        if self.top.is_finite() && self.top.abs() >= HUGE {
            return Area { ln: self.top, error: 1.0 };
        }
        // No rule can do better than the rounding of the log itself.
        let slack = if self.top.is_finite() { slack.max(1e-7 * self.top.abs()) } else { slack };
        if let Some(area) = self.by_trapezoid(2e-7 * slack) {
            return area;
        }
        match self.integral(slack) {
            Ok(integral) => Area { ln: integral.ln_total, error: integral.error.min(1e10) },
            Err(Failure::Infinite) => Area::exact(f64::INFINITY),
            Err(_) => Area::exact(LN_ZERO),
        }
    }
}
