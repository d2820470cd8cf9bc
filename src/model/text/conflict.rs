//! Which of a text's priors the data disagree with.
//!
//! Draws cannot tell: under a prior that is firm and wrong, the posterior is that prior again. So the peak of the
//! posterior is found twice, with the priors and with the doubtful ones made flat.

use super::Text;
use crate::dist::{Dist, DistRef};
use crate::language::fit::{Fit, Peak};
use crate::math::{Interval, sort};
use crate::model::{LEAST_EXPECTED, Model};
use crate::prior::{FLAT, Prior};

/// The most draws that a median and a width are read from.
const MOST_DRAWS: usize = 1000;

/// An unknown with a proper prior of its own.
struct Unknown {
    quantity: usize,
    coordinate: usize,
    prior: DistRef,
    /// Of the posterior.
    median: f64,
    spread: f64,
}

impl Unknown {
    /// A prior that is much wider than the posterior, and has it well inside, can have pulled it nowhere.
    fn is_doubtful(&self) -> bool {
        self.spread > 0.5 * self.prior.spread() || !self.prior.equal_tailed(0.95).contains(self.median)
    }

    /// The prior gives next to nothing to where the likelihood is, and moves the peak by more than a standard error.
    fn is_pulled(&self, with_priors: &Peak, without: &Peak) -> Option<bool> {
        let is_surprised = self.prior.probability(without.interval(self.coordinate, 1.96)?).value() < LEAST_EXPECTED;
        let peak = with_priors.interval(self.coordinate, 0.0)?.low;
        Some(is_surprised && !without.interval(self.coordinate, 1.0)?.contains(peak))
    }

    /// Where there is no peak to go by: the data have dragged the posterior to where the prior has next to no density.
    fn is_dragged(&self) -> bool {
        let prior: &dyn Dist = &*self.prior;
        prior.ln_density(self.median) - prior.ln_density(prior.median()) < LEAST_EXPECTED.ln()
    }
}

impl Text {
    /// The place of a quantity whose prior the data disagree with.
    pub fn conflict(&self, fit: &Fit) -> Option<usize> {
        if self.rows == 0 || fit.is_provisional {
            return None;
        }
        let outputs = fit.graph.outputs_of_coordinates();
        let draws: Vec<&Vec<f64>> = fit.table().iter().step_by(fit.table().len().div_ceil(MOST_DRAWS)).collect();
        let quantiles = |output: usize| {
            let mut values: Vec<f64> = draws.iter().map(|draw| draw[output]).collect();
            sort(&mut values);
            [0.16, 0.5, 0.84].map(|share| values[(share * values.len() as f64) as usize])
        };
        let mut doubtful = Vec::new();
        let mut medians = Vec::new();
        for (coordinate, &quantity) in outputs.iter().enumerate() {
            let [low, median, high] = quantiles(quantity);
            medians.push(median);
            if let Some(prior) = self.continuous_prior_of(quantity) {
                let spread = Interval::new(low, high).width() / 2.0;
                doubtful
                    .extend(Some(Unknown { quantity, coordinate, prior, median, spread }).filter(Unknown::is_doubtful));
            }
        }
        if doubtful.is_empty() {
            return None;
        }
        let with_priors = Peak::near(fit.graph.clone(), &medians);
        let without = self.with_flat_priors(&doubtful).and_then(|text| Peak::near(text.graph().clone(), &medians));
        let conflicts = |unknown: &&Unknown| {
            let peaks = with_priors.as_ref().zip(without.as_ref());
            let is_pulled = peaks.and_then(|(with_priors, without)| unknown.is_pulled(with_priors, without));
            is_pulled.unwrap_or_else(|| unknown.is_dragged())
        };
        doubtful.iter().find(conflicts).map(|unknown| unknown.quantity)
    }

    /// Of an unknown that is one number, and whose prior depends on no other.
    fn continuous_prior_of(&self, quantity: usize) -> Option<DistRef> {
        let variable = &self.program().variables[self.whole.outputs[quantity].variable];
        if !variable.levels.is_empty() || variable.prior().is_none() || !variable.is_needed {
            return None;
        }
        Some(self.prior_of(quantity)?.dist)
    }

    fn with_flat_priors(&self, unknowns: &[Unknown]) -> Option<Self> {
        let variables: Vec<usize> =
            unknowns.iter().map(|unknown| self.whole.outputs[unknown.quantity].variable).collect();
        self.with_prior_on(&variables, &Prior::named(&FLAT, &[])).ok()
    }
}
