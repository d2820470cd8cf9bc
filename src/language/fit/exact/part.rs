//! One independent part of a model, as a density of its outer unknowns alone.

use super::conjugate::Conjugate;
use super::gaussian::Gaussian;
use super::inner::{Inner, inputs_of, involves};
use super::members::Members;
use crate::language::Graph;
use crate::language::factors::TermSum;
use crate::language::fit::Effort;
use crate::language::fit::nested::{MOST_COORDINATES, Position};
use crate::math::Interval;
use crate::mcmc::{constrain, unconstrain};
use std::cell::Cell;
use std::rc::Rc;

/// What quadrature itself does for each evaluation, in operations.
const OVERHEAD: usize = 150;
/// No coordinate in logs goes further than this, so that squares stay finite.
const FARTHEST_LOG: f64 = 300.0;
/// Each edge of a prior takes about a hundred nodes.
const MOST_EDGES: usize = 12;

pub struct Part {
    pub graph: Rc<Graph>,
    /// Its places among the graph's.
    pub factors: Vec<usize>,
    /// All its coordinates, and those that are left for quadrature.
    pub coordinates: Vec<usize>,
    pub outer: Vec<usize>,
    /// Of the outer ones.
    pub ranges: Vec<Interval>,
    /// Where the prior of each jumps or stops, unconstrained.
    pub edges: Vec<Vec<f64>>,
    pub inner: Option<Box<dyn Inner>>,
    /// The factors that have no inner unknown.
    rest: TermSum,
    /// The middle of the prior.
    pub start: Vec<f64>,
    /// The greatest ln of density × relative error so far.
    pub ln_doubt: Cell<f64>,
}

fn edges_of(graph: &Graph, coordinate: usize) -> Vec<f64> {
    let range = graph.input_of(coordinate).possible;
    let Some(shape) = &graph.program.variables[graph.variable_of(coordinate)].shape else { return Vec::new() };
    let inside = shape.edges().into_iter().filter(|&x| range.low < x && x < range.high);
    inside.take(MOST_EDGES).map(|x| unconstrain(range, x)).collect()
}

impl Part {
    /// With every unknown left for quadrature. `None` where they are too many.
    pub fn plain(graph: &Rc<Graph>, factors: &[usize]) -> Option<Self> {
        let part = Self::with_inner(graph, factors, None, &graph.middle());
        (part.outer.len() <= MOST_COORDINATES).then_some(part)
    }

    /// With whichever inner unknowns leave the least work. `None` where too many are left.
    pub fn new(graph: &Rc<Graph>, factors: &[usize]) -> Option<Self> {
        if graph.is_summed() {
            return Self::plain(graph, factors);
        }
        let inputs = inputs_of(graph, factors);
        let count = |inputs: &[usize]| inputs.iter().map(|&input| graph.coordinates_of(input).len()).sum::<usize>();
        let is_enough = |inner: &[usize]| !inner.is_empty() && count(&inputs) - count(inner) <= MOST_COORDINATES;
        let start = graph.middle();
        let mut choices: Vec<Option<Box<dyn Inner>>> = Vec::new();
        if count(&inputs) <= MOST_COORDINATES {
            choices.push(None);
        }
        if let Some(gaussian) = Gaussian::new(graph, factors, &start, &is_enough) {
            choices.push(Some(Box::new(gaussian)));
        }
        if let Some(conjugate) = Conjugate::new(graph, factors, &is_enough) {
            choices.push(Some(Box::new(conjugate)));
        }
        let parts = choices.into_iter().map(|inner| Self::with_inner(graph, factors, inner, &start));
        let best = parts.min_by(|a, b| a.work(Effort::Full).total_cmp(&b.work(Effort::Full)));
        // A group's own integral is numerical, so it is taken only to spare quadrature its third dimension, or more.
        let left = best.as_ref().map_or(usize::MAX, |best| best.outer.len());
        let spares =
            |inner: &[usize]| is_enough(inner) && left >= MOST_COORDINATES && count(&inputs) - count(inner) < left;
        let members = Members::new(graph, factors, &spares);
        members.map(|members| Self::with_inner(graph, factors, Some(Box::new(members)), &start)).or(best)
    }

