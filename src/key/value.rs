//! What a key can hold.

use crate::math::Interval;
use crate::prior::Prior;
use crate::text::write;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::rc::Rc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value {
    Number(f64),
    Numbers(Rc<[f64]>),
    Text(String),
    Labels(Rc<[String]>),
    Prior(Prior),
    Frame(super::Frame),
}

impl Value {
    /// As written in a link, before escaping.
    pub fn text(&self) -> String {
        let escaped = |label: &String| label.replace('\\', "\\\\").replace(',', "\\,");
        match self {
            Self::Number(number) => write::exact(*number),
            Self::Numbers(numbers) => write::exact_list(numbers, ","),
            Self::Text(text) => text.clone(),
            Self::Labels(labels) => labels.iter().map(escaped).collect::<Vec<_>>().join(","),
            Self::Prior(prior) => prior.text(),
            Self::Frame(frame) => frame.text(),
        }
    }

    /// Names between commas. A backslash keeps the next character in the name.
    pub(super) fn labels(text: &str) -> Self {
        let (mut labels, mut label, mut characters) = (Vec::new(), String::new(), text.chars());
        while let Some(character) = characters.next() {
            match character {
                ',' => labels.push(std::mem::take(&mut label)),
                '\\' => label.extend(characters.next()),
                _ => label.push(character),
            }
        }
        Self::Labels(labels.into_iter().chain([label]).collect())
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            // A million values are shared from frame to frame, and need not be read in each.
            (Self::Numbers(a), Self::Numbers(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Labels(a), Self::Labels(b)) => a == b,
            (Self::Prior(a), Self::Prior(b)) => a == b,
            (Self::Frame(a), Self::Frame(b)) => a == b,
            _ => false,
        }
    }
}

impl Serialize for Prior {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Prior {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<Vec<f64>> for Value {
    fn from(numbers: Vec<f64>) -> Self {
        Self::Numbers(numbers.into())
    }
}

impl From<Interval> for Value {
    fn from(range: Interval) -> Self {
        vec![range.low, range.high].into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Prior> for Value {
    fn from(prior: Prior) -> Self {
        Self::Prior(prior)
    }
}
