//! Data against a predictor: under lines that are drawn from the posterior, in its bands, or with their gaps filled.
//! And data by themselves.

use super::Belief;
use crate::figure::{Axis, Callout, Effect, Handle, Mark, Panel, Point, Role, Scale, Shape, Side};
use crate::math::Interval;
use crate::math::random::Random;
use crate::model::{Observation, Scatter};
use crate::text::write;
use crate::view::{Context, plot};
use std::collections::BTreeMap;

const LINES: usize = 30;
/// More points than this are drawn small and faint.
const CLOUD: usize = 100;
/// More points than this are thinned, and cannot be dragged.
const MOST_POINTS: usize = 1500;

fn dots(role: Role, points: Vec<Point>, all: usize) -> Mark {
    let mark = Mark::new(role, Shape::Dots(points)).exported_as("Data, as drawn");
    if all > CLOUD { mark.thin().faded(0.55) } else { mark }
}

/// Each point with its series. A yes or a no that repeats another is stacked on it, towards the middle.
fn stacked(points: &[Observation], range: Interval, heights: Interval) -> Vec<(usize, Point)> {
    let (mut counts, rise) = (BTreeMap::new(), heights.width() / (points.len() as f64).max(45.0));
    let place = |it: &Observation| {
        let ((x, y), is_on_edge) = (it.at, range.is_finite() && [range.low, range.high].contains(&it.at.1));
        let below: &mut f64 = counts.entry([x, y].map(f64::to_bits)).or_insert(-1.0);
        *below += f64::from(is_on_edge || *below < 0.0);
        (it.series, (x, y + (*below * rise).copysign(heights.middle() - y)))
    };
    points.iter().step_by(points.len() / MOST_POINTS + 1).map(place).collect()
}

fn middle(mut values: Vec<f64>, level: f64) -> (f64, Interval) {
    let [low, median, high] = [(1.0 - level) / 2.0, 0.5, (1.0 + level) / 2.0].map(|p| {
        let rank = ((p * values.len() as f64) as usize).min(values.len() - 1);
        *values.select_nth_unstable_by(rank, f64::total_cmp).1
    });
    (median, Interval::new(low, high))
}

/// The axes fit all the data, seen or not, so that they hold still as the data come in.
fn axes(context: &Context, scatter: &Scatter) -> Panel {
    let spanning = |side: fn(Point) -> f64| {
        let span = Interval::spanning(scatter.points.iter().map(|it| side(it.at)));
        if span.width() > 0.0 { span } else { Interval::around(span.low, 1.0) }
    };
    let (xs, ys) = (spanning(|it| it.0), spanning(|it| it.1));
    let ys = if scatter.range.is_finite() {
        ys.union(ys.padded(0.5).within(scatter.range))
    } else {
        ys.padded(0.25).within(scatter.range)
    };
    let [x, y] =
        [("across", xs.padded(0.08)), ("up", ys.padded(0.04))].map(|(name, fit)| context.axes.steady(name, fit));
    let mut panel = Panel::new(Axis::new(&scatter.axes[0], x), Axis::new(&scatter.axes[1], y));
    if !scatter.places.is_empty() {
        // Labels stand in for ticks, so the domain holds no whole number.
        let range = Interval::new(xs.low - 0.6, xs.high + 0.6);
        panel.x = Axis { range, scale: Scale::Whole, domain: Interval::around(0.5, 0.0), ..panel.x };
        panel.x.callouts = scatter
            .places
            .iter()
            .zip(0..)
            .map(|(name, at)| Callout { at: f64::from(at), text: name.clone(), role: Role::Muted })
            .collect();
    }
    panel
}

