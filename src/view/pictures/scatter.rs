//! Data against a predictor: under lines that are drawn from the posterior, in its bands, or with their gaps filled.
//! And data by themselves.

use super::Belief;
use crate::bivariate::Band;
use crate::figure::{Axis, Effect, Handle, Mark, Panel, Point, Role, Shape, Side};
use crate::math::random::Random;
use crate::math::{GOLDEN_FRACTION, Interval};
use crate::model::{Observation, Scatter};
use crate::text::write;
use crate::view::{Context, plot};
use std::collections::BTreeMap;

const LINES: usize = 30;
/// More points than this are drawn small and faint.
const CLOUD: usize = 100;
/// More points than this are thinned, and cannot be dragged.
const MOST_POINTS: usize = 1500;

/// One point in this many is drawn.
fn stride(count: usize) -> usize {
    count / MOST_POINTS + 1
}

fn dots(role: Role, points: Vec<Point>, all: usize) -> Mark {
    let mark = Mark::new(role, Shape::Dots(points)).exported_as("Data, as drawn");
    if all > CLOUD { mark.thin().faded(0.55) } else { mark }
}

/// Each point with its series. A yes or a no that repeats another is stacked on it, towards the middle.
fn stacked(points: &[Observation], range: Interval, heights: Interval) -> Vec<(usize, Point)> {
    let rise = heights.width() / (points.len() as f64).max(45.0);
    let mut levels: BTreeMap<[u64; 2], f64> = BTreeMap::new();
    let mut placed = Vec::new();
    for observation in points.iter().step_by(stride(points.len())) {
        let (x, y) = observation.at;
        let is_on_edge = range.is_finite() && [range.low, range.high].contains(&y);
        let step = if is_on_edge { 1.0 } else { 0.0 };
        let level = *levels.entry([x, y].map(f64::to_bits)).and_modify(|level| *level += step).or_insert(0.0);
        placed.push((observation.series, (x, y + (level * rise).copysign(heights.middle() - y))));
    }
    placed
}

/// The median and the equal-tailed interval of some draws.
fn band_of(mut values: Vec<f64>, level: f64) -> Band {
    let [low, median, high] = [(1.0 - level) / 2.0, 0.5, (1.0 + level) / 2.0].map(|p| {
        let rank = ((p * values.len() as f64) as usize).min(values.len() - 1);
        let (_, quantile, _) = values.select_nth_unstable_by(rank, f64::total_cmp);
        *quantile
    });
    Band { median, interval: Interval::new(low, high) }
}

/// The axes fit all the data, seen or not, so that they hold still as the data come in.
fn axes(context: &Context, scatter: &Scatter, marked: Option<&Marked>) -> Panel {
    let spanning = |coordinate: fn(Point) -> f64| {
        let span = Interval::spanning(scatter.points.iter().map(|point| coordinate(point.at)));
        if span.width() > 0.0 { span } else { Interval::around(span.low, 1.0) }
    };
    let xs = spanning(|(x, _)| x);
    let ys = spanning(|(_, y)| y);
    let ys = if scatter.range.is_finite() {
        ys.union(ys.padded(0.5).within(scatter.range))
    } else {
        ys.padded(0.25).within(scatter.range)
    };
    let ys = marked.map_or(ys, |marked| ys.union(marked.band.interval));
    let wide = marked.map_or(xs, |marked| xs.including(marked.x));
    let x = Axis::new(&scatter.axes[0], context.axes.steady("across", wide.padded(0.08)));
    let y = Axis::new(&scatter.axes[1], context.axes.steady("up", ys.padded(0.04)));
    let mut panel = Panel::new(x, y);
    if has_labels(scatter) {
        panel.x.range = Interval::new(xs.low - 0.6, xs.high + 0.6);
        plot::name_places(&mut panel, 0.0, &scatter.places);
    }
    panel
}

/// Whether the predictor takes labels, which stand at x = 0, 1, 2 and so on.
fn has_labels(scatter: &Scatter) -> bool {
    !scatter.places.is_empty()
}

