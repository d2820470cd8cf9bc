//! Regression for an outcome that is one of several categories, with or without an order.

use super::*;
use crate::key::identifier;
use crate::math::{mean, replaced};
use crate::model::text::{Finding, PriorLine};

pub static ORDER: Key = Key::new("order", "Categories, the lowest first", Kind::Labels, "");
static RATINGS: Key =
    Key::new("column", "Data", Kind::Frame, "x=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\ny=1,1,2,1,2,1,3,2,2,3,2,3,3,2,3");
static CHOICES: Key =
    Key::new("column", "Data", Kind::Frame, "x=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\ny=A,A,B,A,B,A,C,B,B,C,A,C,C,B,C");

/// The data are shown as shares in about this many runs of rows along x.
const RUNS: usize = 6;
const FEWEST_IN_A_RUN: usize = 5;

const PREDICTED_FROM: Pick = Pick { codings: &[&FACTORS, &REFERENCE, &TRANSFORM], ..ANY };

pub static ORDINAL: ModelDefinition = ModelDefinition {
    name: "ordinal-regression",
    label: "Ordered categories",
    constants: &[&RESPONSE, &ORDER, &PREDICTORS, &FACTORS, &REFERENCE, &TRANSFORM, &ASSUME, &RATINGS],
    entry: Entry::Columns(&[Pick { codings: &[&ORDER], ..OUTCOME }, PREDICTED_FROM]),
    build: |settings| Data::build_model(settings, &RATINGS, |data| ordinal(settings, data)),
    ..SHARED
};

pub static CATEGORICAL: ModelDefinition = ModelDefinition {
    name: "categorical-regression",
    label: "Unordered categories",
    constants: &[&RESPONSE, &PREDICTORS, &FACTORS, &REFERENCE, &TRANSFORM, &ASSUME, &CHOICES],
    entry: Entry::Columns(&[Pick { codings: &[&REFERENCE], ..OUTCOME }, PREDICTED_FROM]),
    build: |settings| Data::build_model(settings, &CHOICES, |data| categorical(settings, data)),
    ..SHARED
};

/// The levels, the lowest first. Labels have no order until the user gives one, though the last follows from the others.
fn in_order(settings: &Settings, column: &Column) -> Result<Vec<f64>> {
    let mut levels = column.levels();
    let given = settings.picked(&ORDER);
    let rank = |level: f64| given.iter().position(|label| *label == column.cell(level));
    let unplaced = levels.iter().filter(|&&level| rank(level).is_none()).count();
    if given.is_empty() && column.labels.is_empty() {
        return Ok(levels);
    } else if unplaced > 1 {
        return Err(ORDER.error(format!("Put the categories of {} in order, the lowest first.", quoted(&column.name))));
    }
    levels.sort_by_key(|&level| rank(level).unwrap_or(usize::MAX));
    Ok(levels)
}

/// A design whose outcome is numbered from 1, and a recipe that has that column and its labels.
fn started(settings: &Settings, data: &mut Data, distribution: Distribution) -> Result<(Design, Recipe, String)> {
    let mut recipe = Recipe::default();
    let design = Design::picked(settings, data, distribution, &mut recipe.wording)?;
    let response = &design.response;
    let count = response.levels().len();
    if !(2..=Distribution::MOST_CATEGORIES).contains(&count) {
        return Err(RESPONSE
            .error(format!("{} must have from 2 to 20 categories, and it has {count}.", quoted(&response.name))));
    }
    let is_ordered = distribution == Distribution::ORDERED_LOGISTIC;
    let levels = if is_ordered { in_order(settings, response)? } else { coding::reference_first(settings, response)? };
    let number =
        |value: &f64| levels.iter().position(|level| level == value).map_or(f64::NAN, |place| place as f64 + 1.0);
    let y = recipe.add(&Column::of_numbers(&response.name, response.values.iter().map(number)));
    recipe.name(&y, &response.name);
    recipe.wording.categories = levels.iter().map(|&level| response.cell(level)).collect();
    recipe.wording.subject = response.name.clone();
    Ok((design, recipe, y))
}

