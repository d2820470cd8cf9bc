//! Measurements in two groups, each with its own mean and sd.

use super::regression::{DF, ERRORS};
use super::*;
use crate::error::Error;
use crate::key::{Column, Kind, Settings};
use crate::language::Law;
use crate::model::coding::{self, REFERENCE};
use crate::model::text::{ASSUME, Data, FUTURE, Finding, PARAMETER, PREDICTED, Recipe, weak_exponential};
use crate::text::write::{count_of, given, quoted, round_significant};

static RESPONSE: Key = Key::new("response", "Values", Kind::Text, "");
static BY: Key = Key::new("by", "Groups, or other values", Kind::Text, "");
static LAYOUT: Key = Key::new(
    "layout",
    "Groups are",
    Kind::Choice(&[("long", "Named in a column"), ("wide", "Side by side"), ("summaries", "Mean, sd and n")]),
    "",
);
static SD: Key = Key::new("spread", "Their sds", Kind::Text, "");
static SIZE: Key = Key::new("size", "Their sizes", Kind::Text, "");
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
    constants: &[&LAYOUT, &RESPONSE, &SD, &SIZE, &BY, &REFERENCE, &ERRORS, &ASSUME, &COLUMNS],
    nouns: custom::ROWS,
    entry: Entry::Columns(&[
        Pick::of(&RESPONSE),
        Pick { applies: is_summarised, ..Pick::of(&SD) },
        Pick { applies: is_summarised, ..Pick::of(&SIZE) },
        Pick { codings: &[&REFERENCE], ..Pick::of(&BY) },
    ]),
    future: &[&FUTURE, &PREDICTED],
    build: |settings| Data::cook(settings, &COLUMNS, |data| recipe(settings, data)),
    ..ModelDefinition::BARE
};

/// The headers of a group's mean, sd and size.
const SUMMARIES: [&[&str]; 3] =
    [&["mean", "average", "m"], &["sd", "s", "stdev", "std dev", "standard deviation"], &["n", "size", "sample size"]];

fn is_summarised(settings: &Settings) -> bool {
    settings.is(&LAYOUT, "summaries")
}

/// The rows of each of a column's two groups, under its name.
pub(super) fn halves(settings: &Settings, by: &Column) -> Result<[(String, Vec<usize>); 2]> {
    let [first, second] = coding::reference_first(settings, by)?[..] else {
        return Err(BY.error(format!("{} has {} different values, and there must be two. Filter the rows in the data sheet, or choose the model Many groups.", quoted(&by.name), by.levels().len())));
    };
    Ok([first, second]
        .map(|level| (by.level_name(level), (0..by.values.len()).filter(|&row| by.values[row] == level).collect())))
}

/// The only column with two values, or else the only one of labels, or else the only one whose values repeat.
fn column_of_groups(all: &[&Column]) -> Option<usize> {
    let has_two = Data::only(|column| column.levels().len() == 2);
    let has_labels = Data::only(|column| !column.is_numeric());
    has_two(all).or_else(|| has_labels(all)).or_else(|| Data::only(Column::repeats)(all))
}

/// Each group's values, and their name: from a column of groups. Or else from two columns side by side.
fn samples(settings: &Settings, data: &mut Data, recipe: &mut Recipe) -> Result<([Column; 2], Option<String>)> {
    // Groups repeat, and measurements seldom do.
    let is_sample = |column: &Column| {
        let count = column.values.iter().filter(|value| !value.is_nan()).count();
        column.is_numeric() && 2 * column.levels().len() > count.max(4)
    };
    let looks_wide = data.frame.columns.len() == 2 && data.frame.columns.iter().all(is_sample);
    let is_wide = settings.is(&LAYOUT, "wide") || (looks_wide && !settings.is(&LAYOUT, "long"));
    data.settle(LAYOUT.set(if is_wide { "wide" } else { "long" }));
    let mut by = data.pick(&BY, |all| if is_wide && all.len() == 2 { Some(0) } else { column_of_groups(all) })?;
    let mut response = data.pick(&RESPONSE, Data::only(Column::is_numeric))?.as_numbers()?;
    if is_wide {
        by = by.as_numbers()?;
        // The shorter of two columns ends in blanks, which are no lost rows.
        [&mut by, &mut response]
            .into_iter()
            .try_for_each(|it| Data::complete(&mut [it], &mut Default::default()).map(drop))?;
        return Ok(([by, response], None));
    }
    Data::complete(&mut [&mut by, &mut response], &mut recipe.wording)?;
    Ok((halves(settings, &by)?.map(|(name, rows)| Column { name, ..response.at_rows(&rows) }), Some(response.name)))
}

