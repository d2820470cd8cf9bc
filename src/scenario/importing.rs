//! Data from a table, or from a list of values.

use super::action::edit;
use super::document::{Agreement, FromTable, Provenance, Subject};
use super::switching::switch_model;
use super::{Scenario, choices, keys};
use crate::error::{Error, Result};
use crate::key::{Edit, Key, Kind, Settings, Value};
use crate::model::coding;
use crate::model::{Pick, custom, text};
use crate::parts;
use crate::table::{Loaded, Problem, Reading, Table};
use std::rc::Rc;

pub(super) fn refusal(message: impl Into<String>) -> Error {
    Error::new("data", message)
}

pub(super) fn outcome(reading: &Reading) -> Result<&Loaded> {
    reading.outcome.as_ref().map_err(|(Problem::Open(message) | Problem::Fault(message, _))| refusal(message))
}

/// The edit that brings other columns, after those that take away what was chosen for the old ones.
pub(super) fn with_frame(scenario: &Scenario, edit: Edit) -> Vec<Edit> {
    let definition = scenario.definition;
    let Some(Value::Frame(frame)) = &edit.value else { return vec![edit] };
    if scenario.columns().as_ref() == Some(frame) || definition.picks().is_empty() {
        return vec![edit];
    }
    let mut picked = scenario.picks().flat_map(|pick| scenario.picked(pick.key));
    let was_readable = scenario.is_ready() || scenario.awaits_table();
    let mut edits = vec![text::ASSUME.unset()];
    if !was_readable || picked.any(|name| frame.column(&name).is_none() && coding::product(frame, &name).is_none()) {
        let of_prediction = definition.future[1..].iter().copied().filter(|key| key.default.is_empty());
        edits.extend(
            choices::keys_about_columns(definition).chain(of_prediction).chain(definition.parameter).map(Key::unset),
        );
    }
    edits.push(edit);
    edits
}

fn check_lengths(edits: &[Edit]) -> Result<()> {
    for edit in edits {
        if let (&Kind::List(_, fewest, most), Some(Value::Numbers(list))) = (&edit.key.kind, &edit.value)
            && !(fewest..=most).contains(&list.len())
        {
            let rows = list.len();
            return Err(refusal(format!(
                "This gives {rows} different rows, and the model takes from {fewest} to {most}."
            )));
        }
    }
    Ok(())
}

/// New data replace any simulated ones, and bring their own name or none.
fn arriving(measure: &str) -> Vec<Edit> {
    vec![Edit { key: &keys::MEASURE, value: (!measure.is_empty()).then(|| measure.into()) }, keys::SOURCE.unset()]
}

/// With other data than before, to which the page suits all that it chose.
fn with_other_data(scenario: &Scenario, edits: Vec<Edit>, measure: &str) -> Result<Scenario> {
    check_lengths(&edits)?;
    let edits = edits.into_iter().flat_map(|edit| with_frame(scenario, edit)).collect();
    let mut after = edit(scenario, [scenario.dropping_borrowed(), edits, arriving(measure)].concat())?.fitted()?;
    after.document.keep_replaced(&scenario.document.on_show);
    // Columns that were typed over a file's stay as private as those.
    if !after.columns().is_some_and(|frame| frame.is_private) {
        after.document.on_show.data.table = None;
    }
    Ok(after)
}

/// With the same data corrected, if that is all that the edits do.
fn with_correction(scenario: &Scenario, edits: Vec<Edit>, measure: &str) -> Option<Scenario> {
    let after = edit(scenario, [edits, arriving(measure)].concat()).ok()?;
    // A demonstration's priors and words would otherwise outlast its data, if those were replaced a row at a time.
    let original = match scenario.example() {
        _ if scenario.open_keys().is_empty() || !scenario.fitted_keys().is_empty() => scenario.clone(),
        Some(example) => example.stated().ok()?,
        None => Scenario::build(scenario.definition, Settings::default(), Vec::new()).ok()?,
    };
    if after.is_ready() && after.has_much_the_same_data_as(&original) { after.refitted().ok() } else { None }
}

/// With data that were typed, which may be a correction or other data.
pub(super) fn replacing(scenario: &Scenario, edits: Vec<Edit>, measure: &str, report: String) -> Result<Scenario> {
    let mut after = match with_correction(scenario, edits.clone(), measure) {
        Some(corrected) => corrected,
        None => with_other_data(scenario, edits, measure)?,
    };
    after.document.on_show.data.report = report;
    Ok(after)
}

