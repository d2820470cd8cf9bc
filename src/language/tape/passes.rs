//! The forward pass over a tape, which works out values, and the backward pass, which works out derivatives.

use super::{Node, Op, Record, Tape, Unary, at_row, combined};
use crate::language::Distribution;
use crate::math::lanes::{self, Lanes};
use crate::math::{Interval, replaced};
use crate::text::expression::{Function, Operator};
use std::ops::Range;

/// Sets `out` to `f`(a, b) in each row, where either may have one value for every row.
#[inline(always)]
fn zip_into(out: &mut [f64], a: &[f64], b: &[f64], f: impl Fn(Lanes, Lanes) -> Lanes) {
    lanes::update(out, a, b, |_, a, b| f(a, b));
}

#[inline(always)]
fn map_into(out: &mut [f64], values: &[f64], f: impl Fn(f64) -> f64) {
    for (out, &x) in out.iter_mut().zip(values) {
        *out = f(x);
    }
}

/// The costly functions take a column two rows at a time.
fn apply(unary: Unary, out: &mut [f64], values: &[f64]) {
    match unary {
        _ if values.len() == 1 => out[0] = unary.value(values[0]),
        Unary::Plain(Function::Exp) => lanes::map(out, values, Lanes::exp),
        Unary::Plain(Function::Log) => lanes::map(out, values, Lanes::ln),
        Unary::Ln1p => lanes::map(out, values, Lanes::ln_1p),
        Unary::InvLogit => lanes::map(out, values, |x| lanes::inv_logit(x, lanes::fall(x))),
        Unary::Softplus => lanes::map(out, values, lanes::softplus),
        _ => map_into(out, values, |x| unary.value(x)),
    }
}

/// Adds `f`(a, b) to each row of `sums`, or their total where it has one value. `b` may have one value for every row.
#[inline(always)]
fn accumulate(sums: &mut [f64], a: &[f64], b: &[f64], f: impl Fn(Lanes, Lanes) -> Lanes) {
    match sums {
        [] => {}
        [sum] => *sum += lanes::total(a, b, f),
        _ => lanes::update(sums, a, b, |sum, a, b| sum + f(a, b)),
    }
}

/// The slot of one row, where a single slot stands for every row.
fn slot_at_row(slots: &Range<usize>, row: usize) -> usize {
    slots.start + row.min(slots.len() - 1)
}

/// Σ a b, where 0 × ∞ = 0.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let pairs = || a.iter().zip(b);
    let sum = lanes::total(a, b, |a, b| a * b);
    if !sum.is_nan() {
        return sum;
    }
    pairs().filter(|&(&a, &b)| !(a == 0.0 && b.is_infinite())).map(|(a, b)| a * b).sum()
}

/// The derivatives by a and by b of a quotient, a power, a min or a max whose value is `result`.
#[inline(always)]
fn slopes(operator: Operator, a: f64, b: f64, result: f64) -> [f64; 2] {
    match operator {
        Operator::Over => [1.0 / b, -result / b],
        Operator::Power => [b * a.powf(b - 1.0), if result == 0.0 { 0.0 } else { result * a.ln() }],
        _ => [f64::from(result == a), f64::from(result != a)],
    }
}

/// `values` are the distribution's arguments, and then the ends of the range.
fn ln_mass(distribution: Distribution, values: &[f64]) -> f64 {
    let Some((arguments, &[low, high])) = values.split_last_chunk() else { return f64::NAN };
    distribution.ln_mass(Interval::new(low, high), arguments)
}

/// `adjoint` times the derivative of `ln_mass` by one of its values. A distribution function has no derivative in
/// closed form by its shapes, so this is a central difference.
fn through_ln_mass(adjoint: f64, distribution: Distribution, values: &[f64], index: usize) -> f64 {
    let is_place = distribution.argument(index).is_none_or(|(_, allowed)| allowed == Interval::REAL);
    // A place is moved by a small part of the distribution's width.
    let size = match (distribution, &values[..values.len() - 2]) {
        (Distribution::Uniform | Distribution::DiscreteUniform, &[low, high]) => high - low,
        (_, arguments) if is_place => distribution.dist(arguments).map_or(f64::NAN, |dist| dist.spread()),
        _ => values[index],
    };
    let step = 1e-5 * size;
    let moved = |by: f64| ln_mass(distribution, &replaced(values, index, &[values[index] + by]));
    if adjoint == 0.0 { 0.0 } else { adjoint * (moved(step) - moved(-step)) / (2.0 * step) }
}

