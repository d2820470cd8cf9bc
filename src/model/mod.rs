//! `Model`: a likelihood, with the data reduced to sufficient statistics.

mod binomial;
mod normal;

use crate::dist::{Dist, Shared};
use crate::error::Result;
use crate::key::{Key, Settings};
use crate::math::Interval;
use crate::prior::{Family, Prior};
use std::rc::Rc;

pub static MODELS: [&Spec; 2] = [&binomial::SPEC, &normal::SPEC];

/// How a model appears in a scenario.
pub struct Spec {
    pub name: &'static str,
    pub label: &'static str,
    pub prior: &'static Key,
    /// The families on offer, the conjugate one first.
    pub families: &'static [&'static Family],
    /// Known quantities that are not data.
    pub constants: &'static [&'static Key],
    pub summaries: &'static [&'static Key],
    /// Two summaries, of which the first cannot exceed the second.
    pub part_of_whole: Option<[&'static Key; 2]>,
    /// The data one by one. Where given, they stand in for the summaries.
    pub values: &'static Key,
    /// The summaries of some values, in the order of `summaries`.
    pub summarise: fn(&[f64]) -> Vec<f64>,
    pub future: &'static Key,
    pub build: fn(&Settings) -> Result<Rc<dyn Model>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub symbol: &'static str,
    pub name: &'static str,
    pub range: Interval,
}

/// How much was observed, and what came of it: a total for counts, a mean for measurements.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Data {
    pub size: f64,
    pub outcome: f64,
}

/// The maximum likelihood estimate, and its standard error from the Fisher information there.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub standard_error: f64,
}

/// The posterior mean as `prior` × prior mean + `data` × MLE.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub prior: f64,
    pub data: f64,
    /// The size of data that would count as much as the prior does.
    pub worth: f64,
}

impl Weights {
    pub fn of(worth: f64, size: f64) -> Self {
        Self { prior: worth / (worth + size), data: size / (worth + size), worth }
    }
}

pub struct Conjugate {
    pub posterior: Prior,
    /// `None` under an improper prior.
    pub ln_evidence: Option<f64>,
    pub weights: Weights,
}

/// Predictive variance = E[Var(outcome | parameter)] + Var(E[outcome | parameter]).
#[derive(Clone, Copy, Debug)]
pub struct VarianceSplit {
    pub sampling: f64,
    pub parameter: f64,
}

pub trait Model {
    fn parameter(&self) -> Parameter;

    fn data(&self) -> Data;

    /// ln of the probability, or density, of the sufficient statistic, constants included.
    fn ln_likelihood(&self, parameter: f64) -> f64;

    /// The likelihood scaled to an area of 1. `None` without data.
    fn scaled_likelihood(&self) -> Option<Shared>;

    /// `None` without data.
    fn estimate(&self) -> Option<Estimate>;

    /// The distribution of the outcome of `size` more observations, were the parameter known.
    fn sampling(&self, parameter: f64, size: f64) -> Shared;

    fn variance_split(&self, belief: &dyn Dist, size: f64) -> Option<VarianceSplit>;

    /// The update in closed form, where `prior` allows one.
    fn conjugate(&self, prior: &Prior) -> Option<Conjugate>;

    /// The predictive in closed form, where `belief` allows one.
    fn conjugate_predictive(&self, belief: &Prior, size: f64) -> Option<Shared>;

    /// "10 trials".
    fn size_in_words(&self, size: f64) -> String;

    /// "7 successes in 10 trials".
    fn data_in_words(&self) -> String;

    /// "successes in the next 10 trials".
    fn outcome_in_words(&self, size: f64) -> String;

    /// The sampling model, and the likelihood up to a constant, as formulas.
    fn formulas(&self) -> [String; 2];

    /// The lines of algebra that turn a conjugate `prior` into the posterior's arguments.
    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String>;
}
