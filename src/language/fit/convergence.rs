//! Whether the chains have converged, and what to tell the user if they have not.

use super::{IMPOSSIBLE, improper};
use crate::language::summed::Swap;
use crate::language::{Graph, Program, Role};
use crate::math::{mean, sum_of_squares};
use crate::mcmc::{Diagnostics, Doubt};
use crate::text::expression::{self, Item};
use crate::text::write;

/// Single unknowns are always checked, if they are among this many first coordinates.
const ALWAYS_CHECKED: usize = 40;
/// Of the other coordinates, this many are checked for each quick measure.
const WORST_CHECKED: usize = 2;

/// The diagnostics of the outputs that were checked, by their places.
#[derive(Default)]
pub struct Checks(pub Vec<(usize, Diagnostics)>);

/// Two quick measures of how badly a coordinate mixes. Larger is worse.
struct Mixing {
    coordinate: usize,
    /// How far the halves of the chains are apart.
    disagreement: f64,
    /// How little the chains move in a step.
    stickiness: f64,
}

impl Mixing {
    fn of(coordinate: usize, draws: &[f64], chain_length: usize) -> Self {
        let total = sum_of_squares(draws);
        let means_of_halves: Vec<f64> = draws.chunks(chain_length / 2).map(mean).collect();
        let squared_steps: f64 = draws.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
        Self { coordinate, disagreement: sum_of_squares(&means_of_halves) / total, stickiness: total / squared_steps }
    }
}

/// Removes the worst by one measure, and gives their coordinates.
fn take_worst(mixings: &mut Vec<Mixing>, measure: fn(&Mixing) -> f64) -> Vec<usize> {
    mixings.sort_by(|a, b| measure(a).abs().total_cmp(&measure(b).abs()));
    mixings.drain(mixings.len().saturating_sub(WORST_CHECKED)..).map(|mixing| mixing.coordinate).collect()
}

fn least_ess(diagnostics: &Diagnostics) -> f64 {
    diagnostics.bulk_ess.min(diagnostics.tail_ess)
}

/// A continuous unknown that stands in a comparison, as a change point does.
fn compared_unknown(program: &Program) -> Option<&str> {
    let mut compared = None;
    for argument in program.variables.iter().flat_map(|variable| &variable.statement.arguments) {
        let unknown_within = |item: &Item, _, operands: Vec<Option<usize>>| {
            let is_continuous = |&place: &usize| {
                program.variables[place].role == Role::Unknown && !program.variables[place].is_discrete()
            };
            let own = if let Item::Name(name, _) = item { program.place(name).filter(is_continuous) } else { None };
            let found = own.or(operands.into_iter().flatten().next());
            compared = compared.or(found.filter(|_| matches!(item, Item::Compare(_))));
            Ok::<_, ()>(found)
        };
        expression::fold(&argument.expression, unknown_within).ok();
    }
    compared.map(|place| program.variables[place].name())
}

impl Checks {
    /// Checks the single unknowns, and those others that look worst. Each chain holds `length` plain points in a row.
    pub fn of(plain: &Graph, chains: &[&[f64]], length: usize, divergences: usize) -> Self {
        let dimension = plain.dimension();
        let draws = |coordinate: usize| -> Vec<f64> {
            let values = chains.iter().flat_map(|points| points.iter().skip(coordinate).step_by(dimension));
            values.map(|value| value.clamp(-1e100, 1e100)).collect()
        };
        let mut checked = Vec::new();
        let mut others = Vec::new();
        for coordinate in 0..dimension {
            if coordinate < ALWAYS_CHECKED && plain.is_single(plain.variable_of(coordinate)) {
                checked.push(coordinate);
            } else {
                others.push(Mixing::of(coordinate, &draws(coordinate), length));
            }
        }
        checked.extend(take_worst(&mut others, |mixing| mixing.disagreement));
        checked.extend(take_worst(&mut others, |mixing| mixing.stickiness));
        let outputs = plain.outputs_of_coordinates();
        let check = |coordinate: usize| (outputs[coordinate], Diagnostics::of(&draws(coordinate), length, divergences));
        Self(checked.into_iter().map(check).collect())
    }

    pub fn doubt(&self) -> Option<Doubt> {
        let all: Vec<Diagnostics> = self.0.iter().map(|&(_, diagnostics)| diagnostics).collect();
        Diagnostics::doubt(&all)
    }

    pub fn has_r_hat_above(&self, limit: f64) -> bool {
        self.0.iter().any(|(_, diagnostics)| diagnostics.r_hat > limit)
    }

    /// Why there is no answer, and what to try.
    pub fn refusal(&self, graph: &Graph) -> String {
        let badness = |diagnostics: &Diagnostics| diagnostics.r_hat.min(9.0) + 1.0 / least_ess(diagnostics).max(1.0);
        let Some((output, worst)) = self.0.iter().max_by(|(_, a), (_, b)| badness(a).total_cmp(&badness(b))) else {
            return IMPOSSIBLE.into();
        };
        if let Some(swap) = Swap::of(graph) {
            return format!("The chains cannot agree, so there is no answer. {}", swap.in_words(graph));
        }
        let name = &graph.outputs[*output].key;
        let finding = if worst.r_hat >= 1.05 {
            let r_hat = write::significant(worst.r_hat.min(99.0), 3);
            format!(
                "the chains disagree about {name} (R-hat {r_hat}). It may have two peaks, or trade off with another unknown"
            )
        } else if let Some(Doubt::Divergences(count)) = self.doubt() {
            let steps = write::count_of(count as f64, "step", "steps");
            format!("{steps} diverged, and {name} was the hardest to explore")
        } else {
            let effective = write::given(least_ess(worst).round());
            format!("the draws of {name} are worth only {effective} independent ones")
        };
        let advice = match (improper(graph), compared_unknown(&graph.program)) {
            (Some(open), _) => format!("The posterior may be improper: try a proper prior on {open}"),
            (None, Some(compared)) => format!(
                "The density jumps as {compared} moves. Make it a whole number, with discrete_uniform, and it is summed out"
            ),
            (None, None) => format!("Try a firmer prior on {name}, or a model with fewer unknowns"),
        };
        format!("The sampler did not converge, so there is no answer: {finding}. {advice}.")
    }
}
