//! Learn: what happens as data arrive?

pub mod factor;
pub mod normal;
pub mod sizes;
pub mod steps;
pub mod trace;
pub mod trial;

use crate::analysis::{Analysis, Milestone, Survey};
use crate::figure::{Axis, Mark, Panel, Role};
use crate::infer::Sequence;
use crate::math::Interval;
use crate::text::write;
use crate::view::plot;

const NO_DATA: &str = "Add some data, or simulate them.";

/// The data in their order and the present step, where there are any.
fn sequence(analysis: &Analysis) -> Option<(&Sequence, usize)> {
    let (sequence, step) = analysis.data.sequence.as_ref()?;
    if sequence.steps() > 0 { Some((sequence, *step)) } else { None }
}

/// Axes against the amount of data, over the whole sequence.
fn along(sequence: &Sequence, y: Axis) -> Panel {
    plot::against_size(Interval::new(sequence.size_after(1), sequence.size()), y)
}

/// Where a step lies on such an axis.
fn place(sequence: &Sequence, step: usize) -> f64 {
    sequence.size_after(step).log10()
}

/// The milestones before the present step, and then that step.
fn so_far(analysis: &Analysis, survey: &Survey, step: usize) -> Vec<Milestone> {
    let mut milestones: Vec<Milestone> =
        survey.milestones.iter().copied().filter(|milestone| milestone.step < step).collect();
    if let Ok(now) = &analysis.inference
        && step > 0
    {
        milestones.push(Milestone::of(analysis, now, step));
    }
    milestones
}

fn mark_truth(analysis: &Analysis, panel: &mut Panel, line: fn(&Panel, Role, f64) -> Mark) {
    if let Some(truth) = analysis.shown_truth() {
        panel.add(line(panel, Role::Ink, truth).labelled(format!("True value {}", write::brief(truth, 4))));
    }
}
