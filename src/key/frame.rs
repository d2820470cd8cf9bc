//! Data as named columns, of numbers or of labels, with values missing anywhere.

use super::Value;
use crate::math::sorted_distinct;
use crate::text::{date, expression, read, values, write};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

const LARGEST_NUMBER: f64 = 1e15;
const MOST_COLUMNS: usize = 1000;

fn number_in(cell: &str) -> Option<f64> {
    read::plain(cell).ok().filter(|number| number.abs() <= LARGEST_NUMBER)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// NaN where missing. In a column of labels, each is a place in `labels`.
    pub values: Rc<[f64]>,
    /// In alphabetical order. Empty in a column of numbers.
    pub labels: Rc<[String]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub columns: Vec<Column>,
    /// Whether it is a whole file, so that a link must leave out the columns that the model does not use.
    pub is_private: bool,
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|column| column.values.iter().map(|value| value.to_bits()));
        self.name == other.name
            && (Rc::ptr_eq(&self.values, &other.values) || (self.labels == other.labels && own.eq(others)))
    }
}

/// A header as a model's text can spell it: "Height (cm)" is Height_cm.
pub fn identifier(name: &str) -> String {
    if expression::name_length(name) == name.len() && !name.is_empty() {
        return name.into();
    }
    let joined =
        name.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if joined.starts_with(char::is_alphabetic) { joined } else { format!("x{joined}") }
}

impl Column {
    /// Follows a number that does not go with the rest, as 0.5 beside 45%, so that it passes for neither it nor a label.
    pub const UNCLEAR: &str = " (unclear)";

    pub fn of_numbers(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        Self { name: name.into(), values: values.into_iter().collect(), labels: Rc::default() }
    }

    /// `None` is a missing one.
    pub fn of_labels(name: &str, cells: &[Option<&str>]) -> Self {
        let mut places: BTreeMap<&str, f64> = cells.iter().flatten().map(|&label| (label, 0.0)).collect();
        for (index, place) in places.values_mut().enumerate() {
            *place = index as f64;
        }
        let values = cells.iter().map(|cell| cell.map_or(f64::NAN, |label| places[label])).collect();
        Self { name: name.into(), values, labels: places.into_keys().map(str::to_owned).collect() }
    }

    /// As a link has it: `1,2,NA,4`.
    pub fn parse(name: &str, text: &str) -> Result<Self, String> {
        values::check_count(text.matches(',').count() + 1)?;
        let Value::Labels(cells) = Value::labels(&text.replace(char::is_control, " ")) else {
            return Err(String::new());
        };
        let cells: Vec<Option<&str>> =
            cells.iter().map(|cell| Some(cell.trim()).filter(|cell| !["", "NA"].contains(cell))).collect();
        let number = |cell: &Option<&str>| cell.map_or(Some(f64::NAN), number_in);
        Ok(match cells.iter().map(number).collect::<Option<Vec<f64>>>() {
            Some(numbers) => Self::of_numbers(name, numbers),
            None => Self::of_labels(name, &cells),
        })
    }

    /// A slip does not change a column's type, which is that of half its cells or of half its different labels.
    fn is_mostly(&self, test: fn(&str) -> bool) -> bool {
        const MOST_JUDGED: usize = 100;
        let known = self.values.iter().filter(|value| !value.is_nan()).take(MOST_JUDGED);
        let cells: Vec<&String> = known.filter_map(|&value| self.labels.get(value as usize)).collect();
        let different: Vec<&String> = self.labels.iter().take(MOST_JUDGED).collect();
        [cells, different].iter().any(|texts| 2 * texts.iter().filter(|text| test(text)).count() >= texts.len().max(1))
    }

    /// Even with some text among its numbers, which is then a fault to be named.
    pub fn is_numeric(&self) -> bool {
        self.labels.is_empty() || self.is_mostly(|text| read::plain(text).is_ok() || text.ends_with(Self::UNCLEAR))
    }

    pub fn holds_dates(&self) -> bool {
        self.is_mostly(date::is_date)
    }

    /// Whether its values come twice each, on average, as groups do and measurements seldom do.
    pub fn repeats(&self) -> bool {
        2 * self.levels().len() <= self.values.len()
    }

    pub fn is_whole(&self) -> bool {
        self.labels.is_empty() && self.values.iter().all(|value| value.is_nan() || value.fract() == 0.0)
    }

    /// Whether it holds nothing but 1 and 0, yes and no, and the like.
    pub fn is_yes_or_no(&self) -> bool {
        self.numbers().is_ok_and(|numbers| numbers.iter().all(|&value| value.is_nan() || value == 0.0 || value == 1.0))
    }

