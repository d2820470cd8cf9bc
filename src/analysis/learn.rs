//! Inference on the first few observations, and on more or less of the same.

use super::{Analysis, Cache, Pace, Study};
use crate::dist::{DistRef, Normal};
use crate::error::Result;
use crate::infer::trial::{Design, TrialRuns};
use crate::infer::{Inference, Progress, Sequence};
use crate::math::{Interval, sorted_distinct};
use crate::model::{ModelRef, ResolvedPrior};
use crate::scenario::{Mode, Stream, keys};
use std::rc::Rc;

/// The distance from the normal approximation, against log₁₀ n.
pub type Distances = Rc<[(f64, f64)]>;

/// How things stood after a step.
#[derive(Clone, Copy)]
pub struct Milestone {
    pub step: usize,
    pub centre: f64,
    pub interval: Interval,
    pub mle: Option<f64>,
    /// The data's share of the posterior mean.
    pub weight: Option<f64>,
    /// Against the null, where there is one.
    pub ln_factor: Option<f64>,
}

impl Milestone {
    pub fn of(analysis: &Analysis, inference: &Inference, step: usize) -> Self {
        Self {
            step,
            centre: inference.posterior.dist.centre(),
            interval: inference.posterior.dist.equal_tailed(analysis.scenario.level()),
            mle: inference.mle().map(|estimate| estimate.value),
            weight: inference.joint.weights().map(|weights| weights.data),
            ln_factor: null(analysis).and_then(|null| inference.ln_factor_against(null)),
        }
    }
}

/// The whole sequence, seen or not.
pub struct Survey {
    pub milestones: Vec<Milestone>,
    /// The first step found at which the Bayes factor has passed the threshold either way, and ln of it there.
    pub crossing: Option<(usize, f64)>,
    /// Whether every step was looked at for that, or only the milestones.
    pub is_exhaustive: bool,
}

fn null(analysis: &Analysis) -> Option<f64> {
    if analysis.scenario.mode() == Mode::Factor { analysis.scenario.optional(&keys::NULL) } else { None }
}

/// It has its own pauses, so that its draws are not taken for those of the figure.
async fn answer(analysis: &Analysis, model: ModelRef) -> Result<Inference> {
    analysis.question.answer_later(model, &Progress::default()).await
}

async fn after(analysis: &Analysis, sequence: &Sequence, step: usize) -> Option<Inference> {
    answer(analysis, analysis.data.whole.with_data(&sequence.after(step))).await.ok()
}

async fn at_size(analysis: &Analysis, size: f64) -> Result<Inference> {
    answer(analysis, analysis.data.resized(size)?).await
}

pub(super) async fn trial(analysis: &Analysis, progress: &Progress) -> Study {
    let scenario = &analysis.scenario;
    // The design counts good outcomes. Where lower is better, those are the failures.
    let is_lower = scenario.is(&keys::BETTER, "lower");
    let shapes = |prior: &ResolvedPrior| {
        let dist = prior.marginal.as_ref()?.dist.as_beta()?;
        Some(if is_lower { [dist.beta, dist.alpha] } else { [dist.alpha, dist.beta] })
    };
    let Some((first, second)) = shapes(&analysis.question.priors[0]).zip(shapes(&analysis.question.priors[1])) else {
        return Study::Unavailable("An adaptive trial needs a proper beta prior for each arm.".into());
    };
    let truth = match scenario.true_values(&scenario.truths()) {
        Ok(truth) => truth,
        Err(error) => return Study::Unavailable(error.message),
    };
    let design = Design {
        priors: [first, second],
        truth: [truth[0], truth[1]].map(|chance| if is_lower { 1.0 - chance } else { chance }),
        is_adaptive: scenario.is(&keys::ASSIGN, "thompson"),
        threshold: scenario.number(&keys::STOP),
        patients: scenario.number(&keys::SIMULATE) as usize,
    };
    Study::TrialRuns(TrialRuns::of(design, scenario.random(Stream::Order), progress).await)
}

pub(super) async fn earlier(analysis: &Analysis, progress: &Progress) -> Study {
    let Some((sequence, step)) = &analysis.data.sequence else { return Study::None };
    let count = match analysis.data.model.solver() {
        Some(_) => usize::from(analysis.pace == Pace::AtRest),
        None => analysis.resolution(),
    };
    let backs = [1, 2, 3, 5, 8, 13, 30, 100, 300, 1000].into_iter().take(count);
    let steps: Vec<usize> = backs.filter_map(|back| step.checked_sub(back)).collect();
    let mut earlier = Vec::new();
    for (done, &step) in steps.iter().enumerate() {
        earlier.extend(after(analysis, sequence, step).await);
        progress.report(done, steps.len()).await;
    }
    Study::Earlier(earlier)
}

