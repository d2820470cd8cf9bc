//! The columns of a regression, and the mean that its coefficients give.

use super::*;
use crate::key::Frame;
use crate::language::notation;
use crate::math::special::inv_logit;
use crate::model::text::Wording;
use crate::text::write::round_to;

/// Keeps a rate, and its square, finite.
const LARGEST_LN_RATE: f64 = 200.0;

const NO_PREDICTOR: &str =
    "No column is left to be a predictor. For these data alone, choose a model of one unknown, or Many groups.";

/// A predictor's number, or its having one label.
#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    pub predictor: usize,
    pub level: Option<f64>,
}

impl Part {
    /// `at` has a value for each predictor.
    fn value(self, at: &[f64]) -> f64 {
        let value = at[self.predictor];
        self.level.map_or(value, |level| f64::from(value == level))
    }
}

/// One slope: of a part, or of the product of two.
#[derive(Clone)]
pub struct Slope {
    pub key: String,
    /// What it multiplies, as the text writes that.
    pub x: String,
    pub parts: Vec<Part>,
    /// What it multiplies in each row.
    pub values: Rc<[f64]>,
    pub mean: f64,
    pub sd: f64,
    /// The value at which α is the height of the line.
    pub origin: f64,
}

impl Slope {
    pub fn new(design: &Design, key: String, x: String, parts: Vec<Part>, column: Column) -> Self {
        let (mean, sd) = column.centre_and_scale();
        let origin = if design.is_centred { mean } else { 0.0 };
        Self { key, x, parts, values: column.values, mean, sd, origin }
    }

    /// What it multiplies, where the predictors have these values.
    pub fn at(&self, values: &[f64]) -> f64 {
        self.parts.iter().map(|part| part.value(values)).product()
    }

    /// As in "age × group B".
    pub fn in_words(&self) -> String {
        self.x.replace('_', " ").replace('*', "×")
    }
}

#[derive(Clone)]
pub struct Design {
    pub distribution: Distribution,
    /// The header of the response, whose own name may add the label that counts as 1.
    pub outcome: String,
    pub response: Column,
    /// Trials or exposure.
    pub size: Option<Column>,
    pub predictors: Vec<Column>,
    /// For each predictor: the date that is its 0, where it counts days.
    pub first_days: Vec<Option<String>>,
    /// For each predictor: whether it is the log or the standardised form of its column.
    pub is_reformed: Vec<bool>,
    pub grouping: Option<Grouping>,
    /// Whether α is the height of the line at the predictors' means, and not at 0.
    pub is_centred: bool,
    /// The pairs of predictors whose products have slopes too. A predictor may be paired with itself.
    pub products: Vec<[usize; 2]>,
    pub slopes: Vec<Slope>,
    /// A value of each predictor, to predict at and to hold it at, and then any group.
    pub at: Vec<f64>,
    /// The places of the complete rows in the scenario's data.
    pub rows: Vec<usize>,
}

