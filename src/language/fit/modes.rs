//! The peaks of a posterior, and its curvature there. In coordinates that make that curvature 1 in every direction,
//! neither the scales of the predictors nor their correlations matter.

use super::space::Space;
use crate::language::Role;
use crate::math::cholesky::Cholesky;
use crate::math::random::Random;

/// The most coordinates whose curvature is found together.
const MOST_IN_BLOCK: usize = 120;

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
    let (mut moved, mut slopes) = (at.to_vec(), [at.to_vec(), at.to_vec()]);
    let mut row = |(place, &index): (usize, &usize)| {
        let step = steps[place].max(1e-9 * at[index].abs());
        for (slopes, by) in slopes.iter_mut().zip([-step, step]) {
            moved[index] = at[index] + by;
            space.evaluate(&moved, slopes);
        }
        moved[index] = at[index];
        let row: Vec<f64> = block.iter().map(|&other| (slopes[0][other] - slopes[1][other]) / (2.0 * step)).collect();
        let widest = if space.ranges[index] == crate::math::Interval::REAL { 1e4 * step } else { 1e-3 };
        steps[place] = if row[place].is_finite() { (1e-4 / row[place].abs().sqrt()).min(widest) } else { step / 1e3 };
        row
    };
    block.iter().enumerate().map(&mut row).collect()
}

/// Newton's method, damped as Levenberg and Marquardt do where the density is not concave.
pub fn climb(space: &Space, mut at: Vec<f64>, block: &[usize]) -> Mode {
    let (mut gradient, mut steps, size) = (at.clone(), vec![1e-6; block.len()], block.len());
    let mut factor = Cholesky::identity(size);
    let (mut is_peak, mut level) = (false, None);
    for round in 0..if size > 30 { 60 } else { 200 } {
        let height = space.evaluate(&at, &mut gradient);
        let matrix = curvature(space, &at, block, &mut steps);
        level = Cholesky::of(&matrix, 0.0).err().map(|place| block[place]);
        let mut dampings = [0.0, 1e-10, 1e-7, 1e-4, 1e-2, 0.3, 3.0, 30.0, 1e3, 1e6, 1e12].into_iter();
        let Some(found) =
            dampings.find_map(|damping| Cholesky::of(&matrix, damping).ok()).filter(|_| height.is_finite())
        else {
            break;
        };
        factor = found;
        let mut step: Vec<f64> = block.iter().map(|&index| gradient[index]).collect();
        factor.solve_lower(&mut step);
        let gain: f64 = step.iter().map(|it| it * it).sum();
        factor.solve_upper(&mut step);
        let moved = |length: f64| {
            let mut moved = at.clone();
            block.iter().zip(&step).for_each(|(&index, step)| moved[index] += length * step);
            (space.ln_density(&moved), moved)
        };
        // On a scale that is in logs, a long leap can land on a plain with no slope to follow.
        let in_logs = block.iter().zip(&step).filter(|it| space.ranges[*it.0] != crate::math::Interval::REAL);
        let longest = 4.0 / in_logs.fold(1e-9, |most, it| it.1.abs().max(most));
        let lengths = (0..200).map(|halvings| longest.min(1.0) * 0.5_f64.powi(halvings));
        let rising = lengths
            .take_while(|length| length * gain > 1e-9)
            .map(|length| (length, moved(length)))
            .find(|it| it.1.0 > height);
        let Some((length, mut best)) = rising.filter(|_| gain > 1e-7) else {
            is_peak = level.is_none() && gain < 1e-2;
            if round == 0 { continue } else { break }
        };
        for longer in
            [2.0, 4.0, 8.0].map(|times| times * length).into_iter().filter(|&it| length == 1.0 && it < longest)
        {
            match moved(longer) {
                further if further.0 > best.0 => best = further,
                _ => break,
            }
        }
        at = best.1;
    }
    Mode { ln_density: space.ln_density(&at), at, block: block.into(), factor, is_peak, level }
}

