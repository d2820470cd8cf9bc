//! The difference or the ratio of two independent quantities, by quadrature within quadrature.

use super::{DistRef, Kernel, Numeric};
use crate::math::Interval;
use crate::math::adaptive::{self, Hints};
use std::rc::Rc;

/// The inner integrals need only this many times less accuracy than a formula's, and the outer this many.
const INNER_SLACK: f64 = 10.0;
const OUTER_SLACK: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pair {
    Difference,
    Ratio,
}

impl Pair {
    /// The first quantity, given the result and the second, and ln of its slope by the result.
    fn first(self, result: f64, second: f64) -> (f64, f64) {
        match self {
            Self::Difference => (result + second, 0.0),
            Self::Ratio => (result * second, second.ln()),
        }
    }

    /// The second quantity, given the result and the first.
    fn second(self, result: f64, first: f64) -> f64 {
        match self {
            Self::Difference => first - result,
            Self::Ratio => first / result,
        }
    }

    /// Its mean and variance, where they exist.
    fn moments(self, first: &DistRef, second: &DistRef) -> [Option<f64>; 2] {
        match self {
            Self::Difference => [
                first.mean().zip(second.mean()).map(|(first, second)| first - second),
                first.variance().zip(second.variance()).map(|(first, second)| first + second),
            ],
            Self::Ratio => {
                let inverse = second.expect(&|x| -x.ln());
                // Var(a / b) = Var(a) E[1 / b²] + E[a]² Var(1 / b).
                let variance = || {
                    let inverse = inverse?;
                    let of_inverse = second.expect(&|x| 2.0 * (1.0 / x - inverse).abs().ln())?;
                    Some(first.variance()? * (of_inverse + inverse * inverse) + first.mean()?.powi(2) * of_inverse)
                };
                [first.mean().zip(inverse).map(|(mean, inverse)| mean * inverse), variance()]
            }
        }
    }

    fn outline(self, first: &DistRef, second: &DistRef) -> (Interval, Hints) {
        let [own, other] = [first, second].map(|dist| dist.support());
        let [bulk, other_bulk] = [first, second].map(|dist| dist.equal_tailed(0.68));
        match self {
            Self::Difference => {
                let mut hints =
                    Hints::hump(first.median() - second.median(), bulk.width().hypot(other_bulk.width()) / 2.0);
                hints.foci =
                    [own.low - other.low, own.high - other.high].into_iter().filter(|x| x.is_finite()).collect();
                (Interval::new(own.low - other.high, own.high - other.low), hints)
            }
            Self::Ratio => {
                let ln_spread = (bulk.high / bulk.low).ln().hypot((other_bulk.high / other_bulk.low).ln()) / 2.0;
                let in_logs = Hints::hump((first.median() / second.median()).ln(), ln_spread);
                let breaks = in_logs.breaks.into_iter().map(f64::exp).collect();
                (Interval::new(own.low / other.high, own.high / other.low), Hints { breaks, foci: Vec::new() })
            }
        }
    }

    /// `None` where it cannot reach its accuracy, or for a ratio of what may be negative.
    pub fn of(self, first: DistRef, second: DistRef) -> Option<DistRef> {
        if self == Self::Ratio && first.support().low.min(second.support().low) < 0.0 {
            return None;
        }
        let moments = self.moments(&first, &second);
        let (support, hints) = self.outline(&first, &second);
        let [first, second] = [first, second].map(|dist| {
            let Interval { low, high } = dist.equal_tailed(0.68);
            let hump = Hints { breaks: [-4.0, 0.5, 5.0].map(|at| low + at * (high - low)).into(), foci: Vec::new() };
            Kernel { hints: hump, ..Kernel::of(dist) }
        });
        let ln_density = move |result: f64| {
            let ln_joint = |x: f64| {
                let (value, ln_slope) = self.first(result, x);
                ((first.ln_f)(value) + (second.ln_f)(x) + ln_slope).max(f64::NEG_INFINITY)
            };
            let allowed =
                Interval::new(self.second(result, first.support.low), self.second(result, first.support.high));
            let mut hints = second.hints.clone();
            hints.breaks.extend(first.hints.breaks.iter().map(|&place| self.second(result, place)));
            let integral = adaptive::attempt(&ln_joint, second.support.within(allowed), &hints, INNER_SLACK);
            integral.map_or(f64::NEG_INFINITY, |integral| integral.ln_total)
        };
        let numeric =
            Numeric::costly(Kernel { ln_f: Rc::new(ln_density), support, hints }, OUTER_SLACK, moments).ok()?;
        // Both densities have an area of 1, so any other area means that a hump was missed.
        (numeric.integral.ln_total.abs() < 1e-5).then(|| Rc::new(numeric) as DistRef)
    }
}
