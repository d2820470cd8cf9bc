//! Writing a lesson: its pages, an undo of its own, and a copy in the browser after every change.

use super::drafts::{self, LessonDraft};
use super::editing::Input;
use crate::app::Lens;
use crate::app::history::History;
use crate::app::store::{Risk, Shelf, Store};
use crate::controls::{self, Control, Group, Widget};
use crate::figure::{Guide, Table};
use crate::lesson::{Address, Id, Lesson, Setup, fresh_id};
use crate::scenario::Scenario;
use std::collections::BTreeMap;

/// In the tab's storage: whether it shows "Add to lesson", and the key of the draft that it writes.
const ACTIVE: &str = "writing";
const OWN_DRAFT: &str = "draft";

/// The field in hand. Typing in it is one step to undo.
pub struct Typed {
    pub id: String,
    pub text: String,
    pub refusal: Option<String>,
}

/// The selected page's figure, so that it is not read again at each key.
pub struct ReadFigure {
    setup: Setup,
    pub scenario: Result<Option<Scenario>, String>,
}

pub struct Editor {
    pub history: History<LessonDraft>,
    /// Whether the page shows "Add to lesson".
    pub is_active: bool,
    pub is_open: bool,
    pub selected: usize,
    pub figure: ReadFigure,
    /// The page whose figure is out on the full page to be changed.
    pub borrowed: Option<usize>,
    pub typed: Option<Typed>,
    pub refusal: Option<String>,
    /// What became of the lesson that the last step replaced.
    pub notice: Option<&'static str>,
    /// The browser's drafts, as read when the editor opened.
    pub earlier: Vec<LessonDraft>,
    pub risk: Option<Risk>,
    /// What some students would get on the selected page.
    pub variants: Option<Table>,
    /// What this tab last read or wrote under each key. Any other text there is another tab's.
    stored: BTreeMap<String, String>,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            history: History::new(LessonDraft::default()),
            is_active: false,
            is_open: false,
            selected: 0,
            figure: ReadFigure { setup: Setup::default(), scenario: Ok(None) },
            borrowed: None,
            typed: None,
            refusal: None,
            notice: None,
            earlier: Vec::new(),
            risk: None,
            variants: None,
            stored: BTreeMap::new(),
        }
    }
}

/// The data sheet and the author's words are no part of a student's page.
pub fn can_be_offered(control: &Control) -> bool {
    !matches!(control.group, Group::Words | Group::Values | Group::Notice)
        && ![controls::OPEN_SHEET, controls::VALUES, controls::BOARD, "theme"].contains(&&*control.id)
}

pub fn controls_of(scenario: &Scenario) -> Vec<Control> {
    let guide = &Guide::default();
    let context = controls::Context {
        scenario,
        guide,
        is_playing: false,
        is_presenting: false,
        has_draft: false,
        is_at_risk: false,
    };
    controls::controls(&context).into_iter().filter(can_be_offered).collect()
}

impl Editor {
    pub fn lesson(&self) -> &Lesson {
        &self.history.present.lesson
    }

    /// The selected page's.
    pub fn scenario(&self) -> Option<&Scenario> {
        self.figure.scenario.as_ref().ok()?.as_ref()
    }

    /// `lesson` under a key that no draft has.
    pub(in crate::app) fn new_draft(&self, lesson: Lesson, store: &dyn Store, seed: u32) -> LessonDraft {
        let key_of = |id: &str| format!("draft {id}");
        let is_taken = |key: String| self.stored.contains_key(&key) || store.get(Shelf::Browser, &key).is_some();
        LessonDraft { key: key_of(&fresh_id(Id::Lesson, seed, |id| is_taken(key_of(id)))), lesson }
    }

    pub(in crate::app) fn empty_draft(&self, store: &dyn Store, seed: u32) -> LessonDraft {
        let mut lesson = Lesson { id: self.lesson().id.clone(), ..Lesson::default() };
        lesson.set_apart(seed);
        self.new_draft(lesson, store, seed)
    }

