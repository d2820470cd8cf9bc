//! Operations on whole columns, with their derivatives in reverse mode. A column of one value stands for that value
//! in every row. An operation on data alone is done once, as it is recorded.

mod passes;

use super::Distribution;
use super::shape::Shape;
use crate::math::special::inv_logit;
use crate::text::expression::{Comparison, Function, Operator};
use statrs::function::gamma::{digamma, ln_gamma};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// A place on the tape.
pub type Node = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Plain(Function),
    InvLogit,
    /// ln(1 + eˣ).
    Softplus,
    Ln1p,
    LnGamma,
    /// 0 from 0 on, and −∞ below.
    LnStep,
}

#[derive(Clone, Debug)]
pub enum Op {
    Constant,
    Input,
    One(Unary, Node),
    Two(Operator, Node, Node),
    /// a × b, where 0 × ∞ = 0.
    Product(Node, Node),
    Compare(Comparison, Node, Node),
    /// The second where the first is not 0, and else the third.
    Choose(Node, Node, Node),
    Gather(Node, Rc<[usize]>),
    /// Each row is added to the element that is listed for it.
    Scatter(Node, Rc<[usize]>),
    /// ln Σ exp of these, row by row. What has no value counts as impossible.
    LnSum(Vec<Node>),
    /// The first, with the second's values at these rows.
    Fill(Node, Node, Rc<[usize]>),
    Sum(Node),
    /// Σ a b, where 0 × ∞ = 0.
    Dot(Node, Node),
    /// Σ ln(1 + eˣ), with the node of e^−|x| that its value and its slope are both made from.
    SumSoftplus(Node, Node),
    /// That node. No derivative passes through it.
    Fall(Node),
    /// ln of the probability that a distribution gives to a range. The nodes are its arguments, and then the two ends.
    LnMass(Distribution, Vec<Node>),
    /// ln of the density of a prior of no named family.
    LnShape(Shape, Node),
}

#[derive(Clone)]
struct Record {
    op: Op,
    /// Where its values are, and its adjoints. Those of its operands come before.
    slots: Range<usize>,
}

#[derive(Clone, Default)]
pub struct Tape {
    records: Vec<Record>,
    values: Vec<f64>,
    /// The derivative of a plan's last node by each value.
    adjoints: Vec<f64>,
}

impl Unary {
    pub fn value(self, x: f64) -> f64 {
        match self {
            Self::Plain(Function::Negative) => -x,
            Self::Plain(Function::Exp) => x.exp(),
            Self::Plain(Function::Log) => x.ln(),
            Self::Plain(Function::Sqrt) => x.sqrt(),
            Self::Plain(Function::Abs) => x.abs(),
            Self::Plain(Function::Sin) => x.sin(),
            Self::Plain(Function::Cos) => x.cos(),
            Self::InvLogit => inv_logit(x),
            Self::Softplus => x.max(0.0) + (-x.abs()).exp().ln_1p(),
            Self::Ln1p => x.ln_1p(),
            Self::LnGamma if x > 0.0 && x < 1e300 => ln_gamma(x),
            Self::LnGamma => f64::NAN,
            Self::LnStep => f64::from(x >= 0.0).ln(),
        }
    }

    /// At `x`, where its value is `y`.
    fn slope(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Plain(Function::Negative) => -1.0,
            Self::Plain(Function::Exp) => y,
            Self::Plain(Function::Log) => 1.0 / x,
            Self::Plain(Function::Sqrt) => 0.5 / y,
            Self::Plain(Function::Abs) => x.signum(),
            Self::Plain(Function::Sin) => x.cos(),
            Self::Plain(Function::Cos) => -x.sin(),
            Self::InvLogit => y * (1.0 - y),
            Self::Softplus => inv_logit(x),
            Self::Ln1p => 1.0 / (1.0 + x),
            Self::LnGamma if y.is_finite() => digamma(x),
            Self::LnGamma | Self::LnStep => 0.0,
        }
    }
}

pub fn combined(operator: Operator, a: f64, b: f64) -> f64 {
    match operator {
        Operator::Plus => a + b,
        Operator::Minus => a - b,
        Operator::Times => a * b,
        Operator::Over => a / b,
        Operator::Power => a.powf(b),
        Operator::Min if a < b => a,
        Operator::Max if a > b => a,
        Operator::Min | Operator::Max => b,
    }
}

fn at_row(values: &[f64], row: usize) -> f64 {
    values[row.min(values.len() - 1)]
}

impl Op {
    pub fn operands(&self) -> Vec<Node> {
        match self {
            Self::Constant | Self::Input => Vec::new(),
            Self::One(_, a) | Self::Gather(a, _) | Self::Scatter(a, _) | Self::Sum(a) | Self::Fall(a) => vec![*a],
            Self::LnShape(_, a) => vec![*a],
            Self::Two(_, a, b) | Self::Fill(a, b, _) | Self::Dot(a, b) | Self::SumSoftplus(a, b) => vec![*a, *b],
            Self::Product(a, b) | Self::Compare(_, a, b) => vec![*a, *b],
            Self::Choose(condition, then, otherwise) => vec![*condition, *then, *otherwise],
            Self::LnMass(_, nodes) | Self::LnSum(nodes) => nodes.clone(),
        }
    }

