//! The controls that every view shares: model, prior and data.

use super::Context;
use crate::dist::{Dist, Tail};
use crate::figure::{Action, Control, Group, Role, Slider, Widget};
use crate::key::{Edit, Key, Kind};
use crate::math::Interval;
use crate::model::{Data, MODELS, Single};
use crate::prior::Prior;
use crate::scenario::{Scenario, keys};
use crate::text::rule::{Rule, Travel};
use crate::text::values::{self, Observation};
use crate::text::write;

/// A longer list would make every frame slow, and nobody edits one by hand.
const MOST_VALUES_SHOWN: usize = 2000;

/// `own` are the view's controls.
pub fn shared(context: &Context, own: &[Control]) -> Vec<Control> {
    let scenario = context.scenario;
    let models: Vec<(&str, &str)> = MODELS.iter().map(|spec| (spec.name, spec.label)).collect();
    let model = Control::choice("model", "Model", &models, scenario.spec.name, |name| Action::Model(name.into()));
    let mut controls = vec![model.within(Group::Model), Control::of(&keys::VIEW, scenario).within(Group::Model)];
    let prior = prior(context, scenario.spec.prior, &scenario.prior);
    controls.extend(prior.into_iter().map(|control| control.within(Group::Prior).coloured(Role::Prior)));
    // Simulated data take the place of the user's own.
    if !(scenario.is(&keys::SOURCE, "simulated") && own.iter().any(|control| control.group == Group::Source)) {
        controls
            .extend(data(context).into_iter().map(|control| control.within(Group::Data).coloured(Role::Likelihood)));
        controls.push(values(scenario).within(Group::Values));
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

/// The family and the arguments of one prior.
pub fn prior(context: &Context, key: &'static Key, prior: &Prior) -> Vec<Control> {
    let families = context.scenario.spec.families;
    let options: Vec<(&str, &str)> = families.iter().map(|family| (family.name, family.label)).collect();
    let posterior = &context.inference.posterior.dist;
    let (mean, sd) = match prior.dist(context.inference.model.parameter().range) {
        Some(dist) => (dist.centre(), dist.spread()),
        None => (posterior.median(), 3.0 * posterior.spread()),
    };
    let mut controls = vec![Control::choice(key.name, "Family", &options, prior.family.name, move |name| {
        let family = families.iter().find(|family| family.name == name);
        Action::Edit(
            family.map(|family| key.set(Prior::named(family, &(family.matching)(mean, sd)))).into_iter().collect(),
        )
    })];
    for (index, (argument, &value)) in prior.family.arguments.iter().zip(&prior.arguments).enumerate() {
        let (id, prior) = (format!("{}.{}", key.name, argument.name), prior.clone());
        let edits = move |value| {
            let mut prior = prior.clone();
            prior.arguments[index] = value;
            vec![key.set(prior)]
        };
        let view = (argument.rule.travel == Travel::Place).then(|| reach(value, spread(context)));
        controls.push(Control::number((&id, argument.label), argument.rule, value, view, Box::new(edits)));
    }
    controls
}

/// A prior of a named family, set by its mean and sd.
pub fn mean_and_sd(context: &Context, key: &'static Key, prior: &Prior) -> Vec<Control> {
    let (family, range) = (prior.family, context.inference.model.parameter().range);
    let Some(dist) = prior.dist(range) else { return Vec::new() };
    let (mean, sd) = (write::round_to(dist.centre(), dist.spread() / 30.0), write::round_significant(dist.spread(), 2));
    let edits = move |mean, sd| vec![key.set(Prior::named(family, &(family.matching)(mean, sd)))];
    let window = reach(mean, spread(context)).within(range);
    vec![
        Control::number(
            (&format!("{}.mean", key.name), "Centre"),
            Rule::PLACE,
            mean,
            Some(window),
            Box::new(move |mean| edits(mean, sd)),
        ),
        Control::number(
            (&format!("{}.sd", key.name), "Spread"),
            Rule::SCALE,
            sd,
            Some(Interval::new(sd / 9.0, sd * 3.0)),
            Box::new(move |sd| edits(mean, sd)),
        ),
    ]
}

fn data(context: &Context) -> Vec<Control> {
    let (scenario, spec) = (context.scenario, context.scenario.spec);
    let one = |&key: &&'static Key| {
        let value = scenario.number(key);
        let view = match spec.part_of_whole {
            Some([part, whole]) if part.name == key.name => Some(Interval::new(0.0, scenario.number(whole))),
            _ => (key.rule().travel == Travel::Place).then(|| reach(value, spread(context))),
        };
        Control::number_key(key, value, view)
    };
    let mut controls: Vec<Control> = spec.summaries.iter().chain(spec.constants).map(one).collect();
    if let Some([part, whole]) = spec.part_of_whole {
        let scenario = scenario.clone();
        controls.push(Control::buttons("add", &[("1", "+ Success"), ("0", "+ Failure")], move |input| {
            let value = f64::from(input == "1");
            Action::Edit(match scenario.values() {
                Some(values) => vec![spec.values.set([&values[..], &[value]].concat())],
                None if scenario.number(whole) == 0.0 => vec![spec.values.set(vec![value])],
                None => vec![part.set(scenario.number(part) + value), whole.set(scenario.number(whole) + 1.0)],
            })
        }));
    }
    controls
}

fn values(scenario: &Scenario) -> Control {
    let key = scenario.spec.values;
    let observation = if let Kind::Observations(observation) = key.kind { observation } else { Observation::Binary };
    let shown = scenario.values().filter(|values| values.len() <= MOST_VALUES_SHOWN);
    let text = shown.map(|values| write::exact_list(&values, ", ")).unwrap_or_default();
    Control::new(key.name, key.label, Widget::Text { text, multiline: true }, move |text| {
        if text.trim().is_empty() {
            return Ok(Action::Edit(vec![key.unset()]));
        }
        let reading = values::pasted(text, observation)?;
        let report = reading.report();
        Ok(Action::Import(vec![key.set(reading.values)], report))
    })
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
