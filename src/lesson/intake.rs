//! Finding codes in whatever an instructor pastes: a form's export, a chat or a mail.

use super::{code, plain};

const SEPARATORS: [char; 3] = ['\t', ',', ';'];
/// A long comment must not crowd out the address that follows it.
const MOST_IN_CELL: usize = 100;
const MOST_BESIDE: usize = 1000;

/// A line, or several that a quoted cell or a wrapped code runs over.
pub struct Row<'a> {
    /// The number of its first line, from 1.
    pub line: usize,
    pub codes: Vec<&'a str>,
    /// What else it holds, such as the address that a form recorded.
    pub beside: String,
}

/// The length of the quoted cell that `text` starts with. A chat may have a quotation mark that opens no cell.
fn quoted_cell_length(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix('"')?;
    loop {
        (_, rest) = rest.split_once('"')?;
        match rest.strip_prefix('"') {
            Some(after_doubled_mark) => rest = after_doubled_mark,
            None => break,
        }
    }
    let is_cell_end = rest.is_empty() || rest.starts_with(SEPARATORS) || rest.starts_with('\n');
    is_cell_end.then_some(text.len() - rest.len())
}

/// The length of the row that `text` starts with, up to its line break.
fn row_length(text: &str) -> usize {
    let mut at = 0;
    loop {
        at += quoted_cell_length(&text[at..]).unwrap_or(0);
        match text[at..].find(|letter| letter == '\n' || SEPARATORS.contains(&letter)) {
            None => return text.len(),
            Some(end) if text[at + end..].starts_with('\n') => return at + end,
            Some(end) => at += end + 1,
        }
    }
}

fn cells_in_words(text: &str) -> String {
    let cells = text.split(|letter| letter == '"' || SEPARATORS.contains(&letter));
    let shortened = |cell: &str| plain(&cell.trim().chars().take(MOST_IN_CELL).collect::<String>());
    let filled: Vec<String> = cells.map(shortened).filter(|cell| !cell.is_empty()).take(MOST_BESIDE).collect();
    filled.join(", ").chars().take(MOST_BESIDE).collect()
}

/// The rows that are not blank. Every line break in `text` is a line feed.
pub fn rows(text: &str) -> Vec<Row<'_>> {
    let mut places = code::find_all(text).into_iter().peekable();
    let mut rows = Vec::new();
    let mut start = 0;
    let mut line = 1;
    while start < text.len() {
        let mut end = start + row_length(&text[start..]);
        let mut own = Vec::new();
        while let Some(place) = places.next_if(|place| place.start < end) {
            if place.end > end {
                end = place.end + row_length(&text[place.end..]);
            }
            own.push(place);
        }
        // Beside several codes, there is no telling whose the words are.
        let beside = match &own[..] {
            [place] => {
                let before = text[start..place.start].trim_end();
                let after = text[place.end..end].trim_start();
                cells_in_words(&format!("{before} {after}"))
            }
            _ => String::new(),
        };
        if text[start..end].contains(char::is_alphanumeric) {
            rows.push(Row { line, codes: own.into_iter().map(|place| &text[place]).collect(), beside });
        }
        line += 1 + text[start..end].matches('\n').count();
        start = end + 1;
    }
    rows
}
