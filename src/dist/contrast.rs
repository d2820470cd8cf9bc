//! The difference, ratio or odds ratio of two independent chances, by quadrature within quadrature.

use super::chance::{Chance, Factor, LnProportion, NEAREST, Proportion};
use super::moments::Moments;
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

/// A pair of chances on the line of those with one contrast, and ln of the Jacobian there.
struct Point<P> {
    first: P,
    second: P,
    ln_jacobian: f64,
}

fn logit(p: f64) -> f64 {
    (p / (1.0 - p)).ln()
}

impl Contrast {
    /// The value at which the two chances are equal.
    pub fn even(self) -> f64 {
        if self == Self::Difference { 0.0 } else { 1.0 }
    }

    pub fn between(self, first: f64, second: f64) -> f64 {
        let gap = self.scale(second) - self.scale(first);
        if self == Self::Difference { gap } else { gap.exp() }
    }

    /// Of the first chance `x` and the second `y`, as R and Python both read it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Difference => "y - x",
            Self::Ratio => "y / x",
            Self::OddsRatio => "y / (1 - y) / (x / (1 - x))",
        }
    }

    /// The scale on which the contrast is a difference.
    fn scale(self, p: f64) -> f64 {
        match self {
            Self::Difference => p,
            Self::Ratio => p.ln(),
            Self::OddsRatio => logit(p),
        }
    }

    /// The pairs with a contrast of `value`, at or below even, form a line. This is its point at t, the log odds of
    /// the share of the way along it.
    fn point(self, value: f64, t: f64) -> Point<Proportion> {
        let along = Proportion::from_log_odds(t);
        let Proportion { p, q } = along;
        let ln_jacobian = |stretch: f64| (p * q).ln() + stretch.ln();
        match self {
            Self::Difference => {
                let length = 1.0 + value;
                Point {
                    first: Proportion { p: length * p - value, q: length * q },
                    second: Proportion { p: length * p, q: length * q - value },
                    ln_jacobian: ln_jacobian(length),
                }
            }
            Self::Ratio => {
                let second = Proportion { p: value * p, q: 1.0 - value + value * q };
                Point { first: along, second, ln_jacobian: ln_jacobian(p) }
            }
            Self::OddsRatio => {
                let whole = value * p + q;
                let second = Proportion { p: value * p / whole, q: q / whole };
                Point { first: along, second, ln_jacobian: ln_jacobian(p / whole * (q / whole)) }
            }
        }
    }

    /// `point` in logs, for where a chance or its complement is too small for a double.
    fn ln_point(self, value: f64, t: f64) -> Point<LnProportion> {
        let ln_p = -ln_add(0.0, -t);
        let ln_q = -ln_add(0.0, t);
        let along = LnProportion { ln_p, ln_q };
        let ln_size = value.abs().ln();
        let ln_jacobian = |ln_stretch: f64| ln_p + ln_q + ln_stretch;
        match self {
            Self::Difference => {
                let ln_length = value.ln_1p();
                Point {
                    first: LnProportion { ln_p: ln_add(ln_length + ln_p, ln_size), ln_q: ln_length + ln_q },
                    second: LnProportion { ln_p: ln_length + ln_p, ln_q: ln_add(ln_length + ln_q, ln_size) },
                    ln_jacobian: ln_jacobian(ln_length),
                }
            }
            Self::Ratio => {
                let second = LnProportion { ln_p: ln_size + ln_p, ln_q: ln_add((-value).ln_1p(), ln_size + ln_q) };
                Point { first: along, second, ln_jacobian: ln_jacobian(ln_p) }
            }
            Self::OddsRatio => {
                let ln_whole = ln_add(ln_size + ln_p, ln_q);
                let second = LnProportion { ln_p: ln_size + ln_p - ln_whole, ln_q: ln_q - ln_whole };
                Point { first: along, second, ln_jacobian: ln_jacobian(ln_p + ln_q - 2.0 * ln_whole) }
            }
        }
    }

    /// The t at which the first chance is p.
    fn place_of_first(self, value: f64, Proportion { p, q }: Proportion) -> f64 {
        let odds = if self == Self::Difference { (p + value) / q } else { p / q };
        odds.ln()
    }

    /// The t at which the second chance is p.
    fn place_of_second(self, value: f64, Proportion { p, q }: Proportion) -> f64 {
        let odds = match self {
            Self::Difference => p / (q + value),
            Self::Ratio if p < 0.5 => p / (value - p),
            Self::Ratio => p / ((value - 1.0) + q),
            Self::OddsRatio => p / q / value,
        };
        odds.ln()
    }

    /// The t at which either chance takes one of the values given for it, where the line reaches that value.
    fn places(self, value: f64, of_first: &[Proportion], of_second: &[Proportion]) -> Vec<f64> {
        let first = of_first.iter().map(|&chance| self.place_of_first(value, chance));
        let second = of_second.iter().map(|&chance| self.place_of_second(value, chance));
        first.chain(second).filter(|t| t.is_finite()).collect()
    }

    /// The density at `value`, at or below even, where the power laws at the edges make it 0 or infinite.
    fn ln_limit(self, first: &Chance, second: &Chance, value: f64) -> Option<f64> {
        let &Chance { shape_at_zero: a1, shape_at_one: b1, .. } = first;
        let &Chance { shape_at_zero: a2, shape_at_one: b2, .. } = second;
        // Shapes such as 0.7 and 0.3 must add up to 1.
        let excess = |shape: f64| if (shape - 1.0).abs() < 1e-15 { 0.0 } else { shape - 1.0 };
        if value == self.even() {
            // ∫ f₁ f₂ dp, weighted by p for the ratio and by p (1 − p) for the odds ratio.
            let diverges_at_zero = excess(a1 + a2) <= 0.0 && self == Self::Difference;
            let diverges_at_one = excess(b1 + b2) <= 0.0 && self != Self::OddsRatio;
            return (diverges_at_zero || diverges_at_one).then_some(f64::INFINITY);
        }
        // Near its lower end the density goes as distance^power.
        let power = match self {
            Self::Difference if value == -1.0 => excess(b1 + a2),
            Self::Ratio if value == 0.0 => excess(a2),
            // Where both chances give the power 0, the density grows as −ln(distance).
            Self::OddsRatio if value == 0.0 && a2 == 1.0 && b1 == 1.0 => -1.0,
            Self::OddsRatio if value == 0.0 => excess(a2.min(b1)),
            _ => 0.0,
        };
        (power != 0.0).then_some(-power * f64::INFINITY)
    }

    /// ln of the joint density of the contrast `value` and the place t on its line.
    fn ln_joint_density(self, first: &Chance, second: &Chance, value: f64, t: f64) -> f64 {
        let point = self.point(value, t);
        let nearest = point.first.p.min(point.first.q).min(point.second.p).min(point.second.q);
        let ln_density = if nearest > NEAREST {
            first.ln_density(point.first) + second.ln_density(point.second) + point.ln_jacobian
        } else {
            let point = self.ln_point(value, t);
            first.ln_density_from_logs(point.first) + second.ln_density_from_logs(point.second) + point.ln_jacobian
        };
        // `max` turns a NaN into no density.
        ln_density.max(f64::NEG_INFINITY)
    }

    fn ln_density(self, first: &Chance, second: &Chance, value: f64, slack: f64, evaluations: &Cell<u64>) -> f64 {
        if value > self.even() {
            // Exchanging the chances negates a difference, and inverts a ratio.
            let mirrored = if self == Self::Difference { -value } else { 1.0 / value };
            let ln_jacobian = if self == Self::Difference { 0.0 } else { -2.0 * value.ln() };
            return self.ln_density(second, first, mirrored, slack, evaluations) + ln_jacobian;
        }
        if let Some(limit) = self.ln_limit(first, second, value) {
            return limit;
        }
        let value = if self == Self::Difference { value.max((-1.0_f64).next_up()) } else { value.max(1e-300) };
        let ln_f = |t: f64| {
            evaluations.set(evaluations.get() + 1);
            self.ln_joint_density(first, second, value, t)
        };
        // The trapezoid rule is far quicker, where both densities are smooth.
        if let Some(first_tops) = &first.tops
            && let Some(second_tops) = &second.tops
        {
            let tops = self.places(value, first_tops, second_tops);
            let starts: &[f64] = if tops.is_empty() { &[0.0] } else { &tops };
            if let Some(ln_density) = trapezoid::ln_integral(&ln_f, starts, 1e-6 * slack) {
                return ln_density;
            }
        }
        let mut breaks = self.places(value, &first.knots, &second.knots);
        // One power law gives way to another where a chance is as near to its edge as the value is to even.
        let bend = (self.even() - value).ln();
        if bend < -8.0 && bend.is_finite() {
            breaks.extend([bend, -bend]);
        }
        breaks.extend([-8.0, 0.0, 8.0]);
        adaptive::attempt(&ln_f, Interval::REAL, &Hints { breaks, foci: Vec::new() }, 300.0 * slack.sqrt())
            .map_or(f64::NEG_INFINITY, |integral| integral.ln_total)
    }

    fn moments(self, first: &Chance, second: &Chance) -> Moments {
        match self {
            Self::Difference => Moments {
                mean: second.dist.mean().zip(first.dist.mean()).map(|(second, first)| second - first),
                variance: second.dist.variance().zip(first.dist.variance()).map(|(second, first)| second + first),
            },
            Self::Ratio => of_product(first.moments_of(Factor::Reciprocal), second.moments_of(Factor::Chance)),
            Self::OddsRatio => of_product(first.moments_of(Factor::OddsAgainst), second.moments_of(Factor::Odds)),
        }
    }

    fn support(self, first: Interval, second: Interval) -> Interval {
        Interval::new(self.between(first.high, second.low), self.between(first.low, second.high))
    }

    fn hints(self, first: &DistRef, second: &DistRef) -> Hints {
        // About one sd to each side, on the scale of the contrast.
        let body = |dist: &DistRef| {
            let body = dist.equal_tailed(0.68).within(Interval::new(NEAREST, 1.0 - f64::EPSILON));
            Interval::new(self.scale(body.low), self.scale(body.high))
        };
        let first_body = body(first);
        let second_body = body(second);
        let sd = first_body.width().hypot(second_body.width()) / 2.0;
        let mut hints = Hints::hump(second_body.middle() - first_body.middle(), sd);
        if self != Self::Difference {
            for place in &mut hints.breaks {
                *place = place.clamp(-50.0, 50.0).exp();
            }
        }
        // The density has a corner at even, and a pole if both chances have one at the same edge.
        let has_pole = [0.0, 1.0].into_iter().any(|edge| first.density(edge) > 0.0 && second.density(edge) > 0.0);
        if has_pole {
            hints.foci.push(self.even());
        } else {
            hints.breaks.push(self.even());
        }
        hints
    }

    /// `slack` multiplies the error allowed.
    pub fn of(self, [first, second]: [DistRef; 2], slack: f64) -> Result<Numeric, Failure> {
        let hints = self.hints(&first, &second);
        let support = self.support(first.support(), second.support());
        let first = Chance::new(first);
        let second = Chance::new(second);
        let Moments { mean, variance } = self.moments(&first, &second);
        let budget = Rc::new(Cell::new(MOST_EVALUATIONS));
        let ln_f = {
            let budget = budget.clone();
            let evaluations = Cell::new(0);
            move |value| {
                if evaluations.get() < budget.get() {
                    self.ln_density(&first, &second, value, slack, &evaluations)
                } else {
                    f64::NAN
                }
            }
        };
        let kernel = Kernel { ln_f: Rc::new(ln_f), support, hints };
        let numeric = Numeric::costly(kernel, slack, [mean, variance]).map_err(|_| Failure::Inexact)?;
        // The budget is for this first integral only.
        budget.set(u64::MAX);

        // The density must come to 1 by itself, which checks both integrals.
        if numeric.integral.ln_total.abs() < slack * adaptive::PROMISE { Ok(numeric) } else { Err(Failure::Inexact) }
    }
}

/// Of the product of two independent factors.
fn of_product(a: Moments, b: Moments) -> Moments {
    let Some((mean_a, mean_b)) = a.mean.zip(b.mean) else { return Moments::default() };
    let variance = a.variance.zip(b.variance).map(|(variance_a, variance_b)| {
        variance_a * variance_b + variance_a * mean_b * mean_b + variance_b * mean_a * mean_a
    });
    Moments { mean: Some(mean_a * mean_b), variance }
}
