//! The steps of a formula, in postfix order, and how to run them.

use super::ExtendedFloat;

pub use crate::text::expression::{Function, Operator};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Number(f64),
    Unknown,
    One(Function),
    Two(Operator),
}

impl Step {
    pub fn operands(self) -> usize {
        match self {
            Self::Number(_) | Self::Unknown => 0,
            Self::One(_) => 1,
            Self::Two(_) => 2,
        }
    }

    pub fn is_sum(self) -> bool {
        matches!(self, Self::Two(Operator::Plus | Operator::Minus))
    }

    pub fn is_wave(self) -> bool {
        matches!(self, Self::One(Function::Sin | Function::Cos))
    }

    /// `apply` in plain doubles, which is quicker.
    pub fn apply_plain(self, x: f64, a: f64, b: f64) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Unknown => x,
            Self::One(Function::Negative) => -a,
            Self::One(Function::Exp) => a.exp(),
            Self::One(Function::Log) => a.ln(),
            Self::One(Function::Sqrt) => a.sqrt(),
            Self::One(Function::Abs) => a.abs(),
            Self::One(Function::Sin) => a.sin(),
            Self::One(Function::Cos) => a.cos(),
            Self::Two(Operator::Plus) => a + b,
            Self::Two(Operator::Minus) => a - b,
            Self::Two(Operator::Times) => a * b,
            Self::Two(Operator::Over) => a / b,
            Self::Two(Operator::Power) => a.powf(b),
            Self::Two(Operator::Min) => a.min(b),
            Self::Two(Operator::Max) => a.max(b),
        }
    }

    pub fn apply(self, x: f64, a: ExtendedFloat, b: ExtendedFloat) -> ExtendedFloat {
        match self {
            Self::Number(number) => ExtendedFloat::plain(number),
            Self::Unknown => ExtendedFloat::plain(x),
            Self::One(Function::Negative) => a.signed(-a.value),
            Self::One(Function::Exp) => ExtendedFloat::from_ln(1.0, a.value),
            Self::One(Function::Log) => ExtendedFloat::plain(a.ln()),
            Self::One(Function::Sqrt) => ExtendedFloat::from_ln(1.0, a.ln() / 2.0),
            Self::One(Function::Abs) => a.signed(1.0),
            // sin a = a here, which may be too small for a double.
            Self::One(Function::Sin) if a.value.abs() < 1e-100 => a,
            Self::One(Function::Sin) => ExtendedFloat::plain(a.value.sin()),
            Self::One(Function::Cos) => ExtendedFloat::plain(a.value.cos()),
            Self::Two(Operator::Plus) => a.plus(b),
            Self::Two(Operator::Minus) => a.minus(b),
            Self::Two(Operator::Times) => a.times(b),
            Self::Two(Operator::Over) => a.over(b),
            Self::Two(Operator::Power) => a.power(b),
            Self::Two(Operator::Min) => a.min(b),
            Self::Two(Operator::Max) => a.max(b),
        }
    }
}

/// Runs the steps on any kind of value. `apply` gets each step's index, the step and its operands, or `blank` for those
/// that it does not take.
pub fn run<T: Clone>(steps: &[Step], blank: T, mut apply: impl FnMut(usize, Step, T, T) -> T) -> T {
    let mut stack: Vec<T> = Vec::with_capacity(8);
    for (index, &step) in steps.iter().enumerate() {
        let mut pop = || stack.pop().unwrap_or_else(|| blank.clone());
        let right = if step.operands() == 2 { pop() } else { blank.clone() };
        let left = if step.operands() > 0 { pop() } else { blank.clone() };
        stack.push(apply(index, step, left, right));
    }
    stack.pop().unwrap_or(blank)
}

pub fn value(steps: &[Step], x: f64) -> ExtendedFloat {
    run(steps, ExtendedFloat::plain(0.0), |_, step, a, b| step.apply(x, a, b))
}

/// slope · x + intercept. A curve has a slope that is not a number.
#[derive(Clone, Copy)]
pub struct Line {
    pub slope: f64,
    pub intercept: f64,
}

impl Line {
    fn constant(value: f64) -> Self {
        Self { slope: 0.0, intercept: value }
    }

    pub fn is_constant(self) -> bool {
        self.slope == 0.0
    }

    pub fn is_curved(self) -> bool {
        self.slope.is_nan()
    }

    /// The result of a step whose operands are `a` and `b`.
    fn of(step: Step, a: Self, b: Self) -> Self {
        match step {
            Step::Unknown => Self { slope: 1.0, intercept: 0.0 },
            _ if a.is_constant() && b.is_constant() => {
                let result = step.apply(0.0, ExtendedFloat::plain(a.intercept), ExtendedFloat::plain(b.intercept));
                Self::constant(result.value)
            }
            Step::One(Function::Negative) => Self { slope: -a.slope, intercept: -a.intercept },
            Step::Two(Operator::Plus) => Self { slope: a.slope + b.slope, intercept: a.intercept + b.intercept },
            Step::Two(Operator::Minus) => Self { slope: a.slope - b.slope, intercept: a.intercept - b.intercept },
            Step::Two(Operator::Times) if a.is_constant() || b.is_constant() => {
                Self { slope: a.slope * b.intercept + b.slope * a.intercept, intercept: a.intercept * b.intercept }
            }
            Step::Two(Operator::Over) if b.is_constant() => {
                Self { slope: a.slope / b.intercept, intercept: a.intercept / b.intercept }
            }
            _ => Self { slope: f64::NAN, intercept: 0.0 },
        }
    }
}

/// The result of each step as a line in x.
pub fn lines(steps: &[Step]) -> Vec<Line> {
    let mut lines = Vec::with_capacity(steps.len());
    run(steps, Line::constant(0.0), |_, step, a, b| {
        let line = Line::of(step, a, b);
        lines.push(line);
        line
    });
    lines
}