impl Design {
    /// The complete rows of the chosen columns, with no slopes yet.
    pub fn picked(
        settings: &Settings,
        data: &mut Data,
        distribution: Distribution,
        wording: &mut Wording,
    ) -> Result<Self> {
        let mut size = match distribution {
            Distribution::Poisson => data.size(&EXPOSURE, two_rates::EXPOSURES)?,
            Distribution::Bernoulli => data.size(&TRIALS, definition::Column::TRIALS.headers)?,
            _ => None,
        };
        let by = settings.text_of(&GROUPS);
        let mut by = if by.is_empty() { None } else { Some(data.named(&GROUPS, &by)?) };
        if by.is_none() && !settings.picked(&VARYING).is_empty() {
            return Err(GROUPS.error("A slope can vary only between groups. Choose what the intercept varies by."));
        }
        // Of two columns, the outcome is the second, unless only the first can be one.
        let suits = |column: &&Column| could_be_outcome(column, distribution, size.is_some());
        let picked = data.pick(&RESPONSE, |all| if all.len() == 2 { all.iter().rposition(suits) } else { None })?;
        let mut response = if distribution == Distribution::Bernoulli && size.is_none() {
            let outcomes = coding::outcomes(settings, &picked)?;
            wording.outcome_labels = outcomes.labels;
            outcomes.column
        } else if distribution.is_of_categories() {
            picked.clone()
        } else {
            wording.outcome_labels = picked.binary_labels();
            picked.as_numbers()?
        };

        let entries = predictor_names(settings, data)?;
        data.settle(PREDICTORS.set(Value::Labels(entries.clone())));
        let is_column = |entry: &&String| {
            coding::product(&data.frame, entry).is_none() && !coding::is_intercept(&data.frame, entry)
        };
        let names: Vec<&String> = entries.iter().filter(is_column).collect();
        let products = products(&data.frame, &entries, &names)?;
        let mut predictors = Vec::new();
        let mut first_days = Vec::new();
        for name in &names {
            let predictor = coding::predictor(settings, data.named(&PREDICTORS, name)?)?;
            predictors.push(predictor.column);
            first_days.push(predictor.first_day);
        }
        let mut all: Vec<&mut Column> =
            predictors.iter_mut().chain(&mut size).chain(&mut by).chain([&mut response]).collect();
        let rows = Data::complete(&mut all, wording)?;
        let grouping = by.map(|column| Grouping::new(settings, data, &column, &names)).transpose()?;
        let mut is_reformed = Vec::new();
        for (predictor, first_day) in predictors.iter_mut().zip(&first_days) {
            let header = predictor.name.clone();
            // Days are not the column's own values, so they go by another name.
            if first_day.is_some() {
                predictor.name += " in days";
            }
            is_reformed.push(forms::apply(settings, &header, predictor, &rows)?.is_some());
        }
        if distribution.is_whole() && !forms::form_of(settings, &picked.name).is_empty() {
            return Err(
                TRANSFORM.error("An outcome that is counted has no other form. Linear regression takes its log.")
            );
        }
        wording.original = forms::apply(settings, &picked.name, &mut response, &rows)?;
        let outcome = if wording.original.is_some() { response.name.clone() } else { picked.name };

        // A group and an exposure to predict for come after the predictors' values.
        let has_exposure = distribution == Distribution::Poisson && size.is_some();
        let expected = names.len() + usize::from(grouping.is_some()) + usize::from(has_exposure);
        let chosen = settings.labels(&AT).filter(|values| values.len() == expected).unwrap_or_default();
        let mut at = Vec::new();
        for (index, predictor) in predictors.iter().enumerate() {
            let usual = usual_value(settings, predictor)?;
            at.push(chosen.get(index).and_then(|text| predictor.value_of(text)).unwrap_or(usual));
        }
        if let Some(groups) = grouping.as_ref().map(Grouping::choices) {
            let newcomer = (groups.labels.len() - 1) as f64;
            at.push(chosen.get(at.len()).and_then(|text| groups.value_of(text)).unwrap_or(newcomer));
        }
        let is_centred = settings.is_on(&CENTRE) && !predictors.is_empty();
        let slopes = Vec::new();
        Ok(Self {
            distribution,
            outcome,
            is_reformed,
            grouping,
            response,
            size,
            predictors,
            first_days,
            is_centred,
            products,
            slopes,
            at,
            rows,
        })
    }

