//! The likelihood of one row where unknowns are summed out. Rows that share one are not independent, so it is the row's
//! probability given the others.

use super::Summed;
use crate::language::Graph;
use crate::language::pointwise::Row;
use crate::math::special::ln_add;

/// A sum of logs from which a term can be taken again, even an impossible one.
#[derive(Clone, Copy, Default)]
struct LnProduct {
    finite: f64,
    impossible: i32,
}

impl LnProduct {
    fn add(&mut self, times: i32, ln: f64) {
        if ln.is_finite() { self.finite += f64::from(times) * ln } else { self.impossible += times }
    }

    fn value(self) -> f64 {
        if self.impossible == 0 { self.finite } else { f64::NEG_INFINITY }
    }
}

impl Graph {
    /// For each row: ln of the sum with it, less ln of the sum without it.
    pub(in crate::language) fn ln_given_the_rest(&self, summed: &Summed, rows: &[Row], point: &[f64]) -> Vec<f64> {
        let tape = self.evaluated(&summed.plan, point);
        let mut with = vec![f64::NEG_INFINITY; rows.len()];
        let mut without = with.clone();
        for choice in 0..summed.choices.len() {
            let mut products = vec![LnProduct::default(); summed.elements];
            for summand in &summed.summands {
                for (row, &owner) in summand.owners.iter().enumerate() {
                    products[owner].add(1, tape.value_at(summand.by_choice[choice], row));
                }
            }
            for (place, row) in rows.iter().enumerate() {
                let mut cells = summed
                    .summands
                    .iter()
                    .filter_map(|summand| Some((summand, row.element_in(summand.factor)?)))
                    .peekable();
                let mut product =
                    cells.peek().map_or(LnProduct::default(), |(summand, element)| products[summand.owners[*element]]);
                with[place] = ln_add(with[place], product.value());
                for (summand, element) in cells {
                    product.add(-1, tape.value_at(summand.by_choice[choice], element));
                }
                without[place] = ln_add(without[place], product.value());
            }
        }
        with.iter().zip(without).map(|(with, without)| with - without).collect()
    }

    /// Whether the values in a row rest on one element, as `ln_given_the_rest` needs.
    pub(in crate::language) fn has_one_owner(&self, row: &Row) -> bool {
        let summands = self.summed.iter().flat_map(|summed| &summed.summands);
        let owners: Vec<usize> =
            summands.filter_map(|summand| Some(summand.owners[row.element_in(summand.factor)?])).collect();
        owners.iter().all(|&owner| owner == owners[0])
    }
}
