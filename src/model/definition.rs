//! How a model appears in a scenario, and in a table of data.

pub mod coding;
pub mod forms;

use super::{ModelRef, NounSlot};
use crate::error::Result;
use crate::key::{Edit, Key, Settings};
use crate::math::Interval;
use crate::prior::Family;
use crate::text::rule::Rule;
use crate::text::values::Observation;

#[derive(Clone, Copy)]
pub struct ModelDefinition {
    pub name: &'static str,
    pub label: &'static str,
    /// The question that it answers, which heads its part of the menu.
    pub topic: &'static str,
    pub priors: &'static [PriorSlot],
    /// The usual family for a prior on all the parameters at once. One of those takes the first slot, and is alone.
    pub joint_prior: Option<&'static Family>,
    /// Which unknown to ask about, where there are several.
    pub parameter: Option<&'static Key>,
    /// What is known before any outcome is: a known sd, the x of each row.
    pub constants: &'static [&'static Key],
    pub summaries: &'static [&'static Key],
    /// The keys whose defaults are a demonstration's, and give way to values that suit the user's data.
    pub fitted: &'static [&'static Key],
    /// The names of the rows.
    pub labels: Option<&'static Key>,
    /// The name of x, where the outcomes depend on one.
    pub predictor: Option<&'static Key>,
    /// What an observation is called, and then what is counted among them, and its opposite.
    pub nouns: &'static [NounSlot],
    pub entry: Entry,
    /// Two summaries, of which the first cannot exceed the second.
    pub part_of_whole: Option<[&'static Key; 2]>,
    pub values: Option<Values>,
    /// How much to predict, then any other keys that say what.
    pub future: &'static [&'static Key],
    /// Where its data are one or two samples of measurements.
    pub t_test: Option<super::TTest>,
    /// The columns that a table can give.
    pub columns: &'static [Column],
    /// The summaries of a table's rows, where they are not plain values.
    pub gather: fn(&[Row]) -> Vec<Edit>,
    pub build: fn(&Settings) -> Result<ModelRef>,
}

/// How the data are typed in.
#[derive(Clone, Copy)]
pub enum Entry {
    /// A field for each summary and constant.
    Fields,
    /// A table of hypotheses, and a button for each kind of evidence.
    Hypotheses,
    /// Named columns, of which these keys pick some.
    Columns(&'static [Pick]),
    /// A name, a prior shape and a count for each category.
    Categories,
    /// The same fields for each of these rows.
    FieldsByRow(&'static [&'static str]),
    /// A table with these columns.
    Table(&'static [&'static Key]),
}

/// A key that names a column, or several.
pub struct Pick {
    pub key: &'static Key,
    /// What having none is called, where that is allowed.
    pub none: Option<&'static str>,
    /// Whether the other settings call for it.
    pub applies: fn(&Settings) -> bool,
    /// The keys that say how its columns are coded: their type, their success or their reference level.
    pub codings: &'static [&'static Key],
    /// Whether most users can do without it, so that its control is folded away.
    pub is_extra: bool,
}

impl Pick {
    pub const fn of(key: &'static Key) -> Self {
        Self { key, none: None, applies: |_| true, codings: &[], is_extra: false }
    }

    pub const fn or_none(key: &'static Key, none: &'static str) -> Self {
        Self { none: Some(none), ..Self::of(key) }
    }
}

/// A place for a prior.
#[derive(Clone, Copy, PartialEq)]
pub struct PriorSlot {
    pub key: &'static Key,
    pub range: Interval,
    /// The conjugate family, or the first on offer.
    pub usual: &'static Family,
}

/// The data one by one. Where given, they stand in for the summaries.
#[derive(Clone, Copy)]
pub struct Values {
    pub key: &'static Key,
    /// In the order of `ModelDefinition::summaries`.
    pub summarise: fn(&[f64]) -> Vec<f64>,
}

/// The place of a column's number in a `Row`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Value,
    /// Trials or exposure, 1 where there is no such column.
    Size,
    /// How many times the row counts.
    Frequency,
    /// A dose, a standard error, or which of two groups.
    Other,
}

