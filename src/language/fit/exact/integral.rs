//! A part's integral over its outer unknowns. It is taken with each of them outermost in turn, which gives each its
//! marginal. The orders share no node, so a hump that one has missed shows when they disagree.

use super::part::Part;
use super::peaks;
use crate::dist::Normal;
use crate::language::fit::nested::{Budget, Failure, Leaf, Line, Nested, Peak, Position, Rule};
use crate::language::fit::space::never_falls;
use crate::language::fit::{
    Effort, MOST_WORK, WORK_BETWEEN_PAUSES, check_has_digits, fits_exactly, name_of, not_pinned_down,
};
use crate::math::Interval;
use crate::math::random::Random;
use crate::progress::{self, Progress};
use std::cell::OnceCell;
use std::rc::Rc;

/// By the number of outer unknowns, from 1.
const RULES: [Rule; 3] = [
    Rule { step: 0.7, depth: 30.0, tolerance: 1e-6, tolerance_of_rows: 1e-6 },
    Rule { step: 0.7, depth: 18.0, tolerance: 1e-4, tolerance_of_rows: 3e-4 },
    Rule { step: 0.8, depth: 14.0, tolerance: 2e-3, tolerance_of_rows: 5e-3 },
];
const ROUGH: Rule = Rule { step: 0.9, depth: 10.0, tolerance: 0.03, tolerance_of_rows: 0.05 };
/// The relative error that each of those leaves on a smooth density.
const ERRORS: [f64; 3] = [1e-6, 3e-5, 3e-4];
const ROUGH_ERROR: f64 = 1e-2;
/// Kinks leave more. The orders must agree this closely, or else be taken again by a rule that is this much stricter.
const MOST_DISAGREEMENT: f64 = 3e-4;
const STRICTER: f64 = 20.0;
/// An integral is given up after this many times its usual work, or after this much if that is more.
const MOST_OVERRUN: f64 = 50.0;
const LEAST_ALLOWED: f64 = 1.5e9;

pub struct Integral {
    pub part: Rc<Part>,
    pub ln_area: f64,
    pub error: f64,
    pub rule: Rule,
    modes: Vec<Peak>,
    /// With each axis outermost. A rough integral takes only the first until another is needed.
    lines: Vec<OnceCell<Option<Rc<Line>>>>,
    pub leaves: OnceCell<Vec<Leaf>>,
    /// At each leaf, the distribution of each normal unknown.
    pub normals: OnceCell<Vec<Vec<Normal>>>,
}

fn budget(part: &Part, effort: Effort, progress: &Progress) -> Budget {
    let usual = part.evaluations(effort);
    let within = |work: f64| (work / part.cost() as f64) as usize;
    let allowed = (MOST_OVERRUN * part.work(effort)).clamp(LEAST_ALLOWED, MOST_WORK);
    Budget::new(within(allowed), usual, within(WORK_BETWEEN_PAUSES), progress)
}

fn rotated<T: Copy>(mut values: [T; 3], dimension: usize, by: usize) -> [T; 3] {
    values[..dimension].rotate_left(by);
    values
}

/// A part's density, or that times some function, with one axis first.
struct Order<'a> {
    integral: &'a Integral,
    first: usize,
    ln_times: &'a dyn Fn(&Position) -> f64,
}

impl Order<'_> {
    /// The whole integral, or with `row` that over the later axes at one value of the first.
    async fn integrate(&self, row: Option<(f64, &[Peak])>, budget: &Budget) -> Result<Line, Failure> {
        let Integral { part, modes, rule, .. } = self.integral;
        let dimension = part.outer.len();
        let ln_f = |position: &Position| {
            let own = rotated(*position, dimension, dimension - self.first);
            (part.ln_density(&own) + (self.ln_times)(&own)).max(f64::NEG_INFINITY)
        };
        let mut limits = part.limits();
        limits.rotate_left(self.first);
        let mut edges = part.edges.clone();
        edges.rotate_left(self.first);
        let modes: Vec<Peak> = modes.iter().map(|&mode| rotated(mode, dimension, self.first)).collect();
        let nested = Nested { ln_f: &ln_f, limits: &limits, edges: &edges, modes: &modes, rule: *rule, budget };
        match row {
            Some((x, starts)) => nested.line(1, [x, 0.0, 0.0], starts, f64::NEG_INFINITY).await,
            None => nested.whole().await,
        }
    }
}

impl Integral {
    /// `None` where it cannot reach its accuracy.
    pub async fn of(part: &Rc<Part>, effort: Effort, progress: &Progress) -> Result<Option<Self>, String> {
        let dimension = part.outer.len();
        let is_rough = effort == Effort::Rough && dimension > 1;
        let mut integral = Self {
            part: part.clone(),
            ln_area: 0.0,
            error: if is_rough { ROUGH_ERROR } else { ERRORS[dimension.max(1) - 1] },
            rule: if is_rough { ROUGH } else { RULES[dimension.max(1) - 1] },
            modes: Vec::new(),
            lines: Vec::new(),
            leaves: OnceCell::new(),
            normals: OnceCell::new(),
        };
        part.ln_doubt.set(f64::NEG_INFINITY);
        let top = if dimension == 0 {
            integral.ln_area = part.ln_density(&Position::default());
            integral.ln_area
        } else {
            let budget = budget(part, effort, progress);
            let ln_f = |position: &Position| part.ln_density(position);
            let nested = Nested {
                ln_f: &ln_f,
                limits: &part.limits(),
                edges: &part.edges,
                modes: &[],
                rule: integral.rule,
                budget: &budget,
            };
            let Some(modes) = peaks::find(part, &nested, effort) else { return Ok(None) };
            integral.modes = modes;
            integral.check_is_proper()?;
            check_has_digits(integral.modes[0][0].height)?;
            if !integral.settle(if is_rough { 1 } else { dimension }, &budget).await? {
                return Ok(None);
            }
            integral.modes[0][dimension - 1].height
        };
        let is_sure = integral.ln_area.is_finite() && part.ln_doubt.get() < top + (10.0 * integral.error).ln();
        Ok(is_sure.then_some(integral))
    }

