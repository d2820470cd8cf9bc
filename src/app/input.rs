//! Input from the controls, gathered into gestures that are each one step to undo.

use super::Lens;
use crate::controls::{Control, PLAY, PLAYER, Widget};
use crate::parts;
use crate::prior::Prior;
use crate::scenario::{Action, Scenario, keys, reduce};
use crate::text::read;

/// Typing in one field, one drag, or a quick run of arrow keys on one slider.
pub struct Gesture {
    /// As it was at the start, and `None` on the plot. Each new value goes through it, so that those on the way,
    /// such as the 1 of 10, leave no trace in other numbers.
    pub control: Option<Control>,
    /// What the field must go on showing, in place of the scenario's value.
    pub typed: Option<String>,
    /// The scenario at the start, once the gesture has changed it.
    origin: Option<Scenario>,
    /// The same for its latest step to undo. In a box of several lines, a pause ends a step.
    step_start: Option<Scenario>,
    has_moved_place: bool,
}

/// Input that was not used. It is tried again only when the user types in another field.
pub struct Refusal {
    pub id: String,
    pub typed: Option<String>,
    pub message: String,
    /// What the field held at the time.
    value: Option<String>,
    /// "0." and "-" are on their way to being numbers, so an error waits for a pause.
    pub is_settled: bool,
}

impl Refusal {
    /// What the first core lacks is no fault of the user's, and the shell speaks of it.
    pub fn is_shown(&self) -> bool {
        self.is_settled && self.message != parts::LACKING
    }

    pub fn is_typed(&self) -> bool {
        self.typed.is_some()
    }
}

/// Whether Back should return from a change: to another model or view, or over something made by hand.
fn is_new_place(before: &Scenario, after: &Scenario) -> bool {
    let mut prior_keys = after.definition.priors.iter().map(|slot| slot.key).chain(keys::RIVALS).chain([&keys::GUESS]);
    let replaces_work = prior_keys.any(|key| match (before.prior(key), after.prior(key)) {
        (Some(old @ (Prior::Drawn(_) | Prior::Discrete(_))), Some(new)) => old != new,
        (Some(old), Some(new)) => old.kind() != new.kind(),
        _ => false,
    });
    let is_adoption = before.priors != after.priors && before.get(&keys::STEP) != after.get(&keys::STEP);
    before.definition.name != after.definition.name
        || before.option(&keys::VIEW) != after.option(&keys::VIEW)
        || replaces_work
        || is_adoption
        || (after.uses_table() && before.table() != after.table())
}

impl Lens {
    pub(super) fn control(&self, id: &str) -> Option<Control> {
        self.controls().into_iter().find(|control| control.id == id)
    }

    pub(super) fn begin_gesture(&mut self, control: Option<Control>) {
        self.end_gesture();
        self.gesture = Some(Gesture { control, typed: None, origin: None, step_start: None, has_moved_place: false });
    }

    pub(super) fn end_gesture(&mut self) {
        self.end_step();
        self.gesture = None;
    }

    fn end_step(&mut self) {
        if self.gesture.as_mut().and_then(|gesture| gesture.step_start.take()).is_some() {
            self.history.drop_idle_step();
        }
    }

    /// The control as it was when the gesture on it began, which is now if there is none yet.
    fn take_up(&mut self, id: &str, is_typing: bool) -> Option<Control> {
        let gesture = self.gesture.as_ref().filter(|gesture| gesture.typed.is_some() == is_typing);
        if let Some(control) = gesture.and_then(|gesture| gesture.control.as_ref())
            && control.id == id
        {
            return Some(control.clone());
        }
        let control = self.control(id)?;
        self.begin_gesture(Some(control.clone()));
        Some(control)
    }

    fn keep_typed(&mut self, text: String) {
        if let Some(gesture) = &mut self.gesture {
            gesture.typed = Some(text);
        }
    }

