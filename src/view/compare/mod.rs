//! Compare: does the prior matter, and what would a frequentist say?

mod frequentist;
mod priors;
mod repeated;

use super::Context;
use crate::figure::{Control, Figure};
use crate::scenario::keys;

pub fn figure(context: &Context) -> Figure {
    let Some(model) = context.inference.single() else { return super::needs_one_unknown("Compare") };
    let mut figure = match context.scenario.text_of(&keys::COMPARE).as_str() {
        "priors" => priors::figure(context, &*model),
        _ if !model.has_data() => Figure::saying("A frequentist has nothing to say without data. Add some."),
        "frequentist" => frequentist::figure(context, &*model),
        _ => repeated::figure(context, &model),
    };
    figure.controls.insert(0, Control::of(&keys::COMPARE, context.scenario));
    figure
}
