//! The maximum of the likelihood alone, and standard errors from its curvature there.

use super::modes::{self, Mode};
use super::space::Space;
use crate::language::{Distribution, Graph, Relation, Role};
use crate::math::Interval;
use crate::math::random::Random;
use std::rc::Rc;

/// The curvature is found among all the coordinates at once, which takes long past this many.
pub const MOST_ESTIMATED: usize = 150;

/// Why an output has no maximum likelihood estimate, whatever the outcomes are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// It is new data or a new group, or follows from one.
    Drawn,
    /// It is in the prior of other unknowns, or nowhere, and so not in the likelihood.
    Absent,
    WholeNumber,
    MissingPredictors,
    TooMany,
}

pub struct Maximum {
    graph: Rc<Graph>,
    mode: Mode,
}

impl Maximum {
    /// `None` where the likelihood has no peak inside the ranges of the unknowns.
    pub fn of(graph: &Rc<Graph>) -> Option<Self> {
        let mut space = Space::new(Rc::new(without_priors(graph)?));
        let start = space.position(&graph.middle());
        let free = informed_coordinates(&space, &start);
        if free.is_empty() {
            return None;
        }
        // The first climb cannot leave the ranges, but the Jacobian of their transform shifts its peak.
        let near = space.constrained(&modes::climb(&space, start, &free).at);
        let ranges = std::mem::replace(&mut space.ranges, vec![Interval::REAL; near.len()]);
        let mode = modes::climb(&space, near, &free);
        let is_inside = ranges.iter().zip(&mode.at).all(|(range, &value)| range.contains(value));
        (mode.is_peak && is_inside && is_rounded(&space, &mode)).then(|| Self { graph: graph.clone(), mode })
    }

    /// An output's value at the peak, and its standard error by the delta method.
    /// `None` where it depends on an unknown that the rows in effect say nothing of.
    pub fn estimate(&self, output: usize) -> Option<(f64, f64)> {
        const STEP: f64 = 1e-3;
        let value_at = |point: &[f64]| self.graph.draw(Some(point), &mut Random::new(0, 0))[output];
        let value = value_at(&self.mode.at);
        let mut moved = self.mode.at.clone();
        for coordinate in (0..moved.len()).filter(|coordinate| !self.mode.block.contains(coordinate)) {
            moved[coordinate] += STEP * (1.0 + moved[coordinate].abs()) * (2.0 + coordinate as f64).ln();
        }
        if value_at(&moved) != value {
            return None;
        }
        let mut variance = 0.0;
        for &coordinate in &self.mode.block {
            let [below, above] = [-STEP, STEP].map(|step| value_at(&stepped(&self.mode, coordinate, step)));
            variance += ((above - below) / (2.0 * STEP)).powi(2);
        }
        Some((value, variance.sqrt()))
    }
}

pub fn obstacle(graph: &Graph, output: usize) -> Option<Obstacle> {
    let variables = &graph.program.variables;
    let unknowns = || (0..graph.dimension()).map(|coordinate| &variables[graph.variable_of(coordinate)]);
    let own = graph.outputs[output].variable;
    let observed = (0..variables.len()).filter(|&place| variables[place].role == Role::Observed);
    let in_likelihood = sources(graph, observed.flat_map(|place| variables[place].parents.iter().copied()));
    let behind = sources(graph, [own].into_iter());
    if variables[own].role == Role::Observed || behind.iter().any(|&place| variables[place].role == Role::Generated) {
        Some(Obstacle::Drawn)
    } else if behind.iter().any(|place| variables[*place].role == Role::Unknown && !in_likelihood.contains(place)) {
        Some(Obstacle::Absent)
    } else if unknowns().any(|variable| variable.role == Role::Observed) {
        Some(Obstacle::MissingPredictors)
    } else if unknowns().any(|variable| variable.is_discrete()) {
        Some(Obstacle::WholeNumber)
    } else if graph.dimension() > MOST_ESTIMATED {
        Some(Obstacle::TooMany)
    } else {
        None
    }
}

/// The variables with a distribution that these are, or are worked out from.
fn sources(graph: &Graph, places: impl Iterator<Item = usize>) -> Vec<usize> {
    let variables = &graph.program.variables;
    let mut reached: std::collections::BTreeSet<usize> = places.collect();
    // Each variable comes after its parents.
    for place in (0..variables.len()).rev() {
        if variables[place].role == Role::Defined && reached.remove(&place) {
            reached.extend(&variables[place].parents);
        }
    }
    reached.into_iter().collect()
}

/// With every unknown flat over all that its uses allow, so that the density is the likelihood.
fn without_priors(graph: &Graph) -> Option<Graph> {
    let mut program = (*graph.program).clone();
    for variable in program.variables.iter_mut().filter(|variable| variable.role == Role::Unknown) {
        variable.statement.relation = Relation::Drawn(Distribution::Flat);
        variable.statement.arguments.clear();
        variable.shape = None;
        variable.range = variable.allowed;
    }
    Graph::new(&Rc::new(program), graph.form.clone()).ok()
}

/// Those along which the likelihood has a slope. It is tried at two places, since one may happen to be level.
fn informed_coordinates(space: &Space, start: &[f64]) -> Vec<usize> {
    let mut random = Random::new(0, 0);
    let nearby: Vec<f64> = start.iter().map(|value| value + 0.01 * (1.0 + value.abs()) * random.uniform()).collect();
    let gradients = [start, &nearby].map(|position| {
        let mut gradient = vec![0.0; start.len()];
        space.graph.gradient(&space.constrained(position), &mut gradient);
        gradient
    });
    (0..start.len()).filter(|&coordinate| gradients.iter().any(|gradient| gradient[coordinate] != 0.0)).collect()
}

/// The point that is this many standard errors from the peak, along one of its whitened axes.
fn stepped(mode: &Mode, coordinate: usize, errors: f64) -> Vec<f64> {
    let mut whitened = vec![0.0; mode.at.len()];
    whitened[coordinate] = errors;
    mode.unwhitened(&whitened)
}

/// Whether the log likelihood falls about as a parabola does, by s² / 2 at s standard errors. A climb also comes to
/// rest where it only levels off, as when a predictor separates the successes from the failures.
fn is_rounded(space: &Space, mode: &Mode) -> bool {
    const ERRORS: f64 = 0.1;
    let falls = |coordinate: usize, errors: f64| {
        let fall = mode.ln_density - space.ln_density(&stepped(mode, coordinate, errors));
        (0.25..4.0).contains(&(fall / (errors * errors / 2.0)))
    };
    mode.block.iter().all(|&coordinate| falls(coordinate, -ERRORS) && falls(coordinate, ERRORS))
}
