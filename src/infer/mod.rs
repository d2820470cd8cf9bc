//! Bayes' rule, and the three functions that report on it.

mod belief;
mod chains;
mod experiments;
mod groups;
mod job;
mod loss;
pub mod methods;
mod path;
mod replicates;
mod report;
mod run;
mod sampled;
mod target;

pub use belief::Marginal;
pub use chains::{Chains, Checks, Setup};
pub use experiments::{Coverage, Experiment, Experiments, Procedure};
pub use job::Job;
pub use loss::{ExpectedLoss, Loss};
pub use path::{Crossing, Path};
pub use replicates::{Replicates, Statistic};
pub use report::{Prediction, Summary, Update, predictive, summary, update};
pub use run::{CHAINS, Run};
pub use target::Problem;

use crate::dist::DistRef;
use crate::error::{Error, Result};
use crate::math::Interval;
use crate::math::adaptive::{Failure, Integral};
use crate::mcmc::Diagnostics;
use crate::model::{Data, Model, Pair, Plane, Predictive, Sampled, Single, Unknowns, Weights};
use crate::prior::{Prior, explain};
use crate::scenario::{Scenario, keys};
use belief::SinglePredictive;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Exact,
    Quadrature,
    Mcmc,
}

impl Method {
    pub fn name(self) -> &'static str {
        ["exact", "quadrature", "mcmc"][self as usize]
    }
}

#[derive(Clone)]
pub struct Inference {
    pub model: Rc<dyn Model>,
    pub method: Method,
    /// The first prior as the user gave it.
    pub stated: Prior,
    /// About the parameter in question. `None` where the prior is improper.
    pub prior: Option<Marginal>,
    pub posterior: Marginal,
    pub ln_evidence: Option<f64>,
    pub weights: Option<Weights>,
    /// What quadrature found, where it was needed.
    pub integral: Option<Rc<Integral>>,
    /// The joint posterior, where there are two unknowns.
    pub plane: Option<Plane>,
    /// The MCMC behind it.
    pub run: Option<Rc<RefCell<Run>>>,
    /// Whether the run was still going, so that the numbers are stand-ins and must not be shown.
    pub pending: bool,
    /// What the prior and the posterior say of future data.
    outlooks: [Option<Rc<dyn Predictive>>; 2],
}

/// How much trouble to take, and what need not be found again.
#[derive(Clone, Copy, Default)]
pub struct Effort<'a> {
    /// An inference under the same model, parameter and priors.
    pub same_prior: Option<&'a Inference>,
    /// For a frame in the middle of a drag: slow integrals need only the digits that are shown.
    pub hurried: bool,
    /// The last inference under the same model, whose run may serve again.
    pub earlier: Option<&'a Inference>,
    /// Whether the caller will give a run its time, and ask again.
    pub can_wait: bool,
}

fn in_prior(message: String) -> Error {
    Error::new("prior", message)
}

