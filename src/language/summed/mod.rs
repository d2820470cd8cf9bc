//! Unknowns that take separate values, summed out of the density so that the rest can be integrated or sampled.
//!
//! Each has one value in all, or each has one for every row or group. A choice is one value of each of them. Given the
//! other unknowns the elements are independent, so the density is Π over the elements of Σ over the choices.

mod leaving_out;
mod owners;
mod swaps;

pub use swaps::Swap;

use super::builder::Builder;
use super::density::{LogTerm, Totals, sum_by_row};
use super::factors::Factor;
use super::formulas::MOST_ON_TAPE;
use super::graph::Input;
use super::tape::{Node, Op};
use super::{Graph, Variable};
use crate::dist::Atom;
use crate::math::random::Random;
use crate::text::expression::{Fault, Operator};
use owners::{Owners, Tangled};
use std::collections::BTreeMap;
use std::rc::Rc;

pub const MOST_CHOICES: usize = 2000;

/// A factor of the density that rests on the summed unknowns.
#[derive(Clone)]
pub struct Summand {
    /// Its place among the graph's.
    pub factor: usize,
    /// The element that each of its rows rests on.
    pub owners: Rc<[usize]>,
    /// For each choice, the log of each row.
    by_choice: Vec<Node>,
}

#[derive(Clone)]
pub struct Summed {
    /// Their places among the graph's inputs.
    pub inputs: Vec<usize>,
    /// Each has a value for each of those.
    pub choices: Vec<Vec<f64>>,
    pub summands: Vec<Summand>,
    pub elements: usize,
    /// For each choice, ln of each element's probability of it given the other unknowns and the data, up to `ln_totals`.
    ln_joints: Vec<Node>,
    ln_totals: Node,
    plan: Vec<Node>,
}

/// Those that an unknown can take, and no more than `count` where they have no end.
fn values_of(input: &Input, variable: &Variable, count: usize) -> Result<Vec<f64>, Fault> {
    if let Some(shape) = &input.shape {
        return Ok(shape.atoms().iter().map(|atom| atom.at).collect());
    }
    let mut range = input.possible;
    if let Some(arguments) = variable.literals() {
        range = range.within(input.distribution.support_at(&arguments));
    }
    if !range.low.is_finite() {
        let cause = format!("To sum {} out, the ends of its prior must be plain numbers", variable.name());
        return Err(Fault(cause, variable.statement.span.start));
    }
    let most = if range.is_finite() { MOST_CHOICES + 1 } else { count };
    Ok((0..most).map(|step| range.low.ceil() + step as f64).take_while(|&value| value <= range.high).collect())
}

/// Every combination of one value from each list. `None` where they are too many.
fn combinations(lists: &[Vec<f64>]) -> Option<Vec<Vec<f64>>> {
    let mut all = vec![Vec::new()];
    for values in lists {
        if all.len() * values.len() > MOST_CHOICES {
            return None;
        }
        all = all.iter().flat_map(|earlier| values.iter().map(|&value| [earlier, &[value][..]].concat())).collect();
    }
    Some(all)
}

impl Builder<'_> {
    /// ln of a factor in each of its rows.
    fn by_row(&mut self, factor: &Factor) -> Node {
        let tape = &mut self.tape;
        let variable = &self.program.variables[factor.variable];
        let input = factor.input.map(|input| &self.inputs[input]);
        if let (Some(shape), Some(_)) = (&variable.shape, input) {
            return tape.ln_shape(shape, factor.value);
        }
        let mut terms = factor.distribution.ln_density(tape, factor.value, &factor.arguments, Totals::ByRow);
        if let Some(input) = input.filter(|input| input.is_cut(variable)) {
            let ends = [input.range.low, input.range.high].map(|end| tape.constant(&[end]));
            terms.push(LogTerm { factor: -1.0, node: tape.ln_mass(factor.distribution, &factor.arguments, ends) });
        }
        sum_by_row(tape, &terms)
    }

    /// The factors that rest on some `unknowns`, each with the node of its rows' logs as its only choice so far.
    fn summands(&mut self, unknowns: &[Node]) -> Result<Vec<Summand>, Tangled> {
        let nodes_of = |factor: &Factor| [&[factor.value], &factor.arguments[..]].concat();
        let all: Vec<Node> = self.factors.iter().flat_map(nodes_of).collect();
        let owners = Owners::of(&self.tape, unknowns, &self.tape.plan(&all))?;
        let mut summands = Vec::new();
        for (place, factor) in self.factors.clone().iter().enumerate() {
            let nodes = nodes_of(factor);
            if !nodes.iter().any(|&node| owners.has(node)) {
                continue;
            }
            if self.program.variables[factor.variable].is_ordered() {
                return Err(Tangled);
            }
            // A row that rests on none is the same in every choice, and so may go with any.
            let owner = |row: usize| Ok(owners.shared(&nodes, row)?.unwrap_or(0));
            let owners = (0..factor.rows).map(owner).collect::<Result<_, _>>()?;
            summands.push(Summand { factor: place, owners, by_choice: vec![self.by_row(factor)] });
        }
        Ok(summands)
    }
}

