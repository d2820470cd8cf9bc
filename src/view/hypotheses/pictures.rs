//! Prior × likelihood as areas and as a table, and the chance of the next observation.

use super::{Row, condition, decimal, percent};
use crate::figure::{Axis, Mark, Panel, Place, Role, Shape, Side};
use crate::math::Interval;
use crate::model::Hypotheses;
use crate::text::write;

/// Stretches of these widths, end to end from 0.
fn end_to_end(widths: impl Iterator<Item = f64>) -> Vec<Interval> {
    widths.scan(0.0, |end, width| Some(Interval::new(std::mem::replace(end, *end + width), *end))).collect()
}

/// For a block too thin to see.
fn hairline(role: Role, across: Interval, up: Interval) -> Option<Mark> {
    let ends = [up.low, up.high].map(|y| (across.middle(), y));
    (across.width() > 0.0 && across.width() < 0.004).then(|| Mark::new(role, Shape::Segments(vec![ends])))
}

fn add_block(panel: &mut Panel, role: Role, across: Interval, up: Interval) {
    panel.marks.extend([Mark::block(role, across, up).faded(0.75)].into_iter().chain(hairline(role, across, up)));
}

/// Each hypothesis is as wide as its prior, and is filled to the height of its likelihood.
pub(super) fn areas(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Vec<Panel> {
    let tallest = rows.iter().map(|row| row.likelihood).fold(f64::MIN, f64::max);
    let (top, name) = if tallest < -3.0 { (tallest, "Relative likelihood") } else { (0.0, "Likelihood") };
    let heights = Interval::new(0.0, 1.14);
    let y = if model.observed.is_empty() { Axis::hidden(heights) } else { Axis::new(name, heights) };
    let mut square = Panel::new(Axis::new("Prior", Interval::new(-0.01, 1.0)), y);
    square.heading = if model.observed.is_empty() {
        "No evidence yet".into()
    } else {
        format!("Filled: {}", model.seen_in_words(&str::to_owned))
    };
    for (row, across) in rows.iter().zip(end_to_end(rows.iter().map(|row| row.prior.exp()))) {
        let height = (row.likelihood - top).exp();
        square.add(Mark::block(row.role, across, Interval::UNIT).faded(0.1));
        square.add(Mark::new(row.role, Shape::Bars(vec![(across.middle(), height)], across.width())).faded(0.75));
        square.marks.extend(hairline(row.role, across, Interval::new(0.0, height)));
        let text = match model.observed.is_empty() {
            true => format!("{}: {}", row.name, decimal(row.prior)),
            false => format!("{}: {} × {}", row.name, decimal(row.prior), decimal(row.likelihood)),
        };
        // Among several, a label that strayed from its column would seem to name the next.
        let label = match rows.len() > 2 {
            true => Mark::caption(row.role, (across.middle(), height + 0.07), Side::Inside, across.width(), text),
            false => Mark::text(row.role, (across.middle(), height), Side::Above, text),
        };
        square.add(label.or_just(&row.name));
    }
    if !is_revealed {
        return vec![square];
    }
    // With more than two, a part can be too thin to have its name under it, so they are listed.
    let lines = if rows.len() > 2 { rows.len().div_ceil(2) as f64 } else { 1.0 };
    let mut bar = Panel::bare(square.x.range, Interval::new(0.55 - 0.55 * lines, 1.0))
        .placed(Place::Main(0.2 + 0.1 * lines))
        .headed("Posterior: each one’s share of the filled area");
    bar.least_height = if rows.len() > 2 { 3.0 + 1.3 * lines } else { 0.0 };
    for (index, (row, across)) in rows.iter().zip(end_to_end(rows.iter().map(|row| row.posterior.exp()))).enumerate() {
        add_block(&mut bar, row.role, across, Interval::new(0.55, 0.95));
        let share = percent(row.posterior);
        if rows.len() > 2 {
            let at = ((index % 2) as f64 / 2.0, 0.25 - 0.55 * (index / 2) as f64);
            bar.add(Mark::caption(row.role, at, Side::Right, 0.45, format!("■ {share} {}", row.name)).bold());
        } else if row.posterior.is_finite() {
            let text = format!("{} {share}", row.name);
            bar.add(Mark::text(row.role, (across.middle(), 0.55), Side::Below, text).or_just(&share));
        }
    }
    vec![square, bar]
}

/// Each number stands over a bar of its size.
pub(super) fn table(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Panel {
    let lines = rows.len() as f64 + 2.0;
    let mut panel = Panel::bare(Interval::new(0.0, 5.2), Interval::new(0.5 - lines.max(6.0), 0.5));
    panel.least_height = 1.7 * lines + 1.5;
    let ln_evidence = model.ln_products().1;
    type Entry = fn(&Row) -> f64;
    let columns: [(_, _, Entry, _); 4] = [
        ("Prior", Role::Prior, |row| row.prior, Some(0.0)),
        ("× Likelihood", Role::Likelihood, |row| row.likelihood, None),
        ("= Product", Role::Ink, |row| row.prior + row.likelihood, Some(ln_evidence)),
        ("Posterior", Role::Posterior, |row| row.posterior, Some(0.0)),
    ];
    let known = if is_revealed { 4 } else { 1 + usize::from(!model.observed.is_empty()) };
    let names = rows.iter().map(|row| row.name.as_str()).chain(["Total"]);
    panel.marks.extend(
        names.zip(1..).map(|(name, line)| Mark::caption(Role::Ink, (0.0, -f64::from(line)), Side::Right, 1.15, name)),
    );
    for (index, (heading, role, value, total)) in columns.into_iter().enumerate() {
        let left = 1.25 + index as f64;
        let cell = |line: f64, text: String| Mark::caption(role, (left, -line), Side::Right, 0.88, text);
        panel.add(cell(0.0, heading.into()).or_just(heading.trim_start_matches(['×', '=', ' '])).bold());
        for (row, line) in rows.iter().zip((1..).map(f64::from)) {
            panel.add(cell(line - 0.08, if index < known { decimal(value(row)) } else { "?".into() }));
            let (across, up) =
                (Interval::new(left, left + 0.85 * value(row).exp()), Interval::new(-line - 0.36, -line - 0.24));
            panel.marks.extend((index < known).then(|| Mark::block(role, across, up).faded(0.7)));
        }
        panel.marks.extend(total.filter(|_| index < known).map(|ln| cell(lines - 1.0, decimal(ln)).bold()));
    }
    panel.marks.extend([-0.45, 1.5 - lines].map(|y| panel.level(Role::Muted, y).faded(0.3)));
    panel.headed(if model.observed.is_empty() { "No evidence yet".into() } else { condition(model) })
}

/// A bar for each kind of evidence, made of what each hypothesis adds to its chance.
pub(super) fn next(model: &Hypotheses, beliefs: &[f64], chances: &[f64]) -> Panel {
    let count = model.kinds.len() as f64;
    let mut panel = Panel::new(
        Axis::new("Probability of the next observation", Interval::UNIT),
        Axis::hidden(Interval::new(-count.max(3.0) - 0.6, 0.0)),
    );
    panel.least_height = 2.6 * count + 6.0;
    for (kind, name) in model.kinds.iter().enumerate() {
        let y = -0.75 - kind as f64;
        panel.add(
            Mark::caption(
                Role::Ink,
                (0.0, y - 0.1),
                Side::Right,
                1.0,
                format!("{}: {}", write::capitalised(name), percent(chances[kind].ln())),
            )
            .bold(),
        );
        let parts = end_to_end(beliefs.iter().zip(&model.chances).map(|(belief, chances)| belief * chances[kind]));
        parts.into_iter().enumerate().for_each(|(index, across)| {
            add_block(&mut panel, Role::hue(index), across, Interval::new(y - 0.75, y - 0.35))
        });
    }
    let room = 1.0 / model.names.len().max(4) as f64;
    let legend = model.names.iter().enumerate().map(|(index, name)| {
        Mark::caption(Role::hue(index), (index as f64 * room, -0.25), Side::Right, 0.95 * room, format!("■ {name}"))
    });
    panel.marks.extend(legend);
    panel
}
