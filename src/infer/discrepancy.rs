//! Holding draws against the posterior that they should have come from.

use crate::dist::{Dist, Tail};
use crate::math::{Interval, mean};
use crate::mcmc::Diagnostics;

/// A gap of this many Monte Carlo standard errors is no chance.
const MOST_ERRORS: f64 = 4.5;

#[derive(Clone, Copy, Debug)]
pub enum Discrepancy {
    /// Where it peaks, and its probability.
    MissedHump(f64, f64),
    /// The draws', and the true one.
    Mean(f64, f64),
    /// A place, the share of the draws below it, and the true probability of that.
    Share(f64, f64, f64),
}

impl Discrepancy {
    /// The plainest way in which the draws differ from `truth` by more than their diagnostics allow.
    pub fn of(draws: &[f64], found: Diagnostics, truth: &dyn Dist) -> Option<Self> {
        let share =
            |range: Interval| draws.iter().filter(|&&draw| range.contains(draw)).count() as f64 / draws.len() as f64;
        // The variances of two runs add up, and `truth` may be a run too.
        let per_draw = truth.effective_draws().map_or(0.0, f64::recip);
        let both = per_draw + found.bulk_ess.min(found.tail_ess).max(1.0).recip();
        let is_off = |share: f64, p: f64| (share - p).abs() > MOST_ERRORS * (p * (1.0 - p) * both).sqrt();
        let troughs = truth.troughs();
        let missed = truth.modes().into_iter().filter_map(|mode| {
            let low = troughs.iter().rev().find(|&&trough| trough < mode).unwrap_or(&f64::NEG_INFINITY);
            let hump = Interval::new(*low, *troughs.iter().find(|&&trough| trough > mode).unwrap_or(&f64::INFINITY));
            let p = truth.probability(hump).value();
            (share(hump) < p / 10.0 && is_off(share(hump), p)).then_some((mode, p))
        });
        let of_mean = || {
            let own = mean(draws);
            let right = truth.mean()?;
            let error = found.mcse.hypot((truth.variance()? * per_draw).sqrt());
            ((own - right).abs() > MOST_ERRORS * error).then_some(Self::Mean(own, right))
        };
        let of_share = |p: f64| {
            let x = truth.quantile(Tail::Lower, p);
            let below = share(Interval::new(f64::NEG_INFINITY, x));
            is_off(below, p).then_some(Self::Share(x, below, p))
        };
        let heaviest = missed.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(mode, p)| Self::MissedHump(mode, p));
        heaviest.or_else(of_mean).or_else(|| [0.5, 0.25, 0.75, 0.05, 0.95].into_iter().find_map(of_share))
    }
}
