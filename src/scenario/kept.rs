//! Models that are kept for comparison. Each is a model's settings without its data, and takes the data on show.

use super::action::edit;
use super::switching::switch_model;
use super::{Scenario, keys, link, stated_keys};
use crate::error::Result;
use crate::key::{Column, Edit, Frame, Key, Kind, Settings, Value};
use crate::model::text::{ASSUME, PriorLine};
use crate::model::{ModelDefinition, coding, custom};
use crate::parts;
use crate::text::write;

const LONGEST_NAME: usize = 44;

#[derive(Clone)]
pub struct Kept {
    /// Its place among `keys::KEPT`. `None` for the model on show, until that is kept.
    pub slot: Option<usize>,
    pub is_on_show: bool,
    /// As the user calls it, or else by what sets it apart from the others.
    pub name: String,
    pub(super) definition: &'static ModelDefinition,
    pub(super) settings: Settings,
}

/// The keys that make a model what it is, whatever its data and whatever is asked of it.
fn keys_of(definition: &ModelDefinition) -> Vec<&'static Key> {
    let mut keys = stated_keys(definition);
    keys.retain(|&key| key.kind != Kind::Frame && Some(key) != definition.parameter);
    keys.push(&keys::CALLED);
    keys
}

/// Predictors as "x + x² + x × g". Where that is too long for a name, those that all the `lists` have are left out.
fn sum_of_terms(own: &str, lists: &[String]) -> String {
    let term = |entry: &str| match entry.split_once(':') {
        _ if entry == coding::INTERCEPT => "No predictors".to_owned(),
        Some((first, second)) if first == second => format!("{first}²"),
        Some((first, second)) => format!("{first} × {second}"),
        None => entry.to_owned(),
    };
    let whole = own.split(',').map(term).collect::<Vec<_>>().join(" + ");
    let is_shared = |entry: &&str| lists.iter().all(|list| list.split(',').any(|other| other == *entry));
    let rest: Vec<String> = own.split(',').filter(|entry| !is_shared(entry)).map(term).collect();
    if whole.chars().count() <= LONGEST_NAME || rest.is_empty() { whole } else { format!("… + {}", rest.join(" + ")) }
}

impl Kept {
    fn new(definition: &'static ModelDefinition, edits: Vec<Edit>, slot: Option<usize>) -> Result<Self> {
        let mut settings = Settings::default();
        edits.into_iter().try_for_each(|edit| settings.apply(edit))?;
        Ok(Self { slot, is_on_show: slot.is_none(), name: String::new(), definition, settings })
    }

    fn parse(text: &str, slot: usize) -> Result<Self> {
        let (definition, edits) = link::read_part(text)?;
        match edits.iter().find(|edit| !keys_of(definition).contains(&edit.key)) {
            Some(edit) => Err(edit.key.error(format!("A model that is kept has no “{}”.", edit.key.name))),
            None => Self::new(definition, edits, Some(slot)),
        }
    }

    /// One for each of its keys, given or not.
    fn edits(&self) -> Vec<Edit> {
        keys_of(self.definition).into_iter().map(|key| Edit { key, value: self.settings.given(key).cloned() }).collect()
    }

    fn text(&self) -> String {
        link::written_part(self.definition, &self.edits())
    }

    fn is_same_model(&self, other: &Self) -> bool {
        let is_same = |key: &Key| *key == keys::CALLED || self.settings.text_of(key) == other.settings.text_of(key);
        self.definition.name == other.definition.name && keys_of(self.definition).into_iter().all(is_same)
    }

