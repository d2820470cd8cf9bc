//! The columns that a model of groups picks, and each group's totals.

use super::{SIZE, STANDARD_ERROR, has_standard_errors};
use crate::error::Result;
use crate::key::{Column, Settings};
use crate::math::mean;
use crate::model::coding::{self, FAMILY};
use crate::model::menu::two_rates::EXPOSURES;
use crate::model::text::{BY, Data, RESPONSE, Wording};
use crate::text::write::{capitalised, quoted};

const NO_GROUPS: &str = "Choose the column for “Groups”. Or, if each row is a group, choose its trials or exposure.";
const ONE_ROW_EACH: &str = "Each group has one row, which cannot show the spread within a group. If the outcome is a count, choose its trials or exposure.";

const STANDARD_ERRORS: &[&str] = &["se", "stderr", "std error", "standard error"];

#[derive(Clone, Copy, PartialEq)]
pub enum Outcomes {
    Measurements,
    Proportions,
    Counts,
    /// Each with a known standard error.
    Estimates,
}

impl Outcomes {
    const ALL: [Self; 4] = [Self::Measurements, Self::Proportions, Self::Counts, Self::Estimates];

    /// As an option of `family`.
    fn name(self) -> &'static str {
        match self {
            Self::Measurements => "measurements",
            Self::Proportions => "proportions",
            Self::Counts => "counts",
            Self::Estimates => "estimates",
        }
    }

    fn chosen(settings: &Settings) -> Option<Self> {
        Self::ALL.into_iter().find(|outcomes| settings.is(&FAMILY, outcomes.name()))
    }

    fn suggested_by(response: &Column, size: Option<&Column>) -> Self {
        let is_binary = response.levels().len() == 2 && (response.is_yes_or_no() || !response.is_numeric());
        match size {
            Some(size) if size.is_headed(EXPOSURES) => Self::Counts,
            Some(_) => Self::Proportions,
            None if is_binary => Self::Proportions,
            None => Self::Measurements,
        }
    }

    /// The function that takes a group's chance or rate to the scale on which the groups are normal.
    pub fn link(self) -> Option<&'static str> {
        match self {
            Self::Proportions => Some("logit"),
            Self::Counts => Some("log"),
            Self::Measurements | Self::Estimates => None,
        }
    }
}

/// The total outcome of a group, and its number of rows, trials or units of exposure. For estimates, both are weighted
/// by their precisions.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    outcome: f64,
    pub size: f64,
}

impl Totals {
    pub fn of_all(groups: &[Self]) -> Self {
        Self {
            outcome: groups.iter().map(|group| group.outcome).sum(),
            size: groups.iter().map(|group| group.size).sum(),
        }
    }

    pub fn estimate(self) -> Option<f64> {
        (self.size > 0.0).then(|| self.outcome / self.size)
    }

    /// The mean, log odds or log rate. Half an event keeps it finite.
    pub fn on_scale_of(self, outcomes: Outcomes) -> f64 {
        match outcomes {
            Outcomes::Proportions => ((self.outcome + 0.5) / (self.size - self.outcome + 0.5)).max(1e-15).ln(),
            Outcomes::Counts => ((self.outcome + 0.5) / self.size).clamp(1e-15, 1e15).ln(),
            Outcomes::Measurements | Outcomes::Estimates => self.outcome / self.size,
        }
    }
}

/// The complete rows of the columns in use.
pub struct Groups {
    pub outcomes: Outcomes,
    pub by: Column,
    pub response: Column,
    /// The trials, the exposure or the standard error of each row.
    pub size: Option<Column>,
    /// Such as "a new school".
    pub newcomer: String,
}

/// Whether it holds numbers, or yes and no.
fn is_measured(column: &Column) -> bool {
    column.is_numeric() || column.is_yes_or_no()
}

/// The only column of labels, or the only one with more than two. Numbers are groups only where they repeat.
fn column_of_groups(all: &[&Column]) -> Option<usize> {
    let has_labels = Data::only(|column| !is_measured(column));
    match all {
        [first, second] if is_measured(first) && is_measured(second) => first.repeats().then_some(0),
        [_, _] => has_labels(all).or_else(|| Data::only(|column| column.labels.len() > 2)(all)),
        _ => has_labels(all),
    }
}

fn column_of_outcomes(all: &[&Column]) -> Option<usize> {
    Data::only(is_measured)(all).or_else(|| Data::only(|column| column.labels.len() == 2)(all))
}

/// Where the outcomes are said to be estimates, or else a new table has a column headed as their errors.
fn pick_standard_errors(settings: &Settings, data: &mut Data) -> Result<Option<Column>> {
    let is_error = |column: &Column| column.is_headed(STANDARD_ERRORS) && column.is_numeric();
    let is_new = !settings.has(&RESPONSE) && data.unpicked().into_iter().any(is_error);
    let is_named = !settings.text_of(&STANDARD_ERROR).is_empty();
    let is_suggested = Outcomes::chosen(settings).is_none() && (is_new || is_named);
    if !has_standard_errors(settings) && !is_suggested {
        return Ok(None);
    }
    data.settle_guess(FAMILY.set(Outcomes::Estimates.name()));
    let errors = data.pick(&STANDARD_ERROR, Data::only(is_error))?.as_numbers()?;
    if errors.values.iter().any(|&error| error <= 0.0) {
        return Err(STANDARD_ERROR.error(format!("Each standard error in {} must be above 0.", quoted(&errors.name))));
    }
    Ok(Some(errors))
}

