//! The Bayes factor against n, and where it first passes a threshold.

use super::{NO_DATA, along, place, sequence, so_far};
use crate::analysis::{Analysis, Survey};
use crate::figure::{Axes, Axis, Figure, Mark, Point, Role, Scale, Side};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::decide::hypotheses::no_factor;
use crate::view::decide::prior_in_words::under_the_prior;
use crate::view::parameter::data_heading;
use crate::view::window;
use std::f64::consts::LN_10;

pub fn figure(analysis: &Analysis, axes: &Axes, survey: &Survey) -> Figure {
    let (scenario, Some((sequence, step))) = (&analysis.scenario, sequence(analysis)) else {
        return Figure::saying(NO_DATA);
    };
    let (null, threshold) = (scenario.number(&keys::NULL), scenario.number(&keys::THRESHOLD));
    let claim = format!("{} = {}", analysis.question.quantity.symbol, write::given(null));
    let now = match &analysis.inference {
        Ok(now) => now,
        Err(_) if analysis.question.joint_prior.is_none() => {
            return Figure::saying("An improper prior has no Bayes factor. Choose a proper prior.");
        }
        Err(error) => return Figure::failed(error.clone()),
    };
    let ln_now = match now.ln_factor_against(null) {
        None => return Figure::saying(no_factor(now)),
        Some(_) if step == 0 => 0.0,
        Some(ln_factor) => ln_factor,
    };
    let found = survey.crossing.filter(|found| found.0 <= step);
    let bar = threshold.log10();
    let logs = survey.milestones.iter().filter_map(|it| Some(it.ln_factor? / LN_10));
    let heights = Interval::spanning(logs).union(Interval::around(0.0, 1.5 * bar)).padded(0.05);
    let y = Axis::new(format!("Bayes factor against {claim}"), axes.steady("factor", heights));
    let mut panel = along(sequence, y.scaled(Scale::Log)).headed(data_heading(analysis));
    let at = |(step, ln): (usize, f64)| (place(sequence, step), panel.y.range.padded(10.0).clamp(ln / LN_10));
    let mut points: Vec<Point> =
        so_far(analysis, survey, step).iter().filter_map(|it| Some(at((it.step, it.ln_factor?)))).collect();
    let crossed = found.map(at);
    if let Some(point) = crossed {
        points.insert(points.partition_point(|other| other.0 < point.0), point);
    }
    panel.add(panel.level(Role::Muted, 0.0).faded(0.3));
    panel.add(Mark::line(Role::Posterior, points).bold());
    for (y, text, side) in [(bar, "against", Side::Above), (-bar, "for", Side::Below)] {
        panel.add(panel.level(Role::Contrast, y));
        panel.add(Mark::text(
            Role::Contrast,
            (panel.x.range.at(0.15), y),
            side,
            format!("{} to 1 {text} {claim}", write::given(threshold)),
        ));
    }
    let size = |step| write::given(sequence.size_after(step));
    let threshold = write::given(threshold);
    let history = match found.zip(crossed) {
        Some(((step, ln), point)) => {
            panel.add(Mark::dot(Role::Ink, point).labelled(format!("n = {}", size(step))));
            format!(
                "The factor {} n = {}, {} it.",
                if survey.is_exhaustive {
                    format!("first reached {threshold} at")
                } else {
                    format!("had reached {threshold} by")
                },
                size(step),
                if ln > 0.0 { "against" } else { "for" }
            )
        }
        None if survey.is_exhaustive => format!("The factor has not reached {threshold} either way."),
        None => String::new(),
    };
    let prior = under_the_prior(now);
    let side = if ln_now > 0.0 { "against" } else { "for" };
    let verdict = match ln_now.abs() {
        ..1e-9 => format!("The data so far neither favour {claim} nor count against it, {prior}."),
        size => format!("The data so far are {} {side} {claim}, {prior}.", write::odds(size)),
    };
    let mut figure = Figure::saying(format!("{verdict} {history}").trim_end()).with_panels(vec![panel]);
    figure.record(&format!("Against {claim}"), "log Bayes factor", ln_now);
    figure.guide.window = Some(window::of_parameter(scenario, now));
    figure
}
