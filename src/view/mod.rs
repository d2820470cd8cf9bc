//! Views: each turns a scenario and its inference into a `Figure`. None names a model or draws.

mod axes;
mod inputs;
mod plot;
mod predict;
mod update;
mod window;
mod working;

pub use axes::Axes;

use crate::figure::Figure;
use crate::infer::Inference;
use crate::scenario::{Scenario, keys};

/// In the order of the options of the `view` key.
static VIEWS: [fn(&Context) -> Figure; 2] = [update::figure, predict::figure];

pub struct Context<'a> {
    pub scenario: &'a Scenario,
    pub inference: &'a Inference,
    pub axes: &'a Axes,
}

/// The scenario's view, with the controls that every view shares.
pub fn figure(context: &Context) -> Figure {
    let scenario = context.scenario;
    let index = keys::VIEW.options().iter().position(|option| scenario.is(&keys::VIEW, option.0));
    let mut figure = VIEWS[index.unwrap_or(0)](context);
    figure.title = scenario.text_of(&keys::TITLE);
    figure.controls.extend(inputs::shared(context));
    figure
}
