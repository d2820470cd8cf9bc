//! The posterior of two unknowns, by the trapezoid rule on a grid that is even in asinh of the distance from the mode.
//! For a smooth density that rule's error falls exponentially as the step is halved.

use super::line::inverse;
use super::modes::{self, Mode};
use super::space::Space;
use super::{Fit, Method, Points, name_of, not_pinned_down};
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
const PROMISE: f64 = 1e-6;
/// In t, where the distance is 2 sds × sinh t.
const FARTHEST: f64 = 24.0;
/// About 400 sds.
const FAR: f64 = 6.0;

/// Heights in logs, a row for each value of the `outer` coordinate. Each row is centred on the ridge there.
struct Grid {
    outer: usize,
    centre: [f64; 2],
    scales: [f64; 2],
    shear: f64,
    spans: [Interval; 2],
    rows: Vec<Vec<f64>>,
}

/// Through the eight nearest of some evenly spaced values, at a place counted in steps.
fn interpolated(values: &[f64], place: f64) -> f64 {
    const WEIGHTS: [f64; 8] = [1.0, -7.0, 21.0, -35.0, 35.0, -21.0, 7.0, -1.0];
    let first = (place as usize).saturating_sub(3).min(values.len() - 8);
    let (near, own) = (&values[first..first + 8], (place as usize).min(values.len() - 2));
    // A polynomial would ring beside a cliff.
    if place.fract() == 0.0 || Interval::spanning(near.iter().copied()).width() > 60.0 {
        return Interval::new(values[own], values[own + 1]).at(place - own as f64);
    }
    let weights = (0..8).map(|index| WEIGHTS[index] / (place - (first + index) as f64));
    let (above, below) =
        weights.zip(near).fold((0.0, 0.0), |sums, (weight, value)| (sums.0 + weight * value, sums.1 + weight));
    above / below
}

fn ln_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = logs.clone().fold(f64::MIN, f64::max);
    top + logs.map(|ln| (ln - top).exp()).sum::<f64>().ln()
}

/// The share below each place of a density whose logs are evenly spaced over `span`.
fn cdf(logs: &[f64], span: Interval) -> Vec<(f64, f64)> {
    let steps = 8 * (logs.len() - 1);
    let middles: Vec<f64> = (0..steps).map(|step| interpolated(logs, (step as f64 + 0.5) / 8.0)).collect();
    let total = ln_sum(middles.iter().copied());
    let below = middles.iter().scan(0.0, |sum, ln| {
        *sum += (ln - total).exp();
        Some(*sum)
    });
    span.grid(steps).zip([0.0].into_iter().chain(below)).collect()
}

impl Grid {
    fn new(modes: &[Mode], outer: usize) -> Self {
        let (inner, own) = (1 - outer, modes[0].covariance(outer));
        let shear = if modes.len() == 1 { own[inner] / own[outer] } else { 0.0 };
        let variances = [own[outer], modes[0].covariance(inner)[inner] - shear * own[inner]];
        let spans = [outer, inner].map(|axis| Interval::spanning(modes.iter().map(|it| it.at[axis])));
        let scales = [0, 1].map(|side| 2.0 * variances[side].sqrt() + spans[side].width());
        Self {
            outer,
            centre: spans.map(Interval::middle),
            scales,
            shear,
            spans: [Interval::around(0.0, 2.0); 2],
            rows: Vec::new(),
        }
    }

    fn position(&self, [t, s]: [f64; 2]) -> [f64; 2] {
        let away = self.scales[0] * t.sinh();
        let (outer, inner) = (self.centre[0] + away, self.centre[1] + self.shear * away + self.scales[1] * s.sinh());
        if self.outer == 0 { [outer, inner] } else { [inner, outer] }
    }

    fn height(&self, space: &Space, [t, s]: [f64; 2]) -> f64 {
        (space.ln_density(&self.position([t, s])) + (self.scales[0] * t.cosh() * self.scales[1] * s.cosh()).ln())
            .max(-1e300)
    }

