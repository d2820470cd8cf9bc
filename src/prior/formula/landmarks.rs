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

/// The zeros of the straight parts, such as x − 0.3, and 0 itself.
pub fn of_lines(steps: &[Step]) -> Vec<f64> {
    // Adding 0 turns −0 into 0.
    let roots = step::lines(steps).into_iter().map(|line| write::tidy(-line.intercept / line.slope) + 0.0);
    sorted_distinct(roots.filter(|root| root.abs() <= MOST_MAGNITUDE).chain([0.0]).collect())
}

pub struct Landmarks {
    /// In ascending order.
    pub places: Vec<f64>,
    /// Whether more were seen than could be kept.
    pub is_cut_short: bool,
}

/// The zeros and turning points of the curved parts, less those that are `known`. `effort` multiplies each limit.
pub fn of_curves(steps: &[Step], range: Interval, known: &[f64], effort: usize) -> Landmarks {
    let searches = searches(steps);
    let steps_in_all: usize = searches.iter().map(|search| search.part.len()).sum();
    let most_cells = effort * (MOST_STEPS / steps_in_all.max(1)).min(MOST_CELLS);
    let range = range.within(Interval::around(0.0, MOST_MAGNITUDE));
    let mut found = Vec::new();
    let mut is_cut_short = false;
    for search in searches {
        let changes = search.sign_changes(range, known, most_cells);
        is_cut_short |= changes.len() > effort * MOST_OF_A_PART;
        found.extend(changes.iter().take(effort * MOST_OF_A_PART).map(|change| search.root(change)));
    }
    let mut found = sorted_distinct(found);
    found.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    is_cut_short |= found.len() > effort * MOST_LANDMARKS;
    found.truncate(effort * MOST_LANDMARKS);
    Landmarks { places: sorted_distinct(found), is_cut_short }
}

/// Where a step stands in the formula.
struct Position {
    /// The first of the steps that make its operands, or the step itself.
    start: usize,
    /// The step that takes its result.
    parent: Option<Step>,
}

fn positions(steps: &[Step]) -> Vec<Position> {
    let mut positions: Vec<Position> = Vec::with_capacity(steps.len());
    step::run(steps, None, |index, step, left: Option<usize>, right: Option<usize>| {
        let start = left.map_or(index, |left| positions[left].start);
        positions.push(Position { start, parent: None });
        for operand in [left, right].into_iter().flatten() {
            positions[operand].parent = Some(step);
        }
        Some(index)
    });
    positions
}

/// A product is zero where a factor is, and exp, abs and powers turn where their argument turns or is zero. That leaves
/// the zeros and turning points of sums and waves, the turning points of products, and the kinks of min and max.
fn searches(steps: &[Step]) -> Vec<Search> {
    let lines = step::lines(steps);
    let mut searches = Vec::new();
    for (index, Position { start, parent }) in positions(steps).into_iter().enumerate() {
        if !lines[index].is_curved() {
            continue;
        }
        let step = steps[index];
        let part = &steps[start..=index];
        let repeats_x = part.iter().filter(|&&step| step == Step::Unknown).count() > 1;
        let is_inner_sum = step.is_sum() && parent.is_some_and(|parent| !parent.is_sum());
        let is_product = matches!(step, Step::Two(Operator::Times | Operator::Over | Operator::Power));
        let is_factor = matches!(parent, Some(Step::Two(Operator::Times | Operator::Over)));
        let zeros_matter = !parent.is_some_and(|parent| parent.is_sum() || parent == Step::One(Function::Exp));
        if zeros_matter && (is_inner_sum || step.is_wave() || step == Step::One(Function::Log)) {
            searches.push(Search { part: part.to_vec(), measure: Measure::Value });
        }
        if step.is_wave() || (is_inner_sum && repeats_x) {
            searches.push(Search { part: part.to_vec(), measure: Measure::Slope });
        } else if is_product && !is_factor && repeats_x && parent.is_some() {
            searches.push(Search { part: part.to_vec(), measure: Measure::Growth });
        } else if let Step::Two(Operator::Min | Operator::Max) = step {
            let difference = [&steps[start..index], &[Step::Two(Operator::Minus)]].concat();
            searches.push(Search { part: difference, measure: Measure::Value });
        }
    }
    searches
}

