//! The modes and troughs of a density that is known only by its values.

use super::{Dist, Tail};
use crate::math::adaptive::Sample;
use crate::math::piece::LnFunction;
use crate::math::{Interval, search};

/// A hump with less probability is not reported as a mode. Quadrature does not resolve such humps.
const LEAST_HUMP: f64 = 1e-9;
/// The noise in a log density that has a formula.
pub const LN_NOISE: f64 = 1e-9;
/// Log densities are cut off at this size. Far from the mass only the trend matters, and rounding can fake a hump.
pub const LN_REACH: f64 = 1e5;

#[derive(Clone, Default)]
pub struct Shape {
    pub modes: Vec<f64>,
    pub troughs: Vec<f64>,
}

impl Shape {
    /// The modes whose humps hold some probability, where `dist` is a part of the whole with this `weight`.
    pub fn notable_modes(&self, dist: &dyn Dist, weight: f64) -> Vec<f64> {
        let below: Vec<f64> = self.troughs.iter().map(|&trough| dist.rough_tail(Tail::Lower, trough)).collect();
        let is_notable = |mode: &f64| {
            let next = self.troughs.partition_point(|trough| trough < mode);
            let up_to_end = below.get(next).unwrap_or(&1.0);
            let up_to_start = if next == 0 { 0.0 } else { below[next - 1] };
            up_to_end - up_to_start > LEAST_HUMP / weight
        };
        self.modes.iter().copied().filter(is_notable).collect()
    }

    /// `samples` are ascending, and close enough that no hump falls between two.
    /// `corners` are places where an extreme may sit exactly.
    pub fn of(ln_density: LnFunction, samples: &[Sample], noise: f64, support: Interval, corners: &[f64]) -> Self {
        let profile = Profile { ln_density, samples, noise, support, corners };
        let mut shape = Self::default();
        let mut trend = Trend::Level;
        // Indices of the extreme samples since the trend last turned.
        let mut highest = 0;
        let mut lowest = 0;
        for (index, sample) in samples.iter().enumerate() {
            if sample.ln_f > samples[highest].ln_f {
                highest = index;
            }
            if sample.ln_f < samples[lowest].ln_f {
                lowest = index;
            }
            if trend != Trend::Falling && profile.is_clearly_above(&samples[highest], sample) {
                shape.modes.push(profile.refine(highest, Extreme::Mode));
                lowest = index;
                trend = Trend::Falling;
            } else if trend != Trend::Rising && profile.is_clearly_above(sample, &samples[lowest]) {
                if trend == Trend::Falling {
                    shape.troughs.push(profile.refine(lowest, Extreme::Trough));
                }
                highest = index;
                trend = Trend::Rising;
            }
        }
        if trend == Trend::Rising {
            shape.modes.push(profile.refine(highest, Extreme::Mode));
        }
        shape
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Level,
    Rising,
    Falling,
}

#[derive(Clone, Copy)]
enum Extreme {
    Mode,
    Trough,
}

/// A density and its samples, as `Shape::of` describes them.
struct Profile<'a> {
    ln_density: LnFunction<'a>,
    samples: &'a [Sample],
    noise: f64,
    support: Interval,
    corners: &'a [f64],
}

impl Profile<'_> {
    /// Changes smaller than the noise or than rounding make no hump.
    fn is_clearly_above(&self, high: &Sample, low: &Sample) -> bool {
        high.ln_f - low.ln_f > self.noise + 1e-13 * high.ln_f.abs().min(low.ln_f.abs())
    }

    /// The first and last index of the run of samples that are level with the one at `index`.
    fn level_run(&self, index: usize) -> (usize, usize) {
        let sample = &self.samples[index];
        let is_level = |other: &&Sample| !self.is_clearly_above(sample, other) && !self.is_clearly_above(other, sample);
        let before = self.samples[..index].iter().rev().take_while(is_level).count();
        let after = self.samples[index + 1..].iter().take_while(is_level).count();
        (index - before, index + after)
    }

    /// The exact place of the extreme that the sample at `index` is nearest to.
    fn refine(&self, index: usize, extreme: Extreme) -> f64 {
        let samples = self.samples;
        let (first, last) = self.level_run(index);
        let around = Interval::new(samples[first.saturating_sub(1)].x, samples[(last + 1).min(samples.len() - 1)].x);
        let depth = |x: f64| match extreme {
            Extreme::Mode => -(self.ln_density)(x),
            Extreme::Trough => (self.ln_density)(x),
        };
        let is_plateau = last > first + 1;
        let found = if is_plateau && samples[first].ln_f == samples[last].ln_f {
            samples[first].x.midpoint(samples[last].x)
        } else {
            search::minimum(&depth, around)
        };
        if first == 0 && self.support.low.is_finite() {
            return self.support.low;
        }
        if first > 0 && last + 1 == samples.len() && self.support.high.is_finite() {
            return self.support.high;
        }
        // A corner, or 0, is preferred to a searched place that does no better.
        let corners = if is_plateau { &[] } else { self.corners };
        let is_as_good = |x: f64| depth(x) <= depth(found) + 4.0 * f64::EPSILON * depth(found).abs().max(1.0);
        let exact = corners.iter().copied().chain([0.0]).find(|&x| around.contains(x) && is_as_good(x));
        search::polished_minimum(&depth, exact.unwrap_or(found), around)
    }
}
