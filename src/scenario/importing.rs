//! Data from a file or a paste.

use super::Scenario;
use super::action::edit;
use crate::error::{Error, Result};
use crate::key::Kind;
use crate::model::ModelDefinition;
use crate::table::{Import, Pick, Sheet};
use crate::text::values::{self, Observation};

/// What the last file or paste came to.
#[derive(Clone, PartialEq)]
pub struct Imported {
    /// Kept while there are choices to make or to change.
    pub table: Option<Import>,
    /// What was used and skipped, or why the table's present choices cannot be read.
    pub outcome: std::result::Result<String, String>,
    pub is_file: bool,
}

impl Imported {
    /// The same table, with nothing chosen yet for another model.
    pub(super) fn under(self, definition: &'static ModelDefinition) -> Option<Self> {
        let mut table = self.table?;
        table.set_model(definition);
        Some(Self { table: Some(table), outcome: Ok(String::new()), ..self })
    }
}

fn refusal(message: String) -> Error {
    Error::new("data", message)
}

fn noting(mut scenario: Scenario, imported: Imported) -> Scenario {
    scenario.unlinked.imported = Some(imported);
    scenario
}

pub(super) fn read(scenario: &Scenario, text: &str, is_file: bool) -> Result<Scenario> {
    let (definition, key) = (scenario.definition, scenario.definition.values_key());
    values::check_size(if is_file { 0 } else { text.len() }).map_err(refusal)?;
    if let Some(key) = key.filter(|_| !is_file && text.trim().is_empty()) {
        return edit(scenario, vec![key.unset()]);
    }
    // Counts have no decimals, and a spreadsheet pastes tabs between its columns.
    let is_counts = key.is_none_or(|key| key.rule().whole);
    let sheet = Sheet::parse(text, if is_counts { Some(false) } else { (!is_file).then_some(true) });
    let is_tosses = text.chars().all(|c| "HTht \r\n".contains(c));
    let is_plain_list =
        (is_tosses || !text.trim().contains(['\n', '\r'])) && sheet.as_ref().is_ok_and(|it| it.height() > 0);
    let table = sheet.and_then(|sheet| Import::new(sheet, definition));
    let is_list = |import: &Import| {
        let is_tabular = import.has_header()
            || import.is_one_column()
            || import.sheet.delimiter == b'\t'
            || (is_file && !import.is_ragged());
        import.sheet.height() == 1
            || !is_tabular
            || (import.is_one_column() && !import.has_header() && (!is_file || text.contains(", ")))
    };
    if let Some(key) = key.filter(|_| is_plain_list || table.as_ref().is_ok_and(is_list)) {
        let observation =
            if let Kind::Observations(observation) = key.kind { observation } else { Observation::Binary };
        let reading = values::pasted(text, observation).map_err(refusal)?;
        if reading.values.is_empty() {
            return Err(refusal("There are no values.".into()));
        }
        let imported = Imported { table: None, outcome: Ok(reading.report()), is_file };
        return Ok(noting(edit(scenario, vec![key.set(reading.values)])?.fitted()?, imported));
    }
    let table = table.map_err(refusal)?;
    // A paste that needs no choices is read or refused, and leaves no table behind.
    if !is_file && table.unchosen().is_none() && (table.is_one_column() || key.is_none()) {
        match table.read() {
            Ok((edits, report)) => {
                return Ok(noting(
                    edit(scenario, edits)?.fitted()?,
                    Imported { table: None, outcome: Ok(report), is_file },
                ));
            }
            Err(message) if !table.offers_more() => return Err(refusal(message)),
            Err(_) => {}
        }
    }
    Ok(with_table(scenario, table, is_file))
}

pub(super) fn pick(scenario: &Scenario, pick: Pick) -> Result<Scenario> {
    let Some(mut table) = scenario.unlinked.imported.as_ref().and_then(|it| it.table.clone()) else {
        return Ok(scenario.clone());
    };
    table.pick(pick).map_err(refusal)?;
    Ok(with_table(scenario, table, true))
}

/// The table stays even where it cannot be read, since another choice may mend that. The data then stay as they were.
fn with_table(scenario: &Scenario, table: Import, is_file: bool) -> Scenario {
    let read = table.read().and_then(|(edits, report)| {
        let after =
            if edits.is_empty() { Ok(scenario.clone()) } else { edit(scenario, edits).and_then(Scenario::fitted) };
        Ok((after.map_err(|error| error.message)?, report))
    });
    let (scenario, outcome) = match read {
        Ok((after, report)) => (after, Ok(report)),
        Err(message) => (scenario.clone(), Err(message)),
    };
    noting(scenario, Imported { table: Some(table), outcome, is_file })
}
