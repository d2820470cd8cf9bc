//! The distribution that a prior stands for, once it is cut to a parameter's range.

use super::{BETA, FLAT, Prior, UNIFORM, height_at};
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
            Self::Drawn(points) => {
                let (points, breaks) = (points.clone(), points.iter().map(|point| point.0).collect::<Vec<_>>());
                let support = Interval::spanning(breaks.iter().copied());
                Kernel {
                    support,
                    hints: Hints { breaks, foci: Vec::new() },
                    ln_f: Rc::new(move |x| height_at(&points, x).ln()),
                }
            }
            Self::Formula(formula) => formula.kernel(range),
            Self::Named(family, arguments) if self.is_improper_limit() => {
                let (power, second, hints) = (arguments[0] - 1.0, arguments[1], Hints::default());
                if **family == BETA {
                    let ln_f = move |x: f64| times_ln(power, x.ln()) + times_ln(second - 1.0, (-x).ln_1p());
                    Kernel { support: Interval::UNIT, hints, ln_f: Rc::new(ln_f) }
                } else {
                    let ln_f = move |x: f64| times_ln(power, x.ln()) - second * x;
                    Kernel { support: Interval::POSITIVE, hints, ln_f: Rc::new(ln_f) }
                }
            }
            _ => self
                .family()
                .and_then(|family| (family.dist)(self.arguments()))
                .map_or(Kernel { support: range, hints: Hints::default(), ln_f: Rc::new(|_| 0.0) }, Kernel::of),
        };
        kernel.within(range)
    }

    /// `None` where the prior is improper.
    pub fn dist(&self, range: Interval) -> Result<Option<DistRef>, String> {
        let outside = || format!("The prior has no weight in the parameter’s range, {}.", write::interval(range));
        match self {
            Self::Mix(parts) => {
                let mut weighted = Vec::new();
                for (weight, part) in parts {
                    weighted.push((weight.ln(), part.dist(range)?.ok_or("Every part of a mixture must be proper.")?));
                }
                return Ok(Some(Rc::new(Mixture::new(weighted, Vec::new()))));
            }
            Self::Discrete(points) => {
                let kept = points.iter().filter(|point| range.contains(point.0) && point.1 > 0.0);
                let atoms: Vec<Atom> = kept.map(|&(at, weight)| Atom { at, ln_mass: weight.ln() }).collect();
                return if atoms.is_empty() {
                    Err(outside())
                } else {
                    Ok(Some(Rc::new(Mixture::new(Vec::new(), atoms))))
                };
            }
            Self::Named(family, _) if **family == FLAT => {
                return Ok((range == Interval::UNIT).then(|| Rc::new(Beta::new(1.0, 1.0)) as DistRef));
            }
            Self::Named(family, arguments) => {
                let Some(dist) = (family.dist)(arguments) else { return Ok(None) };
                let inside = dist.support().within(range);
                if inside == dist.support() {
                    return Ok(Some(dist));
                } else if **family == UNIFORM && inside.width() > 0.0 {
                    return Ok(Some(closed::uniform(inside)));
                }
            }
            Self::Drawn(_) | Self::Formula(_) => {}
        }
        let found =
            if let Self::Formula(formula) = self { formula.dist(range) } else { Numeric::new(self.kernel(range)) };
        match found {
            Ok(numeric) => Ok(Some(Rc::new(numeric))),
            Err(Failure::Infinite) => Ok(None),
            Err(Failure::Zero) => Err(outside()),
            Err(failure) => Err(explain(failure)),
        }
    }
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
