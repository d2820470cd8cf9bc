//! Heavy tails that oscillate, such as those of (sin x / x)², have too many humps to integrate one by one.
//! Far out, the formula is averaged over the phase of its waves instead.

use super::ExtendedFloat;
use super::step::{self, Step};
use crate::dist::{Dist, Kernel, Numeric, Tail};
use crate::math::Interval;
use crate::math::adaptive::Failure;
use crate::math::special::ln_add;
use std::f64::consts::TAU;
use std::rc::Rc;

/// Cycles of the fastest wave that are integrated as they are, on each side.
const CYCLES: f64 = 100.0;
/// A prime, so that every harmonic meets as many different phases.
const PHASES: u32 = 61;
/// The probability that may lie in an averaged tail, where quantiles are right only to within a cycle.
const MOST_AVERAGED: f64 = 0.02;

/// The sines and cosines of straight lines in a formula.
struct Waves {
    steps: Vec<Step>,
    /// For each step that is such a wave, the slope and intercept of its argument.
    arguments: Vec<Option<(f64, f64)>>,
    /// That of all the waves together, and that of the fastest.
    period: f64,
    cycle: f64,
}

impl Waves {
    /// `None` without waves, or without a short common period.
    fn of(steps: &[Step]) -> Option<Self> {
        let lines = step::lines(steps);
        let argument = |index: usize| steps[index].is_wave().then(|| lines[index - 1]).filter(|it| it.0.is_normal());
        let arguments: Vec<_> = (0..steps.len()).map(argument).collect();
        let cycles = || arguments.iter().flatten().map(|line| TAU / line.0.abs());
        let cycle = cycles().reduce(f64::min)?;
        let is_common = |period: &f64| cycles().all(|own| (period / own - (period / own).round()).abs() < 1e-12);
        let period = (1..=20).map(|count| f64::from(count) * cycle).find(is_common)?;
        Some(Self { steps: steps.to_vec(), arguments, period, cycle })
    }

    /// ln of the mean over a period of the waves, with x held still everywhere else.
    fn ln_average(&self, x: f64) -> f64 {
        let ln_value = |phase: u32| {
            let t = self.period * (f64::from(phase) + 0.2) / f64::from(PHASES);
            let value = step::run(&self.steps, ExtendedFloat::plain(0.0), |index, step, a, b| {
                let moved = self.arguments[index].map(|(slope, intercept)| ExtendedFloat::plain(slope * t + intercept));
                step.apply(x, moved.unwrap_or(a), b)
            });
            value.ln()
        };
        (0..PHASES).map(ln_value).fold(f64::NEG_INFINITY, ln_add) - f64::from(PHASES).ln()
    }
}

/// `None` unless the formula has such a tail, with little of its mass far out.
pub fn with_averaged_tails(steps: &[Step], kernel: &Kernel) -> Option<Result<Numeric, Failure>> {
    let (waves, support, exact) = (Waves::of(steps)?, kernel.support, kernel.ln_f.clone());
    let (period, cycle, reach) = (waves.period, waves.cycle, CYCLES * waves.cycle);
    let foci = || kernel.hints.foci.iter().map(|&focus| support.clamp(focus));
    let height = |focus: &f64| waves.ln_average(focus + cycle / 2.0);
    let centre = foci().max_by(|a, b| height(a).total_cmp(&height(b)))?;
    // Heavy means falling more slowly than x⁻¹².
    let is_heavy = |end: f64| {
        let [near, far] = [1e3, 1e6].map(|times| waves.ln_average(centre + (times * reach).copysign(end)));
        end.is_infinite() && far - near > -12.0 * 1e3_f64.ln()
    };
    if !(is_heavy(support.low) || is_heavy(support.high)) {
        return None;
    }
    let near = Interval::around(centre, reach);
    let mut hints = kernel.hints.clone();
    hints.breaks.retain(|&x| near.contains(x));
    hints
        .breaks
        .extend(Interval::around(centre, reach + period).grid((4.0 * (reach + period) / cycle).round() as usize));
    let ln_f = move |x: f64| {
        // Fading over exactly one period cancels the leading term of the error.
        match ((x - centre).abs() - reach) / period {
            ..=0.0 => exact(x),
            1.0.. => waves.ln_average(x),
            share => ln_add((1.0 - share).ln() + exact(x), share.ln() + waves.ln_average(x)),
        }
    };
    let found = Numeric::averaged(Kernel { ln_f: Rc::new(ln_f), support, hints }, kernel.ln_f.clone());
    let is_near =
        |it: &Numeric| it.rough_tail(Tail::Lower, near.low).max(it.rough_tail(Tail::Upper, near.high)) < MOST_AVERAGED;
    found.as_ref().map_or_else(|failure| *failure == Failure::Infinite, is_near).then_some(found)
}
