//! Inference under other priors, and on other data from the same source.

use super::{Analysis, Study};
use crate::error::Result;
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
            "This figure varies the prior of one unknown, and no unknown here has a continuous prior to itself. Change the prior in Update."
                .into(),
        )
    } else {
        Study::Priors(contenders, failures)
    }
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
