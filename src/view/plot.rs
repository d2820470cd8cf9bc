//! Distributions as marks.

use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Callout, Effect, Mark, Panel, Place, Point, Reading, Role, Shape, Side};
use crate::math::{Interval, sorted_distinct};
use crate::text::write;

/// Points on `f` across the panel, closer together where it bends. `knots` are places not to miss.
pub fn trace(panel: &Panel, f: &dyn Fn(f64) -> f64, knots: &[f64]) -> Vec<Point> {
    let (window, heights) = (panel.x.range, panel.y.range);
    // Infinities become finite but far off the plot, where the renderer clips them.
    let (reach, per_x, per_y) = (heights.padded(20.0), 1.0 / window.width(), 1.0 / heights.width());
    let at = |x: f64| (x, reach.clamp(f(x)));
    let xs = sorted_distinct(window.grid(32).chain(knots.iter().copied().filter(|&x| window.contains(x))).collect());
    let mut pending: Vec<Point> = xs.into_iter().rev().map(at).collect();
    let mut points: Vec<Point> = pending.pop().into_iter().collect();
    while let (Some(&from), Some(&to)) = (points.last(), pending.last()) {
        let middle = at(from.0.midpoint(to.0));
        let span = (to.0 - from.0) * per_x;
        let rise = (to.1 - from.1) * per_y;
        let sag = (middle.1 - from.1.midpoint(to.1)).abs() * per_y;
        let out_of_sight = from.1.min(to.1).min(middle.1) > heights.high;
        let bends = sag * span > 2e-4 * (span * span + rise * rise / 4.0).sqrt();
        if bends && !out_of_sight && span > 1e-4 && from.0 < middle.0 && middle.0 < to.0 && points.len() < 5000 {
            pending.push(middle);
        } else {
            points.extend(pending.pop());
        }
    }
    points
}

/// The places that give a density its shape, however narrow it is in the window.
pub fn landmarks(dist: &dyn Dist) -> Vec<f64> {
    let hints = dist.hints();
    let edges = [dist.support().low, dist.support().high]
        .into_iter()
        .chain(hints.foci)
        .flat_map(|x| [x.next_down(), x, x.next_up()]);
    edges.chain(hints.breaks).chain(dist.modes()).collect()
}

/// The height of a probability of 1: itself on an axis of probability, and nearly the top on an axis of density.
pub fn mass_scale(panel: &Panel) -> f64 {
    if panel.y.is_probability { 1.0 } else { 0.86 * panel.y.range.high }
}

/// Bars for a prior and a posterior stand side by side, left and right of their value.
pub fn bar_width(panel: &Panel, dist: &dyn Dist) -> f64 {
    let widest = panel.x.range.width() / if dist.is_discrete() { 24.0 } else { 110.0 };
    dist.atoms()
        .windows(2)
        .map(|pair| 0.4 * (pair[1].at - pair[0].at))
        .fold(widest, f64::min)
        .max(panel.x.range.width() / 900.0)
}

fn bars(panel: &Panel, dist: &dyn Dist, role: Role) -> Mark {
    let (width, scale) = (bar_width(panel, dist), mass_scale(panel));
    let shift = if role == Role::Prior { -width / 2.0 } else { width / 2.0 };
    let tops = dist.atoms().iter().map(|atom| (atom.at + shift, scale * atom.ln_mass.exp()));
    Mark::new(role, Shape::Bars(tops.collect(), width)).faded(if role == Role::Prior { 0.45 } else { 0.9 })
}

/// For a prior whose posterior is yet to be revealed.
pub fn centre_bars(panel: &mut Panel) {
    for mark in panel.marks.iter_mut().filter(|it| it.role == Role::Prior) {
        let Shape::Bars(tops, width) = &mut mark.shape else { continue };
        let handles = panel.handles.iter_mut().filter(|it| matches!(it.effect, Effect::Bar(..)));
        tops.iter_mut().chain(handles.map(|it| &mut it.at)).for_each(|top| top.0 += *width / 2.0);
    }
}

pub fn density_points(panel: &Panel, dist: &dyn Dist) -> Vec<Point> {
    if dist.is_discrete() {
        return bars(panel, dist, Role::Muted).points().to_vec();
    }
    if !dist.is_counts() {
        return trace(panel, &|x| dist.density(x), &landmarks(dist));
    }
    counts_in(panel.x.range.within(dist.support())).into_iter().map(|count| (count, dist.density(count))).collect()
}

