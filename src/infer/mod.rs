//! Bayes' rule, and the three functions that report on it.

mod experiments;
mod job;
mod loss;
mod path;
mod report;

pub use experiments::{Coverage, Experiment, Experiments, Procedure};
pub use job::Job;
pub use loss::{Loss, Risk};
pub use path::{Crossing, Path};
pub use report::{Prediction, Summary, Update, predictive, summary, update};

use crate::dist::Shared;
use crate::error::Result;
use crate::model::{Data, Model, Single, Unknowns, Weights};
use crate::prior::Prior;
use crate::scenario::{Scenario, keys};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Exact,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
        }
    }
}

/// A proper prior or posterior.
#[derive(Clone)]
pub struct Belief {
    pub dist: Shared,
    /// The same distribution stated as a prior, where it can be.
    pub form: Option<Prior>,
}

impl Belief {
    pub fn of(form: &Prior, range: crate::math::Interval) -> Option<Self> {
        form.dist(range).map(|dist| Self { dist, form: Some(form.clone()) })
    }
}

#[derive(Clone)]
pub struct Inference {
    pub model: Rc<dyn Model>,
    pub method: Method,
    /// The prior as the user gave it.
    pub stated: Prior,
    /// `None` where the prior is improper.
    pub prior: Option<Belief>,
    pub posterior: Belief,
    pub ln_evidence: Option<f64>,
    pub weights: Option<Weights>,
}

impl Inference {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let Unknowns::One(model) = scenario.model.clone().unknowns();
        Self::new(model, &scenario.prior)
    }

    pub fn single(&self) -> Option<Rc<dyn Single>> {
        let Unknowns::One(model) = self.model.clone().unknowns();
        Some(model)
    }

    pub fn scaled_likelihood(&self) -> Option<Shared> {
        self.single()?.scaled_likelihood()
    }

    /// The same model and prior with other data. `None` where they give no posterior.
    pub fn with_data(&self, data: Data) -> Option<Self> {
        Self::new(self.single()?.with_data(data), &self.stated).ok()
    }

    pub fn new(model: Rc<dyn Single>, prior: &Prior) -> Result<Self> {
        let range = model.parameter().range;
        let belief = |form: &Prior| Belief::of(form, range);
        let improper = || crate::Error::new("prior", "The posterior is improper. Add data, or choose a proper prior.");
        let exact = model.conjugate(prior).ok_or_else(improper)?;
        Ok(Self {
            method: Method::Exact,
            stated: prior.clone(),
            prior: belief(prior),
            posterior: belief(&exact.posterior).ok_or_else(improper)?,
            ln_evidence: exact.ln_evidence,
            weights: Some(exact.weights),
            model,
        })
    }

    /// The posterior, or the prior where the scenario asks for that.
    pub fn belief(&self, scenario: &Scenario) -> Result<&Belief> {
        if !scenario.is(&keys::OF, "prior") {
            return Ok(&self.posterior);
        }
        self.prior.as_ref().ok_or_else(|| {
            keys::OF.error("An improper prior has no summary and predicts nothing. Choose a proper prior.")
        })
    }

    /// The distribution of the outcome of `size` more observations.
    pub fn predict(&self, belief: &Belief, size: f64) -> Result<Shared> {
        let exact = belief.form.as_ref().and_then(|form| self.single()?.conjugate_predictive(form, size));
        exact.ok_or_else(|| crate::Error::new("prior", "This prior has no predictive."))
    }

    /// ln of p(data | prior) / p(data | parameter = null).
    pub fn ln_bayes_factor(&self, null: f64) -> Option<f64> {
        Some(self.ln_evidence? - self.single()?.ln_likelihood(null))
    }

    /// Whether a probability is known well enough to give odds.
    pub fn resolves(&self, _chance: crate::dist::Chance) -> bool {
        true
    }

    /// The posterior as a prior for more data, where it has a form that is within the limits.
    pub fn as_prior(&self) -> Option<Prior> {
        self.posterior.form.clone()?.tidied().checked().ok()
    }
}
