//! Where a regression's likelihood peaks, by Newton's method. The page's own priors must leave room for that.

use crate::math::cholesky::Cholesky;
use crate::math::special::{inv_logit, softplus};
use crate::math::{mean, sum_of_squares};
use crate::model::Estimate;
use std::rc::Rc;

/// A prior this many times wider than usual only keeps the search finite.
const LOOSENING: f64 = 1e5;

/// Where the likelihood has no maximum, a coefficient's standard error stays above this share of even that prior's sd.
const CLEAR_SHARE: f64 = 1.0 / 30.0;

const MOST_STEPS: usize = 100;
const MOST_HALVINGS: i32 = 40;

/// The most multiplications in one step. Past it, rows are skipped evenly, which only makes the standard errors larger.
const MOST_WORK: usize = 50_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Normal,
    Binomial,
    Poisson,
}

pub struct Coefficient {
    /// What it multiplies in each row, less `origin`.
    pub values: Rc<[f64]>,
    pub origin: f64,
    /// Of its usual prior, a normal.
    pub mean: f64,
    pub sd: f64,
}

pub struct Regression {
    pub family: Family,
    pub outcomes: Rc<[f64]>,
    /// The trials or the exposure of each row, where that is not 1.
    pub sizes: Option<Rc<[f64]>>,
    /// The intercept, and then the slopes.
    pub coefficients: Vec<Coefficient>,
}

/// One row's log likelihood at its value of the line, and the first two derivatives by that value.
struct Term {
    height: f64,
    score: f64,
    information: f64,
}

/// The log posterior at some coefficients, with its gradient and minus its Hessian.
struct Surface {
    height: f64,
    gradient: Vec<f64>,
    curvature: Vec<Vec<f64>>,
}

/// A search over some of the rows.
struct Search<'a> {
    regression: &'a Regression,
    rows: Vec<usize>,
    /// Of normal errors.
    variance: f64,
    /// The sd of each coefficient's prior.
    widths: Vec<f64>,
}

impl Regression {
    /// The maximum likelihood estimate of each coefficient from these rows. It is `None` where the likelihood has no
    /// clear maximum, as when a predictor separates the outcomes or repeats another. Such a slope keeps its usual
    /// prior while the others are estimated.
    pub fn estimates(&self, rows: &[usize]) -> Vec<Option<Estimate>> {
        let stride = (rows.len() * self.coefficients.len().pow(2)).div_ceil(MOST_WORK).max(1);
        let mut search = Search {
            regression: self,
            rows: rows.iter().copied().step_by(stride).collect(),
            variance: Some(sum_of_squares(&self.outcomes) / self.outcomes.len() as f64)
                .filter(|&variance| variance > 0.0)
                .unwrap_or(1.0),
            widths: self.coefficients.iter().map(|coefficient| LOOSENING * coefficient.sd).collect(),
        };
        let estimates = search.clear_estimates();
        let unclear_slopes: Vec<usize> = (1..estimates.len()).filter(|&slope| estimates[slope].is_none()).collect();
        if unclear_slopes.is_empty() {
            return estimates;
        }
        for slope in unclear_slopes {
            search.widths[slope] = self.coefficients[slope].sd;
        }
        search.clear_estimates()
    }

    /// Fills in the row's predictors, and gives the line's value there.
    fn line(&self, row: usize, point: &[f64], predictors: &mut [f64]) -> f64 {
        for (predictor, coefficient) in predictors.iter_mut().zip(&self.coefficients) {
            *predictor = coefficient.values[row] - coefficient.origin;
        }
        predictors.iter().zip(point).map(|(predictor, value)| predictor * value).sum()
    }
}

