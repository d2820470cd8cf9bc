//! The peak of a posterior near a given point, with the spreads of any groups held there.

use super::modes::{self, Mode};
use super::space::Space;
use crate::language::{Graph, Role};
use crate::math::Interval;
use crate::mcmc::constrain;
use std::rc::Rc;

/// The curvature is found among all the coordinates at once, which takes long past this many.
const MOST_COORDINATES: usize = 150;

pub struct Peak {
    space: Space,
    mode: Mode,
}

impl Peak {
    /// Climbs from `start`. `None` where there is no peak, or there are too many unknowns to look for one.
    pub fn near(graph: Rc<Graph>, start: &[f64]) -> Option<Self> {
        let free: Vec<usize> =
            (0..graph.dimension()).filter(|&coordinate| !is_group_spread(&graph, coordinate)).collect();
        if free.len() > MOST_COORDINATES || start.len() != graph.dimension() {
            return None;
        }
        let space = Space::new(graph);
        let mode = modes::climb(&space, space.position(start), &free);
        mode.is_peak.then_some(Self { space, mode })
    }

    pub fn is_unbounded(&self, coordinate: usize) -> bool {
        self.space.ranges[coordinate] == Interval::REAL
    }

    /// A coordinate's value at the peak, give or take this many sds of Laplace's approximation. `None` if it was held.
    pub fn interval(&self, coordinate: usize, sds: f64) -> Option<Interval> {
        if !self.mode.block.contains(&coordinate) {
            return None;
        }
        let sd = self.mode.covariance(coordinate)[coordinate].sqrt();
        let value = |offset: f64| constrain(self.space.ranges[coordinate], self.mode.at[coordinate] + offset * sd).0;
        Some(Interval::spanning([value(-sds), value(sds)]))
    }
}

/// Whether it is a positive unknown in the prior of others. The density has no peak along one: it grows without end
/// as a group shrinks to its centre.
fn is_group_spread(graph: &Graph, coordinate: usize) -> bool {
    let variables = &graph.program.variables;
    let own = graph.variable_of(coordinate);
    let mut is_in_a_prior = vec![false; variables.len()];
    for (place, variable) in variables.iter().enumerate().rev() {
        if variable.role == Role::Unknown || (variable.role == Role::Defined && is_in_a_prior[place]) {
            for &parent in &variable.parents {
                is_in_a_prior[parent] = true;
            }
        }
    }
    is_in_a_prior[own] && variables[own].range.low >= 0.0
}