    /// Whether no value comes twice.
    pub fn is_distinct(&self) -> bool {
        self.levels().len() == self.values.iter().filter(|value| !value.is_nan()).count()
    }

    /// Whatever its case, spaces and signs.
    pub fn is_headed(&self, headers: &[&str]) -> bool {
        let bare = |text: &str| text.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
        headers.iter().any(|header| bare(header) == bare(&self.name))
    }

    /// A value as it is written.
    pub fn cell(&self, value: f64) -> String {
        match self.labels.get(value as usize) {
            _ if value.is_nan() => "NA".into(),
            Some(label) => label.clone(),
            None => write::exact(value),
        }
    }

    /// The inverse of `cell`.
    pub fn value_of(&self, cell: &str) -> Option<f64> {
        if self.labels.is_empty() {
            number_in(cell)
        } else {
            self.levels().into_iter().find(|&level| self.cell(level) == cell)
        }
    }

    /// Its numbers as labels, in their own order.
    pub fn as_labels(&self) -> Self {
        let levels = self.levels();
        let place =
            |&value: &f64| if value.is_nan() { value } else { levels.partition_point(|&level| level < value) as f64 };
        Self {
            labels: levels.iter().map(|&level| self.cell(level)).collect(),
            ..self.with_values(self.values.iter().map(place))
        }
    }

    pub fn text(&self) -> String {
        Value::Labels(self.values.iter().map(|&value| self.cell(value)).collect()).text()
    }

    /// The different values, in ascending order.
    pub fn levels(&self) -> Vec<f64> {
        sorted_distinct(self.values.to_vec())
    }

    pub fn with_values(&self, values: impl IntoIterator<Item = f64>) -> Self {
        Self { values: values.into_iter().collect(), ..self.clone() }
    }

    pub fn at_rows(&self, rows: &[usize]) -> Self {
        self.with_values(rows.iter().map(|&row| self.values[row]))
    }

    /// Of just two labels, those for 0 and 1. Unless they are yes and no, or the like, that is their alphabetical order.
    pub fn binary_labels(&self) -> Option<[String; 2]> {
        let [first, second] = <[String; 2]>::try_from(self.labels.to_vec()).ok()?;
        let is_reversed = self.with_values([0.0, 1.0]).numbers().is_ok_and(|outcomes| outcomes[0] > outcomes[1]);
        Some(if is_reversed { [second, first] } else { [first, second] })
    }

    /// Yes and no, and the like, count as 1 and 0. The error is a label that is no number.
    pub fn numbers(&self) -> Result<Rc<[f64]>, &str> {
        if self.labels.is_empty() {
            return Ok(self.values.clone());
        }
        let t_is_true = self.labels.iter().any(|label| label.eq_ignore_ascii_case("f"));
        let outcomes: Option<Vec<f64>> = self.labels.iter().map(|label| values::outcome(label, t_is_true)).collect();
        let Some(outcomes) = outcomes else {
            return Err(self.labels.iter().find(|label| read::plain(label).is_err()).unwrap_or(&self.labels[0]));
        };
        Ok(self.values.iter().map(|&place| if place.is_nan() { place } else { outcomes[place as usize] }).collect())
    }
}

impl Frame {
    /// What a link has in place of columns that are too long for it.
    pub const OMITTED: &str = "omitted";

    pub fn is_omitted(&self) -> bool {
        self.is_private && self.columns.is_empty()
    }

    pub fn of(columns: Vec<Column>) -> Self {
        Self { columns, is_private: false }
    }

    /// By its name, or by its `identifier`.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let exact = self.columns.iter().find(|column| column.name == name);
        exact.or_else(|| self.columns.iter().find(|column| identifier(&column.name) == name))
    }

    pub fn rows(&self) -> usize {
        self.columns.iter().map(|column| column.values.len()).max().unwrap_or(0)
    }

    pub fn cells(&self) -> usize {
        self.columns.iter().map(|column| column.values.len()).sum()
    }

    /// A column on each line, as `name=1,2,3`.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text == Self::OMITTED {
            return Ok(Self { columns: Vec::new(), is_private: true });
        }
        let column = |line: &str| {
            line.split_once('=')
                .ok_or("Write column.NAME=1,2,3.".into())
                .and_then(|(name, text)| Column::parse(name, text))
        };
        text.lines().take(MOST_COLUMNS).map(column).collect::<Result<_, _>>().map(Self::of)
    }

    pub fn text(&self) -> String {
        self.columns.iter().map(|column| format!("{}={}", column.name, column.text())).collect::<Vec<_>>().join("\n")
    }
}
