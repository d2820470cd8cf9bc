//! The likelihood of binomial counts whose log odds are a straight line, and where its ridge lies.

use super::{Bell, Likelihood, Line, Section, X, Y};
use crate::math::Interval;
use crate::math::adaptive::Hints;
use crate::math::special::{inv_logit, ln_binomial, times_ln};

pub const INTERCEPT: usize = X;
pub const SLOPE: usize = Y;

/// Above this many trials the plain formula loses digits that matter.
const MANY_TRIALS: f64 = 1e4;
const MOST_ITERATIONS: usize = 60;
/// Newton's method can overshoot, so no step moves the log odds by more than about this.
const LONGEST_STEP: f64 = 4.0;
/// Log odds on the way across the cliff that separated data make.
const ACROSS_A_CLIFF: [f64; 5] = [-20.0, -4.0, 0.0, 4.0, 20.0];

#[derive(Clone, Copy)]
struct Row {
    x: f64,
    successes: f64,
    trials: f64,
}

impl Row {
    fn failures(&self) -> f64 {
        self.trials - self.successes
    }

    fn has_many_trials(&self) -> bool {
        self.trials > MANY_TRIALS
    }

    /// ln of pˢ qᶠ at the row's own proportion.
    fn ln_peak(&self) -> f64 {
        let term = |count: f64| times_ln(count, (count / self.trials).ln());
        term(self.successes) + term(self.failures())
    }

    /// ln of pˢ qᶠ less `ln_peak`, without cancellation near the peak.
    fn ln_from_peak(&self, log_odds: f64) -> f64 {
        // The count and the log odds of the rarer outcome.
        let is_success_rarer = self.successes < self.failures();
        let few = if is_success_rarer { self.successes } else { self.failures() };
        let t = if is_success_rarer { log_odds } else { -log_odds };
        let share = few / self.trials;
        let shift = t - (few / (self.trials - few)).ln();
        if shift.abs() < 30.0 {
            return few * shift - self.trials * (share * shift.exp_m1()).ln_1p();
        }
        few * t - self.trials * (t.max(0.0) + (-t.abs()).exp().ln_1p()) - self.ln_peak()
    }

    /// The part of its log likelihood that `Rows::ln_at` does not work out each time.
    fn ln_constant(&self) -> f64 {
        let failures = self.failures();
        let at_peak = ln_binomial(self.successes, failures, self.successes / self.trials, failures / self.trials);
        if self.has_many_trials() { at_peak } else { at_peak - self.ln_peak() }
    }
}

/// A row as a point of a weighted regression.
struct WorkingPoint {
    x: f64,
    weight: f64,
    response: f64,
}

impl WorkingPoint {
    /// Linearised about the last fit, or at first about the row's own log odds. The row gains `extra` trials, of which
    /// half are successes.
    fn new(row: &Row, extra: f64, last: Option<Fit>) -> Self {
        let successes = row.successes + extra / 2.0;
        let trials = row.trials + extra;
        let t = match last {
            Some(fit) => fit.at(row.x),
            None => ((successes + 0.5) / (trials - successes + 0.5)).ln(),
        };
        let weight = trials * (inv_logit(t) * inv_logit(-t)).max(1e-12);
        Self { x: row.x, weight, response: t + (successes - trials * inv_logit(t)) / weight }
    }
}

/// The normal approximation to the likelihood, in which the slope and the log odds at `centre` are independent.
#[derive(Clone, Copy, Default)]
struct Fit {
    centre: f64,
    /// The log odds at `centre`.
    level: f64,
    slope: f64,
    level_precision: f64,
    slope_precision: f64,
}

