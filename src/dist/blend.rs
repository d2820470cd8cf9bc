//! Normals whose mean and sd depend on other unknowns, averaged over the nodes of an integral in those.

use super::shape::{self, Shape};
use super::{Dist, Normal, Tail, quantile};
use crate::math::adaptive::{Hints, Sample};
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::math::{Interval, sorted_distinct};
use std::cell::OnceCell;
use std::f64::consts::TAU;

/// A smaller tail rests on values of the other unknowns that the nodes barely reach.
const SMALLEST_SUMMED: f64 = 1e-5;
/// Past this many sds, a part adds nothing to a double.
const REACH: f64 = 38.0;

/// ln of the average of exp(g), given g of each normal, from an integral of its own.
pub type LnMean = Box<dyn Fn(&dyn Fn(Normal) -> f64) -> Option<f64>>;

struct Part {
    share: f64,
    normal: Normal,
    /// Its share times its density at its mean.
    peak: f64,
}

pub struct Blend {
    parts: Vec<Part>,
    mean: Option<f64>,
    variance: Option<f64>,
    ln_mean: LnMean,
    shape: OnceCell<Shape>,
}

impl Blend {
    /// The nodes always have a mean and a variance, so the true ones are given.
    pub fn new(
        shares: impl Iterator<Item = (f64, Normal)> + Clone,
        mean: Option<f64>,
        variance: Option<f64>,
        ln_mean: LnMean,
    ) -> Self {
        let total: f64 = shares.clone().map(|(share, _)| share).sum();
        let part = |(share, normal): (f64, Normal)| Part {
            share: share / total,
            normal,
            peak: share / total / (normal.sd * TAU.sqrt()),
        };
        Self { parts: shares.map(part).collect(), mean, variance, ln_mean, shape: OnceCell::new() }
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| {
            let bulks = [0.7, 0.99, 0.9999].map(|level| <dyn Dist>::equal_tailed(self, level));
            let places = sorted_distinct(bulks.into_iter().flat_map(|bulk| bulk.grid(24)).collect());
            let sample = |x: f64| Sample { x, ln_f: self.ln_density(x).max(-shape::LN_REACH) };
            let samples: Vec<Sample> = places.into_iter().map(sample).collect();
            Shape::of(&|x| self.ln_density(x), &samples, shape::LN_NOISE, Interval::REAL, &[])
        })
    }

    /// A search by the nodes alone, since each far tail would take an integral.
    fn summed_quantile(&self, tail: Tail, p: f64) -> f64 {
        let own = self.parts.iter().filter(|part| part.share > 1e-3 * p).map(|part| part.normal.quantile(tail, p));
        let spanned = Interval::spanning(own);
        let near = spanned.union(Interval::around(spanned.middle(), self.parts[self.parts.len() / 2].normal.sd));
        let heaviest = self.parts.iter().max_by(|a, b| a.share.total_cmp(&b.share));
        let guess = heaviest.map(|part| part.normal.quantile(tail, p));
        quantile::polished(self, &|x| self.rough_tail(tail, x), quantile::Goal { tail, p }, near.padded(0.1), guess)
    }
}

impl Dist for Blend {
    fn support(&self) -> Interval {
        Interval::REAL
    }

    fn ln_density(&self, x: f64) -> f64 {
        let mut density = 0.0;
        for Part { normal, peak, .. } in &self.parts {
            let z = (x - normal.mean) / normal.sd;
            density += if z.abs() < REACH { peak * (-0.5 * z * z).exp() } else { 0.0 };
        }
        if density.is_normal() {
            return density.ln();
        }
        self.parts.iter().map(|part| part.share.ln() + part.normal.ln_density(x)).fold(f64::NEG_INFINITY, ln_add)
    }

    fn ln_density_in_full(&self, x: f64) -> f64 {
        (self.ln_mean)(&|normal| normal.ln_density(x)).unwrap_or_else(|| self.ln_density(x))
    }

    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        self.parts.iter().map(|part| part.share * part.normal.tail(tail, x)).sum::<f64>().min(1.0)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        self.ln_tail(tail, x).exp()
    }

    fn ln_tail(&self, tail: Tail, x: f64) -> f64 {
        let summed = self.rough_tail(tail, x);
        if summed > SMALLEST_SUMMED || !x.is_finite() {
            return summed.ln();
        }
        (self.ln_mean)(&|normal| normal.ln_tail(tail, x)).unwrap_or(summed.ln())
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        self.summed_quantile(tail, p)
    }

    fn mean(&self) -> Option<f64> {
        self.mean
    }

    fn variance(&self) -> Option<f64> {
        self.variance
    }

    /// An sd can be far wider than the bulk, where a scale has a heavy tail.
    fn spread(&self) -> f64 {
        (self.quantile(Tail::Upper, 0.16) - self.quantile(Tail::Lower, 0.16)) / 2.0
    }

    fn hints(&self) -> Hints {
        Hints::hump(self.quantile(Tail::Lower, 0.5), self.spread())
    }

    fn modes(&self) -> Vec<f64> {
        self.shape().notable_modes(self, 1.0)
    }

    fn peaks(&self) -> Vec<f64> {
        self.shape().modes.clone()
    }

    fn troughs(&self) -> Vec<f64> {
        self.shape().troughs.clone()
    }

    fn draw(&self, random: &mut Random) -> f64 {
        let mut remaining = random.uniform();
        let is_drawn = |part: &&Part| {
            remaining -= part.share;
            remaining < 0.0
        };
        self.parts.iter().find(is_drawn).unwrap_or(&self.parts[self.parts.len() / 2]).normal.draw(random)
    }
}
