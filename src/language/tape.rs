//! Operations on whole columns, with their derivatives in reverse mode. A column of one value stands for that value
//! in every row. An operation on data alone is done once, as it is recorded.

use super::Law;
use super::shape::Shape;
use crate::math::Interval;
use crate::math::special::inv_logit;
use crate::text::expression::{Function, Operator};
use statrs::function::gamma::{digamma, ln_gamma};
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
    Gather(Node, Rc<[usize]>),
    /// The first, with the second's values at these rows.
    Fill(Node, Node, Rc<[usize]>),
    Sum(Node),
    /// Σ a b, where 0 × ∞ = 0.
    Dot(Node, Node),
    SumSoftplus(Node),
    /// ln of the probability that a distribution with these arguments gives to a range.
    LnMass(Law, Interval, Vec<Node>),
    /// ln of the density of a prior of no named family.
    LnShape(Shape, Node),
}

#[derive(Clone, Default)]
pub struct Tape {
    ops: Vec<(Op, Range<usize>)>,
    values: Vec<f64>,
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
        Operator::Min => {
            if a < b {
                a
            } else {
                b
            }
        }
        Operator::Max => {
            if a > b {
                a
            } else {
                b
            }
        }
    }
}

#[inline(always)]
fn zip_into(out: &mut [f64], a: &[f64], b: &[f64], f: impl Fn(f64, f64) -> f64) {
    match (a, b) {
        (&[a], b) => out.iter_mut().zip(b).for_each(|(out, &b)| *out = f(a, b)),
        (a, &[b]) => out.iter_mut().zip(a).for_each(|(out, &a)| *out = f(a, b)),
        _ => out.iter_mut().zip(a).zip(b).for_each(|((out, &a), &b)| *out = f(a, b)),
    }
}

/// Adds `f`(adjoint, other) to each of `to`, or their total where it has one value for every row.
#[inline(always)]
fn pull(to: &mut [f64], adjoints: &[f64], other: &[f64], f: impl Fn(f64, f64) -> f64) {
    match (to, other) {
        ([], _) => {}
        ([to], &[other]) => *to += adjoints.iter().map(|&it| f(it, other)).sum::<f64>(),
        ([to], _) => *to += adjoints.iter().zip(other).map(|(&it, &other)| f(it, other)).sum::<f64>(),
        (to, &[other]) => to.iter_mut().zip(adjoints).for_each(|(to, &it)| *to += f(it, other)),
        (to, _) => to.iter_mut().zip(adjoints).zip(other).for_each(|((to, &it), &other)| *to += f(it, other)),
    }
}

fn at_row(values: &[f64], row: usize) -> f64 {
    values[row.min(values.len() - 1)]
}

impl Op {
    fn operands(&self) -> Vec<Node> {
        match self {
            Self::Constant | Self::Input => Vec::new(),
            Self::One(_, a) | Self::Gather(a, _) | Self::Sum(a) | Self::SumSoftplus(a) => vec![*a],
            Self::LnShape(_, a) => vec![*a],
            Self::Two(_, a, b) | Self::Fill(a, b, _) | Self::Dot(a, b) => vec![*a, *b],
            Self::LnMass(_, _, arguments) => arguments.clone(),
        }
    }
}

impl Tape {
    pub fn op(&self, node: Node) -> &Op {
        &self.ops[node].0
    }

    pub fn value(&self, node: Node) -> &[f64] {
        &self.values[self.ops[node].1.clone()]
    }

    pub fn value_at(&self, node: Node, row: usize) -> f64 {
        at_row(self.value(node), row)
    }

    pub fn value_mut(&mut self, node: Node) -> &mut [f64] {
        &mut self.values[self.ops[node].1.clone()]
    }

    pub fn adjoint(&self, node: Node) -> &[f64] {
        &self.adjoints[self.ops[node].1.clone()]
    }

    pub fn length(&self, node: Node) -> usize {
        self.ops[node].1.len()
    }

    /// How many numbers it holds.
    pub fn size(&self) -> usize {
        self.values.len()
    }

    pub fn is_constant(&self, node: Node) -> bool {
        matches!(self.op(node), Op::Constant)
    }

