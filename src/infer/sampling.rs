//! How the MLE would vary over repeats of an experiment.

use super::Progress;
use crate::error::Result;
use crate::math::random::Random;
use crate::math::{Interval, sort, sorted_distinct};
use crate::model::{Amount, ModelRef, OneParameter, SufficientStats};

const REPEATS: usize = 2000;
const MOST_POINTS: usize = 200;
/// Counts that span more than this are too close together to be told apart.
const WIDEST_SPACED: f64 = 60.0;

pub struct SamplingDistribution {
    pub truth: f64,
    pub spread: Spread,
    /// The estimates of the middle share of repeats.
    pub middle: Interval,
}

pub enum Spread {
    /// The density at ascending estimates. Where they are evenly spaced and there are no others, that spacing too.
    Exact(Vec<(f64, f64)>, Option<f64>),
    /// The estimates of those repeats that had one, and how many repeats there were.
    Simulated(Vec<f64>, usize),
}

impl SamplingDistribution {
    pub async fn of(
        model: &ModelRef,
        truth: &[f64],
        focus: usize,
        level: f64,
        mut random: Random,
        progress: &Progress,
    ) -> Result<Self> {
        if let Some(factor) = model.only_unknown().and_then(|unknown| model.factor(unknown)) {
            return Ok(exact(&*factor, truth[0], level));
        }
        let mut estimates = Vec::new();
        for done in 0..REPEATS {
            let repeat = model.simulate(truth, Amount::AsObserved, &mut random)?.model;
            estimates.extend(repeat.estimate(focus).map(|estimate| estimate.value));
            progress.report(done, REPEATS).await;
        }
        sort(&mut estimates);
        let at = |share: f64| estimates.get((share * estimates.len() as f64) as usize).copied().unwrap_or(truth[focus]);
        let middle = Interval::new(at((1.0 - level) / 2.0), at((1.0 + level) / 2.0));
        Ok(Self { truth: truth[focus], middle, spread: Spread::Simulated(estimates, REPEATS) })
    }
}

/// The MLE is a monotone function of the outcome, so its density is the outcome's over that function's slope.
fn exact(model: &dyn OneParameter, truth: f64, level: f64) -> SamplingDistribution {
    let size = model.data().size;
    let outcome = model.sampling(truth, size);
    let estimate = |y: f64| {
        let repeat = model.with_data(SufficientStats::of_outcome(&*outcome, size, y));
        repeat.estimate().map_or(f64::NAN, |estimate| estimate.value)
    };
    let is_counts = outcome.is_counts();
    let Interval { low, high } = outcome.equal_tailed(0.9999);
    let places: Vec<f64> = if is_counts {
        let counts = Interval::new(low, high).grid(((high - low) as usize).min(MOST_POINTS));
        sorted_distinct(counts.map(f64::round).collect())
    } else {
        Interval::new(low, high).grid(MOST_POINTS).collect()
    };
    let step = 1e-5 * (high - low);
    // Counts are a whole step apart, and their estimates are in proportion to them.
    let slope = |y: f64| if is_counts { 1.0 / size } else { (estimate(y + step) - estimate(y)).abs() / step };
    let mut points: Vec<(f64, f64)> =
        places.into_iter().map(|y| (estimate(y), outcome.density(y) / slope(y))).collect();
    points.retain(|(estimate, density)| (estimate + density).is_finite());
    points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let spacing = (is_counts && high - low <= WIDEST_SPACED).then(|| 1.0 / size);
    let middle = outcome.equal_tailed(level);
    SamplingDistribution {
        truth,
        middle: Interval::spanning([middle.low, middle.high].map(estimate)),
        spread: Spread::Exact(points, spacing),
    }
}
