//! The posterior of two unknowns with independent priors.

use super::curve::{Curve, MOST_WORK, Recipe};
use super::plane::{MOST_SLACK, Plane};
use super::slice::{Slice, layers};
use super::{Factor, Likelihood, Line, X, Y};
use crate::dist::{Dist, DistRef, Tail};
use crate::math::Interval;
use crate::math::adaptive::{Failure, PROMISE};
use crate::math::random::{Random, normal_quantile};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// Korobov's lattice: point i of N is (i, a i, a² i) / N, modulo 1. This multiplier a has the least P₂ error for its N.
const LATTICE_POINTS: u64 = 8191;
const LATTICE_MULTIPLIER: u64 = 739;
/// About the most modes of one marginal that serve as landmarks.
const MOST_MODES: usize = 20;

/// Each coordinate is in the middle of its cell, and so is never 0 or 1.
fn lattice_point(index: u64) -> [f64; 3] {
    let multiples = [index, index * LATTICE_MULTIPLIER, index * LATTICE_MULTIPLIER * LATTICE_MULTIPLIER];
    multiples.map(|multiple| ((multiple % LATTICE_POINTS) as f64 + 0.5) / LATTICE_POINTS as f64)
}

pub(super) struct WeightedSlice {
    pub slice: Slice,
    /// Its share of y's marginal.
    pub weight: f64,
}

fn marginal_curve(plane: &Rc<Plane>, axis: usize) -> Result<Curve, Failure> {
    let density = move |plane: &Plane, at| plane.area(&plane.likelihood.along(Line::holding(axis, at)), None);
    Curve::new(plane, plane.priors[axis].kernel.support, Recipe::new(plane.hints(axis), density))
}

pub struct Joint {
    pub(super) plane: Rc<Plane>,
    marginals: [Curve; 2],
    /// The evidence, where the priors are proper.
    pub ln_evidence: Option<f64>,
    /// An estimate of the relative error of the evidence, on the cautious side.
    pub error: f64,
    scatter: OnceCell<Result<Vec<[f64; 3]>, Failure>>,
}

impl Joint {
    /// `slack` is 1 for full accuracy. More than that loosens every integral, for a frame that must come quickly.
    pub fn new(priors: [Factor; 2], likelihood: Rc<dyn Likelihood>, slack: f64) -> Result<Self, Failure> {
        let slack = (100.0 * slack.max(1.0).sqrt()).min(MOST_SLACK);
        let plane = Rc::new(Plane { priors, likelihood, slack, work: Cell::new(0) });
        // A bounded likelihood under proper priors can only seem to have an infinite area.
        let is_proper = plane.priors.iter().all(|prior| prior.ln_area.is_some());
        let is_finite = is_proper && plane.likelihood.hints(X).foci.is_empty();
        let blame = |failure| if is_finite && failure == Failure::Infinite { Failure::Inexact } else { failure };
        let y = marginal_curve(&plane, Y).map_err(blame)?;
        let x = marginal_curve(&plane, X).map_err(blame)?;
        // The two orders of integration share no node, so a hump that one of them missed shows here.
        let error = (x.ln_area - y.ln_area).abs().max(x.error).max(y.error);
        if error > slack * PROMISE {
            return Err(Failure::Inexact);
        }
        let ln_evidence = match (plane.priors[X].ln_area, plane.priors[Y].ln_area) {
            (Some(ln_x_prior), Some(ln_y_prior)) => Some(y.ln_area - ln_x_prior - ln_y_prior),
            _ => None,
        };
        Ok(Self { plane, marginals: [x, y], ln_evidence, error, scatter: OnceCell::new() })
    }

    /// Of x for axis 0, and of y for axis 1.
    pub fn marginal(&self, axis: usize) -> DistRef {
        self.marginals[axis].dist.clone()
    }

    pub fn ln_density(&self, x: f64, y: f64) -> f64 {
        let ln_prior = |axis: usize, at: f64| {
            let prior = &self.plane.priors[axis];
            if prior.kernel.support.contains(at) { prior.ln_at(at) } else { f64::NEG_INFINITY }
        };
        let ln_priors = ln_prior(X, x) + ln_prior(Y, y);
        (ln_priors + self.plane.likelihood.ln_likelihood([x, y]) - self.ln_area()).max(f64::NEG_INFINITY)
    }

    /// ln ∫∫ priors × likelihood, with the priors as they were given.
    pub(super) fn ln_area(&self) -> f64 {
        self.marginals[Y].ln_area
    }

