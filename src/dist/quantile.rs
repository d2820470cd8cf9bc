//! Quantiles by searching a tail.

use super::{Dist, Normal, Tail};
use crate::math::{Interval, search};

/// Rises with x, through zero at the quantile.
pub fn excess(probability: f64, tail: Tail, p: f64) -> f64 {
    let ln_ratio = (probability / p).ln().max(-750.0);
    if tail == Tail::Lower { ln_ratio } else { -ln_ratio }
}

/// A stretch that holds the root of `excess`, which is for a tail of `p`.
fn bracket(dist: &(impl Dist + ?Sized), excess: &dyn Fn(f64) -> f64, p: f64) -> Interval {
    if let Some((mean, variance)) = dist.mean().zip(dist.variance()) {
        // By Cantelli's inequality the answer is within this many sds of the mean.
        let near = Interval::around(mean, 1.01 * (variance / p.min(1.0 - p)).sqrt());
        return Interval::new(near.low.next_down(), near.high.next_up());
    }
    // Going by powers of 16 from 1 keeps the search away from absurd sizes, where an integral is slow.
    let way = if excess(0.0) < 0.0 { 1.0 } else { -1.0 };
    let (at, is_past) = (|power: i32| way * 16_f64.powi(power), |x: f64| way * excess(x) > 1e-9);
    let far = (0..256).map(at).find(|&x| is_past(x)).unwrap_or(way * f64::MAX);
    let near = (1..20).map(|power| far / 16_f64.powi(power)).find(|&x| way * excess(x) < -1e-9).unwrap_or(0.0);
    Interval::spanning([near, far])
}

pub fn by_search(dist: &(impl Dist + ?Sized), tail: Tail, p: f64) -> f64 {
    let excess = |x: f64| excess(dist.tail(tail, x), tail, p);
    let near = bracket(dist, &excess, p).within(dist.support());
    // A tie, such as 1/40 against (1 − 0.95) / 2, must not be decided by rounding.
    if dist.is_counts() {
        return search::first_whole(
            &|count| excess(count) >= -1e-12,
            Interval::new(near.low.floor(), near.high.ceil()),
        );
    }
    let atom = dist.atoms().get(dist.atoms().partition_point(|atom| excess(atom.at) < -1e-12));
    match atom {
        Some(atom) if dist.is_discrete() || excess(atom.at.next_down()) < 0.0 => atom.at,
        _ => {
            let guess =
                dist.mean().zip(dist.variance().map(f64::sqrt)).map(|(mean, sd)| Normal { mean, sd }.quantile(tail, p));
            polished(dist, &|x| dist.tail(tail, x), (tail, p), near, guess)
        }
    }
}

/// Newton's method on ln of the rough tail. `None` where it strays.
fn by_newton(dist: &(impl Dist + ?Sized), (tail, p): (Tail, f64), near: Interval, guess: f64) -> Option<f64> {
    let mut x = guess;
    for _ in 0..8 {
        let probability = dist.rough_tail(tail, x);
        let miss = excess(probability, tail, p);
        let next = x - miss * probability / dist.ln_density(x).exp();
        if !next.is_finite() {
            break;
        }
        x = Interval::new(x + 0.9 * (near.low - x), x + 0.9 * (near.high - x)).clamp(next);
        if miss.abs() < 1e-5 {
            return Some(x);
        }
    }
    None
}

/// Searches the rough tail from a `guess`, and takes one Newton step on the `fine` one. Searches that where the two
/// are not close.
pub fn polished(
    dist: &(impl Dist + ?Sized),
    fine: &dyn Fn(f64) -> f64,
    (tail, p): (Tail, f64),
    near: Interval,
    guess: Option<f64>,
) -> f64 {
    let x = by_newton(dist, (tail, p), near, guess.filter(|&x| near.contains(x)).unwrap_or(near.middle()))
        .unwrap_or_else(|| search::root_within(&|x| excess(dist.rough_tail(tail, x), tail, p), near, 1e-14));
    let miss = excess(fine(x), tail, p);
    if miss.abs() < 1e-15 {
        return x;
    }
    let step = miss * p / dist.ln_density(x).exp();
    if miss.abs() < 1e-7 && step.abs() < 1e-7 * (x - dist.support().low).min(dist.support().high - x).min(near.width())
    {
        return x - step;
    }
    search::root_within(&|x| excess(fine(x), tail, p), near, 1e-14)
}
