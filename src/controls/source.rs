//! The choice between the user's own data and simulated ones.

use super::{Context, Control, Group, Player, RESEED, Widget, reach};
use crate::figure::Role;
use crate::key::Edit;
use crate::scenario::keys::Truth;
use crate::scenario::{Action, Mode, Scenario, keys};
use crate::text::rule::Rule;
use crate::text::write;

/// Any further true values are given in the link.
const MOST_SLIDERS: usize = 20;

/// Offered in Learn, and wherever simulated data are in use.
pub fn controls(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mode = scenario.mode();
    if !(scenario.is_simulated() || scenario.is(&keys::VIEW, "learn")) || mode == Mode::Trial {
        return Vec::new();
    }
    let mut controls = vec![choice(context)];
    if scenario.is_simulated() {
        controls.extend(simulation(context));
    } else if mode.is_sequential() && has_only_summaries(scenario) {
        let label = if scenario.definition.part_of_whole.is_some() { "New order" } else { "Make up others" };
        controls.push(Control::button(RESEED, label, Action::Reseed(vec![&keys::DATA_SEED], Vec::new())));
    }
    controls.into_iter().map(|control| control.within(Group::Source).coloured(Role::Likelihood)).collect()
}

/// Whether there are several observations that are not known one by one.
fn has_only_summaries(scenario: &Scenario) -> bool {
    scenario.values().is_none()
        && scenario.model.observations().is_none()
        && scenario.model.data().rows.iter().any(|row| row.size > 1.0)
}

fn simulation(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mut controls = Vec::new();
    if scenario.is_on(&keys::REVEAL) {
        controls.extend(truths(context));
    }
    controls.push(Control::of(&keys::SIMULATE, scenario));
    if scenario.has(&keys::STEP) && !scenario.mode().is_sequential() {
        controls.push(Player::of_observations(scenario).slider());
    }
    controls.push(Control::of(&keys::REVEAL, scenario));
    controls.push(simulate_again(scenario.mode()));
    controls
}

fn simulate_again(mode: Mode) -> Control {
    let forgotten = keys::TRUTH.into_iter().chain(keys::SECRET).chain([&keys::TRUE]);
    let mut new_secret: Vec<Edit> = forgotten.map(|key| key.unset()).collect();
    // These figures are drawn around the true value, and would be blank without it.
    let needs_truth = matches!(mode, Mode::Sampling | Mode::Repeated);
    new_secret.push(keys::REVEAL.set(if needs_truth { "yes" } else { "no" }));
    if mode.is_sequential() {
        new_secret.push(keys::STEP.set(0.0));
    }
    Control::buttons("simulate.again", &[("data", "New data"), ("secret", "New secret")], move |input| match input {
        "secret" => Action::Reseed(vec![&keys::DATA_SEED, &keys::SECRET_SEED], new_secret.clone()),
        _ => Action::Reseed(vec![&keys::DATA_SEED], Vec::new()),
    })
}

/// A first simulation starts from round values in the middle of the posterior.
fn first_truths(context: &Context) -> Vec<Edit> {
    let scenario = context.scenario;
    if scenario.is_simulated() || keys::SECRET.iter().any(|key| scenario.has(key)) {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for (truth, &(median, interval)) in scenario.truths().into_iter().zip(&context.guide.parameters) {
        if let Some(key) = truth.own_key
            && truth.value.is_none()
        {
            edits.push(key.set(write::round_to(median, interval.width() / 8.0)));
        }
    }
    edits
}

fn choice(context: &Context) -> Control {
    let key = &keys::SOURCE;
    let first_truths = first_truths(context);
    Control::new(key.name, "Source", Widget::choice(key.options(), context.scenario.option(key)), move |option| {
        let mut edits = vec![key.set(option), keys::STEP.unset(), keys::AMOUNT.unset()];
        if option == "simulated" {
            edits.extend_from_slice(&first_truths);
        }
        Ok(Action::Edit(edits))
    })
}

/// A slider for the true value of each unknown.
pub fn truths(context: &Context) -> Vec<Control> {
    let truths = context.scenario.truths();
    (0..truths.len().min(MOST_SLIDERS)).filter_map(|place| truth_slider(context, &truths, place)).collect()
}

fn truth_slider(context: &Context, truths: &[Truth], place: usize) -> Option<Control> {
    let Context { scenario, guide, .. } = *context;
    let truth = &truths[place];
    let quantity = &scenario.quantities[truth.quantity];
    let value = truth.value.or(guide.truth.get(truth.quantity).copied())?;
    let size = if value == 0.0 { 1.0 } else { value.abs() };
    let spread = guide.parameters.get(truth.quantity).map_or(size, |(_, interval)| interval.width());
    let view = if quantity.range.is_finite() { quantity.range } else { reach(value, spread / 2.0) };
    let view = Some(view.within(quantity.range));
    let label = if truths.len() > 1 { format!("True {}", quantity.symbol) } else { "True value".into() };
    let is_nominal = quantity.is_nominal;
    if let Some(key) = truth.own_key
        && !is_nominal
    {
        return Some(Control::number_key(key, value, view).named(&label));
    }
    let id = truth.own_key.map_or_else(|| format!("true.{}", truth.name), |key| key.name.into());
    let whole = is_nominal || (guide.is_whole && truth.quantity == scenario.focus);
    let rule = Rule { whole, ..Rule::within(quantity.range.within(Rule::PLACE.allowed)) };
    let truths = truths.to_vec();
    Some(Control::number((&id, &label), rule, value, view, move |value| {
        let mut truths = truths.clone();
        truths[place].value = Some(value);
        Truth::edits(&truths)
    }))
}
