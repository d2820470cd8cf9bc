//! Quantities that are normal given a location and a scale: a group's effect, or the mean of new values.

use super::curve::Recipe;
use super::joint::WeightedSlice;
use super::location_scale::{LOCATION, SCALE, section_of};
use super::moments::Moments;
use super::plane::Plane;
use super::survey::{Area, Survey};
use super::{Bell, Joint, Line, Prediction};
use crate::dist::{DistRef, Tail};
use crate::math::adaptive::{Failure, Hints};
use statrs::consts::LN_SQRT_2PI;

/// At one scale, the quantity is offset + gain · location + noise · z, where z is a standard normal.
#[derive(Clone, Copy)]
pub struct Blur {
    pub offset: f64,
    pub gain: f64,
    pub noise: f64,
}

impl Blur {
    pub fn at(self, location: f64, z: f64) -> f64 {
        self.offset + self.gain * location + self.noise * z
    }

    /// The density of `value`, as a function of the location.
    fn bell(self, value: f64) -> Bell {
        let Self { offset, gain, noise } = self;
        Bell { centre: (value - offset) / gain, width: noise / gain, ln_height: -noise.ln() - LN_SQRT_2PI }
    }
}

/// The value is one more normal observation of the location, so its density is the evidence of it and the data.
/// `scales` are the hints of the scale's marginal, and `median` is that of the location.
fn density(plane: &Plane, blur: &dyn Fn(f64) -> Blur, value: f64, mut scales: Hints, median: f64) -> Area {
    let ln_f = |scale: f64| {
        plane.charge(plane.likelihood.terms());
        let section = plane.likelihood.along(Line::holding(SCALE, scale));
        let of_data = Bell { centre: section.line.base[LOCATION] + section.ridge.centre, ..section.ridge };
        let both = blur(scale).bell(value).times(of_data);
        let is_sound = both.ln_height.is_finite() && both.centre.is_finite() && both.width > 0.0;
        if is_sound { plane.area(&section_of(both, scale), None).ln } else { f64::NEG_INFINITY }
    };
    let prior = &plane.priors[SCALE];
    // A value far out comes from a scale that is large enough to reach it.
    let distance = (value - median).abs();
    // Under a light tail that scale is a compromise, anywhere between the usual ones and the whole distance.
    let ratio = distance / 4.0 / scales.breaks.iter().copied().fold(0.0, f64::max);
    let rungs = (ratio.log2() / 2.0).clamp(0.0, 8.0) as i32;
    scales.breaks.extend((1..rungs).map(|rung| distance / 4.0 / ratio.powf(f64::from(rung) / f64::from(rungs))));
    scales.breaks.extend(&prior.kinks);
    scales.breaks.extend([distance / 4.0, distance, distance / blur(1.0).noise]);
    Survey::new(&ln_f, prior.kernel.support, scales, prior.kinks.clone(), plane.is_plain()).area(plane.slack)
}

/// The normal density of `value` given the unknowns, averaged over the posterior.
fn density_from_slices(plane: &Plane, slices: &[WeightedSlice], blur: impl Fn(f64) -> Blur, value: f64) -> f64 {
    let mut total = 0.0;
    for WeightedSlice { slice, weight } in slices {
        let (mean, nodes) = slice.mean_of(blur(slice.y()).bell(value));
        plane.charge(nodes / 2);
        total += (weight * mean).max(0.0);
    }
    total
}

/// `blur` is a function of the scale. The `moments` may be left out only where the tails are light.
pub fn blurred(
    joint: &Joint,
    blur: impl Fn(f64) -> Blur + Copy + 'static,
    moments: Option<Moments>,
) -> Result<DistRef, Failure> {
    let values = |[location, scale]: [f64; 2]| [-2.0, 0.0, 2.0].map(|z| blur(scale).at(location, z));
    let breaks = joint.landmarks().into_iter().flat_map(values).collect();
    let hints = Hints { breaks, foci: joint.plane.likelihood.hints(LOCATION).foci };
    let scales = joint.marginal(SCALE).hints();
    let median = joint.marginal(LOCATION).median();
    let in_full = move |plane: &Plane, value| density(plane, &blur, value, scales.clone(), median);
    if joint.plane.priors[LOCATION].bell.is_some() {
        return joint.derived(Recipe { moments, ..Recipe::new(hints, in_full) });
    }
    // With no closed form that is three integrals deep, so among the mass fixed slices stand in for two of them.
    let slices = joint.slices(1e-10, 1)?;
    let ln_area = joint.ln_area();
    let from_slices =
        move |plane: &Plane, value: f64| Area::exact(density_from_slices(plane, &slices, blur, value).ln() + ln_area);
    let dist = joint.derived(Recipe {
        moments,
        in_full: Some(Box::new(in_full)),
        slack: 10.0,
        ..Recipe::new(hints, from_slices)
    })?;
    let agrees = |p: f64| {
        let x = dist.quantile(Tail::Lower, p);
        (dist.ln_density(x) - dist.ln_density_in_full(x)).abs() < 2e-5 * joint.plane.slack
    };
    if [0.02, 0.3, 0.7, 0.98].into_iter().all(agrees) { Ok(dist) } else { Err(Failure::Inexact) }
}

/// The mean of `size` new values from Normal(location, scale).
pub fn predictive(joint: &Joint, size: f64) -> Result<Prediction, Failure> {
    let location = joint.marginal(LOCATION);
    let scale = joint.marginal(SCALE);
    // E[scale²] / size.
    let sampling = scale.mean().zip(scale.variance()).map(|(mean, variance)| (variance + mean * mean) / size);
    let variance_split = sampling.zip(location.variance()).map(|(sampling, parameter)| [sampling, parameter]);
    let moments = Moments {
        mean: if scale.mean().is_some() { location.mean() } else { None },
        variance: variance_split.map(|[sampling, parameter]| sampling + parameter),
    };
    let blur = move |scale: f64| Blur { offset: 0.0, gain: 1.0, noise: scale / size.sqrt() };
    Ok(Prediction { dist: blurred(joint, blur, Some(moments))?, variance_split })
}
