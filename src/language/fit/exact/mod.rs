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

use super::{Effort, FEW_ROWS, Fit, Method, Points};
use crate::dist::{DistRef, Normal, Pair};
use crate::language::Graph;
use crate::math::random::Random;
use crate::progress::{Progress, finish};
use integral::Integral;
use part::Part;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Draws share their outer values where it would take more work than this to give each its own.
const MOST_WORK_ON_A_DRAW: f64 = 1500.0;
const MOST_SHARING: usize = 8;
/// The most that is spent on a marginal, where nobody can be told of progress.
const MOST_WORK_UNASKED: f64 = 1e8;

/// The parts of a model, before any is integrated.
pub struct Plan {
    graph: Rc<Graph>,
    parts: Vec<Rc<Part>>,
}

pub struct Solution {
    graph: Rc<Graph>,
    integrals: Vec<Rc<Integral>>,
    effort: Effort,
    plain: OnceCell<Option<Box<Solution>>>,
}

/// The places of the factors of some variables, in sets that share no unknown.
fn independent_factors(graph: &Graph, is_wanted: &dyn Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let parts = graph.program.independent_parts();
    let mut sets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (place, factor) in graph.factors.iter().enumerate().filter(|(_, factor)| is_wanted(factor.variable)) {
        // One sum holds factors of any part.
        sets.entry(if graph.is_summed() { 0 } else { parts[factor.variable] }).or_default().push(place);
    }
    sets.into_values().collect()
}

impl Plan {
    /// `None` where too many unknowns are left for quadrature, or any take separate values or are in order.
    pub fn new(graph: &Rc<Graph>) -> Option<Self> {
        Self::of_some(graph, &|_| true)
    }

    /// With no data, an output rests on its own ancestors alone.
    pub fn for_prior_of(graph: &Rc<Graph>, output: usize) -> Option<Self> {
        let ancestors = graph.program.ancestors([graph.outputs[output].variable]);
        Self::of_some(graph, &|variable| ancestors.contains(&variable))
    }

