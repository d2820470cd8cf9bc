//! What the views share in showing the parameter: its axes, its headings and ranges in words.

use crate::analysis::{Analysis, Origin};
use crate::dist::DistRef;
use crate::figure::{Axis, Panel, Scale};
use crate::math::Interval;
use crate::model::{Marginal, Quantity};
use crate::scenario::keys;
use crate::text::write;
use crate::view::{Context, window};

/// Axes for densities of the parameter, fitted to `dists`, of which the first matters most.
pub(super) fn parameter_panel(context: &Context, fit: Interval, dists: &[DistRef]) -> Panel {
    // The left end, the right end and the top.
    let locked = context.scenario.numbers(&keys::AXES);
    let x = match &locked {
        Some(axes) => Interval::new(axes[0], axes[1]),
        None => context.axes.steady("parameter", fit),
    };
    let mut peaks = dists.iter().map(|dist| window::peak(&**dist, fit));
    let fitted = window::heights(peaks.next().unwrap_or(0.0), peaks);
    let y = match &locked {
        Some(axes) => Interval::new(0.0, axes[2]),
        None => context.axes.steady("density", fitted),
    };
    let is_discrete = dists.first().is_some_and(|dist| dist.is_discrete());
    let scale = if dists.first().is_some_and(|dist| dist.is_counts()) { Scale::Whole } else { Scale::Linear };
    Panel::new(quantity_axis(context.inference.quantity(), x).scaled(scale), Axis::of_heights(is_discrete, y))
}

pub fn quantity_axis(quantity: &Quantity, range: Interval) -> Axis {
    Axis::new(quantity.label(), range).with_symbol(&quantity.symbol)
}

pub fn data_heading(analysis: &Analysis) -> String {
    let data = &analysis.data;
    if !data.model.has_data() {
        return "No data yet".into();
    }
    let origin = match data.origin {
        Origin::MadeUp if analysis.scenario.definition.part_of_whole.is_some() => " (in a made-up order)",
        Origin::MadeUp if analysis.scenario.definition.values.is_some() => " (made-up values)",
        Origin::Simulated => " (simulated)",
        Origin::Own | Origin::MadeUp => "",
    };
    format!("Data: {}{origin}", data.model.data_in_words(&analysis.scenario.words))
}

/// "At n = 10".
pub fn at_size(analysis: &Analysis, size: f64) -> String {
    analysis.data.model.at_size(size, &analysis.scenario.words)
}

/// "Posterior Beta(9, 5)".
pub(super) fn titled(context: &Context, name: &str, marginal: &Marginal) -> String {
    match &marginal.form {
        Some(form) if form.family().is_some() && !form.is_joint() && context.scenario.is_on(&keys::FORMULAS) => {
            format!("{name} {}", form.title())
        }
        _ => name.to_owned(),
    }
}

/// "0.2 ≤ θ ≤ 0.5", or the simpler form where an end does not bind within `support`.
pub fn range_in_words(symbol: &str, range: Interval, support: Interval) -> String {
    let [low, high] = [range.low, range.high].map(write::given);
    match (range.low <= support.low, range.high >= support.high) {
        _ if range.width() == 0.0 => format!("{symbol} = {low}"),
        (true, false) => format!("{symbol} ≤ {high}"),
        (false, true) => format!("{symbol} ≥ {low}"),
        _ => format!("{low} ≤ {symbol} ≤ {high}"),
    }
}
