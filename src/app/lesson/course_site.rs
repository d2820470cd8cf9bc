//! A lesson as a SCORM 1.2 package: the course site knows the student, keeps their answers and takes their score.

use super::course::Course;
use crate::app::store::{Shelf, Store};
use crate::lesson::{Grades, HandMarks, Kind};
use crate::text::write;

pub const ANSWERS: &str = "cmi.suspend_data";
const STATUS: &str = "cmi.core.lesson_status";
const PAGE: &str = "cmi.core.lesson_location";

#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    Open,
    /// Only homework is ever closed to more answers.
    HandedIn,
}

impl Course {
    /// Gives the student's ID, where there is a course site.
    pub(super) fn connect(&mut self, store: &dyn Store) -> Option<String> {
        let id = store.get(Shelf::CourseSite, "cmi.core.student_id")?;
        // A site may turn "completed" into one of the others by the score.
        let is_finished = store
            .get(Shelf::CourseSite, STATUS)
            .is_some_and(|status| ["completed", "passed", "failed"].contains(&&*status));
        if !is_finished {
            store.set(Shelf::CourseSite, STATUS, "incomplete");
        }
        // Without this, the site would start afresh next time.
        store.set(Shelf::CourseSite, "cmi.core.exit", "suspend");
        self.attempt =
            Some(if is_finished && self.written.edition.is_homework() { Attempt::HandedIn } else { Attempt::Open });
        Some(id)
    }

    pub(super) fn page_left(&self, store: &dyn Store) -> Option<usize> {
        self.attempt.and_then(|_| store.get(Shelf::CourseSite, PAGE))?.parse().ok()
    }

    pub(super) fn note_page(&self, store: &dyn Store) {
        if self.attempt.is_some() {
            store.set(Shelf::CourseSite, PAGE, &self.at.to_string());
            store.commit();
        }
    }

    /// As a percentage. No site can mark free text, so that is left out.
    fn score(&self) -> f64 {
        let grades = Grades::of(&self.record, &self.written, &self.solutions);
        let mut earned = 0.0;
        let mut possible = 0.0;
        for asked in self.written.questions().filter(|asked| asked.question.kind != Kind::Text) {
            earned += grades.points(&self.written, asked, &HandMarks::default()).unwrap_or(0.0);
            possible += asked.question.worth();
        }
        if possible > 0.0 { write::round_to(100.0 * earned / possible, 0.01) } else { 100.0 }
    }

    /// Says whether the site took it.
    pub(super) fn report_score(&self, store: &dyn Store, is_finished: bool) -> bool {
        let set = |key: &str, text: &str| store.set(Shelf::CourseSite, key, text);
        set("cmi.core.score.min", "0");
        set("cmi.core.score.max", "100");
        let is_taken =
            set("cmi.core.score.raw", &write::exact(self.score())) && (!is_finished || set(STATUS, "completed"));
        store.commit();
        is_taken
    }
}
