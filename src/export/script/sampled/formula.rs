//! A formula of the model's text as R or Python.

use super::Writer;
use crate::language::Argument;
use crate::model::literal;
use crate::text::expression::{self, Binding, Function, Item, Operator, Summary};
use std::f64::consts::{E, PI};

#[derive(Clone, Default)]
pub struct Code {
    pub text: String,
    binding: Binding,
    /// Whether it may differ from row to row.
    pub is_vector: bool,
    /// The name of the column, where it is nothing more than one.
    column: Option<String>,
}

impl Code {
    pub fn whole(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    fn within(&self, least: Binding) -> String {
        self.binding.within(&self.text, least)
    }

    /// Fit to stand anywhere in a formula.
    pub fn enclosed(&self) -> String {
        self.within(Binding::Whole)
    }
}

pub fn listed(arguments: &[Code]) -> String {
    arguments.iter().map(|argument| argument.text.as_str()).collect::<Vec<_>>().join(", ")
}

/// An operator, or a function that works row by row.
fn applied(item: &Item, operands: &[Code]) -> Code {
    let infix = |sign: &str, binding: Binding, on_the_right: Binding| Code {
        text: format!("{} {sign} {}", operands[0].within(binding), operands[1].within(on_the_right)),
        binding,
        ..Code::default()
    };
    let call = |function: &str| Code::whole(format!("{function}({})", listed(operands)));
    match item {
        Item::One(Function::Negative) => {
            Code { text: format!("-{}", operands[0].enclosed()), binding: Binding::Sum, ..Code::default() }
        }
        Item::Two(Operator::Plus) => infix("+", Binding::Sum, Binding::Product),
        Item::Two(Operator::Minus) => infix("-", Binding::Sum, Binding::Product),
        Item::Two(Operator::Times) => infix("*", Binding::Product, Binding::Whole),
        Item::Two(Operator::Over) => infix("/", Binding::Product, Binding::Whole),
        Item::Two(Operator::Power) => Code { binding: Binding::Product, ..infix("**", Binding::Whole, Binding::Whole) },
        Item::Compare(comparison) => {
            Code::whole(format!("(1.0 * ({} {} {}))", operands[0].text, comparison.sign(), operands[1].text))
        }
        Item::If => call("either"),
        Item::Two(Operator::Min) => call("pmin"),
        Item::Two(Operator::Max) => call("pmax"),
        Item::Summary(Summary::Mean) => call("mean_of"),
        Item::Summary(Summary::Sd) => call("sd_of"),
        _ => call(item.function_name().unwrap_or("")),
    }
}

impl Writer<'_> {
    fn named(&mut self, name: &str) -> Code {
        let is_column = self.program.columns.contains_key(name);
        let text = match self.program.place(name) {
            Some(place) if !is_column || self.has_gaps(place) => self.names.of(name),
            _ if is_column => self.column(name),
            _ => format!("{:?}", if name == "e" { E } else { PI }),
        };
        let is_vector = is_column || self.program.place(name).is_some_and(|place| !self.graph.is_single(place));
        Code { is_vector, column: is_column.then(|| name.to_owned()), ..Code::whole(text) }
    }

    /// The index is a column that names a group for each row, one group, or the number of one row.
    fn indexed(&mut self, name: &str, index: &str) -> Code {
        let program = self.program;
        let whole = self.named(name);
        let variable = program.place(name).map(|place| &program.variables[place]);
        let element = match variable.filter(|variable| !variable.levels.is_empty()) {
            Some(variable) if program.columns.contains_key(index) => {
                let rows = self.rows(index, &format!("_of_{name}"), &program.elements(variable, index));
                return Code { is_vector: true, ..Code::whole(format!("at({}, {rows})", whole.text)) };
            }
            Some(variable) => variable.element_named(index),
            None => program.numbers[name].iter().position(|number| number.to_string() == index),
        };
        Code::whole(format!("at({}, {})", whole.text, self.language.index(element.unwrap_or(0))))
    }

    pub(super) fn code(&mut self, argument: &Argument) -> Code {
        let step = |item: &Item, at, operands: Vec<Code>| {
            let column = operands.first().and_then(|operand| operand.column.clone());
            Ok::<_, ()>(match (item, column) {
                (Item::Number(number), _) => Code::whole(format!("{number:?}")),
                (Item::Name(name, Some(index)), _) => self.indexed(name, index),
                (Item::Name(name, None), _) => self.named(name),
                // The mean of a column is that of the values that it has, and not of those that are filled in.
                (Item::Summary(Summary::Mean | Summary::Sd), Some(name)) => {
                    applied(item, &[Code::whole(self.column(&name))])
                }
                (Item::Summary(Summary::Mean | Summary::Sd), None) => applied(item, &operands),
                (Item::Summary(_), _) => match self.graph.summary_at(at) {
                    Some(value) => Code::whole(literal(value)),
                    None => applied(item, &operands),
                },
                _ => Code { is_vector: operands.iter().any(|operand| operand.is_vector), ..applied(item, &operands) },
            })
        };
        expression::fold(&argument.expression, step).unwrap_or_default()
    }
}
