//! Text cut into rows and cells.

use super::{Choices, Separator};
use crate::progress::Progress;
use csv_core::{ReadFieldResult, ReaderBuilder};
use std::borrow::Cow;

pub const MOST_COLUMNS: usize = 1000;
/// Room for the limit on observations, with a blank line after each.
const MOST_ROWS: usize = 2_100_000;

#[derive(Default)]
pub struct Sheet {
    /// Every cell, one after another.
    text: String,
    /// Where each cell starts, and where the last one ends.
    cuts: Vec<u32>,
    /// For each row: its first cell, and its line.
    rows: Vec<(u32, u32)>,
}

impl Sheet {
    /// Lines must end in a bare line feed.
    pub async fn split(text: &str, separator: Separator, progress: &Progress) -> Result<Self, String> {
        let is_spaced = separator == Separator::Spaces;
        let text = &*if is_spaced { Cow::Owned(text.replace('\t', " ")) } else { Cow::Borrowed(text) };
        let mut sheet = Self { text: String::with_capacity(text.len()), cuts: vec![0], rows: Vec::new() };
        let (mut reader, mut cell) = (ReaderBuilder::new().delimiter(separator.byte()).build(), [0; 4096]);
        let (mut rest, mut line) = (text.trim_start_matches('\u{feff}').trim_end_matches('\n').as_bytes(), 1);
        while !rest.is_empty() {
            progress
                .at_row(sheet.rows.len(), sheet.rows.len() * text.len().div_ceil(1 + text.len() - rest.len()))
                .await;
            let (start, before) = (sheet.cuts.len(), rest);
            sheet.rows.push((start as u32 - 1, line));
            if rest[0] == b'\n' || (is_spaced && rest.starts_with(b"# ")) {
                let end = rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len());
                sheet.push(&rest[..end]);
                rest = &rest[rest.len().min(end + 1)..];
            } else {
                let mut length = 0;
                loop {
                    let (result, taken, written) = reader.read_field(rest, &mut cell[length..]);
                    (rest, length) = (&rest[taken..], length + written);
                    let is_last = match result {
                        ReadFieldResult::Field { record_end } => record_end,
                        ReadFieldResult::InputEmpty => continue,
                        ReadFieldResult::End => break,
                        ReadFieldResult::OutputFull => return Err(never_closed(line)),
                    };
                    // A run of spaces is one gap.
                    if !is_spaced || length > 0 || taken > 1 {
                        sheet.push(&cell[..std::mem::take(&mut length)]);
                    }
                    if sheet.cuts.len() - start > MOST_COLUMNS {
                        return Err(format!("Line {line} has more columns than the limit of {MOST_COLUMNS}."));
                    } else if is_last {
                        break;
                    }
                }
            }
            let count = |wanted: u8| before[..before.len() - rest.len()].iter().filter(|&&byte| byte == wanted).count();
            if rest.is_empty() && count(b'\n') > 0 && count(b'"') % 2 == 1 {
                return Err(never_closed(line));
            } else if sheet.rows.len() > MOST_ROWS {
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
        let first = |row: usize| self.rows.get(row).map_or(self.cuts.len().saturating_sub(1), |it| it.0 as usize);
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
        self.sheet.rows.len().max(self.choices.cells.last_key_value().map_or(0, |last| last.0.0 + 1))
    }

    /// With any empty cells at its end.
    pub fn width(self, row: usize) -> usize {
        let edited = self.choices.cells.range((row, 0)..(row + 1, 0)).next_back();
        self.sheet.width(row).max(edited.map_or(0, |last| last.0.1 + 1))
    }

    /// In the file, from 1. A quoted cell can take several.
    pub fn line(self, row: usize) -> usize {
        let known = self.sheet.rows.len().min(row + 1);
        known.checked_sub(1).map_or(row + 1, |last| self.sheet.rows[last].1 as usize + row - last)
    }

    /// Empty past the end of the row.
    pub fn cell(self, row: usize, column: usize) -> &'a str {
        match self.choices.cells.get(&(row, column)) {
            Some(edited) => edited.trim(),
            None if column < self.sheet.width(row) => {
                let index = self.sheet.rows[row].0 as usize + column;
                &self.sheet.text[self.sheet.cuts[index] as usize..self.sheet.cuts[index + 1] as usize]
            }
            None => "",
        }
    }

    /// The cells that hold something, as (column, text).
    pub fn filled(self, row: usize) -> impl DoubleEndedIterator<Item = (usize, &'a str)> {
        (0..self.width(row)).map(move |column| (column, self.cell(row, column))).filter(|cell| !cell.1.is_empty())
    }
}
