//! The controls that belong to one view.

use super::prior;
use super::{Context, Control, Group, RESEED, Widget, elicit, player, source, text};
use crate::analysis::step_size;
use crate::figure::Role;
use crate::key::Key;
use crate::math::Interval;
use crate::mcmc::Sampler;
use crate::model::PriorSlot;
use crate::prior::Prior;
use crate::scenario::{Action, Mode, PriorPlace, Scenario, keys};
use crate::text::rule::Rule;
use crate::text::write;

pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, mode) = (context.scenario, context.scenario.mode());
    let of = |key| Control::of(key, scenario);
    let offered = |key, forgets: &[&'static Key]| {
        Some(scenario.offered(key)).filter(|all| all.len() > 1).map(|all| among(scenario, key, &all, forgets))
    };
    let is_named = scenario.model.as_hypotheses().is_some();
    let chooser = match scenario.chosen(&keys::VIEW) {
        // The check is offered once there are values to check.
        "predict" => (has_values(scenario) || mode == Mode::Check).then(|| of(&keys::PREDICT)),
        "learn" => offered(&keys::LEARN, &[&keys::STEPS]),
        "decide" => offered(&keys::DECIDE, &[]),
        "compare" => offered(&keys::COMPARE, &[]),
        "compute" => offered(&keys::METHOD, &[&keys::STEPS, &keys::STEP_SIZE]),
        _ if is_named => offered(&keys::PICTURE, &[]).map(|it| it.spread_out().named("")),
        _ => offered(&keys::UPDATE, &[&keys::STAGE]).map(|it| it.within(asking(scenario))),
    };
    let own: Vec<Control> = match mode {
        Mode::Update if is_named => stages(context),
        Mode::Update => update(context),
        Mode::Future if is_named => vec![of(&keys::OF)],
        Mode::Sampling => {
            let truths = source::truths(context).into_iter().filter(|_| !scenario.is_simulated());
            // Data scaled up from a few would keep their own MLE, and never come to the truth.
            let amount = amount(scenario).filter(|_| !scenario.is_simulated() || scenario.has(&keys::AMOUNT));
            truths.chain(amount).collect()
        }
        Mode::Future => future(context),
        Mode::Check => {
            let column = scenario.model.as_text().and_then(text::predicted).map(|it| it.named("Of"));
            let statistic = among(scenario, &keys::STATISTIC, &scenario.offered(&keys::STATISTIC), &[]);
            [statistic].into_iter().chain(column).chain([of(&keys::OF), reseed("Replicate again")]).collect()
        }
        Mode::Steps => {
            let adopt = |edits| Control::button("adopt", "Make this the prior", Action::Edit(scenario.resolve(edits)));
            let why_not = || Control::note("adopt", "This posterior has no formula, so it cannot be made the prior.");
            context
                .guide
                .adoption
                .as_deref()
                .map(adopt)
                .or_else(|| context.guide.spread.filter(|_| !scenario.priors.is_empty()).map(|_| why_not()))
                .into_iter()
                .collect()
        }
        Mode::Sizes => vec![of(&keys::SIZES)],
        Mode::Normal | Mode::Frequentist => amount(scenario).into_iter().collect(),
        Mode::Factor => place(context, &keys::NULL).into_iter().chain([of(&keys::THRESHOLD)]).collect(),
        Mode::Estimate => estimate(context),
        Mode::Range => range_ends(context, &keys::RANGE),
        Mode::Point => place(context, &keys::NULL)
            .into_iter()
            .chain((!context.guide.has_own_odds).then(|| of(&keys::ODDS)))
            .collect(),
        Mode::Priors => priors(context),
        Mode::Repeated => {
            let procedure = among(scenario, &keys::PROCEDURE, &scenario.offered(&keys::PROCEDURE), &[]);
            let is_fixed = scenario.is(&keys::TRUTHS, "fixed") && !scenario.is_simulated();
            let truths = source::truths(context).into_iter().filter(|_| is_fixed);
            [procedure, of(&keys::TRUTHS)].into_iter().chain(truths).chain([reseed("Run again")]).collect()
        }
        Mode::MonteCarlo | Mode::Methods => vec![reseed("New draws")],
        Mode::Chains(sampler) => chains(scenario, sampler),
        Mode::Trial => {
            let most = Control::of(&keys::SIMULATE, scenario).named("Patients at most");
            let design = [of(&keys::ASSIGN), of(&keys::BETTER), of(&keys::STOP), most]
                .into_iter()
                .chain(source::truths(context));
            let again =
                Control::button(RESEED, "New trial", Action::Reseed(vec![&keys::DATA_SEED], vec![keys::STEPS.unset()]));
            design.map(|it| it.within(Group::Model)).chain([again]).collect()
        }
        Mode::Nuts => vec![reseed("Run again")],
        Mode::Product | Mode::Panels | Mode::Trace | Mode::Grid | Mode::Quadrature | Mode::Laplace => Vec::new(),
    };
    let is_pictured = !is_named && matches!(mode, Mode::Update | Mode::Steps);
    let picture = offered(&keys::PICTURE, &[])
        .filter(|_| is_pictured)
        .map(|it| it.named(if mode == Mode::Steps { "As" } else { "Show" }));
    let adding =
        (mode == Mode::Update && !scenario.is_withholding("prior")).then(|| text::add_point(scenario)).flatten();
    chooser.into_iter().chain(picture).chain(adding).chain(player::controls(context)).chain(own).collect()
}

