//! Cut points, which are in ascending order. A sampler moves in the first of them and the logs of the gaps.

use super::Variable;
use super::builder::Builder;
use super::density::LogTerm;
use super::graph::Input;
use super::tape::{Node, Op, Tape, Unary};
use crate::math::Interval;
use crate::text::expression::{Function, Operator};
use statrs::function::factorial::ln_factorial;

/// The coordinate of one cut point, given the one before it.
pub(super) fn ln_gap(value: f64, before: Option<f64>) -> f64 {
    before.map_or(value, |before| (value - before).ln())
}

/// Each element with all those before it added.
fn running_totals(tape: &mut Tape, steps: Node) -> Node {
    let count = tape.length(steps);
    let (totals, terms): (Vec<usize>, Vec<usize>) =
        (0..count).flat_map(|total| (0..=total).map(move |term| (total, term))).unzip();
    let terms = tape.gather(steps, &terms);
    tape.scatter(terms, &totals.into(), count)
}

impl Builder<'_> {
    /// That of independent values that have been sorted, which is n! times their own.
    pub(super) fn ln_ordered_prior(
        &mut self,
        variable: &Variable,
        input: &mut Input,
        is_in_gaps: bool,
    ) -> Vec<LogTerm> {
        let tape = &mut self.tape;
        let count = tape.length(input.node);
        let mut nodes = vec![tape.constant(&[ln_factorial(count as u64)])];
        let mut rising = Vec::new();
        if is_in_gaps {
            let is_gap = tape.constant(&(0..count).map(|element| f64::from(element > 0)).collect::<Vec<_>>());
            let ln_gaps = tape.two(Operator::Times, is_gap, input.node);
            let gaps = tape.one(Unary::Plain(Function::Exp), ln_gaps);
            let steps = tape.row_by_row(Op::Choose(is_gap, gaps, input.node));
            input.value = running_totals(tape, steps);
            input.possible = Interval::REAL;
            // The Jacobian.
            nodes.push(tape.sum(ln_gaps, count));
            let [low, high] = [input.range.low, input.range.high].map(|end| tape.constant(&[end]));
            rising.extend([[low, input.value], [input.value, high]]);
        } else {
            rising.push([0, 1].map(|first| tape.gather(input.node, &Vec::from_iter(first..first + count - 1))));
        }
        for [lower, higher] in rising {
            let gap = tape.two(Operator::Minus, higher, lower);
            let walls = tape.one(Unary::LnStep, gap);
            nodes.push(tape.sum(walls, tape.length(walls)));
        }
        let of_each = self.ln_prior(variable, &Input { node: input.value, ..input.clone() });
        nodes.into_iter().map(|node| LogTerm { factor: 1.0, node }).chain(of_each).collect()
    }
}
