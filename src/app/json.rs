//! Just enough JSON to hand plain values to the page. serde would add a tenth to the download.

use std::fmt::{self, Write};

#[derive(Debug)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

/// `object! { "name": value, … }`, converting each value.
macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::app::Json::Object(vec![$(($name, $crate::app::Json::from($value))),*])
    };
}
pub(crate) use object;

impl Json {
    pub fn list<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub fn and(mut self, other: Json) -> Self {
        if let (Self::Object(fields), Self::Object(more)) = (&mut self, other) {
            fields.extend(more);
        }
        self
    }
}

impl fmt::Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { "," };
        match self {
            Self::Bool(value) => write!(out, "{value}"),
            Self::Number(number) if number.is_finite() => write!(out, "{number:e}"),
            // Too large for a double, so it reads back as infinity.
            Self::Number(number) if number.is_infinite() => write!(out, "{}e999", number.signum()),
            Self::Null | Self::Number(_) => out.write_str("null"),
            Self::Text(text) => {
                out.write_char('"')?;
                for character in text.chars() {
                    match character {
                        '"' | '\\' | '\0'..='\x1f' => write!(out, "\\u{:04x}", character as u32)?,
                        _ => out.write_char(character)?,
                    }
                }
                out.write_char('"')
            }
            Self::List(items) => {
                out.write_char('[')?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(out, "{}{item}", comma(index)))?;
                out.write_char(']')
            }
            Self::Object(fields) => {
                out.write_char('{')?;
                fields
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, (name, value))| write!(out, "{}\"{name}\":{value}", comma(index)))?;
                out.write_char('}')
            }
        }
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for Json {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&String> for Json {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<crate::math::Interval> for Json {
    fn from(interval: crate::math::Interval) -> Self {
        Self::list([interval.low, interval.high])
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
