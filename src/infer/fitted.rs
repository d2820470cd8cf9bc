//! What a model expects of each row, and the patterns that its errors can have.

use crate::dist::DistRef;
use crate::math::{mean, sort, sum_of_squares};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    pub centres: Vec<f64>,
    pub variances: Vec<f64>,
    /// Those of the centres, from −1 to 1.
    ranks: Vec<f64>,
}

impl Fitted {
    /// From each row's distribution at some draws.
    pub fn of(draws: impl Iterator<Item = Vec<DistRef>>) -> Option<Self> {
        let mut totals: Vec<[f64; 2]> = Vec::new();
        let mut count = 0.0;
        for dists in draws {
            totals.resize(dists.len(), [0.0; 2]);
            for ([centre, variance], dist) in totals.iter_mut().zip(&dists) {
                *centre += dist.centre();
                *variance += dist.spread().powi(2);
            }
            count += 1.0;
        }
        let centres: Vec<f64> = totals.iter().map(|[centre, _]| (centre / count).clamp(-1e100, 1e100)).collect();
        let variances = totals.iter().map(|[_, variance]| (variance / count).clamp(1e-200, 1e200)).collect();
        (!centres.is_empty()).then(|| Self { ranks: centred_ranks(&centres), centres, variances })
    }

    /// Whether any two rows are expected to differ.
    pub fn varies(&self) -> bool {
        self.centres.iter().any(|&centre| centre != self.centres[0])
    }

    /// Each error over its sd, squared.
    fn squares(&self, values: &[f64]) -> Vec<f64> {
        let square = |row: usize| ((values[row] - self.centres[row]).powi(2) / self.variances[row]).min(1e200);
        (0..values.len()).map(square).collect()
    }

    /// In root mean square errors of the same data, since an outlier inflates the fitted sd too.
    pub(super) fn largest_error(&self, values: &[f64]) -> f64 {
        let squares = self.squares(values);
        let largest = squares.iter().copied().fold(0.0, f64::max);
        if largest > 0.0 { (largest / mean(&squares)).sqrt() } else { 0.0 }
    }

    /// The correlation of the errors' sizes with the ranks of the fitted values (Glejser, 1969).
    pub(super) fn funnel(&self, values: &[f64]) -> f64 {
        let sizes: Vec<f64> = self.squares(values).into_iter().map(f64::sqrt).collect();
        let product: f64 = sizes.iter().zip(&self.ranks).map(|(size, rank)| size * rank).sum();
        let lengths = (sum_of_squares(&sizes) * sum_of_squares(&self.ranks)).sqrt();
        if lengths > 0.0 { product / lengths } else { 0.0 }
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
    /// With several `predictors`, an arch along each of those counts too. `None` where nothing can bend.
    pub fn of(Fitted { centres: fitted, variances, ranks }: Fitted, predictors: &[Rc<[f64]>]) -> Option<Self> {
        let powers = |ranks: &[f64], power: i32| ranks.iter().map(|rank| rank.powi(power)).collect::<Vec<f64>>();
        let predictors = if predictors.len() > 1 { predictors } else { &[] };
        // A level and straight lines are what the model has fitted, so the bends are what is left beside them.
        let level = orthonormalised(powers(&ranks, 0), &[], &variances)?;
        let line = orthonormalised(fitted.clone(), std::slice::from_ref(&level), &variances)?;
        let mut shapes = vec![level, line];
        for values in predictors {
            shapes.extend(orthonormalised(values.to_vec(), &shapes, &variances));
        }
        let straight = shapes.len();
        let arches = predictors.iter().map(|values| powers(&centred_ranks(values), 2));
        for bend in [2, 3].map(|power| powers(&ranks, power)).into_iter().chain(arches) {
            shapes.extend(orthonormalised(bend, &shapes, &variances));
        }
        let shapes = shapes.split_off(straight);
        (!shapes.is_empty()).then_some(Self { fitted, shapes })
    }

    pub(super) fn misfit(&self, values: &[f64]) -> f64 {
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