fn has_values(scenario: &Scenario) -> bool {
    scenario.definition.values_key().is_some_and(|key| scenario.has(key) || scenario.is_simulated())
        || (scenario.model.observations().is_some() && (scenario.is_simulated() || scenario.model.data().size() > 1.0))
}

/// A choice among the options on offer, which `forgets` what was set for the last one.
fn among(
    scenario: &Scenario,
    key: &'static Key,
    options: &[(&'static str, &str)],
    forgets: &[&'static Key],
) -> Control {
    Control::choice(key, options, scenario.option_among(key, options), forgets.iter().map(|key| key.unset()).collect())
}

fn reseed(label: &str) -> Control {
    Control::button(RESEED, label, Action::Reseed(vec![&keys::SEED], Vec::new()))
}

/// A value of the quantity in question, once there is one.
fn place(context: &Context, key: &'static Key) -> Option<Control> {
    let range = context.scenario.quantity().range;
    Some(Control::number_key(key, context.scenario.optional(key)?, context.guide.window.map(|it| it.within(range))))
}

fn amount(scenario: &Scenario) -> Option<Control> {
    let own = if scenario.is_simulated() {
        player::Player::of_observations(scenario).at
    } else {
        scenario.model.data().size()
    };
    let size = scenario.optional(&keys::AMOUNT).unwrap_or(own);
    (own > 0.0).then(|| Control::number_key(&keys::AMOUNT, size, None).coloured(Role::Likelihood))
}

/// A slider pushes the other end ahead of it.
fn range_ends(context: &Context, key: &'static Key) -> Vec<Control> {
    let Some(Interval { low, high }) = context.scenario.range(key) else { return Vec::new() };
    let rule = Rule { whole: context.guide.is_whole, ..Rule::within(Interval::REAL) };
    let set = move |low, high| vec![key.set(Interval::new(low, high))];
    let [from, to] = ["low", "high"].map(|end| format!("{}.{end}", key.name));
    // Without a figure there is no window, and an end may be infinite.
    let finite = [low, high].into_iter().find(|end| end.is_finite());
    let window = context.guide.window.or(Some(context.around(finite.unwrap_or(0.0))));
    vec![
        Control::number((&from, "From"), rule, low, window, move |low| set(low, high))
            .pushing(move |low| set(low, high.max(low))),
        Control::number((&to, "To"), rule, high, window, move |high| set(low, high))
            .pushing(move |high| set(low.min(high), high)),
    ]
}

/// Where the commonest questions go. The bare page keeps them folded away until it is first touched.
fn asking(scenario: &Scenario) -> Group {
    if scenario.is_opening() { Group::More } else { Group::Ask }
}

/// A switch that asks for the probability of a range. Its ends join the figure once it is on.
fn optional_range(context: &Context, key: &'static Key) -> Vec<Control> {
    let suggested = context.guide.range.unwrap_or(Interval::POSITIVE);
    let switch = Control::switch(key, context.scenario, vec![key.set(suggested)]).within(asking(context.scenario));
    [switch].into_iter().chain(range_ends(context, key)).collect()
}

fn update(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let lock = context.guide.axes.map(|axes| keys::AXES.set(axes.to_vec()));
    let axes = [
        among(scenario, &keys::ZOOM, keys::ZOOM.options(), &[&keys::AXES]),
        Control::switch(&keys::AXES, scenario, lock.into_iter().collect()),
    ];
    let mut controls: Vec<Control> = axes.map(|control| control.within(Group::More)).into();
    controls.extend(optional_range(context, &keys::RANGE));
    controls.push(Control::of(&keys::INTERVAL, scenario).within(Group::More));
    controls.extend(stages(context));
    controls.extend(layers(scenario));
    controls
}

/// A switch for each layer that the model's figure has.
fn layers(scenario: &Scenario) -> Vec<Control> {
    let is_single = scenario.model.as_one_parameter().is_some();
    let applies = |layer: &&(&str, &str)| match layer.0 {
        "likelihood" | "balance" => is_single,
        "data" => has_values(scenario) && scenario.definition.values.is_some(),
        "side" => !is_single,
        _ => true,
    };
    let switch = |&(layer, label): &(&'static str, &str)| {
        let others: Vec<&str> =
            keys::HIDE.options().iter().map(|it| it.0).filter(|&it| it != layer && !scenario.shows(it)).collect();
        Control::new(&format!("hide.{layer}"), label, Widget::Switch { on: scenario.shows(layer) }, move |input| {
            let hidden =
                [&others[..], if input == "yes" { &[] } else { std::slice::from_ref(&layer) }].concat().join(",");
            Ok(Action::Edit(vec![if hidden.is_empty() { keys::HIDE.unset() } else { keys::HIDE.set(&*hidden) }]))
        })
    };
    let scaled = is_single.then(|| Control::of(&keys::SCALED, scenario));
    keys::HIDE.options().iter().filter(applies).map(switch).chain(scaled).map(|it| it.within(Group::Layers)).collect()
}

fn stages(context: &Context) -> Vec<Control> {
    let (scenario, guess) = (context.scenario, context.scenario.prior(&keys::GUESS));
    let is_staged = context.is_presenting || !scenario.is(&keys::STAGE, "posterior") || guess.is_some();
    let begin =
        context.guide.guess.clone().map(|guess| keys::GUESS.set(guess)).into_iter().chain([keys::STAGE.set("data")]);
    let switch =
        scenario.model.as_hypotheses().is_none().then(|| Control::switch(&keys::GUESS, scenario, begin.collect()));
    if !is_staged {
        return switch.into_iter().map(|it| it.within(asking(scenario))).collect();
    }
    let mut controls: Vec<Control> =
        [Control::of(&keys::STAGE, scenario).spread_out()].into_iter().chain(switch).collect();
    if let Some(guess) = guess.filter(|guess| scenario.is(&keys::STAGE, "data") && guess.family().is_some()) {
        let range = scenario.quantity().range;
        let place = PriorPlace::of(PriorSlot { key: &keys::GUESS, range, usual: Prior::usual_family(range) });
        controls.extend(elicit::mean_and_sd(context, &place, &guess, ["Centre", "Spread"]).unwrap_or_default());
        controls.extend(context.guide.window.map(|window| {
            // A prior must have some area, but what is not drawn should count as nothing.
            let point =
                |x| (write::round_to(x, window.width() / 100.0), write::round_significant(1e-6 / window.width(), 1));
            let level = Prior::Drawn(window.within(range).grid(1).map(point).collect());
            Control::button("sketch", "Sketch", Action::Edit(place.edits(level)))
        }));
    }
    controls.into_iter().map(|control| control.within(Group::Stage).coloured(Role::Second)).collect()
}

fn future(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let own = scenario.definition.future.iter().copied().filter(|_| !scenario.definition.has_frame());
    let mut controls = scenario.model.as_text().map_or(Vec::new(), |it| text::future(context, it));
    controls.extend(own.chain([&keys::OF, &keys::DRAWS]).map(|key| Control::of(key, scenario)));
    controls.extend((scenario.number(&keys::DRAWS) > 0.0).then(|| reseed("New draws")));
    controls.extend(optional_range(context, &keys::OUTCOME));
    controls.extend((!scenario.priors.is_empty()).then(|| Control::of(&keys::PLUG_IN, scenario).within(Group::More)));
    controls
}

fn estimate(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let setting = match scenario.option(&keys::LOSS) {
        "lopsided" => Some(Control::of(&keys::COST, scenario)),
        "zero-one" => scenario.optional(&keys::TOLERANCE).map(|tolerance| {
            let view = context.guide.window.map(|window| Interval::new(window.width() / 500.0, window.width() / 3.0));
            Control::number_key(&keys::TOLERANCE, tolerance, view)
        }),
        _ => None,
    };
    [Control::of(&keys::LOSS, scenario)].into_iter().chain(setting).chain(place(context, &keys::ESTIMATE)).collect()
}

fn priors(context: &Context) -> Vec<Control> {
    let (scenario, slots) = (context.scenario, context.scenario.slots());
    let mut controls = vec![Control::of(&keys::PRIORS, scenario)];
    let options: Vec<(&'static str, &str)> = slots.iter().map(|slot| (slot.key.name, slot.key.label)).collect();
    let stated = scenario
        .model
        .as_text()
        .into_iter()
        .flat_map(|it| it.stated().into_iter().map(|place| &it.program().variables[place]));
    let symbols: Vec<_> = stated
        .filter(|it| it.prior().is_some())
        .map(|it| (it.name(), crate::language::notation::symbol(it.name())))
        .collect();
    let options: Vec<(&str, &str)> = options.into_iter().chain(symbols.iter().map(|it| (it.0, &*it.1))).collect();
    if options.len() > 1 {
        let chosen = scenario.varied_in_text().map_or_else(|| slots[scenario.varied()].key.name, |it| it.1.name());
        let forgotten = keys::OF_THE_RIVALS.iter().map(|key| key.unset());
        controls.push(Control::choice(&keys::VARY, &options, chosen, forgotten.collect()));
    }
    controls.extend(amount(scenario));
    controls.push(Control::of(keys::NAMES[0], scenario).within(Group::Rivals));
    for (index, slot) in scenario.compared_slots().into_iter().enumerate().skip(1) {
        let Some(rival) = scenario.prior(slot.key) else { continue };
        let name = Control::of(keys::NAMES[index], scenario).named(slot.key.label);
        let own = [name].into_iter().chain(prior::controls(context, PriorPlace::of(slot), &rival));
        controls.extend(own.map(|control| control.within(Group::Rivals).coloured(Role::SERIES[index])));
    }
    controls
}

fn chains(scenario: &Scenario, sampler: Sampler) -> Vec<Control> {
    let of = |key| Control::of(key, scenario);
    let size = Control::number_key(&keys::STEP_SIZE, step_size(scenario, sampler), Some(Interval::new(0.02, 50.0)));
    let mut controls: Vec<Control> = (sampler != Sampler::Gibbs).then_some(size).into_iter().collect();
    controls.extend(scenario.model.has_forms().then(|| of(&keys::FORM).within(Group::Model)));
    controls.extend([of(&keys::START), of(&keys::WARM_UP), reseed("New chains")].map(|it| it.within(Group::Chains)));
    controls
}