pub(super) async fn survey(analysis: &Analysis, cache: &Cache, progress: &Progress) -> Study {
    let Some((sequence, _)) = &analysis.data.sequence else { return Study::None };
    let make = async { Rc::new(Survey::of(analysis, sequence, progress).await) };
    let key = (analysis.key_without(&[&keys::STEP, &keys::REVEAL]), analysis.resolution());
    Study::Survey(cache.survey.get_later(key, make).await)
}

impl Survey {
    async fn of(analysis: &Analysis, sequence: &Sequence, progress: &Progress) -> Self {
        let milestones = milestones(analysis, sequence, progress).await;
        let ln_threshold = analysis.scenario.number(&keys::THRESHOLD).ln() - 1e-12;
        let crossing_at = |step: usize, ln_factor: Option<f64>| match ln_factor {
            Some(ln_factor) if ln_factor.abs() >= ln_threshold => Some((step, ln_factor)),
            _ => None,
        };
        let mut crossing = milestones.iter().find_map(|milestone| crossing_at(milestone.step, milestone.ln_factor));
        // With several parameters, each step is an integral within an integral.
        let is_exhaustive =
            !analysis.is_rough() && analysis.scenario.has_one_unknown() && !analysis.data.model.is_slow();
        if is_exhaustive
            && analysis.question.prior.is_some()
            && let Some(null) = null(analysis)
        {
            let last = crossing.map_or(sequence.steps(), |(step, _)| step);
            for step in 1..=last {
                let inference = after(analysis, sequence, step).await;
                crossing = crossing_at(step, inference.and_then(|inference| inference.ln_factor_against(null)));
                if crossing.is_some() {
                    break;
                }
                progress.report(step, last).await;
            }
        }
        Self { milestones, crossing, is_exhaustive }
    }
}

async fn milestones(analysis: &Analysis, sequence: &Sequence, progress: &Progress) -> Vec<Milestone> {
    // Neither draws nor a prior that was set from the data give a Bayes factor to follow.
    let is_from_draws = !analysis.data.model.may_have_density(analysis.scenario.focus);
    let lacks_factor = is_from_draws || analysis.scenario.has_prior_only_for_estimation();
    if lacks_factor && null(analysis).is_some() {
        return Vec::new();
    }
    let steps = sequence.milestones(analysis.resolution());
    let mut milestones = Vec::new();
    for (done, &step) in steps.iter().enumerate() {
        if let Some(inference) = after(analysis, sequence, step).await {
            milestones.push(Milestone::of(analysis, &inference, step));
        }
        progress.report(done, steps.len()).await;
    }
    milestones
}

pub(super) async fn sizes(analysis: &Analysis, progress: &Progress) -> Study {
    let sizes = sorted_distinct(analysis.scenario.numbers(&keys::SIZES).unwrap_or_default().to_vec());
    let mut found = Vec::new();
    let mut failure = None;
    for (done, &size) in sizes.iter().rev().enumerate() {
        match at_size(analysis, size).await {
            Ok(inference) => found.push((size, inference)),
            Err(error) => failure = Some(error.message),
        }
        progress.report(done, sizes.len()).await;
    }
    match failure {
        Some(why) if found.is_empty() => Study::Unavailable(format!("There is no posterior at these sizes. {why}")),
        _ => Study::Sizes(found),
    }
}

/// The normal curve at the MLE. `None` where there is no MLE, or its standard error is 0.
pub fn normal_approximation(inference: &Inference) -> Option<DistRef> {
    let estimate = inference.mle().filter(|estimate| estimate.standard_error > 0.0)?;
    Some(Rc::new(Normal { mean: estimate.value, sd: estimate.standard_error }))
}

/// The total variation distance from the posterior to its `normal_approximation`.
pub fn distance(inference: &Inference) -> f64 {
    normal_approximation(inference).map_or(1.0, |normal| inference.posterior.dist.distance(&*normal))
}

pub(super) async fn distances(analysis: &Analysis, now: &Inference, cache: &Cache, progress: &Progress) -> Study {
    if now.mle().is_none() {
        return Study::Distances([].into());
    }
    let data = &analysis.data;
    let most = data.model.data().size().max(data.unscaled.data().size()).max(1e4).log10();
    let count = analysis.resolution() / 2 + 1;
    let make = async {
        let mut curve = Vec::new();
        for (done, x) in Interval::new(0.0, most).grid(count).enumerate() {
            curve.extend(at_size(analysis, 10_f64.powf(x)).await.map(|inference| (x, distance(&inference))));
            progress.report(done, count).await;
        }
        curve.into()
    };
    Study::Distances(cache.distances.get_later((analysis.key_without(&[&keys::AMOUNT]), count, most), make).await)
}
