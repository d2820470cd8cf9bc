//! Data sets that the fitted model might have given, to hold against the real one.

use super::Progress;
use crate::math::random::Random;
use crate::math::{Interval, mean};
use crate::model::{Model, Posterior};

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

#[derive(Default)]
pub struct Replicates {
    /// The first few data sets, whole.
    pub examples: Vec<Vec<f64>>,
    pub statistics: Vec<f64>,
}

impl Replicates {
    const COUNT: usize = 1000;

    pub async fn of(
        model: &dyn Model,
        joint: &dyn Posterior,
        statistic: Statistic,
        mut random: Random,
        progress: &Progress,
    ) -> Self {
        let (mut replicates, size) = (Self::default(), model.data().size() as usize);
        for done in 0..Self::COUNT {
            let sampling = model.sampling(&joint.draw(&mut random), 0, 1.0);
            let values: Vec<f64> = (0..size).map(|_| sampling.draw(&mut random).clamp(-1e100, 1e100)).collect();
            replicates.statistics.push(statistic.of(&values));
            if done < 5 {
                replicates.examples.push(values);
            }
            progress.report(done, Self::COUNT).await;
        }
        replicates
    }
}
