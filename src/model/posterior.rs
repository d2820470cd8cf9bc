//! `Posterior`: the joint distribution of a model's quantities. With no data, it is the prior.

use super::{Marginal, Weights};
use crate::dist::DistRef;
use crate::error::Result;
use crate::math::Interval;
use crate::math::random::Random;
use crate::mcmc::{Diagnostics, Target};
use crate::prior::Prior;
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Exact,
    Quadrature,
    Mcmc,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Quadrature => "quadrature",
            Self::Mcmc => "mcmc",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// Multiplies the error that nested integrals are allowed.
    pub slack: f64,
    /// For methods that draw.
    pub seed: u64,
}

/// Predictive variance = E[Var(outcome | parameters)] + Var(E[outcome | parameters]).
#[derive(Clone, Copy, Debug)]
pub struct VarianceSplit {
    pub sampling: f64,
    pub parameter: f64,
}

pub type PosteriorRef = Rc<dyn Posterior>;

pub trait Posterior {
    fn marginal(&self, quantity: usize) -> Result<Marginal>;
    /// Of all the quantities.
    fn draw(&self, random: &mut Random) -> Vec<f64>;
    /// `None` under an improper prior.
    fn ln_evidence(&self) -> Option<f64>;
    /// The joint density, for a sampler to explore.
    fn target(&self, centred: bool) -> Rc<dyn Target>;

    /// Of the outcome of `size` future observations.
    fn predictive(&self, size: f64) -> Result<DistRef>;
    fn variance_split(&self, size: f64) -> Option<VarianceSplit>;
    /// One best guess at the parameters that the future depends on, in words, and the outcome were it true.
    fn plug_in(&self, size: f64) -> (String, DistRef);

    /// The same distribution as priors for more data, where it can be stated so.
    fn as_priors(&self) -> Option<Vec<Prior>> {
        None
    }

    /// Where the posterior mean is a weighted average of the prior's and the data's.
    fn weights(&self) -> Option<Weights> {
        None
    }

    fn diagnostics(&self, _quantity: usize) -> Option<Diagnostics> {
        None
    }

    /// A quantity's median and equal-tailed interval, well enough to draw.
    fn outline(&self, quantity: usize, level: f64) -> Option<(f64, Interval)> {
        self.marginal(quantity).ok().map(|it| (it.dist.median(), it.dist.equal_tailed(level)))
    }

    /// The same for the height of the model's `Display::Curve`.
    fn fitted(&self, _x: f64, _level: f64) -> Option<(f64, Interval)> {
        None
    }
}
