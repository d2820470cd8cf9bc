//! Gibbs sampling: one coordinate at a time, by slice sampling (Neal, 2003) where there is no closed form.

use super::{Chain, Outcome, Transition};

const MOST_STEPS_OUT: u32 = 30;
const MOST_SHRINKS: u32 = 100;

impl Chain {
    pub(super) fn gibbs(&mut self) -> Transition {
        let mut trajectory = Vec::new();
        for index in 0..self.position.len() {
            self.position[index] = match self.target.conditional(index, &self.position) {
                Some(conditional) => self.target.unconstrain(index, conditional.draw(&mut self.random)),
                None => self.slice(index),
            };
            self.ln_density = self.target.ln_density(&self.position);
            trajectory.push(self.position.clone());
        }
        Transition { outcome: Outcome::Accepted, decision: None, trajectory }
    }

    /// Steps out to the ends of the slice under a random height, then shrinks towards the start.
    fn slice(&mut self, index: usize) -> f64 {
        let start = self.position[index];
        let width = self.step_size * self.target.scales[index];
        let height = self.ln_density + self.random.uniform().ln();
        let mut is_inside = |value: f64| {
            self.position[index] = value;
            self.target.ln_density(&self.position) > height
        };
        let mut low = start - width * self.random.uniform();
        let mut high = low + width;
        let leftwards = (f64::from(MOST_STEPS_OUT) * self.random.uniform()) as u32;
        let rightwards = MOST_STEPS_OUT - 1 - leftwards;
        for _ in 0..leftwards {
            if !is_inside(low) {
                break;
            }
            low -= width;
        }
        for _ in 0..rightwards {
            if !is_inside(high) {
                break;
            }
            high += width;
        }
        for _ in 0..MOST_SHRINKS {
            let trial = low + (high - low) * self.random.uniform();
            if is_inside(trial) {
                return trial;
            }
            if trial < start { low = trial } else { high = trial }
        }
        start
    }
}
