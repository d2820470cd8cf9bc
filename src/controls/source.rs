//! The choice between the user's own data and simulated ones.

use super::{Context, Control, Group, Player, RESEED, Widget};
use crate::figure::Role;
use crate::key::Edit;
use crate::scenario::keys::Truth;
use crate::scenario::{Action, Mode, keys};
use crate::text::rule::Rule;
use crate::text::write;

/// Any further true values are given in the link.
const MOST_SLIDERS: usize = 20;

/// Offered in Learn, and wherever simulated data are in use.
pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, mode) = (context.scenario, context.scenario.mode());
    if !(scenario.is_simulated() || scenario.is(&keys::VIEW, "learn")) || mode == Mode::Trial {
        return Vec::new();
    }
    let mut controls = vec![choice(context)];
    if scenario.is_simulated() {
        controls.extend(truths(context).into_iter().filter(|_| scenario.is_on(&keys::REVEAL)));
        controls.push(Control::of(&keys::SIMULATE, scenario));
        if scenario.has(&keys::STEP) && !mode.is_sequential() {
            controls.push(Player::of_observations(scenario).slider());
        }
        controls.push(Control::of(&keys::REVEAL, scenario));
        let forgotten = keys::TRUTH.into_iter().chain(keys::SECRET).chain([&keys::TRUE]).map(|key| key.unset());
        let seen = mode.is_sequential().then(|| keys::STEP.set(0.0));
        // These figures are drawn around the true value, and would be blank without it.
        let needs_truth = matches!(mode, Mode::Sampling | Mode::Repeated);
        let reveal = keys::REVEAL.set(if needs_truth { "yes" } else { "no" });
        let start_again: Vec<Edit> = forgotten.chain([reveal]).chain(seen).collect();
        controls.push(Control::buttons(
            "simulate.again",
            &[("data", "New data"), ("secret", "New secret")],
            move |input| match input {
                "secret" => Action::Reseed(vec![&keys::DATA_SEED, &keys::SECRET_SEED], start_again.clone()),
                _ => Action::Reseed(vec![&keys::DATA_SEED], Vec::new()),
            },
        ));
    } else if mode.is_sequential()
        && scenario.values().is_none()
        && scenario.model.observations().is_none()
        && scenario.model.data().rows.iter().any(|row| row.size > 1.0)
    {
        let label = if scenario.definition.part_of_whole.is_some() { "New order" } else { "Make up others" };
        controls.push(Control::button(RESEED, label, Action::Reseed(vec![&keys::DATA_SEED], Vec::new())));
    }
    controls.into_iter().map(|control| control.within(Group::Source).coloured(Role::Likelihood)).collect()
}

/// A first simulation starts from round values in the middle of the posterior.
fn choice(context: &Context) -> Control {
    let (scenario, key) = (context.scenario, &keys::SOURCE);
    let middles =
        context.guide.parameters.iter().map(|(median, interval)| write::round_to(*median, interval.width() / 8.0));
    let is_first = !scenario.is_simulated() && !keys::SECRET.iter().any(|key| scenario.has(key));
    let mut start: Vec<Edit> = Vec::new();
    for (truth, middle) in scenario.truths().into_iter().zip(middles) {
        if let (true, None, Some(key)) = (is_first, truth.value, truth.own_key) {
            start.push(key.set(middle));
        }
    }
    Control::new(key.name, "Source", Widget::choice(key.options(), scenario.option(key)), move |option| {
        let start = start.iter().filter(|_| option == "simulated").cloned();
        Ok(Action::Edit([key.set(option), keys::STEP.unset(), keys::AMOUNT.unset()].into_iter().chain(start).collect()))
    })
}

/// A slider for the true value of each unknown.
pub fn truths(context: &Context) -> Vec<Control> {
    let Context { scenario, guide, .. } = *context;
    let truths = scenario.truths();
    let slider = |(place, truth): (usize, &Truth)| {
        let quantity = &scenario.quantities[truth.quantity];
        let value = truth.value.or(guide.truth.get(truth.quantity).copied())?;
        let size = if value == 0.0 { 1.0 } else { value.abs() };
        let spread = guide.parameters.get(truth.quantity).map_or(size, |(_, interval)| interval.width());
        let view = if quantity.range.is_finite() { quantity.range } else { super::reach(value, spread / 2.0) };
        let view = Some(view.within(quantity.range));
        let label = if truths.len() > 1 { format!("True {}", quantity.symbol) } else { "True value".into() };
        let id = truth.own_key.map_or_else(|| format!("true.{}", truth.name), |key| key.name.into());
        let all = truths.clone();
        let set = move |value| {
            let mut all = all.clone();
            all[place].value = Some(value);
            Truth::edits(&all)
        };
        Some(match truth.own_key {
            Some(key) if scenario.model.as_hypotheses().is_none() => {
                Control::number_key(key, value, view).named(&label)
            }
            _ => {
                let whole =
                    scenario.model.as_hypotheses().is_some() || (guide.is_whole && truth.quantity == scenario.focus);
                let rule = Rule { whole, ..Rule::within(quantity.range.within(Rule::PLACE.allowed)) };
                Control::number((&id, &label), rule, value, view, set)
            }
        })
    };
    truths.iter().enumerate().take(MOST_SLIDERS).filter_map(slider).collect()
}
