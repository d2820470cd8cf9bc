//! Heavy tails that oscillate, such as those of (sin x / x)², have too many humps to integrate one by one.
//! Far out, the formula is averaged over the phase of its waves instead.

use super::ExtendedFloat;
use super::step::{self, Line, Step};
use crate::dist::{Dist, Kernel, Numeric, Tail};
use crate::math::Interval;
use crate::math::adaptive::{Failure, Hints};
use crate::math::special::ln_add;
use std::f64::consts::TAU;
use std::rc::Rc;

/// Cycles of the fastest wave that are integrated as they are, on each side.
const CYCLES: f64 = 100.0;
/// A prime, so that every harmonic meets as many different phases.
const PHASES: u32 = 61;
/// The probability that may lie in an averaged tail, where quantiles are right only to within a cycle.
const MOST_AVERAGED: f64 = 0.02;
/// The longest common period, in cycles of the fastest wave.
const LONGEST_PERIOD: u32 = 20;
/// A tail is heavy if it falls more slowly than 1 / x to this power.
const HEAVY_POWER: f64 = 12.0;

/// The sines and cosines of straight lines in a formula.
struct Waves {
    steps: Vec<Step>,
    /// For each step that is such a wave, its argument.
    arguments: Vec<Option<Line>>,
    /// The period of all the waves together.
    period: f64,
    /// The period of the fastest.
    cycle: f64,
}

impl Waves {
    /// `None` without waves, or without a short common period.
    fn of(steps: &[Step]) -> Option<Self> {
        let lines = step::lines(steps);
        let mut arguments = vec![None; steps.len()];
        for (index, step) in steps.iter().enumerate() {
            if step.is_wave() && lines[index - 1].slope.is_normal() {
                arguments[index] = Some(lines[index - 1]);
            }
        }
        let cycles = || arguments.iter().flatten().map(|line| TAU / line.slope.abs());
        let cycle = cycles().reduce(f64::min)?;
        let is_common = |period: &f64| cycles().all(|own| (period / own - (period / own).round()).abs() < 1e-12);
        let period = (1..=LONGEST_PERIOD).map(|count| f64::from(count) * cycle).find(is_common)?;
        Some(Self { steps: steps.to_vec(), arguments, period, cycle })
    }

    /// ln of the mean over a period of the waves, with x held still everywhere else.
    fn ln_average(&self, x: f64) -> f64 {
        let ln_value = |phase: u32| {
            let t = self.period * (f64::from(phase) + 0.2) / f64::from(PHASES);
            let value = step::run(&self.steps, ExtendedFloat::plain(0.0), |index, step, a, b| {
                let moved = self.arguments[index].map(|line| ExtendedFloat::plain(line.slope * t + line.intercept));
                step.apply(x, moved.unwrap_or(a), b)
            });
            value.ln()
        };
        (0..PHASES).map(ln_value).fold(f64::NEG_INFINITY, ln_add) - f64::from(PHASES).ln()
    }

    /// How far from the centre the formula is integrated as it is.
    fn reach(&self) -> f64 {
        CYCLES * self.cycle
    }

    /// The focus beside which the average is highest.
    fn centre(&self, kernel: &Kernel) -> Option<f64> {
        let height = |focus: &f64| self.ln_average(focus + self.cycle / 2.0);
        let foci = kernel.hints.foci.iter().map(|&focus| kernel.support.clamp(focus));
        foci.max_by(|a, b| height(a).total_cmp(&height(b)))
    }

    fn has_heavy_tail(&self, centre: f64, end: f64) -> bool {
        let [near, far] = [1e3, 1e6].map(|times| self.ln_average(centre + (times * self.reach()).copysign(end)));
        end.is_infinite() && far - near > -HEAVY_POWER * 1e3_f64.ln()
    }

    /// Breaks at every half cycle, out to where the average has taken over.
    fn hints(&self, centre: f64, mut hints: Hints) -> Hints {
        hints.breaks.retain(|&x| Interval::around(centre, self.reach()).contains(x));
        let outer_reach = self.reach() + self.period;
        let half_cycles = (4.0 * outer_reach / self.cycle).round() as usize;
        hints.breaks.extend(Interval::around(centre, outer_reach).grid(half_cycles));
        hints
    }

    /// The kernel within reach of the centre, and its average beyond.
    fn averaged_far_out(self, centre: f64, kernel: &Kernel) -> Kernel {
        let hints = self.hints(centre, kernel.hints.clone());
        let exact = kernel.ln_f.clone();
        let ln_f = move |x: f64| {
            // Fading over exactly one period cancels the leading term of the error.
            match ((x - centre).abs() - self.reach()) / self.period {
                ..=0.0 => exact(x),
                1.0.. => self.ln_average(x),
                share => ln_add((1.0 - share).ln() + exact(x), share.ln() + self.ln_average(x)),
            }
        };
        Kernel { ln_f: Rc::new(ln_f), support: kernel.support, hints }
    }
}

/// `None` unless the formula has such a tail, with little of its mass far out.
pub fn with_averaged_tails(steps: &[Step], kernel: &Kernel) -> Option<Result<Numeric, Failure>> {
    let waves = Waves::of(steps)?;
    let centre = waves.centre(kernel)?;
    if !(waves.has_heavy_tail(centre, kernel.support.low) || waves.has_heavy_tail(centre, kernel.support.high)) {
        return None;
    }
    let near = Interval::around(centre, waves.reach());
    let outcome = Numeric::averaged(waves.averaged_far_out(centre, kernel), kernel.ln_f.clone());
    let is_trusted = match &outcome {
        Ok(dist) => dist.rough_tail(Tail::Lower, near.low).max(dist.rough_tail(Tail::Upper, near.high)) < MOST_AVERAGED,
        Err(failure) => *failure == Failure::Infinite,
    };
    if is_trusted { Some(outcome) } else { None }
}
