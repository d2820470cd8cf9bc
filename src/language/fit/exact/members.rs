//! The members of a set of groups, which are independent given the outer unknowns and so are integrated one by one.
//!
//! All of them move at once, so that one pass over the tape gives a node of every group's integral.

use super::inner::{Area, Inner, inputs_of, involves};
use crate::dist::DistRef;
use crate::language::density::Totals;
use crate::language::factors::Factor;
use crate::language::fit::nested::{Hump, MOST_ROUNDS, Stretch};
use crate::language::fit::table;
use crate::language::linear::Degree;
use crate::language::tape::{Node, Op, Tape};
use crate::language::{Distribution, Graph};
use crate::math::random::Random;
use crate::math::{Interval, lanes};
use crate::mcmc::constrain;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

/// In widths of each group's hump.
const STEP: f64 = 0.7;
const DEPTH: f64 = 16.0;
const FEWEST_ON_A_SIDE: usize = 4;
const MOST_ON_A_SIDE: usize = 60;
const MOST_HALVINGS: usize = 3;
/// Of the sum of the groups' errors, each of which is about the square of the gap between its even and odd nodes.
const TOLERANCE: f64 = 5e-5;
/// About how many passes an area takes, and what a pass costs for each group beside the tape.
const USUAL_PASSES: usize = 30;
const COST_OF_A_GROUP: usize = 20;

/// One term of the log density, for each of some rows.
struct RowTerm {
    factor: f64,
    node: Node,
    rows: Rc<[Row]>,
}

#[derive(Clone, Copy)]
struct Row {
    group: usize,
    /// How many rows of the data it stands for.
    count: f64,
}

pub struct Members {
    /// With normal members standardised, so that they keep their digits as their spread nears 0.
    graph: Graph,
    inputs: [usize; 1],
    /// The terms that have a member, and the nodes that they need once the others are known.
    terms: Vec<RowTerm>,
    plan: Vec<Node>,
    other_terms: Vec<RowTerm>,
    other_plan: Vec<Node>,
    /// Where the last integrals had them, which is where the next are looked for.
    humps: RefCell<Vec<Hump>>,
}

/// ln of each group's density in t, at evenly spaced t.
struct Table {
    humps: Vec<Hump>,
    span: Interval,
    by_node: Vec<Vec<f64>>,
}

/// The group of each row of the nodes that depend on an input. `None` for one that mixes groups in a row.
fn owners(tape: &Tape, input: Node, degrees: &[Degree]) -> Vec<Option<Rc<[usize]>>> {
    let mut owners: Vec<Option<Rc<[usize]>>> = Vec::new();
    for node in tape.nodes() {
        owners.push(match tape.op(node) {
            _ if node == input => Some((0..tape.length(node)).collect()),
            Op::Gather(a, rows) => owners[*a].as_ref().map(|all| rows.iter().map(|&row| all[row]).collect()),
            op if op.is_row_by_row() => shared_owner(&op.operands(), tape.length(node), &owners, degrees),
            _ => None,
        });
    }
    owners
}

fn shared_owner(
    nodes: &[Node],
    rows: usize,
    owners: &[Option<Rc<[usize]>>],
    degrees: &[Degree],
) -> Option<Rc<[usize]>> {
    let mut dependent = nodes.iter().filter(|&&node| degrees[node] != Degree::Free).map(|&node| &owners[node]);
    let first = dependent.next()?.clone()?;
    (first.len() == rows && dependent.all(|other| other.as_ref() == Some(&first))).then_some(first)
}

/// The first of each set of a factor's rows that are alike in all its columns, with the size of that set.
fn distinct_rows(graph: &Graph, factor: &Factor) -> Vec<(usize, f64)> {
    if factor.input.is_some() {
        return (0..factor.rows).map(|row| (row, 1.0)).collect();
    }
    let program = &graph.program;
    let columns: Vec<&[f64]> =
        program.variables[factor.variable].columns.iter().map(|name| &program.columns[name].values[..]).collect();
    let mut sets: BTreeMap<Vec<u64>, (usize, f64)> = BTreeMap::new();
    for (place, row) in graph.rows_observed(factor.variable).into_iter().enumerate() {
        let cells = columns.iter().map(|values| values[row.min(values.len() - 1)].to_bits()).collect();
        sets.entry(cells).or_insert((place, 0.0)).1 += 1.0;
    }
    sets.into_values().collect()
}

