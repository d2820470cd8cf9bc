//! Writing a lesson: its pages, an undo of its own, and a copy in the browser after every change.

use super::history::History;
use super::store::{Shelf, Store};
use super::{Lens, earlier};
use crate::controls::{self, Control, Group, Widget};
use crate::figure::Guide;
use crate::lesson::{self, Address, Kind, Lesson, Page, Question, Setup, Target, belongs, one_line, paragraphs};
use crate::scenario::Scenario;

const DRAFT: &str = "lesson";
const ACTIVE: &str = "writing";

pub struct Editor {
    pub history: History<Lesson>,
    /// Whether the page shows "Add to lesson".
    pub is_active: bool,
    pub is_open: bool,
    pub selected: usize,
    /// The selected page's figure, and the text that it was read from.
    pub figure: (Setup, Result<Option<Scenario>, String>),
    /// The page whose figure is out on the full page to be changed.
    pub borrowed: Option<usize>,
    /// The field in hand as (id, text, why that was refused). Typing in it is one step to undo.
    pub typed: Option<(String, String, Option<String>)>,
    pub refusal: Option<String>,
    /// What became of the lesson that the last step replaced.
    pub notice: Option<&'static str>,
    /// Those that were replaced before, as read when the editor opened.
    pub earlier: Vec<Lesson>,
    /// The text in storage, or `None` where it could not be put there.
    pub kept: Option<String>,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            history: History::new(Lesson::default()),
            is_active: false,
            is_open: false,
            selected: 0,
            figure: (Setup::default(), Ok(None)),
            borrowed: None,
            typed: None,
            refusal: None,
            notice: None,
            earlier: Vec::new(),
            kept: Some(String::new()),
        }
    }
}

/// The data sheet and the author's words are no part of a student's page.
pub fn can_be_offered(control: &Control) -> bool {
    !matches!(control.group, Group::Words | Group::Lesson | Group::Values | Group::Notice)
        && ![controls::OPEN_SHEET, controls::VALUES, "theme"].contains(&&*control.id)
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

fn ask(question: &mut Question, id: &str, text: &str) -> Result<(), String> {
    match id {
        "prompt" => question.prompt = one_line(text)?,
        "feedback" => question.feedback = paragraphs(text)?,
        "shows" => question.shows_figure = text == "yes",
        "target" => question.target = Target::named(text)?,
        "tolerance" => question.set_tolerance(text)?,
        "options" => {
            question.options.clear();
            for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
                // A star that is closed later opens italic or bold type.
                let right = line.strip_prefix('*').filter(|rest| rest.starts_with(' ') || !rest.contains('*'));
                question.add_option(right.unwrap_or(line), right.is_some())?;
            }
        }
        _ => {}
    }
    Ok(())
}

impl Editor {
    /// Another tab may have added a page meanwhile.
    pub fn recall(&mut self, store: &dyn Store) {
        self.is_active |= store.get(Shelf::Tab, ACTIVE).is_some();
        let text = store.get(Shelf::Browser, DRAFT).filter(|it| self.kept.as_ref().is_some_and(|kept| kept != it));
        if let Some((lesson, text)) = text.and_then(|text| Some((Lesson::parse(&text).ok()?, text))) {
            (self.history, self.kept, self.borrowed) = (History::new(lesson), Some(text), None);
        }
    }

    fn keep(&mut self, store: &dyn Store) {
        let lesson = &self.history.present;
        let text = if *lesson == Lesson::default() { String::new() } else { lesson.text() };
        if self.kept.as_ref() != Some(&text) {
            self.kept = store.set(Shelf::Browser, DRAFT, &text).then_some(text);
        }
        store.set(Shelf::Tab, ACTIVE, if self.is_active { "yes" } else { "" });
        self.selected = self.selected.min(lesson.pages.len().saturating_sub(1));
        let setup = lesson.pages.get(self.selected).map(|it| it.figure.clone()).unwrap_or_default();
        if setup != self.figure.0 {
            self.figure = (setup.clone(), setup.scenario());
        }
    }

    fn edit_page(&self, page: &mut Page, id: &str, text: &str) -> Result<(), String> {
        match (id, id.strip_prefix("offer."), &mut page.question) {
            ("heading", ..) => page.heading = one_line(text)?,
            ("text", ..) => page.text = paragraphs(text)?,
            ("unfigure", ..) => (page.figure, page.controls) = Default::default(),
            ("kind", _, question) => {
                let has_names = self.figure.1.iter().flatten().any(|it| it.model.as_hypotheses().is_some());
                let mut own = question.take().unwrap_or_default();
                own.target = if has_names { Target::Probability } else { own.target };
                *question = Kind::named(text).map(|kind| Question { kind, ..own })
            }
            (_, Some(control), _) if text == "yes" => page.controls.push(control.into()),
            (_, Some(control), _) => {
                // Switching off one part of a whole leaves its other parts on.
                let wholes: Vec<String> =
                    page.controls.extract_if(.., |it| belongs(control, it)).filter(|it| it != control).collect();
                let all = self.figure.1.iter().flatten().flat_map(controls_of).map(|it| it.id);
                page.controls
                    .extend(all.filter(|id| !belongs(control, id) && wholes.iter().any(|whole| belongs(id, whole))));
            }
            (.., Some(question)) => ask(question, id, text)?,
            _ => {}
        }
        Ok(())
    }

