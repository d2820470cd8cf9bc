//! `update`, `summary`, `predictive` and `loo`: scenario text in, numbers out.

use crate::analysis::{Analysis, Cache, Pace};
use crate::dist::Dist;
use crate::error::Result;
use crate::language::fit::{LogEstimate, Totals};
use crate::math::Interval;
use crate::mcmc::Diagnostics;
use crate::model::Method;
use crate::progress::{Progress, finish};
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
    /// Its Monte Carlo standard error, where it is from draws.
    pub log_evidence_error: Option<f64>,
    /// Positive where the data favour the prior over `null`. `None` where the prior was left to be suited to the data.
    pub log_bayes_factor: Option<f64>,
    /// Its Monte Carlo standard error, where it is from draws.
    pub log_bayes_factor_error: Option<f64>,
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

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct CrossValidation {
    /// The expected log predictive density: the sum of `pointwise`. Higher is better.
    pub elpd: f64,
    /// Of that sum, from the spread of its terms.
    pub se: f64,
    /// The effective number of parameters.
    pub p_loo: f64,
    /// For each row, ln of its probability or density given the others.
    pub pointwise: Vec<f64>,
    /// `None` where the model was fitted again without that row.
    pub pareto_k: Vec<Option<f64>>,
    /// WAIC, on the scale of `elpd`.
    pub elpd_waic: f64,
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
    analyse_with(text, &Cache::default())
}

fn analyse_with(text: &str, cache: &Cache) -> Result<Analysis> {
    let scenario = Scenario::parse(text)?;
    if let Some(request) = scenario.unhonoured_in_data().pop() {
        return Err(request.into());
    }
    Analysis::of(&scenario, Pace::AtRest, cache)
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
    let evidence = analysis.ln_evidence();
    let factor = null.and_then(|null| analysis.ln_bayes_factor(null));
    let error_of = |estimate: Option<LogEstimate>| estimate.map(|it| it.error).filter(|&error| error > 0.0);
    Ok(Update {
        diagnostics: inference.joint.diagnostics(scenario.focus),
        method: inference.method(),
        posterior: inference
            .as_priors()
            .filter(|priors| priors.len() == 1)
            .map(|priors| priors[0].text())
            .or_else(|| inference.joint.text()),
        log_evidence: evidence.map(|it| it.value),
        log_evidence_error: error_of(evidence),
        log_bayes_factor: factor.map(|it| it.value),
        log_bayes_factor_error: error_of(factor),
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

/// Leave-one-out cross-validation.
///
/// ```
/// // After the other two tosses, a head has the chance 2/4 and a tail 1/4.
/// let scores = bayes_lens::loo("prior=beta(1,1)&data=1,1,0")?;
/// assert!((scores.elpd - (0.5_f64 * 0.5 * 0.25).ln()).abs() < 0.1);
/// # Ok::<(), bayes_lens::Error>(())
/// ```
pub fn loo(scenario: &str) -> Result<CrossValidation> {
    let cache = Cache::default();
    let scores = finish(analyse_with(scenario, &cache)?.cross_validation(&cache, &Progress::default()))?;
    let totals = Totals::of(&scores);
    Ok(CrossValidation {
        elpd: totals.elpd.value,
        se: totals.elpd.standard_error,
        p_loo: totals.fitted - totals.elpd.value,
        pointwise: scores.iter().map(|score| score.ln_left_out).collect(),
        pareto_k: scores.iter().map(|score| score.pareto_k).collect(),
        elpd_waic: totals.waic,
    })
}
