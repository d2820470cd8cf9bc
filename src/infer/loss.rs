//! The expected loss of an estimate, and the estimate that makes it least.

use crate::dist::{DistRef, Tail};
use crate::math::{Interval, quadrature, search, sorted_distinct};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    Squared,
    /// The size of the error, times this cost where the estimate is too low. A cost of 1 is absolute loss.
    Linear(f64),
    /// 1 unless the estimate is within this tolerance.
    ZeroOne(f64),
}

impl Loss {
    pub fn of(self, estimate: f64, truth: f64) -> f64 {
        let error = estimate - truth;
        match self {
            Self::Squared => error * error,
            Self::Linear(cost) => error.max(-cost * error),
            Self::ZeroOne(tolerance) => f64::from(error.abs() > tolerance),
        }
    }
}

pub struct ExpectedLoss {
    dist: DistRef,
    loss: Loss,
    /// Ascending places between which the cdf is smooth.
    knots: Vec<f64>,
    /// ∫ cdf up to each knot, which is E[(knot − θ)⁺]. Only linear loss needs it.
    areas: Vec<f64>,
}

impl ExpectedLoss {
    /// `None` where the expected loss is infinite for every estimate.
    pub fn new(dist: DistRef, loss: Loss) -> Option<Self> {
        let core = dist.equal_tailed(0.999);
        let mut knots: Vec<f64> =
            core.grid(16).chain(dist.modes()).chain(dist.atoms().iter().map(|atom| atom.at)).collect();
        knots.extend(dist.mean());
        // Out into the tails by doubling, and in to an edge by halving.
        for (tail, from, edge) in
            [(Tail::Lower, core.low, dist.support().low), (Tail::Upper, core.high, dist.support().high)]
        {
            let spread = core.width().max(dist.spread());
            let mut reach = (spread / 16.0).copysign(edge - from);
            for _ in 0..200 {
                knots.push(dist.support().clamp(from + reach));
                if dist.rough_tail(tail, from + reach) * reach.abs() <= 1e-12 * spread {
                    break;
                }
                reach *= 2.0;
            }
            if dist.density(edge).is_infinite() {
                knots.extend((1..20).map(|halvings| edge + (core.middle() - edge) * 0.25_f64.powi(halvings)));
            }
        }
        let mut risk = Self { dist, loss, knots: sorted_distinct(knots), areas: vec![0.0] };
        if let Loss::Linear(_) = loss {
            for index in 1..risk.knots.len() {
                risk.areas.push(risk.area_from(index - 1, risk.knots[index]));
            }
        }
        risk.at(core.middle()).is_finite().then_some(risk)
    }

    fn area_from(&self, knot: usize, to: f64) -> f64 {
        self.areas[knot]
            + quadrature::gauss(&|x| self.dist.rough_tail(Tail::Lower, x), Interval::new(self.knots[knot], to))
    }

    pub fn at(&self, estimate: f64) -> f64 {
        let bias = estimate - self.dist.mean().unwrap_or(f64::NAN);
        match self.loss {
            Loss::Squared => self.dist.variance().unwrap_or(f64::NAN) + bias * bias,
            Loss::Linear(cost) => {
                let knot = self.knots.partition_point(|&knot| knot <= estimate).checked_sub(1);
                let overshoot = knot.map_or(0.0, |knot| self.area_from(knot, estimate));
                overshoot + cost * (overshoot - bias)
            }
            Loss::ZeroOne(tolerance) => {
                let low = estimate - tolerance;
                let high = estimate + tolerance;
                self.dist.rough_tail(Tail::Lower, low.next_down()) + self.dist.rough_tail(Tail::Upper, high)
            }
        }
    }

    /// The bottom of the curve, found by search rather than by formula.
    pub fn best(&self) -> f64 {
        let found = search::global_minimum(&|estimate| self.at(estimate), &self.knots).unwrap_or(self.knots[0]);
        // Where the bottom is level, a value that has probability of its own is the one to name.
        let least = self.at(found);
        let ties = self.dist.atoms().iter().filter(|atom| self.at(atom.at) <= least + 1e-12 * least.abs().max(1e-3));
        ties.max_by(|a, b| a.ln_mass.total_cmp(&b.ln_mass)).map_or(found, |atom| atom.at)
    }
}
