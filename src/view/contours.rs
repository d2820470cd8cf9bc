//! Contours of a density in two dimensions, by marching squares.

use crate::figure::{Mark, Panel, Point, Role};
use crate::math::{Interval, sort};

/// The share of the density that each contour holds, and its opacity.
const LEVELS: [(f64, f64); 3] = [(0.5, 1.0), (0.8, 0.7), (0.95, 0.45)];

/// Curves around about 50%, 80% and 95% of the density that is in the panel.
pub fn contours(panel: &Panel, ln_density: &dyn Fn(f64, f64) -> f64, cells: usize, role: Role) -> Vec<Mark> {
    let grid = Grid::new(panel, ln_density, cells);
    let mut sorted = grid.heights.clone();
    sort(&mut sorted);
    let mut marks = Vec::new();
    for (share, opacity) in LEVELS {
        for curve in grid.curves_at(level_holding(share, &sorted)) {
            marks.push(
                Mark::line(role, curve).solid().faded(opacity).exported_as(format!("{}% contour", 100.0 * share)),
            );
        }
    }
    marks
}

/// The log density above which `share` of the mass lies, from the ascending log densities of equal cells.
fn level_holding(share: f64, sorted: &[f64]) -> f64 {
    let highest = sorted[sorted.len() - 1];
    let mass = |height: f64| (height - highest).exp();
    let total: f64 = sorted.iter().map(|&height| mass(height)).sum();
    let mut outside = (1.0 - share) * total;
    for &height in sorted {
        outside -= mass(height);
        if outside < 0.0 {
            return height;
        }
    }
    0.0
}

/// A square of nodes, numbered along each row from the bottom left. Node n has two edges: 2n runs to the right, and
/// 2n + 1 upwards.
struct Grid {
    xs: Interval,
    ys: Interval,
    /// The number of nodes along a side.
    side: usize,
    /// The log density at each node, held finite so that it can be interpolated.
    heights: Vec<f64>,
}

fn edge_right_of(node: usize) -> usize {
    2 * node
}

fn edge_above(node: usize) -> usize {
    2 * node + 1
}

impl Grid {
    fn new(panel: &Panel, ln_density: &dyn Fn(f64, f64) -> f64, cells: usize) -> Self {
        // Just inside the edges, where a density may be infinite.
        let [xs, ys] = [panel.x.range, panel.y.range].map(|range| range.padded(-1e-3));
        let side = cells + 1;
        let mut grid = Self { xs, ys, side, heights: Vec::with_capacity(side * side) };
        for node in 0..side * side {
            let (x, y) = grid.place(node);
            // Unlike `clamp`, `max` also replaces NaN.
            let height = ln_density(x, y).max(f64::MIN / 4.0);
            grid.heights.push(height.min(1e300));
        }
        grid
    }

    fn place(&self, node: usize) -> Point {
        let cells = (self.side - 1) as f64;
        let column = node % self.side;
        let row = node / self.side;
        (self.xs.at(column as f64 / cells), self.ys.at(row as f64 / cells))
    }

    /// Where the height along `edge` reaches `level`, by linear interpolation.
    fn crossing(&self, edge: usize, level: f64) -> Point {
        let from = edge / 2;
        let to = if edge == edge_above(from) { from + self.side } else { from + 1 };
        let share = Interval::new(self.heights[from], self.heights[to]).fraction_of(level);
        let (from_x, from_y) = self.place(from);
        let (to_x, to_y) = self.place(to);
        (Interval::new(from_x, to_x).at(share), Interval::new(from_y, to_y).at(share))
    }

    /// For each edge by which the contour enters a cell, the edge by which it leaves.
    fn exits(&self, level: f64) -> Vec<Option<usize>> {
        let side = self.side;
        let mut exits = vec![None; 2 * self.heights.len()];
        for node in (0..side * (side - 1)).filter(|node| node % side < side - 1) {
            // Anticlockwise round the cell. Each edge follows the corner with the same index.
            let corners = [node, node + 1, node + side + 1, node + side];
            let edges = [edge_right_of(node), edge_above(node + 1), edge_right_of(node + side), edge_above(node)];
            let is_high = |turn: usize| self.heights[corners[turn % 4]] >= level;
            for falling in (0..4).filter(|&turn| is_high(turn) && !is_high(turn + 1)) {
                let rising = (falling + 1..falling + 4).find(|&turn| is_high(turn + 1)).unwrap_or(falling);
                exits[edges[falling]] = Some(edges[rising % 4]);
            }
        }
        exits
    }

    fn curves_at(&self, level: f64) -> Vec<Vec<Point>> {
        let mut exits = self.exits(level);
        let mut is_exit = vec![false; exits.len()];
        for &edge in exits.iter().flatten() {
            is_exit[edge] = true;
        }
        // Open curves from their starts first, and then the loops.
        let open_starts = (0..exits.len()).filter(|&edge| !is_exit[edge]);
        let mut curves = Vec::new();
        for start in open_starts.chain(0..exits.len()) {
            if exits[start].is_none() {
                continue;
            }
            let mut curve = vec![self.crossing(start, level)];
            let mut edge = start;
            while let Some(next) = exits[edge].take() {
                curve.push(self.crossing(next, level));
                edge = next;
            }
            curves.push(curve);
        }
        curves
    }
}
