//! Linear, logistic and Poisson regression: a mean that, through a link, is a straight line in the predictors.

mod categories;
mod design;
mod findings;
mod pictures;
mod products;
mod varying;

use super::*;
use crate::error::Error;
use crate::key::{Column, Kind, Settings, Value};
use crate::language::Distribution;
use crate::model::coding::{self, POSITIVE, REFERENCE};
use crate::model::forms::{self, TRANSFORM};
use crate::model::text::{ASSUME, AT, Data, EXPOSURE, FACTORS, FUTURE, PARAMETER, RESPONSE, Recipe, weak_exponential};
use crate::text::write::{given, listing, quoted, round_significant};
pub use categories::{CATEGORICAL, ORDER, ORDINAL};
use design::{Design, Part, Slope};
pub use varying::VARYING;
use varying::{GROUPS, Grouping, Varied};

const MOST_SLOPES: usize = 60;
/// The priors start from those of Gelman, Hill and Vehtari (2020, §9.5): this many sds of the outcome for each sd of a
/// predictor.
const PRIOR_SDS: f64 = 2.5;
/// The degrees of freedom of t errors: few enough that an outlier loses its pull.
pub(super) const DF: f64 = 4.0;

static PREDICTORS: Key = Key::new("predictors", "Predictors", Kind::Labels, "");
static TRIALS: Key = Key::new("size", "Trials", Kind::Text, "");
static CENTRE: Key = Key::new("centre", "Intercept at the predictors’ means", Kind::Switch, "yes");
pub(super) static ERRORS: Key =
    Key::new("errors", "Errors", Kind::Choice(&[("normal", "Normal"), ("t", "t, for outliers")]), "normal");
static LINE: Key =
    Key::new("column", "Data", Kind::Frame, "x=1,2,3,4,5,6,7,8,9,10\ny=3.1,3.4,5.2,4.6,6.8,6.1,8.3,7.7,9.9,9.2");
static CHANCES: Key =
    Key::new("column", "Data", Kind::Frame, "x=1,2,3,4,5,6,7,8,9,10,11,12\ny=0,0,0,1,0,0,1,1,0,1,1,1");
static COUNTS: Key = Key::new("column", "Data", Kind::Frame, "x=1,2,3,4,5,6,7,8,9,10\ny=1,0,2,3,2,5,4,8,7,12");

const SHARED: ModelDefinition = ModelDefinition {
    topic: "How does one thing depend on another?",
    parameter: Some(&PARAMETER),
    nouns: custom::ROWS,
    future: &[&FUTURE, &AT],
    ..ModelDefinition::BARE
};
const OUTCOME: Pick = Pick::of(&RESPONSE);
const ANY: Pick = Pick { codings: &[&FACTORS, &REFERENCE, &TRANSFORM, &VARYING], ..Pick::of(&PREDICTORS) };
const BY: Pick = Pick { is_extra: true, ..Pick::or_none(&GROUPS, "Nothing") };

pub static LINEAR: ModelDefinition = ModelDefinition {
    name: "linear-regression",
    label: "Linear regression",
    constants: &[
        &RESPONSE,
        &PREDICTORS,
        &FACTORS,
        &REFERENCE,
        &TRANSFORM,
        &GROUPS,
        &VARYING,
        &ERRORS,
        &CENTRE,
        &ASSUME,
        &LINE,
    ],
    entry: Entry::Columns(&[Pick { codings: &[&TRANSFORM], ..OUTCOME }, ANY, BY]),
    build: |settings| {
        Data::build_model(settings, &LINE, |data| {
            recipe(settings, data, if settings.is(&ERRORS, "t") { Distribution::Student } else { Distribution::Normal })
        })
    },
    ..SHARED
};

