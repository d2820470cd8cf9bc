//! Input from the controls.

use super::{Lens, page};
use crate::figure::{Act, Action, Widget};
use crate::scenario::{Scenario, keys};
use crate::text::{read, write};

/// How things stood when the user took up a number's field or slider. Each new value is applied to that,
/// so that those on the way to it, such as the 1 of 10, leave no trace in other numbers.
pub struct Anchor {
    id: String,
    act: Act,
    scenario: Scenario,
}

impl Lens {
    fn take_up(&mut self, id: &str) {
        if self.anchor.as_ref().is_none_or(|anchor| anchor.id != id) {
            let number =
                self.figure().controls.iter().find(|it| it.id == id && matches!(it.widget, Widget::Number { .. }));
            self.anchor = number.zip(self.scenario()).map(|(it, scenario)| Anchor {
                id: id.into(),
                act: it.act.clone(),
                scenario: scenario.clone(),
            });
        }
    }

    /// Text typed into a control, an option chosen, or a button pressed.
    pub fn input(&mut self, id: &str, text: &str) {
        self.take_up(id);
        let outcome = self.act(id, text);
        let accepted = outcome.is_ok();
        // Where 32 is refused, the 3 on the way to it was never meant.
        let earlier = self.drafts.of(id).filter(|draft| draft.outcome.is_ok()).and_then(|draft| draft.typed.as_deref());
        let was_unfinished =
            !accepted && earlier.is_some_and(|it| text.starts_with(it)) && read::typed(text, false).is_ok();
        if let Some(scenario) = self.anchor.as_ref().filter(|_| was_unfinished).map(|anchor| anchor.scenario.clone()) {
            self.show(scenario).ok();
        }
        let typed = self.widget(id).is_some_and(|widget| matches!(widget, Widget::Number { .. } | Widget::Text { .. }));
        self.drafts.record(id, typed.then_some(text), outcome);
        // 44 successes are refused beside 10 trials, but must count once the trials are 274.
        for (waiting, text) in self.drafts.refused().into_iter().filter(|_| accepted) {
            if let outcome @ Ok(_) = self.act(&waiting, &text) {
                self.drafts.record(&waiting, Some(&text), outcome);
                self.anchor = None;
            }
        }
    }

    /// A slider moved. Where another number must give way, it does: a slider is never wrong.
    pub fn slide(&mut self, id: &str, position: f64) {
        let Some(Widget::Number { slider, .. }) = self.widget(id) else { return };
        let value = slider.value_at(position);
        self.take_up(id);
        let outcome = match self.anchor.as_ref().and_then(|anchor| anchor.scenario.making_way(id, value)) {
            Some(edits) => self.apply(edits).map(|()| String::new()).map_err(|error| error.message),
            None => self.act(id, &write::exact(value)),
        };
        self.drafts.record(id, None, outcome);
    }

    /// Focus left a field.
    pub fn leave(&mut self, id: &str) {
        self.drafts.leave(id);
        self.anchor = None;
    }

    /// Leaves the notes out until `settle`.
    pub fn put_off_notes(&mut self) {
        (self.streaming, self.notes_in_sight) = (true, false);
    }

    /// Input has paused, so errors are no longer those of a half-typed number.
    pub fn settle(&mut self) {
        self.drafts.settle();
        if self.is_hurried() || !self.has_notes() {
            self.figure.take();
        }
        self.streaming = false;
    }

    pub(super) fn widget(&self, id: &str) -> Option<&Widget> {
        self.figure().controls.iter().find(|control| control.id == id).map(|control| &control.widget)
    }

    /// Runs a control, and returns its report or the cause of its refusal.
    fn act(&mut self, id: &str, text: &str) -> Result<String, String> {
        let importing = self.import_controls();
        let action = match self.figure().controls.iter().chain(&importing).find(|control| control.id == id) {
            Some(control) => self.anchor.as_ref().filter(|it| it.id == id).map_or(&control.act, |it| &it.act)(text)?,
            None if id == page::RESTORE => Action::Edit(self.set_aside.iter().cloned().collect()),
            None if id == "turn" => Action::Edit(self.turned(text == "next").into_iter().collect()),
            None if id == page::STOP => {
                self.stopped ^= true;
                return Ok(String::new());
            }
            None => return Err(String::new()),
        };
        if !matches!(action, Action::Play) && matches!(id, "player" | "view" | "model")
            || self.figure().player.is_some_and(|it| it.key.name == id)
        {
            self.playhead = None;
        }
        let (done, report) = match action {
            Action::Play => {
                self.toggle_play();
                (Ok(()), String::new())
            }
            Action::Edit(edits) => (self.apply(edits), String::new()),
            Action::Leap(edits) => {
                self.leaps += 1;
                (self.apply(edits), String::new())
            }
            Action::Paste(text) => return self.read_data(&text, false),
            Action::Pick(pick) => {
                self.pick(pick);
                (Ok(()), String::new())
            }
            Action::Model(name) => (self.switch_model(&name), String::new()),
            Action::Reseed(mut edits) => {
                edits.push(keys::SEED.set(f64::from((self.host.fresh_seed)() % 1_000_000)));
                (self.apply(edits), String::new())
            }
        };
        done.map(|()| report).map_err(|error| error.message)
    }
}
