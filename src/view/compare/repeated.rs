//! A hundred experiments, and how often their intervals hold the truth.

use crate::analysis::Repeats;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Point, Role, Scale, Shape};
use crate::infer::Experiment;
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::{spoken, write};
use crate::view::Context;
use crate::view::parameter::quantity_axis;
use crate::view::speech::Speech;

pub fn figure(context: &Context, repeats: &Repeats) -> Figure {
    let model = &context.inference.model;
    let procedure = keys::PROCEDURE.label_of(repeats.procedure);
    let size = model.size_in_words(model.data().size(), &context.scenario.words);
    let hits = repeats.experiments.iter().filter(|experiment| experiment.hits()).count();

    let mut figure = Figure::saying(sentence(context, repeats, hits));
    let heading = format!("{procedure} intervals from {size} each");
    figure.panels.push(intervals(context, &repeats.experiments, repeats.truth).headed(heading));
    figure.record(procedure, "share that caught the truth", hits as f64 / repeats.experiments.len() as f64);
    figure.record(procedure, "exact coverage", repeats.coverage);
    if let Some(curve) = &repeats.coverage_curve {
        let mut panel = coverage(context, curve, repeats.coverage);
        if let Some((truth, exact)) = repeats.truth.zip(repeats.coverage) {
            panel.add(Mark::dot(Role::Ink, (truth, exact)).labelled(write::percent(exact)));
            figure.sentence += &format!(" In the long run, {} do.", spoken::percent(exact, 0.001));
        }
        figure.panels.push(panel.headed("Exact coverage").placed(Place::Aside));
    }
    figure
}

fn sentence(context: &Context, repeats: &Repeats, hits: usize) -> String {
    let count = repeats.experiments.len();
    let level = write::given_percent(context.scenario.level());
    let truth = match repeats.truth {
        Some(truth) => Speech::of(context.inference).given(write::round_significant(truth, 6)),
        None => "which was drawn from the prior each time".into(),
    };
    let mut sentence =
        format!("{hits} of {count} intervals caught the truth, {truth}. They promise to catch it {level} of the time.");
    let without = repeats.experiments.iter().filter(|experiment| experiment.interval.is_none()).count();
    if without > 0 {
        sentence += &format!(" In {without}, the data gave no interval.");
    }
    if repeats.experiments.iter().any(|experiment| experiment.is_approximate) {
        sentence += " For speed, each posterior is approximate, by Laplace’s method or a short run, so intervals may be a little narrow.";
    }
    sentence
}

/// The exact coverage against the true value, with a line at the level that was promised.
fn coverage(context: &Context, curve: &[Point], at_truth: Option<f64>) -> Panel {
    let quantity = context.inference.quantity();
    let level = context.scenario.level();
    // A dip to under half the level is cut off, unless the truth lies in it.
    let lowest = Interval::spanning(curve.iter().map(|&(_, coverage)| coverage)).low.min(level - 0.05).max(level / 2.0);
    let heights = Interval::new(lowest.min(at_truth.unwrap_or(1.0)) - 0.02, 1.0);
    let x = Axis::new(format!("True {}", quantity.symbol), quantity.range);
    let mut panel = Panel::new(x, Axis::new("Coverage", heights));
    panel.add(panel.level(Role::Contrast, level));
    panel.add(Mark::line(Role::Posterior, curve.to_vec()).thin());
    panel
}

fn intervals(context: &Context, experiments: &[Experiment], fixed_truth: Option<f64>) -> Panel {
    let ends = experiments
        .iter()
        .filter_map(|experiment| experiment.interval)
        .flat_map(|interval| [interval.low, interval.high]);
    let truths = experiments.iter().map(|experiment| experiment.truth);
    let heights = Interval::spanning(ends.chain(truths.clone()).chain(fixed_truth)).padded(0.07);
    let x = Axis::new("Experiment", Interval::new(0.0, experiments.len() as f64 + 1.0)).scaled(Scale::Whole);
    let y = quantity_axis(context.inference.quantity(), context.axes.steady("experiments", heights));
    let mut panel = Panel::new(x, y);

    let mut caught = Vec::new();
    let mut missed = Vec::new();
    // Rings mark the misses without colour, and show intervals of no width.
    let mut rings = Vec::new();
    for (index, experiment) in experiments.iter().enumerate() {
        let Some(interval) = experiment.interval else { continue };
        let number = index as f64 + 1.0;
        let segment = [(number, interval.low), (number, interval.high)];
        if experiment.hits() {
            caught.push(segment);
        } else {
            missed.push(segment);
            rings.push((number, interval.low.midpoint(interval.high)));
        }
    }
    panel.add(Mark::new(Role::Muted, Shape::Segments(caught)).thin().faded(0.7).exported_as("Caught"));
    panel.marks.push(Mark::new(Role::Fault, Shape::Segments(missed)).exported_as("Missed"));
    panel.marks.push(Mark::new(Role::Fault, Shape::Rings(rings)).labelled("Missed"));
    panel.add(match fixed_truth {
        Some(truth) => panel.level(Role::Ink, truth),
        None => Mark::new(Role::Ink, Shape::Dots((1..).map(f64::from).zip(truths).collect())).thin(),
    });
    panel
}