/// The whole numbers in `window`, or an even selection where they are too many to tell apart.
pub fn counts_in(window: Interval) -> Vec<f64> {
    let whole = Interval::new(window.low.ceil(), window.high.floor());
    sorted_distinct(whole.grid((whole.width() as usize).min(240)).map(f64::round).collect())
}

/// Draws a density, and lets it be read off under `name`.
pub fn curve(panel: &mut Panel, dist: &DistRef, role: Role, name: &str) -> Mark {
    if dist.is_discrete() {
        let points = dist.atoms().iter().map(|atom| (atom.at, atom.ln_mass.exp())).collect();
        panel.readings.push(Reading { name: name.to_owned(), role, points, is_discrete: true });
        return bars(panel, &**dist, role);
    }
    panel.read(name, role, |x| dist.density(x));
    if let Some(heaviest) = dist.atoms().iter().map(|atom| atom.ln_mass).reduce(f64::max) {
        let side = if role == Role::Prior { Side::Left } else { Side::Right };
        panel.add(bars(panel, &**dist, role).labelled_on(side, format!("Spike {}", write::percent(heaviest.exp()))));
    }
    Mark::line(role, density_points(panel, &**dist))
}

/// The area under `f`, already traced as `points`, over `range`.
pub fn area(panel: &Panel, points: &[Point], f: &dyn Fn(f64) -> f64, range: Interval, role: Role) -> Mark {
    let Interval { low, high } = range.within(panel.x.range);
    let edge = |x: f64| (x, f(x).min(2.0 * panel.y.range.high));
    let inside = points.iter().copied().filter(|point| low < point.0 && point.0 < high);
    let outline = [(low, 0.0), edge(low)].into_iter().chain(inside).chain([edge(high), (high, 0.0)]);
    Mark::new(role, Shape::Fill(outline.collect())).faded(0.2)
}

/// Shades `range` under a density, with a thin wall at each end.
pub fn shade(panel: &mut Panel, dist: &dyn Dist, points: &[Point], range: Interval, role: Role) {
    if dist.is_discrete() {
        return;
    }
    let range = range.within(dist.support());
    panel.add(area(panel, points, &|x| dist.density(x), range, role));
    let wall = |x: f64| [(x, 0.0), (x, dist.density(x).min(2.0 * panel.y.range.high))];
    let ends = [range.low, range.high].into_iter().filter(|&x| panel.x.range.low < x && x < panel.x.range.high);
    panel.add(Mark::new(role, Shape::Segments(ends.map(wall).collect())).thin().solid());
}

/// Writes the ends of an interval on the x axis.
pub fn call_out(panel: &mut Panel, dist: &dyn Dist, interval: Interval, role: Role) {
    for at in sorted_distinct(vec![interval.low, interval.high]) {
        panel.x.callouts.push(Callout { at, text: dist.shown_end(interval, at), role });
    }
}

/// Writes a probability inside the area that holds it.
pub fn name_area(panel: &mut Panel, dist: &dyn Dist, range: Interval, role: Role, text: String) {
    if dist.is_discrete() {
        return;
    }
    let visible = range.within(panel.x.range);
    let x = if visible.contains(dist.median()) { dist.median().midpoint(visible.middle()) } else { visible.middle() };
    let y = (0.3 * dist.density(x)).min(0.3 * panel.y.range.high);
    panel.add(Mark::text(role, (x, y), Side::Inside, text));
}

/// Labels a curve, or points to where it lies if that is outside the window.
pub fn add_named(panel: &mut Panel, mark: Mark, dist: &dyn Dist, text: String) {
    let (window, role, y) = (panel.x.range, mark.role, 0.12 * panel.y.range.high);
    let flat = mark.points().iter().all(|point| point.1 < 0.01 * panel.y.range.high);
    let core = flat.then(|| dist.equal_tailed(0.9));
    if core.is_some_and(|core| core.high < window.low) {
        panel.marks.extend([mark, Mark::text(role, (window.low, y), Side::Right, format!("← {text}"))]);
    } else if core.is_some_and(|core| core.low > window.high) {
        panel.marks.extend([mark, Mark::text(role, (window.high, y), Side::Left, format!("{text} →"))]);
    } else {
        panel.add(mark.labelled(text));
    }
}