fn series_count(scatter: &Scatter) -> usize {
    scatter.series.len().max(1)
}

/// Over a label, the series stand side by side.
fn dodged(scatter: &Scatter, x: f64, series: usize) -> f64 {
    if !has_labels(scatter) {
        return x;
    }
    let count = series_count(scatter) as f64;
    let offset = (x - x.round()) * count.min(1.5) + 0.7 * series as f64 - 0.35 * (count - 1.0);
    x.round() + offset / count
}

/// One unbroken stretch of one series' line: all of it, or the part over one label.
struct Piece {
    series: usize,
    role: Role,
    xs: Vec<f64>,
    /// The first piece of the first series carries the labels.
    is_first: bool,
}

impl Piece {
    fn line(&self, role: Role, heights: impl Iterator<Item = f64>) -> Mark {
        Mark::line(role, self.xs.iter().copied().zip(heights).collect())
    }

    fn shading(&self, role: Role, bands: &[Band]) -> Mark {
        let intervals: Vec<(f64, Interval)> = self.xs.iter().zip(bands).map(|(&x, band)| (x, band.interval)).collect();
        plot::band(role, &intervals)
    }
}

/// What the lines and the bands are worked out from.
struct Fit<'a> {
    scatter: &'a Scatter,
    belief: Belief<'a>,
    draws: &'a [Vec<f64>],
    level: f64,
    /// Heights are kept within this, far outside the panel, so that all are finite.
    reach: Interval,
}

impl Fit<'_> {
    fn mean(&self, draw: &[f64], x: f64, series: usize) -> f64 {
        self.reach.clamp((self.scatter.line)(draw, self.undodged(x), series).max(f64::MIN))
    }

    fn undodged(&self, x: f64) -> f64 {
        if has_labels(self.scatter) { x.round() } else { x }
    }

    fn bands_of_mean(&self, piece: &Piece) -> Vec<Band> {
        let means = |x: f64| self.draws.iter().map(|draw| self.mean(draw, x, piece.series)).collect();
        piece.xs.iter().map(|&x| band_of(means(x), self.level)).collect()
    }

    /// Where a new observation would fall. Several series would hide each other, so they have none.
    fn add_predictive_band(&self, panel: &mut Panel, piece: &Piece) {
        let Some(noise) = &self.scatter.noise else { return };
        if series_count(self.scatter) > 1 {
            return;
        }
        let outcomes = |x: f64| {
            // The same random numbers at each x keep its edges smooth.
            let mut random = Random::new(0, 0);
            let outcome = |draw: &Vec<f64>| noise(draw, self.undodged(x), piece.series, &mut random.fork());
            self.draws.iter().map(outcome).map(|outcome| self.reach.clamp(outcome.max(f64::MIN))).collect()
        };
        let bands: Vec<Band> = piece.xs.iter().map(|&x| band_of(outcomes(x), self.level)).collect();
        let mut edge = piece.line(Role::Predictive, bands.iter().map(|band| band.interval.high)).thin();
        if piece.is_first {
            edge = edge.labelled(format!("{} for a new one", write::given_percent(self.level)));
        }
        panel.add(piece.shading(Role::Predictive, &bands).faded(0.1));
        panel.add(edge);
    }

    fn add_band_of_mean(&self, panel: &mut Panel, piece: &Piece, bands: &[Band]) {
        let mut edge = piece.line(piece.role, bands.iter().map(|band| band.interval.low)).solid().thin().faded(0.3);
        if piece.is_first && series_count(self.scatter) == 1 {
            edge = edge.labelled_on(Side::Below, format!("{} for the mean", write::given_percent(self.level)));
        }
        // Where many bands overlap, their colours would add up to mud.
        let others = (series_count(self.scatter) - 1).max(1) as f64;
        panel.add(piece.shading(piece.role, bands).faded(0.25 / others));
        panel.add(edge);
    }

    fn add_drawn_lines(&self, panel: &mut Panel, piece: &Piece) {
        let count = series_count(self.scatter);
        let source = if self.belief.role == Role::Prior { "prior" } else { "posterior" };
        for (index, draw) in self.belief.joint.draws(LINES / count.min(3)).iter().enumerate() {
            let line = piece.line(piece.role, piece.xs.iter().map(|&x| self.mean(draw, x, piece.series)));
            let mut line = line.solid().thin().faded(0.28).exported_as(format!("Drawn line {}", index + 1));
            if piece.is_first && index == 0 && count == 1 {
                line = line.labelled(format!("Lines from the {source}")).or_just(&write::capitalised(source));
            }
            panel.add(line);
        }
    }

    /// The values of x at which the line is worked out: two over each label, or else across `window`.
    /// A straight line needs only its ends, and so no `cells`.
    fn grid(&self, window: Interval, cells: Option<usize>) -> Vec<f64> {
        let scatter = self.scatter;
        if has_labels(scatter) {
            return (0..scatter.places.len()).flat_map(|label| [-0.2, 0.2].map(|side| label as f64 + side)).collect();
        }
        // A curve may mean nothing below 0, as with a concentration.
        let is_positive = !scatter.is_straight && scatter.points.iter().all(|point| point.at.0 >= 0.0);
        let domain = if is_positive { Interval::POSITIVE } else { Interval::REAL };
        let mut xs: Vec<f64> = match cells {
            Some(cells) => window.within(domain).grid(cells).collect(),
            None => window.grid(1).collect(),
        };
        xs.retain(|&x| !(scatter.line)(&self.draws[0], x, 0).is_nan());
        xs
    }
}