pub(super) fn fitted(context: &Context, belief: Belief, scatter: &Scatter, has_bands: bool) -> Panel {
    let (mut panel, level, is_rough) = (axes(context, scatter), context.scenario.level(), context.analysis.is_rough());
    let is_positive = !scatter.is_straight && scatter.points.iter().all(|it| it.at.0 >= 0.0);
    let reach = panel.y.range.padded(1e4);
    let draws = belief.joint.draws(if is_rough || !(has_bands || scatter.is_straight) { 300 } else { 2000 });
    let xs: Vec<f64> = match scatter.places.len() {
        0 if scatter.is_straight && !has_bands => panel.x.range.grid(1).collect(),
        // A curve may mean nothing below 0, as with a concentration.
        0 => panel
            .x
            .range
            .within(if is_positive { Interval::POSITIVE } else { Interval::REAL })
            .grid(if is_rough { 16 } else { 48 })
            .collect(),
        count => (0..count).flat_map(|it| [-0.2, 0.2].map(|side| it as f64 + side)).collect(),
    };
    let mean = |truth: &[f64], x: f64, series: usize| {
        reach.clamp((scatter.line)(truth, if scatter.places.is_empty() { x } else { x.round() }, series).max(f64::MIN))
    };
    let xs: Vec<f64> =
        xs.into_iter().filter(|&x| !scatter.places.is_empty() || !(scatter.line)(&draws[0], x, 0).is_nan()).collect();
    let pieces: Vec<&[f64]> = xs.chunks(if scatter.places.is_empty() { xs.len().max(1) } else { 2 }).collect();
    let (count, percent) = (scatter.series.len().max(1), write::given_percent(level));
    // Over a label, the series stand side by side.
    let dodged = |x: f64, series: usize| match scatter.places.len() {
        0 => x,
        _ => {
            x.round()
                + ((x - x.round()) * (count as f64).min(1.5) + 0.7 * series as f64 - 0.35 * (count - 1) as f64)
                    / count as f64
        }
    };
    for (series, (piece, xs)) in
        (0..count).flat_map(|series| pieces.iter().enumerate().map(move |piece| (series, piece)))
    {
        let xs: Vec<f64> = xs.iter().map(|&x| dodged(x, series)).collect();
        let role = if count > 1 { Role::hue(series) } else { belief.role };
        let fits: Vec<(f64, Interval)> =
            xs.iter().map(|&x| middle(draws.iter().map(|truth| mean(truth, x, series)).collect(), level)).collect();
        let is_named = series + piece == 0;
        if has_bands {
            let band: Vec<(f64, Interval)> = xs.iter().zip(&fits).map(|(&x, fit)| (x, fit.1)).collect();
            if let Some(noise) = scatter.noise.as_ref().filter(|_| count == 1) {
                // The same random numbers at each x keep its edges smooth.
                let outcomes = |x: f64| {
                    draws
                        .iter()
                        .scan(Random::new(0, 0), |random, truth| {
                            Some(reach.clamp(noise(truth, mean(truth, x, series), &mut random.fork())))
                        })
                        .collect()
                };
                let wide: Vec<(f64, Interval)> = xs.iter().map(|&x| (x, middle(outcomes(x), level).1)).collect();
                let edge = Mark::line(Role::Predictive, wide.iter().map(|it| (it.0, it.1.high)).collect()).thin();
                panel.marks.extend([
                    plot::band(Role::Predictive, &wide).faded(0.1),
                    if is_named { edge.labelled(format!("{percent} for a new one")) } else { edge },
                ]);
            }
            let edge = Mark::line(role, band.iter().map(|it| (it.0, it.1.low)).collect()).solid().thin().faded(0.3);
            panel.marks.extend([
                plot::band(role, &band).faded(0.25),
                if is_named && count == 1 {
                    edge.labelled_on(Side::Below, format!("{percent} for the mean"))
                } else {
                    edge
                },
            ]);
        } else {
            for (index, truth) in belief.joint.draws(LINES / count.min(3)).iter().enumerate() {
                let line = Mark::line(role, xs.iter().map(|&x| (x, mean(truth, x, series))).collect())
                    .solid()
                    .thin()
                    .faded(0.28)
                    .exported_as(format!("Drawn line {}", index + 1));
                let source = if belief.role == Role::Prior { "prior" } else { "posterior" };
                panel.add(if is_named && index == 0 && count == 1 {
                    line.labelled(format!("Lines from the {source}")).or_just(&write::capitalised(source))
                } else {
                    line
                });
            }
        }
        if belief.role != Role::Prior || has_bands || count > 1 {
            let line = Mark::line(role, xs.iter().zip(&fits).map(|(&x, fit)| (x, fit.0)).collect()).solid().bold();
            panel.add(match scatter.series.get(series).filter(|_| piece == 0) {
                Some(name) => line.labelled(name),
                None => line,
            });
        }
    }
    let seen = &scatter.points[..if context.scenario.is_withholding("prior") { 0 } else { scatter.seen }];
    let shown = stacked(seen, scatter.range, panel.y.range);
    for series in 0..count {
        let points = shown.iter().filter(|it| it.0 == series).map(|&(_, (x, y))| (dodged(x, series), y));
        let mark = dots(if count > 1 { Role::hue(series) } else { Role::Likelihood }, points.collect(), seen.len());
        // A cloud would hide the lines, and lines a few dots.
        panel.marks.insert(if seen.len() > CLOUD { 0 } else { panel.marks.len() }, mark);
    }
    if let Some(columns) = scatter.columns.filter(|_| seen.len() < MOST_POINTS && scatter.seen == scatter.points.len())
    {
        let bounds = panel.y.range.within(scatter.range);
        let effect = |row| Effect::Point { row, columns, bounds, is_whole: scatter.is_whole };
        panel.handles = seen
            .iter()
            .map(|it| Handle { at: it.at, role: Role::Likelihood, key: "column".into(), effect: effect(it.row) })
            .collect();
    }
    if !scatter.held.is_empty() {
        panel.x.label += &format!(" (lines at {})", scatter.held);
    }
    panel
}

