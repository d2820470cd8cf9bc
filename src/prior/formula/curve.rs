//! A formula as a density on one range: its hints for quadrature, and its values, safe from cancellation.

use super::ExtendedFloat;
use super::landmarks::{self, Landmarks};
use super::series::Series;
use super::step::{self, Function, Operator, Step};
use crate::math::adaptive::Hints;
use crate::math::{Interval, sort, sorted_distinct};
use std::cell::OnceCell;

/// A result this small beside its operands has lost digits.
const CANCELLATION: f64 = 1e-3;
/// How far rounding can have moved a result, as a share of its operands.
const ROUNDING: f64 = 1e-12;

/// The series of every step on the left of a point and on its right, found when first needed.
type Expansions = [OnceCell<Vec<Option<Series>>>; 2];

#[derive(Debug)]
pub struct Curve {
    steps: Vec<Step>,
    pub range: Interval,
    pub hints: Hints,
    /// Whether narrow spikes that matter go on past the last of the hints.
    pub has_unlisted_spikes: bool,
    /// The landmarks and edges, in ascending order.
    anchors: Vec<(f64, Expansions)>,
    /// In h = 1 / |x|.
    at_infinity: Expansions,
}

impl Curve {
    pub fn new(steps: &[Step], range: Interval) -> Self {
        let quick = Self::searched(steps, range, 1);
        if quick.has_unlisted_spikes { Self::searched(steps, range, 8) } else { quick }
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
            anchors: places.iter().map(|&x| (x, Expansions::default())).collect(),
            at_infinity: Expansions::default(),
        };
        curve.has_unlisted_spikes = is_cut_short && curve.has_outer_spikes(&curved, &places);
        // A rule that spans the gap to the next place would miss a pole, or a spike this narrow.
        let is_sharp = |x: f64| curve.bend(x, &places, 1e-4).0 > 1e-3;
        let (sharp, mut breaks): (Vec<f64>, Vec<f64>) = curved.iter().partition(|&&x| is_sharp(x));
        breaks.extend(if range.is_finite() { range } else { Interval::around(0.0, 8.0) }.grid(16));
        curve.hints = Hints { breaks, foci: [foci, sharp].concat() };
        curve
    }

    /// 2 ln f(x) − ln f(x − h) − ln f(x + h), and ln f(x + h), where h is a `share` of the gap to the next of `places`.
    fn bend(&self, x: f64, places: &[f64], share: f64) -> (f64, f64) {
        let index = places.partition_point(|&place| place < x);
        let gap = |other: usize| places.get(other).map(|place| (place - x).abs());
        let gaps = [gap(index.wrapping_sub(1)), gap(index + 1)].into_iter().flatten();
        let step = share * gaps.reduce(f64::max).unwrap_or(1.0);
        let [left, height, right] = [x - step, x, x + step].map(|x| self.ln_value(self.range.clamp(x)));
        (2.0 * height - left - right, right)
    }

    /// Whether a narrow spike among the outer half of `curved` is within e⁻²⁵ of the highest of them all.
    fn has_outer_spikes(&self, curved: &[f64], places: &[f64]) -> bool {
        let mut outwards = curved.to_vec();
        outwards.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
        // Just beside each place, since a pole is infinite at it.
        let height = |&x: &f64| self.bend(x, places, 1e-9).1;
        let top = outwards.iter().map(height).fold(f64::NEG_INFINITY, f64::max);
        // Far out the search is patchy, so the gap that shows a spike's width is a typical one.
        let mut gaps: Vec<f64> = curved.windows(2).map(|pair| pair[1] - pair[0]).collect();
        sort(&mut gaps);
        let Some(gap) = gaps.get(gaps.len() / 2) else { return false };
        let is_spike = |x: f64| self.bend(x, &[x - gap, x], 0.01).0 > 0.1;
        outwards[outwards.len() / 2..].iter().any(|x| height(x) > top - 25.0 && is_spike(*x))
    }

    /// Not a number where the formula is negative or undefined. At an anchor, 0 / 0 gives way to its limit.
    pub fn ln_value(&self, x: f64) -> f64 {
        let ln = self.plain_value(x).map_or_else(|| self.value(x).ln(), f64::ln);
        if !(ln.is_nan() && self.anchors.iter().any(|anchor| anchor.0 == x)) {
            return ln;
        }
        let step = (4.0 * f64::EPSILON * x.abs()).max(1e-290).copysign(if x < self.range.high { 1.0 } else { -1.0 });
        let [near, far] = [step, 16.0 * step].map(|step| self.value(x + step).ln());
        if (near - far).abs() > 1e-3 { (near - far) * f64::INFINITY } else { near }
    }

    /// `None` where a step may have underflowed, overflowed or cancelled.
    fn plain_value(&self, x: f64) -> Option<f64> {
        // A formula that needs a deeper stack takes the slow way.
        let (mut stack, mut depth) = ([0.0; 12], 0);
        for &step in &self.steps {
            depth -= step.operands();
            let (a, b) = (*stack.get(depth)?, *stack.get(depth + 1)?);
            let result = step.apply_plain(x, a, b);
            let least = match step {
                Step::Number(_) => 0.0,
                Step::One(Function::Log) => CANCELLATION,
                _ if step.is_sum() => (CANCELLATION * a.abs()).max(1e-260),
                _ if step.is_wave() && a.abs() > 1.0 => CANCELLATION,
                _ => 1e-260,
            };
            if !(least..1e260).contains(&result.abs()) {
                return None;
            }
            (stack[depth], depth) = (result, depth + 1);
        }
        Some(stack[0])
    }

    fn value(&self, x: f64) -> ExtendedFloat {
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
            self.by_series(index, x).find(agrees).unwrap_or(result)
        })
    }

    /// A step's result from its series about the nearest anchor, and then about infinity.
    fn by_series(&self, index: usize, x: f64) -> impl Iterator<Item = ExtendedFloat> {
        let after = self.anchors.partition_point(|anchor| anchor.0 < x);
        let neighbours = self.anchors.iter().skip(after.saturating_sub(1)).take(2);
        let nearest = neighbours.min_by(|a, b| (a.0 - x).abs().total_cmp(&(b.0 - x).abs()));
        let near = nearest.map(|(at, sides)| (sides, x - at, [(0.0, *at), (1.0, (x - at).signum())]));
        let far = (x.abs() > 1.0).then_some((&self.at_infinity, 1.0 / x, [(-1.0, x.signum()), (0.0, 0.0)]));
        near.into_iter().chain(far).filter_map(move |(sides, offset, terms)| {
            let side = &sides[usize::from(offset.is_sign_positive())];
            side.get_or_init(|| Series::of_each(&self.steps, &terms))[index].as_ref()?.at(offset.abs())
        })
    }
}
