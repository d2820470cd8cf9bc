//! A table in the data sheet, with the choices that are being made about it. Nothing here touches the scenario.

use crate::app::history::History;
use crate::controls::sheet;
use crate::model::{MODELS, ModelDefinition};
use crate::progress::{Progress, finish};
use crate::table::{Choices, Grid, Layout, MOST_COLUMNS, Reading, Separator, Sheet, Table};
use std::rc::Rc;

/// Empty rows under the last, to type in.
pub const SPARE_ROWS: usize = 1;

/// Each pasted cell is an edit, which every later step of undo holds a copy of.
const MOST_PASTED: usize = 20_000;
const LONGEST_CELL: usize = 300;

/// Each cell on show is a field, and many fields make the page slow.
const CELLS_IN_PAGE: usize = 600;

/// Pasted text as rows of cells. A spreadsheet parts them by tabs, and lines from the table's own file as that does.
fn pasted_rows(text: &str, reading: &Reading) -> Result<Vec<Vec<String>>, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let split = |separator: Separator| -> Result<Vec<Vec<String>>, String> {
        let sheet = finish(Sheet::split(&text, separator, &Progress::default()))?;
        let grid = Grid { sheet: &sheet, choices: &Choices::default() };
        let cells = |row: usize| (0..grid.width(row)).map(|column| grid.cell(row, column).to_owned()).collect();
        Ok((0..grid.height().min(MOST_PASTED + 1)).map(cells).collect())
    };
    let fills_table = |rows: &Vec<Vec<String>>| rows.iter().all(|cells| cells.len() == reading.layout.columns.len());
    let rows = match split(reading.separator) {
        Ok(rows) if !text.contains('\t') && fills_table(&rows) => rows,
        _ => split(Separator::Tab)?,
    };
    if rows.iter().map(Vec::len).sum::<usize>() > MOST_PASTED {
        return Err("That is too many cells to add to this table. Close the sheet, and paste them as a new one.".into());
    }
    Ok(rows)
}

/// The number in a text, if it is less than `end`.
fn index_below(text: &str, end: usize) -> Option<usize> {
    text.parse().ok().filter(|&index| index < end)
}

/// The place among `MODELS` of the model of this name, if it reads tables.
fn place_of_model(name: &str) -> Option<usize> {
    MODELS.iter().position(|model| model.name == name && model.reads_tables())
}

/// By how many columns a row is shown to the right of its place in the file. Only a header can be.
pub(super) fn shift_of(layout: &Layout, row: usize) -> usize {
    if layout.header == Some(row) { layout.shift } else { 0 }
}

fn paste(choices: &mut Choices, layout: &Layout, top: usize, left: usize, rows: Vec<Vec<String>>) {
    for (row, cells) in (top..).zip(rows) {
        let first_column = left.saturating_sub(shift_of(layout, row));
        for (column, cell) in (first_column..MOST_COLUMNS).zip(cells) {
            choices.cells.insert((row, column), cell);
        }
    }
}

fn add_column(choices: &mut Choices, layout: &Layout) {
    let width = layout.columns.len();
    let row = layout.header.unwrap_or(0);
    let name = if layout.header.is_some() { format!("Column {}", width + 1) } else { String::new() };
    choices.cells.insert((row, width - shift_of(layout, row)), name);
}

/// What undo brings back.
#[derive(Clone, PartialEq)]
pub struct DraftState {
    table: Table,
    /// Its place among `MODELS`.
    model: usize,
}

pub struct Draft {
    pub history: History<DraftState>,
    /// The last that was finished.
    pub reading: Option<Rc<Reading>>,
    /// Why the model refuses what that reading gives.
    pub refusal: Option<String>,
    pub is_open: bool,
    /// The first row on show.
    pub top: usize,
    /// The control that was last changed. Typing in one field is one step to undo.
    pub last: String,
}

impl Draft {
    pub fn new(table: Table, definition: &ModelDefinition) -> Self {
        let model = place_of_model(definition.name).unwrap_or(0);
        Self {
            history: History::new(DraftState { table, model }),
            reading: None,
            refusal: None,
            is_open: false,
            top: 0,
            last: String::new(),
        }
    }

    pub fn table(&self) -> &Table {
        &self.history.present.table
    }

    pub fn definition(&self) -> &'static ModelDefinition {
        MODELS[self.history.present.model]
    }

    /// `None` while the table is being read again.
    pub fn fresh(&self) -> Option<&Rc<Reading>> {
        self.reading
            .as_ref()
            .filter(|reading| reading.table == *self.table() && reading.definition.name == self.definition().name)
    }

    pub fn grid(&self) -> Option<Grid<'_>> {
        Some(Grid { sheet: &self.reading.as_ref()?.sheet, choices: &self.table().choices })
    }

    pub fn rows_in_page(&self) -> usize {
        let width = self.reading.as_ref().map_or(1, |reading| reading.layout.columns.len().max(1));
        (CELLS_IN_PAGE / width).clamp(4, 50)
    }

    pub fn show(&mut self, row: usize) {
        self.top = row - row % self.rows_in_page();
    }

    /// Gives nothing where there is no such control.
    pub fn input(&mut self, id: &str, input: &str) -> Option<()> {
        let DraftState { mut table, mut model } = self.history.present.clone();
        let reading = self.reading.clone()?;
        let layout = &reading.layout;
        let height = self.grid()?.height();
        let path: Vec<&str> = id.split('.').skip(1).collect();
        match path[..] {
            ["show"] => {
                self.show(index_below(input, height + SPARE_ROWS)?);
                return Some(());
            }
            ["model"] => model = place_of_model(input)?,
            ["row", row] => {
                table.choices.is_in.insert(index_below(row, height)?, input == "yes");
            }
            ["cell", row, column] => {
                let row = index_below(row, height + SPARE_ROWS)?;
                let column = index_below(column, MOST_COLUMNS)?.checked_sub(shift_of(layout, row))?;
                table.choices.cells.insert((row, column), input.chars().take(LONGEST_CELL).collect());
            }
            ["paste", top, left] => {
                let top = index_below(top, height + SPARE_ROWS)?;
                let left = index_below(left, MOST_COLUMNS)?;
                match pasted_rows(input, &reading) {
                    Ok(rows) => paste(&mut table.choices, layout, top, left, rows),
                    Err(refusal) => {
                        self.refusal = Some(refusal);
                        return None;
                    }
                }
            }
            ["column"] if layout.columns.len() < MOST_COLUMNS => add_column(&mut table.choices, layout),
            _ => {
                let setting = sheet::settings(&table, &reading).into_iter().find(|setting| setting.id == id)?;
                (setting.set)(&mut table.choices, input);
            }
        }
        self.record(id, DraftState { table, model });
        Some(())
    }

    /// Takes a step, or amends the last one while typing goes on in the same field.
    fn record(&mut self, id: &str, state: DraftState) {
        let is_typed = id.contains(".cell.") || id.ends_with(".value");
        if is_typed && self.last == id {
            self.history.present = state;
        } else {
            self.history.push(state);
        }
        self.last = id.to_owned();
    }
}
