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
    let widest = question.prior.as_ref().or(now.map(|now| &now.posterior)).map(|it| &*it.dist);
    let mut edits = Vec::new();
    match (scenario.mode(), now) {
        (Mode::Point | Mode::Factor, _) if lacks(&keys::NULL) => {
            let neutral = question.quantity.neutral.as_ref().map(|it| it.0);
            edits.extend(neutral.or(widest.map(|dist| round_value(dist, 0.5))).map(|null| keys::NULL.set(null)));
        }
        (Mode::Range, _) if lacks(&keys::RANGE) => edits.extend(widest.map(|it| keys::RANGE.set(suggested_range(it)))),
        (Mode::Estimate, Some(now)) => {
            let posterior = &*now.posterior.dist;
            edits.extend(lacks(&keys::ESTIMATE).then(|| keys::ESTIMATE.set(round_value(posterior, 0.9))));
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

/// Firm and low, firm and high, and vague, beside the user's prior.
fn rivals(scenario: &Scenario, question: &Rc<Question>, data: &Data, now: Option<&Inference>) -> Option<Vec<Edit>> {
    let (varied, slots) = (scenario.varied(), scenario.compared_slots());
    let missing: Vec<_> = slots.iter().enumerate().skip(1).filter(|it| !scenario.has(it.1.key)).collect();
    missing.first()?;
    let marginal = |index: usize| -> Option<DistRef> {
        let own = question.priors.get(index).and_then(|prior| prior.marginal.clone());
        let posterior = || data.unscaled.clone().posterior(&question.priors, question.accuracy).ok();
        Some(own.or_else(|| question.joint_prior.clone().or_else(posterior)?.marginal(index).ok())?.dist)
    };
    let in_text = scenario.varied_in_text().zip(scenario.model.as_text());
    let dist = match in_text.map(|((variable, _), text)| text.elements(variable)[0]) {
        Some(quantity) => data.model.prior_of(quantity).or_else(|| now?.joint.marginal(quantity).ok())?.dist,
        None => marginal(varied)?,
    };
    let PriorSlot { usual, range, key } = slots[0];
    let (ends, spread) = (dist.equal_tailed(0.85), dist.spread());
    let suggestions =
        [("Low", ends.low, 0.4 * spread), ("High", ends.high, 0.4 * spread), ("Vague", dist.centre(), 3.0 * spread)];
    let mut edits: Vec<Edit> = (question.priors.len() > 1).then(|| keys::VARY.set(key.name)).into_iter().collect();
    edits.extend(in_text.map(|it| keys::VARY.set(it.0.1.name())));
    for (index, slot) in missing {
        let (name, mean, sd) = suggestions[index - 1];

        let prior = match usual.is_joint() {
            // μ | σ has an sd of σ / √κ.
            true => marginal(1)
                .map(|sigma| sigma.median())
                .map(|sigma| Prior::named(usual, &[mean, (sigma / sd).powi(2), 3.0, sigma]).rounded(3))?,
            // A chance's prior that is any wider than the flat one is a U, which is far from vague.
            false if *usual == BETA && index == 3 => Prior::named(usual, &[1.0, 1.0]),
            false => Prior::near(usual, if range.is_finite() { mean } else { range.clamp(mean) }, sd),
        };
        edits.push(slot.key.set(prior));
        edits.extend((!scenario.has(keys::NAMES[index])).then(|| keys::NAMES[index].set(name)));
    }
    Some(edits)
}