/// A value of x that the figure points to, and the outcome there.
pub(super) struct Marked {
    x: f64,
    name: String,
    series: usize,
    /// Of a new observation where those scatter around the line, and else of the line.
    band: Band,
    /// For a yes or a no, this is the chance of a yes.
    pub mean: f64,
}

impl Marked {
    /// `None` where x takes labels, or the line has no height there.
    pub fn at(context: &Context, belief: Belief, scatter: &Scatter, x: f64, series: usize, name: &str) -> Option<Self> {
        let mut random = Random::new(0, 0);
        let outcome = |draw: &Vec<f64>| match &scatter.noise {
            Some(noise) => noise(draw, x, series, &mut random),
            None => (scatter.line)(draw, x, series),
        };
        let draws = belief.joint.draws(if context.analysis.is_rough() { 300 } else { 4000 });
        let outcomes: Vec<f64> = draws.iter().map(outcome).collect();
        let mean = crate::math::mean(&outcomes);
        let band = band_of(outcomes, context.scenario.level());
        (!has_labels(scatter) && band.interval.is_finite()).then(|| Self { x, name: name.into(), series, band, mean })
    }

    fn add_to(&self, panel: &mut Panel, scatter: &Scatter, belief: Belief) {
        let Self { x, name, band, .. } = self;
        let side = if *x > panel.x.range.middle() { Side::Left } else { Side::Right };
        let place = if name.is_empty() {
            format!("At {}", write::given(*x))
        } else {
            format!("{name}, at {}", write::given(*x))
        };
        panel.add(panel.upright(Role::Ink, *x).faded(0.5));
        panel.add(Mark::text(Role::Ink, (*x, panel.y.range.at(0.1)), side, place));
        if series_count(scatter) == 1 || self.series == Scatter::AS_PREDICTED {
            let role = if scatter.noise.is_some() { Role::Predictive } else { belief.role };
            panel.add(
                Mark::new(role, Shape::Segments(vec![[(*x, band.interval.low), (*x, band.interval.high)]]))
                    .solid()
                    .bold(),
            );
            panel.add(Mark::dot(role, (*x, band.median)).bold());
        }
    }
}

