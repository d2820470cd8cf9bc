//! Future data.

use super::{Analysis, Study};
use crate::dist::DistRef;
use crate::error::Result;
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::{PlugIn, VarianceSplit};
use crate::scenario::{Stream, keys};

pub struct Prediction {
    pub predictive: DistRef,
    pub interval: Interval,
    /// One best guess in words, and the sampling distribution were it known to be true.
    pub plug_in: Option<(String, DistRef)>,
    /// The sampling distribution at each of several draws.
    pub draws: Vec<DistRef>,
    pub split: Option<VarianceSplit>,
}

pub(super) fn future(analysis: &Analysis, inference: &Inference) -> Study {
    let (scenario, size) = (&analysis.scenario, analysis.scenario.future());
    let in_words = |it: PlugIn| {
        let each = it.assumed.iter().map(|(index, value)| format!("{} = {value}", scenario.quantities[*index].symbol));
        (each.collect::<Vec<_>>().join(", "), it.outcome)
    };
    let predict = || -> Result<Prediction> {
        let (joint, mut random) = (analysis.joint()?, scenario.random(Stream::Draws));
        let draw = |_| inference.model.future_sampling(&joint.draw(&mut random), size);
        let predictive = joint.predictive(size)?;
        Ok(Prediction {
            interval: predictive.equal_tailed(scenario.level()),
            plug_in: scenario.is_on(&keys::PLUG_IN).then(|| joint.plug_in(size)).flatten().map(in_words),
            draws: (0..scenario.number(&keys::DRAWS) as usize).map(draw).collect(),
            split: joint.variance_split(size),
            predictive,
        })
    };
    predict().map_or_else(|error| Study::Unavailable(error.message), Study::Prediction)
}
