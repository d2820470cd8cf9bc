//! Many groups, whose means, log odds or log rates are drawn from one Normal(μ, τ).

mod groups;

use super::*;
use crate::key::{Column, Kind, Settings};
use crate::language::Distribution;
use crate::model::coding::{FAMILY, POSITIVE};
use crate::model::text::{ASSUME, AT, BY, Data, FUTURE, Finding, PARAMETER, RESPONSE, Recipe, weak_exponential};
use crate::prior::NORMAL;
use crate::text::write::{capitalised, given, round_significant};
use groups::{Groups, Outcomes, Totals};

/// A model can have no more unknowns, so no more groups need a name.
const MOST_NAMED: usize = 2000;

static SIZE: Key = Key::new("size", "Trials or exposure", Kind::Text, "");
static STANDARD_ERROR: Key = Key::new("stderr", "Standard error", Kind::Text, "");
static COLUMNS: Key = Key::new(
    "column",
    "Data",
    Kind::Frame,
    "group=A,A,A,A,A,B,B,C,C,C,C,D,E,E,E,F,F,F,F,F\ny=52,47,55,49,51,63,58,44,50,41,46,68,55,49,58,57,53,61,54,56",
);

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "pooling",
    label: "Many groups",
    topic: "How do many groups compare?",
    parameter: Some(&PARAMETER),
    constants: &[&FAMILY, &RESPONSE, &POSITIVE, &SIZE, &STANDARD_ERROR, &BY, &ASSUME, &COLUMNS],
    nouns: custom::ROWS,
    entry: Entry::Columns(&[
        Pick { codings: &[&POSITIVE], ..Pick::of(&RESPONSE) },
        Pick { applies: may_have_size, ..Pick::or_none(&SIZE, "None") },
        Pick { applies: has_standard_errors, ..Pick::of(&STANDARD_ERROR) },
        Pick::or_none(&BY, "Each row is one"),
    ]),
    future: &[&FUTURE, &AT],
    build: |settings| Data::build_model(settings, &COLUMNS, |data| recipe(settings, data)),
    ..ModelDefinition::BARE
};

fn has_standard_errors(settings: &Settings) -> bool {
    settings.is(&FAMILY, "estimates")
}

/// A column that was chosen stays on show, so that it can be taken away.
fn may_have_size(settings: &Settings) -> bool {
    let is_counted = !settings.is(&FAMILY, "measurements") && !has_standard_errors(settings);
    is_counted || !settings.text_of(&SIZE).is_empty()
}

fn recipe(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let groups = Groups::picked(settings, data, &mut recipe.wording)?;
    add_statements(&mut recipe, &groups);
    add_priors(&mut recipe, &groups);
    add_names(&mut recipe, &groups);
    add_prediction(&mut recipe, &groups, settings);
    recipe.wording.pictures = vec!["intervals"];
    recipe.wording.draw = Some(Box::new(move |text, picture| match picture {
        "intervals" => intervals(text, &groups),
        _ => None,
    }));
    Ok(recipe)
}

fn add_statements(recipe: &mut Recipe, groups: &Groups) {
    let y = recipe.add(&groups.response);
    let g = recipe.add(&groups.by);
    let size = groups.size.as_ref().map(|size| recipe.add(size));
    let statement = match (groups.outcomes, size) {
        (Outcomes::Proportions, Some(trials)) => format!("binomial({trials}, theta[{g}])"),
        (Outcomes::Proportions, None) => format!("binomial(1, theta[{g}])"),
        (Outcomes::Counts, Some(exposure)) => format!("poisson(theta[{g}] * {exposure})"),
        (Outcomes::Counts, None) => format!("poisson(theta[{g}])"),
        (_, Some(standard_error)) => format!("normal(theta[{g}], {standard_error})"),
        (_, None) => format!("normal(theta[{g}], sigma)"),
    };
    recipe.lines.push(format!("{y} ~ {statement}"));
    match groups.outcomes.link() {
        Some(link) => recipe.lines.extend([
            format!("{link}(theta[{g}]) = eta[{g}]"),
            format!("eta[{g}] ~ normal(mu, tau)"),
            format!("{link}(theta_new) = eta_new"),
            "eta_new ~ normal(mu, tau)".into(),
        ]),
        None => recipe.lines.extend([format!("theta[{g}] ~ normal(mu, tau)"), "theta_new ~ normal(mu, tau)".into()]),
    }
}

