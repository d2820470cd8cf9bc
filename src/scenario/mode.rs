//! The view and its own choice of figure, as one value.

use super::{Scenario, keys};
use crate::mcmc::Sampler;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Update,

    Future,
    Check,

    Steps,
    Sizes,
    Trace,
    Normal,
    Factor,

    Estimate,
    Range,
    Point,

    Priors,
    Frequentist,
    Repeated,

    Grid,
    Quadrature,
    Laplace,
    MonteCarlo,
    Chains(Sampler),
    Methods,
}

impl Mode {
    /// Whether it shows the data as they stood after `step` of them.
    pub fn is_sequential(self) -> bool {
        matches!(self, Self::Steps | Self::Trace | Self::Factor)
    }

    /// Whether it shows the data grown or shrunk to `amount`.
    pub fn is_rescalable(self) -> bool {
        matches!(self, Self::Normal | Self::Priors | Self::Frequentist)
    }
}

impl Scenario {
    /// The options of `method` that suit the model. With several parameters, only the samplers do.
    pub fn methods(&self) -> Vec<(&'static str, &'static str)> {
        let is_one = self.model.as_one_parameter().is_some();
        let suits = |option: &(&str, &str)| is_one || matches!(option.0, "metropolis" | "gibbs" | "hmc");
        keys::METHOD.options().iter().copied().filter(suits).collect()
    }

    /// Whether Update is held at this stage, so that nothing may give away what comes after it.
    pub fn is_withholding(&self, stage: &str) -> bool {
        self.mode() == Mode::Update && self.is(&keys::STAGE, stage)
    }

    pub fn mode(&self) -> Mode {
        match self.option(&keys::VIEW) {
            "predict" if self.is(&keys::PREDICT, "check") => Mode::Check,
            "predict" => Mode::Future,
            "learn" => match self.option(&keys::LEARN) {
                "sizes" => Mode::Sizes,
                "trace" => Mode::Trace,
                "normal" => Mode::Normal,
                "factor" => Mode::Factor,
                _ => Mode::Steps,
            },
            "decide" => match self.option(&keys::DECIDE) {
                "range" => Mode::Range,
                "point" => Mode::Point,
                _ => Mode::Estimate,
            },
            "compare" => match self.option(&keys::COMPARE) {
                "frequentist" => Mode::Frequentist,
                "repeated" => Mode::Repeated,
                _ => Mode::Priors,
            },
            "compute" => match self.option_among(&keys::METHOD, &self.methods()) {
                "grid" => Mode::Grid,
                "quadrature" => Mode::Quadrature,
                "laplace" => Mode::Laplace,
                "monte-carlo" => Mode::MonteCarlo,
                "gibbs" => Mode::Chains(Sampler::Gibbs),
                "hmc" => Mode::Chains(Sampler::Hamiltonian),
                "all" => Mode::Methods,
                _ => Mode::Chains(Sampler::Metropolis),
            },
            _ => Mode::Update,
        }
    }
}
