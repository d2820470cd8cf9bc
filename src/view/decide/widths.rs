//! A point null, with its Bayes factor against the width of the prior.

use super::hypotheses;
use crate::analysis::{Weighing, Widths};
use crate::figure::{Axis, Figure, Mark, Panel, Place, Role, Scale, Side};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::{spoken, write};
use crate::view::Context;
use std::f64::consts::LN_10;

fn panel(context: &Context, Widths { measure, own, factors }: &Widths) -> Panel {
    let symbol = &context.inference.quantity().symbol;
    let points: Vec<(f64, f64)> = factors.iter().map(|&(width, ln)| (width.log10(), ln / LN_10)).collect();
    let x =
        Axis::log(format!("Prior {measure} of {symbol}"), Interval::spanning(factors.iter().map(|&(width, _)| width)));
    let heights = Interval::spanning(points.iter().map(|&(_, height)| height)).union(Interval::around(0.0, 0.5));
    let null = write::given(context.scenario.number(&keys::NULL));
    let y = Axis::new(format!("Bayes factor for {symbol} ≠ {null}"), heights.padded(0.12)).scaled(Scale::Log);
    let mut panel = Panel::new(x, y).headed("Under other widths").placed(Place::Aside);
    panel.add(panel.level(Role::Muted, 0.0).faded(0.3));
    if let Some(&point) = points.iter().find(|(x, _)| (x - own.log10()).abs() < 1e-9) {
        panel.add(Mark::dot(Role::Ink, point).bold().labelled_on(Side::Above, "Yours"));
    }
    panel.marks.insert(1, Mark::line(Role::Likelihood, points).solid().bold().exported_as("Bayes factor"));
    panel
}

pub fn figure(context: &Context, weighing: &Weighing) -> Figure {
    let mut figure = hypotheses::point(context, weighing.bridged);
    let Some(widths) = weighing.widths.as_ref().filter(|_| !figure.panels.is_empty()) else { return figure };
    figure.panels.retain(|panel| panel.place != Place::Aside);
    figure.panels.push(panel(context, widths));
    let span = Interval::spanning(widths.factors.iter().map(|&(_, ln)| ln));
    let [low, high] = [span.low, span.high].map(spoken::from_ln);
    figure.sentence += &format!(" Under the other widths, the factor against the null runs from {low} to {high}.");
    for &(width, ln_factor) in &widths.factors {
        figure.record(&format!("Prior {} {}", widths.measure, write::brief(width, 4)), "log Bayes factor", ln_factor);
    }
    figure
}
