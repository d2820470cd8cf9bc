//! The choice between the user's own data and simulated ones.

use super::{Context, Control, Group, Player, RESEED, Widget};
use crate::figure::Role;
use crate::key::Edit;
use crate::scenario::{Action, Mode, keys};
use crate::text::write;

/// Offered in Learn, and wherever simulated data are in use.
pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, mode) = (context.scenario, context.scenario.mode());
    if !(scenario.is_simulated() || scenario.is(&keys::VIEW, "learn"))
        || !scenario.model.has_sufficient_stats()
        || mode == Mode::Trial
    {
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
        let forgotten = keys::TRUTH.into_iter().chain(keys::SECRET).map(|key| key.unset());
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
    let truths = keys::TRUTH.into_iter().zip(middles).filter(|(key, _)| is_first && !scenario.has(key));
    let start: Vec<Edit> = truths.map(|(key, value)| key.set(value)).collect();
    Control::new(key.name, "Source", Widget::choice(key.options(), scenario.option(key)), move |option| {
        let start = start.iter().filter(|_| option == "simulated").cloned();
        Ok(Action::Edit([key.set(option), keys::STEP.unset(), keys::AMOUNT.unset()].into_iter().chain(start).collect()))
    })
}

/// A slider for the true value of each parameter.
pub fn truths(context: &Context) -> Vec<Control> {
    let (scenario, guide, parameters) = (context.scenario, context.guide, context.scenario.parameters());
    let one = |index: usize| {
        let (key, parameter) = (keys::TRUTH[index], &parameters[index]);
        let value = scenario.optional(key).or(guide.truth.get(index).copied())?;
        let spread = guide.parameters.get(index).map_or(value.abs().max(1.0), |it| it.1.width());
        let view = if parameter.range.is_finite() { parameter.range } else { super::reach(value, spread / 2.0) };
        let control = Control::number_key(key, value, Some(view.within(parameter.range)));
        Some(if parameters.len() > 1 { control.named(&format!("True {}", parameter.symbol)) } else { control })
    };
    (0..parameters.len()).filter_map(one).collect()
}