/// A column that the user's own text observed, and that would pass for an unknown under the new data.
fn turned_unknown(before: &Scenario, after: &Scenario) -> Option<String> {
    if !after.is_own_text() || !after.is_ready() {
        return None;
    }
    let still_read = after.model.columns_read();
    before.model.columns_read().into_iter().find(|name| !still_read.contains(name))
}

pub(super) fn using(scenario: &Scenario, reading: &Reading) -> Result<Scenario> {
    parts::need_rest()?;
    let loaded = outcome(reading)?;
    let before = switch_model(scenario, reading.definition.name)?;
    let mut after = with_other_data(&before, loaded.edits.clone(), &loaded.measure)?;
    if let Some(name) = turned_unknown(&before, &after) {
        return Err(refusal(format!(
            "Your model reads a column “{name}”, which this table lacks. Change the model’s text first."
        )));
    }
    if let Some(key) = after.definition.values_key() {
        Rc::make_mut(&mut after.document.on_show.waiting).remove(&Subject::of_values(key));
    }
    Ok(after.read_from(Rc::new(reading.settled()), loaded))
}

/// With nothing left of any table in any model: no value, and no name of a column or a group. Typed data stay.
pub(super) fn without_table(scenario: &Scenario) -> Result<Scenario> {
    let mut after = if scenario.document.on_show.is_of_a_table() {
        let kept = scenario.only(&[keys::OF_THE_PAGE, &[&custom::CODE]].concat());
        Scenario::build(scenario.definition, kept, Vec::new())?.with_unstated_fitted(Scenario::fitted)?
    } else {
        scenario.without(&[])
    };
    after.document.left = scenario.document.left.clone();
    after.document.left.retain(|_, setup| !setup.is_of_a_table());
    // What is waiting may be about a table's columns.
    for setup in after.document.left.values_mut() {
        Rc::make_mut(setup).waiting = Rc::default();
    }
    Ok(after)
}

impl Scenario {
    /// The user's table. It stays through changes of model and of data, until another comes.
    pub fn table(&self) -> Option<&Rc<Table>> {
        self.document.table.as_ref()
    }

    /// What the last table or list came to, while the data are those.
    pub fn report(&self) -> &str {
        &self.document.on_show.data.report
    }

    pub fn picks(&self) -> impl Iterator<Item = &'static Pick> {
        self.definition.picks().iter().filter(|pick| (pick.applies)(self))
    }

    /// Whether the data are ones that the user typed or changed, which no table may replace unasked.
    pub fn has_typed_data(&self) -> bool {
        if let Some(agreement) = self.document.on_show.data.agreement() {
            return agreement == Agreement::Changed;
        }
        let is_borrowed = self.example().is_some_and(|example| !example.has_other_data_than(self));
        let mut data_keys = self.keys_of_typed_data().into_iter().chain(self.definition.predictor);
        !is_borrowed && data_keys.any(|key| self.has(key) && self.text_of(key) != key.default)
    }

    /// How the data stand to the table at hand, if they came from it.
    fn agreement(&self) -> Option<Agreement> {
        let from = self.document.on_show.data.table.as_ref()?;
        (**self.table()? == *from.table).then_some(from.agreement)
    }

    /// Whether the data are just what the table at hand gives.
    pub fn uses_table(&self) -> bool {
        self.agreement() == Some(Agreement::Same)
    }

    /// Whether the data came from the table at hand, and have been changed since.
    pub fn has_left_table(&self) -> bool {
        self.agreement() == Some(Agreement::Changed)
    }

    /// Whether the data have to be read from a table again, after a reload.
    pub fn awaits_table(&self) -> bool {
        self.document.on_show.data.agreement() == Some(Agreement::Unread)
    }

    /// With a table at hand.
    pub fn with_table(mut self, table: Option<Rc<Table>>) -> Self {
        self.document.table = table;
        self
    }

    fn read_from(mut self, table: Rc<Table>, loaded: &Loaded) -> Self {
        let from = FromTable { table: table.clone(), agreement: Agreement::Same };
        let data = &mut self.document.on_show.data;
        *data = Provenance { table: Some(from), report: loaded.report.clone(), recency: data.recency };
        self.with_table(Some(table))
    }

    /// With the data that the table at hand gives, if they are the very data that a link had only summed up.
    pub fn recognising_table(&self, reading: &Reading) -> Option<Self> {
        // A change to a column that the link leaves out would be undone.
        if self.document.on_show.data.agreement() == Some(Agreement::Changed) {
            return None;
        }
        let loaded = reading.outcome.as_ref().ok()?;
        Some(self.recognising(&loaded.edits)?.read_from(self.table()?.clone(), loaded))
    }
}
