//! A target with its bounds transformed away, and the Jacobian of that transform.

use super::Target;
use crate::dist::DistRef;
use crate::math::{Interval, replaced};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone)]
pub struct UnconstrainedTarget {
    pub constrained: Rc<dyn Target>,
    ranges: Vec<Interval>,
    /// The length of a unit step in each unconstrained coordinate.
    pub scales: Vec<f64>,

    pub evaluations: Cell<u32>,
}

/// The constrained value for an unconstrained one, and its derivative: a logistic between two bounds, an exponential from one.
pub fn constrain(range: Interval, u: f64) -> (f64, f64) {
    match (range.low > f64::NEG_INFINITY, range.high < f64::INFINITY) {
        (false, false) => (u, 1.0),
        (true, true) => {
            let odds = (-u.abs()).exp();
            let gap = (range.high - range.low) * odds / (1.0 + odds);
            (if u < 0.0 { range.low + gap } else { range.high - gap }, gap / (1.0 + odds))
        }
        (true, false) => {
            let gap = u.exp();
            (range.low + gap, gap)
        }
        (false, true) => {
            let gap = (-u).exp();
            (range.high - gap, gap)
        }
    }
}

/// The inverse of `constrain`, kept finite at and past the bounds.
pub fn unconstrain(Interval { low, high }: Interval, x: f64) -> f64 {
    let ln_gap = |gap: f64, end: f64| {
        if end.is_finite() { gap.max(1e-300).max(4.0 * f64::EPSILON * end.abs()).ln() } else { 0.0 }
    };
    if low.is_finite() || high.is_finite() { ln_gap(x - low, low) - ln_gap(high - x, high) } else { x }
}

/// d/du of ln |dx / du|, for a range with a bound. With only one, it is 1 from a lower bound and −1 from an upper.
fn slope_of_ln_jacobian(range: Interval, u: f64) -> f64 {
    if range.is_finite() { -(u / 2.0).tanh() } else { (range.low + range.high).signum() }
}

impl UnconstrainedTarget {
    pub fn new(constrained: Rc<dyn Target>) -> Self {
        let ranges = constrained.ranges();
        Self { constrained, scales: vec![1.0; ranges.len()], ranges, evaluations: Cell::new(0) }
    }

    pub fn dimension(&self) -> usize {
        self.ranges.len()
    }

    pub fn unconstrain(&self, index: usize, x: f64) -> f64 {
        unconstrain(self.ranges[index], x)
    }

    /// The constrained point, and the determinant of the Jacobian there.
    fn constrain_all(&self, position: &[f64]) -> (Vec<f64>, f64) {
        let mut jacobian = 1.0;
        let mut point = Vec::with_capacity(position.len());
        for (&range, &u) in self.ranges.iter().zip(position) {
            let (x, derivative) = constrain(range, u);
            point.push(x);
            jacobian *= derivative;
        }
        (point, jacobian)
    }

    fn constrained_point(&self, position: &[f64]) -> Vec<f64> {
        let (point, _) = self.constrain_all(position);
        point
    }

    fn count_evaluation(&self) {
        self.evaluations.set(self.evaluations.get().wrapping_add(1));
    }

    pub fn quantities(&self, position: &[f64]) -> Vec<f64> {
        self.constrained.quantities(&self.constrained_point(position))
    }

    /// The inverse of `quantities`.
    pub fn position(&self, quantities: &[f64]) -> Vec<f64> {
        let coordinates = self.constrained.coordinates(quantities).into_iter();
        coordinates.enumerate().map(|(index, x)| self.unconstrain(index, x)).collect()
    }

    /// Of the constrained coordinate.
    pub fn conditional(&self, index: usize, position: &[f64]) -> Option<DistRef> {
        self.constrained.conditional(index, &self.constrained_point(position))
    }

    /// ln p(x(u)) + ln |dx / du|.
    pub fn ln_density(&self, position: &[f64]) -> f64 {
        self.count_evaluation();
        let (x, jacobian) = self.constrain_all(position);
        let ln_density = self.constrained.ln_density(&x) + jacobian.ln();
        // Rounding onto a pole must not trap the chain there.
        if ln_density < f64::INFINITY { ln_density } else { f64::NEG_INFINITY }
    }

    /// Of `ln_density`: by the chain rule where the target has a gradient, and else by central differences.
    pub fn gradient(&self, position: &[f64]) -> Vec<f64> {
        let Some(mut gradient) = self.constrained.gradient(&self.constrained_point(position)) else {
            return (0..position.len()).map(|index| self.central_difference(position, index)).collect();
        };
        self.count_evaluation();
        for ((slope, &range), &u) in gradient.iter_mut().zip(&self.ranges).zip(position) {
            if range != Interval::REAL {
                let (_, derivative) = constrain(range, u);
                *slope = *slope * derivative + slope_of_ln_jacobian(range, u);
            }
        }
        gradient
    }

    fn central_difference(&self, position: &[f64], index: usize) -> f64 {
        let step = 1e-4 * self.scales[index];
        let shifted = |shift: f64| self.ln_density(&replaced(position, index, &[position[index] + shift]));
        let before = shifted(-step);
        let after = shifted(step);
        (after - before) / (2.0 * step)
    }
}
