//! The trapezoid rule, which is the quickest on a smooth function. The line is first stretched, so that a power law
//! at an edge or in a tail becomes a geometric series.

use super::survey::{Area, DEPTH, Sample};
use crate::math::Interval;
use crate::math::piece::LnFunction;
use crate::math::special::inv_logit;

const MOST_STEPS: u32 = 80;
/// How many times the step may be halved.
const MOST_HALVINGS: u32 = 3;
/// A plan with more steps than this is compared with one that stretches the line.
const MANY_STEPS: f64 = 40.0;
/// A tail is heavy if the samples end this close to the top, in logs.
const HEAVY_TAIL: f64 = 12.0;
/// A feature that is further than this below the top, in logs, does not set the step.
const FEATURE_DEPTH: f64 = 10.0;
/// Lower logs are raised to this far below the top, so that every slope is finite.
const FLOOR_DEPTH: f64 = 200.0;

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

/// A sample of the integrand in u, which includes dx/du.
#[derive(Clone, Copy)]
struct Stretched {
    u: f64,
    height: f64,
}

/// A bend in the log. Its width is the sd of a normal density with the same curvature.
#[derive(Clone, Copy)]
struct Feature {
    u: f64,
    width: f64,
}

impl Feature {
    /// At the middle one of three samples.
    fn of(three: &[Stretched], floor: f64) -> Self {
        let slope = |from: Stretched, to: Stretched| (to.height.max(floor) - from.height.max(floor)) / (to.u - from.u);
        let bend = (slope(three[1], three[2]) - slope(three[0], three[1])).abs();
        Self { u: three[1].u, width: ((three[2].u - three[0].u) / (2.0 * bend)).sqrt() }
    }
}

/// How to step across the samples under one stretch.
struct Plan {
    stretch: Stretch,
    /// The highest log of the integrand in u.
    top: f64,
    /// The span in u of all the samples.
    seen: Interval,
    /// The span in u of those that are high enough to count.
    humps: Interval,
    sharpest: Feature,
}

impl Plan {
    fn new(stretch: Stretch, samples: &[Sample]) -> Option<Self> {
        let mut stretched = Vec::with_capacity(samples.len());
        for sample in samples {
            let u = stretch.u(sample.x);
            if u.is_finite() {
                let (_, jacobian) = stretch.x(u);
                stretched.push(Stretched { u, height: sample.height + jacobian.ln() });
            }
        }
        let top = stretched.iter().map(|sample| sample.height).reduce(f64::max)?;
        let span_down_to = |depth: f64| {
            Interval::spanning(stretched.iter().filter(|sample| sample.height >= top - depth).map(|sample| sample.u))
        };
        let sharpest = stretched
            .windows(3)
            .filter(|three| three[1].height > top - FEATURE_DEPTH)
            .map(|three| Feature::of(three, top - FLOOR_DEPTH))
            .min_by(|a, b| a.width.total_cmp(&b.width))?;
        Some(Self { stretch, top, seen: span_down_to(f64::INFINITY), humps: span_down_to(DEPTH), sharpest })
    }

    /// Stretched at each edge of `range` that the samples reach. With no such edge, it is stretched around the sharpest
    /// feature, if a tail is heavy or if that saves steps.
    fn choose(range: Interval, samples: &[Sample]) -> Option<Self> {
        let first = samples.first()?;
        let last = samples.last()?;
        let span = Interval::new(first.x, last.x);
        let edges = Interval::new(
            if span.contains(range.low) { range.low } else { f64::NEG_INFINITY },
            if span.contains(range.high) { range.high } else { f64::INFINITY },
        );
        if edges != Interval::REAL {
            return Self::new(Stretch::Edges(edges), samples);
        }
        let even = Self::new(Stretch::None, samples)?;
        let is_heavy = first.height.max(last.height) > even.top - HEAVY_TAIL;
        if is_heavy || even.count() > MANY_STEPS {
            let around = Stretch::Around { centre: even.sharpest.u, width: 2.0 * even.sharpest.width };
            if let Some(stretched) = Self::new(around, samples)
                && (is_heavy || stretched.count() < even.count())
            {
                return Some(stretched);
            }
        }
        Some(even)
    }

    fn step(&self) -> f64 {
        let longest = if matches!(self.stretch, Stretch::None) { self.seen.width() / 8.0 } else { 0.6 };
        (1.1 * self.sharpest.width).min(longest)
    }

    fn count(&self) -> f64 {
        self.seen.width() / self.step()
    }

    /// The sum over every `stride` from `from` on, with the terms that are left summed as a geometric series.
    fn sum_onward(&self, ln_f: LnFunction, from: f64, stride: f64, tolerance: f64) -> Option<f64> {
        let mut total = 0.0;
        let mut last_term = 0.0;
        let mut last_limit = f64::NAN;
        for index in 0..MOST_STEPS {
            let u = from + f64::from(index) * stride;
            let (x, jacobian) = self.stretch.x(u);
            let term = (ln_f(x) - self.top).exp() * jacobian;
            total += term;
            let remainder = if term < last_term { term * term / (last_term - term) } else { f64::NAN };
            let limit = total + remainder;
            let is_settled = (limit - last_limit).abs() < tolerance * stride.abs().min(1.0);
            // Terms also shrink on the way to the centre of a stretch, and grow again beyond it.
            let is_inward = matches!(self.stretch, Stretch::Around { .. }) && u * stride.signum() < 1.0;
            let is_past = term <= last_term && !is_inward && !self.humps.contains(u);
            if is_past && (term < tolerance || (is_settled && !self.seen.contains(u - 2.0 * stride))) {
                return Some(limit.max(total));
            }
            last_term = term;
            last_limit = limit;
        }
        None
    }

    /// The trapezoid rule on the grid through `start`, in units of exp(`top`).
    fn trapezoid(&self, ln_f: LnFunction, start: f64, step: f64, tolerance: f64) -> Option<f64> {
        let upward = self.sum_onward(ln_f, start, step, 1e-3 * tolerance)?;
        let downward = self.sum_onward(ln_f, start - step, -step, 1e-3 * tolerance)?;
        Some(step * (upward + downward))
    }
}

/// The area within `range`, given ascending `samples` that show every hump and span all the mass but that of a tail.
/// `None` unless the even steps and the odd agree to `tolerance`.
pub fn area(ln_f: LnFunction, range: Interval, samples: &[Sample], tolerance: f64) -> Option<Area> {
    let plan = Plan::choose(range, samples)?;
    let middle = plan.humps.middle();
    let mut step = plan.step();
    let spans_the_humps = plan.humps.width() < f64::from(MOST_STEPS) * step;
    let is_above_rounding = step > 1e-9 * middle.abs();
    if !(spans_the_humps && is_above_rounding) {
        return None;
    }
    let ln_f = |x: f64| if range.contains(x) { ln_f(x) } else { f64::NEG_INFINITY };
    let mut even = plan.trapezoid(&ln_f, middle, step, tolerance)?;
    for _ in 0..MOST_HALVINGS {
        let odd = plan.trapezoid(&ln_f, middle + step / 2.0, step, tolerance)?;
        let both = even.midpoint(odd);
        let error = (even - odd).abs() / (even + odd);
        if error < tolerance {
            return Some(Area { ln: plan.top + both.ln(), error });
        }
        even = both;
        step /= 2.0;
    }
    None
}
