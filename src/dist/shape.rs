//! The modes and troughs of a density that is known only by its values.

use super::{Dist, Tail};
use crate::math::{Interval, search};

/// A hump with less probability is not reported as a mode. Quadrature does not resolve such humps.
const LEAST_HUMP: f64 = 1e-9;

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
            below.get(next).unwrap_or(&1.0) - below.get(next.wrapping_sub(1)).unwrap_or(&0.0) > LEAST_HUMP / weight
        };
        self.modes.iter().copied().filter(is_notable).collect()
    }

    /// `samples` are ascending (x, ln density), close enough that no hump falls between two.
    /// `corners` are places where an extreme may sit exactly.
    pub fn of(
        ln_density: &dyn Fn(f64) -> f64,
        samples: &[(f64, f64)],
        noise: f64,
        support: Interval,
        corners: &[f64],
    ) -> Self {
        // Changes smaller than `noise` or than rounding make no hump.
        let clearly = |high: f64, low: f64| high - low > noise + 1e-13 * high.abs().min(low.abs());
        let refine = |index: usize, sign: f64| {
            let height = samples[index].1;
            let is_level = |other: &&(f64, f64)| !clearly(height, other.1) && !clearly(other.1, height);
            let first = index - samples[..index].iter().rev().take_while(is_level).count();
            let last = index + samples[index + 1..].iter().take_while(is_level).count();
            let edge = if first == 0 {
                support.low
            } else if last + 1 == samples.len() {
                support.high
            } else {
                f64::NAN
            };
            let around = Interval::new(samples[first.max(1) - 1].0, samples[(last + 1).min(samples.len() - 1)].0);
            let depth = |x: f64| -sign * ln_density(x);
            let found = if last > first + 1 && samples[first].1 == samples[last].1 {
                samples[first].0.midpoint(samples[last].0)
            } else {
                search::minimum(&depth, around)
            };
            let exact = corners
                .iter()
                .copied()
                .filter(|&corner| around.contains(corner) && last <= first + 1)
                .chain([0.0].into_iter().filter(|&zero| around.contains(zero)));
            let is_as_good = |x: &f64| depth(*x) <= depth(found) + 4.0 * f64::EPSILON * depth(found).abs().max(1.0);
            if edge.is_finite() {
                return edge;
            }
            search::polished_minimum(&depth, exact.into_iter().find(is_as_good).unwrap_or(found), around)
        };
        let mut shape = Self::default();
        let (mut highest, mut lowest, mut rising) = (0, 0, None);
        for (index, &(_, height)) in samples.iter().enumerate() {
            if height > samples[highest].1 {
                highest = index;
            }
            if height < samples[lowest].1 {
                lowest = index;
            }
            if rising != Some(false) && clearly(samples[highest].1, height) {
                shape.modes.push(refine(highest, 1.0));
                (lowest, rising) = (index, Some(false));
            } else if rising != Some(true) && clearly(height, samples[lowest].1) {
                shape.troughs.extend(rising.map(|_| refine(lowest, -1.0)));
                (highest, rising) = (index, Some(true));
            }
        }
        shape.modes.extend((rising == Some(true)).then(|| refine(highest, 1.0)));
        shape
    }
}
