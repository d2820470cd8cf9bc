//! The log likelihood of each row by itself.

use super::density::{LogTerm, Totals};
use super::tape::Node;
use super::{Distribution, Graph, rows};
use std::collections::BTreeMap;

/// One observation: the value of each observed column in one row of its table.
#[derive(Clone)]
pub struct Row {
    /// Its place in those columns.
    pub place: usize,
    /// For each of its values: the factor that has it, and its place among that factor's rows.
    cells: Vec<(usize, usize)>,
}

impl Row {
    /// Its place among a factor's rows.
    pub(super) fn element_in(&self, factor: usize) -> Option<usize> {
        self.cells.iter().find(|&&(own, _)| own == factor).map(|&(_, element)| element)
    }
}

/// What gives the log likelihoods of a few rows, in a graph that has had it recorded.
pub struct Block {
    /// Each with the row of the block that each of its elements belongs to.
    terms: Vec<(LogTerm, Vec<usize>)>,
    plan: Vec<Node>,
    rows: Vec<Row>,
}

impl Graph {
    /// Those that are in effect, table after table. Columns that no statement mixes, such as two samples, are separate tables.
    pub fn observations(&self) -> Vec<Row> {
        let tables = rows::tables(&self.program).unwrap_or_default();
        let mut order = Vec::new();
        let mut rows: BTreeMap<(usize, usize), Row> = BTreeMap::new();
        for (index, factor) in self.factors.iter().enumerate().filter(|(_, factor)| factor.input.is_none()) {
            let name = self.program.variables[factor.variable].name();
            let table = tables.iter().position(|table| table.contains(name));
            if !order.contains(&table) {
                order.push(table);
            }
            let rank = order.iter().take_while(|&&other| other != table).count();
            for (element, place) in self.rows_observed(factor.variable).into_iter().enumerate() {
                rows.entry((rank, place)).or_insert(Row { place, cells: Vec::new() }).cells.push((index, element));
            }
        }
        rows.into_values().collect()
    }

    /// The values whose likelihood it has, column after column, each with whether that is a probability or a density.
    pub fn observed_values(&self) -> Vec<(f64, bool)> {
        let tape = self.tape.borrow();
        let likelihoods = self.factors.iter().filter(|factor| factor.input.is_none());
        let mut values = Vec::new();
        for factor in likelihoods {
            let flag = factor.arguments.last().filter(|_| matches!(factor.distribution, Distribution::Censored(_)));
            for (row, &value) in tape.value(factor.value).iter().enumerate() {
                let is_censored = flag.is_some_and(|&flag| tape.value_at(flag, row) == 1.0);
                values.push((value, factor.distribution.is_whole() || is_censored));
            }
        }
        values
    }

    /// The variables that have a value in a row.
    pub fn variables_in(&self, row: &Row) -> Vec<usize> {
        row.cells.iter().map(|&(factor, _)| self.factors[factor].variable).collect()
    }

    pub fn record_block(&mut self, rows: &[Row]) -> Block {
        let in_sum: Vec<usize> =
            self.summed.iter().flat_map(|summed| &summed.summands).map(|summand| summand.factor).collect();
        let tape = self.tape.get_mut();
        let mut terms = Vec::new();
        for (index, factor) in self.factors.iter().enumerate() {
            let (owners, elements): (Vec<usize>, Vec<usize>) =
                rows.iter().enumerate().filter_map(|(owner, row)| Some((owner, row.element_in(index)?))).unzip();
            if elements.is_empty() || in_sum.contains(&index) {
                continue;
            }
            let nodes = tape.at_rows(&[&[factor.value], &factor.arguments[..]].concat(), factor.rows, &elements);
            let own = factor.distribution.ln_density(tape, nodes[0], &nodes[1..], Totals::ByRow);
            terms.extend(own.into_iter().map(|term| (term, owners.clone())));
        }
        let plan = tape.plan(&terms.iter().map(|(term, _)| term.node).collect::<Vec<_>>());
        Block { terms, plan, rows: rows.into() }
    }

    /// For each row of the block, its log likelihood at each point.
    pub fn ln_likelihoods(&self, block: &Block, points: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let mut by_row = vec![Vec::with_capacity(points.len()); block.rows.len()];
        let mut totals = vec![0.0; block.rows.len()];
        for point in points {
            match &self.summed {
                Some(summed) => totals = self.ln_given_the_rest(summed, &block.rows, point),
                None => totals.fill(0.0),
            }
            let tape = self.evaluated(&block.plan, point);
            for (term, owners) in &block.terms {
                // One number stands for every row.
                for (&owner, value) in owners.iter().zip(tape.value(term.node).iter().cycle()) {
                    totals[owner] += term.factor * value;
                }
            }
            for (row, total) in by_row.iter_mut().zip(&totals) {
                // What has no value, such as the log of a negative rate, is impossible.
                row.push(total.max(f64::NEG_INFINITY));
            }
        }
        by_row
    }
}
