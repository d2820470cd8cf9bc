//! Data from a table, or from a list of values.

use super::action::{edit, switch_model};
use super::{Scenario, keys};
use crate::error::{Error, Result};
use crate::key::{Edit, Key, Kind, Value};
use crate::model::{Pick, custom, text};
use crate::table::{Loaded, Problem, Reading, Table};
use std::rc::Rc;

/// The user's table. It stays through changes of model and of data, until another comes.
#[derive(Clone, PartialEq)]
pub struct Imported {
    pub table: Rc<Table>,
    /// Whether the data are still just what it gave.
    pub is_in_use: bool,
}

pub(super) fn refusal(message: impl Into<String>) -> Error {
    Error::new("data", message)
}

pub(super) fn outcome(reading: &Reading) -> Result<&Loaded> {
    reading.outcome.as_ref().map_err(|(Problem::Open(message) | Problem::Fault(message, _))| refusal(message))
}

/// The edit that brings other columns, and those that forget what was chosen for the old ones.
pub(super) fn with_frame(scenario: &Scenario, edit: Edit, is_other_source: bool) -> Vec<Edit> {
    let (Some(Value::Frame(frame)), Some(old)) = (&edit.value, scenario.columns()) else { return vec![edit] };
    let (definition, text) = (scenario.definition, scenario.model.as_text());
    if *frame == old || definition.picks().is_empty() {
        return vec![edit];
    }
    let has_all = scenario.picks().flat_map(|pick| scenario.picked(pick.key)).all(|name| frame.column(&name).is_some());
    let forgotten: Vec<&'static Key> = match text {
        Some(_) if has_all && is_other_source && definition.future.contains(&&text::AT) => {
            vec![&text::ASSUME, &text::AT]
        }
        Some(_) if has_all => vec![&text::ASSUME],
        // Switches and choices with a default are about the model, and not the columns.
        _ => definition
            .constants
            .iter()
            .chain(&definition.future[1..])
            .copied()
            .filter(|key| key.default.is_empty())
            .chain(definition.parameter)
            .collect(),
    };
    forgotten.into_iter().map(|key| key.unset()).chain([edit]).collect()
}

/// New data replace any simulated ones, and bring their own name or none.
pub(super) fn replacing(scenario: &Scenario, edits: Vec<Edit>, measure: &str, report: String) -> Result<Scenario> {
    let edits: Vec<Edit> = edits.into_iter().flat_map(|edit| with_frame(scenario, edit, false)).collect();
    let measure = Edit { key: &keys::MEASURE, value: (!measure.is_empty()).then(|| measure.into()) };
    let is_too_long = |edit: &Edit| match (&edit.key.kind, &edit.value) {
        (&Kind::List(_, fewest, most), Some(Value::Numbers(list))) if !(fewest..=most).contains(&list.len()) => Some(
            refusal(format!("This gives {} different rows, and the model takes from {fewest} to {most}.", list.len())),
        ),
        _ => None,
    };
    edits.iter().find_map(is_too_long).map_or(Ok(()), Err)?;
    let mut after =
        edit(scenario, [scenario.dropping_borrowed_words(), edits, vec![measure, keys::SOURCE.unset()]].concat())?
            .fitted()?;
    after.unlinked.report = report;
    Ok(after)
}

/// A column that the user's own text observed, and that would pass for an unknown under the new data.
fn turned_unknown(before: &Scenario, after: &Scenario) -> Option<String> {
    let (old, new) = (before.model.as_text()?.program(), after.own_text()?.program());
    let mut names = new.variables.iter().map(|it| it.name());
    names.find(|&name| old.columns.contains_key(name) && !new.columns.contains_key(name)).map(str::to_owned)
}

