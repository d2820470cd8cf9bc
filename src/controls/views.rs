//! The controls that belong to one view.

use super::prior;
use super::{Context, Control, Group, RESEED, Widget, columns, elicit, future, models, player, source};
use crate::analysis::{step_size, width_of};
use crate::figure::Role;
use crate::key::{Edit, Key};
use crate::math::Interval;
use crate::mcmc::Sampler;
use crate::model::{PriorPlace, PriorSlot};
use crate::parts;
use crate::prior::Prior;
use crate::scenario::{Action, Mode, Scenario, keys};
use crate::text::rule::Rule;
use crate::text::write;

pub fn controls(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mut controls = Vec::new();
    controls.extend(mode_choice(scenario));
    controls.extend(picture_choice(scenario));
    if scenario.mode() == Mode::Update && !scenario.is_withholding("prior") {
        controls.extend(columns::add_point(scenario).map(|button| button.within(Group::Data)));
    }
    controls.extend(player::controls(context));
    controls.extend(of_mode(context));
    controls
}

/// The choice among the things that the current view can show.
fn mode_choice(scenario: &Scenario) -> Option<Control> {
    let pictures = |key, forgets| choice_if_several(scenario, key, forgets).map(Control::in_pictures);
    match scenario.chosen(&keys::VIEW) {
        // The check is offered once there are values to check.
        "predict" if has_values(scenario) || scenario.mode() == Mode::Check => pictures(&keys::PREDICT, &[]),
        "predict" => None,
        "learn" => pictures(&keys::LEARN, &[&keys::STEPS]),
        "decide" => pictures(&keys::DECIDE, &[]),
        "compare" => pictures(&keys::COMPARE, &[]),
        "compute" => choice_if_several(scenario, &keys::METHOD, &[&keys::STEPS, &keys::STEP_SIZE]),
        _ => pictures(&keys::UPDATE, &[&keys::STAGE]),
    }
}

fn picture_choice(scenario: &Scenario) -> Option<Control> {
    let choice = |key| choice_if_several(scenario, key, &[]);
    match scenario.mode() {
        Mode::Update => choice(&keys::PICTURE).map(Control::in_pictures),
        // One row of pictures is enough beside the figure.
        Mode::Steps if !scenario.quantity().is_nominal => {
            Some(choice(&keys::PICTURE)?.named("Draw as").within(Group::Ask))
        }
        Mode::Check if has_values(scenario) => choice(&keys::CHECK).map(Control::in_pictures),
        Mode::Chains(_) | Mode::Nuts => choice(&keys::WATCH).map(Control::in_pictures),
        _ => None,
    }
}

fn of_mode(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let of = |key| Control::of(key, scenario);
    let is_nominal = scenario.quantity().is_nominal;
    match scenario.mode() {
        Mode::Update if is_nominal => stages(context),
        Mode::Update => update(context),
        Mode::Future if is_nominal => vec![of(&keys::OF)],
        Mode::Future => future(context),
        Mode::Sampling => sampling(context),
        Mode::Check if parts::HAS_REST => check(scenario),
        Mode::Steps => adoption(context).into_iter().collect(),
        Mode::Sizes => vec![of(&keys::SIZES)],
        Mode::Normal | Mode::Frequentist => amount(scenario).into_iter().collect(),
        Mode::Factor => place(context, &keys::NULL).into_iter().chain([of(&keys::THRESHOLD)]).collect(),
        Mode::Estimate => estimate(context),
        Mode::Range => range_ends(context, &keys::RANGE),
        Mode::Point => point_null(context),
        Mode::Priors => priors(context),
        Mode::Models if parts::HAS_REST => models::controls(context),
        Mode::Repeated => repeated(context),
        Mode::MonteCarlo | Mode::Methods => vec![reseed("New draws")],
        Mode::Elimination => vec![reseed("New draws").within(Group::Ask)],
        Mode::Chains(sampler) => chains(scenario, sampler),
        Mode::Trial => trial(context),
        Mode::Nuts => vec![reseed("Run again")],
        Mode::Check
        | Mode::Models
        | Mode::Product
        | Mode::Panels
        | Mode::Trace
        | Mode::Grid
        | Mode::Quadrature
        | Mode::Laplace => Vec::new(),
    }
}

