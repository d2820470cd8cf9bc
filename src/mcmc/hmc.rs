//! Hamiltonian Monte Carlo (Duane and others, 1987), with a random length of trajectory (Neal, 2011).

use super::{Chain, Outcome, Transition};

const MOST_LEAPFROG_STEPS: f64 = 100.0;
/// Stan's threshold for the energy error of a divergent trajectory.
const DIVERGENCE: f64 = 1000.0;

fn kinetic_energy(momentum: &[f64]) -> f64 {
    momentum.iter().map(|momentum| momentum * momentum).sum::<f64>() / 2.0
}

impl Chain {
    /// momentum += time × scale × ∇ ln p.
    fn kick(&self, momentum: &mut [f64], gradient: &[f64], time: f64) {
        for (index, momentum) in momentum.iter_mut().enumerate() {
            *momentum += time * self.target.scales[index] * gradient[index];
        }
    }

    /// position += time × scale × momentum.
    fn drift(&self, position: &mut [f64], momentum: &[f64], time: f64) {
        for (index, position) in position.iter_mut().enumerate() {
            *position += time * self.target.scales[index] * momentum[index];
        }
    }

    pub(super) fn hamiltonian(&mut self) -> Transition {
        let mut momentum: Vec<f64> = self.position.iter().map(|_| self.random.normal()).collect();
        let energy = kinetic_energy(&momentum) - self.ln_density;
        // On a standard normal, the position is independent of its start after a time of π/2.
        let leapfrog_steps = ((0.8 + 2.0 * self.random.uniform()) / self.step_size).ceil().min(MOST_LEAPFROG_STEPS);
        let step = self.step_size * (0.85 + 0.3 * self.random.uniform());
        let mut position = self.position.clone();
        let mut trajectory = Vec::new();
        let mut gradient = self.target.gradient(&position);
        for _ in 0..leapfrog_steps as u32 {
            self.kick(&mut momentum, &gradient, step / 2.0);
            self.drift(&mut position, &momentum, step);
            gradient = self.target.gradient(&position);
            self.kick(&mut momentum, &gradient, step / 2.0);
            trajectory.push(position.clone());
        }
        let ln_density = self.target.ln_density(&position);
        let ln_ratio = energy - (kinetic_energy(&momentum) - ln_density);
        if ln_ratio >= -DIVERGENCE {
            self.accept_or_reject(trajectory, ln_density, ln_ratio)
        } else {
            Transition { outcome: Outcome::Divergent, decision: None, trajectory }
        }
    }
}
