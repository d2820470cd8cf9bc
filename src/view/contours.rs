//! Contours of a density in two dimensions, by marching squares.

use crate::figure::{Mark, Panel, Point, Role};
use crate::math::{Interval, sort};

/// Curves around about 50%, 80% and 95% of the density that is in the panel.
pub fn contours(panel: &Panel, ln_density: &dyn Fn(f64, f64) -> f64, cells: usize, role: Role) -> Vec<Mark> {
    let side = cells + 1;
    // Just inside the edges, where a density may be infinite.
    let [xs, ys] = [panel.x.range, panel.y.range].map(|range| range.padded(-1e-3));
    let place = |node: usize| (xs.at((node % side) as f64 / cells as f64), ys.at((node / side) as f64 / cells as f64));
    let heights: Vec<f64> = (0..side * side)
        .map(place)
        .map(|(x, y)| ln_density(x, y).max(f64::MIN / 4.0))
        .map(|height| height.min(1e300))
        .collect();
    let mut sorted = heights.clone();
    sort(&mut sorted);
    let mass = |height: &f64| (height - sorted[sorted.len() - 1]).exp();
    let total: f64 = sorted.iter().map(mass).sum();
    let mut marks = Vec::new();
    for (share, opacity) in [(0.5, 1.0), (0.8, 0.7), (0.95, 0.45)] {
        let mut left = (1.0 - share) * total;
        let is_last_outside = |height: &&f64| {
            left -= mass(height);
            left < 0.0
        };
        let level = sorted.iter().find(is_last_outside).copied().unwrap_or(0.0);
        marks.extend(trace(&heights, side, level, &place).into_iter().map(|curve| {
            Mark::line(role, curve).solid().faded(opacity).exported_as(format!("{}% contour", 100.0 * share))
        }));
    }
    marks
}

/// An edge is twice the number of its lower node, plus 1 if it runs upwards.
fn trace(heights: &[f64], side: usize, level: f64, place: &dyn Fn(usize) -> Point) -> Vec<Vec<Point>> {
    const NONE: usize = usize::MAX;
    let (mut next, mut is_entered) = (vec![NONE; 2 * heights.len()], vec![false; 2 * heights.len()]);
    for node in (0..side * (side - 1)).filter(|node| node % side < side - 1) {
        // Anticlockwise, each corner with the edge that follows it.
        let round = [
            (node, 2 * node),
            (node + 1, 2 * node + 3),
            (node + side + 1, 2 * (node + side)),
            (node + side, 2 * node + 1),
        ];
        let is_high = |turn: usize| heights[round[turn % 4].0] >= level;
        for from in (0..4).filter(|&turn| is_high(turn) && !is_high(turn + 1)) {
            let to = round[(from + 1..from + 4).find(|&turn| is_high(turn + 1)).unwrap_or(from) % 4].1;
            (next[round[from].1], is_entered[to]) = (to, true);
        }
    }
    let crossing = |edge: usize| {
        let (from, to) = (edge / 2, edge / 2 + if edge % 2 == 1 { side } else { 1 });
        let share = Interval::new(heights[from], heights[to]).fraction_of(level);
        (Interval::new(place(from).0, place(to).0).at(share), Interval::new(place(from).1, place(to).1).at(share))
    };
    // Open curves from their starts first, and then the loops.
    let mut curves = Vec::new();
    for start in (0..next.len()).filter(|&edge| !is_entered[edge]).chain(0..next.len()) {
        let (mut edge, mut curve) = (start, Vec::new());
        while next[edge] != NONE {
            curve.push(crossing(edge));
            edge = std::mem::replace(&mut next[edge], NONE);
        }
        if edge != start || !curve.is_empty() {
            curve.push(crossing(edge));
            curves.push(curve);
        }
    }
    curves
}
