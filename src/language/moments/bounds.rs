//! The tails of any cell, worked forwards from those of the unknowns.

use super::tails::{Dependence, Tails};
use crate::language::cell::{Cell, Cells};
use crate::language::graph::Input;
use crate::language::tape::{Op, Unary};
use crate::math::Interval;
use crate::text::expression::{Function, Operator};
use std::collections::BTreeMap;

/// Past this many, nothing is known of any further cell.
const MOST_CELLS: usize = 500_000;

/// What the data say of some cells, beyond what their priors do.
#[derive(Default)]
pub(super) struct Learnt {
    pub tails: BTreeMap<Cell, Tails>,
    /// Whether an improper prior is not accounted for. The other priors then promise nothing but their ranges.
    pub is_unsettled: bool,
}

#[derive(Clone, Copy)]
struct Found {
    tails: Tails,
    /// A bit for each of the model's independent parts that it depends on. Parts that share a bit count as one.
    parts: u64,
}

pub(super) struct Bounds<'a> {
    pub cells: &'a Cells<'a>,
    learnt: &'a Learnt,
    /// Of each variable.
    parts: Vec<usize>,
    found: BTreeMap<Cell, Found>,
}

impl<'a> Bounds<'a> {
    pub fn new(cells: &'a Cells<'a>, learnt: &'a Learnt) -> Self {
        Self { cells, learnt, parts: cells.graph.program.independent_parts(), found: BTreeMap::new() }
    }

    /// It keeps a stack of its own, since a formula may be thousands of steps deep.
    pub fn of(&mut self, wanted: Cell) -> Tails {
        let mut waiting = vec![wanted];
        while let Some(&cell) = waiting.last() {
            if self.found.contains_key(&cell) {
                waiting.pop();
                continue;
            }
            if self.found.len() > MOST_CELLS {
                return Tails::UNKNOWN;
            }
            let sources = match self.cells.input(cell) {
                Some(input) => input.arguments.iter().map(|&node| self.cells.at(node, cell.row)).collect(),
                None => self.cells.operands(cell),
            };
            let before = waiting.len();
            waiting.extend(sources.iter().filter(|source| !self.found.contains_key(source)));
            if waiting.len() == before {
                self.found.insert(cell, self.work_out(cell, &sources));
            }
        }
        self.found[&wanted].tails
    }

    fn work_out(&self, cell: Cell, sources: &[Cell]) -> Found {
        let given: Vec<Tails> = sources.iter().map(|source| self.found[source].tails).collect();
        let mut parts = sources.iter().fold(0, |all, source| all | self.found[source].parts);
        let own = if let Some(number) = self.cells.number(cell) {
            Tails::number(number)
        } else if let Some(input) = self.cells.input(cell) {
            parts |= 1 << (self.parts[input.variable] % 64);
            self.of_unknown(input, &given)
        } else {
            self.of_operation(cell, sources, &given)
        };
        let tails = self.learnt.tails.get(&cell).map_or(own, |&learnt| own.and(learnt));
        Found { tails, parts }
    }

    fn of_unknown(&self, input: &Input, arguments: &[Tails]) -> Tails {
        let graph = self.cells.graph;
        let mut tails = Tails::drawn(input.distribution, arguments);
        let variable = &graph.program.variables[input.variable];
        if variable.is_improper() {
            tails = Tails::UNKNOWN;
        } else if self.learnt.is_unsettled && !input.is_generated {
            tails = Tails::UNKNOWN.within(tails.range);
        } else if let Some(prior) = &variable.statement.shape {
            tails = Tails::of_prior(prior, variable.allowed);
        } else if arguments.is_empty() {
            tails = Tails { near_zero: 1.0, near_one: 1.0, ..Tails::UNKNOWN };
        } else if input.range != input.distribution.support() && graph.is_dependent(input.variable) {
            // Cutting a distribution whose centre moves can pile it against the cut, or leave only its far tail.
            tails = Tails::both_ways(tails.size());
        }
        tails.within(input.possible)
    }

    fn of_operation(&self, cell: Cell, sources: &[Cell], given: &[Tails]) -> Tails {
        let total = |sum: Tails, term: Tails| sum.plus(term, Dependence::Unknown);
        match (self.cells.op(cell), given) {
            (&Op::One(function, _), &[x]) => of_function(function, x),
            (Op::Two(Operator::Times, ..), &[x, _]) if sources[0] == sources[1] => x.to_the(2.0),
            (&Op::Two(operator, ..), &[a, b]) => {
                let shared = self.found[&sources[0]].parts & self.found[&sources[1]].parts;
                of_operator(operator, a, b, if shared == 0 { Dependence::Independent } else { Dependence::Unknown })
            }
            (Op::Compare(..), _) => Tails::UNKNOWN.within(Interval::UNIT),
            (Op::Choose(..), &[_, then, otherwise]) => then.either(otherwise),
            (Op::Sum(_), _) => given.iter().copied().fold(Tails::number(0.0), total),
            (Op::Dot(..), _) => {
                given.chunks(2).map(|pair| pair[0].times(pair[1], Dependence::Unknown)).fold(Tails::number(0.0), total)
            }
            _ => Tails::UNKNOWN,
        }
    }
}

fn of_function(function: Unary, x: Tails) -> Tails {
    match function {
        Unary::Plain(Function::Negative) => x.negative(),
        Unary::Plain(Function::Exp) => x.exp(),
        Unary::Plain(Function::Log) => x.ln(),
        Unary::Plain(Function::Sqrt) => x.to_the(0.5),
        Unary::Plain(Function::Abs) => x.abs(),
        Unary::Plain(Function::Sin | Function::Cos) => Tails::UNKNOWN.within(Interval::new(-1.0, 1.0)),
        Unary::InvLogit => x.inv_logit(),
        Unary::Ln1p => x.plus(Tails::number(1.0), Dependence::Independent).ln(),
        Unary::Softplus | Unary::LnGamma | Unary::LnStep => Tails::UNKNOWN,
    }
}

fn of_operator(operator: Operator, a: Tails, b: Tails, dependence: Dependence) -> Tails {
    match operator {
        Operator::Plus => a.plus(b, dependence),
        Operator::Minus => a.plus(b.negative(), dependence),
        Operator::Times => a.times(b, dependence),
        Operator::Over => a.times(b.reciprocal(), dependence),
        Operator::Max => a.max(b),
        Operator::Min => a.negative().max(b.negative()).negative(),
        Operator::Power if b.range.width() == 0.0 => a.to_the(b.range.low),
        Operator::Power if a.range.low >= 0.0 => b.times(a.ln(), dependence).exp(),
        Operator::Power => Tails::UNKNOWN,
    }
}
