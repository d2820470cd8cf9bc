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
        let mut replicates = Self::default();
        for done in 0..Self::COUNT {
            let truth = joint.draw(&mut random);
            let values: Vec<f64> =
                model.replicate(&truth, &mut random).into_iter().map(|it| it.clamp(-1e100, 1e100)).collect();
            if values.iter().any(|it| it.is_nan()) {
                continue;
            }
            replicates.statistics.push(statistic.of(&values));
            if replicates.examples.len() < 5 {
                replicates.examples.push(values);
            }
            progress.report(done, Self::COUNT).await;
        }
        replicates
    }
}
