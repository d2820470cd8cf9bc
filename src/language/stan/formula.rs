//! A formula of the model's text as Stan code.

use super::Writer;
use super::blocks::Numbers;
use crate::language::Argument;
use crate::language::program::constant;
use crate::text::expression::{self, Binding, Function, Item, Operator, Summary};

#[derive(Clone, Default)]
pub struct Code {
    pub text: String,
    binding: Binding,
    pub is_vector: bool,
    /// Whether it depends on anything that is not known.
    pub is_random: bool,
}

impl Code {
    /// A name or a number that the data settle.
    pub fn known(text: String, is_vector: bool) -> Self {
        Self { text, binding: Binding::Whole, is_vector, is_random: false }
    }

    /// In brackets, unless it holds together at least this tightly.
    pub fn within(&self, least: Binding) -> String {
        self.binding.within(&self.text, least)
    }

    /// Its elements in these rows. One number is the same in all of them.
    pub fn at_rows(&self, rows: &str) -> Self {
        if !self.is_vector {
            return self.clone();
        }
        Self { text: format!("{}[{rows}]", self.within(Binding::Whole)), binding: Binding::Whole, ..*self }
    }

    /// Its value in one row, fit to stand anywhere in a formula.
    pub fn in_row(&self, row: &str) -> String {
        self.at_rows(row).within(Binding::Whole)
    }

    fn made_of(operands: &[Self], text: String, binding: Binding) -> Self {
        let is_vector = operands.iter().any(|operand| operand.is_vector);
        let is_random = operands.iter().any(|operand| operand.is_random);
        Self { text, binding, is_vector, is_random }
    }
}

pub fn number(value: f64) -> String {
    match value {
        f64::INFINITY => "positive_infinity()".into(),
        f64::NEG_INFINITY => "negative_infinity()".into(),
        _ => format!("{value:?}"),
    }
}

pub fn listed(arguments: &[Code]) -> String {
    arguments.iter().map(|argument| argument.text.as_str()).collect::<Vec<_>>().join(", ")
}

/// An operator, or a function that works row by row.
fn applied(item: &Item, operands: &[Code]) -> Code {
    let infix = |sign: &str, binding: Binding, on_the_right: Binding| {
        let text = format!("{} {sign} {}", operands[0].within(binding), operands[1].within(on_the_right));
        Code::made_of(operands, text, binding)
    };
    let call = |function: &str| Code::made_of(operands, format!("{function}({})", listed(operands)), Binding::Whole);
    match item {
        Item::One(Function::Negative) => {
            Code::made_of(operands, format!("-{}", operands[0].within(Binding::Whole)), Binding::Sum)
        }
        Item::Two(Operator::Plus) => infix("+", Binding::Sum, Binding::Product),
        Item::Two(Operator::Minus) => infix("-", Binding::Sum, Binding::Product),
        Item::Two(Operator::Times) => {
            let sign = if operands.iter().all(|operand| operand.is_vector) { ".*" } else { "*" };
            infix(sign, Binding::Product, Binding::Whole)
        }
        Item::Two(Operator::Over) => {
            infix(if operands[1].is_vector { "./" } else { "/" }, Binding::Product, Binding::Whole)
        }
        Item::Two(Operator::Power) => call("pow"),
        Item::Two(Operator::Min) => call("fmin"),
        Item::Two(Operator::Max) => call("fmax"),
        _ => call(item.function_name().unwrap_or("")),
    }
}

