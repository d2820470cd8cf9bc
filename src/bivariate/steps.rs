//! The trapezoid rule, which is the quickest on a smooth function. The line is first stretched, so that a power law
//! at an edge or in a tail becomes a geometric series.

use super::survey::{Area, DEPTH};
use crate::math::Interval;
use crate::math::piece::LnFunction;
use crate::math::special::inv_logit;

const MOST_STEPS: u32 = 80;

/// How x gives the u in which steps are even.
#[derive(Clone, Copy)]
enum Stretch {
    None,
    /// u = ln(x − low) − ln(high − x), without the term of an infinite end.
    Edges(Interval),
    /// x = centre + width · sinh u.
    Around {
        centre: f64,
        width: f64,
    },
}

impl Stretch {
    fn u(self, x: f64) -> f64 {
        let ln = |distance: f64| if distance.is_finite() { distance.ln() } else { 0.0 };
        match self {
            Self::None => x,
            Self::Edges(Interval { low, high }) => ln(x - low) - ln(high - x),
            Self::Around { centre, width } => ((x - centre) / width).asinh(),
        }
    }

    /// x, and dx/du.
    fn x(self, u: f64) -> (f64, f64) {
        match self {
            Self::None => (u, 1.0),
            Self::Edges(Interval { low, high: f64::INFINITY }) => (low + u.exp(), u.exp()),
            Self::Edges(Interval { low: f64::NEG_INFINITY, high }) => (high - (-u).exp(), (-u).exp()),
            Self::Edges(Interval { low, high }) => {
                let share = inv_logit(-u.abs());
                let near = share * (high - low);
                (if u < 0.0 { low + near } else { high - near }, near * (1.0 - share))
            }
            Self::Around { centre, width } => {
                let half = width / 2.0 * u.exp();
                let other = width / 2.0 * (width / 2.0 / half);
                (centre + (half - other), half + other)
            }
        }
    }
}

/// How to step across the samples under one stretch. All but `top` are in u.
struct Plan {
    stretch: Stretch,
    top: f64,
    seen: Interval,
    humps: Interval,
    /// The place and width of the narrowest feature that counts.
    sharpest: (f64, f64),
}

impl Plan {
    fn new(stretch: Stretch, samples: &[(f64, f64)]) -> Option<Self> {
        let stretched = samples.iter().map(|&(x, height)| (stretch.u(x), height)).filter(|it| it.0.is_finite());
        let samples: Vec<(f64, f64)> = stretched.map(|(u, height)| (u, height + stretch.x(u).1.ln())).collect();
        let top = samples.iter().map(|it| it.1).reduce(f64::max)?;
        let [seen, humps] = [f64::INFINITY, DEPTH]
            .map(|depth| Interval::spanning(samples.iter().filter(|it| it.1 >= top - depth).map(|it| it.0)));
        let slope = |a: (f64, f64), b: (f64, f64)| (b.1.max(top - 200.0) - a.1.max(top - 200.0)) / (b.0 - a.0);
        let feature = |it: &[(f64, f64)]| {
            (it[1].0, ((it[2].0 - it[0].0) / (2.0 * (slope(it[1], it[2]) - slope(it[0], it[1])).abs())).sqrt())
        };
        let features = samples.windows(3).filter(|it| it[1].1 > top - 10.0).map(feature);
        Some(Self { stretch, top, seen, humps, sharpest: features.min_by(|a, b| a.1.total_cmp(&b.1))? })
    }

    fn step(&self) -> f64 {
        (1.1 * self.sharpest.1).min(if matches!(self.stretch, Stretch::None) { self.seen.width() / 8.0 } else { 0.6 })
    }

    fn count(&self) -> f64 {
        self.seen.width() / self.step()
    }

    /// The sum over every `stride` from `from` on.
    fn onward(&self, ln_f: LnFunction, from: f64, stride: f64, tolerance: f64) -> Option<f64> {
        let (mut total, mut last, mut foreseen) = (0.0, 0.0, f64::NAN);
        for u in (0..MOST_STEPS).map(|index| from + f64::from(index) * stride) {
            let (x, jacobian) = self.stretch.x(u);
            let term = (ln_f(x) - self.top).exp() * jacobian;
            total += term;
            let whole = total + if term < last { term * term / (last - term) } else { f64::NAN };
            let is_settled = (whole - foreseen).abs() < tolerance * stride.abs().min(1.0);
            // Terms also shrink on the way to the centre of a stretch, and grow again beyond it.
            let is_inward = matches!(self.stretch, Stretch::Around { .. }) && u * stride.signum() < 1.0;
            let is_past = term <= last && !is_inward && !self.humps.contains(u);
            if is_past && (term < tolerance || (is_settled && !self.seen.contains(u - 2.0 * stride))) {
                return Some(whole.max(total));
            }
            (last, foreseen) = (term, whole);
        }
        None
    }
}

/// The area within `range`, given ascending `samples` (x, ln f) that show every hump and span all the mass but that
/// of a tail. `None` unless the even steps and the odd agree to `tolerance`.
pub fn area(ln_f: LnFunction, range: Interval, samples: &[(f64, f64)], tolerance: f64) -> Option<Area> {
    let span = Interval::new(samples.first()?.0, samples.last()?.0);
    let reached = |end: f64, otherwise: f64| if span.contains(end) { end } else { otherwise };
    let edges = Interval::new(reached(range.low, f64::NEG_INFINITY), reached(range.high, f64::INFINITY));
    let mut plan = Plan::new(if edges == Interval::REAL { Stretch::None } else { Stretch::Edges(edges) }, samples)?;
    let is_heavy = samples[0].1.max(samples[samples.len() - 1].1) > plan.top - 12.0;
    if edges == Interval::REAL && (is_heavy || plan.count() > 40.0) {
        let (centre, width) = (plan.sharpest.0, 2.0 * plan.sharpest.1);
        plan = Plan::new(Stretch::Around { centre, width }, samples)
            .filter(|it| is_heavy || it.count() < plan.count())
            .unwrap_or(plan);
    }
    let (middle, mut step) = (plan.humps.middle(), plan.step());
    if !(plan.humps.width() < f64::from(MOST_STEPS) * step && step > 1e-9 * middle.abs()) {
        return None;
    }
    let ln_f = |x: f64| if range.contains(x) { ln_f(x) } else { f64::NEG_INFINITY };
    let sum = |start: f64, stride: f64| {
        let onward = |from, stride| plan.onward(&ln_f, from, stride, 1e-3 * tolerance);
        Some(stride * (onward(start, stride)? + onward(start - stride, -stride)?))
    };
    let mut even = sum(middle, step)?;
    for _ in 0..3 {
        let odd = sum(middle + step / 2.0, step)?;
        let (both, error) = (even.midpoint(odd), (even - odd).abs() / (even + odd));
        if error < tolerance {
            return Some(Area { ln: plan.top + both.ln(), error });
        }
        (even, step) = (both, step / 2.0);
    }
    None
}
