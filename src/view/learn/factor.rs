//! The Bayes factor against n, and where it first passes a threshold.

use super::Sequence;
use crate::figure::{Axis, Control, Figure, Mark, Point, Role, Scale, Side};
use crate::infer::{Crossing, Inference, Job};
use crate::math::Interval;
use crate::scenario::keys;
use crate::text::write;
use crate::view::{Context, inputs, plot, window};
use std::f64::consts::LN_10;

pub fn figure(context: &Context, sequence: &Sequence) -> Figure {
    let Context { scenario, inference, .. } = context;
    if inference.prior.is_none() {
        return Figure::saying("An improper prior has no Bayes factor. Choose a proper prior.");
    }
    if sequence.path.steps() == 0 {
        return Figure::saying("Add some data, or simulate them.");
    }
    let (null, threshold) = (inputs::null(context), scenario.number(&keys::THRESHOLD));
    let claim = format!("{} = {}", inference.model.parameter().symbol, write::given(null));
    let measure = |inference: &Inference| inference.ln_factor_against(null).unwrap_or(0.0);
    let survey = sequence.survey(context, ("factor", null), &measure);
    let crossing = context.memo.job("crossing", format!("{} {null} {threshold}", sequence.signature), || Crossing {
        inference: (*inference).clone(),
        path: sequence.path.clone(),
        null,
        threshold,
        checked: 0,
        found: None,
    });
    let crossing = crossing.borrow();
    let found = crossing.found.filter(|found| found.0 <= sequence.step);

    let bar = threshold.log10();
    let heights =
        Interval::spanning(survey.iter().map(|it| it.1 / LN_10)).union(Interval::around(0.0, 1.5 * bar)).padded(0.05);
    let y = Axis::new(format!("Bayes factor against {claim}"), context.axes.steady("factor", heights));
    let mut panel = plot::against_size(sequence.sizes(), y.scaled(Scale::Log));
    let now = sequence.inference_at(context, sequence.step);
    panel.heading = now.as_ref().map_or(String::new(), |now| sequence.heading(now));
    let ln_now = now.as_ref().map_or(0.0, measure);
    let at = |(step, ln): (usize, f64)| (sequence.place(step), panel.y.range.padded(10.0).clamp(ln / LN_10));
    let mut points: Vec<Point> = survey.iter().copied().filter(|it| it.0 < sequence.step).map(at).collect();
    points.extend((sequence.step > 0).then(|| at((sequence.step, ln_now))));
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
    let size = |step| write::given(sequence.path.after(step).size);
    let threshold = write::given(threshold);
    let history = match found.zip(crossed) {
        Some(((step, ln), point)) => {
            panel.add(Mark::dot(Role::Ink, point).labelled(format!("n = {}", size(step))));
            format!(
                "The factor first reached {threshold} at n = {}, {} it.",
                size(step),
                if ln > 0.0 { "against" } else { "for" }
            )
        }
        None if crossing.is_done() || crossing.checked >= sequence.step => {
            format!("The factor has not reached {threshold} either way.")
        }
        None => String::new(),
    };
    let sentence = format!(
        "The data so far are {} {} {claim}. {history}",
        write::odds(ln_now.abs()),
        if ln_now > 0.0 { "against" } else { "for" }
    );
    let controls = vec![
        inputs::place(&keys::NULL, null, window::of_parameter(context, inference)),
        Control::of(&keys::THRESHOLD, scenario),
    ];
    Figure::saying(sentence).with_panels(vec![panel]).with_controls(controls)
}
