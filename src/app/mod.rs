//! One lens: a scenario with its history, the figure that answers it, and the input in progress.

mod film;
mod handover;
mod history;
mod input;
mod keeping;
mod lesson;
mod library;
mod motion;
mod page;
mod pointer;
mod share;
mod sheet;
mod still;
mod store;
mod tips;
mod work;
mod writing;

pub use film::Stop;
pub use library::{library, welcome};
pub use page::{Field, Page, Words, palette};
pub use pointer::Readout;
pub use share::Share;
pub use sheet::importer::Arrival;
pub use still::svg;
pub use store::{Risk, Shelf, Store};
pub use tips::{Tip, spellings};

use crate::analysis::Pace;
use crate::controls::{self, Control};
use crate::engine::{Engine, Reply, Request};
use crate::error::Error;
use crate::figure::{Figure, Guide};
use crate::key::Edit;
use crate::parts;
use crate::render::{Scene, Surface};
use crate::scenario::{Scenario, keys};
use history::History;
use lesson::{course, editor};
use sheet::{draft, importer};
use std::rc::Rc;
use work::Work;

pub struct Lens {
    history: History<Scenario>,
    /// Text that could not be read, which is shown as its error in place of everything else.
    broken: Option<(String, Error)>,
    /// Counts the changes that the browser's Back should return from.
    place: u32,
    work: Work,
    figure: Figure,
    scene: Option<Rc<Scene>>,
    gesture: Option<input::Gesture>,
    refusals: Vec<input::Refusal>,
    drag: Option<pointer::Drag>,
    motion: motion::Motion,
    draft: Option<draft::Draft>,
    job: Option<importer::Job>,
    keeping: keeping::Keeping,
    /// The lesson that is being taken, whose page the history is then of.
    course: Option<course::Course>,
    editor: editor::Editor,
    store: Rc<dyn Store>,
    fresh_seed: fn() -> u32,
    pub is_presenting: bool,
    /// Whether the exports are on show, and so must be kept up to date.
    is_sharing: bool,
}

/// Whether a figure of one scenario has the same axes and handles as a figure of the other.
fn is_same_subject(a: &Scenario, b: &Scenario) -> bool {
    (a.definition.name, a.focus, a.mode()) == (b.definition.name, b.focus, b.mode())
}

impl Lens {
    pub fn new(text: &str, fresh_seed: fn() -> u32) -> Self {
        Self::with_store(text, fresh_seed, Rc::new(store::Nowhere))
    }

    pub fn with_store(text: &str, fresh_seed: fn() -> u32, store: Rc<dyn Store>) -> Self {
        let mut lens = Self {
            history: History::new(Scenario::default()),
            broken: None,
            place: 0,
            work: Work::default(),
            figure: Figure::default(),
            scene: None,
            gesture: None,
            refusals: Vec::new(),
            drag: None,
            motion: motion::Motion::default(),
            draft: None,
            job: None,
            keeping: keeping::Keeping::default(),
            course: None,
            editor: editor::Editor::default(),
            store,
            fresh_seed,
            is_presenting: false,
            is_sharing: false,
        };
        if parts::HAS_REST {
            lens.editor.resume(&*lens.store, fresh_seed);
        }
        lens.open(text);
        lens
    }

    /// A lesson is entered, and gives no scenario.
    fn read(&mut self, text: &str) -> Option<Scenario> {
        self.interrupt();
        if crate::lesson::is_lesson(text) {
            if let Err(error) = self.enter_lesson(text) {
                self.leave_lesson();
                self.broken = Some((text.to_owned(), error));
            }
            return None;
        }
        self.leave_lesson();
        let read = Scenario::parse(text);
        self.broken = read.as_ref().err().map(|error| (text.to_owned(), error.clone()));
        read.ok()
    }

    /// Starts afresh on `text`, with nothing to undo.
    pub fn open(&mut self, text: &str) {
        if let Some(scenario) = self.read(text) {
            self.history = History::new(scenario);
        }
    }

    /// Goes to `text` as a step that can be undone. A link that this lens wrote brings back what it could not hold.
    pub fn visit(&mut self, text: &str) {
        self.place += 1;
        let Some(linked) = self.read(text) else { return };
        let next = self.history.present.visiting(linked, self.history.states());
        if next != self.history.present {
            self.history.push(next);
        }
        self.draft.iter_mut().for_each(|draft| draft.is_open = false);
        self.consult_table(false);
    }

    /// The first use takes back a refused entry or a broken link, where there is one.
    pub fn undo(&mut self) {
        if parts::HAS_REST && self.editor.is_open {
            return self.editor_input("undo", "");
        }
        if let Some(draft) = self.open_draft() {
            draft.history.undo();
            draft.last.clear();
            return self.read_draft();
        }
        let has_fault = self.refusals.iter().any(input::Refusal::is_typed) || self.broken.is_some();
        self.interrupt();
        if !has_fault {
            self.history.undo();
        }
    }

    pub fn redo(&mut self) {
        if parts::HAS_REST && self.editor.is_open {
            return self.editor_input("redo", "");
        }
        if let Some(draft) = self.open_draft() {
            draft.history.redo();
            return self.read_draft();
        }
        self.interrupt();
        self.history.redo();
    }

    /// Ends whatever input is in progress.
    fn interrupt(&mut self) {
        self.end_gesture();
        self.motion.pause();
        (self.refusals, self.drag, self.broken, self.job) = Default::default();
    }

    pub fn scenario(&self) -> Option<&Scenario> {
        let is_live = self.broken.is_none() && self.course.as_ref().is_none_or(course::Course::is_live);
        is_live.then_some(&self.history.present)
    }

