//! One lens: take input, keep the last good scenario, and say what to show.

mod drafts;
mod json;
mod page;
mod pointer;

pub use json::Json;
pub(crate) use json::object;
pub use page::palette;

use crate::error::{Error, Result};
use crate::figure::{Action, Figure, Widget};
use crate::infer::Inference;
use crate::key::Edit;
use crate::render::{Scene, Surface};
use crate::scenario::{Scenario, keys};
use crate::text::write;
use crate::view::{self, Axes, Context};
use drafts::Drafts;
use std::cell::OnceCell;

/// How long axes take to refit, in milliseconds.
const GLIDE: f64 = 220.0;

pub struct Lens {
    /// A scenario that could not be read is kept as its text and its error, with no figure.
    state: std::result::Result<(Scenario, Inference), (String, Error)>,
    figure: OnceCell<Figure>,
    scene: Option<Scene>,
    axes: Axes,
    glide_left: f64,
    drafts: Drafts,
    grip: Option<pointer::Grip>,
    /// The last scenario under each model that was left, so that trying another model loses nothing.
    left_behind: Vec<Scenario>,
    /// Values that were replaced by summaries, until they are put back or others come.
    set_aside: Option<Edit>,
    fresh_seed: fn() -> u32,
    pub reduced_motion: bool,
}

fn inferred(scenario: Scenario) -> Result<(Scenario, Inference)> {
    Inference::of(&scenario).map(|inference| (scenario, inference))
}

impl Lens {
    pub fn new(text: &str, fresh_seed: fn() -> u32) -> Self {
        Self {
            state: Scenario::parse(text).and_then(inferred).map_err(|error| (text.to_owned(), error)),
            figure: OnceCell::new(),
            scene: None,
            axes: Axes::default(),
            glide_left: 0.0,
            drafts: Drafts::default(),
            grip: None,
            left_behind: Vec::new(),
            set_aside: None,
            fresh_seed,
            reduced_motion: false,
        }
    }

    pub fn scenario(&self) -> Option<&Scenario> {
        self.state.as_ref().ok().map(|state| &state.0)
    }

    /// The scenario as `write` gives it, or the very text that could not be read.
    pub fn written(&self, write: fn(&Scenario) -> String) -> String {
        self.state.as_ref().map_or_else(|broken| broken.0.clone(), |state| write(&state.0))
    }

    pub fn figure(&self) -> &Figure {
        self.figure.get_or_init(|| match &self.state {
            Ok((scenario, inference)) => view::figure(&Context { scenario, inference, axes: &self.axes }),
            Err(_) => Figure::default(),
        })
    }

    /// Lays the figure out, and remembers where things are for the pointer.
    pub fn lay_out(&mut self, surface: &Surface) -> &Scene {
        let scene = Scene::new(self.figure(), surface);
        self.scene.insert(scene)
    }

    /// Text typed into a control, an option chosen, or a button pressed.
    pub fn input(&mut self, id: &str, text: &str) {
        let outcome = self.act(id, text);
        let accepted = outcome.is_ok();
        let typed = self.widget(id).is_some_and(|widget| matches!(widget, Widget::Number { .. } | Widget::Text { .. }));
        self.drafts.record(id, typed.then_some(text), outcome);
        // 44 successes are refused beside 10 trials, but must count once the trials are 274.
        for (waiting, text) in self.drafts.refused().into_iter().filter(|_| accepted) {
            if let outcome @ Ok(_) = self.act(&waiting, &text) {
                self.drafts.record(&waiting, Some(&text), outcome);
            }
        }
    }

    /// A slider moved. Where another number must give way, it does: a slider is never wrong.
    pub fn slide(&mut self, id: &str, position: f64) {
        let Some(Widget::Number { slider, .. }) = self.widget(id) else { return };
        let value = slider.value_at(position);
        if let Some(edits) = self.scenario().and_then(|scenario| scenario.making_way(id, value)) {
            self.apply(edits).ok();
        }
        let outcome = self.act(id, &write::exact(value));
        self.drafts.record(id, None, outcome);
    }

    /// Focus left a field.
    pub fn leave(&mut self, id: &str) {
        self.drafts.leave(id);
    }

    /// Input has paused, so errors are no longer those of a half-typed number.
    pub fn settle(&mut self) {
        self.drafts.settle();
    }

    /// A drag began: the axes hold still until `release`.
    pub fn hold(&mut self) {
        self.figure();
        (self.axes.inertia, self.glide_left) = (1.0, 0.0);
    }

    pub fn release(&mut self) {
        if self.axes.inertia >= 1.0 {
            self.glide_left = if self.reduced_motion { 1e-9 } else { GLIDE };
        }
        self.grip = None;
    }

    /// Lets time pass. Returns whether another frame is wanted.
    pub fn advance(&mut self, milliseconds: f64) -> bool {
        if self.glide_left > 0.0 {
            let left = (self.glide_left - milliseconds.max(1.0)).max(0.0);
            self.axes.inertia = (left / self.glide_left).powi(3);
            self.glide_left = left;
            self.figure.take();
        }
        self.glide_left > 0.0
    }

    fn widget(&self, id: &str) -> Option<&Widget> {
        self.figure().controls.iter().find(|control| control.id == id).map(|control| &control.widget)
    }

    /// Runs a control, and returns its report or the cause of its refusal.
    fn act(&mut self, id: &str, text: &str) -> std::result::Result<String, String> {
        let action = match self.figure().controls.iter().find(|control| control.id == id) {
            Some(control) => (control.act)(text)?,
            None if id == page::RESTORE => Action::Edit(self.set_aside.iter().cloned().collect()),
            None => return Err(String::new()),
        };
        let (done, report) = match action {
            Action::Edit(edits) => (self.apply(edits), String::new()),
            Action::Import(edits, report) => (self.apply(edits), report),
            Action::Model(name) => (self.switch_model(&name), String::new()),
            Action::Reseed(mut edits) => {
                edits.push(keys::SEED.set(f64::from((self.fresh_seed)() % 1_000_000)));
                (self.apply(edits), String::new())
            }
        };
        done.map(|()| report).map_err(|error| error.message)
    }

    fn apply(&mut self, edits: Vec<Edit>) -> Result<()> {
        let Some(before) = self.scenario().cloned() else { return Ok(()) };
        let key = before.spec.values;
        let meant_for_values = edits.iter().any(|edit| edit.key.name == key.name);
        let after = before.edited(edits)?;
        let lost = before.given(key).filter(|_| after.given(key).is_none() && !meant_for_values);
        let set_aside = lost.map(|values| key.set(values.clone()));
        self.show(after)?;
        if set_aside.is_some() || meant_for_values {
            self.set_aside = set_aside;
            self.drafts.forget_accepted(key.name);
        }
        Ok(())
    }

    fn switch_model(&mut self, name: &str) -> Result<()> {
        let Some(before) = self.scenario().cloned() else { return Ok(()) };
        let earlier = self.left_behind.iter().find(|scenario| scenario.spec.name == name);
        self.show(before.with_model(name, earlier)?)?;
        self.left_behind.retain(|scenario| scenario.spec.name != before.spec.name);
        self.left_behind.push(before);
        (self.drafts, self.set_aside) = (Drafts::default(), None);
        Ok(())
    }

    fn show(&mut self, scenario: Scenario) -> Result<()> {
        self.state = Ok(inferred(scenario)?);
        self.figure.take();
        Ok(())
    }
}
