//! The log density of any prior, as code.

use super::language::{finite, numbers};
use crate::math::Interval;
use crate::model::{Marginal, literal};
use crate::prior::{Formula, Prior, filled, height_at};

#[derive(Clone, Copy)]
pub enum Notation {
    /// As both R and Python read it.
    Script,
    Stan,
}

impl Notation {
    fn list(self, values: impl Iterator<Item = f64>) -> String {
        match self {
            Self::Script => numbers(values),
            Self::Stan => format!("{{{}}}", values.map(literal).collect::<Vec<_>>().join(", ")),
        }
    }
}

/// Stands for the unknown until the end, since its name could be mistaken for a function's.
const BLANK: &str = "@";

/// Up to a constant, for a prior that is no mixture.
fn ln_kernel(prior: &Prior, x: &str, notation: Notation) -> String {
    match prior {
        Prior::Named(family, arguments) => filled(family.code, x, arguments, literal),
        Prior::Drawn(points) => {
            let places = notation.list(points.iter().map(|&(place, _)| place));
            let heights = notation.list(points.iter().map(|&(_, height)| height));
            format!("log(interp({x}, {places}, {heights}))")
        }
        Prior::Formula(formula) => formula.ln_code(x),
        Prior::Discrete(_) | Prior::Mix(_) => String::new(),
    }
}

/// The value of `ln_kernel` at one place.
fn ln_kernel_at(prior: &Prior, place: f64, support: Interval) -> f64 {
    match prior {
        Prior::Drawn(points) => height_at(points, place).ln(),
        Prior::Formula(formula) => formula.value(place).ln(),
        _ => {
            // On an edge, 0 × log(0) has no value.
            let inside = Interval::new(support.low.next_up(), support.high.next_down()).clamp(place);
            let kernel = Formula::parse(&ln_kernel(prior, "x", Notation::Script));
            kernel.map_or(0.0, |formula| formula.value(inside).value)
        }
    }
}

/// The continuous part of a proper prior, as the terms of a sum of normalised densities.
fn density_terms(marginal: &Marginal, ln_weight: f64, notation: Notation) -> Vec<String> {
    if !marginal.parts.is_empty() {
        let weighty = marginal.parts.iter().filter(|(ln_share, _)| ln_share.is_finite());
        return weighty.flat_map(|(ln_share, part)| density_terms(part, ln_weight + ln_share, notation)).collect();
    }
    let dist = &marginal.dist;
    let Some(prior) = &marginal.form else { return Vec::new() };
    if dist.is_discrete() {
        return Vec::new();
    }
    let peak = dist.highest_mode().filter(|&mode| dist.ln_density(mode).is_finite()).unwrap_or(dist.median());
    let ln_scale = literal(ln_weight + dist.ln_density(peak) - ln_kernel_at(prior, peak, dist.support()));
    let low = finite(dist.support().low);
    let high = finite(dist.support().high);
    let takes_log = prior.family().is_some_and(|family| family.code.contains("log(@)"));
    let x = if takes_log { format!("pmin(pmax({BLANK}, {low}), {high})") } else { BLANK.into() };
    let kernel = ln_kernel(prior, &x, notation);
    vec![format!("({BLANK} > {low}) * ({BLANK} < {high}) * exp({ln_scale} + {kernel})")]
}

/// Of `x` within `range`, and without any point masses. Beside those it is normalised, and else up to a constant.
pub fn ln_prior(prior: &Prior, range: Interval, x: &str, notation: Notation) -> String {
    let code = match Marginal::of(prior, range).ok().flatten() {
        Some(points) if points.dist.is_discrete() => "log(0.0)".into(),
        Some(mixture) if !mixture.parts.is_empty() => {
            format!("log({})", density_terms(&mixture, 0.0, notation).join(" + "))
        }
        _ => ln_kernel(prior, BLANK, notation),
    };
    let code = match notation {
        Notation::Script => code,
        Notation::Stan => {
            code.replace("**", "^").replace("pmin", "fmin").replace("pmax", "fmax").replace("logaddexp", "log_sum_exp")
        }
    };
    code.replace(BLANK, x)
}
