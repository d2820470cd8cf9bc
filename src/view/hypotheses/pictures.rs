//! Prior × likelihood as areas and as a table, and the chance of the next observation.

use super::{Row, condition, decimal, percent};
use crate::figure::{Axis, Mark, Panel, Place, Role, Shape, Side};
use crate::math::Interval;
use crate::model::Hypotheses;
use crate::text::write;

/// A narrower block is too thin to see.
const THINNEST_BLOCK: f64 = 0.004;

/// Where every likelihood is under e to this power, about 5%, they are drawn relative to the largest.
const LN_LEAST_VISIBLE: f64 = -3.0;

/// Stretches of these widths, end to end from 0.
fn end_to_end(widths: impl Iterator<Item = f64>) -> Vec<Interval> {
    let mut stretches = Vec::new();
    let mut start = 0.0;
    for width in widths {
        stretches.push(Interval::new(start, start + width));
        start += width;
    }
    stretches
}

/// For a block too thin to see.
fn hairline(role: Role, across: Interval, up: Interval) -> Option<Mark> {
    let ends = [up.low, up.high].map(|y| (across.middle(), y));
    (across.width() > 0.0 && across.width() < THINNEST_BLOCK).then(|| Mark::new(role, Shape::Segments(vec![ends])))
}

fn add_block(panel: &mut Panel, role: Role, across: Interval, up: Interval) {
    panel.marks.push(Mark::block(role, across, up).faded(0.75));
    panel.marks.extend(hairline(role, across, up));
}