impl Summed {
    /// Puts one sum in place of the factors that rest on such unknowns. They are then no longer coordinates.
    pub(super) fn record(builder: &mut Builder, count: usize) -> Result<Self, Fault> {
        let variables = &builder.program.variables;
        // One that no data depend on keeps its prior, and is simply drawn.
        for (place, input) in builder.inputs.iter_mut().enumerate() {
            if variables[input.variable].is_discrete() && !variables[input.variable].is_needed {
                input.is_generated = true;
                builder.factors.retain(|factor| factor.input != Some(place));
            }
        }
        let is_separate = |input: &Input| !input.is_generated && variables[input.variable].is_discrete();
        let inputs: Vec<usize> =
            (0..builder.inputs.len()).filter(|&place| is_separate(&builder.inputs[place])).collect();
        let unknowns: Vec<&Input> = inputs.iter().map(|&place| &builder.inputs[place]).collect();
        let names: Vec<&str> = unknowns.iter().map(|input| variables[input.variable].name()).collect();
        let names = crate::text::write::listing(&names, "and");
        let refusal = |reason: &str| Fault(format!("{names} cannot be summed out: {reason}"), 0);
        let tangled = || {
            refusal("whole numbers must be one each in all, or one for each row or group, with no row resting on two")
        };
        let too_many = || {
            refusal("there are too many values, of which the limit is 2000 and fewer with many rows. Narrow the prior")
        };

        let nodes: Vec<Node> = unknowns.iter().map(|input| input.node).collect();
        let elements = nodes.first().map_or(1, |&node| builder.tape.length(node));
        if nodes.iter().any(|&node| builder.tape.length(node) != elements) {
            return Err(tangled());
        }
        let lists = unknowns.iter().map(|input| values_of(input, &variables[input.variable], count));
        let choices = combinations(&lists.collect::<Result<Vec<_>, _>>()?).ok_or_else(too_many)?;
        let mut summands = builder.summands(&nodes).map_err(|Tangled| tangled())?;
        let originals: Vec<Node> = summands.iter_mut().map(|summand| summand.by_choice.remove(0)).collect();

        // Rows that each have an unknown of their own count several times with it. Rows that share one do not.
        let weights: Vec<f64> = summands.iter().map(|summand| builder.factors[summand.factor].weight).collect();
        let is_one_for_each_row = elements > 1 && summands.iter().all(|summand| summand.owners.len() <= elements);
        let tape = &mut builder.tape;
        let plan = tape.plan(&originals);
        let mut ln_joints = Vec::new();
        for choice in &choices {
            let mut replaced =
                nodes.iter().zip(choice).map(|(&node, &value)| (node, tape.constant(&[value]))).collect();
            tape.replay(&plan, &mut replaced);
            let mut terms = Vec::new();
            for ((summand, original), &weight) in summands.iter_mut().zip(&originals).zip(&weights) {
                let rows = *replaced.get(original).unwrap_or(original);
                summand.by_choice.push(rows);
                let is_in_place = summand.owners.iter().copied().eq(0..elements);
                let node = if is_in_place { rows } else { tape.scatter(rows, &summand.owners, elements) };
                terms.push(LogTerm { factor: if is_one_for_each_row { 1.0 } else { weight }, node });
            }
            ln_joints.push(sum_by_row(tape, &terms));
            if tape.size() > MOST_ON_TAPE {
                return Err(too_many());
            }
        }
        let ln_totals = tape.row_by_row(Op::LnSum(ln_joints.clone()));
        let times = tape.constant(&[if is_one_for_each_row { builder.program.weight } else { 1.0 }]);
        let total = tape.sum(ln_totals, elements);
        let total = LogTerm { factor: 1.0, node: tape.two(Operator::Times, times, total) };
        let plan = tape.plan(&[ln_totals]);

        for summand in &summands {
            builder.factors[summand.factor].terms.clear();
        }
        // The last of them is a likelihood, where any is.
        let is_likelihood = |summand: &&Summand| builder.factors[summand.factor].input.is_none();
        if let Some(carrier) = summands.iter().rfind(is_likelihood).or(summands.last()) {
            let factor = &mut builder.factors[carrier.factor];
            factor.terms.push(total);
            factor.weight = 1.0;
        }
        for &place in &inputs {
            builder.inputs[place].is_generated = true;
        }
        Ok(Self { inputs, choices, summands, elements, ln_joints, ln_totals, plan })
    }
}

