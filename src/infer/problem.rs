//! Any posterior, set up as a problem for a sampler.

use super::Inference;
use crate::dist::Tail;
use crate::math::random::Random;
use crate::math::sort;
use crate::mcmc::{OnItsOwnScale, Sampler, Target, UnconstrainedTarget};
use crate::model::Quantity;
use std::rc::Rc;

#[derive(Clone)]
pub struct Problem {
    /// With the posterior's own spread as its scales, so that a step size means the same in every model.
    pub target: UnconstrainedTarget,
    /// The middle of the posterior, in unconstrained coordinates.
    pub centre: Vec<f64>,
    pub quantities: Vec<Quantity>,
    pub focus: usize,
    /// Values of all the quantities, spread as the posterior is.
    pub examples: Vec<Vec<f64>>,
    /// The two quantities to watch. With groups, one of them against the scale that they share shows any funnel.
    pub watched: [usize; 2],
}

fn watched(inference: &Inference, dimension: usize) -> [usize; 2] {
    let Some(fit) = inference.joint.fit() else {
        return match dimension {
            1 => [0, 0],
            2 => [0, 1],
            _ => [2, 1],
        };
    };
    let outputs = fit.graph.outputs_of_coordinates();
    let parameters = inference.parameters();
    let has_groups = dimension > parameters.len();
    if has_groups && let Some(scale) = parameters.iter().position(|parameter| parameter.range.low == 0.0) {
        let group = outputs.into_iter().find(|&output| output >= parameters.len()).unwrap_or(0);
        return [group, scale];
    }
    [outputs[0], outputs[1.min(dimension - 1)]]
}

impl Problem {
    pub fn new(inference: &Inference, centred: bool) -> Option<Self> {
        Some(Self::on(inference, inference.joint.target(centred)?))
    }

    /// For a sampler whose every step is to be followed.
    pub fn to_watch(inference: &Inference, sampler: Sampler, centred: bool) -> Option<Self> {
        let target = inference.joint.target(centred)?;
        let is_plain_walk = sampler == Sampler::Metropolis && inference.has_one_unknown();
        Some(Self::on(inference, if is_plain_walk { Rc::new(OnItsOwnScale(target)) } else { target }))
    }

    fn on(inference: &Inference, target: Rc<dyn Target>) -> Self {
        let mut target = UnconstrainedTarget::new(target);
        let mut random = Random::new(0, 0);
        let examples: Vec<Vec<f64>> = match target.dimension() {
            1 if inference.joint.fit().is_none() => (0..25)
                .map(|rank| vec![inference.posterior.dist.quantile(Tail::Lower, (f64::from(rank) + 0.5) / 25.0)])
                .collect(),
            _ => (0..400).map(|_| inference.joint.draw(&mut random)).collect(),
        };
        let positions: Vec<Vec<f64>> = examples.iter().map(|example| target.position(example)).collect();
        let mut centre = Vec::new();
        for (index, scale) in target.scales.iter_mut().enumerate() {
            let mut values: Vec<f64> = positions.iter().map(|position| position[index]).collect();
            sort(&mut values);
            let [low, middle, high] = [0.16, 0.5, 0.84].map(|share| values[(share * values.len() as f64) as usize]);
            *scale = ((high - low) / 2.0).max(1e-15 * middle.abs()).max(1e-100);
            centre.push(middle);
        }
        Self {
            watched: watched(inference, target.dimension()),
            target,
            centre,
            quantities: inference.question.quantities.clone(),
            focus: inference.question.focus,
            examples,
        }
    }
}
