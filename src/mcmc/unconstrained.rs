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
    let [above, below] = [(x - low, low), (high - x, high)]
        .map(|(gap, end)| if end.is_finite() { gap.max(1e-300).max(4.0 * f64::EPSILON * end.abs()).ln() } else { 0.0 });
    if low.is_finite() || high.is_finite() { above - below } else { x }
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
        let one = |(&range, &u): (&Interval, &f64)| {
            let (x, derivative) = constrain(range, u);
            jacobian *= derivative;
            x
        };
        (self.ranges.iter().zip(position).map(one).collect(), jacobian)
    }

    pub fn quantities(&self, position: &[f64]) -> Vec<f64> {
        self.constrained.quantities(&self.constrain_all(position).0)
    }

    /// The inverse of `quantities`.
    pub fn position(&self, quantities: &[f64]) -> Vec<f64> {
        let coordinates = self.constrained.coordinates(quantities).into_iter();
        coordinates.enumerate().map(|(index, x)| self.unconstrain(index, x)).collect()
    }

    /// Of the constrained coordinate.
    pub fn conditional(&self, index: usize, position: &[f64]) -> Option<DistRef> {
        self.constrained.conditional(index, &self.constrain_all(position).0)
    }

    /// ln p(x(u)) + ln |dx / du|.
    pub fn ln_density(&self, position: &[f64]) -> f64 {
        self.evaluations.set(self.evaluations.get().wrapping_add(1));
        let (x, jacobian) = self.constrain_all(position);
        let ln_density = self.constrained.ln_density(&x) + jacobian.ln();
        // Rounding onto a pole must not trap the chain there.
        if ln_density < f64::INFINITY { ln_density } else { f64::NEG_INFINITY }
    }

    /// Of `ln_density`: by the chain rule where the target has a gradient, and else by central differences.
    pub fn gradient(&self, position: &[f64]) -> Vec<f64> {
        let Some(mut gradient) = self.constrained.gradient(&self.constrain_all(position).0) else {
            let difference = |index: usize| {
                let step = 1e-4 * self.scales[index];
                let [before, after] =
                    [-step, step].map(|shift| self.ln_density(&replaced(position, index, &[position[index] + shift])));
                (after - before) / (2.0 * step)
            };
            return (0..position.len()).map(difference).collect();
        };
        self.evaluations.set(self.evaluations.get().wrapping_add(1));
        for ((slope, &range), &u) in gradient.iter_mut().zip(&self.ranges).zip(position) {
            if range != Interval::REAL {
                let of_jacobian = if range.is_finite() { -(u / 2.0).tanh() } else { (range.low + range.high).signum() };
                *slope = *slope * constrain(range, u).1 + of_jacobian;
            }
        }
        gradient
    }
}