    /// Changes the scenario, as part of the gesture in hand or else as a step of its own.
    pub(super) fn apply(&mut self, action: Action) -> Result<(), String> {
        let is_other_model = matches!(action, Action::Model(_));
        let used_table = self.history.present.uses_table();
        // Typed data are judged against those from before the typing, and not against half-typed ones.
        let base = match (&action, &self.gesture) {
            (Action::Type(_), Some(Gesture { origin: Some(origin), .. })) => origin,
            _ => &self.history.present,
        };
        self.commit(reduce(base, action, self.fresh_seed).map_err(|error| error.message)?);
        if is_other_model {
            let present = &self.history.present;
            let follows = present.awaits_table() || (used_table && !present.has_typed_data());
            self.job = None;
            self.consult_table(follows);
        }
        Ok(())
    }

    /// Takes what `reduce` gave.
    pub(super) fn commit(&mut self, next: Scenario) {
        let before = self.history.present.clone();
        if next == before {
            return;
        }
        let has_moved = self.gesture.as_ref().is_some_and(|gesture| gesture.has_moved_place);
        let moves = !has_moved && is_new_place(&before, &next);
        self.place += u32::from(moves);
        match &mut self.gesture {
            Some(Gesture { step_start: Some(_), .. }) => self.history.present = next,
            _ => self.history.push(next),
        }
        if let Some(gesture) = &mut self.gesture {
            gesture.origin.get_or_insert_with(|| before.clone());
            gesture.step_start.get_or_insert(before);
            gesture.has_moved_place |= moves;
        }
        self.review_refusals();
    }

    /// After a change, a refused text stays in its field only while the field still stands for the same value.
    fn review_refusals(&mut self) {
        let mut refusals = std::mem::take(&mut self.refusals);
        refusals.retain_mut(|refusal| {
            let Some(typed) = &refusal.typed else { return false };
            let Some(control) = self.control(&refusal.id) else { return false };
            if control.widget.text() != refusal.value.as_deref() {
                return false;
            }
            match (self.edited_by(&control, typed), &control.widget) {
                (Some(Err(message)), _) => refusal.message = message,
                (Some(Ok(_)), Widget::Number { text, .. } | Widget::Text { text, multiline: false }) => {
                    refusal.message =
                        format!("This was not used: the value is still {text}. Press Enter here to use it.");
                }
                _ => {}
            }
            true
        });
        self.refusals = refusals;
    }

    /// What a text would do in a field now. `None` where it is more than an edit, such as a list of data to read.
    fn edited_by(&self, control: &Control, typed: &str) -> Option<Result<Scenario, String>> {
        match control.action(typed) {
            Ok(action @ (Action::Edit(_) | Action::Enter(_))) => {
                Some(reduce(&self.history.present, action, self.fresh_seed).map_err(|error| error.message))
            }
            Ok(_) => None,
            Err(message) => Some(Err(message)),
        }
    }

    /// Numbers that limit each other are typed in any order: 30 heads wait in their field for the 50 tosses.
    fn take_waiting(&mut self, in_hand: &str, typed: String) {
        let before = self.refusals.len();
        let ids: Vec<String> = self.refusals.iter().map(|refusal| refusal.id.clone()).collect();
        for id in ids {
            if let Some(refusal) = self.refusals.iter().find(|refusal| refusal.id == id)
                && let Some(waiting) = &refusal.typed
                && let Some(control) = self.control(&id)
                && let Some(Ok(next)) = self.edited_by(&control, waiting)
            {
                self.refusals.retain(|refusal| refusal.id != id);
                self.commit(next);
            }
        }
        // The control in hand knows only the scenario from before.
        if self.refusals.len() < before {
            self.begin_gesture(self.control(in_hand));
            self.keep_typed(typed);
        }
    }

    /// Applies an action, or else keeps its refusal to show beside the control. Returns whether it was applied.
    pub(super) fn attempt(&mut self, id: &str, typed: Option<&str>, action: Result<Action, String>) -> bool {
        let was_showing = self.refusals.iter().any(|refusal| refusal.id == id && refusal.is_settled);
        self.refusals.retain(|refusal| refusal.id != id);
        let Err(message) = action.and_then(|action| self.apply(action)) else { return true };
        let value = self.control(id).and_then(|control| control.widget.text().map(str::to_owned));
        let is_settled = typed.is_none() || was_showing;
        let typed = typed.map(str::to_owned);
        self.refusals.push(Refusal { id: id.to_owned(), typed, message, value, is_settled });
        false
    }

