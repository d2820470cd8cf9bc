//! The posterior of two unknowns, by the trapezoid rule on a grid that is even in asinh of the distance from the mode.
//! For a smooth density that rule's error falls exponentially as the step is halved.

use super::modes::{self, Mode};
use super::space::Space;
use super::table::{self, CdfPoint, highest, interpolated, ln_sum};
use super::{Fit, Method, Points, improper, name_of, not_pinned_down};
use crate::dist::{DistRef, Kernel, Numeric};
use crate::language::Graph;
use crate::math::adaptive::Hints;
use crate::math::special::ln_add;
use crate::math::{Interval, replaced};
use crate::mcmc::{constrain, unconstrain};
use crate::progress::Progress;
use std::cell::OnceCell;
use std::rc::Rc;

/// ln of the share of the peak below which the density is left out.
const FLOOR: f64 = -30.0;
/// Stands for ln 0, so that differences of logs stay finite.
const LN_ZERO: f64 = -1e300;
/// How closely the logs of the two grids' areas must agree.
const TOLERANCE: f64 = 1e-6;
/// In t, where the distance is 2 sds × sinh t.
const FARTHEST: f64 = 24.0;
/// About 400 sds.
const FAR: f64 = 6.0;
/// The most operations in a grid of more than eight steps to a unit.
const MOST_WORK: f64 = 5e8;

/// One coordinate, as centre + scale × sinh t, where t is evenly spaced over `span`.
#[derive(Clone, Copy)]
struct Axis {
    coordinate: usize,
    centre: f64,
    scale: f64,
    span: Interval,
}

impl Axis {
    fn new(modes: &[Mode], coordinate: usize, variance: f64) -> Self {
        let of_modes = Interval::spanning(modes.iter().map(|mode| mode.at[coordinate]));
        let scale = 2.0 * variance.sqrt() + of_modes.width();
        Self { coordinate, centre: of_modes.middle(), scale, span: Interval::around(0.0, 2.0) }
    }
}

/// Heights in logs, with a row for each t of the outer axis, and a column for each s of the inner one.
struct Grid {
    outer: Axis,
    inner: Axis,
    /// The slope of the inner coordinate on the outer, by which each row is centred on the ridge there.
    shear: f64,
    rows: Vec<Vec<f64>>,
}

/// The rows run from top to bottom as t rises, and the columns from left to right as s does.
#[derive(Clone, Copy)]
enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

impl Grid {
    fn new(modes: &[Mode], outer: usize) -> Self {
        let inner = 1 - outer;
        let with_outer = modes[0].covariance(outer);
        let shear = if modes.len() == 1 { with_outer[inner] / with_outer[outer] } else { 0.0 };
        let variance_in_row = modes[0].covariance(inner)[inner] - shear * with_outer[inner];
        Self {
            outer: Axis::new(modes, outer, with_outer[outer]),
            inner: Axis::new(modes, inner, variance_in_row),
            shear,
            rows: Vec::new(),
        }
    }

    fn position(&self, t: f64, s: f64) -> [f64; 2] {
        let away = self.outer.scale * t.sinh();
        let outer = self.outer.centre + away;
        let inner = self.inner.centre + self.shear * away + self.inner.scale * s.sinh();
        if self.outer.coordinate == 0 { [outer, inner] } else { [inner, outer] }
    }

    /// ln of the density of t and s.
    fn height(&self, space: &Space, t: f64, s: f64) -> f64 {
        let jacobian = self.outer.scale * t.cosh() * self.inner.scale * s.cosh();
        (space.ln_density(&self.position(t, s)) + jacobian.ln()).max(LN_ZERO)
    }

    fn rises_above(&self, space: &Space, edge: Edge, floor: f64) -> bool {
        let down = self.outer.span;
        let across = self.inner.span;
        let along = |span: Interval| span.grid((8.0 * span.width()) as usize);
        match edge {
            Edge::Top => along(across).any(|s| self.height(space, down.low, s) > floor),
            Edge::Bottom => along(across).any(|s| self.height(space, down.high, s) > floor),
            Edge::Left => along(down).any(|t| self.height(space, t, across.low) > floor),
            Edge::Right => along(down).any(|t| self.height(space, t, across.high) > floor),
        }
    }

    /// Moves each edge out until the density along it is negligible. Gives any coordinate in which it never is.
    fn widen(&mut self, space: &Space, ln_peak: f64) -> Option<usize> {
        const EDGES: [Edge; 4] = [Edge::Top, Edge::Bottom, Edge::Left, Edge::Right];
        let floor = ln_peak + (self.outer.scale * self.inner.scale).ln() + FLOOR;
        while let Some(edge) = EDGES.into_iter().find(|&edge| self.rises_above(space, edge, floor)) {
            let axis = match edge {
                Edge::Top | Edge::Bottom => &mut self.outer,
                Edge::Left | Edge::Right => &mut self.inner,
            };
            match edge {
                Edge::Top | Edge::Left => axis.span.low -= 0.5,
                Edge::Bottom | Edge::Right => axis.span.high += 0.5,
            }
            if axis.span.high.max(-axis.span.low) > FARTHEST {
                return Some(axis.coordinate);
            }
        }
        None
    }

