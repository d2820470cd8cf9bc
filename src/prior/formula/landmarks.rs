//! Where a formula can have a hump, a kink or a pole: at the zeros and turning points of its parts.

use super::bounds::Bounds;
use super::step::{self, Function, Operator, Step};
use crate::math::{Interval, search, sorted_distinct};
use crate::text::rule::MOST_MAGNITUDE;
use crate::text::write;
use std::collections::BinaryHeap;

/// Steps of interval arithmetic for the bisection of a whole formula, and cells for one of its parts.
const MOST_STEPS: usize = 400_000;
const MOST_CELLS: usize = 600;
/// A wave has zeros without end. This many are kept for each part, and for the formula, nearest to 0 first.
const MOST_OF_A_PART: usize = 48;
const MOST_LANDMARKS: usize = 200;

/// What is searched for changes of sign.
type Measure = fn(Bounds) -> Interval;

/// The zeros of the straight parts, such as x − 0.3, and 0 itself.
pub fn of_lines(steps: &[Step]) -> Vec<f64> {
    let roots = step::lines(steps).into_iter().map(|(slope, intercept)| write::tidy(-intercept / slope) + 0.0);
    sorted_distinct(roots.filter(|root| root.abs() <= MOST_MAGNITUDE).chain([0.0]).collect())
}

/// The zeros and turning points of the curved parts, less those that are `known`.
pub struct Landmarks {
    /// In ascending order.
    pub places: Vec<f64>,
    /// Whether more were seen than could be kept.
    pub is_cut_short: bool,
}

/// `effort` multiplies each of the limits.
pub fn of_curves(steps: &[Step], range: Interval, known: &[f64], effort: usize) -> Landmarks {
    let searches = searches(steps);
    let cells = effort * (MOST_STEPS / searches.iter().map(|it| it.0.len()).sum::<usize>().max(1)).min(MOST_CELLS);
    let range = range.within(Interval::around(0.0, MOST_MAGNITUDE));
    let (mut found, mut is_cut_short) = (Vec::new(), false);
    for (part, measure) in searches {
        let bound = |x| measure(Bounds::of(&part, x));
        let brackets = sign_changes(&bound, range, known, cells);
        is_cut_short |= brackets.len() > effort * MOST_OF_A_PART;
        let middle = |value: Interval| value.low.midpoint(value.high);
        let solve =
            |(bracket, sign): (Interval, f64)| search::root(&|x| sign * middle(bound(Interval::new(x, x))), bracket);
        found.extend(brackets.into_iter().take(effort * MOST_OF_A_PART).map(solve).map(write::tidy));
    }
    let mut found = sorted_distinct(found);
    found.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    is_cut_short |= found.len() > effort * MOST_LANDMARKS;
    found.truncate(effort * MOST_LANDMARKS);
    Landmarks { places: sorted_distinct(found), is_cut_short }
}

/// A product is zero where a factor is, and exp, abs and powers turn where their argument turns or is zero. That leaves
/// the zeros and turning points of sums and waves, the turning points of products, and the kinks of min and max.
fn searches(steps: &[Step]) -> Vec<(Vec<Step>, Measure)> {
    let is_product = |step| matches!(step, Step::Two(Operator::Times | Operator::Over | Operator::Power));
    let lines = step::lines(steps);
    // For each step, where its own steps start, and the step that takes its result.
    let (mut starts, mut takers) = (Vec::new(), vec![None; steps.len()]);
    step::run(steps, None, |index, step, a: Option<usize>, b: Option<usize>| {
        starts.push(a.map_or(index, |a| starts[a]));
        a.into_iter().chain(b).for_each(|operand| takers[operand] = Some(step));
        Some(index)
    });
    let mut searches: Vec<(Vec<Step>, Measure)> = Vec::new();
    for (index, &step) in steps.iter().enumerate().filter(|(index, _)| lines[*index].0.is_nan()) {
        let (part, taker) = (&steps[starts[index]..=index], takers[index]);
        let occurrences = part.iter().filter(|&&step| step == Step::Unknown).count();
        let is_inner_sum = step.is_sum() && taker.is_some_and(|taker| !taker.is_sum());
        let is_whole_product = is_product(step) && !matches!(taker, Some(Step::Two(Operator::Times | Operator::Over)));
        let zeros_matter = !taker.is_some_and(|taker| taker.is_sum() || taker == Step::One(Function::Exp));
        if zeros_matter && (is_inner_sum || step.is_wave() || step == Step::One(Function::Log)) {
            searches.push((part.to_vec(), |bounds| bounds.value));
        }
        if step.is_wave() || (is_inner_sum && occurrences > 1) {
            searches.push((part.to_vec(), |bounds| bounds.slope));
        } else if is_whole_product && occurrences > 1 && taker.is_some() {
            searches.push((part.to_vec(), |bounds| bounds.growth));
        } else if let Step::Two(Operator::Min | Operator::Max) = step {
            searches.push(([&part[..part.len() - 1], &[Step::Two(Operator::Minus)]].concat(), |bounds| bounds.value));
        }
    }
    searches
}

/// Bisects each cell whose bounds hold both signs, and gives the stretches between neighbouring points of opposite
/// sign, nearest to 0 first, each with the sign at its upper end.
fn sign_changes(
    bound: &dyn Fn(Interval) -> Interval,
    range: Interval,
    known: &[f64],
    most_cells: usize,
) -> Vec<(Interval, f64)> {
    let powers = (-2..=13).flat_map(|power| [-16_f64.powi(power), 16_f64.powi(power)]);
    let mut points = sorted_distinct(powers.chain([-1e-200, 1e-200]).map(|x| range.clamp(x)).collect());
    // Cells that are wide beside their distance from 0 come first. Bits order positive doubles as their values do.
    let entry = |low: f64, high: f64| {
        let priority = (high - low) / (1.0 + low.abs().min(high.abs())).powi(3);
        (priority.to_bits(), low.to_bits(), high.to_bits())
    };
    let mut cells: BinaryHeap<_> = points.windows(2).map(|pair| entry(pair[0], pair[1])).collect();
    for _ in 0..most_cells {
        let Some((_, low, high)) = cells.pop() else { break };
        let cell = Interval::new(f64::from_bits(low), f64::from_bits(high));
        let (signs, middle) = (bound(cell), cell.middle());
        if signs.low < 0.0 && 0.0 < signs.high && cell.width() > 1e-7 * middle.abs().max(1e-8) {
            points.push(middle);
            cells.extend([entry(cell.low, middle), entry(middle, cell.high)]);
        }
    }
    let at = |x: f64| bound(Interval::new(x, x));
    // Where rounding leaves the sign in doubt, a point counts as a zero.
    let signed = sorted_distinct(points).into_iter().map(|x| (x, at(x))).filter(|point| !point.1.contains(0.0));
    let signed: Vec<(f64, f64)> = signed.map(|(x, value)| (x, value.low.signum())).collect();
    let changes = signed.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    let mut brackets: Vec<_> = changes.map(|pair| (Interval::new(pair[0].0, pair[1].0), pair[1].1)).collect();
    brackets.retain(|(bracket, _)| !known.iter().any(|&x| bracket.contains(x) && at(x).contains(0.0)));
    brackets.sort_by(|a, b| a.0.low.abs().total_cmp(&b.0.low.abs()));
    brackets
}
