//! What a model check can look at in a data set.

use crate::dist::DistRef;
use crate::math::{Interval, mean, sort, sum_of_squares};

const MOST_BANDS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Statistic {
    Smallest,
    Largest,
    Spread,
    Mean,
    Zeros,
    Pattern(Bands),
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
            Self::Pattern(bands) => bands.misfit(values),
            Self::Switches => values.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64,
        }
    }

    /// Whether only a high value speaks against the model.
    pub fn is_one_sided(&self) -> bool {
        matches!(self, Self::Pattern(_))
    }
}

/// The rows, in bands from the lowest fitted value to the highest. Where the model has the right shape, the errors
/// in each band cancel.
#[derive(Clone, Debug, PartialEq)]
pub struct Bands {
    rows: Vec<FittedRow>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct FittedRow {
    centre: f64,
    variance: f64,
    band: usize,
}

impl Bands {
    /// From each row's distribution at some draws. Rows that are fitted alike share a band, so their order is of no account.
    pub fn of(draws: &[Vec<DistRef>]) -> Option<Self> {
        let count = draws.first()?.len();
        let fitted = |row: usize| {
            let centres: Vec<f64> = draws.iter().map(|dists| dists[row].centre()).collect();
            let variances: Vec<f64> = draws.iter().map(|dists| dists[row].spread().powi(2)).collect();
            FittedRow { centre: mean(&centres), variance: mean(&variances), band: 0 }
        };
        let mut rows: Vec<FittedRow> = (0..count).map(fitted).collect();
        let mut sorted: Vec<f64> = rows.iter().map(|row| row.centre).collect();
        sort(&mut sorted);
        // About √n bands of about √n rows.
        let bands = count.isqrt().clamp(3, MOST_BANDS);
        for row in &mut rows {
            row.band = sorted.partition_point(|&other| other < row.centre) * bands / count;
        }
        let is_finite = rows.iter().all(|row| row.centre.is_finite() && row.variance.is_finite());
        (is_finite && rows.iter().any(|row| row.band > 0)).then_some(Self { rows })
    }

    /// Σ (observed − expected)² / variance over the bands, as in Hosmer and Lemeshow's test.
    fn misfit(&self, values: &[f64]) -> f64 {
        let mut errors = [0.0; MOST_BANDS];
        let mut variances = [0.0; MOST_BANDS];
        for (row, value) in self.rows.iter().zip(values) {
            errors[row.band] += value - row.centre;
            variances[row.band] += row.variance;
        }
        let filled = (0..MOST_BANDS).filter(|&band| variances[band] > 0.0);
        filled.map(|band| errors[band] * errors[band] / variances[band]).sum::<f64>().min(1e100)
    }
}
