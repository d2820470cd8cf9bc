//! A control: what it shows, and what its input does to the scenario.

use super::Slider;
use crate::figure::Role;

use crate::key::{Edit, Key, Kind, Settings};
use crate::math::Interval;
use crate::scenario::Action;
use crate::text::rule::Rule;
use crate::text::{read, write};
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "lowercase")]
pub enum Group {
    /// The row of views.
    Tabs,
    Model,
    /// The few controls that the current view is about.
    View,
    /// Revealing the figure step by step.
    Stage,
    Prior,
    /// Where the data come from. While they are simulated, the data group is empty.
    Source,
    Data,
    /// Folded away inside the data group.
    Values,
    /// Adding data as a class calls them out.
    Calls,
    /// Questions that add to the figure once they are switched on.
    Ask,
    /// The author's own words.
    Words,
    /// What the figure shows, and how.
    Layers,
    /// How a sampler starts.
    Chains,
    /// The other priors of a comparison.
    Rivals,
    /// The models of a comparison.
    Kept,
    /// What a regression can have beside its predictors as they are.
    Terms,
    More,
    /// A sentence under the figure, as the label of a button that acts on it.
    Notice,
    /// A lesson as a whole, in its editor.
    Lesson,
    /// Those that only a lesson offers.
    Spare,
    /// In the data sheet: which column is what, which rows to keep, and how the text is cut up.
    Columns,
    Filter,
    Format,
}

/// Options and buttons are (input, label).
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Widget {
    Number {
        text: String,
        slider: Slider,
    },
    Choice {
        options: Vec<(String, String)>,
        chosen: String,
    },
    /// A choice whose options come under headings.
    Menu {
        sections: Vec<(String, Vec<(String, String)>)>,
        chosen: String,
    },
    Switch {
        on: bool,
    },
    File,
    /// Nothing but its label.
    Note,
    /// A field whose text is given with Enter, and then cleared.
    Entry {
        example: String,
    },
    Text {
        text: String,
        multiline: bool,
    },
    /// A choice among figures, each with a small picture.
    Pictures {
        options: Vec<(String, String)>,
        /// An SVG path for each.
        outlines: Vec<&'static str>,
        chosen: String,
    },
    /// One is down if they are a choice.
    Buttons {
        options: Vec<(String, String)>,
        chosen: Option<String>,
    },
}

fn owned(options: &[(&str, &str)]) -> Vec<(String, String)> {
    options.iter().map(|&(input, label)| (input.to_owned(), label.to_owned())).collect()
}

/// Options that are held as `String`s, in the form that the constructors take.
pub(super) fn borrowed(options: &[(String, String)]) -> Vec<(&str, &str)> {
    options.iter().map(|(input, label)| (input.as_str(), label.as_str())).collect()
}

impl Widget {
    /// A value that was worked out, such as the mean of some data, is shown with fewer digits than it has.
    pub fn number(rule: Rule, value: f64, view: Option<Interval>) -> Self {
        const MOST_CHARACTERS: usize = 14;
        let mut text = write::exact(value);
        if text.len() > MOST_CHARACTERS {
            text = write::exact(write::round_to(value, (1e-7 * value.abs()).min(0.01)));
        }
        Self::Number { text, slider: Slider::new(rule, value, view) }
    }

    pub fn choice(options: &[(&str, &str)], chosen: &str) -> Self {
        Self::Choice { options: owned(options), chosen: chosen.into() }
    }

    /// What is in its field, if it has one.
    pub fn text(&self) -> Option<&str> {
        if let Self::Number { text, .. } | Self::Text { text, .. } = self { Some(text) } else { None }
    }
}

/// The line "θ ∼ Beta(2, 2)", of which a control is the right side or one number.
#[derive(Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OnBoard {
    /// What stands before the control, in place of its label.
    pub lead: String,
    /// What stands for the control while that is folded away.
    pub value: String,
    /// What the unknown means.
    pub gloss: String,
}

type Act = Rc<dyn Fn(&str) -> Result<Action, String>>;

#[derive(Clone)]
pub struct Control {
    pub id: String,
    pub label: String,
    /// Its place in the model as that stands on the board, where it has one.
    pub on_board: Option<OnBoard>,
    pub group: Group,
    pub role: Role,
    pub widget: Widget,
    /// What the last accepted input came to.
    pub report: String,
    /// The number of columns in the table that it is a cell of, or 0. A cell's label is heard but not seen.
    pub columns: usize,
    act: Act,
    /// For a slider that does not do what typing its value would: it may push another number along.
    push: Option<Rc<dyn Fn(f64) -> Vec<Edit>>>,
}

impl Control {
    pub fn new(id: &str, label: &str, widget: Widget, act: impl Fn(&str) -> Result<Action, String> + 'static) -> Self {
        Self {
            id: id.into(),
            label: label.into(),
            on_board: None,
            group: Group::View,
            role: Role::Ink,
            widget,
            report: String::new(),
            columns: 0,
            act: Rc::new(act),
            push: None,
        }
    }

    /// For text typed, an option chosen or a button pressed. The error says why it is refused.
    pub fn action(&self, input: &str) -> Result<Action, String> {
        (self.act)(input)
    }