    fn of_some(graph: &Rc<Graph>, is_wanted: &dyn Fn(usize) -> bool) -> Option<Self> {
        let is_rough = |&place: &usize| {
            let variable = &graph.program.variables[place];
            variable.has_point_masses() || variable.is_ordered()
        };
        let unknowns = (0..graph.dimension()).map(|coordinate| graph.variable_of(coordinate));
        if unknowns.filter(is_rough).any(is_wanted) {
            return None;
        }
        let sets = Some(independent_factors(graph, is_wanted)).filter(|sets| !sets.is_empty())?;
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

    /// Whether it may give an output without draws.
    pub fn may_give(&self, output: usize) -> bool {
        let graph = &self.graph;
        match graph.coordinate_of(output) {
            Some(coordinate) => self.parts.iter().any(|part| part.gives(coordinate)),
            None if graph.pair_of(output).is_some() && (self.parts.len() > 1 || self.is_closed()) => true,
            None => {
                matches!(&self.parts[..], [only] if only.gaussian().is_some()) && graph.formula_of(output).is_some()
            }
        }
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
        let solution = Solution::new(&self.graph, integrals, effort);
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

fn sorted_factors(integrals: &[Rc<Integral>]) -> Vec<usize> {
    let mut factors: Vec<usize> = integrals.iter().flat_map(|integral| integral.part.factors.clone()).collect();
    factors.sort_unstable();
    factors
}

impl Solution {
    fn new(graph: &Rc<Graph>, integrals: Vec<Rc<Integral>>, effort: Effort) -> Self {
        Self { graph: graph.clone(), integrals, effort, plain: OnceCell::new() }
    }

    /// Equally likely points.
    pub fn points(&self, count: usize) -> Vec<Vec<f64>> {
        let shares = even_shares(self.integrals.iter().map(|integral| integral.part.shares()).sum());
        let work_on_each: f64 = self.integrals.iter().map(|integral| integral.part.work_on_a_draw()).sum();
        let distinct = (count as f64 * MOST_WORK_ON_A_DRAW / work_on_each) as usize;
        let distinct = distinct.clamp(count.div_ceil(MOST_SHARING), count);
        let start = self.integrals[0].part.start.clone();
        let mut points = vec![Vec::new(); count];
        for index in 0..distinct {
            let places = (index..count).step_by(distinct);
            let mut batch = vec![start.clone(); places.len()];
            let mut random = Random::new(index as u64, 0);
            let mut shares = shares(index);
            // Among few points the sequence shows as a lattice, which a student would take for structure.
            if count <= FEW_ROWS && shares.len() > 1 {
                for share in &mut shares {
                    *share = (*share + 0.06 * random.uniform()).fract().clamp(1e-9, 1.0 - 1e-9);
                }
            }
            let mut unused = &shares[..];
            for integral in &self.integrals {
                let (own, rest) = unused.split_at(integral.part.shares());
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
            return marginal::along(integral, axis, moments());
        }
        if part.outer.is_empty() {
            return part.inner.as_ref()?.marginal(&part.start, coordinate);
        }
        blend::of_coordinate(integral, coordinate, moments()).or_else(|| self.plain()?.marginal(coordinate, moments))
    }

    /// Where an unknown follows the outer ones too closely for a blend, and all are few enough to integrate as they are.
    fn plain(&self) -> Option<&Self> {
        let solve = || {
            let factors = sorted_factors(&self.integrals);
            let part = Part::plain(&self.graph, &factors).filter(|part| part.work(Effort::Full) < MOST_WORK_UNASKED)?;
            let integral = finish(Integral::of(&Rc::new(part), self.effort, &Progress::default())).ok()??;
            Some(Box::new(Self::new(&self.graph, vec![Rc::new(integral)], self.effort)))
        };
        self.plain.get_or_init(solve).as_deref()
    }

    /// Of a quantity that is `normal` at each point, with a mean that is linear in the normal unknowns. Its sd may be 0.
    pub fn blend(&self, normal: blend::Given, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        let [integral] = &self.integrals[..] else { return None };
        if self.graph.is_summed() {
            return None;
        }
        blend::of_formula(integral, normal, moments)
    }

    /// Where an output is the difference or the ratio of two independent unknowns, which they are. Its integral
    /// takes too long for a rough answer.
    pub fn independent_pair(&self, output: usize) -> Option<(Pair, [usize; 2])> {
        let (pair, [first, second]) = self.graph.pair_of(output)?;
        let mut parts = self.integrals.iter().map(|integral| &integral.part);
        let part = parts.find(|part| part.coordinates.contains(&first))?;
        let are_apart_within = part.outer.is_empty() && part.gaussian().is_none() && first != second;
        let are_independent = are_apart_within || !part.coordinates.contains(&second);
        (are_independent && self.effort == Effort::Full).then_some((pair, [first, second]))
    }

    fn of_pair(&self, output: usize, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        let (pair, [first, second]) = self.independent_pair(output)?;
        // Independent unknowns each have any moment that their difference has.
        let of_each = || if pair == Pair::Difference { moments() } else { 0 };
        pair.of(self.marginal(first, &of_each)?, self.marginal(second, &of_each)?)
    }

    fn of_formula(&self, output: usize, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        let graph = self.graph.clone();
        let formula = graph.formula_of(output)?;
        let normal = move |point: &[f64]| match graph.values_of_formula(&formula, point)[..] {
            [mean] => Some(Normal { mean, sd: 0.0 }),
            [mean, sd] => Some(Normal { mean, sd }),
            _ => None,
        };
        self.blend(Rc::new(normal), moments)
    }

    /// Of any output, where it is known without draws.
    pub fn of_output(&self, output: usize, moments: &dyn Fn() -> usize) -> Option<DistRef> {
        match self.graph.coordinate_of(output) {
            Some(coordinate) => self.marginal(coordinate, moments),
            None => self.of_formula(output, moments).or_else(|| self.of_pair(output, moments)),
        }
    }
}
