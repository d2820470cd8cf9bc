//! The probability of a range, with all its digits however narrow or far out the range is.

use super::{Dist, Tail};
use crate::math::special::{ln_add, ln_subtract};
use crate::math::{Interval, quadrature};
use crate::text::{spoken, write};
use std::fmt;

/// A probability and its complement, in logs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability {
    pub ln_inside: f64,
    pub ln_outside: f64,
    /// The number of independent draws behind it, where it was counted rather than worked out.
    pub draws: Option<f64>,
}

impl Probability {
    pub fn value(self) -> f64 {
        self.ln_inside.exp().min(1.0)
    }

    pub fn ln_odds(self) -> f64 {
        self.ln_inside - self.ln_outside
    }

    /// With fewer than about five draws on one side, only a bound can be given.
    fn bound(self) -> Option<String> {
        let least = write::round_significant((5.0 / self.draws?).min(0.1), 1);
        if self.value() < least {
            Some(format!("under {}", write::given_percent(least)))
        } else if self.value() > 1.0 - least {
            Some(format!("over {}", write::given_percent(1.0 - least)))
        } else {
            None
        }
    }

    /// To two digits, and without its Monte Carlo error.
    pub fn spoken(self) -> String {
        self.bound().unwrap_or_else(|| spoken::chance(self.ln_inside, self.ln_outside))
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(draws) = self.draws else {
            return formatter.write_str(&write::chance(self.ln_inside, self.ln_outside));
        };
        let share = self.value();
        let standard_error = (share * (1.0 - share) / draws).sqrt();
        let with_error = || format!("{}%", write::with_error(100.0 * share, 100.0 * standard_error));
        formatter.write_str(&self.bound().unwrap_or_else(with_error))
    }
}

/// A difference below e⁻⁷ of the tail it is taken from has lost three digits.
const LN_CANCELLATION: f64 = -7.0;
/// A range of more counts is too slow to add up one by one.
const MOST_COUNTS_ADDED: f64 = 1e5;

impl dyn Dist + '_ {
    /// P(low ≤ X ≤ high).
    pub fn probability(&self, range: Interval) -> Probability {
        let range = if self.is_counts() { Interval::new(range.low.ceil(), range.high.floor()) } else { range };
        let just_below = if self.is_counts() {
            range.low - 1.0
        } else if self.effective_draws().is_some() || self.ln_mass(range.low) > f64::NEG_INFINITY {
            // Draws may be tied at the end, as those of max(b, 0) are at 0.
            range.low.next_down()
        } else {
            range.low
        };
        let ln_below = self.ln_tail(Tail::Lower, just_below);
        let ln_above = self.ln_tail(Tail::Upper, range.high);
        // The difference is taken in the smaller tail, which has the more digits.
        let ln_part = if ln_below < ln_above { ln_below } else { ln_above };
        let ln_whole = if ln_below < ln_above {
            self.ln_tail(Tail::Lower, range.high)
        } else {
            self.ln_tail(Tail::Upper, just_below)
        };
        let difference = ln_subtract(ln_whole, ln_part);
        let cancels = difference < ln_whole + LN_CANCELLATION || (self.is_counts() && ln_whole == f64::NEG_INFINITY);
        let ln_inside = if cancels && self.effective_draws().is_none() {
            self.ln_narrow_range(range).unwrap_or(difference)
        } else {
            difference
        };
        Probability {
            ln_inside: ln_inside.min(0.0),
            ln_outside: ln_add(ln_below, ln_above).min(0.0),
            draws: self.effective_draws(),
        }
    }

    /// Adds up the inside of a range directly, where it is simple enough for that.
    fn ln_narrow_range(&self, range: Interval) -> Option<f64> {
        if self.is_counts() {
            let counts = (0..(range.width() + 1.0) as u32).map(|step| self.ln_density(range.low + f64::from(step)));
            return (range.width() < MOST_COUNTS_ADDED).then(|| counts.fold(f64::NEG_INFINITY, ln_add));
        }
        let inside = range.within(self.support()).within(Interval::new(-1e300, 1e300));
        let rule = |part| quadrature::ln_gauss(&|x| self.ln_density_in_full(x), part);
        let coarse = rule(inside);
        let middle = inside.middle();
        let fine = ln_add(rule(Interval::new(inside.low, middle)), rule(Interval::new(middle, inside.high)));
        let atoms = self.atoms().iter().filter(|atom| range.contains(atom.at));
        let converged = coarse == fine || (coarse - fine).abs() < 1e-7;
        converged.then(|| atoms.fold(fine, |total, atom| ln_add(total, atom.ln_mass)))
    }
}