/// a × b, where 0 × ∞ = 0.
#[inline(always)]
fn product(a: Lanes, b: Lanes) -> Lanes {
    a.simd_eq(Lanes::ZERO).select(Lanes::ZERO, a * b)
}

fn ln_sum_into<'a>(out: &mut [f64], terms: impl Iterator<Item = &'a [f64]> + Clone) {
    let mut tops = vec![f64::MIN; out.len()];
    for term in terms.clone() {
        lanes::update(&mut tops, term, &[0.0], |top, x, _| x.simd_gt(top).select(x, top));
    }
    out.fill(0.0);
    for term in terms {
        lanes::update(out, term, &tops, |sum, x, top| sum + share(x, top));
    }
    for (out, top) in out.iter_mut().zip(tops) {
        *out = top + out.ln();
    }
}

/// exp(x − total), which is 0 where x is impossible or has no value.
#[inline(always)]
fn share(x: Lanes, total: Lanes) -> Lanes {
    x.simd_gt(Lanes::splat(f64::MIN)).select((x - total).exp(), Lanes::ZERO)
}

impl Tape {
    /// Works out a node from the values that its operands have now.
    pub fn evaluate(&mut self, node: Node) {
        let Record { op, slots } = &self.records[node];
        let (earlier, rest) = self.values.split_at_mut(slots.start);
        let out = &mut rest[..slots.len()];
        let value = |operand: &Node| &earlier[self.records[*operand].slots.clone()];
        match op {
            Op::Constant | Op::Input => {}
            Op::One(unary, a) => apply(*unary, out, value(a)),
            Op::LnShape(shape, a) => map_into(out, value(a), |x| shape.ln_density(x)),
            // The common operators each have a loop of their own, for speed.
            Op::Two(Operator::Plus, a, b) => zip_into(out, value(a), value(b), |a, b| a + b),
            Op::Two(Operator::Minus, a, b) => zip_into(out, value(a), value(b), |a, b| a - b),
            Op::Two(Operator::Times, a, b) => zip_into(out, value(a), value(b), |a, b| a * b),
            Op::Two(Operator::Over, a, b) => zip_into(out, value(a), value(b), |a, b| a / b),
            Op::Two(operator, a, b) => {
                for (row, out) in out.iter_mut().enumerate() {
                    *out = combined(*operator, at_row(value(a), row), at_row(value(b), row));
                }
            }
            Op::Gather(a, rows) => {
                let source = value(a);
                for (out, &row) in out.iter_mut().zip(rows.iter()) {
                    *out = source[row];
                }
            }
            Op::Fill(base, fillers, rows) => {
                out.copy_from_slice(value(base));
                for (&row, &filler) in rows.iter().zip(value(fillers)) {
                    out[row] = filler;
                }
            }
            Op::Sum(a) => out[0] = lanes::total(value(a), &[0.0], |a, _| a),
            Op::Dot(a, b) => out[0] = dot(value(a), value(b)),
            Op::Fall(a) => lanes::map(out, value(a), lanes::fall),
            Op::SumSoftplus(a, falls) => out[0] = lanes::sum_of_softplus(value(a), value(falls)),
            Op::LnMass(distribution, nodes) => {
                for (row, out) in out.iter_mut().enumerate() {
                    let in_row: Vec<f64> = nodes.iter().map(|node| at_row(value(node), row)).collect();
                    *out = ln_mass(*distribution, &in_row);
                }
            }
            Op::Product(a, b) => zip_into(out, value(a), value(b), product),
            Op::Compare(comparison, a, b) => {
                for (row, out) in out.iter_mut().enumerate() {
                    *out = comparison.value(at_row(value(a), row), at_row(value(b), row));
                }
            }
            Op::Choose(condition, then, otherwise) => {
                let [conditions, then, otherwise] = [condition, then, otherwise].map(value);
                for (row, out) in out.iter_mut().enumerate() {
                    let condition = at_row(conditions, row);
                    let chosen = if condition == 0.0 { otherwise } else { then };
                    *out = if condition.is_nan() { condition } else { at_row(chosen, row) };
                }
            }
            Op::Scatter(a, elements) => {
                let rows = value(a);
                out.fill(0.0);
                for (row, &element) in elements.iter().enumerate() {
                    out[element] += at_row(rows, row);
                }
            }
            Op::LnSum(terms) => ln_sum_into(out, terms.iter().map(value)),
        }
    }

