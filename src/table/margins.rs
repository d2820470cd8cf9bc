//! What people put around their data: units and questions under the header, and totals and notes at the foot.

use super::column::{any_number, plain_words};
use super::{Grid, Layout};
use crate::math::{mean, sum_of_squares};
use crate::text::values::is_missing;
use crate::text::write::quoted;

const MOST_AT_FOOT: usize = 30;
/// A longer table's totals are told by their labels alone.
const MOST_ADDED: usize = 5000;

const TOTALS: &str = "total totals subtotal sum totale totaal gesamt summe somme suma";
const STATISTICS: &str = "mean average avg median sd stdev std stddev deviation variance overall highest lowest mittelwert durchschnitt standardabweichung moyenne écart médiane promedio desviación gemiddelde";
/// These can also be a name or a category.
const LESSER_STATISTICS: &str = "n count min max minimum maximum range se all mode";
const MOST_POINTS: [&str; 6] =
    ["points possible", "possible points", "max points", "max score", "maximum points", "out of"];

/// Why a row is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Missing,
    Filter,
    OtherGroup,
    ByHand,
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
            Self::Summary => ["Total or summary", "of totals or summaries"],
            Self::Subheader => ["Part of the header", "under the header"],
            Self::Repeat => ["The header again", "of the header again"],
            Self::Note => ["Note", "of notes"],
            Self::Title => ["Title", "of title"],
            Self::Comment => ["Comment", "of comment"],
            Self::Blank => ["Blank", "blank"],
            Self::Header => ["Header", "of header"],
        }
    }
}

