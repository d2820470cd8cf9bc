//! Groups from raw data. Their means, log odds or log rates are drawn from one Normal(μ, τ).

use super::*;
use crate::key::{Column, Kind, Settings};
use crate::language::Law;
use crate::model::coding::{self, FAMILY, POSITIVE};
use crate::model::text::{ASSUME, AT, BY, Data, FUTURE, Finding, PARAMETER, RESPONSE, Recipe, weak_exponential};
use crate::prior::NORMAL;
use crate::text::write::{capitalised, given, quoted, round_significant};

const NO_GROUPS: &str = "Choose the column for “Groups”. Or, if each row is a group, choose its trials or exposure.";
const ONE_ROW_EACH: &str = "Each group has one row, which cannot show the spread within a group. If the outcome is a count, choose its trials or exposure.";

static SIZE: Key = Key::new("size", "Trials or exposure", Kind::Text, "");
static COLUMNS: Key = Key::new(
    "column",
    "Data",
    Kind::Frame,
    "group=A,A,A,A,A,B,B,C,C,C,C,D,E,E,E,F,F,F,F,F\ny=52,47,55,49,51,63,58,44,50,41,46,68,55,49,58,57,53,61,54,56",
);

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "pooling",
    label: "Groups from raw data",
    topic: "How do many groups compare?",
    parameter: Some(&PARAMETER),
    constants: &[&FAMILY, &RESPONSE, &POSITIVE, &SIZE, &BY, &ASSUME, &COLUMNS],
    nouns: custom::ROWS,
    entry: Entry::Columns(&[
        Pick { codings: &[&POSITIVE], ..Pick::of(&RESPONSE) },
        Pick {
            applies: |it| !it.is(&FAMILY, "measurements") || !it.text_of(&SIZE).is_empty(),
            ..Pick::or_none(&SIZE, "None")
        },
        Pick::or_none(&BY, "Each row is one"),
    ]),
    future: &[&FUTURE, &AT],
    build: |settings| Data::cook(settings, &COLUMNS, |data| recipe(settings, data)),
    ..ModelDefinition::BARE
};

/// As chosen, or else as the columns suggest.
fn family(settings: &Settings, response: &Column, size: Option<&Column>) -> &'static str {
    match size {
        _ if !settings.text_of(&FAMILY).is_empty() => settings.option(&FAMILY),
        Some(size) if size.is_headed(two_rates::EXPOSURES) => "counts",
        Some(_) => "proportions",
        None if response.levels().len() == 2 && (response.is_yes_or_no() || !response.is_numeric()) => "proportions",
        None => "measurements",
    }
}

/// The total outcome of a group, and its number of rows, trials or units of exposure.
#[derive(Clone, Copy, Default)]
struct Totals {
    outcome: f64,
    size: f64,
}

impl Totals {
    /// Those of each group in turn, over the first `rows` rows.
    fn by_group(by: &Column, outcomes: &[f64], sizes: &[f64], rows: usize) -> Vec<Self> {
        let levels = by.levels();
        let mut groups = vec![Self::default(); levels.len()];
        for row in 0..rows {
            let group = &mut groups[levels.partition_point(|&level| level < by.values[row])];
            group.outcome += outcomes[row];
            group.size += sizes[row];
        }
        groups
    }

    fn of_all(groups: &[Self]) -> Self {
        Self {
            outcome: groups.iter().map(|group| group.outcome).sum(),
            size: groups.iter().map(|group| group.size).sum(),
        }
    }

    fn estimate(self) -> Option<f64> {
        (self.size > 0.0).then(|| self.outcome / self.size)
    }

    /// The mean, log odds or log rate. Half an event keeps it finite.
    fn on_scale_of(self, law: Law) -> f64 {
        match law {
            Law::Binomial => ((self.outcome + 0.5) / (self.size - self.outcome + 0.5)).max(1e-15).ln(),
            Law::Poisson => ((self.outcome + 0.5) / self.size).clamp(1e-15, 1e15).ln(),
            _ => self.outcome / self.size,
        }
    }
}

