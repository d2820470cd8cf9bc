//! Measurements in two groups, each with its own mean and sd.

use super::regression::{DF, ERRORS};
use super::*;
use crate::error::Error;
use crate::key::{Column, Kind, Settings};
use crate::language::Distribution;
use crate::model::coding::{self, REFERENCE};
use crate::model::text::{ASSUME, Data, FUTURE, Finding, PARAMETER, PREDICTED, Recipe, Wording, weak_exponential};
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
    t_test: Some(TTest {
        tested: "delta",
        lines: "mu1 = mu - delta / 2\nmu2 = mu + delta / 2\ndelta = {null}effect * sigma\nsigma1 = sigma\nsigma2 = sigma\nmu ~ flat",
    }),
    build: |settings| Data::build_model(settings, &COLUMNS, |data| recipe(settings, data)),
    ..ModelDefinition::BARE
};

const MEAN_HEADERS: &[&str] = &["mean", "average", "m"];
const SD_HEADERS: &[&str] = &["sd", "s", "stdev", "std dev", "standard deviation"];
const SIZE_HEADERS: &[&str] = &["n", "size", "sample size"];

fn is_summarised(settings: &Settings) -> bool {
    settings.is(&LAYOUT, "summaries")
}

/// With no layout chosen, whether there are headers for a mean, an sd and a size.
fn looks_summarised(settings: &Settings, data: &Data) -> bool {
    let is_present = |headers| data.frame.columns.iter().any(|column| column.is_headed(headers));
    settings.text_of(&LAYOUT).is_empty() && [MEAN_HEADERS, SD_HEADERS, SIZE_HEADERS].into_iter().all(is_present)
}

/// One of two groups.
pub(super) struct Half {
    pub name: String,
    pub rows: Vec<usize>,
}

/// A column's two groups, with the reference first.
pub(super) fn halves(settings: &Settings, by: &Column) -> Result<[Half; 2]> {
    let [first, second] = coding::reference_first(settings, by)?[..] else {
        let advice = "Filter the rows in the data sheet, or choose the model Many groups.";
        let name = quoted(&by.name);
        let count = by.levels().len();
        return Err(BY.error(format!("{name} has {count} different values, and there must be two. {advice}")));
    };
    let half = |level: f64| {
        let rows = (0..by.values.len()).filter(|&row| by.values[row] == level).collect();
        Half { name: by.level_name(level), rows }
    };
    Ok([half(first), half(second)])
}

/// The only column with two values, or else the only one of labels, or else the only one whose values repeat.
fn column_of_groups(all: &[&Column]) -> Option<usize> {
    let has_two = Data::only(|column| column.levels().len() == 2);
    let has_labels = Data::only(|column| !column.is_numeric());
    has_two(all).or_else(|| has_labels(all)).or_else(|| Data::only(Column::repeats)(all))
}

struct Samples {
    /// Each group's values, under the group's name.
    columns: [Column; 2],
    /// What was measured. Two columns side by side do not say.
    measure: Option<String>,
}

