//! A prior that is mixed, drawn, listed or given by a formula, as the tape needs it.

use crate::dist::DistRef;
use crate::math::adaptive::Hints;
use crate::math::{Interval, sorted_distinct};
use crate::prior::Prior;
use std::fmt;

#[derive(Clone)]
pub struct Shape {
    /// Cut to its unknown's range.
    pub dist: DistRef,
    /// Outside this it has no weight.
    pub range: Interval,
    /// For the slope by differences.
    step: f64,
}

impl Shape {
    /// The words that start such a prior.
    pub const KINDS: [&str; 5] = ["mix", "drawn", "formula", "discrete", "point"];

    /// `allowed` is the range that the unknown's uses leave it.
    pub fn new(prior: &Prior, allowed: Interval) -> Result<Self, String> {
        let Some(dist) = prior.dist(allowed)? else {
            return Err(
                "This formula’s area is infinite. For a level prior write flat, and for 1/x write gamma(0, 0)".into()
            );
        };
        let range = match prior {
            Prior::Drawn(points) => inked(points).within(allowed),
            _ => dist.support(),
        };
        let step = 1e-6 * dist.equal_tailed(0.5).width();
        Ok(Self { dist, range, step })
    }

    /// Of a listed value, ln of its probability.
    pub fn ln_density(&self, x: f64) -> f64 {
        if self.dist.is_discrete() { self.dist.ln_mass(x) } else { self.dist.ln_density(x) }
    }

    /// Where its density jumps, or a gap begins or ends, in ascending order.
    pub fn edges(&self) -> Vec<f64> {
        let Hints { breaks, foci } = self.dist.hints();
        let is_edge = |&x: &f64| {
            let [before, after] = [x - self.step, x + self.step].map(|side| self.ln_density(side));
            (before - after).abs() > 1e-3
        };
        sorted_distinct(breaks.into_iter().chain(foci).filter(|x| x.is_finite()).filter(is_edge).collect())
    }

    /// The derivative of `ln_density`. Any approximation leaves a sampler exact, since it only steers the proposals.
    pub fn slope(&self, x: f64) -> f64 {
        let room = (x - self.range.low).min(self.range.high - x);
        let step = self.step.max(1e-9 * x.abs()).min(1e-3 * room);
        let slope = (self.ln_density(x + step) - self.ln_density(x - step)) / (2.0 * step);
        if slope.is_finite() { slope } else { 0.0 }
    }
}

/// From the foot of a drawing's first rise to the foot of its last.
fn inked(points: &[(f64, f64)]) -> Interval {
    let raised = points.windows(2).filter(|pair| pair.iter().any(|&(_, height)| height > 0.0));
    Interval::spanning(raised.flatten().map(|&(x, _)| x))
}

impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Shape on {:?}", self.range)
    }
}