    /// y from its marginal, and then x given y.
    pub fn draw(&self, random: &mut Random) -> [f64; 2] {
        let y = self.marginals[Y].dist.draw(random);
        let p = random.uniform();
        // Only a y that has rounded onto an edge has no slice.
        let slice = self.plane.slice(y).or_else(|| self.plane.slice(self.marginal(Y).median()));
        let x = match slice {
            Some(slice) => slice.quantile(p)[X],
            None => self.marginal(X).median(),
        };
        [x, y]
    }

    /// Slices in ascending y, at the nodes of y's integral. See `layers` for the arguments.
    pub(super) fn slices(&self, least_share: f64, parts: usize) -> Result<Vec<WeightedSlice>, Failure> {
        let integral = &self.marginals[Y].dist.numeric.integral;
        let mut nodes = Vec::new();
        for piece in layers(integral, least_share, parts) {
            piece.each_node(&mut |y, _, ln_mass| nodes.push((y, (ln_mass - integral.ln_total).exp())));
        }
        nodes.retain(|&(_, weight)| weight > least_share / 10.0);
        nodes.sort_by(|(y, _), (other_y, _)| y.total_cmp(other_y));
        let limit = self.plane.work.get() + MOST_WORK;
        let mut slices = Vec::new();
        for (y, weight) in nodes {
            if self.plane.work.get() >= limit {
                break;
            }
            if let Some(slice) = self.plane.slice(y) {
                slices.push(WeightedSlice { slice, weight });
            }
        }
        let lost = 1.0 - slices.iter().map(|slice| slice.weight).sum::<f64>();
        if lost.abs() < 1e3 * least_share + self.plane.slack * PROMISE { Ok(slices) } else { Err(Failure::Inexact) }
    }

    /// Points and weights that add up to 1, for the mean of a smooth function that a heavy tail does not sway.
    pub fn nodes(&self) -> Result<Vec<([f64; 2], f64)>, Failure> {
        let mut nodes = Vec::new();
        for WeightedSlice { slice, weight } in self.slices(1e-11, 1)? {
            let weighted = slice.nodes().map(|(point, share)| (point, share * weight));
            nodes.extend(weighted.filter(|&(_, share)| share > 1e-16));
        }
        Ok(nodes)
    }

    /// Equally likely points (x, y, z), spread far more evenly than draws. z is an independent standard normal.
    pub fn scatter(&self) -> Result<&[[f64; 3]], Failure> {
        self.scatter.get_or_init(|| self.lattice_quantiles()).as_deref().map_err(|&failure| failure)
    }

    /// Takes each point of the lattice as the probabilities below y, below x given y, and below z.
    fn lattice_quantiles(&self) -> Result<Vec<[f64; 3]>, Failure> {
        let slices = self.slices(1e-5, 4)?;
        let mut current = 0;
        let mut cumulative_weight = slices[0].weight;
        let mut points = Vec::with_capacity(LATTICE_POINTS as usize);
        for [below_y, below_x, below_z] in (0..LATTICE_POINTS).map(lattice_point) {
            while cumulative_weight < below_y && current + 1 < slices.len() {
                current += 1;
                cumulative_weight += slices[current].weight;
            }
            let [x, y] = slices[current].slice.quantile(below_x);
            points.push([x, y, normal_quantile(below_z)]);
        }
        Ok(points)
    }

    /// Points across every hump, whose images show where a derived quantity has its mass.
    pub(super) fn landmarks(&self) -> Vec<[f64; 2]> {
        let [x_modes, y_modes] = [X, Y].map(|axis| {
            let modes = self.marginals[axis].dist.modes();
            modes.iter().copied().step_by(1 + modes.len() / MOST_MODES).collect::<Vec<_>>()
        });
        let mut points: Vec<[f64; 2]> = x_modes.iter().flat_map(|&x| y_modes.iter().map(move |&y| [x, y])).collect();
        let y_quantiles = [1e-4, 0.03, 0.5, 0.97, 0.9999].map(|p| self.marginals[Y].dist.quantile(Tail::Lower, p));
        for slice in y_quantiles.iter().chain(&y_modes).filter_map(|&y| self.plane.slice(y)) {
            points.extend([1e-3, 0.5, 0.999].map(|p| slice.quantile(p)));
        }
        points
    }

    /// The distribution of a derived quantity, whose density must have the same area as the marginals.
    pub(super) fn derived(&self, recipe: Recipe) -> Result<DistRef, Failure> {
        let curve = Curve::new(&self.plane, Interval::REAL, recipe).map_err(|_| Failure::Inexact)?;
        let agrees = (curve.ln_area - self.ln_area()).abs() <= self.plane.slack * PROMISE;
        if agrees { Ok(curve.dist) } else { Err(Failure::Inexact) }
    }
}