impl Fit {
    /// Iteratively reweighted least squares. One extra trial, shared among the rows and half a success, keeps
    /// the fit finite under separation.
    fn of(rows: &[Row]) -> Self {
        let mut fit = Self::default();
        if rows.is_empty() {
            return fit;
        }
        let extra = 1.0 / rows.len() as f64;
        for iteration in 0..MOST_ITERATIONS {
            let last = if iteration == 0 { None } else { Some(fit) };
            let points: Vec<WorkingPoint> = rows.iter().map(|row| WorkingPoint::new(row, extra, last)).collect();
            let target = Self::least_squares(&points);
            let level_step = target.level - fit.at(target.centre);
            let slope_step = target.slope - fit.slope;
            let sd_of_x = (target.slope_precision / target.level_precision).sqrt();
            let length = level_step.abs() + slope_step.abs() * sd_of_x;
            let damping = if iteration == 0 { 1.0 } else { (LONGEST_STEP / length).min(1.0) };
            let level = fit.at(target.centre) + damping * level_step;
            let slope = fit.slope + damping * slope_step;
            fit = Self { level, slope, ..target };
            let chi_squared =
                fit.level_precision * level_step * level_step + fit.slope_precision * slope_step * slope_step;
            if iteration > 0 && chi_squared < 1e-2 {
                break;
            }
        }
        fit
    }

    /// Where all the points share one x, the slope and its precision are 0.
    fn least_squares(points: &[WorkingPoint]) -> Self {
        let weighted_sum =
            |f: &dyn Fn(&WorkingPoint) -> f64| points.iter().map(|point| point.weight * f(point)).sum::<f64>();
        let level_precision = weighted_sum(&|_| 1.0);
        let centre = weighted_sum(&|point| point.x) / level_precision;
        let level = weighted_sum(&|point| point.response) / level_precision;
        let mut fit = Self { centre, level, slope: 0.0, level_precision, slope_precision: 0.0 };
        if Interval::spanning(points.iter().map(|point| point.x)).width() > 0.0 {
            fit.slope_precision = weighted_sum(&|point| (point.x - centre).powi(2));
            fit.slope = weighted_sum(&|point| (point.x - centre) * (point.response - level)) / fit.slope_precision;
        }
        fit
    }

    fn at(self, x: f64) -> f64 {
        self.level + self.slope * (x - self.centre)
    }
}

/// A quantity that is start + s · rate along a line.
#[derive(Clone, Copy)]
struct Linear {
    start: f64,
    rate: f64,
}

impl Linear {
    fn at(self, s: f64) -> f64 {
        self.start + s * self.rate
    }

    fn s_where(self, value: f64) -> f64 {
        (value - self.start) / self.rate
    }

    /// The likelihood of s, from a normal estimate of the quantity.
    fn bell(self, estimate: f64, precision: f64) -> Bell {
        let sharpness = self.rate.abs() * precision.sqrt();
        if sharpness == 0.0 { Bell::LEVEL } else { Bell::around(self.s_where(estimate), 1.0 / sharpness) }
    }
}

/// The `edges` of `Rows`, and whether it `is_pinned`.
fn separation(rows: &[Row]) -> (Vec<f64>, bool) {
    let span_of = |keeps: fn(&&Row) -> bool| {
        rows.iter().filter(keeps).map(|row| Interval::new(row.x, row.x)).reduce(Interval::union)
    };
    let between = |below: Interval, above: Interval| (vec![below.high, above.low], below.high == above.low);
    match (span_of(|row| row.successes > 0.0), span_of(|row| row.successes < row.trials)) {
        (Some(successes), Some(failures)) if successes.high <= failures.low => between(successes, failures),
        (Some(successes), Some(failures)) if failures.high <= successes.low => between(failures, successes),
        (Some(only), None) | (None, Some(only)) => (vec![only.low, only.high], false),
        _ => (Vec::new(), false),
    }
}

pub struct Rows {
    /// In ascending order of trials, with x measured from the pivot.
    rows: Vec<Row>,
    /// An edge, or else any x of the data.
    pivot: f64,
    /// The pivot less the origin.
    lever: f64,
    /// Under separation, the x at which the successes begin and the failures end, or the other way round.
    pub edges: Vec<f64>,
    /// Whether the two meet at the pivot, so that the ridge runs on for ever without widening.
    is_pinned: bool,
    ln_constant: f64,
    fit: Fit,
}

