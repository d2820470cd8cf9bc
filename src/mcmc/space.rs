//! A target with its bounds transformed away, and the Jacobian that pays for that.

use crate::math::Interval;
use crate::model::Target;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone)]
pub struct UnconstrainedTarget {
    pub target: Rc<dyn Target>,
    ranges: Vec<Interval>,
    /// The length of a unit step in each free coordinate.
    pub scales: Vec<f64>,
    /// How far a unit step in the second coordinate also moves the first.
    pub shear: f64,
    pub evaluations: Cell<u32>,
}

/// The bounded value for a free one, and its derivative: a logistic between two bounds, an exponential from one.
#[inline(always)]
fn bounded(range: Interval, free: f64) -> (f64, f64) {
    match (range.low > f64::NEG_INFINITY, range.high < f64::INFINITY) {
        (false, false) => (free, 1.0),
        (true, true) => {
            let odds = (-free.abs()).exp();
            let gap = (range.high - range.low) * odds / (1.0 + odds);
            (if free < 0.0 { range.low + gap } else { range.high - gap }, gap / (1.0 + odds))
        }
        (true, false) => {
            let gap = free.exp();
            (range.low + gap, gap)
        }
        (false, true) => {
            let gap = (-free).exp();
            (range.high - gap, gap)
        }
    }
}

impl UnconstrainedTarget {
    pub fn new(target: Rc<dyn Target>) -> Self {
        let ranges = target.ranges();
        Self { target, scales: vec![1.0; ranges.len()], ranges, shear: 0.0, evaluations: Cell::new(0) }
    }

    pub fn dimension(&self) -> usize {
        self.ranges.len()
    }

    /// The free value for a bounded one, kept finite at and past the bounds.
    pub fn free(&self, index: usize, x: f64) -> f64 {
        let Interval { low, high } = self.ranges[index];
        let [above, below] = [(x - low, low), (high - x, high)].map(|(gap, end)| {
            if end.is_finite() { gap.max(1e-300).max(4.0 * f64::EPSILON * end.abs()).ln() } else { 0.0 }
        });
        if low.is_finite() || high.is_finite() { above - below } else { x }
    }

    /// The free position behind some reported quantities.
    pub fn freed(&self, quantities: &[f64]) -> Vec<f64> {
        self.target.locate(quantities).into_iter().enumerate().map(|(index, x)| self.free(index, x)).collect::<Vec<_>>()
    }

    /// Of the free coordinates. Writes the target's own into `position`.
    #[inline(always)]
    pub fn ln_density(&self, free: &[f64], position: &mut [f64]) -> f64 {
        self.evaluations.set(self.evaluations.get().wrapping_add(1));
        let (ranges, mut jacobian, mut index) = (self.ranges.as_slice(), 1.0, 0);
        while index < free.len() {
            let (x, stretch) = bounded(ranges[index], free[index]);
            (position[index], jacobian, index) = (x, jacobian * stretch, index + 1);
        }
        let ln_density = self.target.ln_density(position) + if jacobian == 1.0 { 0.0 } else { jacobian.ln() };
        // Rounding onto a pole must not trap the chain there.
        if ln_density < f64::INFINITY { ln_density } else { f64::NEG_INFINITY }
    }

    /// Fills in the gradient of `ln_density`, and `position`.
    pub fn gradient(&self, free: &mut [f64], position: &mut [f64], gradient: &mut [f64]) {
        (0..free.len()).for_each(|index| position[index] = bounded(self.ranges[index], free[index]).0);
        let has_formula = self.target.gradient(position, gradient);
        self.evaluations.set(self.evaluations.get().wrapping_add(has_formula.into()));
        for index in 0..free.len() {
            let (range, here) = (self.ranges[index], free[index]);
            if has_formula && range != Interval::REAL {
                let of_jacobian =
                    if range.is_finite() { -(here / 2.0).tanh() } else { (range.low + range.high).signum() };
                gradient[index] = gradient[index] * bounded(range, here).1 + of_jacobian;
            } else if !has_formula {
                let step = 1e-4 * self.scales[index];
                let [before, after] = [-step, step].map(|shift| {
                    free[index] = here + shift;
                    self.ln_density(free, position)
                });
                (free[index], position[index], gradient[index]) =
                    (here, bounded(range, here).0, (after - before) / (2.0 * step));
            }
        }
    }
}
