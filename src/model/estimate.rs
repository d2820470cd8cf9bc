//! What a frequentist would report.

use crate::math::Interval;
use crate::math::random::normal_quantile;

/// The maximum likelihood estimate, and its standard error from the Fisher information there.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub standard_error: f64,
}

/// A confidence interval, after the name that its procedure has in a link.
pub type Confidence = (&'static str, Interval);

impl Estimate {
    /// The estimate ± z standard errors.
    pub fn wald(self, level: f64) -> Interval {
        Interval::around(self.value, -normal_quantile((1.0 - level) / 2.0) * self.standard_error)
    }

    /// `None` unless both numbers are finite.
    pub fn finite(value: f64, standard_error: f64) -> Option<Self> {
        (value.is_finite() && standard_error.is_finite()).then_some(Self { value, standard_error })
    }
}
