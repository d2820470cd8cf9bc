//! A demonstration's prior must not decide the user's answer, so what nobody chose is set to suit the data.

use super::{Origin, Scenario, all_keys, keys};
use crate::error::Result;
use crate::key::{Edit, Key, Kind};
use crate::math::Interval;
use crate::model::Entry;
use crate::prior::{NORMAL, Prior};

/// A prior still suits data that would now be given one within this factor of it.
const SAME_SCALE: f64 = 3.0;

impl Scenario {
    /// The names of the keys, and of a text's priors, that the page may set.
    pub fn automatic(&self) -> Vec<String> {
        self.labels(&keys::AUTO).unwrap_or_default().to_vec()
    }

    /// The keys among those.
    pub fn open_keys(&self) -> Vec<&'static Key> {
        let names = self.automatic();
        self.definition.fitted.iter().copied().filter(|key| names.iter().any(|name| name == key.name)).collect()
    }

    /// The edit that leaves just these of the model's `fitted` keys open.
    pub(super) fn opening(&self, open: impl IntoIterator<Item = &'static Key>) -> Edit {
        let mut names = self.automatic();
        names.retain(|name| self.definition.fitted.iter().all(|key| key.name != name));
        names.extend(open.into_iter().map(|key| key.name.to_owned()));
        keys::automatic(names)
    }

    /// Whether a prior that the quantity in question rests on was only suited to the data. Such a prior is wide, or
    /// centred on them, so as to leave an estimate alone. It says nothing of what to expect, as a Bayes factor needs.
    pub fn has_prior_only_for_estimation(&self) -> bool {
        let suited = self.suited_priors();
        self.priors_in_question().iter().any(|named| suited.contains(&named.name))
    }

    /// The same for the prior that Compare varies.
    pub fn varies_prior_only_for_estimation(&self) -> bool {
        self.varied().is_some_and(|varied| self.suited_priors().contains(&varied.name))
    }

    /// The edit that makes the priors in question the user's own, where they are not.
    pub(super) fn adopting_priors(&self) -> Option<Edit> {
        let adopted = self.priors_in_question();
        let others = self.automatic().into_iter().filter(|name| adopted.iter().all(|named| named.name != *name));
        self.has_prior_only_for_estimation().then(|| keys::automatic(others.collect()))
    }

    /// As `automatic` names them, less those of a demonstration.
    pub(super) fn suited_priors(&self) -> Vec<String> {
        if self.definition.fitted.is_empty() {
            return self.automatic();
        }
        // What suits the data may happen to be the demonstration's prior too.
        let unchanged = self.suited().into_iter().filter(|edit| edit.value == self.get(edit.key)).map(|edit| edit.key);
        self.fitted_keys().into_iter().chain(unchanged).map(|key| key.name.to_owned()).collect()
    }

    /// The open keys that have been set to suit the data, and so are no longer the demonstration's.
    pub fn fitted_keys(&self) -> Vec<&'static Key> {
        let open = self.open_keys();
        let example = self.example().filter(|_| !open.is_empty()).and_then(|example| example.stated().ok());
        let is_original =
            |key: &Key| example.as_ref().map_or(self.text_of(key) == key.default, |it| it.get(key) == self.get(key));
        open.into_iter().filter(|key| !is_original(key)).collect()
    }

    pub fn has_fitted_prior(&self) -> bool {
        self.fitted_keys().into_iter().any(|key| matches!(key.kind, Kind::Prior))
    }

    fn suited(&self) -> Vec<Edit> {
        let open = self.open_keys();
        if open.is_empty() || !self.model.has_data() {
            return Vec::new();
        }
        let is_open = |key: &Key| open.contains(&key);
        self.model
            .suited_to_data(&is_open, self.values().as_deref())
            .into_iter()
            .filter(|edit| is_open(edit.key))
            .collect()
    }

    /// With every open key set to suit the data, and its priors wide enough to leave them alone.
    pub(super) fn fitted(self) -> Result<Self> {
        let mut edits = self.suited();
        if edits.is_empty() {
            return Ok(self);
        }
        let scaled = self.edited(edits.clone())?;
        for (parameter, slot) in scaled.slots().into_iter().enumerate() {
            let edit = edits.iter_mut().find(|edit| edit.key == slot.key);
            if let Some((edit, estimate)) = edit.zip(scaled.model.estimate(parameter))
                && slot.range == Interval::REAL
            {
                *edit = slot.key.set(estimate.given_room_in(&scaled.in_slots[parameter], scaled.in_slots.len()));
            }
        }
        self.replacing_open(edits)
    }

    /// With every open key on the data's scale, and no more.
    pub(super) fn scaled(self) -> Result<Self> {
        let edits = self.suited();
        self.replacing_open(edits)
    }

    /// After a correction to the data. A demonstration keeps its own settings. The priors that the page suited stay too,
    /// unless they would now move an estimate, while a number that it took from the data, such as an sd, follows them.
    pub(super) fn refitted(self) -> Result<Self> {
        if self.fitted_keys().is_empty() {
            return Ok(self);
        }
        let afresh = self.clone().fitted()?;
        let mut edits: Vec<Edit> = self.open_keys().into_iter().map(|key| afresh.copying(key)).collect();
        for (parameter, slot) in self.slots().into_iter().enumerate() {
            let Some(edit) = edits.iter_mut().find(|edit| edit.key == slot.key) else { continue };
            let old = &self.in_slots[parameter];
            if let Some(estimate) = afresh.model.estimate(parameter)
                && slot.range == Interval::REAL
                && old.of::<2>(&NORMAL).is_some()
            {
                *edit = slot.key.set(estimate.given_room_in(old, self.in_slots.len()));
            } else if afresh.in_slots.get(parameter).is_some_and(|new| is_on_same_scale(old, new)) {
                *edit = self.copying(slot.key);
            }
        }
        self.replacing_open(edits)
    }

    /// What the figures showed under the earlier settings goes with them.
    fn replacing_open(self, mut edits: Vec<Edit>) -> Result<Self> {
        edits.retain(|edit| edit.value != self.get(edit.key) && edit.value.as_ref() != self.given(edit.key));
        if edits.is_empty() {
            return Ok(self);
        }
        self.edited(self.unsetting_shown().chain(edits).collect())
    }

    /// For text as it is read: what it leaves out is open, and suits any data that it gives.
    pub(super) fn with_unstated_fitted(self, suit: fn(Self) -> Result<Self>) -> Result<Self> {
        let definition = self.definition;
        let unstated: Vec<&'static Key> = definition.fitted.iter().copied().filter(|key| !self.has(key)).collect();
        let columns = if let Entry::Table(columns) = definition.entry { columns } else { &[] };
        let has_own_data = definition.summaries.iter().chain(columns).any(|key| self.has(key));
        let is_open = |key: &&'static Key| unstated.contains(key) || self.open_keys().contains(key);
        // Keys that are written only when they differ from their default say nothing by being left out of a link.
        let lacks_prior = definition.priors.iter().any(|slot| unstated.contains(&slot.key));
        let lacks_constant =
            definition.constants.iter().any(|key| unstated.contains(key) && !matches!(key.kind, Kind::Switch));
        if !lacks_prior && !lacks_constant {
            return Ok(self);
        }
        let open = self.opening(definition.fitted.iter().copied().filter(is_open));
        let mut scenario = self.edited(vec![self.opening(unstated.clone())])?;
        if has_own_data {
            scenario = suit(scenario)?;
        }
        scenario.edited(vec![open])
    }

    /// The edits that take away the defaults that figures have shown.
    pub(super) fn unsetting_shown(&self) -> impl Iterator<Item = Edit> {
        all_keys(self.definition).into_iter().filter(|key| self.origin(key) == Origin::Shown).map(Key::unset)
    }

    /// With defaults that a figure has shown.
    pub fn suggesting(&self, defaults: Vec<Edit>) -> Result<Self> {
        let mut after = self.edited(defaults.clone())?;
        after
            .document
            .on_show
            .shown
            .extend(defaults.iter().filter(|edit| edit.value.is_some()).map(|edit| edit.key.name));
        Ok(after)
    }

    /// The edits that put the demonstration's settings in place of those that suit the data, and keep them.
    pub fn unfitting(&self) -> Vec<Edit> {
        let fitted = self.fitted_keys();
        if fitted.is_empty() {
            return Vec::new();
        }
        let example = self.example().and_then(|example| example.stated().ok());
        let original = |key: &'static Key| example.as_ref().map_or(key.unset(), |example| example.copying(key));
        let is_taken_back = |key: &&Key| fitted.contains(key) || (key.kind == Kind::Prior && self.has_fitted_prior());
        self.open_keys().into_iter().filter(is_taken_back).map(original).collect()
    }
}

fn is_on_same_scale(old: &Prior, new: &Prior) -> bool {
    let (Prior::Named(_, old_arguments), Prior::Named(_, new_arguments)) = (old, new) else { return false };
    let is_near = |(old, new): (&f64, &f64)| old == new || (1.0 / SAME_SCALE..=SAME_SCALE).contains(&(new / old));
    old.kind() == new.kind() && old_arguments.iter().zip(new_arguments).all(is_near)
}
