//! Unknowns that are jointly normal given the others: those that stand only, and linearly, in the means of normals.
//!
//! Each such statement is a set of rows of least squares, (value − mean) / sd. The data's rows come down to a triangle
//! once. At any outer values, that and the priors' rows give the integral, the means and the covariance.

use super::inner::{Area, Inner, inputs_of, involves};
use crate::dist::{DistRef, Normal};
use crate::language::factors::Factor;
use crate::language::linear::{Degree, Term, Terms};
use crate::language::tape::{Node, Tape, Unary};
use crate::language::{Distribution, Graph};
use crate::math::Interval;
use crate::math::random::{Random, normal_quantile};
use crate::math::triangle::{Entry, Triangle};
use crate::text::expression::Function;
use std::cell::{RefCell, RefMut};
use std::f64::consts::TAU;
use std::rc::Rc;

/// What a rotation costs beside its entries, in operations.
const COST_OF_A_ROTATION: usize = 12;

/// The rows of one statement.
struct Block {
    /// What an entry may be multiplied by. Its `column` is the unknown's times their number, plus its factor's place.
    factors: Vec<Option<Node>>,
    /// The part of the sd that depends on outer unknowns.
    scale: Option<Node>,
    /// One for each row of the data where a factor or the scale differs from row to row, and else their triangle.
    rows: Vec<Vec<Entry>>,
    /// Of the data, and how many times each counts.
    count: usize,
    weight: f64,
    ln_constant: f64,
}

pub struct Gaussian {
    /// Its tape has the factors and scales too.
    graph: Graph,
    inputs: Vec<usize>,
    /// For each column but the last, which is that of the constants. Groups come first, so that zeros stay zeros.
    pub coordinates: Vec<usize>,
    blocks: Vec<Block>,
    plan: Vec<Node>,
    triangle: RefCell<Triangle>,
}

/// The normal unknowns at some outer values.
pub struct Conditional<'a> {
    coordinates: &'a [usize],
    triangle: RefMut<'a, Triangle>,
    means: Vec<f64>,
}

fn is_flat(factor: &Factor) -> bool {
    factor.distribution == Distribution::Flat
}

/// Whether the log of each factor is at most quadratic in these inputs.
fn are_normal(graph: &Graph, factors: &[usize], inputs: &[usize]) -> bool {
    let degrees = graph.degrees_in(inputs);
    let is_quadratic = |factor: &Factor| {
        let is_whole_line = factor.input.is_none_or(|input| graph.inputs[input].possible == Interval::REAL);
        match (factor.distribution, &factor.arguments[..]) {
            (Distribution::Flat, _) => is_whole_line,
            (Distribution::LogNormal, _) if factor.input.is_some() => false,
            (Distribution::Normal | Distribution::LogNormal, &[mean, sd]) => {
                is_whole_line && degrees[mean] <= Degree::Linear && degrees[sd] == Degree::Free
            }
            _ => false,
        }
    };
    factors.iter().map(|&place| &graph.factors[place]).filter(|factor| involves(factor, &degrees)).all(is_quadratic)
}

/// As many inputs as are normal together, the longest first.
fn normal_inputs(graph: &Graph, factors: &[usize]) -> Vec<usize> {
    let mut chosen = Vec::new();
    for input in inputs_of(graph, factors) {
        chosen.push(input);
        if !are_normal(graph, factors, &chosen) {
            chosen.pop();
        }
    }
    chosen
}

