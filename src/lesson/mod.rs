//! A lesson: pages of prose, each with a figure and perhaps a question. It holds scenarios as text and knows no model.

mod charts;
mod class;
mod code;
mod formula;
mod gradebook;
mod grades;
mod homework;
mod identity;
mod intake;
mod link;
mod marking;
mod mistakes;
mod options;
mod parts;
pub mod prose;
mod question;
mod record;
mod released;
mod roster;
mod sample;
mod setup;
mod tallies;
mod target;
mod tex;
mod text;
mod trial;
mod variants;
mod varying;

pub use charts::{Shown, chart};
pub use class::{Answers, Class};
pub use code::Unusable;
pub use grades::{Grades, HandMarks, Verdict};
pub use homework::{Edition, normal_id};
pub use identity::{Id, fresh_id};
pub use link::{Address, HOMEWORK, SHIPPED, is_lesson};
pub use marking::{Solution, Solutions};
pub use mistakes::Mistake;
pub use options::Choice;
pub use question::{Kind, Question};
pub use record::{Answer, MOST_IN_NAME, Record, Response};
pub use released::Released;
pub use roster::{Entry, Filled, Roster};
pub use sample::made_up_codes;
pub use setup::Setup;
pub use target::{Amount, Measure, Target};
pub use varying::{Variant, Varying};

use crate::controls::Control;
use crate::scenario::Scenario;
use crate::text::write;

pub const MOST_PAGES: usize = 200;
const MOST_IN_LINE: usize = 300;
const MOST_IN_PROSE: usize = 10_000;
/// Of all the figures together, with shared values written out.
const MOST_IN_FIGURES: usize = 100_000_000;
/// Stands for every control that is a cell of a table.
pub const TABLE: &str = "table";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    /// What ties answers to it, however it is mended.
    pub id: String,
    /// What it was in format 1, if it began so.
    pub released: Option<Released>,
    pub title: String,
    /// What the library says of it.
    pub summary: String,
    /// What its last page says was learnt, a point on each line.
    pub learnt: String,
    pub edition: Edition,
    pub varying: Vec<Varying>,
    /// Only the marked edition has any.
    pub marks: HandMarks,
    pub pages: Vec<Page>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub heading: String,
    pub text: String,
    pub figure: Setup,
    /// The ids of the controls on offer. `prior` stands for `prior.alpha` too.
    pub controls: Vec<String>,
    pub question: Option<Question>,
    /// The question that the author switched off, to come back whole. It is no part of the lesson's text.
    pub set_aside: Option<Question>,
    /// Whether it is a further part of the question on the page before.
    pub is_part: bool,
    /// Keys of the figure whose values have varying numbers in them, as (key, value).
    pub uses: Vec<(String, String)>,
    pub own: OwnNumbers,
}

/// What a page has been filled in with. It is empty in the lesson as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnNumbers {
    values: varying::Values,
    /// Of those that the student sees.
    checksum: u32,
    fault: Option<String>,
}

/// A question in its place.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub page: usize,
    pub question: &'a Question,
    /// A checksum of its kind and the numbers that the student sees. It holds nothing of the right answer.
    pub form: u32,
}

impl Asked<'_> {
    /// Whether the student who gave `answer` saw what this question asks now.
    pub fn can_mark(&self, response: &Response, answer: &Answer) -> bool {
        response.form == self.form && self.question.takes(answer)
    }
}

