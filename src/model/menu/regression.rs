//! Linear, logistic and Poisson regression: a mean that, through a link, is a straight line in the predictors.

use super::*;
use crate::error::Error;
use crate::key::{Column, Kind, Settings, Value};
use crate::language::Law;
use crate::math::special::inv_logit;
use crate::model::coding::{self, POSITIVE, REFERENCE};
use crate::model::solver::glm::{Coefficient, Family, Regression};
use crate::model::text::{
    self, ASSUME, AT, Data, EXPOSURE, FACTORS, FUTURE, Finding, PARAMETER, PriorLine, RESPONSE, Recipe,
    weak_exponential,
};
use crate::prior::NORMAL;
use crate::text::write::{self, listing, quoted};

const MOST_SLOPES: usize = 60;
/// Those of t errors: few enough that an outlier loses its pull.
pub(super) const DF: f64 = 4.0;

const NO_PREDICTOR: &str =
    "No column is left to be a predictor. For these data alone, choose a model of one unknown, or Many groups.";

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
const ANY: Pick = Pick { codings: &[&FACTORS, &REFERENCE], ..Pick::of(&PREDICTORS) };

pub static LINEAR: ModelDefinition = ModelDefinition {
    name: "linear-regression",
    label: "Linear regression",
    constants: &[&RESPONSE, &PREDICTORS, &FACTORS, &REFERENCE, &ERRORS, &CENTRE, &ASSUME, &LINE],
    entry: Entry::Columns(&[OUTCOME, ANY]),
    build: |settings| {
        Data::cook(settings, &LINE, |data| {
            recipe(settings, data, if settings.is(&ERRORS, "t") { Law::Student } else { Law::Normal })
        })
    },
    ..SHARED
};

pub static LOGISTIC: ModelDefinition = ModelDefinition {
    name: "logistic-regression",
    label: "Logistic regression",
    constants: &[&RESPONSE, &POSITIVE, &TRIALS, &PREDICTORS, &FACTORS, &REFERENCE, &CENTRE, &ASSUME, &CHANCES],
    entry: Entry::Columns(&[
        Pick { codings: &[&POSITIVE], ..OUTCOME },
        Pick::or_none(&TRIALS, "One trial in each row"),
        ANY,
    ]),
    build: |settings| Data::cook(settings, &CHANCES, |data| recipe(settings, data, Law::Bernoulli)),
    ..SHARED
};

pub static POISSON: ModelDefinition = ModelDefinition {
    name: "poisson-regression",
    label: "Poisson regression",
    constants: &[&RESPONSE, &EXPOSURE, &PREDICTORS, &FACTORS, &REFERENCE, &CENTRE, &ASSUME, &COUNTS],
    entry: Entry::Columns(&[OUTCOME, Pick::or_none(&EXPOSURE, "The same in each row"), ANY]),
    build: |settings| Data::cook(settings, &COUNTS, |data| recipe(settings, data, Law::Poisson)),
    ..SHARED
};

/// One slope: of a predictor's number, or of its having one label. The intercept is where it equals `origin`.
#[derive(Clone)]
struct Slope {
    key: String,
    predictor: usize,
    level: Option<f64>,
    /// What it multiplies in each row.
    values: Rc<[f64]>,
    origin: f64,
}

#[derive(Clone)]
struct Design {
    law: Law,
    /// The header of the response, whose own name may add the label that counts as 1.
    outcome: String,
    response: Column,
    size: Option<Column>,
    predictors: Vec<Column>,
    /// For each predictor: the date that is its 0, where it counts days.
    first_days: Vec<Option<String>>,
    slopes: Vec<Slope>,
    /// A value of each predictor, to predict at and to hold it at.
    at: Vec<f64>,
    rows: Vec<usize>,
}

impl Design {
    /// The mean for one trial or one unit of exposure. The quantities start with α and the slopes.
    fn mean(&self, truth: &[f64], at: &[f64]) -> f64 {
        let term = |(it, slope): (&Slope, &f64)| {
            slope * (it.level.map_or(at[it.predictor], |level| f64::from(at[it.predictor] == level)) - it.origin)
        };
        let line = truth[0] + self.slopes.iter().zip(&truth[1..]).map(term).sum::<f64>();
        match self.law {
            Law::Bernoulli => inv_logit(line),
            Law::Poisson => line.min(200.0).exp(),
            _ => line,
        }
    }

