//! The modes of a part's outer density.

use super::part::Part;
use crate::language::fit::nested::{Hump, Nested, Peak, Position};
use crate::language::fit::{Effort, modes, space::Space, starts};
use crate::math::Interval;

/// Rays go towards this many places across the prior.
const ACROSS_THE_PRIOR: usize = 6;
/// In a coordinate that is in logs, a ray also goes this far each way.
const REACH_IN_LOGS: f64 = 24.0;
const MOST_ON_A_RAY: usize = 10;
/// How much further out each place on a ray is than the last.
const RATIO: f64 = 1.7;
/// Of the places where a ray rises again, this many are climbed from.
const MOST_RISES: usize = 6;

struct Rise {
    position: Position,
    height: f64,
}

fn centre_of(peak: &Peak) -> Position {
    peak.map(|hump| hump.centre)
}

/// The tops of any humps on the way from a peak to a target, which may be one itself.
fn rises(nested: &Nested, peak: &Peak, target: &Position) -> Vec<Rise> {
    let axes = 0..nested.limits.len();
    let from = centre_of(peak);
    let widths = axes.clone().map(|axis| (target[axis] - from[axis]).abs() / peak[axis].width).fold(0.0, f64::max);
    let count = ((widths / 2.0).log(RATIO) as usize).min(MOST_ON_A_RAY - 1);
    let mut last = peak[axes.end - 1].height;
    let mut rises: Vec<Rise> = Vec::new();
    let mut is_rising = false;
    for power in (0..=count).rev() {
        let mut position = from;
        for axis in axes.clone() {
            position[axis] = Interval::new(from[axis], target[axis]).at(RATIO.powi(-(power as i32)));
        }
        let height = nested.height(&position).unwrap_or(f64::NEG_INFINITY);
        if is_rising && height > last {
            rises.pop();
        }
        is_rising = height > last;
        if is_rising {
            rises.push(Rise { position, height });
        }
        last = height;
    }
    rises
}

/// Across the prior, at each mirror image of a peak, and far along each scale, where a prior that the data dispute has
/// a mode of its own.
fn targets(part: &Part, peak: &Peak) -> Vec<Position> {
    let across = starts::across_the_prior(&part.graph).take(ACROSS_THE_PRIOR);
    let mut targets: Vec<Position> = across.map(|point| part.position_of(&point)).collect();
    for (axis, &range) in part.ranges.iter().enumerate() {
        let centre = peak[axis].centre;
        let ends =
            if range == Interval::REAL { vec![-centre] } else { vec![centre - REACH_IN_LOGS, centre + REACH_IN_LOGS] };
        for end in ends {
            let mut target = centre_of(peak);
            target[axis] = end;
            targets.push(target);
        }
    }
    targets
}

/// The graph's own density has a gradient, with which Newton's method can search further afield. It has no peak along
/// the spread of a group, and scales alone are searched well enough by rays.
fn seeds(part: &Part, effort: Effort) -> Vec<Position> {
    let mut points = Vec::new();
    let space = Space::new(part.graph.clone());
    let searchable = modes::searchable(&space);
    let is_plain_scale = |coordinate: usize| {
        space.ranges[coordinate] == Interval::POSITIVE && part.graph.input_of(coordinate).shape.is_none()
    };
    let are_searchable = part.outer.iter().all(|coordinate| searchable.contains(coordinate));
    if part.inner.is_none() || (are_searchable && !part.outer.iter().copied().all(is_plain_scale)) {
        points.extend(modes::search(&space, effort).iter().map(|mode| space.constrained(&mode.at)));
    }
    if points.is_empty() {
        points.push(part.start.clone());
    }
    points.iter().map(|point| part.position_of(point)).collect()
}

/// The heaviest first, less any that hold next to none of the probability. `None` once the budget is spent.
pub fn find(part: &Part, nested: &Nested, effort: Effort) -> Option<Vec<Peak>> {
    let mut peaks: Vec<Peak> = Vec::new();
    let climb_from = |position: Position, peaks: &mut Vec<Peak>| {
        let widths = peaks.first().map_or([0.3; 3], |best| best.map(|hump| hump.width));
        let start = std::array::from_fn(|axis| Hump { centre: position[axis], width: widths[axis], height: 0.0 });
        let peak = nested.climb(0, position, start)?;
        let is_repeat = |other: &Peak| (0..part.outer.len()).all(|axis| other[axis].is_like(peak[axis]));
        if peak[0].ln_mass().is_finite() && !peaks.iter().any(is_repeat) {
            peaks.push(peak);
            peaks.sort_by(|a, b| b[0].ln_mass().total_cmp(&a[0].ln_mass()));
        }
        Some(())
    };
    for seed in seeds(part, effort) {
        climb_from(seed, &mut peaks)?;
    }
    let best = *peaks.first()?;
    let mut found: Vec<Rise> = targets(part, &best).iter().flat_map(|target| rises(nested, &best, target)).collect();
    found.sort_by(|a, b| b.height.total_cmp(&a.height));
    for rise in found.into_iter().take(MOST_RISES) {
        climb_from(rise.position, &mut peaks)?;
    }
    let ln_least = peaks[0][0].ln_mass() - nested.rule.depth;
    peaks.retain(|peak| peak[0].ln_mass() > ln_least);
    Some(peaks)
}
