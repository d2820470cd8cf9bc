//! `Single`: a model with one unknown.

use super::{Model, VarianceSplit};
use crate::dist::{Dist, DistRef};
use crate::key::Edit;
use crate::math::Interval;
use crate::math::random::normal_quantile;
use crate::prior::Prior;
use crate::text::num;
use crate::text::write::tidy;
use std::rc::Rc;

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
    fn scaled_likelihood(&self) -> Option<DistRef>;

    /// `None` without data.
    fn estimate(&self) -> Option<Estimate>;

    /// The usual confidence intervals, the best last. None without data.
    fn confidence(&self, level: f64) -> Vec<Confidence>;

    /// The distribution of the outcome of `size` observations, were the parameter known.
    /// The outcome is their total if they are counts, and otherwise their mean.
    fn sampling(&self, parameter: f64, size: f64) -> DistRef;

    /// The mean of the outcome, averaged over `belief`.
    fn outcome_mean(&self, belief: &dyn Dist, size: f64) -> Option<f64>;

    fn variance_split(&self, belief: &dyn Dist, size: f64) -> Option<VarianceSplit>;

    /// The update in closed form, where `prior` allows one.
    fn conjugate(&self, prior: &Prior) -> Option<Conjugate>;

    /// The conjugate prior that counts as `worth` of data, with its mean or else its mode at `centre`.
    fn conjugate_prior(&self, centre: f64, is_mode: bool, worth: f64) -> Prior;

    /// The predictive in closed form, where `belief` allows one.
    fn conjugate_predictive(&self, belief: &Prior, size: f64) -> Option<DistRef>;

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

/// The formula for a posterior's argument that is the prior's plus something seen.
pub fn sum_formula(name: &str, before: f64, seen: f64) -> String {
    format!("{name}_1 = \\prior{{{}}} + \\likelihood{{{}}} = {}", num(before), num(seen), num(before + seen))
}
