//! What is shared by likelihoods of a location x and a scale y that, at each scale, are normal in the location.

use super::{Bell, Likelihood, Line, Section, X, Y};
use crate::math::adaptive::Hints;

pub const LOCATION: usize = X;
pub const SCALE: usize = Y;

pub trait LocationScale {
    /// The likelihood of the location.
    fn bell(&self, scale: f64) -> Bell;

    /// Roughly the likelihood of the scale, at a location or at the best one.
    fn best_scale(&self, location: Option<f64>) -> Bell;

    /// Any other scales at which the likelihood turns.
    fn other_scales(&self) -> Vec<f64>;

    /// The location at which the likelihood has a pole as the scale goes to 0.
    fn pole(&self) -> Option<f64>;

    fn rows(&self) -> usize;
}

/// A bell on the line at `scale`. One that is too narrow for doubles to resolve is measured from its own centre.
pub fn section_of(bell: Bell, scale: f64) -> Section<'static> {
    let base = if bell.width < 1e-6 * bell.centre.abs() { bell.centre } else { 0.0 };
    let line = Line { base: [base, scale], direction: [1.0, 0.0] };
    let ridge = Bell { centre: bell.centre - base, ..bell };
    Section { line, ln_f: Box::new(move |s| ridge.ln_at(s)), ridge, is_bell: true, knots: Vec::new() }
}

/// Its lines run along the axes.
impl<T: LocationScale> Likelihood for T {
    fn ln_likelihood(&self, [location, scale]: [f64; 2]) -> f64 {
        self.bell(scale).ln_at(location)
    }

    fn along(&self, line: Line) -> Section<'_> {
        if line.direction[SCALE] == 0.0 {
            // At a scale of 0, the limit.
            return section_of(self.bell(line.base[SCALE].max(1e-100)), line.base[SCALE]);
        }
        let ridge = self.best_scale(Some(line.base[LOCATION]));
        let ln_f = Box::new(move |s| self.ln_likelihood(line.at(s)));
        Section { line, ln_f, ridge, is_bell: false, knots: self.other_scales() }
    }

    fn hints(&self, axis: usize) -> Hints {
        let scale = self.best_scale(None);
        if axis == LOCATION {
            Hints { breaks: self.bell(scale.centre).knots().into(), foci: self.pole().into_iter().collect() }
        } else {
            Hints { breaks: [&scale.knots()[..], &self.other_scales()].concat(), foci: Vec::new() }
        }
    }

    fn terms(&self) -> usize {
        self.rows()
    }
}