    pub fn forward(&mut self, plan: &[Node]) {
        for &node in plan {
            self.evaluate(node);
        }
    }

    /// Leaves in the adjoints the derivatives of the plan's last node, once `forward` has run.
    pub fn backward(&mut self, plan: &[Node]) {
        self.adjoints.resize(self.values.len(), 0.0);
        for &node in plan {
            self.adjoints[self.records[node].slots.clone()].fill(0.0);
        }
        if let Some(&last) = plan.last() {
            self.adjoints[self.records[last].slots.start] = 1.0;
        }
        for &node in plan.iter().rev() {
            self.pull_back(node);
        }
    }

    /// The chain rule: adds to each operand's adjoints this node's own, times its derivative by that operand.
    fn pull_back(&mut self, node: Node) {
        let Record { op, slots } = &self.records[node];
        let (earlier, rest) = self.adjoints.split_at_mut(slots.start);
        let own = &rest[..slots.len()];
        let results = &self.values[slots.clone()];
        let mut operands = Operands { records: &self.records, values: &self.values, adjoints: earlier };
        match op {
            Op::Constant | Op::Input | Op::Fall(_) | Op::Compare(..) => {}
            Op::One(Unary::Softplus, a) => operands
                .add_to(*a, operands.values(*a), own, |x, adjoint| adjoint * lanes::inv_logit(x, lanes::fall(x))),
            Op::SumSoftplus(a, falls) => {
                let adjoint = Lanes::splat(own[0]);
                operands.add_to(*a, operands.values(*a), operands.values(*falls), |x, fall| {
                    adjoint * lanes::inv_logit(x, fall)
                })
            }
            Op::One(unary, a) => {
                let arguments = operands.values(*a);
                for (((sum, &adjoint), &x), &y) in operands.adjoints(*a).iter_mut().zip(own).zip(arguments).zip(results)
                {
                    *sum += if adjoint == 0.0 { 0.0 } else { adjoint * unary.slope(x, y) };
                }
            }
            Op::Two(operator, a, b) => operands.pull_back_operator(*operator, *a, *b, own, results),
            Op::Gather(a, rows) => {
                let sums = operands.adjoints(*a);
                for (&row, adjoint) in rows.iter().zip(own) {
                    sums[row] += adjoint;
                }
            }
            Op::Fill(_, fillers, rows) => {
                for (sum, &row) in operands.adjoints(*fillers).iter_mut().zip(rows.iter()) {
                    *sum += own[row];
                }
            }
            Op::Sum(a) => operands.add_to(*a, own, own, |adjoint, _| adjoint),
            Op::Dot(a, b) => {
                operands.add_to(*a, operands.values(*b), own, |b, adjoint| adjoint * b);
                operands.add_to(*b, operands.values(*a), own, |a, adjoint| adjoint * a);
            }
            Op::LnShape(shape, a) => {
                let arguments = operands.values(*a);
                for ((sum, adjoint), &x) in operands.adjoints(*a).iter_mut().zip(own).zip(arguments) {
                    *sum += adjoint * shape.slope(x);
                }
            }
            Op::LnMass(distribution, nodes) => operands.pull_back_ln_mass(*distribution, nodes, own),
            Op::Product(a, b) => {
                operands.add_to(*a, own, operands.values(*b), product);
                operands.add_to(*b, own, operands.values(*a), product);
            }
            Op::Choose(condition, then, otherwise) => {
                let conditions = operands.values(*condition);
                let is_zero = |condition: Lanes| condition.simd_eq(Lanes::ZERO);
                operands.add_to(*then, own, conditions, |adjoint, c| is_zero(c).select(Lanes::ZERO, adjoint));
                operands.add_to(*otherwise, own, conditions, |adjoint, c| is_zero(c).select(adjoint, Lanes::ZERO));
            }
            Op::Scatter(a, elements) => {
                let slots = operands.adjoint_slots(*a);
                for (row, &element) in elements.iter().enumerate().filter(|_| !slots.is_empty()) {
                    operands.adjoints[slot_at_row(&slots, row)] += own[element];
                }
            }
            Op::LnSum(terms) => {
                let mut shares = vec![0.0; own.len()];
                for &term in terms {
                    zip_into(&mut shares, operands.values(term), results, share);
                    operands.add_to(term, &shares, own, product);
                }
            }
        }
    }
}

