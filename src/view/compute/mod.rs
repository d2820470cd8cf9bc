//! Compute: how is the posterior found, and how close does each method come?

mod arithmetic;
pub mod chains;
pub mod comparison;
mod diagnostics;
pub mod nuts;
mod path;
pub mod simple;

use super::{Context, parameter, plot};
use crate::figure::{Panel, Role};
use crate::math::Interval;

const HISTOGRAM_BINS: usize = 40;

/// The right answer, for a method's work to be drawn over.
fn truth_panel(context: &Context, window: Interval) -> Panel {
    let inference = context.inference;
    let truth = &inference.posterior.dist;
    let mut panel = parameter::parameter_panel(context, window, std::slice::from_ref(truth))
        .headed(parameter::data_heading(context.analysis));
    panel.y.range.high *= 1.15;

    plot::named_curve(&mut panel, truth, Role::Posterior, "Posterior");
    panel
}

fn add_histogram(panel: &mut Panel, draws: &[f64]) {
    let bars = plot::histogram(panel.x.range, &mut draws.iter().copied(), HISTOGRAM_BINS, Role::Draw);
    panel.add(bars.labelled("Draws"));
}
