//! The posterior found again, by methods that are there to be watched.

use super::{Analysis, Cache, Pace, Study};
use crate::infer::methods::{MethodComparison, ReferencePosterior, monte_carlo};
use crate::infer::{Chains, Discrepancy, Inference, Problem, Progress, Setup};
use crate::language::Role;
use crate::language::fit::{Method, Moves};
use crate::mcmc::{Diagnostics, Sampler, autocorrelation};
use crate::scenario::{Mode, Scenario, Stream, keys};
use std::rc::Rc;

// The limits of the samplers that are watched, which record every step.
const MOST_DIMENSIONS: usize = 150;
const MOST_QUANTITIES: usize = 400;
/// Of the cost of one evaluation times the dimension.
const MOST_COST: usize = 600_000;

/// In evaluations times the dimension. During a drag the chains go only this far in each frame.
const WORK_IN_A_FRAME: f64 = 30_000.0;

#[derive(Clone)]
pub(super) struct KeptChains {
    chains: Rc<Chains>,
    is_rough: bool,
}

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
        Mode::Chains(Sampler::Metropolis) if scenario.model.dimension() > 1 => 3000,
        Mode::Chains(_) => 1000,
        _ => end,
    };
    scenario.optional(&keys::STEPS).map_or(usual, |steps| steps as usize).min(end)
}

pub fn step_size(scenario: &Scenario, sampler: Sampler) -> f64 {
    scenario.optional(&keys::STEP_SIZE).unwrap_or_else(|| sampler.usual_step(scenario.model.dimension()))
}

/// Why none of these methods suits a posterior, if none does.
fn why_unavailable(inference: &Inference) -> Option<&'static str> {
    let posterior = &inference.posterior.dist;
    let is_too_large = inference.model.dimension() > MOST_DIMENSIONS
        || inference.question.quantities.len() > MOST_QUANTITIES
        || inference.joint.fit().is_some_and(|fit| fit.graph.cost * fit.graph.dimension() > MOST_COST);
    if posterior.is_discrete() && posterior.effective_draws().is_some() {
        Some("These methods are for a smooth posterior, and this quantity takes separate values. Ask about another.")
    } else if !posterior.atoms().is_empty() {
        Some("These methods are for a smooth posterior. Point masses need only a sum, which Update shows as a table.")
    } else if posterior.spread() <= 1e-11 * posterior.median().abs() {
        Some("This posterior is too narrow for a computer’s numbers to step across. Only a formula can give it.")
    } else if is_too_large {
        Some("This model is too large for the samplers that are here to be watched. Choose NUTS.")
    } else {
        None
    }
}

/// The run that gave the answer, or else one that is made to be watched.
pub(super) async fn nuts(inference: &Inference, progress: &Progress) -> Study {
    let Some((solver, fit)) = inference.model.solver().zip(inference.joint.fit()) else { return Study::None };
    match &fit.method {
        Method::Chains(run) if run.moves == Moves::Nuts => return Study::Nuts(inference.joint.clone()),
        _ if fit
            .graph
            .program
            .variables
            .iter()
            .filter(|variable| variable.role == Role::Unknown)
            .all(|variable| variable.has_point_masses()) =>
        {
            return Study::Unavailable(
                "This unknown takes separate values, which NUTS cannot step among. Its answer is a sum.".into(),
            );
        }
        _ => {}
    }
    match solver.solve_by_nuts(inference.question.accuracy, progress).await {
        Ok(fit) => Study::Nuts(solver.posterior_of(fit)),
        Err(_) => Study::Unavailable(
            "NUTS does not converge on this posterior. The other views did not need it, and are right.".into(),
        ),
    }
}

pub(super) async fn study(analysis: &Analysis, inference: &Inference, cache: &Cache, progress: &Progress) -> Study {
    if let Some(why) = why_unavailable(inference) {
        return Study::Unavailable(why.into());
    }
    let scenario = &analysis.scenario;
    let posterior = &inference.posterior.dist;
    let mode = scenario.mode();
    let steps = steps(scenario, most_steps(mode).unwrap_or(0));
    let random = scenario.random(Stream::MonteCarlo);
    match (mode, ReferencePosterior::new(inference)) {
        (Mode::Chains(sampler), _) => {
            chains(analysis, inference, sampler, steps, cache, progress).await.map_or(Study::None, Study::Chains)
        }
        (Mode::MonteCarlo, Some(reference)) => {
            Study::MonteCarlo(reference, monte_carlo(&**posterior, steps, random, progress).await)
        }
        (Mode::Methods, Some(_)) if posterior.variance().is_none() => Study::Unavailable(
            "The methods are compared on the posterior’s mean and variance, and here those do not both exist.".into(),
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
    let is_rough = analysis.is_rough();
    let key = analysis.key_without(&[&keys::STEPS, &keys::WARM_UP, &keys::LEVEL]);
    // Chains that were set up from a rough posterior serve only until the drag ends.
    let kept = cache.chains.take(&key).filter(|kept| is_rough || !kept.is_rough);
    let mut kept = kept.or_else(|| {
        let setup = Setup { sampler, step_size: step_size(scenario, sampler), start: scenario.number(&keys::START) };
        let problem = Problem::to_watch(inference, sampler, scenario.is(&keys::FORM, "centred"))?;
        Some(KeptChains { chains: Rc::new(Chains::new(problem, setup, scenario.random(Stream::Chains))), is_rough })
    })?;
    let dimension = inference.model.dimension() as f64;
    let most_evaluations = if is_rough { WORK_IN_A_FRAME / dimension } else { f64::INFINITY };
    Rc::make_mut(&mut kept.chains).run(steps, most_evaluations, progress).await;
    let chains = cache.chains.keep(key, kept).chains;
    let steps = steps.min(chains.steps());
    let warm_up = scenario.number(&keys::WARM_UP) as usize;
    let focus = scenario.focus;
    let mut diagnostics = Vec::new();
    if analysis.pace == Pace::AtRest {
        let others = (0..inference.model.parameters().len()).filter(|&other| other != focus);
        for quantity in [focus].into_iter().chain(others) {
            if let Some(found) = chains.diagnostics(quantity, warm_up, steps) {
                diagnostics.push((quantity, found));
            }
        }
    }
    let autocorrelations = if diagnostics.is_empty() {
        Vec::new()
    } else {
        autocorrelation(&chains.kept(focus, warm_up, steps), steps - warm_up)
    };
    let discrepancy = diagnostics.iter().find_map(|&(quantity, found)| {
        let truth = inference.joint.marginal(quantity).ok()?.dist;
        Some((quantity, Discrepancy::of(&chains.kept(quantity, warm_up, steps), found, &*truth)?))
    });
    Some(ChainRun { chains, steps, warm_up, diagnostics, autocorrelations, discrepancy })
}
