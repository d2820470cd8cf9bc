//! What people put around their data: units and questions under the header, and totals and notes at the foot.

use super::column::{any_number, plain_words};
use super::totals::{Statistic, agrees, decimals, rounds_to};
use super::{Grid, Layout};
use crate::text::values::is_missing;
use crate::text::write::quoted;

const MOST_AT_FOOT: usize = 30;
/// A longer table is not searched for totals that have no label.
const MOST_ADDED: usize = 5000;

const MOST_POINTS: [&str; 6] =
    ["points possible", "possible points", "max points", "max score", "maximum points", "out of"];

/// What the shell writes in place of a row that a workbook hides.
pub const HIDDEN_ROW: &str = "# Hidden";

/// Why a row is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Missing,
    Filter,
    OtherGroup,
    ByHand,
    Hidden,
    Summary,
    Subheader,
    Repeat,
    Note,
    Title,
    Comment,
    Blank,
    Header,
}

impl Reason {
    /// Beside the row, and after a count of such rows.
    pub fn words(self) -> [&'static str; 2] {
        match self {
            Self::Missing => ["Missing value", "with a missing value"],
            Self::Filter => ["Filtered out", "by the filter"],
            Self::OtherGroup => ["Another group", "of other groups"],
            Self::ByHand => ["Left out by you", "by hand"],
            Self::Hidden => ["Hidden in the workbook", "that the workbook hides"],
            Self::Summary => ["Total or summary", "of totals or summaries"],
            Self::Subheader => ["Part of the header", "under the header"],
            Self::Repeat => ["The header again", "of the header again"],
            Self::Note => ["Note", "with notes"],
            Self::Title => ["Title", "with a title"],
            Self::Comment => ["Comment", "with comments"],
            Self::Blank => ["Blank", "blank"],
            Self::Header => ["Header", "of header"],
        }
    }
}

/// A row such as `#101,2.5` is as wide as the others, and a spreadsheet's error values are cells.
pub fn is_comment(grid: Grid, row: usize, width: usize) -> bool {
    let first = grid.cell(row, 0);
    // The fence around a table that was copied from a chat.
    if first.starts_with("```") {
        return true;
    }
    let is_error = !first.contains(' ') && first.ends_with(['!', '?', 'A']);
    first.starts_with('#')
        && !is_error
        && (width == 1 || grid.width(row) != width || (first.starts_with("# ") && grid.filled(row).nth(1).is_none()))
}

/// Such as "Total" or "North total", which may stand between groups.
fn is_total(label: &str) -> bool {
    let is_word =
        |word: &str| ["total", "totals", "subtotal", "sub-total"].iter().any(|total| total.eq_ignore_ascii_case(word));
    let mut words = label.trim_end_matches(':').split(' ');
    words.next().is_some_and(is_word) || words.next_back().is_some_and(is_word)
}

struct Search<'a> {
    layout: &'a mut Layout,
    grid: Grid<'a>,
    /// The first row of data.
    first: usize,
    numeric: Vec<usize>,
}

/// Adds to the layout's margins and doubts. `first` is the first row of data.
pub fn find(layout: &mut Layout, grid: Grid, first: usize) {
    let numeric = (0..layout.columns.len()).filter(|&column| layout.columns[column].is_numeric).collect();
    let mut search = Search { layout, grid, first, numeric };
    search.doubt_subheaders();
    search.find_most_points();
    let summaries = search.find_foot();
    search.check_summaries(summaries);
    search.find_unlabelled();
}

