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
        if count < 0.0 {
            return tail.before_support();
        }
        if count >= self.trials {
            return tail.after_support();
        }
        // P(X ≤ k) = I(1 − θ; n − k, k + 1).
        beta_tail(tail, self.trials - count, count + 1.0, 1.0 - self.chance, self.chance)
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let Self { mut trials, mut chance } = *self;
        let mut successes = 0.0;
        // Each trial is a uniform that succeeds if it is below the chance. The middle one of many is a beta draw, and
        // settles all those on one side of it, so each round halves the trials.
        while trials > 16.0 {
            let below = (trials / 2.0).floor();
            let share = random.gamma(below + 1.0);
            let middle = share / (share + random.gamma(trials - below));
            if middle < chance {
                successes = successes + below + 1.0;
                trials = trials - below - 1.0;
                chance = (chance - middle) / (1.0 - middle);
            } else {
                trials = below;
                chance /= middle;
            }
        }
        for _ in 0..trials as u32 {
            successes += f64::from(random.uniform() > 1.0 - chance);
        }
        successes
    }

    fn mean(&self) -> Option<f64> {
        Some(self.trials * self.chance)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.trials * self.chance * (1.0 - self.chance))
    }
}
