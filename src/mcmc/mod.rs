//! Markov chain Monte Carlo. The caller steps a chain, and gets a record of what happened.

mod diagnostics;
mod fourier;
mod gibbs;
mod hmc;
mod metropolis;
pub mod nuts;
mod unconstrained;

pub use diagnostics::{Diagnostics, Doubt, autocorrelation};
pub use metropolis::OnItsOwnScale;
pub use unconstrained::{UnconstrainedTarget, constrain, unconstrain};

use crate::dist::DistRef;
use crate::math::Interval;
use crate::math::random::Random;

/// What a sampler needs of a posterior.
pub trait Target {
    /// The range of each coordinate.
    fn ranges(&self) -> Vec<Interval>;
    /// Up to a constant.
    fn ln_density(&self, x: &[f64]) -> f64;

    /// The gradient of `ln_density`, where there is a formula for it.
    fn gradient(&self, _x: &[f64]) -> Option<Vec<f64>> {
        None
    }

    /// One coordinate's distribution given the rest, where that has a closed form.
    fn conditional(&self, _index: usize, _x: &[f64]) -> Option<DistRef> {
        None
    }

    /// The model's quantities at a point.
    fn quantities(&self, x: &[f64]) -> Vec<f64> {
        x.to_vec()
    }

    /// The inverse of `quantities`.
    fn coordinates(&self, quantities: &[f64]) -> Vec<f64> {
        quantities[..self.ranges().len()].to_vec()
    }
}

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
    /// The energy error of the trajectory was so large that it was rejected.
    Divergent,
}

/// The numbers by which a proposal was accepted or rejected.
#[derive(Clone, Copy)]
pub struct Decision {
    pub ln_here: f64,
    pub ln_proposed: f64,
    /// None is drawn where the proposal is sure to be accepted.
    pub uniform: Option<f64>,
}

pub struct Transition {
    pub outcome: Outcome,
    pub decision: Option<Decision>,
    /// The unconstrained points that the step visited. The last is the proposal.
    pub trajectory: Vec<Vec<f64>>,
}

#[derive(Clone)]
pub struct Chain {
    pub target: UnconstrainedTarget,
    random: Random,
    /// In units of the target's scales.
    step_size: f64,
    /// In unconstrained coordinates.
    position: Vec<f64>,
    ln_density: f64,
}

impl Chain {
    pub fn new(target: UnconstrainedTarget, position: Vec<f64>, step_size: f64, random: Random) -> Self {
        Self { ln_density: target.ln_density(&position), target, random, step_size, position }
    }

    pub fn has_density(&self) -> bool {
        self.ln_density.is_finite()
    }

    pub fn quantities(&self) -> Vec<f64> {
        self.target.quantities(&self.position)
    }

    pub fn step(&mut self, sampler: Sampler) -> Transition {
        match sampler {
            Sampler::Metropolis => self.metropolis(),
            Sampler::Gibbs => self.gibbs(),
            Sampler::Hamiltonian => self.hamiltonian(),
        }
    }

    /// The Metropolis rule: moves to the end of `trajectory` with probability min(1, ratio).
    fn accept_or_reject(&mut self, trajectory: Vec<Vec<f64>>, ln_density: f64, ln_ratio: f64) -> Transition {
        let uniform = if ln_ratio >= 0.0 { None } else { Some(self.random.uniform()) };
        let decision = Decision { ln_here: self.ln_density, ln_proposed: ln_density, uniform };
        let is_accepted = uniform.is_none_or(|uniform| uniform < ln_ratio.exp());
        if is_accepted && let Some(proposal) = trajectory.last() {
            self.position = proposal.clone();
            self.ln_density = ln_density;
        }
        Transition {
            outcome: if is_accepted { Outcome::Accepted } else { Outcome::Rejected },
            decision: Some(decision),
            trajectory,
        }
    }
}
