//! Whether a column's numbers have a decimal point or a decimal comma.

use super::Separator;
use super::column::{Mark, mark_in};
use super::frame::Cells;
use crate::text::read;
use crate::text::write::{self, quoted};

/// How many of a column's own cells are searched for its decimal mark.
const MOST_SEARCHED: usize = 5000;
const MOST_OTHER_COLUMNS: usize = 50;
const MOST_OTHER_ROWS: usize = 100;

pub(super) struct Decimal {
    pub is_comma: bool,
    pub doubt: Option<String>,
}

fn shows_comma(cell: &str) -> Option<bool> {
    match mark_in(cell)? {
        Mark::Certain(is_comma) => Some(is_comma),
        Mark::Unclear(_) => None,
    }
}

fn unclear_mark(cell: &str) -> Option<char> {
    match mark_in(cell)? {
        Mark::Certain(_) => None,
        Mark::Unclear(mark) => Some(mark),
    }
}

fn doubt(cell: &str, is_comma: bool, marks_thousands: bool) -> String {
    let value = read::in_column(cell, is_comma).map_or(cell.to_owned(), write::exact);
    let cell = quoted(cell);
    if marks_thousands {
        format!("{cell} is read with thousands, as {value}. If it has decimals, change the decimal mark.")
    } else {
        format!("{cell} is read with decimals, as {value}. If it has thousands, change the decimal mark.")
    }
}

impl Cells<'_> {
    /// Goes by the column's own cells, then by the other columns, and then by custom.
    pub fn decimal(&self, column: usize, rows: &[usize], is_count: bool) -> Decimal {
        let cells = |column: usize, most: usize| rows.iter().take(most).map(move |&row| self.grid.cell(row, column));
        let own = || cells(column, MOST_SEARCHED);
        if let Some(is_comma) = self.grid.choices.decimal_comma {
            return Decimal { is_comma, doubt: None };
        }
        let shown = own().find_map(shows_comma);
        // A workbook's own numbers have points. Only those that were typed as text can have commas.
        if self.is_workbook {
            let is_comma = shown == Some(true) && own().all(|cell| unclear_mark(cell) != Some('.'));
            return Decimal { is_comma, doubt: None };
        }
        if let Some(is_comma) = shown {
            return Decimal { is_comma, doubt: None };
        }
        let others = 0..self.layout.columns.len().min(MOST_OTHER_COLUMNS);
        let elsewhere = others
            .filter(|&other| self.layout.columns[other].is_numeric)
            .find_map(|other| cells(other, MOST_OTHER_ROWS).find_map(shows_comma));
        let is_comma_usual = elsewhere.unwrap_or(self.separator == Separator::Semicolon);
        let Some((cell, mark)) = own().find_map(|cell| Some((cell, unclear_mark(cell)?))) else {
            return Decimal { is_comma: is_comma_usual, doubt: None };
        };
        let is_usual_decimal = is_comma_usual == (mark == ',');
        // Beside 532, 1.236 is more likely to be over a thousand. A count has no decimals.
        let has_hundreds = own().any(|cell| cell.len() == 3 && cell.bytes().all(|byte| byte.is_ascii_digit()));
        let is_round = own().filter(|cell| unclear_mark(cell).is_some()).all(|cell| cell.ends_with("000"));
        let marks_thousands = has_hundreds || (is_count && !is_round) || !is_usual_decimal;
        // Spreadsheets of every country put tabs on the clipboard.
        let is_clipboard = matches!(self.separator, Separator::Tab | Separator::None);
        let is_sure = if elsewhere.is_some() {
            marks_thousands != is_usual_decimal
        } else if is_usual_decimal {
            !is_clipboard && !marks_thousands
        } else {
            is_count
        };
        let is_comma = (mark == ',') != marks_thousands;
        Decimal { is_comma, doubt: (!is_sure).then(|| doubt(cell, is_comma, marks_thousands)) }
    }
}
