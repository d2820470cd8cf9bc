//! One observation at a time: each posterior is the next prior.

use super::mark_truth;
use crate::figure::{Figure, Mark, Panel, Role};
use crate::infer::{Inference, Sequence};
use crate::key::Edit;
use crate::math::Interval;
use crate::model::{Dataset, SufficientStats};
use crate::scenario::{Stream, keys};
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel, titled};
use crate::view::speech::Speech;
use crate::view::{Context, plot, things, window};

/// `earlier` has the inferences before this step, the latest first.
pub fn figure(context: &Context, earlier: &[Inference]) -> Figure {
    let Context { analysis, scenario, inference: now, .. } = *context;
    let Some((sequence, step)) = analysis.data.sequence.clone() else { return Figure::default() };
    let posterior = &now.posterior.dist;
    let fit = window::of_parameter(scenario, now);
    let fit = analysis.shown_truth().map_or(fit, |truth| fit.including(truth));
    let dists: Vec<_> =
        [now].into_iter().chain(earlier.first()).map(|inference| inference.posterior.dist.clone()).collect();
    let mut panel = parameter_panel(context, fit, &dists).headed(data_heading(analysis));

    let role = if step == 0 { Role::Prior } else { Role::Posterior };
    let name = if step == 0 { "Prior" } else { "Posterior" };
    let points = plot::named_curve(&mut panel, posterior, role, &titled(context, name, &now.posterior));
    let interval = posterior.equal_tailed(scenario.level());
    plot::shade(&mut panel, &**posterior, &points, interval, role);
    plot::call_out(&mut panel, &**posterior, interval, role);
    if let Some(last) = earlier.first() {
        plot::named_curve(&mut panel, &last.posterior.dist, Role::Prior, "Before this step");
    }
    for (age, older) in earlier.iter().enumerate().skip(1) {
        let faded = Mark::line(Role::Muted, plot::density_points(&panel, &*older.posterior.dist));
        panel.add(faded.thin().faded(0.3 * 0.88_f64.powi(age as i32 - 1)));
    }
    mark_truth(analysis, &mut panel, Panel::upright);

    let sentence = sentence(context, &sequence, step, earlier.first(), interval);
    let mut panels = things::panels(context, &panel);
    panels.insert(0, panel);
    let mut figure = Figure::saying(sentence).with_panels(panels);
    figure.guide.adoption =
        adoption(context, &sequence, step).map(|edits| edits.into_iter().map(Edit::named).collect());
    figure
}

fn sentence(
    context: &Context,
    sequence: &Sequence,
    step: usize,
    last: Option<&Inference>,
    interval: Interval,
) -> String {
    let now = context.inference;
    let speech = Speech::about(now.quantity(), interval);
    let it = speech.noun();
    let Some((row, new)) = sequence.arrival(step) else {
        let level = write::given_percent(context.scenario.level());
        return format!("Before any data, we are {level} sure that {it} lies {}.", speech.between(interval));
    };
    let is_one_step_back = |last: &Inference| (last.model.data().size() - sequence.size_after(step - 1)).abs() < 0.5;
    // Columns that are counted apart share no rows.
    let before = match last {
        Some(last) if now.model.has_one_sample() && is_one_step_back(last) => last.centre(),
        _ => return format!("The data so far put {it} at about {}.", speech.value(now.centre())),
    };
    let speech = speech.telling(before, now.centre());
    let [before, after] = [before, now.centre()].map(|centre| speech.value(centre));
    let news = arrival_in_words(context, row, new, sequence.size_after(step));
    if before == after {
        format!("{news} leaves our estimate of {it} at {after}.")
    } else {
        format!("{news} moves our estimate of {it} from {before} to {after}.")
    }
}

/// The new data, as the subject of a sentence.
fn arrival_in_words(context: &Context, row: usize, new: SufficientStats, size_so_far: f64) -> String {
    let model = &context.inference.model;
    let words = &*context.scenario.words;
    let place = model.row_in_words(row);
    let value = model.observation_in_words(new.total, words);
    if new.size == 1.0 {
        let number = write::given(size_so_far);
        let noun = write::capitalised(&words.observation.one);
        if value.is_empty() {
            format!("{noun} {number}{place}")
        } else if words.observation.is_given {
            format!("{noun} {number}{place}: {value}. That")
        } else {
            format!("Number {number}{place}: {value}. That")
        }
    } else if !value.is_empty() && model.data().rows.len() == 1 {
        format!("The latest step, {},", model.with_data(&new.into()).data_in_words(words))
    } else {
        format!("The latest step, {}{place},", model.size_in_words(new.size, words))
    }
}

/// The posterior becomes the prior, and only the unseen data remain, so that none is counted twice.
fn adoption(context: &Context, sequence: &Sequence, step: usize) -> Option<Vec<Edit>> {
    let scenario = context.scenario;
    let model = &context.inference.model;
    let priors = scenario.slots().into_iter().zip(context.inference.as_priors()?);
    let mut edits: Vec<Edit> = priors.map(|(slot, prior)| slot.key.set(prior)).chain([keys::STEP.set(0.0)]).collect();
    if scenario.is_simulated() {
        edits.push(keys::DATA_SEED.set((scenario.seed(Stream::Order) + 1.0) % 1e15));
    } else if let Some((key, values)) = scenario.definition.values_key().zip(scenario.values()) {
        edits.push(key.set(values[step..].to_vec()));
    } else {
        let rest =
            scenario.model.data().rows.into_iter().zip(sequence.after(step).rows).map(|(all, seen)| all.minus(seen));
        edits.extend(model.with_data(&Dataset { rows: rest.collect() }).edits());
    }
    Some(edits)
}
