//! Measurements in two groups, each with its own mean and sd.

use super::text::{ASSUME, Data, FUTURE, PARAMETER, PREDICTED, Recipe, weak_exponential};
use super::*;
use crate::key::{Column, Kind, Settings};
use crate::text::write::quoted;

static RESPONSE: Key = Key::new("response", "Values", Kind::Text, "");
static BY: Key = Key::new("by", "Groups, or other values", Kind::Text, "");
static LAYOUT: Key =
    Key::new("layout", "Groups are", Kind::Choice(&[("long", "Named in a column"), ("wide", "Side by side")]), "");
static COLUMNS: Key = Key::new(
    "column",
    "Data",
    Kind::Frame,
    "group=A,A,A,A,A,A,B,B,B,B,B,B\ny=4.1,5.3,4.8,6,3.9,5.1,6.2,5.4,7.1,6.6,5.8,7.4",
);

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "two-means",
    label: "Two means",
    topic: "Do two groups differ?",
    parameter: Some(&PARAMETER),
    constants: &[&LAYOUT, &RESPONSE, &BY, &ASSUME, &COLUMNS],
    nouns: custom::ROWS,
    entry: Entry::Columns(&[Pick { key: &RESPONSE, none: None }, Pick { key: &BY, none: None }]),
    future: &[&FUTURE, &PREDICTED],
    build: |settings| Data::cook(settings, &COLUMNS, |data| recipe(settings, data)),
    ..ModelDefinition::BARE
};

/// The rows of each of a column's two groups, under its name.
pub(super) fn halves(by: &Column) -> Result<[(String, Vec<usize>); 2]> {
    let [first, second] = by.baseline_first()[..] else {
        return Err(BY.error(format!("{} has {} different values, and there must be two. Filter the rows in the data sheet, or choose the model Groups from raw data.", quoted(&by.name), by.levels().len())));
    };
    Ok([first, second]
        .map(|level| (by.level_name(level), (0..by.values.len()).filter(|&row| by.values[row] == level).collect())))
}

/// Each group's values: from a column of groups, or from two columns side by side.
fn samples(settings: &Settings, data: &mut Data, recipe: &mut Recipe) -> Result<[Column; 2]> {
    let has_two = |it: &Column| it.levels().len() == 2;
    // Groups repeat, and measurements seldom do.
    let is_sample = |it: &Column| {
        it.labels.is_empty() && 2 * it.levels().len() > it.values.iter().filter(|it| !it.is_nan()).count().max(4)
    };
    let looks_wide = data.frame.columns.len() == 2 && data.frame.columns.iter().all(is_sample);
    let is_wide = settings.is(&LAYOUT, "wide") || (looks_wide && !settings.is(&LAYOUT, "long"));
    data.settle(LAYOUT.set(if is_wide { "wide" } else { "long" }));
    let mut by = data.pick(&BY, |all| Data::only(has_two)(all).or(Some(0).filter(|_| all.len() == 2)))?;
    let mut response = data.pick(&RESPONSE, Data::only(|it| it.labels.is_empty()))?.as_numbers()?;
    if is_wide {
        by = by.as_numbers()?;
        // The shorter of two columns ends in blanks, which are no lost rows.
        [&mut by, &mut response]
            .into_iter()
            .try_for_each(|it| Data::complete(&mut [it], &mut Default::default()).map(drop))?;
        return Ok([by, response]);
    }
    Data::complete(&mut [&mut by, &mut response], &mut recipe.wording)?;
    Ok(halves(&by)?.map(|(name, rows)| Column { name, ..response.at_rows(&rows) }))
}

fn recipe(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let samples = samples(settings, data, &mut recipe)?;
    let (centre, scale) =
        Column::of_numbers("", samples.iter().flat_map(|it| it.values.iter().copied())).centre_and_scale();
    for (number, sample) in (1..).zip(&samples) {
        let y = recipe.add(sample);
        recipe.name(&y, &sample.name);
        recipe.lines.push(format!("{y} ~ normal(mu{number}, sigma{number})"));
        recipe.prior(
            &format!("mu{number}"),
            &format!("mean of {}", sample.name),
            Prior::weak_normal(centre, 10.0 * scale),
        );
    }
    (1..).zip(&samples).for_each(|(number, it)| {
        recipe.prior(&format!("sigma{number}"), &format!("sd of {}", it.name), weak_exponential(scale))
    });
    let [first, second] = samples.each_ref().map(|it| it.name.clone());
    recipe.lines.extend(
        ["delta = mu2 - mu1", "effect = delta / sqrt((sigma1^2 + sigma2^2) / 2)", "ratio = sigma2 / sigma1"]
            .map(String::from),
    );
    recipe.name("delta", &format!("mean of {second} − mean of {first}"));
    recipe.name("effect", "the difference in sds");
    recipe.name("ratio", &format!("sd of {second} over sd of {first}"));
    let wording = &mut recipe.wording;
    wording.neutrals =
        ["delta", "effect"].map(|key| (key.into(), 0.0, format!("The mean is higher for {second}"))).into();
    wording.focus = "delta".into();
    wording.draw = Some(Box::new(move |text, picture| {
        let row = |(number, it): (usize, &Column)| {
            (text.place(&format!("mu{number}")), ForestRow { name: it.name.clone(), estimate: None })
        };
        (picture == "intervals").then(|| {
            Picture::Intervals(Intervals {
                axis: "Mean".into(),
                rows: (1..).zip(&samples).map(row).collect(),
                pooled: None,
            })
        })
    }));
    Ok(recipe)
}
