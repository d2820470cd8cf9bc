//! Reading every column, for a model that picks its own by name.

use super::column::{Numbers, folded};
use super::margins::Reason;
use super::rows::{Rows, open};
use super::{Loaded, Problem};
use crate::key::{Column, Frame, Value};
use crate::progress::Progress;
use crate::text::values::{self, is_missing};
use crate::text::write::quoted;
use std::collections::BTreeMap;

impl Rows<'_> {
    /// As numbers where every cell is one, and else as labels, whatever their case.
    fn column(&mut self, column: usize, name: &str, rows: &[usize]) -> Column {
        let grid = self.grid;
        let mut cells: Vec<Option<&str>> = rows
            .iter()
            .map(|&row| Some(grid.cell(row, column)).filter(|it| !it.is_empty() && !is_missing(it)))
            .collect();
        // A number that is given once, at the top, holds for every row.
        if cells[0].is_some() && rows[1..].iter().all(|&row| grid.cell(row, column).is_empty()) {
            cells.truncate(1);
        }
        let mut numbers = Numbers {
            decimal_comma: self.layout.columns[column].is_numeric && self.has_decimal_comma(column, false),
            unit: "",
            has_bare: false,
        };
        let read: Option<Vec<f64>> = cells
            .iter()
            .map(|cell| cell.map_or(Some(f64::NAN), |it| numbers.read(it).ok().filter(|it| it.abs() <= 1e15)))
            .collect();
        if let Some(values) = read {
            let code = values.iter().find(|it| [-99.0, -999.0, -9999.0].contains(it));
            self.doubts.extend(code.map(|code| {
                format!(
                    "In {}, {code} is read as a value. If it stands for a missing one, filter it out.",
                    quoted(name)
                )
            }));
            return Column::of_numbers(name, values);
        }
        let mut spellings: BTreeMap<String, String> = BTreeMap::new();
        let mut spelt = |cell: &str| {
            spellings
                .entry(folded(cell))
                .or_insert_with(|| cell.replace(char::is_control, " ").chars().take(60).collect())
                .clone()
        };
        let labels: Vec<Option<String>> = cells.into_iter().map(|cell| cell.map(&mut spelt)).collect();
        Column::of_labels(name, &labels.iter().map(Option::as_deref).collect::<Vec<_>>())
    }

    pub async fn read_frame(&mut self, progress: &Progress) -> Result<Loaded, Problem> {
        self.sift(progress).await?.map_or(Ok(()), Err)?;
        // In a single column a gap may be an unknown, but in a table an empty row is nothing.
        let is_empty =
            |row: usize| self.layout.columns.len() > 1 && self.grid.filled(row).all(|cell| is_missing(cell.1));
        let empty: Vec<usize> =
            (0..self.reasons.len()).filter(|&row| self.reasons[row].is_none() && is_empty(row)).collect();
        empty.into_iter().for_each(|row| self.reasons[row] = Some(Reason::Missing));
        let rows: Vec<usize> = (0..self.reasons.len()).filter(|&row| self.reasons[row].is_none()).collect();
        values::check_count(rows.len()).map_err(|message| Problem::Fault(message, None))?;
        if rows.is_empty() {
            return open("No row is left to read.");
        }
        let (mut columns, layout): (Vec<Column>, _) = (Vec::new(), self.layout);
        for (index, it) in layout.columns.iter().enumerate().filter(|it| !it.1.is_blank) {
            let plain: String =
                it.name.replace(|it: char| it.is_control() || it == '=', " ").chars().take(60).collect();
            let is_taken = columns.iter().any(|it| it.name == plain.trim());
            let name = if is_taken { format!("{} {}", plain.trim(), index + 1) } else { plain.trim().to_owned() };
            columns.push(self.column(index, &name, &rows));
            if rows.len() > 2000 {
                progress.report(index, layout.columns.len()).await;
            }
        }
        let edits = self.definition.frame_key().map(|key| key.set(Value::Frame(Frame { columns, is_private: true })));
        Ok(Loaded { edits: edits.into_iter().collect(), measure: String::new(), report: self.report(rows.len()) })
    }
}
