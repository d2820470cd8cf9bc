//! Numbers that neither overflow nor underflow: exp(−x²/2) still has a log at x = 1000.

use crate::math::special::{ln_add, ln_subtract};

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
        Self { value: ln.exp().copysign(sign), beyond: Some(ln).filter(|ln| ln.abs() > 600.0) }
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
        (self.beyond.is_none() && other.beyond.is_none() && (1e-260..1e260).contains(&result.abs()))
            .then_some(Self::plain(result))
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = self.value + other.value;
        if self.beyond.is_none() && other.beyond.is_none() {
            // Rounding must not turn x² − x + ¼ negative.
            return Self::plain(if sum < 0.0 && -sum < 4.0 * f64::EPSILON * self.value.abs() { 0.0 } else { sum });
        }
        let (large, small) = if self.ln_size() >= other.ln_size() { (self, other) } else { (other, self) };
        let agree = large.value.signum() == small.value.signum();
        // Logs are rounded too, so x − x must be made to vanish.
        if !agree && large.ln_size() - small.ln_size() < 8.0 * f64::EPSILON * large.ln_size().abs() {
            return Self::plain(0.0);
        }
        let combine = if agree { ln_add } else { ln_subtract };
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

    /// The lesser and the greater.
    pub fn ordered(self, other: Self) -> (Self, Self) {
        match self.minus(other).ln().is_nan() {
            _ if self.value.is_nan() || other.value.is_nan() => (Self::plain(f64::NAN), Self::plain(f64::NAN)),
            true => (self, other),
            false => (other, self),
        }
    }
}
