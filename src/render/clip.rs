//! Cuts lines and areas at the edge of a plot. plotters would clamp them, turning a peak into a plateau.

use super::Rect;
use crate::figure::Point;

fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1))
}

/// How far inside each of the four edges a point lies.
fn depths(rect: Rect, (x, y): Point) -> [f64; 4] {
    [x - rect.x.low, rect.x.high - x, y - rect.y.low, rect.y.high - y]
}

fn is_inside(points: &[Point], rect: Rect) -> bool {
    points.iter().all(|&point| rect.contains(point))
}

/// The visible pieces of a line (Liang–Barsky). A point that is not finite breaks it.
pub fn line(points: &[Point], rect: Rect) -> Vec<Vec<Point>> {
    if points.len() > 1 && is_inside(points, rect) {
        return vec![points.to_vec()];
    }
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for pair in points.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let (mut enter, mut leave) =
            (0.0_f64, if (from.0 + from.1 + to.0 + to.1).is_finite() { 1.0_f64 } else { -1.0 });
        for (start, end) in depths(rect, from).into_iter().zip(depths(rect, to)) {
            match (start < 0.0, end < 0.0) {
                (true, true) => leave = -1.0,
                (true, false) => enter = enter.max(start / (start - end)),
                (false, true) => leave = leave.min(start / (start - end)),
                (false, false) => {}
            }
        }
        if enter <= leave {
            if !joined {
                pieces.push(vec![between(from, to, enter)]);
            }
            pieces.last_mut().into_iter().for_each(|piece| piece.push(between(from, to, leave)));
        }
        joined = enter <= leave && leave == 1.0;
    }
    pieces
}

/// The visible part of an area (Sutherland–Hodgman).
pub fn polygon(points: &[Point], rect: Rect) -> Vec<Point> {
    if is_inside(points, rect) {
        return points.to_vec();
    }
    let finite: Vec<Point> = points.iter().copied().filter(|point| (point.0 + point.1).is_finite()).collect();
    (0..4).fold(finite, |outline, edge| {
        let mut kept = Vec::with_capacity(outline.len() + 2);
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let (start, end) = (depths(rect, from)[edge], depths(rect, to)[edge]);
            if start >= 0.0 {
                kept.push(from);
            }
            if (start < 0.0) != (end < 0.0) {
                kept.push(between(from, to, start / (start - end)));
            }
        }
        kept
    })
}
