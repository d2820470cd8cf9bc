//! The posterior of one unknown: a sum over separate values, or an adaptive integral.

use super::space::Space;
use super::table::{self, CdfPoint};
use super::{Effort, Fit, IMPOSSIBLE, Method, Points, modes, name_of, not_pinned_down};
use crate::dist::{Atom, Dist, DistRef, Kernel, Mixture, Numeric, Tail};
use crate::language::{Distribution, Graph};
use crate::math::adaptive::{Failure, Hints};
use crate::math::random::Random;
use crate::math::search::global_minimum;
use crate::math::special::ln_add;
use crate::math::{Interval, sorted_distinct};
use crate::mcmc::constrain;
use crate::prior::explain;
use crate::progress::Progress;
use std::cell::OnceCell;
use std::rc::Rc;

const MOST_VALUES: usize = 100_000;
/// Past the bulk of the prior, the sum stops at a term whose log is this far below that of the total.
const NEGLIGIBLE: f64 = 40.0;
const OPERATIONS_BETWEEN_PAUSES: usize = 1_000_000;

/// Each value of a discrete unknown, with ln of prior × likelihood there.
async fn joint_masses(graph: &Graph, progress: &Progress) -> Result<Vec<Atom>, String> {
    let arguments = graph.arguments_at(graph.variable_of(0), &[0.0], 0..1).remove(0);
    let prior = graph.input_of(0).dist(&arguments).ok_or(IMPOSSIBLE)?;
    let range = prior.support().within(graph.ranges()[0]);
    let end_of_bulk = prior.quantile(Tail::Upper, 1e-12);
    let values: Box<dyn Iterator<Item = f64>> = match prior.atoms() {
        [] => Box::new((0..).map(|step: u32| range.low.ceil() + f64::from(step))),
        listed => Box::new(listed.iter().map(|atom| atom.at).filter(|&value| value >= range.low)),
    };
    let mut atoms: Vec<Atom> = Vec::new();
    let mut ln_total = f64::NEG_INFINITY;
    for (step, value) in values.enumerate() {
        let has_died_out =
            atoms.last().is_some_and(|last| last.at > end_of_bulk && last.ln_mass < ln_total - NEGLIGIBLE);
        if value > range.high || has_died_out {
            break;
        }
        if step == MOST_VALUES {
            let name = name_of(graph, 0);
            return Err(format!("{name} has more possible values than the limit of 100 000. Narrow its prior."));
        }
        let ln_mass = graph.ln_density(&[value]);
        atoms.push(Atom { at: value, ln_mass });
        ln_total = ln_add(ln_total, ln_mass);
        if (step + 1) % (OPERATIONS_BETWEEN_PAUSES / graph.cost).max(1) == 0 {
            progress.report(step, range.width().min(end_of_bulk) as usize).await;
        }
    }
    Ok(atoms)
}

pub async fn enumeration(graph: &Rc<Graph>, progress: &Progress) -> Result<Fit, String> {
    let mut atoms = joint_masses(graph, progress).await?;
    let ln_area = atoms.iter().map(|atom| atom.ln_mass).fold(f64::NEG_INFINITY, ln_add);
    if !ln_area.is_finite() {
        return Err(IMPOSSIBLE.into());
    }
    atoms.retain(|atom| atom.ln_mass > f64::NEG_INFINITY);
    let mut cdf = Vec::with_capacity(atoms.len());
    let mut below = 0.0;
    for atom in &mut atoms {
        atom.ln_mass -= ln_area;
        below += atom.ln_mass.exp();
        cdf.push(CdfPoint { at: atom.at, below });
    }
    let points = Points::ByQuantile(Box::new(move |share| {
        let place = cdf.partition_point(|point| point.below < share).min(cdf.len() - 1);
        vec![cdf[place].at]
    }));
    let method = Method::Enumeration(atoms.iter().map(|atom| (atom.at, atom.ln_mass)).collect());
    let dist: DistRef = Rc::new(Mixture::new(Vec::new(), atoms));
    Ok(Fit { marginals: vec![Some(dist)], ..Fit::new(graph, method, points) }.with_area(ln_area))
}

/// Ascending positions at which to look for humps: about 40 values of each column, and many draws from the prior.
fn places_to_look(space: &Space) -> Vec<f64> {
    let graph = &space.graph;
    let mut values = Vec::new();
    for column in graph.program.columns.values() {
        values.extend(column.values.iter().copied().step_by(column.values.len() / 40 + 1));
    }
    let mut random = Random::new(1, 0);
    let draws = (2_000_000 / graph.cost).clamp(20, 400);
    values.extend((0..draws).map(|_| graph.start(&mut || random.uniform())[0]));
    values.retain(|&x| space.ranges[0].contains(x));
    sorted_distinct(values.into_iter().map(|x| space.position(&[x])[0]).collect())
}

