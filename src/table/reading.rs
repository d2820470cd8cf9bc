//! What a table comes to under a model: its data, or why there are none yet.

use super::rows::Rows;
use super::{Grid, Layout, Picks, Reason, Separator, Sheet, Table};
use crate::key::Edit;
use crate::model::ModelDefinition;
use crate::progress::Progress;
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

impl Reading {
    /// Takes the cells of an `earlier` reading where they are the same.
    pub async fn of(
        table: Table,
        definition: &'static ModelDefinition,
        earlier: Option<Rc<Self>>,
        progress: Progress,
    ) -> Self {
        let (choices, is_whole) = (&table.choices, definition.columns.first().is_some_and(|it| it.content.is_whole()));
        let (separator, unclear) =
            choices.separator.map_or_else(|| Separator::of(table.source(), is_whole), |it| (it, None));
        let is_same = |it: &Rc<Self>| {
            std::ptr::eq(it.table.source(), table.source()) && it.separator == separator && it.sheet.is_whole()
        };
        let split = match earlier.filter(is_same) {
            Some(earlier) => Ok(earlier.sheet.clone()),
            None => Sheet::split(&table.source().text, separator, &progress).await.map(Rc::new),
        };
        let sheet = split.clone().unwrap_or_default();
        let grid = Grid { sheet: &sheet, choices };
        let layout = Layout::of(grid, separator);
        let (mut picks, unsure) = match choices.picks.get(definition.name) {
            Some(picks) => (picks.clone(), None),
            None => Picks::guessed(definition, &layout.columns),
        };
        picks.columns = picks.columns.map(|it| it.filter(|&column| column < layout.columns.len()));
        let mut rows = Rows::new(&table, grid, separator, &layout, definition, picks, &progress).await;
        let outcome = match split {
            Ok(_) if definition.has_frame() => rows.read_frame(&progress).await,
            Ok(_) => rows.read(&progress).await,
            Err(message) => Err(Problem::Fault(message, None)),
        };
        let Rows { picks, reasons, levels, doubts: of_numbers, .. } = rows;
        let levels = levels
            .into_iter()
            .map(|(column, it)| (column, it.names.into_iter().map(str::to_owned).collect()))
            .collect();
        let of_rows =
            layout.doubts.iter().filter(|it| !choices.is_in.contains_key(&it.0)).map(|it| (Some(it.0), it.1.clone()));
        let of_sheets = (table.sources.len() > 1)
            .then(|| format!("The workbook has {} sheets. Is this the one?", table.sources.len()));
        let is_garbled = table.source().text.contains(char::REPLACEMENT_CHARACTER);
        let of_letters =
            is_garbled.then(|| "Some letters could not be read. Save the file as CSV UTF-8 to mend them.".into());
        let others =
            [of_sheets, of_letters, unclear, unsure].into_iter().flatten().chain(of_numbers).map(|doubt| (None, doubt));
        let doubts = others.chain(of_rows).take(5).collect();
        Self { table, definition, separator, sheet, layout, picks, reasons, levels, doubts, outcome }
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