    fn push(&mut self, op: Op, length: usize) -> Node {
        let (node, start, operands) = (self.ops.len(), self.values.len(), op.operands());
        self.values.resize(start + length, 0.0);
        self.ops.push((op, start..start + length));
        if !operands.is_empty() && operands.into_iter().all(|operand| self.is_constant(operand)) {
            self.evaluate(node);
            self.ops[node].0 = Op::Constant;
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

    /// It goes inside a function of each value, so that what the function is can still be seen.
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

    pub fn fill(&mut self, base: Node, values: Node, rows: &[usize]) -> Node {
        self.push(Op::Fill(base, values, rows.into()), self.length(base))
    }

    pub fn ln_mass(&mut self, law: Law, range: Interval, arguments: &[Node]) -> Node {
        let length = arguments.iter().map(|&it| self.length(it)).max().unwrap_or(1);
        self.push(Op::LnMass(law, range, arguments.into()), length)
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
            (&Op::One(Unary::Softplus, inner), _) => self.push(Op::SumSoftplus(inner), 1),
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
        let mut is_needed = vec![false; self.ops.len()];
        targets.iter().for_each(|&target| is_needed[target] = true);
        for node in (0..self.ops.len()).rev() {
            if is_needed[node] {
                self.op(node).operands().into_iter().for_each(|operand| is_needed[operand] = true);
            }
        }
        (0..self.ops.len()).filter(|&node| is_needed[node] && !self.is_constant(node)).collect()
    }

    pub fn evaluate(&mut self, node: Node) {
        let (op, place) = &self.ops[node];
        let (before, rest) = self.values.split_at_mut(place.start);
        let (out, of) = (&mut rest[..place.len()], |operand: &Node| &before[self.ops[*operand].1.clone()]);
        match op {
            Op::Constant | Op::Input => {}
            Op::One(unary, a) => out.iter_mut().zip(of(a)).for_each(|(out, &x)| *out = unary.value(x)),
            Op::LnShape(shape, a) => out.iter_mut().zip(of(a)).for_each(|(out, &x)| *out = shape.ln_density(x)),
            Op::Two(Operator::Plus, a, b) => zip_into(out, of(a), of(b), |a, b| a + b),
            Op::Two(Operator::Minus, a, b) => zip_into(out, of(a), of(b), |a, b| a - b),
            Op::Two(Operator::Times, a, b) => zip_into(out, of(a), of(b), |a, b| a * b),
            Op::Two(Operator::Over, a, b) => zip_into(out, of(a), of(b), |a, b| a / b),
            Op::Two(operator, a, b) => zip_into(out, of(a), of(b), |a, b| combined(*operator, a, b)),
            Op::Gather(a, rows) => {
                let from = of(a);
                out.iter_mut().zip(rows.iter()).for_each(|(out, &row)| *out = from[row]);
            }
            Op::Fill(base, values, rows) => {
                out.copy_from_slice(of(base));
                rows.iter().zip(of(values)).for_each(|(&row, &value)| out[row] = value);
            }
            Op::Sum(a) => out[0] = of(a).iter().sum(),
            Op::Dot(a, b) => {
                let pairs = || of(a).iter().zip(of(b));
                out[0] = pairs().map(|(a, b)| a * b).sum();
                if out[0].is_nan() {
                    out[0] = pairs().filter(|(a, b)| !(**a == 0.0 && b.is_infinite())).map(|(a, b)| a * b).sum();
                }
            }
            // Each factor is from 1 to 2, so hundreds of them can share one logarithm.
            Op::SumSoftplus(a) => {
                let of_chunk = |chunk: &[f64]| {
                    let (sum, product) = chunk
                        .iter()
                        .fold((0.0, 1.0), |(sum, product), &x| (sum + x + x.abs(), product * (1.0 + (-x.abs()).exp())));
                    sum / 2.0 + f64::ln(product)
                };
                out[0] = of(a).chunks(512).map(of_chunk).sum();
            }
            Op::LnMass(law, range, arguments) => {
                for (row, out) in out.iter_mut().enumerate() {
                    *out = law.ln_mass(*range, &arguments.iter().map(|it| at_row(of(it), row)).collect::<Vec<_>>());
                }
            }
        }
    }

    pub fn forward(&mut self, plan: &[Node]) {
        plan.iter().for_each(|&node| self.evaluate(node));
    }

    /// Leaves in the adjoints the derivatives of the plan's last node, once `forward` has run.
    pub fn backward(&mut self, plan: &[Node]) {
        self.adjoints.resize(self.values.len(), 0.0);
        plan.iter().for_each(|&node| self.adjoints[self.ops[node].1.clone()].fill(0.0));
        plan.last().into_iter().for_each(|&last| self.adjoints[self.ops[last].1.start] = 1.0);
        plan.iter().rev().for_each(|&node| self.pull_back(node));
    }

    fn pull_back(&mut self, node: Node) {
        let (ops, values) = (&self.ops, &self.values);
        let ((op, place), of) = (&ops[node], |operand: &Node| &values[ops[*operand].1.clone()]);
        let (before, rest) = self.adjoints.split_at_mut(place.start);
        let (own, out) = (&rest[..place.len()], of(&node));
        // A constant has no adjoint to add to.
        let to = |operand: &Node| if matches!(ops[*operand].0, Op::Constant) { 0..0 } else { ops[*operand].1.clone() };
        match op {
            Op::Constant | Op::Input => {}
            Op::One(unary, a) => {
                for (((to, &adjoint), &x), &y) in before[to(a)].iter_mut().zip(own).zip(of(a)).zip(out) {
                    *to += if adjoint == 0.0 { 0.0 } else { adjoint * unary.slope(x, y) };
                }
            }
            Op::Two(operator @ (Operator::Plus | Operator::Minus), a, b) => {
                pull(&mut before[to(a)], own, &[1.0], |it, _| it);
                pull(&mut before[to(b)], own, &[if *operator == Operator::Plus { 1.0 } else { -1.0 }], |it, sign| {
                    it * sign
                });
            }
            Op::Two(Operator::Times, a, b) => {
                pull(&mut before[to(a)], own, of(b), |it, b| it * b);
                pull(&mut before[to(b)], own, of(a), |it, a| it * a);
            }
            Op::Two(Operator::Over, a, b) if to(b).is_empty() => pull(&mut before[to(a)], own, of(b), |it, b| it / b),
            Op::Two(operator, a, b) => {
                for (row, (&adjoint, &y)) in own.iter().zip(out).enumerate() {
                    let (x, z) = (at_row(of(a), row), at_row(of(b), row));
                    let slopes = match operator {
                        Operator::Over => [1.0 / z, -y / z],
                        Operator::Power => [z * x.powf(z - 1.0), if y == 0.0 { 0.0 } else { y * x.ln() }],
                        _ => [f64::from(y == x), f64::from(y != x)],
                    };
                    for (place, slope) in [to(a), to(b)].into_iter().zip(slopes).filter(|it| !it.0.is_empty()) {
                        before[place.start + row.min(place.len() - 1)] += adjoint * slope;
                    }
                }
            }
            Op::Gather(a, rows) => {
                let to = &mut before[to(a)];
                rows.iter().zip(own).for_each(|(&row, adjoint)| to[row] += adjoint);
            }
            Op::Fill(_, values, rows) => {
                before[to(values)].iter_mut().zip(rows.iter()).for_each(|(to, &row)| *to += own[row])
            }
            Op::Sum(a) => before[to(a)].iter_mut().for_each(|to| *to += own[0]),
            Op::Dot(a, b) => {
                pull(&mut before[to(a)], of(b), own, |b, it| it * b);
                pull(&mut before[to(b)], of(a), own, |a, it| it * a);
            }
            Op::SumSoftplus(a) => pull(&mut before[to(a)], of(a), own, |x, it| it * inv_logit(x)),
            Op::LnShape(shape, a) => pull(&mut before[to(a)], own, of(a), |adjoint, x| adjoint * shape.slope(x)),
            // A distribution function has no derivative in closed form by its shapes, so this is a central difference.
            Op::LnMass(law, range, arguments) => {
                for (row, adjoint) in own.iter().enumerate() {
                    let at: Vec<f64> = arguments.iter().map(|it| at_row(of(it), row)).collect();
                    for (index, place) in arguments.iter().map(to).enumerate().filter(|it| !it.1.is_empty()) {
                        let step = 1e-5
                            * if law.arguments()[index].1 == Interval::REAL {
                                at[at.len() - 1].abs()
                            } else {
                                at[index]
                            };
                        let [down, up] = [-step, step]
                            .map(|by| law.ln_mass(*range, &crate::math::replaced(&at, index, &[at[index] + by])));
                        before[place.start + row.min(place.len() - 1)] += adjoint * (up - down) / (2.0 * step);
                    }
                }
            }
        }
    }
}