impl Graph {
    pub fn is_summed(&self) -> bool {
        self.summed.is_some()
    }

    /// Whether a variable's factor is inside the sum.
    pub(super) fn is_in_sum(&self, variable: usize) -> bool {
        let mut summands = self.summed.iter().flat_map(|summed| &summed.summands);
        summands.any(|summand| self.factors[summand.factor].variable == variable)
    }

    /// For each element, the probability of each choice given a point and the data.
    fn chances(&self, summed: &Summed, point: &[f64]) -> Vec<Vec<f64>> {
        let tape = self.evaluated(&summed.plan, point);
        let of_element = |element: usize| {
            let ln_total = tape.value_at(summed.ln_totals, element);
            // What has no value is impossible.
            summed.ln_joints.iter().map(|&node| (tape.value_at(node, element) - ln_total).exp().max(0.0)).collect()
        };
        (0..summed.elements).map(of_element).collect()
    }

    /// The elements of each summed unknown, by its node, given a point and the data.
    pub(super) fn draw_summed(&self, point: &[f64], random: &mut Random) -> BTreeMap<Node, Vec<f64>> {
        let Some(summed) = &self.summed else { return BTreeMap::new() };
        let picks: Vec<usize> = self.chances(summed, point).iter().map(|chances| random.place_by(chances)).collect();
        let values = |(index, &input): (usize, &usize)| {
            (self.inputs[input].node, picks.iter().map(|&pick| summed.choices[pick][index]).collect())
        };
        summed.inputs.iter().enumerate().map(values).collect()
    }

    /// The distribution of an output given a point and the data, where it is a summed unknown.
    pub(super) fn summed_atoms(&self, output: usize, point: &[f64]) -> Option<Vec<Atom>> {
        let summed = self.summed.as_ref()?;
        let output = &self.outputs[output];
        let index = summed.inputs.iter().position(|&input| self.inputs[input].node == output.node)?;
        let mut masses: Vec<(f64, f64)> = Vec::new();
        for (choice, chance) in summed.choices.iter().zip(&self.chances(summed, point)[output.offset]) {
            match masses.iter_mut().find(|(value, _)| *value == choice[index]) {
                Some((_, mass)) => *mass += chance,
                None => masses.push((choice[index], *chance)),
            }
        }
        Some(
            masses
                .into_iter()
                .filter(|&(_, mass)| mass > 0.0)
                .map(|(at, mass)| Atom { at, ln_mass: mass.ln() })
                .collect(),
        )
    }

    /// Whether the sum stops before the values of an unknown do, and so may lack some of the probability. With `points`
    /// from the posterior, whether it does lack some.
    pub(super) fn stops_short(&self, points: Option<&[Vec<f64>]>) -> bool {
        const NEGLIGIBLE: f64 = 1e-6;
        let Some(summed) = &self.summed else { return false };
        let Some(last) = summed.choices.last() else { return false };
        let is_endless = |&(index, &input): &(usize, &usize)| {
            let input = &self.inputs[input];
            let is_as_many_as_allowed = Some((last[index] - summed.choices[0][index]) as usize + 1) == self.form.summed;
            input.shape.is_none() && !input.possible.is_finite() && is_as_many_as_allowed
        };
        summed.inputs.iter().enumerate().filter(is_endless).any(|(index, _)| {
            let at_the_end = |chances: &Vec<f64>| {
                let choices = summed.choices.iter().zip(chances);
                choices.filter(|(choice, _)| choice[index] == last[index]).map(|(_, chance)| chance).sum::<f64>()
            };
            let at_point = |point: &Vec<f64>| self.chances(summed, point).iter().map(at_the_end).fold(0.0, f64::max);
            points.is_none_or(|points| points.iter().map(at_point).sum::<f64>() > NEGLIGIBLE * points.len() as f64)
        })
    }
}
