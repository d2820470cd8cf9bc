//! Bayes' rule by rejection: values from the prior each simulate the data, and those that miss are dropped.

use super::{Analysis, Study};
use crate::infer::Inference;
use crate::math::Interval;
use crate::scenario::Stream;

pub const WORLDS: usize = 1000;
/// A measurement is never hit exactly, so it counts as hit within this many sds of its own sampling.
const TOLERANCE_IN_SDS: f64 = 0.3;

/// One value of the unknown, and the data that it gave.
pub struct World {
    pub value: f64,
    /// Their total if they are counts, and else their mean.
    pub outcome: f64,
}

pub struct Elimination {
    pub worlds: Vec<World>,
    /// The outcomes that count as the one that was seen. For counts it has no width.
    pub target: Interval,
    /// The prior's own probability of those.
    pub expected_share: Option<f64>,
}

pub(super) fn study(analysis: &Analysis, inference: &Inference) -> Study {
    let model = &inference.model;
    let (Some(prior), true) = (inference.prior(), model.has_data()) else {
        return Study::Unavailable("To draw values and test them, there must be a proper prior and some data.".into());
    };
    let seen = model.data().rows[0];
    let sampling = |value: f64| model.sampling(&[value], 0, seen.size);
    let at_estimate = sampling(inference.estimate().map_or(inference.centre(), |estimate| estimate.value));
    let target = if at_estimate.is_counts() {
        Interval::new(seen.total, seen.total)
    } else {
        Interval::around(seen.total / seen.size, TOLERANCE_IN_SDS * at_estimate.spread())
    };
    let mut random = analysis.scenario.random(Stream::Draws);
    let world = |_| {
        let value = prior.dist.draw(&mut random);
        World { value, outcome: sampling(value).draw(&mut random) }
    };
    let predictive = analysis.question.joint_prior.as_ref().and_then(|prior| prior.predictive(seen.size).ok());
    Study::Elimination(Elimination {
        worlds: (0..WORLDS).map(world).collect(),
        expected_share: predictive.map(|predictive| predictive.probability(target).value()),
        target,
    })
}
