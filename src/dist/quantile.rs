//! Quantiles by searching a tail.

use super::{Dist, Normal, Tail};
use crate::math::{Interval, search};

/// A tail this near to `p`, in logs, has reached it. A tie, such as 1/40 against (1 − 0.95) / 2, must not be decided
/// by rounding.
const TIE: f64 = 1e-12;
/// A search ends with the tail this near to `p`, in logs.
const TOLERANCE: f64 = 1e-14;

/// The quantile that is sought: the point that leaves `p` in `tail`.
#[derive(Clone, Copy)]
pub struct Goal {
    pub tail: Tail,
    pub p: f64,
}

impl Goal {
    /// From the `probability` in the tail at x. It rises with x, through zero at the quantile.
    pub fn excess(self, probability: f64) -> f64 {
        // The floor is below the log of any positive double, and keeps an empty tail finite.
        let ln_ratio = (probability / self.p).ln().max(-750.0);
        if self.tail == Tail::Lower { ln_ratio } else { -ln_ratio }
    }
}

/// A stretch that holds the root of `excess`, which is for a tail of `p`.
fn bracket(dist: &(impl Dist + ?Sized), excess: &dyn Fn(f64) -> f64, p: f64) -> Interval {
    if let Some((mean, variance)) = dist.mean().zip(dist.variance()) {
        // By Cantelli's inequality the answer is within this many sds of the mean.
        let near = Interval::around(mean, 1.01 * (variance / p.min(1.0 - p)).sqrt());
        return Interval::new(near.low.next_down(), near.high.next_up());
    }
    // Going by powers of 16 from 1 keeps the search away from absurd sizes, where an integral is slow.
    let sign = if excess(0.0) < 0.0 { 1.0 } else { -1.0 };
    let is_past = |&x: &f64| sign * excess(x) > 1e-9;
    let is_short = |&x: &f64| sign * excess(x) < -1e-9;
    let far = (0..256).map(|power| sign * 16_f64.powi(power)).find(is_past).unwrap_or(sign * f64::MAX);
    let near = (1..20).map(|power| far / 16_f64.powi(power)).find(is_short).unwrap_or(0.0);
    Interval::spanning([near, far])
}

pub fn by_search(dist: &(impl Dist + ?Sized), tail: Tail, p: f64) -> f64 {
    let goal = Goal { tail, p };
    let excess = |x: f64| goal.excess(dist.tail(tail, x));
    let near = bracket(dist, &excess, p).within(dist.support());
    if dist.is_counts() {
        let counts = Interval::new(near.low.floor(), near.high.ceil());
        return search::first_whole(&|count| excess(count) >= -TIE, counts);
    }
    let atoms = dist.atoms();
    if let Some(atom) = atoms.get(atoms.partition_point(|atom| excess(atom.at) < -TIE))
        && (dist.is_discrete() || excess(atom.at.next_down()) < 0.0)
    {
        return atom.at;
    }
    let moments = dist.mean().zip(dist.variance());
    let guess = moments.map(|(mean, variance)| Normal { mean, sd: variance.sqrt() }.quantile(tail, p));
    polished(dist, &|x| dist.tail(tail, x), goal, near, guess)
}

/// Newton's method on ln of the rough tail. `None` where it strays.
fn by_newton(dist: &(impl Dist + ?Sized), goal: Goal, near: Interval, start: f64) -> Option<f64> {
    let mut x = start;
    for _ in 0..8 {
        let probability = dist.rough_tail(goal.tail, x);
        let excess = goal.excess(probability);
        let next = x - excess * probability / dist.ln_density(x).exp();
        if !next.is_finite() {
            break;
        }
        // A step goes at most nine tenths of the way to an end.
        x = Interval::new(x + 0.9 * (near.low - x), x + 0.9 * (near.high - x)).clamp(next);
        if excess.abs() < 1e-5 {
            return Some(x);
        }
    }
    None
}

/// Searches the rough tail from a `guess`, and takes one Newton step on the fine one. Searches that where the two
/// are not close.
pub fn polished(
    dist: &(impl Dist + ?Sized),
    fine_tail: &dyn Fn(f64) -> f64,
    goal: Goal,
    near: Interval,
    guess: Option<f64>,
) -> f64 {
    let rough_excess = |x| goal.excess(dist.rough_tail(goal.tail, x));
    let fine_excess = |x| goal.excess(fine_tail(x));
    let start = guess.filter(|&x| near.contains(x)).unwrap_or(near.middle());
    let x = by_newton(dist, goal, near, start).unwrap_or_else(|| search::root_within(&rough_excess, near, TOLERANCE));
    let excess = fine_excess(x);
    if excess.abs() < 1e-15 {
        return x;
    }
    let step = excess * goal.p / dist.ln_density(x).exp();
    let support = dist.support();
    let room = (x - support.low).min(support.high - x).min(near.width());
    if excess.abs() < 1e-7 && step.abs() < 1e-7 * room {
        return x - step;
    }
    search::root_within(&fine_excess, near, TOLERANCE)
}
