//! A typed density: parsed into a list of steps, and never run as code.

mod bounds;
mod code;
mod curve;
mod extended_float;
mod landmarks;
mod oscillation;
mod parse;
mod series;
mod step;

use crate::dist::{Kernel, Numeric};
use crate::math::Interval;
use crate::math::adaptive::Failure;
use curve::Curve;
use extended_float::ExtendedFloat;
use std::cell::RefCell;
use std::rc::Rc;
use step::Step;

#[derive(Debug)]
pub struct Formula {
    pub text: String,
    steps: Vec<Step>,
    /// On the range last asked for, since finding its landmarks is slow.
    curve: RefCell<Option<Rc<Curve>>>,
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (text, steps) = parse::parse(text)?;
        Ok(Self { text, steps, curve: RefCell::new(None) })
    }

    pub fn value(&self, x: f64) -> ExtendedFloat {
        step::value(&self.steps, x)
    }

    fn curve(&self, range: Interval) -> Rc<Curve> {
        let known = self.curve.take().filter(|curve| curve.range == range);
        let curve = known.unwrap_or_else(|| Rc::new(Curve::new(&self.steps, range)));
        self.curve.replace(Some(curve.clone()));
        curve
    }

    pub(super) fn kernel(&self, range: Interval) -> Kernel {
        let curve = self.curve(range);
        Kernel { support: range, hints: curve.hints.clone(), ln_f: Rc::new(move |x| curve.ln_value(x)) }
    }

    pub(super) fn dist(&self, range: Interval) -> Result<Numeric, Failure> {
        if self.curve(range).has_unlisted_spikes {
            return Err(Failure::Inexact);
        }
        let kernel = self.kernel(range);
        oscillation::with_averaged_tails(&self.steps, &kernel).unwrap_or_else(|| Numeric::new(kernel))
    }

    /// In terms of `x`, in a form that both R and Python read.
    pub fn code(&self, x: &str) -> String {
        code::of(&self.steps, x).plain.text
    }

    /// ln of the formula, as `code`, but free of underflow and overflow. Beyond what `code` calls, it may call
    /// `expm1`, and `logaddexp(a, b)` = ln(eᵃ + eᵇ), which must be −∞ where both are.
    pub fn ln_code(&self, x: &str) -> String {
        code::of(&self.steps, x).ln_size.text
    }
}
