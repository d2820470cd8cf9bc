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
        // The middle of many uniforms is a beta draw, and says on which side of it the chance falls. Each round halves the trials.
        let (mut trials, mut chance, mut successes) = (self.trials, self.chance, 0.0);
        while trials > 16.0 {
            let below = (trials / 2.0).floor();
            let share = random.gamma(below + 1.0);
            let middle = share / (share + random.gamma(trials - below));
            (trials, chance, successes) = match middle < chance {
                true => (trials - below - 1.0, (chance - middle) / (1.0 - middle), successes + below + 1.0),
                false => (below, chance / middle, successes),
            };
        }
        (0..trials as u32).fold(successes, |count, _| count + f64::from(random.uniform() > 1.0 - chance))
    }

    fn mean(&self) -> Option<f64> {
        Some(self.trials * self.chance)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.trials * self.chance * (1.0 - self.chance))
    }
}
