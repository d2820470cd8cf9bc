//! An outcome that is a formula of data: `Y = standardize(y)` with a line for `Y`, or `log(y) ~ …`.
//!
//! A predictor that is such a formula stays one, so that a prediction can be asked for in the column's own units.

use super::Expansion;
use crate::key::{Column, identifier};
use crate::language::Distribution;
use crate::language::arithmetic::{self, in_row};
use crate::language::program::constant;
use crate::language::statement::{Argument, Left, NO_LEFT_SIDE, Relation};
use crate::text::expression::{Expression, Fault, Function, Item};
use crate::text::write::quoted;
use std::collections::BTreeMap;

/// The values of each definition that rests on data alone, or why it has none.
type Known = BTreeMap<String, Result<Vec<f64>, Fault>>;

impl Expansion {
    /// `None` where a name in it is neither data nor among the `known`.
    fn of_data(&self, formula: &Expression, known: &Known) -> Option<Result<Vec<f64>, Fault>> {
        let names =
            || formula.iter().filter_map(|(item, _)| if let Item::Name(name, _) = item { Some(name) } else { None });
        let is_constant =
            |name: &str| constant(name).is_some() && self.statements.iter().all(|other| other.name != name);
        if !names().all(|name| self.is_column(name) || known.contains_key(name) || is_constant(name)) {
            return None;
        }
        let values_of = |name: &str, _: Option<&str>| match (self.frame.column(name), known.get(name)) {
            (Some(column), _) => column
                .numbers()
                .map(|numbers| numbers.to_vec())
                .map_err(|label| format!("{} holds labels, such as {}, and not numbers", quoted(name), quoted(label))),
            (None, Some(values)) => values.clone().map_err(|Fault(cause, _)| cause),
            (None, None) => Ok(Vec::from_iter(constant(name))),
        };
        let has_gap = |row: usize| {
            let cell = |values: &[f64]| values.get(row).is_some_and(|value| value.is_nan());
            names().any(|name| match (self.frame.column(name), known.get(name)) {
                (Some(column), _) => cell(&column.values),
                (None, values) => matches!(values, Some(Ok(values)) if cell(values)),
            })
        };
        Some(arithmetic::evaluate(formula, &values_of).and_then(|values| {
            let Some(row) = (0..values.len()).find(|&row| !values[row].is_finite() && !has_gap(row)) else {
                return Ok(values);
            };
            let cause = format!("This has no value in row {}, as with the log of 0 or a division by 0", row + 1);
            Err(Fault(cause, formula[0].1))
        }))
    }

    /// Definitions may come in any order, so each pass takes those that the earlier ones allow.
    fn known_definitions(&self) -> Known {
        let mut known = Known::new();
        for _ in 0..self.statements.len() {
            let before = known.len();
            for statement in &self.statements {
                let (Relation::Defined(inverse), None) = (&statement.relation, &statement.index) else { continue };
                if !known.contains_key(&statement.name)
                    && let Some(values) = self.of_data(&statement.arguments[0].expression, &known)
                {
                    let undone = |value: f64| inverse.as_ref().map_or(value, |inverse| in_row(inverse, &[value]));
                    known.insert(statement.name.clone(), values.map(|values| values.into_iter().map(undone).collect()));
                }
            }
            if known.len() == before {
                break;
            }
        }
        known
    }

    /// A sampler must know where an unknown can lie, as in `uniform(0, n)` with n among the data.
    pub(super) fn settle_ends(&mut self) {
        let has_ends = |place: &usize| {
            matches!(
                self.statements[*place].relation,
                Relation::Drawn(Distribution::Uniform | Distribution::DiscreteUniform | Distribution::Truncated(_))
            )
        };
        let places: Vec<usize> = (0..self.statements.len()).filter(has_ends).collect();
        let known = if places.is_empty() { Known::new() } else { self.known_definitions() };
        for place in places {
            let statement = &self.statements[place];
            let (false, [.., low, high]) = (self.is_column(&statement.name), &statement.arguments[..]) else {
                continue;
            };
            let end = |argument: &Argument| {
                let values = self.of_data(&argument.expression, &known)?.ok()?;
                values.first().copied().filter(|first| values.iter().all(|value| value == first))
            };
            let end = |argument: &Argument| argument.literal().or_else(|| end(argument));
            self.statements[place].ends = end(low).zip(end(high)).map(Into::into);
        }
    }

    fn add_computed(&mut self, name: &str, values: Vec<f64>) {
        self.set_column(Column::of_numbers(name, values));
        self.computed.insert(name.to_owned());
    }

    pub(super) fn compute_outcomes(&mut self) -> Result<(), Fault> {
        let is_defined_outcome = |place: &usize| {
            let statement = &self.statements[*place];
            matches!(statement.relation, Relation::Defined(_)) && self.is_drawn(&statement.name)
        };
        let defined: Vec<usize> = (0..self.statements.len()).filter(is_defined_outcome).collect();
        if defined.is_empty() && self.statements.iter().all(|statement| matches!(statement.left, Left::Name)) {
            return Ok(());
        }
        let known = self.known_definitions();
        for place in defined.into_iter().rev() {
            let name = self.statements[place].name.clone();
            if let Some(values) = known.get(&name).filter(|_| !self.is_column(&name)) {
                self.add_computed(&name, values.clone()?);
                self.statements.remove(place);
            } else if self.computed.contains(&name) {
                self.statements.remove(place);
            }
        }
        for place in 0..self.statements.len() {
            let Left::Formula(formula) = self.statements[place].left.clone() else { continue };
            let mut name = identifier(&self.statements[place].left_side.replace("[i]", ""));
            if !self.computed.contains(&name) {
                let values = self.of_data(&formula.expression, &known).ok_or_else(|| not_of_data(&formula))??;
                if self.is_column(&name) {
                    name.push('_');
                }
                self.add_computed(&name, values);
            }
            let statement = &mut self.statements[place];
            (statement.name, statement.index, statement.left) = (name, None, Left::Name);
        }
        Ok(())
    }
}

fn not_of_data(formula: &Argument) -> Fault {
    let advice = match &formula.expression[..] {
        [(Item::Name(name, _), _), (Item::Logit, _)] => {
            format!("For an unknown, write logit({name}) = z, and put z before “~”")
        }
        [(Item::Name(name, _), _), (Item::One(Function::Log), _)] => {
            format!("Where log({name}) is normal, write {name} ~ lognormal(…)")
        }
        _ => return Fault(NO_LEFT_SIDE.into(), formula.span.start),
    };
    Fault(format!("Only a name, or a formula of data, can stand before “~”. {advice}"), formula.span.start)
}
