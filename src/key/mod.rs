//! One declaration of a key drives its validation, its control and its place in the link.

mod frame;
mod settings;
mod value;

pub use frame::{Column, Frame, identifier};
pub use settings::{Edit, NamedEdit, Settings};
pub use value::Value;

use crate::error::Error;
use crate::prior::Prior;
use crate::text::rule::Rule;
use crate::text::values::{self, Observation};
use crate::text::{read, write};

const MOST_TEXT: usize = 300;

#[derive(Debug, PartialEq)]
pub struct Key {
    pub name: &'static str,
    pub label: &'static str,
    pub kind: Kind,
    /// What a link means by leaving the key out; empty for nothing. Changing it takes a new version of the format.
    pub default: &'static str,
}

/// Options as (name in a link, label).
pub type Options = &'static [(&'static str, &'static str)];

#[derive(Debug, PartialEq)]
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
    /// Text on several lines, of at most this many characters.
    Lines(usize),
    /// Any of these options, separated by commas.
    Set(Options),
    /// A name for each row of the data.
    Labels,
    Prior,
    /// `dirichlet(1,1,1)`, kept as text.
    Dirichlet,
    /// Named columns. A link has a pair for each, as `column.NAME=1,2,3`.
    Frame,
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
            Kind::Choice(options) | Kind::Set(options) => options,
            Kind::Switch => SWITCH,
            _ => &[],
        }
    }

    /// The label of an option.
    pub fn label_of(&self, option: &str) -> &'static str {
        self.options().iter().find(|&&(name, _)| name == option).map_or("", |&(_, label)| label)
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
    pub fn parse(&self, text: &str) -> Result<Value, Error> {
        let text = text.trim();
        let value = match self.kind {
            Kind::Number(_) => parse_number(text),
            Kind::Observations(Observation::Binary) if text.contains(char::is_alphabetic) => parse_binary_words(text),
            Kind::List(..) | Kind::Range | Kind::Observations(_) => parse_numbers(text),
            Kind::Choice(_) | Kind::Switch | Kind::Set(_) => Ok(Value::Text(text.to_ascii_lowercase())),
            Kind::Text | Kind::Lines(_) | Kind::Dirichlet => Ok(Value::Text(text.to_owned())),
            Kind::Labels => Ok(Value::labels(text)),
            Kind::Frame => Frame::parse(text).map(Value::Frame),
            Kind::Prior => Prior::parse(text).map(Value::Prior),
        };
        self.check(value.map_err(|message| self.error(message))?)
    }

    /// Reads the key's text in a field, where lists are as loose as pasted data.
    pub fn typed(&self, text: &str) -> Result<Value, Error> {
        let Kind::List(rule, ..) = self.kind else { return self.parse(text) };
        let reading = values::pasted(text, Observation::Number(rule)).map_err(|message| self.error(message))?;
        if reading.missing > 0 || reading.heading.is_some() {
            return Err(self.error("Give numbers only."));
        }
        self.check(reading.values.into())
    }

    pub fn check(&self, value: Value) -> Result<Value, Error> {
        self.checked(value).map_err(|message| self.error(message))
    }

    fn checked(&self, value: Value) -> Result<Value, String> {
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
            (Kind::Choice(_) | Kind::Switch, Value::Text(word)) => self.check_option(word)?,
            (Kind::Set(options), Value::Text(text)) => {
                let words: Vec<&str> = text.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
                words.iter().try_for_each(|word| self.check_option(word))?;
                let chosen: Vec<&str> =
                    options.iter().map(|&(name, _)| name).filter(|name| words.contains(name)).collect();
                return Ok(Value::Text(chosen.join(",")));
            }
            (&Kind::Lines(most), Value::Text(text)) if text.chars().nth(most).is_some() => {
                return Err(format!("This is longer than the limit of {} characters.", write::given(most as f64)));
            }
            (Kind::Lines(_), Value::Text(text)) => {
                let plain = |line: &str| line.replace(is_unwritable, " ").trim_end().to_owned();
                return Ok(Value::Text(text.lines().map(plain).collect::<Vec<_>>().join("\n").trim().to_owned()));
            }
            (Kind::Text, Value::Text(text)) if text.chars().nth(MOST_TEXT).is_some() => {
                return Err(format!("{} is longer than the limit of {MOST_TEXT} characters.", self.label));
            }
            (Kind::Text, Value::Text(text)) => return Ok(Value::Text(one_line(text))),
            (Kind::Labels, Value::Labels(labels)) => {
                if labels.iter().any(|label| label.chars().nth(MOST_TEXT).is_some()) {
                    return Err(format!("A name is longer than the limit of {MOST_TEXT} characters."));
                }
                return Ok(Value::Labels(labels.iter().map(|label| one_line(label)).collect()));
            }
            (Kind::Frame, Value::Frame(_)) => {}
            (Kind::Dirichlet, Value::Text(text)) => return Ok(Value::Text(dirichlet_text(&dirichlet(text)?))),
            (Kind::Prior, Value::Prior(prior)) => return prior.clone().checked().map(Value::Prior),
            _ => return Err(format!("{} cannot take this kind of value.", self.label)),
        }
        Ok(value)
    }

    fn check_option(&self, word: &str) -> Result<(), String> {
        let names: Vec<&str> = self.options().iter().map(|&(name, _)| name).collect();
        if names.contains(&word) {
            Ok(())
        } else {
            Err(format!("{} is not one of {}.", write::quoted(word), write::listing(&names, "or")))
        }
    }

    pub fn set(&'static self, value: impl Into<Value>) -> Edit {
        Edit { key: self, value: Some(value.into()) }
    }

    pub fn unset(&'static self) -> Edit {
        Edit { key: self, value: None }
    }
}