fn sampling(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mut controls = Vec::new();
    if !scenario.is_simulated() {
        controls.extend(source::truths(context));
    }
    // Data scaled up from a few would keep their own MLE, and never come to the truth.
    if !scenario.is_simulated() || scenario.has(&keys::AMOUNT) {
        controls.extend(amount(scenario));
    }
    controls
}

/// The choice of a statistic, and the formula of the user's own once there is one.
fn statistic(scenario: &Scenario) -> Vec<Control> {
    let formula = scenario.text_of(&keys::TEST);
    let mut options = scenario.offered(&keys::STATISTIC);
    if formula.is_empty() {
        options.push(("own", keys::STATISTIC.label_of("own")));
    }
    let widget = Widget::choice(&options, scenario.chosen(&keys::STATISTIC));
    let first_formula = formula.is_empty().then(|| keys::TEST.set("max(y) - min(y)"));
    let choice = Control::new(keys::STATISTIC.name, keys::STATISTIC.label, widget, move |option| {
        let formula = first_formula.clone().filter(|_| option == "own");
        Ok(Action::Edit(formula.into_iter().chain([keys::STATISTIC.set(option)]).collect()))
    });
    let field = Control::text((keys::TEST.name, "Formula"), &formula, |text| {
        Ok(if text.trim().is_empty() {
            vec![keys::TEST.unset(), keys::STATISTIC.unset()]
        } else {
            vec![keys::TEST.set(text), keys::STATISTIC.set("own")]
        })
    });
    if formula.is_empty() { vec![choice] } else { vec![choice, field] }
}

fn check(scenario: &Scenario) -> Vec<Control> {
    let mut controls = if scenario.chosen(&keys::CHECK) == "statistic" { statistic(scenario) } else { Vec::new() };
    if let Some(column) = future::predicted(&scenario.model.design()) {
        controls.push(column.named("Of"));
    }
    controls.extend([Control::of(&keys::OF, scenario), reseed("Replicate again")]);
    controls
}

/// A button that makes the posterior the prior, or a note of why it cannot be.
fn adoption(context: &Context) -> Option<Control> {
    let Context { scenario, guide, .. } = *context;
    if let Some(edits) = &guide.adoption {
        Some(Control::button("adopt", "Make this the prior", Action::Edit(scenario.resolve(edits))))
    } else if guide.spread.is_some() && !scenario.in_slots.is_empty() {
        Some(Control::note("adopt", "This posterior has no formula, so it cannot be made the prior."))
    } else {
        None
    }
}

fn point_null(context: &Context) -> Vec<Control> {
    let mut controls = Vec::from_iter(place(context, &keys::NULL));
    if !context.guide.has_own_odds {
        controls.push(Control::of(&keys::ODDS, context.scenario));
    }
    let scenario = context.scenario;
    if scenario.can_fix_focus() && scenario.prior_on(scenario.focus).and_then(width_of).is_some() {
        controls.push(Control::of(&keys::WIDTHS, scenario));
    }
    if scenario.has_t_test() {
        controls.push(Control::button("t-test", "Default t test", Action::TTest));
    }
    controls
}

fn repeated(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let procedure = among(scenario, &keys::PROCEDURE, &scenario.offered(&keys::PROCEDURE), &[]);
    let mut controls = vec![procedure, Control::of(&keys::TRUTHS, scenario)];
    if scenario.is(&keys::TRUTHS, "fixed") && !scenario.is_simulated() {
        controls.extend(source::truths(context));
    }
    controls.push(reseed("Run again"));
    controls
}

