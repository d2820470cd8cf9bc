//! The data in effect: the user's own, the first few of them, simulated ones, or any of those at another size.

use super::cache::Inputs;
use super::{Cache, truth};
use crate::error::Result;
use crate::infer::{Question, Sequence};
use crate::key::Edit;
use crate::model::{Amount, Dataset, ModelRef};
use crate::scenario::{Scenario, Stream, keys, model_keys};
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct Simulated {
    /// With all the simulated data.
    model: ModelRef,
    sequence: Rc<Sequence>,
    values: Rc<[f64]>,
}

/// What tells one set of data from another under the same settings. A `Dataset` alone may be only a count of rows.
#[derive(Clone, PartialEq)]
pub(super) struct DataKey {
    in_effect: Dataset,
    unscaled: Dataset,
    truth: Option<Vec<f64>>,
    /// The seed and the size of a simulation.
    simulation: Option<[f64; 2]>,
}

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
    /// With all the observations, seen or not.
    pub whole: ModelRef,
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
    pub(super) async fn of(scenario: &Scenario, question: &Question, cache: &Cache) -> Result<(Self, Vec<Edit>)> {
        let definition = scenario.definition;
        let priors: Vec<_> = definition.priors.iter().map(|slot| slot.key).collect();
        let settings = scenario.only(&[model_keys(definition), vec![&keys::SIMULATE]].concat()).without(&priors);
        let inputs = (definition.name, settings);
        let (mut data, defaults) = if scenario.is_simulated() {
            Self::simulated(scenario, question, inputs, cache).await?
        } else {
            (Self::own(scenario, inputs, cache), Vec::new())
        };
        if let Some((sequence, step)) = &mut data.sequence {
            *step = sequence.step_at(scenario.optional(&keys::STEP).unwrap_or(f64::MAX));
            if *step < sequence.steps() {
                data.unscaled = data.whole.with_data(&sequence.after(*step));
            }
        }
        let mode = scenario.mode();
        data.model = match scenario.optional(&keys::AMOUNT) {
            Some(size) if mode.is_rescalable() => data.resized(size)?,
            _ => data.unscaled.clone(),
        };
        if data.values.is_none() && !mode.is_sequential() {
            data.values = data.model.observations();
        }
        Ok((data, defaults))
    }

    fn all_of(model: &ModelRef, origin: Origin) -> Self {
        Self {
            model: model.clone(),
            unscaled: model.clone(),
            whole: model.clone(),
            origin,
            values: None,
            sequence: None,
            truth: None,
        }
    }

    fn own(scenario: &Scenario, inputs: Inputs, cache: &Cache) -> Self {
        let model = &scenario.model;
        let mut data = Self { values: scenario.values(), ..Self::all_of(model, Origin::Own) };
        if scenario.mode().is_sequential() {
            let order = || match &data.values {
                Some(values) => Sequence::of_values(values),
                None => Sequence::made_up(&**model, scenario.random(Stream::Order)),
            };
            data.sequence = Some((cache.order.get((inputs, scenario.seed(Stream::Order)), || Rc::new(order())), 0));
            // Only summaries lack an order of their own.
            if data.values.is_none() && !scenario.definition.summaries.is_empty() {
                data.origin = Origin::MadeUp;
            }
        }
        data
    }

    async fn simulated(
        scenario: &Scenario,
        question: &Question,
        inputs: Inputs,
        cache: &Cache,
    ) -> Result<(Self, Vec<Edit>)> {
        let own = &scenario.model;
        let mut truth = truth::of(scenario, question, &inputs, cache).await?;
        let quantities = own.complete(&truth.values, &mut truth.random.clone());
        let simulate = || {
            let amount = Amount::OneByOne(scenario.number(&keys::SIMULATE) as usize);
            let simulation = own.simulate(&quantities, amount, &mut scenario.random(Stream::Order))?;
            let arrivals = simulation.arrivals.iter().copied();
            Ok(Simulated {
                sequence: Rc::new(Sequence::of_arrivals(own.data().rows.len(), arrivals.clone())),
                values: arrivals.map(|arrival| arrival.value).collect(),
                model: simulation.model,
            })
        };
        let simulated = cache.simulation.get((inputs, scenario.seed(Stream::Order), quantities.clone()), simulate)?;
        let data = Self {
            values: scenario.definition.values.is_some().then_some(simulated.values),
            sequence: Some((simulated.sequence, 0)),
            // A quantity may be defined by the data, as with the sd of a column.
            truth: Some(simulated.model.complete(&truth.values, &mut truth.random)),
            ..Self::all_of(&simulated.model, Origin::Simulated)
        };
        Ok((data, truth.edits))
    }

    pub(super) fn key(&self, scenario: &Scenario) -> DataKey {
        // NaN equals nothing, so a quantity that has no value would be solved again for every frame.
        let known = |truth: &Vec<f64>| truth.iter().copied().filter(|value| !value.is_nan()).collect();
        DataKey {
            in_effect: self.model.data(),
            unscaled: self.unscaled.data(),
            truth: self.truth.as_ref().map(known),
            simulation: self.truth.is_some().then(|| [scenario.seed(Stream::Order), scenario.number(&keys::SIMULATE)]),
        }
    }

    /// Whether there are observations still to be seen.
    pub fn is_incomplete(&self) -> bool {
        self.sequence.as_ref().is_some_and(|(sequence, step)| *step < sequence.steps())
    }

    /// The observations in effect, one by one.
    pub fn seen(&self) -> Option<&[f64]> {
        let values = self.values.as_deref()?;
        Some(self.sequence.as_ref().map_or(values, |(_, step)| &values[..values.len().min(*step)]))
    }

    /// The data in effect at another size.
    pub fn resized(&self, size: f64) -> Result<ModelRef> {
        self.unscaled.resized(size)
    }
}
