//! Posteriors of two unknowns, x and y, by quadrature within quadrature.
//!
//! The density of a marginal or a derived quantity is the posterior's integral along a line. `survey` finds the humps
//! on a line, `plane` integrates along it, and `curve` turns a family of such integrals into a distribution.

mod bell;
mod blurred;
mod chance;
mod curve;
mod factor;
mod hierarchical;
mod joint;
mod location_scale;
mod logistic;
mod moments;
mod normal;
mod plane;
mod rows;
mod slice;
mod steps;
mod survey;
mod tabulated;

pub use bell::Bell;
pub use factor::Factor;
pub use hierarchical::Hierarchical;
pub use joint::Joint;
pub use logistic::Logistic;
pub use normal::NormalUnknown;
pub use plane::{Likelihood, Line, Section};

use crate::dist::DistRef;
use crate::math::Interval;

/// The axes: where each unknown stands in a point, and in a pair of priors or marginals.
const X: usize = 0;
const Y: usize = 1;

pub struct Prediction {
    pub dist: DistRef,
    /// E[Var] and Var[E] of the outcome given the unknowns, where both exist.
    pub variance_split: Option<[f64; 2]>,
}

/// A median and an equal-tailed interval, good enough to draw.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub median: f64,
    pub interval: Interval,
}

impl Band {
    /// Of equally likely values, of which there must be some.
    fn of(mut values: Vec<f64>, level: f64) -> Self {
        let [low, median, high] = [(1.0 - level) / 2.0, 0.5, (1.0 + level) / 2.0].map(|p| {
            let rank = ((p * values.len() as f64) as usize).min(values.len() - 1);
            let (_, value, _) = values.select_nth_unstable_by(rank, f64::total_cmp);
            *value
        });
        Self { median, interval: Interval::new(low, high) }
    }
}
