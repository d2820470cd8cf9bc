//! Places from which to search for modes.

use super::exact::even_shares;
use super::modes::{self, Mode};
use super::space::Space;
use crate::dist::{Dist, Normal, Tail};
use crate::language::{Distribution, Graph};
use crate::math::random::Random;
use crate::math::{Interval, replaced};

/// Starts reach this many of the prior's sds to each side.
const REACH: f64 = 2.5;
/// In more dimensions, the first points of an even sequence lie along a diagonal.
const MOST_SEQUENCES: usize = 5;
/// A fit to a few rows has its scales this far below the prior's middle, in logs.
const LN_SHRINKING: f64 = 3.0;

/// Points that lie evenly across the whole prior, tails included.
pub fn across_the_prior(graph: &Graph) -> impl Iterator<Item = Vec<f64>> {
    let shares = even_shares(graph.dimension().min(MOST_SEQUENCES));
    (1..).map(move |index| {
        let mut evenly = shares(index).into_iter().cycle();
        let z = |even: f64| REACH * (2.0 * even - 1.0);
        graph.start(&mut || Normal { mean: 0.0, sd: 1.0 }.tail(Tail::Lower, evenly.next().map_or(0.0, z)))
    })
}

/// Under heavy-tailed errors, each set of rows that agree can have a mode. These are close fits to a few rows each.
pub fn from_subsets<'a>(space: &'a Space, middle: &'a [f64], block: &'a [usize]) -> impl Iterator<Item = Vec<f64>> {
    let graph = &space.graph;
    let is_heavy = |distribution| matches!(distribution, Distribution::Student | Distribution::Cauchy);
    let heavy = graph.factors.iter().filter(|factor| factor.input.is_none() && is_heavy(factor.distribution));
    let locations: Vec<usize> = block.iter().copied().filter(|&index| space.ranges[index] == Interval::REAL).collect();
    let mut start = middle.to_vec();
    for &index in block.iter().filter(|&&index| space.ranges[index] == Interval::POSITIVE) {
        start[index] -= LN_SHRINKING;
    }
    let has_heavy_tails = heavy.count() > 0 && !locations.is_empty();
    let mut random = Random::new(0, 0);
    std::iter::from_fn(move || {
        let subset = has_heavy_tails.then(|| graph.of_some_rows(locations.len() + 1, &mut random))?;
        Some(modes::climb(&Space::new(subset.into()), start.clone(), &locations).at)
    })
}

/// A mode with the sign of one coordinate changed, where the density is high again there after a dip at 0.
pub fn mirror_images<'a>(space: &'a Space, mode: &'a Mode) -> impl Iterator<Item = Vec<f64>> {
    let image = |&index: &usize| {
        let [halfway, image] = [0.0, -mode.at[index]].map(|value| replaced(&mode.at, index, &[value]));
        (space.ln_density(&image) > space.ln_density(&halfway)).then_some(image)
    };
    mode.block.iter().filter(|&&index| space.ranges[index] == Interval::REAL).filter_map(image)
}
