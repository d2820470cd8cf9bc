//! Which rows of a sheet are not data, and what each column holds.

use super::column::{any_number, is_number, plain_words};
use super::margins::{self, Reason};
use super::{Grid, Separator, header};
use crate::text::values::is_missing;
use std::collections::{BTreeMap, BTreeSet};

/// Rows enough to judge a column by.
pub(super) const SAMPLE: usize = 300;

/// Words that, over numbers that go up in even steps, say which row it is.
const NAMING: &str = "id code no nr index row rownames unnamed key zip phone date timestamp year month day";
/// Headers that are common over a column of names.
pub(super) const OVER_NAMES: &str = "name student subject participant patient person respondent obs observation case trial run country state region school class group site town id";

/// What the first rows show of a column.
pub struct Outline {
    pub name: String,
    pub is_numeric: bool,
    /// Whether its values only tell the rows apart, so that it is never taken for the data unasked.
    pub is_identifier: bool,
    /// Whether it is so only for running 1, 2, 3, as a rating scale does too.
    pub may_be_scale: bool,
    pub is_blank: bool,
}

#[derive(Default)]
pub struct Layout {
    pub header: Option<usize>,
    /// 1 where the header has no name for the first column, as R writes it.
    pub shift: usize,
    pub columns: Vec<Outline>,
    /// The rows near the top and the foot that are not data.
    pub margins: BTreeMap<usize, Reason>,
    /// What a careful reader would ask, with the row that it is about.
    pub doubts: Vec<(usize, String)>,
}

pub(super) fn is_mostly_numbers(grid: Grid, rows: &[usize], column: usize) -> bool {
    let known = rows.iter().map(|&row| grid.cell(row, column)).filter(|cell| !is_missing(cell));
    let numbers = known.clone().filter(|cell| is_number(cell)).count();
    numbers > 0 && 2 * numbers >= known.count()
}

/// What each number exceeds the last by, if that is always the same.
fn even_step(numbers: &[i64]) -> Option<i64> {
    let step = numbers.get(1)? - numbers[0];
    (step > 0 && numbers.windows(2).all(|pair| pair[1] - pair[0] == step)).then_some(step)
}

