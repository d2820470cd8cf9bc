//! Random-walk Metropolis (Metropolis and others, 1953).

use super::{Chain, Outcome, Trail};

impl Chain {
    pub(super) fn metropolis(&mut self, trail: Trail) -> Outcome {
        // Slices spare the loop a call for each index, in a build that is made for size.
        let (here, scales, next, mut index) =
            (self.free.as_slice(), self.space.scales.as_slice(), self.next_free.as_mut_slice(), 0);
        while index < here.len() {
            next[index] = here[index] + self.step_size * scales[index] * self.random.normal();
            index += 1;
        }
        let ln_density = self.space.ln_density(&self.next_free, &mut self.next);
        if let Some(visit) = trail {
            visit(&self.next);
        }
        self.decide(ln_density - self.ln_density, ln_density)
    }
}