fn plain(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

fn within(text: String, most: usize) -> Result<String, String> {
    match text.chars().nth(most) {
        Some(_) => Err(format!("This is longer than the limit of {} characters.", write::given(most as f64))),
        None => Ok(text),
    }
}

/// A title or a heading as it is stored.
pub fn one_line(text: &str) -> Result<String, String> {
    within(plain(text), MOST_IN_LINE)
}

/// A question's words or an option as it is stored.
pub fn one_paragraph(text: &str) -> Result<String, String> {
    within(plain(text), MOST_IN_PROSE)
}

/// Prose as it is stored.
pub fn paragraphs(text: &str) -> Result<String, String> {
    within(text.trim().lines().map(plain).collect::<Vec<_>>().join("\n").trim().to_owned(), MOST_IN_PROSE)
}

/// Whether `id` is `whole` or one of its parts.
pub fn belongs(id: &str, whole: &str) -> bool {
    id.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Page {
    pub fn offers(&self, control: &Control) -> bool {
        self.controls.iter().any(|chosen| belongs(&control.id, chosen) || (chosen == TABLE && control.columns > 0))
    }

    /// Gives one of the figure's keys a value that may have varying numbers in it. An empty one leaves it to the figure.
    pub fn set_use(&mut self, key: &str, value: &str) -> Result<(), String> {
        let value = one_paragraph(value)?;
        if value.contains('&') {
            return Err("Write one value, such as [[n]] or beta([[a]], 2).".into());
        } else if value.matches("[[").count() != varying::blanks(&value).count() {
            return Err(
                "Write a name in the brackets, as in [[n]]. A formula needs a name first, as in m = mean(y).".into()
            );
        }
        self.uses.retain(|(other, _)| other != key);
        if !value.is_empty() {
            self.uses.push((key.to_owned(), value));
        }
        Ok(())
    }

    /// The TeX that is shown as typed, wherever on the page it is.
    pub fn unset_formulas(&self) -> Vec<String> {
        let mut nodes = prose::blocks(&self.text);
        if let Some(question) = &self.question {
            nodes.extend(prose::line(&question.prompt));
            nodes.extend(question.choices().iter().flat_map(|option| prose::line(&option.text)));
            nodes.extend(prose::blocks(&question.feedback));
        }
        prose::unset_formulas(&nodes)
    }

    /// The author's figure, if there is one, or else why the page cannot be used.
    pub fn scenario(&self) -> Result<Option<Scenario>, String> {
        if let Some(fault) = &self.own.fault {
            return Err(fault.clone());
        }
        let scenario = self.figure.scenario()?;
        if let Some(question) = &self.question {
            question.check(scenario.as_ref())?;
        }
        Ok(scenario)
    }
}

impl Lesson {
    pub fn name(&self) -> &str {
        if self.title.is_empty() { "Untitled lesson" } else { &self.title }
    }

    pub fn heading(&self, index: usize) -> String {
        match self.pages.get(index) {
            Some(page) if !page.heading.is_empty() => page.heading.clone(),
            _ => format!("Page {}", self.label(index)),
        }
    }

    /// "3. The mean".
    pub fn numbered_heading(&self, index: usize) -> String {
        format!("{}. {}", self.label(index), self.heading(index))
    }

    pub fn question_on(&self, index: usize) -> Option<Asked<'_>> {
        let page = self.pages.get(index)?;
        let question = page.question.as_ref()?;
        let numbers = page.figure.checksum().wrapping_add(page.own.checksum);
        Some(Asked { page: index, question, form: numbers.wrapping_add(question.kind as u32) })
    }

    pub fn questions(&self) -> impl Iterator<Item = Asked<'_>> {
        (0..self.pages.len()).filter_map(|index| self.question_on(index))
    }

    pub fn has_question(&self, id: &str) -> bool {
        self.questions().any(|asked| asked.question.id == id)
    }

    /// Makes it another lesson, which takes none of the answers that this one was given.
    pub fn set_apart(&mut self, seed: u32) {
        self.id = fresh_id(Id::Lesson, seed, |id| id == self.id);
        self.released = None;
    }

    pub fn check_size(&self) -> Result<(), String> {
        if self.pages.len() > MOST_PAGES {
            Err(format!("A lesson has at most {MOST_PAGES} pages."))
        } else if self.pages.iter().map(|page| page.figure.size() as u64).sum::<u64>() > MOST_IN_FIGURES as u64 {
            Err("The figures of a lesson hold at most 100 MB between them, counting shared data on each page.".into())
        } else {
            Ok(())
        }
    }

    /// The first page that is not ready to be sent, and why.
    pub fn first_fault(&self) -> Option<(usize, String)> {
        let fault_of =
            |page: &Page| page.scenario().err().or_else(|| page.question.as_ref()?.check_options_have_words().err());
        self.pages.iter().enumerate().find_map(|(index, page)| Some((index, fault_of(page)?)))
    }
}
