//! Random-walk Metropolis (Metropolis and others, 1953).

use super::{Chain, Transition};

impl Chain {
    /// Proposes θ* ~ Normal(θ, step size), and accepts it with probability min(1, p(θ*) / p(θ)).
    pub(super) fn metropolis(&mut self) -> Transition {
        let jump = |(x, scale): (&f64, &f64)| x + self.step_size * scale * self.random.normal();
        let proposal: Vec<f64> = self.position.iter().zip(&self.target.scales).map(jump).collect();
        let ln_density = self.target.ln_density(&proposal);
        self.accept_or_reject(vec![proposal], ln_density, ln_density - self.ln_density)
    }
}
