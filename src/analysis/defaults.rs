//! Values that a figure needs and the scenario leaves open. Once shown they are stored, so they stay put.

use super::{Data, truth};
use crate::dist::{Dist, DistRef, Tail};
use crate::infer::{Inference, Question};
use crate::key::{Edit, Key};
use crate::math::Interval;
use crate::model::PriorSlot;
use crate::prior::{BETA, Prior};
use crate::scenario::keys::Truth;
use crate::scenario::{Mode, Scenario, keys};
use crate::text::rule::Rule;
use crate::text::write;
use std::rc::Rc;

/// A round value in the thick of a distribution.
pub fn round_value(dist: &dyn Dist, p: f64) -> f64 {
    dist.round(dist.quantile(Tail::Lower, p), 2.0)
}

/// The upper half of a distribution, starting at a round number.
pub fn suggested_range(dist: &dyn Dist) -> Interval {
    let high = dist.support().high;
    Interval::new(dist.round(dist.median(), 1.0), if high > 1e15 { f64::INFINITY } else { high })
}

/// For 0–1 loss.
pub fn usual_tolerance(posterior: &dyn Dist) -> f64 {
    Rule::SCALE.allowed.clamp(write::round_significant(posterior.spread() / 4.0, 1))
}

/// What the scenario's figure needs.
pub(super) fn for_mode(
    scenario: &Scenario,
    question: &Rc<Question>,
    data: &Data,
    now: Option<&Inference>,
) -> Vec<Edit> {
    let lacks = |key: &Key| !scenario.has(key);
    let widest = question.prior.as_ref().or(now.map(|now| &now.posterior)).map(|marginal| &*marginal.dist);
    let mut edits = Vec::new();
    match (scenario.mode(), now) {
        (Mode::Point | Mode::Factor, _) if lacks(&keys::NULL) => {
            let neutral = question.quantity.sides.as_ref().map(|sides| sides.even);
            edits.extend(neutral.or(widest.map(|dist| round_value(dist, 0.5))).map(|null| keys::NULL.set(null)));
        }
        (Mode::Range, _) if lacks(&keys::RANGE) => {
            edits.extend(widest.map(|dist| keys::RANGE.set(suggested_range(dist))))
        }
        (Mode::Estimate, Some(now)) => {
            let posterior = &*now.posterior.dist;
            if lacks(&keys::ESTIMATE) {
                edits.push(keys::ESTIMATE.set(round_value(posterior, 0.9)));
            }
            if scenario.is(&keys::LOSS, "zero-one") && lacks(&keys::TOLERANCE) {
                edits.push(keys::TOLERANCE.set(usual_tolerance(posterior)));
            }
        }
        (mode @ (Mode::Repeated | Mode::Sampling | Mode::Trial), Some(now))
            if (mode != Mode::Repeated || scenario.is(&keys::TRUTHS, "fixed"))
                && (data.truth.is_none() || mode == Mode::Trial) =>
        {
            let is_new = |edit: &Edit| scenario.get(edit.key) != edit.value;
            if scenario.truths().iter().any(|truth| truth.value.is_none()) {
                edits.extend(Truth::edits(&truth::filled(scenario, &*now.joint, None)).into_iter().filter(is_new));
            }
        }
        (Mode::Priors, _) => edits = rivals(scenario, question, data, now).unwrap_or_default(),
        _ => {}
    }
    edits
}

/// A rival prior, before it is given a family.
struct Suggestion {
    name: &'static str,
    mean: f64,
    sd: f64,
}

/// Firm and low, firm and high, and vague, beside the user's prior.
fn rivals(scenario: &Scenario, question: &Rc<Question>, data: &Data, now: Option<&Inference>) -> Option<Vec<Edit>> {
    let varied = scenario.varied()?;
    let slots = scenario.rival_slots();
    if slots.iter().all(|slot| scenario.has(slot.key)) {
        return None;
    }
    // A parameter's prior, or its posterior where the prior is improper. That must not follow the amount of data.
    let marginal = |quantity: usize| -> Option<DistRef> {
        let posterior = || match now {
            Some(now) if now.model.is_slow() => Some(now.joint.clone()),
            _ => data.unscaled.clone().posterior(&question.priors, question.accuracy).ok(),
        };
        Some(question.prior_on(quantity).or_else(|| posterior()?.marginal(quantity).ok())?.dist)
    };
    let mut edits = Vec::new();
    if scenario.priors.len() > 1 {
        edits.push(keys::VARY.set(&*varied.name));
    }
    let dist = marginal(varied.quantity())?;
    let ends = dist.equal_tailed(0.85);
    let spread = dist.spread();
    let suggestions = [
        Suggestion { name: "Low", mean: ends.low, sd: 0.4 * spread },
        Suggestion { name: "High", mean: ends.high, sd: 0.4 * spread },
        Suggestion { name: "Vague", mean: dist.centre(), sd: 3.0 * spread },
    ];
    for (index, PriorSlot { key, range, usual }) in (1..).zip(slots).filter(|(_, slot)| !scenario.has(slot.key)) {
        let Suggestion { name, mean, sd } = suggestions[index - 1];
        let is_vague = index == suggestions.len();
        let prior = if usual.is_joint() {
            // μ | σ has an sd of σ / √κ.
            let sigma = marginal(1)?.median();
            Prior::named(usual, &[mean, (sigma / sd).powi(2), 3.0, sigma]).rounded(3)
        } else if *usual == BETA && is_vague {
            // A chance's prior that is any wider than the flat one is a U, which is far from vague.
            Prior::named(usual, &[1.0, 1.0])
        } else {
            Prior::near(usual, if range.is_finite() { mean } else { range.clamp(mean) }, sd)
        };
        edits.push(key.set(prior));
        if !scenario.has(keys::NAMES[index]) {
            edits.push(keys::NAMES[index].set(name));
        }
    }
    Some(edits)
}
