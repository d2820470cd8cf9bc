//! Counts of events in two groups, each at its own steady rate.

use super::poisson::weak_gamma;
use super::two_means::halves;
use super::*;
use crate::key::{Column, Kind, Settings};
use crate::model::coding::REFERENCE;
use crate::model::text::{ASSUME, AT, BY, Data, EXPOSURE, FUTURE, Finding, PARAMETER, PREDICTED, RESPONSE, Recipe};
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
    build: |settings| Data::cook(settings, &COLUMNS, |data| recipe(settings, data)),
    ..ModelDefinition::BARE
};

pub(super) const EXPOSURES: &[&str] = &["exposure", "person years", "patient years", "person time", "population"];

fn recipe(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let (mut recipe, mut size) = (Recipe::default(), data.size(&EXPOSURE, EXPOSURES)?);
    let mut by = data
        .pick(&BY, |all| Data::only(|it| it.labels.len() == 2)(all).or(Data::only(|it| it.levels().len() == 2)(all)))?;
    let mut counts = data.pick(&RESPONSE, Data::only(Column::is_numeric))?.as_numbers()?;
    Data::complete(&mut [&mut by, &mut counts].into_iter().chain(&mut size).collect::<Vec<_>>(), &mut recipe.wording)?;
    let total = |column: Option<&Column>, rows: &[usize]| {
        rows.iter().map(|&row| column.map_or(1.0, |it| it.values[row])).sum::<f64>()
    };
    let (groups, all) = (halves(settings, &by)?, Vec::from_iter(0..by.values.len()));
    let estimates = groups
        .each_ref()
        .map(|it| Some(total(Some(&counts), &it.1) / total(size.as_ref(), &it.1)).filter(|it| it.is_finite()));
    let [events, exposures] =
        [Some(&counts), size.as_ref()].map(|column| groups.each_ref().map(|it| given(total(column, &it.1))));
    let units = size.as_ref().map_or(if groups[0].1.len() == 1 { "row" } else { "rows" }, |it| &it.name);
    let summary =
        format!("{} {} in {} {units}, and {} in {}", events[0], counts.name, exposures[0], events[1], exposures[1]);
    let per = size.as_ref().map_or("row", |it| &it.name);
    for (number, (name, rows)) in (1..).zip(&groups) {
        let y = recipe.add(&Column { name: format!("{} {name}", counts.name), ..counts.at_rows(rows) });
        recipe.name(&y, &format!("count of {} in {name}", counts.name));
        let exposure =
            size.as_ref().map(|it| recipe.add(&Column { name: format!("{} {name}", it.name), ..it.at_rows(rows) }));
        exposure.iter().for_each(|it| recipe.name(it, per));
        let times = exposure.map(|it| format!(" * {it}"));
        recipe.lines.push(format!("{y} ~ poisson(lambda{number}{})", times.unwrap_or_default()));
        let prior = weak_gamma(total(Some(&counts), &all).max(0.0) + 1.0, total(size.as_ref(), &all));
        recipe.prior(&format!("lambda{number}"), &format!("{} per {per} in {name}", counts.name), prior);
    }
    // Both priors leave room for both rates, so that neither group is favoured.
    let mut findings = Vec::new();
    for (_, rows) in &groups {
        let events = total(Some(&counts), rows);
        let exposure = total(size.as_ref(), rows);
        if let Some(rate) = Estimate::finite(events / exposure, (events + 1.0).sqrt() / exposure) {
            findings.extend([Finding::new("lambda1", rate), Finding::new("lambda2", rate)]);
        }
    }
    recipe.leave_room_for(findings);
    let [first, second] = groups.each_ref().map(|it| it.0.clone());
    recipe.lines.extend(["rho = lambda2 / lambda1", "delta = lambda2 - lambda1"].map(String::from));
    recipe.name("rho", &format!("rate of {second} over rate of {first}"));
    recipe.name("delta", &format!("rate of {second} − rate of {first}"));
    let (wording, axis) = (&mut recipe.wording, format!("{} per {per}", capitalised(&counts.name)));
    wording.neutrals = [("rho", 1.0), ("delta", 0.0)]
        .map(|(key, even)| (key.into(), even, format!("The rate is higher for {second}")))
        .into();
    wording.focus = "rho".into();
    (wording.summary, wording.has_exposure) = (summary, size.is_some());
    wording.draw = Some(Box::new(move |text, picture| {
        let row = |(number, it): (usize, &(String, _))| {
            (
                text.place(&format!("lambda{number}")),
                ForestRow {
                    size: None,
                    name: it.0.clone(),
                    estimate: estimates[number - 1].filter(|_| text.rows == text.program().rows()),
                },
            )
        };
        (picture == "intervals").then(|| {
            Picture::Intervals(Intervals {
                axis: axis.clone(),
                rows: (1..).zip(&groups).map(row).collect(),
                pooled: None,
            })
        })
    }));
    Ok(recipe)
}
