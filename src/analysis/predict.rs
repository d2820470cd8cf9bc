//! Future data, and replicates of the data in hand.

use super::{Analysis, Study};
use crate::dist::DistRef;
use crate::error::Result;
use crate::infer::{Inference, Progress, Replicates, Statistic};
use crate::math::Interval;
use crate::model::{PlugIn, VarianceSplit};
use crate::scenario::{Scenario, Stream, keys};

const MOST_CHECKED: usize = 5000;

pub struct Prediction {
    pub predictive: DistRef,
    pub interval: Interval,
    /// One best guess in words, and the sampling distribution were it known to be true.
    pub plug_in: Option<(String, DistRef)>,
    /// The sampling distribution at each of several draws.
    pub draws: Vec<DistRef>,
    pub split: Option<VarianceSplit>,
}

pub struct Check {
    pub statistic: Statistic,
    pub observed: f64,
    pub replicates: Replicates,
    /// Whether the statistic takes only whole values.
    pub is_whole: bool,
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

/// The options of `statistic` that suit the model. Of zeros and ones, only the order shows anything that the total does not.
pub fn statistics(scenario: &Scenario) -> Vec<(&'static str, &'static str)> {
    let is_binary = scenario.definition.values_key().is_some_and(|key| key.rule().allowed == Interval::UNIT)
        || scenario.model.observations().is_some_and(|all| all.iter().all(|it| [0.0, 1.0].contains(it)));
    keys::STATISTIC.options().iter().copied().filter(|option| (option.0 == "switches") == is_binary).collect()
}

pub(super) async fn check(analysis: &Analysis, inference: &Inference, progress: &Progress) -> Study {
    let scenario = &analysis.scenario;
    let Some(values) = analysis.data.seen().filter(|values| (2..=MOST_CHECKED).contains(&values.len())) else {
        return future(analysis, inference);
    };
    let joint = match analysis.joint() {
        Ok(joint) => joint,
        Err(error) => return Study::Unavailable(error.message),
    };
    let statistic = match scenario.option_among(&keys::STATISTIC, &statistics(scenario)) {
        "largest" => Statistic::Largest,
        "sd" => Statistic::Spread,
        "switches" => Statistic::Switches,
        _ => Statistic::Smallest,
    };
    let random = scenario.random(Stream::Replicates);
    Study::Check(Check {
        statistic,
        observed: statistic.of(values),
        replicates: Replicates::of(&*inference.model, &*joint, statistic, random, progress).await,
        is_whole: inference.model.sampling(&joint.draws(1)[0], 0, 1.0).is_counts() && statistic != Statistic::Spread,
    })
}
