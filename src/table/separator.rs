//! What a separator means for a class's data: the comma of 4,5 and the space of "Group 1" part nothing.

use super::Source;
use super::column::is_number;
use crate::text::values;
use crate::text::write::quoted;
use serde::{Deserialize, Serialize};

/// Lines enough to judge a text by.
const MOST_LINES: usize = 300;
/// The same for the words of one line.
const MOST_WORDS: usize = 1000;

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

/// Whether lines differ in their number of values, as those of a table do not.
fn is_uneven(lines: &[&str]) -> bool {
    let words = |line: &str| line.split([' ', ',', ';']).filter(|word| !word.is_empty()).take(MOST_WORDS).count();
    // An empty cell leaves its separator behind, so a table's lines have as many of those even then.
    let gaps = |line: &str| line.matches([',', ';']).count();
    lines.iter().any(|line| words(line) != words(lines[0]) && (gaps(line) != gaps(lines[0]) || gaps(line) == 0))
        && !lines.iter().all(|line| is_number(line.trim()))
        && !lines.iter().all(|line| line.contains(';'))
}

/// Whether the text is a run of values with no rows and columns to speak of: on one line, or wrapped unevenly.
pub fn is_list(source: &Source) -> bool {
    if source.is_workbook {
        return false;
    }
    let text = &source.text;
    let lines: Vec<&str> = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(MOST_LINES).collect();
    let is_printed_by_r = text.trim_start().starts_with("[1] ");
    let is_tosses = text.chars().all(|c| "HTht \r\n".contains(c)) && lines.iter().any(|line| line.trim().len() > 1);
    let has_only_values =
        |line: &&str| !line.contains(['\t', '"']) && line.split([' ', ',', ';']).take(MOST_WORDS).all(is_value);
    lines.len() == 1 || is_printed_by_r || is_tosses || (lines.iter().all(has_only_values) && is_uneven(&lines))
}

fn count_words(line: &str) -> usize {
    line.split([' ', '\t']).filter(|word| !word.is_empty()).count()
}

fn first_word(line: &str) -> &str {
    line.split(' ').next().unwrap_or(line)
}

fn has_number(line: &str) -> bool {
    line.split([' ', '\t']).any(is_number) || line.split(',').any(is_number)
}

fn has_no_letters(line: &str) -> bool {
    !line.contains(char::is_alphabetic)
}

/// The first lines of a text, from which its separator is guessed.
struct Excerpt<'a> {
    /// Without blank lines and comments.
    lines: Vec<&'a str>,
    /// The line above the first that looks like data.
    header: Option<&'a str>,
}

impl<'a> Excerpt<'a> {
    fn new(text: &'a str) -> Self {
        let written = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "));
        let lines = written.take(MOST_LINES).map(|line| line.trim_start_matches('\u{feff}')).collect();
        let mut excerpt = Self { lines, header: None };
        let first_data = excerpt.first_data().unwrap_or(1);
        excerpt.header = first_data.checked_sub(1).and_then(|above| excerpt.lines.get(above).copied());
        excerpt
    }

    /// Titles come first, so the later lines are the surest guide.
    fn body(&self) -> &[&'a str] {
        &self.lines[self.lines.len() / 3..]
    }

