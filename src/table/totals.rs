//! Rows that sum up the others. A word such as Total only suggests one: its numbers must agree.

use super::column::{number, plain_words};
use super::{Grid, Layout};
use crate::math::{mean, sort, sum_of_squares};

const MOST_CHECKED_COLUMNS: usize = 20;

#[derive(Clone, Copy)]
pub(super) enum Statistic {
    Sum,
    Mean,
    Median,
    Sd,
    Variance,
    StandardError,
    Least,
    Most,
    Range,
    Count,
}

const NAMES: [(Statistic, &str); 10] = [
    (Statistic::Sum, "total totals subtotal sum totale totaal gesamt summe somme suma overall all"),
    (Statistic::Mean, "mean average avg mittelwert durchschnitt moyenne promedio gemiddelde total overall all"),
    (Statistic::Median, "median médiane"),
    (Statistic::Sd, "sd stdev std stddev dev deviation standardabweichung écart desviación"),
    (Statistic::Variance, "variance"),
    (Statistic::StandardError, "se"),
    (Statistic::Least, "lowest min minimum"),
    (Statistic::Most, "highest max maximum"),
    (Statistic::Range, "range"),
    (Statistic::Count, "n count"),
];
/// Among other words, these are more often part of a name.
const ONLY_ALONE: [&str; 9] = ["all", "se", "min", "minimum", "max", "maximum", "range", "n", "count"];

impl Statistic {
    /// Those that a row's label may mean.
    pub fn named_by(label: &str) -> Vec<Self> {
        let words = plain_words(label);
        let is_said = |name: &str| {
            if ONLY_ALONE.contains(&name) { words == name } else { words.split(' ').any(|word| word == name) }
        };
        NAMES.iter().filter(|(_, names)| names.split(' ').any(is_said)).map(|&(statistic, _)| statistic).collect()
    }

    pub fn of(self, values: &[f64]) -> f64 {
        let count = values.len() as f64;
        match self {
            Self::Sum => values.iter().sum(),
            Self::Mean => mean(values),
            Self::Median => {
                let mut sorted = values.to_vec();
                sort(&mut sorted);
                (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
            }
            Self::Sd => Self::Variance.of(values).sqrt(),
            Self::Variance => sum_of_squares(values) / (count - 1.0),
            Self::StandardError => Self::Sd.of(values) / count.sqrt(),
            Self::Least => values.iter().copied().fold(f64::INFINITY, f64::min),
            Self::Most => values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
            Self::Range => Self::Most.of(values) - Self::Least.of(values),
            Self::Count => count,
        }
    }
}

pub(super) fn decimals(value: f64) -> usize {
    value.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

/// Whether `stated` is `exact`, rounded to the decimals that it shows.
pub(super) fn rounds_to(exact: f64, stated: f64) -> bool {
    (exact - stated).abs() <= 0.5 * 0.1_f64.powi(decimals(stated) as i32) + 1e-9 * exact.abs()
}

/// Whether a row has numbers, and each passes a test against those that `others` have in its column.
pub(super) fn agrees(
    layout: &Layout,
    grid: Grid,
    row: usize,
    others: &[usize],
    test: impl Fn(usize, f64, &[f64]) -> bool,
) -> bool {
    let is_measured = |&column: &usize| layout.columns[column].is_numeric && !layout.columns[column].is_identifier;
    let mut has_number = false;
    for column in (0..layout.columns.len()).filter(is_measured).take(MOST_CHECKED_COLUMNS) {
        // The decimal mark is not yet known, so either will do.
        let verdicts = [false, true].into_iter().filter_map(|decimal_comma| {
            let read = |row: usize| number(grid.cell(row, column), decimal_comma).ok().map(|(value, _)| value);
            let stated = read(row)?;
            let values: Vec<f64> = others.iter().filter_map(|&other| read(other)).collect();
            Some(!values.is_empty() && test(column, stated, &values))
        });
        let mut verdicts = verdicts.peekable();
        if verdicts.peek().is_some() {
            has_number = true;
            if !verdicts.any(|is_right| is_right) {
                return false;
            }
        }
    }
    has_number
}
