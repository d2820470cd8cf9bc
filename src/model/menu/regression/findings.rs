//! What the data alone say of a regression's coefficients.

use super::*;
use crate::math::sort;
use crate::model::solver::glm::{Coefficient, Family, Regression};
use crate::model::text::{Finding, PriorLine};
use crate::prior::NORMAL;

/// Of the intercept and the slopes, whose `priors` come first and in that order.
pub fn of_coefficients(design: &Design, priors: &[PriorLine]) -> Vec<Finding> {
    let regression = Regression {
        family: match design.distribution {
            Distribution::Bernoulli => Family::Binomial,
            Distribution::Poisson => Family::Poisson,
            _ => Family::Normal,
        },
        outcomes: design.response.values.clone(),
        sizes: design.size.as_ref().map(|size| size.values.clone()),
        coefficients: coefficients(design, priors),
    };
    let all_rows: Vec<usize> = (0..design.rows.len()).collect();
    let mut fits = vec![regression.estimates(&all_rows)];
    // A line with t errors may ignore the rows that lie far out along a predictor, and follow the rest.
    if design.distribution == Distribution::Student {
        fits.push(regression.estimates(&typical_rows(design)));
    }
    let named = fits.into_iter().flat_map(|estimates| estimates.into_iter().zip(priors));
    named.filter_map(|(estimate, line)| Some(Finding::new(&line.name, estimate?))).collect()
}

fn coefficients(design: &Design, priors: &[PriorLine]) -> Vec<Coefficient> {
    let coefficient = |values: Rc<[f64]>, origin: f64, line: &PriorLine| {
        let [mean, sd] = line.prior.of(&NORMAL)?;
        Some(Coefficient { values, origin, mean, sd })
    };
    let ones = vec![1.0; design.rows.len()].into();
    let mut coefficients = Vec::from_iter(coefficient(ones, 0.0, &priors[0]));
    for (slope, line) in design.slopes.iter().zip(&priors[1..]) {
        coefficients.extend(coefficient(slope.values.clone(), slope.origin, line));
    }
    coefficients
}

/// Those within Tukey's outer fences, three interquartile ranges beyond the quartiles, in every predictor.
fn typical_rows(design: &Design) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..design.rows.len()).collect();
    for slope in &design.slopes {
        let mut sorted = slope.values.to_vec();
        sort(&mut sorted);
        let quartiles = Interval::new(sorted[sorted.len() / 4], sorted[3 * sorted.len() / 4]);
        if quartiles.width() > 0.0 {
            rows.retain(|&row| quartiles.padded(3.0).contains(slope.values[row]));
        }
    }
    rows
}
