//! The posterior of one unknown: a sum over separate values, or an adaptive integral.

use super::space::Space;
use super::{Fit, IMPOSSIBLE, Method, Points, modes, name_of, not_pinned_down};
use crate::dist::{Atom, Dist, DistRef, Kernel, Mixture, Numeric, Tail};
use crate::language::Graph;
use crate::math::adaptive::{Failure, Hints};
use crate::math::special::ln_add;
use crate::math::{Interval, sorted_distinct};
use crate::mcmc::constrain;
use crate::progress::Progress;
use std::rc::Rc;

const MOST_VALUES: usize = 100_000;

/// The x at which ascending (x, probability below) points reach a share, along straight lines between them.
pub fn inverse(cdf: &[(f64, f64)], share: f64) -> f64 {
    let after = cdf.partition_point(|point| point.1 < share).clamp(1, cdf.len() - 1);
    let ((from, low), (to, high)) = (cdf[after - 1], cdf[after]);
    if high > low {
        Interval::new(from, to).at(Interval::new(low, high).fraction_of(share).clamp(0.0, 1.0))
    } else {
        to
    }
}

pub async fn enumeration(graph: &Rc<Graph>, progress: &Progress) -> Result<Fit, String> {
    let variable = graph.variable_of(0);
    let arguments = graph.arguments_at(variable, &[0.0], 0..1).remove(0);
    let prior = graph.inputs[graph.coordinates[0].0].dist(&arguments).ok_or(IMPOSSIBLE)?;
    let (range, bulk) = (prior.support().within(graph.ranges()[0]), prior.quantile(Tail::Upper, 1e-12));
    let (mut terms, mut ln_area) = (Vec::new(), f64::NEG_INFINITY);
    let values: Box<dyn Iterator<Item = f64>> = match prior.atoms() {
        [] => Box::new((0..).map(|step: u32| range.low.ceil() + f64::from(step))),
        listed => Box::new(listed.iter().map(|atom| atom.at).filter(|&value| value >= range.low)),
    };
    for (step, value) in values.enumerate() {
        if value > range.high || terms.last().is_some_and(|&(last, ln)| last > bulk && ln < ln_area - 40.0) {
            break;
        } else if step == MOST_VALUES {
            return Err(format!(
                "{} has more possible values than the limit of 100 000. Narrow its prior.",
                name_of(graph, 0)
            ));
        }
        terms.push((value, graph.ln_density(&[value])));
        ln_area = ln_add(ln_area, terms[step].1);
        if (step + 1) % (1_000_000 / graph.cost).max(1) == 0 {
            progress.report(step, range.width().min(bulk) as usize).await;
        }
    }
    if !ln_area.is_finite() {
        return Err(IMPOSSIBLE.into());
    }
    let terms: Vec<(f64, f64)> =
        terms.into_iter().filter(|term| term.1 > f64::NEG_INFINITY).map(|(at, ln)| (at, ln - ln_area)).collect();
    let dist: DistRef =
        Rc::new(Mixture::new(Vec::new(), terms.iter().map(|&(at, ln_mass)| Atom { at, ln_mass }).collect()));
    let below: Vec<(f64, f64)> = terms
        .iter()
        .scan(0.0, |sum, term| {
            *sum += term.1.exp();
            Some((term.0, *sum))
        })
        .collect();
    let points = Points::ByQuantile(Box::new(move |[share, _]| {
        vec![below[below.partition_point(|it| it.1 < share).min(below.len() - 1)].0]
    }));
    Ok(Fit { marginals: vec![Some(dist)], ..Fit::new(graph, Method::Enumeration(terms), points) }.with_area(ln_area))
}

/// Where the humps are. The search starts from the prior, and from each rise among many draws of it and the data.
fn hints(graph: &Rc<Graph>) -> Hints {
    let (space, mut random) = (Space::new(graph.clone()), crate::math::random::Random::new(1, 0));
    let data = graph
        .program
        .columns
        .values()
        .flat_map(|column| column.values.iter().copied().step_by(column.values.len() / 40 + 1));
    let drawn: Vec<f64> =
        (0..(2_000_000 / graph.cost).clamp(20, 400)).map(|_| graph.start(Some(&mut random))[0]).collect();
    let places = sorted_distinct(
        data.chain(drawn).filter(|&x| space.ranges[0].contains(x)).map(|x| space.position(&[x])[0]).collect(),
    );
    let heights: Vec<f64> = places.iter().map(|&u| space.ln_density(&[u])).collect();
    let is_rise = |&at: &usize| {
        heights[at].is_finite()
            && heights[at.saturating_sub(1)..(at + 2).min(heights.len())].iter().all(|&it| it <= heights[at])
    };
    let mut rises: Vec<usize> = (0..places.len()).filter(is_rise).collect();
    rises.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
    let found = rises
        .into_iter()
        .take(30)
        .map(|at| modes::climb(&space, vec![places[at]], &[0]))
        .chain(modes::search(&space, 0));
    let mut breaks = Vec::new();
    for mode in modes::distinct(found.collect()) {
        let hump = Hints::hump(mode.at[0], if mode.is_peak { mode.covariance(0)[0].sqrt() } else { 0.1 });
        breaks.extend(hump.breaks.into_iter().map(|u| constrain(space.ranges[0], u).0));
    }
    let shape = graph.inputs[graph.coordinates[0].0].shape.as_ref();
    Hints { breaks, foci: Vec::new() }.and(shape.map(|dist| dist.hints()).unwrap_or_default())
}

impl Fit {
    /// The likelihood of a single continuous unknown, scaled to an area of 1 where it has one.
    pub fn scaled_likelihood(&self) -> Option<DistRef> {
        let (graph, posterior) =
            (self.graph.clone(), self.marginals.first().filter(|_| self.graph.dimension() == 1)?.as_ref()?);
        let (variable, own) = (&graph.program.variables[graph.variable_of(0)], graph.clone());
        let ln_f = move |x: f64| own.ln_likelihood(&[x]);
        // Its peak may lie far from the posterior's.
        let reaches = (0..48).map(|power| posterior.spread() * 1.5_f64.powi(power)).flat_map(|reach| [-reach, reach]);
        let places = sorted_distinct(reaches.map(|reach| variable.range.clamp(posterior.median() + reach)).collect());
        let peak = crate::math::search::global_minimum(&|x| -ln_f(x).max(-1e300), &places)
            .filter(|_| !posterior.is_discrete())?;
        let hints = posterior.hints().and(Hints::hump(peak, posterior.spread()));
        Some(Rc::new(Numeric::new(Kernel { ln_f: Rc::new(ln_f), support: variable.range, hints }).ok()?))
    }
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
    let (integral, dist, cdf) = (numeric.integral.clone(), numeric.clone(), std::cell::OnceCell::new());
    let quantile = move |[share, _]: [f64; 2]| {
        let tabulate = || {
            let nodes = sorted_distinct(
                dist.integral.nodes().into_iter().filter(|node| node.2 > 1e-12).map(|node| node.0).collect(),
            );
            let places = nodes.windows(2).flat_map(|pair| Interval::new(pair[0], pair[1]).grid(8).take(8));
            places.chain(nodes.last().copied()).map(|x| (x, dist.rough_tail(Tail::Lower, x))).collect::<Vec<_>>()
        };
        vec![inverse(cdf.get_or_init(tabulate), share)]
    };
    let fit = Fit::new(graph, Method::Quadrature(integral.error), Points::ByQuantile(Box::new(quantile)));
    Ok(Some(Fit { marginals: vec![Some(numeric)], ..fit }.with_area(integral.ln_total)))
}