pub(super) fn areas(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Vec<Panel> {
    let square = square(model, rows);
    if !is_revealed {
        return vec![square];
    }
    let bar = posterior_bar(rows, square.x.range);
    vec![square, bar]
}

/// Each hypothesis is as wide as its prior, and is filled to the height of its likelihood.
fn square(model: &Hypotheses, rows: &[Row]) -> Panel {
    let ln_tallest = rows.iter().map(|row| row.likelihood).fold(f64::MIN, f64::max);
    let is_relative = ln_tallest < LN_LEAST_VISIBLE;
    let ln_top = if is_relative { ln_tallest } else { 0.0 };
    let name = if is_relative { "Relative likelihood" } else { "Likelihood" };
    let heights = Interval::new(0.0, 1.14);
    let y = if model.observed.is_empty() { Axis::hidden(heights) } else { Axis::new(name, heights) };
    let mut square = Panel::new(Axis::new("Prior", Interval::new(-0.01, 1.0)), y);
    square.heading = if model.observed.is_empty() {
        "No evidence yet".into()
    } else {
        format!("Filled: {}", model.seen_in_words(&str::to_owned))
    };
    for (row, across) in rows.iter().zip(end_to_end(rows.iter().map(|row| row.prior.exp()))) {
        let height = (row.likelihood - ln_top).exp();
        square.add(Mark::block(row.role, across, Interval::UNIT).faded(0.1));
        square.add(Mark::new(row.role, Shape::Bars(vec![(across.middle(), height)], across.width())).faded(0.75));
        square.marks.extend(hairline(row.role, across, Interval::new(0.0, height)));
        let text = if model.observed.is_empty() {
            format!("{}: {}", row.name, decimal(row.prior))
        } else {
            format!("{}: {} × {}", row.name, decimal(row.prior), decimal(row.likelihood))
        };
        // Among several, a label that strayed from its column would seem to name the next.
        let label = if rows.len() > 2 {
            Mark::caption(row.role, (across.middle(), height + 0.07), Side::Inside, across.width(), text)
        } else {
            Mark::text(row.role, (across.middle(), height), Side::Above, text).large()
        };
        square.add(label.or_just(&row.name));
    }
    square
}

/// One bar, parted among the hypotheses by their posterior probabilities.
fn posterior_bar(rows: &[Row], x_range: Interval) -> Panel {
    // With more than two, a part can be too thin to have its name under it, so they are listed.
    let is_listed = rows.len() > 2;
    let lines = if is_listed { rows.len().div_ceil(2) as f64 } else { 1.0 };
    let mut bar = Panel::bare(x_range, Interval::new(0.55 - 0.55 * lines, 1.0))
        .placed(Place::Main(0.25 + 0.1 * lines))
        .headed("Posterior: each one’s share of the filled area");
    bar.least_height = 3.0 + 1.3 * lines;
    for (index, (row, across)) in rows.iter().zip(end_to_end(rows.iter().map(|row| row.posterior.exp()))).enumerate() {
        add_block(&mut bar, row.role, across, Interval::new(0.55, 0.95));
        let share = percent(row.posterior);
        if is_listed {
            let at = ((index % 2) as f64 / 2.0, 0.25 - 0.55 * (index / 2) as f64);
            bar.add(Mark::caption(row.role, at, Side::Right, 0.45, format!("■ {share} {}", row.name)).bold());
        } else if row.posterior.is_finite() {
            let text = format!("{} {share}", row.name);
            bar.add(Mark::text(row.role, (across.middle(), 0.55), Side::Below, text).or_just(&share).large());
        }
    }
    bar
}

/// A column of the table. Its numbers are logarithms.
struct TableColumn {
    heading: &'static str,
    role: Role,
    value: fn(&Row) -> f64,
    total: Option<f64>,
    /// Otherwise it shows question marks.
    is_known: bool,
}

impl TableColumn {
    /// Line 0 is the heading, and the lines go down from there.
    fn draw(&self, panel: &mut Panel, rows: &[Row], left: f64) {
        let cell = |line: f64, text: String| Mark::caption(self.role, (left, -line), Side::Right, 0.88, text);
        panel.add(cell(0.0, self.heading.into()).or_just(self.heading.trim_start_matches(['×', '=', ' '])).bold());
        for (row, line) in rows.iter().zip((1..).map(f64::from)) {
            let value = (self.value)(row);
            panel.add(cell(line - 0.08, if self.is_known { decimal(value) } else { "?".into() }));
            if self.is_known {
                let across = Interval::new(left, left + 0.85 * value.exp());
                let up = Interval::new(-line - 0.36, -line - 0.24);
                panel.marks.push(Mark::block(self.role, across, up).faded(0.7));
            }
        }
        if self.is_known
            && let Some(total) = self.total
        {
            panel.marks.push(cell(rows.len() as f64 + 1.0, decimal(total)).bold());
        }
    }
}

/// Each number stands over a bar of its size.
pub(super) fn table(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Panel {
    let lines = rows.len() as f64 + 2.0;
    let mut panel = Panel::bare(Interval::new(0.0, 5.2), Interval::new(0.5 - lines.max(6.0), 0.5));
    panel.least_height = 1.7 * lines + 1.5;
    let (_, ln_evidence) = model.ln_products();
    let columns = [
        TableColumn { heading: "Prior", role: Role::Prior, value: |row| row.prior, total: Some(0.0), is_known: true },
        TableColumn {
            heading: "× Likelihood",
            role: Role::Likelihood,
            value: |row| row.likelihood,
            total: None,
            is_known: is_revealed || !model.observed.is_empty(),
        },
        TableColumn {
            heading: "= Product",
            role: Role::Ink,
            value: |row| row.prior + row.likelihood,
            total: Some(ln_evidence),
            is_known: is_revealed,
        },
        TableColumn {
            heading: "Posterior",
            role: Role::Posterior,
            value: |row| row.posterior,
            total: Some(0.0),
            is_known: is_revealed,
        },
    ];
    let names = rows.iter().map(|row| row.name.as_str()).chain(["Total"]);
    for (name, line) in names.zip(1..) {
        panel.marks.push(Mark::caption(Role::Ink, (0.0, -f64::from(line)), Side::Right, 1.15, name));
    }
    for (index, column) in columns.iter().enumerate() {
        column.draw(&mut panel, rows, 1.25 + index as f64);
    }
    // Rules under the headings and over the totals.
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
        let label = format!("{}: {}", write::capitalised(name), percent(chances[kind].ln()));
        panel.add(Mark::caption(Role::Ink, (0.0, y - 0.1), Side::Right, 1.0, label).bold());
        let parts = end_to_end(beliefs.iter().zip(&model.chances).map(|(belief, chances)| belief * chances[kind]));
        for (index, across) in parts.into_iter().enumerate() {
            add_block(&mut panel, Role::hue(index), across, Interval::new(y - 0.75, y - 0.35));
        }
    }
    let room = 1.0 / model.names.len().max(4) as f64;
    let legend = model.names.iter().enumerate().map(|(index, name)| {
        Mark::caption(Role::hue(index), (index as f64 * room, -0.25), Side::Right, 0.95 * room, format!("■ {name}"))
    });
    panel.marks.extend(legend);
    panel
}