    /// The scenario as `write` gives it, or a lesson's link, or the very text that could not be read.
    pub fn written(&self, write: fn(&Scenario) -> String) -> String {
        match (&self.broken, &self.course) {
            (Some(broken), _) => broken.0.clone(),
            (_, Some(course)) => course.link(),
            _ => write(&self.history.present.to_send()),
        }
    }

    /// The last one that came. See `is_pending`.
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    /// Whether the figure is not yet that of the scenario.
    pub fn is_pending(&self) -> bool {
        self.work.is_pending()
    }

    /// The last figure's, unless that was about something else.
    fn guide(&self) -> Option<&Guide> {
        let (request, _) = self.work.shown.as_ref()?;
        is_same_subject(&request.scenario, &self.history.present).then_some(&self.figure.guide)
    }

    pub fn controls(&self) -> Vec<Control> {
        let Some(scenario) = self.scenario() else { return Vec::new() };
        let blank = Guide::default();
        let (guide, is_playing) = (self.guide().unwrap_or(&blank), self.is_playing());
        let (is_presenting, has_draft, is_at_risk) =
            (self.is_presenting && self.course.is_none(), self.draft.is_some(), self.is_at_risk());
        let mut all = controls::controls(&controls::Context {
            scenario,
            guide,
            is_playing,
            is_presenting,
            has_draft,
            is_at_risk,
        });
        all.retain(|control| self.course.as_ref().is_none_or(|course| course.offers(control)));
        all
    }

    fn request(&self) -> Request {
        let mut axes = self.work.shown.as_ref().map(|shown| shown.1.axes.clone()).unwrap_or_default();
        axes.is_held = self.motion.is_held();
        let pace = match self.motion.is_dragging() {
            true => Pace::Dragging,
            false if self.is_playing() => Pace::Playing,
            false => Pace::AtRest,
        };
        // Typing a title must not start the work again. Only the exports need it.
        let scenario = self.history.present.without(if self.is_sharing { &[] } else { keys::OF_THE_SHELL });
        Request { scenario, pace, with_exports: self.is_sharing, axes }
    }

    /// Brings the figure up to date where that is quick, and otherwise leaves a request for `next_request`.
    pub fn refresh(&mut self) {
        if let Some((request, reply)) = self.scenario().map(|_| self.request()).and_then(|it| self.work.want(it)) {
            self.show(request, reply);
        }
        if self.course.as_ref().is_some_and(|it| !it.is_live()) {
            return;
        } else if self.begin_guess() {
            return self.refresh();
        }
        (self.figure.title, self.figure.note) =
            (self.history.present.title(), self.history.present.text_of(&keys::NOTE));
        self.show_ink();
    }

    fn show(&mut self, mut request: Request, mut reply: Reply) {
        let present = &mut self.history.present;
        if !is_same_subject(&request.scenario, present) {
            return;
        }
        // What has been shown is stored, with no step to undo.
        let open = |edit: &Edit| !present.has(edit.key);
        let defaults: Vec<Edit> = present.resolve(&reply.defaults).into_iter().filter(open).collect();
        let is_same_source =
            [&keys::VARY, &keys::SOURCE].iter().all(|key| request.scenario.given(key) == present.given(key));
        if !defaults.is_empty()
            && is_same_source
            && let Ok(filled) = present.suggesting(defaults.clone())
        {
            (*present, request.scenario) = (filled, request.scenario.edited(defaults).unwrap_or(request.scenario));
        }
        // Where there is no posterior, the last figure stays beside the cause. A class would take it for the answer.
        let last = std::mem::replace(&mut self.figure, std::mem::take(&mut reply.figure));
        // A notice that came or went would move the plot under the pointer.
        if self.motion.is_held() {
            self.figure.guide.conflict = last.guide.conflict;
        }
        if self.figure.failure.is_some()
            && !self.is_presenting
            && self.work.shown.as_ref().is_some_and(|it| is_same_subject(&it.0.scenario, &request.scenario))
        {
            self.figure.panels = last.panels;
        }
        self.work.shown = Some((request, reply));
        self.fit_to_lesson();
    }

    /// Work to start in the background, in place of any that is there.
    pub fn next_request(&mut self) -> Option<Request> {
        self.work.start()
    }

    /// Whether the work that was last started is still wanted.
    pub fn is_working(&self) -> bool {
        self.work.is_running()
    }

    /// That work has taken long enough to notice, and is this far along.
    pub fn report(&mut self, progress: f64) {
        self.work.report(progress);
    }

    pub fn receive(&mut self, reply: Reply) {
        if let Some(request) = self.work.end() {
            self.show(request, reply);
        }
        self.refresh();
    }

    /// That work was dropped, as when the lens went out of sight.
    pub fn abandon(&mut self) {
        self.work.abandon();
    }

    /// Stop, or Resume.
    pub fn toggle_stop(&mut self) {
        if self.job.take().is_some() {
            return;
        }
        self.motion.pause();
        self.refresh();
        self.work.toggle_stop();
    }

    /// Brings the figure up to date, however long that takes.
    pub fn finish(&mut self) {
        while self.read_on() {}
        self.refresh();
        self.abandon();
        let engine = Engine::default();
        // Storing a default can call for one more figure.
        for _ in 0..3 {
            let Some(request) = self.next_request() else { break };
            self.receive(engine.answer(request));
        }
    }

    /// Lays the figure out, and remembers where things are for the pointer.
    pub fn lay_out(&mut self, surface: &Surface) -> Rc<Scene> {
        self.scene.insert(Rc::new(Scene::new(&self.figure, surface))).clone()
    }
}