/// The design with slopes whose meanings are about this claim, such as "a higher rating".
fn with_slopes(design: &Design, claim: String, recipe: &mut Recipe, settings: &Settings) -> Result<Design> {
    let mut own = design.clone();
    own.response.name = claim;
    let slopes = add_slopes(recipe, &own, settings)?;
    if slopes.is_empty() && !design.predictors.is_empty() {
        return Err(PREDICTORS.error("Tick a predictor that differs between the rows."));
    }
    Ok(Design { slopes, ..design.clone() })
}

/// Each slope's term, as the text writes it.
fn terms(slopes: &[Slope], suffix: &str) -> Vec<String> {
    slopes.iter().map(|Slope { key, x, .. }| format!("{key}{suffix} * ({x} - mean({x}))")).collect()
}

/// The line of some slopes, whose quantities start at the first of `betas`.
fn line_at(slopes: &[Slope], betas: &[f64], at: &[f64]) -> f64 {
    slopes.iter().zip(betas).map(|(slope, beta)| beta * (slope.at(at) - slope.mean)).sum()
}

/// What a logistic regression says, of the rows whose category's number has one `side` or the other.
fn findings_between(
    design: &Design,
    numbers: &[f64],
    side: impl Fn(f64) -> Option<bool>,
    priors: &[PriorLine],
) -> Vec<Finding> {
    let marking = |is_marked: fn(Option<bool>) -> bool| {
        Column::of_numbers("", numbers.iter().map(|&number| f64::from(is_marked(side(number)))))
    };
    let logistic = Design {
        distribution: Distribution::Bernoulli,
        response: marking(|side| side == Some(true)),
        size: Some(marking(|side| side.is_some())),
        ..design.clone()
    };
    findings::of_coefficients(&logistic, priors)
}

fn ordinal(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let (design, mut recipe, y) = started(settings, data, Distribution::ORDERED_LOGISTIC)?;
    let design = with_slopes(&design, format!("a higher {}", design.outcome), &mut recipe, settings)?;
    let cut = recipe.free_name("cut");
    recipe.prior(&cut, "cut points, in log odds", Prior::weak_normal(0.0, PRIOR_SDS));
    let (own, numbers, mut priors) = (design.clone(), recipe.columns[0].values.clone(), recipe.priors.clone());
    priors.rotate_right(1);
    recipe.wording.weak_priors.findings = Some(Rc::new(move || {
        // The slopes are the same at every cut. That at the mean has rows on both sides.
        let middle = mean(&numbers);
        let mut found = findings_between(&own, &numbers, |number| Some(number > middle), &priors);
        found.retain(|finding| finding.name != priors[0].name);
        found
    }));
    let labels = recipe.wording.categories.clone();
    for (number, pair) in (1..).zip(labels.windows(2)) {
        recipe.name(&format!("{cut}[{number}]"), &format!("cut point between {} and {}", pair[0], pair[1]));
    }
    let line = if design.slopes.is_empty() { "0".into() } else { terms(&design.slopes, "").join(" + ") };
    recipe.lines = vec![format!("{y} ~ ordered_logistic(eta, {cut})"), format!("eta = {line}")];
    recipe.wording.focus = design.slopes.first().map_or(format!("{cut}[1]"), |slope| slope.key.clone());
    let slopes = design.slopes.clone();
    // The quantities end in the cut points.
    let arguments = move |truth: &[f64], at: &[f64]| {
        [&[line_at(&slopes, truth, at)], &truth[truth.len() + 1 - labels.len()..]].concat()
    };
    Ok(finished(recipe, design, settings, Rc::new(arguments)))
}

