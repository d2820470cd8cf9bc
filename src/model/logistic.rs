//! Successes whose log odds are a straight line in x: α + βx.

use super::*;
use crate::dist::{Binomial, Kernel};
use crate::error::Result;
use crate::key::{Edit, Key, Kind, Settings};
use crate::math::adaptive::Hints;
use crate::math::sorted_distinct;
use crate::prior::NORMAL;
use crate::text::rule::Rule;
use crate::text::write::{brief, count_of, given};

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
static AT: Key = Key::new("at", "At x", Kind::Number(Rule::PLACE), "0");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "logistic",
    label: "Dose and response",
    priors: &[
        PriorSlot {
            key: &Key::new("prior", "Intercept", Kind::Prior, "normal(0,5)"),
            range: Interval::REAL,
            usual: &NORMAL,
        },
        PriorSlot {
            key: &Key::new("prior2", "Slope", Kind::Prior, "normal(0,10)"),
            range: Interval::REAL,
            usual: &NORMAL,
        },
    ],
    parameter: Some(&PARAMETER),
    constants: &[],
    summaries: &[&X, &SUCCESSES, &TRIALS],
    part_of_whole: Some([&SUCCESSES, &TRIALS]),
    values: None,
    future: &[&binomial::FUTURE, &AT],
    columns: &[
        Column::SUCCESSES,
        Column::TRIALS,
        Column::FREQUENCY,
        Column { required: true, ..Column::optional(Part::Other, "x", &["x", "dose"], Rule::PLACE) },
    ],
    gather,
    build,
};

/// Rows with the same x are pooled.
fn gather(rows: &[Row]) -> Vec<Edit> {
    let xs = sorted_distinct(rows.iter().map(|row| row[Part::Other as usize]).collect());
    let (mut successes, mut trials) = (vec![0.0; xs.len()], vec![0.0; xs.len()]);
    for &[value, size, frequency, x] in rows {
        let index = xs.partition_point(|&other| other < x);
        successes[index] += value * frequency;
        trials[index] += size * frequency;
    }
    vec![X.set(xs), SUCCESSES.set(successes), TRIALS.set(trials)]
}

fn build(settings: &Settings) -> Result<Rc<dyn Model>> {
    let [xs, successes, trials] = settings.equally_long([&X, &SUCCESSES, &TRIALS])?;
    (0..xs.len()).try_for_each(|row| binomial::checked(successes[row], trials[row]).map(drop))?;
    let rows = (0..xs.len()).map(|row| [xs[row], successes[row], trials[row]]).collect();
    let focus = PARAMETER.options().iter().position(|option| settings.is(&PARAMETER, option.0)).unwrap_or(1);
    Ok(Rc::new(Logistic { rows, focus, at: settings.number(&AT) }))
}

struct Logistic {
    /// (x, successes, trials).
    rows: Vec<[f64; 3]>,
    focus: usize,
    at: f64,
}

