//! Which moments of a curve exist, judged by the power laws at its ends, and their values.

use super::survey::HUGE;
use crate::dist::{Dist, Kernel, Numeric, Tail};
use crate::math::Interval;
use crate::math::adaptive::{self, Failure, PROMISE};
use crate::math::piece::LnFunction;

/// A tail's power law is measured from `FAR` to `FARTHEST`, and taken to hold beyond. So is one at 0, between their
/// inverses.
pub const FAR: f64 = 1e50;
pub const FARTHEST: f64 = 1e70;
/// A power law this close to an infinite integral is taken to have one.
const MARGIN: f64 = 2e-4;
/// The area, the mean and the variance.
const ALL_THREE: usize = 3;

/// Each is `None` where it does not exist.
#[derive(Clone, Copy)]
pub struct Moments {
    pub mean: Option<f64>,
    pub variance: Option<f64>,
}

/// A density that goes as 1 / |x|^power.
struct PowerLaw {
    power: f64,
    /// How far rounding can have moved the power, with the margin.
    doubt: f64,
}

impl PowerLaw {
    /// `None` where the density is too small there to follow one.
    fn between(ln_f: LnFunction, near: f64, far: f64) -> Option<Self> {
        let ln_near = ln_f(near);
        let ln_far = ln_f(far);
        if ln_far.abs() < HUGE && ln_near.is_finite() {
            Some(Self { power: (ln_near - ln_far) / (far / near).ln(), doubt: MARGIN + 1e-15 * ln_far.abs() })
        } else {
            None
        }
    }
}

/// How many of the area, the mean and the variance are finite.
pub fn count_finite(ln_f: LnFunction, support: Interval) -> usize {
    count_finite_at(ln_f, support.low, -1.0).min(count_finite_at(ln_f, support.high, 1.0))
}

/// The same for one end of the support. `outward` is −1 at the lower end, and 1 at the upper.
fn count_finite_at(ln_f: LnFunction, end: f64, outward: f64) -> usize {
    if end.is_infinite()
        && let Some(tail) = PowerLaw::between(ln_f, outward * FAR, outward * FARTHEST)
    {
        // The kth moment is finite where k < power − 1.
        return (tail.power - 1.0 - tail.doubt).ceil().clamp(0.0, ALL_THREE as f64) as usize;
    }
    if end == 0.0
        && let Some(pole) = PowerLaw::between(ln_f, -outward / FAR, -outward / FARTHEST)
        && pole.power > 1.0 - pole.doubt
    {
        return 0;
    }
    ALL_THREE
}

impl Moments {
    /// Those up to `order`, for the `kernel` whose distribution is `dist`. The integral is weighted by the size of x to
    /// that power, so that it follows a heavy tail.
    pub fn up_to(order: usize, kernel: &Kernel, dist: &Numeric, slack: f64) -> Result<Self, Failure> {
        if order == 0 {
            return Ok(Self { mean: None, variance: None });
        }
        let [low, centre, high] = [0.1, 0.5, 0.9].map(|p| dist.quantile(Tail::Lower, p));
        let scale = (2.0 * (high - low)).max(1e-100);
        let size = |x: f64| ((x - centre) / scale).hypot(1.0);
        let ln_f = |x: f64| (kernel.ln_f)(x) + order as f64 * size(x).ln();
        let weighted = adaptive::attempt(&ln_f, kernel.support, &kernel.hints, slack).map_err(|_| Failure::Inexact)?;
        let nodes = weighted.nodes();
        let mean_weight = (weighted.ln_total - dist.integral.ln_total).exp();
        // E[(x − centre)^power].
        let about_centre = |power: i32| {
            let terms = nodes.iter().filter(|&&(_, _, share)| share > 0.0).map(|&(x, _, share)| {
                share * ((x - centre) / size(x)).powi(power) * size(x).powi(power - order as i32)
            });
            mean_weight * terms.sum::<f64>()
        };
        let shift = about_centre(1);
        // A mean that is 0 by symmetry comes out as rounding error.
        let is_zero = kernel.support.low < 0.0 && (centre + shift).abs() < 1e-7 * scale;
        let mean = if is_zero { 0.0 } else { centre + shift };
        let variance = if order == 2 { Some(about_centre(2) - shift * shift) } else { None };
        let is_sound = weighted.error <= slack * PROMISE && mean.is_finite() && variance.is_none_or(f64::is_finite);
        if is_sound { Ok(Self { mean: Some(mean), variance }) } else { Err(Failure::Inexact) }
    }
}
