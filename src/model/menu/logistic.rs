//! Successes whose log odds are a straight line in x: α + βx.

use super::binomial::Binomial;
use super::*;
use crate::bivariate::{self, Band, Joint, Prediction};
use crate::dist::{self, Kernel};
use crate::error::Result;
use crate::key::{Edit, Key, Kind, Settings};
use crate::math::sorted_distinct;
use crate::math::special::{inv_logit, softplus};
use crate::mcmc::Target;
use crate::model::solver::integrated::{self, Integral, Solution, prior_slope};
use crate::model::solver::one_parameter::split_at_estimate;
use crate::prior::NORMAL;
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::write::{brief, count_of, exact, given, round_to, tidy};

const MOST_ROWS: usize = 1000;

static X: Key = Key::new("x", "x", Kind::List(Rule::PLACE, 1, MOST_ROWS), "-0.86,-0.3,-0.05,0.73");
static SUCCESSES: Key = Key::new("successes", "successes", Kind::List(Rule::COUNT, 1, MOST_ROWS), "0,1,3,5");
static TRIALS: Key = Key::new("trials", "trials", Kind::List(Rule::COUNT, 1, MOST_ROWS), "5,5,5,5");
static PARAMETER: Key = Key::new(
    "parameter",
    "About",
    Kind::Choice(&[("intercept", "Intercept"), ("slope", "Slope"), ("ld50", "LD50")]),
    "slope",
);
static CENTRE: Key = Key::new("centre", "Intercept at the mean of x", Kind::Switch, "no");
static PREDICTOR: Key = Key::new("predictor", "Name of x", Kind::Text, "");
static AT: Key = Key::new("at", "At x", Kind::Number(Rule::PLACE), "0");

static INTERCEPT: Key = Key::new("prior", "Intercept", Kind::Prior, "normal(0,5)");

static SLOPE: Key = Key::new("prior2", "Slope", Kind::Prior, "normal(0,10)");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "logistic",
    label: "Dose and response",
    topic: "How does one thing depend on another?",
    priors: &[
        PriorSlot { key: &INTERCEPT, range: Interval::REAL, usual: &NORMAL },
        PriorSlot { key: &SLOPE, range: Interval::REAL, usual: &NORMAL },
    ],
    parameter: Some(&PARAMETER),
    constants: &[&X, &CENTRE],
    summaries: &[&SUCCESSES, &TRIALS],
    fitted: &[&INTERCEPT, &SLOPE, &CENTRE, &AT],
    predictor: Some(&PREDICTOR),
    entry: Entry::Table(&[&X, &SUCCESSES, &TRIALS]),
    part_of_whole: Some([&SUCCESSES, &TRIALS]),
    nouns: &[
        NounSlot::new(&binomial::TRIAL, "trial", Some(&TRIALS)),
        NounSlot::new(&binomial::SUCCESS, "success", Some(&SUCCESSES)),
        NounSlot::new(&binomial::FAILURE, "failure", None),
    ],
    future: &[&binomial::FUTURE, &AT],
    columns: &[
        Column::SUCCESSES,
        Column::TRIALS,
        Column::FREQUENCY,
        Column { required: true, ..Column::optional(Part::Other, "x", &["x", "dose"], Rule::PLACE) },
    ],
    gather,
    build,
    ..ModelDefinition::BARE
};

/// Rows with the same x are pooled.
fn gather(rows: &[Row]) -> Vec<Edit> {
    let xs = sorted_distinct(rows.iter().map(|row| row[Part::Other as usize]).collect());
    let mut successes = vec![0.0; xs.len()];
    let mut trials = vec![0.0; xs.len()];
    for &[value, size, frequency, x] in rows {
        let index = xs.partition_point(|&other| other < x);
        successes[index] += value * frequency;
        trials[index] += size * frequency;
    }
    vec![X.set(xs), SUCCESSES.set(successes), TRIALS.set(trials)]
}

fn build(settings: &Settings) -> Result<ModelRef> {
    let [xs, successes, trials] = settings.equally_long([&X, &SUCCESSES, &TRIALS])?;
    let mut rows = Vec::new();
    for (row, &x) in xs.iter().enumerate() {
        rows.push(Dose { x, counts: Binomial::checked(successes[row], trials[row], settings)? });
    }
    let mut model = Logistic { rows, origin: 0.0, at: settings.number(&AT), predictor: settings.text_of(&PREDICTOR) };
    if settings.is_on(&CENTRE) {
        (model.origin, _) = model.mean_and_sd_of_x();
    }
    Ok(Rc::new(model))
}

