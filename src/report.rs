//! `update`, `summary` and `predictive`: scenario text in, numbers out.

use crate::analysis::{Analysis, Cache, Pace};
use crate::dist::Dist;
use crate::error::Result;
use crate::math::Interval;
use crate::mcmc::Diagnostics;
use crate::model::Method;
use crate::scenario::{Scenario, keys};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Update {
    pub method: Method,
    /// The posterior as text that is valid as the next `prior`, where there is such a text.
    pub posterior: Option<String>,
    /// ln of the marginal probability of the sufficient statistic. `None` under an improper prior.
    pub log_evidence: Option<f64>,
    /// Positive where the data favour the prior over `null`. `None` where the prior was left to be suited to the data.
    pub log_bayes_factor: Option<f64>,
    /// Of the parameter, where the method is MCMC.
    pub diagnostics: Option<Diagnostics>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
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

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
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

/// The analysis behind the scenario's figure.
fn analyse(text: &str) -> Result<Analysis> {
    let scenario = Scenario::parse(text)?;
    if let Some(request) = scenario.unhonoured_in_data().pop() {
        return Err(request.into());
    }
    Analysis::of(&scenario, Pace::AtRest, &Cache::default())
}

/// Applies Bayes' rule.
///
/// ```
/// let update = bayes_lens::update("model=binomial&prior=beta(2,2)&successes=7&trials=10")?;
/// assert_eq!(update.posterior.as_deref(), Some("beta(9,5)"));
/// # Ok::<(), bayes_lens::Error>(())
/// ```
pub fn update(scenario: &str) -> Result<Update> {
    let analysis = analyse(scenario)?;
    let (scenario, inference) = (&analysis.scenario, analysis.inference.clone()?);
    let null = if scenario.has_prior_only_for_estimation() { None } else { scenario.optional(&keys::NULL) };
    Ok(Update {
        diagnostics: inference.joint.diagnostics(scenario.focus),
        method: inference.method(),
        posterior: inference
            .as_priors()
            .filter(|priors| priors.len() == 1)
            .map(|priors| priors[0].text())
            .or_else(|| inference.joint.text()),
        log_evidence: inference.joint.ln_evidence(),
        log_bayes_factor: null.and_then(|null| inference.ln_bayes_factor(null)),
    })
}

/// Summarises the posterior, or with `of=prior` the prior.
pub fn summary(scenario: &str) -> Result<Summary> {
    let analysis = analyse(scenario)?;
    let scenario = &analysis.scenario;
    let summary = Summary::of(&*analysis.marginal()?.dist, scenario.level(), scenario.range(&keys::RANGE));
    Ok(Summary { diagnostics: analysis.joint().ok().and_then(|it| it.diagnostics(scenario.focus)), ..summary })
}

/// Predicts `future` observations from the posterior, or with `of=prior` from the prior.
pub fn predictive(scenario: &str) -> Result<Prediction> {
    let analysis = analyse(scenario)?;
    let scenario = &analysis.scenario;
    if let Some(request) = scenario.unhonoured_in_prediction().pop() {
        return Err(request.into());
    }
    let dist = analysis.joint()?.predictive(scenario.future())?;
    Ok(Prediction {
        diagnostics: analysis.joint()?.diagnostics(scenario.focus),
        mean: dist.mean(),
        sd: dist.sd(),
        equal_tailed: dist.equal_tailed(scenario.level()),
        probability: scenario.range(&keys::OUTCOME).map(|range| dist.probability(range).value()),
    })
}
