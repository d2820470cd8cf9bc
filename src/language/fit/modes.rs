//! The peaks of a posterior, and its curvature there. In coordinates that make that curvature 1 in every direction,
//! neither the scales of the predictors nor their correlations matter.

use super::space::Space;
use super::{Effort, starts};
use crate::language::Role;
use crate::math::Interval;
use crate::math::cholesky::Cholesky;
use std::f64::consts::TAU;

/// The most coordinates whose curvature is found together.
const MOST_IN_BLOCK: usize = 120;
/// The most places that are tried for one with any density.
const MOST_TRIES: usize = 200;
/// Levenberg and Marquardt's, which are tried in turn until the curvature is positive definite.
const DAMPINGS: [f64; 11] = [0.0, 1e-10, 1e-7, 1e-4, 1e-2, 0.3, 3.0, 30.0, 1e3, 1e6, 1e12];
/// In a coordinate that is in logs, a longer step can overshoot to where the density is level, and stay there.
const LONGEST_STEP_IN_LOGS: f64 = 4.0;
/// A mode whose ln mass is this far below the best one's holds under a millionth of the probability.
const NEGLIGIBLE_LN_MASS: f64 = 14.0;

#[derive(Clone)]
pub struct Mode {
    pub at: Vec<f64>,
    pub ln_density: f64,
    /// The coordinates that were searched over. The others stay where they started, with a scale of 1.
    pub block: Vec<usize>,
    /// Of the curvature among those.
    factor: Cholesky,
    /// Whether the search came to rest where the density falls in every direction.
    pub is_peak: bool,
    /// If not, a coordinate along which it is level.
    pub level: Option<usize>,
}

/// Minus the Hessian, by central differences of the gradient. `steps` are kept a small part of each width.
fn curvature(space: &Space, at: &[f64], block: &[usize], steps: &mut [f64]) -> Vec<Vec<f64>> {
    let mut moved = at.to_vec();
    let mut gradient_below = at.to_vec();
    let mut gradient_above = at.to_vec();
    let mut rows = Vec::with_capacity(block.len());
    for (place, &index) in block.iter().enumerate() {
        let step = steps[place].max(1e-9 * at[index].abs());
        moved[index] = at[index] - step;
        space.evaluate(&moved, &mut gradient_below);
        moved[index] = at[index] + step;
        space.evaluate(&moved, &mut gradient_above);
        moved[index] = at[index];
        let difference = |&other: &usize| (gradient_below[other] - gradient_above[other]) / (2.0 * step);
        let row: Vec<f64> = block.iter().map(difference).collect();
        let widest = if space.ranges[index] == Interval::REAL { 1e4 * step } else { 1e-3 };
        steps[place] = if row[place].is_finite() { (1e-4 / row[place].abs().sqrt()).min(widest) } else { step / 1e3 };
        rows.push(row);
    }
    rows
}

/// H⁻¹ g, where g is the gradient and H is the curvature, among the coordinates of `block`.
struct NewtonStep<'a> {
    block: &'a [usize],
    direction: Vec<f64>,
    /// gᵀ H⁻¹ g, which is twice the rise in the log density that the step promises.
    gain: f64,
}

/// A position, with ln of its density.
struct Trial {
    at: Vec<f64>,
    height: f64,
}

impl<'a> NewtonStep<'a> {
    fn new(factor: &Cholesky, gradient: &[f64], block: &'a [usize]) -> Self {
        let mut direction: Vec<f64> = block.iter().map(|&index| gradient[index]).collect();
        factor.solve_lower(&mut direction);
        let gain = direction.iter().map(|slope| slope * slope).sum();
        factor.solve_upper(&mut direction);
        Self { block, direction, gain }
    }

    /// The greatest multiple of the step that may be taken.
    fn longest(&self, space: &Space) -> f64 {
        let mut most_in_logs = 1e-9;
        for (&index, change) in self.block.iter().zip(&self.direction) {
            if space.ranges[index] != Interval::REAL {
                most_in_logs = change.abs().max(most_in_logs);
            }
        }
        LONGEST_STEP_IN_LOGS / most_in_logs
    }

