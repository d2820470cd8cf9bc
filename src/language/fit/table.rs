//! Densities and distribution functions that are known at a list of places.

use crate::math::Interval;

/// A point of a distribution function.
#[derive(Clone, Copy)]
pub struct CdfPoint {
    pub at: f64,
    pub below: f64,
}

/// Where ascending points reach a share, along straight lines between them.
pub fn quantile(cdf: &[CdfPoint], share: f64) -> f64 {
    let after = cdf.partition_point(|point| point.below < share).clamp(1, cdf.len() - 1);
    let from = cdf[after - 1];
    let to = cdf[after];
    if to.below > from.below {
        let fraction = Interval::new(from.below, to.below).fraction_of(share);
        Interval::new(from.at, to.at).at(fraction.clamp(0.0, 1.0))
    } else {
        to.at
    }
}

/// The polynomial through the eight nearest of some evenly spaced logs, at a place counted in steps.
pub fn interpolated(logs: &[f64], place: f64) -> f64 {
    /// Those of the barycentric formula: binomial coefficients with alternating signs.
    const WEIGHTS: [f64; 8] = [1.0, -7.0, 21.0, -35.0, 35.0, -21.0, 7.0, -1.0];
    /// A polynomial would oscillate beside a fall as steep as this, so a straight line is used there.
    const CLIFF: f64 = 60.0;
    let first = (place as usize).saturating_sub(3).min(logs.len() - WEIGHTS.len());
    let near = &logs[first..first + WEIGHTS.len()];
    if place.fract() == 0.0 || Interval::spanning(near.iter().copied()).width() > CLIFF {
        let before = (place as usize).min(logs.len() - 2);
        return Interval::new(logs[before], logs[before + 1]).at(place - before as f64);
    }
    let mut weighted_sum = 0.0;
    let mut total_weight = 0.0;
    for (index, value) in near.iter().enumerate() {
        let weight = WEIGHTS[index] / (place - (first + index) as f64);
        weighted_sum += weight * value;
        total_weight += weight;
    }
    weighted_sum / total_weight
}

pub fn highest(logs: &[f64]) -> f64 {
    logs.iter().copied().fold(f64::MIN, f64::max)
}

/// ln Σ exp.
pub fn ln_sum(logs: &[f64]) -> f64 {
    let top = highest(logs);
    top + logs.iter().map(|ln| (ln - top).exp()).sum::<f64>().ln()
}

/// The distribution function of a density whose logs are evenly spaced over `span`, by the midpoint rule.
pub fn cdf(logs: &[f64], span: Interval) -> Vec<CdfPoint> {
    const PARTS_OF_A_STEP: usize = 8;
    let parts = PARTS_OF_A_STEP * (logs.len() - 1);
    let at_middle = |part: usize| interpolated(logs, (part as f64 + 0.5) / PARTS_OF_A_STEP as f64);
    let middles: Vec<f64> = (0..parts).map(at_middle).collect();
    let ln_total = ln_sum(&middles);
    let mut below = 0.0;
    let mut points = Vec::with_capacity(parts + 1);
    for (part, at) in span.grid(parts).enumerate() {
        if part > 0 {
            below += (middles[part - 1] - ln_total).exp();
        }
        points.push(CdfPoint { at, below });
    }
    points
}
