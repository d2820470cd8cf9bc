//! What becomes of the user's choices when a ready-made model of columns gets other columns.
//!
//! `auto` names what the page chose: priors that it suited to the data, and a kind of outcome that it guessed. Those are
//! chosen again for other columns. A prior that the user set comes back whenever its unknown does.

use super::{Scenario, keys};
use crate::error::Result;
use crate::key::{Edit, Key, Kind};
use crate::model::text::{ASSUME, PriorLine};

/// A prior that the user set, and what it was set for.
#[derive(Clone, PartialEq)]
pub(super) struct Assumption {
    subject: Subject,
    line: PriorLine,
}

/// What gives a prior its meaning and its scale.
#[derive(Clone, PartialEq)]
struct Subject {
    model: &'static str,
    /// The kind of outcome, and the columns other than the predictors.
    picked: Vec<String>,
    unknown: String,
    /// The unknown in words, which tells an intercept at the means from one at 0.
    meaning: String,
}

impl Scenario {
    fn subject_of(&self, unknown: &str) -> Subject {
        let is_picked = |key: &&&Key| key.default.is_empty() && matches!(key.kind, Kind::Text | Kind::Choice(_));
        Subject {
            model: self.definition.name,
            picked: self.definition.constants.iter().filter(is_picked).map(|key| self.text_of(key)).collect(),
            unknown: unknown.to_owned(),
            meaning: self.model.as_text().map_or(unknown, |text| text.name_of(unknown)).to_owned(),
        }
    }

    /// The lines of `assume`, once the model has taken them.
    fn prior_lines(&self) -> Vec<PriorLine> {
        match self.model.as_text() {
            Some(_) => PriorLine::parse_all(&self.text_of(&ASSUME)).unwrap_or_default(),
            None => Vec::new(),
        }
    }

    /// Those that are remembered, with the ones on show in place of any for the same subject.
    fn assumptions(&self) -> Vec<Assumption> {
        let automatic = self.automatic();
        let mut all = self.unlinked.assumptions.clone();
        for line in self.prior_lines().into_iter().filter(|line| !automatic.contains(&line.name)) {
            let subject = self.subject_of(&line.name);
            all.retain(|other| other.subject != subject);
            all.push(Assumption { subject, line });
        }
        all
    }

    /// With the user's own prior for each unknown that has had one.
    fn with_assumptions(mut self, assumptions: Vec<Assumption>) -> Result<Self> {
        let mut lines = self.prior_lines();
        let mut automatic = self.automatic();
        for line in &mut lines {
            let subject = self.subject_of(&line.name);
            if let Some(own) = assumptions.iter().find(|own| own.subject == subject) {
                automatic.retain(|name| *name != line.name);
                *line = own.line.clone();
            }
        }
        self.unlinked.assumptions = assumptions;
        if automatic == self.automatic() {
            return Ok(self);
        }
        self.edited(vec![ASSUME.set(&*PriorLine::text_of_all(&lines)), keys::automatic(automatic)])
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
        let Some(text) = self.model.as_text().filter(|_| !automatic.is_empty()) else { return Ok(self) };
        let lines = self.prior_lines();
        let roomy = text.with_room_for_data(&lines, &automatic);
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
    guessed.chain([&ASSUME, &keys::AUTO]).map(Key::unset).chain(edits).collect()
}

/// `after` is what the `prepared` edits made of `before`.
pub(super) fn reviewed(before: &Scenario, after: Scenario, edits: &[Edit]) -> Result<Scenario> {
    let is_redesigned = before.is_redesigned_by(edits);
    let after = if is_redesigned {
        after.with_assumptions(before.assumptions())?
    } else if edits.iter().any(|edit| edit.key.kind == Kind::Frame) {
        after.with_room_for_data()?
    } else {
        after.with_changed_priors_owned(before)?
    };
    without_stale(before, after, is_redesigned)
}

/// Rivals are to one unknown's prior, and a value such as a null is on the scale of one outcome.
fn without_stale(before: &Scenario, mut after: Scenario, has_new_priors: bool) -> Result<Scenario> {
    let is_varied_gone = after.has(&keys::VARY)
        && after.varied_in_text().is_some_and(|(_, variable)| !after.is(&keys::VARY, variable.name()));
    let is_other_outcome = before.picks().take(1).any(|pick| before.picked(pick.key) != after.picked(pick.key));
    let mut stale: Vec<Edit> = Vec::new();
    if is_varied_gone || is_other_outcome {
        stale.extend(keys::OF_THE_RIVALS.iter().chain([&&keys::VARY]).map(|key| key.unset()));
    }
    if is_other_outcome {
        stale.extend(keys::OF_THE_QUANTITY.iter().chain([&&keys::OUTCOME]).map(|key| key.unset()));
    }
    if has_new_priors && !is_other_outcome {
        stale.extend(after.unsuggesting());
    }
    if is_other_outcome {
        for (_, settings) in &mut after.unlinked.namings {
            *settings = settings.only(&keys::NAMING);
        }
    }
    if stale.is_empty() { Ok(after) } else { after.edited(stale) }
}
