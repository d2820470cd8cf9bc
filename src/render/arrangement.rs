//! Where each of a figure's panels goes.

use super::{LINE, Rect};
use crate::figure::{Panel, Place};
use crate::math::Interval;

const GAP: f64 = 6.0;
/// The height that a plot should have before a strip gets any.
const AMPLE_HEIGHT: f64 = 130.0;
/// The least height that a plot can do with.
const LEAST_HEIGHT: f64 = 105.0;
/// A strip that is not essential stays only if there is this much height to spare.
const SPARE_HEIGHT: f64 = 70.0;
/// From this width, and this ratio of width to height, asides go beside the main column.
const WIDE: f64 = 450.0;
const WIDE_ASPECT: f64 = 1.15;
/// The main column's share of the width, where there are asides beside it.
const MAIN_SHARE: f64 = 0.6;
const LEAST_TILE_WIDTH: f64 = 170.0;

/// A panel, by its index, and the room for its plot and axes.
#[derive(Clone, Copy)]
pub struct Cell {
    pub panel: usize,
    pub rect: Rect,
}

/// Panels that share their left edge.
type Column = Vec<Cell>;

/// The index of one panel, or those of two asides side by side. The first decides the height.
type Row = Vec<usize>;

struct Rows {
    main: Vec<Row>,
    beside: Vec<Row>,
}

impl Rows {
    fn with_asides_beside(panels: &[Panel]) -> Self {
        let (mut order, under): (Vec<usize>, Vec<usize>) =
            (0..panels.len()).partition(|&index| matches!(panels[index].place, Place::Banner(_)));
        order.extend(under);
        let (beside, main) =
            order.into_iter().map(|index| vec![index]).partition(|row| panels[row[0]].place == Place::Aside);
        Self { main, beside }
    }

    /// The asides go in pairs above the first strip. An odd one has the first of their rows to itself.
    fn with_asides_below(panels: &[Panel]) -> Self {
        let Self { mut main, beside } = Self::with_asides_beside(panels);
        let is_strip = |row: &Row| matches!(panels[row[0]].place, Place::Strip(_));
        let first_strip = main.iter().position(is_strip).unwrap_or(main.len());
        main.splice(first_strip..first_strip, beside.rchunks(2).rev().map(|pair| pair.concat()));
        Self { main, beside: Vec::new() }
    }
}

/// What a row asks of its column's height.
struct Claim {
    fixed: f64,
    /// Its weight when the rest is shared out.
    share: f64,
}

impl Claim {
    fn of(panel: &Panel) -> Self {
        match panel.place {
            Place::Main(share) => Self { fixed: GAP, share },
            Place::Aside | Place::Tile => Self { fixed: GAP, share: 0.9 },
            Place::Strip(lines) | Place::Banner(lines) => Self { fixed: GAP + lines * LINE, share: 0.0 },
        }
    }

    fn is_strip(&self) -> bool {
        self.share == 0.0
    }

    fn least_plot_height(&self) -> f64 {
        self.share.min(1.0) * LEAST_HEIGHT
    }
}

fn are_tiles(panels: &[Panel]) -> bool {
    panels.first().is_some_and(|panel| panel.place == Place::Tile)
}

fn tiles_across(count: usize, width: f64) -> usize {
    let for_square = (count as f64).sqrt().ceil() as usize;
    let that_fit = (width / LEAST_TILE_WIDTH) as usize;
    for_square.min(that_fit).max(1)
}

fn tiles(count: usize, free: Rect) -> Vec<Column> {
    let across = tiles_across(count, free.x.width());
    let down = count.div_ceil(across);
    let part = |side: Interval, index: usize, parts: usize| {
        Interval::new(side.at(index as f64 / parts as f64), side.at((index + 1) as f64 / parts as f64) - GAP)
    };
    let cell = |panel: usize| Cell {
        panel,
        rect: Rect { x: part(free.x, panel % across, across), y: part(free.y, panel / across, down) },
    };
    (0..across).map(|column| (column..count).step_by(across).map(cell).collect()).collect()
}

