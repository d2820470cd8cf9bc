//! The distribution of a chance, read from that of its log odds.

use crate::dist::{Dist, DistRef, Tail};
use crate::math::adaptive::{self, Hints};
use crate::math::special::inv_logit;
use crate::math::{Interval, search, sorted_distinct};
use std::cell::OnceCell;

/// Log odds beyond these give a chance that a double cannot tell from 0 or 1.
const SHOWN: Interval = Interval::new(-700.0, 36.0);
/// Further than this below the top, in logs, only rounding makes a hump.
const FLOOR_DEPTH: f64 = 30.0;
/// The log of the density has turned once it has gone back by this much.
const LEAST_TURN: f64 = 1e-4;

fn logit(p: f64) -> f64 {
    p.ln() - (-p).ln_1p()
}

/// ln p q, where q = 1 − p. That is the slope of p in its log odds.
fn ln_slope(log_odds: f64) -> f64 {
    -log_odds.abs() - 2.0 * (-log_odds.abs()).exp().ln_1p()
}

#[derive(Default)]
struct Turns {
    troughs: Vec<f64>,
    modes: Vec<f64>,
}

pub struct Chance {
    pub log_odds: DistRef,
    pub mean: f64,
    pub variance: f64,
    /// E[p q].
    pub bernoulli_variance: f64,
    /// The log odds that hold nearly all the mass.
    body: Interval,
    turns: OnceCell<Turns>,
}

impl Chance {
    pub fn new(log_odds: DistRef) -> Self {
        let median = log_odds.median();
        let hints = log_odds.hints().and(Hints::hump(0.0, 2.0)).and(Hints { breaks: vec![median], foci: Vec::new() });
        // E[g], from ln g as a function of the log odds t.
        let expect = |ln_g: &dyn Fn(f64) -> f64| {
            adaptive::ln_integral(&|t| log_odds.ln_density(t) + ln_g(t), Interval::REAL, &hints).exp()
        };
        // The smaller of p and q keeps its digits, and so does its distance from the median.
        let sign = if median < 0.0 { 1.0 } else { -1.0 };
        let smaller = |t: f64| inv_logit(sign * t);
        let middle = smaller(median);
        let [above, below] = [1.0, -1.0].map(|side| expect(&|t| (side * (smaller(t) - middle)).max(0.0).ln()));
        let mean_of_smaller = middle + above - below;
        let mean = if sign > 0.0 { mean_of_smaller } else { 1.0 - mean_of_smaller };
        let variance = expect(&|t| 2.0 * (smaller(t) - mean_of_smaller).abs().ln());
        let bernoulli_variance = expect(&ln_slope);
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

    fn turns(&self) -> &Turns {
        self.turns.get_or_init(|| self.find_turns())
    }

    /// Log odds, in ten steps from each knot to the next.
    fn grid(&self) -> Vec<f64> {
        let mut knots = self.log_odds.hints().breaks;
        knots.extend([SHOWN.low, -150.0, -36.0, -8.0, 0.0, 8.0, SHOWN.high]);
        let knots = sorted_distinct(knots.into_iter().map(|t| SHOWN.clamp(t)).collect());
        sorted_distinct(knots.windows(2).flat_map(|ends| Interval::new(ends[0], ends[1]).grid(10)).collect())
    }

    /// A hump beyond what a double can show lies on the edge.
    fn find_turns(&self) -> Turns {
        let grid = self.grid();
        let heights: Vec<f64> = grid.iter().map(|&t| self.ln_density_at(t)).collect();
        let floor = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max).min(0.0) - FLOOR_DEPTH;
        let heights: Vec<f64> = heights.into_iter().map(|height| height.max(floor)).collect();
        let mut turns = Turns::default();
        // 1 while the density rises, −1 while it falls, and 0 until it has done either.
        let mut direction = 0.0;
        // Where it has gone furthest in that direction.
        let mut extreme = 0;
        for (index, &height) in heights.iter().enumerate() {
            let change = height - heights[extreme];
            if direction * change > 0.0 {
                extreme = index;
            } else if change.abs() > LEAST_TURN {
                if direction != 0.0 {
                    let around = Interval::new(grid[extreme - 1], grid[extreme + 1]);
                    let turn = inv_logit(search::minimum(&|t| -direction * self.ln_density_at(t), around));
                    if direction > 0.0 { turns.modes.push(turn) } else { turns.troughs.push(turn) }
                } else if change < 0.0 {
                    turns.modes.push(0.0);
                }
                extreme = index;
                direction = change.signum();
            }
        }
        if direction > 0.0 {
            turns.modes.push(1.0);
        }
        turns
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
        self.turns().modes.clone()
    }

    fn troughs(&self) -> Vec<f64> {
        self.turns().troughs.clone()
    }

    fn hints(&self) -> Hints {
        Hints { breaks: self.log_odds.hints().breaks.into_iter().map(inv_logit).collect(), foci: Vec::new() }
    }
}
