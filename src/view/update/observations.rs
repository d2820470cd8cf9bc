//! The data one by one: dots along an axis, or a histogram.

use crate::analysis::Histogram;
use crate::figure::{Axis, Mark, Panel, Place, Point, Role, Scale, Shape};
use crate::math::{Interval, mean};
use crate::scenario::keys;
use crate::view::{Context, window};

const MOST_DOTS: usize = 40;

/// A few values that are on the parameter's own scale, and so can lie along its axis.
pub fn on_axis<'a>(context: &Context<'a>) -> Option<&'a [f64]> {
    let values = context.analysis.data.seen().filter(|values| (1..=MOST_DOTS).contains(&values.len()))?;
    let span = Interval::spanning(values.iter().copied());
    let centre = context.inference.estimate()?.value;
    let is_same_scale =
        !context.inference.quantity().range.is_finite() && (centre - mean(values)).abs() <= 1e-9 * centre.abs();
    let leaves_room = window::bulk(&*context.inference.posterior.dist).width() > 0.15 * span.width();
    let is_wanted = context.scenario.is(&keys::ZOOM, "auto") && context.scenario.shows("data");
    (is_same_scale && leaves_room && is_wanted).then_some(values)
}

/// Each dot is at its own value, and above the earlier ones that it would touch.
pub fn dots(panel: &Panel, values: &[f64]) -> Mark {
    let gap = panel.x.range.width() / 50.0;
    let rise = panel.y.range.high / (values.len() as f64).max(25.0);
    let mut dots: Vec<Point> = Vec::new();
    for &value in values {
        let is_free = |height: &f64| !dots.iter().any(|&(x, y)| y == *height && (x - value).abs() < gap);
        if let Some(height) = (0..MOST_DOTS).map(|level| (level as f64 + 0.6) * rise).find(is_free) {
            dots.push((value, height));
        }
    }
    Mark::new(Role::Likelihood, Shape::Dots(dots)).labelled("Data")
}

pub fn panel(context: &Context, histogram: &Histogram) -> Option<Panel> {
    let scenario = context.scenario;
    // Yeses and noes are drawn as the things themselves.
    if scenario.definition.part_of_whole.is_some() || on_axis(context).is_some() {
        return None;
    }
    let measure = scenario.text_of(&keys::MEASURE);
    let name = if measure.is_empty() { "Value" } else { &measure };
    let reach = Interval::spanning(histogram.bins.iter().map(|&(middle, _)| middle));
    let x = Axis::new(name, Interval::new(reach.low - histogram.width, reach.high + histogram.width));
    let x = x.scaled(if histogram.is_whole { Scale::Whole } else { Scale::Linear });
    let tallest = histogram.bins.iter().fold(0.0, |most, &(_, count)| count.max(most));
    let y = Axis::new("Count", Interval::new(0.0, 1.08 * tallest)).scaled(Scale::Whole);
    let mut panel = Panel::new(x, y).placed(Place::Aside).headed("The data");
    panel.add(Mark::new(Role::Likelihood, Shape::Bars(histogram.bins.clone(), 0.92 * histogram.width)).faded(0.6));
    Some(panel)
}
