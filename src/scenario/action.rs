//! The only ways in which a scenario changes.

use super::document::{Origin, Setting, Subject};
use super::rows::Moves;
use super::switching::{as_t_test, rewritten, switch_model};
use super::{Scenario, Stream, choices, importing, kept, keys, subjects, typed};
use crate::error::Result;
use crate::key::{Edit, Key, Value};
use crate::math::random::Random;
use crate::model::text;
use crate::table::Reading;
use std::rc::Rc;

/// A fresh seed has at most six digits.
const SEED_LIMIT: u32 = 1_000_000;

#[derive(Clone)]
pub enum Action {
    Edit(Vec<Edit>),
    /// Edits to the data that were typed, rather than slid to, so that what nobody chose may be set to suit them.
    Enter(Vec<Edit>),
    /// Gives each of these seeds the same fresh value, and then applies the edits.
    Reseed(Vec<&'static Key>, Vec<Edit>),
    /// Adds this many observations by chance.
    Observe(usize),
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
    /// Goes to the text of the default Bayesian t test of the same data.
    TTest,
    /// Shows the model that is kept in this place.
    Recall(usize),
    /// Makes the priors of all the models in a comparison the user's own.
    AdoptPriors,
}

/// `fresh_seed` is used only by `Action::Reseed` and `Action::Observe`.
pub fn reduce(scenario: &Scenario, action: Action, fresh_seed: fn() -> u32) -> Result<Scenario> {
    match action {
        Action::Edit(edits) => edit(scenario, edits),
        Action::Enter(edits) => enter(scenario, edits),
        Action::Reseed(seeds, edits) => {
            let seed = f64::from(fresh_seed() % SEED_LIMIT);
            edit(scenario, [seeds_in_use(scenario), seeds.iter().map(|key| key.set(seed)).collect(), edits].concat())
        }
        Action::Observe(count) => edit(scenario, scenario.observing(count, &mut Random::new(fresh_seed().into(), 0))),
        Action::Model(name) => switch_model(scenario, &name),
        Action::Type(text) => typed::typed(scenario, &text),
        Action::Call(text) => typed::typed(&scenario.edited(vec![keys::AUTO.unset()])?, &text),
        Action::Use(reading) => importing::using(scenario, &reading),
        Action::ForgetTable => importing::without_table(scenario),
        Action::Rewrite => rewritten(scenario),
        Action::TTest => as_t_test(scenario),
        Action::Recall(slot) => kept::recalled(scenario, slot),
        Action::AdoptPriors => kept::with_priors_adopted(scenario),
        Action::RestoreValues => {
            let values = scenario.definition.values_key().zip(scenario.values_set_aside().cloned());
            edit(scenario, values.map(|(key, values)| key.set(values)).into_iter().collect())
        }
    }
}

/// The MLE of a model with a solver takes a search, which is too slow for every entry.
fn quick_estimate(scenario: &Scenario) -> Option<f64> {
    if scenario.model.solver().is_some() {
        return None;
    }
    Some(scenario.model.estimate(scenario.focus)?.value)
}

/// Typed edits to the data, after which what nobody chose is fitted to them.
fn enter(before: &Scenario, edits: Vec<Edit>) -> Result<Scenario> {
    let after = edit(before, edits)?;
    // An example asks its reader to try other numbers under its own prior.
    // And more or less of the demonstration's data, with the same estimate, is still the demonstration.
    let is_demonstration = before.fitted_keys().is_empty()
        && (before.example().is_some() || quick_estimate(&after) == quick_estimate(before));
    if is_demonstration { Ok(after) } else { after.fitted() }
}

/// The seeds that the data depend on, stated so that they outlast a change of `seed`.
fn seeds_in_use(scenario: &Scenario) -> Vec<Edit> {
    let mut edits = Vec::new();
    if scenario.is_simulated() || scenario.has(&keys::STEP) {
        edits.push(keys::DATA_SEED.set(scenario.seed(Stream::Order)));
    }
    if scenario.is_simulated() && keys::SECRET.iter().any(|key| scenario.has(key)) {
        edits.push(keys::SECRET_SEED.set(scenario.seed(Stream::Truth)));
    }
    edits
}

fn touches(edits: &[Edit], key: &Key) -> bool {
    edits.iter().any(|edit| edit.key.name == key.name)
}

fn changes(edits: &[Edit], key: &Key, before: &Scenario) -> bool {
    edits.iter().any(|edit| edit.key.name == key.name && edit.value != before.get(key))
}

/// The user's edits, with all that follows from them.
pub(super) fn edit(before: &Scenario, edits: Vec<Edit>) -> Result<Scenario> {
    let definition = before.definition;
    let edits = choices::prepared(before, [leaving_form_of_prior(before, &edits), edits].concat());
    let (mut after, moves) = applied(before, &edits)?;
    after = choices::reviewed(before, after, &edits)?;
    after = subjects::exchanged(before, after, &edits, &moves)?;
    if touches(&edits, &text::PARAMETER)
        && after.quantity().key != before.quantity().key
        && after.definition.future.contains(&&text::ROW)
        && let Some(edit) = after.model.predicting_for(after.focus)
    {
        after = after.edited(vec![edit])?;
    }
    // The first page's story is about its own coin.
    let mut words = keys::NAMING.into_iter().chain(definition.nouns.iter().map(|slot| slot.key));
    if before.is_welcoming() && words.any(|key| changes(&edits, key, before)) {
        after = after.edited(vec![keys::EXAMPLE.unset()])?;
    }
    let (typed, still_open): (Vec<_>, Vec<_>) = before.open_keys().into_iter().partition(|key| touches(&edits, key));
    if !typed.is_empty() {
        after = after.edited(vec![before.opening(still_open)])?;
    }
    if definition.summaries.iter().copied().chain(before.data_keys()).any(|key| touches(&edits, key)) {
        after.document.on_show.data = before.document.on_show.data.changed(before.document.newest());
        set_values_aside(before, &mut after, &edits);
    }
    Ok(after)
}

/// Rivals to a joint prior are no rivals to a separate one, nor the other way round.
fn leaving_form_of_prior(before: &Scenario, edits: &[Edit]) -> Vec<Edit> {
    let changes_form = |edit: &Edit| match &edit.value {
        Some(Value::Prior(prior)) if Some(edit.key) == before.definition.prior() => {
            prior.is_joint() != before.in_slots[0].is_joint()
        }
        _ => false,
    };
    if !edits.iter().any(changes_form) {
        return Vec::new();
    }
    let others = before.definition.priors[1..].iter().map(|slot| slot.key).chain([&keys::VARY]);
    others.chain(keys::OF_THE_RIVALS.iter().copied()).map(Key::unset).collect()
}

/// The edits alone, except that the quantity in question follows its row of the data, and goes if that does.
fn applied(before: &Scenario, edits: &[Edit]) -> Result<(Scenario, Moves)> {
    let Some(parameter) = before.definition.parameter else {
        return Ok((before.edited(edits.to_vec())?, Moves::default()));
    };
    // Values such as a null would be refused if they lay outside the range of another quantity.
    let asking = |quantity: Edit| {
        let cleared = keys::OF_THE_QUANTITY.iter().map(|key| key.unset());
        before.edited(cleared.chain([quantity]).chain(edits.iter().cloned()).collect())
    };
    let after = match before.edited(edits.to_vec()) {
        Err(_) if changes(edits, parameter, before) => asking(parameter.unset())?,
        Err(error) if error.key == parameter.name => asking(parameter.unset())?,
        after => after?,
    };
    if !before.definition.summaries.iter().any(|key| touches(edits, key)) {
        return Ok((after, Moves::default()));
    }
    let moves = Moves::between(before, &after);
    let asked = &before.quantity().key;
    let after = match moves.key_of(asked) {
        key if key == *asked => after,
        key if after.model.find(&key).is_some() => before.edited([edits, &[parameter.set(&*key)]].concat())?,
        _ => asking(parameter.unset())?,
    };
    Ok((after, moves))
}

/// Values that summaries replace wait until they are put back, or others come.
fn set_values_aside(before: &Scenario, after: &mut Scenario, edits: &[Edit]) {
    let Some(key) = before.definition.values_key() else { return };
    let waiting = Rc::make_mut(&mut after.document.on_show.waiting);
    if touches(edits, key) {
        waiting.remove(&Subject::of_values(key));
    } else if let Some(values) = before.given(key) {
        waiting.insert(Subject::of_values(key), Setting { value: values.clone(), origin: Origin::Typed });
    }
}

impl Scenario {
    pub fn values_set_aside(&self) -> Option<&Value> {
        let subject = Subject::of_values(self.definition.values_key()?);
        Some(&self.document.on_show.waiting.get(&subject)?.value)
    }
}
