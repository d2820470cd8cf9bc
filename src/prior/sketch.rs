//! Drawing a prior by hand.

use crate::math::{Interval, sorted_distinct};
use crate::text::write;

/// The most steps that one stroke covers.
const LONGEST_STROKE: f64 = 200.0;

/// (x, height).
type Point = (f64, f64);

pub fn height_at(points: &[Point], x: f64) -> f64 {
    let after = points.partition_point(|&(place, _)| place < x);
    let Some(&(right_x, right_height)) = points.get(after) else { return 0.0 };
    if right_x == x {
        return right_height;
    }
    let Some(&(left_x, left_height)) = points[..after].last() else { return 0.0 };
    (left_height * (right_x - x) + right_height * (x - left_x)) / (right_x - left_x)
}

/// The points after a stroke between two places. It lands on multiples of `step`, which keeps the link short.
pub fn painted(points: &[Point], [from, to]: [Point; 2], step: f64, range: Interval) -> Vec<Point> {
    let (from_x, _) = from;
    let (to_x, to_height) = to;
    let [(left_x, left_height), (right_x, right_height)] = if from_x <= to_x { [from, to] } else { [to, from] };
    let first = (left_x / step).round();
    let last = (right_x / step).round();
    let place = |index: f64| range.clamp(write::round_to(index * step, step / 10.0));
    let stroke = Interval::new(place(first), place(last));
    // One more point on either side keeps its old height, and joins the stroke to the rest.
    let touched = Interval::new(place(first - 1.0), place(last + 1.0));
    let count = (last - first).min(LONGEST_STROKE) as u32 + 3;
    let new_xs = (0..count).map(|index| place(first - 1.0 + f64::from(index)));
    let old_xs = points.iter().map(|&(x, _)| x).filter(|&x| !touched.contains(x));
    let mut painted: Vec<Point> = Vec::new();
    for x in sorted_distinct(old_xs.chain(new_xs).collect()) {
        let height = if !stroke.contains(x) {
            height_at(points, x)
        } else if first < last {
            Interval::new(left_height, right_height).at(stroke.fraction_of(x))
        } else {
            to_height
        };
        let height = write::round_significant(height, 3);
        // The middle of three points of equal height lies on the line between the others, so it is dropped.
        if matches!(painted[..], [.., (_, before), (_, middle)] if before == middle && middle == height) {
            painted.pop();
        }
        painted.push((x, height));
    }
    painted
}