/// One x, with the trials there.
struct Dose {
    x: f64,
    counts: Binomial,
}

struct Logistic {
    rows: Vec<Dose>,
    /// The log odds are α + β (x − origin).
    origin: f64,
    /// The x at which to predict.
    at: f64,
    /// Empty for a dose.
    predictor: String,
}

impl Logistic {
    fn chance(&self, line: &[f64], x: f64) -> f64 {
        inv_logit(line[0] + line[1] * (x - self.origin))
    }

    fn with_ld50(&self, line: &[f64]) -> Vec<f64> {
        vec![line[0], line[1], if line[1] == 0.0 { self.origin } else { self.origin - line[0] / line[1] }]
    }

    /// Over the trials, or over the rows where there are none.
    fn mean_and_sd_of_x(&self) -> (f64, f64) {
        let trials = self.data().size();
        let first = self.rows[0].x;
        let share = |row: &Dose| if trials > 0.0 { row.counts.trials() / trials } else { 1.0 / self.rows.len() as f64 };
        let mean = first + self.rows.iter().map(|row| share(row) * (row.x - first)).sum::<f64>();
        let variance: f64 = self.rows.iter().map(|row| share(row) * (row.x - mean).powi(2)).sum();
        (tidy(mean), variance.sqrt())
    }

    /// The x values at which there are any successes, and any failures.
    fn reach(&self) -> [Option<Interval>; 2] {
        let of = |count: fn(&Binomial) -> f64| {
            let xs = self.rows.iter().filter(|row| count(&row.counts) > 0.0);
            xs.map(|row| Interval::new(row.x, row.x)).reduce(Interval::union)
        };
        [of(|counts| counts.successes), of(|counts| counts.failures)]
    }

    /// Without the binomial coefficients, for a line through `log_odds` at x = `origin`.
    fn ln_kernel(&self, origin: f64, log_odds: f64, slope: f64) -> f64 {
        let term = |Dose { x, counts }: &Dose| {
            let log_odds = log_odds + slope * (x - origin);
            -counts.successes * softplus(-log_odds) - counts.failures * softplus(log_odds)
        };
        self.rows.iter().map(term).sum()
    }
}

impl Described for Logistic {
    fn data_in_words(&self, words: &Words) -> String {
        let observed = || self.rows.iter().filter(|row| row.counts.trials() > 0.0);
        let successes = round_to(observed().map(|row| row.counts.successes).sum(), 0.01);
        format!(
            "{} {} at {}",
            if words.event.is_given { words.event.count(successes) + " in" } else { given(successes) + " of" },
            self.size_in_words(round_to(self.data().size(), 0.01), words),
            match &*self.predictor {
                "" => count_of(observed().count() as f64, "dose", "doses"),
                name => format!("{} of {name}", count_of(observed().count() as f64, "value", "values")),
            }
        )
    }

    fn size_in_words(&self, trials: f64, words: &Words) -> String {
        words.observation.count(trials)
    }

    fn outcome_in_words(&self, trials: f64, words: &Words) -> String {
        format!(
            "number of {} in {} at x = {}",
            words.event.many,
            words.observation.count_new(trials),
            brief(self.at, 6)
        )
    }

    fn observation_in_words(&self, value: f64, words: &Words) -> String {
        self.rows[0].counts.observation_in_words(value, words)
    }

    fn row_in_words(&self, row: usize) -> String {
        format!(" at x = {}", brief(self.rows[row].x, 6))
    }