impl Members {
    /// Of the longest input. `None` unless that is `enough`, and no row has two of its elements.
    pub fn new(plain: &Graph, factors: &[usize], enough: &dyn Fn(&[usize]) -> bool) -> Option<Self> {
        let place = *inputs_of(plain, factors).first()?;
        let groups = plain.coordinates_of(place).len();
        if groups == 1 || !enough(&[place]) {
            return None;
        }
        let mut standardised = plain.dependents(&[Distribution::Normal, Distribution::LogNormal]);
        standardised.retain(|&variable| variable == plain.inputs[place].variable);
        let graph = Graph::new(&plain.program, plain.form.standardising(standardised)).ok()?;
        let degrees = graph.degrees_in(&[place]);
        let mut tape = graph.tape.borrow_mut();
        let owners = owners(&tape, graph.inputs[place].node, &degrees);
        let mut terms = Vec::new();
        for factor in factors.iter().map(|&place| &graph.factors[place]).filter(|factor| involves(factor, &degrees)) {
            let has_other_terms = factor
                .input
                .map(|input| &graph.inputs[input])
                .is_some_and(|input| input.shape.is_some() || input.range != factor.distribution.support());
            let nodes = [&[factor.value], &factor.arguments[..]].concat();
            let owner = shared_owner(&nodes, factor.rows, &owners, &degrees).filter(|_| !has_other_terms)?;
            let distinct = distinct_rows(&graph, factor);
            let rows: Rc<[Row]> = distinct.iter().map(|&(row, count)| Row { group: owner[row], count }).collect();
            let kept: Vec<usize> = distinct.iter().map(|&(row, _)| row).collect();
            let nodes = tape.at_rows(&nodes, factor.rows, &kept);
            for term in factor.distribution.ln_density(&mut tape, nodes[0], &nodes[1..], Totals::ByRow) {
                terms.push(RowTerm { factor: factor.weight * term.factor, node: term.node, rows: rows.clone() });
            }
        }
        let all = tape.plan(&terms.iter().map(|term| term.node).collect::<Vec<_>>());
        drop(tape);
        let degrees = graph.degrees_in(&[place]);
        let (plan, other_plan) = all.into_iter().partition(|&node| degrees[node] != Degree::Free);
        let (terms, other_terms) = terms.into_iter().partition(|term| degrees[term.node] != Degree::Free);
        let humps = RefCell::new(vec![Hump { centre: 0.0, width: 1.0, height: 0.0 }; groups]);
        Some(Self { graph, inputs: [place], terms, plan, other_terms, other_plan, humps })
    }

    fn possible(&self) -> Interval {
        self.graph.inputs[self.inputs[0]].possible
    }

    /// ln of each group's density, at an unconstrained value for each.
    fn heights(&self, tape: &mut Tape, places: impl Iterator<Item = f64>) -> Vec<f64> {
        let range = self.possible();
        let members = tape.value_mut(self.graph.inputs[self.inputs[0]].node);
        let mut heights = vec![0.0; members.len()];
        for ((member, height), place) in members.iter_mut().zip(&mut heights).zip(places) {
            let (value, jacobian) = constrain(range, place);
            *member = value;
            *height = if jacobian == 1.0 { 0.0 } else { jacobian.ln() };
        }
        tape.forward(&self.plan);
        for term in &self.terms {
            for (row, value) in term.rows.iter().zip(tape.value(term.node)) {
                heights[row.group] += term.factor * row.count * value;
            }
        }
        for height in heights.iter_mut().filter(|height| !height.is_finite()) {
            *height = f64::NEG_INFINITY;
        }
        heights
    }

    /// `Hump::climbed` for all the groups together.
    fn climb(&self, tape: &mut Tape) -> Vec<Hump> {
        let mut humps = self.humps.borrow().clone();
        let heights = self.heights(tape, humps.iter().map(|hump| hump.centre));
        for (hump, height) in humps.iter_mut().zip(heights) {
            hump.height = height;
        }
        for _ in 0..MOST_ROUNDS {
            let [left, right] = [0, 1].map(|side| self.heights(tape, humps.iter().map(|hump| hump.sides()[side])));
            let sides = |group: usize| [left[group], right[group]];
            let settled = |(group, hump): (usize, &Hump)| hump.settled(sides(group));
            if let Some(all) = humps.iter().enumerate().map(settled).collect::<Option<Vec<Hump>>>() {
                self.humps.replace(all.clone());
                return all;
            }
            let vertices = self.heights(tape, humps.iter().enumerate().map(|(group, hump)| hump.vertex(sides(group))));
            for (group, hump) in humps.iter_mut().enumerate() {
                if hump.settled(sides(group)).is_none() {
                    *hump = hump.advanced(sides(group), vertices[group]);
                }
            }
        }
        humps
    }

    /// ln of each group's density in t, over its width and the height of its hump.
    fn node(&self, tape: &mut Tape, humps: &[Hump], t: f64) -> Vec<f64> {
        let stretch = Stretch::standard();
        let widths = stretch.x(t);
        let ln_slope = stretch.ln_slope(widths);
        let mut heights = self.heights(tape, humps.iter().map(|hump| hump.centre + widths * hump.width));
        for (height, hump) in heights.iter_mut().zip(humps) {
            *height = (*height + ln_slope - hump.height).max(-1e4);
        }
        heights
    }

