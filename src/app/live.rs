//! What a drag changes from frame to frame, so that the shell need not be sent the whole page.

use super::{Json, Lens};
use crate::figure::{Group, Slider, Widget};

/// The sentence and the fields as the shell has them, and all else that a drag may alter.
#[derive(Default)]
pub struct Live {
    shape: ([bool; 3], usize),
    sentence: String,
    fields: Vec<(String, String, Option<Slider>)>,
}

impl Lens {
    /// The sentence and the fields that differ from `shown`, as [id, value], and brings that up to date.
    /// `None` where the whole page is needed. Fields that are folded away can wait, unless a fold `is_open`.
    pub fn changes(&self, shown: &mut Live, is_open: bool) -> Option<Json> {
        let (figure, mut changes) = (self.figure(), Vec::new());
        let shape = ([figure.panels.is_empty(), figure.is_waiting, self.progress().is_some()], figure.controls.len());
        if shown.sentence != figure.sentence {
            shown.sentence.clone_from(&figure.sentence);
            changes.push(Json::list(["sentence", &figure.sentence]));
        }
        for control in &figure.controls {
            let (text, slider) = match (&control.widget, control.group) {
                (_, Group::Values | Group::Chains | Group::Rivals | Group::More) if !is_open => continue,
                (Widget::Number { text, slider }, _) => (text, Some(*slider)),
                (Widget::Text { text, .. }, _) => (text, None),
                _ => continue,
            };
            if !shown.fields.iter().any(|it| it.0 == control.id && it.1 == *text && it.2 == slider) {
                shown.fields.retain(|it| it.0 != control.id);
                shown.fields.push((control.id.clone(), text.clone(), slider));
                changes.push(Json::list([Json::from(&control.id), self.control(control, false)]));
            }
        }
        (std::mem::replace(&mut shown.shape, shape) == shape && !self.has_notes()).then_some(Json::List(changes))
    }
}