    /// After a reload, a tab that was writing goes on.
    pub fn resume(&mut self, store: &dyn Store, fresh_seed: fn() -> u32) {
        if store.get(Shelf::Tab, ACTIVE).is_some() {
            self.is_active = true;
            self.recall(store, fresh_seed);
        }
    }

    /// A tab starts on the draft that was last changed, and then keeps to its own. Another may have added to that.
    fn recall(&mut self, store: &dyn Store, fresh_seed: fn() -> u32) {
        if self.history.present.key.is_empty() {
            let empty = self.empty_draft(store, fresh_seed());
            let key = store.get(Shelf::Tab, OWN_DRAFT).or_else(|| drafts::keys(store).into_iter().next());
            self.history.present = LessonDraft { key: key.unwrap_or(empty.key), ..empty };
        }
        let key = self.history.present.key.clone();
        if let Some(text) = store.get(Shelf::Browser, &key)
            && self.stored.get(&key) != Some(&text)
            && let Ok(lesson) = Lesson::parse(&text)
        {
            // The steps to undo are of a lesson without the other tab's work.
            if self.stored.insert(key.clone(), text).is_some() {
                self.history = History::new(LessonDraft::default());
            }
            self.history.present = LessonDraft { key, lesson };
            self.borrowed = None;
            self.typed = None;
        }
        self.read_figure();
    }

    fn read_figure(&mut self) {
        self.selected = self.selected.min(self.lesson().pages.len().saturating_sub(1));
        let setup = self.lesson().pages.get(self.selected).map(|page| page.figure.clone()).unwrap_or_default();
        if setup != self.figure.setup {
            self.figure = ReadFigure { scenario: setup.scenario(), setup };
        }
    }

    fn keep(&mut self, store: &dyn Store) {
        let LessonDraft { key, lesson } = &self.history.present;
        let is_blank = lesson.title.is_empty() && lesson.summary.is_empty() && lesson.pages.is_empty();
        let text = if is_blank { String::new() } else { lesson.text() };
        let is_kept = store.get(Shelf::Browser, key).unwrap_or_default() == text || drafts::put(store, key, &text);
        let stored = self.stored.entry(key.clone()).or_default();
        if is_kept {
            *stored = text;
        }
        self.risk = if is_kept { store.risk() } else { Some(Risk::NotKept) };
        store.set(Shelf::Tab, OWN_DRAFT, key);
        store.set(Shelf::Tab, ACTIVE, if self.is_active { "yes" } else { "" });
    }

    /// Where a link could not be used, goes to the page that is to blame.
    fn address(&mut self) -> Result<Address, String> {
        match self.lesson().first_fault() {
            _ if self.lesson().pages.is_empty() => Err("Add a page first.".into()),
            Some((page, _)) => {
                self.selected = page;
                Err(format!("Page {} is not ready. Its note says why.", self.lesson().label(page)))
            }
            None => match self.lesson().unanswerable() {
                Some((page, why)) => {
                    self.selected = page;
                    Err(format!("Page {} is not ready. {why}", self.lesson().label(page)))
                }
                None => Ok(Address::of(self.lesson())),
            },
        }
    }

    /// The id of the field whose text was refused.
    fn refused_field(&self) -> Option<&str> {
        self.typed.as_ref().filter(|typed| typed.refusal.is_some()).map(|typed| typed.id.as_str())
    }

    /// Refused text is only in its field, so nothing that would clear the field may happen until it is dealt with.
    fn check_nothing_is_dropped(&self, id: &str) -> Result<(), String> {
        let Some(refused) = self.refused_field() else { return Ok(()) };
        if [refused, "undo", "open", "close", "stop"].contains(&id) {
            return Ok(());
        }
        let field = self.fields().into_iter().find(|field| field.id.strip_prefix("editor.") == Some(refused));
        let label = field.map(|field| field.label).unwrap_or_default();
        Err(format!("What you typed under “{label}” is not in the lesson yet. Mend it first, or undo it."))
    }
}

