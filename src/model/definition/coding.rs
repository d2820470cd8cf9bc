//! How a column enters a model: its type, which of its levels is a success, and which the others are set against.

use crate::error::Result;
use crate::key::{Column, Edit, Frame, Key, Kind, Settings, Value};
use crate::model::ModelDefinition;
use crate::model::text::{EXPOSURE, FACTORS};
use crate::text::write::quoted;
use crate::text::{date, read};

pub static FAMILY: Key = Key::new(
    "family",
    "Outcomes are",
    Kind::Choice(&[
        ("measurements", "Measurements"),
        ("proportions", "Proportions"),
        ("counts", "Counts"),
        ("estimates", "Estimates"),
    ]),
    "",
);
/// Each entry of these two is `column:level`.
pub static POSITIVE: Key = Key::new("positive", "Success is", Kind::Labels, "");
pub static REFERENCE: Key = Key::new("reference", "Reference", Kind::Labels, "");

/// Outcomes that are usually the ones counted.
const EVENTS: [&str; 3] = ["died", "dead", "death"];

fn chosen_level(key: &Key, settings: &Settings, column: &Column) -> Result<Option<f64>> {
    let entries = settings.labels(key).unwrap_or_default();
    let prefix = format!("{}:", column.name);
    let Some(wanted) = entries.iter().find_map(|entry| entry.strip_prefix(&prefix)) else { return Ok(None) };
    match column.levels().into_iter().find(|&level| column.cell(level) == wanted) {
        Some(level) => Ok(Some(level)),
        None => Err(key.error(format!("{} has no row of {}. Choose another.", quoted(&column.name), quoted(wanted)))),
    }
}

/// The edit that gives one column another level, and leaves the other columns theirs.
pub fn choosing(key: &'static Key, entries: &[String], column: &str, level: &str) -> Edit {
    let prefix = format!("{column}:");
    let mut entries: Vec<String> = entries.iter().filter(|entry| !entry.starts_with(&prefix)).cloned().collect();
    if !level.is_empty() {
        entries.push(format!("{prefix}{level}"));
    }
    if entries.is_empty() { key.unset() } else { key.set(Value::Labels(entries.into())) }
}

/// The levels, with the reference first: as chosen, or else any control, or else the first in order.
pub fn reference_first(settings: &Settings, column: &Column) -> Result<Vec<f64>> {
    let mut levels = column.baseline_first();
    if let Some(reference) = chosen_level(&REFERENCE, settings, column)? {
        levels.sort_by_key(|&level| level != reference);
    }
    Ok(levels)
}

/// The level that counts as 1: as chosen, or else a yes, or else the later of two.
pub fn success(settings: &Settings, column: &Column) -> Result<Option<f64>> {
    let chosen = chosen_level(&POSITIVE, settings, column)?;
    Ok(chosen.or_else(|| usual_success(column)))
}

fn usual_success(column: &Column) -> Option<f64> {
    let levels = column.levels();
    if column.is_yes_or_no() {
        let outcomes = column.with_values(levels.clone()).numbers().ok()?;
        return outcomes.iter().position(|&outcome| outcome == 1.0).map(|place| levels[place]);
    }
    let [first, second] = levels[..] else { return None };
    let is_event = EVENTS.iter().any(|event| event.eq_ignore_ascii_case(&column.cell(first)));
    Some(if is_event { first } else { second })
}

/// Whether a model that can have a success has one now: its outcomes are proportions, with no column of trials.
pub fn has_one_trial_in_each_row(settings: &Settings) -> bool {
    let is_proportion = !settings.has(&FAMILY) || settings.is(&FAMILY, "proportions");
    is_proportion && settings.text_of(&EXPOSURE).is_empty()
}

/// Outcomes of one trial each.
pub struct Outcomes {
    /// As 1 and 0. Its name says which level is 1, unless that is plain.
    pub column: Column,
    /// The names of 0 and 1.
    pub labels: Option<[String; 2]>,
}

pub fn outcomes(settings: &Settings, column: &Column) -> Result<Outcomes> {
    let success = success(settings, column)?;
    if column.is_yes_or_no() && success == usual_success(column) {
        return Ok(Outcomes { column: column.as_numbers()?, labels: column.binary_labels() });
    }
    let levels = column.levels();
    let name = quoted(&column.name);
    let Some(success) = success else {
        let count = levels.len();
        return Err(POSITIVE.error(format!(
            "{name} must have two different values, and it has {count}. Choose the column of trials, or what counts as a success."
        )));
    };
    let label = column.cell(success);
    let others: Vec<f64> = levels.into_iter().filter(|&level| level != success).collect();
    let failure = if let [only] = others[..] { column.cell(only) } else { format!("not {label}") };
    let values = column.values.iter().map(|&value| if value.is_nan() { value } else { f64::from(value == success) });
    Ok(Outcomes {
        column: Column::of_numbers(&format!("{} = {label}", column.name), values),
        labels: Some([failure, label]),
    })
}