    fn trial(&self, space: &Space, from: &[f64], length: f64) -> Trial {
        let mut at = from.to_vec();
        for (&index, change) in self.block.iter().zip(&self.direction) {
            at[index] += length * change;
        }
        Trial { height: space.ln_density(&at), at }
    }

    /// A position above `height`. The step is halved until it rises, and a whole step is doubled while that helps.
    fn line_search(&self, space: &Space, from: &[f64], height: f64) -> Option<Vec<f64>> {
        let longest = self.longest(space);
        let (length, mut best) = (0..200)
            .map(|halvings| longest.min(1.0) * 0.5_f64.powi(halvings))
            .take_while(|length| length * self.gain > 1e-9)
            .map(|length| (length, self.trial(space, from, length)))
            .find(|(_, trial)| trial.height > height)?;
        if length == 1.0 {
            for longer in [2.0, 4.0, 8.0].into_iter().filter(|&longer| longer < longest) {
                let further = self.trial(space, from, longer);
                if further.height > best.height { best = further } else { break }
            }
        }
        Some(best.at)
    }
}

/// Newton's method, damped as Levenberg and Marquardt do where the density is not concave.
pub fn climb(space: &Space, mut at: Vec<f64>, block: &[usize]) -> Mode {
    let mut gradient = at.clone();
    let mut difference_steps = vec![1e-6; block.len()];
    let mut factor = Cholesky::identity(block.len());
    let mut is_peak = false;
    let mut level = None;
    let most_rounds = if block.len() > 30 { 60 } else { 200 };
    for round in 0..most_rounds {
        let height = space.evaluate(&at, &mut gradient);
        let matrix = curvature(space, &at, block, &mut difference_steps);
        level = Cholesky::of(&matrix, 0.0).err().map(|place| block[place]);
        match DAMPINGS.into_iter().find_map(|damping| Cholesky::of(&matrix, damping).ok()) {
            Some(damped) if height.is_finite() => factor = damped,
            _ => break,
        }
        let step = NewtonStep::new(&factor, &gradient, block);
        match step.line_search(space, &at, height) {
            Some(higher) if step.gain > 1e-7 => at = higher,
            _ => {
                is_peak = level.is_none() && step.gain < 1e-2;
                // The first round's differences were not yet fitted to the widths, so it is tried again.
                if round > 0 {
                    break;
                }
            }
        }
    }
    Mode { ln_density: space.ln_density(&at), at, block: block.into(), factor, is_peak, level }
}

/// The coordinates that have a peak with the others held still. A group's spread has none while its members are.
pub fn searchable(space: &Space) -> Vec<usize> {
    let graph = &space.graph;
    let variables = &graph.program.variables;
    let mut is_held = vec![false; variables.len()];
    for (place, variable) in variables.iter().enumerate().rev() {
        let is_member = variable.role == Role::Unknown && graph.is_dependent(place) && graph.dimension() > 2;
        if is_member || (is_held[place] && variable.role == Role::Defined) {
            is_held[place] = true;
            // The centre of standardised members moves them all, and so is like any coefficient.
            let free_centre = match variable.statement.arguments.first() {
                Some(centre) if graph.form.standardised.contains(&place) => centre.bare_name(),
                _ => None,
            };
            for &parent in &variable.parents {
                if Some(variables[parent].name()) != free_centre {
                    is_held[parent] = true;
                }
            }
        }
    }
    let mut free: Vec<usize> = (0..graph.dimension()).filter(|&index| !is_held[graph.variable_of(index)]).collect();
    if free.len() > MOST_IN_BLOCK {
        free.retain(|&index| graph.is_single(graph.variable_of(index)));
    }
    free.truncate(MOST_IN_BLOCK);
    free
}