/// The quantity in question, where it is a place along x.
fn add_focus(panel: &mut Panel, context: &Context, height: f64) {
    let posterior = &context.inference.posterior.dist;
    let Interval { low, high } = posterior.equal_tailed(context.scenario.level());
    panel.add(Mark::new(Role::Ink, Shape::Segments(vec![[(low, height), (high, height)]])));
    panel.add(Mark::dot(Role::Ink, (posterior.median(), height)));
    panel.add(Mark::text(Role::Ink, (high, height), Side::Right, &context.inference.quantity().symbol));
}

pub(super) fn fitted(
    context: &Context,
    belief: Belief,
    scatter: &Scatter,
    has_bands: bool,
    marked: Option<&Marked>,
) -> Panel {
    let mut panel = axes(context, scatter, marked);
    let is_rough = context.analysis.is_rough();
    let count = series_count(scatter);
    let is_crowd = count > Scatter::MOST_NAMED;
    let draws = belief.joint.draws(match (is_crowd, is_rough || !(has_bands || scatter.is_straight)) {
        (true, _) => 100,
        (false, true) => 300,
        (false, false) => 2000,
    });
    let fit = Fit { scatter, belief, draws: &draws, level: context.scenario.level(), reach: panel.y.range.padded(1e4) };
    let cells = if is_rough || is_crowd { 16 } else { 48 };
    let xs = fit.grid(panel.x.range, if scatter.is_straight && !has_bands { None } else { Some(cells) });
    let points_in_a_piece = if has_labels(scatter) { 2 } else { xs.len().max(1) };
    let is_truth_shown = context.analysis.shown_truth().is_some();
    for series in 0..count {
        for (index, xs) in xs.chunks(points_in_a_piece).enumerate() {
            let piece = Piece {
                series,
                role: if count > 1 { Role::hue(series) } else { belief.role },
                xs: xs.iter().map(|&x| dodged(scatter, x, series)).collect(),
                is_first: series == 0 && index == 0,
            };
            let bands = fit.bands_of_mean(&piece);
            if is_crowd {
                let median = piece.line(piece.role, bands.iter().map(|band| band.median)).solid().thin();
                panel.add(median.exported_as(&scatter.series[series]));
                continue;
            }
            if has_bands {
                fit.add_predictive_band(&mut panel, &piece);
                fit.add_band_of_mean(&mut panel, &piece, &bands);
            } else {
                fit.add_drawn_lines(&mut panel, &piece);
            }
            if is_truth_shown && let Some(truth) = &context.analysis.data.truth {
                let line = piece.line(Role::Ink, piece.xs.iter().map(|&x| fit.mean(truth, x, series)));
                let line = line.dashed_like(Role::Prior);
                panel.add(if piece.is_first { line.labelled("True line") } else { line.exported_as("True line") });
            }
            if belief.role != Role::Prior || has_bands || count > 1 {
                let median = piece.line(piece.role, bands.iter().map(|band| band.median)).solid().bold();
                panel.add(match scatter.series.get(series) {
                    Some(name) if index == 0 => median.labelled(name),
                    _ => median,
                });
            }
        }
    }
    let seen = &scatter.points[..if context.scenario.is_withholding("prior") { 0 } else { scatter.seen }];
    add_data(&mut panel, scatter, seen);
    add_handles(&mut panel, scatter, seen);
    if let Some(marked) = marked {
        marked.add_to(&mut panel, scatter, belief);
    }
    if let (Some(height), Role::Posterior) = (scatter.height_of_focus, belief.role) {
        add_focus(&mut panel, context, height);
    }
    if !scatter.held.is_empty() {
        panel.x.label += &format!(" (lines at {})", scatter.held);
    }
    panel
}

fn add_data(panel: &mut Panel, scatter: &Scatter, seen: &[Observation]) {
    let shown = stacked(seen, scatter.range, panel.y.range);
    let count = series_count(scatter);
    for series in 0..count {
        let own = shown.iter().filter(|&&(of, _)| of == series);
        let points = own.map(|&(_, (x, y))| (dodged(scatter, x, series), y)).collect();
        let mark = dots(if count > 1 { Role::hue(series) } else { Role::Likelihood }, points, seen.len());
        // A cloud would hide the lines, and lines a few dots.
        if seen.len() > CLOUD {
            panel.marks.insert(0, mark);
        } else {
            panel.add(mark);
        }
    }
}

