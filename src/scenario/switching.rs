//! Going to another model, which is as it was left.

use super::action::edit;
use super::document::{Document, Provenance};
use super::{Scenario, importing, keys, link};
use crate::error::Result;
use crate::key::{Edit, Frame, Key, Value};
use crate::model::{Statements, custom};
use crate::parts;

/// No demonstration or example has more cells than this.
const MOST_BORROWED_CELLS: usize = 1000;

impl Scenario {
    /// Whether the user can write a model's text.
    pub fn is_own_text(&self) -> bool {
        self.definition.constants.contains(&&custom::CODE)
    }

    /// Whether "Edit as text" applies. A text needs data to be about, and takes the user's own.
    pub fn can_be_rewritten(&self) -> bool {
        !self.is_own_text() && !self.quantity().is_nominal && self.model.has_data() && !self.is_simulated()
    }

    /// Whether the data can go to the default t test, which has normal errors.
    pub fn has_t_test(&self) -> bool {
        let has_t_errors = self.definition.constants.iter().any(|key| key.name == "errors" && self.is(key, "t"));
        self.definition.t_test.is_some() && self.can_be_rewritten() && !has_t_errors
    }

    /// The edit that gives a key the value that it has here, or none.
    pub(super) fn copying(&self, key: &'static Key) -> Edit {
        Edit { key, value: self.given(key).cloned() }
    }
}

/// The view, the title and any newer data come along.
pub(super) fn switch_model(before: &Scenario, name: &str) -> Result<Scenario> {
    let definition = link::model_named(name)?;
    if definition.name == before.definition.name {
        return Ok(before.clone());
    }
    let left = before.document.left.get(definition.name);
    let mut setup = Document::of(definition.name, Default::default()).on_show;
    setup.data = Provenance::default();
    if let Some(left) = left {
        setup.clone_from(left);
    }
    let as_left = setup.settings.clone();
    let mut document = before.document.clone();
    document.show(setup);

    // A choice that the last model did not offer is still as it was left.
    let comes_along = |key: &&Key| before.has(key) || !as_left.has(key) || before.offers(key, as_left.option(key));
    let carried = keys::OF_THE_PAGE.iter().copied().filter(comes_along).map(|key| before.copying(key));
    let mut after = Scenario::of(document, carried.collect())?;
    if left.is_none() {
        after = after.with_unstated_fitted(Scenario::fitted)?;
    }
    // An example's title is about its own model.
    if before.example().is_some_and(|example| before.is(&keys::TITLE, example.title)) || !before.has(&keys::TITLE) {
        let title = after.example().map(|example| example.title).filter(|title| as_left.is(&keys::TITLE, title));
        after = after.edited(vec![Edit { key: &keys::TITLE, value: title.map(Into::into) }])?;
    }
    if before.document.on_show.data.recency > after.document.on_show.data.recency {
        after = with_data_of(before, after)?;
    }
    without_unoffered(after)
}

/// With the values or the columns of `before`, where it can take them. No table's data replace any that were typed.
fn with_data_of(before: &Scenario, after: Scenario) -> Result<Scenario> {
    let is_typed = after.has_typed_data() && !after.document.on_show.is_of_a_table();
    if is_typed && before.document.on_show.is_of_a_table() {
        return Ok(after);
    }
    let shared_key = after.definition.values_key().filter(|&key| before.definition.values_key() == Some(key));
    let mut carrying = if let Some(key) = shared_key.filter(|key| before.has(key)) {
        if after.given(key) == before.given(key) {
            after
        } else {
            let words = [&keys::MEASURE, &keys::UNIT].map(|key| before.copying(key));
            edit(&after, [before.copying(key)].into_iter().chain(words).collect())?.fitted()?
        }
    } else if let Some((key, frame)) = after.definition.frame_key().zip(carried_columns(before, &after)) {
        with_picks_of(before, edit(&after, importing::with_frame(&after, key.set(Value::Frame(frame))))?)
    } else {
        return Ok(after);
    };
    carrying.document.on_show.data = before.document.on_show.data.clone();
    Ok(carrying)
}

