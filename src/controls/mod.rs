//! The controls for a scenario. They never wait for an analysis, and take only hints from the last figure.

mod calls;
mod categories;
mod control;
mod data;
mod dragging;
mod elicit;
mod hypotheses;
mod notices;
mod player;
mod points;
mod prior;
pub mod sheet;
mod slider;
mod source;
mod text;
mod views;
mod words;

pub use control::{Control, Group, Widget};
pub use data::{FILE, OPEN_SHEET, VALUES};
pub use dragging::{as_drawn, dragged, painted};
pub use player::{PLAY, PLAYER, Player};
pub use slider::Slider;

use crate::figure::{Guide, Role, round_up};
use crate::key::{Key, Kind};
use crate::math::Interval;
use crate::model::{Entry, MODELS, ModelDefinition, UNLISTED};
use crate::scenario::{Action, Scenario, keys};

pub const RESEED: &str = "reseed";

pub struct Context<'a> {
    pub scenario: &'a Scenario,
    pub guide: &'a Guide,
    pub is_playing: bool,
    pub is_presenting: bool,
    /// Whether the data sheet holds choices that have not been used.
    pub has_draft: bool,
    /// Whether there are data that neither the link nor the tab can keep.
    pub is_at_risk: bool,
}

/// The view's own, and then those that every view shares.
pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, definition) = (context.scenario, context.scenario.definition);
    let tabs = Control::choice(&keys::VIEW, &scenario.offered(&keys::VIEW), scenario.chosen(&keys::VIEW), Vec::new());
    let mut controls = vec![menu(definition).within(Group::Model), tabs.within(Group::Tabs)];
    controls.extend(text::model(scenario).into_iter().map(|it| it.within(Group::Model)));
    controls.extend(
        matches!(definition.entry, Entry::Categories).then(|| categories::controls(scenario)).into_iter().flatten(),
    );
    controls.extend(
        definition
            .parameter
            .filter(|_| scenario.quantities.len() > 1)
            .map(|key| about(scenario, key).within(Group::Model)),
    );
    if matches!(definition.entry, Entry::Categories) {
        controls.extend(categories::pair(scenario));
    }
    controls.extend(views::controls(context));
    match scenario.model.as_hypotheses() {
        Some(model) => controls.extend(hypotheses::controls(context, model)),
        None => controls.extend(prior::editors(context)),
    }
    controls.extend(text::priors(scenario).into_iter().map(|it| it.within(Group::Prior).coloured(Role::Prior)));
    let switches = definition.constants.iter().filter(|key| key.kind == Kind::Switch);
    controls.extend(switches.map(|key| Control::of(key, scenario).within(Group::Prior).coloured(Role::Prior)));
    controls.extend(notices::controls(context));
    controls.extend(source::controls(context));
    controls.extend(calls::controls(context));
    if !scenario.is_simulated() {
        controls.extend(data::controls(context));
    }

    controls.extend(text::rewrite(scenario));
    controls.extend(words::controls(scenario));
    let level = scenario.model.as_hypotheses().is_none().then_some(&keys::LEVEL);
    controls.extend(level.into_iter().chain([&keys::THEME]).map(|key| Control::of(key, scenario).within(Group::More)));
    if let Some(example) = scenario.example().filter(|_| !scenario.is_welcoming()) {
        let outdated =
            (scenario.is(&keys::TITLE, example.title) && scenario.title().is_empty()).then(|| keys::TITLE.unset());
        let hide = Action::Edit([keys::EXAMPLE.unset()].into_iter().chain(outdated).collect());
        controls.push(Control::button("dismiss", "Hide", hide).within(Group::Lesson));
    }
    controls
}

/// The models by topic. One that is not listed shows only while it is the one in use.
fn menu(chosen: &ModelDefinition) -> Control {
    let is_listed =
        |model: &&ModelDefinition| model.name == chosen.name || !UNLISTED.iter().any(|it| it.name == model.name);
    let listed: Vec<&ModelDefinition> = MODELS.into_iter().filter(is_listed).collect();
    let section = |models: &[&ModelDefinition]| {
        let options = models.iter().map(|model| (model.name.to_owned(), model.label.to_owned()));
        (models[0].topic.to_owned(), options.collect())
    };
    let sections = listed.chunk_by(|a, b| a.topic == b.topic).map(section).collect();
    let widget = Widget::Menu { sections, chosen: chosen.name.into() };
    Control::new("model", "Model", widget, |name| Ok(Action::Model(name.into())))
}

/// The choice of the quantity in question.
fn about(scenario: &Scenario, key: &'static Key) -> Control {
    let quantities = &scenario.quantities;
    let labels: Vec<String> = quantities.iter().map(|quantity| quantity.label()).collect();
    let options: Vec<(&str, &str)> = match key.kind {
        Kind::Choice(options) => options.to_vec(),
        _ => {
            let offered = quantities.iter().zip(&labels).enumerate().filter(|it| it.0 < 300 || it.0 == scenario.focus);
            offered.map(|(_, (quantity, label))| (quantity.key.as_str(), label.as_str())).collect()
        }
    };
    Control::choice(key, &options, &quantities[scenario.focus].key, Vec::new())
}

/// The ids of the few controls that a compact layout has room for: the view's own first.
pub fn featured(controls: &[Control], scenario: &Scenario, is_presenting: bool) -> Vec<String> {
    let fits = |it: &&Control| {
        matches!(it.widget, Widget::Number { .. })
            || [PLAYER, RESEED, hypotheses::OBSERVE, keys::PICTURE.name].contains(&it.id.as_str())
    };
    let of = |group| controls.iter().filter(move |control| control.group == group).filter(fits);
    // The prior's fields have no room to say whose they are, so they are those of the parameter on show.
    let prior = scenario
        .slots()
        .get(scenario.focus)
        .map(|slot| format!("{}.", slot.key.name))
        .or(scenario.definition.has_frame().then(|| "prior.".into()));
    let is_own = |it: &&Control| prior.as_ref().is_some_and(|prior| it.id.starts_with(prior));
    let ids = of(Group::View)
        .chain(of(Group::Prior).filter(is_own).take(2))
        .chain(of(Group::Data).filter(|_| !scenario.is_withholding("prior")))
        .map(|control| control.id.clone());
    let others = controls.iter().filter(|control| control.group == Group::Stage || control.id == PLAYER);
    // Present has a column for them.
    let room: usize = if is_presenting { 6 } else { 4 };
    ids.take(room.saturating_sub(others.count())).collect()
}

/// A round stretch of the number line around `value`, a few times `spread` wide.
fn reach(value: f64, spread: f64) -> Interval {
    let half = round_up((3.0 * spread).max(value.abs() * 1e-12).max(1e-15));
    Interval::around(if value.abs() < half { 0.0 } else { (value / half).round() * half }, half)
}

impl Context<'_> {
    /// Where a slider for a location should reach.
    fn around(&self, value: f64) -> Interval {
        reach(value, self.guide.spread.unwrap_or(value.abs().max(1.0) / 3.0))
    }
}
