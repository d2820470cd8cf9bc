//! Drawing a prior by hand.

use crate::math::{Interval, sorted_distinct};
use crate::text::write;

type Point = (f64, f64);

pub fn height_at(points: &[Point], x: f64) -> f64 {
    let after = points.partition_point(|point| point.0 < x);
    match (after.checked_sub(1).map(|before| points[before]), points.get(after)) {
        (_, Some(to)) if to.0 == x => to.1,
        (Some(from), Some(to)) => (from.1 * (to.0 - x) + to.1 * (x - from.0)) / (to.0 - from.0),
        _ => 0.0,
    }
}

/// The points after a stroke between two places. It lands on multiples of `step`, which keeps the link short.
pub fn painted(points: &[Point], [from, to]: [Point; 2], step: f64, range: Interval) -> Vec<Point> {
    let (left, right) = if from.0 <= to.0 { (from, to) } else { (to, from) };
    let [first, last] = [left.0, right.0].map(|x| (x / step).round());
    let place = |index: f64| range.clamp(write::round_to(index * step, step / 10.0));
    let (stroke, touched) =
        (Interval::new(place(first), place(last)), Interval::new(place(first - 1.0), place(last + 1.0)));
    let grid = (0..(last - first).min(200.0) as u32 + 3).map(|index| place(first - 1.0 + f64::from(index)));
    let xs =
        sorted_distinct(points.iter().map(|point| point.0).filter(|&x| !touched.contains(x)).chain(grid).collect());
    let height = |x: f64| match (stroke.contains(x), first < last) {
        (true, true) => Interval::new(left.1, right.1).at(stroke.fraction_of(x)),
        (true, false) => to.1,
        (false, _) => height_at(points, x),
    };
    let mut painted: Vec<Point> = Vec::new();
    for point in xs.into_iter().map(|x| (x, write::round_significant(height(x), 3))) {
        // The middle of three points of equal height lies on the line between the others, so it is dropped.
        if matches!(painted[..], [.., a, b] if a.1 == b.1 && b.1 == point.1) {
            painted.pop();
        }
        painted.push(point);
    }
    painted
}