    fn arguments(&self, truth: &[f64], mean: f64) -> Vec<f64> {
        match self.law {
            Law::Normal => vec![mean, truth[1 + self.slopes.len()]],
            Law::Student => vec![DF, mean, truth[1 + self.slopes.len()]],
            _ => vec![mean],
        }
    }

    /// What the data alone say of the intercept and the slopes, whose `priors` come first and in that order.
    fn findings(&self, priors: &[PriorLine]) -> Vec<Finding> {
        let rows: Vec<usize> = (0..self.rows.len()).collect();
        let ones: Rc<[f64]> = vec![1.0; rows.len()].into();
        let multiplied =
            [(ones, 0.0)].into_iter().chain(self.slopes.iter().map(|slope| (slope.values.clone(), slope.origin)));
        let coefficient = |((values, origin), line): ((Rc<[f64]>, f64), &PriorLine)| {
            let [mean, sd] = line.prior.of(&NORMAL)?;
            Some(Coefficient { values, origin, mean, sd })
        };
        let regression = Regression {
            family: match self.law {
                Law::Bernoulli => Family::Binomial,
                Law::Poisson => Family::Poisson,
                _ => Family::Normal,
            },
            outcomes: self.response.values.clone(),
            sizes: self.size.as_ref().map(|size| size.values.clone()),
            coefficients: multiplied.zip(priors).filter_map(coefficient).collect(),
        };
        let mut fits = vec![regression.estimates(&rows)];
        // A line with t errors may ignore the rows that lie far out along a predictor, and follow the rest.
        if self.law == Law::Student {
            fits.push(regression.estimates(&self.typical_rows()));
        }
        let named = fits.into_iter().flat_map(|estimates| estimates.into_iter().zip(priors));
        named.filter_map(|(estimate, line)| Some(Finding::new(&line.name, estimate?))).collect()
    }

    /// Those within Tukey's outer fences, three interquartile ranges beyond the quartiles, in every predictor.
    fn typical_rows(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.rows.len()).collect();
        for slope in &self.slopes {
            let mut sorted = slope.values.to_vec();
            crate::math::sort(&mut sorted);
            let quartiles = Interval::new(sorted[sorted.len() / 4], sorted[3 * sorted.len() / 4]);
            if quartiles.width() > 0.0 {
                rows.retain(|&row| quartiles.padded(3.0).contains(slope.values[row]));
            }
        }
        rows
    }

    fn axis(&self, predictor: usize) -> String {
        match &self.first_days[predictor] {
            Some(first_day) => format!("Days since {first_day}"),
            None => self.predictors[predictor].name.clone(),
        }
    }

    fn setting(&self, predictor: usize) -> String {
        format!("{} = {}", self.predictors[predictor].name, self.predictors[predictor].cell(self.at[predictor]))
    }

    /// Along the predictor in question, with a line for each label of another.
    fn scatter(&self, asked: &str, seen: usize, columns: &[String]) -> Scatter {
        let is_number = |&it: &usize| self.predictors[it].labels.is_empty();
        let asked = self.slopes.iter().find(|it| it.key == asked).map(|it| it.predictor).filter(is_number);
        let x = asked.or((0..self.at.len()).find(is_number)).unwrap_or(0);
        let split = (0..self.at.len()).find(|&it| it != x && (2..=6).contains(&self.predictors[it].labels.len()));
        let levels = split.map_or(Vec::new(), |it| self.predictors[it].levels());
        let observation = |(index, &row): (usize, &usize)| Observation {
            at: (
                self.predictors[x].values[index],
                self.response.values[index] / self.size.as_ref().map_or(1.0, |it| it.values[index].max(1e-300)),
            ),
            series: split.map_or(0, |it| levels.partition_point(|&level| level < self.predictors[it].values[index])),
            row,
        };
        let held: Vec<String> =
            (0..self.at.len()).filter(|&it| it != x && Some(it) != split).map(|it| self.setting(it)).collect();
        let place = |column: &Column| {
            columns.iter().position(|name| *name == column.name).filter(|_| self.size.is_none() && is_number(&x))
        };
        let y = self
            .size
            .as_ref()
            .map_or(self.response.name.clone(), |size| format!("{} / {}", self.response.name, size.name));
        let (own, noisy) = (self.clone(), self.clone());
        let noise: Noise =
            Box::new(move |truth, mean, random| noisy.law.draw(Interval::REAL, &noisy.arguments(truth, mean), random));
        Scatter {
            axes: [self.axis(x), y],
            held: listing(&held, "and"),
            points: self.rows.iter().enumerate().map(observation).collect(),
            seen,
            series: split
                .map_or(Vec::new(), |it| levels.iter().map(|&level| self.predictors[it].cell(level)).collect()),
            places: self.predictors[x].labels.to_vec(),
            range: self.law.support(),
            columns: place(&self.predictors[x]).zip(place(&self.response)).map(Into::into),
            is_whole: self.law.is_whole(),
            is_straight: !self.law.is_whole(),
            noise: Some(noise).filter(|_| self.law != Law::Bernoulli && self.size.is_none()),
            line: Box::new(move |truth, place, series| {
                let mut at = crate::math::replaced(&own.at, x, &[place]);
                split.into_iter().for_each(|split| at[split] = levels[series]);
                own.mean(truth, &at)
            }),
        }
    }
}

