//! Inference under other priors, and on other data from the same source.

use super::{Analysis, Cache, Study};
use crate::error::Result;
use crate::infer::{Experiment, Inference, Procedure, Progress, Question, SamplingDistribution, Truths};
use crate::model::{NamedPrior, PriorPlace, PriorSlot, ResolvedPrior};
use crate::prior::Prior;
use crate::scenario::{Stream, keys};

const EXPERIMENTS: usize = 100;

pub struct Contender {
    /// Among the priors that were asked for.
    pub index: usize,
    pub place: PriorPlace,
    pub name: String,
    pub prior: Prior,
    pub inference: Inference,
}

pub struct Repeats {
    /// As the `procedure` key names it.
    pub procedure: &'static str,
    /// Of the quantity in question, unless each experiment has its own.
    pub truth: Option<f64>,
    pub experiments: Vec<Experiment>,
    /// Against the truth, where it can be worked out exactly.
    pub coverage_curve: Option<Vec<(f64, f64)>>,
    pub coverage: Option<f64>,
}

/// The inference with `prior`, which is kept in `slot`, in place of the one that is varied.
pub(super) async fn under_rival(
    analysis: &Analysis,
    varied: &NamedPrior,
    slot: PriorSlot,
    prior: &Prior,
    cache: &Cache,
) -> Result<Inference> {
    let Analysis { question, data, .. } = analysis;
    let model = data.model.with_prior(&varied.name, prior)?;
    let mut priors = question.priors.clone();
    for own in priors.iter_mut().filter(|own| own.slot.key.name == varied.name) {
        *own = ResolvedPrior::new(slot, prior)?;
    }
    let rival = Question::new(&model, priors, question.focus, &question.words, question.accuracy);
    rival.answer_after(model, &cache.recent, &Progress::default()).await
}

pub(super) async fn priors(analysis: &Analysis, cache: &Cache, progress: &Progress) -> Study {
    let scenario = &analysis.scenario;
    let Some(varied) = scenario.varied() else {
        return Study::Unavailable(
            "This figure varies the prior of one unknown, and needs one that has a single prior from the menu of families. Change the prior in Update."
                .into(),
        );
    };
    let name_of = |index: usize, stock: String| match scenario.text_of(keys::NAMES[index]) {
        given if given.is_empty() => stock,
        given => given,
    };
    let name = name_of(0, "Yours".into());
    let inference = match analysis.inference.clone() {
        Ok(inference) => inference,
        Err(error) => return Study::Unavailable(format!("{name}: {}", error.message)),
    };
    let own = Contender { index: 0, place: varied.place.clone(), name, prior: varied.prior.clone(), inference };
    let mut contenders = vec![own];
    let mut failures = Vec::new();
    let slots = scenario.rival_slots();
    for (index, &slot) in (1..).zip(&slots) {
        let Some(prior) = scenario.prior(slot.key) else { return Study::None };
        let name = name_of(index, prior.title());
        match under_rival(analysis, varied, slot, &prior, cache).await {
            Ok(inference) => contenders.push(Contender { index, place: PriorPlace::of(slot), name, prior, inference }),
            Err(error) => failures.push((name, error.message)),
        }
        progress.report(index, slots.len() + 1).await;
    }
    Study::Priors(contenders, failures)
}

/// Every quantity's value in experiments that are imagined.
fn fixed_truth(analysis: &Analysis) -> Result<Vec<f64>> {
    let scenario = &analysis.scenario;
    match &analysis.data.truth {
        Some(_) if !scenario.is_on(&keys::REVEAL) => {
            Err(keys::REVEAL.error("The true value is hidden. Show it first."))
        }
        Some(truth) => Ok(truth.clone()),
        None => {
            let values = scenario.true_values(&scenario.truths())?;
            Ok(analysis.data.model.complete(&values, &mut scenario.random(Stream::Truth)))
        }
    }
}

pub(super) async fn sampling(analysis: &Analysis, inference: &Inference, progress: &Progress) -> Study {
    let Analysis { scenario, question, .. } = analysis;
    if !inference.model.has_data() {
        return Study::None;
    }
    if let Some(why) = inference.why_no_estimate() {
        return Study::Unavailable(why);
    }
    let spread = async {
        let truth = fixed_truth(analysis)?;
        let random = scenario.random(Stream::Experiments);
        SamplingDistribution::of(&inference.model, &truth, question.focus, scenario.level(), random, progress).await
    };
    spread.await.map_or_else(|error| Study::Unavailable(error.message), Study::Sampling)
}

pub(super) async fn repeats(analysis: &Analysis, inference: &Inference, progress: &Progress) -> Study {
    if !inference.model.has_data() {
        return Study::None;
    }
    let name = analysis.scenario.chosen(&keys::PROCEDURE);
    if name != "credible"
        && let Some(why) = inference.why_no_estimate()
    {
        return Study::Unavailable(why);
    }
    let repeats = Repeats::of(analysis, name, progress).await;
    repeats.map_or_else(|error| Study::Unavailable(error.message), Study::Repeats)
}

impl Repeats {
    async fn of(analysis: &Analysis, name: &'static str, progress: &Progress) -> Result<Self> {
        let Analysis { scenario, question, data, .. } = analysis;
        let truths = if scenario.is(&keys::TRUTHS, "fixed") {
            Truths::Fixed(fixed_truth(analysis)?)
        } else {
            let improper = || keys::TRUTHS.error("No truth can be drawn from an improper prior.");
            Truths::Drawn(question.joint_prior.clone().ok_or_else(improper)?)
        };
        let procedure = Procedure::new(question.clone(), data.model.clone(), scenario.level(), name);
        let truth = if let Truths::Fixed(truth) = &truths { Some(truth[question.focus]) } else { None };
        let random = scenario.random(Stream::Experiments);
        let experiments = procedure.experiments(&truths, EXPERIMENTS, random, progress).await?;
        let mut repeats = Self { procedure: name, truth, experiments, coverage_curve: None, coverage: None };
        if procedure.has_exact_coverage() {
            repeats.coverage_curve = Some(procedure.coverage_curve(progress).await);
            repeats.coverage = truth.map(|truth| procedure.coverage(truth));
        }
        Ok(repeats)
    }
}
