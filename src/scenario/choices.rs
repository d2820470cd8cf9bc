//! What becomes of the user's choices when a model of columns gets other columns.

use super::{Scenario, keys};
use crate::error::Result;
use crate::key::{Edit, Kind};
use crate::model::text::ASSUME;

/// A line of `assume` that the user set, and the model and columns that it was set for.
#[derive(Clone, PartialEq)]
pub(super) struct Assumption {
    subject: Vec<String>,
    line: String,
}

fn unknown_of(line: &str) -> &str {
    line.split('~').next().unwrap_or("").trim()
}

impl Scenario {
    /// What gives a prior its scale: the model, and its columns other than the predictors.
    fn subject(&self) -> Vec<String> {
        let picked = self
            .definition
            .constants
            .iter()
            .filter(|it| it.default.is_empty() && matches!(it.kind, Kind::Text | Kind::Choice(_)));
        picked.map(|key| self.text_of(key)).chain([self.definition.name.to_owned()]).collect()
    }

    fn assumed(&self) -> Vec<String> {
        self.text_of(&ASSUME).lines().map(str::to_owned).collect()
    }
}

/// `after` is what the `edits` made of `before`.
pub(super) fn reviewed(before: &Scenario, after: Scenario, edits: &[Edit]) -> Result<Scenario> {
    with_own_priors(before, without_stale(before, after, edits)?, edits)
}

/// A prior that the user set comes back whenever its unknown does, for the same outcome.
fn with_own_priors(before: &Scenario, mut after: Scenario, edits: &[Edit]) -> Result<Scenario> {
    if after.model.as_text().is_none() || after.definition.picks().is_empty() {
        return Ok(after);
    }
    let (subject, old, mut lines) = (after.subject(), before.assumed(), after.assumed());
    let own = &mut after.unlinked.assumptions;
    if edits.iter().any(|it| *it.key == ASSUME && it.value.is_some()) {
        for line in lines.into_iter().filter(|line| !old.contains(line)) {
            own.retain(|it| it.subject != subject || unknown_of(&it.line) != unknown_of(&line));
            // Beside any other edit, it is the page that has suited the prior anew.
            own.extend((edits.len() == 1).then(|| Assumption { subject: subject.clone(), line }));
        }
        return Ok(after);
    }
    for it in own.iter().filter(|it| it.subject == subject) {
        lines
            .iter_mut()
            .filter(|line| unknown_of(line) == unknown_of(&it.line))
            .for_each(|line| line.clone_from(&it.line));
    }
    if lines == after.assumed() { Ok(after) } else { after.edited(vec![ASSUME.set(&*lines.join("\n"))]) }
}

/// Rivals are to one unknown's prior, and a value such as a null is on the scale of one outcome.
fn without_stale(before: &Scenario, mut after: Scenario, edits: &[Edit]) -> Result<Scenario> {
    let is_varied_gone =
        after.has(&keys::VARY) && after.varied_in_text().is_some_and(|it| !after.is(&keys::VARY, it.1.name()));
    let is_other_outcome = before.picks().take(1).any(|pick| before.picked(pick.key) != after.picked(pick.key));
    let mut stale: Vec<Edit> = Vec::new();
    if is_varied_gone || is_other_outcome {
        stale.extend(keys::OF_THE_RIVALS.iter().chain([&&keys::VARY]).map(|key| key.unset()));
    }
    if is_other_outcome {
        stale.extend(keys::OF_THE_QUANTITY.iter().chain([&&keys::OUTCOME]).map(|key| key.unset()));
    }
    let has_new_priors = edits.contains(&ASSUME.unset());
    if has_new_priors && !is_other_outcome {
        stale.extend(after.unsuggesting());
    }
    if has_new_priors || is_other_outcome {
        after.unlinked.namings.iter_mut().for_each(|it| it.1 = it.1.only(&keys::NAMING));
    }
    if stale.is_empty() { Ok(after) } else { after.edited(stale) }
}