    fn formulas(&self) -> [String; 2] {
        let x = match self.origin {
            0.0 => "x_i".into(),
            origin => format!("(x_i {} {})", if origin < 0.0 { "+" } else { "−" }, num(origin.abs())),
        };
        [
            format!("y_i ∼ Binomial(n_i, p_i) \\text{{, with }} logit(p_i) = α + β {x}"),
            "∏_i p_i^{y_i} (1 − p_i)^{n_i − y_i}".into(),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        let text = if self.origin == 0.0 {
            "y ~ binomial(n, p)\nlogit(p) = alpha + beta * x\nLD50 = - alpha / beta".into()
        } else {
            let origin = exact(self.origin);
            format!("y ~ binomial(n, p)\nlogit(p) = alpha + beta * (x - {origin})\nLD50 = {origin} - alpha / beta")
        };
        let columns = [("x", &X), ("y", &SUCCESSES), ("n", &TRIALS)].map(|(name, key)| listed(name, settings, key));
        Some(Statements::new(&text, columns.into(), &["alpha", "beta", "LD50"]))
    }

    fn code(&self) -> String {
        let term = |Dose { x, counts }: &Dose| {
            let [x, successes, trials] = [*x - self.origin, counts.successes, counts.trials()].map(literal);
            format!("{successes} * (x + y * {x}) - {trials} * softplus(x + y * {x})")
        };
        format!("({})", self.rows.iter().map(term).collect::<Vec<_>>().join(" +\n  "))
    }

    fn quantity_code(&self, quantity: usize) -> String {
        ["x", "y", &format!("{} - x / y", literal(self.origin))][quantity].into()
    }
}

impl Model for Logistic {
    fn parameters(&self) -> Vec<Quantity> {
        let intercept =
            if self.origin == 0.0 { "intercept".into() } else { format!("log odds at x = {}", brief(self.origin, 6)) };
        vec![
            Quantity::new("intercept", "α", &intercept, Interval::REAL),
            Quantity::new("slope", "β", "slope", Interval::REAL),
        ]
    }

    fn quantities(&self) -> Vec<Quantity> {
        [self.parameters(), vec![Quantity::new("ld50", "LD50", "the x at which half succeed", Interval::REAL)]].concat()
    }

    fn complete(&self, parameters: &[f64], _: &mut Random) -> Vec<f64> {
        self.with_ld50(parameters)
    }

    fn data(&self) -> Dataset {
        Dataset { rows: self.rows.iter().map(|row| row.counts.data()).collect() }
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        let rows = self.rows.iter().zip(&data.rows).map(|(row, &stats)| Dose { x: row.x, counts: Binomial::of(stats) });
        Rc::new(Self { rows: rows.collect(), predictor: self.predictor.clone(), ..*self })
    }

    fn edits(&self) -> Vec<Edit> {
        let column = |count: fn(&Binomial) -> f64| self.rows.iter().map(|row| count(&row.counts)).collect::<Vec<_>>();
        vec![SUCCESSES.set(column(|counts| counts.successes)), TRIALS.set(column(Binomial::trials))]
    }

    fn ln_likelihood(&self, line: &[f64]) -> f64 {
        let ln_coefficient = |counts: &Binomial| counts.ln_likelihood(0.5) + counts.trials() * std::f64::consts::LN_2;
        self.rows.iter().map(|row| ln_coefficient(&row.counts)).sum::<f64>()
            + self.ln_kernel(self.origin, line[0], line[1])
    }

    fn sampling(&self, truth: &[f64], row: usize, trials: f64) -> DistRef {
        Rc::new(dist::Binomial { trials, chance: self.chance(truth, self.rows[row].x) })
    }

    fn future_sampling(&self, truth: &[f64], trials: f64) -> DistRef {
        Rc::new(dist::Binomial { trials, chance: self.chance(truth, self.at) })
    }

    fn split(&self, all: SufficientStats, size: f64, random: &mut Random) -> SufficientStats {
        split_at_estimate(&self.rows[0].counts, all, size, random)
    }

