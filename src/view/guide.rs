//! The parts of a `Guide` that every view gives.

use super::window;
use crate::analysis::Analysis;
use crate::dist::{Dist, DistRef};
use crate::figure::Guide;
use crate::figure::glossary::Facts;
use crate::math::{Interval, sorted_distinct};
use crate::model::Estimate;
use crate::prior::{Points, Prior};
use crate::scenario::{Mode, Scenario};
use crate::text::write;

pub fn complete(analysis: &Analysis, guide: &mut Guide) {
    let keyed = analysis.question.priors.iter();
    let keyed = keyed.filter_map(|prior| Some((&prior.stated, &prior.marginal.as_ref()?.dist, prior.slot.range)));
    let variables = analysis.scenario.model.as_text().map_or(&[][..], |text| &text.program().variables);
    let written =
        variables.iter().filter_map(|it| Some((it.statement.shape.as_ref()?, &it.shape.as_ref()?.dist, it.allowed)));
    for (prior, dist, range) in keyed.chain(written) {
        if is_slow(prior) && dist.atoms().is_empty() {
            let outline = heights(&**dist, window::around(window::bulk(&**dist), &[], range), 20);
            guide.outlines.extend(Prior::Drawn(outline).checked().ok().map(|drawn| (prior.clone(), drawn)));
        }
    }
    guide.truth = analysis.data.truth.clone().unwrap_or_default();
    let Ok(inference) = &analysis.inference else { return };
    let (posterior, prior) = (inference.posterior.dist.spread(), inference.prior().map_or(0.0, |it| it.dist.spread()));
    let data = ready_estimate(analysis).map_or(0.0, |estimate| estimate.standard_error);
    guide.spread = Some(prior.max(data).min(20.0 * posterior).max(posterior));
    let marginals =
        (0..parameters_to_outline(&analysis.scenario)).map_while(|index| inference.joint.marginal(index).ok());
    guide.parameters = marginals.map(|it| (it.dist.median(), it.dist.equal_tailed(0.95))).collect();
}

/// The editor takes a new prior's scale from the posterior where the old one cannot give it. That costs time in a
/// text, so there it goes only as far as such priors do.
fn parameters_to_outline(scenario: &Scenario) -> usize {
    let keyed = scenario.priors.len() + usize::from(scenario.priors.iter().any(Prior::is_joint));
    let lacks_scale = |prior: &Prior| prior.family().is_none_or(|family| (family.dist)(prior.arguments()).is_none());
    let stated = scenario.stated_priors().into_iter().filter(|(_, prior)| lacks_scale(prior));
    let singles = stated.filter_map(|(place, _)| place.quantity).filter(|&it| it < scenario.parameters().len());
    singles.map(|quantity| quantity + 1).fold(keyed.max(1), usize::max)
}

/// The MLE, unless it would take a search that the figure has no other use for.
fn ready_estimate(analysis: &Analysis) -> Option<Estimate> {
    let model = &analysis.data.model;
    let is_shown = matches!(analysis.scenario.mode(), Mode::Trace | Mode::Normal | Mode::Frequentist | Mode::Sampling);
    if is_shown || model.solver().is_none() { model.estimate(analysis.question.focus) } else { None }
}

pub fn facts(analysis: &Analysis) -> Facts {
    let (scenario, question, model) = (&analysis.scenario, &analysis.question, &analysis.data.model);
    let unknowns = [&question.quantity].into_iter().chain(scenario.parameters().iter().take(12));
    let mut facts = Facts { level: scenario.level(), ..Facts::default() };
    // No word is tapped in the middle of a drag.
    if model.as_hypotheses().is_some() || analysis.is_rough() {
        return facts;
    }
    facts.unknowns = unknowns.map(|it| (it.symbol.clone(), it.name.clone())).collect();
    let now = analysis.inference.as_ref().ok().filter(|_| !scenario.is_unrevealed());
    let interval = now.map(|it| it.posterior.dist.equal_tailed(facts.level));
    let width = interval.map_or(0.0, Interval::width);
    let centre = |dist: &DistRef, value: f64| match dist.effective_draws() {
        Some(_) => dist.shown_centre(value, width),
        None => write::resolved_brief(value, width),
    };
    facts.prior_centre = question
        .prior
        .as_ref()
        .map(|it| centre(&it.dist, if question.quantity.is_ratio() { it.dist.median() } else { it.dist.centre() }));
    if model.has_data() && !scenario.is_withholding("prior") {
        facts.data = Some(model.data_in_words(&scenario.words));
        facts.mle = ready_estimate(analysis).map(|it| write::resolved_brief(it.value, width));
    }
    facts.centre = now.map(|it| centre(&it.posterior.dist, it.centre()));
    facts.interval = now.zip(interval).map(|(it, interval)| it.posterior.dist.shown_interval(interval));
    facts
}

/// Whether normalising it may take longer than a frame.
pub fn is_slow(prior: &Prior) -> bool {
    match prior {
        Prior::Named(..) => false,
        Prior::Discrete(points) | Prior::Drawn(points) => points.len() > 100,
        Prior::Mix(parts) => parts.len() > 3 || parts.iter().any(|part| is_slow(&part.1)),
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