fn chance(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Logistic {
    fn total(&self, part: usize) -> f64 {
        self.rows.iter().map(|row| row[part]).sum()
    }

    /// The x values at which there are any successes, and any failures.
    fn reach(&self) -> [Option<Interval>; 2] {
        let of = |has: fn(&&[f64; 3]) -> bool| {
            self.rows.iter().filter(has).map(|row| Interval::new(row[0], row[0])).reduce(Interval::union)
        };
        [of(|row| row[1] > 0.0), of(|row| row[1] < row[2])]
    }
}

impl Model for Logistic {
    fn parameter(&self) -> Parameter {
        self.quantities().swap_remove(self.focus).1
    }

    fn has_data(&self) -> bool {
        self.total(2) > 0.0
    }

    fn data_in_words(&self) -> String {
        format!(
            "{} of {} at {}",
            given(self.total(1)),
            count_of(self.total(2), "trial", "trials"),
            count_of(self.rows.len() as f64, "dose", "doses")
        )
    }

    fn outcome_in_words(&self, trials: f64) -> String {
        format!("number of successes in {} at x = {}", count_of(trials, "new trial", "new trials"), brief(self.at, 6))
    }

    fn formulas(&self) -> [String; 2] {
        [
            "y_i ∼ Binomial(n_i, p_i) \\text{, with }  logit(p_i) = θ_1 + θ_2 x_i".into(),
            "∏_i p_i^{y_i} (1 − p_i)^{n_i − y_i}".into(),
        ]
    }

    fn code(&self) -> String {
        let term = |row: &[f64; 3]| {
            let [x, successes, trials] = row.map(literal);
            format!("{successes} * (x + y * {x}) - {trials} * softplus(x + y * {x})")
        };
        format!("({})", self.rows.iter().map(term).collect::<Vec<_>>().join(" +\n  "))
    }

    fn unknowns(self: Rc<Self>) -> Unknowns {
        Unknowns::Many(self)
    }
}

impl Sampled for Logistic {
    fn quantities(&self) -> Vec<(String, Parameter)> {
        let named =
            [("intercept", "α", "intercept"), ("slope", "β", "slope"), ("ld50", "LD50", "the x at which half succeed")];
        named.map(|(key, symbol, name)| (key.to_owned(), Parameter::new(symbol, name, Interval::REAL))).into()
    }

    fn focus(&self) -> usize {
        self.focus
    }

    fn focus_code(&self) -> String {
        ["x", "y", "-x / y"][self.focus].into()
    }

    fn has_forms(&self) -> bool {
        false
    }

    fn target(self: Rc<Self>, priors: [Kernel; 2], _: bool) -> Rc<dyn Target> {
        Rc::new(Posterior { widths: self.guess().map(|guess| guess.1), model: self, priors })
    }

    fn guess(&self) -> [(f64, f64); 2] {
        let xs = Interval::spanning(self.rows.iter().map(|row| row[0]));
        [(0.0, 1.0), (0.0, 1.0 / xs.low.abs().max(xs.high.abs()).max(1e-15))]
    }

    fn complete(&self, intercept: f64, slope: f64, _: &mut Random) -> Vec<f64> {
        vec![intercept, slope, -intercept / slope]
    }

    /// The likelihood stays level wherever a steeper or higher line fits as well: where the data are separated.
    fn envelope(&self, index: usize, other_is_proper: bool) -> Kernel {
        let ([successes, failures], width) = (self.reach(), self.guess()[index].1);
        // With a proper intercept, a steep line must pass through x = 0.
        let fits = |low: Option<Interval>, high: Option<Interval>| {
            let (top, bottom) = (low.map_or(f64::MIN, |it| it.high), high.map_or(f64::MAX, |it| it.low));
            top <= bottom && (!other_is_proper || (top <= 0.0 && bottom >= 0.0))
        };
        let is_level = if index == 0 {
            [successes.is_none(), failures.is_none()]
        } else {
            [fits(successes, failures), fits(failures, successes)]
        };
        let ln_f = move |x: f64| if is_level[usize::from(x > 0.0)] { 0.0 } else { -(x / width).abs() };
        Kernel { ln_f: Rc::new(ln_f), support: Interval::REAL, hints: Hints::hump(0.0, width) }
    }

    /// LD50 divides by the slope, so it has no mean while a slope of 0 is possible.
    fn moments_of_rest(&self, slope: &Kernel) -> usize {
        if slope.support.contains(0.0) && (slope.ln_f)(0.0) > f64::NEG_INFINITY { 0 } else { 2 }
    }

    fn sampling(&self, quantities: &[f64], trials: f64) -> DistRef {
        Rc::new(Binomial { trials, chance: self.expected(quantities, self.at) })
    }

    fn observed(&self) -> Observed {
        let points = self.rows.iter().filter(|row| row[2] > 0.0).map(|row| (row[0], row[1] / row[2], 0.0));
        Observed { axes: ["x, dose", "Chance of success"], points: points.collect(), is_curve: true }
    }

    fn expected(&self, quantities: &[f64], x: f64) -> f64 {
        chance(quantities[0] + quantities[1] * x)
    }
}

struct Posterior {
    model: Rc<Logistic>,
    priors: [Kernel; 2],
    widths: [f64; 2],
}

impl Target for Posterior {
    fn ranges(&self) -> Vec<Interval> {
        vec![self.priors[0].support, self.priors[1].support]
    }

    fn ln_density(&self, at: &[f64]) -> f64 {
        let mut total = (self.priors[0].ln_f)(at[0]) + (self.priors[1].ln_f)(at[1]);
        // Rows with as many trials share one logarithm. Each factor is at most 2, so a thousand cannot overflow.
        let rows = self.model.rows.as_slice();
        let (mut product, mut power) = (1.0_f64, rows[0][2]);
        for &[x, successes, trials] in rows {
            if trials != power {
                (total, product, power) = (total - power * product.ln(), 1.0, trials);
            }
            let log_odds = at[0] + at[1] * x;
            total += (successes - if log_odds > 0.0 { trials } else { 0.0 }) * log_odds;
            product *= 1.0 + (-log_odds.abs()).exp();
        }
        total - power * product.ln()
    }

    fn gradient(&self, at: &[f64], gradient: &mut [f64]) -> bool {
        (0..2).for_each(|index| gradient[index] = prior_slope(&self.priors[index], at[index], self.widths[index]));
        for &[x, successes, trials] in &self.model.rows {
            let surprise = successes - trials * chance(at[0] + at[1] * x);
            gradient[0] += surprise;
            gradient[1] += surprise * x;
        }
        true
    }

    fn report(&self, at: &[f64], quantities: &mut Vec<f64>) {
        quantities.push(at[0]);
        quantities.push(at[1]);
        quantities.push(if at[1] == 0.0 { 0.0 } else { -at[0] / at[1] });
    }
}
