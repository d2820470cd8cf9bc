//! The controls for a scenario. They never wait for an analysis, and take only hints from the last figure.

mod calls;
mod categories;
mod columns;
mod control;
mod data;
mod dragging;
mod elicit;
mod future;
mod hypotheses;
mod models;
mod notices;
mod pictures;
mod player;
mod points;
mod prior;
pub mod sheet;
mod slider;
mod source;
mod views;
mod words;

pub use control::{Control, Group, OnBoard, Widget};
pub use data::{ADD, FILE, OPEN_SHEET, VALUES, turning_over};
pub use dragging::{as_drawn, dragged, painted};
pub use pictures::outline;
pub use player::{PLAY, PLAYER, Player};
pub use slider::Slider;

use crate::figure::{Guide, Role, round_up};
use crate::key::{Key, Kind};
use crate::math::Interval;
use crate::model::{Entry, MODELS, ModelDefinition, UNLISTED};
use crate::parts;
use crate::scenario::{Action, Scenario, keys};

pub const RESEED: &str = "reseed";
pub const BOARD: &str = "board";

/// The menu of quantities stops here, but for the one in question.
const MOST_QUANTITIES_OFFERED: usize = 300;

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
    let scenario = context.scenario;
    let tabs = Control::choice(&keys::VIEW, &scenario.offered(&keys::VIEW), scenario.chosen(&keys::VIEW), Vec::new());
    let mut controls = vec![menu(scenario.definition).within(Group::Model), tabs.within(Group::Tabs)];
    controls.extend(model_controls(scenario));
    controls.extend(board(scenario));
    controls.extend(views::controls(context));
    controls.extend(prior_controls(context));
    controls.extend(notices::controls(context));
    controls.extend(source::controls(context));
    controls.extend(calls::controls(context));
    if !scenario.is_simulated() {
        controls.extend(data::controls(context));
    }
    if scenario.can_be_rewritten() {
        controls.push(Control::button("rewrite", "Edit as text", Action::Rewrite).within(Group::More));
    }
    controls.extend(words::controls(scenario));
    if !scenario.quantity().is_nominal {
        controls.push(Control::of(&keys::LEVEL, scenario).within(Group::More));
    }
    controls.push(Control::of(&keys::THEME, scenario).within(Group::More));
    controls.extend(leave_example(scenario));
    controls
}

fn model_controls(scenario: &Scenario) -> Vec<Control> {
    let has_categories = parts::HAS_REST && matches!(scenario.definition.entry, Entry::Categories);
    let mut controls: Vec<Control> = columns::model(scenario)
        .into_iter()
        .map(|control| if control.group == Group::Terms { control } else { control.within(Group::Model) })
        .collect();
    if has_categories {
        controls.extend(categories::controls(scenario));
    }
    if let Some(key) = scenario.definition.parameter
        && scenario.quantities.len() > 1
    {
        controls.push(about(scenario, key).within(Group::Model));
    }
    if has_categories {
        controls.extend(categories::pair(scenario));
    }
    controls
}

fn prior_controls(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mut controls = match scenario.model.hypotheses() {
        Some(table) => hypotheses::controls(context, &table),
        None => prior::editors(context),
    };
    let as_prior = |control: Control| control.within(Group::Prior).coloured(Role::Prior);
    let switches = scenario.definition.constants.iter().filter(|key| key.kind == Kind::Switch);
    controls.extend(switches.map(|key| as_prior(Control::of(key, scenario))));
    controls
}

/// How the data come about. Each prior follows, with its own controls.
fn board(scenario: &Scenario) -> Option<Control> {
    let lines = scenario.model.board(&scenario.words);
    (!lines.is_empty()).then(|| Control::note(BOARD, &lines.join("\n")).within(Group::Model))
}

/// Drops an example's story and its question, and its title if that is out of date.
fn leave_example(scenario: &Scenario) -> Option<Control> {
    scenario.example()?;
    let title = scenario.title();
    let edits =
        vec![keys::EXAMPLE.unset(), if title.is_empty() { keys::TITLE.unset() } else { keys::TITLE.set(&*title) }];
    Some(Control::button("dismiss", "Drop the example’s story", Action::Edit(edits)).within(Group::Words))
}

/// Whether a control waits behind "All controls". An example opens with the few that it names, and those of its figure.
pub fn folding(scenario: &Scenario) -> impl Fn(&Control) -> bool {
    // What was read from the user's own file must be in sight.
    let example = scenario.example().filter(|_| !scenario.uses_table());
    let is_own_figure = example.as_ref().is_some_and(|example| example.is_on_show(scenario));
    move |control| {
        let is_needed = match control.group {
            Group::View if matches!(control.widget, Widget::Pictures { .. }) => !is_own_figure,
            Group::Tabs | Group::View | Group::Stage | Group::Calls | Group::Notice | Group::Kept => true,
            _ => control.id == BOARD,
        };
        example.as_ref().is_some_and(|example| !is_needed && !example.opens_with(&control.id))
    }
}

/// The models by topic. One that is not listed shows only while it is the one in use.
fn menu(chosen: &ModelDefinition) -> Control {
    let is_listed = |model: &&ModelDefinition| model.name == chosen.name || !UNLISTED.contains(&model.name);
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
            let offered =
                (0..quantities.len()).filter(|&index| index < MOST_QUANTITIES_OFFERED || index == scenario.focus);
            offered.map(|index| (quantities[index].key.as_str(), labels[index].as_str())).collect()
        }
    };
    Control::choice(key, &options, &quantities[scenario.focus].key, Vec::new())
}

/// The ids of the few controls that a compact layout has room for: the view's own first.
pub fn featured(controls: &[Control], scenario: &Scenario, is_presenting: bool) -> Vec<String> {
    let fits = |control: &&Control| {
        matches!(control.widget, Widget::Number { .. })
            || [PLAYER, RESEED, keys::PICTURE.name].contains(&control.id.as_str())
            // Present has its own buttons for what a class calls out.
            || (control.id == hypotheses::OBSERVE && !is_presenting)
    };
    let of = |group| controls.iter().filter(move |control| control.group == group).filter(fits);
    // Fields that do not name their unknown must be those of the one on show.
    let named_fields = scenario.priors.iter().find(|named| named.place.symbol.is_some());
    let prior_prefix = scenario.prior_on(scenario.focus).or(named_fields).map(|named| format!("{}.", named.place.id));
    let mut candidates: Vec<&Control> = of(Group::View).collect();
    if let Some(prefix) = prior_prefix {
        candidates.extend(of(Group::Prior).filter(|control| control.id.starts_with(&prefix)).take(2));
    }
    if !scenario.is_withholding("prior") {
        candidates.extend(of(Group::Data));
    }
    let ids = candidates.iter().map(|control| control.id.clone());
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
