//! From cells to typed columns. Every model's data come from these.

use super::column::{Numbers, folded, is_number};
use super::{Grid, Layout, Separator};
use crate::key::{Column, Frame};
use crate::progress::Progress;
use crate::text::read;
use crate::text::rule::Rule;
use crate::text::values::is_missing;
use crate::text::write::{self, quoted};
use std::collections::BTreeMap;

const MISSING_CODES: [f64; 5] = [-99.0, -999.0, -9999.0, 999.0, 9999.0];
const LONGEST_NAME: usize = 60;

/// A sheet, with all that is known of how it is laid out.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    pub grid: Grid<'a>,
    pub layout: &'a Layout,
    pub separator: Separator,
    pub is_workbook: bool,
}

/// The type that a column is wanted in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    AsFound,
    Numbers,
    Counts,
    /// NA and the like are among them, since NA can be a region.
    Labels,
}

/// A column, with what was noticed in reading it.
pub(super) struct Typed {
    pub column: Column,
    pub unit: String,
    /// Why a cell is no number, by its place in the column.
    pub faults: BTreeMap<usize, String>,
    pub doubts: Vec<String>,
}

pub(super) fn shortened(text: &str) -> String {
    text.replace(char::is_control, " ").chars().take(LONGEST_NAME).collect()
}

/// A code such as −999 stands far from every true value.
fn missing_code(values: &[f64]) -> Option<f64> {
    let stands_out = |&code: &f64| {
        let is_far = |value: f64| value.abs() < code.abs() / 2.0 || (code < 0.0 && value >= 0.0);
        values.contains(&code) && values.iter().all(|&value| value == code || value.is_nan() || is_far(value))
    };
    if values.len() > 2 { MISSING_CODES.into_iter().find(stands_out) } else { None }
}

/// Spellings that differ only in case or spacing are one label, spelt as it first was.
async fn labels(name: &str, cells: impl ExactSizeIterator<Item = Option<&str>>, progress: &Progress) -> Column {
    let count = cells.len();
    let mut first_spellings: BTreeMap<String, &str> = BTreeMap::new();
    let mut known: BTreeMap<&str, &str> = BTreeMap::new();
    let mut labels = Vec::with_capacity(count);
    for (place, cell) in cells.enumerate() {
        progress.at_row(place, count).await;
        labels.push(
            cell.map(|cell| *known.entry(cell).or_insert_with(|| first_spellings.entry(folded(cell)).or_insert(cell))),
        );
    }
    let column = Column::of_labels(name, &labels);
    Column { labels: column.labels.iter().map(|label| shortened(label)).collect(), ..column }
}

impl Cells<'_> {
    pub fn name(&self, column: usize) -> String {
        quoted(&self.layout.columns[column].name)
    }

    pub async fn column(&self, column: usize, rows: &[usize], wanted: Wanted, progress: &Progress) -> Typed {
        let outline = &self.layout.columns[column];
        let is_words = !outline.is_numeric && !outline.is_blank;
        if wanted == Wanted::Labels || (wanted == Wanted::AsFound && is_words) {
            let is_label = |cell: &&str| if wanted == Wanted::Labels { !cell.is_empty() } else { !is_missing(cell) };
            let cells = rows.iter().map(|&row| Some(self.grid.cell(row, column)).filter(is_label));
            let column = labels(&outline.name, cells, progress).await;
            return Typed { column, unit: String::new(), faults: BTreeMap::new(), doubts: Vec::new() };
        }
        let mut typed = self.numbers(column, rows, wanted == Wanted::Counts, progress).await;
        if wanted == Wanted::AsFound && !typed.faults.is_empty() {
            let cells = self.numbers_and_text(&typed, column, rows);
            typed.column = labels(&outline.name, cells.iter().map(Option::as_deref), progress).await;
        }
        typed
    }

    async fn numbers(&self, column: usize, rows: &[usize], is_count: bool, progress: &Progress) -> Typed {
        let decimal = self.decimal(column, rows, is_count);
        let mut numbers = Numbers { decimal_comma: decimal.is_comma, unit: "", has_bare: false };
        let mut values = vec![f64::NAN; rows.len()];
        let mut faults = BTreeMap::new();
        for (place, &row) in rows.iter().enumerate() {
            progress.at_row(place, rows.len()).await;
            let cell = self.grid.cell(row, column);
            if is_missing(cell) {
                continue;
            }
            match numbers.read(cell).and_then(|value| Rule::PLACE.check("Each value", value)) {
                Ok(value) => values[place] = value,
                Err(cause) => _ = faults.insert(place, cause),
            }
        }
        let mut doubts = Vec::from_iter(decimal.doubt);
        if let Some(code) = missing_code(&values) {
            let name = self.name(column);
            let code = write::exact(code);
            doubts
                .push(format!("In {name}, {code} is read as a value. If it stands for a missing one, filter it out."));
        }
        let column = Column::of_numbers(&self.layout.columns[column].name, values);
        Typed { column, unit: numbers.unit.to_owned(), faults, doubts }
    }

    /// The numbers spelt plainly, and the text among them as it is, so that a model that uses the column can name it.
    fn numbers_and_text(&self, typed: &Typed, column: usize, rows: &[usize]) -> Vec<Option<String>> {
        let mut cells = Vec::with_capacity(rows.len());
        for (place, &value) in typed.column.values.iter().enumerate() {
            let cell = self.grid.cell(rows[place], column);
            cells.push(if !typed.faults.contains_key(&place) {
                (!value.is_nan()).then(|| write::exact(value))
            } else if is_number(cell) || read::plain(cell).is_ok() {
                Some(format!("{cell}{}", Column::UNCLEAR))
            } else {
                Some(cell.to_owned())
            });
        }
        cells
    }

    /// Every column that holds anything, each under a name of its own. Adds to `doubts`.
    pub async fn frame(&self, rows: &[usize], doubts: &mut Vec<String>, progress: &Progress) -> Frame {
        let mut columns: Vec<Column> = Vec::new();
        for index in 0..self.layout.columns.len() {
            // A number that is given once, at the top, holds for every row.
            let is_constant = rows.iter().skip(1).all(|&row| self.grid.cell(row, index).is_empty());
            let own_rows = if is_constant { &rows[..rows.len().min(1)] } else { rows };
            let typed = self.column(index, own_rows, Wanted::AsFound, progress).await;
            if typed.column.values.iter().all(|value| value.is_nan()) {
                continue;
            }
            doubts.extend(typed.doubts);
            let mut name = shortened(&typed.column.name).replace('=', " ").trim().to_owned();
            if columns.iter().any(|column| column.name == name) {
                name = format!("{name} {}", index + 1);
            }
            columns.push(Column { name, ..typed.column });
            if rows.len() > 2000 {
                progress.report(index, self.layout.columns.len()).await;
            }
        }
        Frame { columns, is_private: true }
    }
}
