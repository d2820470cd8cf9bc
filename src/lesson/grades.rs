//! What each of a student's answers earns.

use super::varying::{self, Variant};
use super::{Answer, Asked, Kind, Lesson, Record, Response, Solution, Solutions};
use crate::text::{read, write};
use std::collections::BTreeMap;

static CRC: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_XZ);

/// The instructor's own marks, each as a share of its question's points. They go by a checksum of the question, the
/// student and the answer, so they hold no name, and never pass to another answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HandMarks(BTreeMap<u64, f64>);

impl HandMarks {
    pub fn get(&self, key: u64) -> Option<f64> {
        self.0.get(&key).copied()
    }

    /// From "checksum share", with the first in hexadecimal.
    pub fn add(&mut self, line: &str) -> Result<(), String> {
        let parse = |(key, share): (&str, &str)| Some((u64::from_str_radix(key, 16).ok()?, read::plain(share).ok()?));
        let mark = line.split_once(' ').and_then(parse).filter(|(_, share)| (0.0..=1.0).contains(share));
        self.0.extend([mark.ok_or("The class view wrote this mark, and it has been changed.")?]);
        Ok(())
    }

    pub fn lines(&self) -> Vec<String> {
        self.0.iter().map(|(key, &share)| format!("{key:x} {}", write::exact(share))).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The answer was revealed in Present, and none was given.
    Unanswered,
    Right,
    /// With the name of the mistake, where it is a known one.
    Wrong(Option<String>),
    /// The area that a guess shares with the posterior.
    Overlap(f64),
    /// To a poll or a prior, any answer is as good as another.
    Given,
    /// Free text, or an answer for which the core has no solution. With its key among the `HandMarks`.
    ByHand(u64),
    /// The student saw another form of the question. This too can be marked by hand.
    Outdated(u64),
}

impl Verdict {
    fn of(
        own: &Lesson,
        solutions: &Solutions,
        asked: Asked,
        record: &Record,
        response: &Response,
        answer: &Answer,
    ) -> Self {
        let question = asked.question;
        let key = || CRC.checksum(format!("{}\n{}\n{}", question.id, record.variant(own), answer.text()).as_bytes());
        if *answer == Answer::Shown {
            return Self::Unanswered;
        } else if !asked.can_mark(response, answer) {
            return Self::Outdated(key());
        }
        let solution = solutions.of(own, asked.page);
        match (solution.is_right(question, answer), &solution) {
            (Some(true), _) => Self::Right,
            (Some(false), _) => Self::Wrong(solution.mistake(question, answer).map(|mistake| mistake.formula)),
            (_, Solution::Posterior(..)) => {
                solution.score(question, answer).map_or_else(|| Self::ByHand(key()), Self::Overlap)
            }
            (_, Solution::Failed(_)) => Self::ByHand(key()),
            _ if question.kind == Kind::Text => Self::ByHand(key()),
            _ => Self::Given,
        }
    }

    pub fn hand_key(&self) -> Option<u64> {
        if let Self::ByHand(key) | Self::Outdated(key) = self { Some(*key) } else { None }
    }

    /// The share of the question's points. `None` while it waits for the instructor.
    pub fn share(&self, marks: &HandMarks) -> Option<f64> {
        match *self {
            Self::Unanswered | Self::Wrong(_) => Some(0.0),
            Self::Right | Self::Given => Some(1.0),
            Self::Overlap(share) => Some(share),
            Self::ByHand(key) | Self::Outdated(key) => marks.get(key),
        }
    }
}

/// Of a student's response to one question.
#[derive(Clone, Debug)]
pub struct Grade {
    /// Its place in the record.
    pub response: usize,
    pub first: Verdict,
    pub latest: Verdict,
    /// The student's own numbers in words, for an answer that is marked by hand.
    pub numbers: String,
}

/// By page. There is none where the student gave no response.
#[derive(Clone, Debug, Default)]
pub struct Grades(pub BTreeMap<usize, Grade>);

impl Lesson {
    /// Feedback gives the answer away, so in practice the first try counts. Homework has none, and the last does.
    pub fn counts_latest(&self, asked: Asked) -> bool {
        self.edition.is_homework() || asked.question.kind == Kind::Text
    }

    pub fn points(&self) -> f64 {
        self.questions().map(|asked| asked.question.worth()).sum()
    }
}

impl Grades {
    /// `lesson` is as the author wrote it.
    pub fn of(record: &Record, lesson: &Lesson, solutions: &Solutions) -> Self {
        let variant = lesson.varies().then(|| lesson.variant(Variant::Student(&record.variant(lesson))));
        let own = variant.as_ref().unwrap_or(lesson);
        let grade = |asked: Asked| {
            let response = record.response(asked)?;
            let verdict = |answer| Verdict::of(own, solutions, asked, record, response, answer);
            let first = verdict(&response.first);
            let latest = response.later.as_ref().map_or(first.clone(), verdict);
            let numbers = match latest {
                Verdict::Outdated(_) => {
                    "This was answered before the question changed. Your earlier copy has its numbers.".into()
                }
                Verdict::ByHand(_) => varying::in_words(&own.pages[asked.page].own.values),
                _ => String::new(),
            };
            let response = record.responses.iter().position(|other| other == response)?;
            Some((asked.page, Grade { response, first, latest, numbers }))
        };
        Self(own.questions().filter_map(grade).collect())
    }

    /// The one that earns the points.
    pub fn counted(&self, lesson: &Lesson, asked: Asked) -> &Verdict {
        match self.0.get(&asked.page) {
            Some(grade) if lesson.counts_latest(asked) => &grade.latest,
            Some(grade) => &grade.first,
            None => &Verdict::Unanswered,
        }
    }

    /// To a hundredth. `None` while the answer waits for the instructor.
    pub fn points(&self, lesson: &Lesson, asked: Asked, marks: &HandMarks) -> Option<f64> {
        let worth = asked.question.worth();
        let share = if worth == 0.0 { 0.0 } else { self.counted(lesson, asked).share(marks)? };
        Some(write::round_to(worth * share, 0.01))
    }

    pub fn total(&self, lesson: &Lesson, marks: &HandMarks) -> Option<f64> {
        lesson.questions().map(|asked| self.points(lesson, asked, marks)).sum::<Option<f64>>().map(write::tidy)
    }
}