/// One bar cut in two, each part named above its own end.
pub fn split_bar(parts: [(Role, f64, String); 2]) -> Panel {
    let mut panel = Panel::strip(2.6);
    let cut = parts[0].1 / (parts[0].1 + parts[1].1);
    let places = [(0.0, (cut - 0.002).max(0.0), 0.0, Side::Right), ((cut + 0.002).min(1.0), 1.0, 1.0, Side::Left)];
    for ((role, _, text), (from, to, end, side)) in parts.into_iter().zip(places) {
        panel.add(Mark::new(role, Shape::Fill(vec![(from, 0.1), (from, 0.36), (to, 0.36), (to, 0.1)])).faded(0.8));
        let share = text.split(' ').find(|word| word.ends_with('%')).unwrap_or("").to_owned();
        panel.add(Mark::text(role, (end, 0.7), side, text).or_just(&share));
    }

    panel
}

/// Intervals one above another, each with a name and a point estimate, on the x axis of `above`.
/// `shown` has them as text.
pub fn stacked_intervals(above: &mut Panel, rows: &[(Role, String, Interval, f64)], shown: &[String]) -> Panel {
    let mut panel = Panel::new(above.x.clone(), Axis::hidden(Interval::new(0.6, rows.len() as f64 + 0.9)));
    above.x.label.clear();
    for (index, ((role, name, interval, estimate), shown)) in rows.iter().zip(shown).enumerate() {
        let y = (rows.len() - index) as f64;
        let line = Mark::line(*role, vec![(interval.low, y), (interval.high, y)]).solid().bold();
        panel.add(line.exported_as(format!("{name}: interval")));
        panel.add(Mark::dot(*role, (*estimate, y)).exported_as(format!("{name}: estimate")));
        let seen = interval.within(panel.x.range);
        let [before, after] = [seen.low - panel.x.range.low, panel.x.range.high - seen.high];
        // In line with its interval, a label cannot be taken for another's.
        let (x, side) = match before > after {
            _ if before.max(after) < 0.33 * panel.x.range.width() => (seen.middle(), Side::Above),
            true => (seen.low, Side::Left),
            false => (seen.high, Side::Right),
        };
        panel.add(Mark::text(*role, (x, y), side, format!("{name} {shown}")).or_just(name));
    }
    panel.placed(Place::Main(0.3 + 0.18 * rows.len() as f64))
}

/// Axes for a quantity against the amount of data, which runs in logs over `sizes`.
pub fn against_size(sizes: Interval, y: Axis) -> Panel {
    Panel::new(
        Axis::log("n, amount of data", Interval::new(sizes.low, sizes.high.max(2.0 * sizes.low))).with_symbol("n"),
        y,
    )
}

/// The band between two curves that share their x values, given as (x, interval).
pub fn band(role: Role, intervals: &[(f64, Interval)]) -> Mark {
    let upper = intervals.iter().rev().map(|(x, interval)| (*x, interval.high));
    Mark::new(role, Shape::Fill(intervals.iter().map(|(x, interval)| (*x, interval.low)).chain(upper).collect()))
        .faded(0.2)
        .exported_as(if role == Role::Predictive { "Predictive band" } else { "Band" })
}

/// Draws a density with its name, and returns its points.
pub fn named_curve(panel: &mut Panel, dist: &DistRef, role: Role, name: &str) -> Vec<Point> {
    let curve = curve(panel, dist, role, name);
    let points = if dist.is_discrete() { Vec::new() } else { curve.points().to_vec() };
    add_named(panel, if Role::SERIES.contains(&role) { curve.bold() } else { curve }, &**dist, name.to_owned());
    points
}

/// Bars whose area is 1, of the values that fall in the panel.
pub fn histogram(window: Interval, values: &mut dyn Iterator<Item = f64>, bins: usize, role: Role) -> Mark {
    let (mut counts, mut total, width) = (vec![0.0; bins], 0.0, window.width() / bins as f64);
    for value in values {
        total += 1.0;
        if window.contains(value) {
            counts[((window.fraction_of(value) * bins as f64) as usize).min(bins - 1)] += 1.0;
        }
    }
    let tops = counts
        .into_iter()
        .enumerate()
        .filter(|bin| bin.1 > 0.0)
        .map(|(bin, count)| (window.low + (bin as f64 + 0.5) * width, count / total / width));
    Mark::new(role, Shape::Bars(tops.collect(), 0.92 * width)).faded(0.55)
}
