//! The two sides of a point.

use crate::math::Interval;
use std::ops::Index;

/// One side of a point: X ≤ x, or X > x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tail {
    Lower,
    Upper,
}

impl Tail {
    pub(super) fn other(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }

    /// The end of `range` on this side.
    pub(super) fn end_of(self, range: Interval) -> f64 {
        if self == Self::Lower { range.low } else { range.high }
    }

    /// Its probability at a point that has all the mass above it.
    pub(super) fn before_support(self) -> f64 {
        if self == Self::Lower { 0.0 } else { 1.0 }
    }

    /// Its probability at a point that has no mass above it.
    pub(super) fn after_support(self) -> f64 {
        if self == Self::Lower { 1.0 } else { 0.0 }
    }
}

/// Running totals of probability, each summed from its own end so that a small tail keeps its digits.
pub struct TailTables {
    pub lower: Vec<f64>,
    pub upper: Vec<f64>,
}

impl Index<Tail> for TailTables {
    type Output = [f64];

    fn index(&self, tail: Tail) -> &[f64] {
        match tail {
            Tail::Lower => &self.lower,
            Tail::Upper => &self.upper,
        }
    }
}
