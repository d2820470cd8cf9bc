//! The estimate and its interval against n, with the data's weight and the interval's width.

use super::{NO_DATA, along, mark_truth, place, sequence, so_far};
use crate::analysis::{Analysis, Milestone, Survey};
use crate::figure::{Axes, Axis, Figure, Mark, Panel, Place, Point, Role, Scale};
use crate::infer::Sequence;
use crate::math::Interval;
use crate::text::{spoken, write};
use crate::view::parameter::{at_size, data_heading, quantity_axis};
use crate::view::speech::Speech;
use crate::view::{plot, window};

/// One summary of each milestone against the amount of data, wherever it is finite.
fn series(sequence: &Sequence, milestones: &[Milestone], summary: fn(&Milestone) -> Option<f64>) -> Vec<Point> {
    let point = |milestone: &Milestone| {
        let value = summary(milestone).filter(|value| value.is_finite())?;
        Some((place(sequence, milestone.step), value))
    };
    milestones.iter().filter_map(point).collect()
}

/// The axes fit the whole survey, and the lines go only as far as the present step.
pub fn figure(analysis: &Analysis, axes: &Axes, survey: &Survey) -> Figure {
    let Some((sequence, step)) = sequence(analysis) else { return Figure::saying(NO_DATA) };
    if let Err(error) = &analysis.inference
        && survey.milestones.is_empty()
    {
        return Figure::failed(error.clone());
    }
    let reached = so_far(analysis, survey, step);
    let mut panels =
        vec![estimate_panel(analysis, axes, sequence, survey, &reached), width_panel(axes, sequence, survey, &reached)];
    if survey.milestones.iter().any(|milestone| milestone.weight.is_some()) {
        let mut panel = aside(sequence, Axis::new("Weight", Interval::UNIT), "Weight of the data");
        panel.add(Mark::line(Role::Likelihood, series(sequence, &reached, |milestone| milestone.weight)));
        panels.push(panel);
    }
    let sentence = match reached.last() {
        Some(now) if now.step == step => in_words(analysis, now, sequence.size_after(step)),
        _ => "Press Step or Play to let the data arrive.".into(),
    };
    Figure::saying(sentence).with_panels(panels)
}

fn estimate_panel(
    analysis: &Analysis,
    axes: &Axes,
    sequence: &Sequence,
    survey: &Survey,
    reached: &[Milestone],
) -> Panel {
    let quantity = &analysis.question.quantity;
    let ends = survey.milestones.iter().flat_map(|milestone| [milestone.interval.low, milestone.interval.high]);
    let heights = window::framed(Interval::spanning(ends.chain(analysis.shown_truth())), quantity.range);
    let mut panel =
        along(sequence, quantity_axis(quantity, axes.steady("trace", heights))).headed(data_heading(analysis));
    let intervals: Vec<(f64, Interval)> =
        reached.iter().map(|milestone| (place(sequence, milestone.step), milestone.interval)).collect();
    panel.add(plot::band(Role::Posterior, &intervals));
    let centres = series(sequence, reached, |milestone| Some(milestone.centre));
    panel.add(Mark::line(Role::Posterior, centres).bold().labelled("Estimate"));
    let lacks_mle = analysis.inference.as_ref().is_ok_and(|now| now.why_no_estimate().is_some());
    if !lacks_mle {
        panel.add(Mark::line(Role::Likelihood, series(sequence, reached, |milestone| milestone.mle)).labelled("MLE"));
    }
    if let Some(last) = reached.last() {
        panel.add(Mark::dot(Role::Posterior, (place(sequence, last.step), last.centre)));
    }
    mark_truth(analysis, &mut panel, Panel::level);
    panel
}

fn width_panel(axes: &Axes, sequence: &Sequence, survey: &Survey, reached: &[Milestone]) -> Panel {
    let widths = survey.milestones.iter().map(|milestone| milestone.interval.width().log10());
    let y = Axis::new("Width", axes.steady("width", Interval::spanning(widths).padded(0.15)));
    let mut panel = aside(sequence, y.scaled(Scale::Log), "Width of the interval");
    if let Some(last) = survey.milestones.last().filter(|last| last.interval.width() > 0.0) {
        // In logs, 1/√n is a line of slope −1/2. This one passes through the last width.
        let point_at = |x: f64| (x, last.interval.width().log10() + (place(sequence, last.step) - x) / 2.0);
        let ends = vec![point_at(panel.x.range.low), point_at(panel.x.range.high)];
        panel.add(Mark::line(Role::Contrast, ends).labelled("1/√n"));
    }
    let widths = series(sequence, reached, |milestone| Some(milestone.interval.width().log10()));
    panel.add(Mark::line(Role::Posterior, widths));
    panel
}

fn in_words(analysis: &Analysis, now: &Milestone, size: f64) -> String {
    let at_size = at_size(analysis, size);
    let percent = write::given_percent(analysis.scenario.level());
    let speech = Speech::about(&analysis.question.quantity, now.interval);
    let sure =
        format!("{at_size}, we are {percent} sure that {} lies {}.", speech.noun(), speech.between(now.interval));
    match now.weight.map(spoken::share) {
        Some(weight) => format!("{sure} The data have {weight} of the say."),
        None => sure,
    }
}

fn aside(sequence: &Sequence, y: Axis, heading: &str) -> Panel {
    along(sequence, y).headed(heading).placed(Place::Aside)
}
