//! A model's posterior about one quantity, and the studies that are made of many such.

mod chains;
mod discrepancy;
mod experiments;
mod fitted;
mod loss;
pub mod methods;
mod own_statistic;
mod problem;

mod replicates;
mod sampling;
mod sequence;
mod statistic;
pub mod trial;

pub use crate::progress::{Progress, finish, resume};
pub use chains::{CHAINS, Chains, Setup};
pub use discrepancy::Discrepancy;
pub use experiments::{Experiment, Procedure, Truths};
pub use fitted::{Bends, Fitted};
pub use loss::{ExpectedLoss, Loss};
pub use own_statistic::OwnStatistic;
pub use problem::Problem;
pub use replicates::{Comparison, Replicates};
pub use sampling::{SamplingDistribution, Spread};
pub use sequence::Sequence;
pub use statistic::Statistic;

use crate::dist::DistRef;
use crate::error::Result;
use crate::language::fit::{self, Recent};
use crate::math::Interval;

use crate::model::*;
use crate::prior::Prior;
use std::rc::Rc;

/// Bayes' rule, with pauses where it takes long.
pub async fn solve(
    model: &ModelRef,
    priors: &[ResolvedPrior],
    accuracy: Accuracy,
    recent: &Recent,
    progress: &Progress,
) -> Result<PosteriorRef> {
    match model.solver() {
        Some(solver) => Ok(solver.posterior_of(solver.solve(accuracy, recent, progress).await?)),
        None => model.clone().posterior(priors, accuracy),
    }
}

/// All that is settled before any data: the priors, and which quantity is in question.
pub struct Question {
    pub priors: Vec<ResolvedPrior>,
    pub focus: usize,
    pub quantity: Quantity,
    /// All of the model's, in the author's words.
    pub quantities: Vec<Quantity>,
    pub words: Rc<Words>,
    pub accuracy: Accuracy,
    /// The model with no data.
    design: ModelRef,
    /// `None` where any prior is improper.
    pub joint_prior: Option<PosteriorRef>,
    /// Of the quantity in question. `None` where it is improper.
    pub prior: Option<Marginal>,
}

impl Question {
    pub fn new(
        model: &ModelRef,
        priors: Vec<ResolvedPrior>,
        focus: usize,
        words: &Rc<Words>,
        accuracy: Accuracy,
    ) -> Rc<Self> {
        let design = model.with_data(&model.data().emptied());
        let quantities = words.quantities(&**model, focus);
        let mut question = Self {
            quantity: quantities[focus].clone(),
            quantities,
            words: words.clone(),
            joint_prior: design.clone().posterior(&priors, accuracy).ok(),
            design,
            priors,
            focus,
            accuracy,
            prior: None,
        };
        question.prior = question.prior_on(focus);
        Rc::new(question)
    }

    /// `None` where it is improper. A prior too wild to integrate can still have a posterior, and is treated alike.
    pub fn prior_on(&self, quantity: usize) -> Option<Marginal> {
        match self.priors.get(quantity) {
            Some(own) if !own.stated.is_joint() => own.marginal.clone(),
            _ => self.design.prior_of(quantity).or_else(|| self.joint_prior.as_ref()?.marginal(quantity).ok()),
        }
    }

    /// Bayes' rule on the model's data.
    pub fn answer(self: &Rc<Self>, model: ModelRef) -> Result<Inference> {
        self.with(model.clone(), model.posterior(&self.priors, self.accuracy)?)
    }

    /// The same, with pauses where it takes long.
    pub async fn answer_later(self: &Rc<Self>, model: ModelRef, progress: &Progress) -> Result<Inference> {
        self.answer_after(model, &Recent::default(), progress).await
    }

    /// The same, with the help of fits that came before.
    pub async fn answer_after(
        self: &Rc<Self>,
        model: ModelRef,
        recent: &Recent,
        progress: &Progress,
    ) -> Result<Inference> {
        let joint = solve(&model, &self.priors, self.accuracy, recent, progress).await?;
        self.with(model, joint)
    }

    pub fn with(self: &Rc<Self>, model: ModelRef, joint: PosteriorRef) -> Result<Inference> {
        Ok(Inference { question: self.clone(), posterior: joint.marginal(self.focus)?, joint, model })
    }

    /// The prior's own ln odds against `null`, where it gives that value a probability.
    pub fn ln_odds_against(&self, null: f64) -> Option<f64> {
        let prior = &self.prior.as_ref()?.dist;
        prior.ln_mass(null).is_finite().then(|| -prior.probability(Interval::new(null, null)).ln_odds())
    }
}

#[derive(Clone)]
pub struct Inference {
    pub question: Rc<Question>,
    /// With the data that were used.
    pub model: ModelRef,
    pub joint: PosteriorRef,
    /// Of the quantity in question.
    pub posterior: Marginal,
}

impl Inference {
    pub fn quantity(&self) -> &Quantity {
        &self.question.quantity
    }

    pub fn parameters(&self) -> &[Quantity] {
        &self.question.quantities[..self.model.parameters().len()]
    }

    pub fn data_in_words(&self) -> String {
        self.model.data_in_words(&self.question.words)
    }

    pub fn prior(&self) -> Option<&Marginal> {
        self.question.prior.as_ref()
    }

