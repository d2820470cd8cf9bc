//! The controls that every view shares: model, prior and data.

mod data;
mod elicit;
mod prior;

pub use elicit::mean_and_sd;
pub use prior::{Place, controls as prior};

use super::Context;
use crate::dist::{Dist, Tail};
use crate::figure::{Action, Control, Group, Role, Slider};
use crate::key::{Edit, Key};
use crate::math::Interval;
use crate::model::{Data, MODELS, Single};
use crate::scenario::{Scenario, keys};
use crate::text::rule::Rule;
use crate::text::write;

/// `own` are the view's controls.
pub fn shared(context: &Context, own: &[Control]) -> Vec<Control> {
    let scenario = context.scenario;
    let models: Vec<(&str, &str)> = MODELS.iter().map(|definition| (definition.name, definition.label)).collect();
    let model = Control::choice("model", "Model", &models, scenario.definition.name, |name| Action::Model(name.into()));
    let mut controls = vec![model.within(Group::Model), Control::of(&keys::VIEW, scenario).within(Group::Model)];
    if let Some(key) = scenario.definition.parameter {
        let quantities = context
            .inference
            .sampled()
            .filter(|_| key.options().is_empty())
            .map(|model| model.quantities())
            .unwrap_or_default();
        let options: Vec<(&str, &str)> =
            key.options().iter().copied().chain(quantities.iter().map(|it| (it.0.as_str(), &*it.1.symbol))).collect();
        controls
            .push(Control::choice_key(key, &options, &scenario.text_of(key).to_ascii_lowercase()).within(Group::Model));
    }
    for (slot, stated) in scenario.definition.priors.iter().zip(&scenario.priors) {
        let own = prior(context, Place::of(*slot), stated).into_iter();
        controls.extend(own.map(|control| {
            if control.group == Group::More { control } else { control.within(Group::Prior) }.coloured(Role::Prior)
        }));
    }
    // Simulated data take the place of the user's own.
    if !(scenario.is(&keys::SOURCE, "simulated") && own.iter().any(|control| control.group == Group::Source)) {
        controls.extend(data::controls(context));
    }
    controls
        .extend([&keys::LEVEL, &keys::THEME, &keys::TITLE].map(|key| Control::of(key, scenario).within(Group::More)));
    if scenario.given(&keys::EXAMPLE).is_some() {
        controls.push(Control::button("dismiss", "Hide", vec![keys::EXAMPLE.unset()]).within(Group::Lesson));
    }
    controls
}

/// A value of the parameter, on a slider across `window`.
pub fn place(key: &'static Key, value: f64, window: Interval) -> Control {
    Control::number_key(key, value, Some(window))
}

/// The data grown or shrunk to the `amount` key, and its control.
pub fn amount(scenario: &Scenario, model: &dyn Single) -> (Data, Control) {
    let data = model.data();
    let data = scenario.optional(&keys::AMOUNT).filter(|_| model.has_data()).map_or(data, |size| data.resized(size));
    (data, Control::number_key(&keys::AMOUNT, data.size, None).coloured(Role::Likelihood))
}

/// The point hypothesis: as given, or else a round value in the middle of the prior.
pub fn null(context: &Context) -> f64 {
    let belief = context.inference.prior.as_ref().unwrap_or(&context.inference.posterior);
    context.scenario.optional(&keys::NULL).unwrap_or_else(|| round_value(&*belief.dist, 0.5))
}

/// A round value in the thick of a distribution, to start a control at.
pub fn round_value(dist: &dyn Dist, p: f64) -> f64 {
    dist.round(dist.quantile(Tail::Lower, p), 2.0)
}

/// A round stretch of the number line around `value`, a few times `spread` wide.
fn reach(value: f64, spread: f64) -> Interval {
    let half = Slider::round_up((3.0 * spread).max(value.abs() * 1e-12).max(1e-15));
    Interval::around(if value.abs() < half { 0.0 } else { (value / half).round() * half }, half)
}

/// How far a location must move to make a visible difference.
fn spread(context: &Context) -> f64 {
    let inference = context.inference;
    let posterior = inference.posterior.dist.spread();
    let prior = inference.prior.as_ref().map_or(0.0, |prior| prior.dist.spread());
    let data = inference.single().and_then(|model| model.estimate()).map_or(0.0, |estimate| estimate.standard_error);
    prior.max(data).min(20.0 * posterior).max(posterior)
}

/// The two ends of a range, on an axis that shows `window`.
pub fn range_ends(key: &'static Key, range: Interval, window: Interval, whole: bool) -> [Control; 2] {
    let rule = Rule { whole, ..Rule::within(Interval::REAL) };
    let end = |id: &str, label, value, edits: Box<dyn Fn(f64) -> Vec<Edit>>| {
        Control::number((&format!("{}.{id}", key.name), label), rule, value, Some(window), edits)
    };
    [
        end("low", "From", range.low, Box::new(move |low| vec![key.set(Interval::new(low, range.high))])),
        end("high", "To", range.high, Box::new(move |high| vec![key.set(Interval::new(range.low, high))])),
    ]
}

/// A switch that asks for the probability of a range, and its ends while it is on.
pub fn optional_range(
    scenario: &Scenario,
    key: &'static Key,
    suggested: Interval,
    window: Interval,
    whole: bool,
) -> Vec<Control> {
    let range = scenario.range(key);
    let switch = Control::switch(key, range.is_some(), vec![key.set(suggested)], vec![key.unset()]);
    std::iter::once(switch).chain(range.into_iter().flat_map(|range| range_ends(key, range, window, whole))).collect()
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