    /// The predictors, and then any column of groups.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.predictors.iter().chain(self.grouping.as_ref().map(|grouping| &grouping.column))
    }

    /// The same, with the values that can be predicted at.
    pub fn choices(&self) -> Vec<Column> {
        self.predictors.iter().cloned().chain(self.grouping.as_ref().map(Grouping::choices)).collect()
    }

    /// The mean for one trial or one unit of exposure. The quantities start with α and the slopes.
    pub fn mean(&self, truth: &[f64], at: &[f64]) -> f64 {
        let varies = |slope: &&Slope| self.grouping.as_ref().is_some_and(|grouping| grouping.varies(slope));
        let mut of_group = self.grouping.iter().flat_map(|grouping| {
            let count = 1 + self.slopes.iter().filter(varies).count();
            grouping.coefficients(truth, at[self.predictors.len()] as usize, count)
        });
        let mut line = of_group.next().unwrap_or(truth[0]);
        for (slope, &shared) in self.slopes.iter().zip(&truth[1..]) {
            let beta = if varies(&slope) { of_group.next().unwrap_or(shared) } else { shared };
            line += beta * (slope.at(at) - slope.origin);
        }
        match self.distribution {
            Distribution::Bernoulli => inv_logit(line),
            Distribution::Poisson => line.min(LARGEST_LN_RATE).exp(),
            _ => line,
        }
    }

    /// Those of the outcome's distribution. Any σ follows the slopes.
    pub fn arguments(&self, truth: &[f64], mean: f64) -> Vec<f64> {
        let sigma = || truth[1 + self.slopes.len()];
        match self.distribution {
            Distribution::Normal => vec![mean, sigma()],
            Distribution::Student => vec![DF, mean, sigma()],
            _ => vec![mean],
        }
    }

    /// Of the outcome, on the scale of the link. Half an event is added, so that no logarithm is of 0.
    pub fn linked_centre_and_scale(&self) -> (f64, f64) {
        let events: f64 = self.response.values.iter().sum();
        let size = self.size.as_ref().map_or(self.rows.len() as f64, |size| size.values.iter().sum());
        match self.distribution {
            _ if self.distribution.is_of_categories() => (0.0, 1.0),
            Distribution::Bernoulli => {
                let odds = (events + 0.5) / (size - events + 0.5).max(0.5);
                (odds.ln(), 1.0)
            }
            Distribution::Poisson => {
                let rate = (events.max(0.0) + 0.5) / size.max(1e-15);
                (rate.ln(), 1.0)
            }
            _ => self.response.centre_and_scale(),
        }
    }

    pub fn linked_mean_in_words(&self) -> String {
        let name = &self.response.name;
        match self.distribution {
            _ if self.distribution.is_of_categories() => format!("log odds of {name}"),
            Distribution::Bernoulli => format!("log odds of {name}"),
            Distribution::Poisson => format!("log rate of {name}"),
            _ => name.clone(),
        }
    }

    /// What the line is the height of.
    pub fn mean_in_words(&self) -> String {
        let name = &self.response.name;
        match self.distribution {
            _ if self.distribution.is_of_categories() => format!("the chance of {name}"),
            Distribution::Bernoulli => format!("the chance of {name}"),
            Distribution::Poisson => format!("the rate of {name}"),
            _ => name.clone(),
        }
    }

    pub fn board(&self, varied: &[Varied]) -> Vec<String> {
        const MOST_TERMS: usize = 4;
        let own = |key: &str| varied.iter().find(|own| own.key == key).map(|own| notation::plain_line(&own.own));
        let term = |slope: &Slope| {
            let x = slope.in_words();
            let x = if self.is_centred && self.slopes.len() == 1 { format!("({x} − its mean)") } else { x };
            let beta = if self.slopes.len() == 1 { "β".into() } else { notation::symbol(&slope.key) };
            format!(" + {} × {x}", own(&slope.key).unwrap_or(beta))
        };
        let terms: String = self.slopes.iter().take(MOST_TERMS).map(term).collect();
        let more = if self.slopes.len() > MOST_TERMS { " + …" } else { "" };
        let line = format!("{} = {}{terms}{more}", self.linked_mean_in_words(), own("alpha").unwrap_or("α".into()));
        let mut lines = match self.distribution {
            Distribution::Normal => vec![line + " + error", "error ∼ Normal(0, σ)".into()],
            Distribution::Student => vec![line + " + error", format!("error ∼ t({DF}, 0, σ)")],
            _ => vec![line],
        };
        lines.extend(varied.iter().map(|own| notation::plain_line(&own.line)));
        if self.is_centred && self.slopes.len() > 1 {
            lines.push("Each term is measured from its mean.".into());
        }
        lines
    }

    /// A predictor and the value that it is held at, as in "dose = 3".
    pub fn setting(&self, predictor: usize) -> String {
        let column = &self.choices()[predictor];
        format!("{} = {}", column.name, column.cell(self.at[predictor]))
    }
}

/// Whether a column's values could be outcomes of this kind.
fn could_be_outcome(column: &Column, distribution: Distribution, has_size: bool) -> bool {
    if distribution == Distribution::Bernoulli && !has_size {
        return column.is_yes_or_no() || column.levels().len() == 2;
    }
    if distribution.is_of_categories() {
        return column.repeats() && (2..=Distribution::MOST_CATEGORIES).contains(&column.levels().len());
    }
    let is_count = |value: &f64| value.is_nan() || (*value >= 0.0 && value.fract() == 0.0);
    match column.numbers() {
        Ok(numbers) => !distribution.is_whole() || numbers.iter().all(is_count),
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

/// The entries such as "x:g", as places among the `names` of the predictors themselves.
fn products(frame: &Frame, entries: &[String], names: &[&String]) -> Result<Vec<[usize; 2]>> {
    let header = |name: &str| frame.column(name).map(|column| &column.name);
    let mut products: Vec<[usize; 2]> = Vec::new();
    for entry in entries {
        let Some(pair) = coding::product(frame, entry) else { continue };
        let place = |name: &str| {
            let lacking = || PREDICTORS.error(format!("{} needs {} as a predictor too.", quoted(entry), quoted(name)));
            names.iter().position(|other| header(other) == header(name)).ok_or_else(lacking)
        };
        let [first, second] = [place(pair[0])?, place(pair[1])?];
        if products.contains(&[first, second]) || products.contains(&[second, first]) {
            return Err(PREDICTORS.error(format!("{} is chosen twice.", quoted(entry))));
        }
        products.push([first, second]);
    }
    Ok(products)
}

/// A round number near a predictor's mean, or its reference level.
fn usual_value(settings: &Settings, predictor: &Column) -> Result<f64> {
    if !predictor.labels.is_empty() {
        return Ok(coding::reference_first(settings, predictor)?[0]);
    }
    let (centre, scale) = predictor.centre_and_scale();
    Ok(round_to(centre, scale / 3.0))
}
