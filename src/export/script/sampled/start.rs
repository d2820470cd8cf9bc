//! The normal distribution that a script's sampler starts from and steps by, fitted to the page's draws.
//!
//! A point is centre + own × z + shared · z, for standard normal z. That is a Cholesky factor with only its first
//! columns and its diagonal, which suffices because the groups of a model are all but independent given the rest.

use super::Writer;
use crate::language::Distribution;
use crate::language::stan::freed;
use crate::math::{Interval, mean};
use crate::text::write::round_to;

const MOST_DRAWS: usize = 2000;
const MOST_SHARED: usize = 40;
/// Up to this many unknowns, the factor is whole.
const FEW: usize = 16;

pub struct Start {
    pub centre: Vec<f64>,
    pub own: Vec<f64>,
    /// Column after column.
    pub shared: Vec<f64>,
}

fn mean_product(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum::<f64>() / first.len() as f64
}

/// By Gram and Schmidt's method. `draws` has those of each coordinate.
fn fitted(draws: Vec<Vec<f64>>, columns: usize) -> Start {
    let count = draws.len();
    let mut start = Start { centre: Vec::new(), own: Vec::new(), shared: vec![0.0; count * columns] };
    let mut directions: Vec<Vec<f64>> = Vec::new();
    // The least share of its sd that any coordinate has left, given the earlier ones.
    let mut narrowest: f64 = 1.0;
    for (coordinate, values) in draws.into_iter().enumerate() {
        let centre = mean(&values);
        let mut residuals: Vec<f64> = values.iter().map(|value| value - centre).collect();
        let whole_sd = mean_product(&residuals, &residuals).sqrt();
        let mut slopes = Vec::new();
        for direction in &directions {
            let slope = mean_product(&residuals, direction);
            for (residual, along) in residuals.iter_mut().zip(direction) {
                *residual -= slope * along;
            }
            slopes.push(slope);
        }
        let left = mean_product(&residuals, &residuals).sqrt();
        let sd = if left.is_normal() { left } else { 1.0 };
        for (column, slope) in slopes.into_iter().enumerate() {
            start.shared[column * count + coordinate] = slope;
        }
        narrowest = narrowest.min(sd / whole_sd);
        start.centre.push(centre);
        start.own.push(sd);
        if coordinate < columns {
            directions.push(residuals.iter().map(|residual| residual / sd).collect());
        }
    }
    rounded(start, narrowest)
}

/// Short numbers are easier to read, but rounding must not take the sampler off a ridge: the narrower that is, the
/// more digits stay.
fn rounded(mut start: Start, narrowest: f64) -> Start {
    let steps: Vec<f64> = start.own.iter().map(|sd| sd * narrowest / 50.0).collect();
    for numbers in [&mut start.centre, &mut start.own, &mut start.shared] {
        for (number, &step) in numbers.iter_mut().zip(steps.iter().cycle()) {
            *number = round_to(*number, step);
        }
    }
    start
}

impl Writer<'_> {
    /// A draw of every output, as the `point` of the script's model.
    fn free_point(&self, draw: &[f64], outputs: &[usize], ranges: &[Interval]) -> Vec<f64> {
        let plain: Vec<f64> = outputs.iter().map(|&output| draw[output]).collect();
        let mut point = Vec::new();
        for coordinates in self.coordinates.chunk_by(|&a, &b| self.graph.variable_of(a) == self.graph.variable_of(b)) {
            let place = self.graph.variable_of(coordinates[0]);
            if !self.standardised.contains(&place) {
                point.extend(coordinates.iter().map(|&coordinate| freed(ranges[coordinate], plain[coordinate])));
                continue;
            }
            let arguments = self.graph.arguments_at(place, &plain, 0..coordinates.len());
            for (&coordinate, pair) in coordinates.iter().zip(arguments) {
                let value = plain[coordinate];
                point.push(match self.program.variables[place].distribution() {
                    Some(Distribution::Uniform) => freed(Interval::UNIT, (value - pair[0]) / (pair[1] - pair[0])),
                    Some(Distribution::LogNormal) => (value.ln() - pair[0]) / pair[1],
                    _ => (value - pair[0]) / pair[1],
                });
            }
        }
        point
    }

    /// `table` has the page's draws of every output.
    pub(super) fn start(&self, table: &[Vec<f64>]) -> Start {
        let outputs = self.graph.outputs_of_coordinates();
        let ranges = self.graph.ranges();
        let count = self.coordinates.len();
        let mut draws = vec![Vec::new(); count];
        for draw in table.iter().step_by(table.len().div_ceil(MOST_DRAWS).max(1)) {
            let point = self.free_point(draw, &outputs, &ranges);
            // A draw that was rounded onto an edge has no place on the whole line.
            if point.iter().all(|value| value.abs() < 1e100) {
                for (values, value) in draws.iter_mut().zip(point) {
                    values.push(value);
                }
            }
        }
        if draws[0].is_empty() {
            draws.fill(vec![0.0]);
        }
        let singles = self.coordinates.iter().filter(|&&coordinate| self.is_single(coordinate)).count();
        fitted(draws, if count <= FEW { count } else { singles.clamp(1, MOST_SHARED) })
    }
}