impl Block {
    /// `value` is the statement's own, or the log of a lognormal's. There are `columns` with that of the constants.
    fn new(factor: &Factor, value: Node, terms: &mut Terms, columns: usize) -> Option<Self> {
        let &[mean, sd] = &factor.arguments[..] else { return None };
        let mut gap: Vec<Term> = terms.of(value)?.to_vec();
        gap.extend(terms.of(mean)?.iter().map(Term::negated));
        let sd = terms.as_product(sd);
        let tape = terms.tape();
        let mut factors: Vec<Option<Node>> = gap.iter().map(|term| term.factor).collect();
        factors.sort_unstable();
        factors.dedup();
        let places: Vec<usize> = gap.iter().map(|term| factors.partition_point(|&other| other < term.factor)).collect();
        let is_same_in_all_rows = factors.iter().chain([&sd.factor]).flatten().all(|&node| tape.length(node) == 1);
        let mut triangle =
            (is_same_in_all_rows && factor.input.is_none()).then(|| Triangle::new(columns * factors.len()));
        let mut rows = Vec::new();
        let mut entries = Vec::new();
        let mut ln_sds = 0.0;
        for row in 0..factor.rows {
            let known_sd = sd.data_in(tape, row);
            ln_sds += if known_sd == 1.0 { 0.0 } else { known_sd.ln() };
            entries.clear();
            entries.extend(gap.iter().zip(&places).map(|(term, place)| Entry {
                column: term.unknown_in(row).unwrap_or(columns - 1) * factors.len() + place,
                value: term.data_in(tape, row) / known_sd,
            }));
            match &mut triangle {
                Some(triangle) => {
                    triangle.make_room(&entries);
                    triangle.take_in(entries.iter().copied());
                }
                None => rows.push(entries.clone()),
            }
        }
        if let Some(mut triangle) = triangle {
            triangle.drop_rounding(factor.rows);
            rows.extend(triangle.rows().iter().filter(|row| row.iter().any(|entry| entry.value != 0.0)).cloned());
        }
        let ln_jacobian: f64 = if value == factor.value { 0.0 } else { tape.value(value).iter().sum() };
        let ln_constant = -(ln_sds + ln_jacobian + 0.5 * factor.rows as f64 * TAU.ln());
        let block = Self { factors, scale: sd.factor, rows, count: factor.rows, weight: factor.weight, ln_constant };
        ln_constant.is_finite().then_some(block)
    }

    /// A row at the outer values that are on the tape.
    fn row<'a>(&'a self, tape: &'a Tape, number: usize) -> impl Iterator<Item = Entry> + 'a {
        let value_of = move |node: Option<Node>| node.map_or(1.0, |node| tape.value_at(node, number));
        let multiple = self.weight.sqrt() / value_of(self.scale);
        self.rows[number].iter().map(move |entry| Entry {
            column: entry.column / self.factors.len(),
            value: entry.value * multiple * value_of(self.factors[entry.column % self.factors.len()]),
        })
    }

    /// ln of the normalising constants of all its rows.
    fn ln_normaliser(&self, tape: &Tape) -> f64 {
        let scales = self.scale.map_or(&[1.0][..], |scale| tape.value(scale));
        let ln_scales = scales.iter().map(|scale| scale.ln()).sum::<f64>() * (self.count / scales.len()) as f64;
        self.weight * (self.ln_constant - ln_scales)
    }
}

impl Gaussian {
    /// `None` unless the normal inputs are `enough`, and the data pin down those that have flat priors.
    pub fn new(graph: &Graph, factors: &[usize], start: &[f64], enough: &dyn Fn(&[usize]) -> bool) -> Option<Self> {
        let inputs = Some(normal_inputs(graph, factors)).filter(|inputs| enough(inputs))?;
        let coordinates: Vec<usize> = inputs.iter().flat_map(|&input| graph.coordinates_of(input)).collect();
        let columns = coordinates.len() + 1;
        let degrees = graph.degrees_in(&inputs);
        let mut involved: Vec<&Factor> = factors.iter().map(|&place| &graph.factors[place]).collect();
        involved.retain(|factor| involves(factor, &degrees));
        let has_flat_prior = involved.iter().copied().any(is_flat);
        involved.retain(|factor| !is_flat(factor));
        // The data's rows go first, since as a scale nears 0 they are far the largest.
        involved.sort_by_key(|factor| factor.input.is_some());

        let mut numbered = Vec::new();
        let mut next = 0;
        for &input in &inputs {
            let count = graph.coordinates_of(input).len();
            numbered.push((graph.inputs[input].node, (next..next + count).collect()));
            next += count;
        }
        let own = graph.clone();
        let mut tape = own.tape.borrow_mut();
        let mut value_of = |factor: &&Factor| match factor.distribution {
            Distribution::LogNormal => tape.one(Unary::Plain(Function::Log), factor.value),
            _ => factor.value,
        };
        let values: Vec<Node> = involved.iter().map(&mut value_of).collect();
        let mut terms = Terms::new(&mut tape, &numbered);
        let block = |(factor, value): (&&Factor, Node)| Block::new(factor, value, &mut terms, columns);
        let blocks: Vec<Block> = involved.iter().zip(values).map(block).collect::<Option<_>>()?;
        let needed: Vec<Node> =
            blocks.iter().flat_map(|block| block.factors.iter().chain([&block.scale])).flatten().copied().collect();
        let plan = tape.plan(&needed);
        let mut triangle = Triangle::new(columns);
        for block in &blocks {
            for number in 0..block.rows.len() {
                triangle.make_room(&block.row(&tape, number).collect::<Vec<_>>());
            }
        }
        drop(tape);
        let gaussian = Self { graph: own, inputs, coordinates, blocks, plan, triangle: RefCell::new(triangle) };
        (!has_flat_prior || gaussian.has_full_rank(start)).then_some(gaussian)
    }