/// Whether a column's values could be outcomes of this kind.
fn could_be_outcome(column: &Column, law: Law, has_size: bool) -> bool {
    if law == Law::Bernoulli && !has_size {
        return column.is_yes_or_no() || column.levels().len() == 2;
    }
    let is_count = |value: &f64| value.is_nan() || (*value >= 0.0 && value.fract() == 0.0);
    match column.numbers() {
        Ok(numbers) => !law.is_whole() || numbers.iter().all(is_count),
        Err(_) => column.is_numeric(),
    }
}

/// As ticked, or else the only column that is left.
fn predictor_names(settings: &Settings, data: &Data) -> Result<Rc<[String]>> {
    if let Some(names) = settings.labels(&PREDICTORS).filter(|names| !names.concat().is_empty()) {
        return Ok(names);
    }
    match data.unpicked()[..] {
        [] => Err(PREDICTORS.error(NO_PREDICTOR)),
        [only] => Ok([only.name.clone()].into()),
        _ => Err(PREDICTORS.error("Tick one or more predictors.")),
    }
}

/// A round number near a predictor's mean, or its reference level.
fn usual_value(settings: &Settings, predictor: &Column) -> Result<f64> {
    if !predictor.labels.is_empty() {
        return Ok(coding::reference_first(settings, predictor)?[0]);
    }
    let (centre, scale) = predictor.centre_and_scale();
    Ok(write::round_to(centre, scale / 3.0))
}

fn design(settings: &Settings, data: &mut Data, law: Law, recipe: &mut Recipe) -> Result<Design> {
    let mut size = match law {
        Law::Poisson => data.size(&EXPOSURE, two_rates::EXPOSURES)?,
        Law::Bernoulli => data.size(&TRIALS, crate::model::Column::TRIALS.headers)?,
        _ => None,
    };
    // Of two columns, the outcome is the second, unless only the first can be one.
    let suits = |column: &&Column| could_be_outcome(column, law, size.is_some());
    let picked = data.pick(&RESPONSE, |all| if all.len() == 2 { all.iter().rposition(suits) } else { None })?;
    let mut response = if law == Law::Bernoulli && size.is_none() {
        let outcomes = coding::outcomes(settings, &picked)?;
        recipe.wording.outcome_labels = outcomes.labels;
        outcomes.column
    } else {
        recipe.wording.outcome_labels = picked.binary_labels();
        picked.as_numbers()?
    };
    let names = predictor_names(settings, data)?;
    data.settle(PREDICTORS.set(Value::Labels(names.clone())));
    let mut predictors = Vec::new();
    let mut first_days = Vec::new();
    for name in names.iter() {
        let predictor = coding::predictor(settings, data.named(&PREDICTORS, name)?)?;
        predictors.push(predictor.column);
        first_days.push(predictor.first_day);
    }
    let mut all: Vec<&mut Column> = predictors.iter_mut().chain(&mut size).chain([&mut response]).collect();
    let rows = Data::complete(&mut all, &mut recipe.wording)?;

    let expected = names.len() + usize::from(law == Law::Poisson && size.is_some());
    let chosen = settings.labels(&AT).filter(|values| values.len() == expected).unwrap_or_default();
    let mut at = Vec::new();
    for (index, predictor) in predictors.iter().enumerate() {
        let usual = usual_value(settings, predictor)?;
        at.push(chosen.get(index).and_then(|text| predictor.value_of(text)).unwrap_or(usual));
    }
    // Days are not the column's own values, so they go by another name.
    for (predictor, first_day) in predictors.iter_mut().zip(&first_days) {
        if first_day.is_some() {
            predictor.name += " in days";
        }
    }
    Ok(Design { law, outcome: picked.name, response, size, at, predictors, first_days, slopes: Vec::new(), rows })
}

