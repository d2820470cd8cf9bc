//! What is shared by likelihoods of a location x and a scale y that, at each scale, are normal in the location.

use super::plane::Plane;
use super::survey::{Area, Survey};
use super::{Bell, Joint, Likelihood, Line, Prediction, Section};
use crate::dist::DistRef;
use crate::math::adaptive::{Failure, Hints};
use statrs::consts::LN_SQRT_2PI;
use std::cell::Cell;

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

/// A bell on the line at `scale`.
fn section_of(bell: Bell, scale: f64) -> Section<'static> {
    let base = if bell.width < 1e-6 * bell.centre.abs() { bell.centre } else { 0.0 };
    let (line, ridge) =
        (Line { base: [base, scale], direction: [1.0, 0.0] }, Bell { centre: bell.centre - base, ..bell });
    Section { line, ln_f: Box::new(move |s| ridge.ln_at(s)), ridge, is_bell: true, knots: Vec::new() }
}

/// Its lines run along the axes.
impl<T: LocationScale> Likelihood for T {
    fn ln_likelihood(&self, [location, scale]: [f64; 2]) -> f64 {
        self.bell(scale).ln_at(location)
    }

    fn along(&self, line: Line) -> Section<'_> {
        if line.direction[1] == 0.0 {
            return section_of(self.bell(line.base[1]), line.base[1]);
        }
        let ridge = self.best_scale(Some(line.base[0]));
        let ln_f = Box::new(move |s| self.ln_likelihood(line.at(s)));
        Section { line, ln_f, ridge, is_bell: false, knots: self.other_scales() }
    }

    fn hints(&self, axis: usize) -> Hints {
        let scale = self.best_scale(None);
        if axis == 0 {
            Hints { breaks: self.bell(scale.centre).knots().into(), foci: self.pole().into_iter().collect() }
        } else {
            Hints { breaks: [&scale.knots()[..], &self.other_scales()].concat(), foci: Vec::new() }
        }
    }

    fn terms(&self) -> usize {
        self.rows()
    }
}

/// The distribution of offset + gain · location + noise · z, where z is a standard normal and `terms` gives
/// [offset, gain, noise] at each scale.
pub fn blurred(joint: &Joint, terms: impl Fn(f64) -> [f64; 3] + 'static) -> Result<DistRef, Failure> {
    let values = |[location, scale]: [f64; 2]| {
        let [offset, gain, noise] = terms(scale);
        [-2.0, 0.0, 2.0].map(|z| offset + gain * location + z * noise)
    };
    let breaks = joint.landmarks().into_iter().flat_map(values).collect();
    let hints = Hints { breaks, foci: joint.plane.likelihood.hints(0).foci };
    let (scales, middle) = (joint.marginal(1).hints(), joint.marginal(0).median());
    let [.., noise_per_scale] = terms(1.0);
    joint.derived(hints, move |plane: &Plane, value| {
        // The value is one more normal observation of the location, so the two bells make one.
        let worst = Cell::new((f64::NEG_INFINITY, 0.0));
        let ln_f = |scale: f64| {
            plane.charge(plane.likelihood.terms());
            let ([offset, gain, noise], data) = (terms(scale), plane.likelihood.along(Line::holding(1, scale)));
            let seen =
                Bell { centre: (value - offset) / gain, width: noise / gain, ln_height: -noise.ln() - LN_SQRT_2PI };
            let both = seen.times(Bell { centre: data.line.base[0] + data.ridge.centre, ..data.ridge });
            if !(both.ln_height.is_finite() && both.centre.is_finite() && both.width > 0.0) {
                return f64::NEG_INFINITY;
            }
            let area = plane.area(&section_of(both, scale), None);
            if area.ln > worst.get().0 {
                worst.set((area.ln, area.error));
            }
            area.ln
        };
        // A value far out comes from a scale that is large enough to reach it.
        let (mut hints, reach, prior) = (scales.clone(), (value - middle).abs(), &plane.priors[1]);
        hints.breaks.extend(&prior.kinks);
        hints.breaks.extend([reach / 4.0, reach, reach / noise_per_scale]);
        let area =
            Survey::new(&ln_f, prior.kernel.support, hints, prior.kinks.clone(), plane.is_plain()).area(plane.slack);
        Area { error: area.error + worst.get().1, ..area }
    })
}

/// The mean of `size` new values from Normal(location, scale).
pub fn predictive(joint: &Joint, size: f64) -> Result<Prediction, Failure> {
    let scale = joint.marginal(1);
    let sampling = scale.mean().zip(scale.variance()).map(|(mean, variance)| (variance + mean * mean) / size);
    Ok(Prediction {
        dist: blurred(joint, move |scale| [0.0, 1.0, scale / size.sqrt()])?,
        variance_split: sampling.zip(joint.marginal(0).variance()).map(Into::into),
    })
}
