//! Posteriors that can be integrated. The statements are split into independent parts. In each, some unknowns may
//! integrate out given the others, and quadrature takes the three or fewer that are left.

mod blend;
mod conjugate;
mod gaussian;
mod inner;
mod integral;
mod marginal;
mod members;
mod part;
mod peaks;

pub use blend::Given;

use super::{Effort, Fit, Method, Points};
use crate::dist::{DistRef, Normal};
use crate::language::Graph;
use crate::math::random::Random;
use crate::progress::Progress;
use integral::Integral;
use part::Part;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Draws share their outer values where more than this much work would go into giving each its own.
const MOST_WORK_ON_DRAWS: f64 = 6e7;
const FEWEST_OUTER_DRAWS: usize = 500;

/// The parts of a model, before any is integrated.
pub struct Plan {
    graph: Rc<Graph>,
    parts: Vec<Rc<Part>>,
}

pub struct Solution {
    graph: Rc<Graph>,
    integrals: Vec<Rc<Integral>>,
}

/// The places of the graph's factors, in sets that share no unknown.
fn independent_factors(graph: &Graph) -> Vec<Vec<usize>> {
    let parts = graph.program.independent_parts();
    let mut sets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (place, factor) in graph.factors.iter().enumerate() {
        sets.entry(parts[factor.variable]).or_default().push(place);
    }
    sets.into_values().collect()
}

impl Plan {
    /// `None` where too many unknowns are left for quadrature.
    pub fn new(graph: &Rc<Graph>) -> Option<Self> {
        let sets = independent_factors(graph);
        // Taken together, normal parts also give their differences exactly.
        let together = Part::new(graph, &sets.concat());
        let parts = match together {
            Some(whole) if sets.len() == 1 || (whole.has_closed_inner() && whole.outer.len() <= 2) => vec![whole],
            _ if sets.len() == 1 => return None,
            _ => sets.iter().map(|factors| Part::new(graph, factors)).collect::<Option<_>>()?,
        };
        Some(Self { graph: graph.clone(), parts: parts.into_iter().map(Rc::new).collect() })
    }

    /// About how many operations it takes.
    pub fn work(&self, effort: Effort) -> f64 {
        self.parts.iter().map(|part| part.work(effort)).sum()
    }

    pub fn is_closed(&self) -> bool {
        self.parts.iter().all(|part| part.outer.is_empty() && part.has_closed_inner())
    }

    /// Whether any unknown integrates out.
    pub fn has_inner(&self) -> bool {
        self.parts.iter().any(|part| part.inner.is_some())
    }

    /// `None` where it cannot reach its accuracy.
    pub async fn solve(&self, effort: Effort, progress: &Progress) -> Result<Option<Fit>, String> {
        let mut integrals = Vec::new();
        for part in &self.parts {
            let Some(integral) = Integral::of(part, effort, progress).await? else { return Ok(None) };
            integrals.push(Rc::new(integral));
        }
        let ln_area = integrals.iter().map(|integral| integral.ln_area).sum();
        let error = integrals.iter().map(|integral| integral.error).sum();
        let method = if self.is_closed() { Method::ClosedForm } else { Method::Quadrature(error) };
        let solution = Solution { graph: self.graph.clone(), integrals };
        let fit = Fit::new(&self.graph, method, Points::Solved(solution));
        Ok(Some(Fit { effort, ..fit }.with_area(ln_area)))
    }
}

/// Roberts's sequence. Its steps of irrational length cover the unit cube far more evenly than draws do.
pub fn even_shares(dimension: usize) -> impl Fn(usize) -> Vec<f64> {
    // The root of x^(d + 1) = x + 1.
    let ratio = (0..40).fold(2.0_f64, |x, _| (1.0 + x).powf(1.0 / (dimension as f64 + 1.0)));
    let steps: Vec<f64> = (1..=dimension).map(|power| ratio.powi(-(power as i32))).collect();
    move |index| steps.iter().map(|step| (0.5 + step * index as f64).fract().clamp(1e-9, 1.0 - 1e-9)).collect()
}

impl Solution {
    /// Equally likely points. A shorter list is the start of a longer one.
    pub fn points(&self, count: usize) -> Vec<Vec<f64>> {
        let shares = even_shares(self.integrals.iter().map(|integral| integral.part.outer.len()).sum());
        let work_on_each: f64 = self.integrals.iter().map(|integral| integral.part.work_on_a_draw()).sum();
        let distinct = ((MOST_WORK_ON_DRAWS / work_on_each) as usize).max(FEWEST_OUTER_DRAWS).min(count);
        let start = self.integrals[0].part.start.clone();
        let mut points = vec![Vec::new(); count];
        for index in 0..distinct {
            let places = (index..count).step_by(distinct);
            let mut batch = vec![start.clone(); places.len()];
            let mut random = Random::new(index as u64, 0);
            let mut unused = &shares(index)[..];
            for integral in &self.integrals {
                let (own, rest) = unused.split_at(integral.part.outer.len());
                integral.draw(own, &mut batch, &mut random);
                unused = rest;
            }
            for (place, point) in places.zip(batch) {
                points[place] = point;
            }
        }
        points
    }

    /// Of a coordinate, where it is known without draws. `moments` is how many are known to exist.
    pub fn marginal(&self, coordinate: usize, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        let integral = self.integrals.iter().find(|integral| integral.part.coordinates.contains(&coordinate))?;
        let part = &integral.part;
        if let Some(axis) = part.outer.iter().position(|&outer| outer == coordinate) {
            return marginal::along(integral, axis);
        }
        if part.outer.is_empty() {
            return part.inner.as_ref()?.marginal(&part.start, coordinate);
        }
        blend::of_coordinate(integral, coordinate, moments())
    }

    /// Of a quantity that is `normal` at each point, with a mean that is linear in the normal unknowns. Its sd may be 0.
    pub fn blend(&self, normal: blend::Given, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        let [integral] = &self.integrals[..] else { return None };
        blend::of_formula(integral, normal, moments)
    }

    /// Of any output, where it is known without draws.
    pub fn of_output(&self, output: usize, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        if let Some(coordinate) = self.graph.coordinate_of(output) {
            return self.marginal(coordinate, moments);
        }
        let graph = self.graph.clone();
        let formula = graph.formula_of(output)?;
        let normal = move |point: &[f64]| match graph.values_of_formula(&formula, point)[..] {
            [mean] => Some(Normal { mean, sd: 0.0 }),
            [mean, sd] => Some(Normal { mean, sd }),
            _ => None,
        };
        self.blend(Rc::new(normal), moments)
    }
}
