//! The Bayes factor of a point null where it takes draws, and under narrower and wider priors.

use super::compare::under_rival;
use super::{Analysis, Cache, Study};
use crate::infer::{Inference, Progress};
use crate::language::fit::LogEstimate;
use crate::model::{NamedPrior, PriorSlot};
use crate::prior::{CAUCHY, NORMAL, Prior, STUDENT};
use crate::scenario::keys;

/// The prior is tried up to this many times narrower and wider.
const REACH: f64 = 8.0;

pub struct Weighing {
    /// Against the null, where only bridge sampling gives it.
    pub bridged: Option<LogEstimate>,
    pub widths: Option<Widths>,
}

pub struct Widths {
    /// "scale" or "sd".
    pub measure: &'static str,
    pub own: f64,
    /// Each width, with ln of the Bayes factor against the null.
    pub factors: Vec<(f64, f64)>,
}

/// The name and the size of a prior's width, where its family has one that can change while its centre stays.
pub fn width_of(named: &NamedPrior) -> Option<(&'static str, f64)> {
    let family = named.prior.family()?;
    if [&CAUCHY, &STUDENT, &NORMAL].contains(&family) {
        return Some((if *family == NORMAL { "sd" } else { "scale" }, *named.prior.arguments().last()?));
    }
    let dist = named.prior.dist(named.rival_range).ok()??;
    (named.prior.arguments().len() == 2).then_some(("sd", dist.sd()?))
}

fn with_width(named: &NamedPrior, width: f64) -> Option<Prior> {
    let Prior::Named(family, arguments) = &named.prior else { return None };
    if [&CAUCHY, &STUDENT, &NORMAL].contains(family) {
        return Prior::named(family, &[&arguments[..arguments.len() - 1], &[width]].concat()).checked().ok();
    }
    let mean = named.prior.dist(named.rival_range).ok()??.mean()?;
    named.prior.fitted_to_moments(named.rival_range, mean, width).ok()
}

async fn widths(
    analysis: &Analysis,
    inference: &Inference,
    bridged: Option<LogEstimate>,
    cache: &Cache,
    progress: &Progress,
) -> Option<Widths> {
    let scenario = &analysis.scenario;
    let named = scenario.prior_on(scenario.focus)?;
    let (measure, own) = width_of(named)?;
    let null = scenario.number(&keys::NULL);
    // The null's evidence is the same at every width.
    let ln_null_evidence = bridged.and_then(|factor| Some(inference.estimated_evidence()?.value - factor.value));
    let slot = PriorSlot { key: keys::RIVALS[0], range: named.rival_range, usual: named.rival_family };
    let steps = if bridged.is_some() || analysis.is_rough() { 6 } else { 18 };
    let mut factors = Vec::new();
    for step in 0..=steps {
        let width = own * REACH.powf(2.0 * step as f64 / steps as f64 - 1.0);
        let Some(prior) = with_width(named, width) else { continue };
        let Ok(rival) = under_rival(analysis, named, slot, &prior, cache).await else { continue };
        let by_evidence = || Some(rival.estimated_evidence()?.value - ln_null_evidence?);
        let ln_factor = rival.ln_factor_against(null).or_else(by_evidence);
        factors.extend(ln_factor.filter(|ln| ln.is_finite()).map(|ln| (width, ln)));
        progress.report(step, steps + 1).await;
    }
    (factors.len() > 1).then_some(Widths { measure, own, factors })
}

pub(super) async fn study(analysis: &Analysis, inference: &Inference, cache: &Cache, progress: &Progress) -> Study {
    let scenario = &analysis.scenario;
    if scenario.has_prior_only_for_estimation() {
        return Study::None;
    }
    let null = scenario.number(&keys::NULL);
    let takes_draws = inference.question.ln_odds_against(null).is_none() && inference.ln_bayes_factor(null).is_none();
    let bridged = if takes_draws { analysis.ln_bayes_factor(null) } else { None };
    let widths =
        if scenario.is_on(&keys::WIDTHS) { widths(analysis, inference, bridged, cache, progress).await } else { None };
    Study::Weighing(Weighing { bridged, widths })
}
