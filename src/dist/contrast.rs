//! The difference, ratio or odds ratio of two independent chances, by quadrature within quadrature.

use super::{Beta, Dist, Kernel, Numeric, Shared};
use crate::lean::{Each, Listed};
use crate::math::adaptive::{self, Failure, Hints};
use crate::math::{Interval, quadrature};
use std::cell::Cell;
use std::rc::Rc;

/// Past this many evaluations the answer is refused, so that no input can hang the page.
const MOST_EVALUATIONS: u64 = 6_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contrast {
    Difference,
    Ratio,
    OddsRatio,
}

/// A chance and its complement, each with all its digits.
type Chance = (f64, f64);

fn logistic(t: f64) -> Chance {
    let odds = (-t.abs()).exp();
    let (small, large) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
    if t < 0.0 { (small, large) } else { (large, small) }
}

fn logit(p: f64) -> f64 {
    (p / (1.0 - p)).ln()
}

impl Contrast {
    /// The value at which the two chances are equal.
    pub fn even(self) -> f64 {
        f64::from(self != Self::Difference)
    }

    pub fn between(self, first: f64, second: f64) -> f64 {
        let gap = self.scale(second) - self.scale(first);
        if self == Self::Difference { gap } else { gap.exp() }
    }

    /// Of the first chance `x` and the second `y`, as R and Python both read it.
    pub fn code(self) -> &'static str {
        ["y - x", "y / x", "y / (1 - y) / (x / (1 - x))"][self as usize]
    }

    /// The scale on which the contrast is a difference.
    fn scale(self, p: f64) -> f64 {
        [p, p.ln(), logit(p)][self as usize]
    }

    /// The pairs with a contrast of `value`, at or below even, form a line. This is its point at t, and ln of the Jacobian.
    fn point(self, value: f64, t: f64) -> (Chance, Chance, f64) {
        let (s, rest) = logistic(t);
        let (first, second, stretch) = match self {
            Self::Difference => (
                ((1.0 + value) * s - value, (1.0 + value) * rest),
                ((1.0 + value) * s, (1.0 + value) * rest - value),
                1.0 + value,
            ),
            Self::Ratio => ((s, rest), (value * s, 1.0 - value + value * rest), s),
            Self::OddsRatio => {
                let whole = value * s + rest;
                ((s, rest), (value * s / whole, rest / whole), s / whole * (rest / whole))
            }
        };
        (first, second, (s * rest).ln() + stretch.ln())
    }

    /// The t at which the first chance is p, and at which the second is.
    fn places(self, value: f64, p: f64) -> [f64; 2] {
        match self {
            Self::Difference => [logit((p + value) / (1.0 + value)), logit(p / (1.0 + value))],
            Self::Ratio => [logit(p), logit(p / value)],
            Self::OddsRatio => [logit(p), logit(p) - value.ln()],
        }
    }

    fn ln_density(self, [first, second]: [&dyn Dist; 2], value: f64, evaluations: &Cell<u64>) -> f64 {
        if value > self.even() {
            let (mirror, ln_stretch) =
                if self == Self::Difference { (-value, 0.0) } else { (1.0 / value, -2.0 * value.ln()) };
            return self.ln_density([second, first], mirror, evaluations) + ln_stretch;
        }
        let betas = first.as_beta().zip(second.as_beta());
        let ln_f = |t: f64| {
            evaluations.set(evaluations.get() + 1);
            let (a, b, ln_jacobian) = self.point(value, t);
            let both = match betas {
                _ if a.0.min(a.1).min(b.0).min(b.1) < 1e-305 => return f64::NEG_INFINITY,
                Some((first, second)) => first.ln_density_of_pair(a.0, a.1) + second.ln_density_of_pair(b.0, b.1),
                None => first.ln_density(a.0.min(1.0 - f64::EPSILON)) + second.ln_density(b.0.min(1.0 - f64::EPSILON)),
            };
            (both + ln_jacobian).max(f64::NEG_INFINITY)
        };
        let marks = |side: usize, places: Vec<f64>| {
            places.into_iter().map(move |p| self.places(value, p)[side]).filter(|t| t.is_finite())
        };
        // A narrow chance against another's pole makes two humps, or a cliff.
        let is_smooth = |(a, b): (Beta, Beta)| {
            let has_pole = |it: Beta| it.alpha.min(it.beta) < 1.0;
            !(has_pole(a) && a.spread() > 5.0 * b.spread() || has_pole(b) && b.spread() > 5.0 * a.spread())
        };
        if betas.is_some_and(is_smooth) {
            let starts =
                marks(0, first.mean().into_iter().listed()).chain(marks(1, second.mean().into_iter().listed()));
            let start = starts.fold(0.0, |best, t| if ln_f(t) > ln_f(best) { t } else { best });
            return quadrature::ln_smooth_hump(&ln_f, start);
        }
        let knots = |dist: &dyn Dist| {
            [dist.hints().breaks, dist.hints().foci, vec![dist.support().low, dist.support().high]].concat()
        };
        let hints = Hints {
            breaks: marks(0, knots(first)).chain(marks(1, knots(second))).chain([-8.0, 0.0, 8.0]).listed(),
            foci: Vec::new(),
        };
        adaptive::attempt(&ln_f, Interval::REAL, &hints, 300.0).map_or(f64::NEG_INFINITY, |integral| integral.ln_total)
    }

    fn moments(self, [first, second]: &[Shared; 2]) -> [Option<f64>; 2] {
        if self == Self::Difference {
            return [
                second.mean().zip(first.mean()).map(|(b, a)| b - a),
                second.variance().zip(first.variance()).map(|(b, a)| b + a),
            ];
        }
        // The contrast is a product of two independent factors.
        let factor = |dist: &Shared, sign: f64| {
            let mean = dist.expect(&|p| sign * self.scale(p))?;
            Some((mean, dist.expect(&|p| 2.0 * ((sign * self.scale(p)).exp() - mean).abs().ln())))
        };
        let Some(((a, of_a), (b, of_b))) = factor(first, -1.0).zip(factor(second, 1.0)) else { return [None, None] };
        [Some(a * b), of_a.zip(of_b).map(|(of_a, of_b)| of_a * of_b + of_a * b * b + of_b * a * a)]
    }

    /// `slack` multiplies the error allowed.
    pub fn of(self, chances: [Shared; 2], slack: f64) -> Result<Numeric, Failure> {
        let [a, b] = [0, 1]
            .each(|index| chances[index].equal_tailed(0.68))
            .map(|it| Interval::new(self.scale(it.low), self.scale(it.high)));
        let mut hints = Hints::hump(b.middle() - a.middle(), a.width().hypot(b.width()) / 2.0);
        let (first, second) = (chances[0].support(), chances[1].support());
        let mut support = Interval::new(
            self.scale(second.low) - self.scale(first.high),
            self.scale(second.high) - self.scale(first.low),
        );
        if self != Self::Difference {
            hints.breaks.iter_mut().for_each(|x| *x = x.clamp(-50.0, 50.0).exp());
            support = Interval::new(support.low.exp(), support.high.exp());
        }
        // The density has a corner at even, and a pole if both chances have one at the same edge.
        let has_pole = [0.0, 1.0].into_iter().any(|edge| chances.iter().all(|dist| dist.density(edge) > 0.0));
        (if has_pole { &mut hints.foci } else { &mut hints.breaks }).push(self.even());
        let (moments, evaluations) = (self.moments(&chances), Rc::new(Cell::new(0)));
        let (counter, limit) = (evaluations.clone(), Rc::new(Cell::new(MOST_EVALUATIONS)));
        let budget = limit.clone();
        let ln_f = move |value| {
            if counter.get() < budget.get() {
                self.ln_density([&*chances[0], &*chances[1]], value, &counter)
            } else {
                f64::NAN
            }
        };
        let numeric = Numeric::costly(Kernel { ln_f: Rc::new(ln_f), support, hints }, slack, moments)
            .map_err(|_| Failure::Inexact)?;
        limit.set(u64::MAX);

        // The density must come to 1 by itself, which checks both integrals.
        if numeric.integral.ln_total.abs() < slack * adaptive::PROMISE { Ok(numeric) } else { Err(Failure::Inexact) }
    }
}