impl Inference {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let inference = Self::with_effort(scenario, Effort::default())?;
        inference.failure().map_or(Ok(inference), |message| Err(in_prior(message)))
    }

    /// Why a run that has ended is no answer.
    pub fn failure(&self) -> Option<String> {
        self.run.as_ref()?.borrow().verdict.clone()?.err()
    }

    /// Of the parameter in question.
    pub fn diagnostics(&self) -> Option<Diagnostics> {
        self.run.as_ref()?.borrow().diagnostics.get(self.sampled()?.focus()).copied()
    }

    pub fn sampled(&self) -> Option<Rc<dyn Sampled>> {
        if let Unknowns::Many(model) = self.model.clone().unknowns() { Some(model) } else { None }
    }

    /// The one place that picks the method.
    pub fn with_effort(scenario: &Scenario, effort: Effort) -> Result<Self> {
        match (scenario.model.clone().unknowns(), effort.same_prior) {
            (Unknowns::One(model), Some(earlier)) => Self::from_belief(model, &earlier.stated, earlier.prior.clone()),
            (Unknowns::One(model), None) => Self::new(model, &scenario.priors[0]),
            (Unknowns::Many(model), _) => sampled::infer(scenario, model, effort),
            (Unknowns::Pair(model), _) => Self::of_pair(model, &scenario.priors[0]),
            (Unknowns::Groups(groups, contrast, predicted), _) => {
                groups::infer(scenario, groups, contrast, predicted, effort)
            }
        }
    }

    pub fn new(model: Rc<dyn Single>, prior: &Prior) -> Result<Self> {
        let belief = Marginal::of(prior, model.parameter().range).map_err(in_prior)?;
        Self::from_belief(model, prior, belief)
    }

    fn from_belief(model: Rc<dyn Single>, stated: &Prior, prior: Option<Marginal>) -> Result<Self> {
        let updated = belief::update(&model, stated, prior.as_ref()).map_err(|failure| in_prior(explain(failure)))?;
        let outlook =
            |belief: &Marginal| Rc::new(SinglePredictive(model.clone(), belief.clone())) as Rc<dyn Predictive>;
        Ok(Self {
            method: if updated.integral.is_some() { Method::Quadrature } else { Method::Exact },
            stated: stated.clone(),
            run: None,
            pending: false,
            outlooks: [prior.as_ref().map(outlook), Some(outlook(&updated.posterior))],
            prior,
            posterior: updated.posterior,
            ln_evidence: updated.ln_evidence,
            weights: updated.weights,
            integral: updated.integral,
            plane: None,
            model,
        })
    }

    fn of_pair(model: Rc<dyn Pair>, stated: &Prior) -> Result<Self> {
        let improper = || in_prior(explain(Failure::Infinite));
        let (form, ln_evidence) = model.update(stated).ok_or_else(improper)?;
        let (before, (plane, outlook)) = (model.belief(stated), model.belief(&form).ok_or_else(improper)?);
        let marginal = |plane: &Plane| Marginal::nameless(plane.marginals[model.focus()].clone());
        Ok(Self {
            method: Method::Exact,
            stated: stated.clone(),
            prior: before.as_ref().map(|before| marginal(&before.0)),
            posterior: Marginal { form: Some(form), ..marginal(&plane) },
            ln_evidence,
            weights: None,
            integral: None,
            plane: Some(plane),
            run: None,
            pending: false,
            outlooks: [before.map(|before| before.1), Some(outlook)],
            model,
        })
    }

    pub fn single(&self) -> Option<Rc<dyn Single>> {
        if let Unknowns::One(model) = self.model.clone().unknowns() { Some(model) } else { None }
    }

    pub fn scaled_likelihood(&self) -> Option<DistRef> {
        self.single()?.scaled_likelihood()
    }

    /// The same model and prior with other data. `None` where they give no posterior.
    pub fn with_data(&self, data: Data) -> Option<Self> {
        Self::from_belief(self.single()?.with_data(data), &self.stated, self.prior.clone()).ok()
    }

    /// The posterior, or the prior where the scenario asks for that.
    pub fn belief(&self, scenario: &Scenario) -> Result<&Marginal> {
        if scenario.is(&keys::OF, "prior") {
            self.prior.as_ref().ok_or_else(improper_prior)
        } else {
            Ok(&self.posterior)
        }
    }

    /// As `belief`, for future data.
    pub fn outlook(&self, scenario: &Scenario) -> Result<Rc<dyn Predictive>> {
        self.outlooks[usize::from(!scenario.is(&keys::OF, "prior"))].clone().ok_or_else(improper_prior)
    }

    pub fn posterior_outlook(&self) -> Option<Rc<dyn Predictive>> {
        self.outlooks[1].clone()
    }

    pub fn predictive(&self, scenario: &Scenario) -> Result<DistRef> {
        self.outlook(scenario)?.predictive(scenario.future()).map_err(|message| Error::new("future", message))
    }

    /// ln of p(data | prior) / p(data | parameter = null). Other unknowns keep their prior, given the null.
    pub fn ln_bayes_factor(&self, null: f64) -> Option<f64> {
        let ln_evidence = self.ln_evidence?;
        let by_savage_dickey =
            || Some(self.prior.as_ref()?.dist.ln_density_in_full(null) - self.posterior.dist.ln_density_in_full(null));
        self.single()
            .map(|model| ln_evidence - model.ln_likelihood(null))
            .or_else(by_savage_dickey)
            .filter(|ln| !ln.is_nan())
    }

    /// The prior's own ln odds against `null`, where it gives that value a probability.
    pub fn ln_odds_against(&self, null: f64) -> Option<f64> {
        let prior = &self.prior.as_ref()?.dist;
        prior.ln_mass(null).is_finite().then(|| -prior.probability(Interval::new(null, null)).ln_odds())
    }

    /// As `ln_bayes_factor`, for the parameter being anything but `null`: any spike there is left out of the prior.
    pub fn ln_factor_against(&self, null: f64) -> Option<f64> {
        let Some(before) = self.ln_odds_against(null) else { return self.ln_bayes_factor(null) };
        before.is_finite().then(|| -self.posterior.dist.probability(Interval::new(null, null)).ln_odds() - before)
    }

    /// The posterior as a prior for more data, where it has a form that is within the limits.
    pub fn as_prior(&self) -> Option<Prior> {
        self.posterior.form.as_ref()?.tidied().checked().ok()
    }
}

fn improper_prior() -> Error {
    keys::OF.error("An improper prior has no summary and predicts nothing. Choose a proper prior.")
}
