//! Which rows of a sheet are data, and why each of the others is left out.

use super::filter::Test;
use super::frame::Cells;
use super::{Problem, Reason, Separator};
use crate::progress::Progress;
use crate::text::values::is_missing;
use crate::text::write::{self, count_of};
use std::collections::BTreeMap;

/// The rows that have no reason to be left out.
pub(super) fn kept(reasons: &[Option<Reason>]) -> Vec<usize> {
    (0..reasons.len()).filter(|&row| reasons[row].is_none()).collect()
}

/// As "Left out 1 with a missing value and 2 with notes."
pub(super) fn left_out(reasons: &[Option<Reason>]) -> String {
    let mut counts = BTreeMap::new();
    for &reason in reasons.iter().flatten().filter(|&&reason| reason != Reason::Header) {
        *counts.entry(reason).or_insert(0.0) += 1.0;
    }
    let counted: Vec<String> =
        counts.iter().map(|(reason, &count)| format!("{} {}", write::given(count), reason.words()[1])).collect();
    if counted.is_empty() {
        "None is left out.".into()
    } else {
        format!("Left out {}.", write::listing(&counted, "and"))
    }
}

impl Cells<'_> {
    /// For each row, any reason that the layout gives to leave it out.
    pub async fn reasons(&self, progress: &Progress) -> Vec<Option<Reason>> {
        let mut reasons = Vec::with_capacity(self.grid.height());
        for row in 0..self.grid.height() {
            progress.at_row(row, self.grid.height()).await;
            let reason = self.layout.reason(self.grid, row);
            // In a single column a gap may be an unknown, but in a table an empty row is nothing.
            let is_empty = self.layout.columns.len() > 1 && self.grid.filled(row).all(|(_, cell)| is_missing(cell));
            reasons.push(reason.or(is_empty.then_some(Reason::Missing)));
        }
        reasons
    }

    pub fn fault_in_cell(&self, row: usize, column: usize, cause: &str) -> Problem {
        Problem::Fault(format!("Line {}, {}: {cause}", self.grid.line(row), self.name(column)), Some(row))
    }

    fn fault_in_shape(&self, row: usize) -> Option<Problem> {
        let width = self.layout.columns.len();
        let own = self.grid.width(row);
        // Between spaces, a cell that is left out moves all the rest along.
        let is_short = self.separator == Separator::Spaces && own < width && self.grid.choices.cells.is_empty();
        let is_long = own > width && self.grid.filled(row).any(|(column, _)| column >= width);
        if !is_short && !is_long {
            return None;
        }
        let line = self.grid.line(row);
        let cells = count_of(own as f64, "cell", "cells");
        Some(Problem::Fault(format!("Line {line} has {cells}, where the others have {width}."), Some(row)))
    }

    fn meets(&self, tests: &[(usize, Test)], row: usize) -> Result<bool, Problem> {
        if let Some(fault) = self.fault_in_shape(row) {
            return Err(fault);
        }
        if self.grid.choices.is_in.contains_key(&row) {
            return Ok(true);
        }
        for (column, test) in tests {
            if !test(self.grid.cell(row, *column)).map_err(|cause| self.fault_in_cell(row, *column, &cause))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Marks the rows that a filter leaves out. Fails for the first that is out of shape, or that a filter cannot read.
    pub async fn sift(&self, reasons: &mut [Option<Reason>], progress: &Progress) -> Result<(), Problem> {
        let rows = kept(reasons);
        if rows.is_empty() {
            return Err(Problem::Open("There are no rows of data yet.".into()));
        }
        let mut tests = Vec::new();
        for filter in &self.grid.choices.filters {
            let Some(outline) = self.layout.columns.get(filter.column) else { continue };
            let decimal = self.decimal(filter.column, &rows, false);
            tests.push((filter.column, filter.test(outline.is_numeric, decimal.is_comma).map_err(Problem::Open)?));
        }
        // Later rows are still sifted, so that the sheet can show which are left out.
        let mut outcome = Ok(());
        for (place, &row) in rows.iter().enumerate() {
            progress.at_row(place, rows.len()).await;
            match self.meets(&tests, row) {
                Ok(true) => {}
                Ok(false) => reasons[row] = Some(Reason::Filter),
                Err(fault) => outcome = outcome.and(Err(fault)),
            }
        }
        outcome
    }
}
