//! `Model`: a likelihood, with the data reduced to sufficient statistics.

mod binomial;
mod normal;

use crate::dist::{Dist, Shared};
use crate::error::Result;
use crate::key::{Edit, Key, Settings};
use crate::math::Interval;
use crate::math::random::normal_quantile;
use crate::prior::{Family, Prior};
use crate::text::write::tidy;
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

impl Parameter {
    /// "θ, chance of success".
    pub fn label(self) -> String {
        format!("{}, {}", self.symbol, self.name)
    }
}

/// How much was observed, and the sum of the observations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Data {
    pub size: f64,
    pub total: f64,
}

/// The maximum likelihood estimate, and its standard error from the Fisher information there.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub standard_error: f64,
}

impl Estimate {
    /// The estimate ± z standard errors.
    pub fn wald(self, level: f64) -> Interval {
        Interval::around(self.value, -normal_quantile((1.0 - level) / 2.0) * self.standard_error)
    }
}

/// A confidence interval, and the name of its recipe.
pub type Confidence = (&'static str, Interval);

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

/// What every model can say of itself.
pub trait Model {
    /// The unknown that the scenario asks about.
    fn parameter(&self) -> Parameter;

    fn has_data(&self) -> bool;

    /// "7 successes in 10 trials".
    fn data_in_words(&self) -> String;

    /// "number of successes in 10 new trials".
    fn outcome_in_words(&self, size: f64) -> String;

    /// The sampling model, and the likelihood up to a constant, as formulas.
    fn formulas(&self) -> [String; 2];

    fn unknowns(self: Rc<Self>) -> Unknowns;
}

/// A model by the number of its unknowns, which decides how it can be solved.
pub enum Unknowns {
    One(Rc<dyn Single>),
}

/// A model with one unknown, whose data reduce to a size and a total.
pub trait Single: Model {
    fn data(&self) -> Data;

    /// The same model with other data. Counts need not be whole.
    fn with_data(&self, data: Data) -> Rc<dyn Single>;

    /// The edits that give a scenario these data.
    fn edits_for(&self, data: Data) -> Vec<Edit>;

    /// ln of the probability, or density, of the sufficient statistic, constants included.
    fn ln_likelihood(&self, parameter: f64) -> f64;

    /// The likelihood scaled to an area of 1. `None` without data.
    fn scaled_likelihood(&self) -> Option<Shared>;

    /// `None` without data.
    fn estimate(&self) -> Option<Estimate>;

    /// The usual confidence intervals, the best last. None without data.
    fn confidence(&self, level: f64) -> Vec<Confidence>;

    /// The distribution of the outcome of `size` observations, were the parameter known.
    /// The outcome is their total if they are counts, and otherwise their mean.
    fn sampling(&self, parameter: f64, size: f64) -> Shared;

    fn variance_split(&self, belief: &dyn Dist, size: f64) -> Option<VarianceSplit>;

    /// The update in closed form, where `prior` allows one.
    fn conjugate(&self, prior: &Prior) -> Option<Conjugate>;

    /// The predictive in closed form, where `belief` allows one.
    fn conjugate_predictive(&self, belief: &Prior, size: f64) -> Option<Shared>;

    /// The lines of algebra that turn a conjugate `prior` into the posterior's arguments.
    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String>;

    /// "10 trials".
    fn size_in_words(&self, size: f64) -> String;
}

impl Data {
    /// The data behind an `outcome` of the `sampling` distribution for `size` observations.
    pub fn of_outcome(sampling: &dyn Dist, size: f64, outcome: f64) -> Self {
        Self { size, total: if sampling.is_counts() { outcome } else { outcome * size } }
    }

    /// More or less of the same: another size with the same mean.
    pub fn resized(self, size: f64) -> Self {
        Self { size, total: if self.size > 0.0 { tidy(self.total / self.size * size) } else { 0.0 } }
    }
}
