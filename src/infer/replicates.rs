//! Data sets that the fitted model might have given, to hold against the real one.

use super::{Progress, Statistic};
use crate::math::random::Random;
use crate::model::{Model, Posterior};

const COUNT: usize = 1000;
/// The data sets that are kept whole hold no more values than this in all.
const MOST_KEPT: usize = 2_000_000;

/// One statistic, of the data and of each replicate.
pub struct Comparison {
    pub statistic: Statistic,
    pub observed: f64,
    pub replicated: Vec<f64>,
}

/// The replicates that are as extreme as the data, on the side where they are fewer.
#[derive(Clone, Copy)]
pub struct Extremes {
    pub count: usize,
    pub is_high: bool,
}

impl Comparison {
    pub fn extremes(&self) -> Extremes {
        let slack = 1e-9 * self.observed.abs();
        let as_low = self.replicated.iter().filter(|&&value| value <= self.observed + slack).count();
        let as_high = self.replicated.iter().filter(|&&value| value >= self.observed - slack).count();
        if as_high < as_low || self.statistic.is_one_sided() {
            Extremes { count: as_high, is_high: true }
        } else {
            Extremes { count: as_low, is_high: false }
        }
    }

    /// The share of the replicates that those are.
    pub fn tail(&self) -> f64 {
        self.extremes().count as f64 / self.replicated.len() as f64
    }
}

pub struct Replicates {
    /// As many of the data sets as there is room for.
    pub sets: Vec<Vec<f64>>,
    pub comparisons: Vec<Comparison>,
}

impl Replicates {
    pub async fn of(
        model: &dyn Model,
        joint: &dyn Posterior,
        data: &[f64],
        statistics: Vec<Statistic>,
        mut random: Random,
        progress: &Progress,
    ) -> Self {
        let begin =
            |statistic: Statistic| Comparison { observed: statistic.of(data), statistic, replicated: Vec::new() };
        let mut replicates = Self { sets: Vec::new(), comparisons: statistics.into_iter().map(begin).collect() };
        for done in 0..COUNT {
            let truth = joint.draw(&mut random);
            let values: Vec<f64> =
                model.replicate(&truth, &mut random).into_iter().map(|value| value.clamp(-1e100, 1e100)).collect();
            if values.len() != data.len() || values.iter().any(|value| value.is_nan()) {
                continue;
            }
            for comparison in &mut replicates.comparisons {
                let value = comparison.statistic.of(&values).clamp(-1e200, 1e200);
                comparison.replicated.extend(Some(value).filter(|value| !value.is_nan()));
            }
            if replicates.sets.len() * data.len() < MOST_KEPT {
                replicates.sets.push(values);
            }
            progress.report(done, COUNT).await;
        }
        replicates
    }
}
