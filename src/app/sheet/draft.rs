//! A table in the data sheet, with the choices that are being made about it. Nothing here touches the scenario.

use crate::app::history::History;
use crate::controls::sheet;
use crate::model::{MODELS, ModelDefinition};
use crate::progress::{Progress, finish};
use crate::table::{Choices, Grid, MOST_COLUMNS, Reading, Separator, Sheet, Table};
use std::rc::Rc;

/// Empty rows under the last, to type in.
pub const SPARE_ROWS: usize = 1;

/// Each pasted cell is an edit, which every later step of undo holds a copy of.
const MOST_PASTED: usize = 20_000;
const LONGEST_CELL: usize = 300;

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

pub struct Draft {
    /// With the place of its model among `MODELS`.
    pub history: History<(Table, usize)>,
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
        let model = MODELS.iter().position(|it| it.name == definition.name && it.reads_tables()).unwrap_or(0);
        Self {
            history: History::new((table, model)),
            reading: None,
            refusal: None,
            is_open: false,
            top: 0,
            last: String::new(),
        }
    }

    pub fn table(&self) -> &Table {
        &self.history.present.0
    }

    pub fn definition(&self) -> &'static ModelDefinition {
        MODELS[self.history.present.1]
    }

    /// `None` while the table is being read again.
    pub fn fresh(&self) -> Option<&Rc<Reading>> {
        self.reading.as_ref().filter(|it| it.table == *self.table() && it.definition.name == self.definition().name)
    }

    pub fn grid(&self) -> Option<Grid<'_>> {
        Some(Grid { sheet: &self.reading.as_ref()?.sheet, choices: &self.table().choices })
    }

    /// Fewer of a wide table, since each cell is a field.
    pub fn rows_in_page(&self) -> usize {
        (600 / self.reading.as_ref().map_or(1, |it| it.layout.columns.len().max(1))).clamp(4, 50)
    }

    pub fn show(&mut self, row: usize) {
        self.top = row - row % self.rows_in_page();
    }

    /// Gives nothing where there is no such control.
    pub fn input(&mut self, id: &str, input: &str) -> Option<()> {
        let ((mut table, mut model), reading) = (self.history.present.clone(), self.reading.clone()?);
        let (height, width, layout) = (self.grid()?.height(), reading.layout.columns.len(), &reading.layout);
        let index = |text: &str, end: usize| text.parse().ok().filter(|&index| index < end);
        let shift = |row: usize| if layout.header == Some(row) { layout.shift } else { 0 };
        match id.split('.').collect::<Vec<_>>()[1..] {
            ["show"] => return index(input, height + SPARE_ROWS).map(|row| self.show(row)),
            ["model"] => model = MODELS.iter().position(|it| it.name == input && it.reads_tables())?,
            ["row", row] => _ = table.choices.is_in.insert(index(row, height)?, input == "yes"),
            ["cell", row, column] => {
                let row = index(row, height + SPARE_ROWS)?;
                let column = index(column, MOST_COLUMNS)?.checked_sub(shift(row))?;
                table.choices.cells.insert((row, column), input.chars().take(LONGEST_CELL).collect());
            }
            ["paste", top, left] => {
                let top = index(top, height + SPARE_ROWS)?;
                let left = index(left, MOST_COLUMNS)?;
                let rows = pasted_rows(input, &reading).map_err(|refusal| self.refusal = Some(refusal)).ok()?;
                for (row, cells) in (top..).zip(rows) {
                    for (column, cell) in (left.saturating_sub(shift(row))..MOST_COLUMNS).zip(cells) {
                        table.choices.cells.insert((row, column), cell);
                    }
                }
            }
            ["column"] if width < MOST_COLUMNS => {
                let (row, name) =
                    layout.header.map_or((0, String::new()), |row| (row, format!("Column {}", width + 1)));
                table.choices.cells.insert((row, width - shift(row)), name);
            }
            _ => (sheet::settings(&table, &reading).into_iter().find(|it| it.id == id)?.set)(&mut table.choices, input),
        }
        if std::mem::replace(&mut self.last, id.to_owned()) == id && (id.contains(".cell.") || id.ends_with(".value")) {
            self.history.present = (table, model);
        } else {
            self.history.push((table, model));
        }
        Some(())
    }
}
