//! What a table comes to under a model: its data, or why there are none yet.

use super::frame::{Cells, Wanted};
use super::gather::{Gathering, MOST_LEVELS};
use super::guess::Candidates;
use super::layout::SAMPLE;
use super::sift;
use super::{Grid, Layout, Picks, Reason, Separator, Sheet, Table};
use crate::key::{Column, Edit, Key, Value};
use crate::model::ModelDefinition;
use crate::progress::Progress;
use crate::text::values;
use crate::text::write::count_of;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Loaded {
    pub edits: Vec<Edit>,
    /// What was read, in the table's own words: "Score", or "Outcome = Cured".
    pub measure: String,
    /// What was used and left out.
    pub report: String,
}

#[derive(Clone, Debug)]
pub enum Problem {
    /// A choice that is still to be made.
    Open(String),
    /// With the row at fault, if it is one row's.
    Fault(String, Option<usize>),
}

pub struct Reading {
    pub table: Table,
    pub definition: &'static ModelDefinition,
    pub separator: Separator,
    pub sheet: Rc<Sheet>,
    pub layout: Layout,
    /// The first rows of each of the layout's columns.
    pub samples: Vec<Column>,
    /// The user's, or else guessed.
    pub picks: Picks,
    /// For each row: why it is left out.
    pub reasons: Vec<Option<Reason>>,
    /// The names in the columns of outcomes, groups and filters, where there are few enough to offer.
    pub levels: BTreeMap<usize, Vec<String>>,
    /// What a careful reader would ask before using it, each with any row that it is about.
    pub doubts: Vec<(Option<usize>, String)>,
    pub outcome: Result<Loaded, Problem>,
}

const MOST_DOUBTS: usize = 5;

/// Every column, for a model that picks its own by name.
async fn whole_frame(
    cells: Cells<'_>,
    key: &'static Key,
    reasons: &[Option<Reason>],
    doubts: &mut Vec<String>,
    progress: &Progress,
) -> Result<Loaded, Problem> {
    let rows = sift::kept(reasons);
    values::check_count(rows.len()).map_err(|message| Problem::Fault(message, None))?;
    if rows.is_empty() {
        return Err(Problem::Open("No row is left to read.".into()));
    }
    let frame = cells.frame(&rows, doubts, progress).await;
    let report = format!("Read {}. {}", count_of(rows.len() as f64, "row", "rows"), sift::left_out(reasons));
    Ok(Loaded { edits: vec![key.set(Value::Frame(frame))], measure: String::new(), report })
}

/// The labels that each filter can choose among.
async fn filter_levels(cells: Cells<'_>, rows: &[usize], progress: &Progress) -> BTreeMap<usize, Vec<String>> {
    let mut levels = BTreeMap::new();
    for filter in &cells.grid.choices.filters {
        if cells.layout.columns.get(filter.column).is_some_and(|outline| !outline.is_numeric) {
            let labels = cells.column(filter.column, rows, Wanted::Labels, progress).await.column.labels;
            if labels.len() <= MOST_LEVELS {
                levels.insert(filter.column, labels.to_vec());
            }
        }
    }
    levels
}

fn doubts_of_source(table: &Table) -> Vec<String> {
    let mut doubts = Vec::new();
    if table.sources.len() > 1 {
        doubts.push(format!("The workbook has {} sheets. Is this the one?", table.sources.len()));
    }
    if table.source().text.contains(char::REPLACEMENT_CHARACTER) {
        doubts.push("Some letters could not be read. Save the file as CSV UTF-8 to mend them.".into());
    }
    doubts
}

impl Reading {
    /// Takes the cells of an `earlier` reading where they are the same.
    pub async fn of(
        table: Table,
        definition: &'static ModelDefinition,
        earlier: Option<Rc<Self>>,
        progress: Progress,
    ) -> Self {
        let choices = &table.choices;
        let mut doubts = doubts_of_source(&table);
        let separator = choices.separator.unwrap_or_else(|| {
            let wants_counts = definition.columns.first().is_some_and(|role| role.content.is_whole());
            let (separator, doubt) = Separator::of(table.source(), wants_counts);
            doubts.extend(doubt);
            separator
        });
        let is_same = |earlier: &Rc<Self>| {
            std::ptr::eq(earlier.table.source(), table.source())
                && earlier.separator == separator
                && earlier.sheet.is_whole()
        };
        let split = match earlier.filter(is_same) {
            Some(earlier) => Ok(earlier.sheet.clone()),
            None => Sheet::split(&table.source().text, separator, &progress).await.map(Rc::new),
        };
        let sheet = split.clone().unwrap_or_default();
        let grid = Grid { sheet: &sheet, choices };
        let layout = Layout::of(grid, separator);
        let cells = Cells { grid, layout: &layout, separator, is_workbook: table.source().is_workbook };

        let mut reasons = cells.reasons(&progress).await;
        let unfiltered = sift::kept(&reasons);
        let first_rows = &unfiltered[..unfiltered.len().min(SAMPLE)];
        let mut samples = Vec::new();
        for column in 0..layout.columns.len() {
            samples.push(cells.column(column, first_rows, Wanted::AsFound, &progress).await.column);
        }
        let candidates = Candidates { definition, outlines: &layout.columns, samples: &samples };
        let mut picks = choices.picks.get(definition.name).cloned().unwrap_or_else(|| candidates.guess());
        picks.columns = picks.columns.map(|picked| picked.filter(|&column| column < layout.columns.len()));
        doubts.extend(candidates.doubt(&picks));

        let mut levels = filter_levels(cells, &unfiltered, &progress).await;
        let sifted = cells.sift(&mut reasons, &progress).await;
        let loaded = if let Some(key) = definition.frame_key() {
            whole_frame(cells, key, &reasons, &mut doubts, &progress).await
        } else {
            let rows = sift::kept(&reasons);
            let mut gathering = Gathering::new(cells, definition, picks, &rows, &progress).await;
            let loaded = gathering.load(&mut reasons, &progress).await;
            for (column, labels) in gathering.levels() {
                levels.entry(column).or_insert(labels);
            }
            doubts.append(&mut gathering.doubts);
            picks = gathering.picks;
            loaded
        };
        let outcome = split.map_err(|message| Problem::Fault(message, None)).and(sifted).and(loaded);

        let unanswered = layout.doubts.iter().filter(|(row, _)| !choices.is_in.contains_key(row));
        let of_rows = unanswered.map(|(row, doubt)| (Some(*row), doubt.clone()));
        let doubts = doubts.into_iter().map(|doubt| (None, doubt)).chain(of_rows).take(MOST_DOUBTS).collect();
        Self { table, definition, separator, sheet, layout, samples, picks, reasons, levels, doubts, outcome }
    }

    /// Whether there is one reading, and so nothing to ask.
    pub fn is_clean(&self) -> bool {
        self.outcome.is_ok() && self.doubts.is_empty()
    }

    /// The table with what was guessed made the user's own, so that it reads the same again.
    pub fn settled(&self) -> Table {
        let mut table = self.table.clone();
        table.choices.separator = Some(self.separator);
        table.choices.picks.insert(self.definition.name.to_owned(), self.picks.clone());
        table
    }
}
