//! `Sampled`: a model whose posterior is found by MCMC. `Target`: what a sampler needs of any posterior.

use super::{Model, Parameter};
use crate::dist::{DistRef, Kernel};
use crate::math::Interval;
use crate::math::random::Random;
use std::rc::Rc;

pub trait Target {
    /// The range of each coordinate.
    fn ranges(&self) -> Vec<Interval>;

    /// Up to a constant.
    fn ln_density(&self, x: &[f64]) -> f64;

    /// Fills in the gradient of `ln_density`. Returns `false` where there is no formula for it.
    fn gradient(&self, _x: &[f64], _gradient: &mut [f64]) -> bool {
        false
    }

    /// One coordinate's distribution given the rest, where that has a closed form.
    fn conditional(&self, _index: usize, _x: &[f64]) -> Option<DistRef> {
        None
    }

    /// Appends the quantities that are reported for a point.
    fn report(&self, x: &[f64], quantities: &mut Vec<f64>) {
        quantities.extend_from_slice(x);
    }

    /// The point behind some reported quantities.
    fn locate(&self, quantities: &[f64]) -> Vec<f64> {
        quantities[..self.ranges().len()].to_vec()
    }
}

/// The data as points, for a picture of the fit.
pub struct Observed {
    pub axes: [&'static str; 2],
    /// (x, value, standard error).
    pub points: Vec<(f64, f64, f64)>,
    /// Whether the model has a value at every x, rather than only at these.
    pub is_curve: bool,
}

/// The first two quantities are the two that have priors.
pub trait Sampled: Model {
    /// Each as (its name in a link, what it is).
    fn quantities(&self) -> Vec<(String, Parameter)>;

    /// The quantity that the scenario asks about.
    fn focus(&self) -> usize;

    /// That quantity from the first two, `x` and `y`, as R and Python both read it.
    fn focus_code(&self) -> String;

    /// Whether it can be written in a centred and a non-centred form.
    fn has_forms(&self) -> bool;

    fn target(self: Rc<Self>, priors: [Kernel; 2], centred: bool) -> Rc<dyn Target>;

    /// A rough (centre, width) of the likelihood, for each of the first two quantities.
    fn guess(&self) -> [(f64, f64); 2];

    /// All the quantities, drawn given the first two and no data.
    fn complete(&self, first: f64, second: f64, random: &mut Random) -> Vec<f64>;

    /// How the likelihood falls in the tails of the first or second quantity, which decides what is finite.
    fn envelope(&self, index: usize, other_is_proper: bool) -> Kernel;

    /// How many of a later quantity's moments exist, up to 2. `second` is the second quantity's prior.
    fn moments_of_rest(&self, second: &Kernel) -> usize;

    /// The distribution of the outcome of `size` more observations, were the quantities known.
    fn sampling(&self, quantities: &[f64], size: f64) -> DistRef;

    fn observed(&self) -> Observed;

    /// What the quantities expect at an x of `observed`.
    fn expected(&self, quantities: &[f64], x: f64) -> f64;
}

/// The slope of a prior's log density, by a central difference that stays inside its support.
pub fn prior_slope(prior: &Kernel, x: f64, width: f64) -> f64 {
    let step = 1e-5 * width.min(x - prior.support.low).min(prior.support.high - x);
    let slope = ((prior.ln_f)(x + step) - (prior.ln_f)(x - step)) / ((x + step) - (x - step));
    if slope.is_finite() { slope } else { 0.0 }
}
