//! What a model check can look at in a data set.

use super::{Bends, Fitted, OwnStatistic};
use crate::math::{Interval, mean, sum_of_squares};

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
    /// How the size of the errors goes with the fitted value, as a correlation.
    Funnel(Fitted),
    /// How often a value differs from the one before.
    Switches,
    Own(OwnStatistic),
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
            Self::Funnel(fitted) => fitted.funnel(values),
            Self::Own(own) => own.of(values).unwrap_or(f64::NAN),
            Self::Switches => values.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64,
        }
    }

    /// Whether only a high value speaks against the model.
    pub fn is_one_sided(&self) -> bool {
        matches!(self, Self::Outlier(_) | Self::Pattern(_))
    }
}
