//! Which row of a sheet names its columns, and where its data start.

use super::column::{any_number, is_number, plain_words};
use super::layout::{OVER_NAMES, is_mostly_numbers};
use super::{Grid, Separator};
use crate::text::values::{self, is_missing};
use crate::text::write::quoted;

/// Of titles, a header, and what lies under it.
const MOST_ABOVE: usize = 30;
/// Outcomes that are also common as the header over such outcomes.
const OUTCOME_HEADERS: &str = "pass fail success failure head heads";
/// What stands in a gradebook in place of a mark.
const EXCUSES: &str = "absent abs excused ex missing sick ill incomplete withdrawn dnf";

pub(super) struct Top {
    pub header: Option<usize>,
    /// The first row of data.
    pub first: usize,
    /// With the row that each is about.
    pub doubts: Vec<(usize, String)>,
}

fn is_among(words: &str, cell: &str) -> bool {
    words.split(' ').any(|word| word.eq_ignore_ascii_case(cell))
}

/// A mistyped number, such as 1O.5, which must be named as a fault rather than taken for a header.
fn is_mistyped(cell: &str) -> bool {
    let has_word = cell.split(|sign: char| !sign.is_alphabetic()).any(|letters| letters.len() > 2);
    let bare = cell.trim_start_matches(['-', '−', '<', '>', '$']);
    let is_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    is_error || (bare.starts_with(|first: char| first.is_ascii_digit()) && !has_word)
}

fn is_word(cell: &str) -> bool {
    !is_missing(cell) && !is_number(cell) && !is_mistyped(cell)
}

fn is_year(cell: &str) -> bool {
    any_number(cell).is_some_and(|number| (1900.0..2100.0).contains(&number) && number.fract() == 0.0)
}

struct Search<'a> {
    grid: Grid<'a>,
    /// The first rows that hold anything.
    rows: &'a [usize],
    width: usize,
    /// As in a single column, even with a stray cell off to its side.
    is_one_cell_each: bool,
    numeric: Vec<usize>,
    /// The columns whose words recur. Where every cell is a word, only those can tell a header from a row.
    telling: Vec<usize>,
}

pub(super) fn find(grid: Grid, rows: &[usize], width: usize, separator: Separator) -> Top {
    let is_one_cell_each = width == 1 || rows.iter().all(|&row| grid.filled(row).nth(1).is_none());
    let mut search = Search { grid, rows, width, is_one_cell_each, numeric: Vec::new(), telling: Vec::new() };
    let full: Vec<usize> = rows.iter().copied().filter(|&row| search.is_full(row)).collect();
    let later = &full[(full.len() / 2).min(MOST_ABOVE)..];
    search.numeric = (0..width).filter(|&column| is_mostly_numbers(grid, later, column)).collect();
    search.telling =
        (0..width).filter(|&column| later.iter().take(9).any(|&row| !search.is_name(row, column))).collect();
    match grid.choices.header {
        None => search.guessed(separator),
        Some(None) => Top { header: None, first: 0, doubts: Vec::new() },
        Some(Some(header)) => {
            let found = if search.numeric.is_empty() { None } else { search.first_data(header + 1) };
            Top { header: Some(header), first: found.unwrap_or(header + 1), doubts: Vec::new() }
        }
    }
}

impl<'a> Search<'a> {
    fn is_full(&self, row: usize) -> bool {
        self.is_one_cell_each || self.grid.filled(row).nth(1).is_some()
    }

