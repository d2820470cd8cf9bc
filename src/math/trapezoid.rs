//! The trapezoid rule over the whole line. On an analytic function it converges geometrically, once its steps
//! are well inside the width of each hump.

use super::Interval;
use super::piece::LnFunction;

/// What is this far below the top, in logs, counts for nothing.
const DEPTH: f64 = 20.0;
const MOST_STEPS: u32 = 600;

struct Hump {
    centre: f64,
    width: f64,
    height: f64,
}

/// Newton's method, to within a width of the top.
fn climb(ln_f: LnFunction, start: f64) -> Hump {
    let mut hump = Hump { centre: start, width: 0.1, height: f64::NEG_INFINITY };
    let mut reach = 2.0_f64;
    for _ in 0..30 {
        let Hump { centre, width, .. } = hump;
        let [left, height, right] = [centre - width / 2.0, centre, centre + width / 2.0].map(ln_f);
        let slope = (right - left) / width;
        let bend = 4.0 * (2.0 * height - left - right) / (width * width);
        let step = (slope / bend.max(1e-3)).max(-reach).min(reach);
        hump = Hump { centre, width: 1.0 / bend.max(1.0).sqrt(), height };
        if !slope.is_finite() || (step.abs() < hump.width && hump.width > width / 3.0) {
            break;
        }
        hump.centre = centre + step;
        reach = 0.9 * reach + 0.3 * step.abs();
    }
    hump
}

/// Adds exp(ln_f − top) to `total` at every `stride` from `first`, until that is negligible and past all the `humps`.
/// `None` where it does not end.
fn add_outwards(mut total: f64, ln_f: LnFunction, top: f64, humps: Interval, first: f64, stride: f64) -> Option<f64> {
    for index in 0..MOST_STEPS {
        let t = first + f64::from(index) * stride;
        let height = ln_f(t) - top;
        total += height.exp();
        if height < -DEPTH && !humps.contains(t) {
            return Some(total);
        }
    }
    None
}

/// ln ∫ exp(ln_f), where each hump is uphill from one of `starts`. `None` unless the even steps and the odd
/// agree to `tolerance`.
pub fn ln_integral(ln_f: LnFunction, starts: &[f64], tolerance: f64) -> Option<f64> {
    let mut humps: Vec<Hump> = starts.iter().map(|&start| climb(ln_f, start)).collect();
    let &Hump { centre, height: top, .. } = humps.iter().max_by(|a, b| a.height.total_cmp(&b.height))?;
    humps.retain(|hump| hump.height > top - DEPTH);
    let span = Interval::spanning(humps.iter().map(|hump| hump.centre));
    let mut step = 0.8 * humps.iter().map(|hump| hump.width).reduce(f64::min)?;
    // The sum over every `stride` from `first`, out to both sides.
    let sum = |first: f64, stride: f64| {
        let rightwards = add_outwards(0.0, ln_f, top, span, first, stride)?;
        let total = add_outwards(rightwards, ln_f, top, span, first - stride, -stride)?;
        Some(total * stride)
    };
    let mut even = sum(centre, step)?;
    for _ in 0..3 {
        let odd = sum(centre + step / 2.0, step)?;
        let both = even.midpoint(odd);
        if (even - odd).abs() < tolerance * both {
            return Some(top + both.ln());
        }
        even = both;
        step /= 2.0;
    }
    None
}
