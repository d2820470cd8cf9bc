use super::{Dist, Tail};
use crate::math::random::Random;
use crate::math::special::{MODEST, ln_beta, ln_beta_density};
use crate::math::{Interval, search};

#[derive(Clone, Copy, Debug)]
pub struct Beta {
    pub alpha: f64,
    pub beta: f64,
    /// ln B(α, β), where the plain formula for the density is good enough.
    ln_scale: Option<f64>,
}

/// The regularised incomplete beta function I(p; α, β) or its complement, where q = 1 − p.
/// statrs fails above shapes of about 10⁵; cdflib holds to 10¹⁰.
pub fn beta_tail(tail: Tail, alpha: f64, beta: f64, p: f64, q: f64) -> f64 {
    let (lower, upper) = cdflib::special::try_beta_inc(alpha, beta, p, q).unwrap_or((f64::NAN, f64::NAN));
    if tail == Tail::Lower { lower } else { upper }
}

impl Beta {
    pub fn new(alpha: f64, beta: f64) -> Self {
        let is_plain = alpha + beta < MODEST && (alpha, beta) != (1.0, 1.0);
        Self { alpha, beta, ln_scale: is_plain.then(|| ln_beta(alpha, beta)) }
    }

    /// At p, given q = 1 − p with all its digits.
    pub fn ln_density_of_pair(&self, p: f64, q: f64) -> f64 {
        match self.ln_scale {
            Some(ln_scale) if p > 0.0 && q > 0.0 => (self.alpha - 1.0) * p.ln() + (self.beta - 1.0) * q.ln() - ln_scale,
            _ => ln_beta_density(self.alpha, self.beta, p, q),
        }
    }

    fn is_u_shaped(&self) -> bool {
        self.alpha < 1.0 && self.beta < 1.0
    }

    fn turning_point(&self) -> f64 {
        (self.alpha - 1.0) / ((self.alpha - 1.0) + (self.beta - 1.0))
    }

    /// The right piece of a U can be too close to 1 for a double, so it is measured from 1.
    fn highest_density_of_u(&self, level: f64) -> Vec<Interval> {
        let mirror = Self::new(self.beta, self.alpha);
        let widths = |left_mass: f64| {
            let width = |side: &Self, mass: f64| if mass > 0.0 { side.quantile(Tail::Lower, mass) } else { 0.0 };
            (width(self, left_mass), width(&mirror, level - left_mass))
        };
        let imbalance = |left_mass| {
            let (left, right) = widths(left_mass);
            mirror.ln_density(right.min(mirror.turning_point())) - self.ln_density(left.min(self.turning_point()))
        };
        let (left, right) = widths(search::root(&imbalance, Interval::new(0.0, level)));
        vec![Interval::new(0.0, left), Interval::new(1.0 - right, 1.0)]
    }
}

impl Dist for Beta {
    fn as_beta(&self) -> Option<Beta> {
        Some(*self)
    }

    fn support(&self) -> Interval {
        Interval::UNIT
    }

    fn ln_density(&self, x: f64) -> f64 {
        if Interval::UNIT.contains(x) { self.ln_density_of_pair(x, 1.0 - x) } else { f64::NEG_INFINITY }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let x = Interval::UNIT.clamp(x);
        beta_tail(tail, self.alpha, self.beta, x, 1.0 - x)
    }

    fn mean(&self) -> Option<f64> {
        Some(self.alpha / (self.alpha + self.beta))
    }

    fn variance(&self) -> Option<f64> {
        let total = self.alpha + self.beta;
        Some(self.alpha * self.beta / (total * total * (total + 1.0)))
    }

    fn modes(&self) -> Vec<f64> {
        if self.is_u_shaped() {
            vec![0.0, 1.0]
        } else if self.alpha > 1.0 && self.beta > 1.0 {
            vec![self.turning_point()]
        } else if self.alpha == self.beta {
            Vec::new()
        } else {
            vec![if self.alpha < self.beta { 0.0 } else { 1.0 }]
        }
    }

    fn draw(&self, random: &mut Random) -> f64 {
        if self.alpha.min(self.beta) < 0.1 {
            return self.quantile(Tail::Lower, random.uniform());
        }
        let share = random.gamma(self.alpha);
        share / (share + random.gamma(self.beta))
    }

    fn troughs(&self) -> Vec<f64> {
        if self.is_u_shaped() { vec![self.turning_point()] } else { Vec::new() }
    }

    fn special_highest_density(&self, level: f64) -> Option<Vec<Interval>> {
        self.is_u_shaped().then(|| self.highest_density_of_u(level))
    }
}
