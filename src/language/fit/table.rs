//! Densities and distribution functions that are known at a list of places.

use crate::math::Interval;
use crate::math::lanes::{self, Lanes};

/// A polynomial would oscillate beside a fall of the logs as steep as this, so a straight line is used there.
const CLIFF: f64 = 60.0;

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
    let before = (place as usize).min(logs.len() - 2);
    // The nearest eight that are clear of any cliff.
    let firsts =
        [3, 4, 2, 5, 1, 6, 0].into_iter().map(|back| before.saturating_sub(back).min(logs.len() - WEIGHTS.len()));
    let is_clear = |&first: &usize| {
        let near = &logs[first..first + WEIGHTS.len()];
        let floor = highest(near) - CLIFF;
        near.iter().all(|&ln| ln >= floor)
    };
    let Some(first) = firsts.into_iter().find(is_clear).filter(|_| place.fract() != 0.0) else {
        return Interval::new(logs[before], logs[before + 1]).at(place - before as f64);
    };
    let near = &logs[first..first + WEIGHTS.len()];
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
    logs.iter().fold(f64::MIN, |top, &ln| if ln > top { ln } else { top })
}

/// ln Σ exp.
pub fn ln_sum(logs: &[f64]) -> f64 {
    let top = highest(logs);
    top + lanes::total(logs, &[top], |ln, top| (ln - top).exp()).ln()
}

/// Through four evenly spaced logs, in Newton's form.
struct Cubic {
    first: f64,
    differences: [f64; 3],
}

impl Cubic {
    fn through(&[a, b, c, d]: &[f64; 4]) -> Self {
        Self { first: a, differences: [b - a, (a - 2.0 * b + c) / 2.0, (d - 3.0 * (c - b) - a) / 6.0] }
    }

    /// At a place counted in steps from the first.
    fn at(&self, place: f64) -> f64 {
        let [slope, bend, twist] = self.differences;
        self.first + place * (slope + (place - 1.0) * (bend + (place - 2.0) * twist))
    }
}

/// The distribution function of a density whose logs are evenly spaced over `span`, by the midpoint rule. It is
/// accurate enough to draw from.
pub fn cdf(logs: &[f64], span: Interval) -> Vec<CdfPoint> {
    const PARTS_OF_A_STEP: usize = 6;
    const STEEPEST_TWIST: f64 = CLIFF / 6.0;
    let top = highest(logs);
    let mut middles = Vec::with_capacity(PARTS_OF_A_STEP * logs.len());
    for step in 0..logs.len() - 1 {
        let first = step.saturating_sub(1).min(logs.len() - 4);
        let cubic =
            logs[first..].first_chunk().map(Cubic::through).filter(|cubic| cubic.differences[2].abs() < STEEPEST_TWIST);
        for part in 0..PARTS_OF_A_STEP {
            let fraction = (part as f64 + 0.5) * (1.0 / PARTS_OF_A_STEP as f64);
            let ln = match &cubic {
                Some(cubic) => cubic.at((step - first) as f64 + fraction),
                None => logs[step] + fraction * (logs[step + 1] - logs[step]),
            };
            middles.push(ln - top);
        }
    }
    let mut heights = middles.clone();
    lanes::map(&mut heights, &middles, Lanes::exp);
    let scale = heights.iter().sum::<f64>().recip();
    let width = span.width() / heights.len() as f64;
    let mut points = Vec::with_capacity(heights.len() + 1);
    let mut point = CdfPoint { at: span.low, below: 0.0 };
    points.push(point);
    for height in heights {
        point = CdfPoint { at: point.at + width, below: point.below + height * scale };
        points.push(point);
    }
    points
}
