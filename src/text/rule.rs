//! What a number may be. The limits of the whole product are declared here.

use super::write;
use crate::math::Interval;

pub const MOST_COUNT: f64 = 1e10;
pub const MOST_MAGNITUDE: f64 = 1e15;
pub const MOST_OBSERVATIONS: usize = 1_000_000;
pub const MOST_BYTES: usize = 20_000_000;

/// How a slider moves through a number's values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Travel {
    /// Whole steps, up to a round number above the value.
    Count,
    /// Even steps of this size across an interval.
    Even(Interval, f64),
    /// Round numbers spaced evenly in logs, covering at least this interval.
    Ladder(Interval),
    /// Even steps across whichever stretch of the number line is in view.
    Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub allowed: Interval,
    pub whole: bool,
    /// Whether the ends of `allowed` are themselves refused.
    pub open: bool,
    /// Whether 0 may be typed as well. It lies outside `allowed`, so no slider reaches it.
    pub or_zero: bool,
    pub travel: Travel,
}

impl Rule {
    pub const COUNT: Self = Self::whole(0.0, MOST_COUNT);
    pub const SHAPE: Self = Self::ladder(1e-3, 1e10);
    pub const SCALE: Self = Self::ladder(1e-15, MOST_MAGNITUDE);
    /// A time or an exposure, which may be nothing.
    pub const AMOUNT: Self = Self::ladder(0.0, MOST_MAGNITUDE);
    pub const PLACE: Self = Self::within(Interval::new(-MOST_MAGNITUDE, MOST_MAGNITUDE));
    pub const SHARE: Self =
        Self { open: true, ..Self::within(Interval::UNIT) }.travelling(Travel::Even(Interval::new(0.01, 0.99), 0.01));

    pub const fn within(allowed: Interval) -> Self {
        Self { allowed, whole: false, open: false, or_zero: false, travel: Travel::Place }
    }

    pub const fn whole(low: f64, high: f64) -> Self {
        Self { allowed: Interval::new(low, high), whole: true, open: false, or_zero: false, travel: Travel::Count }
    }

    pub const fn ladder(low: f64, high: f64) -> Self {
        Self::within(Interval::new(low, high)).travelling(Travel::Ladder(Interval::new(0.1, 100.0)))
    }

    /// Slides in logs from 1 to `high`.
    pub const fn by_ladder(self, high: f64) -> Self {
        self.travelling(Travel::Ladder(Interval::new(1.0, high)))
    }

    pub const fn travelling(self, travel: Travel) -> Self {
        Self { travel, ..self }
    }

    pub const fn or_zero(self) -> Self {
        Self { or_zero: true, ..self }
    }

    /// Gives `value` back, or says what `subject` must be.
    pub fn check(&self, subject: &str, value: f64) -> Result<f64, String> {
        let Interval { low, high } = self.allowed;
        let on_open_end = self.open && (value == low || value == high);
        let is_allowed = self.allowed.contains(value) && !on_open_end && (!self.whole || value == value.floor());
        if is_allowed || (self.or_zero && value == 0.0) {
            return Ok(value);
        }
        let kind = if self.whole { "a whole number" } else { "a number" };
        let (from, to) = if self.open { ("above", "and below") } else { ("from", "to") };
        let [low, high, value] = [low, high, value].map(write::given);
        let zero = if self.or_zero { "0 or " } else { "" };
        Err(format!("{subject} must be {zero}{kind} {from} {low} {to} {high}, not {value}."))
    }
}
