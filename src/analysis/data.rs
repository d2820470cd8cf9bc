//! The data in effect: the user's own, the first few of them, simulated ones, or any of those at another size.

use super::Cache;
use super::defaults::true_values;
use crate::error::Result;
use crate::infer::{Question, Sequence};
use crate::key::Edit;
use crate::model::ModelRef;
use crate::scenario::{Scenario, Stream, keys, model_keys};
use std::rc::Rc;

pub(super) type Simulation = (Rc<Sequence>, Rc<[f64]>);

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Own,
    /// The first few of an order that was made up to end at the user's summaries.
    MadeUp,
    Simulated,
}

#[derive(Clone)]
pub struct Data {
    /// With the data in effect.
    pub model: ModelRef,
    /// The same before any change of size.
    pub unscaled: ModelRef,
    pub origin: Origin,
    /// All the observations one by one, where they are known and of one kind. Only the first `step` are in effect.
    pub values: Option<Rc<[f64]>>,
    /// The order of the data, and how far along it the scenario is.
    pub sequence: Option<(Rc<Sequence>, usize)>,
    /// Every quantity's value behind simulated data.
    pub truth: Option<Vec<f64>>,
}

impl Data {
    /// Also gives the defaults that the data depend on.
    pub(super) fn of(scenario: &Scenario, question: &Rc<Question>, cache: &Cache) -> Result<(Self, Vec<Edit>)> {
        let (definition, own, mode) = (scenario.definition, &scenario.model, scenario.mode());
        let priors: Vec<_> = definition.priors.iter().map(|slot| slot.key).collect();
        let inputs = scenario.only(&[model_keys(definition), vec![&keys::SIMULATE]].concat()).without(&priors);
        let (inputs, seed, random) =
            ((definition.name, inputs), scenario.seed(Stream::Order), scenario.random(Stream::Order));
        let (mut values, mut truth, mut defaults) = (scenario.values(), None, Vec::new());
        let (sequence, origin) = if scenario.is_simulated() {
            let quantities;
            (quantities, defaults) = true_values(scenario, question)?;
            let (sequence, simulated) = cache.simulation.get((inputs, seed, quantities.clone()), || {
                let (sequence, values) =
                    Sequence::simulated(&**own, &quantities, scenario.number(&keys::SIMULATE), random);
                (Rc::new(sequence), values.into())
            });
            (values, truth) = (definition.values.map(|_| simulated), Some(quantities));
            (Some(sequence), Origin::Simulated)
        } else if mode.is_sequential() {
            let order =
                || values.as_ref().map_or_else(|| Sequence::made_up(&**own, random), |it| Sequence::of_values(it));
            let sequence = cache.order.get((inputs, seed), || Rc::new(order()));
            (Some(sequence), if values.is_some() || definition.has_frame() { Origin::Own } else { Origin::MadeUp })
        } else {
            (None, Origin::Own)
        };
        let seen = scenario.optional(&keys::STEP).unwrap_or(f64::MAX);
        let sequence = sequence.map(|sequence| (sequence.clone(), sequence.step_at(seen)));
        let unscaled = match &sequence {
            Some((sequence, step)) if origin == Origin::Simulated || *step < sequence.steps() => {
                own.with_data(&sequence.after(*step))
            }
            _ => own.clone(),
        };
        let model =
            match scenario.optional(&keys::AMOUNT).filter(|_| mode.is_rescalable() && own.has_sufficient_stats()) {
                Some(size) => own.with_data(&unscaled.data().resized(size)),
                None => unscaled.clone(),
            };
        let values = values.or_else(|| model.observations().filter(|_| !mode.is_sequential()));
        Ok((Self { model, unscaled, origin, values, sequence, truth }, defaults))
    }

    /// Whether there are observations still to be seen.
    pub fn is_incomplete(&self) -> bool {
        self.sequence.as_ref().is_some_and(|(sequence, step)| *step < sequence.steps())
    }

    /// The observations in effect, one by one.
    pub fn seen(&self) -> Option<&[f64]> {
        let values = self.values.as_deref()?;
        Some(self.sequence.as_ref().map_or(values, |(_, step)| &values[..*step]))
    }

    /// The data in effect at another size.
    pub fn resized(&self, size: f64) -> ModelRef {
        self.model.with_data(&self.unscaled.data().resized(size))
    }
}
