//! One observation at a time: each posterior is the next prior.

use super::mark_truth;
use crate::figure::{Figure, Mark, Panel, Role};
use crate::infer::{Inference, Sequence};
use crate::key::Edit;
use crate::model::Dataset;
use crate::scenario::{Stream, keys};
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel, titled};
use crate::view::{Context, plot, window};

pub fn figure(context: &Context, earlier: &[Inference]) -> Figure {
    let Context { analysis, scenario, inference: now, .. } = *context;
    let Some((sequence, step)) = analysis.data.sequence.clone() else { return Figure::default() };
    let (posterior, level) = (&now.posterior.dist, scenario.level());
    let fit = window::of_parameter(scenario, now);
    let fit = analysis.shown_truth().map_or(fit, |truth| fit.including(truth));
    let dists: Vec<_> = [now].into_iter().chain(earlier.first()).map(|it| it.posterior.dist.clone()).collect();
    let mut panel = parameter_panel(context, fit, &dists).headed(data_heading(analysis));

    let (role, name) = if step == 0 { (Role::Prior, "Prior") } else { (Role::Posterior, "Posterior") };
    let points = plot::named_curve(&mut panel, posterior, role, &titled(name, &now.posterior));
    let interval = posterior.equal_tailed(level);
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

    let shown =
        |inference: &Inference| inference.posterior.dist.shown_centre(inference.centre(), posterior.spread() / 10.0);
    let (symbol, words) = (&now.quantity().symbol, &*scenario.words);
    let last = earlier.first().filter(|last| (last.model.data().size() - sequence.size_after(step - 1)).abs() < 0.5);
    // Columns that are counted apart share no rows.
    let has_one_sample = now.joint.fit().is_none_or(|fit| fit.graph.program.has_one_sample());
    let last = if has_one_sample { last } else { None };
    let sentence = match (sequence.arrival(step), last) {
        (None, _) => format!(
            "Before any data, {symbol} is about {}, and lies in {} with probability {}.",
            shown(now),
            posterior.shown_interval(interval),
            write::given_percent(scenario.level())
        ),
        (_, None) => format!("The data so far put {symbol} at about {}.", shown(now)),
        (Some((row, new)), Some(last)) => {
            let (number, place) = (write::given(sequence.size_after(step)), now.model.row_in_words(row));
            let value = now.model.observation_in_words(new.total, words);
            let news = match (new.size, now.model.data().rows.len()) {
                (1.0, _) if value.is_empty() => {
                    format!("{} {number}{place}", write::capitalised(&words.observation.one))
                }
                (size, _) if value.is_empty() => {
                    format!("The latest step, {}{place},", now.model.size_in_words(size, words))
                }
                (1.0, _) => {
                    let noun = if words.observation.is_given {
                        write::capitalised(&words.observation.one)
                    } else {
                        "Number".into()
                    };
                    format!("{noun} {number}{place}: {value}. That")
                }
                (_, 1) => format!("The latest step, {},", now.model.with_data(&new.into()).data_in_words(words)),
                (size, _) => format!("The latest step, {}{place},", now.model.size_in_words(size, words)),
            };
            match [shown(last), shown(now)] {
                [before, after] if before == after => format!("{news} leaves the estimate of {symbol} at {after}."),
                [before, after] => format!("{news} moves the estimate of {symbol} from {before} to {after}."),
            }
        }
    };
    let mut figure = Figure::saying(sentence).with_panels(vec![panel]);
    figure.guide.adoption =
        adoption(context, &sequence, step).map(|edits| edits.into_iter().map(Edit::named).collect());
    figure
}

/// The posterior becomes the prior, and only the unseen data remain, so that none is counted twice.
fn adoption(context: &Context, sequence: &Sequence, step: usize) -> Option<Vec<Edit>> {
    let (scenario, model) = (context.scenario, &context.inference.model);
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