/// As a code such as 007 is.
fn is_padded_with_zeros(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// The commonest number of cells, and the largest of those that tie.
fn usual_width(grid: Grid, rows: &[usize]) -> usize {
    let mut votes = BTreeMap::new();
    for &row in rows {
        *votes.entry(grid.width(row)).or_insert(0) += 1;
    }
    votes.into_iter().max_by_key(|&(_, count)| count).map_or(1, |(width, _)| width)
}

impl Layout {
    pub fn of(grid: Grid, separator: Separator) -> Self {
        let is_written = |&row: &usize| grid.filled(row).next().is_some();
        let mut rows: Vec<usize> = (0..grid.height().min(100 * SAMPLE)).filter(is_written).take(SAMPLE).collect();
        let wide: Vec<usize> = rows.iter().copied().filter(|&row| grid.width(row) > 1).collect();
        let usual = if separator == Separator::None { 1 } else { usual_width(grid, &wide) };
        rows.retain(|&row| !margins::is_comment(grid, row, usual));
        let header::Top { header, first, doubts } = header::find(grid, &rows, usual, separator);
        let mut layout = Self { header, doubts, ..Self::default() };
        let (above, body) = rows.split_at(rows.partition_point(|&row| row < first));
        layout.align_header(grid, body, usual);

        let last_named = header.and_then(|row| grid.filled(row).next_back());
        let named = last_named.map_or(0, |(column, _)| column + 1);
        let edited = grid.choices.cells.keys().map(|&(_, column)| column + 1).max().unwrap_or(0);
        let width = usual.max(named + layout.shift).max(edited);
        layout.columns = (0..width).map(|column| layout.outline(grid, body, column)).collect();
        for &row in above.iter().filter(|&&row| Some(row) != header) {
            let is_under_header = header.is_some_and(|header| row > header);
            layout.margins.insert(row, if is_under_header { Reason::Subheader } else { Reason::Title });
        }
        margins::find(&mut layout, grid, first);
        // Totals and notes must not count in judging a column.
        let data: Vec<usize> = body.iter().copied().filter(|&row| layout.reason(grid, row).is_none()).collect();
        layout.columns = (0..width).map(|column| layout.outline(grid, &data, column)).collect();
        layout
    }

    /// R writes no name over its row names, so its header is one cell short.
    fn align_header(&mut self, grid: Grid, body: &[usize], width: usize) {
        let Some(header) = self.header.filter(|&row| grid.width(row) < width) else { return };
        let names: Vec<Option<f64>> = body.iter().take(5).map(|&row| any_number(grid.cell(row, 0))).collect();
        let could_be_names = names.iter().flatten().all(|number| number.fract() == 0.0);
        self.shift = usize::from(grid.width(header) + 1 == width && could_be_names);
        let counts_up = names.iter().zip(1..).all(|(&name, place)| name == Some(f64::from(place)));
        if self.shift == 0 || !counts_up {
            self.doubts.push((header, "The header has fewer cells than the rows. Are the columns right?".into()));
        }
    }

    /// What the header calls a column. Empty where it does not.
    pub fn heading<'a>(&self, grid: Grid<'a>, column: usize) -> &'a str {
        self.header.zip(column.checked_sub(self.shift)).map_or("", |(row, column)| grid.cell(row, column))
    }

    fn outline(&self, grid: Grid, rows: &[usize], column: usize) -> Outline {
        let heading = self.heading(grid, column);
        let words = plain_words(heading);
        let cells: Vec<&str> =
            rows.iter().map(|&row| grid.cell(row, column)).filter(|cell| !is_missing(cell)).collect();
        let whole: Vec<i64> =
            cells.iter().map(|cell| cell.parse::<i32>().ok().map(i64::from)).collect::<Option<_>>().unwrap_or_default();
        let step = even_step(&whole);
        let is_distinct = cells.iter().collect::<BTreeSet<_>>().len() == cells.len();
        let is_from_zero = heading.is_empty() && whole.len() > 2 && whole[0] == 0;
        let counts_up = step == Some(1) && (whole[0] == 1 || is_from_zero);
        let has_neighbours = rows.iter().any(|&row| grid.filled(row).nth(1).is_some());
        let is_row_name =
            column == 0 && has_neighbours && (counts_up || (self.header.is_some() && words.is_empty() && is_distinct));
        let is_padded = cells.iter().any(|cell| is_padded_with_zeros(cell));
        let is_naming_word = |word: &str| NAMING.split(' ').any(|naming| naming == word);
        // "No. infections" and "Steps/day" are measurements, whatever their numbers.
        let is_serial = words.split(' ').all(is_naming_word) && step.is_some();
        let is_id = words.rsplit(' ').next() == Some("id") && is_distinct;
        let is_only_names =
            words.split(' ').all(|word| is_naming_word(word) || OVER_NAMES.split(' ').any(|name| name == word));
        Outline {
            name: if heading.is_empty() {
                format!("Column {}", column + 1)
            } else {
                heading.chars().take(60).collect()
            },
            is_numeric: is_mostly_numbers(grid, rows, column),
            is_identifier: is_padded || is_row_name || is_serial || is_id,
            may_be_scale: is_row_name && !words.is_empty() && !is_only_names && !is_id,
            is_blank: cells.is_empty(),
        }
    }

    /// Why a row is not data, whichever columns are read. The user's word goes first.
    pub fn reason(&self, grid: Grid, row: usize) -> Option<Reason> {
        if Some(row) == self.header {
            return Some(Reason::Header);
        } else if grid.filled(row).next().is_none() {
            return Some(Reason::Blank);
        }
        match grid.choices.is_in.get(&row) {
            Some(true) => None,
            Some(false) => Some(Reason::ByHand),
            None if grid.cell(row, 0) == margins::HIDDEN_ROW => Some(Reason::Hidden),
            None if margins::is_comment(grid, row, self.columns.len()) => Some(Reason::Comment),
            None if self.margins.contains_key(&row) => self.margins.get(&row).copied(),
            None if self.repeats_header(grid, row) => Some(Reason::Repeat),
            None => None,
        }
    }

    fn repeats_header(&self, grid: Grid, row: usize) -> bool {
        self.header.is_some_and(|header| row > header && grid.filled(header).eq(grid.filled(row)))
    }
}