impl Rows {
    /// Each row is [x, successes, trials].
    pub fn new(given: &[[f64; 3]], origin: f64) -> Self {
        let mut rows: Vec<Row> = given.iter().map(|&[x, successes, trials]| Row { x, successes, trials }).collect();
        let (edges, is_pinned) = separation(&rows);
        rows.retain(|row| row.trials > 0.0);
        let pivot = edges.first().copied().or(rows.first().map(|row| row.x)).unwrap_or(origin);
        for row in &mut rows {
            row.x -= pivot;
        }
        rows.sort_by(|a, b| a.trials.total_cmp(&b.trials));
        let ln_constant = rows.iter().map(Row::ln_constant).sum();
        let fit = Fit::of(&rows);
        Self { rows, pivot, lever: pivot - origin, edges, is_pinned, ln_constant, fit }
    }

    fn log_odds_at_pivot(&self, [intercept, slope]: [f64; 2]) -> f64 {
        intercept + slope * self.lever
    }

    /// The log odds at x are t = `level` + `slope` · (x − pivot). A row with s successes in n trials adds
    /// s t − n max(t, 0) − n ln(1 + e^−|t|).
    fn ln_at(&self, level: f64, slope: f64) -> f64 {
        let mut total = 0.0;
        // Rows with as many trials share one logarithm, of this product. Each factor is at most 2.
        let mut product = 1.0_f64;
        let mut shared_trials = self.rows.first().map_or(0.0, |row| row.trials);
        for row in &self.rows {
            let log_odds = level + slope * row.x;
            if row.has_many_trials() {
                total += row.ln_from_peak(log_odds);
                continue;
            }
            if row.trials != shared_trials || product > 1e300 {
                total -= shared_trials * product.ln();
                product = 1.0;
                shared_trials = row.trials;
            }
            total += (row.successes - if log_odds > 0.0 { row.trials } else { 0.0 }) * log_odds;
            product *= 1.0 + (-log_odds.abs().min(50.0)).exp();
        }
        self.ln_constant + total - shared_trials * product.ln()
    }
}

impl Likelihood for Rows {
    fn ln_likelihood(&self, point: [f64; 2]) -> f64 {
        self.ln_at(self.log_odds_at_pivot(point), point[SLOPE])
    }

    fn along(&self, mut line: Line) -> Section<'_> {
        let mut level =
            Linear { start: self.log_odds_at_pivot(line.base), rate: self.log_odds_at_pivot(line.direction) };
        // A pinned ridge is too thin to resolve from far away, so the base slides to it.
        if self.is_pinned && level.start.abs() > 1e6 && level.rate != 0.0 {
            line.base = line.at(-level.start / level.rate);
            level.start = 0.0;
        }
        let slope = Linear { start: line.base[SLOPE], rate: line.direction[SLOPE] };
        let log_odds = |x: f64| Linear { start: level.start + slope.start * x, rate: level.rate + slope.rate * x };
        let fit = self.fit;
        let of_level = log_odds(fit.centre).bell(fit.level, fit.level_precision);
        let ridge = of_level.times(slope.bell(fit.slope, fit.slope_precision));
        let cliffs = self.edges.iter().map(|edge| log_odds(edge - self.pivot));
        let knots = cliffs.flat_map(|cliff| ACROSS_A_CLIFF.map(|t| cliff.s_where(t))).collect();
        let ln_f = Box::new(move |s: f64| self.ln_at(level.at(s), slope.at(s)));
        Section { line, ln_f, ridge, is_bell: false, knots }
    }

    fn hints(&self, axis: usize) -> Hints {
        let fit = self.fit;
        let slope_error = 1.0 / fit.slope_precision.sqrt();
        let bell = if axis == INTERCEPT {
            let level_error = 1.0 / fit.level_precision.sqrt();
            let error_from_slope = if slope_error.is_finite() { (fit.centre + self.lever) * slope_error } else { 0.0 };
            Bell::around(fit.at(-self.lever), level_error.hypot(error_from_slope))
        } else {
            Bell::around(fit.slope, slope_error)
        };
        Hints { breaks: bell.knots().into(), foci: Vec::new() }
    }

    fn terms(&self) -> usize {
        let cost_of_a_row = if self.rows.last().is_some_and(Row::has_many_trials) { 3 } else { 1 };
        self.rows.len() * cost_of_a_row
    }
}
