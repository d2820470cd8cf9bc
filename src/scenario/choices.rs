//! What the page chose for a ready-made model of columns, and when it chooses again.
//!
//! `auto` names those choices: priors that it suited to the data, and a kind of outcome that it guessed.

use super::{Scenario, keys};
use crate::error::Result;
use crate::key::{Edit, Key, Kind};
use crate::model::ModelDefinition;
use crate::model::text::{ASSUME, PriorLine};

/// The keys that name columns or say what they hold. Switches and choices with a default are about the model instead.
pub(super) fn keys_about_columns(definition: &ModelDefinition) -> impl Iterator<Item = &'static Key> {
    let constants = if definition.picks().is_empty() { &[] } else { definition.constants };
    let is_about_columns =
        |key: &&Key| key.default.is_empty() && matches!(key.kind, Kind::Text | Kind::Choice(_) | Kind::Labels);
    constants.iter().copied().filter(is_about_columns)
}

impl Scenario {
    /// The lines of `assume`, once the model has taken them.
    pub(super) fn prior_lines(&self) -> Vec<PriorLine> {
        if self.is_ready() { PriorLine::parse_all(&self.text_of(&ASSUME)).unwrap_or_default() } else { Vec::new() }
    }

    /// With each prior that differs from `before` marked as the user's.
    fn with_changed_priors_owned(self, before: &Self) -> Result<Self> {
        let old = before.prior_lines();
        let mut automatic = self.automatic();
        for line in self.prior_lines().into_iter().filter(|line| !old.contains(line)) {
            automatic.retain(|name| *name != line.name);
        }
        if automatic == self.automatic() { Ok(self) } else { self.edited(vec![keys::automatic(automatic)]) }
    }

    /// With the page's priors as they were, but wider where a point has been moved out of their reach.
    fn with_room_for_data(self) -> Result<Self> {
        let automatic = self.automatic();
        if automatic.is_empty() {
            return Ok(self);
        }
        let lines = self.prior_lines();
        let roomy = self.model.weak_priors().with_room_for_data(&lines, &automatic);
        if roomy == lines { Ok(self) } else { self.edited(vec![ASSUME.set(&*PriorLine::text_of_all(&roomy))]) }
    }

    /// Whether the edits call for new priors. Dragging a point does not.
    fn is_redesigned_by(&self, edits: &[Edit]) -> bool {
        let redesigns = |edit: &Edit| match edit.key.kind {
            _ if *edit.key == ASSUME => edit.value.is_none(),
            Kind::Frame => false,
            _ => self.definition.constants.contains(&edit.key) && edit.value != self.get(edit.key),
        };
        !self.definition.picks().is_empty() && edits.iter().any(redesigns)
    }
}

/// The edits, after those that take back what the page chose for the columns that they replace.
pub(super) fn prepared(before: &Scenario, edits: Vec<Edit>) -> Vec<Edit> {
    if !before.is_redesigned_by(&edits) {
        return edits;
    }
    let automatic = before.automatic();
    let guessed =
        before.definition.constants.iter().copied().filter(|key| automatic.iter().any(|name| name == key.name));
    let taken_back = guessed.chain([&ASSUME, &keys::AUTO]).map(Key::unset);
    taken_back.chain(before.unsetting_shown()).chain(edits).collect()
}

/// `after` is what the `prepared` edits made of `before`.
pub(super) fn reviewed(before: &Scenario, after: Scenario, edits: &[Edit]) -> Result<Scenario> {
    if before.is_redesigned_by(edits) {
        Ok(after)
    } else if edits.iter().any(|edit| edit.key.kind == Kind::Frame) {
        after.with_room_for_data()
    } else {
        after.with_changed_priors_owned(before)
    }
}
