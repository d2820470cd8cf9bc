//! The likelihood of binomial counts whose log odds are a straight line, and where its ridge lies.

use super::{Bell, Likelihood, Line, Section};
use crate::math::Interval;
use crate::math::adaptive::Hints;
use crate::math::special::inv_logit;
use crate::math::special::{ln_binomial, times_ln};

/// Above this many trials the plain formula loses digits that matter.
const MANY_TRIALS: f64 = 1e4;

struct Row {
    /// Measured from the pivot.
    x: f64,
    successes: f64,
    trials: f64,
}

impl Row {
    /// ln of pˢ qᶠ at the row's own proportion.
    fn ln_peak(&self) -> f64 {
        [self.successes, self.trials - self.successes].map(|it| times_ln(it, (it / self.trials).ln())).iter().sum()
    }

    /// ln of pˢ qᶠ less `ln_peak`, without cancellation near the peak.
    fn ln_from_peak(&self, log_odds: f64) -> f64 {
        let failures = self.trials - self.successes;
        let (few, sign) = if self.successes < failures { (self.successes, 1.0) } else { (failures, -1.0) };
        let (t, share) = (sign * log_odds, few / self.trials);
        let shift = t - (few / (self.trials - few)).ln();
        if shift.abs() < 30.0 {
            return few * shift - self.trials * (share * shift.exp_m1()).ln_1p();
        }
        few * t - self.trials * (t.max(0.0) + (-t.abs()).exp().ln_1p()) - self.ln_peak()
    }
}

/// The normal approximation to the likelihood, in which the slope and the log odds at `centre` are independent.
#[derive(Clone, Copy, Default)]
struct Fit {
    centre: f64,
    level: f64,
    slope: f64,
    precisions: [f64; 2],
}

impl Fit {
    /// Iteratively reweighted least squares. One extra trial, shared among the rows and half a success, keeps
    /// the fit finite under separation.
    fn of(rows: &[Row]) -> Self {
        let (mut fit, extra) = (Self::default(), 1.0 / rows.len() as f64);
        let reach = Interval::spanning(rows.iter().map(|row| row.x)).width();
        for step in 0..if rows.is_empty() { 0 } else { 60 } {
            let working = |row: &Row| {
                let (successes, trials) = (row.successes + extra / 2.0, row.trials + extra);
                let t = if step == 0 { ((successes + 0.5) / (trials - successes + 0.5)).ln() } else { fit.at(row.x) };
                let weight = trials * (inv_logit(t) * inv_logit(-t)).max(1e-12);
                [row.x, weight, t + (successes - trials * inv_logit(t)) / weight]
            };
            let points: Vec<[f64; 3]> = rows.iter().map(working).collect();
            let sum = |f: &dyn Fn(f64, f64) -> f64| points.iter().map(|&[x, weight, z]| weight * f(x, z)).sum::<f64>();
            let total = sum(&|_, _| 1.0);
            let (centre, level) = (sum(&|x, _| x) / total, sum(&|_, z| z) / total);
            let squares = if reach > 0.0 { sum(&|x, _| (x - centre).powi(2)) } else { 0.0 };
            let slope = if reach > 0.0 { sum(&|x, z| (x - centre) * (z - level)) / squares } else { 0.0 };
            let (rise, turn) = (level - fit.at(centre), slope - fit.slope);
            // Newton's method can overshoot, so no step moves the log odds far.
            let kept =
                if step == 0 { 1.0 } else { (4.0 / (rise.abs() + turn.abs() * (squares / total).sqrt())).min(1.0) };
            let (level, slope) = (fit.at(centre) + kept * rise, fit.slope + kept * turn);
            fit = Self { centre, level, slope, precisions: [total, squares] };
            if step > 0 && total * rise * rise + squares * turn * turn < 1e-2 {
                break;
            }
        }
        fit
    }

    fn at(self, x: f64) -> f64 {
        self.level + self.slope * (x - self.centre)
    }
}

pub struct Rows {
    /// In ascending order of trials.
    rows: Vec<Row>,
    /// The pivot less the origin. The pivot is an edge, or else any x of the data.
    lever: f64,
    /// Under separation, the x at which the successes begin and the failures end, or the other way round.
    pub edges: Vec<f64>,
    /// Whether the two meet at the pivot, so that the ridge runs on for ever without widening.
    is_pinned: bool,
    ln_constant: f64,
    fit: Fit,
    pivot: f64,
}