impl Writer<'_> {
    /// A name with no square brackets after it.
    fn whole(&mut self, name: &str) -> Code {
        let program = self.program;
        let values = self.column(name);
        match program.place(name) {
            Some(place) if values.is_empty() => {
                let is_vector = !program.variables[place].levels.is_empty() || !self.graph.is_single(place);
                Code { is_random: !self.settled.contains(&place), ..Code::known(self.names.of(name), is_vector) }
            }
            Some(place) if !program.missing(&program.variables[place]).is_empty() => {
                Code { is_random: true, ..Code::known(self.names.of(name), true) }
            }
            _ if values.is_empty() => Code::known(format!("{:?}", constant(name).unwrap_or(0.0)), false),
            _ => Code::known(self.blocks.datum(self.names.of(name), &values, Numbers::Real), values.len() > 1),
        }
    }

    fn indexed(&mut self, name: &str, index: &str) -> Code {
        let program = self.program;
        let whole = self.whole(name);
        if !whole.is_vector {
            return whole;
        }
        let variable = program.place(name).map(|place| &program.variables[place]);
        let element = match variable.filter(|variable| !variable.levels.is_empty()) {
            Some(variable) if program.columns.contains_key(index) => {
                let elements = program.elements(variable, index);
                if elements.len() > 1 {
                    let rows = self.blocks.rows(self.names.further(index, &format!("_of_{name}")), &elements);
                    return whole.at_rows(&rows);
                }
                elements.first().copied()
            }
            Some(variable) => variable.element_named(index),
            None => program.numbers[name].iter().position(|number| number.to_string() == index),
        };
        Code { is_vector: false, ..whole.at_rows(&(element.unwrap_or(0) + 1).to_string()) }
    }

    /// Stan compares and chooses only single numbers, so each kind of operands that has a column gets a function.
    fn chosen(&mut self, item: &Item, operands: &[Code]) -> Code {
        let of = |values: &[String]| match item {
            Item::Compare(comparison) => format!("({} {} {} ? 1.0 : 0.0)", values[0], comparison.sign(), values[1]),
            _ => format!("({} != 0 ? {} : {})", values[0], values[1], values[2]),
        };
        let Some(first_vector) = operands.iter().position(|operand| operand.is_vector) else {
            let values: Vec<String> = operands.iter().map(|operand| operand.within(Binding::Whole)).collect();
            return Code::made_of(operands, of(&values), Binding::Whole);
        };
        let blanks = ["a", "b", "c"];
        let kind = |operand: &Code| if operand.is_vector { "vector" } else { "real" };
        let stem = if let Item::Compare(comparison) = item {
            format!("is_{comparison:?}").to_lowercase()
        } else {
            "either".into()
        };
        let letters: String = operands.iter().map(|operand| &kind(operand)[..1]).collect();
        let name = self.names.further("", &format!("{stem}_{letters}"));
        let declarations: Vec<String> =
            operands.iter().zip(blanks).map(|(operand, blank)| format!("{} {blank}", kind(operand))).collect();
        let in_row: Vec<String> = operands
            .iter()
            .zip(blanks)
            .map(|(operand, blank)| Code::known(blank.into(), operand.is_vector).in_row("j"))
            .collect();
        self.blocks.define(format!(
            "vector {name}({}) {{\n  vector[rows({long})] result;\n  for (j in 1:rows({long})) result[j] = {};\n  return result;\n}}",
            declarations.join(", "),
            of(&in_row),
            long = blanks[first_vector]
        ));
        Code::made_of(operands, format!("{name}({})", listed(operands)), Binding::Whole)
    }

    pub(super) fn code(&mut self, argument: &Argument) -> Code {
        // The values of the item before, where that is a column.
        let mut last_column = Vec::new();
        let step = |item: &Item, at, operands: Vec<Code>| {
            let column: Vec<f64> = std::mem::take(&mut last_column);
            Ok::<_, ()>(match item {
                Item::Number(value) => Code::known(number(*value), false),
                Item::Compare(_) | Item::If => self.chosen(item, &operands),
                Item::Name(name, Some(index)) => self.indexed(name, index),
                Item::Name(name, None) => {
                    last_column = self.column(name);
                    self.whole(name)
                }
                // Stan has no median, and no way to skip gaps.
                Item::Summary(summary) if *summary == Summary::Median || column.iter().any(|value| value.is_nan()) => {
                    Code::known(format!("({:?})", self.graph.summary_at(at).unwrap_or(f64::NAN)), false)
                }
                Item::Summary(_) if !operands[0].is_vector => operands[0].clone(),
                Item::Summary(_) => Code { is_vector: false, ..applied(item, &operands) },
                _ => applied(item, &operands),
            })
        };
        expression::fold(&argument.expression, step).unwrap_or_default()
    }
}