/// The nodes before the one that is being pulled back. In the methods, `own` is that node's adjoints.
struct Operands<'a> {
    records: &'a [Record],
    values: &'a [f64],
    adjoints: &'a mut [f64],
}

impl<'a> Operands<'a> {
    #[inline(always)]
    fn values(&self, operand: Node) -> &'a [f64] {
        &self.values[self.records[operand].slots.clone()]
    }

    /// A constant has no adjoints to add to.
    #[inline(always)]
    fn adjoint_slots(&self, operand: Node) -> Range<usize> {
        match &self.records[operand] {
            Record { op: Op::Constant, .. } => 0..0,
            Record { slots, .. } => slots.clone(),
        }
    }

    #[inline(always)]
    fn adjoints(&mut self, operand: Node) -> &mut [f64] {
        let slots = self.adjoint_slots(operand);
        &mut self.adjoints[slots]
    }

    /// Adds `f`(a, b) to an operand's adjoints, as `accumulate` does.
    #[inline(always)]
    fn add_to(&mut self, operand: Node, a: &[f64], b: &[f64], f: impl Fn(Lanes, Lanes) -> Lanes) {
        accumulate(self.adjoints(operand), a, b, f);
    }

    /// The common operators each have a loop of their own, for speed.
    #[inline(always)]
    fn pull_back_operator(&mut self, operator: Operator, a: Node, b: Node, own: &[f64], results: &[f64]) {
        match operator {
            Operator::Plus | Operator::Minus => {
                let sign = if operator == Operator::Plus { 1.0 } else { -1.0 };
                self.add_to(a, own, &[1.0], |adjoint, _| adjoint);
                self.add_to(b, own, &[sign], |adjoint, sign| adjoint * sign);
            }
            Operator::Times => {
                self.add_to(a, own, self.values(b), |adjoint, b| adjoint * b);
                self.add_to(b, own, self.values(a), |adjoint, a| adjoint * a);
            }
            Operator::Over if self.adjoint_slots(b).is_empty() => {
                self.add_to(a, own, self.values(b), |adjoint, b| adjoint / b);
            }
            Operator::Over if self.values(b).len() == 1 => {
                self.add_to(a, own, self.values(b), |adjoint, b| adjoint / b);
                self.adjoints(b)[0] -= dot(own, results) / self.values(b)[0];
            }
            _ => {
                for (row, (&adjoint, &result)) in own.iter().zip(results).enumerate() {
                    let slopes = slopes(operator, at_row(self.values(a), row), at_row(self.values(b), row), result);
                    for (slots, slope) in [self.adjoint_slots(a), self.adjoint_slots(b)].into_iter().zip(slopes) {
                        if !slots.is_empty() {
                            self.adjoints[slot_at_row(&slots, row)] += adjoint * slope;
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn pull_back_ln_mass(&mut self, distribution: Distribution, arguments: &[Node], own: &[f64]) {
        for (row, &adjoint) in own.iter().enumerate() {
            let in_row: Vec<f64> = arguments.iter().map(|&argument| at_row(self.values(argument), row)).collect();
            for (index, &argument) in arguments.iter().enumerate() {
                let slots = self.adjoint_slots(argument);
                if !slots.is_empty() {
                    self.adjoints[slot_at_row(&slots, row)] += through_ln_mass(adjoint, distribution, &in_row, index);
                }
            }
        }
    }
}
