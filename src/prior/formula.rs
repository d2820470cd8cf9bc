//! A typed density: parsed here into a list of steps, and never run as code.

use super::extended_float::ExtendedFloat;
use crate::math::adaptive::Hints;
use crate::text::{self, write};
use std::f64::consts::{E, PI};

const MOST_CHARACTERS: usize = 1000;
const MOST_DEPTH: usize = 50;
const FUNCTIONS: [(&str, Step); 9] = [
    ("exp", Step::One("exp", |a| ExtendedFloat::from_ln(1.0, a.value))),
    ("log", LOG),
    ("ln", LOG),
    ("sqrt", Step::One("sqrt", |a| ExtendedFloat::from_ln(1.0, a.ln() / 2.0))),
    ("abs", Step::One("abs", |a| a.signed(1.0))),
    ("sin", Step::One("sin", |a| ExtendedFloat::plain(a.value.sin()))),
    ("cos", Step::One("cos", |a| ExtendedFloat::plain(a.value.cos()))),
    ("min", Step::Two("min", |a, b| a.ordered(b).0)),
    ("max", Step::Two("max", |a, b| a.ordered(b).1)),
];
const LOG: Step = Step::One("log", |a| ExtendedFloat::plain(a.ln()));
const TIMES: Step = Step::Two("*", ExtendedFloat::times);
const UNKNOWN: [&str; 7] = ["x", "θ", "theta", "μ", "mu", "λ", "lambda"];

/// In postfix order.
#[derive(Clone, Copy, Debug)]
enum Step {
    Number(f64),
    Unknown,
    /// A function of one number, or `-`.
    One(&'static str, fn(ExtendedFloat) -> ExtendedFloat),
    /// An operator, `min` or `max`.
    Two(&'static str, fn(ExtendedFloat, ExtendedFloat) -> ExtendedFloat),
}

#[derive(Debug)]
pub struct Formula {
    pub text: String,
    steps: Vec<Step>,
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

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
        while let Some(step) = self.operator([
            (&["+"], Step::Two("+", ExtendedFloat::plus)),
            (&["-", "−"], Step::Two("-", ExtendedFloat::minus)),
        ]) {
            self.product(depth)?;
            self.steps.push(step);
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Parsed {
        self.power(depth)?;
        // As on paper, 2x and x(1 − x) are products.
        while let Some(step) = self
            .operator([(&["*", "×", "·"], TIMES), (&["/"], Step::Two("/", ExtendedFloat::over))])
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
            return self.power(depth + 1).map(|()| self.steps.push(Step::One("-", |a| a.signed(-a.value))));
        }
        self.take(&["+"]);
        self.operand(depth)?;
        if self.take(&["^", "**"]) {
            self.power(depth + 1)?;
            self.steps.push(Step::Two("^", ExtendedFloat::power));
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

impl Formula {
    pub fn parse(text: &str) -> Result<Self, String> {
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
        Ok(Self { steps: parser.steps, text })
    }

    /// Runs the steps on any kind of value. `apply` gets a step and as many values as it takes.
    fn run<T: Clone>(&self, blank: T, apply: &mut dyn FnMut(Step, T, T) -> T) -> T {
        let mut stack: Vec<T> = Vec::with_capacity(8);
        for &step in &self.steps {
            let mut pop = |takes: bool| if takes { stack.pop() } else { None }.unwrap_or_else(|| blank.clone());
            let right = pop(matches!(step, Step::Two(..)));
            let left = pop(matches!(step, Step::One(..) | Step::Two(..)));
            stack.push(apply(step, left, right));
        }
        stack.pop().unwrap_or(blank)
    }

    fn apply(step: Step, x: f64, a: ExtendedFloat, b: ExtendedFloat) -> ExtendedFloat {
        match step {
            Step::Number(number) => ExtendedFloat::plain(number),
            Step::Unknown => ExtendedFloat::plain(x),
            Step::One(_, function) => function(a),
            Step::Two(_, function) => function(a, b),
        }
    }

    pub fn value(&self, x: f64) -> ExtendedFloat {
        self.run(ExtendedFloat::plain(0.0), &mut |step, a, b| Self::apply(step, x, a, b))
    }

    /// A spike, kink or pole is most likely where a straight part, such as x − 0.3, is zero.
    pub fn hints(&self) -> Hints {
        let mut foci = vec![0.0];
        // Each value is a line as (slope, intercept), with a slope that is not a number for a curve.
        self.run((0.0, 0.0), &mut |step, a, b| {
            let (slope, intercept) = match step {
                Step::Unknown => (1.0, 0.0),
                _ if a.0 == 0.0 && b.0 == 0.0 => {
                    (0.0, Self::apply(step, 0.0, ExtendedFloat::plain(a.1), ExtendedFloat::plain(b.1)).value)
                }
                Step::One("-", _) => (-a.0, -a.1),
                Step::Two("+", _) => (a.0 + b.0, a.1 + b.1),
                Step::Two("-", _) => (a.0 - b.0, a.1 - b.1),
                Step::Two("*", _) if a.0 == 0.0 || b.0 == 0.0 => (a.0 * b.1 + b.0 * a.1, a.1 * b.1),
                Step::Two("/", _) if b.0 == 0.0 => (a.0 / b.1, a.1 / b.1),
                _ => (f64::NAN, 0.0),
            };
            let root = write::tidy(-intercept / slope);
            if root.abs() <= 1e15 && !foci.contains(&root) && foci.len() < 40 {
                foci.push(root);
            }
            (slope, intercept)
        });
        Hints { breaks: Vec::new(), foci }
    }

    /// In terms of `x`, in a form that both R and Python read.
    pub fn code(&self, x: &str) -> String {
        self.run(String::new(), &mut |step, a, b| match step {
            Step::Number(number) => format!("{number:?}"),
            Step::Unknown => x.to_owned(),
            Step::One(name, _) => format!("({name}({a}))"),
            Step::Two(name @ ("min" | "max"), _) => format!("p{name}({a}, {b})"),
            Step::Two(operator, _) => format!("({a} {} {b})", operator.replace('^', "**")),
        })
    }
}
