//! The Bayes factor against n, and where it first passes a threshold.

use super::{NO_DATA, along, place, sequence, so_far};
use crate::analysis::{Analysis, Survey};
use crate::figure::{Axes, Axis, Figure, Mark, Panel, Point, Role, Scale, Side};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::{spoken, write};
use crate::view::decide::hypotheses::no_factor;
use crate::view::decide::prior_in_words::under_the_prior;
use crate::view::parameter::data_heading;
use crate::view::speech::Speech;
use crate::view::window;
use std::f64::consts::LN_10;

pub fn figure(analysis: &Analysis, axes: &Axes, survey: &Survey) -> Figure {
    let Some((sequence, step)) = sequence(analysis) else { return Figure::saying(NO_DATA) };
    let scenario = &analysis.scenario;
    let null = scenario.number(&keys::NULL);
    let threshold = scenario.number(&keys::THRESHOLD);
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
    let crossing = survey.crossing.filter(|&(crossed_at, _)| crossed_at <= step);
    let logs = survey.milestones.iter().filter_map(|milestone| Some(milestone.ln_factor? / LN_10));
    let heights = Interval::spanning(logs).union(Interval::around(0.0, 1.5 * threshold.log10())).padded(0.05);
    let y = Axis::new(format!("Bayes factor against {claim}"), axes.steady("factor", heights));
    let mut panel = along(sequence, y.scaled(Scale::Log)).headed(data_heading(analysis));
    let reach = panel.y.range.padded(10.0);
    let point_at = |step: usize, ln_factor: f64| (place(sequence, step), reach.clamp(ln_factor / LN_10));
    let mut points: Vec<Point> = so_far(analysis, survey, step)
        .iter()
        .filter_map(|milestone| Some(point_at(milestone.step, milestone.ln_factor?)))
        .collect();
    if let Some((crossed_at, ln_factor)) = crossing {
        let (x, y) = point_at(crossed_at, ln_factor);
        points.insert(points.partition_point(|&(other, _)| other < x), (x, y));
    }
    panel.add(panel.level(Role::Muted, 0.0).faded(0.3));
    panel.add(Mark::line(Role::Posterior, points).bold());
    if step > 0 {
        panel.add(Mark::dot(Role::Posterior, point_at(step, ln_now)).exported_as("Now"));
    }
    add_thresholds(&mut panel, threshold, &claim);

    let threshold = write::given(threshold);
    let history = match crossing {
        Some((crossed_at, ln_factor)) => {
            let size = write::given(sequence.size_after(crossed_at));
            panel.add(Mark::dot(Role::Ink, point_at(crossed_at, ln_factor)).labelled(format!("n = {size}")));
            let side = for_or_against(ln_factor);
            if survey.is_exhaustive {
                format!("They first reached {threshold} to 1 {side} it at n = {size}.")
            } else {
                format!("They had reached {threshold} to 1 {side} it by n = {size}.")
            }
        }
        None if survey.is_exhaustive => format!("They have not reached {threshold} to 1 either way."),
        None => String::new(),
    };
    let prior = under_the_prior(&analysis.scenario, now);
    let only = Interval::new(null, null);
    let [said, _] = Speech::about(&analysis.question.quantity, only).claims(only);
    let verdict = if ln_now.abs() < 1e-9 {
        format!("The data so far say nothing of whether {said}, {prior}.")
    } else {
        let odds = if ln_now.abs() < 0.1 { write::from_ln(ln_now.abs()) } else { spoken::from_ln(ln_now.abs()) };
        format!("The data so far are {odds} to 1 {} the claim that {said}, {prior}.", for_or_against(ln_now))
    };
    let mut figure = Figure::saying(format!("{verdict} {history}").trim_end()).with_panels(vec![panel]);
    figure.record(&format!("Against {claim}"), "log Bayes factor", ln_now);
    figure.guide.window = Some(window::of_parameter(scenario, now));
    figure
}

fn for_or_against(ln_factor_against: f64) -> &'static str {
    if ln_factor_against > 0.0 { "against" } else { "for" }
}

fn add_thresholds(panel: &mut Panel, threshold: f64, claim: &str) {
    let height = threshold.log10();
    for (y, direction, side) in [(height, "against", Side::Above), (-height, "for", Side::Below)] {
        let text = format!("{} to 1 {direction} {claim}", write::given(threshold));
        panel.add(panel.level(Role::Contrast, y));
        panel.add(Mark::text(Role::Contrast, (panel.x.range.at(0.15), y), side, text));
    }
}