    /// Moves each edge out until the density along it is negligible. The error is a coordinate in which it never is.
    fn reach_out(&mut self, space: &Space, ln_peak: f64) -> Result<(), usize> {
        let floor = ln_peak + (self.scales[0] * self.scales[1]).ln() + FLOOR;
        while let Some((side, sign)) = [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)].into_iter().find(|&(side, sign)| {
            let (edge, along) =
                (if sign < 0.0 { self.spans[side].low } else { self.spans[side].high }, self.spans[1 - side]);
            along
                .grid((8.0 * along.width()) as usize)
                .any(|other| self.height(space, if side == 0 { [edge, other] } else { [other, edge] }) > floor)
        }) {
            let span = &mut self.spans[side];
            *(if sign < 0.0 { &mut span.low } else { &mut span.high }) += 0.5 * sign;
            if span.high.max(-span.low) > FARTHEST {
                return Err(if side == 0 { self.outer } else { 1 - self.outer });
            }
        }
        Ok(())
    }

    /// With this many steps to a unit, which is twice as many as it had. Gives ln of the area.
    async fn refine(&mut self, space: &Space, fineness: f64, progress: &Progress) -> f64 {
        let ([down, across], old) =
            (self.spans.map(|span| (fineness * span.width()) as usize), std::mem::take(&mut self.rows));
        for (row, t) in self.spans[0].grid(down).enumerate() {
            let known = |column: usize| {
                old.get(row / 2).filter(|_| (row | column).is_multiple_of(2)).map(|it: &Vec<f64>| it[column / 2])
            };
            let heights = self.spans[1]
                .grid(across)
                .enumerate()
                .map(|(column, s)| known(column).unwrap_or_else(|| self.height(space, [t, s])));
            self.rows.push(heights.collect());
            progress.report(row, down).await;
        }
        ln_sum(self.sums().into_iter()) - 2.0 * fineness.ln()
    }

    fn sums(&self) -> Vec<f64> {
        self.rows.iter().map(|row| ln_sum(row.iter().copied())).collect()
    }

    /// A row's sum at any t, centred on its own peak. Far from the mode, the ridge has left the grid.
    fn far_sum(&self, space: &Space, t: f64) -> f64 {
        let inner = 1 - self.outer;
        let peak = modes::climb(space, self.position([t, 0.0]).into(), &[inner]);
        let (scale, step) = (2.0 * peak.covariance(inner)[inner].sqrt(), 0.2);
        let height = |s: f64| {
            space.ln_density(&replaced(&peak.at, inner, &[peak.at[inner] + scale * s.sinh()])) + (scale * s.cosh()).ln()
        };
        let heights: Vec<f64> = Interval::around(0.0, 20.0 * step).grid(40).map(height).collect();
        let own_step = self.spans[1].width() / (self.rows[0].len() - 1) as f64;
        (ln_sum(heights.into_iter()) + (self.scales[0] * t.cosh() * step / own_step).ln()).max(-1e300)
    }

    /// Of the outer coordinate. Past the grid it is worked out row by row, and past `FAR` it goes on as a power law.
    fn marginal(self: &Rc<Self>, space: &Rc<Space>) -> Option<DistRef> {
        let (range, grid, space) = (space.ranges[self.outer], self.clone(), space.clone());
        let (mut logs, centre, scale, span) = (self.sums(), self.centre[0], self.scales[0], self.spans[0]);
        let (top, step) = (logs.iter().copied().fold(f64::MIN, f64::max), span.width() / (logs.len() - 1) as f64);
        logs.iter_mut().for_each(|ln| *ln = (*ln - top).max(-1e4));
        let (first, last) = (
            logs.iter().position(|&ln| ln > 0.7 * FLOOR)?.min(logs.len() - 2),
            logs.iter().rposition(|&ln| ln > 0.7 * FLOOR)?.max(1),
        );
        let at = move |index: usize| span.low + index as f64 * step;
        let per_u = |ln: f64, t: f64| ln - t.cosh().ln();
        let far = move |t: f64| per_u(grid.far_sum(&space, t) - top, t);
        // The last two places on each side, as (t, ln of the density), through which the power law goes.
        let ends =
            [(first + 1, first, -1.0), (last - 1, last, 1.0)].map(|(inside, edge, sign)| match sign * at(edge) < FAR {
                true => [FAR - 0.5, FAR].map(|t| (sign * t, far(sign * t))),
                false => [inside, edge].map(|index| (at(index), per_u(logs[index], at(index)))),
            });
        let ln_f = move |x: f64| {
            let u = unconstrain(range, x);
            let t = ((u - centre) / scale).asinh();
            let beyond = |[(inside, from), (edge, to)]: [(f64, f64); 2]| {
                let along = |t: f64| if range == Interval::REAL { t } else { t.sinh() };
                to + (to - from).min(-1e-9) * (along(t) - along(edge)) / (along(edge) - along(inside))
            };
            let ln = match t {
                _ if t < ends[0][1].0 => beyond(ends[0]),
                _ if t > ends[1][1].0 => beyond(ends[1]),
                _ if t < at(first) || t > at(last) => far(t),
                _ => per_u(interpolated(&logs, ((t - span.low) / step).max(0.0)), t),
            };
            (ln - constrain(range, u).1.ln()).max(f64::NEG_INFINITY)
        };
        let breaks = (first..=last)
            .step_by(4)
            .chain([last])
            .map(|index| constrain(range, centre + scale * at(index).sinh()).0)
            .collect();
        Some(Rc::new(
            Numeric::new(Kernel { ln_f: Rc::new(ln_f), support: range, hints: Hints { breaks, foci: Vec::new() } })
                .ok()?,
        ))
    }

    /// The inner coordinate's quantile is taken between those of the two nearest rows.
    fn into_points(self: Rc<Self>, space: Rc<Space>) -> Points {
        let tables = OnceCell::new();
        Points::ByQuantile(Box::new(move |[first, second]| {
            let (outer, inner): &(_, Vec<OnceCell<_>>) =
                tables.get_or_init(|| (cdf(&self.sums(), self.spans[0]), vec![OnceCell::new(); self.rows.len()]));
            let t = inverse(outer, first);
            let place = (self.spans[0].fraction_of(t) * (inner.len() - 1) as f64).min(inner.len() as f64 - 1.001);
            let [low, high] = [0, 1]
                .map(|next| place as usize + next)
                .map(|row| inverse(inner[row].get_or_init(|| cdf(&self.rows[row], self.spans[1])), second));
            space.constrained(&self.position([t, Interval::new(low, high).at(place.fract())]))
        }))
    }
}

