//! Which column gives each part of a model's data.

use super::column::{folded, plain_words};
use super::layout::Column;
use crate::model::{self, Content, ModelDefinition, Part};
use crate::text::values::{self, BASELINES, Observation};
use crate::text::write::quoted;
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

/// Headers over names that may travel in a link. People's names do so only when the user picks them.
const PUBLIC_NAMES: &str = "group school study site trial centre center hospital country region";

fn fits(wanted: &model::Column, column: &Column, has_size: bool) -> bool {
    match wanted.content {
        Content::TwoGroups => column.levels.len() == 2,
        Content::Categories => !column.is_numeric,
        Content::Values(Observation::Binary) if has_size => column.is_whole,
        Content::Values(Observation::Binary) => {
            column.is_plain_binary() || (!column.is_numeric && column.levels.len() == 2)
        }
        Content::Values(Observation::Number(_)) => column.is_numeric,
    }
}

impl Picks {
    pub fn column(&self, part: Part) -> Option<usize> {
        self.columns[part as usize]
    }

    /// What a column is read as, if anything.
    pub fn role(&self, definition: &ModelDefinition, column: usize) -> &'static str {
        match definition.columns.iter().find(|it| self.column(it.part) == Some(column)) {
            Some(wanted) if wanted.part == Part::Size && self.has_failures => "Failures",
            Some(wanted) => wanted.label,
            None if self.names == Some(column) => "Names",
            None => "",
        }
    }

    /// Whether each row is one trial, rather than a count of successes.
    pub fn is_binary(&self, definition: &ModelDefinition) -> bool {
        definition.columns.first().is_some_and(|it| it.content == Content::Values(Observation::Binary))
            && self.column(Part::Size).is_none()
    }

    /// A column has one part at a time, and names that were chosen in another column are forgotten.
    pub fn set(&mut self, part: Part, column: Option<usize>) {
        self.columns = self.columns.map(|it| it.filter(|_| it != column));
        self.columns[part as usize] = column;
        match part {
            Part::Value => self.success = None,
            Part::Size => self.has_failures = false,
            Part::Other => self.groups = Default::default(),
            _ => {}
        }
    }

    /// Goes by headers that name their part, and else takes the only column that could be meant. Also gives any doubt.
    pub(super) fn guessed(definition: &ModelDefinition, columns: &[Column]) -> (Self, Option<String>) {
        let (mut picks, mut doubt) = (Self::default(), None);
        let present: Vec<usize> = (0..columns.len()).filter(|&it| !columns[it].is_blank).collect();
        let free =
            |picks: &Self| present.iter().copied().filter(|&it| !picks.columns.contains(&Some(it))).collect::<Vec<_>>();
        let is_data = |&index: &usize| !columns[index].is_naming;
        for wanted in definition.columns {
            let is_named = |&index: &usize| wanted.headers.contains(&plain_words(&columns[index].name).as_str());
            let could_be = |&index: &usize| wanted.required || columns[index].is_numeric;
            // A lone column called Frequency is what was measured.
            let leaves_values = wanted.required
                || picks.column(Part::Value).is_some()
                || (definition.columns[0].content == Content::Categories && present.len() > 1)
                || free(&picks)
                    .into_iter()
                    .filter(|it| is_data(it) && (columns[*it].is_numeric || picks.is_binary(definition)))
                    .count()
                    > 1;
            let named = free(&picks).into_iter().filter(is_named).find(could_be);
            picks.columns[wanted.part as usize] = named.filter(|_| leaves_values);
        }
        for wanted in definition.columns.iter().filter(|it| it.required) {
            let has_size = picks.column(Part::Size).is_some();
            let fitting = |has_size| {
                free(&picks).into_iter().filter(|&it| fits(wanted, &columns[it], has_size)).collect::<Vec<_>>()
            };
            let mut fitting: Vec<usize> =
                Some(fitting(has_size)).filter(|it| it.iter().any(is_data)).unwrap_or_else(|| fitting(false));
            // A year can be the x of a trend, but is no outcome.
            if (wanted.part == Part::Value && wanted.content != Content::Categories) || fitting.iter().any(is_data) {
                fitting.retain(is_data);
            }
            let plain: Vec<usize> = fitting.iter().copied().filter(|&it| columns[it].is_plain_binary()).collect();
            picks.columns[wanted.part as usize] = match (&present[..], &fitting[..], &plain[..]) {
                _ if picks.column(wanted.part).is_some() => continue,
                ([only], ..) if wanted.part == Part::Value => Some(*only),
                (_, [only], _) => Some(*only),
                (_, [_, _], [only]) if definition.columns.iter().any(|it| it.content == Content::TwoGroups) => {
                    Some(*only)
                }
                _ => None,
            };
        }
        let Some(value) = picks.column(Part::Value).map(|index| &columns[index]) else { return (picks, None) };
        if let (Some(size), false) = (picks.column(Part::Size), value.is_numeric) {
            picks.set(Part::Frequency, Some(size));
        }
        let spare = free(&picks)
            .into_iter()
            .find(|it| is_data(it) && columns[*it].is_numeric)
            .map(|it| quoted(&columns[it].name));
        let size = definition.columns.iter().find(|it| it.part == Part::Size && picks.column(Part::Size).is_none());
        let is_tally =
            (value.is_whole || !value.is_numeric) && (value.is_distinct || picks.column(Part::Other).is_some());
        if let Some(frequency) = picks.column(Part::Frequency) {
            doubt = (!is_tally)
                .then(|| format!("Does {} say how many times each row counts?", quoted(&columns[frequency].name)));
        } else if let (Some(spare), Some(size)) = (&spare, size) {
            let is_one_by_one = picks.is_binary(definition) && value.is_plain_binary() && !value.is_distinct;
            doubt = (!is_one_by_one).then(|| {
                format!("{spare} is not used. Does it give the {}, or a frequency?", size.label.to_lowercase())
            });
        } else if let (Some(spare), None) = (&spare, picks.column(Part::Size).or(picks.column(Part::Other))) {
            doubt = Some(format!("Is {} the column that you want, and not {spare}?", quoted(&value.name)));
        }
        let scale =
            free(&picks).into_iter().find(|&it| columns[it].may_be_scale && value.is_whole && !value.is_plain_binary());
        let group = picks
            .column(Part::Other)
            .map(|it| &columns[it])
            .filter(|it| definition.compares_groups() && it.is_plain_binary());
        if let Some(scale) = scale {
            doubt = Some(format!(
                "Does {} only number the rows? If it is the data, make {} their frequency.",
                quoted(&columns[scale].name),
                quoted(&value.name)
            ));
        } else if let Some(group) = group {
            doubt = Some(format!(
                "Does {} say which group each row is in? Groups in two columns must first be put one under the other.",
                quoted(&group.name)
            ));
        }
        let is_public = |&index: &usize| PUBLIC_NAMES.split(' ').any(|it| it == plain_words(&columns[index].name));
        picks.names = free(&picks).into_iter().find(is_public).filter(|_| definition.names_rows());
        (picks, doubt)
    }

    /// Fills in what the names themselves make plain: the success beside "Not cured", and two groups in their order.
    pub(super) fn complete(&mut self, outcomes: &[&str], groups: &[&str]) {
        if let (None, &[a, b]) = (&self.success, outcomes) {
            let denies = |no: &str, yes: &str| {
                let (no, yes) = (plain_words(no), plain_words(yes));
                ["not ", "no ", "non "].iter().any(|it| no.strip_prefix(it) == Some(&yes))
                    || (no.starts_with("fail") && yes.starts_with("pass"))
            };
            self.success =
                [(a, b), (b, a)].into_iter().find(|pair| denies(pair.1, pair.0)).map(|pair| pair.0.to_owned());
        }
        if let ([None, None], &[a, b]) = (&self.groups, groups) {
            let mut pair = [a, b];
            pair.sort_by_key(|name| {
                let number: String = name.chars().filter(char::is_ascii_digit).collect();
                (
                    !BASELINES.contains(&folded(name).as_str()),
                    values::outcome(name, false) == Some(1.0),
                    number.len(),
                    folded(name),
                )
            });
            self.groups = pair.map(|name| Some(name.to_owned()));
        }
    }
}
