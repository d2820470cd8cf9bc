//! Which row of a sheet is its header, which rows are not data, and what each column holds.

use super::column::{any_number, is_number, plain_words};
use super::margins::{self, Reason};
use super::{Grid, Separator};
use crate::text::values::{self, is_missing};
use crate::text::write::quoted;
use std::collections::{BTreeMap, BTreeSet};

/// Rows enough to judge a column by.
pub(super) const SAMPLE: usize = 300;
/// Of titles, a header, and what lies under it.
const MOST_ABOVE: usize = 30;

/// Words that, over numbers that go up in even steps, say which row it is.
const NAMING: &str = "id code no nr index row rownames unnamed key zip phone date timestamp year month day";
/// Headers that are common over a column of names.
const OVER_NAMES: &str = "name student subject participant patient person respondent obs observation case trial run country state region school class group site town id";

/// Outcomes that are also common as the header over such outcomes.
const OUTCOME_HEADERS: [&str; 6] = ["pass", "fail", "success", "failure", "head", "heads"];

/// What stands in a gradebook in place of a mark.
const EXCUSES: &str = "absent abs excused ex missing sick ill incomplete withdrawn dnf";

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

/// A mistyped number, such as 1O.5, which must be named as a fault rather than taken for a header.
fn is_mistyped(cell: &str) -> bool {
    let has_word = cell.split(|c: char| !c.is_alphabetic()).any(|letters| letters.len() > 2);
    cell.trim_start_matches(['-', '−', '<', '>', '$']).starts_with(|c: char| c.is_ascii_digit()) && !has_word
        || (cell.starts_with('#') && cell.ends_with(['!', '?']))
}

fn is_word(cell: &str) -> bool {
    !is_missing(cell) && !is_number(cell) && !is_mistyped(cell)
}

fn is_mostly_numbers(grid: Grid, rows: &[usize], column: usize) -> bool {
    let cells = rows.iter().map(|&row| grid.cell(row, column)).filter(|cell| !is_missing(cell));
    let [words, numbers] = cells.fold([0, 0], |[words, numbers], cell| match is_number(cell) {
        true => [words, numbers + 1],
        false => [words + 1, numbers],
    });
    numbers > 0 && numbers >= words
}

/// What each number exceeds the last by, if that is always the same.
fn even_step(numbers: &[i64]) -> Option<i64> {
    let step = numbers.get(1)? - numbers[0];
    (step > 0 && numbers.windows(2).all(|pair| pair[1] - pair[0] == step)).then_some(step)
}

/// The commonest number of cells, and the largest of those that tie.
fn usual_width(grid: Grid, rows: &[usize]) -> usize {
    let mut votes = BTreeMap::new();
    rows.iter().for_each(|&row| *votes.entry(grid.width(row)).or_insert(0) += 1);
    votes.into_iter().max_by_key(|vote| vote.1).map_or(1, |vote| vote.0)
}

impl Layout {
    pub fn of(grid: Grid, separator: Separator) -> Self {
        let is_written = |&row: &usize| grid.filled(row).next().is_some();
        let written: Vec<usize> = (0..grid.height().min(100 * SAMPLE)).filter(is_written).take(SAMPLE).collect();
        let wide: Vec<usize> = written.iter().copied().filter(|&row| grid.width(row) > 1).collect();
        let width = if separator == Separator::None { 1 } else { usual_width(grid, &wide) };
        let rows: Vec<usize> = written.into_iter().filter(|&row| !margins::is_comment(grid, row, width)).collect();
        let mut layout = Self::default();
        let first = layout.find_header(grid, &rows, width, separator);
        let named = layout.header.map_or(0, |row| grid.filled(row).next_back().map_or(0, |last| last.0 + 1));
        let edited = grid.choices.cells.keys().map(|cell| cell.1 + 1).max().unwrap_or(0);
        let body: Vec<usize> = rows.iter().copied().filter(|&row| row >= first).collect();
        if let Some(header) = layout.header.filter(|&row| grid.width(row) < width) {
            let names: Vec<Option<f64>> = body.iter().take(5).map(|&row| any_number(grid.cell(row, 0))).collect();
            let is_short = grid.width(header) + 1 == width;
            layout.shift = usize::from(is_short && names.iter().all(|it| it.is_none_or(|it| it == it.floor())));
            if layout.shift == 0 || !names.iter().copied().eq((1..=5).take(names.len()).map(|it| Some(f64::from(it)))) {
                layout.doubts.push((header, "The header has fewer cells than the rows. Are the columns right?".into()));
            }
        }
        let width = width.max(named + layout.shift).max(edited);
        layout.columns = (0..width).map(|column| layout.outline(grid, &body, column)).collect();
        for &row in rows.iter().filter(|&&row| row < first && Some(row) != layout.header) {
            let reason =
                if layout.header.is_some_and(|header| row > header) { Reason::Subheader } else { Reason::Title };
            layout.margins.insert(row, reason);
        }
        margins::find(&mut layout, grid, first);
        // Totals and notes must not count in judging a column.
        let body: Vec<usize> = body.into_iter().filter(|&row| layout.reason(grid, row).is_none()).collect();
        layout.columns = (0..width).map(|column| layout.outline(grid, &body, column)).collect();
        layout
    }

