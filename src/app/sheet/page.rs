//! The data sheet as plain values for the shell.

use super::draft::{Draft, SPARE_ROWS, shift_of};
use crate::app::Lens;
use crate::app::page::Field;
use crate::controls::{Group, Widget, sheet};
use crate::model::MODELS;
use crate::table::{Grid, Problem, Reading, Reason};
use crate::text::write::given;
use serde::Serialize;

#[derive(Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SheetPage {
    pub fields: Vec<Field>,
    pub columns: Vec<SheetColumn>,
    pub rows: Vec<SheetRow>,
    /// Which rows are on show, and buttons to others as (row, label). Empty where all are.
    pub span: String,
    pub pages: Vec<(usize, &'static str)>,
    /// What to look at before using the data, each with any row that it is about.
    pub doubts: Vec<(Option<usize>, String)>,
    /// What the data come to, or why there are none.
    pub verdict: String,
    pub is_fault: bool,
    pub can_use: bool,
    /// Whether it may be one list of values, wrapped into rows.
    pub may_be_list: bool,
    pub privacy: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SheetColumn {
    pub name: String,
    /// The part that it plays in the model, if any.
    pub role: &'static str,
    /// Numbers, labels or dates.
    pub holds: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SheetRow {
    pub row: usize,
    pub line: usize,
    pub cells: Vec<String>,
    /// Why it is left out, or what is wrong with it.
    pub note: &'static str,
    pub state: RowState,
    /// Whether the user can put it in or out.
    pub can_switch: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum RowState {
    Header,
    Used,
    Out,
    Fault,
    Spare,
}

fn field(id: String, label: String, group: Group, widget: Widget) -> Field {
    Field { group, ..Field::plain(&id, &label, widget) }
}

fn column(reading: &Reading, index: usize) -> SheetColumn {
    let sample = &reading.samples[index];
    let holds = if reading.layout.columns[index].is_blank {
        ""
    } else if sample.is_numeric() {
        "Numbers"
    } else if sample.holds_dates() {
        "Dates"
    } else {
        "Labels"
    };
    SheetColumn { name: sample.name.clone(), role: reading.picks.role(reading.definition, index), holds }
}

fn sheet_row(grid: Grid, reading: &Reading, row: usize, width: usize) -> SheetRow {
    let shift = shift_of(&reading.layout, row);
    // An edit is shown untrimmed, since a space at its end is on its way to a second word.
    let cell = |column| grid.choices.cells.get(&(row, column)).map_or(grid.cell(row, column), String::as_str);
    let reason = reading.reasons.get(row).copied().flatten();
    let is_spare = row >= grid.height();
    let is_at_fault = matches!(reading.outcome, Err(Problem::Fault(_, Some(at))) if at == row);
    let (state, note) = match reason {
        _ if is_spare => (RowState::Spare, ""),
        _ if is_at_fault => (RowState::Fault, "Cannot be read"),
        Some(Reason::Header) => (RowState::Header, "Header"),
        Some(reason) => (RowState::Out, reason.words()[0]),
        None => (RowState::Used, ""),
    };
    let is_always_out =
        matches!(reason, Some(Reason::Header | Reason::Blank | Reason::Hidden | Reason::Missing | Reason::OtherGroup));
    SheetRow {
        cells: (0..width).map(|column| column.checked_sub(shift).map_or("", cell).to_owned()).collect(),
        can_switch: !is_spare && !is_always_out,
        line: grid.line(row),
        row,
        note,
        state,
    }
}

fn rows(draft: &Draft, grid: Grid, reading: &Reading) -> Vec<SheetRow> {
    let shown = draft.top..(grid.height() + SPARE_ROWS).min(draft.top + draft.rows_in_page());
    let last_cells = shown.clone().filter_map(|row| grid.filled(row).next_back());
    let width = last_cells.map(|(column, _)| column + 1).fold(reading.layout.columns.len(), usize::max);
    shown.map(|row| sheet_row(grid, reading, row, width)).collect()
}

fn fields(draft: &Draft, reading: &Reading) -> Vec<Field> {
    let models: Vec<_> =
        MODELS.iter().filter(|model| model.reads_tables()).map(|model| (model.name, model.label)).collect();
    let choice_of_model = Widget::choice(&models, draft.definition().name);
    let mut fields = vec![field("sheet.model".into(), "Model".into(), Group::Columns, choice_of_model)];
    for setting in sheet::settings(draft.table(), reading) {
        fields.push(field(setting.id, setting.label, setting.group, setting.widget));
    }
    fields
}

impl SheetPage {
    /// Where the rows do not fit on one page, says which are on show and offers the others.
    fn add_paging(&mut self, draft: &Draft, height: usize) {
        let size = draft.rows_in_page();
        if height + SPARE_ROWS <= size {
            return;
        }
        let first = (draft.top + 1).min(height);
        let last = (draft.top + size).min(height);
        self.span = format!("Rows {} to {} of {}", given(first as f64), given(last as f64), given(height as f64));
        self.pages = vec![
            (0, "First"),
            (draft.top.saturating_sub(size), "Earlier"),
            (last, "Later"),
            (height.saturating_sub(1), "Last"),
        ];
    }
}

impl Lens {
    pub(in crate::app) fn sheet_page(&self) -> Option<SheetPage> {
        let draft = self.draft.as_ref().filter(|draft| draft.is_open)?;
        let privacy = if self.keeping.can_keep {
            "The table stays in this tab. Links and exports carry only what is read from it."
        } else {
            "A reload here would lose the table. Links and exports carry only what is read from it."
        };
        let waiting = SheetPage { verdict: "Reading…".into(), privacy, ..SheetPage::default() };
        let Some((reading, grid)) = draft.reading.as_ref().zip(draft.grid()) else { return Some(waiting) };
        let (verdict, is_fault) = match (&reading.outcome, &draft.refusal) {
            _ if draft.fresh().is_none() => (waiting.verdict, false),
            (Err(Problem::Open(message)), _) => (message.clone(), false),
            (Err(Problem::Fault(message, _)), _) | (_, Some(message)) => (message.clone(), true),
            (Ok(loaded), None) => (loaded.report.clone(), false),
        };
        let columns = &reading.layout.columns;
        let is_own_model = reading.definition.name == self.history.present.definition.name;
        let mut page = SheetPage {
            fields: fields(draft, reading),
            columns: (0..columns.len()).map(|index| column(reading, index)).collect(),
            rows: rows(draft, grid, reading),
            span: String::new(),
            pages: Vec::new(),
            doubts: reading.doubts.clone(),
            can_use: draft.fresh().is_some() && draft.refusal.is_none(),
            may_be_list: is_own_model
                && reading.definition.values.is_some()
                && reading.layout.header.is_none()
                && columns.len() > 1
                && columns.iter().all(|outline| outline.is_numeric),
            verdict,
            is_fault,
            privacy,
        };
        page.add_paging(draft, grid.height());
        Some(page)
    }
}