    /// Whether each row of its result rests on the same row of its operands, and no other.
    pub fn is_row_by_row(&self) -> bool {
        matches!(
            self,
            Self::One(..)
                | Self::Two(..)
                | Self::Product(..)
                | Self::Compare(..)
                | Self::Choose(..)
                | Self::LnSum(_)
                | Self::LnMass(..)
                | Self::LnShape(..)
        )
    }

    /// The same operation on other nodes, which are in the order of `operands`.
    fn on(&self, nodes: &[Node]) -> Self {
        match self.clone() {
            own @ (Self::Constant | Self::Input) => own,
            Self::One(unary, _) => Self::One(unary, nodes[0]),
            Self::Two(operator, ..) => Self::Two(operator, nodes[0], nodes[1]),
            Self::Product(..) => Self::Product(nodes[0], nodes[1]),
            Self::Compare(comparison, ..) => Self::Compare(comparison, nodes[0], nodes[1]),
            Self::Choose(..) => Self::Choose(nodes[0], nodes[1], nodes[2]),
            Self::Gather(_, rows) => Self::Gather(nodes[0], rows),
            Self::Scatter(_, elements) => Self::Scatter(nodes[0], elements),
            Self::LnSum(_) => Self::LnSum(nodes.into()),
            Self::Fill(_, _, rows) => Self::Fill(nodes[0], nodes[1], rows),
            Self::Sum(_) => Self::Sum(nodes[0]),
            Self::Dot(..) => Self::Dot(nodes[0], nodes[1]),
            Self::SumSoftplus(..) => Self::SumSoftplus(nodes[0], nodes[1]),
            Self::Fall(_) => Self::Fall(nodes[0]),
            Self::LnMass(distribution, _) => Self::LnMass(distribution, nodes.into()),
            Self::LnShape(shape, _) => Self::LnShape(shape, nodes[0]),
        }
    }
}

impl Tape {
    pub fn nodes(&self) -> Range<Node> {
        0..self.records.len()
    }

    pub fn op(&self, node: Node) -> &Op {
        &self.records[node].op
    }

    pub fn value(&self, node: Node) -> &[f64] {
        &self.values[self.records[node].slots.clone()]
    }

    pub fn value_at(&self, node: Node, row: usize) -> f64 {
        at_row(self.value(node), row)
    }

    /// Those of several nodes in one row.
    pub fn values_at(&self, nodes: &[Node], row: usize) -> Vec<f64> {
        nodes.iter().map(|&node| self.value_at(node, row)).collect()
    }

    pub fn value_mut(&mut self, node: Node) -> &mut [f64] {
        &mut self.values[self.records[node].slots.clone()]
    }

    pub fn adjoint(&self, node: Node) -> &[f64] {
        &self.adjoints[self.records[node].slots.clone()]
    }

    pub fn length(&self, node: Node) -> usize {
        self.records[node].slots.len()
    }

    /// How many numbers it holds.
    pub fn size(&self) -> usize {
        self.values.len()
    }

    pub fn is_constant(&self, node: Node) -> bool {
        matches!(self.op(node), Op::Constant)
    }

    fn push(&mut self, op: Op, length: usize) -> Node {
        let node = self.records.len();
        let start = self.values.len();
        let operands = op.operands();
        self.values.resize(start + length, 0.0);
        self.records.push(Record { op, slots: start..start + length });
        if !operands.is_empty() && operands.into_iter().all(|operand| self.is_constant(operand)) {
            self.evaluate(node);
            self.records[node].op = Op::Constant;
        }
        node
    }

    pub fn constant(&mut self, values: &[f64]) -> Node {
        let node = self.push(Op::Constant, values.len());
        self.value_mut(node).copy_from_slice(values);
        node
    }

    pub fn input(&mut self, length: usize) -> Node {
        self.push(Op::Input, length)
    }

    pub fn one(&mut self, unary: Unary, a: Node) -> Node {
        match (unary, self.op(a)) {
            (Unary::Plain(Function::Log), &Op::One(Unary::Plain(Function::Exp), inner)) => inner,
            _ => self.push(Op::One(unary, a), self.length(a)),
        }
    }

    /// The two are equally long, unless one is a single value.
    pub fn two(&mut self, operator: Operator, a: Node, b: Node) -> Node {
        if operator == Operator::Power && self.is_constant(b) && self.value(b) == [2.0] {
            return self.two(Operator::Times, a, a);
        }
        self.push(Op::Two(operator, a, b), self.length(a).max(self.length(b)))
    }

    /// The values at these rows. exp and inv_logit are put outside it, where a density can still see and undo them.
    pub fn gather(&mut self, a: Node, rows: &[usize]) -> Node {
        match self.op(a).clone() {
            _ if self.length(a) == 1 || rows.iter().copied().eq(0..self.length(a)) => a,
            Op::Gather(inner, earlier) => self.gather(inner, &rows.iter().map(|&row| earlier[row]).collect::<Vec<_>>()),
            Op::One(unary @ (Unary::InvLogit | Unary::Plain(Function::Exp)), inner) => {
                let gathered = self.push(Op::Gather(inner, rows.into()), rows.len());
                self.one(unary, gathered)
            }
            _ => self.push(Op::Gather(a, rows.into()), rows.len()),
        }
    }

