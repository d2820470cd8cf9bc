//! Numbers that neither overflow nor underflow: exp(−x²/2) still has a log at x = 1000.

use crate::math::special::{ln_add, ln_subtract};
use std::ops::Range;

/// The sizes at which plain arithmetic is well clear of underflow and overflow.
pub const ORDINARY: Range<f64> = 1e-260..1e260;
/// Just outside those sizes, in logs.
const LN_EXTREME: f64 = 600.0;

#[derive(Clone, Copy)]
pub struct ExtendedFloat {
    /// Out of range, this is a zero or an infinity that still carries the sign.
    pub value: f64,
    /// ln of the size, where `value` cannot hold it.
    beyond: Option<f64>,
}

impl ExtendedFloat {
    pub fn plain(value: f64) -> Self {
        Self { value, beyond: None }
    }

    pub fn from_ln(sign: f64, ln: f64) -> Self {
        Self { value: ln.exp().copysign(sign), beyond: if ln.abs() > LN_EXTREME { Some(ln) } else { None } }
    }

    pub fn ln_size(self) -> f64 {
        self.beyond.unwrap_or_else(|| self.value.abs().ln())
    }

    /// Not a number where this is negative.
    pub fn ln(self) -> f64 {
        let ln = self.ln_size();
        if self.value.is_sign_negative() && ln > f64::NEG_INFINITY { f64::NAN } else { ln }
    }

    pub fn signed(self, sign: f64) -> Self {
        Self { value: self.value.copysign(sign), ..self }
    }

    /// The result of plain arithmetic, where that can be trusted.
    fn ordinary(self, other: Self, result: f64) -> Option<Self> {
        let is_trusted = self.beyond.is_none() && other.beyond.is_none() && ORDINARY.contains(&result.abs());
        if is_trusted { Some(Self::plain(result)) } else { None }
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = self.value + other.value;
        if self.beyond.is_none() && other.beyond.is_none() {
            // Rounding must not turn x² − x + ¼ negative.
            return Self::plain(if sum < 0.0 && -sum < 4.0 * f64::EPSILON * self.value.abs() { 0.0 } else { sum });
        }
        let (large, small) = if self.ln_size() >= other.ln_size() { (self, other) } else { (other, self) };
        let is_same_sign = large.value.signum() == small.value.signum();
        // Logs are rounded too, so x − x must be made to vanish.
        if !is_same_sign && large.ln_size() - small.ln_size() < 8.0 * f64::EPSILON * large.ln_size().abs() {
            return Self::plain(0.0);
        }
        let combine = if is_same_sign { ln_add } else { ln_subtract };
        Self::from_ln(large.value, combine(large.ln_size(), small.ln_size()))
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.signed(-other.value))
    }

    pub fn times(self, other: Self) -> Self {
        let sign = self.value.signum() * other.value.signum();
        self.ordinary(other, self.value * other.value)
            .unwrap_or_else(|| Self::from_ln(sign, self.ln_size() + other.ln_size()))
    }

    pub fn over(self, other: Self) -> Self {
        let sign = self.value.signum() * other.value.signum();
        self.ordinary(other, self.value / other.value)
            .unwrap_or_else(|| Self::from_ln(sign, self.ln_size() - other.ln_size()))
    }

    pub fn power(self, exponent: Self) -> Self {
        let result = self.value.powf(exponent.value);
        if exponent.value == 0.0 || result.is_nan() {
            return Self::plain(result);
        }
        self.ordinary(exponent, result).unwrap_or_else(|| Self::from_ln(result, exponent.value * self.ln_size()))
    }

    pub fn min(self, other: Self) -> Self {
        let (lesser, _) = self.ordered(other);
        lesser
    }

    pub fn max(self, other: Self) -> Self {
        let (_, greater) = self.ordered(other);
        greater
    }

    /// The lesser and the greater.
    fn ordered(self, other: Self) -> (Self, Self) {
        if self.value.is_nan() || other.value.is_nan() {
            return (Self::plain(f64::NAN), Self::plain(f64::NAN));
        }
        // A negative difference has no log, even where it is too small for a double.
        let is_less = self.minus(other).ln().is_nan();
        if is_less { (self, other) } else { (other, self) }
    }
}