impl Search<'_> {
    fn clear_estimates(&self) -> Vec<Option<Estimate>> {
        let Some((peak, curvature)) = self.climb() else { return vec![None; self.widths.len()] };
        let error_scale = self.error_scale(&peak);
        let estimate = |index: usize| {
            let mut column = vec![0.0; peak.len()];
            column[index] = 1.0;
            curvature.solve(&mut column);
            let standard_error = column[index].sqrt();
            let is_loose = self.widths[index] > self.regression.coefficients[index].sd;
            let is_clear = is_loose && standard_error < CLEAR_SHARE * self.widths[index];
            is_clear.then_some(Estimate { value: peak[index], standard_error: error_scale * standard_error })
        };
        (0..peak.len()).map(estimate).collect()
    }

    /// The sd of normal errors, over that of the outcome. It counts one more residual of the outcome's own size,
    /// since a few rows that happen to lie on a line do not show that the errors are small.
    fn error_scale(&self, peak: &[f64]) -> f64 {
        if self.regression.family != Family::Normal {
            return 1.0;
        }
        let mut predictors = peak.to_vec();
        let residual = |&row: &usize| self.regression.outcomes[row] - self.regression.line(row, peak, &mut predictors);
        let squares: Vec<f64> = self.rows.iter().map(residual).map(|gap| gap * gap / self.variance).collect();
        let degrees_of_freedom = self.rows.len().saturating_sub(peak.len()) as f64;
        ((mean(&squares) * squares.len() as f64 + 1.0) / (degrees_of_freedom + 1.0)).sqrt()
    }

    /// The peak, and the curvature there. The log posterior is concave, so a short enough step always rises.
    fn climb(&self) -> Option<(Vec<f64>, Cholesky)> {
        let mut point: Vec<f64> = self.regression.coefficients.iter().map(|coefficient| coefficient.mean).collect();
        let mut here = self.surface(&point);
        for _ in 0..MOST_STEPS {
            let curvature = Cholesky::of(&here.curvature, 1e-12).ok()?;
            let mut step = here.gradient.clone();
            curvature.solve(&mut step);
            let gain: f64 = step.iter().zip(&here.gradient).map(|(step, slope)| step * slope).sum();
            let rise = |halvings: i32| {
                let length = 0.5_f64.powi(halvings);
                let moved: Vec<f64> = point.iter().zip(&step).map(|(value, step)| value + length * step).collect();
                let there = self.surface(&moved);
                (there.height > here.height).then_some((moved, there))
            };
            // Under separation the gains are tiny long before the loose prior takes hold.
            let higher = if gain > 1e-12 { (0..MOST_HALVINGS).find_map(rise) } else { None };
            match higher {
                Some(higher) => (point, here) = higher,
                None => return Some((point, curvature)),
            }
        }
        None
    }

    fn surface(&self, point: &[f64]) -> Surface {
        let count = point.len();
        let mut surface = Surface { height: 0.0, gradient: vec![0.0; count], curvature: vec![vec![0.0; count]; count] };
        for (index, coefficient) in self.regression.coefficients.iter().enumerate() {
            let precision = self.widths[index].powi(-2);
            let gap = point[index] - coefficient.mean;
            surface.height -= precision * gap * gap / 2.0;
            surface.gradient[index] = -precision * gap;
            surface.curvature[index][index] = precision;
        }
        let mut predictors = vec![0.0; count];
        for &row in &self.rows {
            let term = self.term(row, self.regression.line(row, point, &mut predictors));
            surface.height += term.height;
            for (index, &predictor) in predictors.iter().enumerate() {
                surface.gradient[index] += term.score * predictor;
                for (entry, other) in surface.curvature[index][..=index].iter_mut().zip(&predictors) {
                    *entry += term.information * predictor * other;
                }
            }
        }
        surface
    }

    fn term(&self, row: usize, line: f64) -> Term {
        let outcome = self.regression.outcomes[row];
        let size = self.regression.sizes.as_ref().map_or(1.0, |sizes| sizes[row]);
        match self.regression.family {
            Family::Normal => {
                let score = (outcome - line) / self.variance;
                Term { height: -score * (outcome - line) / 2.0, score, information: 1.0 / self.variance }
            }
            Family::Binomial => {
                let failures = size - outcome;
                let [chance, complement] = [inv_logit(line), inv_logit(-line)];
                Term {
                    height: -outcome * softplus(-line) - failures * softplus(line),
                    score: outcome * complement - failures * chance,
                    information: size * chance * complement,
                }
            }
            Family::Poisson => {
                let expected = size * line.exp();
                Term { height: outcome * line - expected, score: outcome - expected, information: expected }
            }
        }
    }
}