    /// Its setting of one key in words, where any of `all` has another. Its predictors are always worth naming.
    fn difference(&self, key: &'static Key, all: &[Self]) -> Option<String> {
        let own = self.settings.text_of(key);
        let has_key = |other: &&Self| keys_of(other.definition).iter().any(|its| its.name == key.name);
        let others: Vec<String> = all.iter().filter(has_key).map(|other| other.settings.text_of(key)).collect();
        let is_picked = self.definition.picks().iter().any(|pick| pick.key == key);
        match key.kind {
            _ if own.is_empty() => None,
            Kind::Labels if is_picked => Some(sum_of_terms(&own, &others)),
            Kind::Lines(_) => {
                let lines = |text| str::split(text, ['\n', ';']).map(str::trim);
                let is_shared = |line: &&str| others.iter().all(|text| lines(text).any(|other| other == *line));
                let is_alone = others.len() == 1 && *key == custom::CODE;
                lines(&own).find(|line| is_alone || !is_shared(line)).map(str::to_owned)
            }
            _ if others.iter().all(|other| *other == own) => None,
            Kind::Prior => self.settings.prior(key).map(|prior| prior.title()),
            _ if own == key.default => None,
            _ => Some(format!("{} {own}", key.name)),
        }
    }

    fn name_among(&self, all: &[Self]) -> String {
        let called = self.settings.text_of(&keys::CALLED);
        if !called.is_empty() {
            return called;
        }
        let mut words: Vec<String> =
            keys_of(self.definition).into_iter().filter_map(|key| self.difference(key, all)).collect();
        let has_other_kinds = all.iter().any(|other| other.definition.name != self.definition.name);
        if self.definition.name == custom::DEFINITION.name {
            words.extend(words.is_empty().then(|| "The shared lines".to_owned()));
        } else if has_other_kinds || words.is_empty() {
            words.insert(0, self.definition.label.into());
        }
        let name = words.join(", ");
        let letters: Vec<char> = name.chars().collect();
        if letters.len() <= LONGEST_NAME {
            return name;
        }
        // Models that grow from one another differ at the end.
        let half = LONGEST_NAME / 2;
        format!("{}…{}", String::from_iter(&letters[..half - 1]), String::from_iter(&letters[letters.len() - half..]))
    }
}

impl Scenario {
    pub(super) fn kept(&self) -> Result<Vec<Kept>> {
        let mut all = Vec::new();
        for (slot, key) in keys::KEPT.into_iter().enumerate().filter(|(_, key)| !self.text_of(key).is_empty()) {
            parts::need_rest()?;
            all.push(Kept::parse(&self.text_of(key), slot).map_err(|error| key.error(error.message))?);
        }
        Ok(all)
    }

    /// The model on show, without the priors named in `open`, which will suit whatever data it is given.
    fn as_kept(&self, open: &[String]) -> Result<Kept> {
        let unused: Vec<&Key> = self.definition.priors[self.in_slots.len()..].iter().map(|slot| slot.key).collect();
        let mut edits = Vec::new();
        for key in keys_of(self.definition) {
            if *key == ASSUME {
                let mut lines = self.prior_lines();
                lines.retain(|line| !open.contains(&line.name));
                edits.extend((!lines.is_empty()).then(|| ASSUME.set(&*PriorLine::text_of_all(&lines))));
            } else if !unused.contains(&key) && !open.iter().any(|name| name == key.name) {
                let is_stated = self.text_of(key) != key.default || self.definition.fitted.contains(&key);
                edits.push(Edit { key, value: self.get(key).filter(|_| is_stated) });
            }
        }
        Kept::new(self.definition, edits, None)
    }

    /// The models that are kept, and last the one on show unless it is among them.
    pub fn contestants(&self) -> Vec<Kept> {
        let mut all = self.kept().unwrap_or_default();
        if let Ok(own) = self.as_kept(&self.suited_priors()) {
            match all.iter_mut().find(|kept| kept.is_same_model(&own)) {
                Some(same) => same.is_on_show = true,
                None => all.push(own),
            }
        }
        let names: Vec<String> = all.iter().map(|kept| kept.name_among(&all)).collect();
        for (index, kept) in all.iter_mut().enumerate() {
            let is_taken = names[..index].contains(&names[index]);
            kept.name = if is_taken { format!("{} ({})", names[index], index + 1) } else { names[index].clone() };
        }
        all
    }

