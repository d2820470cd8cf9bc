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

/// A prior that the user set comes back whenever its unknown does, for the same outcome.
pub(super) fn with_own_priors(before: &Scenario, mut after: Scenario, edits: &[Edit]) -> Result<Scenario> {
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
pub(super) fn without_stale(before: &Scenario, mut after: Scenario, edits: &[Edit]) -> Result<Scenario> {
    let rivalry = || keys::RIVALS.iter().chain(&keys::NAMES[1..]).copied().chain([&keys::VARY]);
    let is_varied_gone =
        after.has(&keys::VARY) && after.varied_in_text().is_some_and(|it| !after.is(&keys::VARY, it.1.name()));
    let is_other_outcome = before.picks().take(1).any(|pick| before.picked(pick.key) != after.picked(pick.key));
    let mut stale: Vec<Edit> = rivalry().filter(|_| is_varied_gone).map(|key| key.unset()).collect();
    if is_other_outcome {
        stale.extend(
            rivalry().chain(keys::OF_THE_QUANTITY.iter().copied()).chain([&keys::OUTCOME]).map(|key| key.unset()),
        );
    } else if edits.contains(&ASSUME.unset()) {
        stale.extend(after.unsuggesting());
    }
    if is_other_outcome || edits.contains(&ASSUME.unset()) {
        after.unlinked.namings.iter_mut().for_each(|it| it.1 = it.1.only(&keys::NAMING));
    }
    if stale.is_empty() { Ok(after) } else { after.edited(stale) }
}