    fn below(&self, row: usize, column: usize) -> impl Iterator<Item = &'a str> {
        self.rows.iter().filter(move |&&other| other > row).map(move |&other| self.grid.cell(other, column))
    }

    /// Among words, a name is one that never comes again, and is no partner to the others as "no" is to "yes".
    fn is_name(&self, row: usize, column: usize) -> bool {
        let cell = self.grid.cell(row, column);
        let is_partner = self.below(row, column).all(|other| is_missing(other) || values::are_partners(cell, other));
        is_word(cell) && !is_partner && !self.below(row, column).any(|other| other.eq_ignore_ascii_case(cell))
    }

    fn is_data(&self, row: usize) -> bool {
        if self.numeric.is_empty() {
            let names = self.telling.iter().filter(|&&column| self.is_name(row, column)).count();
            return self.is_full(row) && 2 * names < self.telling.len();
        }
        let cells = || self.numeric.iter().map(|&column| self.grid.cell(row, column));
        let label = self.grid.cell(row, 0);
        cells().any(|cell| !cell.is_empty() && !is_word(cell))
            && (self.is_full(row) || !is_word(label))
            && 2 * cells().filter(|cell| is_word(cell)).count() < self.numeric.len()
            && !is_among(OVER_NAMES, &plain_words(label))
    }

    fn first_data(&self, start: usize) -> Option<usize> {
        self.rows.iter().copied().filter(|&row| row >= start).take(MOST_ABOVE).find(|&row| self.is_data(row))
    }

    /// The fullest row above the data.
    fn header_above(&self, first: usize, separator: Separator) -> Option<usize> {
        let grid = self.grid;
        let mut above: Vec<usize> = self.rows.iter().copied().filter(|&row| row < first).collect();
        // Between spaces, a title falls into more cells than the header has.
        if separator == Separator::Spaces && above.iter().any(|&row| grid.width(row) == self.width) {
            above.retain(|&row| grid.width(row) <= self.width);
        }
        let most = above.iter().map(|&row| grid.filled(row).count()).max()?;
        if most < self.width / 2 {
            return None;
        }
        above.retain(|&row| grid.filled(row).count() == most);
        // A title has a gap under it, or many words.
        let after_gap = above.windows(2).rposition(|pair| pair[1] > pair[0] + 1).map_or(0, |gap| gap + 1);
        let block = &above[after_gap..];
        block.iter().find(|&&row| self.width > 1 || !grid.cell(row, 0).contains(' ')).or(block.last()).copied()
    }

    /// A cell of the header that could as well be data.
    fn doubtful_in_header(&self, header: usize, top: usize, has_data: bool) -> Option<&'a str> {
        if let Some((_, excuse)) = self.grid.filled(header).find(|(_, cell)| is_among(EXCUSES, cell)) {
            return Some(excuse);
        }
        let is_one_word = |&column: &usize| {
            let word = self.grid.cell(top, column);
            self.below(header, column).all(|cell| cell == word) && values::outcome(word, false).is_none()
        };
        let is_doubtful = self.numeric.is_empty() && (!has_data || self.telling.iter().all(is_one_word));
        is_doubtful.then(|| self.grid.cell(header, 0))
    }

    /// A cell of the first row of data that could as well be a header.
    fn doubtful_in_data(&self, top: usize) -> Option<&'a str> {
        let first = self.grid.cell(top, 0);
        if self.width == 1 && is_among(OUTCOME_HEADERS, first) {
            return Some(first);
        }
        let is_lone_year = |&&column: &&usize| {
            self.rows.len() > 2 && is_year(self.grid.cell(top, column)) && !self.below(top, column).any(is_year)
        };
        self.numeric.iter().find(is_lone_year).map(|&column| self.grid.cell(top, column))
    }

    fn guessed(&self, separator: Separator) -> Top {
        let found = self.first_data(0);
        let first_full = self.rows.iter().take(MOST_ABOVE).find(|&&row| self.is_full(row));
        let mut first = found.or(first_full.map(|row| row + 1)).unwrap_or(0);
        let header = self.header_above(first, separator);
        let doubt = match (header, self.rows.iter().find(|&&row| row >= first)) {
            (_, None) => None,
            (None, Some(&top)) => self
                .doubtful_in_data(top)
                .map(|cell| (top, format!("{} was taken for data. Is it a header?", quoted(cell)))),
            (Some(header), Some(&top)) => {
                // A row whose number is missing still has a name of its own.
                let lacks_numbers = |&row: &usize| {
                    !self.numeric.is_empty()
                        && self.numeric.iter().all(|&column| is_missing(self.grid.cell(row, column)))
                };
                first = (header + 1..first).rev().take_while(lacks_numbers).last().unwrap_or(first);
                self.doubtful_in_header(header, top, found.is_some())
                    .map(|cell| (header, format!("{} was taken for a header. Is it data?", quoted(cell))))
            }
        };
        Top { header, first, doubts: Vec::from_iter(doubt) }
    }
}
