//! The unknowns that integrate out, once the outer ones are given.

use super::gaussian::Gaussian;
use crate::dist::DistRef;
use crate::language::Graph;
use crate::language::factors::Factor;
use crate::language::linear::Degree;
use crate::math::random::Random;

/// The log of an integral, and its relative error.
pub struct Area {
    pub ln: f64,
    pub error: f64,
}

/// Each `point` has the outer values in their places. Its other values do not matter.
pub trait Inner {
    /// The places of the graph's inputs that it integrates.
    fn inputs(&self) -> &[usize];

    /// About how many operations an `area` takes.
    fn cost(&self) -> usize;

    /// Of the product of the factors that those inputs are in.
    fn area(&self, point: &[f64]) -> Area;

    /// Gives each of these points, which have the same outer values, a draw of its own. The first takes its
    /// values from `shares`, as far as they go.
    fn draw(&self, points: &mut [Vec<f64>], shares: &[f64], random: &mut Random);

    /// How many shares a draw can use.
    fn shares(&self) -> usize {
        0
    }

    /// Of one coordinate, where it has a closed form.
    fn marginal(&self, point: &[f64], coordinate: usize) -> Option<DistRef>;

    /// Whether no integral is numerical.
    fn is_closed(&self) -> bool {
        true
    }

    fn as_gaussian(&self) -> Option<&Gaussian> {
        None
    }
}

/// The places of the inputs whose priors are among these factors, the longest first.
pub fn inputs_of(graph: &Graph, factors: &[usize]) -> Vec<usize> {
    let mut inputs: Vec<usize> = factors.iter().filter_map(|&place| graph.factors[place].input).collect();
    inputs.sort_by_key(|&input| std::cmp::Reverse(graph.coordinates_of(input).len()));
    inputs
}

/// Whether a factor has in it any of the inputs that these are the degrees in.
pub fn involves(factor: &Factor, degrees: &[Degree]) -> bool {
    factor.arguments.iter().chain([&factor.value]).any(|&node| degrees[node] != Degree::Free)
}
