//! A lesson's last page: the student's answers, and the code or the score that carries them back.

use super::course::Course;
use super::course_site::Attempt;
use super::homework::Stance;
use crate::app::Lens;
use crate::app::page::Field;
use crate::controls::Widget;
use crate::figure::Table;
use crate::figure::mathml::MathNode;
use crate::lesson::{Grades, prose};
use crate::text::write;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub learnt: Vec<Vec<MathNode>>,
    /// The title and the link of the lesson that follows.
    pub next: Option<(String, String)>,
    pub sentence: String,
    pub answers: Option<Table>,
    /// `None` in homework, which has an ID.
    pub name: Option<Field>,
    /// `None` in Present, where a class could copy it.
    pub code: Option<String>,
    /// What to do with the code, and what it holds.
    pub about_code: [&'static str; 2],
    pub can_hand_in: bool,
    pub can_restart: bool,
}

/// With a column for the latest answers where any differs from the first. In homework only those count.
fn answers(course: &Course) -> Table {
    let lesson = &course.lesson;
    let has_retried =
        lesson.questions().any(|asked| course.record.response(asked).is_some_and(|it| it.later.is_some()));
    let shows_both = has_retried && !lesson.edition.is_homework();
    let mut table =
        Table::plain("Your answers", if shows_both { &["Page", "First", "Latest"] } else { &["Page", "Answer"] });
    for asked in lesson.questions() {
        let figure = lesson.pages[asked.page].scenario().ok().flatten();
        let cells = match course.record.response(asked) {
            Some(response) => {
                [&response.first, response.latest()].map(|answer| asked.question.sketched(answer, figure.as_ref()))
            }
            None => ["–".into(), "–".into()],
        };
        table.row(&lesson.numbered_heading(asked.page), &cells[usize::from(!shows_both)..]);
    }
    table
}

/// Adds a column of points, and gives their total in a sentence.
fn add_points(course: &Course, table: &mut Table) -> String {
    let lesson = &course.written;
    let grades = Grades::of(&course.record, lesson, &course.solutions);
    let points: Vec<Option<f64>> =
        lesson.questions().map(|asked| grades.points(lesson, asked, &lesson.marks)).collect();
    table.columns.push(("Points".into(), table.columns[0].1));
    for ((row, asked), points) in table.rows.iter_mut().zip(lesson.questions()).zip(&points) {
        row.push(format!("{} of {}", points.map_or("?".into(), write::given), write::given(asked.question.worth())));
    }
    let total = write::given(write::tidy(points.iter().flatten().sum()));
    let waiting = match course.attempt {
        Some(_) if lesson.has_free_text() => " Free text is for your teacher to mark, and is not in the site’s score.",
        _ if points.contains(&None) => " Those with a question mark are for your teacher to mark.",
        _ => "",
    };
    format!("You have {total} of {}.{waiting}", write::count_of(lesson.points(), "point", "points"))
}

impl Lens {
    pub(super) fn ending(&self, course: &Course) -> Ending {
        let mut table = answers(course);
        let all = table.rows.len();
        let answered = course.record.answered(&course.lesson);
        let is_private = !self.is_presenting;
        let shows_answers = all > 0 && is_private;
        let is_homework = course.lesson.edition.is_homework();
        let stance = course.stance();
        let can_hand_in = is_homework && course.attempt == Some(Attempt::Open);
        let sentence = match stance {
            _ if !shows_answers => "That is the whole lesson.".into(),
            Stance::Reviewing if answered == 0 && course.attempt.is_none() => {
                "This browser has no answers under that ID. Press Change, and paste the code that you handed in.".into()
            }
            Stance::Reviewing => add_points(course, &mut table),
            _ if can_hand_in => format!("You have answered {answered} of {all}. Nothing counts until you hand in."),
            _ => format!("You have answered {answered} of {all}."),
        };
        // A course site takes the score, but no free text.
        let needs_code = match course.attempt {
            Some(_) => course.lesson.has_free_text() || !course.is_kept || course.refusal.is_some(),
            None => stance != Stance::Reviewing,
        };
        let about_code = if is_homework {
            [
                "To hand in, paste this code where your teacher asked for it. If you change an answer later, hand in the new code.",
                "It holds your ID and your answers. Nothing is sent from this page.",
            ]
        } else {
            [
                "If your teacher asked for your answers, paste this code into the course’s form or chat.",
                "It holds your first and latest answers, and the name. Nothing is sent from this page.",
            ]
        };
        let about_code_in_site =
            ["Your teacher may ask for this code too, to read your answers.", "It holds your ID and your answers."];
        let name = Widget::Text { text: course.name.clone(), multiline: false };
        Ending {
            learnt: course.lesson.learnt.lines().filter(|_| stance != Stance::Withholding).map(prose::line).collect(),
            next: course
                .address
                .next()
                .filter(|_| course.attempt.is_none())
                .and_then(|next| Some((next.open().ok()?.title, next.link()))),
            sentence,
            answers: shows_answers.then_some(table),
            name: (!is_homework && course.attempt.is_none())
                .then(|| Field::plain("lesson.name", "Your name, if you wish", name)),
            code: (is_private && needs_code).then(|| course.record.code()),
            about_code: if course.attempt.is_some() { about_code_in_site } else { about_code },
            can_hand_in,
            can_restart: shows_answers && stance == Stance::Teaching && course.attempt.is_none(),
        }
    }
}