struct Groups {
    names: [String; 2],
    /// Values that have the centre and the scale of both groups together.
    pooled: Column,
    findings: Vec<Finding>,
}

/// What one group says. Both groups' priors leave room for it, so that neither is favoured.
fn findings_of(mean: Estimate, sd: f64) -> [Finding; 4] {
    [
        Finding::new("mu1", mean),
        Finding::new("mu2", mean),
        Finding::of_spread("sigma1", sd),
        Finding::of_spread("sigma2", sd),
    ]
}

fn of_values(settings: &Settings, data: &mut Data, recipe: &mut Recipe) -> Result<Groups> {
    let (samples, measure) = samples(settings, data, recipe)?;
    for (number, sample) in (1..).zip(&samples) {
        let y = recipe.add(sample);
        recipe.name(&y, &measure.as_ref().map_or(sample.name.clone(), |it| format!("{it} for {}", sample.name)));
        if settings.is(&ERRORS, "t") {
            recipe.lines.push(format!("{y} ~ student_t({DF}, mu{number}, sigma{number})"));
        } else {
            recipe.lines.push(format!("{y} ~ normal(mu{number}, sigma{number})"));
        }
    }
    let pooled = Column::of_numbers("", samples.iter().flat_map(|sample| sample.values.iter().copied()));
    let scattered = samples.iter().filter(|sample| sample.levels().len() > 1);
    let findings =
        scattered.flat_map(|sample| findings_of(sample.estimate_of_mean(), sample.centre_and_scale().1)).collect();
    Ok(Groups { names: samples.map(|sample| sample.name), pooled, findings })
}

