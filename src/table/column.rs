//! Reading one column: its decimal mark, and the words that it holds.

use super::Sheet;
use crate::text::{read, values};
use std::ops::Range;

const MOST_LEVELS: usize = 30;

pub struct Cells<'a> {
    pub sheet: &'a Sheet,
    pub rows: Range<usize>,
    pub column: usize,
}

impl<'a> Cells<'a> {
    fn present(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.rows.clone().map(|row| (row, self.sheet.cell(row, self.column))).filter(|cell| !values::is_missing(cell.1))
    }

    /// Whether commas are decimal marks here. `whole` says that counts are expected.
    pub fn has_decimal_commas(&self, whole: bool) -> Result<bool, String> {
        let mut unclear = None;
        for (row, cell) in self.present() {
            let Some(last) = cell.rfind([',', '.']).filter(|_| super::layout::is_number(cell)) else { continue };
            let mark = if cell[last..].starts_with(',') { ',' } else { '.' };
            if !read::could_group(cell, mark) {
                return Ok(mark == ',');
            } else if cell.matches(mark).count() > 1 {
                return Ok(mark == '.');
            }
            unclear = unclear.or(Some((row, cell, mark)));
        }
        // Every mark has three digits after it. Semicolons go with decimal commas.
        // Beside 532, though, 1.236 is more likely to be over a thousand.
        let has_hundreds =
            || self.present().any(|(_, cell)| cell.len() == 3 && cell.bytes().all(|byte| byte.is_ascii_digit()));
        match (unclear, self.sheet.delimiter == b';') {
            (None, _) => Ok(false),
            (Some((_, _, '.')), false) if !has_hundreds() => Ok(false),
            (Some((_, _, ',')), true) if !whole && !has_hundreds() => Ok(true),
            (Some((_, _, ',')), false) if whole => Ok(false),
            (Some((row, cell, mark)), _) => {
                Err(format!("Line {}: {}", self.sheet.line(row), read::ambiguous(cell, mark)))
            }
        }
    }

    /// The different values in order of appearance, whatever their case, or `None` where there are too many to offer.
    pub fn levels(&self) -> Option<Vec<&'a str>> {
        let mut levels: Vec<&str> = Vec::new();
        for (_, cell) in self.present() {
            if !levels.iter().any(|level| level.eq_ignore_ascii_case(cell)) {
                levels.push(cell);
            }
            if levels.len() > MOST_LEVELS {
                return None;
            }
        }
        Some(levels)
    }
}
