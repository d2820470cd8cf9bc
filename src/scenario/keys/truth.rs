//! The true values behind simulated data, as a scenario states them: by place in `truth` and `truth2`, or by name.

use crate::error::Result;
use crate::key::{Edit, Key, Value};
use crate::scenario::{Scenario, keys};
use crate::text::{read, write};

/// An unknown that takes a true value.
#[derive(Clone)]
pub struct Truth {
    /// Its place among the quantities.
    pub quantity: usize,
    pub name: String,
    /// `truth` or `truth2`, where that is the key to keep its value in.
    pub own_key: Option<&'static Key>,
    pub value: Option<f64>,
}

/// One entry of `true`, such as `sigma:2`.
fn entry(text: &str) -> Option<(&str, f64)> {
    let (name, value) = text.rsplit_once(':')?;
    Some((name.trim(), read::plain(value.trim()).ok().filter(|value| value.abs() <= 1e15)?))
}

impl Truth {
    /// The edits that state each of these that has a value.
    pub fn edits(truths: &[Self]) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut named = Vec::new();
        for truth in truths {
            match (truth.own_key, truth.value) {
                (Some(key), Some(value)) => edits.push(key.set(value)),
                (None, Some(value)) => named.push(format!("{}:{}", truth.name, write::exact(value))),
                (_, None) => {}
            }
        }
        if !named.is_empty() {
            edits.push(keys::TRUE.set(Value::Labels(named.into())));
        }
        edits
    }
}

impl Scenario {
    /// One for each of the model's `unknowns`.
    pub fn truths(&self) -> Vec<Truth> {
        let entries = self.labels(&keys::TRUE).unwrap_or_default();
        let entries: Vec<(&str, f64)> = entries.iter().filter_map(|text| entry(text)).collect();
        let truth = |(place, quantity): (usize, usize)| {
            let name = self.quantities[quantity].key.clone();
            let by_name = entries.iter().find(|(key, _)| *key == name).map(|&(_, value)| value);
            let key = keys::TRUTH.get(place).copied();
            let by_place = key.and_then(|key| self.optional(key));
            let is_kept_by_place = by_name.is_none() && (by_place.is_some() || place < self.definition.priors.len());
            let own_key = if is_kept_by_place { key } else { None };
            Truth { quantity, name, own_key, value: by_name.or(by_place) }
        };
        self.model.unknowns().into_iter().enumerate().map(truth).collect()
    }

    /// The entries of `true` that are not an unknown's name with a number.
    pub(in crate::scenario) fn unused_truths(&self) -> Vec<String> {
        let truths = self.truths();
        let is_used = |text: &str| entry(text).is_some_and(|(name, _)| truths.iter().any(|truth| truth.name == name));
        self.labels(&keys::TRUE).unwrap_or_default().iter().filter(|text| !is_used(text)).cloned().collect()
    }

    /// The values of `truths`, once each has one that it can have.
    pub fn true_values(&self, truths: &[Truth]) -> Result<Vec<f64>> {
        let checked = |truth: &Truth| {
            let quantity = &self.quantities[truth.quantity];
            truth.value.filter(|&value| quantity.range.contains(value)).ok_or_else(|| {
                let range = write::interval(quantity.range);
                truth.own_key.unwrap_or(&keys::TRUE).error(format!("The true {} must lie in {range}.", quantity.symbol))
            })
        };
        truths.iter().map(checked).collect()
    }
}
