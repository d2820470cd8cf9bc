//! `Posterior`: the joint distribution of a model's quantities. With no data, it is the prior.

use super::{Marginal, Weights};
use crate::bivariate::Band;
use crate::dist::DistRef;
use crate::error::Result;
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
pub enum Accuracy {
    Full,
    /// For a frame in a drag: nested integrals need only the digits that are shown.
    Rough,
}

impl Accuracy {
    /// Multiplies the error that is allowed.
    pub fn slack(self) -> f64 {
        if self == Self::Rough { 1000.0 } else { 1.0 }
    }
}

/// Predictive variance = E[Var(outcome | parameters)] + Var(E[outcome | parameters]).
#[derive(Clone, Copy, Debug)]
pub struct VarianceSplit {
    pub sampling: f64,
    pub parameter: f64,
}

pub struct PlugIn {
    /// Each quantity, and its value as text.
    pub assumed: Vec<(usize, String)>,
    pub outcome: DistRef,
}

pub type PosteriorRef = Rc<dyn Posterior>;

pub trait Posterior {
    fn marginal(&self, quantity: usize) -> Result<Marginal>;
    /// Of all the quantities.
    fn draw(&self, random: &mut Random) -> Vec<f64>;
    /// Up to this many draws, which change as little as they can when the posterior does.
    fn draws(&self, count: usize) -> Vec<Vec<f64>> {
        let mut random = Random::new(0, 0);
        (0..count).map(|_| self.draw(&mut random)).collect()
    }

    /// How it was found, where the model is a text.
    fn fit(&self) -> Option<&crate::language::fit::Fit> {
        None
    }

    /// Where it comes from chains.
    fn diagnostics(&self, _quantity: usize) -> Option<Diagnostics> {
        None
    }

    /// The likelihood of a model's only unknown, with an area of 1.
    fn scaled_likelihood(&self, _quantity: usize) -> Option<DistRef> {
        None
    }

    /// As the next `prior`, where that is no `Prior`.
    fn text(&self) -> Option<String> {
        None
    }

    /// `None` under an improper prior.
    fn ln_evidence(&self) -> Option<f64>;
    /// ln of the evidence over the likelihood at `null`, where taking one from the other would lose its digits.
    fn ln_bayes_factor(&self, _null: f64) -> Option<f64> {
        None
    }

    /// The lines of algebra that turn a conjugate prior into it.
    fn algebra(&self) -> Vec<String> {
        Vec::new()
    }

    /// The joint density, for a sampler to explore. `None` where the unknown has separate values.
    fn target(&self, centred: bool) -> Option<Rc<dyn Target>>;

    /// Of the outcome of `size` future observations.
    fn predictive(&self, size: f64) -> Result<DistRef>;
    /// Of the mean of that outcome, where it rests on predictors.
    fn mean_outcome(&self) -> Option<DistRef> {
        None
    }
    fn variance_split(&self, _size: f64) -> Option<VarianceSplit> {
        None
    }
    /// One best guess at each quantity that the future depends on, and the outcome were they true.
    fn plug_in(&self, _size: f64) -> Option<PlugIn> {
        None
    }

    /// The same distribution as priors for more data, where it can be stated so.
    fn as_priors(&self) -> Option<Vec<Prior>> {
        None
    }

    /// Where the posterior mean is a weighted average of the prior's and the data's.
    fn weights(&self) -> Option<Weights> {
        None
    }

    /// The median and equal-tailed interval of each row of the model's `Picture::Forest`, well enough to draw.
    fn forest(&self, _level: f64) -> Option<Vec<Band>> {
        None
    }

    /// The same for the height of the model's `Picture::Curve` at each x.
    fn fitted(&self, _xs: &[f64], _level: f64) -> Option<Vec<Band>> {
        None
    }
}
