//! The No-U-Turn Sampler (Hoffman and Gelman, 2014), from nuts-rs. It tunes its step and a diagonal metric.

use crate::math::random::Random;
use nuts_rs::{Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::collections::HashMap;
use std::fmt;

/// Writes the gradient at a position, and gives the log density there.
pub type Density = Box<dyn FnMut(&[f64], &mut [f64]) -> f64>;

struct Target {
    dimension: usize,
    density: Density,
}

/// nuts-rs takes it for a divergence.
#[derive(Debug)]
struct NoDensity;

impl fmt::Display for NoDensity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("no density")
    }
}

impl std::error::Error for NoDensity {}

impl LogpError for NoDensity {
    fn is_recoverable(&self) -> bool {
        true
    }
}

impl HasDims for Target {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        [("unconstrained_parameter".into(), self.dimension as u64)].into()
    }
}

impl CpuLogpFunc for Target {
    type LogpError = NoDensity;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.dimension
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, NoDensity> {
        let ln_density = (self.density)(position, gradient);
        if (ln_density + gradient.iter().sum::<f64>()).is_finite() { Ok(ln_density) } else { Err(NoDensity) }
    }

    fn expand_vector<R: Rng + ?Sized>(&mut self, _: &mut R, position: &[f64]) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.into())
    }
}

pub struct Nuts(<DiagNutsSettings as Settings>::Chain<CpuMath<Target>>);

pub struct Draw {
    pub position: Box<[f64]>,
    pub is_divergent: bool,
    pub leapfrog_steps: usize,
}

impl Nuts {
    /// `None` where there is no density at the start. The first `warm_up` draws are for tuning.
    pub fn new(
        density: Density,
        start: &[f64],
        warm_up: usize,
        target_accept: f64,
        random: &mut Random,
    ) -> Option<Self> {
        let mut settings = DiagNutsSettings { num_tune: warm_up as u64, ..DiagNutsSettings::default() };
        settings.adapt_options.step_size_settings.target_accept = target_accept;
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(random.uniform().to_bits());
        let target = Target { dimension: start.len(), density };
        let mut chain = settings.new_chain(0, CpuMath::new(target), &mut generator).ok()?;
        chain.set_position(start).ok()?;
        Some(Self(chain))
    }

    pub fn draw(&mut self) -> Option<Draw> {
        let (position, progress) = self.0.draw().ok()?;
        Some(Draw { position, is_divergent: progress.diverging, leapfrog_steps: progress.num_steps as usize })
    }
}
