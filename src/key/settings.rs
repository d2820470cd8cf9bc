//! The values that keys have been given.

use super::{Key, Value};
use crate::error::Result;
use crate::math::{Interval, replaced};
use crate::prior::Prior;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A new value for a key, or none to go back to its default.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub key: &'static Key,
    pub value: Option<Value>,
}

/// An edit with its key given by name, as it travels to or from a worker.
pub type NamedEdit = (String, Option<Value>);

impl Edit {
    pub fn named(self) -> NamedEdit {
        (self.key.name.to_owned(), self.value)
    }
}

/// By the name of the key. Every value in here has passed its key's check.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(BTreeMap<&'static str, Value>);

impl Settings {
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        match edit.value {
            Some(value) => self.0.insert(edit.key.name, edit.key.check(value)?),
            None => self.0.remove(edit.key.name),
        };
        Ok(())
    }

    pub fn remove(&mut self, key: &Key) {
        self.0.remove(key.name);
    }

    pub fn only(&self, keys: &[&Key]) -> Self {
        Self(keys.iter().filter_map(|key| Some((key.name, self.given(key)?.clone()))).collect())
    }

    pub fn without(&self, keys: &[&Key]) -> Self {
        let mut rest = self.clone();
        for key in keys {
            rest.remove(key);
        }
        rest
    }

    pub fn named_edits(&self) -> Vec<NamedEdit> {
        self.0.iter().map(|(&name, value)| (name.to_owned(), Some(value.clone()))).collect()
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.values()
    }

    /// The value that was given, without the default.
    pub fn given(&self, key: &Key) -> Option<&Value> {
        self.0.get(key.name)
    }

    pub fn has(&self, key: &Key) -> bool {
        self.0.contains_key(key.name)
    }

    pub fn labels(&self, key: &Key) -> Option<Rc<[String]>> {
        if let Some(Value::Labels(labels)) = self.get(key) { Some(labels) } else { None }
    }

    /// The columns that a key names.
    pub fn picked(&self, key: &Key) -> Vec<String> {
        let mut names = self.labels(key).map_or(vec![self.text_of(key)], |names| names.to_vec());
        names.retain(|name| !name.is_empty());
        names
    }

    pub fn frame(&self, key: &Key) -> super::Frame {
        if let Some(Value::Frame(frame)) = self.get(key) { frame } else { Default::default() }
    }

    pub fn get(&self, key: &Key) -> Option<Value> {
        match self.given(key) {
            Some(value) => Some(value.clone()),
            None if key.default.is_empty() => None,
            None => key.parse(key.default).ok(),
        }
    }

    pub fn optional(&self, key: &Key) -> Option<f64> {
        if let Some(Value::Number(number)) = self.get(key) { Some(number) } else { None }
    }

    /// For keys that have a default.
    pub fn number(&self, key: &Key) -> f64 {
        self.optional(key).unwrap_or(0.0)
    }

    pub fn numbers(&self, key: &Key) -> Option<Rc<[f64]>> {
        if let Some(Value::Numbers(numbers)) = self.get(key) { Some(numbers) } else { None }
    }

    /// One number of a list, or the number of a key that holds just one.
    pub fn element(&self, key: &Key, index: usize) -> f64 {
        self.numbers(key).map_or_else(|| self.number(key), |list| list.get(index).copied().unwrap_or(0.0))
    }

    pub fn with_element(&self, key: &'static Key, index: usize, value: f64) -> Edit {
        self.numbers(key).map_or(key.set(value), |list| key.set(replaced(&list, index, &[value])))
    }

    /// Lists that go together, row by row.
    pub fn equally_long<const N: usize>(&self, keys: [&Key; N]) -> Result<[Rc<[f64]>; N]> {
        let lists = keys.map(|key| self.numbers(key).unwrap_or_default());
        match (1..N).find(|&index| lists[index].len() != lists[0].len()) {
            Some(odd) => {
                Err(keys[odd].error(format!("Give as many numbers as {} has: {}.", keys[0].name, lists[0].len())))
            }
            None => Ok(lists),
        }
    }

    pub fn range(&self, key: &Key) -> Option<Interval> {
        if let [low, high] = *self.numbers(key)? { Some(Interval::new(low, high)) } else { None }
    }

    pub fn text_of(&self, key: &Key) -> String {
        self.given(key).map_or_else(|| key.default.to_owned(), Value::text)
    }

    pub fn is(&self, key: &Key, option: &str) -> bool {
        self.given(key).map_or(key.default == option, |value| matches!(value, Value::Text(text) if text == option))
    }

    /// The option that a choice holds.
    pub fn option(&self, key: &Key) -> &'static str {
        self.option_among(key, key.options())
    }

    /// The same where only some options are on offer. The first stands in for any other.
    pub fn option_among(&self, key: &Key, offered: &[(&'static str, &str)]) -> &'static str {
        offered.iter().find(|(name, _)| self.is(key, name)).or(offered.first()).map_or("", |&(name, _)| name)
    }

    /// Whether a set holds this option.
    pub fn includes(&self, key: &Key, option: &str) -> bool {
        matches!(self.given(key), Some(Value::Text(text)) if text.split(',').any(|held| held == option))
    }

    pub fn is_on(&self, key: &Key) -> bool {
        self.is(key, "yes")
    }

    pub fn prior(&self, key: &Key) -> Option<Prior> {
        if let Some(Value::Prior(prior)) = self.get(key) { Some(prior) } else { None }
    }
}