    /// With this many steps to a unit, which is twice as many as it had. Gives ln of the area.
    async fn refine(&mut self, space: &Space, fineness: f64, progress: &Progress) -> f64 {
        let steps_down = (fineness * self.outer.span.width()) as usize;
        let steps_across = (fineness * self.inner.span.width()) as usize;
        let coarse = std::mem::take(&mut self.rows);
        for (row, t) in self.outer.span.grid(steps_down).enumerate() {
            let height = |(column, s): (usize, f64)| match coarse.get(row / 2) {
                Some(known) if row.is_multiple_of(2) && column.is_multiple_of(2) => known[column / 2],
                _ => self.height(space, t, s),
            };
            let heights = self.inner.span.grid(steps_across).enumerate().map(height).collect();
            self.rows.push(heights);
            progress.report(row, steps_down).await;
        }
        ln_sum(&self.row_sums()) - 2.0 * fineness.ln()
    }

    /// In logs.
    fn row_sums(&self) -> Vec<f64> {
        self.rows.iter().map(|row| ln_sum(row)).collect()
    }

    /// A row's sum at any t, centred on its own peak. Far from the mode, the ridge has left the grid.
    fn far_row_sum(&self, space: &Space, t: f64) -> f64 {
        const STEP: f64 = 0.2;
        let inner = self.inner.coordinate;
        let peak = modes::climb(space, self.position(t, 0.0).into(), &[inner]);
        let scale = 2.0 * peak.covariance(inner)[inner].sqrt();
        let height = |s: f64| {
            let position = replaced(&peak.at, inner, &[peak.at[inner] + scale * s.sinh()]);
            space.ln_density(&position) + (scale * s.cosh()).ln()
        };
        let heights: Vec<f64> = Interval::around(0.0, 20.0 * STEP).grid(40).map(height).collect();
        let grid_step = self.inner.span.width() / (self.rows[0].len() - 1) as f64;
        (ln_sum(&heights) + (self.outer.scale * t.cosh() * STEP / grid_step).ln()).max(LN_ZERO)
    }

    /// The inner coordinate's quantile is taken between those of the two nearest rows.
    fn into_points(self: Rc<Self>, space: Rc<Space>) -> Points {
        let outer_cdf = OnceCell::new();
        let row_cdfs: Vec<OnceCell<Vec<CdfPoint>>> = vec![OnceCell::new(); self.rows.len()];
        Points::ByQuantile(Box::new(move |[outer_share, inner_share]| {
            let outer_cdf = outer_cdf.get_or_init(|| table::cdf(&self.row_sums(), self.outer.span));
            let t = table::quantile(outer_cdf, outer_share);
            let rows = self.rows.len() as f64;
            let place = (self.outer.span.fraction_of(t) * (rows - 1.0)).min(rows - 1.001);
            let in_row = |row: usize| {
                let cdf = row_cdfs[row].get_or_init(|| table::cdf(&self.rows[row], self.inner.span));
                table::quantile(cdf, inner_share)
            };
            let s = Interval::new(in_row(place as usize), in_row(place as usize + 1)).at(place.fract());
            space.constrained(&self.position(t, s))
        }))
    }
}

/// ln of a marginal density at one t.
#[derive(Clone, Copy)]
struct Knot {
    t: f64,
    ln_density: f64,
}

/// The power law through the last two knots on one side.
struct PowerTail {
    inside: Knot,
    edge: Knot,
}

impl PowerTail {
    fn ln_density(&self, t: f64, range: Interval) -> f64 {
        // Far out, this is linear in the log of the value. A bounded coordinate is in logs already.
        let along = |t: f64| if range == Interval::REAL { t } else { t.sinh() };
        let Self { inside, edge } = self;
        let fall = (edge.ln_density - inside.ln_density).min(-1e-9);
        edge.ln_density + fall * (along(t) - along(edge.t)) / (along(edge.t) - along(inside.t))
    }
}

/// The density of a grid's outer coordinate, unconstrained, up to a constant. Past the grid it is worked out row by
/// row, and past `FAR` it goes on as a power law.
struct Marginal {
    grid: Rc<Grid>,
    space: Rc<Space>,
    /// ln of each row's sum, less `top`.
    logs: Vec<f64>,
    top: f64,
    /// In t, from row to row.
    step: f64,
}

impl Marginal {
    fn new(grid: &Rc<Grid>, space: &Rc<Space>) -> Self {
        let sums = grid.row_sums();
        let top = highest(&sums);
        let logs = sums.iter().map(|ln| (ln - top).max(-1e4)).collect();
        let step = grid.outer.span.width() / (sums.len() - 1) as f64;
        Self { grid: grid.clone(), space: space.clone(), logs, top, step }
    }

    fn t_of(&self, row: usize) -> f64 {
        self.grid.outer.span.low + row as f64 * self.step
    }

    fn ln_density_on_grid(&self, t: f64) -> f64 {
        let place = ((t - self.grid.outer.span.low) / self.step).max(0.0);
        interpolated(&self.logs, place) - t.cosh().ln()
    }

