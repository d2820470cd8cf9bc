//! The last few fits. One serves again for the same model, and in a drag its draws serve for other priors.

use super::weighted::{effective_size, resample};
use super::{Effort, Fit, Method, Points};
use crate::language::{Graph, Role};
use crate::math::pareto;
use std::cell::RefCell;
use std::rc::Rc;

/// Enough for a prior and its three rivals, each with a rough fit beside its full one.
const MOST_KEPT: usize = 8;
/// The most outputs among all that are kept, since each has thousands of draws.
const MOST_OUTPUTS: usize = 1200;
const MOST_WEIGHED: usize = 4000;
const RESAMPLED: usize = 500;
const LEAST_EFFECTIVE: f64 = 150.0;

struct Kept {
    seed: u64,
    fit: Rc<Fit>,
}

/// The newest first.
#[derive(Default)]
pub struct Recent(RefCell<Vec<Kept>>);

/// The variables whose priors differ. `None` where anything else does.
fn changed_priors(old: &Graph, new: &Graph) -> Option<Vec<usize>> {
    let [before, after] = [old, new].map(|graph| &graph.program);
    let is_same_bits = |a: &[f64], b: &[f64]| a.iter().map(|x| x.to_bits()).eq(b.iter().map(|x| x.to_bits()));
    let has_same_data = old.form == new.form
        && before.left_out == after.left_out
        && before.weight == after.weight
        && before.columns.keys().eq(after.columns.keys())
        && before.columns.values().zip(after.columns.values()).all(|(a, b)| is_same_bits(&a.values, &b.values))
        && old.outputs.iter().map(|output| &output.key).eq(new.outputs.iter().map(|output| &output.key));
    if !has_same_data || before.variables.len() != after.variables.len() {
        return None;
    }
    let mut changed = Vec::new();
    for (place, (a, b)) in before.variables.iter().zip(&after.variables).enumerate() {
        if before.text[a.statement.span.clone()] == after.text[b.statement.span.clone()] {
            continue;
        }
        if a.name() != b.name() || a.role != Role::Unknown || b.role != Role::Unknown {
            return None;
        }
        changed.push(place);
    }
    Some(changed)
}

/// An earlier fit's draws, weighted by the new priors over the old. `None` where too few of them carry the weight.
fn reweighted(earlier: &Fit, graph: &Rc<Graph>) -> Option<Fit> {
    let old = &earlier.graph;
    let changed = changed_priors(old, graph)?;
    if changed.iter().any(|&variable| graph.is_in_sum(variable)) {
        return None;
    }
    // There are no draws where the old prior had no weight.
    if graph.ranges().iter().zip(old.ranges()).any(|(new, old)| new.within(old) != *new) {
        return None;
    }
    let [before, after] = [old, graph]
        .map(|graph| graph.sum_of(graph.factors.iter().filter(|factor| changed.contains(&factor.variable))));
    let outputs = graph.outputs_of_coordinates();
    let ranges = graph.ranges();
    let all = earlier.table.get().map_or_else(|| earlier.few_rows(), Vec::as_slice);
    let table = &all[..all.len().min(MOST_WEIGHED)];
    let mut point = vec![0.0; outputs.len()];
    let mut ln_weight = |row: &Vec<f64>| {
        for (value, &output) in point.iter_mut().zip(&outputs) {
            *value = row[output];
        }
        let is_possible = ranges.iter().zip(&point).all(|(range, &value)| range.contains(value));
        if is_possible { graph.sum_at(&after, &point) - old.sum_at(&before, &point) } else { f64::NEG_INFINITY }
    };
    let mut ln_weights: Vec<f64> = table.iter().map(&mut ln_weight).collect();
    if pareto::smooth(&mut ln_weights) > pareto::MOST_SHAPE || effective_size(&ln_weights) < LEAST_EFFECTIVE {
        return None;
    }
    let rows = resample(&ln_weights, RESAMPLED).into_iter().map(|place| table[place].clone()).collect::<Vec<_>>();
    let fit = Fit::new(graph, Method::Reweighting, Points::Drawn(Vec::new()));
    Some(Fit { effort: Effort::Rough, few_rows: rows.into(), ..fit })
}

impl Recent {
    /// A full fit serves for a rough one.
    pub(super) fn of_same(&self, graph: &Graph, seed: u64, effort: Effort) -> Option<Rc<Fit>> {
        let serves = |kept: &Kept| {
            kept.seed == seed
                && (effort == Effort::Rough || !kept.fit.is_rough())
                && kept.fit.graph.program.text == graph.program.text
                && changed_priors(&kept.fit.graph, graph).is_some()
        };
        let mut all = self.0.borrow_mut();
        let place = all.iter().position(serves)?;
        all[..=place].rotate_right(1);
        Some(all[0].fit.clone())
    }

    pub(super) fn reweighted(&self, graph: &Rc<Graph>) -> Option<Fit> {
        let mut all = self.0.borrow_mut();
        let (place, fit) =
            all.iter().enumerate().find_map(|(place, kept)| Some((place, reweighted(&kept.fit, graph)?)))?;
        all[..=place].rotate_right(1);
        Some(fit)
    }

    pub(super) fn keep(&self, seed: u64, fit: &Rc<Fit>) {
        // Neither has draws that are spread as the posterior's own would be.
        if matches!(fit.method, Method::Reweighting | Method::Laplace) {
            return;
        }
        let mut all = self.0.borrow_mut();
        all.insert(0, Kept { seed, fit: fit.clone() });
        all.truncate((MOST_OUTPUTS / fit.graph.outputs.len().max(1)).clamp(1, MOST_KEPT));
    }
}