/// With one number to predict a chance from, the value of it at which the log odds are 0.
fn add_ld50(recipe: &mut Recipe, design: &Design, is_centred: bool) {
    let ([slope], Law::Bernoulli) = (&design.slopes[..], design.law) else { return };
    if slope.level.is_some() || recipe.columns.iter().any(|column| column.name == "LD50") {
        return;
    }
    let intercept = if is_centred { "intercept" } else { "alpha" };
    recipe.lines.push(format!("LD50 = -{intercept} / {}", slope.key));
    recipe.name("LD50", &format!("{} at which the chance is one half", design.predictors[0].name));
}

/// The priors start from those of Gelman, Hill and Vehtari (2020, §9.5): 2.5 sds of the outcome for each sd of a predictor.
fn recipe(settings: &Settings, data: &mut Data, law: Law) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let mut design = design(settings, data, law, &mut recipe)?;
    let (name, is_centred) = (design.response.name.clone(), settings.is_on(&CENTRE));
    let (y, n) = (recipe.add(&design.response), design.size.as_ref().map(|it| recipe.add(it)));
    let [events, size] = [Some(&design.response), design.size.as_ref()]
        .map(|it| it.map_or(design.rows.len() as f64, |it| it.values.iter().sum()));
    let ((centre, scale), subject) = match law {
        Law::Bernoulli => {
            ((((events + 0.5) / (size - events + 0.5).max(0.5)).ln(), 1.0), format!("log odds of {name}"))
        }
        Law::Poisson => ((((events.max(0.0) + 0.5) / size.max(1e-15)).ln(), 1.0), format!("log rate of {name}")),
        _ => (design.response.centre_and_scale(), name.clone()),
    };
    let (mut terms, mut shifts, mut reach) = (String::new(), String::new(), 1.0);
    let units = Interval::spanning(
        design.predictors.iter().map(|it| if it.labels.is_empty() { it.centre_and_scale().1 } else { 0.5 }),
    );
    for (index, predictor) in design.predictors.iter().enumerate() {
        let levels =
            if predictor.labels.is_empty() { vec![f64::NAN; 2] } else { coding::reference_first(settings, predictor)? };
        if design.slopes.len() + levels.len() > MOST_SLOPES + 1 {
            return Err(PREDICTORS.error(format!(
                "With {}, there are more slopes than the limit of {MOST_SLOPES}.",
                quoted(&predictor.name)
            )));
        }
        for level in levels[1..].iter().map(|&it| Some(it).filter(|it| !it.is_nan())) {
            let marker = |level: f64| {
                Column::of_numbers(
                    &format!("{} {}", predictor.name, predictor.cell(level)),
                    predictor.values.iter().map(|&it| f64::from(it == level)),
                )
            };
            let column = level.map_or(predictor.clone(), marker);
            let (x, (mean, sd)) = (recipe.add(&column), column.centre_and_scale());
            let key = format!("beta_{x}");
            terms += &if is_centred { format!(" + {key} * ({x} - mean({x}))") } else { format!(" + {key} * {x}") };
            (shifts, reach) = (format!("{shifts} - {key} * mean({x})"), reach + (mean / sd).abs());
            let meaning = match level {
                Some(level) => format!("{subject}: {} against {}", predictor.cell(level), predictor.cell(levels[0])),
                None if design.first_days[index].is_some() => format!("change in {subject} for each day"),
                None => format!("change in {subject} for each unit of {}", predictor.name),
            };
            recipe.prior(&key, &meaning, Prior::weak_normal(0.0, 2.5 * scale / sd));
            recipe.wording.neutrals.push((key.clone(), 0.0, "It is above 0".into()));
            let origin = if is_centred { mean } else { 0.0 };
            design.slopes.push(Slope { key, predictor: index, level, values: column.values, origin });
        }
    }
    recipe.prior(
        "alpha",
        &if is_centred { format!("{subject} at the predictors’ means") } else { "intercept".into() },
        Prior::weak_normal(centre, 2.5 * scale * if is_centred { 1.0 } else { reach }),
    );
    recipe.priors.rotate_right(1);
    let (fitted, priors) = (design.clone(), recipe.priors.clone());
    recipe.wording.findings = Some(Box::new(move || fitted.findings(&priors)));
    let (outcome, link) = match (law, n) {
        (Law::Bernoulli, n) => (n.map_or("bernoulli(p)".into(), |n| format!("binomial({n}, p)")), "logit(p)"),
        (Law::Poisson, n) => (n.map_or("poisson(rate)".into(), |n| format!("poisson(rate * {n})")), "log(rate)"),
        _ => {
            recipe.prior("sigma", &format!("spread of {name} around the line"), weak_exponential(scale));
            (if law == Law::Student { format!("student_t({DF}, mu, sigma)") } else { "normal(mu, sigma)".into() }, "mu")
        }
    };
    recipe.lines = vec![format!("{y} ~ {outcome}"), format!("{link} = alpha{terms}")];
    recipe.lines.extend(is_centred.then(|| format!("intercept = alpha{shifts}")));
    recipe.name("intercept", &format!("{subject} where the predictors are 0"));
    add_ld50(&mut recipe, &design, is_centred);

    let wording = &mut recipe.wording;
    wording.focus = design
        .slopes
        .first()
        .ok_or_else(|| Error::new("column", "The predictor has the same label in every row."))?
        .key
        .clone();
    (wording.subject, wording.pictures) = (name.clone(), vec!["lines", "bands", "intervals"]);
    wording.design = design.predictors.iter().cloned().zip(design.at.clone()).collect();
    let exposure = design.size.as_ref().filter(|_| law == Law::Poisson).map(|it| {
        let chosen = settings.labels(&AT).and_then(|all| it.value_of(all.get(design.at.len())?)).filter(|&it| it > 0.0);
        (it.name.clone(), chosen.unwrap_or(write::round_significant(it.centre_and_scale().0, 1)))
    });
    wording.ends_in_size = exposure.is_some();
    wording.design.extend(design.size.clone().zip(exposure.as_ref().map(|it| it.1)));
    let all = (0..design.at.len())
        .map(|it| design.setting(it))
        .chain(exposure.iter().map(|it| format!("{} = {}", it.0, write::given(it.1))));
    let (own, words) =
        (design.clone(), format!("next {} at {}", design.outcome, listing(&all.collect::<Vec<_>>(), "and")));
    wording.outcome = Some((
        words,
        Box::new(move |_, truth| {
            (law, own.arguments(truth, own.mean(truth, &own.at) * exposure.as_ref().map_or(1.0, |it| it.1)))
        }),
    ));
    let (asked, columns): (_, Vec<String>) =
        (settings.text_of(&PARAMETER), data.frame.columns.iter().map(|it| it.name.clone()).collect());
    // On one axis, the slope for a finely divided unit would look like no effect.
    let is_mixed = units.high > 5.0 * units.low;
    wording.draw = Some(Box::new(move |text: &text::Text, picture| match picture {
        "lines" | "bands" => Some(Picture::Scatter(design.scatter(&asked, text.rows, &columns))),
        "intervals" if is_mixed && design.slopes.len() <= 9 => {
            Some(Picture::Marginals(design.slopes.iter().map(|it| text.place(&it.key)).collect()))
        }
        "intervals" => {
            let row =
                |it: &Slope| (text.place(&it.key), ForestRow::new(it.key["beta_".len()..].replace('_', " "), None));
            Some(Picture::Intervals(Intervals {
                axis: format!("Slope of {subject}"),
                rows: design.slopes.iter().map(row).collect(),
                pooled: None,
            }))
        }
        _ => None,
    }));
    Ok(recipe)
}
