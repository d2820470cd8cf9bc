//! The true values behind simulated data, where the scenario leaves them open.

use super::Cache;
use super::cache::Inputs;
use crate::error::Result;
use crate::infer::{Progress, Question, solve};
use crate::key::Edit;
use crate::language::fit::Recent;
use crate::math::random::Random;
use crate::model::{Accuracy, Marginal, Posterior, PosteriorRef};
use crate::scenario::keys::Truth;
use crate::scenario::{Scenario, Stream, keys};

pub(super) struct TrueValues {
    /// Of each of the model's `unknowns`.
    pub values: Vec<f64>,
    /// They keep the values so when the prior changes.
    pub edits: Vec<Edit>,
    /// For drawing whatever is latent.
    pub random: Random,
}

/// An unknown that is not given is drawn from its secret, or else from the prior in its slot. One that has neither
/// takes its value from the posterior of the user's own data.
pub(super) async fn of(scenario: &Scenario, question: &Question, inputs: &Inputs, cache: &Cache) -> Result<TrueValues> {
    let mut truths = scenario.truths();
    let mut edits = Vec::new();
    let mut random = scenario.random(Stream::Truth);
    for (place, truth) in truths.iter_mut().enumerate() {
        let mut own_random = random.clone();
        random = random.fork();
        let (None, Some(&secret)) = (truth.value, keys::SECRET.get(place)) else { continue };
        let range = scenario.quantities[truth.quantity].range;
        let stored = scenario.prior(secret).and_then(|prior| Marginal::of(&prior, range).ok()?);
        let prior = question.priors.get(place).and_then(|prior| Some((&prior.stated, prior.marginal.clone()?)));
        let mut draw = |source: &Marginal| source.dist.round(source.dist.draw(&mut own_random), 100.0);
        truth.value = match (stored, prior, truth.own_key) {
            (Some(source), ..) => Some(draw(&source)),
            (_, Some((stated, source)), _) => {
                edits.push(secret.set(stated.clone()));
                Some(draw(&source))
            }
            (_, _, Some(key)) => {
                let posterior = || scenario.model.clone().posterior(&question.priors, question.accuracy);
                let value = draw(&question.joint_prior.clone().map_or_else(posterior, Ok)?.marginal(place)?);
                edits.push(key.set(value));
                Some(value)
            }
            _ => None,
        };
    }
    if truths.iter().any(|truth| truth.value.is_none()) {
        let posterior = cache.own_posterior.get_later(inputs.clone(), own_posterior(scenario, question)).await?;
        // A new secret must not be the value that was on show.
        let drawn = scenario.has(&keys::SECRET_SEED).then(|| posterior.draw(&mut random.clone().fork()));
        let filled = filled(scenario, &*posterior, drawn.as_deref());
        for (truth, filled) in truths.iter_mut().zip(&filled) {
            truth.value = truth.value.or(filled.value);
        }
        edits.extend(Truth::edits(&truths).into_iter().filter(|edit| *edit.key == keys::TRUE));
    }
    Ok(TrueValues { values: scenario.true_values(&truths)?, edits, random })
}

/// Round values need only a rough one.
async fn own_posterior(scenario: &Scenario, question: &Question) -> Result<PosteriorRef> {
    let unwatched = Progress::default();
    match solve(&scenario.model, &question.priors, Accuracy::Rough, &Recent::default(), &unwatched).await {
        Err(_) => solve(&scenario.model, &question.priors, Accuracy::Full, &Recent::default(), &unwatched).await,
        rough => rough,
    }
}

/// The scenario's truths, with a round value for each that has none: the one in `drawn`, or else its median.
pub(super) fn filled(scenario: &Scenario, posterior: &dyn Posterior, drawn: Option<&[f64]>) -> Vec<Truth> {
    let rounded = |fineness: f64| {
        let mut truths = scenario.truths();
        for truth in truths.iter_mut().filter(|truth| truth.value.is_none()) {
            let Ok(Marginal { dist, .. }) = posterior.marginal(truth.quantity) else { continue };
            let value = drawn.map_or_else(|| dist.median(), |drawn| drawn[truth.quantity]);
            truth.value = Some(dist.round(value, fineness));
        }
        truths
    };
    // Rounding can make them impossible together, as when shares come to more than 1.
    let is_possible = |truths: &[Truth]| {
        let Ok(values) = scenario.true_values(truths) else { return false };
        let all = scenario.model.complete(&values, &mut Random::new(0, 0));
        all.iter().zip(&*scenario.quantities).all(|(&value, quantity)| quantity.range.contains(value))
    };
    let coarse = rounded(2.0);
    if is_possible(&coarse) { coarse } else { rounded(100.0) }
}
