//! A control as data: what it shows, and what its input does to the scenario.

use super::{Role, Slider};
use crate::key::{Edit, Key, Settings};
use crate::math::Interval;
use crate::text::rule::Rule;
use crate::text::{read, write};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Model,
    /// The few controls that the current view is about.
    View,
    /// Revealing the figure step by step.
    Stage,
    Prior,
    /// Where the data come from. While they are simulated, the data group is hidden.
    Source,
    Data,
    /// Folded away inside the data group.
    Values,
    /// How a sampler starts.
    Chains,
    /// The other priors of a comparison.
    Rivals,
    More,
    /// The note that comes with an example.
    Lesson,
}

pub enum Action {
    Edit(Vec<Edit>),
    /// Edits that replace something wholesale, so that Back should undo them.
    Leap(Vec<Edit>),
    /// Text for the importer.
    Paste(String),
    /// Chooses something about the table being imported.
    Pick(crate::table::Pick),
    Model(String),
    /// Draws a fresh seed, then applies the edits.
    Reseed(Vec<Edit>),
    /// Starts the figure's player, or pauses it.
    Play,
}

/// Pairs of (input, label). Every frame makes dozens, so they share one string.
#[derive(Clone)]
pub struct Options {
    text: String,
    ends: Vec<[usize; 2]>,
}

impl Options {
    pub fn of(pairs: &[(&str, &str)]) -> Self {
        let mut text = String::with_capacity(24 * pairs.len());
        let mut end_of = |part: &str| {
            text.push_str(part);
            text.len()
        };
        let ends = pairs.iter().map(|&(input, label)| [end_of(input), end_of(label)]).collect();
        Self { text, ends }
    }

    pub fn pairs(&self) -> impl Iterator<Item = [&str; 2]> {
        let mut start = 0;
        self.ends.iter().map(move |&[middle, end]| {
            [&self.text[std::mem::replace(&mut start, end)..middle], &self.text[middle..end]]
        })
    }
}

pub enum Widget {
    Number {
        text: String,
        slider: Slider,
    },
    Choice {
        options: Options,
        chosen: String,
    },
    Switch(bool),
    /// Opens a file, and shows the first rows of the last one.
    File(Option<super::Table>),
    Text {
        text: String,
        multiline: bool,
    },
    /// Buttons, and the one that is down if they are a choice.
    Buttons(Options, Option<String>),
}

impl Widget {
    /// A value that was worked out, such as the mean of some data, is shown with fewer digits than it has.
    pub fn number(rule: Rule, value: f64, view: Option<Interval>) -> Self {
        let text = Some(write::exact(value))
            .filter(|text| text.len() < 15)
            .unwrap_or_else(|| write::exact(write::round_to(value, (1e-7 * value.abs()).min(0.01))));
        Self::Number { text, slider: Slider::new(rule, value, view) }
    }
}

pub type Act = Rc<dyn Fn(&str) -> Result<Action, String>>;

pub struct Control {
    pub id: String,
    pub label: String,
    pub group: Group,
    pub role: Role,
    pub widget: Widget,
    pub act: Act,
}

impl Control {
    pub fn new(id: &str, label: &str, widget: Widget, act: impl Fn(&str) -> Result<Action, String> + 'static) -> Self {
        Self::boxed(id, label, widget, Rc::new(act))
    }

    fn boxed(id: &str, label: &str, widget: Widget, act: Act) -> Self {
        Self { id: id.into(), label: label.into(), group: Group::View, role: Role::Ink, widget, act }
    }

    /// A field and a slider for one number, which may be part of a key's value.
    pub fn number(
        (id, label): (&str, &str),
        rule: Rule,
        value: f64,
        view: Option<Interval>,
        edits: Box<dyn Fn(f64) -> Vec<Edit>>,
    ) -> Self {
        let widget = Widget::number(rule, value, view);
        Self::new(id, label, widget, move |text| {
            Ok(Action::Edit(edits(rule.check("This", read::typed(text, rule.whole)?)?)))
        })
    }

    /// A key that holds one number, shown with `value`.
    pub fn number_key(key: &'static Key, value: f64, view: Option<Interval>) -> Self {
        Self::number((key.name, key.label), key.rule(), value, view, Box::new(move |value| vec![key.set(value)]))
    }

    pub fn choice(
        id: &str,
        label: &str,
        options: &[(&str, &str)],
        chosen: &str,
        act: impl Fn(&str) -> Action + 'static,
    ) -> Self {
        Self::new(id, label, Widget::Choice { options: Options::of(options), chosen: chosen.into() }, move |input| {
            Ok(act(input))
        })
    }

    /// Some of a key's options.
    pub fn choice_key(key: &'static Key, options: &[(&str, &str)], chosen: &str) -> Self {
        Self::choice(key.name, key.label, options, chosen, move |option| Action::Edit(vec![key.set(option)]))
    }

    pub fn button(id: &str, label: &str, edits: Vec<Edit>) -> Self {
        Self::buttons(id, &[("", label)], move |_| Action::Edit(edits.clone()))
    }

    pub fn reseed(label: &str) -> Self {
        Self::buttons("reseed", &[("", label)], |_| Action::Reseed(Vec::new()))
    }

    /// A switch between two sets of edits.
    pub fn switch(key: &Key, on: bool, turn_on: Vec<Edit>, turn_off: Vec<Edit>) -> Self {
        Self::new(key.name, key.label, Widget::Switch(on), move |input| {
            Ok(Action::Edit(if input == "yes" { turn_on.clone() } else { turn_off.clone() }))
        })
    }

    pub fn buttons(id: &str, buttons: &[(&str, &str)], act: impl Fn(&str) -> Action + 'static) -> Self {
        Self::new(id, "", Widget::Buttons(Options::of(buttons), None), move |input| Ok(act(input)))
    }

    /// The usual control for a key's kind.
    pub fn of(key: &'static Key, settings: &Settings) -> Self {
        use crate::key::Kind;
        let text = settings.text_of(key);
        let widget = match key.kind {
            Kind::Number(_) => return Self::number_key(key, settings.number(key), None),
            Kind::Choice(options) => Widget::Choice { options: Options::of(options), chosen: text },
            Kind::Switch => Widget::Switch(text == "yes"),
            Kind::Text => Widget::Text { text, multiline: false },
            _ => Widget::Text { text: text.replace(',', ", "), multiline: false },
        };
        Self::new(key.name, key.label, widget, move |text| {
            Ok(Action::Edit(vec![key.set(key.typed(text).map_err(|error| error.message)?)]))
        })
    }

    /// A choice as a row of buttons.
    pub fn spread_out(mut self) -> Self {
        if let Widget::Choice { options, chosen } = &self.widget {
            self.widget = Widget::Buttons(options.clone(), Some(chosen.clone()));
        }
        self
    }

    pub fn within(mut self, group: Group) -> Self {
        self.group = group;
        self
    }

    pub fn coloured(mut self, role: Role) -> Self {
        self.role = role;
        self
    }

    pub fn named(mut self, label: &str) -> Self {
        self.label = label.into();
        self
    }
}
