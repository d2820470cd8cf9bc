//! The observations as the things that they are: coins, people or sweets.

use super::Role;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Glyph {
    Disc,
    Coin,
    Person,
    Sweet,
}

const COINS: &str = "toss flip coin";
const SWEETS: &str = "sweet candy toffee";
const PEOPLE: &str = "person patient adult child baby birth student pupil voter man woman customer visitor player \
    participant respondent subject volunteer";

impl Glyph {
    /// By the last word of the author's noun, in the singular.
    pub fn of_noun(noun: &str) -> Self {
        let word = noun.rsplit(' ').next().unwrap_or("").to_lowercase();
        let is_among = |words: &str| words.split(' ').any(|known| known == word);
        if is_among(COINS) {
            Self::Coin
        } else if is_among(SWEETS) {
            Self::Sweet
        } else if is_among(PEOPLE) {
            Self::Person
        } else {
            Self::Disc
        }
    }
}

/// How one kind of outcome looks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Look {
    pub role: Role,
    pub is_pale: bool,
    /// What is stamped on a coin.
    pub letter: char,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Things {
    pub glyph: Glyph,
    /// Of each thing in turn.
    pub looks: Vec<Look>,
}
