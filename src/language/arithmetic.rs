//! Formulas of data alone, worked out on whole columns. One value stands for every row, and a gap stays a gap.

use super::tape::{Unary, combined};
use crate::math::special::inv_logit;
use crate::math::{Interval, mean, sort, sum, sum_of_squares};
use crate::text::expression::{self, Fault, Item, Summary};

/// Of the values that are not missing.
pub fn summarised(summary: Summary, values: &[f64]) -> f64 {
    let mut known: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    let count = known.len();
    match summary {
        _ if count == 0 => f64::NAN,
        Summary::Mean => mean(&known),
        Summary::Sd => (sum_of_squares(&known) / (count - 1) as f64).sqrt(),
        Summary::Sum => sum(&known),
        Summary::Min => Interval::spanning(known).low,
        Summary::Max => Interval::spanning(known).high,
        Summary::Median => {
            sort(&mut known);
            known[(count - 1) / 2].midpoint(known[count / 2])
        }
    }
}

/// Any item that works row by row, on its operands in one row.
pub(super) fn in_row(item: &Item, operands: &[f64]) -> f64 {
    match (item, operands) {
        (Item::Number(number), _) => *number,
        (Item::If, &[condition, _, _]) if condition.is_nan() => f64::NAN,
        (Item::If, &[0.0, _, otherwise]) => otherwise,
        (Item::If, &[_, then, _]) => then,
        _ if operands.iter().any(|operand| operand.is_nan()) => f64::NAN,
        (Item::One(function), &[x]) => Unary::Plain(*function).value(x),
        (Item::Two(operator), &[a, b]) => combined(*operator, a, b),
        (Item::Compare(comparison), &[a, b]) => comparison.value(a, b),
        (Item::Logit, &[p]) => p.ln() - (-p).ln_1p(),
        (Item::InvLogit, &[x]) => inv_logit(x),
        _ => f64::NAN,
    }
}

pub(super) fn unpaired(first: usize, second: usize, at: usize) -> Fault {
    Fault(format!("One side has {first} rows and the other {second}, so they cannot be paired up"), at)
}

/// From a name and any index to its values, or to why it has none.
type ValuesOf<'a> = &'a dyn Fn(&str, Option<&str>) -> Result<Vec<f64>, String>;

pub fn evaluate(formula: &[(Item, usize)], values_of: ValuesOf) -> Result<Vec<f64>, Fault> {
    expression::fold(formula, |item, at, operands: Vec<Vec<f64>>| match item {
        Item::Name(name, index) => values_of(name, index.as_deref()).map_err(|cause| Fault(cause, at)),
        Item::Summary(summary) => Ok(vec![summarised(*summary, &operands[0])]),
        _ => {
            let rows = operands.iter().map(Vec::len).max().unwrap_or(1);
            if let Some(odd) = operands.iter().find(|operand| operand.len() != 1 && operand.len() != rows) {
                return Err(unpaired(odd.len(), rows, at));
            }
            let mut cells = vec![0.0; operands.len()];
            let value = |row: usize| {
                for (cell, operand) in cells.iter_mut().zip(&operands) {
                    *cell = operand[row.min(operand.len() - 1)];
                }
                in_row(item, &cells)
            };
            Ok((0..rows).map(value).collect())
        }
    })
}