    /// Nodes that have `length` rows, worked out afresh at only some of those.
    pub fn at_rows(&mut self, targets: &[Node], length: usize, rows: &[usize]) -> Vec<Node> {
        let mut shortened = BTreeMap::new();
        for node in self.plan(targets) {
            let new = match *self.op(node) {
                _ if self.length(node) != length || length == 1 => continue,
                Op::One(unary, a) => {
                    let a = self.short_form(a, &shortened, rows);
                    self.one(unary, a)
                }
                Op::Two(operator, a, b) => {
                    let [a, b] = [a, b].map(|operand| self.short_form(operand, &shortened, rows));
                    self.two(operator, a, b)
                }
                _ => self.gather(node, rows),
            };
            shortened.insert(node, new);
        }
        targets.iter().map(|&target| self.short_form(target, &shortened, rows)).collect()
    }

    fn short_form(&mut self, node: Node, known: &BTreeMap<Node, Node>, rows: &[usize]) -> Node {
        known.get(&node).copied().unwrap_or_else(|| self.gather(node, rows))
    }

    pub fn fill(&mut self, base: Node, values: Node, rows: &[usize]) -> Node {
        self.push(Op::Fill(base, values, rows.into()), self.length(base))
    }

    /// Records an operation that goes row by row, as long as its longest operand.
    pub fn row_by_row(&mut self, op: Op) -> Node {
        let length = op.operands().into_iter().map(|operand| self.length(operand)).max().unwrap_or(1);
        match op {
            Op::One(unary, a) => self.one(unary, a),
            Op::Two(operator, a, b) => self.two(operator, a, b),
            Op::Choose(condition, then, otherwise) if self.is_constant(condition) && self.length(condition) == 1 => {
                if self.value(condition)[0] == 0.0 {
                    otherwise
                } else {
                    then
                }
            }
            _ => self.push(op, length),
        }
    }

    pub fn scatter(&mut self, a: Node, elements: &Rc<[usize]>, length: usize) -> Node {
        self.push(Op::Scatter(a, elements.clone()), length)
    }

    pub fn ln_mass(&mut self, distribution: Distribution, arguments: &[Node], ends: [Node; 2]) -> Node {
        self.row_by_row(Op::LnMass(distribution, [arguments, &ends].concat()))
    }

    /// Records a `plan` again, with other nodes in place of some. It adds each node that changes to `replaced`.
    pub fn replay(&mut self, plan: &[Node], replaced: &mut BTreeMap<Node, Node>) {
        for &node in plan {
            let op = self.op(node).clone();
            let old = op.operands();
            let new: Vec<Node> = old.iter().map(|operand| *replaced.get(operand).unwrap_or(operand)).collect();
            if new != old {
                let copy = match op.on(&new) {
                    Op::Gather(a, rows) => self.gather(a, &rows),
                    op if op.is_row_by_row() => self.row_by_row(op),
                    op => self.push(op, self.length(node)),
                };
                replaced.insert(node, copy);
            }
        }
    }

    pub fn ln_shape(&mut self, shape: &Shape, a: Node) -> Node {
        self.push(Op::LnShape(shape.clone(), a), self.length(a))
    }

    /// Over this many rows.
    pub fn sum(&mut self, a: Node, rows: usize) -> Node {
        match (self.op(a), self.length(a)) {
            (_, 1) if rows == 1 => a,
            (_, 1) => {
                let count = self.constant(&[rows as f64]);
                self.two(Operator::Times, count, a)
            }
            (&Op::One(Unary::Softplus, inner), _) => {
                let falls = self.push(Op::Fall(inner), self.length(inner));
                self.push(Op::SumSoftplus(inner, falls), 1)
            }
            _ => self.push(Op::Sum(a), 1),
        }
    }

    /// Σ a b over this many rows. A single value comes out of the sum, which is how data come down to their totals.
    pub fn dot(&mut self, a: Node, b: Node, rows: usize) -> Node {
        let (a, b) = match (self.length(a), self.length(b)) {
            (1, _) => (a, self.sum(b, rows)),
            (_, 1) => (self.sum(a, rows), b),
            _ => (a, b),
        };
        self.push(Op::Dot(a, b), 1)
    }

    /// The nodes that must be worked out for these, in order, inputs included.
    pub fn plan(&self, targets: &[Node]) -> Vec<Node> {
        let mut is_needed = vec![false; self.records.len()];
        for &target in targets {
            is_needed[target] = true;
        }
        for node in (0..self.records.len()).rev() {
            if is_needed[node] {
                for operand in self.op(node).operands() {
                    is_needed[operand] = true;
                }
            }
        }
        (0..self.records.len()).filter(|&node| is_needed[node] && !self.is_constant(node)).collect()
    }
}