pub static LOGISTIC: ModelDefinition = ModelDefinition {
    name: "logistic-regression",
    label: "Logistic regression",
    constants: &[
        &RESPONSE,
        &POSITIVE,
        &TRIALS,
        &PREDICTORS,
        &FACTORS,
        &REFERENCE,
        &TRANSFORM,
        &GROUPS,
        &VARYING,
        &CENTRE,
        &ASSUME,
        &CHANCES,
    ],
    entry: Entry::Columns(&[
        Pick { codings: &[&POSITIVE], ..OUTCOME },
        Pick::or_none(&TRIALS, "One trial in each row"),
        ANY,
        BY,
    ]),
    build: |settings| Data::build_model(settings, &CHANCES, |data| recipe(settings, data, Distribution::Bernoulli)),
    ..SHARED
};

pub static POISSON: ModelDefinition = ModelDefinition {
    name: "poisson-regression",
    label: "Poisson regression",
    constants: &[
        &RESPONSE,
        &EXPOSURE,
        &PREDICTORS,
        &FACTORS,
        &REFERENCE,
        &TRANSFORM,
        &GROUPS,
        &VARYING,
        &CENTRE,
        &ASSUME,
        &COUNTS,
    ],
    entry: Entry::Columns(&[OUTCOME, Pick::or_none(&EXPOSURE, "The same in each row"), ANY, BY]),
    build: |settings| Data::build_model(settings, &COUNTS, |data| recipe(settings, data, Distribution::Poisson)),
    ..SHARED
};

fn recipe(settings: &Settings, data: &mut Data, distribution: Distribution) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let mut design = Design::picked(settings, data, distribution, &mut recipe.wording)?;
    let y = recipe.add(&design.response);
    let size = design.size.as_ref().map(|size| recipe.add(size));
    design.slopes = add_slopes(&mut recipe, &design, settings)?;
    if design.slopes.is_empty() && !design.predictors.is_empty() {
        return Err(Error::new("column", "The predictor has the same label in every row."));
    }
    // Whoever adds a product is asking about it.
    let asked_about = design.slopes.iter().find(|slope| slope.parts.len() > 1).or(design.slopes.first());
    recipe.wording.focus = asked_about.map_or("alpha".into(), |slope| slope.key.clone());
    recipe.wording.subject = design.response.name.clone();
    add_intercept_prior(&mut recipe, &design);
    add_findings(&mut recipe, &design);
    if !matches!(distribution, Distribution::Bernoulli | Distribution::Poisson) {
        let (_, scale) = design.linked_centre_and_scale();
        recipe.prior("sigma", &format!("spread of {} around the line", design.response.name), weak_exponential(scale));
    }
    let varied = varying::add(&mut recipe, &design);
    add_statements(&mut recipe, &design, &y, size, &varied);
    recipe.wording.board = design.board(&varied);
    add_ld50(&mut recipe, &design);
    add_prediction(&mut recipe, &design, settings);
    if design.slopes.is_empty() {
        return Ok(recipe);
    }

    let asked = settings.text_of(&PARAMETER);
    let headers: Vec<String> = data.frame.columns.iter().map(|column| column.name.clone()).collect();
    recipe.wording.pictures = vec!["lines", "bands", "intervals"];
    recipe.wording.draw = Some(Box::new(move |text, picture| match picture {
        "lines" | "bands" => Some(Picture::Scatter(pictures::scatter(&design, &asked, text.rows, &headers))),
        "intervals" => Some(pictures::slopes(&design, text)),
        _ => None,
    }));
    Ok(recipe)
}

/// A column that is to have a slope.
struct Regressor {
    column: Column,
    /// The label that it marks with 1, where the predictor is of labels.
    level: Option<f64>,
    /// What its slope means, in words.
    meaning: String,
    sides: Sides,
}

