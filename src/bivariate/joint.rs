//! The posterior of two unknowns with independent priors.

use super::curve::{Curve, MOST_WORK, Recipe};
use super::plane::Plane;
use super::slice::{Slice, layers};

use super::{Factor, Likelihood, Line};
use crate::dist::{Dist, DistRef, Tail};
use crate::math::Interval;
use crate::math::adaptive::{Failure, PROMISE};

use crate::math::random::{Random, normal_quantile};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// Korobov's lattice: point i of N is (i, a i, a² i) / N, modulo 1. This [N, a] has the least P₂ error for its N.
const LATTICE: [u64; 2] = [8191, 739];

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
        let slack = (100.0 * slack.max(1.0).sqrt()).min(1e4);
        let plane = Rc::new(Plane { priors, likelihood, slack, work: Cell::new(0) });
        let marginal = |axis: usize| {
            let density = move |plane: &Plane, at| plane.area(&plane.likelihood.along(Line::holding(axis, at)), None);
            Curve::new(&plane, plane.priors[axis].kernel.support, Recipe::new(plane.hints(axis), density))
        };
        // A bounded likelihood under proper priors can only seem to have an infinite area.
        let is_finite = plane.priors.iter().all(|it| it.ln_area.is_some()) && plane.likelihood.hints(0).foci.is_empty();
        let blame = |failure| if is_finite && failure == Failure::Infinite { Failure::Inexact } else { failure };
        let (y, x) = (marginal(1).map_err(blame)?, marginal(0).map_err(blame)?);
        // The two orders of integration share no node, so a hump that one of them missed shows here.
        let error = (x.ln_area - y.ln_area).abs().max(x.error).max(y.error);
        if error > slack * PROMISE {
            return Err(Failure::Inexact);
        }
        let ln_evidence = plane.priors[0].ln_area.zip(plane.priors[1].ln_area).map(|(a, b)| y.ln_area - a - b);
        Ok(Self { plane, marginals: [x, y], ln_evidence, error, scatter: OnceCell::new() })
    }

    /// Of x for axis 0, and of y for axis 1.
    pub fn marginal(&self, axis: usize) -> DistRef {
        self.marginals[axis].dist.clone()
    }

    pub fn ln_density(&self, x: f64, y: f64) -> f64 {
        let of =
            |prior: &Factor, at| if prior.kernel.support.contains(at) { prior.ln_at(at) } else { f64::NEG_INFINITY };
        let ln_priors = of(&self.plane.priors[0], x) + of(&self.plane.priors[1], y);
        (ln_priors + self.plane.likelihood.ln_likelihood([x, y]) - self.ln_area()).max(f64::NEG_INFINITY)
    }

    /// ln ∫∫ priors × likelihood, with the priors as they were given.
    pub(super) fn ln_area(&self) -> f64 {
        self.marginals[1].ln_area
    }

    /// y from its marginal, and then x given y.
    pub fn draw(&self, random: &mut Random) -> [f64; 2] {
        let (y, p) = (self.marginals[1].dist.draw(random), random.uniform());
        // Only a y that has rounded onto an edge has no slice.
        let slice = self.plane.slice(y).or_else(|| self.plane.slice(self.marginal(1).median()));
        [slice.map_or_else(|| self.marginal(0).median(), |slice| slice.quantile(p)[0]), y]
    }

    /// Slices in ascending y with their weights, at the nodes of y's integral. See `layers` for the arguments.
    pub(super) fn slices(&self, least: f64, parts: usize) -> Result<Vec<(Slice, f64)>, Failure> {
        let (integral, mut nodes) = (&self.marginals[1].dist.numeric.integral, Vec::new());
        for piece in layers(integral, least, parts) {
            piece.each_node(&mut |y, _, ln_mass| nodes.push((y, (ln_mass - integral.ln_total).exp())));
        }
        nodes.retain(|node| node.1 > least / 10.0);
        nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let limit = self.plane.work.get() + MOST_WORK;
        let affordable = nodes.into_iter().take_while(|_| self.plane.work.get() < limit);
        let slices: Vec<_> = affordable.filter_map(|(y, weight)| Some((self.plane.slice(y)?, weight))).collect();
        let lost = 1.0 - slices.iter().map(|slice| slice.1).sum::<f64>();
        if lost.abs() < 1e3 * least + self.plane.slack * PROMISE { Ok(slices) } else { Err(Failure::Inexact) }
    }

    /// Points and weights that add up to 1, for the mean of a smooth function that a heavy tail does not sway.
    pub fn nodes(&self) -> Result<Vec<([f64; 2], f64)>, Failure> {
        let slices = self.slices(1e-11, 1)?;
        let all = slices.iter().flat_map(|(slice, weight)| slice.nodes().map(move |(at, share)| (at, share * weight)));
        Ok(all.filter(|node| node.1 > 1e-16).collect())
    }

    /// Equally likely points (x, y, z), spread far more evenly than draws. z is an independent standard normal.
    pub fn scatter(&self) -> Result<&[[f64; 3]], Failure> {
        let scatter = self.scatter.get_or_init(|| {
            let ([count, step], slices) = (LATTICE, self.slices(1e-5, 4)?);
            let (mut index, mut passed) = (0, slices[0].1);
            let point = |rank: u64| {
                let [u, v, w] =
                    [rank, rank * step, rank * step * step].map(|it| ((it % count) as f64 + 0.5) / count as f64);
                while passed < u && index + 1 < slices.len() {
                    index += 1;
                    passed += slices[index].1;
                }
                let [x, y] = slices[index].0.quantile(v);
                [x, y, normal_quantile(w)]
            };
            Ok((0..count).map(point).collect())
        });
        scatter.as_deref().map_err(|&failure| failure)
    }

    /// Points across every hump, whose images show where a derived quantity has its mass.
    pub(super) fn landmarks(&self) -> Vec<[f64; 2]> {
        let [across, up] = [0, 1].map(|axis| {
            let modes = self.marginals[axis].dist.modes();
            modes.iter().copied().step_by(1 + modes.len() / 20).collect::<Vec<_>>()
        });
        let mut points: Vec<[f64; 2]> = across.iter().flat_map(|&x| up.iter().map(move |&y| [x, y])).collect();
        let levels = [1e-4, 0.03, 0.5, 0.97, 0.9999].map(|p| self.marginals[1].dist.quantile(Tail::Lower, p));
        for slice in levels.iter().chain(&up).filter_map(|&y| self.plane.slice(y)) {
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