/// The coordinates that have a peak with the others held still. A group's spread has none while its members are.
pub fn searchable(space: &Space) -> Vec<usize> {
    let (graph, variables) = (&space.graph, &space.graph.program.variables);
    let mut is_held = vec![false; variables.len()];
    for (place, variable) in variables.iter().enumerate().rev() {
        let is_member = variable.role == Role::Unknown && graph.is_dependent(place) && graph.dimension() > 2;
        // The centre of standardised members moves them all, and so is like any coefficient.
        let centre = variable
            .statement
            .arguments
            .first()
            .and_then(|it| it.bare_name())
            .filter(|_| graph.form.standardised.contains(&place));
        if is_member || (is_held[place] && variable.role == Role::Defined) {
            is_held[place] = true;
            variable
                .parents
                .iter()
                .filter(|&&it| Some(variables[it].name()) != centre)
                .for_each(|&parent| is_held[parent] = true);
        }
    }
    let mut free: Vec<usize> = (0..graph.dimension()).filter(|&index| !is_held[graph.variable_of(index)]).collect();
    if free.len() > MOST_IN_BLOCK {
        free.retain(|&index| graph.is_single(graph.variable_of(index)));
    }
    free.truncate(MOST_IN_BLOCK);
    free
}

/// The different modes that are reached from the middle of the prior and from this many draws, the heaviest first.
pub fn search(space: &Space, draws: usize) -> Vec<Mode> {
    let (block, mut random) = (searchable(space), Random::new(0, 0));
    let middle = space.position(&space.graph.start(None));
    let drawn = (0..200).map(|_| {
        let (draw, mut start) = (space.position(&space.graph.start(Some(&mut random))), middle.clone());
        block.iter().for_each(|&index| start[index] = draw[index]);
        if space.ln_density(&start).is_finite() { start } else { draw }
    });
    let starts = [middle.clone()].into_iter().chain(drawn).filter(|start| space.ln_density(start).is_finite());
    distinct(starts.take(1 + draws).map(|start| climb(space, start, &block)).collect())
}

/// Leaves out repeats, and those that hold next to none of the probability.
pub fn distinct(mut modes: Vec<Mode>) -> Vec<Mode> {
    let highest = modes.iter().fold(f64::NEG_INFINITY, |most, it| it.ln_density.max(most));
    if modes.iter().any(|it| it.is_peak && it.ln_density > highest - 0.5) {
        modes.retain(|it| it.is_peak);
        modes.sort_by(|a, b| b.ln_mass().total_cmp(&a.ln_mass()));
    } else {
        modes.sort_by(|a, b| b.ln_density.total_cmp(&a.ln_density));
        modes.truncate(1);
    }
    let mut kept: Vec<Mode> = Vec::new();
    for mode in modes {
        let is_apart = |other: &Mode| other.whitened(&mode.at).iter().any(|it| it.abs() > 1.0);
        if kept.iter().all(is_apart) && kept.first().is_none_or(|best| mode.ln_mass() > best.ln_mass() - 14.0) {
            kept.push(mode);
        }
    }
    kept
}

impl Mode {
    /// By Laplace's approximation.
    pub fn ln_mass(&self) -> f64 {
        let ln_widths = self.factor.diagonal().map(|entry| 0.5 * std::f64::consts::TAU.ln() - entry.ln());
        self.ln_density + ln_widths.sum::<f64>()
    }

    fn on_block(&self, values: &mut [f64], scratch: &mut Vec<f64>, change: fn(&Cholesky, &mut [f64])) {
        scratch.clear();
        scratch.extend(self.block.iter().map(|&index| values[index]));
        change(&self.factor, scratch);
        self.block.iter().zip(scratch).for_each(|(&index, value)| values[index] = *value);
    }

    /// From whitened coordinates to a position, in place.
    pub fn unwhiten(&self, values: &mut [f64], scratch: &mut Vec<f64>) {
        self.on_block(values, scratch, Cholesky::solve_upper);
        values.iter_mut().zip(&self.at).for_each(|(value, centre)| *value += centre);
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
