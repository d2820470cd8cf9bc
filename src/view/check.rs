//! Predict, turned on the data themselves: could the model have produced them?

use super::parameter::data_heading;
use super::{Context, plot, window};
use crate::analysis::Check;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Role, Scale, Shape, Side};
use crate::infer::Statistic;
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;

pub fn figure(context: &Context, check: &Check) -> Figure {
    let (Check { statistic, replicates, .. }, seen) = (check, check.observed);
    if replicates.statistics.is_empty() {
        return Figure::saying("The model gives no data at these values of its unknowns.");
    }
    let values = context.analysis.data.seen().unwrap_or_default();
    let source = context.scenario.option(&keys::OF);
    let noun = match statistic {
        Statistic::Smallest => "smallest value",
        Statistic::Largest => "largest value",
        Statistic::Spread => "standard deviation",
        Statistic::Switches => "number of switches",
    };
    let noun = match context.inference.model.as_text().and_then(|it| it.checked()) {
        Some(column) => format!("{noun} of {column}"),
        None => noun.to_owned(),
    };
    let all = Interval::spanning(replicates.statistics.iter().copied().chain([seen]));
    let whole = check.is_whole && all.width() < 60.0;
    let (bins, fit) = if whole {
        (all.width() as usize + 3, Interval::around(all.middle(), all.width() / 2.0 + 1.5))
    } else {
        (40, Axis::drawable(all).padded(0.06))
    };
    let bars = plot::histogram(fit, &mut replicates.statistics.iter().copied(), bins, Role::Predictive);
    let x = Axis::new(format!("{} in a data set", write::capitalised(&noun)), fit).scaled(if whole {
        Scale::Whole
    } else {
        Scale::Linear
    });
    let mut main = Panel::new(x, Axis::new("Density", window::heights(0.0, bars.points().iter().map(|top| top.1))))
        .headed(data_heading(context.analysis));
    main.add(bars.labelled(format!("Replicated from the {source}")));
    main.add(
        main.upright(Role::Likelihood, seen)
            .solid()
            .bold()
            .labelled_on(Side::Right, format!("Observed {}", write::brief(seen, 4))),
    );

    let sets = || [values].into_iter().chain(replicates.examples.iter().map(Vec::as_slice));
    let x = Axis::new("Value", Axis::drawable(Interval::spanning(sets().flatten().copied())).padded(0.05));
    let mut rows = Panel::new(x, Axis::hidden(Interval::new(-5.6, 1.0)))
        .headed("The data, and five replicates")
        .placed(Place::Aside);
    for (row, set) in sets().enumerate() {
        // Every value that is extreme, and a fair share of the rest.
        let ends = Interval::spanning(set.iter().copied());
        let ticks = set
            .iter()
            .copied()
            .step_by(set.len() / 100 + 1)
            .chain([ends.low, ends.high])
            .map(|x| [-0.3, 0.3].map(|up| (x, up - row as f64)));
        rows.add(
            Mark::new(if row == 0 { Role::Likelihood } else { Role::Predictive }, Shape::Segments(ticks.collect()))
                .thin()
                .solid(),
        );
    }

    let [below, above] = [-1.0, 1.0]
        .map(|side| replicates.statistics.iter().filter(|&&other| side * (other - seen) >= -1e-9 * seen.abs()).count());
    let (count, way) = if below <= above { (below, "low") } else { (above, "high") };
    let verdict = match 100 * count / replicates.statistics.len().max(1) {
        0 => "The model does not explain this.",
        1..5 => "That is unusual under the model.",
        _ => "The model can explain this.",
    };
    let sentence = format!(
        "{count} of {} data sets from the {source} have a {noun} as {way} as the real one. {verdict}",
        replicates.statistics.len()
    );
    let mut figure = Figure::saying(sentence);
    figure.record("Model check", &format!("observed {noun}"), seen);
    figure.record(
        "Model check",
        &format!("share of replicates as {way}"),
        count as f64 / replicates.statistics.len() as f64,
    );
    figure.with_panels([main].into_iter().chain((*statistic != Statistic::Switches).then_some(rows)).collect())
}
