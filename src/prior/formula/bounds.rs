//! Interval arithmetic: bounds on a formula and its derivative over a stretch of x.
//!
//! The bounds only steer a search, so rounding is allowed for only in sums, where it can change a sign.

use super::step::{self, Function, Operator, Step};
use crate::math::Interval;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

#[derive(Clone, Copy)]
pub struct Bounds {
    pub value: Interval,
    /// f′.
    pub slope: Interval,
    /// f′ / f, which keeps its sign where f underflows.
    pub growth: Interval,
}

const fn point(x: f64) -> Interval {
    Interval::new(x, x)
}

fn between(a: f64, b: f64) -> Interval {
    if a.is_nan() || b.is_nan() { Interval::REAL } else { Interval::new(a.min(b), a.max(b)) }
}

fn monotone(a: Interval, f: impl Fn(f64) -> f64) -> Interval {
    between(f(a.low), f(a.high))
}

fn negative(a: Interval) -> Interval {
    Interval::new(-a.high, -a.low)
}

fn plus(a: Interval, b: Interval) -> Interval {
    let rounding = |x: f64, y: f64| 2.0 * f64::EPSILON * x.abs().min(y.abs()).min(f64::MAX);
    between(a.low + b.low - rounding(a.low, b.low), a.high + b.high + rounding(a.high, b.high))
}

fn times(a: Interval, b: Interval) -> Interval {
    let product = |x: f64, y: f64| if x == 0.0 || y == 0.0 { 0.0 } else { x * y };
    monotone(b, |y| product(a.low, y)).union(monotone(b, |y| product(a.high, y)))
}

fn over(a: Interval, b: Interval) -> Interval {
    let has_negatives = b.low < 0.0;
    let has_positives = b.high > 0.0;
    if has_negatives == has_positives {
        return Interval::REAL;
    }
    // The sign is given apart, so that an end at 0 goes to the right infinity.
    let sign = if has_positives { 1.0 } else { -1.0 };
    times(a, monotone(b, |y| sign / y.abs()))
}

/// For an `f` that is monotone on either side of 0.
fn on_both_sides(a: Interval, f: impl Fn(f64) -> f64) -> Interval {
    if a.low < 0.0 && 0.0 <= a.high {
        between(f(a.low), f(-0.0)).union(between(f(0.0), f(a.high)))
    } else {
        monotone(a, f)
    }
}

fn power(a: Interval, exponent: f64) -> Interval {
    let base = if exponent == exponent.round() { a } else { a.within(Interval::POSITIVE) };
    on_both_sides(base, |x| x.powf(exponent))
}

fn cos(a: Interval) -> Interval {
    let reaches = |phase: f64| ((a.high - phase) / TAU).floor() * TAU + phase >= a.low;
    let ends = monotone(a, f64::cos).within(Interval::new(-1.0, 1.0));
    Interval::new(if reaches(PI) { -1.0 } else { ends.low }, if reaches(0.0) { 1.0 } else { ends.high })
}

fn sin(a: Interval) -> Interval {
    if a.low.abs().max(a.high.abs()) < 1.0 { monotone(a, f64::sin) } else { cos(plus(a, point(-FRAC_PI_2))) }
}

impl Bounds {
    pub fn of(steps: &[Step], x: Interval) -> Self {
        step::run(steps, Self::constant(0.0), |_, step, a, b| match step {
            Step::Number(number) => Self::constant(number),
            Step::Unknown => Self::new(x, point(1.0)),
            Step::One(function) => a.apply(function),
            Step::Two(operator) => a.combine(operator, b),
        })
    }

    fn constant(value: f64) -> Self {
        Self { value: point(value), slope: point(0.0), growth: point(0.0) }
    }

    fn is_constant(self) -> bool {
        self.value.low == self.value.high && self.slope == point(0.0)
    }

    fn new(value: Interval, slope: Interval) -> Self {
        Self { value, slope, growth: over(slope, value) }
    }

    fn power(self, exponent: f64) -> Self {
        Self {
            value: power(self.value, exponent),
            slope: times(times(point(exponent), power(self.value, exponent - 1.0)), self.slope),
            growth: times(point(exponent), self.growth),
        }
    }

    fn apply(self, function: Function) -> Self {
        let Self { value, slope, growth } = self;
        match function {
            Function::Negative => Self { value: negative(value), slope: negative(slope), growth },
            Function::Exp => {
                let value = monotone(value, f64::exp);
                Self { value, slope: times(value, slope), growth: slope }
            }
            Function::Log => Self::new(monotone(value.within(Interval::POSITIVE), f64::ln), growth),
            Function::Sqrt => self.power(0.5),
            Function::Abs => {
                let sign =
                    Interval::new(if value.low < 0.0 { -1.0 } else { 1.0 }, if value.high > 0.0 { 1.0 } else { -1.0 });
                Self { value: on_both_sides(value, f64::abs), slope: times(sign, slope), growth }
            }
            Function::Sin => Self::new(sin(value), times(cos(value), slope)),
            Function::Cos => Self::new(cos(value), times(negative(sin(value)), slope)),
        }
    }

    fn combine(self, operator: Operator, other: Self) -> Self {
        let a = self.value;
        let b = other.value;
        match operator {
            Operator::Plus if self.is_constant() && other.is_constant() => Self::constant(a.low + b.low),
            Operator::Plus => Self::new(plus(a, b), plus(self.slope, other.slope)),
            Operator::Minus => self.combine(Operator::Plus, other.apply(Function::Negative)),
            Operator::Times => Self {
                value: times(a, b),
                slope: plus(times(self.slope, b), times(a, other.slope)),
                growth: plus(self.growth, other.growth),
            },
            Operator::Over => self.combine(Operator::Times, other.power(-1.0)),
            Operator::Power if other.is_constant() => self.power(b.low),
            Operator::Power => self.apply(Function::Log).combine(Operator::Times, other).apply(Function::Exp),
            Operator::Max if a.low >= b.high => self,
            Operator::Max if b.low >= a.high => other,
            Operator::Max => Self {
                value: Interval::new(a.low.max(b.low), a.high.max(b.high)),
                slope: self.slope.union(other.slope),
                growth: self.growth.union(other.growth),
            },
            Operator::Min => {
                // min(a, b) = −max(−a, −b).
                let negated = |bounds: Self| bounds.apply(Function::Negative);
                negated(negated(self).combine(Operator::Max, negated(other)))
            }
        }
    }
}
