//! The prior of one of the two unknowns, with what every integral needs to know of it.

use super::Bell;
use crate::dist::Kernel;
use crate::math::adaptive::{self, Failure};
use crate::math::{Interval, sorted_distinct};

/// More knots than these describe more than one hump.
const KNOTS_OF_A_HUMP: usize = 12;

#[derive(Clone)]
pub struct Factor {
    pub(super) kernel: Kernel,
    /// `None` where the prior is improper.
    pub(super) ln_area: Option<f64>,
    pub(super) kinks: Vec<f64>,
    /// Whether it is one smooth hump or none, so that an integral need not cut at every knot.
    pub(super) is_plain: bool,
    /// The kernel itself, where that is normal or flat.
    pub(super) bell: Option<Bell>,
}

impl Factor {
    /// The kernel need not have an area of 1.
    pub fn new(mut kernel: Kernel, is_proper: bool) -> Result<Self, Failure> {
        let ln_area = if is_proper {
            Some(adaptive::integrate(&*kernel.ln_f, kernel.support, &kernel.hints)?.ln_total)
        } else {
            None
        };
        kernel.hints.foci.retain(|focus| focus.is_finite());
        kernel.hints.breaks = sorted_distinct(kernel.hints.breaks);
        let kinks = kinks(&kernel);
        let is_plain = kernel.hints.foci.is_empty() && kernel.hints.breaks.len() <= KNOTS_OF_A_HUMP && kinks.is_empty();
        let bell = if is_plain && kernel.support == Interval::REAL { as_bell(&kernel) } else { None };
        Ok(Self { ln_area, kinks, is_plain, bell, kernel })
    }

    /// A pole holds no mass at its very tip, where rounding can put a point.
    pub(super) fn ln_at(&self, x: f64) -> f64 {
        let ln = (self.kernel.ln_f)(self.kernel.support.clamp(x));
        if ln < f64::INFINITY { ln } else { f64::NEG_INFINITY }
    }
}

/// A second difference falls a hundredfold with a tenth of the step, but at a kink only tenfold.
fn kinks(Kernel { ln_f, support, hints }: &Kernel) -> Vec<f64> {
    let inside = hints.breaks.iter().copied().filter(|&x| support.low < x && x < support.high);
    let knots: Vec<f64> = [support.low].into_iter().chain(inside).chain([support.high]).collect();
    let is_smooth = |three: &[f64]| {
        let x = three[1];
        let step = 1e-2 * (x - three[0]).min(three[2] - x);
        let [wide, narrow] = [step, step / 10.0].map(|step| (ln_f(x - step) - 2.0 * ln_f(x) + ln_f(x + step)).abs());
        narrow < 0.03 * wide + 1e-9
    };
    knots.windows(3).filter(|three| !is_smooth(three)).map(|three| three[1]).collect()
}

/// The parabola that the log has at its middle knot, if it keeps to that at every knot and far beyond them.
fn as_bell(Kernel { ln_f, hints, .. }: &Kernel) -> Option<Bell> {
    let centre = hints.breaks.get(hints.breaks.len() / 2).copied().unwrap_or(0.0);
    let ln_height = ln_f(centre);
    let reach = Interval::spanning(hints.breaks.iter().copied()).width();
    let bell = Bell { centre, ln_height, width: reach / (2.0 * (ln_height - ln_f(centre + reach))).sqrt() };
    let beyond = [-1e20, -1e6, -1e2, 1e2, 1e6, 1e20].map(|far| centre + far * reach);
    let fits = |&x: &f64| (ln_f(x) - bell.ln_at(x)).abs() <= 1e-10 * (1.0 + bell.ln_at(x).abs());
    if hints.breaks.iter().chain(&beyond).all(fits) { Some(bell) } else { None }
}
