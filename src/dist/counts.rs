//! A distribution on 0, 1, …, m held as a table, for counts whose tails have no closed form.

use super::tail::TailTables;
use super::{Beta, Dist, DistRef, Tail};
use crate::math::Interval;
use crate::math::special::ln_beta_binomial;
use std::cell::OnceCell;
use std::rc::Rc;

/// Counts that can go higher are not worth finding all at once.
const MOST_REMEMBERED: f64 = 60.0;

pub struct Counts {
    most: f64,
    ln_mass: Box<dyn Fn(f64) -> f64>,
    /// P(k + 1) / P(k), which is far cheaper than `ln_mass`.
    ratio: Option<Box<dyn Fn(f64) -> f64>>,
    mean: f64,
    variance: f64,
    tails: OnceCell<TailTables>,
}

impl Counts {
    pub fn beta_binomial(trials: f64, Beta { alpha, beta, .. }: Beta) -> Self {
        let total = alpha + beta;
        Self {
            most: trials,
            ln_mass: Box::new(move |k| ln_beta_binomial(k, trials - k, alpha, beta)),
            ratio: Some(Box::new(move |k| (trials - k) * (alpha + k) / ((k + 1.0) * (beta + (trials - k - 1.0))))),
            mean: trials * alpha / total,
            variance: trials * alpha * beta * (total + trials) / (total * total * (total + 1.0)),
            tails: OnceCell::new(),
        }
    }

    /// Counts with few values whose probabilities are slow to find, so that each is found once. Others as they are.
    pub fn remembered(dist: DistRef) -> DistRef {
        let most = dist.support().high;
        let Some((mean, variance)) = dist.mean().zip(dist.variance()) else { return dist };
        if !dist.is_counts() || most > MOST_REMEMBERED {
            return dist;
        }
        let ln_masses: Vec<f64> = (0..=most as u32).map(|count| dist.ln_density(count.into())).collect();
        Rc::new(Self {
            most,
            ln_mass: Box::new(move |count| ln_masses[count as usize]),
            ratio: None,
            mean,
            variance,
            tails: OnceCell::new(),
        })
    }

    fn masses(&self) -> Vec<f64> {
        let mut masses = Vec::with_capacity(self.most as usize + 1);
        let mut last_exact = 0.0;
        let mut relative = 1.0;
        for index in 0..=self.most as usize {
            let count = index as f64;
            // A fresh exact value now and then stops rounding, overflow and underflow from building up.
            if index % 256 == 0 || !(1e-8..1e8).contains(&relative) {
                last_exact = (self.ln_mass)(count).exp();
                relative = 1.0;
            }
            masses.push(last_exact * relative);
            relative *= self.ratio.as_ref().map_or(0.0, |ratio| ratio(count));
        }
        masses
    }

    /// P(X ≤ k) and P(X > k).
    fn tabulate(&self) -> TailTables {
        let masses = self.masses();
        let mut upper = vec![0.0; masses.len()];
        for index in (1..masses.len()).rev() {
            upper[index - 1] = upper[index] + masses[index];
        }
        let mut lower = masses;
        for index in 1..lower.len() {
            lower[index] += lower[index - 1];
        }
        TailTables { lower, upper }
    }
}

impl Dist for Counts {
    fn support(&self) -> Interval {
        Interval::new(0.0, self.most)
    }

    fn is_counts(&self) -> bool {
        true
    }

    fn ln_density(&self, x: f64) -> f64 {
        if x == x.floor() && self.support().contains(x) { (self.ln_mass)(x) } else { f64::NEG_INFINITY }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x < 0.0 {
            return tail.before_support();
        }
        if x >= self.most {
            return tail.after_support();
        }
        self.tails.get_or_init(|| self.tabulate())[tail][x as usize].min(1.0)
    }

    fn mean(&self) -> Option<f64> {
        Some(self.mean)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.variance)
    }
}