impl Rows {
    pub fn new(given: &[[f64; 3]], origin: f64) -> Self {
        let reach = |has: fn(&&[f64; 3]) -> bool| {
            given.iter().filter(has).map(|row| Interval::new(row[0], row[0])).reduce(Interval::union)
        };
        let (edges, is_pinned) = match (reach(|row| row[1] > 0.0), reach(|row| row[1] < row[2])) {
            (Some(a), Some(b)) if a.high <= b.low => (vec![a.high, b.low], a.high == b.low),
            (Some(a), Some(b)) if b.high <= a.low => (vec![b.high, a.low], b.high == a.low),
            (Some(only), None) | (None, Some(only)) => (vec![only.low, only.high], false),
            _ => (Vec::new(), false),
        };
        let observed = || given.iter().filter(|row| row[2] > 0.0);
        let pivot = edges.first().copied().or(observed().next().map(|row| row[0])).unwrap_or(origin);
        let mut rows: Vec<Row> =
            observed().map(|&[x, successes, trials]| Row { x: x - pivot, successes, trials }).collect();
        rows.sort_by(|a, b| a.trials.total_cmp(&b.trials));
        let constant = |row: &Row| {
            let (s, f) = (row.successes, row.trials - row.successes);
            ln_binomial(s, f, s / row.trials, f / row.trials)
                - if row.trials > MANY_TRIALS { 0.0 } else { row.ln_peak() }
        };
        let (ln_constant, fit) = (rows.iter().map(constant).sum(), Fit::of(&rows));
        Self { rows, lever: pivot - origin, edges, is_pinned, ln_constant, fit, pivot }
    }

    /// The log odds at x are `level` + `slope` · (x − pivot).
    fn ln_at(&self, level: f64, slope: f64) -> f64 {
        // Rows with as many trials share one logarithm. Each factor is at most 2.
        let (mut total, mut product, mut power) = (0.0, 1.0_f64, self.rows.first().map_or(0.0, |row| row.trials));
        for row in &self.rows {
            let log_odds = level + slope * row.x;
            if row.trials > MANY_TRIALS {
                total += row.ln_from_peak(log_odds);
                continue;
            }
            if row.trials != power || product > 1e300 {
                (total, product, power) = (total - power * product.ln(), 1.0, row.trials);
            }
            total += (row.successes - if log_odds > 0.0 { row.trials } else { 0.0 }) * log_odds;
            product *= 1.0 + (-log_odds.abs().min(50.0)).exp();
        }
        self.ln_constant + total - power * product.ln()
    }
}

impl Likelihood for Rows {
    fn ln_likelihood(&self, [intercept, slope]: [f64; 2]) -> f64 {
        self.ln_at(intercept + slope * self.lever, slope)
    }

    fn along(&self, mut line: Line) -> Section<'_> {
        let [mut level, rise] = [line.base, line.direction].map(|[intercept, slope]| intercept + slope * self.lever);
        if self.is_pinned && level.abs() > 1e6 && rise != 0.0 {
            (line.base, level) = (line.at(-level / rise), 0.0);
        }
        let (slope, turn, fit) = (line.base[1], line.direction[1], self.fit);
        // The log odds at x are start + s · rate.
        let at = |x: f64| (level + slope * x, rise + turn * x);
        let bell = |(start, rate): (f64, f64), best: f64, precision: f64| match rate.abs() * precision.sqrt() {
            0.0 => Bell::LEVEL,
            sharpness => Bell { centre: (best - start) / rate, width: 1.0 / sharpness, ln_height: 0.0 },
        };
        let ridge =
            bell(at(fit.centre), fit.level, fit.precisions[0]).times(bell((slope, turn), fit.slope, fit.precisions[1]));
        let cliffs = self.edges.iter().map(|edge| at(edge - self.pivot));
        let knots =
            cliffs.flat_map(|(start, rate)| [-20.0, -4.0, 0.0, 4.0, 20.0].map(|t| (t - start) / rate)).collect();
        let ln_f = Box::new(move |s: f64| self.ln_at(level + s * rise, slope + s * turn));
        Section { line, ln_f, ridge, is_bell: false, knots }
    }

    fn hints(&self, axis: usize) -> Hints {
        let [of_level, of_slope] = self.fit.precisions.map(|precision| 1.0 / precision.sqrt());
        let arm = if of_slope.is_finite() { (self.fit.centre + self.lever) * of_slope } else { 0.0 };
        let (centre, width) = [(self.fit.at(-self.lever), of_level.hypot(arm)), (self.fit.slope, of_slope)][axis];
        Hints { breaks: Bell { centre, width, ln_height: 0.0 }.knots().into(), foci: Vec::new() }
    }

    fn terms(&self) -> usize {
        self.rows.len() * if self.rows.last().is_some_and(|row| row.trials > MANY_TRIALS) { 3 } else { 1 }
    }
}
