//! Where each of a figure's panels goes.

use super::{LINE, Rect};
use crate::figure::{Panel, Place};
use crate::math::Interval;

const GAP: f64 = 6.0;
/// The height that a plot should have before a strip gets any, and the least that it can do with.
const AMPLE_HEIGHT: f64 = 130.0;
const LEAST_HEIGHT: f64 = 105.0;
/// From this width, asides can go beside the main column.
const WIDE: f64 = 450.0;

/// Panels that share their left edge, each with its cell.
type Column = Vec<(usize, Rect)>;

/// One panel, or two asides side by side.
type Row = Vec<usize>;

fn placed(panels: &[Panel], test: fn(Place) -> bool) -> Vec<usize> {
    (0..panels.len()).filter(|&index| test(panels[index].place)).collect()
}

/// The rows of the main column, and of the one beside it.
fn rows(panels: &[Panel], is_wide: bool) -> [Vec<Row>; 2] {
    let alone = |test| placed(panels, test).into_iter().map(|index| vec![index]).collect::<Vec<Row>>();
    let (mut main, asides) = (alone(|it| it != Place::Aside), placed(panels, |it| it == Place::Aside));
    if is_wide {
        return [main, alone(|it| it == Place::Aside)];
    }
    let strips = main.iter().position(|row| matches!(panels[row[0]].place, Place::Strip(_))).unwrap_or(main.len());
    main.splice(strips..strips, asides.rchunks(2).rev().map(<[usize]>::to_vec));
    [main, Vec::new()]
}

/// A row's fixed height, and its share of what is left.
fn claim(panel: &Panel) -> (f64, f64) {
    match panel.place {
        Place::Main(share) => (GAP, share),
        Place::Aside | Place::Tile => (GAP, 0.9),
        Place::Strip(lines) => (GAP + lines * LINE, 0.0),
    }
}

fn are_tiles(panels: &[Panel]) -> bool {
    panels.first().is_some_and(|panel| panel.place == Place::Tile)
}

fn tiles_across(count: usize, width: f64) -> usize {
    ((count as f64).sqrt().ceil() as usize).min((width / 170.0) as usize).max(1)
}

fn tiles(count: usize, free: Rect) -> Vec<Column> {
    let across = tiles_across(count, free.x.width());
    let part = |side: Interval, index: usize, parts: usize| {
        Interval::new(side.at(index as f64 / parts as f64), side.at((index + 1) as f64 / parts as f64) - GAP)
    };
    let cell = |tile: usize| Rect {
        x: part(free.x, tile % across, across),
        y: part(free.y, tile / across, count.div_ceil(across)),
    };
    (0..across).map(|column| (column..count).step_by(across).map(|tile| (tile, cell(tile))).collect()).collect()
}

pub fn least_height(panels: &[Panel], width: f64) -> f64 {
    let need = |row: &Row| {
        let panel = &panels[row[0]];
        let (fixed, share) = claim(panel);
        // A wide figure may be in a low box on a slide, which must not scroll for a strip.
        if panel.is_essential && width < WIDE {
            return fixed;
        }
        (share.min(1.0) * LEAST_HEIGHT).max(panel.least_height * LINE)
    };
    if are_tiles(panels) {
        return panels.len().div_ceil(tiles_across(panels.len(), width)) as f64 * LEAST_HEIGHT;
    }
    rows(panels, width >= WIDE).iter().map(|rows| rows.iter().map(need).sum()).fold(0.0, f64::max)
}

/// With `is_large`, panels that only add to the figure give their room to the curves.
pub fn columns(panels: &[Panel], free: Rect, is_large: bool) -> Vec<Column> {
    if are_tiles(panels) {
        return tiles(panels.len(), free);
    }
    let is_wide = free.x.width() >= WIDE && free.x.width() > 1.15 * free.y.width();
    let [mut main, beside] = rows(panels, is_wide);
    main.retain(|row| !(is_large && panels[row[0]].is_extra));
    if beside.is_empty() {
        return stack(panels, main, free);
    }
    let cut = free.x.at(0.6);
    let [left, right] =
        [Interval::new(free.x.low, cut - GAP), Interval::new(cut + GAP, free.x.high)].map(|x| Rect { x, ..free });
    [stack(panels, main, left), stack(panels, beside, right)].concat()
}

fn stack(panels: &[Panel], mut rows: Vec<Row>, room: Rect) -> Vec<Column> {
    let claim = |row: &Row| claim(&panels[row[0]]);
    let has_essential_strip = rows.iter().any(|row| panels[row[0]].is_essential);
    let need = |row: &Row| match (claim(row), has_essential_strip) {
        ((height, 0.0), true) => height,
        ((height, 0.0), false) => height + 70.0,
        ((_, share), true) => share.min(1.0) * LEAST_HEIGHT,
        (_, false) => AMPLE_HEIGHT,
    };
    while rows.len() > 1 && rows.iter().map(need).sum::<f64>() > room.y.width() {
        let Some(strip) = rows.iter().rposition(|row| claim(row).1 == 0.0) else { break };
        rows.remove(strip);
    }
    let (fixed, shares) = rows.iter().map(claim).fold((-GAP, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    let (mut top, mut columns) = (room.y.low, vec![Column::new()]);
    for row in &rows {
        let height = claim(row).0 + (room.y.width() - fixed) * claim(row).1 / f64::max(shares, 1e-9);
        let (y, middle) = (Interval::new(top, top + height - GAP), room.x.middle());
        match row[..] {
            [left, right] => columns.extend([
                vec![(left, Rect { x: Interval::new(room.x.low, middle), y })],
                vec![(right, Rect { x: Interval::new(middle, room.x.high), y })],
            ]),
            _ => columns[0].push((row[0], Rect { y, ..room })),
        }
        top += height;
    }
    columns
}
