//! One of the two chances in a contrast, with what every inner integral needs to know of it.

use super::moments::Moments;
use super::{Beta, DistRef};
use crate::math::adaptive::Hints;
use crate::math::sorted_distinct;

/// Nearer to an edge than this, a density is continued as a power law.
pub const NEAREST: f64 = 1e-290;

/// A chance p and its complement q = 1 − p, each with all its digits.
#[derive(Clone, Copy)]
pub struct Proportion {
    pub p: f64,
    pub q: f64,
}

impl Proportion {
    fn new(p: f64) -> Self {
        Self { p, q: 1.0 - p }
    }

    fn complement(self) -> Self {
        Self { p: self.q, q: self.p }
    }

    pub fn from_log_odds(t: f64) -> Self {
        let odds = (-t.abs()).exp();
        let unlikely = Self { p: odds / (1.0 + odds), q: 1.0 / (1.0 + odds) };
        if t < 0.0 { unlikely } else { unlikely.complement() }
    }
}

/// A `Proportion` in logs, where p or q may be too small for a double.
#[derive(Clone, Copy)]
pub struct LnProportion {
    pub ln_p: f64,
    pub ln_q: f64,
}

/// What one chance contributes to a ratio or an odds ratio.
#[derive(Clone, Copy, PartialEq)]
pub enum Factor {
    /// p.
    Chance,
    /// 1 / p.
    Reciprocal,
    /// p / (1 − p).
    Odds,
    /// (1 − p) / p.
    OddsAgainst,
}

impl Factor {
    fn ln_at(self, p: f64) -> f64 {
        match self {
            Self::Chance => p.ln(),
            Self::Reciprocal => -p.ln(),
            Self::Odds => p.ln() - (1.0 - p).ln(),
            Self::OddsAgainst => (1.0 - p).ln() - p.ln(),
        }
    }
}

pub struct Chance {
    pub dist: DistRef,
    beta: Option<Beta>,
    /// The a of a density that goes as p^(a − 1) near 0. Infinite where it is 0 there.
    pub shape_at_zero: f64,
    /// Likewise, the b of (1 − p)^(b − 1) near 1.
    pub shape_at_one: f64,
    /// Where an adaptive integral must cut.
    pub knots: Vec<Proportion>,
    /// The tops of its humps, or `None` where it has a kink or a cliff.
    pub tops: Option<Vec<Proportion>>,
}

/// The a of a density that goes as distance^(a − 1), from two points near an edge.
fn shape_at(dist: &DistRef, edge: f64, near: f64, far: f64) -> f64 {
    let slope = (dist.ln_density(far) - dist.ln_density(near)) / ((far - edge) / (near - edge)).ln();
    let shape = 1.0 + slope;
    let round = (1e3 * shape).round() / 1e3;
    // `min` turns the NaN of a density that is 0 at both points into infinity.
    if (shape - round).abs() < 1e-6 { round } else { shape.min(f64::INFINITY) }
}

/// A second difference falls a hundredfold with a tenth of the step, but at a kink only tenfold.
fn is_smooth_at(dist: &DistRef, p: f64, spread: f64) -> bool {
    let second_difference =
        |step: f64| (dist.ln_density(p - step) - 2.0 * dist.ln_density(p) + dist.ln_density(p + step)).abs();
    let step = 1e-3 * spread.min(p).min(1.0 - p);
    let wide = second_difference(step);
    let narrow = second_difference(step / 10.0);
    narrow < 0.03 * wide + 1e-9
}

impl Chance {
    pub fn new(dist: DistRef) -> Self {
        match dist.as_beta() {
            Some(beta) => Self::of_beta(dist, beta),
            None => Self::of_any(dist),
        }
    }

    fn of_beta(dist: DistRef, beta: Beta) -> Self {
        let Beta { alpha: a, beta: b, .. } = beta;
        // From the edge that it is nearer to, so that a hump within 10⁻¹⁰ of 1 keeps its digits.
        let distances = Hints::hump(a.min(b) / (a + b), dist.spread()).breaks.into_iter().chain([0.0, 1.0]);
        let knots = distances.map(Proportion::new).map(|knot| if a <= b { knot } else { knot.complement() }).collect();
        let mean = Proportion { p: a / (a + b), q: b / (a + b) };
        Self { dist, beta: Some(beta), shape_at_zero: a, shape_at_one: b, knots, tops: Some(vec![mean]) }
    }

    fn of_any(dist: DistRef) -> Self {
        let Hints { breaks, foci } = dist.hints();
        let support = dist.support();
        let knots = sorted_distinct([breaks, foci, vec![support.low, support.high]].concat());
        let spread = dist.spread();
        let is_inside = |p: &f64| 0.0 < *p && *p < 1.0;
        let is_smooth = knots.iter().copied().filter(is_inside).all(|p| is_smooth_at(&dist, p, spread));
        let tops = || dist.peaks().into_iter().filter(is_inside).chain(dist.mean()).map(Proportion::new).collect();
        Self {
            beta: None,
            tops: is_smooth.then(tops),
            shape_at_zero: shape_at(&dist, 0.0, NEAREST, 1e-250),
            shape_at_one: shape_at(&dist, 1.0, 1.0 - f64::EPSILON, 1.0 - 16.0 * f64::EPSILON),
            knots: knots.into_iter().map(Proportion::new).collect(),
            dist,
        }
    }

    pub fn ln_density(&self, Proportion { p, q }: Proportion) -> f64 {
        match self.beta {
            Some(beta) => beta.ln_density_of_pair(p, q),
            None if q > 1e-6 => self.dist.ln_density(p),
            // Rounding has moved p, and the power law moves the density back.
            None => {
                let p = p.min(1.0 - f64::EPSILON);
                self.dist.ln_density(p) + (self.shape_at_one - 1.0).min(1e15) * (q / (1.0 - p)).ln()
            }
        }
    }

    pub fn ln_density_from_logs(&self, LnProportion { ln_p, ln_q }: LnProportion) -> f64 {
        let beyond = |ln: f64, shape: f64| if ln < NEAREST.ln() { (shape - 1.0) * (ln - NEAREST.ln()) } else { 0.0 };
        let nearest = Proportion { p: ln_p.exp().max(NEAREST), q: ln_q.exp().max(NEAREST) };
        self.ln_density(nearest) + beyond(ln_p, self.shape_at_zero) + beyond(ln_q, self.shape_at_one)
    }

    pub fn moments_of(&self, factor: Factor) -> Moments {
        let Some(Beta { alpha, beta, .. }) = self.beta else {
            let mean = self.dist.expect(&|p| factor.ln_at(p));
            let variance = mean.and_then(|mean| self.dist.expect(&|p| 2.0 * (factor.ln_at(p).exp() - mean).abs().ln()));
            return Moments { mean, variance };
        };
        match factor {
            Factor::Chance => Moments { mean: self.dist.mean(), variance: self.dist.variance() },
            Factor::Odds => beta_prime_moments(alpha, beta),
            Factor::OddsAgainst => beta_prime_moments(beta, alpha),
            // 1 / p is 1 + the odds against.
            Factor::Reciprocal => {
                let against = beta_prime_moments(beta, alpha);
                Moments { mean: against.mean.map(|mean| mean + 1.0), ..against }
            }
        }
    }
}

/// Of the odds of a Beta(α, β) chance.
fn beta_prime_moments(alpha: f64, beta: f64) -> Moments {
    let mean = alpha / (beta - 1.0);
    let variance = mean * (mean + 1.0) / (beta - 2.0);
    Moments { mean: (beta > 1.0).then_some(mean), variance: (beta > 2.0).then_some(variance) }
}