fn has_any(words: &str, among: &str) -> bool {
    words.split(' ').any(|word| among.split(' ').any(|it| it == word))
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

/// Whether the first cell of a row, anywhere in a table, marks it as a sum of others.
pub fn is_subtotal(label: &str) -> bool {
    let label = label.trim_end_matches(':');
    ["total", "totals", "subtotal", "sub-total", "grand total"].iter().any(|it| it.eq_ignore_ascii_case(label))
}

/// Whether a row holds the sum or the mean of the data above it, in every column where it has a number.
fn adds_up(layout: &Layout, grid: Grid, first: usize, row: usize, may_be_mean: bool) -> bool {
    let above: Vec<usize> =
        (first..row.min(first + MOST_ADDED)).filter(|&it| layout.reason(grid, it).is_none()).collect();
    let checks =
        layout.columns.iter().enumerate().filter(|it| it.1.is_numeric && !it.1.is_naming).filter_map(|(column, _)| {
            let values: Vec<f64> = above.iter().filter_map(|&it| any_number(grid.cell(it, column))).collect();
            let (stated, sum) = (any_number(grid.cell(row, column))?, values.iter().sum::<f64>());
            let is_sum = (stated - sum).abs() <= 1e-9 * sum.abs() && values.iter().all(|&it| it < stated);
            Some(is_sum || (may_be_mean && (stated - sum / values.len() as f64).abs() <= 0.01 * stated.abs()))
        });
    let checks: Vec<bool> = checks.take(20).collect();
    above.len() > 1 && !checks.is_empty() && !checks.contains(&false)
}

/// Whether a row gives the mean of the data above it too well for chance: to many digits, or with their sd under it.
fn starts_statistics(layout: &Layout, grid: Grid, first: usize, row: usize) -> bool {
    let above: Vec<usize> =
        (first..row.min(first + MOST_ADDED)).filter(|&it| layout.reason(grid, it).is_none()).collect();
    layout.columns.iter().enumerate().filter(|it| it.1.is_numeric && !it.1.is_naming).take(20).any(|(column, _)| {
        let values: Vec<f64> = above.iter().filter_map(|&it| any_number(grid.cell(it, column))).collect();
        let sd = (sum_of_squares(&values) / (values.len() as f64 - 1.0)).sqrt();
        let is_near = |row: usize, right: f64, share: f64| {
            any_number(grid.cell(row, column)).is_some_and(|it| (it - right).abs() < share * sd)
        };
        // A mean has more decimals than the values that it is of.
        let decimals = |row: usize| {
            any_number(grid.cell(row, column)).map_or(0, |it| it.to_string().split('.').nth(1).map_or(0, str::len))
        };
        let is_finer = || above.iter().all(|&other| decimals(other) < decimals(row));
        values.len() > 2 && is_near(row, mean(&values), 0.01) && (is_near(row + 1, sd, 0.01) || is_finer())
    })
}

/// Adds to the layout's margins and doubts. `first` is the first row of data.
pub fn find(layout: &mut Layout, grid: Grid, first: usize) {
    let label =
        |row: usize| grid.filled(row).next().filter(|cell| any_number(cell.1).is_none()).map_or("", |cell| cell.1);
    let doubt =
        |row: usize, text: &str, what: &str| (row, format!("Line {}, {}, {what}", grid.line(row), quoted(text)));
    let numeric: Vec<usize> = (0..layout.columns.len()).filter(|&column| layout.columns[column].is_numeric).collect();
    for (&row, _) in layout.margins.iter().filter(|it| *it.1 == Reason::Subheader) {
        let cells = || numeric.iter().map(move |&column| grid.cell(row, column));
        let is_partly_numbers =
            cells().any(|it| any_number(it).is_some()) && !MOST_POINTS.contains(&plain_words(label(row)).as_str());
        // Under a name, "absent" is a fault in the data. Units have no name beside them.
        if let ([column], true) = (&numeric[..], numeric == [0] || !grid.cell(row, 0).is_empty())
            && !grid.cell(row, *column).starts_with(['(', '['])
        {
            layout.doubts.push(doubt(row, grid.cell(row, *column), "was taken for part of the header. Is it data?"));
        } else if let Some(cell) = cells().find(|it| any_number(it).is_none()).filter(|_| is_partly_numbers) {
            layout.doubts.push(doubt(row, cell, "was taken for part of the header. Is it data?"));
        }
    }
    let gradebook =
        (first..grid.height().min(first + 3)).filter(|&row| MOST_POINTS.contains(&plain_words(label(row)).as_str()));
    layout.margins.extend(gradebook.map(|row| (row, Reason::Subheader)));

    let is_written = |&row: &usize| grid.filled(row).next().is_some();
    let mut foot: Vec<usize> =
        (first..grid.height()).rev().take(100 * MOST_AT_FOOT).filter(is_written).take(MOST_AT_FOOT).collect();
    let is_note = |row: usize| {
        // Between spaces, a note falls into many cells.
        if label(row).ends_with(':') && grid.filled(row).all(|cell| any_number(cell.1).is_none()) && !numeric.is_empty()
        {
            return true;
        }
        let is_alone = grid.filled(row).nth(1).is_none()
            || numeric.iter().all(|&it| is_missing(grid.cell(row, it))) && !numeric.is_empty();
        let is_apart = row > first && !is_written(&(row - 1)) && layout.columns.len() > 1;
        let is_prose =
            label(row).contains(": ") || label(row).starts_with('*') || label(row).split(' ').nth(3).is_some();
        is_alone
            && !label(row).is_empty()
            && (is_prose || is_apart)
            && (layout.columns.len() > 1 || !numeric.is_empty() || label(row).contains(": "))
    };
    // "Average" is a summary only where no row further up has it as its category.
    let is_summary = |row: usize| {
        let words = plain_words(label(row));
        let is_named = has_any(&words, TOTALS)
            || has_any(&words, STATISTICS)
            || LESSER_STATISTICS.split(' ').any(|it| it == words);
        let recurs = (first..row.min(first + 300)).any(|other| label(other).eq_ignore_ascii_case(label(row)));
        is_named && !numeric.is_empty() && (!recurs || is_subtotal(label(row)))
    };
    let count =
        foot.iter().take_while(|&&row| is_note(row) || is_summary(row)).count().min(foot.len().saturating_sub(1));
    let last_of_data = foot.get(count).copied();
    foot.truncate(count);
    let rows: Vec<(usize, bool)> = foot.into_iter().rev().map(|row| (row, is_note(row))).collect();
    let mut is_under_summary = false;
    for (row, is_note) in rows {
        let words = plain_words(label(row));
        let is_plain = words
            .split(' ')
            .all(|word| has_any(word, TOTALS) || has_any(word, STATISTICS) || has_any(word, "standard dev grand"));
        let is_sure = is_note || is_plain || is_under_summary || adds_up(layout, grid, first, row, true);
        if !is_sure {
            layout.doubts.push(doubt(row, label(row), "looks like a summary, and is left out. Is it data?"));
        }
        is_under_summary |= !is_note && is_sure;
        layout.margins.insert(row, if is_note { Reason::Note } else { Reason::Summary });
    }
    let last_rows: Vec<usize> =
        last_of_data.into_iter().flat_map(|last| last.saturating_sub(3).max(first + 3)..=last).collect();
    if let Some(place) = last_rows.iter().position(|&row| starts_statistics(layout, grid, first, row)) {
        layout.margins.extend(last_rows[place..].iter().map(|&row| (row, Reason::Summary)));
        let shown = grid.filled(last_rows[place]).next_back().map_or("", |cell| cell.1);
        layout.doubts.push(doubt(
            last_rows[place],
            shown,
            "is the mean of the rows above. It and the rest are left out. Are they data?",
        ));
    } else if let Some(row) = last_of_data.filter(|&row| row >= first + 3 && adds_up(layout, grid, first, row, false)) {
        let is_unnamed = layout.columns.len() > 1 && grid.cell(row, 0).is_empty();
        let shown = grid.filled(row).next_back().map_or("", |cell| cell.1);
        layout.margins.extend(is_unnamed.then_some((row, Reason::Summary)));
        let fate = if is_unnamed { "is left out. Is it data?" } else { "is used. Is it a total?" };
        layout.doubts.push(doubt(row, shown, &format!("is the sum of the rows above, and {fate}")));
    }
    // Such as "North total", between groups.
    for row in (first..grid.height().min(first + MOST_ADDED))
        .filter(|_| layout.columns.len() > 1 && !numeric.is_empty())
        .collect::<Vec<_>>()
    {
        let is_total = label(row).rsplit(' ').next().is_some_and(is_subtotal)
            || label(row).split(' ').next().is_some_and(is_subtotal);
        if is_total && layout.reason(grid, row).is_none() {
            layout.margins.insert(row, Reason::Summary);
            layout.doubts.push(doubt(row, label(row), "looks like a total, and is left out. Is it data?"));
        }
    }
}
