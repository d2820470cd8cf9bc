//! Cuts lines and areas at the edge of a plot. plotters would clamp them, turning a peak into a plateau.

use super::Rect;
use crate::figure::Point;
use crate::math::Interval;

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

/// The part of a segment that is inside `rect`, as shares of the way along it (Liang–Barsky).
fn visible_shares(from: Point, to: Point, rect: Rect) -> Option<Interval> {
    if !(from.0 + from.1 + to.0 + to.1).is_finite() {
        return None;
    }
    let mut shares = Interval::UNIT;
    for (start, end) in depths(rect, from).into_iter().zip(depths(rect, to)) {
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => shares.low = shares.low.max(start / (start - end)),
            (false, true) => shares.high = shares.high.min(start / (start - end)),
            (false, false) => {}
        }
    }
    if shares.low <= shares.high { Some(shares) } else { None }
}

/// The visible pieces of a line. A point that is not finite breaks it.
pub fn line(points: &[Point], rect: Rect) -> Vec<Vec<Point>> {
    if points.len() > 1 && is_inside(points, rect) {
        return vec![points.to_vec()];
    }
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let mut is_joined = false;
    for segment in points.windows(2) {
        let from = segment[0];
        let to = segment[1];
        let Some(shares) = visible_shares(from, to, rect) else {
            is_joined = false;
            continue;
        };
        let end = between(from, to, shares.high);
        match pieces.last_mut() {
            Some(piece) if is_joined => piece.push(end),
            _ => pieces.push(vec![between(from, to, shares.low), end]),
        }
        is_joined = shares.high == 1.0;
    }
    pieces
}

/// The visible part of an area (Sutherland–Hodgman).
pub fn polygon(points: &[Point], rect: Rect) -> Vec<Point> {
    if is_inside(points, rect) {
        return points.to_vec();
    }
    let mut outline: Vec<Point> = points.iter().copied().filter(|(x, y)| (x + y).is_finite()).collect();
    for edge in 0..4 {
        outline = cut_at_edge(&outline, rect, edge);
    }
    outline
}

/// `edge` is an index into `depths`.
fn cut_at_edge(outline: &[Point], rect: Rect, edge: usize) -> Vec<Point> {
    let mut kept = Vec::with_capacity(outline.len() + 2);
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let start = depths(rect, from)[edge];
        let end = depths(rect, to)[edge];
        if start >= 0.0 {
            kept.push(from);
        }
        if (start < 0.0) != (end < 0.0) {
            kept.push(between(from, to, start / (start - end)));
        }
    }
    kept
}
