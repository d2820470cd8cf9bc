//! Draws from the prior, weighted by the likelihood. It serves the first few rows of a model that is too large to
//! integrate, where a scale has a narrow neck at 0 that NUTS cannot enter.

use super::table::{highest, ln_sum};
use super::{Effort, Fit, Method, Points};
use crate::language::Graph;
use crate::math::random::Random;
use crate::progress::Progress;
use std::rc::Rc;

const BATCH: usize = 5000;
const MOST_BATCHES: usize = 80;
/// The effective size that is sought.
const AMPLE_SIZE: f64 = 4000.0;

/// `None` where too few of the draws carry the weight.
pub async fn sample(graph: &Rc<Graph>, seed: u64, effort: Effort, progress: &Progress) -> Option<Fit> {
    let is_rough = effort == Effort::Rough;
    let batches = if is_rough { 2 } else { MOST_BATCHES };
    let least_size = if is_rough { 10.0 } else { 400.0 };
    let outputs = graph.outputs_of_coordinates();
    let mut random = Random::new(seed, 0);
    let mut points = Vec::new();
    let mut ln_weights = Vec::new();
    let mut size = 0.0;
    for batch in 0..batches {
        for _ in 0..BATCH {
            let values = graph.draw(None, &mut random);
            let point: Vec<f64> = outputs.iter().map(|&output| values[output]).collect();
            ln_weights.push(graph.ln_likelihood(&point));
            points.push(point);
        }
        size = effective_size(&ln_weights);
        if size >= AMPLE_SIZE {
            break;
        }
        progress.report(batch, MOST_BATCHES).await;
    }
    if size.is_nan() || size < least_size {
        return None;
    }
    // No more draws are kept than they are worth.
    let kept = resample(&ln_weights, size.clamp(100.0, AMPLE_SIZE) as usize);
    let points = kept.into_iter().flat_map(|place| points[place].clone()).collect();
    Some(Fit { effort, ..Fit::new(graph, Method::Weighting, Points::Drawn(points)) })
}

/// Kish's (Σ w)² / Σ w².
pub fn effective_size(ln_weights: &[f64]) -> f64 {
    let top = highest(ln_weights);
    let weights: Vec<f64> = ln_weights.iter().map(|ln_weight| (ln_weight - top).exp()).collect();
    weights.iter().sum::<f64>().powi(2) / weights.iter().map(|weight| weight * weight).sum::<f64>()
}

/// Systematic resampling. Gives the places of about `count` equally likely draws.
pub fn resample(ln_weights: &[f64], count: usize) -> Vec<usize> {
    let ln_total = ln_sum(ln_weights);
    let mut places = Vec::with_capacity(count);
    let mut below = 0.5;
    for (place, ln_weight) in ln_weights.iter().enumerate() {
        let above = below + count as f64 * (ln_weight - ln_total).exp();
        places.extend((below as usize..above as usize).map(|_| place));
        below = above;
    }
    places
}