pub(super) fn imputed(
    context: &Context,
    axes: &[String; 2],
    points: Vec<Point>,
    gaps: &[(usize, [Option<f64>; 2])],
) -> Panel {
    let place = |at: [Option<f64>; 2], value: f64| (at[0].unwrap_or(value), at[1].unwrap_or(value));
    let filled = gaps.iter().filter_map(|&(quantity, at)| {
        let dist = context.inference.joint.marginal(quantity).ok()?.dist;
        let Interval { low, high } = dist.equal_tailed(context.scenario.level());
        Some((place(at, dist.median()), [place(at, low), place(at, high)]))
    });
    let (middles, spans): (Vec<Point>, Vec<[Point; 2]>) = filled.unzip();
    let all = || points.iter().chain(spans.as_flattened());
    let [xs, ys] = [Interval::spanning(all().map(|it| it.0)), Interval::spanning(all().map(|it| it.1))];
    let heading = format!("● seen, ○ missing, with {}", write::given_percent(context.scenario.level()));
    let mut panel =
        Panel::new(Axis::new(&axes[0], xs.padded(0.06)), Axis::new(&axes[1], ys.padded(0.06))).headed(heading);
    panel.add(Mark::new(Role::Posterior, Shape::Segments(spans)).thin().faded(0.7));
    panel.add(dots(
        Role::Likelihood,
        points.iter().copied().step_by(points.len() / MOST_POINTS + 1).collect(),
        points.len(),
    ));
    panel.add(Mark::new(Role::Posterior, Shape::Rings(middles)));
    panel
}

/// A row of dots for each sample, spread a little up and down so that ties show.
pub(super) fn strips(samples: &[(String, Vec<f64>)]) -> Option<Panel> {
    let span = Interval::spanning(samples.iter().flat_map(|it| it.1.iter().copied()));
    let span = Some(if span.width() > 0.0 { span.padded(0.08) } else { Interval::around(span.low, 1.0) })
        .filter(|it| it.is_finite())?;
    let name = if let [only] = samples { &only.0 } else { "Value" };
    let mut panel =
        Panel::new(Axis::new(name, span), Axis::hidden(Interval::new(-(samples.len() as f64), 0.0))).headed("The data");
    for ((name, values), top) in samples.iter().zip((0..).map(|row| -f64::from(row))) {
        let height = |index: usize| top - 0.45 - 0.35 * (0.618_034 * index as f64).fract();
        let points =
            values.iter().step_by(values.len() / MOST_POINTS + 1).enumerate().map(|(index, &x)| (x, height(index)));
        panel.add(dots(Role::Likelihood, points.collect(), 4 * values.len()));
        panel.marks.extend(
            (samples.len() > 1)
                .then(|| Mark::caption(Role::Ink, (span.low, top - 0.2), Side::Right, span.width(), name)),
        );
    }
    Some(panel)
}