    /// The mean, where there is one. A ratio's favours its numerator, and so is no centre.
    pub fn central_mean(&self) -> Option<f64> {
        if self.quantity().is_ratio() { None } else { self.posterior.dist.mean() }
    }

    pub fn centre(&self) -> f64 {
        self.central_mean().unwrap_or_else(|| self.posterior.dist.median())
    }

    pub fn method(&self) -> Method {
        match self.joint.fit().map(|fit| &fit.method) {
            Some(fit::Method::Chains(_) | fit::Method::Laplace | fit::Method::Weighting | fit::Method::Reweighting) => {
                Method::Mcmc
            }
            _ if self.posterior.error.is_some() => Method::Quadrature,
            _ => Method::Exact,
        }
    }

    /// Whether it is only on its way to an answer.
    pub fn is_provisional(&self) -> bool {
        self.joint.fit().is_some_and(|fit| fit.is_provisional())
    }

    /// The MLE, where it takes no search. This is for figures that only mention it, and must keep up with a drag.
    pub fn estimate(&self) -> Option<Estimate> {
        if self.model.is_slow() { None } else { self.mle() }
    }

    pub fn mle(&self) -> Option<Estimate> {
        self.model.estimate(self.question.focus)
    }

    /// A sentence, where the quantity in question has no MLE whatever the outcomes are.
    pub fn why_no_estimate(&self) -> Option<String> {
        self.model.solver()?.why_no_estimate(self.question.focus, &self.quantity().symbol)
    }

    pub fn scaled_likelihood(&self) -> Option<DistRef> {
        self.joint.scaled_likelihood(self.question.focus)
    }

    /// Whether the quantity in question is the model's only unknown.
    pub fn has_one_unknown(&self) -> bool {
        self.model.only_unknown() == Some(self.question.focus)
    }

    /// ln of the probability, or density, of the data at a value of that unknown.
    pub fn ln_likelihood(&self, value: f64) -> Option<f64> {
        self.has_one_unknown().then(|| self.model.ln_likelihood(&[value]))
    }

    /// From an integral where there is one, and else by bridge sampling.
    pub fn estimated_evidence(&self) -> Option<fit::LogEstimate> {
        let exact = self.joint.ln_evidence().map(|value| fit::LogEstimate { value, error: 0.0 });
        exact.or_else(|| self.joint.fit()?.estimated_evidence())
    }

    /// ln of p(data | prior) / p(data | quantity = null). Other unknowns keep their prior, given the null.
    pub fn ln_bayes_factor(&self, null: f64) -> Option<f64> {
        let ln_evidence = self.joint.ln_evidence();
        // In a text, an improper prior on another unknown has the same line under the null, so its constant cancels.
        let has_own_prior = self.joint.fit().is_some() && self.prior().is_some_and(|prior| prior.form.is_some());
        if ln_evidence.is_none() && !has_own_prior {
            return None;
        }
        let ln_factor = match self.ln_likelihood(null) {
            Some(ln_likelihood) => self.joint.ln_bayes_factor(null).unwrap_or(ln_evidence? - ln_likelihood),
            None if self.posterior.dist.effective_draws().is_some() => return None,
            // The Savage–Dickey ratio, which is undefined where the prior's density is infinite.
            None => {
                let prior = &self.prior().filter(|prior| prior.dist.effective_draws().is_none())?.dist;
                let ln_prior = Some(prior.ln_density_in_full(null)).filter(|&ln| ln < f64::INFINITY)?;
                ln_prior - self.posterior.dist.ln_density_in_full(null)
            }
        };
        (!ln_factor.is_nan()).then_some(ln_factor)
    }

    /// As `ln_bayes_factor`, for the quantity being anything but `null`: any spike there is left out of the prior.
    pub fn ln_factor_against(&self, null: f64) -> Option<f64> {
        let Some(before) = self.question.ln_odds_against(null) else { return self.ln_bayes_factor(null) };
        before.is_finite().then(|| -self.posterior.dist.probability(Interval::new(null, null)).ln_odds() - before)
    }

    /// An unknown whose prior gives under 1% to the likelihood's 95% interval, and keeps the posterior's median
    /// out of its 68% one. A prior that is only vague, or that yields, does not do both.
    pub fn conflict(&self) -> Option<&Quantity> {
        if let Some((solver, fit)) = self.model.solver().zip(self.joint.fit()) {
            return Some(&self.question.quantities[solver.disputed(fit)?]);
        }
        let conflicts = |index: usize| {
            let prior = self.question.prior_on(index)?.dist;
            let likely = |level: f64| match self.model.factor(index) {
                Some(model) => model.scaled_likelihood()?.highest_density(level).first().copied(),
                None => {
                    let (_, interval) = self.model.confidence(index, level).pop()?;
                    (interval.width() > 0.0).then_some(interval)
                }
            };
            let is_surprised = !prior.is_discrete() && prior.probability(likely(0.95)?).value() < LEAST_EXPECTED;
            Some(is_surprised && !likely(0.68)?.contains(self.joint.marginal(index).ok()?.dist.median()))
        };
        let index = (0..self.model.parameters().len()).find(|&index| conflicts(index) == Some(true))?;
        Some(&self.question.quantities[index])
    }

    /// The posterior as priors for more data, where it has a form that is within the limits.
    pub fn as_priors(&self) -> Option<Vec<Prior>> {
        self.joint.as_priors()?.iter().map(|prior| prior.tidied().checked().ok()).collect()
    }
}
