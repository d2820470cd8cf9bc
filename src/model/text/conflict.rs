//! Which of a text's priors the data disagree with.
//!
//! Draws cannot tell: under a prior that is firm and wrong, the posterior is that prior again. So the peak of the
//! posterior is found twice, with the priors and with flat ones.

use super::Text;
use crate::dist::{Dist, DistRef};
use crate::language::fit::{Fit, Peak};
use crate::model::{LEAST_EXPECTED, Model};
use crate::prior::{FLAT, Prior};

/// The most priors that are made flat one at a time, where the posterior has no peak with all of them so.
const MOST_ALONE: usize = 8;

/// An unknown with a proper prior of its own.
struct Unknown {
    quantity: usize,
    coordinate: usize,
    prior: DistRef,
    /// Of the posterior.
    median: f64,
}

impl Unknown {
    /// The likelihood lies in the prior's tail, and the prior moves the answer by more than a standard error.
    fn is_pulled(&self, with_priors: &Peak, without: &Peak) -> Option<bool> {
        let likeliest = without.interval(self.coordinate, 0.0)?.low;
        let is_surprised = self.prior.probability(without.interval(self.coordinate, 1.96)?).value() < LEAST_EXPECTED
            && !self.prior.equal_tailed(0.8).contains(likeliest);
        // The median of a scale lies well above its peak under any prior, so a scale goes by its peak.
        let answer = if without.is_unbounded(self.coordinate) {
            self.median
        } else {
            with_priors.interval(self.coordinate, 0.0)?.low
        };
        Some(is_surprised && !without.interval(self.coordinate, 1.0)?.contains(answer))
    }

    /// Where there is no peak to go by: the data have dragged the posterior to where the prior has next to no density.
    fn is_dragged(&self) -> bool {
        let prior: &dyn Dist = &*self.prior;
        // Beside a pole, as in gamma(0.1, 1), all density is small. So it must be in a tail too.
        let is_in_a_tail = !prior.equal_tailed(1.0 - 2.0 * LEAST_EXPECTED).contains(self.median);
        is_in_a_tail && prior.ln_density(self.median) - prior.ln_density(prior.median()) < LEAST_EXPECTED.ln()
    }
}

impl Text {
    /// The place of a quantity whose prior the data disagree with.
    pub fn conflict(&self, fit: &Fit) -> Option<usize> {
        if self.rows == 0 || fit.is_rough() {
            return None;
        }
        let outputs = fit.graph.outputs_of_coordinates();
        let draws = fit.few_rows();
        let median = |&output: &usize| {
            let mut values: Vec<f64> = draws.iter().map(|draw| draw[output]).collect();
            *values.select_nth_unstable_by(draws.len() / 2, f64::total_cmp).1
        };
        let medians: Vec<f64> = outputs.iter().map(median).collect();
        let mut unknowns = Vec::new();
        for (coordinate, &quantity) in outputs.iter().enumerate() {
            if let Some(prior) = self.continuous_prior_of(quantity) {
                unknowns.push(Unknown { quantity, coordinate, prior, median: medians[coordinate] });
            }
        }
        let peak_without = |freed: &[Unknown]| Peak::near(self.with_flat_priors(freed)?.graph().clone(), &medians);
        let with_priors = Peak::near(fit.graph.clone(), &medians);
        let without_any = peak_without(&unknowns);
        let conflicts = |(place, unknown): &(usize, &Unknown)| {
            let needs_own = without_any.is_none() && *place < MOST_ALONE;
            let without_own = needs_own.then(|| peak_without(std::slice::from_ref(*unknown))).flatten();
            let peaks = with_priors.as_ref().zip(without_any.as_ref().or(without_own.as_ref()));
            let is_pulled = peaks.and_then(|(with_priors, without)| unknown.is_pulled(with_priors, without));
            is_pulled.unwrap_or_else(|| unknown.is_dragged())
        };
        unknowns.iter().enumerate().find(conflicts).map(|(_, unknown)| unknown.quantity)
    }

    /// Of an unknown that is one number, and whose prior depends on no other.
    fn continuous_prior_of(&self, quantity: usize) -> Option<DistRef> {
        let variable = &self.program().variables[self.whole.outputs[quantity].variable];
        if !variable.levels.is_empty() || variable.prior().is_none() || !variable.is_needed {
            return None;
        }
        Some(self.prior_of(quantity)?.dist).filter(|prior| !prior.is_discrete())
    }

    fn with_flat_priors(&self, unknowns: &[Unknown]) -> Option<Self> {
        let variables: Vec<usize> =
            unknowns.iter().map(|unknown| self.whole.outputs[unknown.quantity].variable).collect();
        self.with_prior_on(&variables, &Prior::named(&FLAT, &[])).ok()
    }
}
