//! The probability of a range, with all its digits however narrow or far out the range is.

use super::{Dist, Tail};
use crate::math::special::{ln_add, ln_subtract};
use crate::math::{Interval, quadrature};
use crate::text::write;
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
}

impl fmt::Display for Probability {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(draws) = self.draws else {
            return formatter.write_str(&write::chance(self.ln_inside, self.ln_outside));
        };
        // With next to no draws on one side, only a bound can be given.
        let (share, least) = (self.value(), write::round_significant((5.0 / draws).min(0.1), 1));
        match share {
            _ if share < least => write!(formatter, "under {}", write::given_percent(least)),
            _ if share > 1.0 - least => write!(formatter, "over {}", write::given_percent(1.0 - least)),
            _ => write!(
                formatter,
                "{}%",
                write::with_error(100.0 * share, 100.0 * (share * (1.0 - share) / draws).sqrt())
            ),
        }
    }
}

/// A difference below e⁻⁷ of the tail it is taken from has lost three digits.
const LN_CANCELLATION: f64 = -7.0;

impl dyn Dist + '_ {
    /// P(low ≤ X ≤ high).
    pub fn probability(&self, range: Interval) -> Probability {
        let (range, just_below) = if self.is_counts() {
            (Interval::new(range.low.ceil(), range.high.floor()), range.low.ceil() - 1.0)
        } else if self.effective_draws().is_some() || self.ln_mass(range.low) > f64::NEG_INFINITY {
            // Draws may be tied at the end, as those of max(b, 0) are at 0.
            (range, range.low.next_down())
        } else {
            (range, range.low)
        };
        let ln_below = self.ln_tail(Tail::Lower, just_below);
        let ln_above = self.ln_tail(Tail::Upper, range.high);
        let (ln_whole, ln_part) = if ln_below < ln_above {
            (self.ln_tail(Tail::Lower, range.high), ln_below)
        } else {
            (self.ln_tail(Tail::Upper, just_below), ln_above)
        };
        let difference = ln_subtract(ln_whole, ln_part);
        let cancels = difference < ln_whole + LN_CANCELLATION || (self.is_counts() && ln_whole == f64::NEG_INFINITY);
        let ln_inside = (cancels && self.effective_draws().is_none())
            .then(|| self.ln_narrow_range(range))
            .flatten()
            .unwrap_or(difference);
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
            return (range.width() < 1e5).then(|| counts.fold(f64::NEG_INFINITY, ln_add));
        }
        let inside = range.within(self.support()).within(Interval::new(-1e300, 1e300));
        let rule = |part| quadrature::ln_gauss(&|x| self.ln_density_in_full(x), part);
        let halves = [Interval::new(inside.low, inside.middle()), Interval::new(inside.middle(), inside.high)];
        let (coarse, fine) = (rule(inside), ln_add(rule(halves[0]), rule(halves[1])));
        let atoms = self.atoms().iter().filter(|atom| range.contains(atom.at));
        let converged = coarse == fine || (coarse - fine).abs() < 1e-7;
        converged.then(|| atoms.fold(fine, |total, atom| ln_add(total, atom.ln_mass)))
    }
}
