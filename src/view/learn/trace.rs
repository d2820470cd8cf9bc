//! The estimate and its interval against n, with the data's weight and the interval's width.

use super::Sequence;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Point, Role};
use crate::infer::Inference;
use crate::math::Interval;
use crate::text::write;
use crate::view::{Context, plot, window};

#[derive(Clone, Copy)]
struct State {
    centre: f64,
    interval: Interval,
    mle: Option<f64>,
    weight: Option<f64>,
}

pub fn figure(context: &Context, sequence: &Sequence) -> Figure {
    let level = context.scenario.level();
    let measure = |inference: &Inference| State {
        centre: inference.posterior.dist.centre(),
        interval: inference.posterior.dist.equal_tailed(level),
        mle: inference.single().and_then(|model| model.estimate()).map(|estimate| estimate.value),
        weight: inference.weights.map(|weights| weights.data),
    };
    if sequence.path.steps() == 0 {
        return Figure::saying("Add some data, or simulate them.");
    }
    let survey = sequence.survey(context, ("trace", 0.0), &measure);
    let now = sequence.inference_at(context, sequence.step);
    let current = now.as_ref().filter(|_| sequence.step > 0).map(|now| (sequence.step, measure(now)));
    let so_far = survey.iter().copied().filter(|state| state.0 < sequence.step).chain(current);
    let so_far: Vec<(f64, State)> = so_far.map(|(step, state)| (sequence.place(step), state)).collect();
    let series = |value: fn(&State) -> Option<f64>| -> Vec<Point> {
        so_far.iter().filter_map(|(x, state)| Some((*x, value(state).filter(|value| value.is_finite())?))).collect()
    };

    let parameter = context.inference.model.parameter();
    let ends = survey.iter().flat_map(|(_, state)| [state.interval.low, state.interval.high]);
    let heights = window::framed(Interval::spanning(ends.chain(sequence.truth)), parameter.range);
    let mut main =
        plot::against_size(sequence.sizes(), Axis::new(parameter.label(), context.axes.steady("trace", heights)));
    main.heading = now.as_ref().map_or(String::new(), |now| sequence.heading(now));
    main.add(plot::band(Role::Posterior, &so_far.iter().map(|(x, state)| (*x, state.interval)).collect::<Vec<_>>()));
    main.add(Mark::line(Role::Posterior, series(|state| Some(state.centre))).bold().labelled("Estimate"));
    main.add(Mark::line(Role::Likelihood, series(|state| state.mle)).labelled("MLE"));
    main.marks.extend(so_far.last().map(|(x, state)| Mark::dot(Role::Posterior, (*x, state.centre))));
    sequence.mark_truth(&mut main, |panel, role, y| panel.level(role, y));
    let mut panels = vec![main];

    let widths = survey.iter().map(|(_, state)| state.interval.width().log10());
    let y = Axis::new("Width", context.axes.steady("width", Interval::spanning(widths).padded(0.15)));
    let mut width = aside(sequence, y.scaled(crate::figure::Scale::Log), "Width of the interval");
    if let Some((step, state)) = survey.last().filter(|last| last.1.interval.width() > 0.0) {
        let slope = |x: f64| (x, state.interval.width().log10() + (sequence.place(*step) - x) / 2.0);
        width.add(
            Mark::line(Role::Contrast, vec![slope(width.x.range.low), slope(width.x.range.high)]).labelled("1/√n"),
        );
    }
    width.add(Mark::line(Role::Posterior, series(|state| Some(state.interval.width().log10()))));
    panels.push(width);
    if context.inference.weights.is_some() {
        let mut weight = aside(sequence, Axis::new("Weight", Interval::UNIT), "Weight of the data");
        weight.add(Mark::line(Role::Likelihood, series(|state| state.weight)));
        panels.push(weight);
    }

    let sentence = current.map_or("Press Step or Play to let the data arrive.".into(), |(step, state)| {
        let weight = state
            .weight
            .map_or(String::new(), |weight| format!(", and the data have {} of the weight", write::percent(weight)));
        let (size, level) = (write::given(sequence.path.after(step).size), write::given_percent(level));
        format!(
            "At n = {size}, the {level} interval for {} is {}{weight}.",
            parameter.symbol,
            write::interval(state.interval)
        )
    });
    Figure::saying(sentence).with_panels(panels)
}

fn aside(sequence: &Sequence, y: Axis, heading: &str) -> Panel {
    plot::against_size(sequence.sizes(), y).headed(heading).placed(Place::Aside)
}
