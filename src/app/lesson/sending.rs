//! What Share gives of a lesson. Of a homework, all that is not marked as the instructor's is the students' copy.

use crate::app::Lens;
use crate::app::share::length_warning;
use crate::export;
use crate::lesson::{Address, Edition, Lesson};
use serde::Serialize;

/// Longer text makes a code too dense to scan from a seat.
const MOST_IN_QR: usize = 1500;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct LessonShare {
    /// The element's `scenario`, which opens on the first page.
    pub scenario: String,
    pub link: String,
    pub length_warning: Option<String>,
    pub qr: Option<(i32, String)>,
    /// As (name, code).
    pub snippets: Vec<(&'static str, String)>,
    /// Its text holds the answers, so a student may take it only when no question is left.
    pub can_copy: bool,
    /// The scenario of a homework's own copy, which has the key.
    pub with_key: Option<String>,
    /// `None` in a copy that students get.
    pub package: Option<Package>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Package {
    pub scenario: String,
    pub manifest: String,
    pub note: String,
}

fn package(lesson: &Lesson) -> Package {
    let mut note = "A course site marks the package in the student’s browser, so it holds its key, and a student who looks can find that.".to_owned();
    if lesson.has_free_text() {
        note += " Its score leaves out free text, for which students get a code.";
    }
    Package {
        scenario: Address { is_packaged: true, ..Address::of(&lesson.for_course_site()) }.link(),
        manifest: export::manifest(&lesson.id, lesson.name()),
        note,
    }
}

impl Lens {
    /// `page` is the address of the full page, up to and including its `#`. It is empty where there is none.
    pub fn share_lesson(&self, page: &str, script: &str) -> Option<LessonShare> {
        let course = self.course.as_ref()?;
        let lesson = &*course.written;
        let own =
            Address { lesson: course.address.lesson.clone(), is_dark: course.address.is_dark, ..Address::default() };
        let scenario = match lesson.edition {
            Edition::Instructor | Edition::Package => {
                Address { is_dark: own.is_dark, ..Address::of(&lesson.for_students()) }.link()
            }
            _ => own.link(),
        };
        let link = format!("{page}{scenario}");
        let title = lesson.name();
        let script = if script.is_empty() { "bayeslens.js" } else { script };
        let stand_in = export::StandIn { svg: String::new(), sentence: title.into() };
        let mut snippets = vec![("Element", export::element(script, &scenario, page.trim_end_matches('#'), &stand_in))];
        if !page.is_empty() {
            snippets.push(("iframe", export::iframe(&link, title)));
            snippets.push(("Markdown", export::markdown(&link, title)));
        }
        let is_answered = || course.lesson.questions().all(|asked| course.record.response(asked).is_some());
        Some(LessonShare {
            length_warning: length_warning(&link),
            qr: if link.len() <= MOST_IN_QR { export::qr_code(&link) } else { None },
            snippets,
            can_copy: lesson.edition == Edition::Instructor || (lesson.edition == Edition::Practice && is_answered()),
            with_key: (lesson.edition == Edition::Instructor).then(|| own.link()),
            package: (lesson.edition.is_original() && !course.address.is_packaged).then(|| package(lesson)),
            scenario,
            link,
        })
    }
}
