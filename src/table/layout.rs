//! Which rows of a sheet are title, header and data, and which columns are data at all.

use super::Sheet;
use crate::text::{read, values};
use std::ops::Range;

/// Rows enough to judge a column by.
const SAMPLE: usize = 200;
const MOST_TITLE_ROWS: usize = 12;

pub struct Layout {
    pub header: Option<usize>,
    pub body: Range<usize>,
    pub width: usize,
    /// The data columns, as (place, name). Row names are not among them.
    pub columns: Vec<(usize, String)>,
    pub has_total: bool,
}

pub fn is_number(cell: &str) -> bool {
    read::in_column(cell, false).is_ok() || read::in_column(cell, true).is_ok()
}

/// Whether most of the cells that are there pass a test.
pub fn mostly(sheet: &Sheet, rows: Range<usize>, column: usize, test: &dyn Fn(&str) -> bool) -> bool {
    let cells = rows.map(|row| sheet.cell(row, column)).filter(|cell| !values::is_missing(cell)).take(SAMPLE);
    cells.fold(0, |lead, cell| lead + if test(cell) { 1 } else { -1 }) > 0
}

impl Layout {
    /// `has_header` overrides what the cells suggest.
    pub fn of(sheet: &Sheet, has_header: Option<bool>) -> Result<Self, String> {
        let height = sheet.height();
        if height == 0 {
            return Err("There are no rows of data.".into());
        }
        let later = (height / 2).min(MOST_TITLE_ROWS)..height.min(SAMPLE);
        let votes = |width: &usize| later.clone().filter(|&row| sheet.width(row) == *width).count();
        let width = later.clone().take(9).map(|row| sheet.width(row)).max_by_key(votes).unwrap_or(1);
        let numeric: Vec<usize> =
            (0..width).filter(|&column| mostly(sheet, later.clone(), column, &is_number)).collect();
        // A name has no digit in front, and among words it is one that never comes again.
        let is_name = |row: usize, column: usize| {
            let cell = sheet.cell(row, column);
            let recurs =
                || (row + 1..height.min(SAMPLE)).any(|other| sheet.cell(other, column).eq_ignore_ascii_case(cell));
            let is_word = !values::is_missing(cell) && !is_number(cell) && !is_mistyped(cell);
            is_word
                && (numeric.contains(&column)
                    || (numeric.is_empty() && values::binary(cell, false).is_none() && !recurs()))
        };
        let is_data = |&row: &usize| {
            let is_value =
                |cell: &str| !cell.is_empty() && (is_number(cell) || values::is_missing(cell) || is_mistyped(cell));
            let has_values = numeric.is_empty() || numeric.iter().any(|&column| is_value(sheet.cell(row, column)));
            let names = (0..width).filter(|&column| is_name(row, column)).count();
            let is_title = width > 1 && sheet.used_width(row) == 1 && !is_number(sheet.cell(row, 0));
            has_values && !is_title && 2 * names < (if numeric.is_empty() { width } else { numeric.len() })
        };
        let first = (0..height.min(MOST_TITLE_ROWS)).find(is_data).unwrap_or(1);
        // The header is the first row that could be one, so that a row of bad data is never taken for it.
        let block =
            (0..first.min(height)).rfind(|&row| row == 0 || sheet.line(row) > sheet.line(row - 1) + 1).unwrap_or(0);
        let could_head = |&row: &usize| {
            if width > 1 {
                sheet.used_width(row) > 1 && sheet.used_width(row) + 1 >= width
            } else {
                !sheet.cell(row, 0).contains(' ')
            }
        };
        let last_above = first.checked_sub(1).filter(|&row| sheet.used_width(row) + 1 >= width);
        let above = (block..first.min(height)).find(could_head).or(last_above);
        let first = above.map_or(first, |row| row + 1);
        let (header, first) = match (has_header, above) {
            (Some(true), None) => (Some(first), first + 1),
            (Some(false), Some(row)) => (None, row),
            _ => (above, first),
        };
        if first >= height {
            return Err("There are no rows of data.".into());
        }

        // R writes no header over its row names, or an empty one.
        let is_whole =
            |cell: &str| values::is_missing(cell) || read::plain(cell).is_ok_and(|number| number == number.floor());
        let is_counting = (first..height.min(first + 3)).all(|row| is_whole(sheet.cell(row, 0)));
        let shift = header
            .map_or(0, |row| usize::from(sheet.width(row) + 1 == width && (is_counting || !numeric.contains(&0))));
        let name =
            |column: usize| header.zip(column.checked_sub(shift)).map_or("", |(row, column)| sheet.cell(row, column));
        let is_row_names = |column| {
            let counts_up =
                || (first..height.min(first + 3)).all(|row| sheet.cell(row, column).parse() == Ok(row - first + 1));
            width > 1
                && header.is_some()
                && ["", "rownames", "Unnamed: 0"].contains(&name(column))
                && (column == 0 || counts_up())
        };
        let is_filled = |column| (first..height).any(|row| !sheet.cell(row, column).is_empty());
        let named = |column: usize| {
            (
                column,
                if name(column).is_empty() {
                    format!("Column {}", column + 1)
                } else {
                    name(column).chars().take(40).collect()
                },
            )
        };
        let columns = (0..width).filter(|&column| !is_row_names(column) && is_filled(column)).map(named).collect();
        let last = (0..width).map(|column| sheet.cell(height - 1, column)).find(|cell| !cell.is_empty()).unwrap_or("");
        let has_total = width > 1
            && ["total", "totals", "grand total", "sum", "mean", "average"]
                .iter()
                .any(|word| last.trim_end_matches(':').eq_ignore_ascii_case(word));
        Ok(Self { header, body: first..height - usize::from(has_total), width, columns, has_total })
    }
}

/// A mistyped number, such as 1O.5, which must be named as a fault rather than taken for a header.
fn is_mistyped(cell: &str) -> bool {
    let has_word = cell.split(|c: char| !c.is_alphabetic()).any(|letters| letters.len() > 2);
    cell.trim_start_matches(['-', '−', '<', '>', '$']).starts_with(|c: char| c.is_ascii_digit()) && !has_word
}
