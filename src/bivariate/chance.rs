//! The distribution of a chance, read from that of its log odds.

use crate::dist::{Dist, DistRef, Tail};
use crate::math::adaptive::{self, Hints};
use crate::math::special::inv_logit;
use crate::math::{Interval, search, sorted_distinct};
use std::cell::OnceCell;

/// Log odds beyond these give a chance that a double cannot tell from 0 or 1.
const SHOWN: Interval = Interval::new(-700.0, 36.0);

fn logit(p: f64) -> f64 {
    p.ln() - (-p).ln_1p()
}

/// ln p q.
fn ln_slope(log_odds: f64) -> f64 {
    -log_odds.abs() - 2.0 * (-log_odds.abs()).exp().ln_1p()
}

pub struct Chance {
    pub log_odds: DistRef,
    pub mean: f64,
    pub variance: f64,
    /// E[p q].
    pub bernoulli_variance: f64,
    /// The log odds that hold nearly all the mass.
    body: Interval,
    /// The troughs and the modes.
    turns: OnceCell<[Vec<f64>; 2]>,
}

impl Chance {
    pub fn new(log_odds: DistRef) -> Self {
        let median = log_odds.median();
        let hints = log_odds.hints().and(Hints::hump(0.0, 2.0)).and(Hints { breaks: vec![median], foci: Vec::new() });
        let expect = |ln_g: &dyn Fn(f64) -> f64| {
            adaptive::ln_integral(&|t| log_odds.ln_density(t) + ln_g(t), Interval::REAL, &hints).exp()
        };
        // The smaller of p and q keeps its digits, and so does its distance from the median.
        let sign = if median < 0.0 { 1.0 } else { -1.0 };
        let middle = inv_logit(sign * median);
        let [above, below] = [1.0, -1.0].map(|way| expect(&|t| (way * (inv_logit(sign * t) - middle)).max(0.0).ln()));
        let small = middle + above - below;
        let variance = expect(&|t| 2.0 * (inv_logit(sign * t) - small).abs().ln());
        let (mean, bernoulli_variance) = (if sign > 0.0 { small } else { 1.0 - small }, expect(&ln_slope));
        Self {
            body: log_odds.equal_tailed(1.0 - 1e-6),
            log_odds,
            mean,
            variance,
            bernoulli_variance,
            turns: OnceCell::new(),
        }
    }

    /// Dividing by p q magnifies the tails, so these need all their digits.
    fn ln_density_at(&self, t: f64) -> f64 {
        let ln = if self.body.contains(t) { self.log_odds.ln_density(t) } else { self.log_odds.ln_density_in_full(t) };
        ln - ln_slope(t)
    }

    /// A hump beyond what a double can show lies on the edge.
    fn turns(&self) -> &[Vec<f64>; 2] {
        self.turns.get_or_init(|| {
            let knots =
                [self.log_odds.hints().breaks, vec![SHOWN.low, -150.0, -36.0, -8.0, 0.0, 8.0, SHOWN.high]].concat();
            let knots = sorted_distinct(knots.into_iter().map(|t| SHOWN.clamp(t)).collect());
            let grid = sorted_distinct(knots.windows(2).flat_map(|it| Interval::new(it[0], it[1]).grid(10)).collect());
            let heights: Vec<f64> = grid.iter().map(|&t| self.ln_density_at(t)).collect();
            // Far below the top, only rounding makes a hump.
            let floor = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max).min(0.0) - 30.0;
            let heights: Vec<f64> = heights.into_iter().map(|height| height.max(floor)).collect();
            let (mut turns, mut extreme, mut sign) = ([Vec::new(), Vec::new()], 0, 0.0);
            for (index, &height) in heights.iter().enumerate() {
                let change = height - heights[extreme];
                if sign * change > 0.0 {
                    extreme = index;
                } else if change.abs() > 1e-4 {
                    if sign != 0.0 {
                        let around = Interval::new(grid[extreme - 1], grid[extreme + 1]);
                        let turn = search::minimum(&|t| -sign * self.ln_density_at(t), around);
                        turns[usize::from(sign > 0.0)].push(inv_logit(turn));
                    } else if change < 0.0 {
                        turns[1].push(0.0);
                    }
                    (extreme, sign) = (index, change.signum());
                }
            }
            turns[1].extend((sign > 0.0).then_some(1.0));
            turns
        })
    }
}

impl Dist for Chance {
    fn support(&self) -> Interval {
        Interval::UNIT
    }

    fn ln_density(&self, p: f64) -> f64 {
        if Interval::UNIT.contains(p) { self.ln_density_at(SHOWN.clamp(logit(p))) } else { f64::NEG_INFINITY }
    }

    fn ln_density_in_full(&self, p: f64) -> f64 {
        if 0.0 < p && p < 1.0 {
            self.log_odds.ln_density_in_full(logit(p)) - ln_slope(logit(p))
        } else {
            self.ln_density(p)
        }
    }

    fn tail(&self, tail: Tail, p: f64) -> f64 {
        self.log_odds.tail(tail, logit(Interval::UNIT.clamp(p)))
    }

    fn ln_tail(&self, tail: Tail, p: f64) -> f64 {
        self.log_odds.ln_tail(tail, logit(Interval::UNIT.clamp(p)))
    }

    fn rough_tail(&self, tail: Tail, p: f64) -> f64 {
        self.log_odds.rough_tail(tail, logit(Interval::UNIT.clamp(p)))
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        inv_logit(self.log_odds.quantile(tail, p))
    }

    fn mean(&self) -> Option<f64> {
        Some(self.mean)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.variance)
    }

    fn modes(&self) -> Vec<f64> {
        self.turns()[1].clone()
    }

    fn troughs(&self) -> Vec<f64> {
        self.turns()[0].clone()
    }

    fn hints(&self) -> Hints {
        Hints { breaks: self.log_odds.hints().breaks.into_iter().map(inv_logit).collect(), foci: Vec::new() }
    }
}
