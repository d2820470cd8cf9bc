//! The posterior found again, by methods that are there to be watched.

use super::{Analysis, Cache, Pace, Study};
use crate::infer::methods::{MethodComparison, ReferencePosterior, monte_carlo};
use crate::infer::{Chains, Discrepancy, Inference, Problem, Progress, Setup};
use crate::mcmc::{Diagnostics, Sampler, autocorrelation};
use crate::scenario::{Mode, Scenario, Stream, keys};
use std::rc::Rc;

pub struct ChainRun {
    /// They may have gone further than `steps`.
    pub chains: Rc<Chains>,
    pub steps: usize,
    pub warm_up: usize,
    /// Of the quantity in question, and then of the parameters. Empty while the chains are moving or too short.
    pub diagnostics: Vec<(usize, Diagnostics)>,
    pub autocorrelations: Vec<f64>,
    /// The first of those quantities whose draws differ from its known posterior, and how.
    pub discrepancy: Option<(usize, Discrepancy)>,
}

/// The end of the `steps` key's slider, where it does not depend on the posterior.
pub fn most_steps(mode: Mode) -> Option<usize> {
    match mode {
        Mode::Grid => Some(200),
        Mode::MonteCarlo => Some(10_000),
        Mode::Chains(_) => Some(Chains::MOST_STEPS),
        _ => None,
    }
}

/// The points, splits, tries, draws or steps that the method has taken, of at most `end`.
pub fn steps(scenario: &Scenario, end: usize) -> usize {
    let usual = match scenario.mode() {
        Mode::Grid => 8,
        Mode::Laplace => 20,
        Mode::MonteCarlo => 300,
        // A random walk needs longer in more dimensions.
        Mode::Chains(Sampler::Metropolis) if scenario.model.as_one_parameter().is_none() => 3000,
        Mode::Chains(_) => 1000,
        _ => end,
    };
    scenario.optional(&keys::STEPS).map_or(usual, |steps| steps as usize).min(end)
}

pub fn step_size(scenario: &Scenario, sampler: Sampler) -> f64 {
    scenario.optional(&keys::STEP_SIZE).unwrap_or_else(|| sampler.usual_step(scenario.model.dimension()))
}

pub(super) async fn study(analysis: &Analysis, inference: &Inference, cache: &Cache, progress: &Progress) -> Study {
    let (scenario, posterior, mode) = (&analysis.scenario, &inference.posterior.dist, analysis.scenario.mode());
    let unavailable = |why: &str| Study::Unavailable(why.into());
    if posterior.is_discrete() && posterior.effective_draws().is_some() {
        return unavailable(
            "These methods are for a smooth posterior, and this quantity takes separate values. Ask about another.",
        );
    }
    if !posterior.atoms().is_empty() {
        return unavailable(
            "These methods are for a smooth posterior. Point masses need only a sum, which Update shows as a table.",
        );
    }
    if posterior.spread() <= 1e-11 * posterior.median().abs() {
        return unavailable(
            "This posterior is too narrow for a computer’s numbers to step across. Only a formula can give it.",
        );
    }
    if inference.model.dimension() > 150
        || inference.question.quantities.len() > 400
        || inference.joint.fit().is_some_and(|fit| fit.graph.cost * fit.graph.dimension() > 600_000)
    {
        return unavailable("This model is too large for the samplers that are here to be watched. Choose NUTS.");
    }
    let (steps, random) = (steps(scenario, most_steps(mode).unwrap_or(0)), scenario.random(Stream::MonteCarlo));
    match (mode, ReferencePosterior::new(inference)) {
        (Mode::Chains(sampler), _) => {
            chains(analysis, inference, sampler, steps, cache, progress).await.map_or(Study::None, Study::Chains)
        }
        (Mode::MonteCarlo, Some(reference)) => {
            Study::MonteCarlo(reference, monte_carlo(&**posterior, steps, random, progress).await)
        }
        (Mode::Methods, Some(_)) if posterior.variance().is_none() => unavailable(
            "The methods are compared on the posterior’s mean and variance, and here those do not both exist.",
        ),
        (Mode::Methods, Some(reference)) => {
            let Some(problem) = Problem::new(inference, false) else { return Study::None };
            Study::Methods(reference, MethodComparison::of(&**posterior, &problem, random, progress).await)
        }
        (_, reference) => reference.map_or(Study::None, Study::Reference),
    }
}

async fn chains(
    analysis: &Analysis,
    inference: &Inference,
    sampler: Sampler,
    steps: usize,
    cache: &Cache,
    progress: &Progress,
) -> Option<ChainRun> {
    let scenario = &analysis.scenario;
    let key = (analysis.key_without(&[&keys::STEPS, &keys::WARM_UP, &keys::LEVEL]), analysis.is_rough());
    let mut chains = cache.chains.take(&key).or_else(|| {
        let setup = Setup { sampler, step_size: step_size(scenario, sampler), start: scenario.number(&keys::START) };
        let problem = Problem::new(inference, scenario.is(&keys::FORM, "centred"))?;
        Some(Rc::new(Chains::new(problem, setup, scenario.random(Stream::Chains))))
    })?;
    Rc::make_mut(&mut chains).run(steps, progress).await;
    let (chains, warm_up, focus) =
        (cache.chains.keep(key, chains), scenario.number(&keys::WARM_UP) as usize, scenario.focus);
    let others = (0..inference.model.parameters().len()).filter(|&other| other != focus);
    let judged = [focus].into_iter().chain(others).filter(|_| analysis.pace == Pace::AtRest);
    let diagnostics: Vec<_> = judged.filter_map(|it| Some((it, chains.diagnostics(it, warm_up, steps)?))).collect();
    let autocorrelations = match diagnostics.is_empty() {
        true => Vec::new(),
        false => autocorrelation(&chains.kept(focus, warm_up, steps), steps - warm_up),
    };
    let discrepancy = diagnostics.iter().find_map(|&(quantity, found)| {
        let truth = inference.joint.marginal(quantity).ok()?.dist;
        Some((quantity, Discrepancy::of(&chains.kept(quantity, warm_up, steps), found, &*truth)?))
    });
    Some(ChainRun { chains, steps, warm_up, diagnostics, autocorrelations, discrepancy })
}