/// `None` where it cannot reach its accuracy.
pub async fn quadrature(graph: &Rc<Graph>, progress: &Progress) -> Result<Option<Fit>, String> {
    let space = Rc::new(Space::new(graph.clone()));
    let modes = modes::search(&space, 8);
    let Some(best) = modes.first().filter(|it| it.is_peak && it.block.len() == 2) else { return Ok(None) };
    let mut grids = [0, 1].map(|outer| Grid::new(&modes, outer));
    let endless = space
        .improper_direction(&best.at)
        .map_or(Ok(()), Err)
        .and_then(|()| grids.iter_mut().try_for_each(|grid| grid.reach_out(&space, best.ln_density)));
    if let Err(index) = endless {
        return super::improper(graph).map_or(Ok(None), |_| Err(not_pinned_down(&name_of(graph, index))));
    }
    let (mut earlier, points) =
        (f64::NAN, grids.iter().map(|it| it.spans[0].width() * it.spans[1].width()).sum::<f64>());
    for fineness in [4.0, 8.0, 16.0, 32.0, 64.0]
        .into_iter()
        .take_while(|it| *it <= 8.0 || it * it * points * (graph.cost as f64) < 5e8)
    {
        // The two orders share no node, so a hump that one has missed shows here.
        let areas =
            [grids[0].refine(&space, fineness, progress).await, grids[1].refine(&space, fineness, progress).await];
        let (change, gap) = ((areas[0] - std::mem::replace(&mut earlier, areas[0])).abs(), (areas[0] - areas[1]).abs());
        let holds_all = areas[0] > modes.iter().map(Mode::ln_mass).fold(f64::NEG_INFINITY, ln_add) - 0.3;
        if change < 30.0 * PROMISE && gap < PROMISE && (holds_all || modes.len() == 1) {
            let grids = grids.map(Rc::new);
            let marginals: Vec<_> = grids.iter().map(|grid| grid.marginal(&space)).collect();
            let [grid, _] = grids;
            let fit = Fit::new(graph, Method::Quadrature(10.0 * PROMISE), grid.into_points(space));
            return Ok(marginals.iter().all(Option::is_some).then(|| Fit { marginals, ..fit }.with_area(areas[0])));
        }
    }
    Ok(None)
}