/// Each category but the reference has a line of its own, for its log odds against that.
fn categorical(settings: &Settings, data: &mut Data) -> Result<Recipe> {
    let (mut design, mut recipe, y) = started(settings, data, Distribution::CATEGORICAL_LOGIT)?;
    let labels = recipe.wording.categories.clone();
    let outcome = recipe.columns.clone();
    let mut etas = vec!["0".to_owned()];
    for (number, label) in (1..).zip(&labels).skip(1) {
        let claim = format!("{label} rather than {}", labels[0]);
        let mut own = Recipe { columns: outcome.clone(), ..Recipe::default() };
        design = with_slopes(&design, claim.clone(), &mut own, settings)?;
        // Two labels may be spelt alike as names.
        let spelt = |label: &str| identifier(&format!("x {label}"))[1..].to_owned();
        let is_distinct = labels.iter().filter(|other| spelt(other) == spelt(label)).count() == 1;
        let suffix = if is_distinct && spelt(label).len() < 20 { spelt(label) } else { format!("_{number}") };
        recipe.columns = own.columns;
        let [alpha, eta] = ["alpha", "eta"].map(|name| recipe.free_name(&format!("{name}{suffix}")));
        recipe.prior(
            &alpha,
            &format!("log odds of {claim}{}", if design.slopes.is_empty() { "" } else { " at the predictors’ means" }),
            Prior::weak_normal(0.0, PRIOR_SDS),
        );
        for (line, (_, meaning)) in own.priors.into_iter().zip(own.wording.names) {
            recipe.prior(&(line.name + &suffix), &meaning, line.prior);
        }
        recipe.wording.contrasts.extend(own.wording.contrasts.into_iter().map(|(key, sides)| (key + &suffix, sides)));
        recipe.lines.push(format!("{eta} = {}", [vec![alpha], terms(&design.slopes, &suffix)].concat().join(" + ")));
        etas.push(eta);
    }
    if recipe.priors.len() > MOST_SLOPES {
        return Err(PREDICTORS.error(format!(
            "With {} categories, these are more slopes than the limit of {MOST_SLOPES}.",
            labels.len()
        )));
    }
    recipe.lines.insert(0, format!("{y} ~ categorical_logit({})", etas.join(", ")));
    recipe.wording.focus = recipe.priors[design.slopes.len().min(1)].name.clone();
    let (own, numbers, priors) = (design.clone(), recipe.columns[0].values.clone(), recipe.priors.clone());
    recipe.wording.weak_priors.findings = Some(Rc::new(move || {
        let against_reference = |(category, priors): (u8, &[PriorLine])| {
            let side = |number: f64| (number == 1.0 || number == f64::from(category)).then_some(number > 1.0);
            findings_between(&own, &numbers, side, priors)
        };
        (2..).zip(priors.chunks(own.slopes.len() + 1)).flat_map(against_reference).collect()
    }));
    let slopes = design.slopes.clone();
    let arguments = move |truth: &[f64], at: &[f64]| {
        let lines =
            truth.chunks(slopes.len() + 1).take(labels.len() - 1).map(|own| own[0] + line_at(&slopes, &own[1..], at));
        [0.0].into_iter().chain(lines).collect()
    };
    Ok(finished(recipe, design, settings, Rc::new(arguments)))
}

/// From all the quantities and a value of each predictor, to the arguments of the outcome's distribution.
type Arguments = Rc<dyn Fn(&[f64], &[f64]) -> Vec<f64>>;

fn finished(mut recipe: Recipe, design: Design, settings: &Settings, arguments: Arguments) -> Recipe {
    let wording = &mut recipe.wording;
    wording.outcome_labels = None;
    wording.design = design.choices().into_iter().zip(design.at.clone()).collect();
    wording.covariates = design.predictors.clone();
    let conditions: Vec<String> = (0..design.at.len()).map(|predictor| design.setting(predictor)).collect();
    let (distribution, at, at_any) = (design.distribution, design.at.clone(), arguments.clone());
    let outcome = move |_: &Text, truth: &[f64]| (distribution, at_any(truth, &at));
    if conditions.is_empty() {
        wording.outcome = Some((design.outcome, Box::new(outcome)));
        return recipe;
    }
    wording.outcome = Some((format!("{} at {}", design.outcome, listing(&conditions, "and")), Box::new(outcome)));
    wording.pictures = vec!["bands", "lines"];
    let asked = settings.text_of(&PARAMETER);
    wording.draw = Some(Box::new(move |text, picture| {
        ["lines", "bands"]
            .contains(&picture)
            .then(|| Picture::Scatter(chances(&design, text, &asked, arguments.clone())))
    }));
    recipe
}