fn add_priors(recipe: &mut Recipe, groups: &Groups) {
    let totals = groups.totals(groups.rows());
    let (centre, scale) = match groups.outcomes {
        Outcomes::Proportions | Outcomes::Counts => (Totals::of_all(&totals).on_scale_of(groups.outcomes), 1.0),
        Outcomes::Measurements => groups.response.centre_and_scale(),
        Outcomes::Estimates => {
            let (centre, sd) = groups.response.centre_and_scale();
            (centre, sd.max(groups.mean_size()))
        }
    };
    let reach = if groups.outcomes.link().is_some() { 2.5 } else { 10.0 };
    let effect = groups.linked_effect_in_words();
    recipe.prior("mu", &format!("{effect} in a typical group"), Prior::weak_normal(centre, reach * scale));
    let half_normal = Prior::named(&NORMAL, &[0.0, round_significant(2.0 * scale, 1).clamp(1e-15, 1e15)]);
    recipe.prior("tau", &format!("sd between groups in the {effect}"), half_normal);
    if groups.outcomes == Outcomes::Measurements {
        recipe.prior("sigma", &format!("sd of {} within a group", groups.response.name), weak_exponential(scale));
    }
    recipe.leave_room_for(findings(&totals, groups.outcomes));
}

/// μ and τ are about the groups, each counted once however large it is.
fn findings(totals: &[Totals], outcomes: Outcomes) -> Vec<Finding> {
    let seen = totals.iter().filter(|group| group.size > 0.0);
    let effects = Column::of_numbers("", seen.map(|group| group.on_scale_of(outcomes)));
    if effects.levels().len() < 2 {
        return Vec::new();
    }
    let (_, spread) = effects.centre_and_scale();
    vec![Finding::new("mu", effects.estimate_of_mean()), Finding::of_spread("tau", spread)]
}

fn add_names(recipe: &mut Recipe, groups: &Groups) {
    let effect = groups.effect_in_words();
    let newcomer = &groups.newcomer;
    recipe.name("theta_new", &format!("{effect} for {newcomer}"));
    recipe.name("eta_new", &format!("{} for {newcomer}", groups.linked_effect_in_words()));
    let levels = groups.by.levels();
    for &level in levels.iter().take(MOST_NAMED) {
        recipe.name(&groups.key_of(level), &format!("{effect} for {}", groups.by.level_name(level)));
    }
    recipe.wording.focus = "theta_new".into();
    recipe.wording.subject = format!("{} in {} groups", groups.response.name, levels.len());
}

/// The trials, exposure or standard error of the row to predict: as chosen, or else a round one near the mean.
fn size_to_predict(groups: &Groups, settings: &Settings) -> f64 {
    let chosen = || groups.size.as_ref()?.value_of(settings.labels(&AT)?.first()?);
    let size = chosen().filter(|&size| size > 0.0).unwrap_or(round_significant(groups.mean_size(), 1));
    if groups.outcomes == Outcomes::Proportions { size.round().clamp(1.0, 1e10) } else { size }
}

/// The group that is asked about is the one predicted.
fn add_prediction(recipe: &mut Recipe, groups: &Groups, settings: &Settings) {
    let asked = settings.text_of(&PARAMETER);
    let (key, whose) = match groups.by.levels().into_iter().find(|&level| groups.key_of(level) == asked) {
        Some(level) => (asked, groups.by.level_name(level)),
        None => ("theta_new".into(), groups.newcomer.clone()),
    };
    let size = size_to_predict(groups, settings);
    let outcomes = groups.outcomes;
    let outcome = move |text: &Text, truth: &[f64]| {
        let theta = truth[text.place(&key)];
        match outcomes {
            Outcomes::Proportions => (Distribution::Binomial, vec![size, theta]),
            Outcomes::Counts => (Distribution::Poisson, vec![size * theta]),
            Outcomes::Estimates => (Distribution::Normal, vec![theta, size]),
            Outcomes::Measurements => (Distribution::Normal, vec![theta, truth[text.place("sigma")]]),
        }
    };
    let name = &groups.response.name;
    let words = match &groups.size {
        // "20 rats" reads as a count, and "20 n" does not.
        Some(column) if outcomes.link().is_some() && column.name.ends_with('s') => {
            format!("number of {name} among {} {} of {whose}", given(size), column.name)
        }
        Some(column) => format!("next {name} for {whose}, when {} is {}", column.name, given(size)),
        None => format!("next {name} for {whose}"),
    };
    let wording = &mut recipe.wording;
    wording.outcome = Some((words, Box::new(outcome)));
    wording.ends_in_size = groups.size.is_some();
    wording.design.extend(groups.size.clone().map(|column| (column, size)));
}

/// Each group with no pooling and with partial pooling, beside complete pooling.
fn intervals(text: &Text, groups: &Groups) -> Option<Picture> {
    let quantities = text.elements(text.program().place("theta")?);
    let totals = groups.totals(text.rows);
    let mut rows = Vec::new();
    for ((level, quantity), own) in groups.by.levels().into_iter().zip(quantities).zip(&totals) {
        let size = groups.is_size_a_count().then_some(own.size);
        rows.push((quantity, ForestRow { size, ..ForestRow::new(groups.by.level_name(level), own.estimate()) }));
    }
    rows.push((text.place("theta_new"), ForestRow::new(capitalised(&groups.newcomer), None)));
    let pooled = Totals::of_all(&totals).estimate();
    Some(Picture::Intervals(Intervals { axis: capitalised(&groups.effect_in_words()), rows, pooled }))
}
