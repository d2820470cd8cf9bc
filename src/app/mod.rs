//! One lens: take input, keep the last good scenario, and say what to show.

mod drafts;
mod importing;
mod input;
mod json;
mod live;
mod motion;
mod page;
mod pointer;
mod share;

pub use json::Json;
pub(crate) use json::object;
pub use live::Live;
pub use page::{examples, palette};

use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::infer::{Effort, Inference};
use crate::key::Edit;
use crate::render::{Scene, Surface};
use crate::scenario::{Scenario, keys};
use crate::table::Import;
use crate::view::{self, Axes, Context, Memo, SharedJob};
use drafts::Drafts;
use std::cell::{OnceCell, RefCell};

/// What a lens needs from outside.
#[derive(Clone, Copy)]
pub struct Host {
    pub fresh_seed: fn() -> u32,
    /// A clock, in milliseconds.
    pub now: fn() -> f64,
}

pub struct Lens {
    /// A scenario that could not be read is kept as its text and its error, with no figure.
    state: std::result::Result<(Scenario, Inference), (String, Error)>,
    figure: OnceCell<Figure>,
    scene: Option<Scene>,
    axes: Axes,
    glide_left: f64,
    drafts: Drafts,
    anchor: Option<input::Anchor>,
    leaps: u32,
    grip: Option<pointer::Drag>,
    /// The last scenario under each model that was left, so that trying another model loses nothing.
    left_behind: Vec<Scenario>,
    /// Values that were replaced by summaries, until they are put back or others come.
    set_aside: Option<Edit>,
    import: Option<Import>,
    memo: Memo,
    /// The jobs that the figure waits for.
    jobs: RefCell<Vec<SharedJob>>,
    /// Whether the user has stopped them.
    stopped: bool,
    /// While playing: the count with its fraction, and the seconds since the figure last changed.
    playhead: Option<(f64, f64)>,
    /// Whether input is still coming.
    streaming: bool,
    /// Whether the inference was made in the haste of a drag, and is due again at full accuracy.
    is_rough: bool,
    presenting: bool,
    host: Host,
    pub notes_in_sight: bool,
    pub reduced_motion: bool,
}

fn inferred(scenario: Scenario) -> Result<(Scenario, Inference)> {
    Inference::with_effort(&scenario, Effort { can_wait: true, ..Effort::default() })
        .map(|inference| (scenario, inference))
}

impl Lens {
    pub fn new(text: &str, host: Host) -> Self {
        Self {
            state: Scenario::parse(text).and_then(inferred).map_err(|error| (text.to_owned(), error)),
            figure: OnceCell::new(),
            scene: None,
            axes: Axes::default(),
            glide_left: 0.0,
            drafts: Drafts::default(),
            anchor: None,
            leaps: 0,
            grip: None,
            left_behind: Vec::new(),
            set_aside: None,
            import: None,
            memo: Memo::default(),
            jobs: RefCell::default(),
            stopped: false,
            playhead: None,
            streaming: false,
            is_rough: false,
            presenting: false,
            host,
            notes_in_sight: true,
            reduced_motion: false,
        }
    }

    /// Starts afresh on `text`. Values too many for a link stay, if the link holds just their summaries.
    pub fn open(&mut self, text: &str) {
        let before = std::mem::replace(self, Self::new(text, self.host));
        self.presenting = before.presenting;
        let Some((old, new)) = before.scenario().zip(self.scenario()) else { return };
        let Some(key) = old.definition.values_key() else { return };
        if !old.link_holds_values() && new.given(key).is_none() && old.data_signature(&[]) == new.data_signature(&[]) {
            let kept = [key, &keys::STEP, &keys::AMOUNT].into_iter().zip([old, new, new]);
            self.apply(kept.map(|(key, from)| Edit { key, value: from.given(key).cloned() }).collect()).ok();
            self.streaming = false;
        }
    }