    /// Gives the first row of data.
    fn find_header(&mut self, grid: Grid, rows: &[usize], width: usize, separator: Separator) -> usize {
        let is_full = |row: usize| width == 1 || grid.filled(row).nth(1).is_some();
        let later: Vec<usize> = rows.iter().copied().filter(|&row| is_full(row)).collect();
        let later = &later[(later.len() / 2).min(MOST_ABOVE)..];
        let numeric: Vec<usize> = (0..width).filter(|&column| is_mostly_numbers(grid, later, column)).collect();
        // Among words, a name is one that never comes again, and is no partner to the others as "no" is to "yes".
        let is_name = |row: usize, column: usize| {
            let (cell, mut below) =
                (grid.cell(row, column), rows.iter().filter(|&&other| other > row).map(|&it| grid.cell(it, column)));
            let is_partner = below.clone().filter(|it| !is_missing(it)).all(|it| values::are_partners(cell, it));
            is_word(cell) && !is_partner && !below.any(|other| other.eq_ignore_ascii_case(cell))
        };
        // Where every cell is a word, only a column whose words recur can tell a header from a row.
        let telling: Vec<usize> =
            (0..width).filter(|&column| later.iter().take(9).any(|&row| !is_name(row, column))).collect();
        let is_data = |row: usize| {
            let cells = || numeric.iter().map(move |&column| grid.cell(row, column));
            let label = plain_words(grid.cell(row, 0));
            if numeric.is_empty() {
                return is_full(row)
                    && 2 * telling.iter().filter(|&&column| is_name(row, column)).count() < telling.len();
            }
            let has_values = cells().any(|cell| !cell.is_empty() && !is_word(cell));
            has_values
                && (is_full(row) || !is_word(grid.cell(row, 0)))
                && 2 * cells().filter(|cell| is_word(cell)).count() < numeric.len()
                && !OVER_NAMES.split(' ').any(|word| word == label)
        };
        let start = grid.choices.header.flatten().map_or(0, |header| header + 1);
        let mut candidates = rows.iter().copied().filter(|&row| row >= start).take(MOST_ABOVE);
        let found = candidates.clone().find(|&row| is_data(row));
        let mut first = match grid.choices.header {
            Some(None) => 0,
            Some(Some(_)) if numeric.is_empty() => start,
            Some(Some(_)) => found.unwrap_or(start),
            None => found.or(candidates.find(|&row| is_full(row)).map(|row| row + 1)).unwrap_or(0),
        };
        self.header = grid.choices.header.unwrap_or_else(|| {
            let mut above: Vec<usize> = rows.iter().copied().filter(|&row| row < first).collect();
            // Between spaces, a title falls into more cells than the header has.
            if separator == Separator::Spaces && above.iter().any(|&row| grid.width(row) == width) {
                above.retain(|&row| grid.width(row) <= width);
            }
            let fullest = above.iter().map(|&row| grid.filled(row).count()).max().filter(|&most| most >= width / 2)?;
            let full: Vec<usize> = above.into_iter().filter(|&row| grid.filled(row).count() == fullest).collect();
            // A title has a gap under it, or many words.
            let block =
                full.windows(2).rposition(|pair| pair[1] > pair[0] + 1).map_or(&full[..], |gap| &full[gap + 1..]);
            block.iter().copied().find(|&row| width > 1 || !grid.cell(row, 0).contains(' ')).or(block.last().copied())
        });
        let Some(&top) = rows.iter().find(|&&row| row >= first) else { return first };
        if let (Some(header), None) = (self.header, grid.choices.header) {
            // A row whose number is missing still has a name of its own.
            let is_entry =
                |&row: &usize| numeric.iter().all(|&column| is_missing(grid.cell(row, column))) && !numeric.is_empty();
            first = (header + 1..first).rev().take_while(is_entry).last().unwrap_or(first);
            let excuse = grid.filled(header).find(|cell| EXCUSES.split(' ').any(|it| it.eq_ignore_ascii_case(cell.1)));
            self.doubts
                .extend(excuse.map(|cell| (header, format!("{} was taken for a header. Is it data?", quoted(cell.1)))));
            let words = |column| {
                rows.iter().filter(|&&row| row > header).all(|&row| grid.cell(row, column) == grid.cell(top, column))
            };
            if numeric.is_empty()
                && (found.is_none()
                    || telling.iter().all(|&it| words(it) && values::outcome(grid.cell(top, it), false).is_none()))
            {
                self.doubts
                    .push((header, format!("{} was taken for a header. Is it data?", quoted(grid.cell(header, 0)))));
            }
        }
        let is_year = |row: usize, column| {
            any_number(grid.cell(row, column)).is_some_and(|it| (1900.0..2100.0).contains(&it) && it == it.floor())
        };
        if self.header.is_none()
            && grid.choices.header.is_none()
            && rows.len() > 2
            && let Some(&column) =
                numeric.iter().find(|&&it| is_year(top, it) && !rows.iter().any(|&row| row > top && is_year(row, it)))
        {
            self.doubts.push((top, format!("{} was taken for data. Is it a header?", quoted(grid.cell(top, column)))));
        }
        let is_outcome_header = |cell: &str| OUTCOME_HEADERS.iter().any(|word| word.eq_ignore_ascii_case(cell));
        if self.header.is_none() && grid.choices.header.is_none() && width == 1 && is_outcome_header(grid.cell(top, 0))
        {
            self.doubts.push((top, format!("{} was taken for data. Is it a header?", quoted(grid.cell(top, 0)))));
        }
        first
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
        let is_padded = cells
            .iter()
            .any(|cell| cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit()));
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
            Some(is_in) => (!is_in).then_some(Reason::ByHand),
            None if grid.cell(row, 0) == margins::HIDDEN_ROW => Some(Reason::Hidden),
            None if margins::is_comment(grid, row, self.columns.len()) => Some(Reason::Comment),
            None if self.margins.contains_key(&row) => self.margins.get(&row).copied(),
            None => self
                .header
                .filter(|&header| row > header && grid.filled(header).eq(grid.filled(row)))
                .map(|_| Reason::Repeat),
        }
    }
}