    pub fn action_at(&self, position: f64) -> Result<Action, String> {
        let Widget::Number { slider, .. } = &self.widget else { return Err(String::new()) };
        let value = slider.value_at(position);
        match &self.push {
            Some(push) => Ok(Action::Edit(push(value))),
            None => self.action(&write::exact(value)),
        }
    }

    /// A field and a slider for one number, which may be part of a key's value.
    pub fn number(
        (id, label): (&str, &str),
        rule: Rule,
        value: f64,
        view: Option<Interval>,
        edits: impl Fn(f64) -> Vec<Edit> + 'static,
    ) -> Self {
        Self::new(id, label, Widget::number(rule, value, view), move |text| {
            Ok(Action::Edit(edits(rule.check("This", read::typed(text, rule.whole)?)?)))
        })
    }

    /// A key that holds one number, shown with `value`.
    pub fn number_key(key: &'static Key, value: f64, view: Option<Interval>) -> Self {
        Self::number((key.name, key.label), key.rule(), value, view, move |value| vec![key.set(value)])
    }

    /// Some of a key's options. Choosing one also makes the `others` edits.
    pub fn choice(key: &'static Key, options: &[(&str, &str)], chosen: &str, others: Vec<Edit>) -> Self {
        Self::new(key.name, key.label, Widget::choice(options, chosen), move |option| {
            let value = match key.kind {
                Kind::Number(_) => key.parse(option).map_err(|error| error.message)?,
                _ => option.into(),
            };
            Ok(Action::Edit([vec![key.set(value)], others.clone()].concat()))
        })
    }

    pub fn button(id: &str, label: &str, action: Action) -> Self {
        Self::buttons(id, &[("", label)], move |_| action.clone())
    }

    pub fn buttons(id: &str, buttons: &[(&str, &str)], act: impl Fn(&str) -> Action + 'static) -> Self {
        Self::new(id, "", Widget::Buttons { options: owned(buttons), chosen: None }, move |input| Ok(act(input)))
    }

    /// On while the key has a value. `turn_on` gives it one.
    pub fn switch(key: &'static Key, settings: &Settings, turn_on: Vec<Edit>) -> Self {
        Self::new(key.name, key.label, Widget::Switch { on: settings.has(key) }, move |input| {
            Ok(Action::Edit(if input == "yes" { turn_on.clone() } else { vec![key.unset()] }))
        })
    }

    /// The usual control for a key's kind.
    pub fn of(key: &'static Key, settings: &Settings) -> Self {
        let text = settings.text_of(key);
        let widget = match key.kind {
            Kind::Number(_) => return Self::number_key(key, settings.number(key), None),
            Kind::Choice(options) => Widget::choice(options, &text),
            Kind::Switch => Widget::Switch { on: settings.is_on(key) },
            Kind::Text => Widget::Text { text, multiline: false },
            Kind::Lines(_) => Widget::Text { text, multiline: true },
            _ => Widget::Text { text: text.replace(',', ", "), multiline: false },
        };
        Self::new(key.name, key.label, widget, move |text| {
            Ok(Action::Edit(vec![key.set(key.typed(text).map_err(|error| error.message)?)]))
        })
    }

    pub fn note(id: &str, text: &str) -> Self {
        Self::new(id, text, Widget::Note, |_| Ok(Action::Edit(Vec::new())))
    }

    pub fn text(
        (id, label): (&str, &str),
        text: &str,
        edits: impl Fn(&str) -> Result<Vec<Edit>, String> + 'static,
    ) -> Self {
        Self::new(id, label, Widget::Text { text: text.into(), multiline: false }, move |text| {
            edits(text).map(Action::Edit)
        })
    }

    /// A field for a number, with no slider.
    pub fn cell(name: (&str, &str), rule: Rule, value: f64, edits: impl Fn(f64) -> Vec<Edit> + 'static) -> Self {
        Self::text(name, &write::as_typed(value), move |text| {
            Ok(edits(rule.check("This", read::typed(text, rule.whole)?)?))
        })
    }

    /// With other words for the value in its field.
    pub fn showing(mut self, words: String) -> Self {
        if let Widget::Number { text, .. } | Widget::Text { text, .. } = &mut self.widget {
            *text = words;
        }
        self
    }

    pub fn in_table(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    pub fn pushing(self, edits: impl Fn(f64) -> Vec<Edit> + 'static) -> Self {
        Self { push: Some(Rc::new(edits)), ..self }
    }

    /// A choice as a row of buttons.
    pub fn spread_out(self) -> Self {
        let Widget::Choice { options, chosen } = self.widget else { return self };
        Self { widget: Widget::Buttons { options, chosen: Some(chosen) }, ..self }
    }

    pub fn in_pictures(self) -> Self {
        let Widget::Choice { options, chosen } = self.widget else { return self };
        let outlines = options.iter().map(|(input, _)| super::pictures::outline(input)).collect();
        Self { widget: Widget::Pictures { options, outlines, chosen }, ..self }
    }

    pub fn within(self, group: Group) -> Self {
        Self { group, ..self }
    }

    pub fn coloured(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn named(self, label: &str) -> Self {
        Self { label: label.into(), ..self }
    }
}
