//! A hundred experiments, and how often their intervals hold the truth.

use crate::analysis::Repeats;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Point, Role, Scale, Shape};
use crate::infer::Experiment;
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::Context;
use crate::view::parameter::quantity_axis;

pub fn figure(context: &Context, repeats: &Repeats) -> Figure {
    let (level, model, quantity) = (context.scenario.level(), &context.inference.model, context.inference.quantity());
    let label = keys::PROCEDURE.label_of(repeats.procedure);
    let heading =
        format!("{label} intervals from {} each", model.size_in_words(model.data().size(), &context.scenario.words));
    let truth = repeats.truth.map(|truth| format!("{} = {}", quantity.symbol, write::brief(truth, 6)));
    let (hits, count) = (repeats.experiments.iter().filter(|it| it.hits()).count(), repeats.experiments.len());
    let mut figure = Figure::saying(format!(
        "{hits} of {count} intervals caught the truth, {}; the promise is {}.",
        truth.unwrap_or("each drawn from the prior".into()),
        write::given_percent(level)
    ));
    let without = repeats.experiments.iter().filter(|it| it.interval.is_none()).count();
    if without > 0 {
        figure.sentence += &format!(" In {without}, the data gave no interval.");
    }
    if repeats.experiments.iter().any(|experiment| experiment.is_approximate) {
        figure.sentence += " For speed, each posterior is approximate, by Laplace’s method or a short run, so intervals may be a little narrow.";
    }
    figure.panels.push(intervals(context, &repeats.experiments, repeats.truth).headed(heading));
    figure.record(label, "share that caught the truth", hits as f64 / count as f64);
    figure.record(label, "exact coverage", repeats.coverage);
    if let Some(curve) = &repeats.coverage_curve {
        let lowest = Interval::spanning(curve.iter().map(|point| point.1)).low.min(level - 0.05).max(level / 2.0);
        let heights = Interval::new(lowest.min(repeats.coverage.unwrap_or(1.0)) - 0.02, 1.0);
        let mut panel =
            Panel::new(Axis::new(format!("True {}", quantity.symbol), quantity.range), Axis::new("Coverage", heights));
        panel.add(panel.level(Role::Contrast, level));
        panel.add(Mark::line(Role::Posterior, curve.clone()).thin());
        if let Some((truth, exact)) = repeats.truth.zip(repeats.coverage) {
            panel.add(Mark::dot(Role::Ink, (truth, exact)).labelled(write::percent(exact)));
            figure.sentence += &format!(" In the long run, {} do.", write::percent(exact));
        }
        figure.panels.push(panel.headed("Exact coverage").placed(Place::Aside));
    }
    figure
}

fn intervals(context: &Context, done: &[Experiment], fixed: Option<f64>) -> Panel {
    let parameter = context.inference.quantity();
    let ends = done.iter().flat_map(|it| it.interval).flat_map(|interval| [interval.low, interval.high]);
    let heights = Interval::spanning(ends.chain(done.iter().map(|it| it.truth)).chain(fixed)).padded(0.07);
    let x = Axis::new("Experiment", Interval::new(0.0, done.len() as f64 + 1.0)).scaled(Scale::Whole);
    let mut panel = Panel::new(x, quantity_axis(parameter, context.axes.steady("experiments", heights)));
    let numbered = || done.iter().enumerate().map(|(index, it)| (index as f64 + 1.0, it));
    let segments = |hits: bool| -> Vec<[Point; 2]> {
        numbered()
            .filter(|it| it.1.hits() == hits)
            .filter_map(|(x, it)| Some([(x, it.interval?.low), (x, it.interval?.high)]))
            .collect()
    };
    panel.add(Mark::new(Role::Muted, Shape::Segments(segments(true))).thin().faded(0.7).exported_as("Caught"));
    let misses = segments(false);
    // Rings mark the misses without colour, and show intervals of no width.
    let rings = Mark::new(
        Role::Fault,
        Shape::Rings(misses.iter().map(|[low, high]| (low.0, low.1.midpoint(high.1))).collect()),
    );
    panel
        .marks
        .extend([Mark::new(Role::Fault, Shape::Segments(misses)).exported_as("Missed"), rings.labelled("Missed")]);
    panel.add(match fixed {
        Some(truth) => panel.level(Role::Ink, truth),
        None => Mark::new(Role::Ink, Shape::Dots(numbered().map(|(x, it)| (x, it.truth)).collect())).thin(),
    });
    panel
}
