//! A formula as a density on one range: its hints for quadrature, and its values, safe from cancellation.

use super::ExtendedFloat;
use super::extended_float::ORDINARY;
use super::landmarks::{self, Landmarks};
use super::series::{Series, Term};
use super::step::{self, Function, Operator, Step};
use crate::math::adaptive::Hints;
use crate::math::{Interval, sort, sorted_distinct};
use std::cell::OnceCell;

/// A result this small beside its operands has lost digits.
const CANCELLATION: f64 = 1e-3;
/// How far rounding can have moved a result, as a share of its operands.
const ROUNDING: f64 = 1e-12;
/// How much harder a second search for landmarks tries.
const GREATER_EFFORT: usize = 8;
/// A spike that is further than this below the highest, in logs, does not matter.
const SPIKE_DEPTH: f64 = 25.0;
/// A formula that needs a deeper stack takes the slow way.
const STACK_DEPTH: usize = 12;

/// The series of every step on each side of a point, found when first needed.
#[derive(Debug, Default)]
struct Expansions {
    left: OnceCell<Vec<Option<Series>>>,
    right: OnceCell<Vec<Option<Series>>>,
}

impl Expansions {
    /// The result of step `index` at h = |`offset`|, on the side that the offset's sign gives. `x` is the series of x.
    fn value(&self, steps: &[Step], index: usize, x: &[Term], offset: f64) -> Option<ExtendedFloat> {
        let side = if offset.is_sign_positive() { &self.right } else { &self.left };
        side.get_or_init(|| Series::of_each(steps, x))[index].as_ref()?.at(offset.abs())
    }
}

/// A landmark or an edge.
#[derive(Debug)]
struct Anchor {
    x: f64,
    expansions: Expansions,
}

/// The wider of the gaps on either side of `x`, which is one of the ascending `places`.
fn wider_gap(x: f64, places: &[f64]) -> f64 {
    let index = places.partition_point(|&place| place < x);
    let neighbours = [places[..index].last(), places.get(index + 1)];
    neighbours.into_iter().flatten().map(|place| (place - x).abs()).reduce(f64::max).unwrap_or(1.0)
}

#[derive(Debug)]
pub struct Curve {
    steps: Vec<Step>,
    pub range: Interval,
    pub hints: Hints,
    /// Whether narrow spikes that matter go on past the last of the hints.
    pub has_unlisted_spikes: bool,
    /// In ascending order.
    anchors: Vec<Anchor>,
    /// In h = 1 / |x|.
    at_infinity: Expansions,
}

impl Curve {
    pub fn new(steps: &[Step], range: Interval) -> Self {
        let quick = Self::searched(steps, range, 1);
        if quick.has_unlisted_spikes { Self::searched(steps, range, GREATER_EFFORT) } else { quick }
    }

    fn searched(steps: &[Step], range: Interval, effort: usize) -> Self {
        let foci = landmarks::of_lines(steps);
        let exact: Vec<f64> = foci.iter().copied().chain([range.low, range.high]).filter(|x| x.is_finite()).collect();
        let is_same = |a: f64, b: f64| (a - b).abs() <= 1e-11 * a.abs() + 1e-190;
        let Landmarks { places: mut curved, is_cut_short } = landmarks::of_curves(steps, range, &exact, effort);
        curved.dedup_by(|a, b| is_same(*a, *b));
        curved.retain(|&x| !exact.iter().any(|&other| is_same(x, other)));
        let places = sorted_distinct([&exact[..], &curved].concat());
        let mut curve = Self {
            steps: steps.to_vec(),
            range,
            hints: Hints::default(),
            has_unlisted_spikes: false,
            anchors: places.iter().map(|&x| Anchor { x, expansions: Expansions::default() }).collect(),
            at_infinity: Expansions::default(),
        };
        curve.has_unlisted_spikes = is_cut_short && curve.has_outer_spikes(&curved, &places);
        // A rule that spans the gap to the next place would miss a pole, or a spike this narrow.
        let is_sharp = |x: f64| curve.bend(x, 1e-4 * wider_gap(x, &places)) > 1e-3;
        let (sharp, mut breaks): (Vec<f64>, Vec<f64>) = curved.iter().partition(|&&x| is_sharp(x));
        let gridded = if range.is_finite() { range } else { Interval::around(0.0, 8.0) };
        breaks.extend(gridded.grid(16));
        curve.hints = Hints { breaks, foci: [foci, sharp].concat() };
        curve
    }

    /// 2 ln f(x) − ln f(x − step) − ln f(x + step).
    fn bend(&self, x: f64, step: f64) -> f64 {
        let [left, middle, right] = [x - step, x, x + step].map(|x| self.ln_value(self.range.clamp(x)));
        2.0 * middle - left - right
    }