/// The mean and variance are sufficient, and independent: ȳ ~ N(μ, σ/√n) and (n − 1)s²/σ² ~ χ²(n − 1).
fn of_summaries(settings: &Settings, data: &mut Data, recipe: &mut Recipe) -> Result<Groups> {
    data.settle(LAYOUT.set("summaries"));
    if settings.is(&ERRORS, "t") {
        return Err(
            ERRORS.error("A mean and an sd cannot show outliers, so t errors need the values. Choose normal errors.")
        );
    }
    if data.frame.rows() != 2 {
        let advice = "Summaries take two, each with a group’s name, mean, sd and n. The data sheet can leave rows out.";
        return Err(Error::new(
            "column",
            format!("The data have {}. {advice}", count_of(data.frame.rows() as f64, "row", "rows")),
        ));
    }
    let mut pick = |key, headers| data.pick(key, Data::only(move |it| it.is_headed(headers)))?.as_numbers();
    let (means, sds, sizes) = (pick(&RESPONSE, SUMMARIES[0])?, pick(&SD, SUMMARIES[1])?, pick(&SIZE, SUMMARIES[2])?);
    let groups = halves(settings, &data.pick(&BY, Data::only(|_| true))?)?;
    let mut ends = Vec::new();
    let mut words = Vec::new();
    let mut findings = Vec::new();
    for (number, (name, rows)) in (1..).zip(&groups) {
        let [mean, sd, n] = [&means, &sds, &sizes].map(|it| it.values.get(rows[0]).copied().unwrap_or(f64::NAN));
        if !(mean.is_finite() && sd > 0.0 && n >= 2.0 && n.fract() == 0.0) {
            return Err(Error::new(
                "column",
                format!("{} needs a mean, an sd above 0 and a whole size of 2 or more.", quoted(name)),
            ));
        }
        let [y, v, size] = [("ybar", mean), ("variance", round_significant(sd * sd, 14)), ("n", n)]
            .map(|(stem, value)| recipe.add(&Column::of_numbers(&format!("{stem}{number}"), [value])));
        recipe.lines.extend([
            format!("{y} ~ normal(mu{number}, sigma{number} / sqrt({size}))"),
            format!("{v} ~ gamma(({size} - 1) / 2, ({size} - 1) / (2 * sigma{number}^2))"),
        ]);
        recipe.name(&y, &format!("mean of {} values of {name}", given(n)));
        recipe.name(&v, &format!("variance of {} values of {name}", given(n)));
        ends.extend([mean - sd, mean + sd]);
        findings.extend(findings_of(Estimate { value: mean, standard_error: sd / n.sqrt() }, sd));
        words.push(format!("{} values of {name}", given(n)));
    }
    recipe.wording.summary = words.join(" and ");
    // A new value is of the first group where that is asked about, and else of the second.
    let number = if settings.text_of(&PARAMETER).ends_with('1') { 1 } else { 2 };
    let keys = ["mu", "sigma"].map(|stem| format!("{stem}{number}"));
    let outcome =
        move |text: &Text, truth: &[f64]| (Law::Normal, keys.iter().map(|key| truth[text.place(key)]).collect());
    recipe.wording.outcome = Some((format!("next value of {}", groups[number - 1].0), Box::new(outcome)));
    Ok(Groups { names: groups.map(|(name, _)| name), pooled: Column::of_numbers("", ends), findings })
}

fn recipe(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let looks_summarised = settings.text_of(&LAYOUT).is_empty()
        && SUMMARIES.iter().all(|headers| data.frame.columns.iter().any(|it| it.is_headed(headers)));
    let Groups { names, pooled, findings } = match is_summarised(settings) || looks_summarised {
        true => of_summaries(settings, data, &mut recipe)?,
        false => of_values(settings, data, &mut recipe)?,
    };
    let (centre, scale) = pooled.centre_and_scale();
    // The σ of a t is below its sd.
    let spread = if settings.is(&ERRORS, "t") { "scale" } else { "sd" };
    recipe.leave_room_for(findings);
    for (number, name) in (1..).zip(&names) {
        recipe.prior(&format!("mu{number}"), &format!("mean of {name}"), Prior::weak_normal(centre, 10.0 * scale));
    }
    for (number, name) in (1..).zip(&names) {
        recipe.prior(&format!("sigma{number}"), &format!("{spread} of {name}"), weak_exponential(scale));
    }
    let [first, second] = &names;
    recipe.lines.extend(
        ["delta = mu2 - mu1", "effect = delta / sqrt((sigma1^2 + sigma2^2) / 2)", "ratio = sigma2 / sigma1"]
            .map(String::from),
    );
    recipe.name("delta", &format!("mean of {second} − mean of {first}"));
    recipe.name("effect", &format!("the difference in {spread}s"));
    recipe.name("ratio", &format!("{spread} of {second} over {spread} of {first}"));
    let wording = &mut recipe.wording;
    wording.neutrals =
        ["delta", "effect"].map(|key| (key.into(), 0.0, format!("The mean is higher for {second}"))).into();
    wording.focus = "delta".into();
    wording.draw = Some(Box::new(move |text, picture| {
        let row =
            |(number, it): (usize, &String)| (text.place(&format!("mu{number}")), ForestRow::new(it.clone(), None));
        (picture == "intervals").then(|| {
            Picture::Intervals(Intervals {
                axis: "Mean".into(),
                rows: (1..).zip(&names).map(row).collect(),
                pooled: None,
            })
        })
    }));
    Ok(recipe)
}
