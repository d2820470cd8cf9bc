//! `Analysis`: everything that is worked out from a scenario. Every output reads the same one.

mod cache;
mod check;
mod compare;
mod compute;
mod data;
pub mod defaults;
mod elimination;
mod factor;
mod histogram;
mod learn;
mod models;
mod predict;
mod truth;
mod validation;

pub use cache::Cache;
pub use check::Check;
pub use compare::{Contender, Repeats};
pub use compute::{ChainRun, most_steps, step_size, steps};
pub use data::{Data, Origin};
pub use elimination::{Elimination, WORLDS, World};
pub use factor::{Weighing, Widths, width_of};
pub use histogram::Histogram;
pub use learn::{Distances, Milestone, Survey, distance, normal_approximation};
pub use models::{Contest, Entrant, Judged};
pub use predict::Prediction;

use crate::error::Result;
use crate::infer::methods::{MethodComparison, ReferencePosterior};
use crate::infer::trial::TrialRuns;
use crate::infer::{Inference, Progress, Question, SamplingDistribution, finish};
use crate::key::{Edit, Key};
use crate::language::fit::Fit;
use crate::model::{Accuracy, Marginal, Method, PosteriorRef, ResolvedPrior};
use crate::parts;
use crate::scenario::{Mode, Scenario, keys};
use std::rc::Rc;

/// What a figure needs beyond the one posterior.
pub enum Study {
    None,
    /// Why the figure cannot be drawn.
    Unavailable(String),
    /// Of the values in effect.
    Histogram(Rc<Histogram>),
    Elimination(Elimination),
    Prediction(Prediction),
    Check(Check),
    /// The posteriors before this one, ever further back.
    Earlier(Vec<Inference>),
    /// The posterior at each size, the largest first.
    Sizes(Vec<(f64, Inference)>),
    Survey(Rc<Survey>),
    Distances(Distances),
    TrialRuns(TrialRuns),
    /// With the name of each rival that has no answer, and why.
    Priors(Vec<Contender>, Vec<(String, String)>),
    Models(Contest),
    Weighing(Weighing),
    Repeats(Repeats),
    Sampling(SamplingDistribution),
    Reference(ReferencePosterior),
    MonteCarlo(ReferencePosterior, Vec<f64>),
    Chains(ChainRun),
    /// The posterior as NUTS finds it.
    Nuts(PosteriorRef),
    Methods(ReferencePosterior, MethodComparison),
}

pub struct Analysis {
    /// With `defaults` filled in.
    pub scenario: Scenario,
    /// What the scenario left open, and the figure shows.
    pub defaults: Vec<Edit>,
    pub question: Rc<Question>,
    pub data: Data,
    /// On the data in effect.
    pub inference: Result<Inference>,
    pub pace: Pace,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Pace {
    AtRest,
    /// Another frame is on its way, so slow integrals and long curves may be rough.
    Dragging,
    /// Only a count changes from frame to frame.
    Playing,
}

/// Where a posterior is to come from.
enum Source<'a> {
    Work(&'a Progress),
    Draws(Rc<Fit>),
}

/// Keys that change how a result is drawn, but no result.
static OF_THE_DRAWING: &[&Key] = &[
    &keys::ZOOM,
    &keys::AXES,
    &keys::STAGE,
    &keys::GUESS,
    &keys::INTERVAL,
    &keys::HIDE,
    &keys::PICTURE,
    &keys::ROUND,
    &keys::WATCH,
];

impl Analysis {
    /// Fails only where there are no priors or data to speak of.
    pub fn of(scenario: &Scenario, pace: Pace, cache: &Cache) -> Result<Self> {
        finish(Self::later(scenario, pace, cache, &Progress::default()))
    }