    /// Takes this many orders, and once more by a stricter rule if they disagree. Gives whether they came to agree.
    async fn settle(&mut self, orders: usize, budget: &Budget) -> Result<bool, String> {
        for _ in 0..2 {
            self.lines = self.part.outer.iter().map(|_| OnceCell::new()).collect();
            let mut ln_areas = Vec::new();
            for first in 0..orders {
                match (Order { integral: self, first, ln_times: &|_| 0.0 }).integrate(None, budget).await {
                    Ok(line) => {
                        ln_areas.push(line.ln_area);
                        self.lines[first] = Some(Rc::new(line)).into();
                    }
                    Err(Failure::Inexact) => return Ok(false),
                    Err(Failure::Endless { level, limit }) => {
                        return self.why_endless((first + level) % self.part.outer.len(), limit).map_or(Ok(false), Err);
                    }
                }
            }
            self.ln_area = ln_areas[0];
            let disagreement = Interval::spanning(ln_areas).width();
            if disagreement < MOST_DISAGREEMENT {
                self.error = self.error.max(3.0 * disagreement);
                return Ok(true);
            }
            self.rule.tolerance /= STRICTER;
            self.rule.tolerance_of_rows /= STRICTER;
        }
        Ok(false)
    }

    /// ln of the density, as one axis moves from the heaviest mode.
    fn along(&self, axis: usize, u: f64) -> f64 {
        let mut position = self.modes[0].map(|hump| hump.centre);
        position[axis] = u;
        self.part.ln_density(&position)
    }

    fn has_improper_prior(&self, axis: usize) -> bool {
        let graph = &self.part.graph;
        graph.program.variables[graph.variable_of(self.part.outer[axis])].is_improper()
    }

    /// An infinite area may lie beyond a dip that is too deep for the nodes to cross.
    fn check_is_proper(&self) -> Result<(), String> {
        for (axis, &range) in self.part.ranges.iter().enumerate() {
            for sign in [-1.0, 1.0] {
                let centre = self.modes[0][axis].centre;
                if self.has_improper_prior(axis)
                    && never_falls(&|u| self.along(axis, u), range, centre, sign)
                    && let Some(why) = self.why_endless(axis, sign)
                {
                    return Err(why);
                }
            }
        }
        Ok(())
    }

    /// Why the density does not die out on the side of an axis that has this sign. `None` where it may do so further out.
    fn why_endless(&self, axis: usize, sign: f64) -> Option<String> {
        let name = name_of(&self.part.graph, self.part.outer[axis]);
        let is_scale_at_zero = self.part.ranges[axis] == Interval::POSITIVE && sign < 0.0;
        let rise = if is_scale_at_zero { self.along(axis, -100.0) - self.along(axis, -80.0) } else { f64::NAN };
        if self.has_improper_prior(axis) {
            Some(if rise > 1.0 { fits_exactly(&name) } else { not_pinned_down(&name) })
        } else {
            (rise > -1e-6).then(|| fits_exactly(&name))
        }
    }

    /// Outside the first solution, there is nobody to pause for.
    fn at_once(&self, order: Order, row: Option<(f64, &[Peak])>) -> Option<Line> {
        progress::finish(order.integrate(row, &budget(&self.part, Effort::Full, &Progress::default()))).ok()
    }

    pub fn line(&self, first: usize) -> Option<&Rc<Line>> {
        let take = || self.at_once(Order { integral: self, first, ln_times: &|_| 0.0 }, None).map(Rc::new);
        self.lines.get(first)?.get_or_init(take).as_ref()
    }

    /// ln of the marginal density of one axis times the area, from a row of its own.
    pub fn ln_row(&self, axis: usize, u: f64, starts: &[Peak]) -> Option<f64> {
        if self.part.outer.len() == 1 {
            return Some(self.along(axis, u));
        }
        let row = self.at_once(Order { integral: self, first: axis, ln_times: &|_| 0.0 }, Some((u, starts)))?;
        Some(row.ln_area)
    }

    /// ln of the posterior mean of exp(`ln_times`), from an integral of its own. `None` where that is infinite.
    pub fn ln_mean(&self, ln_times: &dyn Fn(&Position) -> f64) -> Option<f64> {
        Some(self.at_once(Order { integral: self, first: 0, ln_times }, None)?.ln_area - self.ln_area)
    }

    /// Gives these points the same outer values, and each its own inner ones. There are `Part::shares` shares.
    pub fn draw(&self, shares: &[f64], points: &mut [Vec<f64>], random: &mut Random) {
        let (outer_shares, inner_shares) = shares.split_at(self.part.outer.len());
        if let Some(line) = self.line(0) {
            let position = line.quantiles(outer_shares);
            for point in points.iter_mut() {
                self.part.place(&position, point);
            }
        }
        if let Some(inner) = &self.part.inner {
            inner.draw(points, inner_shares, random);
        }
    }
}
