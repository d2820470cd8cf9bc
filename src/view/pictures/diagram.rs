//! What depends on what, from the priors at the top to the data at the bottom.

use crate::figure::{Mark, Panel, Point, Role, Shape, Side};
use crate::math::{Interval, mean};
use crate::model::Vertex;
use crate::model::VertexRole as Part;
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
        for &parent in &vertex.parents {
            heights[parent] = heights[parent].max(heights[index] + 1);
        }
    }
    for (index, vertex) in vertices.iter().enumerate().filter(|(_, vertex)| vertex.role == Part::Generated) {
        heights[index] = vertex.parents.iter().map(|&parent| heights[parent] - 1).min().unwrap_or(heights[index]);
    }
    heights
}

/// The vertices in their own order, and then the lanes.
fn routes(vertices: &[Vertex]) -> Vec<Place> {
    let place = |vertex, row| Place { vertex, row, onward: Vec::new(), x: 0.5, reach: 0.0 };
    let mut places: Vec<Place> =
        heights(vertices).into_iter().enumerate().map(|(vertex, row)| place(vertex, row)).collect();
    for (child, vertex) in vertices.iter().enumerate() {
        for &parent in &vertex.parents {
            let mut from = parent;
            if vertices.len() <= MOST_ROUTED {
                for row in (places[child].row + 1..places[parent].row).rev() {
                    let existing = places.iter().position(|lane| lane.vertex == parent && lane.row == row);
                    let lane = existing.unwrap_or(places.len());
                    if existing.is_none() {
                        places.push(place(parent, row));
                        places[from].onward.push(lane);
                    }
                    from = lane;
                }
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
        let wanted_x =
            |index: usize| mean(&places[index].onward.iter().map(|&next| places[next].x).collect::<Vec<_>>());
        let mut in_row: Vec<(usize, f64)> =
            (0..places.len()).filter(|&index| places[index].row == row).map(|index| (index, wanted_x(index))).collect();
        in_row.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let total: f64 = in_row.iter().map(|&(index, _)| width(index)).sum();
        let mut left = 0.0;
        for (index, _) in in_row {
            let share = width(index) / total;
            places[index].x = left + share / 2.0;
            places[index].reach = (0.46 * share).min(0.16);
            left += share;
        }
    }
}

pub(super) fn panel(vertices: &[Vertex]) -> Panel {
    let mut places = routes(vertices);
    let rows = places.iter().map(|place| place.row + 1).max().unwrap_or(1);
    spread(&mut places, vertices.len(), rows);
    let half_height = (0.045 * rows.max(3) as f64).min(0.28);
    let mut panel = Panel::bare(Interval::UNIT, Interval::around((rows - 1) as f64 / 2.0, rows.max(3) as f64 / 2.0));
    for (vertex, place) in vertices.iter().zip(&places) {
        add_vertex(&mut panel, vertex, place, half_height);
    }
    for place in &places {
        let start = (place.x, place.row as f64 - half_height);
        for &next in &place.onward {
            let Place { x, row, reach, .. } = places[next];
            let y = row as f64;
            let is_lane = next >= vertices.len();
            let shape = if is_lane {
                Shape::Line(vec![start, (x, y + half_height), (x, y - half_height)])
            } else {
                // An arrow lands towards the side that it comes from.
                let offset = (0.3 * (place.x - x)).clamp(-0.6 * reach, 0.6 * reach);
                Shape::Arrow([start, (x + offset, y + 1.12 * half_height)])
            };
            panel.add(Mark::new(Role::Muted, shape).solid().thin());
        }
    }
    panel.least_height = 2.6 * rows.min(12) as f64;
    panel.headed("Ovals are random, and shaded ones are data")
}

fn add_vertex(panel: &mut Panel, vertex: &Vertex, &Place { x, row, reach, .. }: &Place, half_height: f64) {
    let y = row as f64;
    let role = match vertex.role {
        Part::Observed => Role::Likelihood,
        Part::Unknown => Role::Prior,
        Part::Generated => Role::Predictive,
        Part::Defined => Role::Ink,
    };
    let outline: Vec<Point> = if vertex.is_random {
        Interval::new(0.0, TAU).grid(40).map(|angle| (x + reach * angle.cos(), y + half_height * angle.sin())).collect()
    } else {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
        corners.map(|(across, up)| (x + 0.9 * reach * across, y + half_height * up)).into()
    };
    if vertex.role == Part::Observed {
        panel.add(Mark::new(role, Shape::Fill(outline.clone())).faded(0.15));
    }
    panel.add(Mark::line(role, outline).solid().thin());
    panel.add(Mark::caption(role, (x, y), Side::Inside, 1.75 * reach, &vertex.name).bold());
}