    fn with_inner(graph: &Rc<Graph>, factors: &[usize], inner: Option<Box<dyn Inner>>, start: &[f64]) -> Self {
        let integrated = inner.as_ref().map_or(&[][..], |inner| inner.inputs());
        let degrees = graph.degrees_in(integrated);
        let rest = factors.iter().map(|&place| &graph.factors[place]).filter(|factor| !involves(factor, &degrees));
        let inputs = inputs_of(graph, factors);
        let coordinates: Vec<usize> = inputs.into_iter().flat_map(|input| graph.coordinates_of(input)).collect();
        let mut outer = coordinates.clone();
        outer.retain(|&coordinate| !integrated.contains(&graph.coordinates[coordinate].0));
        let ranges = outer.iter().map(|&coordinate| graph.input_of(coordinate).possible).collect();
        Self {
            graph: graph.clone(),
            factors: factors.into(),
            coordinates,
            edges: outer.iter().map(|&coordinate| edges_of(graph, coordinate)).collect(),
            outer,
            ranges,
            rest: graph.sum_of(rest),
            inner,
            start: start.into(),
            ln_doubt: Cell::new(f64::NEG_INFINITY),
        }
    }

    pub fn has_closed_inner(&self) -> bool {
        self.inner.as_ref().is_some_and(|inner| inner.is_closed())
    }

    pub fn gaussian(&self) -> Option<&Gaussian> {
        self.inner.as_ref()?.as_gaussian()
    }

    /// Whether it has the marginal of a coordinate without draws.
    pub fn gives(&self, coordinate: usize) -> bool {
        let gives_inner = self.gaussian().is_some() || (self.outer.is_empty() && self.has_closed_inner());
        self.outer.contains(&coordinate) || (gives_inner && self.coordinates.contains(&coordinate))
    }

    /// Of one evaluation, in operations.
    pub fn cost(&self) -> usize {
        OVERHEAD + self.rest.cost + self.inner.as_ref().map_or(0, |inner| inner.cost())
    }

    /// About how many the whole integral takes.
    pub fn evaluations(&self, effort: Effort) -> usize {
        let by_dimension = if effort == Effort::Rough { [1, 100, 400, 3000] } else { [1, 150, 2000, 50_000] };
        by_dimension[self.outer.len()]
    }

    pub fn work(&self, effort: Effort) -> f64 {
        self.evaluations(effort) as f64 * self.cost() as f64
    }

    /// How many of a draw's values come from an even sequence. It is no better than chance in many dimensions.
    pub fn shares(&self) -> usize {
        const MOST_INNER: usize = 4;
        self.outer.len()
            + self.inner.as_ref().map(|inner| inner.shares()).filter(|&count| count <= MOST_INNER).unwrap_or(0)
    }

    pub fn work_on_a_draw(&self) -> f64 {
        (OVERHEAD + self.inner.as_ref().map_or(0, |inner| inner.cost())) as f64
    }

    /// The unconstrained values of each outer coordinate that doubles can tell from its bounds.
    pub fn limits(&self) -> Vec<Interval> {
        let limits = |&range: &Interval| {
            if range == Interval::REAL {
                return Interval::around(0.0, 1e100);
            }
            let [low, high] = [range.low, range.high].map(|end| unconstrain(range, end));
            Interval::new(low.max(-FARTHEST_LOG), high.min(FARTHEST_LOG))
        };
        self.ranges.iter().map(limits).collect()
    }

    pub fn position_of(&self, point: &[f64]) -> Position {
        let mut position = Position::default();
        for (axis, &coordinate) in self.outer.iter().enumerate() {
            position[axis] = unconstrain(self.ranges[axis], point[coordinate]);
        }
        position
    }

    /// Puts the outer values into a point, and gives the Jacobian's log.
    pub fn place(&self, position: &Position, point: &mut [f64]) -> f64 {
        let mut ln_jacobian = 0.0;
        for (axis, &coordinate) in self.outer.iter().enumerate() {
            let (value, slope) = constrain(self.ranges[axis], position[axis]);
            point[coordinate] = value;
            ln_jacobian += if slope == 1.0 { 0.0 } else { slope.ln() };
        }
        ln_jacobian
    }

    pub fn point_at(&self, position: &Position) -> Vec<f64> {
        let mut point = self.start.clone();
        self.place(position, &mut point);
        point
    }

    /// Of the unconstrained outer coordinates and the data together. What has no value is impossible.
    pub fn ln_density(&self, position: &Position) -> f64 {
        let mut point = self.start.clone();
        let mut total = self.place(position, &mut point) + self.graph.sum_at(&self.rest, &point);
        if let Some(inner) = self.inner.as_ref().filter(|_| total.is_finite()) {
            let area = inner.area(&point);
            total += area.ln;
            if area.error > 0.0 {
                self.ln_doubt.set(self.ln_doubt.get().max(total + area.error.ln()));
            }
        }
        if total < f64::INFINITY { total } else { f64::NEG_INFINITY }
    }
}