    /// Whether more than half of the body's lines pass a test.
    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        2 * self.body().iter().filter(|line| test(line)).count() > self.body().len()
    }

    /// The first line with a number. Where most lines have no letters, one such is preferred.
    fn first_data(&self) -> Option<usize> {
        if self.mostly(has_no_letters)
            && let Some(first) = self.lines.iter().position(|line| has_number(line) && has_no_letters(line))
        {
            return Some(first);
        }
        self.lines.iter().position(|line| has_number(line))
    }

    /// A line to quote in a doubt.
    fn example(&self) -> String {
        quoted(self.body().first().unwrap_or(&""))
    }

    /// The number of words in the body's middle line.
    fn width(&self) -> usize {
        self.body().get(self.body().len() / 2).map_or(0, |line| count_words(line))
    }

    fn has_heading_for_each_word(&self) -> bool {
        self.header.is_some_and(|header| count_words(header) == self.width())
    }

    /// Whether spaces part the cells.
    fn is_spaced(&self) -> bool {
        if self.mostly(|line| line.starts_with('"') && line.contains("\" ")) {
            return true;
        }
        let is_headed = self.has_heading_for_each_word();
        let has_numbers = self.mostly(|line| line.split([' ', '\t']).any(is_number));
        // Such as "Group 1" and "Group 2".
        let is_label =
            self.mostly(|line| first_word(line) == first_word(self.body()[0]) && !is_value(first_word(line)));
        // Such as "1 250", unless the header has a name for each part.
        let is_one_number =
            self.mostly(is_number) && !(is_headed && self.mostly(|line| line.split_whitespace().all(is_number)));
        let is_header_wide_enough = self.header.is_none_or(|header| count_words(header) + 1 >= self.width());
        self.width() > 1 && has_numbers && !is_one_number && is_header_wide_enough && (is_headed || !is_label)
    }

    /// One that only a title or a note has is no separator.
    fn has_throughout(&self, separator: Separator) -> bool {
        let lines_with_it = self.lines.iter().filter(|line| line.contains(char::from(separator.byte()))).count();
        self.body().len() < 3 || 2 * lines_with_it >= self.body().len()
    }

    /// The separator and any doubt, where there are commas, which may be decimal marks.
    fn with_commas(&self, wants_counts: bool) -> (Separator, Option<String>) {
        if self.header.is_some_and(|header| header.contains(',')) {
            return (Separator::Comma, None);
        }
        if self.mostly(|line| is_number(line) || values::is_missing(line)) {
            if self.header.is_some() || self.body().iter().any(|line| !line.contains(',')) {
                return (Separator::None, None);
            }
            let doubt = format!("{} could be one number, or two columns. Check the separator.", self.example());
            return (if wants_counts { Separator::Comma } else { Separator::None }, Some(doubt));
        }
        let has_commas_only_in_numbers =
            |line: &str| line.split(' ').all(|word| !word.contains(',') || is_number(word));
        if self.is_spaced() && self.mostly(has_commas_only_in_numbers) {
            if self.header.is_some() {
                return (Separator::Spaces, None);
            }
            let doubt =
                format!("{} could be parted at its comma or at its spaces. Check the separator.", self.example());
            return (Separator::Comma, Some(doubt));
        }
        (Separator::Comma, None)
    }

    /// Whether spaces part the cells as well as tabs do.
    fn mixes_tabs_and_spaces(&self) -> bool {
        self.has_heading_for_each_word() && self.mostly(|line| line.split('\t').any(holds_several_numbers))
    }

    /// The separator and any doubt, where only spaces could part the cells.
    fn with_spaces_alone(&self) -> (Separator, Option<String>) {
        if self.is_spaced() {
            return (Separator::Spaces, None);
        }
        if self.header.is_none() && self.mostly(|line| count_words(line) > 1 && line.split(' ').all(is_number)) {
            let doubt = format!("{} could be one number, or several columns. Check the separator.", self.example());
            return (Separator::None, Some(doubt));
        }
        (Separator::None, None)
    }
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
        let (_, byte, _) = Self::ALL[self as usize];
        byte
    }

    fn from_char(character: char) -> Option<Self> {
        Self::ALL
            .into_iter()
            .map(|(separator, ..)| separator)
            .find(|separator| char::from(separator.byte()) == character)
    }

    /// Also gives any doubt. `wants_counts` says that the model takes no decimals.
    pub(super) fn of(source: &Source, wants_counts: bool) -> (Self, Option<String>) {
        if source.is_workbook {
            return (Self::Tab, None);
        }
        let excerpt = Excerpt::new(&source.text);
        let found = source.separator.and_then(Self::from_char).filter(|&found| excerpt.has_throughout(found));
        match found {
            Some(Self::Comma) => excerpt.with_commas(wants_counts),
            Some(Self::Tab) if excerpt.mixes_tabs_and_spaces() => (Self::Spaces, None),
            Some(found) => (found, None),
            None => excerpt.with_spaces_alone(),
        }
    }
}