/// A predictor of numbers is its own regressor. One of labels has a column of 0 and 1 for each but the reference level.
fn regressors(design: &Design, index: usize, settings: &Settings, slopes_so_far: usize) -> Result<Vec<Regressor>> {
    let predictor = &design.predictors[index];
    let subject = design.linked_mean_in_words();
    let measure = design.mean_in_words();
    let held = products::where_slope_holds(design, index, settings)?;
    let proviso = if held.is_empty() && design.predictors.len() > 1 { ", other things being equal" } else { &held };
    let check_room_for = |count: usize| {
        if slopes_so_far + count <= MOST_SLOPES {
            return Ok(());
        }
        let name = quoted(&predictor.name);
        Err(PREDICTORS.error(format!("With {name}, there are more slopes than the limit of {MOST_SLOPES}.")))
    };
    if predictor.labels.is_empty() {
        check_room_for(1)?;
        let meaning = match design.first_days[index] {
            _ if design.is_reformed[index] => format!("change in {subject} for each unit of {}{held}", predictor.name),
            Some(_) => format!("change in {subject} for each day{held}"),
            None => format!("change in {subject} for each unit of {}{held}", predictor.name),
        };
        let claim = |way: &str| format!("{measure} {way} with {}{proviso}", predictor.name);
        let sides = Sides { even: 0.0, above: claim("rises"), below: claim("falls") };
        return Ok(vec![Regressor { column: predictor.clone(), level: None, meaning, sides }]);
    }
    let levels = coding::reference_first(settings, predictor)?;
    let others = &levels[1..];
    check_room_for(others.len())?;
    let indicator = |&level: &f64| {
        let label = predictor.cell(level);
        let marks = predictor.values.iter().map(|&value| f64::from(value == level));
        let reference = predictor.cell(levels[0]);
        Regressor {
            sides: Sides::of_pair(0.0, &measure, [&format!("{reference}{proviso}"), &label]),
            column: Column::of_numbers(&format!("{} {label}", predictor.name), marks),
            level: Some(level),
            meaning: format!("change in {subject} from {reference} to {label}{held}"),
        }
    };
    Ok(others.iter().map(indicator).collect())
}

/// Gives the recipe each regressor's column and its slope's prior.
fn add_slopes(recipe: &mut Recipe, design: &Design, settings: &Settings) -> Result<Vec<Slope>> {
    let mut slopes = Vec::new();
    for predictor in 0..design.predictors.len() {
        for Regressor { column, level, meaning, sides } in regressors(design, predictor, settings, slopes.len())? {
            let x = recipe.add(&column);
            let slope = Slope::new(design, format!("beta_{x}"), x, vec![Part { predictor, level }], column);
            add_slope_prior(recipe, design, &slope, &meaning, sides);
            slopes.push(slope);
        }
    }
    let of_products = products::slopes(recipe, design, &slopes)?;
    Ok([slopes, of_products].concat())
}

fn add_slope_prior(recipe: &mut Recipe, design: &Design, slope: &Slope, meaning: &str, sides: Sides) {
    let (_, scale) = design.linked_centre_and_scale();
    recipe.prior(&slope.key, meaning, Prior::weak_normal(0.0, PRIOR_SDS * scale / slope.sd));
    recipe.wording.contrasts.push((slope.key.clone(), sides));
}

/// It goes before the slopes' priors.
fn add_intercept_prior(recipe: &mut Recipe, design: &Design) {
    let (centre, scale) = design.linked_centre_and_scale();
    if design.is_centred {
        let meaning = format!("{} at the predictors’ means", design.linked_mean_in_words());
        recipe.prior("alpha", &meaning, Prior::weak_normal(centre, PRIOR_SDS * scale));
    } else {
        // The further 0 is from a predictor's values, the further its slope can carry the intercept.
        let reach = design.slopes.iter().fold(1.0, |reach, slope| reach + (slope.mean / slope.sd).abs());
        recipe.prior("alpha", "intercept", Prior::weak_normal(centre, PRIOR_SDS * scale * reach));
    }
    recipe.priors.rotate_right(1);
}

/// They take a fit to work out, which is put off until they are needed.
fn add_findings(recipe: &mut Recipe, design: &Design) {
    let design = design.clone();
    let priors = recipe.priors.clone();
    recipe.wording.weak_priors.findings = Some(Rc::new(move || findings::of_coefficients(&design, &priors)));
}

