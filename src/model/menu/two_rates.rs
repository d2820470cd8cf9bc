//! Counts of events in two groups, each at its own steady rate.

use super::poisson::weak_gamma;
use super::two_means::{Half, halves};
use super::*;
use crate::key::{Column, Kind, Settings};
use crate::model::coding::REFERENCE;
use crate::model::text::{
    ASSUME, AT, BY, Data, EXPOSURE, FUTURE, Finding, PARAMETER, PREDICTED, RESPONSE, Recipe, Wording,
};
use crate::text::write::{capitalised, given};

static COLUMNS: Key = Key::new("column", "Data", Kind::Frame, "group=A,B\nevents=12,25\nperson-years=40,45");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "two-rates",
    label: "Two rates",
    topic: "Do two groups differ?",
    parameter: Some(&PARAMETER),
    constants: &[&RESPONSE, &EXPOSURE, &BY, &REFERENCE, &ASSUME, &COLUMNS],
    nouns: custom::ROWS,
    entry: Entry::Columns(&[
        Pick::of(&RESPONSE),
        Pick::or_none(&EXPOSURE, "The same in each row"),
        Pick { codings: &[&REFERENCE], ..Pick::of(&BY) },
    ]),
    future: &[&FUTURE, &PREDICTED, &AT],
    build: |settings| Data::build_model(settings, &COLUMNS, |data| recipe(settings, data)),
    ..ModelDefinition::BARE
};

pub(super) const EXPOSURES: &[&str] = &["exposure", "person years", "patient years", "person time", "population"];

/// The complete rows of the chosen columns.
struct Counts {
    events: Column,
    exposure: Option<Column>,
    groups: [Half; 2],
}

impl Counts {
    fn picked(settings: &Settings, data: &mut Data, wording: &mut Wording) -> Result<Self> {
        let mut exposure = data.size(&EXPOSURE, EXPOSURES)?;
        let has_two_labels = Data::only(|column| column.labels.len() == 2);
        let has_two_values = Data::only(|column| column.levels().len() == 2);
        let mut by = data.pick(&BY, |all| has_two_labels(all).or(has_two_values(all)))?;
        let mut events = data.pick(&RESPONSE, Data::only(Column::is_numeric))?.as_numbers()?;
        let mut columns = vec![&mut by, &mut events];
        columns.extend(&mut exposure);
        Data::complete(&mut columns, wording)?;
        Ok(Self { events, exposure, groups: halves(settings, &by)? })
    }

    fn events_in(&self, rows: &[usize]) -> f64 {
        rows.iter().map(|&row| self.events.values[row]).sum()
    }

    /// With no column of exposures, each row counts as 1.
    fn exposure_in(&self, rows: &[usize]) -> f64 {
        rows.iter().map(|&row| self.exposure.as_ref().map_or(1.0, |exposure| exposure.values[row])).sum()
    }

    /// What a rate is per.
    fn unit(&self) -> &str {
        self.exposure.as_ref().map_or("row", |exposure| &exposure.name)
    }

    fn in_words(&self) -> String {
        let units = match &self.exposure {
            Some(exposure) => &exposure.name,
            None if self.groups[0].rows.len() == 1 => "row",
            None => "rows",
        };
        let [events1, events2] = self.groups.each_ref().map(|group| given(self.events_in(&group.rows)));
        let [exposure1, exposure2] = self.groups.each_ref().map(|group| given(self.exposure_in(&group.rows)));
        format!("{events1} {} in {exposure1} {units}, and {events2} in {exposure2}", self.events.name)
    }
}

fn recipe(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let counts = Counts::picked(settings, data, &mut recipe.wording)?;
    for (number, group) in (1..).zip(&counts.groups) {
        add_group(&mut recipe, &counts, group, number);
    }
    recipe.leave_room_for(findings(&counts));
    add_comparisons(&mut recipe, &counts.groups);
    recipe.wording.summary = counts.in_words();
    recipe.wording.has_exposure = counts.exposure.is_some();
    recipe.wording.draw = Some(Box::new(move |text, picture| match picture {
        "intervals" => Some(intervals(text, &counts)),
        _ => None,
    }));
    Ok(recipe)
}

/// A group's columns, its statement and the prior of its rate.
fn add_group(recipe: &mut Recipe, counts: &Counts, group: &Half, number: usize) {
    let name = &group.name;
    let own_part = |column: &Column| Column { name: format!("{} {name}", column.name), ..column.at_rows(&group.rows) };
    let lambda = format!("lambda{number}");
    let y = recipe.add(&own_part(&counts.events));
    recipe.name(&y, &format!("count of {} in {name}", counts.events.name));
    if let Some(column) = &counts.exposure {
        let exposure = recipe.add(&own_part(column));
        recipe.name(&exposure, counts.unit());
        recipe.lines.push(format!("{y} ~ poisson({lambda} * {exposure})"));
    } else {
        recipe.lines.push(format!("{y} ~ poisson({lambda})"));
    }
    let all_rows: Vec<usize> = (0..counts.events.values.len()).collect();
    let prior = weak_gamma(counts.events_in(&all_rows).max(0.0) + 1.0, counts.exposure_in(&all_rows));
    recipe.prior(&lambda, &format!("{} per {} in {name}", counts.events.name, counts.unit()), prior);
}

/// Both priors leave room for both rates, so that neither group is favoured.
fn findings(counts: &Counts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for group in &counts.groups {
        let events = counts.events_in(&group.rows);
        let exposure = counts.exposure_in(&group.rows);
        if let Some(rate) = Estimate::finite(events / exposure, (events + 1.0).sqrt() / exposure) {
            findings.extend([Finding::new("lambda1", rate), Finding::new("lambda2", rate)]);
        }
    }
    findings
}

fn add_comparisons(recipe: &mut Recipe, groups: &[Half; 2]) {
    let [first, second] = groups.each_ref().map(|group| &group.name);
    recipe.lines.extend(["rho = lambda2 / lambda1", "delta = lambda2 - lambda1"].map(String::from));
    recipe.name("rho", &format!("rate of {second} over rate of {first}"));
    recipe.name("delta", &format!("rate of {second} − rate of {first}"));
    let contrast = |key: &str, even| (key.to_owned(), Sides::of_pair(even, "the rate", [first, second]));
    recipe.wording.contrasts = vec![contrast("rho", 1.0), contrast("delta", 0.0)];
    recipe.wording.focus = "rho".into();
}

/// Each rate, beside the group's own once all the rows are in effect.
fn intervals(text: &Text, counts: &Counts) -> Picture {
    let has_all_rows = text.rows == text.program().rows();
    let mut rows = Vec::new();
    for (number, group) in (1..).zip(&counts.groups) {
        let rate = counts.events_in(&group.rows) / counts.exposure_in(&group.rows);
        let estimate = (has_all_rows && rate.is_finite()).then_some(rate);
        rows.push((text.place(&format!("lambda{number}")), ForestRow::new(group.name.clone(), estimate)));
    }
    let axis = format!("{} per {}", capitalised(&counts.events.name), counts.unit());
    Picture::Intervals(Intervals { axis, rows, pooled: None })
}