pub(super) fn using(scenario: &Scenario, reading: &Reading) -> Result<Scenario> {
    let (loaded, name) = (outcome(reading)?, reading.definition.name);
    let before = if name == scenario.definition.name { scenario.clone() } else { switch_model(scenario, name)? };
    let edits = loaded.edits.iter().flat_map(|edit| with_frame(&before, edit.clone(), true)).collect();
    let mut after = replacing(&before, edits, &loaded.measure, loaded.report.clone())?;
    if let Some(name) = turned_unknown(&before, &after) {
        return Err(refusal(format!(
            "Your model reads a column “{name}”, which this table lacks. Change the model’s text first."
        )));
    }
    (after.unlinked.imported, after.unlinked.set_aside) =
        (Some(Imported { table: Rc::new(reading.settled()), is_in_use: true }), None);
    Ok(after)
}

/// With nothing left of the table in any model: no value, and no name of a column or a group. Typed data stay.
pub(super) fn without_table(scenario: &Scenario) -> Result<Scenario> {
    let definition = scenario.definition;
    let is_from_table = scenario.uses_table() || scenario.columns().is_some_and(|frame| frame.is_private);
    let mut after = if is_from_table {
        let kept = scenario.only(&[keys::OF_THE_PAGE, &[&custom::CODE]].concat());
        Scenario::build(definition, kept, Vec::new())?.with_unstated_fitted(Scenario::fitted)?
    } else {
        scenario.without(&[])
    };
    let typed_into = scenario.unlinked.typed_into.clone();
    after.unlinked.shelf = scenario.unlinked.shelf.clone();
    after
        .unlinked
        .shelf
        .retain(|(model, settings)| typed_into.contains(model) && !settings.frame(&custom::COLUMNS).is_private);
    after.unlinked.typed_into = typed_into;
    Ok(after)
}

impl Scenario {
    pub fn table(&self) -> Option<&Rc<Table>> {
        Some(&self.unlinked.imported.as_ref()?.table)
    }

    pub fn picks(&self) -> impl Iterator<Item = &'static Pick> {
        self.definition.picks().iter().filter(|it| (it.applies)(self))
    }

    /// The model, where it is a text that the user wrote.
    pub(super) fn own_text(&self) -> Option<&text::Text> {
        self.model.as_text().filter(|_| self.definition.picks().is_empty())
    }

    /// The columns that a key names.
    pub fn picked(&self, key: &Key) -> Vec<String> {
        self.labels(key)
            .map_or(vec![self.text_of(key)], |it| it.to_vec())
            .into_iter()
            .filter(|it| !it.is_empty())
            .collect()
    }

    /// Whether this model was last left with data that were typed into it, which no table may replace unasked.
    pub fn has_typed_data(&self) -> bool {
        self.unlinked.typed_into.contains(&self.definition.name)
    }

    pub fn uses_table(&self) -> bool {
        self.unlinked.imported.as_ref().is_some_and(|it| it.is_in_use)
    }

    /// With a table at hand that is not in use.
    pub fn beside(mut self, table: Option<Rc<Table>>) -> Self {
        self.unlinked.imported = table.map(|table| Imported { table, is_in_use: false });
        self
    }

    /// With the data that these edits give, if they are the very data that a link had only summed up.
    pub fn recognising(&self, edits: &[Edit]) -> Option<Self> {
        let kept = [&keys::STEP, &keys::AMOUNT].map(|key| Edit { key, value: self.given(key).cloned() });
        let after = self.edited([edits, &kept].concat()).ok()?;
        (after.summary_link() == self.summary_link() && self.values().is_none_or(|own| Some(own) == after.values()))
            .then_some(after)
    }

    /// The same for what a table gives, which is then in use.
    pub fn recognising_table(&self, reading: &Reading) -> Option<Self> {
        let loaded = reading.outcome.as_ref().ok()?;
        let mut after = self.recognising(&loaded.edits)?;
        after.unlinked.imported.as_mut()?.is_in_use = true;
        after.unlinked.report = loaded.report.clone();
        Some(after)
    }
}