    /// Text typed into a control, an option chosen, or a button pressed.
    pub fn input(&mut self, id: &str, text: &str) {
        if id == PLAYER && text == PLAY {
            return self.toggle_play();
        }
        match id.split_once('.') {
            Some(("lesson", id)) => return self.lesson_input(id, text),
            Some(("class" | "editor" | "sheet", _)) if parts::need_rest().is_err() => return,
            Some(("class", id)) => return self.class_input(id, text),
            Some(("editor", id)) => return self.editor_input(id, text),
            Some(("sheet", _)) => {
                self.end_gesture();
                return self.sheet_input(id, text);
            }
            _ => {}
        }
        let Some(control) = self.take_up(id, true) else { return };
        self.motion.touch();
        if control.widget.text().is_none() {
            self.motion.pause();
            self.attempt(id, None, control.action(text));
            return self.end_gesture();
        }
        self.pause_if_playing(id);
        self.keep_typed(text.to_owned());
        self.attempt(id, Some(text), control.action(text));
    }

    /// Typing has paused or ended.
    fn rest_typing(&mut self) {
        let Some(Gesture { control: Some(control), typed: Some(typed), step_start: Some(start), .. }) = &self.gesture
        else {
            return;
        };
        let is_number =
            matches!(control.widget, Widget::Number { .. }) || control.columns > 0 || read::typed(typed, false).is_ok();
        match self.refusals.iter_mut().find(|refusal| refusal.id == control.id) {
            // Where 32 is refused, the 3 on the way to it was never meant.
            Some(refusal) if is_number => {
                self.history.present = start.clone();
                refusal.value = control.widget.text().map(str::to_owned);
            }
            Some(_) => {}
            None => {
                let has_lines = matches!(control.widget, Widget::Text { multiline: true, .. });
                self.take_waiting(&control.id.clone(), typed.clone());
                if has_lines {
                    self.end_step();
                }
            }
        }
    }

    /// A slider moved.
    pub fn slide(&mut self, id: &str, position: f64) {
        let Some(control) = self.take_up(id, false) else { return };
        self.motion.touch();
        self.pause_if_playing(id);
        self.attempt(id, None, control.action_at(position));
    }

    /// Focus left a field, or Enter was pressed in it.
    pub fn leave(&mut self) {
        self.rest_typing();
        if !self.motion.is_held() {
            self.end_gesture();
        }
        self.settle();
    }

    /// Input has paused, so errors are no longer those of a half-typed number.
    pub fn settle(&mut self) {
        self.rest_typing();
        for refusal in &mut self.refusals {
            refusal.is_settled = true;
        }
        if self.gesture.as_ref().is_some_and(|gesture| gesture.typed.is_none()) && !self.motion.is_held() {
            self.end_gesture();
        }
        self.motion.rest();
        self.refresh();
    }

    /// A presenter's clicker steps the player, or else goes round the stages.
    pub fn turn(&mut self, forward: bool) {
        if self.course.is_some() {
            return self.turn_lesson(forward, true);
        }
        self.interrupt();
        if let Some(player) = self.player() {
            self.apply(player.stepped(if forward { 1.0 } else { -1.0 })).ok();
        } else if self.control(keys::STAGE.name).is_some() {
            let stages = keys::STAGE.options();
            let now = stages.iter().position(|&(stage, _)| self.history.present.is(&keys::STAGE, stage)).unwrap_or(0);
            let next = if forward { (now + 1) % stages.len() } else { now.saturating_sub(1) };
            let (stage, _) = stages[next];
            self.apply(Action::Edit(vec![keys::STAGE.set(stage)])).ok();
        }
    }
}