    /// With each group's area in the table's own units, and the relative error of their product.
    fn tabulate(&self, tape: &mut Tape) -> (Table, Vec<f64>, f64) {
        let humps = self.climb(tape);
        let mut by_node = VecDeque::from([self.node(tape, &humps, 0.0)]);
        let mut span = Interval::new(0.0, 0.0);
        let mut left_out = 0.0;
        for sign in [-1.0, 1.0] {
            for count in 1..=MOST_ON_A_SIDE {
                let t = sign * STEP * count as f64;
                let node = self.node(tape, &humps, t);
                let highest = table::highest(&node);
                if sign < 0.0 {
                    by_node.push_front(node)
                } else {
                    by_node.push_back(node)
                }
                span = span.including(t);
                if highest < -DEPTH && count >= FEWEST_ON_A_SIDE {
                    break;
                }
                left_out += f64::from(count == MOST_ON_A_SIDE);
            }
        }
        let mut table = Table { humps, span, by_node: by_node.into() };
        let (mut areas, mut error) = table.areas();
        for _ in 0..MOST_HALVINGS {
            if error < TOLERANCE {
                break;
            }
            let mut coarse = std::mem::take(&mut table.by_node).into_iter();
            for (index, t) in span.grid(2 * coarse.len() - 2).enumerate() {
                let known = if index.is_multiple_of(2) { coarse.next() } else { None };
                table.by_node.push(known.unwrap_or_else(|| self.node(tape, &table.humps, t)));
            }
            (areas, error) = table.areas();
        }
        // Halving has not squared the error, so the gap itself is the measure.
        (table, areas, left_out + if error < TOLERANCE { 0.0 } else { error.sqrt() })
    }
}

impl Table {
    fn areas(&self) -> (Vec<f64>, f64) {
        let step = self.span.width() / (self.by_node.len() - 1) as f64;
        let mut sums = [vec![0.0; self.humps.len()], vec![0.0; self.humps.len()]];
        for (index, node) in self.by_node.iter().enumerate() {
            lanes::update(&mut sums[index % 2], node, node, |sum, ln, _| sum + ln.exp());
        }
        let pairs = || sums[0].iter().zip(&sums[1]);
        let error = pairs().map(|(even, odd)| ((even - odd) / (even + odd)).powi(2)).sum();
        (pairs().map(|(even, odd)| step * (even + odd)).collect(), error)
    }

    /// The unconstrained values of one group that have these shares below them.
    fn quantiles(&self, group: usize, shares: impl Iterator<Item = f64>) -> Vec<f64> {
        let logs: Vec<f64> = self.by_node.iter().map(|node| node[group]).collect();
        let cdf = table::cdf(&logs, self.span);
        let hump = self.humps[group];
        let stretch = Stretch::standard();
        shares.map(|share| hump.centre + hump.width * stretch.x(table::quantile(&cdf, share))).collect()
    }
}

impl Inner for Members {
    fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    fn cost(&self) -> usize {
        let rows: usize = self.terms.iter().map(|term| term.rows.len()).sum();
        USUAL_PASSES * (self.graph.cost_of(&self.plan) + rows + COST_OF_A_GROUP * self.humps.borrow().len())
    }

    fn area(&self, point: &[f64]) -> Area {
        let tape = &mut *self.graph.evaluated(&self.other_plan, point);
        let total = |term: &RowTerm| -> f64 {
            let weighted = term.rows.iter().enumerate().map(|(place, row)| row.count * tape.value_at(term.node, place));
            term.factor * weighted.sum::<f64>()
        };
        let of_others: f64 = self.other_terms.iter().map(total).sum();
        let (table, areas, error) = self.tabulate(tape);
        let of_groups = table.humps.iter().zip(areas).map(|(hump, area)| hump.height + (hump.width * area).ln());
        Area { ln: of_others + of_groups.sum::<f64>(), error }
    }

    fn draw(&self, points: &mut [Vec<f64>], _: &[f64], random: &mut Random) {
        let (table, ..) = self.tabulate(&mut self.graph.evaluated(&self.other_plan, &points[0]));
        let coordinates = self.graph.coordinates_of(self.inputs[0]);
        let shares: Vec<f64> = (0..points.len() * coordinates.len()).map(|_| random.uniform()).collect();
        for (group, coordinate) in coordinates.clone().enumerate() {
            let own = shares.iter().copied().skip(group).step_by(coordinates.len());
            for (point, place) in points.iter_mut().zip(table.quantiles(group, own)) {
                (point[coordinate], _) = constrain(self.possible(), place);
            }
        }
        let value = self.graph.inputs[self.inputs[0]].value;
        let plan = self.graph.tape.borrow().plan(&[value]);
        for point in points {
            let tape = self.graph.evaluated(&plan, point);
            point[coordinates.clone()].copy_from_slice(tape.value(value));
        }
    }

    fn marginal(&self, _: &[f64], _: usize) -> Option<DistRef> {
        None
    }

    fn is_closed(&self) -> bool {
        false
    }
}
