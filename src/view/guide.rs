//! The parts of a `Guide` that every view gives.

use super::window;
use crate::analysis::Analysis;
use crate::dist::{Dist, DistRef};
use crate::figure::Guide;
use crate::figure::glossary::Facts;
use crate::math::{Interval, sorted_distinct};
use crate::model::{Estimate, Marginal, NamedPrior};
use crate::prior::{Points, Prior};
use crate::scenario::{Mode, Scenario};
use crate::text::write;

pub fn complete(analysis: &Analysis, guide: &mut Guide) {
    for named in analysis.scenario.priors.iter().filter(|named| is_slow(&named.prior)) {
        let outline = outline(analysis, named);
        guide.outlines.extend(outline.map(|drawn| (named.prior.clone(), drawn)));
    }
    guide.truth = analysis.data.truth.clone().unwrap_or_default();
    let Ok(inference) = &analysis.inference else { return };
    let posterior = inference.posterior.dist.spread();
    let prior = inference.prior().map_or(0.0, |prior| prior.dist.spread());
    let data = ready_estimate(analysis).map_or(0.0, |estimate| estimate.standard_error);
    guide.spread = Some(prior.max(data).min(20.0 * posterior).max(posterior));
    let marginals =
        (0..parameters_to_outline(&analysis.scenario)).map_while(|index| inference.joint.marginal(index).ok());
    guide.parameters = marginals.map(|marginal| (marginal.dist.median(), marginal.dist.equal_tailed(0.95))).collect();
}

/// A drawing of a prior, from which the editor can quickly make one of another kind.
fn outline(analysis: &Analysis, named: &NamedPrior) -> Option<Prior> {
    let dist = analysis.question.prior_on(named.quantity())?.dist;
    if !dist.atoms().is_empty() {
        return None;
    }
    let window = window::around(window::bulk(&*dist), &[], named.place.range);
    Prior::Drawn(heights(&*dist, window, 20)).checked().ok()
}

/// The editor takes a new prior's scale from the posterior where the old one cannot give it. Where each marginal takes
/// time, it goes only as far as such priors do.
fn parameters_to_outline(scenario: &Scenario) -> usize {
    let parameters = scenario.parameters().len();
    if !scenario.model.is_slow() {
        return parameters;
    }
    let lacks_scale = |prior: &Prior| prior.family().is_none_or(|family| (family.dist)(prior.arguments()).is_none());
    let quantities = scenario.priors.iter().filter(|named| lacks_scale(&named.prior)).map(NamedPrior::quantity);
    quantities.filter(|&quantity| quantity < parameters).map(|quantity| quantity + 1).fold(1, usize::max)
}

/// The MLE, unless it would take a search that the figure has no other use for.
fn ready_estimate(analysis: &Analysis) -> Option<Estimate> {
    let model = &analysis.data.model;
    let is_shown = matches!(analysis.scenario.mode(), Mode::Trace | Mode::Normal | Mode::Frequentist | Mode::Sampling);
    if is_shown || !model.is_slow() { model.estimate(analysis.question.focus) } else { None }
}

pub fn facts(analysis: &Analysis) -> Facts {
    let Analysis { scenario, question, data, .. } = analysis;
    let mut facts = Facts { level: scenario.level(), ..Facts::default() };
    // No word is tapped in the middle of a drag.
    if question.quantity.is_nominal || analysis.is_rough() {
        return facts;
    }
    let unknowns = [&question.quantity].into_iter().chain(scenario.parameters().iter().take(12));
    facts.unknowns = unknowns.map(|unknown| (unknown.symbol.clone(), unknown.name.clone())).collect();
    let now = if scenario.is_unrevealed() { None } else { analysis.inference.as_ref().ok() };
    let interval = now.map(|now| now.posterior.dist.equal_tailed(facts.level));
    let width = interval.map_or(0.0, Interval::width);
    let shown = |dist: &DistRef, value: f64| match dist.effective_draws() {
        Some(_) => dist.shown_centre(value, width),
        None => write::resolved_brief(value, width),
    };
    if let Some(Marginal { dist, .. }) = &question.prior {
        let centre = if question.quantity.is_ratio() { dist.median() } else { dist.centre() };
        facts.prior_centre = Some(shown(dist, centre));
    }
    if data.model.has_data() && !scenario.is_withholding("prior") {
        facts.data = Some(data.model.data_in_words(&scenario.words));
        facts.mle = ready_estimate(analysis).map(|estimate| write::resolved_brief(estimate.value, width));
    }
    if let Some((now, interval)) = now.zip(interval) {
        facts.centre = Some(shown(&now.posterior.dist, now.centre()));
        facts.interval = Some(now.posterior.dist.shown_interval(interval));
    }
    facts
}

/// Whether normalising it may take longer than a frame.
pub fn is_slow(prior: &Prior) -> bool {
    match prior {
        Prior::Named(..) => false,
        Prior::Discrete(points) | Prior::Drawn(points) => points.len() > 100,
        Prior::Mix(parts) => parts.len() > 3 || parts.iter().any(|(_, part)| is_slow(part)),
        Prior::Formula(_) => true,
    }
}

/// A density at round places across `window`, with its peak at about 1.
pub fn heights(dist: &dyn Dist, window: Interval, gaps: usize) -> Points {
    let xs = window.grid(gaps).map(|x| write::round_to(x, window.width() / 20.0));
    let peak = window::peak(dist, window);
    let point = |x: f64| (x, write::round_to((dist.density(x) / peak).min(2.0), 0.01));
    sorted_distinct(xs.collect()).into_iter().map(point).collect()
}
