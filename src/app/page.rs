//! Everything around the canvas, as plain values for the shell. `www/core.ts` declares the same shapes.

use super::{Json, Lens, object};
use crate::figure::mathml::{self, Node};
use crate::figure::{Control, Group, Role, Step, Table, Widget};
use crate::render::Theme;

pub(super) const RESTORE: &str = "restore";

pub(super) fn role_name(role: Role) -> String {
    format!("{role:?}").to_ascii_lowercase()
}

/// The theme's colours by name, so that controls and formulas match the figure.
pub fn palette(theme: Theme) -> Json {
    let roles = [
        Role::Prior,
        Role::Likelihood,
        Role::Posterior,
        Role::Predictive,
        Role::Contrast,
        Role::Draw,
        Role::Ink,
        Role::Muted,
    ];
    let colours = roles.into_iter().map(|role| (role_name(role), theme.colour(role)));
    let all = colours.chain([("paper".into(), theme.paper()), ("rule".into(), theme.rule())]);
    Json::list(all.map(|(name, [red, green, blue])| Json::list([name, format!("#{red:02x}{green:02x}{blue:02x}")])))
}

fn pairs(pairs: &[(String, String)]) -> Json {
    Json::list(pairs.iter().map(|(input, label)| Json::list([input, label])))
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
        let restore = self.set_aside.as_ref().map(|_| {
            let button =
                Control::buttons(RESTORE, &[("", "Put the values back")], |_| crate::figure::Action::Edit(Vec::new()));
            button.within(Group::Data)
        });
        object! {
            "broken": self.state.as_ref().err().map(|(_, error)| object! { "key": &error.key, "message": &error.message }),
            "place": self.scenario().map(|scenario| scenario.place()),
            "title": &figure.title,
            "drawn": !figure.panels.is_empty(),
            "sentence": &figure.sentence,
            "tables": Json::list(figure.tables.iter().map(table)),
            "working": (!figure.working.is_empty()).then(|| Json::list(figure.working.iter().filter(|_| with_working).map(step))),
            "controls": Json::list(figure.controls.iter().chain(&restore).map(|control| self.control(control))),
        }
    }

    fn control(&self, control: &Control) -> Json {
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
            Widget::Switch(on) => object! { "kind": "switch", "on": *on },
            Widget::Text { text, multiline } => {
                object! { "kind": "text", "text": unless_typing(text), "multiline": *multiline }
            }
            Widget::Buttons(buttons) => object! { "kind": "buttons", "options": pairs(buttons) },
        };
        widget.and(object! {
            "id": &control.id,
            "label": &control.label,
            "group": format!("{:?}", control.group).to_ascii_lowercase(),
            "role": role_name(control.role),
            "error": draft.filter(|draft| draft.settled).and_then(|draft| draft.outcome.as_ref().err()),
            "report": draft.and_then(|draft| draft.outcome.as_ref().ok()),
        })
    }
}
