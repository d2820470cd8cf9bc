//! Random-walk Metropolis (Metropolis and others, 1953).

use super::{Chain, Outcome, Trail};

impl Chain {
    pub(super) fn metropolis(&mut self, trail: Trail) -> Outcome {
        let mut index = 0;
        while index < self.free.len() {
            self.next_free[index] = self.free[index] + self.step_size * self.space.scales[index] * self.random.normal();
            index += 1;
        }
        let ln_density = self.space.ln_density(&self.next_free, &mut self.next);
        if let Some(visit) = trail {
            visit(&self.next);
        }
        self.decide(ln_density - self.ln_density, ln_density)
    }
}
