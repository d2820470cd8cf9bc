//! Random-walk Metropolis (Metropolis and others, 1953).

use super::{Chain, Target, Transition};
use crate::math::Interval;
use std::rc::Rc;

/// A target that keeps its bounds, as the textbook's walk does: a proposal past one has no density, and is rejected.
/// The ratio is then that of two heights on the posterior's own curve.
pub struct OnItsOwnScale(pub Rc<dyn Target>);

impl Target for OnItsOwnScale {
    fn ranges(&self) -> Vec<Interval> {
        vec![Interval::REAL; self.0.ranges().len()]
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        let is_inside = self.0.ranges().iter().zip(x).all(|(range, &x)| range.low < x && x < range.high);
        if is_inside { self.0.ln_density(x) } else { f64::NEG_INFINITY }
    }

    fn quantities(&self, x: &[f64]) -> Vec<f64> {
        self.0.quantities(x)
    }

    fn coordinates(&self, quantities: &[f64]) -> Vec<f64> {
        self.0.coordinates(quantities)
    }
}

impl Chain {
    /// Proposes θ* ~ Normal(θ, step size), and accepts it with probability min(1, p(θ*) / p(θ)).
    pub(super) fn metropolis(&mut self) -> Transition {
        let jump = |(x, scale): (&f64, &f64)| x + self.step_size * scale * self.random.normal();
        let proposal: Vec<f64> = self.position.iter().zip(&self.target.scales).map(jump).collect();
        let ln_density = self.target.ln_density(&proposal);
        self.accept_or_reject(vec![proposal], ln_density, ln_density - self.ln_density)
    }
}
