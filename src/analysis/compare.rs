//! Inference under other priors, and on other data from the same source.

use super::{Analysis, Study};
use crate::infer::{Experiment, Inference, Procedure, Progress, Question, SamplingDistribution, Truths};
use crate::math::replaced;
use crate::model::{PriorSlot, ResolvedPrior};
use crate::prior::Prior;
use crate::scenario::{Stream, keys};

const EXPERIMENTS: usize = 100;

pub struct Contender {
    /// Among the priors that were asked for.
    pub index: usize,
    pub slot: PriorSlot,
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

pub(super) async fn priors(analysis: &Analysis, progress: &Progress) -> Study {
    let Analysis { scenario, question, data, .. } = analysis;
    let (slots, mut contenders, mut failures) = (scenario.compared_slots(), Vec::new(), Vec::new());
    for (index, &slot) in slots.iter().enumerate() {
        let in_text = scenario.varied_in_text().zip(data.model.as_text());
        let own = in_text.filter(|_| index == 0).and_then(|it| it.0.1.prior());
        let Some(prior) = own.or_else(|| scenario.prior(slot.key)) else { return Study::None };
        let usual_name = || if index == 0 { "Yours".into() } else { prior.title() };
        let name =
            Some(scenario.text_of(keys::NAMES[index])).filter(|name| !name.is_empty()).unwrap_or_else(usual_name);
        let rival = async {
            let (model, priors) = match in_text {
                Some(((variable, _), text)) => (text.with_prior(variable, &prior)?, Vec::new()),
                None => (
                    data.model.clone(),
                    replaced(&question.priors, scenario.varied(), &[ResolvedPrior::new(slot, &prior)?]),
                ),
            };
            Question::new(&model, priors, question.focus, &question.words, question.accuracy)
                .answer_later(model.clone(), &Progress::default())
                .await
        };
        let rival = if index == 0 { analysis.inference.clone() } else { rival.await };
        match rival {
            Ok(inference) => contenders.push(Contender { index, slot, name, prior: prior.clone(), inference }),
            Err(error) if index == 0 => return Study::Unavailable(format!("{name}: {}", error.message)),
            Err(error) => failures.push((name, error.message)),
        }
        progress.report(index, slots.len()).await;
    }
    if contenders.is_empty() {
        Study::Unavailable(
            "Compare varies a continuous prior of plain numbers, and this model has none. Use the sliders in Update."
                .into(),
        )
    } else {
        Study::Priors(contenders, failures)
    }
}

/// Every quantity's value in experiments that are imagined, or why it cannot be used.
fn fixed_truth(analysis: &Analysis) -> Result<Vec<f64>, &'static str> {
    let (scenario, model) = (&analysis.scenario, &analysis.data.model);
    match &analysis.data.truth {
        Some(_) if !scenario.is_on(&keys::REVEAL) => Err("The true value is hidden. Show it first."),
        Some(truth) => Ok(truth.clone()),
        None => {
            let parameters = keys::TRUTH.map(|key| scenario.number(key));
            Ok(model.complete(&parameters[..model.parameters().len()], &mut scenario.random(Stream::Truth)))
        }
    }
}

pub(super) async fn sampling(analysis: &Analysis, progress: &Progress) -> Study {
    let (model, random) = (&analysis.data.model, analysis.scenario.random(Stream::Experiments));
    match fixed_truth(analysis) {
        _ if !model.has_data() => Study::None,
        Ok(truth) => Study::Sampling(
            SamplingDistribution::of(
                model,
                &truth,
                analysis.question.focus,
                analysis.scenario.level(),
                random,
                progress,
            )
            .await,
        ),
        Err(why) => Study::Unavailable(why.into()),
    }
}

pub(super) async fn repeats(analysis: &Analysis, inference: &Inference, progress: &Progress) -> Study {
    let (Analysis { scenario, question, .. }, model) = (analysis, &inference.model);
    if !model.has_data() {
        return Study::None;
    }
    let truths = match (scenario.is(&keys::TRUTHS, "fixed").then(|| fixed_truth(analysis)), &question.joint_prior) {
        (None, Some(prior)) => Truths::Drawn(prior.clone()),
        (None, None) => return Study::Unavailable("No truth can be drawn from an improper prior.".into()),
        (Some(Ok(truth)), _) => Truths::Fixed(truth),
        (Some(Err(why)), _) => return Study::Unavailable(why.into()),
    };
    let name = scenario.chosen(&keys::PROCEDURE);
    let procedure = Procedure::new(question.clone(), model.clone(), scenario.level(), name);
    let truth = if let Truths::Fixed(truth) = &truths { Some(truth[question.focus]) } else { None };
    let is_exact = procedure.has_exact_coverage();
    Study::Repeats(Repeats {
        procedure: name,
        experiments: procedure.experiments(&truths, EXPERIMENTS, scenario.random(Stream::Experiments), progress).await,
        coverage_curve: if is_exact { Some(procedure.coverage_curve(progress).await) } else { None },
        coverage: truth.filter(|_| is_exact).map(|truth| procedure.coverage(truth)),
        truth,
    })
}
