//! Single values on a graph's tape, and the form that each has: a weighted sum, a power, a whole number.

use super::graph::{Graph, Input};
use super::tape::{Node, Op, Tape, Unary};
use super::{Distribution, Output};
use crate::math::Interval;
use crate::text::expression::{Function, Operator};
use std::cell::Ref;
use std::collections::{BTreeMap, BTreeSet};

/// One row of one node. A cell comes after all those that it is worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub node: Node,
    pub row: usize,
}

/// The values that a quantity can take.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Values {
    Whole,
    /// Separate values that need not be whole, such as a count over 10.
    Separate,
    Continuous,
}

/// A positive number times `base` to the power of `exponent`.
#[derive(Clone, Copy)]
pub(super) struct Power {
    pub base: Cell,
    pub exponent: f64,
}

pub(super) struct Term {
    pub cell: Cell,
    pub weight: f64,
    /// Where the term is the departure of one member of a group from the group's mean: the sd of that.
    pub sd: Option<Cell>,
}

#[derive(Default)]
pub(super) struct WeightedSum {
    pub offset: f64,
    pub terms: Vec<Term>,
}

pub(super) struct Cells<'a> {
    pub graph: &'a Graph,
    tape: Ref<'a, Tape>,
}

impl<'a> Cells<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        Self { graph, tape: graph.tape.borrow() }
    }

    /// The cell that a value was first worked out in, before any copying from row to row.
    pub fn at(&self, mut node: Node, mut row: usize) -> Cell {
        loop {
            row = row.min(self.tape.length(node) - 1);
            (node, row) = match self.tape.op(node) {
                Op::Gather(source, rows) => (*source, rows[row]),
                Op::Fill(base, values, rows) => rows.binary_search(&row).map_or((*base, row), |place| (*values, place)),
                _ => return Cell { node, row },
            };
        }
    }

    pub fn of_output(&self, output: &Output) -> Cell {
        self.at(output.node, output.offset)
    }

    /// Those of a variable's distribution, in one row.
    pub fn arguments(&self, variable: usize, row: usize) -> Vec<Cell> {
        self.graph.arguments_of(variable).iter().map(|&node| self.at(node, row)).collect()
    }

    /// One for each element of an unknown.
    pub fn elements(&self, input: &Input) -> impl Iterator<Item = Cell> + use<> {
        let node = input.node;
        (0..self.tape.length(node)).map(move |row| Cell { node, row })
    }

    pub fn op(&self, cell: Cell) -> &Op {
        self.tape.op(cell.node)
    }

    /// Its value, where the data alone settle that.
    pub fn number(&self, cell: Cell) -> Option<f64> {
        self.tape.is_constant(cell.node).then(|| self.tape.value_at(cell.node, cell.row))
    }

    /// The unknown that it is an element of.
    pub fn input(&self, cell: Cell) -> Option<&'a Input> {
        let inputs = &self.graph.inputs;
        inputs.binary_search_by_key(&cell.node, |input| input.node).ok().map(|place| &inputs[place])
    }

    /// Those of an operation that goes row by row. A total has none.
    fn operands_in_row(&self, cell: Cell) -> Vec<Cell> {
        match *self.op(cell) {
            Op::One(_, a) => vec![self.at(a, cell.row)],
            Op::Two(_, a, b) | Op::Compare(_, a, b) => vec![self.at(a, cell.row), self.at(b, cell.row)],
            Op::Choose(condition, then, otherwise) => {
                [condition, then, otherwise].map(|node| self.at(node, cell.row)).into()
            }
            _ => Vec::new(),
        }
    }

    /// Those of a sum of products come in pairs.
    pub fn operands(&self, cell: Cell) -> Vec<Cell> {
        let rows = |node: Node| 0..self.tape.length(node);
        match *self.op(cell) {
            Op::Sum(a) => rows(a).map(|row| self.at(a, row)).collect(),
            Op::Dot(a, b) => rows(a).flat_map(|row| [self.at(a, row), self.at(b, row)]).collect(),
            _ => self.operands_in_row(cell),
        }
    }

    /// The x of a cell that is `function`(x).
    pub fn inside(&self, cell: Cell, function: Unary) -> Option<Cell> {
        match *self.op(cell) {
            Op::One(own, inner) if own == function => Some(self.at(inner, cell.row)),
            _ => None,
        }
    }

    pub fn as_power(&self, cell: Cell) -> Power {
        let is_positive = |cell: Cell| self.number(cell).is_some_and(|number| number > 0.0);
        let mut power = Power { base: cell, exponent: 1.0 };
        loop {
            let (base, factor) = match (self.op(power.base), &self.operands_in_row(power.base)[..]) {
                (Op::One(Unary::Plain(Function::Sqrt), _), &[a]) => (a, 0.5),
                (Op::Two(Operator::Times, ..), &[a, b]) if a == b => (a, 2.0),
                (Op::Two(Operator::Times | Operator::Over, ..), &[a, b]) if is_positive(b) => (a, 1.0),
                (Op::Two(Operator::Times, ..), &[a, b]) if is_positive(a) => (b, 1.0),
                (Op::Two(Operator::Over, ..), &[a, b]) if is_positive(a) => (b, -1.0),
                (Op::Two(Operator::Power, ..), &[a, b]) => match self.number(b) {
                    Some(exponent) if exponent != 0.0 => (a, exponent),
                    _ => return power,
                },
                _ => return power,
            };
            power = Power { base, exponent: power.exponent * factor };
        }
    }

    /// Of an unknown whose distribution is a normal that is not cut.
    fn mean_and_sd(&self, cell: Cell) -> Option<[Cell; 2]> {
        let input = self
            .input(cell)
            .filter(|input| input.distribution == Distribution::Normal && input.range == Interval::REAL)?;
        Some([self.at(input.arguments[0], cell.row), self.at(input.arguments[1], cell.row)])
    }

    /// Whether it is the z of `tau * z[group]`.
    fn is_standard_member(&self, cell: Cell) -> bool {
        let is_fixed = |arguments: [Cell; 2]| arguments.iter().all(|&argument| self.number(argument).is_some());
        self.tape.length(cell.node) > 1 && self.mean_and_sd(cell).is_some_and(is_fixed)
    }

    /// A member of a normal group is opened into the group's mean and its own departure from that.
    pub fn as_weighted_sum(&self, cell: Cell) -> WeightedSum {
        let mut sum = WeightedSum::default();
        let mut waiting = BTreeMap::from([(cell, 1.0)]);
        while let Some((cell, weight)) = waiting.pop_last() {
            let mut pass_on = |cell: Cell, factor: f64| *waiting.entry(cell).or_insert(0.0) += factor * weight;
            let mut keep = |cell: Cell, sd: Option<Cell>| sum.terms.push(Term { cell, weight, sd });
            if weight == 0.0 {
                continue;
            }
            if let Some(number) = self.number(cell) {
                sum.offset += weight * number;
                continue;
            }
            match (self.op(cell), &self.operands_in_row(cell)[..]) {
                (Op::One(Unary::Plain(Function::Negative), _), &[a]) => pass_on(a, -1.0),
                (&Op::Two(operator, ..), &[a, b]) => match (operator, self.number(a), self.number(b)) {
                    (Operator::Plus | Operator::Minus, ..) => {
                        pass_on(a, 1.0);
                        pass_on(b, if operator == Operator::Plus { 1.0 } else { -1.0 });
                    }
                    (Operator::Times, Some(factor), _) => pass_on(b, factor),
                    (Operator::Times, _, Some(factor)) => pass_on(a, factor),
                    (Operator::Over, _, Some(divisor)) => pass_on(a, 1.0 / divisor),
                    (Operator::Times, ..) if a != b && self.is_standard_member(b) => keep(b, Some(a)),
                    (Operator::Times, ..) if a != b && self.is_standard_member(a) => keep(a, Some(b)),
                    _ => keep(cell, None),
                },
                _ => match self.mean_and_sd(cell) {
                    Some([mean, sd]) if self.number(mean).is_none() || self.number(sd).is_none() => {
                        pass_on(mean, 1.0);
                        keep(cell, Some(sd));
                    }
                    _ => keep(cell, None),
                },
            }
        }
        sum
    }

    /// Whether a cell is whole whenever its operands are.
    fn keeps_whole(&self, cell: Cell) -> bool {
        let is_never_negative = |cell: Cell| match self.input(cell) {
            Some(input) => input.range.low >= 0.0,
            None => self.number(cell).is_some_and(|number| number >= 0.0),
        };
        match *self.op(cell) {
            Op::Constant => self.number(cell).is_some_and(|number| number.fract() == 0.0),
            Op::One(function, _) => matches!(function, Unary::Plain(Function::Negative | Function::Abs)),
            Op::Two(Operator::Power, _, exponent) => is_never_negative(self.at(exponent, cell.row)),
            Op::Two(operator, ..) => operator != Operator::Over,
            _ => true,
        }
    }
}

impl Graph {
    /// A formula takes separate values where every unknown in it does.
    pub fn values_of(&self, output: usize) -> Values {
        let cells = Cells::of(self);
        let mut values = Values::Whole;
        let mut waiting = BTreeSet::from([cells.of_output(&self.outputs[output])]);
        while let Some(cell) = waiting.pop_last() {
            let input = cells.input(cell);
            if input.is_some_and(|input| !self.program.variables[input.variable].is_discrete()) {
                return Values::Continuous;
            }
            if !cells.keeps_whole(cell) || input.is_some_and(|input| !input.distribution.is_whole()) {
                values = Values::Separate;
            }
            // A comparison is 0 or 1 whatever it compares, and a choice has the values of its two sides.
            let conditions = match cells.op(cell) {
                Op::Compare(..) => 2,
                Op::Choose(..) => 1,
                _ => 0,
            };
            waiting.extend(cells.operands(cell).into_iter().skip(conditions));
        }
        values
    }
}
