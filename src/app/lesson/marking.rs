//! The instructor's own work in the class view: marking answers by hand, and filling in the course's gradebook.

use super::course::Course;
use crate::app::Lens;
use crate::app::page::Field;
use crate::app::store::{Shelf, Store};
use crate::controls::Widget;
use crate::figure::Table;
use crate::lesson::{Address, Class, Filled, HandMarks, Kind, Lesson, Roster};
use crate::text::{read, write};
use serde::Serialize;

const ON_A_SHEET: usize = 10;
const MOST_LISTED: usize = 300;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Script {
    /// Of the field that takes its mark.
    pub id: String,
    pub answer: String,
    /// The student's own numbers.
    pub numbers: String,
    /// Each mark as (input, label, whether it is the one given).
    pub marks: Vec<(String, String, bool)>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct HandMarking {
    /// "12 of 40 are marked."
    pub sentence: String,
    pub scripts: Vec<Script>,
    /// The buttons that turn to other scripts.
    pub fields: Vec<Field>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct GradebookPage {
    pub sentence: String,
    pub fields: Vec<Field>,
    /// Those who got no mark.
    pub left: Option<Table>,
}

/// They hold no name, and are the instructor's work, so they outlast the tab.
fn key(lesson: &Lesson) -> String {
    format!("marks {}", lesson.id)
}

pub(super) fn stored_marks(store: &dyn Store, lesson: &Lesson) -> HandMarks {
    let mut marks = lesson.marks.clone();
    for line in store.get(Shelf::Browser, &key(lesson)).unwrap_or_default().lines() {
        marks.add(line).ok();
    }
    marks
}

/// Says whether it could be kept. Another tab may have marked others meanwhile.
pub(super) fn give_mark(class: &mut Class, lesson: &Lesson, store: &dyn Store, line: &str) -> bool {
    for line in stored_marks(store, lesson).lines().iter().map(String::as_str).chain([line]) {
        class.marks.add(line).ok();
    }
    store.set(Shelf::Browser, &key(lesson), &class.marks.lines().join("\n"))
}

pub(super) fn set_in_roster(roster: &mut Roster, lesson: &Lesson, id: &str, text: &str) {
    let column = text.parse().ok().filter(|&column| column < roster.headers.len());
    match id {
        "ids" => roster.id_column = column,
        "column" => roster.choose_mark_column(column, lesson.points()),
        _ => {
            roster.out_of =
                read::plain(text).ok().filter(|points| (0.0..=1e6).contains(points)).unwrap_or(roster.out_of)
        }
    }
}

impl Course {
    pub fn is_of_free_text(&self) -> bool {
        self.question().is_some_and(|question| question.kind == Kind::Text)
    }

    /// The answers on this page that the core cannot mark, from the `first` on. They have no names.
    pub(super) fn hand_marking(&self, class: &Class, first: usize) -> Option<HandMarking> {
        let asked = self.lesson.question_on(self.at)?;
        let are_latest = self.lesson.counts_latest(asked);
        let graded =
            class.students.iter().filter_map(|student| student.graded(&self.written, &self.solutions, self.at));
        let all: Vec<_> = graded
            .filter_map(|(response, grade)| {
                let (answer, verdict) =
                    if are_latest { (response.latest(), &grade.latest) } else { (&response.first, &grade.first) };
                Some((verdict.hand_key()?, answer, &grade.numbers))
            })
            .collect();
        let worth = asked.question.worth();
        let steps = if worth.fract() == 0.0 && (3.0..=6.0).contains(&worth) {
            worth
        } else if worth <= 1.0 {
            2.0
        } else {
            4.0
        };
        let script = |&(key, answer, numbers): &(u64, _, &String)| {
            let mark = |step: u8| {
                let share = f64::from(step) / steps;
                (
                    write::exact(share),
                    write::given(write::round_to(share * worth, 0.01)),
                    class.marks.get(key) == Some(share),
                )
            };
            let marks = (0..=steps as u8).map(mark).collect();
            Script {
                id: format!("class.mark.{key:x}"),
                answer: asked.question.in_words(answer),
                numbers: numbers.clone(),
                marks,
            }
        };
        let first = first.min(all.len().checked_sub(1)?);
        let is_marked = |(key, ..): &(u64, _, _)| class.marks.get(*key).is_some();
        let on_sheet = first..all.len().min(first + ON_A_SHEET);
        let unmarked = all.iter().position(|script| !is_marked(script)).filter(|place| !on_sheet.contains(place));
        let turns = [
            ((first > 0).then(|| first.saturating_sub(ON_A_SHEET)), "Earlier answers"),
            ((on_sheet.end < all.len()).then_some(on_sheet.end), "Later answers"),
            (unmarked.filter(|&place| place != on_sheet.end), "The first unmarked"),
        ];
        let options =
            turns.into_iter().filter_map(|(place, label)| Some((place?.to_string(), label.to_owned()))).collect();
        Some(HandMarking {
            sentence: format!(
                "You have marked {} of {}.",
                all.iter().filter(|script| is_marked(script)).count(),
                all.len()
            ),
            scripts: all[on_sheet].iter().map(script).collect(),
            fields: vec![Field::plain("class.sheet", "", Widget::Buttons { options, chosen: None })],
        })
    }

    pub(super) fn filled(&self, class: &Class, roster: &Roster) -> Filled {
        roster.filled(self.written.name(), &class.entries(&self.written, &self.solutions))
    }

    pub(super) fn gradebook_page(&self, class: &Class, roster: &Roster) -> GradebookPage {
        let Filled { sentence, mut left, .. } = self.filled(class, roster);
        let columns = |id: &str, label: &str, none: &str, columns: Vec<usize>, chosen: Option<usize>| {
            let named = columns.into_iter().map(|column| (column.to_string(), roster.headers[column].clone()));
            let options = [(String::new(), none.to_owned())].into_iter().chain(named).collect();
            Field::plain(
                id,
                label,
                Widget::Choice { options, chosen: chosen.map_or(String::new(), |it| it.to_string()) },
            )
        };
        let mut scales = vec![self.written.points(), roster.out_of, 10.0, 20.0, 100.0];
        crate::math::sort(&mut scales);
        scales.dedup();
        let options = scales.into_iter().map(|points| (write::exact(points), write::given(points))).collect();
        let fields = vec![
            columns(
                "class.roster.column",
                "Put the marks in",
                "A new column",
                roster.mark_columns(),
                roster.mark_column,
            ),
            Field::plain(
                "class.roster.scale",
                "Out of",
                Widget::Choice { options, chosen: write::exact(roster.out_of) },
            ),
            columns(
                "class.roster.ids",
                "Match students by",
                "Any ID or address",
                roster.id_columns(),
                roster.id_column,
            ),
        ];
        if left.rows.len() > MOST_LISTED {
            let more = left.rows.split_off(MOST_LISTED).len();
            left.row(&format!("{more} more"), &["Their cells in the file are as they were".into()]);
        }
        GradebookPage { sentence, fields, left: (!left.rows.is_empty()).then_some(left) }
    }
}

impl Lens {
    /// The course's own gradebook, filled in.
    pub fn gradebook_csv(&self) -> String {
        let csv = |course: &Course| {
            Some(course.filled(course.collection.class.as_ref()?, course.collection.roster.as_ref()?).csv)
        };
        self.course.as_ref().and_then(csv).unwrap_or_default()
    }

    /// The scenario that shows each student their marks and the feedback.
    pub fn marked_homework(&self) -> String {
        let link = |course: &Course| {
            Some(Address::of(&course.written.with_marks(&course.collection.class.as_ref()?.marks)).link())
        };
        self.course.as_ref().and_then(link).unwrap_or_default()
    }
}
