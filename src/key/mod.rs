//! One declaration of a key drives its validation, its control and its place in the link.

mod settings;

pub use settings::{Edit, Settings};

use crate::error::{Error, Result};
use crate::math::Interval;
use crate::prior::Prior;
use crate::text::rule::Rule;
use crate::text::values::{self, Observation};
use crate::text::{read, write};
use std::rc::Rc;

const MOST_TEXT: usize = 300;

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub label: &'static str,
    pub kind: Kind,
    /// What a link means by leaving the key out; empty for nothing. Old links rely on it, so it never changes.
    pub default: &'static str,
}

/// Options as (name in a link, label).
pub type Options = &'static [(&'static str, &'static str)];

#[derive(Debug)]
pub enum Kind {
    Number(Rule),
    /// Between the fewest and the most numbers.
    List(Rule, usize, usize),
    /// `low,high`, where either may be infinite.
    Range,
    Observations(Observation),
    Choice(Options),
    /// `yes` or `no`.
    Switch,
    Text,
    Prior,
}

#[derive(Clone, Debug)]
pub enum Value {
    Number(f64),
    Numbers(Rc<[f64]>),
    Text(String),
    Prior(Prior),
}

const SWITCH: Options = &[("no", "No"), ("yes", "Yes")];

impl Key {
    pub const fn new(name: &'static str, label: &'static str, kind: Kind, default: &'static str) -> Self {
        Self { name, label, kind, default }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.name, message)
    }

    pub fn options(&self) -> Options {
        match self.kind {
            Kind::Choice(options) => options,
            Kind::Switch => SWITCH,
            _ => &[],
        }
    }

    /// The rule that each of the key's numbers obeys.
    pub fn rule(&self) -> Rule {
        match self.kind {
            Kind::Number(rule) | Kind::List(rule, ..) | Kind::Observations(Observation::Number(rule)) => rule,
            Kind::Observations(Observation::Binary) => Rule::whole(0.0, 1.0),
            _ => Rule::PLACE,
        }
    }

    /// Reads the key's text in a link.
    pub fn parse(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let numbers =
            || text.split(',').filter(|_| !text.is_empty()).map(read::plain).collect::<std::result::Result<_, _>>();
        let value = match self.kind {
            Kind::Number(_) => {
                read::plain(&text.replacen(',', ".", usize::from(!read::could_group(text, ',')))).map(Value::Number)
            }
            Kind::Observations(Observation::Binary) if text.contains(char::is_alphabetic) => {
                let t_is_true = text.split(',').any(|word| word.trim().eq_ignore_ascii_case("f"));
                let one = |word: &str| {
                    values::binary(word.trim(), t_is_true)
                        .ok_or_else(|| format!("{} is not 1 or 0.", write::quoted(word)))
                };
                text.split(',').map(one).collect::<std::result::Result<_, _>>().map(Value::Numbers)
            }
            Kind::List(..) | Kind::Range | Kind::Observations(_) => numbers().map(Value::Numbers),
            Kind::Choice(_) | Kind::Switch => Ok(Value::Text(text.to_ascii_lowercase())),
            Kind::Text => Ok(Value::Text(text.to_owned())),
            Kind::Prior => Prior::parse(text).map(Value::Prior),
        };
        self.check(value.map_err(|message| self.error(message))?)
    }

    /// Reads the key's text in a field, where lists are as loose as pasted data.
    pub fn typed(&self, text: &str) -> Result<Value> {
        let Kind::List(rule, ..) = self.kind else { return self.parse(text) };
        let reading = values::pasted(text, Observation::Number(rule)).map_err(|message| self.error(message))?;
        if reading.missing > 0 || reading.heading.is_some() {
            return Err(self.error("Give numbers only."));
        }
        self.check(reading.values.into())
    }

    pub fn check(&self, value: Value) -> Result<Value> {
        self.checked(value).map_err(|message| self.error(message))
    }

    fn checked(&self, value: Value) -> std::result::Result<Value, String> {
        match (&self.kind, &value) {
            (Kind::Number(rule), &Value::Number(number)) => drop(rule.check(self.label, number)?),
            (Kind::Range, Value::Numbers(ends)) => check_range(ends)?,
            (Kind::List(_, fewest, most), Value::Numbers(list)) if !(fewest..=most).contains(&&list.len()) => {
                let count = if fewest == most { format!("{most}") } else { format!("{fewest} to {most}") };
                return Err(format!("Give {count} numbers, separated by commas."));
            }
            (Kind::List(..) | Kind::Observations(_), Value::Numbers(list)) => {
                values::check_count(list.len())?;
                list.iter().try_for_each(|&number| self.rule().check("Each value", number).map(drop))?;
            }
            (Kind::Choice(_) | Kind::Switch, Value::Text(word)) => {
                let names: Vec<&str> = self.options().iter().map(|option| option.0).collect();
                if !names.contains(&word.as_str()) {
                    return Err(format!("{} is not one of {}.", write::quoted(word), write::listing(&names, "or")));
                }
            }
            (Kind::Text, Value::Text(text)) if text.chars().nth(MOST_TEXT).is_some() => {
                return Err(format!("{} is longer than the limit of {MOST_TEXT} characters.", self.label));
            }
            // Text is one line, and XML cannot hold these characters at all.
            (Kind::Text, Value::Text(text)) => {
                let line = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
                return Ok(Value::Text(line.trim().to_owned()));
            }
            (Kind::Prior, Value::Prior(prior)) => return prior.clone().checked().map(Value::Prior),
            _ => return Err(format!("{} cannot take this kind of value.", self.label)),
        }
        Ok(value)
    }

    pub fn set(&'static self, value: impl Into<Value>) -> Edit {
        Edit { key: self, value: Some(value.into()) }
    }

    pub fn unset(&'static self) -> Edit {
        Edit { key: self, value: None }
    }
}

fn check_range(ends: &[f64]) -> std::result::Result<(), String> {
    let &[low, high] = ends else { return Err("Give two numbers, low,high. Either may be -inf or inf.".into()) };
    for end in [low, high].into_iter().filter(|end| end.is_finite()) {
        Rule::PLACE.check("Each end", end)?;
    }
    if low > high {
        return Err(format!("The low end, {}, is above the high end, {}.", write::given(low), write::given(high)));
    }
    Ok(())
}

impl Value {
    /// As written in a link, before escaping.
    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => write::exact(*number),
            Self::Numbers(numbers) => write::exact_list(numbers, ","),
            Self::Text(text) => text.clone(),
            Self::Prior(prior) => prior.text(),
        }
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
