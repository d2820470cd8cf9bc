//! Decide: which number do I report, and what do I conclude?

mod estimate;
mod hypotheses;

use super::Context;
use crate::figure::{Control, Figure};
use crate::scenario::keys;

pub fn figure(context: &Context) -> Figure {
    let mut figure = match context.scenario.text_of(&keys::DECIDE).as_str() {
        "range" => hypotheses::range(context),
        "point" => hypotheses::point(context),
        _ => estimate::figure(context),
    };
    figure.controls.insert(0, Control::of(&keys::DECIDE, context.scenario));
    figure
}
