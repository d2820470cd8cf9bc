//! Recording the formulas on the right side of a statement.

use super::arithmetic::{summarised, unpaired};
use super::builder::Builder;
use super::program::constant;
use super::tape::{Node, Op, Unary};
use super::{Argument, Variable};
use crate::text::expression::{self, Fault, Function, Item, Operator, Summary};
use crate::text::write::quoted;
use std::rc::Rc;

pub(super) const MOST_ON_TAPE: usize = 20_000_000;

/// How a formula uses a name.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    RowByRow,
    /// `mean` or `sd` is applied straight to it.
    Summarised,
}

impl Builder<'_> {
    pub fn arguments(&mut self, variable: &Variable) -> Result<Vec<Node>, Fault> {
        let first_rows = self.program.first_rows(variable);
        let mut nodes = Vec::new();
        for argument in &variable.statement.arguments {
            let mut node = self.formula(argument)?;
            // An indexed variable takes each group's value from the group's first row.
            if let Some(index) = &variable.statement.index
                && self.tape.length(node) != 1
            {
                let rows = self.program.columns[index].values.len();
                node = match &first_rows {
                    Some(first_rows) if rows == self.tape.length(node) => self.tape.gather(node, first_rows),
                    _ => return Err(Fault("Not every group has a row to take this from".into(), argument.span.start)),
                };
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    fn formula(&mut self, argument: &Argument) -> Result<Node, Fault> {
        let mut following = argument.expression.iter().skip(1);
        expression::fold(&argument.expression, |item, at, operands| {
            let usage = match following.next() {
                Some((Item::Summary(_), _)) => Usage::Summarised,
                _ => Usage::RowByRow,
            };
            match item {
                Item::Name(name, None) => self.bare_name(name, usage, at),
                Item::Name(name, Some(index)) => self.indexed_name(name, index, at),
                _ => self.apply(item, at, &operands),
            }
        })
    }

    /// Those of a column.
    pub fn numbers(&self, name: &str, at: usize) -> Result<Rc<[f64]>, Fault> {
        self.program.columns[name].numbers().map_err(|label| {
            let cause = format!(
                "{} holds labels, such as {}, and not numbers. For one unknown for each label, write a[{name}]",
                quoted(name),
                quoted(label)
            );
            Fault(cause, at)
        })
    }

    /// All the values of a variable, a column or a constant.
    fn values_of(&mut self, name: &str, at: usize) -> Result<Node, Fault> {
        Ok(if let Some(place) = self.program.place(name) {
            self.node_of(place)
        } else if self.program.columns.contains_key(name) {
            self.tape.constant(&self.numbers(name, at)?)
        } else {
            self.tape.constant(&[constant(name).unwrap_or(f64::NAN)])
        })
    }

    fn bare_name(&mut self, name: &str, usage: Usage, at: usize) -> Result<Node, Fault> {
        let program = self.program;
        if usage == Usage::Summarised && program.columns.contains_key(name) {
            let known: Vec<f64> = self.numbers(name, at)?.iter().copied().filter(|value| !value.is_nan()).collect();
            return Ok(self.tape.constant(if known.is_empty() { &[f64::NAN] } else { &known }));
        }
        if usage == Usage::RowByRow
            && let Some(place) = program.place(name)
            && let Some(index) = &program.variables[place].statement.index
        {
            return Err(Fault(format!("{name} has a value for each group. Write {name}[{index}]"), at));
        }
        self.values_of(name, at)
    }

    fn indexed_name(&mut self, name: &str, index: &str, at: usize) -> Result<Node, Fault> {
        let values = self.values_of(name, at)?;
        let rows = self.rows_picked(name, index).map_err(|cause| Fault(cause, at))?;
        Ok(self.tape.gather(values, &rows))
    }

    /// Those that `name[index]` picks, where the index is a column, a group's label or a row's number.
    fn rows_picked(&self, name: &str, index: &str) -> Result<Vec<usize>, String> {
        let program = self.program;
        let variable = program.place(name).map(|place| &program.variables[place]);
        if let Some(grouped) = variable.filter(|variable| variable.statement.index.is_some()) {
            if program.columns.contains_key(index) {
                return Ok(program.elements(grouped, index));
            }
            return match grouped.element_named(index) {
                Some(element) => Ok(vec![element]),
                None => {
                    Err(format!("{} is not a column, or a group such as {}", quoted(index), quoted(&grouped.levels[0])))
                }
            };
        }
        let row_numbers = program.numbers.get(name).map_or(&[][..], Vec::as_slice);
        if let Some(row) = row_numbers.iter().position(|number| number.to_string() == index) {
            Ok(vec![row])
        } else if program.columns.contains_key(name) {
            Err(format!("{name} stands for all its rows. Leave out the square brackets"))
        } else {
            Err(format!(
                "Here {name} has a value for each {index}, so its own line must start with {name}[{index}] too"
            ))
        }
    }

    /// One of data alone is kept, so that it stays the same when a row is moved.
    fn summary(&mut self, summary: Summary, at: usize, values: Node) -> Result<Node, Fault> {
        let tape = &mut self.tape;
        let count = tape.length(values);
        let settled = tape.is_constant(values).then(|| summarised(summary, tape.value(values)));
        if let Some(value) = *self.summaries.entry(at).or_insert(settled) {
            return Ok(tape.constant(&[value]));
        }
        let total = tape.sum(values, count);
        let size = tape.constant(&[count as f64]);
        let centre = tape.two(Operator::Over, total, size);
        match summary {
            Summary::Sum => Ok(total),
            Summary::Mean => Ok(centre),
            Summary::Sd => {
                let degrees_of_freedom = tape.constant(&[(count - 1) as f64]);
                let gaps = tape.two(Operator::Minus, values, centre);
                let squares = tape.dot(gaps, gaps, count);
                let variance = tape.two(Operator::Over, squares, degrees_of_freedom);
                Ok(tape.one(Unary::Plain(Function::Sqrt), variance))
            }
            Summary::Median | Summary::Min | Summary::Max => {
                Err(Fault("This can sum up data, but not unknowns. For those, use mean, sd or sum".into(), at))
            }
        }
    }

    /// Records any item but a name.
    pub fn apply(&mut self, item: &Item, at: usize, operands: &[Node]) -> Result<Node, Fault> {
        let tape = &mut self.tape;
        let lengths = || operands.iter().map(|&operand| tape.length(operand));
        let rows = lengths().max().unwrap_or(1);
        if let Some(odd) = lengths().find(|&length| length != 1 && length != rows) {
            return Err(unpaired(odd, rows, at));
        }
        let node = match (item, operands) {
            // The end of a range may be infinite.
            (Item::Number(number), _) => return Ok(tape.constant(&[*number])),
            (Item::One(function), &[a]) => tape.one(Unary::Plain(*function), a),
            (Item::Two(operator), &[a, b]) => tape.two(*operator, a, b),
            (Item::Compare(comparison), &[a, b]) => tape.row_by_row(Op::Compare(*comparison, a, b)),
            (Item::If, &[condition, then, otherwise]) => tape.row_by_row(Op::Choose(condition, then, otherwise)),
            (Item::InvLogit, &[a]) => tape.one(Unary::InvLogit, a),
            (Item::Logit, &[p]) => {
                let negative = tape.one(Unary::Plain(Function::Negative), p);
                let ln_p = tape.one(Unary::Plain(Function::Log), p);
                let ln_complement = tape.one(Unary::Ln1p, negative);
                tape.two(Operator::Minus, ln_p, ln_complement)
            }
            (Item::Summary(summary), _) => self.summary(*summary, at, operands[0])?,
            _ => return Err(Fault("This does not belong".into(), at)),
        };
        if self.tape.size() > MOST_ON_TAPE {
            let cause = "With this many rows, the model is past the limit of 20 million numbers in hand";
            return Err(Fault(cause.into(), at));
        }
        self.check_is_finite(node, at)?;
        Ok(node)
    }

    /// Where the data alone settle it.
    fn check_is_finite(&self, node: Node, at: usize) -> Result<(), Fault> {
        if !self.tape.is_constant(node) {
            return Ok(());
        }
        match self.tape.value(node).iter().position(|value| !value.is_finite()) {
            Some(row) if self.tape.length(node) > 1 => {
                Err(Fault(format!("This has no value in row {}, as with the log of 0 or a division by 0", row + 1), at))
            }
            Some(_) => Err(Fault("This has no value, as with the log of 0 or a division by 0".into(), at)),
            None => Ok(()),
        }
    }
}