/// Whether every label is a time such as 2:30, which could be in hours or in minutes.
fn holds_times(column: &Column) -> bool {
    let is_time = |label: &String| label.contains(':') && label.bytes().all(|byte| b"0123456789:.".contains(&byte));
    !column.labels.is_empty() && column.labels.iter().all(is_time)
}

/// Whether a column has text, but is taken for labels only if the user says so.
pub fn is_labels_only_if_asked(column: &Column) -> bool {
    !column.labels.is_empty() && (column.is_numeric() || column.holds_dates() || holds_times(column))
}

/// A column as numbers or as labels, ready for a line.
pub struct Predictor {
    pub column: Column,
    /// The date that is day 0, where the numbers are days.
    pub first_day: Option<String>,
}

fn in_days(column: &Column) -> Result<Predictor> {
    let name = quoted(&column.name);
    let readings = date::readings(&column.labels);
    let [days] = &readings[..] else {
        return Err(FACTORS.error(match column.labels.iter().find(|label| !date::is_date(label)) {
            Some(label) => format!("{name} must hold dates, but it has {}.", quoted(label)),
            None => format!(
                "{name} has dates such as {}, whose days and months cannot be told apart. Write them all as 2025-03-31.",
                quoted(&column.labels[0])
            ),
        }));
    };
    let first = (0..days.len()).min_by(|&one, &other| days[one].total_cmp(&days[other])).unwrap_or(0);
    let since_first = |&value: &f64| if value.is_nan() { value } else { days[value as usize] - days[first] };
    let numbers = Column::of_numbers(&column.name, column.values.iter().map(since_first));
    Ok(Predictor { column: numbers, first_day: Some(column.labels[first].clone()) })
}

pub fn predictor(settings: &Settings, column: Column) -> Result<Predictor> {
    let is_factor = settings.labels(&FACTORS).is_some_and(|names| names.contains(&column.name));
    let column = if is_factor && column.labels.is_empty() {
        column.as_labels()
    } else if is_factor {
        column
    } else if column.holds_dates() {
        return in_days(&column);
    } else if is_labels_only_if_asked(&column) {
        column.as_numbers()?
    } else {
        column
    };
    Ok(Predictor { column, first_day: None })
}

/// The edits of a link of version 1 or 2, with what it took for granted spelt out. Dates, and up to six numbers among
/// text, were labels. Of two labels that are not yes and no, the later was the success.
pub fn as_in_version_2(definition: &ModelDefinition, mut edits: Vec<Edit>) -> Vec<Edit> {
    if !crate::parts::HAS_REST {
        return edits;
    }
    let given = |key: Option<&Key>| edits.iter().find(|edit| Some(edit.key) == key).and_then(|edit| edit.value.clone());
    let Some(Value::Frame(frame)) = given(definition.frame_key()) else { return edits };
    let mut factors = match given(Some(&FACTORS)) {
        Some(Value::Labels(names)) => names.to_vec(),
        _ => Vec::new(),
    };
    let mut successes = Vec::new();
    for column in &frame.columns {
        let numbers = column.labels.iter().filter(|label| read::plain(label).is_ok()).count();
        if is_labels_only_if_asked(column) && numbers <= 6 && !factors.contains(&column.name) {
            factors.push(column.name.clone());
        }
        if column.labels.len() == 2 && !column.is_yes_or_no() && usual_success(column) == Some(0.0) {
            successes.push(format!("{}:{}", column.name, column.labels[1]));
        }
    }
    for (key, entries) in [(&FACTORS, factors), (&POSITIVE, successes)] {
        if definition.constants.contains(&key) && !entries.is_empty() {
            edits.retain(|edit| edit.key != key);
            edits.push(key.set(Value::Labels(entries.into())));
        }
    }
    edits
}

/// The two columns whose product an entry such as "x:g" is. A column's own name comes first, colons and all.
pub fn product<'a>(frame: &Frame, entry: &'a str) -> Option<[&'a str; 2]> {
    let halves = entry.match_indices(':').map(|(at, _)| [&entry[..at], &entry[at + 1..]]);
    halves.filter(|_| frame.column(entry).is_none()).find(|names| names.iter().all(|name| frame.column(name).is_some()))
}

/// Among predictors, as in R's `y ~ 1`, this stands for none.
pub const INTERCEPT: &str = "1";

pub fn is_intercept(frame: &Frame, entry: &str) -> bool {
    entry == INTERCEPT && frame.column(entry).is_none()
}
