//! Places from which to search for modes.

use super::exact::even_shares;
use super::modes::{self, Mode};
use super::space::Space;
use crate::dist::{Dist, Normal, Tail};
use crate::language::summed::Swap;
use crate::language::{Distribution, Graph};
use crate::math::random::Random;
use crate::math::{Interval, replaced, sorted_distinct};
use crate::mcmc::unconstrain;

/// Starts reach this many of the prior's sds to each side.
const REACH: f64 = 2.5;
/// In more dimensions, the first points of an even sequence lie along a diagonal.
const MOST_SEQUENCES: usize = 5;
/// A fit to a few rows has its scales this far below the prior's middle, in logs.
const LN_SHRINKING: f64 = 3.0;
/// The likelihood's peak is looked for on no more rows than this.
const MOST_ROWS_FITTED: usize = 2000;

/// Φ(z).
fn below(z: f64) -> f64 {
    Normal { mean: 0.0, sd: 1.0 }.tail(Tail::Lower, z)
}

/// Points that lie evenly across the whole prior, tails included.
pub fn across_the_prior(graph: &Graph) -> impl Iterator<Item = Vec<f64>> {
    let shares = even_shares(graph.dimension().min(MOST_SEQUENCES));
    (1..).map(move |index| {
        let mut evenly = shares(index).into_iter().cycle();
        graph.start(&mut || below(evenly.next().map_or(0.0, |even| REACH * (2.0 * even - 1.0))))
    })
}

/// The peak of the likelihood, where a prior that the data dispute has a second mode. Under heavy-tailed errors each
/// set of rows that agree can have one too, so close fits to a few rows each follow it.
pub fn from_the_rows<'a>(space: &'a Space, middle: &'a [f64], block: &'a [usize]) -> impl Iterator<Item = Vec<f64>> {
    let graph = &space.graph;
    let is_heavy = |distribution| matches!(distribution, Distribution::Student | Distribution::Cauchy);
    let has_heavy_tails = graph.factors.iter().any(|factor| factor.input.is_none() && is_heavy(factor.distribution));
    let locations: Vec<usize> = block.iter().copied().filter(|&index| space.ranges[index] == Interval::REAL).collect();
    let mut shrunk = middle.to_vec();
    for &index in block.iter().filter(|&&index| space.ranges[index] == Interval::POSITIVE) {
        shrunk[index] -= LN_SHRINKING;
    }
    let mut random = Random::new(0, 0);
    let mut fit_to = move |rows: usize, start: &[f64], free: &[usize]| {
        let likelihood = graph.likelihood_of_some_rows(rows, &mut random);
        modes::climb(&Space::new(likelihood.into()), start.into(), free).at
    };
    (0..).map_while(move |index| match index {
        0 => Some(fit_to(MOST_ROWS_FITTED, middle, block)),
        _ => (has_heavy_tails && !locations.is_empty()).then(|| fit_to(locations.len() + 1, &shrunk, &locations)),
    })
}

/// The other humps that are passed as each coordinate alone crosses its prior from a mode, the highest first. They come
/// of a prior with gaps, or of a formula such as a sine.
pub fn along_the_axes(space: &Space, mode: &Mode) -> Vec<Vec<f64>> {
    const STRETCHES: usize = 16;
    const MOST_IN_A_STRETCH: usize = 25;
    const MOST_WORK: usize = 2_000_000;
    let graph = &space.graph;
    let in_a_stretch = (MOST_WORK / (graph.cost * mode.block.len().max(1) * STRETCHES)).min(MOST_IN_A_STRETCH);
    if in_a_stretch == 0 {
        return Vec::new();
    }
    let shares = Interval::around(0.0, 3.0).grid(STRETCHES).map(below);
    let ends: Vec<Vec<f64>> = shares.map(|share| graph.start(&mut || share)).collect();
    let mut humps: Vec<(f64, Vec<f64>)> = Vec::new();
    for &index in &mode.block {
        let between = |ends: &[Vec<f64>]| Interval::new(ends[0][index], ends[1][index]).grid(in_a_stretch).skip(1);
        let places = ends.windows(2).flat_map(between).map(|x| unconstrain(space.ranges[index], x));
        let places = sorted_distinct(places.chain([mode.at[index]]).collect());
        let position = |place: f64| replaced(&mode.at, index, &[place]);
        let heights: Vec<f64> = places.iter().map(|&place| space.ln_density(&position(place))).collect();
        for (at, (&place, &height)) in places.iter().zip(&heights).enumerate() {
            let is_above = |other: usize| heights.get(other).is_none_or(|&other| height > other);
            if place != mode.at[index] && height.is_finite() && is_above(at.wrapping_sub(1)) && is_above(at + 1) {
                humps.push((height, position(place)));
            }
        }
    }
    humps.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    humps.into_iter().map(|(_, position)| position).collect()
}

/// A mode with the sign of one coordinate changed, where the density is high again there after a dip at 0.
pub fn mirror_images<'a>(space: &'a Space, mode: &'a Mode) -> impl Iterator<Item = Vec<f64>> {
    let image = |&index: &usize| {
        let [halfway, image] = [0.0, -mode.at[index]].map(|value| replaced(&mode.at, index, &[value]));
        (space.ln_density(&image) > space.ln_density(&halfway)).then_some(image)
    };
    mode.block.iter().filter(|&&index| space.ranges[index] == Interval::REAL).filter_map(image)
}

/// A mode of a mixture with its components in each other's places.
pub fn with_labels_swapped(space: &Space, mode: &Mode) -> Option<Vec<f64>> {
    let swap = Swap::of(&space.graph)?;
    Some(space.position(&swap.image(&space.graph, &space.constrained(&mode.at))))
}
