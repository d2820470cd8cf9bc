//! `update`, `summary` and `predictive`: scenario text in, numbers out.

use super::{Inference, Method};
use crate::dist::Dist;
use crate::error::Result;
use crate::math::Interval;
use crate::mcmc::Diagnostics;
use crate::scenario::{Scenario, keys};

#[derive(Clone, Debug, PartialEq)]
pub struct Update {
    pub method: Method,
    /// The posterior as text that is valid as the next `prior`, where there is such a text.
    pub posterior: Option<String>,
    /// ln of the marginal probability of the sufficient statistic. `None` under an improper prior.
    pub log_evidence: Option<f64>,
    /// Positive where the data favour the prior over `null`.
    pub log_bayes_factor: Option<f64>,
    /// Of the parameter, where the method is MCMC.
    pub diagnostics: Option<Diagnostics>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub median: f64,
    pub modes: Vec<f64>,
    pub equal_tailed: Interval,
    pub highest_density: Vec<Interval>,
    /// The probability of `range`.
    pub probability: Option<f64>,
    /// Of the parameter, where the method is MCMC.
    pub diagnostics: Option<Diagnostics>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub equal_tailed: Interval,
    /// The probability of `outcome`.
    pub probability: Option<f64>,
    /// Of the parameter, where the method is MCMC.
    pub diagnostics: Option<Diagnostics>,
}

impl Summary {
    pub fn of(dist: &dyn Dist, level: f64, range: Option<Interval>) -> Self {
        Self {
            mean: dist.mean(),
            sd: dist.sd(),
            median: dist.median(),
            modes: dist.modes(),
            equal_tailed: dist.equal_tailed(level),
            highest_density: dist.highest_density(level),
            probability: range.map(|range| dist.probability(range).value()),
            diagnostics: None,
        }
    }
}

fn infer(text: &str) -> Result<(Scenario, Inference)> {
    let scenario = Scenario::parse(text)?;
    let inference = Inference::of(&scenario)?;
    Ok((scenario, inference))
}

/// Applies Bayes' rule.
///
/// ```
/// let update = bayes_lens::update("model=binomial&prior=beta(2,2)&successes=7&trials=10")?;
/// assert_eq!(update.posterior.as_deref(), Some("beta(9,5)"));
/// # Ok::<(), bayes_lens::Error>(())
/// ```
pub fn update(scenario: &str) -> Result<Update> {
    let (scenario, inference) = infer(scenario)?;
    Ok(Update {
        diagnostics: inference.diagnostics(),
        method: inference.method,
        posterior: inference.as_prior().map(|prior| prior.text()),
        log_evidence: inference.ln_evidence,
        log_bayes_factor: scenario.optional(&keys::NULL).and_then(|null| inference.ln_bayes_factor(null)),
    })
}

/// Summarises the posterior, or with `of=prior` the prior.
pub fn summary(scenario: &str) -> Result<Summary> {
    let (scenario, inference) = infer(scenario)?;
    Ok(Summary {
        diagnostics: inference.diagnostics(),
        ..Summary::of(&*inference.belief(&scenario)?.dist, scenario.level(), scenario.range(&keys::RANGE))
    })
}

/// Predicts `future` observations from the posterior, or with `of=prior` from the prior.
pub fn predictive(scenario: &str) -> Result<Prediction> {
    let (scenario, inference) = infer(scenario)?;
    let dist = inference.predictive(&scenario)?;
    Ok(Prediction {
        diagnostics: inference.diagnostics(),
        mean: dist.mean(),
        sd: dist.sd(),
        equal_tailed: dist.equal_tailed(scenario.level()),
        probability: scenario.range(&keys::OUTCOME).map(|range| dist.probability(range).value()),
    })
}