/// A comma is a decimal mark, unless it could group thousands.
fn parse_number(text: &str) -> Result<Value, String> {
    let number =
        if read::could_group(text, ',') { read::plain(text) } else { read::plain(&text.replacen(',', ".", 1)) };
    number.map(Value::Number)
}

fn parse_numbers(text: &str) -> Result<Value, String> {
    if text.is_empty() {
        return Ok(Value::Numbers([].into()));
    }
    text.split(',').map(read::plain).collect::<Result<_, _>>().map(Value::Numbers)
}

/// T is true where there is an F, and otherwise tails.
fn parse_binary_words(text: &str) -> Result<Value, String> {
    let t_is_true = text.split(',').any(|word| word.trim().eq_ignore_ascii_case("f"));
    let outcome = |word: &str| {
        values::binary(word.trim(), t_is_true).ok_or_else(|| format!("{} is not 1 or 0.", write::quoted(word)))
    };
    text.split(',').map(outcome).collect::<Result<_, _>>().map(Value::Numbers)
}

/// Whether XML cannot hold it.
fn is_unwritable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

fn one_line(text: &str) -> String {
    text.replace(is_unwritable, " ").trim().to_owned()
}

/// The shapes of a Dirichlet prior.
pub fn dirichlet(text: &str) -> Result<Vec<f64>, String> {
    let text = text.to_ascii_lowercase().replace(' ', "");
    let inside = text
        .strip_prefix("dirichlet(")
        .and_then(|rest| rest.strip_suffix(')'))
        .ok_or("Write a shape for each category, as in dirichlet(1,1,1).")?;
    inside.split(',').take(100).map(|shape| Rule::SHAPE.check("Each shape", read::plain(shape)?)).collect()
}

pub fn dirichlet_text(shapes: &[f64]) -> String {
    format!("dirichlet({})", write::exact_list(shapes, ","))
}

fn check_range(ends: &[f64]) -> Result<(), String> {
    let &[low, high] = ends else { return Err("Give two numbers, low,high. Either may be -inf or inf.".into()) };
    for end in [low, high].into_iter().filter(|end| end.is_finite()) {
        Rule::PLACE.check("Each end", end)?;
    }
    if low > high {
        return Err(format!("The low end, {}, is above the high end, {}.", write::given(low), write::given(high)));
    }
    Ok(())
}
