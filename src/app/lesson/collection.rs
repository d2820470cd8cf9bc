//! The class view: the codes that an instructor has collected, and the figure of each question.

use super::course::Course;
use super::marking::{self, GradebookPage, HandMarking};
use crate::app::Lens;
use crate::app::page::Field;
use crate::app::store::{Shelf, Store};
use crate::controls::Widget;
use crate::figure::{Figure, Table};
use crate::lesson::{Class, Kind, Lesson, Roster, Shown, chart, made_up_codes};
use crate::text::write;
use serde::Serialize;

const TIMES: [(&str, &str); 3] = [("1", "These data"), ("10", "Data × 10"), ("100", "× 100")];

pub struct Collection {
    /// `None` until the tab's storage has been read.
    pub(super) class: Option<Class>,
    /// The course's own. It has names in it, so it is never stored.
    pub(super) roster: Option<Roster>,
    report: Vec<String>,
    shown: Shown,
    shows_names: bool,
    /// The place of the first answer on show, among those to mark by hand.
    first_script: usize,
    /// Made when the class changes, since it takes every answer's mark.
    summary: Summary,
}

#[derive(Default)]
struct Summary {
    tables: Vec<Table>,
    has_unmarked: bool,
    gradebook: Option<GradebookPage>,
}

impl Default for Collection {
    fn default() -> Self {
        Self {
            class: None,
            roster: None,
            report: Vec::new(),
            shown: Shown { are_latest: false, times: 1.0, has_posterior: false },
            shows_names: false,
            first_script: 0,
            summary: Summary::default(),
        }
    }
}

