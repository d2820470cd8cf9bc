//! Draws from the prior, weighted by the likelihood. It serves the first few rows, which a line can fit exactly: σ
//! then has a narrow neck at 0 that NUTS cannot enter.

use super::{Fit, Method, Points};
use crate::language::Graph;
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::progress::Progress;
use std::rc::Rc;

const BATCH: usize = 5000;
const MOST_BATCHES: usize = 80;
/// The effective size that is sought, and the least that will do.
const SIZES: [f64; 2] = [4000.0, 400.0];

/// `None` where too few of the draws carry the weight.
pub async fn sample(graph: &Rc<Graph>, seed: u64, is_rough: bool, progress: &Progress) -> Option<Fit> {
    let (mut random, outputs) = (Random::new(seed, 0), graph.outputs_of_coordinates());
    let (mut draws, mut sums, mut effective) = (Vec::new(), [f64::NEG_INFINITY; 2], 0.0);
    for batch in 0..if is_rough { 2 } else { MOST_BATCHES } {
        for _ in 0..BATCH {
            let values = graph.draw(None, &mut random);
            let point: Vec<f64> = outputs.iter().map(|&it| values[it]).collect();
            let ln_weight = graph.ln_likelihood(&point);
            sums = [ln_add(sums[0], ln_weight), ln_add(sums[1], 2.0 * ln_weight)];
            draws.push((ln_weight, point));
        }
        // Kish's (Σ w)² / Σ w².
        effective = (2.0 * sums[0] - sums[1]).exp();
        if effective >= SIZES[0] {
            break;
        }
        progress.report(batch, MOST_BATCHES).await;
    }
    (effective >= if is_rough { 10.0 } else { SIZES[1] }).then_some(())?;
    // Systematic resampling, to no more draws than they are worth.
    let (count, mut below, mut points) = (effective.clamp(100.0, SIZES[0]).floor(), 0.5_f64, Vec::new());
    for (ln_weight, point) in draws {
        let above = below + count * (ln_weight - sums[0]).exp();
        (below as usize..above as usize).for_each(|_| points.extend(&point));
        below = above;
    }
    Some(Fit { is_provisional: is_rough, ..Fit::new(graph, Method::Weighting, Points::Drawn(points)) })
}