/// The rows at each x, or in a few runs where x has many values.
fn runs(xs: &[f64]) -> Vec<Vec<usize>> {
    let mut rows: Vec<usize> = (0..xs.len()).collect();
    rows.sort_by(|&a, &b| xs[a].total_cmp(&xs[b]));
    let tied: Vec<&[usize]> = rows.chunk_by(|&a, &b| xs[a] == xs[b]).collect();
    let count = (xs.len() / FEWEST_IN_A_RUN).clamp(1, RUNS);
    tied.chunks(if tied.len() <= 2 * RUNS { 1 } else { tied.len().div_ceil(count) }).map(<[&[usize]]>::concat).collect()
}

/// The chance of each category along a predictor, with its shares in the data.
fn chances(design: &Design, text: &Text, asked: &str, arguments: Arguments) -> Scatter {
    let is_asked = |slope: &&Slope| asked.starts_with(&slope.key);
    let x = pictures::predictor_along_x(design, design.slopes.iter().rfind(is_asked).map_or("", |slope| &slope.key));
    let predictor = &design.predictors[x];
    let outcomes = text.observations().unwrap_or_default();
    // Simulated rows take the predictors in turn.
    let xs: Vec<f64> = predictor.values.iter().copied().cycle().take(outcomes.len()).collect();
    let series = text.wording.categories.clone();
    let mut runs = if predictor.labels.is_empty() {
        runs(&xs)
    } else {
        predictor.levels().iter().map(|&level| (0..xs.len()).filter(|&row| xs[row] == level).collect()).collect()
    };
    // The lines are for one label of each other predictor, so the shares are of the rows that have it.
    for (other, column) in
        design.predictors.iter().enumerate().filter(|&(other, column)| other != x && !column.labels.is_empty())
    {
        for rows in &mut runs {
            rows.retain(|&row| column.values[row % column.values.len()] == design.at[other]);
        }
    }
    let mut points = Vec::new();
    for rows in runs.iter().filter(|rows: &&Vec<usize>| !rows.is_empty()) {
        let place = mean(&rows.iter().map(|&row| xs[row]).collect::<Vec<_>>());
        for category in 0..series.len() {
            let count = rows.iter().filter(|&&row| outcomes[row] == category as f64 + 1.0).count();
            points.push(Observation { at: (place, count as f64 / rows.len() as f64), series: category, row: rows[0] });
        }
    }
    let seen = points.len();
    // The axes take in these, which are never drawn.
    let ends = Interval::spanning(predictor.values.iter().copied());
    points.extend([(ends.low, 0.0), (ends.high, 1.0)].map(|at| Observation { at, series: 0, row: 0 }));
    let held: Vec<String> =
        (0..design.at.len()).filter(|&other| other != x).map(|other| design.setting(other)).collect();
    let (distribution, at) = (design.distribution, design.at.clone());
    let [across, _] = pictures::axes(design, x);
    Scatter {
        axes: [across, format!("Chance of each {}", design.outcome)],
        held: listing(&held, "and"),
        points,
        seen,
        series,
        places: predictor.labels.to_vec(),
        range: Interval::UNIT,
        columns: None,
        is_whole: false,
        is_straight: false,
        line: Rc::new(move |truth, place, category| {
            let dist = distribution.dist(&arguments(truth, &replaced(&at, x, &[place])));
            dist.map_or(f64::NAN, |dist| dist.density(category as f64 + 1.0))
        }),
        noise: None,
        to_predict_at: design.at[x],
        height_of_focus: None,
    }
}