impl<'a> Search<'a> {
    /// A row's first cell, unless that is a number.
    fn label(&self, row: usize) -> &'a str {
        match self.grid.filled(row).next() {
            Some((_, cell)) if any_number(cell).is_none() => cell,
            _ => "",
        }
    }

    fn doubt(&mut self, row: usize, cell: &str, question: &str) {
        self.layout.doubts.push((row, format!("Line {}, {}, {question}", self.grid.line(row), quoted(cell))));
    }

    fn is_written(&self, row: usize) -> bool {
        self.grid.filled(row).next().is_some()
    }

    fn data_in(&self, rows: std::ops::Range<usize>) -> Vec<usize> {
        rows.filter(|&row| self.layout.reason(self.grid, row).is_none()).collect()
    }

    fn names_most_points(&self, row: usize) -> bool {
        MOST_POINTS.contains(&plain_words(self.label(row)).as_str())
    }

    fn doubt_subheaders(&mut self) {
        for (row, reason) in self.layout.margins.clone() {
            if reason != Reason::Subheader {
                continue;
            }
            let cells: Vec<&str> = self.numeric.iter().map(|&column| self.grid.cell(row, column)).collect();
            // Under a name, "absent" is a fault in the data. Units have no name beside them.
            let is_named = self.numeric == [0] || !self.grid.cell(row, 0).is_empty();
            let has_number = cells.iter().any(|cell| any_number(cell).is_some());
            let suspect = match cells[..] {
                [only] if is_named && !only.starts_with(['(', '[']) => Some(only),
                _ if has_number && !self.names_most_points(row) => {
                    cells.into_iter().find(|cell| any_number(cell).is_none())
                }
                _ => None,
            };
            if let Some(cell) = suspect {
                self.doubt(row, cell, "was taken for part of the header. Is it data?");
            }
        }
    }

    /// A gradebook starts with the points to be had, which no mark exceeds.
    fn find_most_points(&mut self) {
        let height = self.grid.height();
        let Some(row) = (self.first..height.min(self.first + 3)).find(|&row| self.names_most_points(row)) else {
            return;
        };
        let marks = self.data_in(row + 1..height.min(row + MOST_ADDED));
        if agrees(self.layout, self.grid, row, &marks, |_, most, marks| Statistic::Most.of(marks) <= most) {
            self.layout.margins.insert(row, Reason::Subheader);
        } else {
            self.doubt(row, self.label(row), "is used, since some marks exceed it. Is it data?");
        }
    }

    fn is_note(&self, row: usize) -> bool {
        let label = self.label(row);
        let has_numbers = !self.numeric.is_empty();
        // Between spaces, a note falls into many cells.
        if has_numbers && label.ends_with(':') && self.grid.filled(row).all(|(_, cell)| any_number(cell).is_none()) {
            return true;
        }
        let has_columns = self.layout.columns.len() > 1;
        let is_alone = self.grid.filled(row).nth(1).is_none()
            || (has_numbers && self.numeric.iter().all(|&column| is_missing(self.grid.cell(row, column))));
        let is_apart = has_columns && row > self.first && !self.is_written(row - 1);
        let is_prose = label.contains(": ") || label.starts_with('*') || label.split(' ').nth(3).is_some();
        is_alone && !label.is_empty() && (is_prose || is_apart) && (has_columns || has_numbers || label.contains(": "))
    }

    /// "Average" may be a summary only where no row further up has it as its category.
    fn is_named_as_summary(&self, row: usize) -> bool {
        let label = self.label(row);
        let mut above = self.first..row.min(self.first + 300);
        !self.numeric.is_empty()
            && !Statistic::named_by(label).is_empty()
            && (is_total(label) || !above.any(|other| self.label(other).eq_ignore_ascii_case(label)))
    }

    /// Marks the notes at the foot, and gives the rows among them that are named as summaries.
    fn find_foot(&mut self) -> Vec<usize> {
        let upwards = (self.first + 1..self.grid.height()).rev().take(100 * MOST_AT_FOOT);
        let foot: Vec<usize> = upwards.filter(|&row| self.is_written(row)).take(MOST_AT_FOOT).collect();
        let mut summaries = Vec::new();
        for row in foot {
            if self.is_note(row) {
                self.layout.margins.insert(row, Reason::Note);
            } else if self.is_named_as_summary(row) {
                summaries.push(row);
            } else {
                break;
            }
        }
        summaries
    }

    /// Leaves out each summary that is right for its group or for the whole table. Any other is asked about.
    fn check_summaries(&mut self, mut named: Vec<usize>) {
        let rows = self.first..self.grid.height();
        if self.layout.columns.len() > 1 && !self.numeric.is_empty() {
            named.extend(
                rows.clone().filter(|&row| self.grid.filled(row).next().is_some_and(|(_, cell)| is_total(cell))),
            );
        }
        named.retain(|row| !self.layout.margins.contains_key(row) && Some(*row) != self.layout.header);
        named.sort_unstable();
        named.dedup();
        if named.is_empty() {
            return;
        }
        let mut data = self.data_in(rows);
        data.retain(|row| named.binary_search(row).is_err());
        let mut group_start = 0;
        // Checking against the whole table is slow, so only a few rows have that chance.
        let mut checks_left = MOST_AT_FOOT;
        for row in named {
            let group_end = data.partition_point(|&other| other < row);
            let statistics = Statistic::named_by(self.label(row));
            let is_summary_of = |others: &[usize]| {
                agrees(self.layout, self.grid, row, others, |_, stated, values| {
                    statistics.iter().any(|statistic| rounds_to(statistic.of(values), stated))
                })
            };
            let mut is_summary = is_summary_of(&data[group_start..group_end]);
            if !is_summary && checks_left > 0 {
                checks_left -= 1;
                is_summary = is_summary_of(&data);
            }
            group_start = group_end;
            if is_summary {
                self.layout.margins.insert(row, Reason::Summary);
            } else {
                self.doubt(
                    row,
                    self.label(row),
                    "looks like a summary, but its numbers are not one, so it is used. Is it data?",
                );
            }
        }
    }

    /// Whether a row gives the mean of those above too well for chance: to more decimals, or with their sd under it.
    fn starts_statistics(&self, row: usize, above: &[usize]) -> bool {
        agrees(self.layout, self.grid, row, above, |column, stated, values| {
            let sd = Statistic::Sd.of(values);
            let is_near = |stated: f64, right: f64| (stated - right).abs() < 0.01 * sd;
            let has_sd = any_number(self.grid.cell(row + 1, column)).is_some_and(|under| is_near(under, sd));
            let is_finer = || values.iter().all(|&value| decimals(value) < decimals(stated));
            values.len() > 2 && is_near(stated, Statistic::Mean.of(values)) && (has_sd || is_finer())
        })
    }

    /// A mean or a sum at the foot that no word announces is always asked about.
    fn find_unlabelled(&mut self) {
        if self.grid.height() > self.first + MOST_ADDED {
            return;
        }
        let data = self.data_in(self.first..self.grid.height());
        let grid = self.grid;
        let last_cell = |row: usize| grid.filled(row).next_back().map_or("", |(_, cell)| cell);
        let mut last_places = data.len().saturating_sub(4).max(3)..data.len();
        if let Some(place) = last_places.find(|&place| self.starts_statistics(data[place], &data[..place])) {
            self.layout.margins.extend(data[place..].iter().map(|&row| (row, Reason::Summary)));
            let question = "is the mean of the rows above. It and the rest are left out. Are they data?";
            return self.doubt(data[place], last_cell(data[place]), question);
        }
        let Some((&last, above)) = data.split_last() else { return };
        let is_sum = |_, stated: f64, values: &[f64]| {
            (stated - Statistic::Sum.of(values)).abs() <= 1e-9 * stated.abs() && Statistic::Most.of(values) < stated
        };
        if above.len() < 3 || !agrees(self.layout, grid, last, above, is_sum) {
            return;
        }
        if self.layout.columns.len() > 1 && grid.cell(last, 0).is_empty() {
            self.layout.margins.insert(last, Reason::Summary);
            self.doubt(last, last_cell(last), "is the sum of the rows above, and is left out. Is it data?");
        } else {
            self.doubt(last, last_cell(last), "is the sum of the rows above, and is used. Is it a total?");
        }
    }
}
