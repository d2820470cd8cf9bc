//! The class view: the codes that an instructor has collected, and the figure of each question.

use super::course::Course;
use crate::app::Lens;
use crate::app::page::Field;
use crate::app::store::{Shelf, Store};
use crate::controls::Widget;
use crate::figure::{Figure, Table};
use crate::lesson::{Class, Kind, Lesson, Shown, chart, made_up_codes};
use crate::text::write;
use serde::Serialize;

const TIMES: [(&str, &str); 3] = [("1", "These data"), ("10", "Data × 10"), ("100", "× 100")];

pub struct Collection {
    /// `None` until the tab's storage has been read.
    class: Option<Class>,
    report: Vec<String>,
    shown: Shown,
    /// Made when it is switched on, since it takes every answer's mark.
    roster: Option<Table>,
}

impl Default for Collection {
    fn default() -> Self {
        Self {
            class: None,
            report: Vec::new(),
            shown: Shown { are_latest: false, times: 1.0, has_posterior: false },
            roster: None,
        }
    }
}

impl Collection {
    /// A class sees its own curves first.
    pub fn hide_posterior(&mut self) {
        self.shown.has_posterior = false;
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
    /// What became of the last codes.
    pub report: Vec<String>,
    /// Why some answers cannot be marked.
    pub unmarked: Option<&'static str>,
    pub tables: Vec<Table>,
    pub fields: Vec<Field>,
}

const UNMARKED: &str = "Some answers cannot be marked here, because the figure’s numbers, the kind of question or \
    the chosen option are not in this copy. To mark those, collect the same codes from the link that those students had.";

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

impl Lens {
    pub(in crate::app) fn chart_class(&mut self) {
        let Some(course) = self.course.as_mut().filter(|course| course.address.is_collecting) else { return };
        let lesson = &course.lesson;
        let Collection { class, shown, .. } = &mut course.collection;
        let class = class.get_or_insert_with(|| {
            let mut class = Class::default();
            let is_sample = course.address.is_sample;
            class.add(
                lesson,
                &if is_sample { made_up_codes(lesson, &course.solutions) } else { stored_codes(&*self.store, lesson) },
            );
            class
        });
        self.figure = match lesson.question_on(course.at) {
            Some(asked) => chart(lesson, &course.solutions, course.at, &class.answers(asked, shown.are_latest), *shown),
            None => Figure::default(),
        };
        if course.address.is_sample {
            self.figure.title = "A made-up class".into();
        }
    }

    pub(in crate::app) fn class_input(&mut self, id: &str, text: &str) {
        let Some(course) = self.course.as_mut().filter(|course| course.address.is_collecting) else { return };
        let key = key(&course.lesson);
        let Collection { class: Some(class), report, shown, roster } = &mut course.collection else { return };
        let mut shows_names = roster.is_some();
        match id {
            // A real class's codes must not be mixed with made-up ones, or be erased with them.
            "add" | "clear" if course.address.is_sample => {}
            "posterior" => shown.has_posterior = text == "yes",
            "add" => {
                *report = class.add(&course.lesson, text);
                let is_kept = self.store.set(Shelf::Tab, &key, &class.text());
                if !is_kept {
                    report.push("A reload here would lose the codes.".into());
                }
            }
            "unreadable" => {
                *report = vec!["That file could not be read. It may be text, CSV or .xlsx, of up to 20 MB.".into()]
            }
            "clear" => {
                *class = Class::default();
                report.clear();
                for key in [key].into_iter().chain(released_key(&course.lesson)) {
                    self.store.set(Shelf::Tab, &key, "");
                }
            }
            "names" => shows_names = text == "yes",
            "which" => shown.are_latest = text == "latest",
            "times" => {
                let is_offered = TIMES.iter().any(|&(times, _)| times == text);
                shown.times = if is_offered { text.parse().unwrap_or(1.0) } else { 1.0 };
            }
            _ => {}
        }
        *roster = shows_names.then(|| class.roster(&course.lesson, &course.solutions));
        self.chart_class();
    }

    /// The gradebook.
    pub fn class_csv(&self) -> String {
        let csv = |course: &Course| Some(course.collection.class.as_ref()?.csv(&course.lesson, &course.solutions));
        self.course.as_ref().and_then(csv).unwrap_or_default()
    }

    /// Present never has a name, not even hidden.
    pub(in crate::app) fn class_page(&self, course: &Course) -> Option<ClassPage> {
        let Collection { class, report, shown, roster } = &course.collection;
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
            _ if class.students.is_empty() => {}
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
                let table = class.overview(&course.lesson);
                if !table.rows.is_empty() {
                    tables.push(table);
                }
                if !self.is_presenting {
                    fields.push(Field::plain("class.names", "Show names", Widget::Switch { on: roster.is_some() }));
                    tables.extend(roster.clone());
                }
            }
        }
        let size = write::count_of(class.students.len() as f64, "student", "students");
        let report = if self.is_presenting { Vec::new() } else { report.clone() };
        let unmarked = (course.question().is_none() && class.has_unmarked(&course.lesson)).then_some(UNMARKED);
        Some(ClassPage {
            size,
            is_empty: class.students.is_empty(),
            is_sample: course.address.is_sample,
            report,
            unmarked,
            tables,
            fields,
        })
    }
}
