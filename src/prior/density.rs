//! The distribution that a prior stands for, once it is cut to a parameter's range.

use super::{BETA, FLAT, Family, Points, Prior, UNIFORM, height_at};
use crate::dist::{Atom, Beta, DistRef, Kernel, Mixture, Numeric, closed};
use crate::math::Interval;
use crate::math::adaptive::{Failure, Hints};
use crate::math::special::times_ln;
use crate::text::write;
use std::rc::Rc;

impl Prior {
    /// The density up to a constant, for priors that are one curve.
    pub fn kernel(&self, range: Interval) -> Kernel {
        let kernel = match self {
            Self::Drawn(points) => drawn_kernel(points.clone()),
            Self::Formula(formula) => formula.kernel(range),
            Self::Named(family, arguments) if self.is_improper_limit() => improper_kernel(family, arguments),
            _ => match self.uncut() {
                Some(dist) => Kernel::of(dist),
                None => Kernel { support: range, hints: Hints::default(), ln_f: Rc::new(|_| 0.0) },
            },
        };
        kernel.within(range)
    }

    /// A named prior on its own support.
    pub(super) fn uncut(&self) -> Option<DistRef> {
        (self.family()?.dist)(self.arguments())
    }

    /// `None` where the prior is improper.
    pub fn dist(&self, range: Interval) -> Result<Option<DistRef>, String> {
        match self {
            Self::Mix(parts) => mixture(parts, range).map(Some),
            Self::Discrete(points) => discrete(points, range).map(Some),
            Self::Named(family, _) if **family == FLAT => {
                Ok(if range == Interval::UNIT { Some(Rc::new(Beta::new(1.0, 1.0))) } else { None })
            }
            Self::Named(family, _) => {
                let Some(dist) = self.uncut() else { return Ok(None) };
                let inside = dist.support().within(range);
                if inside == dist.support() {
                    Ok(Some(dist))
                } else if **family == UNIFORM && inside.width() > 0.0 {
                    Ok(Some(closed::uniform(inside)))
                } else {
                    from_quadrature(Numeric::new(self.kernel(range)), range)
                }
            }
            Self::Drawn(_) => from_quadrature(Numeric::new(self.kernel(range)), range),
            Self::Formula(formula) => from_quadrature(formula.dist(range), range),
        }
    }
}

fn drawn_kernel(points: Points) -> Kernel {
    let breaks: Vec<f64> = points.iter().map(|&(x, _)| x).collect();
    Kernel {
        support: Interval::spanning(breaks.iter().copied()),
        hints: Hints { breaks, foci: Vec::new() },
        ln_f: Rc::new(move |x| height_at(&points, x).ln()),
    }
}

/// Of a beta or a gamma with an argument of 0.
fn improper_kernel(family: &Family, arguments: &[f64]) -> Kernel {
    let shape = arguments[0];
    if *family == BETA {
        let other_shape = arguments[1];
        let ln_f = move |x: f64| times_ln(shape - 1.0, x.ln()) + times_ln(other_shape - 1.0, (-x).ln_1p());
        Kernel { support: Interval::UNIT, hints: Hints::default(), ln_f: Rc::new(ln_f) }
    } else {
        let rate = arguments[1];
        let ln_f = move |x: f64| times_ln(shape - 1.0, x.ln()) - rate * x;
        Kernel { support: Interval::POSITIVE, hints: Hints::default(), ln_f: Rc::new(ln_f) }
    }
}

fn mixture(parts: &[(f64, Prior)], range: Interval) -> Result<DistRef, String> {
    let mut weighted = Vec::new();
    for (weight, part) in parts {
        let dist = part.dist(range)?.ok_or("Every part of a mixture must be proper.")?;
        weighted.push((weight.ln(), dist));
    }
    Ok(Rc::new(Mixture::new(weighted, Vec::new())))
}

fn discrete(points: &[(f64, f64)], range: Interval) -> Result<DistRef, String> {
    let kept = points.iter().filter(|&&(at, weight)| range.contains(at) && weight > 0.0);
    let atoms: Vec<Atom> = kept.map(|&(at, weight)| Atom { at, ln_mass: weight.ln() }).collect();
    if atoms.is_empty() { Err(no_weight_in(range)) } else { Ok(Rc::new(Mixture::new(Vec::new(), atoms))) }
}

/// An infinite area is no fault in a prior: it is improper.
fn from_quadrature(outcome: Result<Numeric, Failure>, range: Interval) -> Result<Option<DistRef>, String> {
    match outcome {
        Ok(numeric) => Ok(Some(Rc::new(numeric))),
        Err(Failure::Infinite) => Ok(None),
        Err(Failure::Zero) => Err(no_weight_in(range)),
        Err(failure) => Err(explain(failure)),
    }
}

fn no_weight_in(range: Interval) -> String {
    format!("The prior has no weight in the parameter’s range, {}.", write::interval(range))
}

/// Why prior × likelihood has no integral.
pub fn explain(failure: Failure) -> String {
    match failure {
        Failure::Zero => "The data are impossible under this prior: it is zero wherever they could come from.".into(),
        Failure::Infinite => {
            "The posterior is improper: its area is infinite. Add data, or choose a proper prior.".into()
        }
        Failure::Undefined(x) => format!("The density is negative or undefined near x = {}.", write::brief(x, 3)),
        Failure::Inexact => {
            "Quadrature cannot reach its promised accuracy here. Try a smoother prior, or other units.".into()
        }
    }
}
