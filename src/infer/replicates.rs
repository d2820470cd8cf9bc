//! Data sets that the fitted model might have given, to hold against the real one.

use super::Job;
use crate::math::random::Random;
use crate::math::{Interval, mean};
use crate::model::Predictive;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Smallest,
    Largest,
    Spread,
    /// How often a value differs from the one before.
    Switches,
}

impl Statistic {
    pub fn of(self, values: &[f64]) -> f64 {
        match self {
            Self::Smallest => Interval::spanning(values.iter().copied()).low,
            Self::Largest => Interval::spanning(values.iter().copied()).high,
            Self::Spread => {
                let mean = mean(values);
                (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)).sqrt()
            }
            Self::Switches => values.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64,
        }
    }
}

pub struct Replicates {
    pub outlook: Rc<dyn Predictive>,
    pub size: usize,
    pub statistic: Statistic,
    pub random: Random,
    /// The first few data sets, whole.
    pub examples: Vec<Vec<f64>>,
    pub statistics: Vec<f64>,
}

impl Replicates {
    pub const COUNT: usize = 1000;
}

impl Job for Replicates {
    fn step(&mut self) {
        let sampling = self.outlook.drawn(1.0, &mut self.random);
        let values: Vec<f64> = (0..self.size).map(|_| sampling.draw(&mut self.random).clamp(-1e100, 1e100)).collect();
        self.statistics.push(self.statistic.of(&values));
        if self.examples.len() < 5 {
            self.examples.push(values);
        }
    }

    fn progress(&self) -> f64 {
        self.statistics.len() as f64 / Self::COUNT as f64
    }
}
