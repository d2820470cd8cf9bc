//! One of the two chances in a contrast, with what every inner integral needs to know of it.

use super::{Beta, DistRef};
use crate::math::adaptive::Hints;
use crate::math::sorted_distinct;

/// A chance and its complement, each with all its digits.
pub type Proportion = (f64, f64);

/// Nearer to an edge than this, a density is continued as a power law.
pub const NEAREST: f64 = 1e-290;

pub fn logistic(t: f64) -> Proportion {
    let odds = (-t.abs()).exp();
    let (small, large) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
    if t < 0.0 { (small, large) } else { (large, small) }
}

pub struct Chance {
    pub dist: DistRef,
    beta: Option<Beta>,
    /// (a, b), where the density goes as p^(a − 1) near 0 and (1 − p)^(b − 1) near 1. Infinite where it is 0 there.
    pub shapes: (f64, f64),
    /// Where an adaptive integral must cut.
    pub knots: Vec<Proportion>,
    /// The tops of its humps, or `None` where it has a kink or a cliff.
    pub tops: Option<Vec<Proportion>>,
}

/// The a of a density that goes as distance^(a − 1), from two points near an edge.
fn shape_at(dist: &DistRef, edge: f64, near: f64, far: f64) -> f64 {
    let slope = (dist.ln_density(far) - dist.ln_density(near)) / ((far - edge) / (near - edge)).ln();
    let (shape, round) = (1.0 + slope, (1e3 * (1.0 + slope)).round() / 1e3);
    if (shape - round).abs() < 1e-6 { round } else { shape.min(f64::INFINITY) }
}

impl Chance {
    pub fn new(dist: DistRef) -> Self {
        let (Hints { breaks, foci }, support) = (dist.hints(), dist.support());
        let pairs = |places: Vec<f64>| places.into_iter().map(|p| (p, 1.0 - p)).collect::<Vec<_>>();
        if let Some(beta) = dist.as_beta() {
            // From the edge that it is nearer to, so that a hump within 10⁻¹⁰ of 1 keeps its digits.
            let (a, b) = (beta.alpha, beta.beta);
            let knots = Hints::hump(a.min(b) / (a + b), dist.spread()).breaks.into_iter().chain([0.0, 1.0]);
            let knots = knots.map(|near| if a <= b { (near, 1.0 - near) } else { (1.0 - near, near) }).collect();
            return Self {
                dist,
                beta: Some(beta),
                shapes: (a, b),
                knots,
                tops: Some(vec![(a / (a + b), b / (a + b))]),
            };
        }
        let knots = sorted_distinct([breaks, foci, vec![support.low, support.high]].concat());
        let (spread, is_inside) = (dist.spread(), |p: &f64| 0.0 < *p && *p < 1.0);
        // A second difference falls a hundredfold with a tenth of the step, but at a kink only tenfold.
        let is_smooth_at = |p: f64| {
            let step = 1e-3 * spread.min(p).min(1.0 - p);
            let [wide, narrow] = [step, step / 10.0]
                .map(|step| (dist.ln_density(p - step) - 2.0 * dist.ln_density(p) + dist.ln_density(p + step)).abs());
            narrow < 0.03 * wide + 1e-9
        };
        let is_smooth = knots.iter().copied().filter(is_inside).all(is_smooth_at);
        let tops = is_smooth.then(|| pairs(dist.peaks().into_iter().filter(is_inside).chain(dist.mean()).collect()));
        let shapes = (
            shape_at(&dist, 0.0, NEAREST, 1e-250),
            shape_at(&dist, 1.0, 1.0 - f64::EPSILON, 1.0 - 16.0 * f64::EPSILON),
        );
        Self { dist, beta: None, shapes, knots: pairs(knots), tops }
    }

    pub fn ln_density(&self, (p, q): Proportion) -> f64 {
        match self.beta {
            Some(beta) => beta.ln_density_of_pair(p, q),
            None if q > 1e-6 => self.dist.ln_density(p),
            // Rounding has moved p, and the power law moves the density back.
            None => {
                let p = p.min(1.0 - f64::EPSILON);
                self.dist.ln_density(p) + (self.shapes.1 - 1.0).min(1e15) * (q / (1.0 - p)).ln()
            }
        }
    }

    /// From ln p and ln (1 − p), either of which may be past the range of a double.
    pub fn ln_density_from_logs(&self, (ln_p, ln_q): (f64, f64)) -> f64 {
        let beyond = |ln: f64, shape: f64| if ln < NEAREST.ln() { (shape - 1.0) * (ln - NEAREST.ln()) } else { 0.0 };
        self.ln_density((ln_p.exp().max(NEAREST), ln_q.exp().max(NEAREST)))
            + beyond(ln_p, self.shapes.0)
            + beyond(ln_q, self.shapes.1)
    }

    /// The mean and variance of pⁱ (1 − p)ʲ, where i is ±1 and j is 0 or −i. `None` where they are infinite.
    pub fn moments_of_power(&self, i: f64, j: f64) -> Option<(f64, Option<f64>)> {
        let Some(Beta { alpha, beta, .. }) = self.beta else {
            let ln_g = |p: f64| i * p.ln() + if j == 0.0 { 0.0 } else { j * (1.0 - p).ln() };
            let mean = self.dist.expect(&ln_g)?;
            return Some((mean, self.dist.expect(&|p| 2.0 * (ln_g(p).exp() - mean).abs().ln())));
        };
        if i > 0.0 && j == 0.0 {
            return Some((self.dist.mean()?, self.dist.variance()));
        }
        // The odds either way are beta prime, and 1 / p is 1 + the odds against.
        let (above, below) = if i > 0.0 { (alpha, beta) } else { (beta, alpha) };
        let mean = (below > 1.0).then(|| above / (below - 1.0))?;
        Some((mean + f64::from(j == 0.0), (below > 2.0).then(|| mean * (mean + 1.0) / (below - 2.0))))
    }
}