    fn posterior(self: Rc<Self>, priors: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef> {
        let rows: Vec<[f64; 3]> =
            self.rows.iter().map(|Dose { x, counts }| [*x, counts.successes, counts.trials()]).collect();
        integrated::posterior(self.clone(), priors, |priors| {
            Ok(Solved {
                integrals: bivariate::Logistic::new(priors, &rows, self.origin, accuracy.slack())?,
                model: self,
            })
        })
    }

    fn origin(&self) -> f64 {
        self.origin
    }

    /// Within an sd of x, the log odds may well change by 10. A prior that the user stated stays where it was put.
    fn suited_to_data(&self, open: &dyn Fn(&Key) -> bool, _: Option<&[f64]>) -> Vec<Edit> {
        let (mean, sd) = self.mean_and_sd_of_x();
        let mut edits = vec![
            SLOPE.set(Prior::weak_normal(0.0, if sd > 0.0 { 10.0 / sd } else { 10.0 })),
            AT.set(round_to(mean, sd)),
        ];
        if open(&INTERCEPT) {
            edits.extend([INTERCEPT.set(Prior::weak_normal(0.0, 5.0)), CENTRE.set("yes")]);
        }
        edits
    }

    /// By Newton's method, about the mean of x. There is no maximum where a cut in x separates the outcomes.
    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        let [Some(successes), Some(failures)] = self.reach() else { return None };
        if successes.high <= failures.low || failures.high <= successes.low {
            return None;
        }
        let (origin, _) = self.mean_and_sd_of_x();
        // The log odds are a + b (x − origin).
        let mut a = 0.0;
        let mut b = 0.0;
        for _ in 0..100 {
            // The score (of a, of b) and the information matrix (aa, ab, bb).
            let [mut of_a, mut of_b, mut aa, mut ab, mut bb] = [0.0; 5];
            for Dose { x, counts } in &self.rows {
                let x = x - origin;
                let p = inv_logit(a + b * x);
                let q = inv_logit(-a - b * x);
                let residual = counts.successes * q - counts.failures * p;
                let weight = counts.trials() * p * q;
                of_a += residual;
                of_b += residual * x;
                aa += weight;
                ab += weight * x;
                bb += weight * x * x;
            }
            let determinant = aa * bb - ab * ab;
            let step = [(bb * of_a - ab * of_b) / determinant, (aa * of_b - ab * of_a) / determinant];
            if step[0] * of_a + step[1] * of_b < 1e-12 {
                // The delta method, from the quantity's derivatives by a and by b.
                let (value, by_a, by_b) = [
                    (a + b * (self.origin - origin), 1.0, self.origin - origin),
                    (b, 0.0, 1.0),
                    (origin - a / b, -1.0 / b, a / (b * b)),
                ][quantity];
                let variance = (by_a * by_a * bb - 2.0 * by_a * by_b * ab + by_b * by_b * aa) / determinant;
                return Estimate::finite(value, variance.sqrt());
            }
            // The step is halved until the likelihood does not fall.
            let height = self.ln_kernel(origin, a, b);
            let mut moved = (0..30).map(|halvings| 0.5_f64.powi(halvings)).map(|t| (a + t * step[0], b + t * step[1]));
            (a, b) = moved.find(|&(a, b)| self.ln_kernel(origin, a, b) >= height * (1.0 + 1e-12))?;
        }
        None
    }

    fn picture(&self, _: &str, words: &Words) -> Option<Picture> {
        let points =
            self.rows.iter().filter(|row| row.counts.trials() > 0.0).map(|row| (row.x, row.counts.data().mean()));
        Some(Picture::Curve {
            axes: [
                format!("x, {}", if self.predictor.is_empty() { "dose" } else { &self.predictor }),
                format!("Chance of {}", words.event.one),
            ],
            points: points.collect(),
            crossing: Some((0.5, "LD50".into())),
        })
    }
}

struct Solved {
    model: Rc<Logistic>,
    integrals: bivariate::Logistic,
}

impl Solution for Solved {
    fn joint(&self) -> &Joint {
        &self.integrals.joint
    }

    fn predictive(&self, trials: f64) -> Integral<Prediction> {
        self.integrals.predictive(self.model.at, trials)
    }

    fn derived(&self, _: usize) -> Integral<DistRef> {
        self.integrals.ld50()
    }

    fn complete(&self, line: [f64; 2], _: &mut Random) -> Vec<f64> {
        self.model.with_ld50(&line)
    }

    fn target(&self, priors: [Kernel; 2], _: bool) -> Option<Rc<dyn Target>> {
        let widths = [0, 1].map(|index| self.joint().marginal(index).spread());
        Some(Rc::new(LogisticTarget { model: self.model.clone(), priors, widths }))
    }

    fn fitted(&self, xs: &[f64], level: f64) -> Option<Vec<Band>> {
        self.integrals.band(xs, level).ok()
    }
}

struct LogisticTarget {
    model: Rc<Logistic>,
    priors: [Kernel; 2],
    widths: [f64; 2],
}

impl Target for LogisticTarget {
    fn ranges(&self) -> Vec<Interval> {
        vec![self.priors[0].support, self.priors[1].support]
    }

    fn ln_density(&self, line: &[f64]) -> f64 {
        (self.priors[0].ln_f)(line[0])
            + (self.priors[1].ln_f)(line[1])
            + self.model.ln_kernel(self.model.origin, line[0], line[1])
    }

    fn gradient(&self, line: &[f64]) -> Option<Vec<f64>> {
        let mut gradient = [0, 1].map(|index| prior_slope(&self.priors[index], line[index], self.widths[index]));
        for Dose { x, counts } in &self.model.rows {
            let residual = counts.successes - counts.trials() * self.model.chance(line, *x);
            gradient[0] += residual;
            gradient[1] += residual * (x - self.model.origin);
        }
        Some(gradient.into())
    }

    fn quantities(&self, line: &[f64]) -> Vec<f64> {
        self.model.with_ld50(line)
    }
}