/// The different modes that are reached, the heaviest first. A rough search starts from one place only.
pub fn search(space: &Space, effort: Effort) -> Vec<Mode> {
    let block = searchable(space);
    let middle = space.position(&space.graph.middle());
    let has_density = |start: &Vec<f64>| space.ln_density(start).is_finite();
    // The coordinates that are held stay at the middle, unless that has no density.
    let with_held = |point: Vec<f64>| {
        let position = space.position(&point);
        let mut start = middle.clone();
        for &index in &block {
            start[index] = position[index];
        }
        if has_density(&start) { start } else { position }
    };
    let is_large = space.ranges.len() > 20 || space.graph.cost > 100_000;
    let further = match effort {
        Effort::Rough => 0,
        Effort::Full if is_large => 2,
        Effort::Full => 6,
    };
    let across = starts::across_the_prior(&space.graph).take(MOST_TRIES).map(with_held);
    let from_the_prior = [middle.clone()].into_iter().chain(across).filter(has_density).take(1 + further);
    let from_the_rows = starts::from_the_rows(space, &middle, &block).take(2 * further).filter(has_density);
    let mut modes = distinct(from_the_prior.chain(from_the_rows).map(|start| climb(space, start, &block)).collect());
    if let Some(best) = modes.first().cloned().filter(|_| effort == Effort::Full) {
        let from_the_best = starts::mirror_images(space, &best).chain(starts::along_the_axes(space, &best));
        let from_the_best = starts::with_labels_swapped(space, &best).into_iter().chain(from_the_best);
        modes.extend(from_the_best.take(3 * further).map(|start| climb(space, start, &block)));
    }
    distinct(modes)
}

/// Leaves out repeats, and those that hold next to none of the probability.
pub fn distinct(mut modes: Vec<Mode>) -> Vec<Mode> {
    let highest = modes.iter().map(|mode| mode.ln_density).fold(f64::NEG_INFINITY, f64::max);
    if modes.iter().any(|mode| mode.is_peak && mode.ln_density > highest - 0.5) {
        modes.retain(|mode| mode.is_peak);
        modes.sort_by(|a, b| b.ln_mass().total_cmp(&a.ln_mass()));
    } else {
        modes.sort_by(|a, b| b.ln_density.total_cmp(&a.ln_density));
        modes.truncate(1);
    }
    let mut kept: Vec<Mode> = Vec::new();
    for mode in modes {
        let is_apart = |other: &Mode| other.whitened(&mode.at).iter().any(|sds| sds.abs() > 1.0);
        let has_weight = kept.first().is_none_or(|best| mode.ln_mass() > best.ln_mass() - NEGLIGIBLE_LN_MASS);
        if has_weight && kept.iter().all(is_apart) {
            kept.push(mode);
        }
    }
    kept
}

impl Mode {
    /// By Laplace's approximation.
    pub fn ln_mass(&self) -> f64 {
        let ln_widths = self.factor.diagonal().map(|entry| 0.5 * TAU.ln() - entry.ln());
        self.ln_density + ln_widths.sum::<f64>()
    }

    fn on_block(&self, values: &mut [f64], scratch: &mut Vec<f64>, change: fn(&Cholesky, &mut [f64])) {
        scratch.clear();
        scratch.extend(self.block.iter().map(|&index| values[index]));
        change(&self.factor, scratch);
        for (&index, value) in self.block.iter().zip(scratch) {
            values[index] = *value;
        }
    }

    /// From whitened coordinates to a position, in place.
    pub fn unwhiten(&self, values: &mut [f64], scratch: &mut Vec<f64>) {
        self.on_block(values, scratch, Cholesky::solve_upper);
        for (value, centre) in values.iter_mut().zip(&self.at) {
            *value += centre;
        }
    }

    /// From a gradient by the position to one by whitened coordinates, in place.
    pub fn whiten_gradient(&self, gradient: &mut [f64], scratch: &mut Vec<f64>) {
        self.on_block(gradient, scratch, Cholesky::solve_lower);
    }

    pub fn unwhitened(&self, whitened: &[f64]) -> Vec<f64> {
        let mut position = whitened.to_vec();
        self.unwhiten(&mut position, &mut Vec::new());
        position
    }

    pub fn whitened(&self, position: &[f64]) -> Vec<f64> {
        let mut gaps: Vec<f64> = position.iter().zip(&self.at).map(|(a, b)| a - b).collect();
        self.on_block(&mut gaps, &mut Vec::new(), Cholesky::times_upper);
        gaps
    }

    /// Of one coordinate with each, by Laplace's approximation.
    pub fn covariance(&self, index: usize) -> Vec<f64> {
        let mut unit: Vec<f64> = (0..self.at.len()).map(|other| f64::from(other == index)).collect();
        self.on_block(&mut unit, &mut Vec::new(), Cholesky::solve);
        unit
    }
}
