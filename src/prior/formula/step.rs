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
            Self::Two(Operator::Min) => a.ordered(b).0,
            Self::Two(Operator::Max) => a.ordered(b).1,
        }
    }
}

/// Runs the steps on any kind of value. `apply` gets each step's index, the step and its operands, or `blank` for those
/// that it does not take.
pub fn run<T: Clone>(steps: &[Step], blank: T, mut apply: impl FnMut(usize, Step, T, T) -> T) -> T {
    let mut stack: Vec<T> = Vec::with_capacity(8);
    for (index, &step) in steps.iter().enumerate() {
        let mut pop = |takes: bool| if takes { stack.pop() } else { None }.unwrap_or_else(|| blank.clone());
        let right = pop(step.operands() == 2);
        let left = pop(step.operands() > 0);
        stack.push(apply(index, step, left, right));
    }
    stack.pop().unwrap_or(blank)
}

pub fn value(steps: &[Step], x: f64) -> ExtendedFloat {
    run(steps, ExtendedFloat::plain(0.0), |_, step, a, b| step.apply(x, a, b))
}

/// The result of each step as a line (slope, intercept) in x. A curve has a slope that is not a number.
pub fn lines(steps: &[Step]) -> Vec<(f64, f64)> {
    let mut lines = Vec::with_capacity(steps.len());
    run(steps, (0.0, 0.0), |_, step, a, b| {
        let line = match step {
            Step::Unknown => (1.0, 0.0),
            _ if a.0 == 0.0 && b.0 == 0.0 => {
                (0.0, step.apply(0.0, ExtendedFloat::plain(a.1), ExtendedFloat::plain(b.1)).value)
            }
            Step::One(Function::Negative) => (-a.0, -a.1),
            Step::Two(Operator::Plus) => (a.0 + b.0, a.1 + b.1),
            Step::Two(Operator::Minus) => (a.0 - b.0, a.1 - b.1),
            Step::Two(Operator::Times) if a.0 == 0.0 || b.0 == 0.0 => (a.0 * b.1 + b.0 * a.1, a.1 * b.1),
            Step::Two(Operator::Over) if b.0 == 0.0 => (a.0 / b.1, a.1 / b.1),
            _ => (f64::NAN, 0.0),
        };
        lines.push(line);
        line
    });
    lines
}