/// One of the fields of `Bounds`.
enum Measure {
    Value,
    Slope,
    Growth,
}

/// A search for the places where one measure of a part of the formula changes sign.
struct Search {
    part: Vec<Step>,
    measure: Measure,
}

struct SignChange {
    bracket: Interval,
    sign_at_high_end: f64,
}

/// An interval that waits to be bisected. It is held as bits, which order positive doubles as their values do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    priority: u64,
    low: u64,
    high: u64,
}

impl Cell {
    /// Cells that are wide beside their distance from 0 come first.
    fn new(low: f64, high: f64) -> Self {
        let priority = (high - low) / (1.0 + low.abs().min(high.abs())).powi(3);
        Self { priority: priority.to_bits(), low: low.to_bits(), high: high.to_bits() }
    }

    fn interval(self) -> Interval {
        Interval::new(f64::from_bits(self.low), f64::from_bits(self.high))
    }
}

impl Search {
    fn bounds_over(&self, x: Interval) -> Interval {
        let bounds = Bounds::of(&self.part, x);
        match self.measure {
            Measure::Value => bounds.value,
            Measure::Slope => bounds.slope,
            Measure::Growth => bounds.growth,
        }
    }

    fn bounds_at(&self, x: f64) -> Interval {
        self.bounds_over(Interval::new(x, x))
    }

    /// Ascending points: powers of 16, and those that come from bisecting each cell whose bounds hold both signs.
    fn bisect(&self, range: Interval, most_cells: usize) -> Vec<f64> {
        let powers = (-2..=13).flat_map(|power| [-16_f64.powi(power), 16_f64.powi(power)]);
        let mut points = sorted_distinct(powers.chain([-1e-200, 1e-200]).map(|x| range.clamp(x)).collect());
        let mut cells: BinaryHeap<Cell> = points.windows(2).map(|ends| Cell::new(ends[0], ends[1])).collect();
        for _ in 0..most_cells {
            let Some(cell) = cells.pop().map(Cell::interval) else { break };
            let bounds = self.bounds_over(cell);
            let middle = cell.middle();
            if bounds.low < 0.0 && 0.0 < bounds.high && cell.width() > 1e-7 * middle.abs().max(1e-8) {
                points.push(middle);
                cells.extend([Cell::new(cell.low, middle), Cell::new(middle, cell.high)]);
            }
        }
        sorted_distinct(points)
    }

    /// Between neighbouring points of opposite sign, nearest to 0 first, less those that a `known` zero explains.
    fn sign_changes(&self, range: Interval, known: &[f64], most_cells: usize) -> Vec<SignChange> {
        let mut changes = Vec::new();
        let mut last = None;
        for x in self.bisect(range, most_cells) {
            let bounds = self.bounds_at(x);
            // Where rounding leaves the sign in doubt, a point counts as a zero.
            if bounds.contains(0.0) {
                continue;
            }
            let sign = bounds.low.signum();
            if let Some((last_x, last_sign)) = last
                && last_sign != sign
            {
                changes.push(SignChange { bracket: Interval::new(last_x, x), sign_at_high_end: sign });
            }
            last = Some((x, sign));
        }
        changes.retain(|change| !known.iter().any(|&x| change.bracket.contains(x) && self.bounds_at(x).contains(0.0)));
        changes.sort_by(|a, b| a.bracket.low.abs().total_cmp(&b.bracket.low.abs()));
        changes
    }

    fn root(&self, change: &SignChange) -> f64 {
        let increasing = |x: f64| {
            let bounds = self.bounds_at(x);
            change.sign_at_high_end * bounds.low.midpoint(bounds.high)
        };
        write::tidy(search::root(&increasing, change.bracket))
    }
}
