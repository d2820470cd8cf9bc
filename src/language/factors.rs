//! A graph's density as a product with one factor for each `~` line, and the means to work out parts of it alone.

use super::density::{LogTerm, Totals, plan_of_sum};
use super::linear::{self, Degree};
use super::tape::{Node, Op, Tape};
use super::{Distribution, Graph};
use crate::dist::Pair;
use crate::math::random::Random;
use crate::text::expression::Operator;
use std::cell::RefMut;
use std::ops::Range;

/// What it costs to visit a node, in operations on single values.
const OVERHEAD_OF_A_NODE: usize = 8;

#[derive(Clone)]
pub(super) struct Factor {
    pub variable: usize,
    /// The input that it is the prior of. `None` for a likelihood.
    pub input: Option<usize>,
    pub distribution: Distribution,
    /// These have only the rows that are observed.
    pub value: Node,
    pub arguments: Vec<Node>,
    pub rows: usize,
    /// How many times it counts.
    pub weight: f64,
    /// Of its log, when counted once.
    pub terms: Vec<LogTerm>,
}

impl Factor {
    pub fn weighted_terms(&self) -> impl Iterator<Item = LogTerm> {
        self.terms.iter().map(|&term| LogTerm { factor: self.weight * term.factor, ..term })
    }
}

/// The log of some of the factors.
pub(super) struct TermSum {
    terms: Vec<LogTerm>,
    plan: Vec<Node>,
    pub cost: usize,
}

/// What gives one output: its own value, or the mean and sd of the normal that it is drawn from.
pub(super) struct Formula {
    nodes: Vec<Node>,
    offset: usize,
    plan: Vec<Node>,
}

/// About how many operations a plan takes.
pub(super) fn cost_of(tape: &Tape, plan: &[Node]) -> usize {
    plan.iter().map(|&node| tape.length(node) + OVERHEAD_OF_A_NODE).sum()
}

impl Graph {
    pub(super) fn cost_of(&self, plan: &[Node]) -> usize {
        cost_of(&self.tape.borrow(), plan)
    }

    pub(super) fn coordinates_of(&self, input: usize) -> Range<usize> {
        let first_from = |input: usize| self.coordinates.partition_point(|&(other, _)| other < input);
        first_from(input)..first_from(input + 1)
    }

    /// The coordinate that gives an output, if one does.
    pub fn coordinate_of(&self, output: usize) -> Option<usize> {
        let variable = self.outputs[output].variable;
        let input = self.inputs.iter().position(|input| input.variable == variable)?;
        let first = self.outputs.iter().position(|other| other.variable == variable)?;
        self.coordinates_of(input).nth(output - first)
    }

    /// Of each node, in the inputs at these places.
    pub(super) fn degrees_in(&self, inputs: &[usize]) -> Vec<Degree> {
        let nodes: Vec<Node> = inputs.iter().map(|&input| self.inputs[input].node).collect();
        linear::degrees(&self.tape.borrow(), &nodes)
    }

    /// The tape, with a plan worked out at a point.
    pub(super) fn evaluated(&self, plan: &[Node], point: &[f64]) -> RefMut<'_, Tape> {
        let mut tape = self.tape.borrow_mut();
        self.load(&mut tape, point);
        tape.forward(plan);
        tape
    }

    pub(super) fn sum_of<'a>(&self, factors: impl Iterator<Item = &'a Factor>) -> TermSum {
        let terms: Vec<LogTerm> = factors.flat_map(Factor::weighted_terms).collect();
        let plan = self.tape.borrow().plan(&terms.iter().map(|term| term.node).collect::<Vec<_>>());
        TermSum { terms, cost: self.cost_of(&plan), plan }
    }

    pub(super) fn sum_at(&self, sum: &TermSum, point: &[f64]) -> f64 {
        let tape = self.evaluated(&sum.plan, point);
        sum.terms.iter().map(|term| term.factor * tape.value(term.node)[0]).sum()
    }

    /// `None` where anything else about it is drawn once the coordinates are known.
    pub(super) fn formula_of(&self, output: usize) -> Option<Formula> {
        let output = &self.outputs[output];
        let generated = || self.inputs.iter().filter(|input| input.is_generated);
        let (nodes, offset) = match generated().find(|input| input.variable == output.variable) {
            Some(own) if own.is_normal() => {
                let first = self.outputs.iter().position(|other| other.variable == output.variable)?;
                let place = self.outputs[first..].iter().position(|other| other.element == output.element)?;
                (own.arguments.clone(), place)
            }
            _ => (vec![output.node], output.offset),
        };
        let plan = self.tape.borrow().plan(&nodes);
        generated().all(|input| !plan.contains(&input.node)).then_some(Formula { nodes, offset, plan })
    }

    /// The two coordinates that an output is the difference or the ratio of, if it is.
    pub(super) fn pair_of(&self, output: usize) -> Option<(Pair, [usize; 2])> {
        let tape = self.tape.borrow();
        let coordinate = |node: Node| {
            let (node, element) = match tape.op(node) {
                Op::Gather(all, rows) if rows.len() == 1 => (*all, rows[0]),
                _ => Some((node, 0)).filter(|_| tape.length(node) == 1)?,
            };
            self.coordinates_of(self.inputs.iter().position(|input| input.node == node)?).nth(element)
        };
        let (pair, a, b) = match *tape.op(self.outputs[output].node) {
            Op::Two(Operator::Minus, a, b) => (Pair::Difference, a, b),
            Op::Two(Operator::Over, a, b) => (Pair::Ratio, a, b),
            _ => return None,
        };
        Some((pair, [coordinate(a)?, coordinate(b)?]))
    }

    pub(super) fn values_of_formula(&self, formula: &Formula, point: &[f64]) -> Vec<f64> {
        self.evaluated(&formula.plan, point).values_at(&formula.nodes, formula.offset)
    }

    /// A graph whose density has at most this many rows of each observed column, picked at random. It keeps only enough
    /// of the priors to have a peak.
    pub(super) fn likelihood_of_some_rows(&self, count: usize, random: &mut Random) -> Self {
        const WEIGHT_OF_A_PRIOR: f64 = 1e-3;
        let mut graph = self.clone();
        let tape = graph.tape.get_mut();
        let mut terms = Vec::new();
        for factor in &self.factors {
            if factor.input.is_some() {
                terms.extend(
                    factor.terms.iter().map(|&term| LogTerm { factor: WEIGHT_OF_A_PRIOR * term.factor, ..term }),
                );
                continue;
            }
            if factor.rows <= count || self.is_in_sum(factor.variable) {
                terms.extend(factor.weighted_terms());
                continue;
            }
            let rows: Vec<usize> = (0..count).map(|_| (random.uniform() * factor.rows as f64) as usize).collect();
            let nodes = tape.at_rows(&[&[factor.value], &factor.arguments[..]].concat(), factor.rows, &rows);
            terms.extend(factor.distribution.ln_density(tape, nodes[0], &nodes[1..], Totals::Over(count)));
        }
        graph.plans.ln_density = plan_of_sum(tape, &terms);
        graph
    }
}
