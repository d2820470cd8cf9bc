//! What a separator means for a class's data: the comma of 4,5 and the space of "Group 1" part nothing.

use super::Source;
use super::column::is_number;
use crate::text::values;
use crate::text::write::quoted;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Separator {
    Comma,
    Semicolon,
    Tab,
    Bar,
    /// Any run of them.
    Spaces,
    /// Each line is one cell.
    None,
}

fn is_value(word: &str) -> bool {
    is_number(word) || values::is_missing(word) || values::binary(word, false).is_some()
}

fn holds_several_numbers(cell: &str) -> bool {
    !is_number(cell.trim())
        && cell.split_whitespace().filter(|word| is_number(word)).count() > 1
        && cell.split_whitespace().all(is_value)
}

/// Whether the text is a run of values with no rows and columns to speak of: on one line, or wrapped unevenly.
pub fn is_list(source: &Source) -> bool {
    let lines: Vec<&str> = source.text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(300).collect();
    let words = |line: &'_ str| line.split([' ', ',', ';']).filter(|word| !word.is_empty()).take(1000).count();
    let is_plain = |line: &&str| !line.contains(['\t', '"']) && line.split([' ', ',', ';']).take(1000).all(is_value);
    let is_tosses =
        source.text.chars().all(|c| "HTht \r\n".contains(c)) && lines.iter().any(|line| line.trim().len() > 1);
    // An empty cell leaves its separator behind, so a table's lines have as many of those even then.
    let is_uneven = || {
        let gaps = |line: &'_ str| line.matches([',', ';']).count();
        lines.iter().any(|line| words(line) != words(lines[0]) && (gaps(line) != gaps(lines[0]) || gaps(line) == 0))
            && !lines.iter().all(|line| is_number(line.trim()))
            && !lines.iter().all(|line| line.contains(';'))
    };
    !source.is_workbook
        && (lines.len() == 1
            || source.text.trim_start().starts_with("[1] ")
            || is_tosses
            || (lines.iter().all(is_plain) && is_uneven()))
}

impl Separator {
    /// As (separator, its character, its name).
    pub const ALL: [(Self, u8, &str); 6] = [
        (Self::Comma, b',', "Commas"),
        (Self::Semicolon, b';', "Semicolons"),
        (Self::Tab, b'\t', "Tabs"),
        (Self::Bar, b'|', "Bars"),
        (Self::Spaces, b' ', "Spaces"),
        // No file has the unit separator between its cells.
        (Self::None, 0x1f, "Nothing"),
    ];

    pub(super) fn byte(self) -> u8 {
        Self::ALL[self as usize].1
    }

    /// Also gives any doubt. `wants_counts` says that the model takes no decimals.
    pub(super) fn of(source: &Source, wants_counts: bool) -> (Self, Option<String>) {
        if source.is_workbook {
            return (Self::Tab, None);
        }
        let lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "));
        let lines: Vec<&str> = lines.take(300).map(|line| line.trim_start_matches('\u{feff}')).collect();
        // Titles come first and notes last, so the middle is the surest guide.
        let body = &lines[lines.len() / 3..];
        let mostly = |test: &dyn Fn(&str) -> bool| 2 * body.iter().filter(|line| test(line)).count() > body.len();
        let words = |line: &str| line.split([' ', '\t']).filter(|word| !word.is_empty()).count();
        let has_number = |line: &str| line.split([' ', '\t']).any(is_number) || line.split(',').any(is_number);
        let first = lines.iter().position(|line| has_number(line) && !line.contains(char::is_alphabetic));
        let first = first.filter(|_| mostly(&|line| !line.contains(char::is_alphabetic)));
        let first = first.or_else(|| lines.iter().position(|line| has_number(line))).unwrap_or(1);
        let header = first.checked_sub(1).and_then(|index| lines.get(index));
        let example = || quoted(body.first().unwrap_or(&""));
        let width = body.get(body.len() / 2).map_or(0, |line| words(line));
        let is_headed = header.is_some_and(|header| words(header) == width);
        let is_spaced = || {
            let is_quoted = mostly(&|line| line.starts_with('"') && line.contains("\" "));
            let first_word = |line: &'_ str| line.split(' ').next().map(str::to_owned);
            let is_label = mostly(&|line| {
                first_word(line) == first_word(body[0]) && !first_word(line).is_some_and(|it| is_value(&it))
            });
            let is_one_number =
                mostly(&is_number) && !(is_headed && mostly(&|line| line.split_whitespace().all(is_number)));
            let is_named = header.is_none_or(|header| words(header) + 1 >= width);
            is_quoted
                || (width > 1
                    && mostly(&|line| line.split([' ', '\t']).any(is_number))
                    && !is_one_number
                    && is_named
                    && (is_headed || !is_label))
        };
        let found = Self::ALL.iter().find(|it| Some(char::from(it.1)) == source.separator).map(|it| it.0);
        // One that only a title or a note has is no separator.
        match found.filter(|found| {
            body.len() < 3
                || 2 * lines.iter().filter(|line| line.contains(char::from(found.byte()))).count() >= body.len()
        }) {
            Some(Self::Comma) if header.is_some_and(|header| header.contains(',')) => (Self::Comma, None),
            Some(Self::Comma) if mostly(&|line| is_number(line) || values::is_missing(line)) => {
                let is_sure = header.is_some() || body.iter().any(|line| !line.contains(','));
                let doubt = format!("{} could be one number, or two columns. Check the separator.", example());
                (if is_sure || !wants_counts { Self::None } else { Self::Comma }, (!is_sure).then_some(doubt))
            }
            Some(Self::Comma)
                if is_spaced() && mostly(&|line| line.split(' ').all(|it| !it.contains(',') || is_number(it))) =>
            {
                let doubt =
                    format!("{} could be parted at its comma or at its spaces. Check the separator.", example());
                if header.is_some() { (Self::Spaces, None) } else { (Self::Comma, Some(doubt)) }
            }
            Some(Self::Tab) if is_headed && mostly(&|line| line.split('\t').any(holds_several_numbers)) => {
                (Self::Spaces, None)
            }
            Some(found) => (found, None),
            None if is_spaced() => (Self::Spaces, None),
            None if header.is_none() && mostly(&|line| words(line) > 1 && line.split(' ').all(is_number)) => (
                Self::None,
                Some(format!("{} could be one number, or several columns. Check the separator.", example())),
            ),
            None => (Self::None, None),
        }
    }
}