    pub fn present(&mut self, presenting: bool) {
        self.presenting = presenting;
        self.figure.take();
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
            Ok((scenario, inference)) => {
                let (hurried, with_notes, playing) = (self.is_hurried(), self.has_notes(), self.is_playing());
                let figure = view::figure(&Context {
                    scenario,
                    inference,
                    axes: &self.axes,
                    memo: &self.memo,
                    hurried,
                    with_notes,
                    playing,
                    presenting: self.presenting,
                    sketching: self.grip.as_ref().is_some_and(pointer::Drag::is_painting),
                });
                self.jobs.replace(self.memo.take_wanted());
                figure
            }
            Err(_) => Figure::default(),
        })
    }

    fn is_hurried(&self) -> bool {
        self.is_playing() || (self.streaming && self.is_moving())
    }

    fn has_notes(&self) -> bool {
        self.notes_in_sight || !(self.streaming || self.is_playing())
    }

    /// Lays the figure out, and remembers where things are for the pointer.
    pub fn lay_out(&mut self, surface: &Surface) -> &Scene {
        let last = if self.figure().is_waiting { self.scene.take() } else { None };
        let scene = last.unwrap_or_else(|| Scene::new(self.figure(), surface));
        self.scene.insert(scene)
    }

    fn apply(&mut self, edits: Vec<Edit>) -> Result<()> {
        let Some(before) = self.scenario().cloned() else { return Ok(()) };
        let Some(key) = before.definition.values_key() else { return self.show(before.edited(edits)?) };
        let meant_for_values = edits.iter().any(|edit| edit.key.name == key.name);
        let after = before.edited(edits)?;
        let lost = before.given(key).filter(|_| after.given(key).is_none() && !meant_for_values);
        let set_aside = lost.map(|values| key.set(values.clone()));
        self.show(after)?;
        if set_aside.is_some() || meant_for_values {
            self.set_aside = set_aside;
            self.drafts.forget_accepted(key.name);
            self.drafts.forget("file");
        }
        Ok(())
    }

    fn switch_model(&mut self, name: &str) -> Result<()> {
        let Some(before) = self.scenario().cloned() else { return Ok(()) };
        let earlier = self.left_behind.iter().find(|scenario| scenario.definition.name == name);
        let after = before.with_model(name, earlier)?;
        // Two models that take the same kind of values share them, where they can.
        let key = after.definition.values_key().filter(|&key| {
            after.given(key).is_none() && before.definition.values_key().is_some_and(|old| std::ptr::eq(old, key))
        });
        let shared = key.and_then(|key| after.edited(vec![key.set(before.given(key)?.clone())]).ok());
        if shared.is_none_or(|shared| self.show(shared).is_err()) {
            self.show(after)?;
        }
        self.left_behind.retain(|scenario| scenario.definition.name != before.definition.name);
        self.left_behind.push(before);
        let definition = self.scenario().map(|scenario| scenario.definition);
        self.import.iter_mut().zip(definition).for_each(|(import, definition)| import.set_model(definition));
        (self.drafts, self.set_aside) = (Drafts::default(), None);
        Ok(())
    }

    fn show(&mut self, scenario: Scenario) -> Result<()> {
        let before = self.state.as_ref().ok();
        let has_same_prior = before.is_some_and(|it| it.0.prior_signature() == scenario.prior_signature());
        let inference = match before {
            Some((old, inference))
                if has_same_prior
                    && old.signature(&[]) == scenario.signature(&[])
                    && !inference.pending
                    && (!self.is_rough || self.is_held()) =>
            {
                inference.clone()
            }
            _ => {
                let hurried = self.is_held();
                let same_prior = before.filter(|_| has_same_prior && (hurried || !self.is_rough)).map(|it| &it.1);
                let earlier = before.filter(|it| it.0.definition.name == scenario.definition.name).map(|it| &it.1);
                let inference =
                    Inference::with_effort(&scenario, Effort { same_prior, hurried, earlier, can_wait: true })?;
                self.is_rough = hurried && inference.plane.is_some();
                inference
            }
        };
        self.state = Ok((scenario, inference));
        self.figure.take();
        (self.streaming, self.stopped) = (true, false);
        Ok(())
    }
}