/// Where the humps are. The search starts from the prior, and from each place that is as high as its neighbours.
fn hints(graph: &Rc<Graph>) -> Hints {
    let space = Space::new(graph.clone());
    let places = places_to_look(&space);
    let heights: Vec<f64> = places.iter().map(|&u| space.ln_density(&[u])).collect();
    let is_rise = |&at: &usize| {
        let near = &heights[at.saturating_sub(1)..(at + 2).min(heights.len())];
        heights[at].is_finite() && near.iter().all(|&height| height <= heights[at])
    };
    let mut rises: Vec<usize> = (0..places.len()).filter(is_rise).collect();
    rises.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    let found = rises
        .into_iter()
        .take(30)
        .map(|at| modes::climb(&space, vec![places[at]], &[0]))
        .chain(modes::search(&space, Effort::Rough));
    let mut breaks = Vec::new();
    for mode in modes::distinct(found.collect()) {
        let hump = Hints::hump(mode.at[0], if mode.is_peak { mode.covariance(0)[0].sqrt() } else { 0.1 });
        breaks.extend(hump.breaks.into_iter().map(|u| constrain(space.ranges[0], u).0));
    }
    let shape = graph.input_of(0).shape.as_ref();
    Hints { breaks, foci: Vec::new() }.and(shape.map(|dist| dist.hints()).unwrap_or_default())
}

impl Fit {
    /// The likelihood of a single unknown that is no whole number, scaled to an area of 1 where it has one.
    pub fn scaled_likelihood(&self) -> Option<DistRef> {
        let posterior = self.marginals.first()?.as_ref()?;
        let variable = &self.graph.program.variables[self.graph.variable_of(0)];
        if self.graph.dimension() != 1 || variable.distribution().is_some_and(Distribution::is_whole) {
            return None;
        }
        let centre = posterior.median();
        let spread = [posterior.spread(), 0.01 * centre.abs()].into_iter().find(|&spread| spread > 0.0).unwrap_or(0.01);
        let within = |support: Interval| -> Option<DistRef> {
            let graph = self.graph.clone();
            let ln_f = move |x: f64| graph.ln_likelihood(&[x]);
            // Its peak may lie far from the posterior's.
            let reaches = (0..48).map(|power| spread * 1.5_f64.powi(power)).flat_map(|reach| [-reach, reach]);
            let places = sorted_distinct(reaches.map(|reach| support.clamp(centre + reach)).collect());
            let peak = global_minimum(&|x| -ln_f(x).max(-1e300), &places)?;
            let hints = posterior.hints().and(Hints::hump(peak, spread));
            Some(Rc::new(Numeric::new(Kernel { ln_f: Rc::new(ln_f), support, hints }).ok()?))
        };
        // The ends of a drawing or of a list of values say nothing of where the likelihood ends.
        variable.shape.as_ref().and_then(|_| within(variable.allowed)).or_else(|| within(variable.range))
    }
}

/// At the nodes of its integral that have any weight, and at seven places between each two.
fn tabulated_cdf(dist: &Numeric) -> Vec<CdfPoint> {
    let weighty = dist.integral.nodes().into_iter().filter(|&(_, _, share)| share > 1e-12);
    let nodes = sorted_distinct(weighty.map(|(at, _, _)| at).collect());
    let places = nodes.windows(2).flat_map(|pair| Interval::new(pair[0], pair[1]).grid(8).take(8));
    places.chain(nodes.last().copied()).map(|at| CdfPoint { at, below: dist.rough_tail(Tail::Lower, at) }).collect()
}

/// `None` where it cannot reach its accuracy.
pub fn quadrature(graph: &Rc<Graph>) -> Result<Option<Fit>, String> {
    let own = graph.clone();
    let kernel =
        Kernel { ln_f: Rc::new(move |x| own.ln_density(&[x])), support: graph.ranges()[0], hints: hints(graph) };
    let numeric = match Numeric::new(kernel) {
        Ok(numeric) => Rc::new(numeric),
        Err(Failure::Infinite) => return Err(not_pinned_down(&name_of(graph, 0))),
        Err(Failure::Zero) => return Err(IMPOSSIBLE.into()),
        Err(_) => return Ok(None),
    };
    let integral = numeric.integral.clone();
    let dist = numeric.clone();
    let cdf = OnceCell::new();
    let quantile = move |share: f64| vec![table::quantile(cdf.get_or_init(|| tabulated_cdf(&dist)), share)];
    let fit = Fit::new(graph, Method::Quadrature(integral.error), Points::ByQuantile(Box::new(quantile)));
    Ok(Some(Fit { marginals: vec![Some(numeric)], ..fit }.with_area(integral.ln_total)))
}

/// Under a prior that mixes curves with single values: an integral over the curves, and a sum over the values.
pub fn with_spikes(graph: &Rc<Graph>) -> Result<Fit, String> {
    let slab = quadrature(graph)?.ok_or_else(|| explain(Failure::Inexact))?;
    let spikes = graph.input_of(0).shape.iter().flat_map(|prior| prior.atoms());
    let weighed = |spike: &Atom| Atom { ln_mass: spike.ln_mass + graph.ln_likelihood(&[spike.at]), ..*spike };
    let atoms: Vec<Atom> = spikes.map(weighed).collect();
    let ln_slab_area = slab.ln_evidence.unwrap_or(0.0);
    let ln_area = atoms.iter().map(|atom| atom.ln_mass).fold(ln_slab_area, ln_add);
    let curves = slab.marginals.into_iter().flatten().map(|curve| (ln_slab_area, curve)).collect();
    let dist: DistRef = Rc::new(Mixture::new(curves, atoms));
    let posterior = dist.clone();
    let points = Points::ByQuantile(Box::new(move |share| vec![posterior.quantile(Tail::Lower, share)]));
    Ok(Fit { marginals: vec![Some(dist)], ..Fit::new(graph, slab.method, points) }.with_area(ln_area))
}
