//! Taking a homework: whose numbers these are, and whether the key may show.

use super::course::Course;
use super::course_site::Attempt;
use crate::app::Lens;
use crate::app::store::{Shelf, Store};
use crate::lesson::{Edition, MOST_IN_NAME, Record, Unusable, Variant, normal_id};
use serde::Serialize;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    /// Each answer gets its feedback at once.
    Teaching,
    /// Answers are taken, and nothing is said of them.
    Withholding,
    /// Marks and feedback show, and no answer is taken.
    Reviewing,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct HomeworkPage {
    /// Which copy this is, and whose numbers it has.
    pub whose: String,
    /// The label of the button that asks for another ID.
    pub change: Option<&'static str>,
    /// What stands in place of the page while an ID is asked for.
    pub asking: Option<&'static str>,
    pub error: Option<String>,
}

impl Course {
    pub fn stance(&self) -> Stance {
        match self.written.edition {
            _ if !crate::parts::HAS_REST => Stance::Teaching,
            Edition::Practice | Edition::Instructor => Stance::Teaching,
            Edition::Package if self.attempt == Some(Attempt::HandedIn) => Stance::Reviewing,
            Edition::Student | Edition::Package => Stance::Withholding,
            Edition::Marked => Stance::Reviewing,
        }
    }

    /// Where the browser keeps the ID that was last given.
    fn key_of_id(&self) -> String {
        format!("student {}", self.written.id)
    }

    /// The student is as the course site says, or as they last said here.
    pub(super) fn identify(&mut self, store: &dyn Store) {
        let from_site = if self.address.is_packaged { self.connect(store) } else { None };
        if self.written.edition.is_original() && from_site.is_none() {
            return;
        }
        let id = from_site.or_else(|| store.get(Shelf::Browser, &self.key_of_id()));
        self.is_asking_id = id.is_none();
        self.record.set_name(&id.unwrap_or_default());
    }

    /// Fills the lesson in for the student whose record is in hand.
    pub(super) fn vary(&mut self) {
        if self.written.varies() {
            let variant = self.record.variant(&self.written);
            let is_general = self.address.is_collecting;
            self.lesson = Rc::new(if is_general {
                self.written.in_general()
            } else {
                self.written.variant(Variant::Student(&variant))
            });
        }
    }

    /// From an ID, or from a code, which brings its answers along.
    fn sign_in(&mut self, entry: &str, store: &dyn Store, seed: u32) -> Result<(), String> {
        let entry = entry.trim();
        let is_code = entry.len() > 20 && entry.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("BL2-"));
        let mut record = Record::new(&self.written, seed);
        if is_code {
            record = Record::decode(entry, &self.written).map_err(|why| match why {
                Unusable::OtherLesson => "That code is from another lesson.",
                _ => "That code is damaged or cut short.",
            })?;
        } else if entry.chars().count() > MOST_IN_NAME {
            return Err(format!("An ID has at most {MOST_IN_NAME} characters."));
        } else {
            record.set_name(entry);
        }
        let is_instructor = self.written.edition == Edition::Instructor;
        if normal_id(&record.name).is_empty() && !is_instructor {
            return Err("Type your ID first.".into());
        }
        self.record = record.clone();
        // A code that is only being looked at must not replace the answers that the browser has.
        self.is_kept = !is_code || self.stance() == Stance::Withholding;
        self.recall(store);
        if is_code
            && self.is_kept
            && record.responses.len() >= self.record.responses.len()
            && record.revision >= self.record.revision
        {
            self.amend(store, |kept| *kept = record);
        }
        if !is_instructor {
            store.set(Shelf::Browser, &self.key_of_id(), &self.record.name);
        }
        self.entries.clear();
        self.is_asking_id = false;
        Ok(())
    }

    pub(super) fn homework_page(&self, is_presenting: bool) -> Option<HomeworkPage> {
        let edition = self.written.edition;
        if !edition.is_homework() || self.address.is_collecting {
            return None;
        }
        let id = &self.record.name;
        let whose = match edition {
            _ if is_presenting => String::new(),
            Edition::Instructor if id.is_empty() => "This is your copy, with the key. Share has the students’.".into(),
            Edition::Instructor => format!("This is your copy, with the key and the numbers of {id}."),
            _ => format!("Student ID: {id}"),
        };
        let asking = match edition {
            Edition::Instructor => {
                "Type a student’s ID to see their numbers, or paste their code to see their answers too."
            }
            Edition::Marked => {
                "To see your marks, paste the code that you handed in. In the browser where you answered, your ID is enough."
            }
            _ => {
                "Type your student ID, just as your course has it. Your numbers and your marks go by it. To go on from another device, paste your code instead."
            }
        };
        let change = if edition == Edition::Instructor { "Try an ID" } else { "Change" };
        Some(HomeworkPage {
            whose,
            change: (self.attempt.is_none() && !is_presenting).then_some(change),
            asking: self.is_asking_id.then_some(asking),
            error: self.refusal.clone(),
        })
    }
}

impl Lens {
    pub(super) fn homework_input(&mut self, id: &str, text: &str) {
        let Some(course) = self.course.as_mut().filter(|course| course.written.edition.is_homework()) else { return };
        let store = &*self.store;
        let done = match (id, course.attempt) {
            ("sign-in", None) => course.sign_in(text, store, (self.fresh_seed)()),
            ("sign-out", None) => {
                course.is_asking_id = true;
                store.set(Shelf::Browser, &course.key_of_id(), "");
                Ok(())
            }
            ("hand-in", Some(Attempt::Open)) if course.report_score(store, true) => {
                course.attempt = Some(Attempt::HandedIn);
                Ok(())
            }
            ("hand-in", Some(Attempt::Open)) => {
                Err("The course site did not take your score. Try again, or send your teacher the code.".into())
            }
            _ => return,
        };
        match done {
            Ok(()) => {
                let page = course.at;
                self.go_to(page);
            }
            Err(message) => course.refusal = Some(message),
        }
    }
}
