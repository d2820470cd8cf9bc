//! All that the user has done in the first core, on its way to the whole one. Both are of one build, so these bytes
//! are no stored format.

use super::Lens;
use super::history::History;
use crate::lesson::{Answer, Record};
use crate::scenario::{Bulk, Scenario, StoredDocument};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Handover {
    bulk: Bulk,
    history: History<StoredDocument>,
    place: u32,
    is_presenting: bool,
    can_keep: bool,
    /// The id of each field whose text has not been used, and that text.
    unused: Vec<(String, String)>,
    lesson: Option<LessonInHand>,
}

#[derive(Serialize, Deserialize)]
struct LessonInHand {
    link: String,
    /// The answers, which a frame with no storage has nowhere else.
    code: String,
    is_kept: bool,
    name: String,
    given: Option<Answer>,
    entries: Vec<(usize, String)>,
    outside: History<StoredDocument>,
}

impl Lens {
    pub fn hand_over(&self) -> Vec<u8> {
        let mut bulk = Bulk::default();
        let mut stored = |history: &History<Scenario>| history.map(|scenario| bulk.store(scenario.document()));
        let history = stored(&self.history);
        let lesson = self.course.as_ref().map(|course| LessonInHand {
            link: course.link(),
            code: course.record.code(),
            is_kept: course.is_kept,
            name: course.name.clone(),
            given: course.given.clone(),
            entries: course.entries.clone().into_iter().collect(),
            outside: stored(&course.outside),
        });
        let unused = self.refusals.iter().filter_map(|refusal| Some((refusal.id.clone(), refusal.typed.clone()?)));
        let handover = Handover {
            bulk,
            history,
            place: self.place,
            is_presenting: self.is_presenting,
            can_keep: self.keeping.can_keep,
            unused: unused.collect(),
            lesson,
        };
        postcard::to_allocvec(&handover).unwrap_or_default()
    }

    pub fn take_over(&mut self, bytes: &[u8]) {
        let Ok(handover) = postcard::from_bytes::<Handover>(bytes) else { return };
        let restored = |history: &History<StoredDocument>| {
            history.map(|document| handover.bulk.scenario(document.clone()).unwrap_or_default())
        };
        self.is_presenting = handover.is_presenting;
        self.keeping.take_over(handover.can_keep);
        if let Some(lesson) = handover.lesson {
            self.open(&lesson.link);
            if let Some(course) = &mut self.course {
                if let Ok(record) = Record::decode(&lesson.code, &course.lesson) {
                    course.record = record;
                }
                course.is_kept = lesson.is_kept;
                course.name = lesson.name;
                course.given = lesson.given;
                course.entries = lesson.entries.into_iter().collect();
                course.outside = restored(&lesson.outside);
            }
        }
        self.history = restored(&handover.history);
        self.place = handover.place;
        for (id, text) in handover.unused {
            self.input(&id, &text);
            self.leave();
        }
    }
}
