//! Each hypothesis as a jar of sweets, under bars for its prior and its posterior.

use super::{Row, percent};
use crate::figure::{Axis, Glyph, Look, Mark, Panel, Role, Shape, Side, Things};
use crate::math::Interval;
use crate::model::Hypotheses;
use crate::view::things;

/// Each jar has a width of 1 to itself.
const BAR_WIDTH: f64 = 0.3;
/// The height under the bars that the names take.
const NAMES: f64 = 0.14;

fn bars(panel: &mut Panel, rows: &[Row], role: Role, shift: f64, ln_of: fn(&Row) -> f64) {
    let name = if role == Role::Prior { "Prior" } else { "Posterior" };
    let tops: Vec<(f64, f64)> =
        rows.iter().enumerate().map(|(index, row)| (index as f64 + shift, ln_of(row).exp())).collect();
    let room = if shift == 0.0 { 0.9 } else { 1.3 * BAR_WIDTH };
    for (&(x, height), row) in tops.iter().zip(rows) {
        let share = Mark::caption(role, (x, height + 0.08), Side::Inside, room, percent(ln_of(row))).bold();
        panel.add(if rows.len() <= 3 { share.large() } else { share });
        panel.add(Mark::caption(role, (x, height + 0.22), Side::Inside, room, name).or_just(""));
    }
    panel.add(Mark::new(role, Shape::Bars(tops, BAR_WIDTH)).faded(if role == Role::Prior { 0.45 } else { 0.9 }));
}

pub(super) fn panels(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Vec<Panel> {
    let across = Interval::around((rows.len() - 1) as f64 / 2.0, rows.len() as f64 / 2.0 + 0.15);
    let mut main = Panel::new(Axis::hidden(across), Axis::hidden(Interval::new(-NAMES, 1.3)));
    main.add(main.level(Role::Muted, 0.0).faded(0.5));
    if is_revealed {
        bars(&mut main, rows, Role::Prior, -0.55 * BAR_WIDTH, |row| row.prior);
        bars(&mut main, rows, Role::Posterior, 0.55 * BAR_WIDTH, |row| row.posterior);
    } else {
        bars(&mut main, rows, Role::Prior, 0.0, |row| row.prior);
    }
    let looks: Vec<Look> =
        model.kinds.iter().enumerate().map(|(kind, name)| things::look(Glyph::Sweet, kind, name)).collect();
    let mut shelf = things::shelf(&main, if rows.len() <= 3 { 6.0 } else { 4.0 });
    for (index, (row, chances)) in rows.iter().zip(&model.chances).enumerate() {
        main.add(Mark::caption(Role::Ink, (index as f64, -0.6 * NAMES), Side::Inside, 0.96, &row.name).bold());
        shelf.add(things::jar(index as f64, 0.8, chances, &looks));
    }
    let drawn = model.observed.iter().take(things::MOST_IN_ROW).map(|&kind| looks[kind]).collect();
    vec![main, things::banner(Things { glyph: Glyph::Sweet, looks: drawn }), shelf]
}
