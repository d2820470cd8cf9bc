//! Text cut into rows and cells.

use super::{Choices, Separator};
use crate::progress::Progress;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use std::borrow::Cow;

pub const MOST_COLUMNS: usize = 1000;
/// Room for the limit on observations, with a blank line after each.
const MOST_ROWS: usize = 2_100_000;
const MOST_BYTES_IN_CELL: usize = 4096;

#[derive(Default)]
pub struct Sheet {
    /// Every cell, one after another.
    text: String,
    /// Where each cell starts, and where the last one ends.
    cuts: Vec<u32>,
    rows: Vec<RowStart>,
}

struct RowStart {
    /// The place of its first cell among the cuts.
    first_cell: u32,
    /// In the file, from 1.
    line: u32,
}

/// Takes one row after another off the front of a text.
struct Splitter<'a> {
    reader: Reader,
    cell: [u8; MOST_BYTES_IN_CELL],
    rest: &'a [u8],
    is_spaced: bool,
}

impl Splitter<'_> {
    /// Adds the next row's cells to the sheet.
    fn take_row(&mut self, sheet: &mut Sheet, line: u32) -> Result<(), String> {
        // A blank line or a comment is one cell.
        if self.rest[0] == b'\n' || (self.is_spaced && self.rest.starts_with(b"# ")) {
            let end = self.rest.iter().position(|&byte| byte == b'\n').unwrap_or(self.rest.len());
            sheet.push(&self.rest[..end]);
            self.rest = &self.rest[self.rest.len().min(end + 1)..];
            return Ok(());
        }
        let cuts_before = sheet.cuts.len();
        let mut length = 0;
        loop {
            let (result, taken, written) = self.reader.read_field(self.rest, &mut self.cell[length..]);
            self.rest = &self.rest[taken..];
            length += written;
            let is_last = match result {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::End => return Ok(()),
                ReadFieldResult::OutputFull => return Err(never_closed(line)),
            };
            // A run of spaces is one gap.
            if !self.is_spaced || length > 0 || taken > 1 {
                sheet.push(&self.cell[..length]);
                length = 0;
            }
            if sheet.cuts.len() - cuts_before > MOST_COLUMNS {
                return Err(format!("Line {line} has more columns than the limit of {MOST_COLUMNS}."));
            }
            if is_last {
                return Ok(());
            }
        }
    }
}

impl Sheet {
    /// Lines must end in a bare line feed.
    pub async fn split(text: &str, separator: Separator, progress: &Progress) -> Result<Self, String> {
        let is_spaced = separator == Separator::Spaces;
        let text = if is_spaced { Cow::Owned(text.replace('\t', " ")) } else { Cow::Borrowed(text) };
        let mut sheet = Self { text: String::with_capacity(text.len()), cuts: vec![0], rows: Vec::new() };
        let mut splitter = Splitter {
            reader: ReaderBuilder::new().delimiter(separator.byte()).build(),
            cell: [0; MOST_BYTES_IN_CELL],
            rest: text.trim_start_matches('\u{feff}').trim_end_matches('\n').as_bytes(),
            is_spaced,
        };
        let mut line = 1;
        while !splitter.rest.is_empty() {
            let before = splitter.rest;
            let expected_rows = sheet.rows.len() * text.len().div_ceil(1 + text.len() - before.len());
            progress.at_row(sheet.rows.len(), expected_rows).await;
            sheet.rows.push(RowStart { first_cell: sheet.cuts.len() as u32 - 1, line });
            splitter.take_row(&mut sheet, line)?;

            let taken = &before[..before.len() - splitter.rest.len()];
            let count = |wanted: u8| taken.iter().filter(|&&byte| byte == wanted).count();
            if splitter.rest.is_empty() && count(b'\n') > 0 && count(b'"') % 2 == 1 {
                return Err(never_closed(line));
            }
            if sheet.rows.len() > MOST_ROWS {
                return Err("There are more rows than the limit of a million.".into());
            }
            line += count(b'\n') as u32;
        }
        Ok(sheet)
    }

    /// False for the empty one that stands in for a text that could not be split.
    pub(super) fn is_whole(&self) -> bool {
        !self.cuts.is_empty()
    }

    fn push(&mut self, cell: &[u8]) {
        self.text += String::from_utf8_lossy(cell).trim();
        self.cuts.push(self.text.len() as u32);
    }

    fn width(&self, row: usize) -> usize {
        let first = |row: usize| {
            self.rows.get(row).map_or(self.cuts.len().saturating_sub(1), |start| start.first_cell as usize)
        };
        first(row + 1) - first(row)
    }
}

fn never_closed(line: u32) -> String {
    format!("Line {line}: a quotation mark is never closed, or a cell is longer than the limit of 4000 characters.")
}

/// A sheet with the user's edits laid over it.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub sheet: &'a Sheet,
    pub choices: &'a Choices,
}

impl<'a> Grid<'a> {
    pub fn height(self) -> usize {
        self.sheet.rows.len().max(self.choices.cells.last_key_value().map_or(0, |(&(row, _), _)| row + 1))
    }

    /// With any empty cells at its end.
    pub fn width(self, row: usize) -> usize {
        let edited = self.choices.cells.range((row, 0)..(row + 1, 0)).next_back();
        self.sheet.width(row).max(edited.map_or(0, |(&(_, column), _)| column + 1))
    }

    /// In the file, from 1. A quoted cell can take several.
    pub fn line(self, row: usize) -> usize {
        let known = self.sheet.rows.len().min(row + 1);
        known.checked_sub(1).map_or(row + 1, |last| self.sheet.rows[last].line as usize + row - last)
    }

    /// Empty past the end of the row.
    pub fn cell(self, row: usize, column: usize) -> &'a str {
        match self.choices.cells.get(&(row, column)) {
            Some(edited) => edited.trim(),
            None if column < self.sheet.width(row) => {
                let index = self.sheet.rows[row].first_cell as usize + column;
                &self.sheet.text[self.sheet.cuts[index] as usize..self.sheet.cuts[index + 1] as usize]
            }
            None => "",
        }
    }

    /// The cells that hold something, as (column, text).
    pub fn filled(self, row: usize) -> impl DoubleEndedIterator<Item = (usize, &'a str)> {
        (0..self.width(row)).map(move |column| (column, self.cell(row, column))).filter(|(_, cell)| !cell.is_empty())
    }
}
