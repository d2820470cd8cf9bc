//! The data over replicates: densities for measurements, bars for counts, and calibration for yes and no.

use super::{Checked, Spread, mean_over, runs};
use crate::figure::{Axis, Callout, Figure, Mark, Panel, Point, Role, Scale, Shape, Side};
use crate::infer::Fitted;
use crate::math::{Interval, sum_of_squares};
use crate::model::Observations;
use crate::text::write;
use crate::view::{plot, window};

const CURVES: usize = 40;
const STEPS: usize = 150;
const MOST_BARS: f64 = 30.0;

pub(super) fn figure(checked: Checked) -> Figure {
    let is_yes_or_no = checked.context.scenario.kind_of_observations() == Observations::YesOrNo;
    match &checked.check.fitted {
        Some(fitted) if is_yes_or_no && fitted.varies() => calibration(checked, fitted),
        _ if checked.check.is_counts => bars(checked),
        _ => densities(checked),
    }
}

/// All the data, and the whole of a typical replicate.
fn span(checked: Checked) -> Interval {
    let ends = |set: &[f64]| Interval::spanning(set.iter().copied());
    let low = checked.spread_of(|set| ends(set).low).quantile(0.4);
    let high = checked.spread_of(|set| ends(set).high).quantile(0.6);
    ends(checked.data).union(Interval::new(low, high))
}

/// By a normal kernel of Silverman's width, which is no finer than the grid.
fn density(values: &[f64], window: Interval) -> Vec<Point> {
    let count = values.len() as f64;
    let step = window.width() / STEPS as f64;
    let sd = (sum_of_squares(values) / count).sqrt();
    let by_quartiles = Spread::of(values.to_vec()).middle(0.5).width() / 1.34;
    let spread = if by_quartiles > 0.0 { sd.min(by_quartiles) } else { sd };
    let width = (0.9 * spread * count.powf(-0.2)).max(step);
    let mut points: Vec<Point> = window.grid(STEPS).map(|x| (x, 0.0)).collect();
    let scale = 1.0 / (count * width * std::f64::consts::TAU.sqrt());
    for value in values {
        let [first, last] = [-4.0, 4.0].map(|reach| ((value + reach * width - window.low) / step + 1.0) as usize);
        for (x, height) in points.iter_mut().take(last).skip(first) {
            *height += scale * (-0.5 * ((*x - value) / width).powi(2)).exp();
        }
    }
    points
}

fn densities(checked: Checked) -> Figure {
    let x = Axis::new(checked.outcome(), Axis::drawable(span(checked)).padded(0.15));
    let peak = |points: &Vec<Point>| points.iter().map(|&(_, height)| height).fold(0.0, f64::max);
    let own = density(checked.data, x.range);
    let others: Vec<Vec<Point>> = checked.sets().iter().take(CURVES).map(|set| density(set, x.range)).collect();
    let top = Spread::of(others.iter().map(peak).collect()).quantile(0.9).max(peak(&own));
    let sentence = format!(
        "The bold curve is the data, and each of the {} thin ones is a data set from the {}.",
        others.len(),
        checked.source()
    );
    let mut panel = Panel::new(x, Axis::new("Density", window::heights(top, [])));
    for (index, points) in others.into_iter().enumerate() {
        let curve = Mark::line(Role::Predictive, points).solid().thin().faded(0.28);
        let curve = curve.exported_as(format!("Replicate {}", index + 1));
        panel.add(if index == 0 { curve.labelled("Replicates") } else { curve });
    }
    panel.add(Mark::line(Role::Likelihood, own).solid().bold().labelled("Data"));
    Figure::saying(sentence).with_panels(vec![panel])
}

/// The replicates' median and interval at each place.
fn add_intervals(panel: &mut Panel, spreads: &[(f64, Spread)], level: f64) {
    let segment = |(x, spread): &(f64, Spread)| {
        let Interval { low, high } = spread.middle(level);
        [(*x, low), (*x, high)]
    };
    let medians = spreads.iter().map(|(x, spread)| (*x, spread.quantile(0.5))).collect();
    panel.add(Mark::new(Role::Predictive, Shape::Segments(spreads.iter().map(segment).collect())).solid());
    panel.add(Mark::new(Role::Predictive, Shape::Rings(medians)).exported_as("Median of the replicates"));
}

