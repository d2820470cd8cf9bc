//! Markov chain Monte Carlo. The caller steps a chain, and gets a record of what happened.

mod adapt;
mod diagnostics;
mod gibbs;
mod hmc;
mod metropolis;
mod space;

pub use adapt::Adapter;
pub use diagnostics::{Diagnosis, Diagnostics, autocorrelation};
pub use space::UnconstrainedTarget;

use crate::math::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampler {
    Metropolis,
    Gibbs,
    Hamiltonian,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Accepted,
    Rejected,
    /// A trajectory that flew apart, and so was rejected.
    Divergent,
}

/// Told of each place that a step visits, in the target's own coordinates. The last is the proposal.
pub type Trail<'a> = Option<&'a mut dyn FnMut(&[f64])>;

pub struct Chain {
    pub space: UnconstrainedTarget,
    pub random: Random,
    /// In units of the space's scales.
    pub step_size: f64,
    /// The chance of acceptance that the last Hamiltonian step had.
    pub acceptance: f64,
    /// The position with no bounds, and in the target's own coordinates.
    free: Vec<f64>,
    pub position: Vec<f64>,
    ln_density: f64,
    /// Room for a proposal, and for momentum and gradient, so that a step allocates nothing.
    next_free: Vec<f64>,
    next: Vec<f64>,
    momentum: Vec<f64>,
    gradient: Vec<f64>,
}

impl Chain {
    pub fn new(space: UnconstrainedTarget, free: Vec<f64>, step_size: f64, random: Random) -> Self {
        let blank = || vec![0.0; free.len()];
        let mut position = blank();
        let ln_density = space.ln_density(&free, &mut position);
        let (next_free, next, momentum, gradient) = (blank(), blank(), blank(), blank());
        Self {
            space,
            random,
            step_size,
            acceptance: 1.0,
            free,
            position,
            ln_density,
            next_free,
            next,
            momentum,
            gradient,
        }
    }

    pub fn is_possible(&self) -> bool {
        self.ln_density.is_finite()
    }

    pub fn step(&mut self, sampler: Sampler, trail: Trail) -> Outcome {
        match sampler {
            Sampler::Metropolis => self.metropolis(trail),
            Sampler::Gibbs => self.gibbs(trail),
            Sampler::Hamiltonian => self.hamiltonian(trail),
        }
    }

    /// The Metropolis rule, for the proposal in `next`.
    #[inline(always)]
    fn decide(&mut self, ln_ratio: f64, ln_density: f64) -> Outcome {
        // eʳ lies between two bounds from its series, which settle most cases without working it out.
        let is_below =
            |u: f64, r: f64| u < 1.0 + r || (u * (1.0 - r * (1.0 - r * (0.5 - r / 6.0))) < 1.0 && u < r.exp());
        if ln_ratio >= 0.0 || is_below(self.random.uniform(), ln_ratio) {
            std::mem::swap(&mut self.free, &mut self.next_free);
            std::mem::swap(&mut self.position, &mut self.next);
            self.ln_density = ln_density;
            return Outcome::Accepted;
        }
        Outcome::Rejected
    }
}
