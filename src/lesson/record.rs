//! One student's answers.
//!
//! A code holds a record in postcard's stable format, so the order of these fields and variants is part of that
//! format. A later version may add variants of `Answer` and trailing fields of `Record`, which readers here ignore.

use super::{Asked, Choice, Lesson};
use crate::prior::Prior;
use serde::{Deserialize, Serialize};

pub const MOST_IN_NAME: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// The figure was revealed in Present.
    Shown,
    /// An option's id.
    Choice(String),
    /// In decimals, which are shorter than a double for what people type.
    Number(String),
    /// A guess or a prior, as in a link.
    Curve(String),
    /// In the student's own words.
    Text(String),
}

impl Answer {
    /// As the code holds it.
    pub fn text(&self) -> &str {
        match self {
            Self::Shown => "",
            Self::Choice(text) | Self::Number(text) | Self::Curve(text) | Self::Text(text) => text,
        }
    }

    pub fn chooses(&self, option: &Choice) -> bool {
        matches!(self, Self::Choice(id) if *id == option.id)
    }

    pub fn number(&self) -> Option<f64> {
        let Self::Number(text) = self else { return None };
        text.parse().ok().filter(|number: &f64| number.abs() <= 1e300)
    }

    pub fn curve(&self) -> Option<Prior> {
        let Self::Curve(text) = self else { return None };
        Prior::parse(text).and_then(Prior::checked).ok()
    }
}

/// What a student answered to one form of one question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Response {
    /// The question's id.
    pub question: String,
    /// What the student saw. See `Asked::form`.
    #[serde(with = "postcard::fixint::le")]
    pub form: u32,
    pub first: Answer,
    /// The latest, where it differs.
    pub later: Option<Answer>,
}

impl Response {
    pub fn latest(&self) -> &Answer {
        self.later.as_ref().unwrap_or(&self.first)
    }

    pub fn is_answered(&self) -> bool {
        *self.latest() != Answer::Shown
    }

    fn is_to(&self, asked: Asked) -> bool {
        self.question == asked.question.id && self.form == asked.form
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The lesson's id.
    pub lesson: String,
    /// Random, to tell a repeat from two students who answered alike.
    #[serde(with = "postcard::fixint::le")]
    pub student: u32,
    /// It grows with every change, so that the newest of a student's codes is known.
    pub revision: u64,
    /// In homework, the student's ID.
    pub name: String,
    /// From every version of the lesson that the student has opened, the oldest first.
    pub responses: Vec<Response>,
}

impl Record {
    pub fn new(lesson: &Lesson, student: u32) -> Self {
        Self { lesson: lesson.id.clone(), student, revision: 0, name: String::new(), responses: Vec::new() }
    }

    /// What the student's own numbers follow from: their ID, or in practice their browser's number.
    pub fn variant(&self, lesson: &Lesson) -> String {
        if lesson.edition.is_homework() { super::normal_id(&self.name) } else { self.student.to_string() }
    }

    pub(super) fn tidy_name(name: &str) -> String {
        super::plain(&name.chars().take(MOST_IN_NAME).collect::<String>())
    }

    pub fn set_name(&mut self, name: &str) {
        self.name = Self::tidy_name(name);
        self.revision = self.revision.saturating_add(1);
    }

    /// The first answer is never replaced.
    pub fn add(&mut self, asked: Asked, answer: Answer) {
        match self.responses.iter_mut().find(|response| response.is_to(asked)) {
            Some(_) if answer == Answer::Shown => return,
            Some(response) if answer == response.first => response.later = None,
            Some(response) => response.later = Some(answer),
            None => {
                let question = asked.question.id.clone();
                self.responses.push(Response { question, form: asked.form, first: answer, later: None });
            }
        }
        self.revision = self.revision.saturating_add(1);
    }

    /// The response to the question as it stands.
    pub fn current(&self, asked: Asked) -> Option<&Response> {
        self.responses.iter().find(|response| response.is_to(asked))
    }

    /// The same, or failing that the last response to another form of it.
    pub fn response(&self, asked: Asked) -> Option<&Response> {
        self.current(asked).or_else(|| self.responses.iter().rfind(|response| response.question == asked.question.id))
    }

    pub fn answered(&self, lesson: &Lesson) -> usize {
        lesson.questions().filter(|&asked| self.response(asked).is_some_and(Response::is_answered)).count()
    }
}
