//! The difference, ratio or odds ratio of two independent chances, by quadrature within quadrature.

use super::chance::{Chance, NEAREST, Proportion, logistic};
use super::{DistRef, Kernel, Numeric};
use crate::math::adaptive::{self, Failure, Hints};
use crate::math::special::ln_add;
use crate::math::{Interval, trapezoid};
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

    /// `point` in logs, for where a chance or its complement is too small for a double.
    fn ln_point(self, value: f64, t: f64) -> (Proportion, Proportion, f64) {
        let (s, rest) = (-ln_add(0.0, -t), -ln_add(0.0, t));
        let size = value.abs().ln();
        let (first, second, stretch) = match self {
            Self::Difference => {
                let length = value.ln_1p();
                ((ln_add(length + s, size), length + rest), (length + s, ln_add(length + rest, size)), length)
            }
            Self::Ratio => ((s, rest), (size + s, ln_add((-value).ln_1p(), size + rest)), s),
            Self::OddsRatio => {
                let whole = ln_add(size + s, rest);
                ((s, rest), (size + s - whole, rest - whole), s + rest - 2.0 * whole)
            }
        };
        (first, second, s + rest + stretch)
    }

    /// The t at which the first chance is p, and at which the second is.
    fn places(self, value: f64, (p, q): Proportion) -> [f64; 2] {
        let odds = match self {
            Self::Difference => [(p + value) / q, p / (q + value)],
            Self::Ratio => [p / q, p / if p < 0.5 { value - p } else { (value - 1.0) + q }],
            Self::OddsRatio => [p / q, p / q / value],
        };
        odds.map(f64::ln)
    }

    /// The density at `value`, at or below even, where the power laws at the edges make it 0 or infinite.
    fn ln_limit(self, [first, second]: [&Chance; 2], value: f64) -> Option<f64> {
        let ((a1, b1), (a2, b2)) = (first.shapes, second.shapes);
        // Shapes such as 0.7 and 0.3 must add up to 1.
        let excess = |shape: f64| if (shape - 1.0).abs() < 1e-15 { 0.0 } else { shape - 1.0 };
        if value == self.even() {
            // ∫ f₁ f₂ dp, weighted by p for the ratio and by p (1 − p) for the odds ratio.
            let diverges =
                [excess(a1 + a2) <= 0.0 && self == Self::Difference, excess(b1 + b2) <= 0.0 && self != Self::OddsRatio];
            return diverges.contains(&true).then_some(f64::INFINITY);
        }
        // Near its lower end the density goes as distance^power.
        let power = match self {
            Self::Difference if value == -1.0 => excess(b1 + a2),
            Self::Ratio if value == 0.0 => excess(a2),
            // Where both chances give the power 0, the density grows as −ln(distance).
            Self::OddsRatio if value == 0.0 && (a2, b1) == (1.0, 1.0) => -1.0,
            Self::OddsRatio if value == 0.0 => excess(a2.min(b1)),
            _ => 0.0,
        };
        (power != 0.0).then_some(-power * f64::INFINITY)
    }

    fn ln_density(self, [first, second]: [&Chance; 2], value: f64, slack: f64, evaluations: &Cell<u64>) -> f64 {
        if value > self.even() {
            let (mirror, ln_stretch) =
                if self == Self::Difference { (-value, 0.0) } else { (1.0 / value, -2.0 * value.ln()) };
            return self.ln_density([second, first], mirror, slack, evaluations) + ln_stretch;
        }
        if let Some(limit) = self.ln_limit([first, second], value) {
            return limit;
        }
        let value = if self == Self::Difference { value.max((-1.0_f64).next_up()) } else { value.max(1e-300) };
        let ln_f = |t: f64| {
            evaluations.set(evaluations.get() + 1);
            let (a, b, ln_jacobian) = self.point(value, t);
            let ln = if a.0.min(a.1).min(b.0).min(b.1) > NEAREST {
                first.ln_density(a) + second.ln_density(b) + ln_jacobian
            } else {
                let (a, b, ln_jacobian) = self.ln_point(value, t);
                first.ln_density_from_logs(a) + second.ln_density_from_logs(b) + ln_jacobian
            };
            ln.max(f64::NEG_INFINITY)
        };
        let marks = |of_each: [&[Proportion]; 2]| {
            let of_one = |side: usize| of_each[side].iter().map(move |&p| self.places(value, p)[side]);
            of_one(0).chain(of_one(1)).filter(|t| t.is_finite()).collect::<Vec<_>>()
        };
        let quick = first.tops.as_ref().zip(second.tops.as_ref()).and_then(|(first, second)| {
            let starts = marks([first, second]);
            trapezoid::ln_integral(&ln_f, if starts.is_empty() { &[0.0] } else { &starts }, 1e-6 * slack)
        });
        quick.unwrap_or_else(|| {
            // One power law gives way to another where a chance is as near to its edge as the value is to even.
            let bend = (self.even() - value).ln();
            let bends = if bend < -8.0 && bend.is_finite() { vec![bend, -bend] } else { Vec::new() };
            let breaks = [marks([&first.knots, &second.knots]), bends, vec![-8.0, 0.0, 8.0]].concat();
            adaptive::attempt(&ln_f, Interval::REAL, &Hints { breaks, foci: Vec::new() }, 300.0 * slack.sqrt())
                .map_or(f64::NEG_INFINITY, |integral| integral.ln_total)
        })
    }

    fn moments(self, [first, second]: &[Chance; 2]) -> [Option<f64>; 2] {
        if self == Self::Difference {
            return [
                second.dist.mean().zip(first.dist.mean()).map(|(b, a)| b - a),
                second.dist.variance().zip(first.dist.variance()).map(|(b, a)| b + a),
            ];
        }
        // The contrast is a product of two independent factors.
        let odds = f64::from(self == Self::OddsRatio);
        let factors = first.moments_of_power(-1.0, odds).zip(second.moments_of_power(1.0, -odds));
        let Some(((a, of_a), (b, of_b))) = factors else { return [None, None] };
        [Some(a * b), of_a.zip(of_b).map(|(of_a, of_b)| of_a * of_b + of_a * b * b + of_b * a * a)]
    }

    /// `slack` multiplies the error allowed.
    pub fn of(self, chances: [DistRef; 2], slack: f64) -> Result<Numeric, Failure> {
        let [a, b] = [0, 1]
            .map(|index| chances[index].equal_tailed(0.68))
            .map(|it| it.within(Interval::new(NEAREST, 1.0 - f64::EPSILON)))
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
        let chances = chances.map(Chance::new);
        let (moments, evaluations) = (self.moments(&chances), Rc::new(Cell::new(0)));
        let (counter, limit) = (evaluations.clone(), Rc::new(Cell::new(MOST_EVALUATIONS)));
        let (budget, [first, second]) = (limit.clone(), chances);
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