/// `y` and `size` are the names that the response and the trials or exposure have in the text.
fn add_statements(recipe: &mut Recipe, design: &Design, y: &str, size: Option<String>, varied: &[Varied]) {
    let statement = match (design.distribution, size) {
        (Distribution::Bernoulli, Some(trials)) => format!("binomial({trials}, p)"),
        (Distribution::Bernoulli, None) => "bernoulli(p)".into(),
        (Distribution::Poisson, Some(exposure)) => format!("poisson(rate * {exposure})"),
        (Distribution::Poisson, None) => "poisson(rate)".into(),
        (Distribution::Student, _) => format!("student_t({DF}, mu, sigma)"),
        _ => "normal(mu, sigma)".into(),
    };
    let linked_mean = match design.distribution {
        Distribution::Bernoulli => "logit(p)",
        Distribution::Poisson => "log(rate)",
        _ => "mu",
    };
    let in_row = |key: &str| varied.iter().find(|own| own.key == key).map_or(key.to_owned(), |own| own.own.clone());
    let mut line = format!("{linked_mean} = {}", in_row("alpha"));
    let mut intercept = String::from("intercept = alpha");
    for Slope { key, x, .. } in &design.slopes {
        if design.is_centred {
            line += &format!(" + {} * ({x} - mean({x}))", in_row(key));
            intercept += &format!(" - {key} * mean({x})");
        } else {
            line += &format!(" + {} * {x}", in_row(key));
        }
    }
    recipe.lines = vec![format!("{y} ~ {statement}"), line];
    if design.is_centred {
        recipe.lines.push(intercept);
    }
    recipe.lines.extend(varied.iter().map(|own| own.line.clone()));
    recipe.lines.extend(varied.iter().map(|own| own.new_line.clone()));
    recipe.name("intercept", &format!("{} where the predictors are 0", design.linked_mean_in_words()));
}

/// With one number to predict a chance from, the value of it at which the log odds are 0.
fn add_ld50(recipe: &mut Recipe, design: &Design) {
    let ([slope], Distribution::Bernoulli) = (&design.slopes[..], design.distribution) else { return };
    if slope.parts[0].level.is_some()
        || design.grouping.is_some()
        || recipe.columns.iter().any(|column| column.name == "LD50")
    {
        return;
    }
    let intercept = if design.is_centred { "intercept" } else { "alpha" };
    recipe.lines.push(format!("LD50 = -{intercept} / {}", slope.key));
    recipe.name("LD50", &format!("{} at which the chance is one half", design.predictors[0].name));
}

/// As chosen after the predictors' values, or else a round one near the mean.
fn exposure_to_predict(design: &Design, exposure: &Column, settings: &Settings) -> f64 {
    let chosen = || exposure.value_of(settings.labels(&AT)?.get(design.at.len())?);
    let (mean, _) = exposure.centre_and_scale();
    chosen().filter(|&size| size > 0.0).unwrap_or(round_significant(mean, 1))
}

fn add_prediction(recipe: &mut Recipe, design: &Design, settings: &Settings) {
    let wording = &mut recipe.wording;
    wording.design = design.choices().into_iter().zip(design.at.clone()).collect();
    wording.covariates = design.columns().cloned().collect();
    let mut conditions: Vec<String> = (0..design.at.len()).map(|predictor| design.setting(predictor)).collect();
    let mut exposure = 1.0;
    if let (Distribution::Poisson, Some(column)) = (design.distribution, &design.size) {
        exposure = exposure_to_predict(design, column, settings);
        conditions.push(format!("{} = {}", column.name, given(exposure)));
        wording.design.push((column.clone(), exposure));
        wording.ends_in_size = true;
    }
    let conditions = listing(&conditions, "and").replace(" = ", " is ");
    let is_yes_or_no = design.distribution == Distribution::Bernoulli;
    if is_yes_or_no && wording.outcome_labels.is_none() {
        wording.outcome_labels = Some([format!("no {}", design.outcome), design.outcome.clone()]);
    }
    let subject = if is_yes_or_no { "outcome" } else { &design.outcome };
    let words = if conditions.is_empty() { subject.to_owned() } else { format!("{subject} when {conditions}") };
    let design = design.clone();
    let outcome = move |_: &Text, truth: &[f64]| {
        let mean = design.mean(truth, &design.at) * exposure;
        (design.distribution, design.arguments(truth, mean))
    };
    wording.outcome = Some((words, Box::new(outcome)));
}
