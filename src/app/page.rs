//! Everything around the canvas, as plain values for the shell. `www/core.ts` declares the same shapes.

use super::{Json, Lens, object};
use crate::figure::mathml::{self, Node};
use crate::figure::{Control, Group, Options, Role, Step, Table, Widget};
use crate::render::{Theme, hex};
use crate::scenario::{examples, keys};

pub(super) const RESTORE: &str = "restore";

pub(super) const STOP: &str = "stop";

pub(super) fn role_name(role: Role) -> String {
    format!("{role:?}").to_ascii_lowercase()
}

/// The theme's colours by name, so that controls and formulas match the figure.
pub fn palette(theme: Theme) -> Json {
    let colours = Role::ALL.into_iter().map(|role| (role_name(role), theme.colour(role)));
    let all = colours.chain([("paper".into(), theme.paper()), ("rule".into(), theme.rule())]);
    Json::list(all.map(|(name, colour)| Json::list([name, hex(colour)])))
}

pub fn examples() -> Json {
    Json::list(examples::all().into_iter().map(|it| {
        object! { "topic": it.topic, "title": it.title, "story": it.story, "link": it.scenario().ok().map(|it| it.link()) }
    }))
}

fn pairs(options: &Options) -> Json {
    Json::list(options.pairs().map(Json::list))
}

fn table(table: &Table) -> Json {
    object! {
        "caption": &table.caption,
        "columns": Json::list(table.columns.iter().map(|(name, role)| Json::list([name.clone(), role_name(*role)]))),
        "rows": Json::list(table.rows.iter().map(Json::list)),
    }
}

fn markup(node: Node) -> Json {
    match node {
        Node::Text(text) => text.into(),
        Node::Element { tag, attribute, children } => {
            let attributes = Json::Object(attribute.into_iter().map(|(name, value)| (name, value.into())).collect());
            Json::List([tag.into(), attributes].into_iter().chain(children.into_iter().map(markup)).collect())
        }
    }
}

fn step(step: &Step) -> Json {
    let lines = step.lines.iter().map(|line| Json::list(mathml::line(line).into_iter().map(markup)));
    object! { "heading": step.heading, "lines": Json::list(lines) }
}

impl Lens {
    /// The formulas are left out unless `with_working`, since they are folded away at first.
    pub fn page(&self, with_working: bool) -> Json {
        let figure = self.figure();
        let restore = self
            .set_aside
            .as_ref()
            .map(|_| Control::button(RESTORE, "Put the values back", Vec::new()).within(Group::Data));
        let example = self.scenario().filter(|it| it.given(&keys::EXAMPLE).is_some());
        let example =
            example.and_then(|scenario| examples::all().into_iter().find(|it| scenario.is(&keys::EXAMPLE, it.name)));
        let importing = if figure.controls.iter().any(|control| control.id == "data") {
            self.import_controls()
        } else {
            Vec::new()
        };
        let featured = figure.featured();
        let notes = || {
            object! {
                "tables": Json::list(figure.tables.iter().map(table)),
                "working": (!figure.working.is_empty()).then(|| Json::list(figure.working.iter().filter(|_| with_working).map(step))),
            }
        };
        object! {
            "broken": self.state.as_ref().err().map(|(_, error)| object! { "key": &error.key, "message": &error.message }),
            "place": self.scenario().map(|scenario| format!("{} {}", scenario.place(), self.leaps)),
            "title": &figure.title,
            "drawn": !figure.panels.is_empty(),
            "sentence": &figure.sentence,
            "notes": self.has_notes().then(notes),
            "lesson": example.map(|it| Json::list([it.story, it.question])),
            "progress": self.progress(),
            "stopped": self.stopped,
            "waiting": figure.is_waiting,
            "theme": self.scenario().map_or("auto".into(), |it| it.text_of(&keys::THEME)),
            "embedded": self.scenario().map_or(String::new(), |it| it.text_of(&keys::CONTROLS)),
            "controls": Json::list(figure.controls.iter().chain(&restore).chain(&importing).map(|control| self.control(control, featured.contains(&control.id.as_str())))),
        }
    }

    pub fn words(&self) -> Json {
        let full = self.scenario().and_then(|scenario| scenario.edited(vec![keys::CONTROLS.unset()]).ok());
        object! {
            "description": self.figure().description(),
            "tables": Json::list(self.figure().data_tables().iter().map(table)),
            "fullLink": full.map(|scenario| scenario.link()),
        }
    }

    pub(super) fn control(&self, control: &Control, featured: bool) -> Json {
        let draft = self.drafts.of(&control.id);
        let unless_typing = |text: &String| draft.is_none_or(|draft| draft.typed.is_none()).then(|| text.clone());
        let widget = match &control.widget {
            Widget::Number { text, slider } => object! {
                "kind": "number",
                "text": unless_typing(text),
                "value": text,
                "ends": slider.positions,
                "step": slider.step,
                "position": slider.position,
            },
            Widget::Choice { options, chosen } => {
                object! { "kind": "choice", "options": pairs(options), "chosen": chosen }
            }
            Widget::File(preview) => object! { "kind": "file", "preview": preview.as_ref().map(table) },
            Widget::Switch(on) => object! { "kind": "switch", "on": *on },
            Widget::Text { text, multiline } => {
                object! { "kind": "text", "text": unless_typing(text), "multiline": *multiline }
            }
            Widget::Buttons(buttons, chosen) => {
                object! { "kind": "buttons", "options": pairs(buttons), "chosen": chosen.as_ref() }
            }
        };
        let common = object! {
                    "id": &control.id,
                    "label": &control.label,
                    "group": format!("{:?}", control.group).to_ascii_lowercase(),
                    "role": role_name(control.role),
                    "featured": featured,
                    "error": draft.filter(|draft| draft.settled).and_then(|draft| draft.outcome.as_ref().err()),
                    "report": draft.and_then(|draft| draft.outcome.as_ref().ok()),
        };
        common.and(widget)
    }
}
