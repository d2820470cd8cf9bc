//! The blocks of a Stan program as they fill up, and its data.

use crate::math::Interval;
use crate::text::write;
use std::collections::BTreeMap;

/// Stan's integers have 32 bits.
pub const LARGEST_INT: f64 = i32::MAX as f64;

#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Int,
    Real,
}

struct Datum {
    declaration: String,
    json: String,
}

#[derive(Default)]
pub struct Blocks {
    functions: Vec<String>,
    data: BTreeMap<String, Datum>,
    pub parameters: Vec<String>,
    pub transformed: Vec<String>,
    pub model: Vec<String>,
    pub generated: Vec<String>,
}

/// As in `<lower=0.0>`. It is empty for the whole line.
pub fn bounds(range: Interval) -> String {
    let Interval { low, high } = range;
    match (low.is_finite(), high.is_finite()) {
        (true, true) => format!("<lower={low:?}, upper={high:?}>"),
        (true, false) => format!("<lower={low:?}>"),
        (false, true) => format!("<upper={high:?}>"),
        (false, false) => String::new(),
    }
}

/// `length` is `None` for one number.
pub fn declared(length: Option<usize>, bounds: &str, name: &str) -> String {
    match length {
        Some(length) => format!("vector{bounds}[{length}] {name}"),
        None => format!("real{bounds} {name}"),
    }
}

/// A number with no point or exponent would be read as an integer, and might not fit.
fn in_json(number: f64) -> String {
    if number.abs() > LARGEST_INT { format!("{number:?}") } else { write::exact(number) }
}

impl Blocks {
    /// Adds a function, unless it is there already.
    pub fn define(&mut self, function: String) {
        if !self.functions.contains(&function) {
            self.functions.push(function);
        }
    }

    /// Puts one number or a column in the data, and gives back its name.
    pub fn datum(&mut self, name: String, values: &[f64], numbers: Numbers) -> String {
        match (values, numbers) {
            (&[value], Numbers::Int) => self.add(&name, format!("int {name};"), in_json(value)),
            (&[value], Numbers::Real) => self.add(&name, format!("real {name};"), in_json(value)),
            _ => return self.list(name, values, numbers),
        }
        name
    }

    /// The same for what must be a list, even of one.
    pub fn list(&mut self, name: String, values: &[f64], numbers: Numbers) -> String {
        let length = values.len();
        let declaration = match numbers {
            Numbers::Int => format!("array[{length}] int {name};"),
            Numbers::Real => format!("vector[{length}] {name};"),
        };
        let listed: Vec<String> = values.iter().copied().map(in_json).collect();
        self.add(&name, declaration, format!("[{}]", listed.join(", ")));
        name
    }

    /// Stan counts rows from 1.
    pub fn rows(&mut self, name: String, rows: &[usize]) -> String {
        let from_one: Vec<f64> = rows.iter().map(|&row| row as f64 + 1.0).collect();
        self.list(name, &from_one, Numbers::Int)
    }

    fn add(&mut self, name: &str, declaration: String, json: String) {
        self.data.insert(name.to_owned(), Datum { declaration, json });
    }

    pub fn program(&self) -> String {
        let data: Vec<String> = self.data.values().map(|datum| datum.declaration.clone()).collect();
        let mut text = String::new();
        for (name, lines) in [
            ("functions", &self.functions),
            ("data", &data),
            ("parameters", &self.parameters),
            ("transformed parameters", &self.transformed),
            ("model", &self.model),
            ("generated quantities", &self.generated),
        ] {
            if !lines.is_empty() {
                text += &format!("{name} {{\n  {}\n}}\n", lines.join("\n").replace('\n', "\n  "));
            }
        }
        text
    }

    pub fn json(&self) -> String {
        let entries: Vec<String> =
            self.data.iter().map(|(name, datum)| format!("  \"{name}\": {}", datum.json)).collect();
        format!("{{\n{}\n}}\n", entries.join(",\n"))
    }
}
