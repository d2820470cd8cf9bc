use serde::{Deserialize, Serialize};

/// A closed stretch of the number line. Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "(f64, f64)", from = "(f64, f64)")]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const UNIT: Self = Self::new(0.0, 1.0);
    pub const POSITIVE: Self = Self::new(0.0, f64::INFINITY);
    pub const REAL: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub fn around(centre: f64, reach: f64) -> Self {
        Self::new(centre - reach, centre + reach)
    }

    /// The least interval that holds the finite `values`, or [0, 1] if there are none.
    pub fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        let points = values.into_iter().filter(|x| x.is_finite()).map(|x| Self::new(x, x));
        points.reduce(Self::union).unwrap_or(Self::UNIT)
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn middle(self) -> f64 {
        self.at(0.5)
    }

    /// The point `fraction` of the way from `low` to `high`.
    pub fn at(self, fraction: f64) -> f64 {
        if fraction == 1.0 { self.high } else { self.low + fraction * self.width() }
    }

    pub fn fraction_of(self, x: f64) -> f64 {
        (x - self.low) / self.width()
    }

    /// The `steps + 1` evenly spaced points from `low` to `high`.
    pub fn grid(self, steps: usize) -> impl Iterator<Item = f64> {
        (0..=steps).map(move |step| self.at(step as f64 / steps.max(1) as f64))
    }

    pub fn contains(self, x: f64) -> bool {
        self.low <= x && x <= self.high
    }

    pub fn is_finite(self) -> bool {
        self.width().is_finite()
    }

    pub fn clamp(self, x: f64) -> f64 {
        x.max(self.low).min(self.high)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn including(self, x: f64) -> Self {
        self.union(Self::new(x, x))
    }

    /// The part inside `bounds`; a single point on its edge where the two do not meet.
    pub fn within(self, bounds: Self) -> Self {
        Self::new(bounds.clamp(self.low), bounds.clamp(self.high))
    }

    /// Widened on each side by `fraction` of its width.
    pub fn padded(self, fraction: f64) -> Self {
        let margin = fraction * self.width();
        Self::new(self.low - margin, self.high + margin)
    }
}

impl From<Interval> for (f64, f64) {
    fn from(interval: Interval) -> Self {
        (interval.low, interval.high)
    }
}

impl From<(f64, f64)> for Interval {
    fn from((low, high): (f64, f64)) -> Self {
        Self { low, high }
    }
}