    /// The edits that give another model the data on show.
    fn lending_data(&self, definition: &ModelDefinition) -> Vec<Edit> {
        let values = self.values().or_else(|| self.model.observations());
        if let Some(key) = definition.frame_key() {
            let as_y = || Frame::of(Vec::from_iter(values.map(|values| Column::of_numbers("y", values.to_vec()))));
            return vec![key.set(Value::Frame(self.columns().unwrap_or_else(as_y)))];
        }
        match definition.values_key().zip(values) {
            Some((key, values)) => vec![key.set(Value::Numbers(values))],
            None => definition.summaries.iter().map(|key| self.copying(key)).collect(),
        }
    }

    /// A model that is kept, with the data on show.
    pub fn of_kept(&self, kept: &Kept) -> Result<Self> {
        let edits = [kept.edits(), self.lending_data(kept.definition), vec![self.copying(&keys::SEED)]].concat();
        Self::build(kept.definition, Settings::default(), edits)?.with_unstated_fitted(Self::fitted)
    }

    /// The priors that the page suited to the data, each as its name and its text.
    pub fn suited_lines(&self) -> Vec<String> {
        let suited = self.suited_priors();
        let own = self.priors.iter().filter(|named| suited.contains(&named.name));
        own.map(|named| format!("{} ~ {}", named.label, named.prior.text())).collect()
    }

    /// The edits that keep the model on show. `None` where it is kept already, or there is no room.
    pub fn keeping(&self) -> Option<Vec<Edit>> {
        let own = self.contestants().into_iter().find(|kept| kept.slot.is_none() && self.is_ready())?;
        let free = keys::KEPT.into_iter().find(|key| self.text_of(key).is_empty())?;
        Some(vec![free.set(&*own.text()), keys::CALLED.unset()])
    }
}

/// Puts a model that is kept on show. The one that was on show takes its place, unless that is kept too.
pub(super) fn recalled(before: &Scenario, slot: usize) -> Result<Scenario> {
    parts::need_rest()?;
    let all = before.contestants();
    let Some(wanted) = all.iter().find(|kept| kept.slot == Some(slot)) else { return Ok(before.clone()) };
    let mut edits = wanted.edits();
    edits.extend([keys::AUTO.unset(), keys::EXAMPLE.unset()]);
    edits.extend(wanted.definition.parameter.map(Key::unset));
    if let Some(own) = all.iter().find(|kept| kept.slot.is_none() && before.is_ready()) {
        edits.push(keys::KEPT[slot].set(&*own.text()));
    }
    let mut after = before.clone();
    if wanted.definition.name != before.definition.name {
        after = switch_model(before, wanted.definition.name)?;
        edits.extend(before.lending_data(wanted.definition));
    }
    let after = edit(&after, edits)?.with_unstated_fitted(Scenario::fitted)?;
    if after.is_ready() {
        Ok(after)
    } else {
        Err(keys::KEPT[slot].error(format!("{} does not suit these data.", write::quoted(&wanted.name))))
    }
}

/// With the priors of every model in the comparison made the user's own.
pub(super) fn with_priors_adopted(before: &Scenario) -> Result<Scenario> {
    parts::need_rest()?;
    let is_a_prior = |name: &String| before.priors.iter().any(|named| named.name == *name);
    let mut edits = vec![keys::automatic(before.automatic().into_iter().filter(|name| !is_a_prior(name)).collect())];
    for kept in before.contestants() {
        let Some(slot) = kept.slot else { continue };
        let mut whole = if kept.is_on_show { before.clone() } else { before.of_kept(&kept)? }.as_kept(&[])?;
        whole.settings.apply(Edit { key: &keys::CALLED, value: kept.settings.given(&keys::CALLED).cloned() })?;
        edits.push(keys::KEPT[slot].set(&*whole.text()));
    }
    before.edited(edits)
}