/// μ and τ are about the groups, each counted once however large it is.
fn findings(groups: &[Totals], law: Law) -> Vec<Finding> {
    let seen = groups.iter().filter(|group| group.size > 0.0);
    let effects = Column::of_numbers("", seen.map(|group| group.on_scale_of(law)));
    if effects.levels().len() < 2 {
        return Vec::new();
    }
    vec![Finding::new("mu", effects.estimate_of_mean()), Finding::of_spread("tau", effects.centre_and_scale().1)]
}

/// Whether it holds numbers, or yes and no.
fn is_measured(column: &Column) -> bool {
    column.is_numeric() || column.is_yes_or_no()
}

fn has_two_labels(column: &Column) -> bool {
    column.labels.len() == 2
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

fn recipe(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let (mut recipe, mut size) =
        (Recipe::default(), data.size(&SIZE, &[crate::model::Column::TRIALS.headers, two_rates::EXPOSURES].concat())?);
    // Totals with no column of groups are each a group.
    let is_grouped = !settings.text_of(&BY).is_empty()
        || size.is_none()
        || (!settings.has(&RESPONSE) && data.unpicked().iter().any(|it| !it.labels.is_empty()));
    let by = is_grouped
        .then(|| data.pick(&BY, column_of_groups))
        .transpose()
        .map_err(|error| if settings.text_of(&BY).is_empty() { BY.error(NO_GROUPS) } else { error })?;
    let picked =
        data.pick(&RESPONSE, |all| Data::only(is_measured)(all).or_else(|| Data::only(has_two_labels)(all)))?;
    let family = family(settings, &picked, size.as_ref());
    let is_one_trial_each = family == "proportions" && size.is_none();
    let mut response =
        if is_one_trial_each { coding::outcomes(settings, &picked)?.column } else { picked.as_numbers()? };
    let mut by = by.unwrap_or_else(|| Column::of_numbers("row", (1..=response.values.len()).map(|row| row as f64)));
    if family == "measurements" && settings.text_of(&FAMILY).is_empty() && by.levels().len() == by.values.len() {
        return Err(SIZE.error(ONE_ROW_EACH));
    }
    data.settle_guess(FAMILY.set(family));
    if let (Some(size), "measurements") = (&size, family) {
        let name = quoted(&size.name);
        return Err(SIZE.error(format!(
            "Measurements have no trials or exposure. Choose None in place of {name}, or another kind of outcome."
        )));
    }
    Data::complete(
        &mut [&mut by, &mut response].into_iter().chain(&mut size).collect::<Vec<_>>(),
        &mut recipe.wording,
    )?;
    let (y, g, n, name) =
        (recipe.add(&response), recipe.add(&by), size.as_ref().map(|it| recipe.add(it)), response.name.clone());
    let sizes: Vec<f64> = (0..by.values.len()).map(|row| size.as_ref().map_or(1.0, |it| it.values[row])).collect();
    let groups = Totals::by_group(&by, &response.values, &sizes, sizes.len());
    let all = Totals::of_all(&groups);
    let chosen = size.as_ref().zip(settings.labels(&AT)).and_then(|(size, at)| size.value_of(at.first()?));
    let typical = chosen.filter(|&it| it > 0.0).unwrap_or(round_significant(all.size / sizes.len() as f64, 1));
    let typical = if family == "proportions" { typical.round().clamp(1.0, 1e10) } else { typical };
    let (law, link, (centre, scale), what) = match family {
        "proportions" => (Law::Binomial, "logit", (all.on_scale_of(Law::Binomial), 1.0), format!("chance of {name}")),
        "counts" => (
            Law::Poisson,
            "log",
            (all.on_scale_of(Law::Poisson), 1.0),
            size.as_ref().map_or(format!("rate of {name}"), |it| format!("rate of {name} per {}", it.name)),
        ),
        _ => (Law::Normal, "", response.centre_and_scale(), format!("mean {name}")),
    };
    recipe.lines = match law {
        Law::Binomial => vec![format!("{y} ~ binomial({}, theta[{g}])", n.as_deref().unwrap_or("1"))],
        Law::Poisson => vec![format!("{y} ~ poisson(theta[{g}]{})", n.map_or(String::new(), |n| format!(" * {n}")))],
        _ => vec![
            format!("{y} ~ normal(theta[{g}], sigma)"),
            format!("theta[{g}] ~ normal(mu, tau)"),
            "theta_new ~ normal(mu, tau)".into(),
        ],
    };
    if law != Law::Normal {
        recipe.lines.extend([
            format!("{link}(theta[{g}]) = eta[{g}]"),
            format!("eta[{g}] ~ normal(mu, tau)"),
            format!("{link}(theta_new) = eta_new"),
            "eta_new ~ normal(mu, tau)".into(),
        ]);
    }
    let scaled = if law == Law::Normal { what.clone() } else { format!("{link} of the {what}") };
    recipe.prior(
        "mu",
        &format!("{scaled} in a typical group"),
        Prior::weak_normal(centre, if law == Law::Normal { 10.0 } else { 2.5 } * scale),
    );
    recipe.prior(
        "tau",
        &format!("sd between groups in the {scaled}"),
        Prior::named(&NORMAL, &[0.0, round_significant(2.0 * scale, 1).clamp(1e-15, 1e15)]),
    );
    if law == Law::Normal {
        recipe.prior("sigma", &format!("sd of {name} within a group"), weak_exponential(scale));
    }
    recipe.leave_room_for(findings(&groups, law));
    let newcomer = format!("a new {}", if is_grouped { &by.name } else { "group" });
    recipe.name("theta_new", &format!("{what} for {newcomer}"));
    recipe.name("eta_new", &format!("{scaled} for {newcomer}"));
    let levels = by.levels();
    levels.iter().take(2000).for_each(|&level| {
        recipe.name(&format!("theta[{}]", by.cell(level)), &format!("{what} for {}", by.level_name(level)))
    });

    let wording = &mut recipe.wording;
    (wording.focus, wording.subject, wording.pictures) =
        ("theta_new".into(), format!("{name} in {} groups", levels.len()), vec!["intervals"]);
    let of = size.as_ref().map_or(String::new(), |it| format!(" with {} = {}", it.name, given(typical)));
    // The group that is asked about is the one predicted.
    let asked = levels.iter().find(|&&it| settings.text_of(&PARAMETER) == format!("theta[{}]", by.cell(it)));
    let (key, whose) =
        asked.map_or(("theta_new".into(), newcomer.clone()), |&it| (settings.text_of(&PARAMETER), by.level_name(it)));
    let outcome = move |text: &Text, truth: &[f64]| match (law, truth[text.place(&key)]) {
        (Law::Binomial, chance) => (law, vec![typical, chance]),
        (Law::Poisson, rate) => (law, vec![typical * rate]),
        (_, mean) => (law, vec![mean, truth[2]]),
    };
    wording.outcome = Some((format!("next {name} for {whose}{of}"), Box::new(outcome)));
    let has_exposure = size.is_some() && law == Law::Poisson;
    wording.ends_in_size = size.is_some();
    wording.design.extend(size.map(|it| (it, typical)));
    wording.draw = Some(Box::new(move |text, picture| {
        let first = text.elements(text.program().place("theta").filter(|_| picture == "intervals")?)[0];
        let seen = Totals::by_group(&by, &response.values, &sizes, text.rows);
        let row = |(index, &level): (usize, &f64)| {
            (
                first + index,
                ForestRow {
                    size: (!has_exposure).then_some(seen[index].size),
                    ..ForestRow::new(by.level_name(level), seen[index].estimate())
                },
            )
        };
        let new = (text.place("theta_new"), ForestRow::new(capitalised(&newcomer), None));
        let pooled = Totals::of_all(&seen).estimate();
        Some(Picture::Intervals(Intervals {
            axis: capitalised(&what),
            rows: levels.iter().enumerate().map(row).chain([new]).collect(),
            pooled,
        }))
    }));
    Ok(recipe)
}
