//! What a model check can look at in a data set.

use crate::dist::DistRef;
use crate::math::{Interval, mean, sort, sum_of_squares};

#[derive(Clone, Debug, PartialEq)]
pub enum Statistic {
    Smallest,
    Largest,
    Spread,
    Mean,
    Zeros,
    /// The largest error, over the typical one.
    Outlier(Fitted),
    Pattern(Bends),
    /// How often a value differs from the one before.
    Switches,
}

impl Statistic {
    pub fn of(&self, values: &[f64]) -> f64 {
        match self {
            Self::Smallest => Interval::spanning(values.iter().copied()).low,
            Self::Largest => Interval::spanning(values.iter().copied()).high,
            Self::Spread => (sum_of_squares(values) / (values.len() as f64 - 1.0)).sqrt(),
            Self::Mean => mean(values),
            Self::Zeros => values.iter().filter(|&&value| value == 0.0).count() as f64,
            Self::Outlier(fitted) => fitted.largest_error(values),
            Self::Pattern(bends) => bends.misfit(values),
            Self::Switches => values.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64,
        }
    }

    /// Whether only a high value speaks against the model.
    pub fn is_one_sided(&self) -> bool {
        matches!(self, Self::Outlier(_) | Self::Pattern(_))
    }
}

/// What the model expects of each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    centres: Vec<f64>,
    variances: Vec<f64>,
}

impl Fitted {
    /// From each row's distribution at some draws.
    pub fn of(draws: &[Vec<DistRef>]) -> Option<Self> {
        let rows = 0..draws.first()?.len();
        let averaged = |of: fn(&DistRef) -> f64| -> Vec<f64> {
            rows.clone().map(|row| mean(&draws.iter().map(|dists| of(&dists[row])).collect::<Vec<_>>())).collect()
        };
        Some(Self { centres: averaged(|dist| dist.centre()), variances: averaged(|dist| dist.spread().powi(2)) })
    }

    /// In root mean square errors of the same data, since an outlier inflates the fitted sd too.
    fn largest_error(&self, values: &[f64]) -> f64 {
        let square =
            |row: usize| ((values[row] - self.centres[row]).powi(2) / self.variances[row].max(1e-200)).min(1e200);
        let squares: Vec<f64> = (0..values.len()).map(square).collect();
        let largest = squares.iter().copied().fold(0.0, f64::max);
        if largest > 0.0 { (largest / mean(&squares)).sqrt() } else { 0.0 }
    }
}

/// The ways in which errors can bend as the fitted value rises: an arch, and an S. Where the model has the right shape,
/// they follow neither. This is Ramsey's RESET, on the ranks of the fitted values so that a far row cannot decide it.
#[derive(Clone, Debug, PartialEq)]
pub struct Bends {
    fitted: Vec<f64>,
    /// A weight for each row. Under the model, the errors' sum with those weights has a variance of 1.
    shapes: Vec<Vec<f64>>,
}

impl Bends {
    /// `None` where the fitted values are too few to bend.
    pub fn of(Fitted { centres: fitted, variances }: Fitted) -> Option<Self> {
        let ranks = centred_ranks(&fitted);
        let powers = |power: i32| ranks.iter().map(|rank| rank.powi(power)).collect::<Vec<f64>>();
        // A level and a straight line are what the model has fitted, so the bends are what is left beside them.
        let level = orthonormalised(powers(0), &[], &variances)?;
        let line = orthonormalised(fitted.clone(), std::slice::from_ref(&level), &variances)?;
        let mut shapes = vec![level, line];
        for power in [2, 3] {
            shapes.extend(orthonormalised(powers(power), &shapes, &variances));
        }
        let shapes = shapes.split_off(2);
        (!shapes.is_empty()).then_some(Self { fitted, shapes })
    }

    fn misfit(&self, values: &[f64]) -> f64 {
        let along = |shape: &Vec<f64>| -> f64 {
            (0..values.len()).map(|row| shape[row] * (values[row] - self.fitted[row])).sum()
        };
        self.shapes.iter().map(|shape| along(shape).powi(2)).sum::<f64>().min(1e100)
    }
}

/// From −1 to 1. Equal values share a rank, so the order of the rows is of no account.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sort(&mut sorted);
    let rank = |&value: &f64| {
        let below = sorted.partition_point(|&other| other < value);
        let up_to = sorted.partition_point(|&other| other <= value);
        (below + up_to) as f64 / values.len() as f64 - 1.0
    };
    values.iter().map(rank).collect()
}

/// The part of `shape` that is orthogonal to the orthonormal `others`, with a length of 1 (Gram and Schmidt).
/// `None` where nothing is left.
fn orthonormalised(mut shape: Vec<f64>, others: &[Vec<f64>], weights: &[f64]) -> Option<Vec<f64>> {
    let product = |a: &[f64], b: &[f64]| -> f64 { (0..weights.len()).map(|row| weights[row] * a[row] * b[row]).sum() };
    let length_before = product(&shape, &shape).sqrt();
    for other in others {
        let overlap = product(&shape, other);
        for (value, along) in shape.iter_mut().zip(other) {
            *value -= overlap * along;
        }
    }
    let length = product(&shape, &shape).sqrt();
    (length > 1e-10 * length_before).then(|| shape.iter().map(|value| value / length).collect())
}
