//! Data that are drawn from a known truth.

use super::{Dataset, Model, ModelRef, SufficientStats};
use crate::math::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// As much as the model has now, in any order.
    AsObserved,
    /// This many observations, in an order that is kept.
    OneByOne(usize),
}

/// One observation, and the row of the `Dataset` that it adds to.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub row: usize,
    pub value: f64,
}

pub struct Simulation {
    /// With all the new data.
    pub model: ModelRef,
    /// In their order. It may be empty unless they were asked for one by one.
    pub arrivals: Vec<Arrival>,
}

impl Amount {
    /// The number of observations, for a model whose own `data` are these.
    pub fn count(self, data: &Dataset) -> usize {
        match self {
            Self::AsObserved => data.size().round() as usize,
            Self::OneByOne(count) => count,
        }
    }
}

impl Simulation {
    /// For a model whose `Dataset` is all that it knows of its outcomes.
    pub fn of_arrivals(model: &(impl Model + ?Sized), arrivals: Vec<Arrival>) -> Self {
        let mut data = model.data().emptied();
        for arrival in &arrivals {
            data.rows[arrival.row] = data.rows[arrival.row].plus(SufficientStats::new(1.0, arrival.value));
        }
        Self { model: model.with_data(&data), arrivals }
    }

    /// Draws each row from its `sampling` distribution. The rows keep their shares of the data.
    pub(super) fn by_row(model: &(impl Model + ?Sized), truth: &[f64], amount: Amount, random: &mut Random) -> Self {
        let mut data = model.data();
        if let Amount::OneByOne(count) = amount {
            let draw = |row| Arrival {
                row,
                value: SufficientStats::drawn(&*model.sampling(truth, row, 1.0), 1.0, random).total,
            };
            let turns = Dataset::turns(&data.allocation(count as f64), 1.0);
            return Self::of_arrivals(model, turns.into_iter().map(draw).collect());
        }
        for (row, stats) in data.rows.iter_mut().enumerate().filter(|(_, stats)| stats.size > 0.0) {
            let size = stats.size;
            let sampling = model.sampling(truth, row, size);
            *stats = SufficientStats::of_outcome(&*sampling, size, sampling.draw(random));
            stats.squares = model.simulate_squares(truth, size, random);
        }
        Self { model: model.with_data(&data), arrivals: Vec::new() }
    }
}
