//! The estimate and its interval against n, with the data's weight and the interval's width.

use super::{NO_DATA, along, mark_truth, place, sequence, so_far};
use crate::analysis::{Analysis, Milestone, Survey};
use crate::figure::{Axes, Axis, Figure, Mark, Panel, Place, Point, Role, Scale};
use crate::infer::Sequence;
use crate::math::Interval;
use crate::text::write;
use crate::view::parameter::{at_size, data_heading, quantity_axis};
use crate::view::{plot, window};

pub fn figure(analysis: &Analysis, axes: &Axes, survey: &Survey) -> Figure {
    let Some((sequence, step)) = sequence(analysis) else { return Figure::saying(NO_DATA) };
    let (level, parameter, milestones) = (analysis.scenario.level(), &analysis.question.quantity, &survey.milestones);
    if let (Err(error), true) = (&analysis.inference, milestones.is_empty()) {
        return Figure::failed(error.clone());
    }
    let so_far: Vec<(f64, Milestone)> =
        so_far(analysis, survey, step).into_iter().map(|state| (place(sequence, state.step), state)).collect();
    let series = |value: fn(&Milestone) -> Option<f64>| -> Vec<Point> {
        so_far.iter().filter_map(|(x, state)| Some((*x, value(state).filter(|value| value.is_finite())?))).collect()
    };

    let ends = milestones.iter().flat_map(|state| [state.interval.low, state.interval.high]);
    let heights = window::framed(Interval::spanning(ends.chain(analysis.shown_truth())), parameter.range);
    let mut main =
        along(sequence, quantity_axis(parameter, axes.steady("trace", heights))).headed(data_heading(analysis));
    main.add(plot::band(Role::Posterior, &so_far.iter().map(|(x, state)| (*x, state.interval)).collect::<Vec<_>>()));
    main.add(Mark::line(Role::Posterior, series(|state| Some(state.centre))).bold().labelled("Estimate"));
    if analysis.inference.as_ref().map_or(true, |now| now.why_no_estimate().is_none()) {
        main.add(Mark::line(Role::Likelihood, series(|state| state.mle)).labelled("MLE"));
    }
    main.marks.extend(so_far.last().map(|(x, state)| Mark::dot(Role::Posterior, (*x, state.centre))));
    mark_truth(analysis, &mut main, Panel::level);
    let mut panels = vec![main];

    let widths = milestones.iter().map(|state| state.interval.width().log10());
    let y = Axis::new("Width", axes.steady("width", Interval::spanning(widths).padded(0.15)));
    let mut width = aside(sequence, y.scaled(Scale::Log), "Width of the interval");
    if let Some(state) = milestones.last().filter(|last| last.interval.width() > 0.0) {
        let slope = |x: f64| (x, state.interval.width().log10() + (place(sequence, state.step) - x) / 2.0);
        width.add(
            Mark::line(Role::Contrast, vec![slope(width.x.range.low), slope(width.x.range.high)]).labelled("1/√n"),
        );
    }
    width.add(Mark::line(Role::Posterior, series(|state| Some(state.interval.width().log10()))));
    panels.push(width);
    if milestones.iter().any(|state| state.weight.is_some()) {
        let mut weight = aside(sequence, Axis::new("Weight", Interval::UNIT), "Weight of the data");
        weight.add(Mark::line(Role::Likelihood, series(|state| state.weight)));
        panels.push(weight);
    }

    let current = so_far.last().map(|it| it.1).filter(|state| state.step == step);
    let sentence = current.map_or("Press Step or Play to let the data arrive.".into(), |state| {
        let weight = state
            .weight
            .map_or(String::new(), |weight| format!(", and the data have {} of the weight", write::percent(weight)));
        let (size, level) = (at_size(analysis, sequence.size_after(step)), write::given_percent(level));
        let interval = analysis
            .inference
            .as_ref()
            .map_or_else(|_| write::interval(state.interval), |now| now.posterior.dist.shown_interval(state.interval));
        format!("{size}, the {level} interval for {} is {interval}{weight}.", parameter.symbol)
    });
    Figure::saying(sentence).with_panels(panels)
}

fn aside(sequence: &Sequence, y: Axis, heading: &str) -> Panel {
    along(sequence, y).headed(heading).placed(Place::Aside)
}
