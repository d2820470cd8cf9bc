//! Draws from the prior, weighted by the likelihood. It serves the first few rows, which a line can fit exactly: σ
//! then has a narrow neck at 0 that NUTS cannot enter.

use super::{Effort, Fit, Method, Points};
use crate::language::Graph;
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::progress::Progress;
use std::rc::Rc;

const BATCH: usize = 5000;
const MOST_BATCHES: usize = 80;
/// The effective size that is sought.
const AMPLE_SIZE: f64 = 4000.0;

struct Weighted {
    point: Vec<f64>,
    ln_weight: f64,
}

/// `None` where too few of the draws carry the weight.
pub async fn sample(graph: &Rc<Graph>, seed: u64, effort: Effort, progress: &Progress) -> Option<Fit> {
    let is_rough = effort == Effort::Rough;
    let batches = if is_rough { 2 } else { MOST_BATCHES };
    let least_size = if is_rough { 10.0 } else { 400.0 };
    let outputs = graph.outputs_of_coordinates();
    let mut random = Random::new(seed, 0);
    let mut draws = Vec::new();
    let mut ln_total = f64::NEG_INFINITY;
    let mut ln_total_of_squares = f64::NEG_INFINITY;
    let mut effective_size = 0.0;
    for batch in 0..batches {
        for _ in 0..BATCH {
            let values = graph.draw(None, &mut random);
            let point: Vec<f64> = outputs.iter().map(|&output| values[output]).collect();
            let ln_weight = graph.ln_likelihood(&point);
            ln_total = ln_add(ln_total, ln_weight);
            ln_total_of_squares = ln_add(ln_total_of_squares, 2.0 * ln_weight);
            draws.push(Weighted { point, ln_weight });
        }
        // Kish's (Σ w)² / Σ w².
        effective_size = (2.0 * ln_total - ln_total_of_squares).exp();
        if effective_size >= AMPLE_SIZE {
            break;
        }
        progress.report(batch, MOST_BATCHES).await;
    }
    if effective_size.is_nan() || effective_size < least_size {
        return None;
    }
    // No more draws are kept than they are worth.
    let points = resample(&draws, ln_total, effective_size.clamp(100.0, AMPLE_SIZE).floor());
    Some(Fit { effort, ..Fit::new(graph, Method::Weighting, Points::Drawn(points)) })
}

/// Systematic resampling. Gives `count` equally likely points, one after another.
fn resample(draws: &[Weighted], ln_total: f64, count: f64) -> Vec<f64> {
    let mut points = Vec::new();
    let mut below = 0.5;
    for draw in draws {
        let above = below + count * (draw.ln_weight - ln_total).exp();
        for _ in below as usize..above as usize {
            points.extend(&draw.point);
        }
        below = above;
    }
    points
}
