//! The data as rows, to tell a correction from other data, and to follow a row when others come and go.

use super::Scenario;
use crate::key::{Key, Kind};
use crate::model::Entry;
use std::collections::BTreeMap;

/// Longer data are not edited by hand.
const MOST_COMPARED: usize = 10_000;

/// The cells of one row, as text.
type Row = Vec<String>;

impl Scenario {
    /// The keys that hold the data one by one.
    pub(super) fn data_keys(&self) -> Vec<&'static Key> {
        self.definition.values_key().into_iter().chain(self.definition.frame_key()).collect()
    }

    /// The keys that say what the data are, whether as summaries, as lists or as columns.
    pub(super) fn keys_of_typed_data(&self) -> Vec<&'static Key> {
        let definition = self.definition;
        let lists = if let Entry::Table(keys) = definition.entry { keys } else { &[] };
        definition.summaries.iter().chain(lists).copied().chain(definition.frame_key()).collect()
    }

    pub(super) fn headers(&self) -> Vec<String> {
        self.columns().unwrap_or_default().columns.into_iter().map(|column| column.name).collect()
    }

    /// Empty where the data are only summaries, or too long to compare.
    fn rows(&self) -> Vec<Row> {
        let frame = self.columns().unwrap_or_default();
        let list_keys = match self.definition.entry {
            Entry::Table(keys) => keys.to_vec(),
            Entry::Categories => self.definition.summaries.to_vec(),
            _ => self.data_keys().into_iter().filter(|key| key.kind != Kind::Frame).collect(),
        };
        let lists: Vec<_> = list_keys.into_iter().filter_map(|key| self.numbers(key)).collect();
        let count = lists.iter().map(|list| list.len()).max().unwrap_or(frame.rows());
        if count.max(frame.cells()) > MOST_COMPARED {
            return Vec::new();
        }
        let row = |place: usize| {
            let numbers = lists.iter().filter_map(|list| list.get(place)).map(f64::to_string);
            let cells = frame.columns.iter().filter_map(|column| Some(column.cell(*column.values.get(place)?)));
            numbers.chain(cells).collect()
        };
        (0..count).map(row).collect()
    }

    /// Whether more than half of the rows of each are rows of the other.
    pub(super) fn has_much_the_same_data_as(&self, other: &Self) -> bool {
        let own_rows = self.rows();
        let other_rows = other.rows();
        let mut unmatched: BTreeMap<&Row, usize> = BTreeMap::new();
        for row in &other_rows {
            *unmatched.entry(row).or_default() += 1;
        }
        let mut shared = 0;
        for row in &own_rows {
            if let Some(count @ 1..) = unmatched.get_mut(row) {
                *count -= 1;
                shared += 1;
            }
        }
        self.headers() == other.headers() && 2 * shared > own_rows.len().max(other_rows.len())
    }
}

/// Where each row of the data went in an edit, for a model that has a quantity for each row, such as `theta3`.
#[derive(Default)]
pub(super) struct Moves {
    /// By what a quantity was called before the edit, what it is called afterwards. While its row is absent, that is a
    /// description of the row and not a key.
    keys: BTreeMap<String, String>,
}

impl Moves {
    pub fn between(before: &Scenario, after: &Scenario) -> Self {
        let mut keys = BTreeMap::new();
        let Some(labels) = before.definition.labels else { return Self { keys } };
        let Some(stem) = before.quantities.iter().find_map(|quantity| quantity.key.strip_suffix('1')) else {
            return Self { keys };
        };
        let old_rows = before.rows();
        let new_rows = after.rows();
        let old_names = before.labels(labels).unwrap_or_default();
        let new_names = after.labels(labels).unwrap_or_default();
        let is_named = !old_names.is_empty() && !new_names.is_empty();
        let absent = |names: &[String], rows: &[Row], place: usize| {
            format!("row {}", names.get(place).cloned().unwrap_or_else(|| rows[place].join(" ")))
        };
        for new in 0..new_rows.len() {
            keys.insert(absent(&new_names, &new_rows, new), format!("{stem}{}", new + 1));
        }
        for old in 0..old_rows.len() {
            let is_same = |new: &usize| {
                if is_named { new_names.get(*new) == old_names.get(old) } else { new_rows[*new] == old_rows[old] }
            };
            // Among as many rows as before, one that matches none was corrected where it stands.
            let in_place = (old_rows.len() == new_rows.len()).then_some(old);
            let found = (0..new_rows.len()).filter(is_same).min_by_key(|new| new.abs_diff(old));
            let new = if is_named { found.or(in_place) } else { in_place.or(found) };
            let key = new.map_or_else(|| absent(&old_names, &old_rows, old), |new| format!("{stem}{}", new + 1));
            keys.insert(format!("{stem}{}", old + 1), key);
        }
        Self { keys }
    }

    /// What a quantity is called afterwards. Any other name stays as it is.
    pub fn key_of(&self, quantity: &str) -> String {
        self.keys.get(quantity).map_or(quantity, String::as_str).to_owned()
    }

    pub fn keys_of(&self, names: &[String]) -> Vec<String> {
        names.iter().map(|name| self.key_of(name)).collect()
    }
}