/// Points can be dragged only where all are in effect and none is thinned away.
fn add_handles(panel: &mut Panel, scatter: &Scatter, seen: &[Observation]) {
    let Some(columns) = scatter.columns else { return };
    if seen.len() >= MOST_POINTS || scatter.seen != scatter.points.len() {
        return;
    }
    let bounds = panel.y.range.within(scatter.range);
    let handle = |point: &Observation| Handle {
        at: point.at,
        role: Role::Likelihood,
        key: "column".into(),
        effect: Effect::Point { row: point.row, columns, bounds, is_whole: scatter.is_whole },
    };
    panel.handles = seen.iter().map(handle).collect();
}

/// Each gap has the quantity that stands for its missing value, and those of its coordinates that were seen.
pub(super) fn imputed(
    context: &Context,
    [x_label, y_label]: &[String; 2],
    points: Vec<Point>,
    gaps: &[(usize, [Option<f64>; 2])],
) -> Panel {
    let level = context.scenario.level();
    let mut medians: Vec<Point> = Vec::new();
    let mut spans: Vec<[Point; 2]> = Vec::new();
    for &(quantity, [x, y]) in gaps {
        let Ok(marginal) = context.inference.joint.marginal(quantity) else { continue };
        let filled_with = |value: f64| (x.unwrap_or(value), y.unwrap_or(value));
        let interval = marginal.dist.equal_tailed(level);
        medians.push(filled_with(marginal.dist.median()));
        spans.push([filled_with(interval.low), filled_with(interval.high)]);
    }
    let all = || points.iter().chain(spans.as_flattened());
    let x = Axis::new(x_label, Interval::spanning(all().map(|&(x, _)| x)).padded(0.06));
    let y = Axis::new(y_label, Interval::spanning(all().map(|&(_, y)| y)).padded(0.06));
    let mut panel = Panel::new(x, y).headed(format!("● seen, ○ missing, with {}", write::given_percent(level)));
    let thinned = points.iter().copied().step_by(stride(points.len())).collect();
    panel.add(Mark::new(Role::Posterior, Shape::Segments(spans)).thin().faded(0.7));
    panel.add(dots(Role::Likelihood, thinned, points.len()));
    panel.add(Mark::new(Role::Posterior, Shape::Rings(medians)));
    panel
}

/// A row of dots for each sample, spread a little up and down so that ties show.
pub(super) fn strips(samples: &[(String, Vec<f64>)]) -> Option<Panel> {
    let span = Interval::spanning(samples.iter().flat_map(|(_, values)| values.iter().copied()));
    let span = if span.width() > 0.0 { span.padded(0.08) } else { Interval::around(span.low, 1.0) };
    if !span.is_finite() {
        return None;
    }
    let label = if let [(name, _)] = samples { name } else { "Value" };
    let y = Axis::hidden(Interval::new(-(samples.len() as f64), 0.0));
    let mut panel = Panel::new(Axis::new(label, span), y).headed("The data");
    for (row, (name, values)) in samples.iter().enumerate() {
        let top = -(row as f64);
        let height = |index: usize| top - 0.45 - 0.35 * (GOLDEN_FRACTION * index as f64).fract();
        let points = values.iter().step_by(stride(values.len())).enumerate().map(|(index, &x)| (x, height(index)));
        // A strip is narrow, so a quarter as many points crowd it.
        panel.add(dots(Role::Likelihood, points.collect(), 4 * values.len()));
        if samples.len() > 1 {
            panel.add(Mark::caption(Role::Ink, (span.low, top - 0.2), Side::Right, span.width(), name));
        }
    }
    Some(panel)
}