/// `None` where each row has a size of its own, and is a group.
fn pick_groups(settings: &Settings, data: &mut Data, has_size: bool) -> Result<Option<Column>> {
    let is_named = !settings.text_of(&BY).is_empty();
    let has_new_labels = !settings.has(&RESPONSE) && data.unpicked().iter().any(|column| !column.labels.is_empty());
    if has_size && !is_named && !has_new_labels {
        return Ok(None);
    }
    match data.pick(&BY, column_of_groups) {
        Err(_) if !is_named => Err(BY.error(NO_GROUPS)),
        picked => picked.map(Some),
    }
}

impl Groups {
    pub fn picked(settings: &Settings, data: &mut Data, wording: &mut Wording) -> Result<Self> {
        let errors = pick_standard_errors(settings, data)?;
        let size_headers =
            if errors.is_some() { Vec::new() } else { [crate::model::Column::TRIALS.headers, EXPOSURES].concat() };
        let size = data.size(&SIZE, &size_headers)?;
        let by = pick_groups(settings, data, size.is_some() || errors.is_some())?;
        let picked = data.pick(&RESPONSE, column_of_outcomes)?;
        let outcomes = match (&errors, Outcomes::chosen(settings)) {
            (Some(_), _) => Outcomes::Estimates,
            (None, Some(chosen)) => chosen,
            (None, None) => Outcomes::suggested_by(&picked, size.as_ref()),
        };
        let mut response = match (outcomes, &size) {
            (Outcomes::Proportions, None) => coding::outcomes(settings, &picked)?.column,
            _ => picked.as_numbers()?,
        };
        let newcomer = format!("a new {}", by.as_ref().map_or("group", |by| &by.name));
        let mut by = by.unwrap_or_else(|| Column::of_numbers("row", (1..=response.values.len()).map(|row| row as f64)));
        let has_one_row_each = by.levels().len() == by.values.len();
        if outcomes == Outcomes::Measurements && Outcomes::chosen(settings).is_none() && has_one_row_each {
            return Err(SIZE.error(ONE_ROW_EACH));
        }
        if errors.is_none() {
            data.settle_guess(FAMILY.set(outcomes.name()));
        }
        if let (Some(size), None) = (&size, outcomes.link()) {
            let kind = capitalised(outcomes.name());
            let name = quoted(&size.name);
            return Err(SIZE.error(format!(
                "{kind} have no trials or exposure. Choose None in place of {name}, or another kind of outcome."
            )));
        }
        let mut size = errors.or(size);
        let mut columns: Vec<&mut Column> = [&mut by, &mut response].into_iter().chain(&mut size).collect();
        Data::complete(&mut columns, wording)?;
        Ok(Self { outcomes, by, response, size, newcomer })
    }

    pub fn rows(&self) -> usize {
        self.by.values.len()
    }

    pub fn mean_size(&self) -> f64 {
        self.size.as_ref().map_or(1.0, |size| mean(&size.values))
    }

    /// Whether a group's size is a number of rows or of trials.
    pub fn is_size_a_count(&self) -> bool {
        self.size.is_none() || self.outcomes == Outcomes::Proportions
    }

    /// Those of each group in turn, over the first `rows` rows.
    pub fn totals(&self, rows: usize) -> Vec<Totals> {
        let levels = self.by.levels();
        let mut totals = vec![Totals::default(); levels.len()];
        for row in 0..rows {
            let group = &mut totals[levels.partition_point(|&level| level < self.by.values[row])];
            let outcome = self.response.values[row];
            let size = self.size.as_ref().map_or(1.0, |size| size.values[row]);
            if self.outcomes == Outcomes::Estimates {
                group.outcome += outcome / (size * size);
                group.size += 1.0 / (size * size);
            } else {
                group.outcome += outcome;
                group.size += size;
            }
        }
        totals
    }

    /// That of one group's θ.
    pub fn key_of(&self, level: f64) -> String {
        format!("theta[{}]", self.by.cell(level))
    }

    /// What θ is.
    pub fn effect_in_words(&self) -> String {
        let name = &self.response.name;
        match (self.outcomes, &self.size) {
            (Outcomes::Measurements, _) => format!("mean {name}"),
            (Outcomes::Estimates, _) => format!("true {name}"),
            (Outcomes::Proportions, _) => format!("chance of {name}"),
            (Outcomes::Counts, Some(exposure)) => format!("rate of {name} per {}", exposure.name),
            (Outcomes::Counts, None) => format!("rate of {name}"),
        }
    }

    /// What μ is the mean of.
    pub fn linked_effect_in_words(&self) -> String {
        match self.outcomes.link() {
            Some(link) => format!("{link} of the {}", self.effect_in_words()),
            None => self.effect_in_words(),
        }
    }
}
