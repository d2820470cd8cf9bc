//! The difference, ratio or odds ratio of two independent chances, by quadrature within quadrature.

use super::{Beta, DistRef, Kernel, Numeric};
use crate::math::adaptive::{self, Failure, Hints};
use crate::math::{Interval, sorted_distinct, trapezoid};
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
type Proportion = (f64, f64);

/// One of the two chances, with what every inner integral needs to know of it.
struct Side {
    dist: DistRef,
    beta: Option<Beta>,
    /// Where an adaptive integral must cut.
    knots: Vec<f64>,
    /// The tops of its humps, or `None` where it has a kink or a cliff.
    tops: Option<Vec<f64>>,
}

impl Side {
    fn new(dist: DistRef) -> Self {
        let (Hints { breaks, foci }, support) = (dist.hints(), dist.support());
        let knots = sorted_distinct([breaks, foci, vec![support.low, support.high]].concat());
        let (spread, is_inside) = (dist.spread(), |p: &f64| 0.0 < *p && *p < 1.0);
        // A second difference falls a hundredfold with a tenth of the step, but at a kink only tenfold.
        let is_smooth_at = |p: f64| {
            let step = 1e-3 * spread.min(p).min(1.0 - p);
            let [wide, narrow] = [step, step / 10.0]
                .map(|step| (dist.ln_density(p - step) - 2.0 * dist.ln_density(p) + dist.ln_density(p + step)).abs());
            narrow < 0.03 * wide + 1e-9
        };
        let beta = dist.as_beta();
        let is_smooth = beta.is_some() || knots.iter().copied().filter(is_inside).all(is_smooth_at);
        let tops = is_smooth.then(|| {
            let modes = dist.modes().into_iter().filter(|_| beta.is_none());
            modes.filter(is_inside).chain(dist.mean()).collect()
        });
        Self { beta, knots, tops, dist }
    }

    fn ln_density(&self, (p, q): Proportion) -> f64 {
        self.beta.map_or_else(|| self.dist.ln_density(p.min(1.0 - f64::EPSILON)), |it| it.ln_density_of_pair(p, q))
    }
}

fn logistic(t: f64) -> Proportion {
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
    fn point(self, value: f64, t: f64) -> (Proportion, Proportion, f64) {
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

    fn ln_density(self, [first, second]: [&Side; 2], value: f64, slack: f64, evaluations: &Cell<u64>) -> f64 {
        if value > self.even() {
            let (mirror, ln_stretch) =
                if self == Self::Difference { (-value, 0.0) } else { (1.0 / value, -2.0 * value.ln()) };
            return self.ln_density([second, first], mirror, slack, evaluations) + ln_stretch;
        }
        let ln_f = |t: f64| {
            evaluations.set(evaluations.get() + 1);
            let (a, b, ln_jacobian) = self.point(value, t);
            if a.0.min(a.1).min(b.0).min(b.1) < 1e-305 {
                return f64::NEG_INFINITY;
            }
            (first.ln_density(a) + second.ln_density(b) + ln_jacobian).max(f64::NEG_INFINITY)
        };
        let marks = |of_each: [&[f64]; 2]| {
            let of_one = |side: usize| of_each[side].iter().map(move |&p| self.places(value, p)[side]);
            of_one(0).chain(of_one(1)).filter(|t| t.is_finite()).collect::<Vec<_>>()
        };
        let quick = first.tops.as_ref().zip(second.tops.as_ref()).and_then(|(first, second)| {
            let starts = marks([first, second]);
            trapezoid::ln_integral(&ln_f, if starts.is_empty() { &[0.0] } else { &starts }, 1e-6 * slack)
        });
        quick.unwrap_or_else(|| {
            let breaks = [marks([&first.knots, &second.knots]), vec![-8.0, 0.0, 8.0]].concat();
            adaptive::attempt(&ln_f, Interval::REAL, &Hints { breaks, foci: Vec::new() }, 300.0 * slack.sqrt())
                .map_or(f64::NEG_INFINITY, |integral| integral.ln_total)
        })
    }

    fn moments(self, [first, second]: &[DistRef; 2]) -> [Option<f64>; 2] {
        if self == Self::Difference {
            return [
                second.mean().zip(first.mean()).map(|(b, a)| b - a),
                second.variance().zip(first.variance()).map(|(b, a)| b + a),
            ];
        }
        // The contrast is a product of two independent factors.
        let factor = |dist: &DistRef, sign: f64| {
            let mean = dist.expect(&|p| sign * self.scale(p))?;
            Some((mean, dist.expect(&|p| 2.0 * ((sign * self.scale(p)).exp() - mean).abs().ln())))
        };
        let Some(((a, of_a), (b, of_b))) = factor(first, -1.0).zip(factor(second, 1.0)) else { return [None, None] };
        [Some(a * b), of_a.zip(of_b).map(|(of_a, of_b)| of_a * of_b + of_a * b * b + of_b * a * a)]
    }

    /// `slack` multiplies the error allowed.
    pub fn of(self, chances: [DistRef; 2], slack: f64) -> Result<Numeric, Failure> {
        let [a, b] = [0, 1]
            .map(|index| chances[index].equal_tailed(0.68))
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
        let (budget, [first, second]) = (limit.clone(), chances.map(Side::new));
        let ln_f = move |value| {
            if counter.get() < budget.get() {
                self.ln_density([&first, &second], value, slack, &counter)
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
