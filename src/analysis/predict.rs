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
    /// Of the mean outcome, where that rests on predictors.
    pub mean: Option<DistRef>,
    /// One best guess in words, and the sampling distribution were it known to be true.
    pub plug_in: Option<(String, DistRef)>,
    /// The sampling distribution at each of several draws.
    pub draws: Vec<DistRef>,
    pub split: Option<VarianceSplit>,
}

pub(super) fn future(analysis: &Analysis, inference: &Inference) -> Study {
    prediction(analysis, inference).map_or_else(|error| Study::Unavailable(error.message), Study::Prediction)
}

fn prediction(analysis: &Analysis, inference: &Inference) -> Result<Prediction> {
    let scenario = &analysis.scenario;
    let size = scenario.future();
    let joint = analysis.joint()?;
    let predictive = joint.predictive(size)?;
    let plug_in = if scenario.is_on(&keys::PLUG_IN) { joint.plug_in(size) } else { None };
    let in_words = |plug_in: PlugIn| {
        let each =
            plug_in.assumed.iter().map(|(index, value)| format!("{} = {value}", scenario.quantities[*index].symbol));
        (each.collect::<Vec<_>>().join(", "), plug_in.outcome)
    };
    let mut random = scenario.random(Stream::Draws);
    let draw = |_| inference.model.future_sampling(&joint.draw(&mut random), size);
    Ok(Prediction {
        interval: predictive.equal_tailed(scenario.level()),
        mean: joint.mean_outcome(),
        plug_in: plug_in.map(in_words),
        draws: (0..scenario.number(&keys::DRAWS) as usize).map(draw).collect(),
        split: joint.variance_split(size),
        predictive,
    })
}
