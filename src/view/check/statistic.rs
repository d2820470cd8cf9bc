//! One statistic of the data among the same of the replicates, and what all the statistics come to.

use crate::analysis::Check;
use crate::figure::{Axis, Figure, Panel, Role, Scale, Side, Table};
use crate::infer::{Comparison, Statistic};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::{Context, plot, window};

/// A whole-number statistic has a bar for each value while it spans fewer than this.
const MOST_BARS: f64 = 60.0;

pub fn figure(context: &Context, check: &Check) -> Figure {
    let shown = &check.replicates.comparisons[check.shown];
    Figure::saying(finding(context, shown)).with_panels(vec![histogram(context, shown, check.is_counts)])
}

pub fn add_table(context: &Context, check: &Check, figure: &mut Figure) {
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
    figure.tables.push(table);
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
        Statistic::Funnel(_) => "funnel in the errors",
        Statistic::Switches => "number of switches",
        Statistic::Own(own) => return format!("value of {}", own.text),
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
pub fn verdict(context: &Context, check: &Check) -> String {
    let comparisons = &check.replicates.comparisons;
    let worst = &comparisons[check.worst];
    let noun = noun(context, &worst.statistic);
    let proviso =
        if worst.statistic == Statistic::Switches { ", if the values are in the order that they came in" } else { "" };
    let opening = if check.shown == check.worst { "The" } else { "Of the other statistics, the" };
    let count = comparisons.len();
    match worst.tail() * count as f64 {
        ..0.01 => format!("{opening} model does not explain the {noun}{proviso}."),
        ..0.05 => format!("{opening} {noun} is unusual under the model{proviso}."),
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
        Statistic::Own(_) => replicated.iter().chain([observed]).all(|value| value.fract() == 0.0),
        Statistic::Spread | Statistic::Mean | Statistic::Outlier(_) | Statistic::Pattern(_) | Statistic::Funnel(_) => {
            false
        }
    };
    let (bins, range, scale) = if is_whole && span.width() < MOST_BARS {
        (span.width() as usize + 3, Interval::around(span.middle(), span.width() / 2.0 + 1.5), Scale::Whole)
    } else {
        (40, Axis::drawable(span).padded(0.06), Scale::Linear)
    };
    let bars = plot::histogram(range, &mut replicated.iter().copied(), bins, Role::Predictive);
    let x = Axis::new(format!("{} in a data set", write::capitalised(&noun(context, statistic))), range).scaled(scale);
    let y = Axis::new("Density", window::heights(0.0, bars.points().iter().map(|&(_, height)| height)));
    let mut panel = Panel::new(x, y);
    panel.add(bars.labelled(format!("Replicated from the {}", context.scenario.option(&keys::OF))));
    let line = panel.upright(Role::Likelihood, *observed).solid().bold();
    panel.add(line.labelled_on(Side::Right, format!("Observed {}", write::brief(*observed, 4))));
    panel
}
