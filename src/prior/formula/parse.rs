//! A formula's text to its steps.

use super::{Function, Operator, Step};
use crate::text::{self, write};
use std::f64::consts::{E, PI};

const MOST_CHARACTERS: usize = 1000;
const MOST_DEPTH: usize = 50;
const FUNCTIONS: [(&str, Step); 9] = [
    ("exp", Step::One(Function::Exp)),
    ("log", Step::One(Function::Log)),
    ("ln", Step::One(Function::Log)),
    ("sqrt", Step::One(Function::Sqrt)),
    ("abs", Step::One(Function::Abs)),
    ("sin", Step::One(Function::Sin)),
    ("cos", Step::One(Function::Cos)),
    ("min", Step::Two(Operator::Min)),
    ("max", Step::Two(Operator::Max)),
];
const TIMES: Step = Step::Two(Operator::Times);
const UNKNOWN: [&str; 7] = ["x", "θ", "theta", "μ", "mu", "λ", "lambda"];

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    steps: Vec<Step>,
}

type Parsed = Result<(), String>;

impl Parser<'_> {
    fn fail(&self, cause: &str) -> Parsed {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let count = before.chars().count();
        let lead: String = before.chars().skip(count.saturating_sub(12)).collect();
        let next: String = self.rest.chars().take(8).collect();
        Err(format!("{cause} at character {}: {lead}▸{next}", count + 1))
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        spellings.iter().find_map(|spelling| self.rest.strip_prefix(spelling)).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed {
        if self.take(&[token]) { Ok(()) } else { self.fail(&format!("“{token}” is missing")) }
    }

    /// The step of the operator that comes next, if one of these does.
    fn operator(&mut self, operators: [(&[&str], Step); 2]) -> Option<Step> {
        operators.into_iter().find(|operator| self.take(operator.0)).map(|operator| operator.1)
    }

    fn sum(&mut self, depth: usize) -> Parsed {
        self.product(depth)?;
        while let Some(step) =
            self.operator([(&["+"], Step::Two(Operator::Plus)), (&["-", "−"], Step::Two(Operator::Minus))])
        {
            self.product(depth)?;
            self.steps.push(step);
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Parsed {
        self.power(depth)?;
        // As on paper, 2x and x(1 − x) are products.
        while let Some(step) = self
            .operator([(&["*", "×", "·"], TIMES), (&["/"], Step::Two(Operator::Over))])
            .or_else(|| self.rest.starts_with(|c: char| c == '(' || c.is_alphabetic()).then_some(TIMES))
        {
            self.power(depth)?;
            self.steps.push(step);
        }
        Ok(())
    }

    /// −x² is −(x²), and 2^3^2 is 2^(3^2).
    fn power(&mut self, depth: usize) -> Parsed {
        if depth > MOST_DEPTH {
            return self.fail("The formula is nested deeper than the limit of 50");
        }
        if self.take(&["-", "−"]) {
            return self.power(depth + 1).map(|()| self.steps.push(Step::One(Function::Negative)));
        }
        self.take(&["+"]);
        self.operand(depth)?;
        if self.take(&["^", "**"]) {
            self.power(depth + 1)?;
            self.steps.push(Step::Two(Operator::Power));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Parsed {
        if self.take(&["("]) {
            return self.sum(depth + 1).and_then(|()| self.expect(")"));
        }
        let run = |continues: fn(char) -> bool| self.rest.find(|c| !continues(c)).unwrap_or(self.rest.len());
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let longest = run(|c| c.is_ascii_digit() || ".e+-".contains(c)).min(40);
            let number = (1..=longest).rev().find_map(|end| Some((end, self.rest[..end].parse::<f64>().ok()?)));
            let Some((end, number)) = number.filter(|it| it.1.is_finite()) else {
                return self.fail("This is not a number");
            };
            self.rest = &self.rest[end..];
            self.steps.push(Step::Number(number));
            return Ok(());
        }
        let (name, rest) = self.rest.split_at(run(char::is_alphabetic));
        let step = match (name, FUNCTIONS.into_iter().find(|function| function.0 == name)) {
            ("", _) => return self.fail("A number, x or a bracket is missing"),
            ("pi" | "π", _) => Step::Number(PI),
            ("e", _) => Step::Number(E),
            (_, Some((_, step))) => step,
            _ if UNKNOWN.contains(&name) => Step::Unknown,
            _ => {
                let nearest =
                    if name.len() < 3 { "x" } else { text::nearest(name, &FUNCTIONS.map(|function| function.0)) };
                return self.fail(&format!("{} is unknown (did you mean {nearest}?)", write::quoted(name)));
            }
        };
        self.rest = rest;
        if let Step::One(..) | Step::Two(..) = step {
            self.expect("(").and_then(|()| self.sum(depth + 1))?;
            if let Step::Two(..) = step {
                self.expect(",").and_then(|()| self.sum(depth + 1))?;
            }
            self.expect(")")?;
        }
        self.steps.push(step);
        Ok(())
    }
}

/// The text as it is kept, and its steps.
pub fn parse(text: &str) -> Result<(String, Vec<Step>), String> {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        return Err("The formula is longer than the limit of 1000 characters.".into());
    }
    let text = text.trim().to_ascii_lowercase().replace(char::is_whitespace, " ");
    let mut parser = Parser { text: &text, rest: &text, steps: Vec::new() };
    parser.sum(0)?;
    if !parser.rest.is_empty() {
        parser.fail(if parser.rest.starts_with(',') {
            "Write decimals with a point"
        } else {
            "This does not belong"
        })?;
    }
    let steps = parser.steps;
    Ok((text, steps))
}