/// A model that cannot tell which columns to read takes those that were picked for the same parts, if they suit it.
fn with_picks_of(before: &Scenario, after: Scenario) -> Scenario {
    if after.is_ready() {
        return after;
    }
    let keys =
        after.definition.picks().iter().flat_map(|pick| [pick.key].into_iter().chain(pick.codings.iter().copied()));
    let edits = keys.filter(|key| before.definition.constants.contains(key)).map(|key| before.copying(key));
    edit(&after, edits.collect()).ok().filter(Scenario::is_ready).unwrap_or(after)
}

/// Choices of figure that came along from another model were not asked of this one.
fn without_unoffered(scenario: Scenario) -> Result<Scenario> {
    let is_unoffered = |key: &&&Key| scenario.has(key) && !scenario.offers(key, scenario.option(key));
    let edits: Vec<Edit> = keys::OF_THE_PAGE.iter().filter(is_unoffered).map(|key| key.unset()).collect();
    if edits.is_empty() { Ok(scenario) } else { scenario.edited(edits) }
}

/// The columns, unless they are a demonstration's or an example's.
fn own_columns(scenario: &Scenario) -> Option<Frame> {
    let key = scenario.definition.frame_key()?;
    let frame = scenario.frame(key);
    let is_own = frame.is_private
        || frame.cells() > MOST_BORROWED_CELLS
        || (scenario.example().is_none() && frame.text() != key.default);
    is_own.then_some(frame)
}

/// The user's columns go along to another model. A table that was typed there stays, unless they are a newer version of
/// it. So does one that the user's own text needs.
fn carried_columns(before: &Scenario, after: &Scenario) -> Option<Frame> {
    let new = own_columns(before)?;
    let is_needed = after.is_own_text() && after.model.columns_read().iter().any(|name| new.column(name).is_none());
    match own_columns(after) {
        Some(old) if is_needed || !old.is_private => {
            let is_newer_version = old.columns.iter().all(|column| new.column(&column.name).is_some());
            is_newer_version.then_some(new)
        }
        _ => Some(new),
    }
}

fn statements_of(scenario: &Scenario) -> Result<Statements> {
    let statements = scenario.definition.statements(scenario, &*scenario.model, &scenario.in_slots);
    let statements = statements.filter(|_| scenario.can_be_rewritten());
    statements.ok_or_else(|| custom::CODE.error("This model cannot be written as text."))
}

fn as_own_text(before: &Scenario, mut edits: Vec<Edit>) -> Result<Scenario> {
    edits.push(keys::EXAMPLE.unset());
    let mut after = switch_model(before, custom::DEFINITION.name)?.edited(edits)?;
    // These columns are no new data to any other model.
    after.document.on_show.data = before.document.on_show.data.changed(0);
    Ok(after)
}

/// The same model as a text of the user's own.
pub(super) fn rewritten(before: &Scenario) -> Result<Scenario> {
    parts::need_rest()?;
    let mut edits = statements_of(before)?.edits(before.focus);
    edits.extend(keys::NAMING.iter().chain(keys::OF_THE_QUANTITY).map(|&key| before.copying(key)));
    as_own_text(before, edits)
}

/// The same data under Rouder and others' (2009) test, as a text of the user's own.
pub(super) fn as_t_test(before: &Scenario) -> Result<Scenario> {
    parts::need_rest()?;
    let test = before.definition.t_test.ok_or_else(|| custom::CODE.error("This model has no t test."))?;
    let null = if before.quantity().key == test.tested { before.number(&keys::NULL) } else { 0.0 };
    let mut edits = test.of(statements_of(before)?, null).edits(0);
    edits.extend(keys::NAMING.iter().chain(keys::OF_THE_QUANTITY).map(|key| key.unset()));
    edits.extend([keys::LABEL.set("effect size"), keys::NULL.set(0.0)]);
    as_own_text(before, edits)
}
