//! Each hypothesis as a jar of sweets, under bars for its prior and its posterior.

use super::{Row, percent};
use crate::figure::{Axis, Glyph, Look, Mark, Panel, Place, Role, Shape, Side, Things};
use crate::math::Interval;
use crate::model::Hypotheses;
use crate::view::things;

/// Each jar has a width of 1 to itself.
const BAR_WIDTH: f64 = 0.3;
/// More jars than this leave no room for large numbers, or for a line of likelihoods.
const FEW: usize = 3;

/// A bar over each jar, and its name in the strip below.
fn bars([main, names]: [&mut Panel; 2], rows: &[Row], role: Role, shift: f64) {
    let (name, brief, opacity) =
        if role == Role::Prior { ("Prior", "Prior", 0.45) } else { ("Posterior", "Post.", 0.9) };
    let room = if shift == 0.0 { 0.9 } else { 2.0 * shift.abs() };
    let mut tops = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let ln_share = if role == Role::Prior { row.prior } else { row.posterior };
        let top = (index as f64 + shift, ln_share.exp());
        let share = Mark::text(role, top, Side::Above, plain_percent(ln_share)).bold();
        main.add(if rows.len() < FEW { share.large() } else { share });
        names.add(Mark::caption(role, (top.0, 0.5), Side::Inside, room, name).or_just(brief));
        tops.push(top);
    }
    main.add(Mark::new(role, Shape::Bars(tops, BAR_WIDTH)).faded(opacity));
}

/// With no powers of ten.
fn plain_percent(ln_share: f64) -> String {
    if ln_share.is_finite() && ln_share.exp() < 1e-4 { "under 0.01%".into() } else { percent(ln_share) }
}

pub(super) fn panels(model: &Hypotheses, rows: &[Row], is_revealed: bool) -> Vec<Panel> {
    let across = Interval::around((rows.len() - 1) as f64 / 2.0, rows.len() as f64 / 2.0);
    let mut main = Panel::new(Axis::hidden(across), Axis::hidden(Interval::new(0.0, 1.25)));
    // Bars can do with less height than curves, which leaves a phone room for the jars.
    main.place = Place::Main(0.5);
    main.add(main.level(Role::Muted, 0.0).faded(0.5));
    let mut bar_names = things::shelf(&main, 1.2);
    if is_revealed {
        bars([&mut main, &mut bar_names], rows, Role::Prior, -0.6 * BAR_WIDTH);
        bars([&mut main, &mut bar_names], rows, Role::Posterior, 0.6 * BAR_WIDTH);
    } else {
        bars([&mut main, &mut bar_names], rows, Role::Prior, 0.0);
    }
    let looks: Vec<Look> =
        model.kinds.iter().enumerate().map(|(kind, name)| things::look(Glyph::Sweet, kind, name)).collect();
    let mut shelf = things::shelf(&main, if rows.len() <= FEW { 5.5 } else { 4.0 });
    let mut jar_names = things::shelf(&main, 2.5);
    for (index, (row, chances)) in rows.iter().zip(&model.chances).enumerate() {
        let x = index as f64;
        shelf.add(things::jar(x, 0.8, chances, &looks));
        jar_names.add(Mark::caption(Role::Ink, (x, 0.76), Side::Inside, 0.96, &row.name).bold());
        if !model.observed.is_empty() && rows.len() <= FEW {
            let chance = plain_percent(row.likelihood);
            let likelihood =
                Mark::caption(Role::Likelihood, (x, 0.26), Side::Inside, 0.96, format!("Likelihood {chance}"));
            jar_names.add(likelihood.or_just(&chance));
        }
    }
    let drawn = model.observed.iter().take(things::MOST_IN_ROW).map(|&kind| looks[kind]).collect();
    vec![main, things::banner(Things { glyph: Glyph::Sweet, looks: drawn }), bar_names, shelf, jar_names]
}
