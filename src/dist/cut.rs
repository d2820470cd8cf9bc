//! A distribution that is cut to a range, and scaled to 1 again.

use super::{Dist, DistRef, Tail};
use crate::math::Interval;
use crate::math::random::Random;
use std::f64::consts::PI;
use std::rc::Rc;

const MOST_COUNTS: f64 = 1e5;

pub struct Cut {
    whole: DistRef,
    range: Interval,
    ln_mass: f64,
}

impl Cut {
    /// `None` where the range has no probability.
    pub fn of(whole: DistRef, range: Interval) -> Option<DistRef> {
        let mut range = range.within(whole.support());
        if whole.is_counts() {
            range = Interval::new(range.low.ceil(), range.high.floor());
        }
        let ln_mass = if range.width() >= 0.0 { whole.probability(range).ln_inside } else { f64::NAN };
        ln_mass.is_finite().then(|| Rc::new(Self { whole, range, ln_mass }) as DistRef)
    }

    /// E f(X): a sum for counts, and else the tanh-sinh rule over the quantiles.
    fn average(&self, f: impl Fn(f64) -> f64) -> f64 {
        const STEP: f64 = 0.2;
        if self.is_counts() {
            let [first, last] = [Tail::Lower, Tail::Upper].map(|tail| self.quantile(tail, 1e-14));
            let counts = (0..=(last - first).min(MOST_COUNTS) as u32).map(|step| first + f64::from(step));
            return counts.map(|count| f(count) * self.ln_density(count).exp()).sum();
        }
        let term = |node: i32| {
            let t = STEP * f64::from(node);
            let p = 1.0 / (1.0 + (PI * t.sinh().abs()).exp());
            let x = self.quantile(if node < 0 { Tail::Lower } else { Tail::Upper }, p);
            f(x) * STEP * PI * t.cosh() * p * (1.0 - p)
        };
        (-16..=16).map(term).sum()
    }
}

impl Dist for Cut {
    fn support(&self) -> Interval {
        self.range
    }

    fn is_counts(&self) -> bool {
        self.whole.is_counts()
    }

    fn ln_density(&self, x: f64) -> f64 {
        if self.range.contains(x) { self.whole.ln_density(x) - self.ln_mass } else { f64::NEG_INFINITY }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x < self.range.low {
            return tail.before_support();
        }
        if x >= self.range.high {
            return tail.after_support();
        }
        let part = match tail {
            Tail::Lower => Interval::new(self.range.low, x),
            Tail::Upper => Interval::new(if self.is_counts() { x.floor() + 1.0 } else { x }, self.range.high),
        };
        (self.whole.probability(part).ln_inside - self.ln_mass).exp().min(1.0)
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        if self.is_counts() {
            return super::quantile::by_search(self, tail, p);
        }
        // In whichever tail of the whole keeps the digits.
        let mass = self.ln_mass.exp();
        let own = self.whole.tail(tail, tail.end_of(self.range)) + p * mass;
        let other = self.whole.tail(tail.other(), tail.other().end_of(self.range)) + (1.0 - p) * mass;
        self.range.clamp(if own <= other {
            self.whole.quantile(tail, own)
        } else {
            self.whole.quantile(tail.other(), other)
        })
    }

    fn mean(&self) -> Option<f64> {
        (self.range.is_finite() || self.whole.mean().is_some()).then(|| self.average(|x| x))
    }

    fn variance(&self) -> Option<f64> {
        let mean = self.mean().filter(|_| self.range.is_finite() || self.whole.variance().is_some())?;
        Some(self.average(|x| (x - mean).powi(2)))
    }

    fn spread(&self) -> f64 {
        self.whole.spread().min(self.range.width() / 3.0)
    }

    fn modes(&self) -> Vec<f64> {
        self.whole.modes().into_iter().map(|mode| self.range.clamp(mode)).collect()
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let draw = self.whole.draw(random);
        if self.range.contains(draw) { draw } else { self.quantile(Tail::Lower, random.uniform()) }
    }
}
