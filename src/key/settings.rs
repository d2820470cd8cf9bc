//! The values that keys have been given.

use super::{Key, Value};
use crate::error::Result;
use crate::math::{Interval, replaced};
use crate::prior::Prior;
use std::rc::Rc;

/// A new value for a key, or none to go back to its default.
#[derive(Clone, Debug)]
pub struct Edit {
    pub key: &'static Key,
    pub value: Option<Value>,
}

/// Every value in here has passed its key's check.
#[derive(Clone, Debug, Default)]
pub struct Settings(Vec<(&'static Key, Value)>);

impl Settings {
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        let value = edit.value.map(|value| edit.key.check(value)).transpose()?;
        self.remove(edit.key);
        self.0.extend(value.map(|value| (edit.key, value)));
        Ok(())
    }

    pub fn remove(&mut self, key: &Key) {
        self.0.retain(|entry| entry.0.name != key.name);
    }

    /// The value that was given, without the default.
    pub fn given(&self, key: &Key) -> Option<&Value> {
        self.0.iter().find(|entry| entry.0.name == key.name).map(|entry| &entry.1)
    }

    pub fn get(&self, key: &Key) -> Option<Value> {
        self.given(key).cloned().or_else(|| (!key.default.is_empty()).then(|| key.parse(key.default).ok())?)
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
        self.given(key).map_or(key.default == option, |value| value.text() == option)
    }

    pub fn is_on(&self, key: &Key) -> bool {
        self.is(key, "yes")
    }

    pub fn prior(&self, key: &Key) -> Option<Prior> {
        if let Some(Value::Prior(prior)) = self.get(key) { Some(prior) } else { None }
    }
}