    /// The same with pauses. A sampler offers `progress` its draws so far.
    pub async fn later(scenario: &Scenario, pace: Pace, cache: &Cache, progress: &Progress) -> Result<Self> {
        // A rough rule may refuse what the full one can answer.
        let is_slow = scenario.model.is_slow();
        let is_rough = pace == Pace::Dragging || (pace == Pace::Playing && is_slow && scenario.mode().is_sequential());
        // A rough fit has no evidence, and too few draws to leave a row out.
        let needs_all_draws = scenario.mode() == Mode::Models
            || (scenario.mode() == Mode::Point && !scenario.model.may_have_density(scenario.focus));
        if is_rough
            && !needs_all_draws
            && let Ok(rough) = Self::within(scenario, pace, Accuracy::Rough, cache, Source::Work(progress)).await
            && (rough.inference.is_ok() || is_slow)
        {
            return Ok(rough);
        }
        Self::within(scenario, pace, Accuracy::Full, cache, Source::Work(progress)).await
    }

    /// From the draws that a sampler has made so far.
    pub fn provisional(scenario: &Scenario, cache: &Cache, fit: Fit) -> Result<Self> {
        finish(Self::within(scenario, Pace::Dragging, Accuracy::Full, cache, Source::Draws(fit.into())))
    }

    async fn within(
        scenario: &Scenario,
        pace: Pace,
        accuracy: Accuracy,
        cache: &Cache,
        source: Source<'_>,
    ) -> Result<Self> {
        let definition = scenario.definition;
        let inputs = ((definition.name, scenario.only(&keys_of_question(scenario))), scenario.model.origin());
        let question = cache.question.get((inputs.clone(), accuracy), || question_of(scenario, accuracy))?;
        let (data, mut defaults) = Data::of(scenario, &question, cache).await?;
        let model = data.model.clone();
        let key = (inputs, accuracy, data.key(scenario));
        let inference = match (source, data.model.solver()) {
            (Source::Draws(fit), Some(solver)) => question.with(model, solver.posterior_of(fit)),
            (Source::Work(progress), Some(solver)) => {
                // Asking about another quantity, or predicting elsewhere, must not run the sampler again.
                let sampled = (definition.name, scenario.only(&[definition.constants, &[&keys::SEED]].concat()));
                let sampled = (sampled, accuracy, data.key(scenario));
                let fit = cache.fit.get_later(sampled, solver.solve(accuracy, &cache.recent, progress)).await;
                cache.inference.get(key, || question.with(model, solver.posterior_of(fit?)))
            }
            (_, None) => cache.inference.get(key, || question.answer(model)),
        };
        defaults.extend(defaults::for_mode(scenario, &question, &data, inference.as_ref().ok()));
        let scenario = if defaults.is_empty() { scenario.clone() } else { scenario.edited(defaults.clone())? };
        Ok(Self { scenario, defaults, question, data, inference, pace })
    }

    pub async fn study(&self, cache: &Cache, progress: &Progress) -> Rc<Study> {
        let make = async {
            Rc::new(match (self.scenario.mode(), &self.inference) {
                _ if self.question.quantity.is_nominal => Study::None,
                (Mode::Trace | Mode::Factor, _) => learn::survey(self, cache, progress).await,
                (Mode::Trial, _) if parts::HAS_REST => learn::trial(self, progress).await,
                (Mode::Sizes, _) => learn::sizes(self, progress).await,
                (Mode::Priors, _) => compare::priors(self, cache, progress).await,
                (Mode::Models, Ok(_)) if parts::HAS_REST => apart(models::study(self, cache, progress)).await,
                (Mode::Point, Ok(inference)) if parts::HAS_REST => {
                    apart(factor::study(self, inference, cache, progress)).await
                }
                (Mode::Update, _) if self.scenario.definition.values.is_none() => Study::None,
                (Mode::Update, _) => histogram::study(self, cache),
                (_, Err(_))
                | (Mode::Product | Mode::Panels | Mode::Estimate | Mode::Range | Mode::Point | Mode::Frequentist, _) => {
                    Study::None
                }
                (Mode::Elimination, Ok(inference)) => elimination::study(self, inference),
                (Mode::Nuts, Ok(inference)) => compute::nuts(inference, progress).await,
                (Mode::Future, Ok(inference)) => predict::future(self, inference),
                (Mode::Check, Ok(inference)) if parts::HAS_REST => check::study(self, inference, progress).await,
                (Mode::Steps, _) => learn::earlier(self, progress).await,
                (Mode::Normal, Ok(inference)) => learn::distances(self, inference, cache, progress).await,
                (Mode::Sampling, Ok(inference)) => compare::sampling(self, inference, progress).await,
                (Mode::Repeated, Ok(inference)) => compare::repeats(self, inference, progress).await,
                (_, Ok(inference)) => compute::study(self, inference, cache, progress).await,
            })
        };
        cache.study.get_later((self.key_without(&[]), self.pace), make).await
    }