    fn ln_density_off_grid(&self, t: f64) -> f64 {
        self.grid.far_row_sum(&self.space, t) - self.top - t.cosh().ln()
    }

    /// On the side of t that has this sign, where `edge` is the last row to trust and `inside` is the one before it.
    fn tail(&self, inside: usize, edge: usize, sign: f64) -> PowerTail {
        if sign * self.t_of(edge) < FAR {
            let knot = |t: f64| Knot { t, ln_density: self.ln_density_off_grid(t) };
            PowerTail { inside: knot(sign * (FAR - 0.5)), edge: knot(sign * FAR) }
        } else {
            let knot = |row: usize| Knot { t: self.t_of(row), ln_density: self.logs[row] - self.t_of(row).cosh().ln() };
            PowerTail { inside: knot(inside), edge: knot(edge) }
        }
    }

    /// In the model's own terms.
    fn into_dist(self) -> Option<DistRef> {
        let Axis { coordinate, centre, scale, .. } = self.grid.outer;
        let range = self.space.ranges[coordinate];
        let is_trusted = |&ln: &f64| ln > 0.7 * FLOOR;
        let first = self.logs.iter().position(is_trusted)?.min(self.logs.len() - 2);
        let last = self.logs.iter().rposition(is_trusted)?.max(1);
        let lower = self.tail(first + 1, first, -1.0);
        let upper = self.tail(last - 1, last, 1.0);
        let value_in = |row: usize| constrain(range, centre + scale * self.t_of(row).sinh()).0;
        let breaks = (first..=last).step_by(4).chain([last]).map(value_in).collect();
        let ln_f = move |x: f64| {
            let u = unconstrain(range, x);
            let t = ((u - centre) / scale).asinh();
            let ln_density = if t < lower.edge.t {
                lower.ln_density(t, range)
            } else if t > upper.edge.t {
                upper.ln_density(t, range)
            } else if t < self.t_of(first) || t > self.t_of(last) {
                self.ln_density_off_grid(t)
            } else {
                self.ln_density_on_grid(t)
            };
            let (_, jacobian) = constrain(range, u);
            (ln_density - jacobian.ln()).max(f64::NEG_INFINITY)
        };
        let kernel = Kernel { ln_f: Rc::new(ln_f), support: range, hints: Hints { breaks, foci: Vec::new() } };
        Some(Rc::new(Numeric::new(kernel).ok()?))
    }
}

/// Refines both grids until they agree on ln of the area. `None` if they never do.
async fn settled_area(grids: &mut [Grid; 2], space: &Space, modes: &[Mode], progress: &Progress) -> Option<f64> {
    let unit_squares: f64 = grids.iter().map(|grid| grid.outer.span.width() * grid.inner.span.width()).sum();
    let ln_mass_of_modes = modes.iter().map(Mode::ln_mass).fold(f64::NEG_INFINITY, ln_add);
    let mut earlier = f64::NAN;
    for fineness in [4.0, 8.0, 16.0, 32.0, 64.0] {
        let work = fineness * fineness * unit_squares * space.graph.cost as f64;
        if fineness > 8.0 && work >= MOST_WORK {
            break;
        }
        let ln_area = grids[0].refine(space, fineness, progress).await;
        // The two orders share no node, so a hump that one has missed shows here.
        let by_other_order = grids[1].refine(space, fineness, progress).await;
        let is_steady = (ln_area - earlier).abs() < 30.0 * TOLERANCE;
        let orders_agree = (ln_area - by_other_order).abs() < TOLERANCE;
        let holds_every_mode = modes.len() == 1 || ln_area > ln_mass_of_modes - 0.3;
        if is_steady && orders_agree && holds_every_mode {
            return Some(ln_area);
        }
        earlier = ln_area;
    }
    None
}

/// `None` where it cannot reach its accuracy.
pub async fn quadrature(graph: &Rc<Graph>, progress: &Progress) -> Result<Option<Fit>, String> {
    let space = Rc::new(Space::new(graph.clone()));
    let modes = modes::search(&space, 8);
    let Some(best) = modes.first().filter(|mode| mode.is_peak && mode.block.len() == 2) else { return Ok(None) };
    let mut grids = [0, 1].map(|outer| Grid::new(&modes, outer));
    let endless = space
        .improper_direction(&best.at)
        .or_else(|| grids.iter_mut().find_map(|grid| grid.widen(&space, best.ln_density)));
    if let Some(coordinate) = endless {
        return if improper(graph).is_some() { Err(not_pinned_down(&name_of(graph, coordinate))) } else { Ok(None) };
    }
    let Some(ln_area) = settled_area(&mut grids, &space, &modes, progress).await else { return Ok(None) };
    let grids = grids.map(Rc::new);
    let marginals: Vec<_> = grids.iter().map(|grid| Marginal::new(grid, &space).into_dist()).collect();
    if marginals.iter().any(Option::is_none) {
        return Ok(None);
    }
    let [grid, _] = grids;
    let fit = Fit::new(graph, Method::Quadrature(10.0 * TOLERANCE), grid.into_points(space));
    Ok(Some(Fit { marginals, ..fit }.with_area(ln_area)))
}