/// In the corner, since the marks of both lie together everywhere.
fn add_key(panel: &mut Panel, x: f64, side: Side, level: f64) {
    let replicates = format!("Replicates, {}", write::given_percent(level));
    for (height, role, text) in [(0.95, Role::Likelihood, "Data"), (0.85, Role::Predictive, &replicates)] {
        panel.add(Mark::text(role, (x, panel.y.range.at(height)), side, text));
    }
}

fn bars(checked: Checked) -> Figure {
    let level = checked.context.scenario.level();
    let span = span(checked);
    let width = ((span.width() + 1.0) / MOST_BARS).ceil();
    let bins = (span.width() / width) as usize + 1;
    let tally = |set: &[f64]| {
        let mut counts = vec![0.0; bins];
        for value in set.iter().filter(|&&value| value >= span.low) {
            if let Some(count) = counts.get_mut(((value - span.low) / width) as usize) {
                *count += 1.0;
            }
        }
        counts
    };
    let middle = |bin: usize| span.low + bin as f64 * width + (width - 1.0) / 2.0;
    let tallies: Vec<Vec<f64>> = checked.sets().iter().map(|set| tally(set)).collect();
    let of_bin = |bin: usize| (middle(bin), Spread::of(tallies.iter().map(|counts| counts[bin]).collect()));
    let spreads: Vec<(f64, Spread)> = (0..bins).map(of_bin).collect();
    let tops: Vec<Point> = (0..bins).map(middle).zip(tally(checked.data)).collect();
    let highest = tops.iter().zip(&spreads).map(|(&(_, own), (_, spread))| own.max(spread.middle(level).high));
    let y = Axis::new("Rows", Interval::new(0.0, 1.3 * highest.fold(1.0, f64::max))).scaled(Scale::Whole);
    let across = Interval::new(middle(0) - 0.7 * width, middle(bins - 1) + 0.7 * width);
    let mut panel = Panel::new(Axis::new(checked.outcome(), across).scaled(Scale::Whole), y);
    if let Some(labels) = checked.context.inference.model.outcome_labels(&checked.context.scenario.words) {
        let callout = |(at, text): (u8, String)| Callout { at: at.into(), text, role: Role::Muted };
        panel.x.callouts = (0..).zip(labels).map(callout).collect();
    }
    let categories = checked.context.inference.model.categories();
    if !categories.is_empty() {
        plot::name_places(&mut panel, 1.0, &categories);
    }
    panel.add(Mark::new(Role::Likelihood, Shape::Bars(tops, 0.85 * width)).faded(0.45).exported_as("Data"));
    add_intervals(&mut panel, &spreads, level);
    add_key(&mut panel, across.high, Side::Left, level);
    let sentence = format!(
        "The bars count the data, and each line holds {} of the same count in data sets from the {}.",
        write::given_percent(level),
        checked.source()
    );
    Figure::saying(sentence).with_panels(vec![panel])
}

fn calibration(checked: Checked, fitted: &Fitted) -> Figure {
    let level = checked.context.scenario.level();
    let runs = runs(&fitted.centres, (checked.data.len() / 8).clamp(2, 10));
    let chance = |rows: &[usize]| mean_over(&fitted.centres, rows);
    let spreads: Vec<(f64, Spread)> =
        runs.iter().map(|rows| (chance(rows), checked.spread_of(|set| mean_over(set, rows)))).collect();
    let shares: Vec<Point> = runs.iter().map(|rows| (chance(rows), mean_over(checked.data, rows))).collect();
    let all = spreads.iter().flat_map(|(x, spread)| [*x, spread.middle(level).low, spread.middle(level).high]);
    let range = Axis::drawable(Interval::spanning(all.chain(shares.iter().map(|&(_, share)| share)))).padded(0.06);
    let axis = |label: &str| Axis { domain: Interval::UNIT, ..Axis::new(label, range) };
    let mut panel = Panel::new(axis("Chance that the model gives"), axis("Share that happened"));
    panel.add(Mark::line(Role::Muted, vec![(0.0, 0.0), (1.0, 1.0)]).thin().exported_as("Agreement"));
    add_intervals(&mut panel, &spreads, level);
    panel.add(Mark::new(Role::Likelihood, Shape::Dots(shares)).bold().exported_as("Data"));
    add_key(&mut panel, range.low, Side::Right, level);
    let sentence = format!(
        "Each dot is a set of rows that the {} gives about the same chance. Where the chances are right, it lies near the diagonal.",
        checked.source()
    );
    Figure::saying(sentence).with_panels(vec![panel])
}
