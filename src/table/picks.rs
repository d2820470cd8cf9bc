//! The user's choice of a column for each part of a model's data.

use super::column::{folded, plain_words};
use crate::model::{Content, ModelDefinition, Part};
use crate::text::values::{self, BASELINES, Observation};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Picks {
    /// By `Part`.
    pub columns: [Option<usize>; 4],
    /// Whether the column for `Part::Size` counts only the failures.
    pub has_failures: bool,
    /// The column that names each row, where the model has names.
    pub names: Option<usize>,
    /// What counts as a success, where that is not 1 or yes.
    pub success: Option<String>,
    pub groups: [Option<String>; 2],
}

impl Picks {
    pub fn column(&self, part: Part) -> Option<usize> {
        self.columns[part as usize]
    }

    /// What a column is read as, if anything.
    pub fn role(&self, definition: &ModelDefinition, column: usize) -> &'static str {
        match definition.columns.iter().find(|role| self.column(role.part) == Some(column)) {
            Some(wanted) if wanted.part == Part::Size && self.has_failures => "Failures",
            Some(wanted) => wanted.label,
            None if self.names == Some(column) => "Names",
            None => "",
        }
    }

    /// Whether each row is one trial, rather than a count of successes.
    pub fn is_binary(&self, definition: &ModelDefinition) -> bool {
        definition.columns.first().is_some_and(|role| role.content == Content::Values(Observation::Binary))
            && self.column(Part::Size).is_none()
    }

    /// A column has one part at a time, and names that were chosen in another column are forgotten.
    pub fn set(&mut self, part: Part, column: Option<usize>) {
        self.columns = self.columns.map(|own| if own == column { None } else { own });
        self.columns[part as usize] = column;
        match part {
            Part::Value => self.success = None,
            Part::Size => self.has_failures = false,
            Part::Other => self.groups = Default::default(),
            _ => {}
        }
    }

    /// Fills in a success that the two names make plain, as "Cured" is beside "Not cured".
    pub(super) fn find_success(&mut self, outcomes: &[String]) {
        let (None, [first, second]) = (&self.success, outcomes) else { return };
        if denies(second, first) {
            self.success = Some(first.clone());
        } else if denies(first, second) {
            self.success = Some(second.clone());
        }
    }

    /// Fills in the only two groups: any control first, and else no before yes and Arm 2 before Arm 10.
    pub(super) fn order_groups(&mut self, groups: &[String]) {
        let ([None, None], [first, second]) = (&self.groups, groups) else { return };
        let mut pair = [first, second];
        pair.sort_by_key(|name| {
            let is_baseline = BASELINES.contains(&folded(name).as_str());
            let is_yes = values::outcome(name, false) == Some(1.0);
            let digits = name.chars().filter(char::is_ascii_digit).count();
            (!is_baseline, is_yes, digits, folded(name))
        });
        self.groups = pair.map(|name| Some(name.clone()));
    }
}

fn denies(no: &str, yes: &str) -> bool {
    let [no, yes] = [no, yes].map(plain_words);
    let is_negated = ["not ", "no ", "non "].iter().any(|prefix| no.strip_prefix(prefix) == Some(&yes));
    is_negated || (no.starts_with("fail") && yes.starts_with("pass"))
}
