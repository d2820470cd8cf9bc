//! Views: each turns a scenario and its inference into a `Figure`. None names a model or draws.

mod axes;
mod check;
mod compare;
mod compute;
mod contours;
mod decide;

mod grips;
mod inputs;

mod learn;
mod memo;
mod parameter;
mod player;
mod plot;
mod predict;

mod update;
mod window;
mod working;

pub use axes::Axes;
pub use memo::{Memo, SharedJob};

use crate::figure::{Figure, Group};
use crate::infer::{Inference, Method};
use crate::scenario::{Scenario, keys};

/// In the order of the options of the `view` key.
static VIEWS: [fn(&Context) -> Figure; 6] =
    [update::figure, predict::figure, learn::figure, decide::figure, compare::figure, compute::figure];

pub struct Context<'a> {
    pub scenario: &'a Scenario,
    pub inference: &'a Inference,
    pub axes: &'a Axes,
    pub memo: &'a Memo,
    /// Whether another frame is on its way, so that long curves may make do with fewer points.
    pub hurried: bool,
    /// Whether anyone can see the tables and the working.
    pub with_notes: bool,
    pub playing: bool,
    pub presenting: bool,
    /// Whether a brush is on the plot.
    pub sketching: bool,
}

impl<'a> Context<'a> {
    /// For a figure whose axes follow a drag at once.
    fn with_own_axes(&self, axes: &'a Axes) -> Self {
        Self { axes, ..*self }
    }

    /// How many points a curve of whole inferences can afford.
    fn resolution(&self) -> usize {
        match (self.hurried, self.inference.method == Method::Exact) {
            (false, _) => 48,
            (true, true) => 12,
            (true, false) => 3,
        }
    }
}

/// For views that replay the data through a one-parameter model.
fn needs_one_unknown(view: &str) -> Figure {
    Figure::saying(format!("{view} needs a model with one unknown, and this one has several."))
}

/// The scenario's view, with the controls that every view shares.
pub fn figure(context: &Context) -> Figure {
    let scenario = context.scenario;
    let index = keys::VIEW.options().iter().position(|option| scenario.is(&keys::VIEW, option.0));
    let mut figure = VIEWS[index.unwrap_or(0)](context);
    if let Some(run) = &context.inference.run {
        context.memo.want(run.clone());
        // Draws that have not converged are no answer. Compute shows chains of its own, and says what they are worth.
        let failure = context.inference.failure().filter(|_| !scenario.is(&keys::VIEW, "compute"));
        if let Some(sentence) = context.inference.pending.then(|| "Running four chains…".into()).or(failure) {
            figure = Figure::saying(sentence).with_controls(std::mem::take(&mut figure.controls));
            figure.is_waiting = context.inference.pending;
        }
    }
    figure.title = scenario.text_of(&keys::TITLE);
    let shared = inputs::shared(context, &figure.controls);
    // What a view adds to the choice of model goes below that choice.
    let (of_model, own): (Vec<_>, Vec<_>) =
        std::mem::take(&mut figure.controls).into_iter().partition(|control| control.group == Group::Model);
    [own, shared, of_model].into_iter().for_each(|controls| figure.controls.extend(controls));
    figure
}