    fn has_full_rank(&self, point: &[f64]) -> bool {
        let (mut triangle, _) = self.factorised(point);
        triangle.drop_rounding(self.blocks.iter().map(|block| block.count).sum());
        (0..self.coordinates.len()).all(|column| triangle.diagonal(column) > 0.0)
    }

    /// The triangle of all the rows, and ln of their normalising constants.
    fn factorised(&self, point: &[f64]) -> (RefMut<'_, Triangle>, f64) {
        let tape = self.graph.evaluated(&self.plan, point);
        let mut triangle = self.triangle.borrow_mut();
        triangle.clear();
        for block in &self.blocks {
            for number in 0..block.rows.len() {
                triangle.take_in(block.row(&tape, number));
            }
        }
        (triangle, self.blocks.iter().map(|block| block.ln_normaliser(&tape)).sum())
    }

    pub fn given(&self, point: &[f64]) -> Conditional<'_> {
        let (triangle, _) = self.factorised(point);
        Conditional { coordinates: &self.coordinates, means: triangle.solve(|_| 0.0), triangle }
    }

    pub fn column_of(&self, coordinate: usize) -> Option<usize> {
        self.coordinates.iter().position(|&other| other == coordinate)
    }
}

impl Conditional<'_> {
    /// Of a weighted sum of the columns.
    pub fn variance(&mut self, weights: &[Entry]) -> f64 {
        self.triangle.inverse_form(weights)
    }

    pub fn normal(&mut self, column: usize) -> Normal {
        Normal { mean: self.means[column], sd: self.variance(&[Entry { column, value: 1.0 }]).sqrt() }
    }

    pub fn normals(mut self) -> Vec<Normal> {
        (0..self.coordinates.len()).map(|column| self.normal(column)).collect()
    }

    fn put(&self, values: &[f64], point: &mut [f64]) {
        for (&coordinate, &value) in self.coordinates.iter().zip(values) {
            point[coordinate] = value;
        }
    }

    pub fn put_means(&self, point: &mut [f64]) {
        self.put(&self.means, point);
    }

    pub fn draw(&self, points: &mut [Vec<f64>], shares: &[f64], random: &mut Random) {
        let mut scores = shares.iter().copied().map(normal_quantile);
        for point in points {
            self.put(&self.triangle.solve(|_| scores.next().unwrap_or_else(|| random.normal())), point);
        }
    }
}

impl Inner for Gaussian {
    fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    /// Each row is rotated against every row of the triangle on its way down.
    fn cost(&self) -> usize {
        let triangle = self.triangle.borrow();
        let mut from_row = vec![0; triangle.rows().len()];
        for (index, row) in triangle.rows().iter().enumerate().rev() {
            from_row[index] = COST_OF_A_ROTATION + 2 * row.len() + row.get(1).map_or(0, |next| from_row[next.column]);
        }
        let of_block = |block: &Block| -> usize {
            let first = |row: &Vec<Entry>| row.iter().map(|entry| entry.column / block.factors.len()).min();
            block.rows.iter().filter_map(first).map(|column| from_row[column]).sum()
        };
        self.graph.cost_of(&self.plan) + self.blocks.iter().map(of_block).sum::<usize>()
    }

    /// ∫ exp(−½ |R x|²) dx = (2π)^(p / 2) exp(−½ r²) / Π Rᵢᵢ, where r is the last diagonal.
    fn area(&self, point: &[f64]) -> Area {
        let (triangle, ln_normaliser) = self.factorised(point);
        let unknowns = self.coordinates.len();
        let ln_determinant: f64 = (0..unknowns).map(|column| triangle.diagonal(column).ln()).sum();
        let ln_volume = 0.5 * unknowns as f64 * TAU.ln() - ln_determinant;
        Area { ln: ln_normaliser + ln_volume - 0.5 * triangle.diagonal(unknowns).powi(2), error: 0.0 }
    }

    fn draw(&self, points: &mut [Vec<f64>], shares: &[f64], random: &mut Random) {
        self.given(&points[0]).draw(points, shares, random);
    }

    fn shares(&self) -> usize {
        self.coordinates.len()
    }

    fn marginal(&self, point: &[f64], coordinate: usize) -> Option<DistRef> {
        Some(Rc::new(self.given(point).normal(self.column_of(coordinate)?)))
    }

    fn as_gaussian(&self) -> Option<&Gaussian> {
        Some(self)
    }
}
