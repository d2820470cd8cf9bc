//! One chain of NUTS. It depends on nothing but its start, so another worker that runs it gets the very same draws.

use super::setup::Setup;
use crate::mcmc::nuts::Nuts;
use serde::{Deserialize, Serialize};

/// What a chain has done so far.
#[derive(Default, Serialize, Deserialize)]
pub struct Trace {
    /// Its plain points, one after another.
    points: Vec<f64>,
    length: usize,
    /// The places among them of the draws that diverged.
    divergent: Vec<usize>,
    /// Warm-up included.
    leapfrog_steps: usize,
}

pub struct Chain {
    nuts: Nuts,
    warm_up_left: usize,
    /// Past this many leapfrog steps it is spent.
    most_steps: usize,
    pub own: Trace,
    /// The same chain as a helper ran it, which serves until its own has caught up.
    pub given: Option<Trace>,
}

impl Chain {
    pub fn new(nuts: Nuts, warm_up: usize, most_steps: usize) -> Self {
        Self { nuts, warm_up_left: warm_up, most_steps, own: Trace::default(), given: None }
    }

    fn longest(&self) -> &Trace {
        self.given.as_ref().filter(|given| given.length > self.own.length).unwrap_or(&self.own)
    }

    pub fn length(&self) -> usize {
        self.longest().length
    }

    pub fn leapfrog_steps(&self) -> usize {
        self.longest().leapfrog_steps
    }

    pub fn is_spent(&self) -> bool {
        self.own.leapfrog_steps > self.most_steps
    }

    pub fn is_warming_up(&self) -> bool {
        self.warm_up_left > 0 && !self.is_spent()
    }

    /// Of its first draws.
    pub fn points(&self, length: usize) -> &[f64] {
        let trace = self.longest();
        &trace.points[..trace.points.len() / trace.length.max(1) * length]
    }

    pub fn divergences(&self, length: usize) -> usize {
        self.longest().divergent.partition_point(|&place| place < length)
    }

    /// Gives the leapfrog steps that it took. `None` where it cannot move.
    pub fn step(&mut self, setup: &Setup) -> Option<usize> {
        let is_kept = !self.is_warming_up();
        let draw = self.nuts.draw()?;
        let trace = &mut self.own;
        trace.leapfrog_steps += draw.leapfrog_steps;
        if is_kept {
            let Setup { space, mode, .. } = setup;
            trace.points.extend(space.graph.plain(&space.constrained(&mode.unwhitened(&draw.position))));
            trace.divergent.extend(draw.is_divergent.then_some(trace.length));
            trace.length += 1;
        } else {
            self.warm_up_left -= 1;
        }
        Some(draw.leapfrog_steps)
    }
}