pub fn least_height(panels: &[Panel], width: f64) -> f64 {
    if are_tiles(panels) {
        let down = panels.len().div_ceil(tiles_across(panels.len(), width));
        return down as f64 * LEAST_HEIGHT;
    }
    let need = |row: &Row| {
        let panel = &panels[row[0]];
        let claim = Claim::of(panel);
        // A wide figure may be in a low box on a slide, which must not scroll for a strip.
        if panel.is_essential && width < WIDE {
            claim.fixed
        } else {
            claim.least_plot_height().max(panel.least_height * LINE)
        }
    };
    let rows = if width >= WIDE { Rows::with_asides_beside(panels) } else { Rows::with_asides_below(panels) };
    [rows.main, rows.beside].iter().map(|column| column.iter().map(need).sum()).fold(0.0, f64::max)
}

/// With `is_large`, panels that only add to the figure give their room to the curves.
pub fn columns(panels: &[Panel], free: Rect, is_large: bool) -> Vec<Column> {
    if are_tiles(panels) {
        return tiles(panels.len(), free);
    }
    let is_wide = free.x.width() >= WIDE && free.x.width() > WIDE_ASPECT * free.y.width();
    let mut rows = if is_wide { Rows::with_asides_beside(panels) } else { Rows::with_asides_below(panels) };
    if is_large {
        rows.main.retain(|row| !panels[row[0]].is_extra);
    }
    if rows.beside.is_empty() {
        return stack(panels, rows.main, free);
    }
    let cut = free.x.at(MAIN_SHARE);
    let left = Rect { x: Interval::new(free.x.low, cut - GAP), ..free };
    let right = Rect { x: Interval::new(cut + GAP, free.x.high), ..free };
    [stack(panels, rows.main, left), stack(panels, rows.beside, right)].concat()
}

/// Leaves out strips, from the bottom up, until the rest fit `height`.
fn drop_strips(panels: &[Panel], rows: &mut Vec<Row>, height: f64) {
    let has_essential_strip = rows.iter().any(|row| panels[row[0]].is_essential);
    let need = |row: &Row| {
        let claim = Claim::of(&panels[row[0]]);
        if claim.is_strip() {
            if has_essential_strip { claim.fixed } else { claim.fixed + SPARE_HEIGHT }
        } else if has_essential_strip {
            claim.least_plot_height()
        } else {
            AMPLE_HEIGHT
        }
    };
    while rows.len() > 1 && rows.iter().map(need).sum::<f64>() > height {
        let Some(strip) = rows.iter().rposition(|row| Claim::of(&panels[row[0]]).is_strip()) else { break };
        rows.remove(strip);
    }
}

/// The first column has the rows of one panel. Each panel of a pair is a column by itself.
fn stack(panels: &[Panel], mut rows: Vec<Row>, room: Rect) -> Vec<Column> {
    drop_strips(panels, &mut rows, room.y.width());
    let claims: Vec<Claim> = rows.iter().map(|row| Claim::of(&panels[row[0]])).collect();
    // The last row needs no gap under it.
    let all_fixed = claims.iter().fold(-GAP, |sum, claim| sum + claim.fixed);
    let all_shares = claims.iter().map(|claim| claim.share).sum::<f64>().max(1e-9);
    let middle = room.x.middle();
    let mut top = room.y.low;
    let mut columns = vec![Column::new()];
    for (row, claim) in rows.iter().zip(claims) {
        let height = claim.fixed + (room.y.width() - all_fixed) * claim.share / all_shares;
        let y = Interval::new(top, top + height - GAP);
        let cell = |panel: usize, x: Interval| Cell { panel, rect: Rect { x, y } };
        if let [left, right] = row[..] {
            columns.push(vec![cell(left, Interval::new(room.x.low, middle))]);
            columns.push(vec![cell(right, Interval::new(middle, room.x.high))]);
        } else {
            columns[0].push(cell(row[0], room.x));
        }
        top += height;
    }
    columns
}
