//! The only ways in which a scenario changes.

use super::{Scenario, Stream, choices, importing, keys, link, typed};
use crate::error::Result;
use crate::key::{Edit, Frame, Key, Value};
use crate::model::{as_text, custom, text};
use crate::table::Reading;
use std::rc::Rc;

#[derive(Clone)]
pub enum Action {
    Edit(Vec<Edit>),
    /// Edits to the data that were typed, rather than slid to, so that what nobody chose may be set to suit them.
    Enter(Vec<Edit>),
    /// Gives each of these seeds the same fresh value, and then applies the edits.
    Reseed(Vec<&'static Key>, Vec<Edit>),
    /// Switches to the model of this name.
    Model(String),
    /// The text of the box for the data.
    Type(String),
    /// The same in front of a class, who have seen the prior. It stays.
    Call(String),
    /// Takes the data that a table gives, under the model that it was read for.
    Use(Rc<Reading>),
    /// Drops the table, and the data that it gave to any model.
    ForgetTable,
    RestoreValues,
    /// Goes to the same model as a text of the user's own.
    Rewrite,
}

/// `fresh_seed` is used only by `Action::Reseed`.
pub fn reduce(scenario: &Scenario, action: Action, fresh_seed: fn() -> u32) -> Result<Scenario> {
    match action {
        Action::Edit(edits) => edit(scenario, edits),
        // An example asks its reader to try other numbers under its own prior.
        Action::Enter(edits) if scenario.example().is_some() && scenario.fitted_keys().is_empty() => {
            edit(scenario, edits)
        }
        Action::Enter(edits) => {
            let (after, estimate) =
                (edit(scenario, edits)?, |it: &Scenario| it.model.estimate(it.focus).map(|it| it.value));
            // More or less of the demonstration's data is still the demonstration.
            if estimate(&after) == estimate(scenario) && scenario.fitted_keys().is_empty() {
                Ok(after)
            } else {
                after.fitted()
            }
        }
        Action::Reseed(seeds, edits) => {
            let seed = f64::from(fresh_seed() % 1_000_000);
            edit(scenario, [seeds_in_use(scenario), seeds.iter().map(|key| key.set(seed)).collect(), edits].concat())
        }
        Action::Model(name) => switch_model(scenario, &name),
        Action::Type(text) => typed::typed(scenario, &text),
        Action::Call(text) => typed::typed(&scenario.edited(vec![keys::AUTO.unset()])?, &text),
        Action::Use(reading) => importing::using(scenario, &reading),
        Action::ForgetTable => importing::without_table(scenario),
        Action::Rewrite => rewritten(scenario),
        Action::RestoreValues => {
            let values = scenario.definition.values_key().zip(scenario.unlinked.set_aside.clone());
            edit(scenario, values.map(|(key, values)| key.set(values)).into_iter().collect())
        }
    }
}

/// The seeds that the data depend on, stated so that they outlast a change of `seed`.
fn seeds_in_use(scenario: &Scenario) -> Vec<Edit> {
    let is_secret = scenario.is_simulated() && keys::SECRET.iter().any(|key| scenario.has(key));
    let seeds = [
        (scenario.is_simulated() || scenario.has(&keys::STEP), &keys::DATA_SEED, Stream::Order),
        (is_secret, &keys::SECRET_SEED, Stream::Truth),
    ];
    seeds.into_iter().filter(|it| it.0).map(|(_, key, stream)| key.set(scenario.seed(stream))).collect()
}

pub(super) fn edit(before: &Scenario, edits: Vec<Edit>) -> Result<Scenario> {
    let mut edits = choices::prepared(before, edits);
    let definition = before.definition;
    // Rivals to a joint prior are no rivals to a separate one, nor the other way round.
    let changes_kind = |edit: &Edit| matches!(&edit.value, Some(Value::Prior(prior)) if Some(edit.key) == definition.prior() && prior.is_joint() != before.priors[0].is_joint());
    if edits.iter().any(changes_kind) {
        let others = definition.priors[1..].iter().map(|slot| slot.key).chain([&keys::VARY]);
        edits.splice(0..0, others.chain(keys::OF_THE_RIVALS.iter().copied()).map(|key| key.unset()));
    }
    let touches = |key: &Key| edits.iter().any(|edit| edit.key.name == key.name);
    let changes = |key: &Key| edits.iter().any(|edit| edit.key.name == key.name && edit.value != before.get(key));
    let is_about_values = definition.values_key().is_some_and(touches);
    let is_about_data = definition.summaries.iter().copied().chain(definition.frame_key()).any(touches);
    let forgetting = |keys: &[&'static Key]| keys.iter().map(|key| key.unset()).chain(edits.clone()).collect();
    let mut after = match (before.edited(edits.clone()), definition.parameter) {
        (_, Some(key)) if changes(key) => before.edited(forgetting(keys::OF_THE_QUANTITY))?,
        // The quantity in question went with its row of the data.
        (Err(error), Some(key)) if error.key == key.name => {
            before.edited(forgetting(&[keys::OF_THE_QUANTITY, &[key]].concat()))?
        }
        (after, _) => after?,
    };
    // A text that cannot be read has no quantity, and the words wait for it.
    if after.quantity().key != before.quantity().key && [&after, before].iter().all(|it| !it.quantity().key.is_empty())
    {
        after = renamed(before, after)?;
        let own_text = after.own_text().filter(|_| touches(&text::PARAMETER));
        if let Some(edit) = own_text.and_then(|it| it.predicting_for(after.focus)) {
            after = after.edited(vec![edit])?;
        }
    }
    after = choices::reviewed(before, after, &edits)?;
    // The first page's story is about its own coin.
    if before.is_welcoming()
        && keys::NAMING.into_iter().chain(definition.nouns.iter().map(|slot| slot.key)).any(changes)
    {
        after = after.edited(vec![keys::EXAMPLE.unset()])?;
    }
    if before.open_keys().into_iter().any(touches) {
        after = after.edited(vec![before.opening(before.open_keys().into_iter().filter(|key| !touches(key)))])?;
    }
    if is_about_values || is_about_data {
        let lost = definition.values_key().and_then(|key| before.given(key)).or(before.unlinked.set_aside.as_ref());
        after.unlinked.set_aside = lost.filter(|_| !is_about_values).cloned();
        after.unlinked.report.clear();
        after = after.clone().beside(after.table().cloned());
    }
    Ok(after)
}

fn rewritten(before: &Scenario) -> Result<Scenario> {
    let written = as_text(before.definition, before, &*before.model, &before.priors, before.focus);
    let (code, frame, name) = written.ok_or_else(|| custom::CODE.error("This model cannot be written as text."))?;
    let kept =
        keys::NAMING.iter().chain(keys::OF_THE_QUANTITY).map(|&key| Edit { key, value: before.given(key).cloned() });
    let own = [custom::CODE.set(&*code), custom::COLUMNS.set(Value::Frame(frame.clone())), text::PARAMETER.set(&*name)];
    let mut after = switch_model(before, custom::DEFINITION.name)?
        .edited(own.into_iter().chain(kept).chain([keys::EXAMPLE.unset()]).collect())?;
    if let Some((old, new)) = before.model.as_text().zip(after.model.as_text()) {
        after = after.edited(new.predicting_as(old).into_iter().chain(new.predicting_for(after.focus)).collect())?;
    }
    after.unlinked.rewritten = Some(frame);
    Ok(after.beside(before.table().cloned()))
}

/// The author's words, and values such as a null, stay with their quantity and come back when it does.
fn renamed(before: &Scenario, mut after: Scenario) -> Result<Scenario> {
    let [left, now] = [before, &after].map(|it| (it.definition.name, it.quantity().key.clone()));
    let namings = &mut after.unlinked.namings;
    namings.retain(|it| it.0 != left);
    namings.push((left, before.only(&[&keys::NAMING, keys::OF_THE_QUANTITY].concat())));
    let kept = namings.iter().find(|it| it.0 == now).map(|it| it.1.clone()).unwrap_or_default();
    let values = keys::OF_THE_QUANTITY.iter().copied().filter(|key| kept.has(key) && !after.has(key));
    after.edited(
        keys::NAMING.into_iter().chain(values).map(|key| Edit { key, value: kept.given(key).cloned() }).collect(),
    )
}

/// The other model is as it was left, or else has its defaults. The view, the title and any values come along.
pub(super) fn switch_model(before: &Scenario, name: &str) -> Result<Scenario> {
    let (definition, mut unlinked) = (link::model_named(name)?, before.unlinked.clone());
    unlinked.shelf.retain(|it| it.0 != before.definition.name);
    unlinked.shelf.push((before.definition.name, Rc::new(before.settings.clone())));
    let is_changed = |key: &Key| before.has(key) && before.text_of(key) != key.default;
    let mut own_keys = before.definition.summaries.iter().copied().chain(before.definition.frame_key());
    unlinked.typed_into.retain(|&it| it != before.definition.name);
    unlinked.typed_into.extend(
        (!before.uses_table()
            && before.example().is_none_or(|_| before.is_welcoming() && !before.is_opening())
            && own_keys.any(is_changed))
        .then_some(before.definition.name),
    );
    let shelved =
        unlinked.shelf.iter().find(|it| it.0 == definition.name).map(|it| (*it.1).clone()).unwrap_or_default();

    // A choice that the model on show does not offer waits on the shelf.
    let comes_along = |key: &&&Key| before.has(key) || !shelved.has(key) || before.offers(key, shelved.option(key));
    let carried =
        keys::OF_THE_PAGE.iter().filter(comes_along).map(|&key| Edit { key, value: before.given(key).cloned() });
    let mut after = Scenario::build(definition, shelved.clone(), carried.collect())?;
    if shelved == Default::default() {
        after = after.with_unstated_fitted(Scenario::fitted)?;
    }
    // An example's title is about its own model.
    if before.example().is_some_and(|example| before.is(&keys::TITLE, example.title)) || !before.has(&keys::TITLE) {
        let title = after.example().map(|example| example.title).filter(|title| shelved.is(&keys::TITLE, title));
        after = after.edited(vec![Edit { key: &keys::TITLE, value: title.map(Into::into) }])?;
    }
    let shared = definition.values_key().filter(|&key| before.definition.values_key() == Some(key));
    if let Some((key, values)) = shared.and_then(|key| Some((key, before.given(key)?)))
        && after.given(key) != Some(values)
    {
        let words = [&keys::MEASURE, &keys::UNIT].map(|key| Edit { key, value: before.given(key).cloned() });
        after = after.edited([key.set(values.clone())].into_iter().chain(words).collect())?.fitted()?;
    }
    if let Some((key, frame)) = definition.frame_key().zip(carried_columns(before, &after)) {
        let edits = choices::prepared(&after, importing::with_frame(&after, key.set(Value::Frame(frame)), true));
        (after.unlinked.suggested, after.unlinked.assumptions) =
            (unlinked.suggested.clone(), unlinked.assumptions.clone());
        after = choices::reviewed(&after, after.edited(edits.clone())?, &edits)?;
        unlinked.assumptions = after.unlinked.assumptions.clone();
    }
    after = without_unoffered(after)?;
    unlinked.set_aside = unlinked.set_aside.filter(|_| shared.is_some());
    if shared.is_none() {
        unlinked.report.clear();
        unlinked.imported.iter_mut().for_each(|imported| imported.is_in_use = false);
    }
    unlinked.replaced = after.unlinked.replaced.clone();
    Ok(Scenario { unlinked, ..after })
}

/// Choices of figure that came along from another model were not asked of this one.
fn without_unoffered(scenario: Scenario) -> Result<Scenario> {
    let is_unoffered = |key: &&&Key| scenario.has(key) && !scenario.offers(key, scenario.option(key));
    let edits: Vec<Edit> = keys::OF_THE_PAGE.iter().filter(is_unoffered).map(|key| key.unset()).collect();
    if edits.is_empty() { Ok(scenario) } else { scenario.edited(edits) }
}

/// The columns, unless they are a demonstration's or an example's. Neither of those is a file, or long.
fn own_columns(scenario: &Scenario) -> Option<Frame> {
    let (key, frame) = (scenario.definition.frame_key()?, scenario.columns()?);
    (frame.is_private || frame.cells() > 1000 || (scenario.example().is_none() && frame.text() != key.default))
        .then_some(frame)
}

/// The user's columns go along to another model. A table that was typed there stays, unless they are a newer version of it.
/// So does one that the user's own text needs.
fn carried_columns(before: &Scenario, after: &Scenario) -> Option<Frame> {
    let new = own_columns(before).filter(|it| Some(it) != before.unlinked.rewritten.as_ref())?;
    let is_needed =
        after.own_text().is_some_and(|it| it.program().columns.keys().any(|name| new.column(name).is_none()));
    let typed = own_columns(after).filter(|it| !it.is_private || is_needed);
    typed.is_none_or(|old| old != new && old.columns.iter().all(|it| new.column(&it.name).is_some())).then_some(new)
}
