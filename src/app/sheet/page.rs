//! The data sheet as plain values for the shell.

use super::draft::{Draft, SPARE_ROWS};
use crate::app::Lens;
use crate::app::page::Field;
use crate::controls::{Group, Widget, sheet};
use crate::figure::Role;
use crate::model::MODELS;
use crate::table::{Problem, Reading, Reason};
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
    Field { id, label, group, role: Role::Ink, is_featured: false, columns: 0, error: None, report: None, widget }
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

fn rows(draft: &Draft, reading: &Reading) -> Option<Vec<SheetRow>> {
    let (grid, layout) = (draft.grid()?, &reading.layout);
    let shown = draft.top..(grid.height() + SPARE_ROWS).min(draft.top + draft.rows_in_page());
    let width = shown
        .clone()
        .filter_map(|row| Some(grid.filled(row).next_back()?.0 + 1))
        .fold(layout.columns.len(), usize::max);
    let one = |row: usize| {
        let shift = if layout.header == Some(row) { layout.shift } else { 0 };
        // A space at the end of an edit is on its way to a second word.
        let cell = |column| grid.choices.cells.get(&(row, column)).map_or(grid.cell(row, column), String::as_str);
        let reason = reading.reasons.get(row).copied().flatten();
        let (state, note) = match reason {
            _ if row >= grid.height() => (RowState::Spare, ""),
            _ if matches!(reading.outcome, Err(Problem::Fault(_, Some(at))) if at == row) => {
                (RowState::Fault, "Cannot be read")
            }
            Some(Reason::Header) => (RowState::Header, "Header"),
            Some(reason) => (RowState::Out, reason.words()[0]),
            None => (RowState::Used, ""),
        };
        SheetRow {
            cells: (0..width).map(|column| column.checked_sub(shift).map_or("", cell).to_owned()).collect(),
            can_switch: row < grid.height()
                && !matches!(
                    reason,
                    Some(Reason::Header | Reason::Blank | Reason::Hidden | Reason::Missing | Reason::OtherGroup)
                ),
            line: grid.line(row),
            row,
            note,
            state,
        }
    };
    Some(shown.map(one).collect())
}

impl Lens {
    pub(in crate::app) fn sheet_page(&self) -> Option<SheetPage> {
        let draft = self.draft.as_ref().filter(|draft| draft.is_open)?;
        let privacy = match self.keeping.can_keep {
            true => "The table stays in this tab. Links and exports carry only what is read from it.",
            false => "A reload here would lose the table. Links and exports carry only what is read from it.",
        };
        let waiting = SheetPage { verdict: "Reading…".into(), privacy, ..SheetPage::default() };
        let Some((reading, grid)) = draft.reading.as_ref().zip(draft.grid()) else { return Some(waiting) };
        let models = Widget::choice(
            &MODELS.iter().filter(|it| it.reads_tables()).map(|it| (it.name, it.label)).collect::<Vec<_>>(),
            draft.definition().name,
        );
        let settings =
            sheet::settings(draft.table(), reading).into_iter().map(|it| field(it.id, it.label, it.group, it.widget));
        let (verdict, is_fault) = match (&reading.outcome, &draft.refusal) {
            _ if draft.fresh().is_none() => (waiting.verdict, false),
            (Err(Problem::Open(message)), _) => (message.clone(), false),
            (Err(Problem::Fault(message, _)), _) | (_, Some(message)) => (message.clone(), true),
            (Ok(loaded), None) => (loaded.report.clone(), false),
        };
        let (top, size, height) = (draft.top, draft.rows_in_page(), grid.height());
        let is_paged = height + SPARE_ROWS > size;
        let pages = [
            (0, "First"),
            (top.saturating_sub(size), "Earlier"),
            ((top + size).min(height), "Later"),
            (height.saturating_sub(1), "Last"),
        ];
        let (columns, is_own_model) =
            (&reading.layout.columns, reading.definition.name == self.history.present.definition.name);
        Some(SheetPage {
            fields: [field("sheet.model".into(), "Model".into(), Group::Columns, models)]
                .into_iter()
                .chain(settings)
                .collect(),
            columns: (0..columns.len()).map(|index| column(reading, index)).collect(),
            rows: rows(draft, reading)?,
            span: match is_paged {
                true => format!(
                    "Rows {} to {} of {}",
                    given((top + 1).min(height) as f64),
                    given((top + size).min(height) as f64),
                    given(height as f64)
                ),
                false => String::new(),
            },
            pages: pages.into_iter().filter(|_| is_paged).collect(),
            doubts: reading.doubts.clone(),
            can_use: draft.fresh().is_some() && draft.refusal.is_none(),
            may_be_list: is_own_model
                && reading.definition.values.is_some()
                && reading.layout.header.is_none()
                && columns.len() > 1
                && columns.iter().all(|it| it.is_numeric),
            verdict,
            is_fault,
            privacy,
        })
    }
}