impl Lens {
    fn change_lesson(&mut self, id: &str, text: &str) -> Result<(), String> {
        let field = self.editor.fields().into_iter().find(|field| field.id.strip_prefix("editor.") == Some(id));
        let is_typed = field.is_some_and(|field| matches!(field.widget, Widget::Text { .. }));
        let goes_on = self.editor.typed.take().is_some_and(|typed| typed.id == id && typed.refusal.is_none());
        let figure = if self.course.is_none() { self.scenario() } else { None };
        let input = Input { id, text, figure, store: &*self.store, seed: (self.fresh_seed)() };
        let edited = self.editor.edited(&input);

        let editor = &mut self.editor;
        if is_typed {
            editor.typed = Some(Typed { id: id.into(), text: text.into(), refusal: edited.as_ref().err().cloned() });
        }
        match edited {
            Ok((draft, _)) if goes_on => editor.history.present = draft,
            Ok((draft, selected)) => {
                if is_typed || draft != editor.history.present {
                    editor.history.push(draft);
                }
                editor.selected = selected;
                editor.borrowed = None;
            }
            Err(message) if !is_typed => return Err(message),
            Err(_) => {}
        }
        Ok(())
    }

    fn use_editor(&mut self, id: &str, text: &str) -> Result<(), String> {
        let editor = &mut self.editor;
        editor.check_nothing_is_dropped(id)?;
        match id {
            "open" => {
                if let Some(course) = &self.course
                    && editor.refused_field().is_none()
                {
                    editor.selected = course.at;
                }
                self.lesson_input("exit", "");
            }
            "mend" | "copy" => {
                let mut lesson =
                    self.course.as_ref().map(|course| (*course.written).clone()).ok_or("Open a lesson first.")?;
                if id == "copy" {
                    lesson.set_apart((self.fresh_seed)());
                }
                self.lesson_input("exit", "");
                self.change_lesson("import", &lesson.text())?;
            }
            "close" | "stop" => {
                editor.is_open = false;
                editor.is_active = id == "close";
            }
            "select" => editor.selected = text.parse().unwrap_or(0),
            "undo" if editor.refused_field().is_some() => editor.typed = None,
            "undo" => editor.history.undo(),
            "redo" => editor.history.redo(),
            "preview" | "send" => {
                let address = Address { page: (id == "preview").then_some(editor.selected), ..editor.address()? };
                self.visit(&address.link());
            }
            "borrow" => {
                editor.borrowed = Some(editor.selected);
                editor.is_open = false;
                let figure = editor.figure.setup.text();
                if !figure.is_empty() {
                    self.visit(&figure);
                }
            }
            _ => return self.change_lesson(id, text),
        }
        self.editor.typed.take_if(|typed| typed.refusal.is_none());
        Ok(())
    }

    pub(in crate::app) fn editor_input(&mut self, id: &str, text: &str) {
        let store = self.store.clone();
        self.editor.recall(&*store, self.fresh_seed);
        // Undo may move the pages.
        if ["undo", "redo"].contains(&id) {
            self.editor.borrowed = None;
        }
        let opens = ["open", "mend", "copy", "add", "replace", "import"].contains(&id);
        if opens {
            self.motion.pause();
            self.editor.is_open = true;
            self.editor.is_active = true;
        }
        let last_key = self.editor.history.present.key.clone();
        let had_pages = !self.editor.lesson().pages.is_empty();
        self.editor.refusal = self.use_editor(id, text).err();

        let editor = &mut self.editor;
        let is_other_draft = editor.history.present.key != last_key;
        editor.notice = match editor.risk {
            _ if !(is_other_draft && had_pages) => None,
            Some(Risk::NotKept) => {
                Some("This has taken the place of your last lesson. Undo brings that back, until a reload.")
            }
            _ => Some("Your last lesson is kept under “Open another lesson”."),
        };
        editor.recall(&*store, self.fresh_seed);
        editor.keep(&*store);
        editor.variants = if editor.is_open { editor.lesson().preview(editor.selected) } else { None };
        if opens || is_other_draft {
            editor.earlier = drafts::all(&*store);
        }
    }

    /// The lesson in the editor, as a text file.
    pub fn lesson_text(&self) -> String {
        self.editor.lesson().text()
    }
}
