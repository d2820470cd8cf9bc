//! One student's answers, and the code that carries them: `BL1-`, then base32 of the record and its CRC-32.
//!
//! The record is in postcard's stable format, so the order of these fields and variants is part of format 1.

use super::Lesson;
use crate::prior::Prior;
use miniz_oxide::{deflate, inflate};
use serde::{Deserialize, Serialize};

const PREFIX: &str = "BL1-";
/// Crockford's: it survives a change of case, and has no sign that a chat would take for formatting.
const DIGITS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// zlib's.
pub(super) static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
const MOST_BYTES: usize = 200_000;
pub const MOST_IN_NAME: usize = 80;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// The figure was revealed in Present.
    Shown,
    Choice(u8),
    /// In decimals, which are shorter than a double for what people type.
    Number(String),
    /// A guess or a prior, as in a link.
    Curve(String),
}

impl Answer {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(text) = self { text.parse().ok().filter(|it: &f64| it.abs() <= 1e300) } else { None }
    }

    pub fn curve(&self) -> Option<Prior> {
        if let Self::Curve(text) = self { Prior::parse(text).and_then(Prior::checked).ok() } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attempts {
    pub first: Answer,
    /// The latest, where it differs.
    pub later: Option<Answer>,
}

impl Attempts {
    pub fn latest(&self) -> &Answer {
        self.later.as_ref().unwrap_or(&self.first)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The lesson's fingerprint.
    #[serde(with = "postcard::fixint::le")]
    pub lesson: u32,
    /// Random, to tell a repeat from two students who answered alike.
    #[serde(with = "postcard::fixint::le")]
    pub student: u32,
    pub name: String,
    /// One for each question, so that pages without one can come and go.
    pub answers: Vec<Option<Attempts>>,
}

/// Regroups bits, the highest first. Zeros fill up the last group.
fn regrouped(groups: &[u8], from: usize, to: usize, count: usize) -> Vec<u8> {
    let bit = |at: usize| groups.get(at / from).map_or(0, |group| group >> (from - 1 - at % from) & 1);
    (0..count).map(|index| (0..to).fold(0, |group, place| group << 1 | bit(index * to + place))).collect()
}

fn digit(letter: u8) -> Option<u8> {
    let letter = match letter.to_ascii_uppercase() {
        b'O' => b'0',
        b'I' | b'L' => b'1',
        other => other,
    };
    DIGITS.iter().position(|&it| it == letter).map(|it| it as u8)
}

impl Record {
    pub fn new(lesson: &Lesson, student: u32) -> Self {
        Self {
            lesson: lesson.fingerprint(),
            student,
            name: String::new(),
            answers: lesson.questions().map(|_| None).collect(),
        }
    }

    pub fn set_name(&mut self, name: &str) {
        self.name = super::plain(&name.chars().take(MOST_IN_NAME).collect::<String>());
    }

    /// The first answer is never replaced.
    pub fn add(&mut self, question: usize, answer: Answer) {
        match self.answers.get_mut(question) {
            Some(Some(_)) if answer == Answer::Shown => {}
            Some(Some(attempts)) => attempts.later = Some(answer).filter(|it| *it != attempts.first),
            Some(none) => *none = Some(Attempts { first: answer, later: None }),
            None => {}
        }
    }

    pub fn answered(&self) -> usize {
        self.answers.iter().flatten().filter(|it| *it.latest() != Answer::Shown).count()
    }

    /// Whether every answer is of the kind that its question takes.
    pub fn fits(&self, lesson: &Lesson) -> bool {
        let mut pairs = lesson.questions().zip(&self.answers);
        self.answers.len() == lesson.questions().count()
            && pairs
                .all(|((_, question), it)| it.iter().all(|it| question.takes(&it.first) && question.takes(it.latest())))
    }

    /// The first byte says whether the record is deflated, which pays only for sketches.
    pub fn code(&self) -> String {
        let plain = postcard::to_allocvec(self).unwrap_or_default();
        let deflated = deflate::compress_to_vec(&plain, 6);
        let mut bytes = if deflated.len() < plain.len() { [vec![1], deflated] } else { [vec![0], plain] }.concat();
        bytes.extend(CRC.checksum(&bytes).to_le_bytes());
        let digits = regrouped(&bytes, 8, 5, (8 * bytes.len()).div_ceil(5));
        PREFIX.chars().chain(digits.into_iter().map(|it| char::from(DIGITS[usize::from(it)]))).collect()
    }

    /// The error completes "The code…".
    pub fn decode(code: &str) -> Result<Self, &'static str> {
        let (_, body) = (code.split_at_checked(PREFIX.len()).filter(|parts| parts.0.eq_ignore_ascii_case(PREFIX)))
            .ok_or("is in a format that this version does not read")?;
        let read = || {
            let digits: Vec<u8> = body.bytes().take(2 * MOST_BYTES).map(digit).collect::<Option<_>>()?;
            let bytes = regrouped(&digits, 5, 8, 5 * digits.len() / 8);
            let (bytes, _) =
                bytes.split_last_chunk().filter(|(bytes, sum)| CRC.checksum(bytes).to_le_bytes() == **sum)?;
            let mut record: Self = match bytes.split_first()? {
                (0, plain) => postcard::from_bytes(plain).ok()?,
                (1, deflated) => {
                    postcard::from_bytes(&inflate::decompress_to_vec_with_limit(deflated, MOST_BYTES).ok()?).ok()?
                }
                _ => return None,
            };
            record.set_name(&record.name.clone());
            Some(record)
        };
        read().ok_or("is damaged or cut short")
    }
}

/// Where the next thing that looks like a code of any version lies.
pub(super) fn find(text: &str) -> Option<std::ops::Range<usize>> {
    let is_prefix = |it: &[u8]| it[..2].eq_ignore_ascii_case(b"BL") && it[2].is_ascii_digit() && it[3] == b'-';
    let start = text.as_bytes().windows(PREFIX.len()).position(is_prefix)?;
    let body = &text.as_bytes()[start + PREFIX.len()..];
    let length = body.iter().take_while(|it| it.is_ascii_alphanumeric()).count();
    // Two codes pasted with nothing between them.
    let is_joined = length >= 3 && body.get(length - 3..length + 1).is_some_and(is_prefix);
    Some(start..start + PREFIX.len() + length - if is_joined { 3 } else { 0 })
}
