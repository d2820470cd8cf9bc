//! `Model`: a likelihood, with the data reduced to sufficient statistics.

mod binomial;
mod definition;
mod exponential;
mod hierarchical;
mod logistic;
mod normal;
mod normal_unknown;
mod poisson;
mod sampled;
mod single;
mod two_binomials;

pub use definition::*;
pub use sampled::*;
pub use single::*;

use crate::dist::{Contrast, DistRef};
use crate::math::Interval;
use crate::math::random::Random;
use crate::prior::Prior;
use std::borrow::Cow;
use std::rc::Rc;

pub static MODELS: [&ModelDefinition; 8] = [
    &binomial::DEFINITION,
    &normal::DEFINITION,
    &poisson::DEFINITION,
    &exponential::DEFINITION,
    &normal_unknown::DEFINITION,
    &two_binomials::DEFINITION,
    &logistic::DEFINITION,
    &hierarchical::DEFINITION,
];

#[derive(Clone, Debug)]
pub struct Parameter {
    pub symbol: Cow<'static, str>,
    pub name: &'static str,
    pub range: Interval,
}

impl Parameter {
    pub const fn new(symbol: &'static str, name: &'static str, range: Interval) -> Self {
        Self { symbol: Cow::Borrowed(symbol), name, range }
    }

    /// "θ, chance of success".
    pub fn label(&self) -> String {
        format!("{}, {}", self.symbol, self.name)
    }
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

    /// The log likelihood up to a constant, as R and Python both read it. The unknowns are `x`, and then `y`.
    fn code(&self) -> String;

    fn unknowns(self: Rc<Self>) -> Unknowns;
}

/// A model by the number of its unknowns, which decides how it can be solved.
pub enum Unknowns {
    One(Rc<dyn Single>),
    /// Two, with a posterior in closed form.
    Pair(Rc<dyn Pair>),
    /// A chance for each of two groups, a way to contrast them, and the group to predict.
    Groups([Rc<dyn Single>; 2], Contrast, usize),
    /// Unknowns that need MCMC.
    Many(Rc<dyn Sampled>),
}

/// What a belief about the unknowns says of future data. `size` is how much.
pub trait Predictive {
    fn predictive(&self, size: f64) -> Result<DistRef, String>;

    /// The sampling distribution at one draw of the unknowns.
    fn drawn(&self, size: f64, random: &mut Random) -> DistRef;

    /// The sampling distribution at one best guess, and that guess in words.
    fn plug_in(&self, size: f64) -> (String, DistRef);

    fn variance_split(&self, size: f64) -> Option<VarianceSplit>;
}

/// A proper belief about two unknowns.
#[derive(Clone)]
pub struct Plane {
    pub axes: [Parameter; 2],
    pub marginals: [DistRef; 2],
    pub ln_density: Rc<dyn Fn(f64, f64) -> f64>,
    /// One unknown's distribution given the other, where that has a closed form.
    pub conditional: Rc<dyn Fn(usize, f64) -> Option<DistRef>>,
}

pub trait Pair: Model {
    /// Which of the two unknowns the scenario asks about.
    fn focus(&self) -> usize;

    /// The posterior, and ln of the evidence where there is one. `None` where the posterior is improper.
    fn update(&self, prior: &Prior) -> Option<(Prior, Option<f64>)>;

    /// `None` for an improper form.
    fn belief(&self, form: &Prior) -> Option<(Plane, Rc<dyn Predictive>)>;
}

/// A number set into R or Python code.
pub fn literal(x: f64) -> String {
    if x < 0.0 { format!("({x:?})") } else { format!("{x:?}") }
}
