//! What depends on what, from the priors at the top to the data at the bottom.

use crate::figure::{Mark, Panel, Point, Role, Shape, Side};
use crate::language::Role as Part;
use crate::math::Interval;
use crate::model::Vertex;
use std::f64::consts::TAU;

/// With more vertices than this, arrows go straight, over whatever lies between.
const MOST_ROUTED: usize = 40;
/// The width of a lane, against that of a vertex.
const LANE: f64 = 0.15;

/// A vertex, or a lane that its arrows take through a row below it.
struct Place {
    vertex: usize,
    row: usize,
    /// The places in lower rows that it leads to.
    onward: Vec<usize>,
    x: f64,
    /// Half of the width that it may fill.
    reach: f64,
}

/// Each vertex is as low as its children allow. One that leads to no data stays close under its parents.
fn heights(vertices: &[Vertex]) -> Vec<usize> {
    let mut heights = vec![0; vertices.len()];
    for (index, vertex) in vertices.iter().enumerate().rev() {
        vertex.parents.iter().for_each(|&parent| heights[parent] = heights[parent].max(heights[index] + 1));
    }
    for (index, vertex) in vertices.iter().enumerate().filter(|it| it.1.role == Part::Generated) {
        heights[index] = vertex.parents.iter().map(|&parent| heights[parent] - 1).min().unwrap_or(heights[index]);
    }
    heights
}

/// The vertices in their own order, and then the lanes.
fn routes(vertices: &[Vertex]) -> Vec<Place> {
    let place = |vertex, row| Place { vertex, row, onward: Vec::new(), x: 0.5, reach: 0.0 };
    let mut places: Vec<Place> = heights(vertices).into_iter().enumerate().map(|(it, row)| place(it, row)).collect();
    for (child, vertex) in vertices.iter().enumerate() {
        for &parent in &vertex.parents {
            let mut from = parent;
            for row in (places[child].row + 1..places[parent].row).rev().filter(|_| vertices.len() <= MOST_ROUTED) {
                let lane = places.iter().position(|it| it.vertex == parent && it.row == row).unwrap_or(places.len());
                if lane == places.len() {
                    places.push(place(parent, row));
                    places[from].onward.push(lane);
                }
                from = lane;
            }
            places[from].onward.push(child);
        }
    }
    places
}

/// Row by row from the bottom, each in the order of its children, so that few arrows cross.
fn spread(places: &mut [Place], vertices: usize, rows: usize) {
    let width = |index: usize| if index < vertices { 1.0 } else { LANE };
    for row in 0..rows {
        let wanted = |it: &Place| crate::math::mean(&it.onward.iter().map(|&next| places[next].x).collect::<Vec<_>>());
        let mut own: Vec<(usize, f64)> =
            places.iter().enumerate().filter(|it| it.1.row == row).map(|(index, it)| (index, wanted(it))).collect();
        own.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (total, mut left) = (own.iter().map(|it| width(it.0)).sum::<f64>(), 0.0);
        for (index, _) in own {
            let share = width(index) / total;
            (places[index].x, places[index].reach) = (left + share / 2.0, (0.46 * share).min(0.16));
            left += share;
        }
    }
}

pub(super) fn panel(vertices: &[Vertex]) -> Panel {
    let mut places = routes(vertices);
    let rows = places.iter().map(|it| it.row + 1).max().unwrap_or(1);
    spread(&mut places, vertices.len(), rows);
    let half = (0.045 * rows.max(3) as f64).min(0.28);
    let mut panel = Panel::bare(Interval::UNIT, Interval::around((rows - 1) as f64 / 2.0, rows.max(3) as f64 / 2.0));
    for (vertex, &Place { x, row, reach, .. }) in vertices.iter().zip(&places) {
        let y = row as f64;
        let role = match vertex.role {
            Part::Observed => Role::Likelihood,
            Part::Unknown => Role::Prior,
            Part::Generated => Role::Predictive,
            Part::Defined => Role::Ink,
        };
        let outline: Vec<Point> = match vertex.is_random {
            true => {
                Interval::new(0.0, TAU).grid(40).map(|turn| (x + reach * turn.cos(), y + half * turn.sin())).collect()
            }
            false => [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)]
                .map(|it| (x + 0.9 * reach * it.0, y + half * it.1))
                .into(),
        };
        panel
            .marks
            .extend((role == Role::Likelihood).then(|| Mark::new(role, Shape::Fill(outline.clone())).faded(0.15)));
        panel.marks.extend([
            Mark::line(role, outline).solid().thin(),
            Mark::caption(role, (x, y), Side::Inside, 1.75 * reach, &vertex.name).bold(),
        ]);
    }
    for place in &places {
        let from = (place.x, place.row as f64 - half);
        for &next in &place.onward {
            let (&Place { x, reach, .. }, y) = (&places[next], places[next].row as f64);
            let to = (x + (0.3 * (from.0 - x)).clamp(-0.6 * reach, 0.6 * reach), y + 1.12 * half);
            let is_lane = next >= vertices.len();
            let shape =
                if is_lane { Shape::Line(vec![from, (x, y + half), (x, y - half)]) } else { Shape::Arrow([from, to]) };
            panel.add(Mark::new(Role::Muted, shape).solid().thin());
        }
    }
    panel.least_height = 2.6 * rows.min(12) as f64;
    panel.headed("Ovals are random, and shaded ones are data")
}
