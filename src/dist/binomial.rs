use super::beta::beta_tail;
use super::{Dist, Tail};
use crate::math::Interval;
use crate::math::random::Random;
use crate::math::special::ln_binomial;

#[derive(Clone, Copy, Debug)]
pub struct Binomial {
    pub trials: f64,
    pub chance: f64,
}

impl Dist for Binomial {
    fn support(&self) -> Interval {
        Interval::new(0.0, self.trials)
    }

    fn is_counts(&self) -> bool {
        true
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x != x.floor() || !self.support().contains(x) {
            return f64::NEG_INFINITY;
        }
        ln_binomial(x, self.trials - x, self.chance, 1.0 - self.chance)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let count = x.floor();
        if count < 0.0 || count >= self.trials {
            return f64::from((count < 0.0) == (tail == Tail::Upper));
        }
        // P(X ≤ k) = I(1 − θ; n − k, k + 1).
        beta_tail(tail, self.trials - count, count + 1.0, 1.0 - self.chance, self.chance)
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let p = random.uniform();
        if self.trials == 1.0 { f64::from(p > 1.0 - self.chance) } else { self.quantile(Tail::Lower, p) }
    }

    fn mean(&self) -> Option<f64> {
        Some(self.trials * self.chance)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.trials * self.chance * (1.0 - self.chance))
    }
}
