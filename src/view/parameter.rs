//! What the views share in showing the parameter: its axes, its headings and a range to start from.

use crate::dist::{Dist, DistRef};
use crate::figure::{Axis, Panel};
use crate::infer::{Inference, Marginal};
use crate::math::Interval;
use crate::scenario::keys;
use crate::view::{Context, window};

/// Axes for densities of the parameter, fitted to `dists`, of which the first matters most.
pub fn parameter_panel(context: &Context, fit: Interval, dists: &[DistRef]) -> Panel {
    let locked = context.scenario.numbers(&keys::AXES);
    let x =
        locked.as_ref().map_or_else(|| context.axes.steady("parameter", fit), |axes| Interval::new(axes[0], axes[1]));
    let mut peaks = dists.iter().map(|dist| window::peak(&**dist, fit));
    let fitted = window::heights(peaks.next().unwrap_or(0.0), peaks);
    let y = locked.map_or_else(|| context.axes.steady("density", fitted), |axes| Interval::new(0.0, axes[2]));
    let parameter = context.inference.model.parameter();
    Panel::new(
        Axis::new(parameter.label(), x),
        Axis::new(if dists.first().is_some_and(|dist| dist.is_discrete()) { "Probability" } else { "Density" }, y),
    )
}

pub fn data_heading(inference: &Inference) -> String {
    let model = &inference.model;
    if model.has_data() { format!("Data: {}", model.data_in_words()) } else { "No data yet".into() }
}

/// "Posterior Beta(9, 5)".
pub fn titled(name: &str, belief: &Marginal) -> String {
    belief
        .form
        .as_ref()
        .filter(|form| form.family().is_some() && !form.is_joint())
        .map_or(name.to_owned(), |form| format!("{name} {}", form.title()))
}

/// The upper half of a distribution, starting at a round number.
pub fn suggested_range(dist: &dyn Dist) -> Interval {
    let high = dist.support().high;
    Interval::new(dist.round(dist.median(), 1.0), if high > 1e15 { f64::INFINITY } else { high })
}
