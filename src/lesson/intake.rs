//! Finding codes in whatever an instructor pastes: a form's export, a chat or a mail.

use super::{code, plain};
use crate::progress::{Progress, finish};
use crate::table::{Choices, Grid, Separator, Sheet};

const SEPARATORS: [char; 3] = ['\t', ',', ';'];
/// A long comment must not crowd out the address that follows it.
const MOST_IN_CELL: usize = 100;
const MOST_BESIDE: usize = 1000;

/// What stood beside a code, as (header, cell). Words that are in no column have an empty header.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Beside(pub Vec<(String, String)>);

impl Beside {
    fn of_words(words: String) -> Self {
        Self(Vec::from_iter((!words.is_empty()).then_some((String::new(), words))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|(_, cell)| cell.is_empty())
    }

    pub fn under(&self, header: &str) -> &str {
        self.0.iter().find(|(own, _)| own == header).map_or("", |(_, cell)| cell)
    }

    pub fn in_words(&self) -> String {
        cells_in_words(&self.0.iter().map(|(_, cell)| cell.as_str()).collect::<Vec<_>>().join(","))
    }
}

/// `None` where a quotation mark is never closed.
pub fn cells(text: &str, separator: Separator) -> Option<Vec<Vec<String>>> {
    let sheet = finish(Sheet::split(text, separator, &Progress::default())).ok()?;
    let grid = Grid { sheet: &sheet, choices: &Choices::default() };
    Some(
        (0..grid.height())
            .map(|row| (0..grid.width(row)).map(|column| plain(grid.cell(row, column))).collect())
            .collect(),
    )
}

/// The one that cuts a row of headers into the most cells.
pub fn separator_of(headers: &str) -> Option<Separator> {
    let count = |&separator: &Separator| cells(headers, separator).map_or(0, |rows| rows.concat().len());
    [Separator::Semicolon, Separator::Comma, Separator::Tab].into_iter().max_by_key(count)
}

/// The headers of a form's export.
struct Form {
    separator: Separator,
    headers: Vec<String>,
}

impl Form {
    fn of(first_row: &str) -> Option<Self> {
        let separator = separator_of(first_row)?;
        let mut headers: Vec<String> = Vec::new();
        for header in cells(first_row, separator)?.concat() {
            headers.push(if headers.contains(&header) { format!("{header} ({})", headers.len() + 1) } else { header });
        }
        (headers.len() > 1).then_some(Self { separator, headers })
    }

    /// `None` where the row does not fit the headers. Any words in the code's own cell stay under its header.
    fn beside(&self, before: &str, after: &str) -> Option<Beside> {
        const CODE: char = '\u{fffc}';
        let cells = cells(&format!("{before}{CODE}{after}"), self.separator)?.concat();
        let fits = cells.len() == self.headers.len();
        let pairs = self.headers.iter().zip(cells).filter(|(_, cell)| *cell != CODE.to_string());
        fits.then(|| Beside(pairs.map(|(header, cell)| (header.clone(), plain(&cell.replace(CODE, "")))).collect()))
    }
}

/// A line, or several that a quoted cell or a wrapped code runs over.
pub struct Row<'a> {
    /// The number of its first line, from 1.
    pub line: usize,
    pub codes: Vec<&'a str>,
    /// What else it holds, such as the address that a form recorded.
    pub beside: Beside,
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
    let mut form: Option<Form> = None;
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
                let [before, after] = [&text[start..place.start], &text[place.end..end]];
                let in_columns = form.as_ref().and_then(|form| form.beside(before, after));
                let in_words = || cells_in_words(&format!("{} {}", before.trim_end(), after.trim_start()));
                in_columns.unwrap_or_else(|| Beside::of_words(in_words()))
            }
            _ => Beside::default(),
        };
        if rows.is_empty() && own.is_empty() {
            form = Form::of(&text[start..end]);
        }
        if text[start..end].contains(char::is_alphanumeric) {
            rows.push(Row { line, codes: own.into_iter().map(|place| &text[place]).collect(), beside });
        }
        line += 1 + text[start..end].matches('\n').count();
        start = end + 1;
    }
    // A row of headers is no student's.
    if rows.iter().any(|row| row.beside.0.iter().any(|(header, _)| !header.is_empty())) {
        rows.remove(0);
    }
    rows
}