    /// What a cached result depends on: the whole scenario, but for keys known not to matter.
    fn key_without(&self, ignored: &[&Key]) -> Scenario {
        self.scenario.without(&[keys::OF_THE_SHELL, OF_THE_DRAWING, ignored].concat())
    }

    pub fn is_rough(&self) -> bool {
        self.pace == Pace::Dragging
    }

    /// How many points a curve of whole inferences can afford.
    pub fn resolution(&self) -> usize {
        let is_exact = self.inference.as_ref().is_ok_and(|inference| inference.method() == Method::Exact);
        match (self.is_rough(), is_exact) {
            (false, _) if self.data.model.is_slow() => 10,
            (false, _) => 48,
            (true, true) => 12,
            (true, false) => 3,
        }
    }

    /// The true value of the quantity in question, while it may be shown.
    pub fn shown_truth(&self) -> Option<f64> {
        let truth = self.data.truth.as_ref()?;
        if self.scenario.is_on(&keys::REVEAL) { Some(truth[self.question.focus]) } else { None }
    }

    fn is_of_prior(&self) -> bool {
        self.scenario.is(&keys::OF, "prior")
    }

    /// The posterior, or the prior where the scenario asks for that.
    pub fn marginal(&self) -> Result<Marginal> {
        let posterior = self.inference.clone()?.posterior;
        if self.is_of_prior() { self.question.prior.clone().ok_or_else(improper_prior) } else { Ok(posterior) }
    }

    /// As `marginal`, of all the quantities together.
    pub fn joint(&self) -> Result<PosteriorRef> {
        let posterior = self.inference.clone()?.joint;
        if self.is_of_prior() { self.question.joint_prior.clone().ok_or_else(improper_prior) } else { Ok(posterior) }
    }
}

/// Work that is awaited directly stays in the first core even where it can never start. Behind a pointer, it does not.
fn apart<'a>(work: impl Future<Output = Study> + 'a) -> std::pin::Pin<Box<dyn Future<Output = Study> + 'a>> {
    Box::pin(work)
}

/// The keys that a `Question` depends on.
fn keys_of_question(scenario: &Scenario) -> Vec<&'static Key> {
    let definition = scenario.definition;
    let mut settled: Vec<&Key> = definition.priors.iter().map(|slot| slot.key).collect();
    settled.extend([definition.parameter, definition.labels, definition.predictor].into_iter().flatten());
    settled.extend(keys::NAMING);
    settled.push(&keys::MEASURE);
    settled.extend(definition.nouns.iter().map(|slot| slot.key));
    settled.extend(definition.constants);
    settled.extend(&definition.future[1..]);
    if scenario.model.is_slow() {
        settled.push(&keys::SEED);
    }
    settled
}

fn question_of(scenario: &Scenario, accuracy: Accuracy) -> Result<Rc<Question>> {
    let stated = scenario.slots().into_iter().zip(&scenario.in_slots);
    let priors = stated.map(|(slot, prior)| ResolvedPrior::new(slot, prior)).collect::<Result<_>>()?;
    Ok(Question::new(&scenario.model, priors, scenario.focus, &scenario.words, accuracy))
}

fn improper_prior() -> crate::Error {
    keys::OF.error(
        "This prior is improper, or too wild to integrate, so it has no summary and predicts nothing. Choose another.",
    )
}
