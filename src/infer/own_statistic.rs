//! A statistic that the user types, such as `max(y) - min(y)` or `mean(y > 10)`.

use crate::key::{Column, identifier};
use crate::language::arithmetic;
use crate::text::expression::{Expression, Fault, Parser};
use crate::text::write::{listing, quoted};

#[derive(Clone, Debug, PartialEq)]
pub struct OwnStatistic {
    pub text: String,
    formula: Expression,
    /// The outcome's own name. It is `y` too, unless another column is.
    outcome: String,
    /// With a value for each outcome.
    others: Vec<Column>,
}

impl OwnStatistic {
    /// The error says what is wrong with the text, or with its value on the `data`.
    pub fn new(text: &str, outcome: &str, others: &[Column], data: &[f64]) -> Result<Self, String> {
        let mut parser = Parser::new(text, 0);
        let formula = parser.expression().map_err(|Fault(cause, at)| match text[at..].trim_start().chars().next() {
            Some(',') => "Its functions are mean, sd, sum, median, min and max, each of one thing".to_owned(),
            Some('"' | '\'' | '“') => "It can use numbers, but no labels".to_owned(),
            _ => cause,
        })?;
        if !parser.rest.trim().is_empty() {
            return Err(format!("{} does not belong", quoted(parser.rest.trim())));
        }
        let own = Self { text: text.into(), formula, outcome: outcome.into(), others: others.to_vec() };
        if own.of(data)?.is_finite() { Ok(own) } else { Err("It has no value on these data".into()) }
    }

    pub fn of(&self, outcomes: &[f64]) -> Result<f64, String> {
        let values_of = |name: &str, index: Option<&str>| {
            let other = self.others.iter().find(|column| identifier(&column.name) == name);
            match other {
                _ if index.is_some() => Err(format!("{name} stands for all its rows. Leave out the square brackets")),
                Some(column) => Ok(column.numbers().map_err(|_| format!("{name} holds labels"))?.to_vec()),
                None if name == "y" || name == self.outcome => Ok(outcomes.to_vec()),
                None => {
                    let others = self.others.iter().map(|column| identifier(&column.name));
                    let names: Vec<String> = [self.outcome.clone()].into_iter().chain(others).collect();
                    Err(format!("{} is not one of {}", quoted(name), listing(&names, "or")))
                }
            }
        };
        match arithmetic::evaluate(&self.formula, &values_of).map_err(|Fault(cause, _)| cause)?[..] {
            [value] => Ok(value),
            _ => Err("It gives a number for each row. Sum those up with mean, sd, sum, median, min or max".into()),
        }
    }
}
