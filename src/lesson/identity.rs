//! The ids of lessons, questions and options. Answers name these, and never a place or any words.

use super::code::{CRC, DIGITS};

const MOST_IN_ID: usize = 40;

/// What an id is for.
#[derive(Clone, Copy)]
pub enum Id {
    Lesson,
    Question,
    /// Long enough that chance does not bring back the id of one that was removed on another day.
    Option,
}

pub(super) fn is_id(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    (1..=MOST_IN_ID).contains(&text.len()) && text.chars().all(is_allowed)
}

/// It is random rather than the next in line, so that it does not inherit the answers of something that was removed.
pub fn fresh_id(purpose: Id, seed: u32, is_taken: impl Fn(&str) -> bool) -> String {
    let length = match purpose {
        Id::Lesson => 7,
        Id::Question => 3,
        Id::Option => 6,
    };
    let candidate = |attempt: u32| -> String {
        let bits = CRC.checksum(&seed.wrapping_add(attempt).to_le_bytes());
        let digit = |place: u32| DIGITS[(bits >> (5 * place)) as usize % DIGITS.len()];
        (0..length).map(|place| char::from(digit(place).to_ascii_lowercase())).collect()
    };
    (0..10_000).map(candidate).find(|id| !is_taken(id)).unwrap_or_default()
}
