//! The distribution that a curve gives: read from its pieces, and worked out afresh only far from its mass.

use super::moments::Moments;
use crate::dist::{Dist, Numeric, Tail};
use crate::math::adaptive::{self, Hints};
use crate::math::{Interval, search, sorted_distinct};
use std::cell::OnceCell;

/// Below this, a tail lies in pieces that were too light to be refined, and gets an integral of its own.
const SMALLEST_TABULATED: f64 = 2e-5;
/// A hump that is this far below the density at the quartiles, in logs, is no mode.
const FAINT: f64 = 18.0;
/// The slack and the most splits of a far tail's own integral.
const TAIL_SLACK: f64 = 1e3;
const TAIL_SPLITS: usize = 60;
const MOST_NEWTON_STEPS: usize = 60;

pub struct Tabulated {
    pub numeric: Numeric,
    pub moments: Moments,
    /// ln of the density, with the same area as `numeric` was given.
    pub in_full: Box<dyn Fn(f64) -> f64>,
    pub modes: OnceCell<Vec<f64>>,
}

impl Tabulated {
    /// A low hump lies in pieces that were hardly refined, so its top is sought again in the full density.
    fn polished(&self, mode: f64) -> f64 {
        let corners = [self.numeric.troughs(), vec![self.support().low, self.support().high]].concat();
        let room = corners.iter().map(|corner| (corner - mode).abs()).fold(f64::INFINITY, f64::min);
        let depth = |x: f64| -self.ln_density_in_full(x);
        let found = if room.is_finite() { search::minimum(&depth, Interval::around(mode, room / 2.0)) } else { mode };
        if depth(found) < depth(mode) { found } else { mode }
    }

    /// Beside a focus the pieces are power laws, which can fake a hump or misplace one.
    fn confirmed(&self, mode: f64) -> Option<f64> {
        let step = 1e-3 * self.spread();
        let height = |x: f64| self.ln_density_in_full(x);
        let is_inside = self.support().low < mode && mode < self.support().high;
        if !is_inside {
            return Some(mode);
        }
        let Some(focus) = self.hints().foci.into_iter().find(|focus| (focus - mode).abs() < step) else {
            return Some(mode);
        };
        let best = if height(focus) > height(mode) - 1e-9 { focus } else { mode };
        let is_hump = height(best) >= height(best - 2.0 * step).max(height(best + 2.0 * step));
        if is_hump { Some(best) } else { None }
    }

    fn find_modes(&self) -> Vec<f64> {
        let at_quartiles = [0.25, 0.5, 0.75].map(|p| self.ln_density(self.quantile(Tail::Lower, p)));
        let usual = at_quartiles.into_iter().fold(f64::INFINITY, f64::min);
        let mut modes = Vec::new();
        for mode in self.numeric.modes().into_iter().filter_map(|mode| self.confirmed(mode)) {
            let height = self.ln_density(mode);
            if height > usual - FAINT {
                let is_low = height < usual - FAINT / 3.0;
                modes.push(if is_low { self.polished(mode) } else { mode });
            }
        }
        sorted_distinct(modes)
    }

    /// Newton's method on ln of the tail's own integral, from the last quantile that is tabulated.
    fn far_quantile(&self, tail: Tail, p: f64) -> f64 {
        let Interval { low, high } = self.support();
        let outward = if tail == Tail::Lower { -1.0 } else { 1.0 };
        let mut x = self.numeric.quantile(tail, SMALLEST_TABULATED);
        for _ in 0..MOST_NEWTON_STEPS {
            let ln_tail = self.ln_tail(tail, x);
            let excess = ln_tail - p.ln();
            let next = x + outward * excess * (ln_tail - self.ln_density_in_full(x)).exp();
            if !next.is_finite() || excess.abs() < 1e-4 {
                break;
            }
            x = next.clamp(x + 0.9 * (low - x), x + 0.9 * (high - x));
        }
        x
    }
}

impl Dist for Tabulated {
    fn support(&self) -> Interval {
        self.numeric.support()
    }

    fn ln_density(&self, x: f64) -> f64 {
        self.numeric.ln_density(x)
    }

    fn ln_density_in_full(&self, x: f64) -> f64 {
        let is_possible = self.support().contains(x) && x.is_finite();
        if is_possible { (self.in_full)(x) - self.numeric.integral.ln_total } else { f64::NEG_INFINITY }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.ln_tail(tail, x).exp()
    }

    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        self.numeric.rough_tail(tail, x)
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        let rough = self.rough_tail(tail, x);
        let Interval { low, high } = self.support();
        if rough > SMALLEST_TABULATED || x <= low || x >= high {
            return rough.ln();
        }
        let range = if tail == Tail::Lower { Interval::new(low, x) } else { Interval::new(x, high) };
        match adaptive::attempt_within(&*self.in_full, range, &self.hints(), TAIL_SLACK, TAIL_SPLITS) {
            Ok(integral) => (integral.ln_total - self.numeric.integral.ln_total).min(0.0),
            Err(_) => rough.ln(),
        }
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        if 0.0 < p && p < SMALLEST_TABULATED { self.far_quantile(tail, p) } else { self.numeric.quantile(tail, p) }
    }

    fn mean(&self) -> Option<f64> {
        self.moments.mean
    }

    fn variance(&self) -> Option<f64> {
        self.moments.variance
    }

    fn modes(&self) -> Vec<f64> {
        self.modes.get_or_init(|| self.find_modes()).clone()
    }

    fn troughs(&self) -> Vec<f64> {
        let troughs = self.numeric.troughs();
        let lowest = |pair: &[f64]| {
            let between = troughs.iter().copied().filter(|&x| pair[0] < x && x < pair[1]);
            between.min_by(|&a, &b| self.ln_density(a).total_cmp(&self.ln_density(b)))
        };
        self.modes().windows(2).filter_map(lowest).collect()
    }

    fn spread(&self) -> f64 {
        self.numeric.spread()
    }

    fn hints(&self) -> Hints {
        self.numeric.hints()
    }
}