fn trial(context: &Context) -> Vec<Control> {
    let of = |key| Control::of(key, context.scenario);
    let mut design =
        vec![of(&keys::ASSIGN), of(&keys::BETTER), of(&keys::STOP), of(&keys::SIMULATE).named("Patients at most")];
    design.extend(source::truths(context));
    let again = Control::button(RESEED, "New trial", Action::Reseed(vec![&keys::DATA_SEED], vec![keys::STEPS.unset()]));
    design.into_iter().map(|control| control.within(Group::Model)).chain([again]).collect()
}

fn choice_if_several(scenario: &Scenario, key: &'static Key, forgets: &[&'static Key]) -> Option<Control> {
    let options = scenario.offered(key);
    if options.len() > 1 { Some(among(scenario, key, &options, forgets)) } else { None }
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
    Some(Control::number_key(
        key,
        context.scenario.optional(key)?,
        context.guide.window.map(|window| window.within(range)),
    ))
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

/// A switch that asks for the probability of a range. Its ends join the figure once it is on.
fn optional_range(context: &Context, key: &'static Key) -> Vec<Control> {
    let suggested = context.guide.range.unwrap_or(Interval::POSITIVE);
    let switch = Control::switch(key, context.scenario, vec![key.set(suggested)]).within(Group::Ask);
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
    let has_one_unknown = scenario.has_one_unknown();
    let mut controls = Vec::new();
    for &(layer, label) in keys::HIDE.options() {
        let applies = match layer {
            "likelihood" => has_one_unknown,
            "balance" => has_one_unknown && scenario.model.factor(scenario.focus).is_some(),
            "data" => {
                (has_values(scenario) || scenario.definition.part_of_whole.is_some())
                    && scenario.definition.values.is_some()
            }
            "side" => !has_one_unknown,
            _ => true,
        };
        if applies {
            controls.push(layer_switch(scenario, layer, label));
        }
    }
    if has_one_unknown {
        controls.push(Control::of(&keys::SCALED, scenario));
    }
    controls.push(Control::of(&keys::FORMULAS, scenario));
    if scenario.model.pictures().contains(&"lines") {
        controls.push(Control::text((keys::MARK.name, keys::MARK.label), &scenario.text_of(&keys::MARK), |text| {
            let value = if text.trim().is_empty() {
                None
            } else {
                Some(keys::MARK.typed(text).map_err(|error| error.message)?)
            };
            Ok(vec![Edit { key: &keys::MARK, value }])
        }));
    }
    controls.into_iter().map(|control| control.within(Group::Layers)).collect()
}

fn layer_switch(scenario: &Scenario, layer: &'static str, label: &str) -> Control {
    let layers = keys::HIDE.options().iter().map(|&(name, _)| name);
    let others_hidden: Vec<&str> = layers.filter(|&other| other != layer && !scenario.shows(other)).collect();
    Control::new(&format!("hide.{layer}"), label, Widget::Switch { on: scenario.shows(layer) }, move |input| {
        let mut hidden = others_hidden.clone();
        if input != "yes" {
            hidden.push(layer);
        }
        let edit = if hidden.is_empty() { keys::HIDE.unset() } else { keys::HIDE.set(&*hidden.join(",")) };
        Ok(Action::Edit(vec![edit]))
    })
}

/// Revealing the figure step by step, with a guess at the posterior on the way.
fn stages(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let guess = scenario.prior(&keys::GUESS);
    let is_staged = context.is_presenting || !scenario.is(&keys::STAGE, "posterior") || guess.is_some();
    if !is_staged {
        return guess_switch(context).into_iter().map(|switch| switch.within(Group::Ask)).collect();
    }
    let mut controls = vec![Control::of(&keys::STAGE, scenario).spread_out()];
    controls.extend(guess_switch(context));
    if let Some(guess) = guess
        && scenario.is(&keys::STAGE, "data")
        && guess.family().is_some()
    {
        controls.extend(guess_editor(context, &guess));
    }
    controls.into_iter().map(|control| control.within(Group::Stage).coloured(Role::Second)).collect()
}

fn guess_switch(context: &Context) -> Option<Control> {
    if context.scenario.quantity().is_nominal {
        return None;
    }
    let mut begin = Vec::new();
    if let Some(guess) = &context.guide.guess {
        begin.push(keys::GUESS.set(guess.clone()));
    }
    begin.push(keys::STAGE.set("data"));
    Some(Control::switch(&keys::GUESS, context.scenario, begin))
}

fn guess_editor(context: &Context, guess: &Prior) -> Vec<Control> {
    let range = context.scenario.quantity().range;
    let place = PriorPlace::of(PriorSlot { key: &keys::GUESS, range, usual: Prior::usual_family(range) });
    let mut controls = elicit::mean_and_sd(context, &place, guess, ["Centre", "Spread"]).unwrap_or_default();
    if let Some(window) = context.guide.window {
        // A prior must have some area, but what is not drawn should count as nothing.
        let height = write::round_significant(1e-6 / window.width(), 1);
        let point = |x| (write::round_to(x, window.width() / 100.0), height);
        let level = Prior::Drawn(window.within(range).grid(1).map(point).collect());
        controls.push(Control::button("sketch", "Sketch", Action::Edit(place.edits(level))));
    }
    controls
}

fn future(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let of = |key| Control::of(key, scenario);
    let mut controls = future::controls(scenario);
    controls.push(of(&keys::OF).within(Group::Ask));
    let mut switch = Control::switch(&keys::DRAWS, scenario, vec![keys::DRAWS.set(10.0)]).named("Show single draws");
    switch.id = "single".into();
    controls.push(switch.within(Group::Ask));
    controls.push(of(&keys::DRAWS).within(if scenario.has(&keys::DRAWS) { Group::View } else { Group::Spare }));
    if scenario.number(&keys::DRAWS) > 0.0 {
        controls.push(reseed("New draws"));
    }
    controls.extend(optional_range(context, &keys::OUTCOME));
    if !scenario.in_slots.is_empty() {
        controls.push(of(&keys::PLUG_IN).within(Group::More));
    }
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

/// The choice of the prior that has rivals, where the model has several.
fn varied_choice(scenario: &Scenario) -> Option<Control> {
    if scenario.priors.len() < 2 {
        return None;
    }
    let options: Vec<(&str, &str)> = scenario.priors.iter().map(|named| (&*named.name, &*named.label)).collect();
    let chosen = &scenario.varied()?.name;
    let forgotten = keys::OF_THE_RIVALS.iter().map(|key| key.unset());
    Some(Control::choice(&keys::VARY, &options, chosen, forgotten.collect()))
}

fn priors(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mut controls = Vec::from_iter(varied_choice(scenario));
    controls.extend(amount(scenario));
    controls.push(Control::of(&keys::PRIORS, scenario).named("How many").within(Group::Rivals));
    controls.push(Control::of(keys::NAMES[0], scenario).within(Group::Rivals));
    for (index, slot) in (1..).zip(scenario.rival_slots()) {
        let Some(rival) = scenario.prior(slot.key) else { continue };
        let name = Control::of(keys::NAMES[index], scenario).named(slot.key.label);
        let own = [name].into_iter().chain(prior::controls(context, PriorPlace::of(slot), &rival));
        controls.extend(own.map(|control| control.within(Group::Rivals).coloured(Role::SERIES[index])));
    }
    controls
}

fn chains(scenario: &Scenario, sampler: Sampler) -> Vec<Control> {
    let of = |key| Control::of(key, scenario);
    let mut controls = Vec::new();
    if sampler != Sampler::Gibbs {
        let view = Interval::new(0.02, 50.0);
        controls.push(Control::number_key(&keys::STEP_SIZE, step_size(scenario, sampler), Some(view)));
    }
    if scenario.model.has_forms() {
        controls.push(of(&keys::FORM).within(Group::Model));
    }
    let starting = [of(&keys::START), of(&keys::WARM_UP), reseed("New chains")];
    controls.extend(starting.map(|control| control.within(Group::Chains)));
    controls
}
