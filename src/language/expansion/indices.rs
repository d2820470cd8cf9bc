//! The columns that `z[row]` and `m[g, h]` are indexed by.

use super::Expansion;
use crate::key::Column;
use crate::language::arithmetic::unpaired;
use crate::text::expression::Fault;
use std::collections::{BTreeMap, BTreeSet};

pub(super) const ROW: &str = "row";

impl Expansion {
    /// With a label such as "2,1" for each combination in the data. A part that is no column is a label itself.
    fn combined(&self, parts: &[&str]) -> Result<Column, [usize; 2]> {
        let columns: Vec<Option<&Column>> = parts.iter().map(|part| self.frame.column(part)).collect();
        let lengths = || columns.iter().flatten().map(|column| column.values.len());
        let rows = lengths().max().unwrap_or(0);
        if let Some(odd) = lengths().find(|&length| length != rows) {
            return Err([odd, rows]);
        }
        let levels: Vec<Vec<f64>> = columns.iter().map(|column| column.map_or(Vec::new(), Column::levels)).collect();
        let ranks = |row: usize| -> Option<Vec<usize>> {
            let rank = |(column, levels): (&Option<&Column>, &Vec<f64>)| match column.map(|column| column.values[row]) {
                Some(value) if value.is_nan() => None,
                Some(value) => Some(levels.partition_point(|&level| level < value)),
                None => Some(0),
            };
            columns.iter().zip(&levels).map(rank).collect()
        };
        let label = |row: usize| {
            let cell = |(column, part): (&Option<&Column>, &&str)| {
                column.map_or(part.to_string(), |column| column.cell(column.values[row]))
            };
            columns.iter().zip(parts).map(cell).collect::<Vec<_>>().join(",")
        };
        let example_rows: BTreeMap<Vec<usize>, usize> = (0..rows).filter_map(|row| Some((ranks(row)?, row))).collect();
        let places: BTreeMap<&Vec<usize>, f64> = example_rows.keys().zip((0..).map(f64::from)).collect();
        Ok(Column {
            name: parts.join(","),
            values: (0..rows).map(|row| ranks(row).map_or(f64::NAN, |ranks| places[&ranks])).collect(),
            labels: example_rows.values().map(|&row| label(row)).collect(),
        })
    }

    pub(super) fn add_indices(&mut self) -> Result<(), Fault> {
        let frame = self.frame.clone();
        let mut rows = 0;
        let mut indices = BTreeSet::new();
        for (name, index) in self.names_mut() {
            rows = rows.max(frame.column(name).map_or(0, |column| column.values.len()));
            let Some(index) = index.as_mut().filter(|index| frame.column(index).is_none()) else { continue };
            let parts: Vec<&str> = index.split(',').map(str::trim).collect();
            if parts.iter().any(|part| *part == ROW || frame.column(part).is_some()) {
                *index = parts.join(",");
                indices.insert(index.clone());
            }
        }
        if rows > 0 && !self.is_column(ROW) && indices.iter().any(|index| index.split(',').any(|part| part == ROW)) {
            self.set_column(Column::of_numbers(ROW, (1..=rows).map(|row| row as f64)));
        }
        for index in indices.iter().filter(|index| index.contains(',') && frame.column(index).is_none()) {
            let statement = self.statements.iter().find(|statement| statement.index.as_ref() == Some(index));
            let at = statement.map_or(0, |statement| statement.span.start);
            let column =
                self.combined(&index.split(',').collect::<Vec<_>>()).map_err(|[odd, rows]| unpaired(odd, rows, at))?;
            self.set_column(column);
        }
        Ok(())
    }
}