/// From a column of values and one of groups, or else from two columns side by side.
fn samples(settings: &Settings, data: &mut Data, recipe: &mut Recipe) -> Result<Samples> {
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
        Data::complete(&mut [&mut by], &mut Wording::default())?;
        Data::complete(&mut [&mut response], &mut Wording::default())?;
        return Ok(Samples { columns: [by, response], measure: None });
    }
    Data::complete(&mut [&mut by, &mut response], &mut recipe.wording)?;
    let columns = halves(settings, &by)?.map(|half| Column { name: half.name, ..response.at_rows(&half.rows) });
    Ok(Samples { columns, measure: Some(response.name) })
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
    let Samples { columns: samples, measure } = samples(settings, data, recipe)?;
    for (number, sample) in (1..).zip(&samples) {
        let y = recipe.add(sample);
        match &measure {
            Some(measure) => recipe.name(&y, &format!("{measure} for {}", sample.name)),
            None => recipe.name(&y, &sample.name),
        }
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

/// A group of which only these are known.
struct Summary {
    name: String,
    mean: f64,
    sd: f64,
    size: f64,
}

fn summaries(settings: &Settings, data: &mut Data) -> Result<[Summary; 2]> {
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
    let mut pick = |key, headers| data.pick(key, Data::only(move |column| column.is_headed(headers)))?.as_numbers();
    let means = pick(&RESPONSE, MEAN_HEADERS)?;
    let sds = pick(&SD, SD_HEADERS)?;
    let sizes = pick(&SIZE, SIZE_HEADERS)?;
    let by = data.pick(&BY, Data::only(|_| true))?;
    let summary = |Half { name, rows }| {
        let cell = |column: &Column| column.values.get(rows[0]).copied().unwrap_or(f64::NAN);
        let mean = cell(&means);
        let sd = cell(&sds);
        let size = cell(&sizes);
        if mean.is_finite() && sd > 0.0 && size >= 2.0 && size.fract() == 0.0 {
            return Ok(Summary { name, mean, sd, size });
        }
        let message = format!("{} needs a mean, an sd above 0 and a whole size of 2 or more.", quoted(&name));
        Err(Error::new("column", message))
    };
    let [first, second] = halves(settings, &by)?;
    Ok([summary(first)?, summary(second)?])
}

/// The mean and variance are sufficient, and independent: ȳ ~ N(μ, σ/√n) and (n − 1)s²/σ² ~ χ²(n − 1).
fn add_summary(recipe: &mut Recipe, summary: &Summary, number: usize) {
    let mut add = |stem: &str, value: f64| recipe.add(&Column::of_numbers(&format!("{stem}{number}"), [value]));
    let mean = add("ybar", summary.mean);
    let variance = add("variance", round_significant(summary.sd * summary.sd, 14));
    let size = add("n", summary.size);
    recipe.lines.extend([
        format!("{mean} ~ normal(mu{number}, sigma{number} / sqrt({size}))"),
        format!("{variance} ~ gamma(({size} - 1) / 2, ({size} - 1) / (2 * sigma{number}^2))"),
    ]);
    recipe.name(&mean, &format!("mean of {} values of {}", given(summary.size), summary.name));
    recipe.name(&variance, &format!("variance of {} values of {}", given(summary.size), summary.name));
}

fn of_summaries(settings: &Settings, data: &mut Data, recipe: &mut Recipe) -> Result<Groups> {
    let summaries = summaries(settings, data)?;
    let mut ends = Vec::new();
    let mut words = Vec::new();
    let mut findings = Vec::new();
    for (number, summary) in (1..).zip(&summaries) {
        add_summary(recipe, summary, number);
        let Summary { mean, sd, size, .. } = *summary;
        ends.extend([mean - sd, mean + sd]);
        findings.extend(findings_of(Estimate { value: mean, standard_error: sd / size.sqrt() }, sd));
        words.push(format!("{} values of {}", given(size), summary.name));
    }
    recipe.wording.summary = words.join(" and ");
    // A new value is of the first group where that is asked about, and else of the second.
    let number = if settings.text_of(&PARAMETER).ends_with('1') { 1 } else { 2 };
    let mu = format!("mu{number}");
    let sigma = format!("sigma{number}");
    let outcome = move |text: &Text, truth: &[f64]| {
        (Distribution::Normal, vec![truth[text.place(&mu)], truth[text.place(&sigma)]])
    };
    recipe.wording.outcome = Some((format!("next value of {}", summaries[number - 1].name), Box::new(outcome)));
    Ok(Groups { names: summaries.map(|summary| summary.name), pooled: Column::of_numbers("", ends), findings })
}

fn recipe(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let Groups { names, pooled, findings } = if is_summarised(settings) || looks_summarised(settings, data) {
        of_summaries(settings, data, &mut recipe)?
    } else {
        of_values(settings, data, &mut recipe)?
    };
    // The σ of a t is below its sd.
    let spread = if settings.is(&ERRORS, "t") { "scale" } else { "sd" };
    recipe.leave_room_for(findings);
    add_priors(&mut recipe, &names, &pooled);
    add_comparisons(&mut recipe, &names, spread);
    recipe.wording.draw = Some(Box::new(move |text, picture| match picture {
        "intervals" => Some(intervals(text, &names)),
        _ => None,
    }));
    Ok(recipe)
}

fn add_priors(recipe: &mut Recipe, names: &[String; 2], pooled: &Column) {
    let (centre, scale) = pooled.centre_and_scale();
    for (number, name) in (1..).zip(names) {
        recipe.prior(&format!("mu{number}"), &format!("mean of {name}"), Prior::weak_normal(centre, 10.0 * scale));
    }
    for (number, name) in (1..).zip(names) {
        recipe.prior(&format!("sigma{number}"), &format!("spread of {name}"), weak_exponential(scale));
    }
}

fn add_comparisons(recipe: &mut Recipe, [first, second]: &[String; 2], spread: &str) {
    recipe.lines.extend(
        ["delta = mu2 - mu1", "effect = delta / sqrt((sigma1^2 + sigma2^2) / 2)", "ratio = sigma2 / sigma1"]
            .map(String::from),
    );
    recipe.name("delta", &format!("mean of {second} − mean of {first}"));
    recipe.name("effect", &format!("the difference in {spread}s"));
    recipe.name("ratio", &format!("{spread} of {second} over {spread} of {first}"));
    let sides = Sides::of_pair(0.0, "the mean", [first, second]);
    recipe.wording.contrasts = vec![("delta".into(), sides.clone()), ("effect".into(), sides)];
    recipe.wording.focus = "delta".into();
}

fn intervals(text: &Text, [first, second]: &[String; 2]) -> Picture {
    let row = |key: &str, name: &str| (text.place(key), ForestRow::new(name.into(), None));
    let rows = vec![row("mu1", first), row("mu2", second)];
    Picture::Intervals(Intervals { axis: "Mean".into(), rows, pooled: None })
}
