//! Lessons of format 1 and their `BL1-` codes, in which nothing had an id.
//!
//! Such a code names its lesson by a fingerprint of the text, and its questions and options by their places. So a
//! lesson of format 1 takes ids that spell those places, and carries its fingerprint through every mend.

use super::code::CRC;
use super::{Answer, Lesson, MOST_PAGES, Record, Response, Unusable};
use serde::Deserialize;

/// Figures with no version were read as this one.
const LINK_VERSION: &str = "2";

/// A lesson as it last stood in format 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Released {
    pub fingerprint: u32,
    /// The `Asked::form` of each question.
    forms: Vec<u32>,
}

impl Released {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let words = text.split_whitespace().take(MOST_PAGES + 1);
        let numbers: Option<Vec<u32>> = words.map(|word| u32::from_str_radix(word, 16).ok()).collect();
        match numbers.as_deref() {
            Some([fingerprint, forms @ ..]) => Ok(Self { fingerprint: *fingerprint, forms: forms.to_vec() }),
            _ => Err("The editor wrote this line for older codes, and it has been changed. Put it back.".into()),
        }
    }

    pub(super) fn text(&self) -> String {
        let numbers = [&self.fingerprint].into_iter().chain(&self.forms);
        numbers.map(|number| format!("{number:08x}")).collect::<Vec<_>>().join(" ")
    }

    /// Whether `id` is that of a lesson of format 1 with this fingerprint, however its questions are worded.
    pub(super) fn covers(&self, id: &str) -> bool {
        id.starts_with(&format!("{:08x}-", self.fingerprint))
    }
}

pub(super) fn question_id(place: usize) -> String {
    format!("q{}", place + 1)
}

pub(super) fn option_id(place: usize) -> String {
    ('a'..='z').nth(place).map_or_else(|| format!("option-{place}"), String::from)
}

fn checksum_of_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut digest = CRC.digest();
    for line in lines {
        digest.update(line.as_bytes());
        digest.update(b"\n");
    }
    digest.finalize()
}

fn fingerprint(lesson: &Lesson) -> u32 {
    let mut lines = vec![lesson.title.clone()];
    for asked in lesson.questions() {
        lines.push(asked.question.kind.name().into());
        lines.push(lesson.pages[asked.page].figure.text());
        lines.extend(asked.question.choices().iter().map(|option| option.text.clone()));
    }
    checksum_of_lines(lines.iter().map(String::as_str))
}

/// Format 1 raised the whole number in `$x^10$`, where TeX would raise only the 1.
fn with_numbers_grouped(prose: &str) -> String {
    let mut grouped = String::new();
    let mut is_in_formula = false;
    let mut rest = prose;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        // $$ opens or closes one formula, and \$ is a dollar sign.
        is_in_formula ^= character == '$' && !grouped.ends_with(['$', '\\']);
        grouped.push(character);
        if is_in_formula && matches!(character, '^' | '_') {
            let end = rest.find(|next: char| !next.is_ascii_digit() && next != '.').unwrap_or(rest.len());
            let number = rest[..end].trim_end_matches('.');
            if number.len() > 1 {
                grouped += &format!("{{{number}}}");
                rest = &rest[number.len()..];
            }
        }
    }
    grouped
}

/// Completes a lesson that was read from format 1.
pub(super) fn upgraded(mut lesson: Lesson) -> Result<Lesson, String> {
    let fingerprint = fingerprint(&lesson);
    // Two lessons may differ in nothing but what they ask.
    let prompts = checksum_of_lines(lesson.questions().map(|asked| asked.question.prompt.as_str()));
    lesson.id = format!("{fingerprint:08x}-{:04x}", prompts & 0xffff);
    for page in &mut lesson.pages {
        page.figure = page.figure.or_version(LINK_VERSION)?;
        let mut texts = vec![&mut page.text];
        if let Some(question) = &mut page.question {
            texts.extend([&mut question.prompt, &mut question.feedback]);
            texts.extend(question.options.iter_mut().map(|option| &mut option.text));
        }
        for text in texts {
            *text = with_numbers_grouped(text);
        }
    }
    lesson.released = Some(Released { fingerprint, forms: lesson.questions().map(|asked| asked.form).collect() });
    Ok(lesson)
}

#[derive(Deserialize)]
enum OldAnswer {
    Shown,
    Choice(u8),
    Number(String),
    Curve(String),
}

#[derive(Deserialize)]
struct OldAttempts {
    first: OldAnswer,
    later: Option<OldAnswer>,
}

#[derive(Deserialize)]
struct OldRecord {
    #[serde(with = "postcard::fixint::le")]
    fingerprint: u32,
    #[serde(with = "postcard::fixint::le")]
    student: u32,
    name: String,
    /// One for each question.
    answers: Vec<Option<OldAttempts>>,
}

impl From<OldAnswer> for Answer {
    fn from(old: OldAnswer) -> Self {
        match old {
            OldAnswer::Shown => Self::Shown,
            OldAnswer::Choice(place) => Self::Choice(option_id(place.into())),
            OldAnswer::Number(text) => Self::Number(text),
            OldAnswer::Curve(text) => Self::Curve(text),
        }
    }
}

/// The record in the bytes of a `BL1-` code.
pub(super) fn record(bytes: &[u8], lesson: &Lesson) -> Result<Record, Unusable> {
    let old: OldRecord = postcard::from_bytes(bytes).map_err(|_| Unusable::Damaged)?;
    let released = lesson.released.as_ref().ok_or(Unusable::OtherLesson)?;
    if old.fingerprint != released.fingerprint || old.answers.len() != released.forms.len() {
        return Err(Unusable::OtherLesson);
    }
    let mut record = Record { name: old.name, ..Record::new(lesson, old.student) };
    for (place, attempts) in old.answers.into_iter().enumerate() {
        if let Some(OldAttempts { first, later }) = attempts {
            record.responses.push(Response {
                question: question_id(place),
                form: released.forms[place],
                first: first.into(),
                later: later.map(Answer::from),
            });
        }
    }
    Ok(record)
}
