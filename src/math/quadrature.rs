//! Fixed integration rules, for integrands that are known to be smooth.

use super::special::ln_add;
use super::{Interval, search};

pub const ORDER: usize = 12;
const HALF: usize = ORDER / 2;

/// The positive half of the 12-point Gauss–Legendre rule on [−1, 1], as (node, weight).
const GAUSS: [(f64, f64); HALF] = [
    (0.1252334085114689, 0.24914704581340277),
    (0.3678314989981802, 0.2334925365383548),
    (0.5873179542866175, 0.20316742672306592),
    (0.7699026741943047, 0.16007832854334622),
    (0.9041172563704749, 0.10693932599531843),
    (0.9815606342467192, 0.04717533638651183),
];

/// The (node, weight) on [−1, 1], counting from the left.
pub const fn gauss_node(index: usize) -> (f64, f64) {
    if index >= HALF {
        return GAUSS[index - HALF];
    }
    let (node, weight) = GAUSS[HALF - 1 - index];
    (-node, weight)
}

/// The (node, weight) pairs of the Gauss–Legendre rule on `range`, in ascending order.
pub fn gauss_nodes(range: Interval) -> impl Iterator<Item = (f64, f64)> {
    let middle = range.middle();
    let half = range.width() / 2.0;
    (0..ORDER).map(gauss_node).map(move |(node, weight)| (middle + half * node, half * weight))
}

pub fn gauss(f: &dyn Fn(f64) -> f64, range: Interval) -> f64 {
    gauss_nodes(range).map(|(x, weight)| weight * f(x)).sum()
}

/// ln ∫ exp(ln_f) by one Gauss–Legendre rule.
pub fn ln_gauss(ln_f: &dyn Fn(f64) -> f64, range: Interval) -> f64 {
    gauss_nodes(range).fold(f64::NEG_INFINITY, |total, (x, weight)| ln_add(total, weight.ln() + ln_f(x)))
}

/// ln ∫ exp(ln_f) from `start` to `end`, either way round, where ln_f falls all the way.
/// This reaches tails too small for a double. Panels double in width from the first e-fold.
pub fn ln_falling_integral(ln_f: &dyn Fn(f64) -> f64, start: f64, end: f64) -> f64 {
    let top = ln_f(start);
    let length = (end - start).abs();
    if top == f64::NEG_INFINITY || length == 0.0 || start.is_infinite() {
        return f64::NEG_INFINITY;
    }
    let at = |distance: f64| ln_f(start + distance.copysign(end - start));
    let first_fold = search::root(&|distance| top - at(distance) - 1.0, Interval::new(0.0, length));
    let mut panel = Interval::new(0.0, first_fold);
    let mut total = f64::NEG_INFINITY;
    for _ in 0..64 {
        let part = ln_gauss(&at, panel);
        total = ln_add(total, part);
        if part <= total - 40.0 || panel.high >= length {
            break;
        }
        panel = Interval::new(panel.high, (2.0 * panel.high).min(length));
    }
    total
}