    /// Whether there is a narrow spike that matters among the outer half of `curved`.
    fn has_outer_spikes(&self, curved: &[f64], places: &[f64]) -> bool {
        let mut outwards = curved.to_vec();
        outwards.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        // Just beside each place, since a pole is infinite at it.
        let height = |x: f64| self.ln_value(self.range.clamp(x + 1e-9 * wider_gap(x, places)));
        let top = outwards.iter().copied().map(height).fold(f64::NEG_INFINITY, f64::max);
        // Far out the search is patchy, so the gap that shows a spike's width is a typical one.
        let mut gaps: Vec<f64> = curved.windows(2).map(|pair| pair[1] - pair[0]).collect();
        sort(&mut gaps);
        let Some(median_gap) = gaps.get(gaps.len() / 2) else { return false };
        let is_spike = |x: f64| self.bend(x, 0.01 * wider_gap(x, &[x - median_gap, x])) > 0.1;
        outwards[outwards.len() / 2..].iter().any(|&x| height(x) > top - SPIKE_DEPTH && is_spike(x))
    }

    /// Not a number where the formula is negative or undefined. At an anchor, 0 / 0 gives way to its limit.
    pub fn ln_value(&self, x: f64) -> f64 {
        let ln = match self.plain_value(x) {
            Some(value) => value.ln(),
            None => self.careful_value(x).ln(),
        };
        if ln.is_nan() && self.anchors.iter().any(|anchor| anchor.x == x) { self.ln_limit(x) } else { ln }
    }

    /// From inside the range. A log that is still changing a few doubles away is taken to go on to infinity.
    fn ln_limit(&self, x: f64) -> f64 {
        let inward = if x < self.range.high { 1.0 } else { -1.0 };
        let step = (4.0 * f64::EPSILON * x.abs()).max(1e-290).copysign(inward);
        let [near, far] = [step, 16.0 * step].map(|step| self.careful_value(x + step).ln());
        if (near - far).abs() > 1e-3 { (near - far) * f64::INFINITY } else { near }
    }

    /// `None` where a step may have underflowed, overflowed or cancelled.
    fn plain_value(&self, x: f64) -> Option<f64> {
        let mut stack = [0.0; STACK_DEPTH];
        let mut depth = 0;
        for &step in &self.steps {
            depth -= step.operands();
            let a = *stack.get(depth)?;
            let b = *stack.get(depth + 1)?;
            let result = step.apply_plain(x, a, b);
            let least = match step {
                Step::Number(_) => 0.0,
                Step::One(Function::Log) => CANCELLATION,
                _ if step.is_sum() => (CANCELLATION * a.abs()).max(ORDINARY.start),
                _ if step.is_wave() && a.abs() > 1.0 => CANCELLATION,
                _ => ORDINARY.start,
            };
            if !(least..ORDINARY.end).contains(&result.abs()) {
                return None;
            }
            stack[depth] = result;
            depth += 1;
        }
        Some(stack[0])
    }

    /// In extended floats, and from a series wherever a step has cancelled.
    fn careful_value(&self, x: f64) -> ExtendedFloat {
        step::run(&self.steps, ExtendedFloat::plain(0.0), |index, step, a, b| {
            let result = step.apply(x, a, b);
            let is_opposite = a.value.is_sign_negative() != b.value.is_sign_negative();
            // The size that the step's rounding error is relative to, where its result can be far smaller.
            let size = match step {
                Step::Two(Operator::Plus) if is_opposite => a,
                Step::Two(Operator::Minus) if !is_opposite => a,
                Step::One(Function::Log) => ExtendedFloat::plain(1.0),
                _ if step.is_wave() && a.value.abs() > 1.0 && result.value.abs() < CANCELLATION => a,
                _ => return result,
            };
            if result.value.abs() > CANCELLATION * size.value.abs() {
                return result;
            }
            // A series that agrees with the result to within its rounding error is inside its radius of convergence.
            let agrees = |series: &ExtendedFloat| series.minus(result).ln_size() < size.ln_size() + ROUNDING.ln();
            self.series_about_anchor(index, x)
                .filter(agrees)
                .or_else(|| self.series_about_infinity(index, x).filter(agrees))
                .unwrap_or(result)
        })
    }

    /// The result of step `index`, with x = the nearest anchor ± h.
    fn series_about_anchor(&self, index: usize, x: f64) -> Option<ExtendedFloat> {
        let after = self.anchors.partition_point(|anchor| anchor.x < x);
        let neighbours = self.anchors.iter().skip(after.saturating_sub(1)).take(2);
        let nearest = neighbours.min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()))?;
        let offset = x - nearest.x;
        let terms = [Term::constant(nearest.x), Term { power: 1.0, coefficient: offset.signum() }];
        nearest.expansions.value(&self.steps, index, &terms, offset)
    }

    /// The result of step `index`, with x = ±1 / h.
    fn series_about_infinity(&self, index: usize, x: f64) -> Option<ExtendedFloat> {
        let terms = [Term { power: -1.0, coefficient: x.signum() }];
        if x.abs() > 1.0 { self.at_infinity.value(&self.steps, index, &terms, 1.0 / x) } else { None }
    }
}
