//! A lesson: pages of prose, each with a figure and perhaps a question. It holds scenarios as text and knows no model.

mod charts;
mod class;
mod code;
mod link;
mod marking;
pub mod prose;
mod question;
mod setup;
mod text;

pub use charts::{Shown, chart};
pub use class::Class;
pub use code::{Answer, Attempts, MOST_IN_NAME, Record};
pub use link::{Address, SHIPPED, is_lesson};
pub use marking::{Solution, Solutions};
pub use question::{Kind, Question, Target};
pub use setup::Setup;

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
    pub title: String,
    /// What the library says of it.
    pub summary: String,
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

/// A heading or a prompt as it is stored.
pub fn one_line(text: &str) -> Result<String, String> {
    within(plain(text), MOST_IN_LINE)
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

    /// The author's figure, if there is one, or else why the page cannot be used.
    pub fn scenario(&self) -> Result<Option<Scenario>, String> {
        let scenario = self.figure.scenario()?;
        self.question.iter().try_for_each(|question| question.check(scenario.as_ref()))?;
        Ok(scenario)
    }
}

impl Lesson {
    pub fn name(&self) -> &str {
        if self.title.is_empty() { "Untitled lesson" } else { &self.title }
    }

    pub fn heading(&self, index: usize) -> String {
        let own = self.pages.get(index).map(|page| page.heading.clone()).filter(|it| !it.is_empty());
        own.unwrap_or_else(|| format!("Page {}", index + 1))
    }

    /// With the index of each one's page.
    pub fn questions(&self) -> impl Iterator<Item = (usize, &Question)> {
        self.pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.question.as_ref()?)))
    }

    /// Ties a code to its lesson. It covers only what gives an answer its meaning, so that mending the words or the
    /// marking keeps codes valid.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = code::CRC.digest();
        let mut add = |text: &str| [text.as_bytes(), b"\n"].into_iter().for_each(|bytes| hasher.update(bytes));
        add(&self.title);
        for (index, question) in self.questions() {
            [question.kind.name(), &self.pages[index].figure.text()].into_iter().for_each(&mut add);
            question.choices().iter().for_each(|option| add(&option.0));
        }
        hasher.finalize()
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

    /// The first page that a reader could not use, and why.
    pub fn first_fault(&self) -> Option<(usize, String)> {
        self.pages.iter().enumerate().find_map(|(index, page)| Some((index, page.scenario().err()?)))
    }
}