    /// The lesson after some input, and the page to select.
    fn edited(&self, id: &str, text: &str, scenario: Option<&Scenario>) -> Result<(Lesson, usize), String> {
        let (mut lesson, at) = (self.history.present.clone(), self.selected);
        let (count, mut selected) = (lesson.pages.len(), at);
        let figure = || Setup::of(scenario.ok_or("There is no figure on the page.")?);
        match id {
            "title" => lesson.title = one_line(text)?,
            "add" => {
                let (figure, all) = (figure()?, scenario.map(controls_of).unwrap_or_default());
                let featured = scenario.map(|it| controls::featured(&all, it, false)).unwrap_or_default();
                lesson.pages.push(Page { figure, controls: featured, ..Page::default() });
                selected = count;
            }
            "blank" => {
                lesson.pages.push(Page::default());
                selected = count;
            }
            "replace" => {
                selected = self.borrowed.filter(|&it| it < count).ok_or("That page is gone.")?;
                lesson.pages[selected].figure = figure()?;
            }
            "new" => lesson = Lesson::default(),
            "earlier" => {
                let chosen = text.parse().ok().and_then(|index: usize| self.earlier.get(index));
                (lesson, selected) = (chosen.ok_or("That lesson is gone.")?.clone(), 0);
            }
            "import" => {
                let text = if text.trim_start().starts_with(['h', 'f']) {
                    text.split_once('#').map_or(text, |it| it.1)
                } else {
                    text
                };
                let is_text = text.trim().contains('\n') || !lesson::is_lesson(text);
                lesson = if is_text {
                    Lesson::parse(text)?
                } else {
                    Address::parse(text).and_then(|it| it.open()).map_err(|it| it.message)?
                };
                selected = 0;
            }
            "remove" if at < count => drop(lesson.pages.remove(at)),
            "up" | "down" => {
                selected = if id == "up" { at.saturating_sub(1) } else { at + 1 };
                if selected < count {
                    lesson.pages.swap(at, selected);
                }
            }
            _ => lesson.pages.get_mut(at).into_iter().try_for_each(|page| self.edit_page(page, id, text))?,
        }
        lesson.check_size().map(|()| (lesson, selected))
    }

    /// Where a link could not be used, goes to the page that is to blame.
    fn address(&mut self) -> Result<Address, String> {
        let lesson = &self.history.present;
        match lesson.first_fault() {
            _ if lesson.pages.is_empty() => Err("Add a page first.".into()),
            Some((page, _)) => {
                self.selected = page;
                Err(format!("Page {} is not ready. Its note says why.", page + 1))
            }
            None => Ok(Address::of(lesson)),
        }
    }
}

impl Lens {
    fn change_lesson(&mut self, id: &str, text: &str) -> Result<(), String> {
        let field = self.editor.fields().into_iter().find(|it| it.id.strip_prefix("editor.") == Some(id));
        let is_typed = field.is_some_and(|it| matches!(it.widget, Widget::Text { .. }));
        let edited = self.editor.edited(id, text, self.scenario().filter(|_| self.course.is_none()));
        let editor = &mut self.editor;
        let goes_on = editor.typed.take().is_some_and(|it| it.0 == id && it.2.is_none());
        if is_typed {
            editor.typed = Some((id.into(), text.into(), edited.as_ref().err().cloned()));
        }
        match edited {
            Ok((lesson, _)) if goes_on => editor.history.present = lesson,
            Ok((lesson, selected)) => {
                if is_typed || lesson != editor.history.present {
                    editor.history.push(lesson);
                }
                (editor.selected, editor.borrowed) = (selected, None);
            }
            Err(message) if !is_typed => return Err(message),
            Err(_) => {}
        }
        Ok(())
    }

    fn use_editor(&mut self, id: &str, text: &str) -> Result<(), String> {
        let editor = &mut self.editor;
        match id {
            "open" => {
                editor.selected = self.course.as_ref().map_or(editor.selected, |it| it.at);
                self.lesson_input("exit", "");
            }
            "copy" => {
                let copy = self.course.as_ref().map(|it| it.lesson.text()).unwrap_or_default();
                self.lesson_input("exit", "");
                self.change_lesson("import", &copy)?;
            }
            "close" | "stop" => (editor.is_open, editor.is_active) = (false, id == "close"),
            "select" => editor.selected = text.parse().unwrap_or(0),
            "undo" => editor.history.undo(),
            "redo" => editor.history.redo(),
            "preview" | "send" => {
                let address = Address { page: (id == "preview").then_some(editor.selected), ..editor.address()? };
                self.visit(&address.link());
            }
            "borrow" => {
                (editor.borrowed, editor.is_open) = (Some(editor.selected), false);
                let figure = editor.figure.0.text();
                if !figure.is_empty() {
                    self.visit(&figure);
                }
            }
            _ => return self.change_lesson(id, text),
        }
        self.editor.typed = None;
        Ok(())
    }

    pub(super) fn editor_input(&mut self, id: &str, text: &str) {
        self.editor.recall(&*self.store);
        // Undo may move the pages.
        self.editor.borrowed.take_if(|_| ["undo", "redo"].contains(&id));
        if ["open", "copy", "add", "replace", "import"].contains(&id) {
            self.motion.pause();
            (self.editor.is_open, self.editor.is_active) = (true, true);
        }
        let replaces = ["copy", "import", "new", "earlier"].contains(&id);
        let old = replaces.then(|| self.editor.history.present.clone()).filter(|it| !it.pages.is_empty());
        self.editor.refusal = self.use_editor(id, text).err();
        self.editor.notice = old.filter(|it| *it != self.editor.history.present).map(|old| {
            match earlier::put_aside(&*self.store, &old) {
                true => "Your last lesson is kept under “Open another lesson”.",
                false => "This has taken the place of your last lesson. Undo brings that back, until a reload.",
            }
        });
        if replaces || ["open", "add", "replace"].contains(&id) {
            self.editor.earlier = earlier::all(&*self.store);
        }
        self.editor.keep(&*self.store);
    }

    /// The lesson in the editor, as a text file.
    pub fn lesson_text(&self) -> String {
        self.editor.history.present.text()
    }
}
