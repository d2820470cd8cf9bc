//! Views: each turns an analysis into a `Figure`. None knows a model, starts any work or draws.

mod check;
mod compare;
mod compute;
mod contours;
mod decide;
pub mod guide;
mod handles;
mod hypotheses;
mod learn;
mod parameter;
mod pictures;
pub mod plot;
mod predict;
pub mod speech;
mod things;
mod update;
pub mod window;
mod working;

use crate::analysis::{Analysis, Study};
use crate::figure::{Axes, Figure};
use crate::infer::Inference;
use crate::parts;
use crate::scenario::{Mode, Scenario, keys};

#[derive(Clone, Copy)]
struct Context<'a> {
    analysis: &'a Analysis,
    scenario: &'a Scenario,
    inference: &'a Inference,
    axes: &'a Axes,
}

impl<'a> Context<'a> {
    /// For a figure whose axes follow a drag at once.
    fn with_own_axes(&self, axes: &'a Axes) -> Self {
        Self { axes, ..*self }
    }
}

/// `axes` are as the last figure had them, and are left as this one does.
pub fn view(analysis: &Analysis, study: &Study, axes: &Axes) -> Figure {
    let (scenario, mode) = (&analysis.scenario, analysis.scenario.mode());
    let mut figure = match (study, &analysis.inference) {
        (_, Ok(inference))
            if matches!(mode, Mode::Point | Mode::Factor) && scenario.has_prior_only_for_estimation() =>
        {
            decide::untested::figure(&Context { analysis, scenario, inference, axes })
        }
        (Study::Survey(survey), _) if mode == Mode::Factor => learn::factor::figure(analysis, axes, survey),
        (Study::Survey(survey), _) => learn::trace::figure(analysis, axes, survey),
        (_, Err(_))
            if analysis.data.is_incomplete() && analysis.question.joint_prior.is_some() && scenario.model.is_slow() =>
        {
            Figure::saying("So few data leave the posterior too wild for the sampler to be trusted. Let more be seen.")
        }
        (_, Err(_)) if analysis.data.is_incomplete() => {
            Figure::saying("This prior needs more data before there is a posterior. Let more be seen.")
        }
        (_, Err(error)) => Figure::failed(error.clone()),
        (_, Ok(inference)) => {
            let context = Context { analysis, scenario, inference, axes };
            let mut figure = of_inference(&context, study);
            if parts::HAS_REST {
                pictures::apply(&context, &mut figure);
            }
            if mode == Mode::Update
                && let Some(own) = update::sentence::of_example(&context, &figure)
            {
                figure.sentence = own;
            }
            if inference.is_provisional() && !scenario.is_unrevealed() {
                figure.sentence.insert_str(0, "Provisional. ");
            }
            let is_of_data = matches!(study, Study::Prediction(_) | Study::Check(_) | Study::Models(_));
            let unreached = inference.model.unreached_in_words(scenario.focus, &inference.quantity().symbol);
            if !is_of_data && let Some(warning) = unreached {
                figure.sentence = format!("{} {warning}", figure.sentence);
            }
            if parts::HAS_REST
                && !is_of_data
                && let Some(swap) = inference.joint.fit().and_then(|fit| fit.swap_in_words())
            {
                figure.sentence = format!("{} {swap}", figure.sentence);
            }
            figure
        }
    };
    if figure.failure.is_none() {
        let apologies = scenario.unhonoured().into_iter().map(|request| request.message + " ");
        figure.sentence.insert_str(0, &apologies.collect::<String>());
    }
    (figure.title, figure.note) = (scenario.title(), scenario.text_of(&keys::NOTE));
    figure.stock_symbol = scenario.model.quantities().swap_remove(scenario.focus).symbol;
    figure.facts = guide::facts(analysis);
    guide::complete(analysis, &mut figure.guide);
    figure
}

fn of_inference(context: &Context, study: &Study) -> Figure {
    if let Some(table) = context.inference.model.hypotheses() {
        return hypotheses::figure(context, &table);
    }
    match (context.scenario.mode(), study) {
        (_, Study::Unavailable(why)) => Figure::saying(why),
        (Mode::Sizes | Mode::Normal, _) if !context.inference.model.has_data() => {
            Figure::saying("Add some data first: their mean is held fixed as n grows.")
        }
        (Mode::Frequentist | Mode::Repeated | Mode::Sampling, _) if !context.inference.model.has_data() => {
            Figure::saying("A frequentist has nothing to say without data. Add some.")
        }
        (Mode::Check, Study::Prediction(prediction)) => {
            let figure = predict::figure(context, prediction);
            let need = "A model check needs from 2 to 5000 values, one by one, so this is the prediction.";
            Figure { sentence: format!("{need} {}", figure.sentence), ..figure }
        }
        (_, Study::Prediction(prediction)) => predict::figure(context, prediction),
        (_, Study::Check(check)) if parts::HAS_REST => check::figure(context, check),
        (_, Study::Earlier(earlier)) => learn::steps::figure(context, earlier),
        (_, Study::Sizes(sizes)) => learn::sizes::figure(context, sizes),
        (_, Study::Distances(curve)) => learn::normal::figure(context, curve),
        (_, Study::Nuts(drawn)) if parts::HAS_REST => compute::nuts::figure(context, &**drawn),
        // While it runs, the inference itself has the draws so far.
        (Mode::Nuts, _) if parts::HAS_REST => compute::nuts::figure(context, &*context.inference.joint),
        (_, Study::TrialRuns(runs)) if parts::HAS_REST => learn::trial::figure(context, runs),
        (_, Study::Elimination(elimination)) => update::elimination::figure(context, elimination),
        (Mode::Product, _) => update::rule::product(context),
        (Mode::Panels, _) => update::rule::four_steps(context),
        (_, Study::Sampling(sampling)) => compare::sampling::figure(context, sampling),
        (Mode::Estimate, _) => decide::estimate::figure(context),
        (Mode::Range, _) => decide::hypotheses::range(context),
        (_, Study::Weighing(weighing)) if parts::HAS_REST => decide::widths::figure(context, weighing),
        (Mode::Point, _) => decide::hypotheses::point(context, None),
        (_, Study::Models(contest)) if parts::HAS_REST => compare::models::figure(context, contest),
        (_, Study::Priors(contenders, failures)) => compare::priors::figure(context, contenders, failures),
        (Mode::Frequentist, _) => compare::frequentist::figure(context),
        (_, Study::Repeats(repeats)) => compare::repeated::figure(context, repeats),
        (Mode::Grid, Study::Reference(reference)) => compute::simple::grid(context, reference),
        (Mode::Quadrature, Study::Reference(reference)) => compute::simple::quadrature(context, reference),
        (_, Study::Reference(reference)) => compute::simple::laplace(context, reference),
        (_, Study::MonteCarlo(reference, draws)) => compute::simple::monte_carlo(context, reference, draws),
        (_, Study::Chains(run)) => compute::chains::figure(context, run),
        (_, Study::Methods(reference, comparison)) => compute::comparison::figure(context, reference, comparison),
        (_, Study::Histogram(histogram)) => update::figure(context, Some(histogram)),
        (
            _,
            Study::None
            | Study::Survey(_)
            | Study::Check(_)
            | Study::TrialRuns(_)
            | Study::Nuts(_)
            | Study::Models(_)
            | Study::Weighing(_),
        ) => update::figure(context, None),
    }
}
