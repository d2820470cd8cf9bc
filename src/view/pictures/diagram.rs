//! What depends on what, from the priors at the top to the data at the bottom.

use crate::figure::{Mark, Panel, Point, Role, Shape, Side};
use crate::language::Role as Part;
use crate::math::Interval;
use crate::model::Vertex;
use std::f64::consts::TAU;

/// Each vertex is as low as its children allow.
fn heights(vertices: &[Vertex]) -> Vec<usize> {
    let mut heights = vec![0; vertices.len()];
    for (index, vertex) in vertices.iter().enumerate().rev() {
        vertex.parents.iter().for_each(|&parent| heights[parent] = heights[parent].max(heights[index] + 1));
    }
    heights
}

/// Row by row from the bottom, each in the order of its children, so that few arrows cross.
fn places(vertices: &[Vertex], heights: &[usize], rows: usize) -> Vec<(Point, f64)> {
    let mut places = vec![((0.5, 0.0), 0.0); vertices.len()];
    for row in 0..rows {
        let wanted = |index: usize| {
            crate::math::mean(
                &(0..vertices.len())
                    .filter(|&it| vertices[it].parents.contains(&index))
                    .map(|it| places[it].0.0)
                    .collect::<Vec<_>>(),
            )
        };
        let mut own: Vec<(usize, f64)> =
            (0..vertices.len()).filter(|&it| heights[it] == row).map(|it| (it, wanted(it))).collect();
        own.sort_by(|a, b| a.1.total_cmp(&b.1));
        let gap = 1.0 / own.len() as f64;
        own.iter()
            .enumerate()
            .for_each(|(rank, it)| places[it.0] = (((rank as f64 + 0.5) * gap, row as f64), (0.46 * gap).min(0.13)));
    }
    places
}

pub(super) fn panel(vertices: &[Vertex]) -> Panel {
    let heights = heights(vertices);
    let rows = heights.iter().max().map_or(1, |it| it + 1);
    let (places, half) = (places(vertices, &heights, rows), 0.045 * rows.max(3) as f64);
    let mut panel = Panel::bare(Interval::UNIT, Interval::around((rows - 1) as f64 / 2.0, rows.max(3) as f64 / 2.0));
    let half = half.min(0.28);
    for (vertex, &((x, y), reach)) in vertices.iter().zip(&places) {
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
        for &parent in &vertex.parents {
            let (from, height) = places[parent].0;
            let to = (x + (0.3 * (from - x)).clamp(-0.6 * reach, 0.6 * reach), y + 1.12 * half);
            panel.add(Mark::new(Role::Muted, Shape::Arrow([(from, height - half), to])).thin());
        }
    }
    panel.least_height = 2.6 * rows.min(12) as f64;
    panel.headed("Ovals are random, and shaded ones are data")
}
