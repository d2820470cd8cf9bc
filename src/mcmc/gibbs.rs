//! Gibbs sampling: one coordinate at a time, by slice sampling (Neal, 2003) where there is no closed form.

use super::{Chain, Outcome, Trail};

const MOST_STEPS_OUT: u32 = 30;
const MOST_SHRINKS: u32 = 100;

impl Chain {
    pub(super) fn gibbs(&mut self, mut trail: Trail) -> Outcome {
        for index in 0..self.free.len() {
            let free = match self.space.target.conditional(index, &self.position) {
                Some(conditional) => self.space.free(index, conditional.draw(&mut self.random)),
                None => self.slice(index),
            };
            self.free[index] = free;
            self.ln_density = self.space.ln_density(&self.free, &mut self.position);
            trail.iter_mut().for_each(|visit| visit(&self.position));
        }
        Outcome::Accepted
    }

    /// Steps out to the ends of the slice under a random height, then shrinks towards the start.
    fn slice(&mut self, index: usize) -> f64 {
        let (start, width) = (self.free[index], self.step_size * self.space.scales[index]);
        let height = self.ln_density + self.random.uniform().ln();
        let mut is_inside = |value: f64| {
            self.free[index] = value;
            self.space.ln_density(&self.free, &mut self.next) > height
        };
        let mut low = start - width * self.random.uniform();
        let mut high = low + width;
        let leftwards = (f64::from(MOST_STEPS_OUT) * self.random.uniform()) as u32;
        for (end, step, most) in [(&mut low, -width, leftwards), (&mut high, width, MOST_STEPS_OUT - 1 - leftwards)] {
            for _ in 0..most {
                if !is_inside(*end) {
                    break;
                }
                *end += step;
            }
        }
        for _ in 0..MOST_SHRINKS {
            let trial = low + (high - low) * self.random.uniform();
            if is_inside(trial) {
                return trial;
            }
            *(if trial < start { &mut low } else { &mut high }) = trial;
        }
        start
    }
}
