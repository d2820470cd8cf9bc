//! What differs between R and Python, and the ways of writing values that both read.

use crate::model::literal;

/// R's console cuts a line that is pasted into it at 4096 characters.
const NUMBERS_ON_A_LINE: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    R,
    Python,
}

impl Language {
    pub fn either<T>(self, r: T, python: T) -> T {
        match self {
            Self::R => r,
            Self::Python => python,
        }
    }

    /// One line, with its end.
    pub fn assignment(self, name: &str, value: &str) -> String {
        format!("{name} {} {value}\n", self.either("<-", "="))
    }

    /// R counts from 1, and Python from 0.
    pub fn index(self, place: usize) -> usize {
        place + self.either(1, 0)
    }
}

/// A vector, of values that are code already.
pub fn vector(values: impl IntoIterator<Item = String>) -> String {
    let values: Vec<String> = values.into_iter().collect();
    let lines: Vec<String> = values.chunks(NUMBERS_ON_A_LINE).map(|line| line.join(", ")).collect();
    format!("c({})", lines.join(",\n  "))
}

pub fn numbers(values: impl IntoIterator<Item = f64>) -> String {
    vector(values.into_iter().map(|value| if value.is_nan() { "NA".into() } else { format!("{value:?}") }))
}

/// A number that stands for infinity where it must.
pub fn finite(value: f64) -> String {
    literal(value.clamp(-1e300, 1e300))
}

/// A string, as both languages read it.
pub fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '"' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
