//! Distributions as marks.

use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Callout, Effect, Mark, Panel, Place, Point, Reading, Role, Shape, Side};
use crate::math::{Interval, sorted_distinct};
use crate::text::write;

const MOST_TRACED_POINTS: usize = 5000;
/// As a share of the panel's width.
const SHORTEST_CHORD: f64 = 1e-4;
/// How far a curve may be from its chord, as a share of the panel's height.
const MOST_STRAYING: f64 = 2e-4;

/// Points on `f` across the panel, closer together where it bends. `knots` are places not to miss.
pub fn trace(panel: &Panel, f: &dyn Fn(f64) -> f64, knots: &[f64]) -> Vec<Point> {
    let window = panel.x.range;
    let heights = panel.y.range;
    // Infinities become finite but far off the plot, where the renderer clips them.
    let reach = heights.padded(20.0);
    let per_x = 1.0 / window.width();
    let per_y = 1.0 / heights.width();
    let at = |x: f64| (x, reach.clamp(f(x)));
    let xs = sorted_distinct(window.grid(32).chain(knots.iter().copied().filter(|&x| window.contains(x))).collect());
    // A stack, with the next point to the right on top.
    let mut pending: Vec<Point> = xs.into_iter().rev().map(at).collect();
    let mut points: Vec<Point> = pending.pop().into_iter().collect();
    while let (Some(&(left, left_y)), Some(&(right, right_y))) = (points.last(), pending.last()) {
        let (middle, middle_y) = at(left.midpoint(right));
        let span = (right - left) * per_x;
        let rise = (right_y - left_y) * per_y;
        let sag = (middle_y - left_y.midpoint(right_y)).abs() * per_y;
        // The distance at right angles to the chord is sag × span / length, on a plot half as high as it is wide.
        let bends = sag * span > MOST_STRAYING * (span * span + rise * rise / 4.0).sqrt();
        let is_out_of_sight = left_y.min(right_y).min(middle_y) > heights.high;
        let can_be_halved = span > SHORTEST_CHORD && left < middle && middle < right;
        if bends && !is_out_of_sight && can_be_halved && points.len() < MOST_TRACED_POINTS {
            pending.push((middle, middle_y));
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
    let bars_across = if dist.is_discrete() { 24.0 } else { 110.0 };
    let widest = panel.x.range.width() / bars_across;
    let narrowest = panel.x.range.width() / 900.0;
    let allowed_by_neighbours = dist.atoms().windows(2).map(|pair| 0.4 * (pair[1].at - pair[0].at));
    allowed_by_neighbours.fold(widest, f64::min).max(narrowest)
}

fn bars(panel: &Panel, dist: &dyn Dist, role: Role) -> Mark {
    let width = bar_width(panel, dist);
    let scale = mass_scale(panel);
    let shift = if role == Role::Prior { -width / 2.0 } else { width / 2.0 };
    let tops = dist.atoms().iter().map(|atom| (atom.at + shift, scale * atom.ln_mass.exp()));
    Mark::new(role, Shape::Bars(tops.collect(), width)).faded(if role == Role::Prior { 0.45 } else { 0.9 })
}

/// For a prior whose posterior is yet to be revealed.
pub fn centre_bars(panel: &mut Panel) {
    for mark in panel.marks.iter_mut().filter(|mark| mark.role == Role::Prior) {
        let Shape::Bars(tops, width) = &mut mark.shape else { continue };
        let shift = *width / 2.0;
        for (x, _) in tops {
            *x += shift;
        }
        for handle in panel.handles.iter_mut().filter(|handle| matches!(handle.effect, Effect::Bar(..))) {
            let (x, _) = &mut handle.at;
            *x += shift;
        }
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
    let inside = points.iter().copied().filter(|&(x, _)| low < x && x < high);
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
    let window = panel.x.range;
    let role = mark.role;
    let pointer_height = 0.12 * panel.y.range.high;
    let is_flat = mark.points().iter().all(|&(_, y)| y < 0.01 * panel.y.range.high);
    if !is_flat {
        panel.add(mark.labelled(text));
        return;
    }
    let core = dist.equal_tailed(0.9);
    if core.high < window.low {
        panel.add(mark);
        panel.add(Mark::text(role, (window.low, pointer_height), Side::Right, format!("← {text}")));
    } else if core.low > window.high {
        panel.add(mark);
        panel.add(Mark::text(role, (window.high, pointer_height), Side::Left, format!("{text} →")));
    } else {
        panel.add(mark.labelled(text));
    }
}

/// One bar cut in two, each part named above its own end. A part is given as (role, size, name).
pub fn split_bar(parts: [(Role, f64, String); 2]) -> Panel {
    const HALF_GAP: f64 = 0.002;
    let [(left_role, left_size, left_name), (right_role, right_size, right_name)] = parts;
    let cut = left_size / (left_size + right_size);
    let block = |role: Role, from: f64, to: f64| {
        Mark::block(role, Interval::new(from, to), Interval::new(0.1, 0.36)).faded(0.8)
    };
    let label = |role: Role, x: f64, side: Side, name: &str| {
        let percentage = name.split(' ').find(|word| word.ends_with('%')).unwrap_or("");
        Mark::text(role, (x, 0.7), side, name).or_just(percentage)
    };
    let mut panel = Panel::strip(2.6);
    panel.add(block(left_role, 0.0, (cut - HALF_GAP).max(0.0)));
    panel.add(label(left_role, 0.0, Side::Right, &left_name));
    panel.add(block(right_role, (cut + HALF_GAP).min(1.0), 1.0));
    panel.add(label(right_role, 1.0, Side::Left, &right_name));
    panel
}

/// Where an interval's label goes. In line with its interval it cannot be taken for another's, so it goes above only
/// if neither end has room.
fn place_of_label(interval: Interval, window: Interval) -> (f64, Side) {
    let seen = interval.within(window);
    let room_before = seen.low - window.low;
    let room_after = window.high - seen.high;
    if room_before.max(room_after) < 0.33 * window.width() {
        (seen.middle(), Side::Above)
    } else if room_before > room_after {
        (seen.low, Side::Left)
    } else {
        (seen.high, Side::Right)
    }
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
        let (x, side) = place_of_label(*interval, panel.x.range);
        panel.add(Mark::text(*role, (x, y), side, format!("{name} {shown}")).or_just(name));
    }
    panel.placed(Place::Main(0.3 + 0.18 * rows.len() as f64))
}

/// Axes for a quantity against the amount of data, which runs in logs over `sizes`.
pub fn against_size(sizes: Interval, y: Axis) -> Panel {
    let sizes = Interval::new(sizes.low, sizes.high.max(2.0 * sizes.low));
    Panel::new(Axis::log("n, amount of data", sizes).with_symbol("n"), y)
}

/// The band between two curves that share their x values, given as (x, interval).
pub fn band(role: Role, intervals: &[(f64, Interval)]) -> Mark {
    let lower = intervals.iter().map(|(x, interval)| (*x, interval.low));
    let upper = intervals.iter().rev().map(|(x, interval)| (*x, interval.high));
    Mark::new(role, Shape::Fill(lower.chain(upper).collect())).faded(0.2).exported_as(if role == Role::Predictive {
        "Predictive band"
    } else {
        "Band"
    })
}

/// Draws a density with its name, and returns its points.
pub fn named_curve(panel: &mut Panel, dist: &DistRef, role: Role, name: &str) -> Vec<Point> {
    let curve = curve(panel, dist, role, name);
    let points = if dist.is_discrete() { Vec::new() } else { curve.points().to_vec() };
    add_named(
        panel,
        if role == Role::Posterior || Role::SERIES.contains(&role) { curve.bold() } else { curve },
        &**dist,
        name.to_owned(),
    );
    points
}

/// Bars on the scale of a density. Values outside `window` have no bar, but count towards the total.
pub fn histogram(window: Interval, values: &mut dyn Iterator<Item = f64>, bins: usize, role: Role) -> Mark {
    let width = window.width() / bins as f64;
    let mut counts = vec![0.0; bins];
    let mut total = 0.0;
    for value in values {
        total += 1.0;
        if window.contains(value) {
            let bin = (window.fraction_of(value) * bins as f64) as usize;
            counts[bin.min(bins - 1)] += 1.0;
        }
    }
    let tops = counts
        .into_iter()
        .enumerate()
        .filter(|&(_, count)| count > 0.0)
        .map(|(bin, count)| (window.low + (bin as f64 + 0.5) * width, count / total / width));
    Mark::new(role, Shape::Bars(tops.collect(), 0.92 * width)).faded(0.55)
}

/// Puts names along x in place of the ticks, one step apart from `first` on.
pub fn name_places(panel: &mut Panel, first: f64, names: &[String]) {
    // The domain holds no whole number, and so no tick.
    panel.x.domain = Interval::around(0.5, 0.0);
    panel.x.scale = crate::figure::Scale::Whole;
    let callout =
        |(step, name): (usize, &String)| Callout { at: first + step as f64, text: name.clone(), role: Role::Muted };
    panel.x.callouts = names.iter().enumerate().map(callout).collect();
}
