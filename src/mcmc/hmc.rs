//! Hamiltonian Monte Carlo (Duane and others, 1987), with a random length of trajectory (Neal, 2011).

use super::{Chain, Outcome, Trail};

const MOST_LEAPS: f64 = 100.0;
/// Stan's threshold: an energy error this large means that the trajectory has flown apart.
const DIVERGENCE: f64 = 1000.0;

impl Chain {
    fn kinetic_energy(&self) -> f64 {
        self.momentum.iter().map(|momentum| momentum * momentum).sum::<f64>() / 2.0
    }

    fn kick(&mut self, time: f64) {
        for index in 0..self.momentum.len() {
            self.momentum[index] += time * self.space.scales[index] * self.gradient[index];
        }
        if self.space.shear != 0.0 {
            self.momentum[1] += time * self.space.shear * self.gradient[0];
        }
    }

    fn drift(&mut self, time: f64) {
        for index in 0..self.momentum.len() {
            self.next_free[index] += time * self.space.scales[index] * self.momentum[index];
        }
        if self.space.shear != 0.0 {
            self.next_free[0] += time * self.space.shear * self.momentum[1];
        }
    }

    pub(super) fn hamiltonian(&mut self, mut trail: Trail) -> Outcome {
        self.momentum.iter_mut().for_each(|momentum| *momentum = self.random.normal());
        let energy = self.kinetic_energy() - self.ln_density;
        // A normal of unit scale forgets its start after a time of π/2. Longer times suit heavier tails.
        let leaps = ((0.8 + 2.0 * self.random.uniform()) / self.step_size).ceil().min(MOST_LEAPS);
        let step = self.step_size * (0.85 + 0.3 * self.random.uniform());
        self.next_free.copy_from_slice(&self.free);
        self.space.gradient(&mut self.next_free, &mut self.next, &mut self.gradient);
        for _ in 0..leaps as u32 {
            self.kick(step / 2.0);
            self.drift(step);
            self.space.gradient(&mut self.next_free, &mut self.next, &mut self.gradient);
            self.kick(step / 2.0);
            trail.iter_mut().for_each(|visit| visit(&self.next));
        }
        let ln_density = self.space.ln_density(&self.next_free, &mut self.next);
        let ln_ratio = (energy - (self.kinetic_energy() - ln_density)).max(f64::NEG_INFINITY);
        self.acceptance = ln_ratio.min(0.0).exp();
        if ln_ratio < -DIVERGENCE { Outcome::Divergent } else { self.decide(ln_ratio, ln_density) }
    }
}
