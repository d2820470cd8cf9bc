//! What a frequentist would report.

use crate::math::Interval;
use crate::math::random::normal_quantile;
use crate::prior::{NORMAL, Prior};
use crate::text::rule::Rule;
use crate::text::write::{round_significant, tidy};

/// The most that the page's own priors, all together, move an estimate, in its standard errors. It is kept well under
/// a quarter, since a likelihood with few events is wider on one side than its curvature says.
const MOST_PULL: f64 = 0.1;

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

    /// One of the page's own priors, made wide enough to leave this estimate alone. The model has this many `unknowns`.
    pub fn given_room_in(self, prior: &Prior, unknowns: usize) -> Prior {
        let error = self.standard_error;
        if let Some([mean, sd]) = prior.of(&NORMAL) {
            // A normal prior pulls its own unknown by error × gap / sd² standard errors, and any other by no more.
            // The gap is taken two errors further out, so that the far side of the likelihood is spared too.
            let gap = (self.value - mean).abs();
            let for_pull = unknowns as f64 * error * (gap + 2.0 * error) / MOST_PULL;
            let needed = (gap * gap + for_pull).sqrt();
            return if needed > sd { Prior::named(&NORMAL, &[mean, rounded_up(needed)]) } else { prior.clone() };
        }
        // An exponential prior pulls by error × rate standard errors, and still reaches to twice its mean.
        let needed = (self.value / 2.0).max(error / MOST_PULL);
        match (prior, prior.as_gamma()) {
            (Prior::Named(family, arguments), Some([1.0, rate])) if needed > 1.0 / rate => {
                let rate = Rule::SCALE.allowed.clamp(round_significant(0.7 / needed, 1));
                Prior::Named(family, [&arguments[..arguments.len() - 1], &[rate]].concat())
            }
            _ => prior.clone(),
        }
    }
}

/// The next scale that has one significant digit.
fn rounded_up(scale: f64) -> f64 {
    let unit = 10_f64.powf(scale.log10().floor());
    Rule::SCALE.allowed.clamp(tidy((scale / unit).ceil() * unit))
}
