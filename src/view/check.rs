//! Predict, turned on the data themselves: could the model have produced them?

use super::parameter::data_heading;
use super::{Context, plot, window};
use crate::analysis::Check;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Role, Scale, Shape, Side, Table};
use crate::infer::{Comparison, Statistic};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;

/// A whole-number statistic has a bar for each value while it spans fewer than this.
const MOST_BARS: f64 = 60.0;

pub fn figure(context: &Context, check: &Check) -> Figure {
    let shown = &check.replicates.comparisons[check.shown];
    let mut figure = Figure::saying(format!("{} {}", finding(context, shown), verdict(context, check)));
    figure.panels.push(histogram(context, shown, check.is_counts));
    // Zeros and ones all fall on two ticks.
    if context.scenario.offers(&keys::STATISTIC, "smallest") {
        figure.panels.push(examples(context, check));
    }
    let mut table = Table::plain("Model check", &["", "In the data", "Replicates as extreme"]);
    for comparison in &check.replicates.comparisons {
        let noun = noun(context, &comparison.statistic);
        let extremes = comparison.extremes();
        let as_extreme = format!("{} of {}", extremes.count, comparison.replicated.len());
        table.row(&write::capitalised(&noun), &[write::brief(comparison.observed, 4), as_extreme]);
        figure.record("Model check", &format!("observed {noun}"), comparison.observed);
        let share = format!("share of replicates with a {noun} as {}", direction(comparison));
        figure.record("Model check", &share, comparison.tail());
    }
    figure.with_tables(vec![table])
}

fn noun(context: &Context, statistic: &Statistic) -> String {
    let noun = match statistic {
        Statistic::Smallest => "smallest value",
        Statistic::Largest => "largest value",
        Statistic::Spread => "standard deviation",
        Statistic::Mean => "mean",
        Statistic::Zeros => "number of zeros",
        Statistic::Outlier(_) => "largest error",
        Statistic::Pattern(_) => "pattern in the errors",
        Statistic::Switches => "number of switches",
    };
    let model = &context.inference.model;
    match model.design().predicted() {
        Some(outcome) if !model.has_one_sample() => format!("{noun} of {}", outcome.label),
        _ => noun.to_owned(),
    }
}

fn direction(comparison: &Comparison) -> &'static str {
    match comparison.statistic {
        Statistic::Pattern(_) => "strong",
        _ if comparison.extremes().is_high => "high",
        _ => "low",
    }
}

fn finding(context: &Context, comparison: &Comparison) -> String {
    let count = comparison.extremes().count;
    let total = comparison.replicated.len();
    let source = context.scenario.option(&keys::OF);
    let noun = noun(context, &comparison.statistic);
    let direction = direction(comparison);
    format!("{count} of {total} data sets from the {source} have a {noun} as {direction} as the real one.")
}

/// It is of the worst statistic, whichever is on show. Looking at k of them gives chance k tries, so the worst one's
/// tail is multiplied by k (Bonferroni).
fn verdict(context: &Context, check: &Check) -> String {
    let comparisons = &check.replicates.comparisons;
    let worst = &comparisons[check.worst];
    let noun = noun(context, &worst.statistic);
    let proviso =
        if worst.statistic == Statistic::Switches { ", if the values are in the order that they came in" } else { "" };
    let count = comparisons.len();
    match worst.tail() * count as f64 {
        ..0.01 => format!("The model does not explain the {noun}{proviso}."),
        ..0.05 => format!("The {noun} is unusual under the model{proviso}."),
        _ if count == 1 => "That shows no misfit, but one statistic cannot show that a model is right.".into(),
        _ => format!("None of the {count} statistics checked shows a misfit, though others might."),
    }
}

fn histogram(context: &Context, comparison: &Comparison, is_counts: bool) -> Panel {
    let Comparison { statistic, observed, replicated } = comparison;
    let span = Interval::spanning(replicated.iter().copied()).including(*observed);
    let is_whole = match statistic {
        Statistic::Smallest | Statistic::Largest => is_counts,
        Statistic::Zeros | Statistic::Switches => true,
        Statistic::Spread | Statistic::Mean | Statistic::Outlier(_) | Statistic::Pattern(_) => false,
    };
    let (bins, range, scale) = if is_whole && span.width() < MOST_BARS {
        (span.width() as usize + 3, Interval::around(span.middle(), span.width() / 2.0 + 1.5), Scale::Whole)
    } else {
        (40, Axis::drawable(span).padded(0.06), Scale::Linear)
    };
    let bars = plot::histogram(range, &mut replicated.iter().copied(), bins, Role::Predictive);
    let x = Axis::new(format!("{} in a data set", write::capitalised(&noun(context, statistic))), range).scaled(scale);
    let y = Axis::new("Density", window::heights(0.0, bars.points().iter().map(|&(_, height)| height)));
    let mut panel = Panel::new(x, y).headed(data_heading(context.analysis));
    panel.add(bars.labelled(format!("Replicated from the {}", context.scenario.option(&keys::OF))));
    let line = panel.upright(Role::Likelihood, *observed).solid().bold();
    panel.add(line.labelled_on(Side::Right, format!("Observed {}", write::brief(*observed, 4))));
    panel
}

/// The data over a few replicates, each as a row of ticks.
fn examples(context: &Context, check: &Check) -> Panel {
    let data = context.analysis.data.seen().unwrap_or_default();
    let sets = || [data].into_iter().chain(check.replicates.examples.iter().map(Vec::as_slice));
    let x = Axis::new("Value", Axis::drawable(Interval::spanning(sets().flatten().copied())).padded(0.05));
    let mut panel = Panel::new(x, Axis::hidden(Interval::new(-5.6, 1.0)))
        .headed("The data, and five replicates")
        .placed(Place::Aside);
    for (row, set) in sets().enumerate() {
        // Every value that is extreme, and a fair share of the rest.
        let ends = Interval::spanning(set.iter().copied());
        let drawn = set.iter().copied().step_by(set.len() / 100 + 1).chain([ends.low, ends.high]);
        let ticks = drawn.map(|x| [-0.3, 0.3].map(|up| (x, up - row as f64)));
        let role = if row == 0 { Role::Likelihood } else { Role::Predictive };
        panel.add(Mark::new(role, Shape::Segments(ticks.collect())).thin().solid());
    }
    panel
}