pub type Row = [f64; 4];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Values(Observation),
    /// Names of two groups to compare.
    TwoGroups,
    /// Names to be counted.
    Categories,
}

impl Content {
    /// Whether its numbers have no decimals.
    pub fn is_whole(self) -> bool {
        !matches!(self, Self::Values(Observation::Number(rule)) if !rule.whole)
    }
}

pub struct Column {
    pub part: Part,
    pub label: &'static str,
    /// Headers that mark a column as this one, in lower case and with spaces for punctuation. The first says nothing of
    /// the user's problem.
    pub headers: &'static [&'static str],
    pub content: Content,
    pub required: bool,
}

impl Column {
    pub const FREQUENCY: Self = Self::optional(Part::Frequency, "Frequency", &["freq", "frequency"], Rule::COUNT);
    pub const TRIALS: Self = Self::optional(
        Part::Size,
        "Trials",
        &["trials", "n", "total", "attempts", "applications", "tested", "population"],
        Rule::COUNT,
    );
    pub const SUCCESSES: Self =
        Self { content: Content::Values(Observation::Binary), ..Self::value("Successes", &["successes"], Rule::COUNT) };

    pub const fn optional(part: Part, label: &'static str, headers: &'static [&'static str], rule: Rule) -> Self {
        Self { part, label, headers, content: Content::Values(Observation::Number(rule)), required: false }
    }

    pub const fn value(label: &'static str, headers: &'static [&'static str], rule: Rule) -> Self {
        Self { required: true, ..Self::optional(Part::Value, label, headers, rule) }
    }
}

/// The total of one part over the rows, each counted as often as its frequency says.
pub fn total(rows: &[Row], part: Part, keep: &dyn Fn(&Row) -> bool) -> f64 {
    rows.iter().filter(|row| keep(row)).map(|row| row[part as usize] * row[Part::Frequency as usize]).sum::<f64>() + 0.0
}

impl ModelDefinition {
    /// What a definition does not have, unless it says so.
    pub const BARE: Self = Self {
        name: "",
        label: "",
        topic: "How large is it?",
        priors: &[],
        joint_prior: None,
        parameter: None,
        constants: &[],
        summaries: &[],
        fitted: &[],
        labels: None,
        predictor: None,
        nouns: &[],
        entry: Entry::Fields,
        part_of_whole: None,
        values: None,
        future: &[],
        t_test: None,
        columns: &[],
        gather: |_| Vec::new(),
        build: |_| Err(crate::Error::new("model", "There is no such model.")),
    };

    /// The key of the first prior, where the model has a place for one.
    pub fn prior(&self) -> Option<&'static Key> {
        self.priors.first().map(|slot| slot.key)
    }

    pub fn reads_tables(&self) -> bool {
        !self.columns.is_empty() || self.frame_key().is_some()
    }

    /// Whether a table has a column of its own for the names.
    pub fn names_rows(&self) -> bool {
        self.labels.is_some() && matches!(self.entry, Entry::Table(_))
    }

    pub fn picks(&self) -> &'static [Pick] {
        if let Entry::Columns(picks) = self.entry { picks } else { &[] }
    }

    pub fn frame_key(&self) -> Option<&'static Key> {
        self.constants.iter().copied().find(|key| key.kind == crate::key::Kind::Frame)
    }

    pub fn compares_groups(&self) -> bool {
        self.columns.iter().any(|column| column.content == Content::TwoGroups)
    }

    /// Those of a table that is to be typed.
    pub fn stock_headers(&self) -> Vec<&'static str> {
        if self.columns.is_empty() {
            return vec!["x", "y"];
        }
        let names = if self.names_rows() { self.labels.map(|key| key.label) } else { None };
        let columns = self.columns.iter().filter(|column| column.part != Part::Frequency);
        names.into_iter().chain(columns.map(|column| column.headers[0])).collect()
    }

    pub fn is_stock_header(&self, header: &str) -> bool {
        self.columns.iter().any(|column| column.headers.first().is_some_and(|stock| stock.eq_ignore_ascii_case(header)))
    }

    pub fn values_key(&self) -> Option<&'static Key> {
        self.values.map(|values| values.key)
    }
}