impl Collection {
    /// A class sees its own curves first.
    pub fn turn_page(&mut self) {
        self.shown.has_posterior = false;
        self.first_script = 0;
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct ClassPage {
    /// "60 students".
    pub size: String,
    pub is_empty: bool,
    pub is_sample: bool,
    pub is_homework: bool,
    /// Says how far the marking has come, until it is done.
    pub progress: Option<String>,
    pub by_hand: Option<HandMarking>,
    pub gradebook: Option<GradebookPage>,
    /// What became of the last codes.
    pub report: Vec<String>,
    /// Why some answers cannot be marked.
    pub unmarked: Option<&'static str>,
    pub tables: Vec<Table>,
    pub fields: Vec<Field>,
}

const UNMARKED: &str = "Some answers cannot be marked here, because the figure’s numbers, the kind of question or \
    the chosen option are not in this copy. Mark those by hand on their pages, or collect the same codes from the link that those students had.";

fn key(lesson: &Lesson) -> String {
    format!("class {}", lesson.id)
}

/// Where the first release kept the same.
fn released_key(lesson: &Lesson) -> Option<String> {
    Some(format!("class {:08x}", lesson.released.as_ref()?.fingerprint))
}

fn stored_codes(store: &dyn Store, lesson: &Lesson) -> String {
    store.get(Shelf::Tab, &key(lesson)).or_else(|| store.get(Shelf::Tab, &released_key(lesson)?)).unwrap_or_default()
}

impl Course {
    fn summary(&self, class: &Class) -> Summary {
        let (lesson, solutions) = (&self.written, &self.solutions);
        let mut tables = vec![class.overview(lesson, solutions)];
        tables.extend(self.collection.shows_names.then(|| class.names(lesson, solutions)));
        let gradebook = self.collection.roster.as_ref().map(|roster| self.gradebook_page(class, roster));
        Summary { tables, has_unmarked: class.has_unmarked(lesson, solutions), gradebook }
    }
}

impl Lens {
    /// Marks one more student, and shows the class after the last. Says whether there was one.
    pub(in crate::app) fn mark_on(&mut self) -> bool {
        let Some(course) = self.course.as_mut().filter(|course| course.address.is_collecting) else { return false };
        let Some(class) = &mut course.collection.class else { return false };
        let has_marked = class.mark_next(&course.written, &course.solutions);
        if has_marked && class.progress().is_none() {
            self.chart_class();
        }
        has_marked
    }

    pub(in crate::app) fn chart_class(&mut self) {
        let Some(course) = self.course.as_mut().filter(|course| course.address.is_collecting) else { return };
        let (lesson, solutions) = (&course.written, &course.solutions);
        if course.collection.class.is_none() {
            let mut class = Class::default();
            let is_sample = course.address.is_sample;
            class.add(
                lesson,
                &if is_sample { made_up_codes(lesson, solutions) } else { stored_codes(&*self.store, lesson) },
            );
            class.marks = marking::stored_marks(&*self.store, lesson);
            // A picture of a made-up class is drawn at once.
            while is_sample && class.mark_next(lesson, solutions) {}
            course.collection.class = Some(class);
            course.collection.shown.are_latest = lesson.edition.is_homework();
        }
        let Collection { class: Some(class), shown, .. } = &course.collection else { return };
        self.figure = Figure::default();
        match lesson.question_on(course.at) {
            _ if class.progress().is_some() => course.collection.summary = Summary::default(),
            Some(asked) => {
                let answers = class.answers(lesson, solutions, asked, shown.are_latest);
                self.figure = chart(lesson, solutions, course.at, &answers, *shown);
            }
            None => course.collection.summary = course.summary(class),
        }
        if course.address.is_sample {
            self.figure.title = "A made-up class".into();
        }
    }

    pub(in crate::app) fn class_input(&mut self, id: &str, text: &str) {
        let Some(course) = self.course.as_mut().filter(|course| course.address.is_collecting) else { return };
        let lesson = &*course.written;
        let key = key(lesson);
        let Collection { class: Some(class), roster, report, shown, shows_names, first_script, .. } =
            &mut course.collection
        else {
            return;
        };
        let (id, part) = id.split_once('.').unwrap_or((id, ""));
        match id {
            // A real class's codes must not be mixed with made-up ones, or be erased with them.
            "add" | "clear" | "mark" if course.address.is_sample => {}
            "posterior" => shown.has_posterior = text == "yes",
            "add" => match Roster::read(text, lesson.name(), lesson.points()) {
                Some(read) => {
                    *roster = Some(read);
                    *report = vec!["That has no codes, so it is taken as the course’s roster.".into()];
                }
                None => {
                    *report = class.add(lesson, text);
                    if !self.store.set(Shelf::Tab, &key, &class.text()) {
                        report.push("A reload here would lose the codes.".into());
                    }
                }
            },
            "mark" if !marking::give_mark(class, lesson, &*self.store, &format!("{part} {text}")) => {
                *report = vec!["A reload here would lose your marks.".into()];
            }
            "sheet" => *first_script = text.parse().unwrap_or(0),
            "roster" => roster.iter_mut().for_each(|roster| marking::set_in_roster(roster, lesson, part, text)),
            "unreadable" => {
                *report = vec!["That file could not be read. It may be text, CSV or .xlsx, of up to 20 MB.".into()]
            }
            "clear" => {
                let marks = std::mem::take(class).marks;
                class.marks = marks;
                *roster = None;
                report.clear();
                for key in [key].into_iter().chain(released_key(lesson)) {
                    self.store.set(Shelf::Tab, &key, "");
                }
            }
            "names" => *shows_names = text == "yes",
            "which" => shown.are_latest = text == "latest",
            "times" => {
                let is_offered = TIMES.iter().any(|&(times, _)| times == text);
                shown.times = if is_offered { text.parse().unwrap_or(1.0) } else { 1.0 };
            }
            _ => {}
        }
        self.chart_class();
    }

    /// The gradebook.
    pub fn class_csv(&self) -> String {
        let csv = |course: &Course| Some(course.collection.class.as_ref()?.csv(&course.written, &course.solutions));
        self.course.as_ref().and_then(csv).unwrap_or_default()
    }

    /// Present never has a name, not even hidden.
    pub(in crate::app) fn class_page(&self, course: &Course) -> Option<ClassPage> {
        let Collection { class, report, shown, shows_names, first_script, summary, .. } = &course.collection;
        if !course.address.is_collecting {
            return None;
        }
        let class = class.as_ref()?;
        let buttons = |id, options: &[(&str, &str)], chosen: &str| {
            let options = options.iter().map(|&(value, label)| (value.to_owned(), label.to_owned())).collect();
            Field::plain(id, "", Widget::Buttons { options, chosen: Some(chosen.into()) })
        };
        let mut tables = Vec::new();
        let mut fields = Vec::new();
        match course.question() {
            _ if class.students.is_empty() || course.is_of_free_text() => {}
            Some(question) => {
                let chosen = if shown.are_latest { "latest" } else { "first" };
                fields.push(buttons(
                    "class.which",
                    &[("first", "First answers"), ("latest", "Latest answers")],
                    chosen,
                ));
                if matches!(question.kind, Kind::Guess | Kind::Prior) {
                    fields.push(Field::plain(
                        "class.posterior",
                        "Show the posterior",
                        Widget::Switch { on: shown.has_posterior },
                    ));
                }
                if question.kind == Kind::Prior && shown.has_posterior {
                    fields.push(buttons("class.times", &TIMES, &write::exact(shown.times)));
                }
            }
            None => {
                tables.extend(summary.tables.first().filter(|table| !table.rows.is_empty()).cloned());
                if !self.is_presenting {
                    fields.push(Field::plain("class.names", "Show names", Widget::Switch { on: *shows_names }));
                    tables.extend(summary.tables.get(1).cloned());
                }
            }
        }
        let is_private = !self.is_presenting && class.progress().is_none();
        let size = write::count_of(class.students.len() as f64, "student", "students");
        let report = if self.is_presenting { Vec::new() } else { report.clone() };
        let unmarked = (course.question().is_none() && summary.has_unmarked).then_some(UNMARKED);
        Some(ClassPage {
            size,
            is_empty: class.students.is_empty(),
            is_sample: course.address.is_sample,
            is_homework: course.written.edition.is_homework(),
            progress: class.progress().map(|done| format!("Marking: {done} of {}…", class.students.len())),
            by_hand: is_private.then(|| course.hand_marking(class, *first_script)).flatten(),
            gradebook: summary.gradebook.clone().filter(|_| is_private),
            report,
            unmarked,
            tables,
            fields,
        })
    }
}
