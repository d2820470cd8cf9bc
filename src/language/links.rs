//! How a program's variables are linked: the order to work them out in, their parents, and their ranges.

use super::program::{Program, Role, Variable, mentions};
use super::shape::Shape;
use super::statement::{Argument, Relation, Statement};
use super::{Distribution, range};
use crate::key::Column;
use crate::math::Interval;
use crate::text::expression::{self, Fault, Function, Item, Operator};
use std::collections::{BTreeMap, BTreeSet};

/// A message names no more of a circle than this.
const MOST_NAMES_IN_CIRCLE: usize = 8;

/// What settles the sign of a formula.
#[derive(Clone, Copy)]
enum Sign<'a> {
    Positive,
    Of(&'a str),
    Either,
}

/// A statement that has no place in the order yet, with the names on its right side.
struct Waiting {
    statement: Statement,
    needs: Vec<String>,
}

/// Each statement after those that it names, and otherwise in the order of the text.
pub(super) fn ordered(statements: Vec<Statement>, columns: &BTreeMap<String, Column>) -> Result<Vec<Statement>, Fault> {
    let mut unplaced: BTreeSet<String> = statements.iter().map(|statement| statement.name.clone()).collect();
    let mut waiting = Vec::new();
    for statement in statements {
        // The mean of a column is a number, whatever line the column has.
        let named = mentions(&statement).into_iter().filter(|it| !(it.is_summed && columns.contains_key(it.name)));
        let needs = named.map(|mention| mention.name.to_owned()).collect();
        waiting.push(Waiting { statement, needs });
    }
    let mut placed = Vec::new();
    while let Some(ready) = waiting.iter().position(|line| !line.needs.iter().any(|name| unplaced.contains(name))) {
        let statement = waiting.remove(ready).statement;
        unplaced.remove(&statement.name);
        placed.push(statement);
    }
    if waiting.is_empty() { Ok(placed) } else { Err(circle_among(&waiting)) }
}

/// Each of these needs another of them.
fn circle_among(waiting: &[Waiting]) -> Fault {
    let place_of = |name: &String| waiting.iter().position(|line| line.statement.name == *name);
    let needed_by = |place: usize| waiting[place].needs.iter().find_map(place_of).unwrap_or(place);
    // As many steps as there are statements must end on a circle.
    let start = (0..waiting.len()).fold(0, |place, _| needed_by(place));
    let mut names = vec![waiting[start].statement.name.as_str()];
    let mut place = start;
    while names.len() < MOST_NAMES_IN_CIRCLE {
        place = needed_by(place);
        names.push(&waiting[place].statement.name);
        if place == start {
            break;
        }
    }
    let circle = names.join(" needs ");
    let cause = format!("These go round in a circle: {circle}. Give one of them a prior or a value instead");
    Fault(cause, waiting[start].statement.span.start)
}

impl Program {
    /// Fills in each variable's parents, columns, range and shape, and finds those that are only generated.
    pub(super) fn link(&mut self) -> Result<(), Fault> {
        for place in 0..self.variables.len() {
            let statement = self.variables[place].statement.clone();
            self.variables[place].parents = self.parents_of(&statement);
            self.variables[place].columns = self.columns_of(&statement);
            self.narrow_arguments(&statement);
            self.variables[place].range = self.variables[place].support();
        }
        self.narrow_correlations();
        self.find_generated();
        self.cut_shapes()?;
        self.narrow_defined();
        Ok(())
    }

    fn parents_of(&self, statement: &Statement) -> BTreeSet<usize> {
        let mut parents = BTreeSet::new();
        for mention in mentions(statement) {
            // The mean of a column is that of the values that it has, and so rests on no unknown.
            let is_summary_of_data = mention.is_summed && self.columns.contains_key(mention.name);
            if !is_summary_of_data {
                parents.extend(self.place(mention.name));
            }
        }
        parents
    }

    /// The columns whose rows a statement is worked out on: those that it names, and those of its parents.
    fn columns_of(&self, statement: &Statement) -> BTreeSet<String> {
        let mut names = vec![statement.name.as_str()];
        names.extend(statement.index.as_deref());
        for mention in mentions(statement).into_iter().filter(|mention| !mention.is_summed) {
            names.push(mention.index.unwrap_or(mention.name));
            let Some(place) = self.place(mention.name) else { continue };
            let parent = &self.variables[place];
            if mention.index.is_none() && parent.statement.index.is_none() && parent.role != Role::Observed {
                names.extend(parent.columns.iter().map(String::as_str));
            }
        }
        names.into_iter().filter(|name| self.columns.contains_key(*name)).map(str::to_owned).collect()
    }

    /// A variable that stands as an argument of a distribution is kept to that argument's range.
    fn narrow_arguments(&mut self, statement: &Statement) {
        let Relation::Drawn(distribution) = statement.relation else { return };
        for (index, argument) in statement.arguments.iter().enumerate() {
            let range = distribution.argument(index).map_or(Interval::REAL, |(_, range)| range);
            let name = if range == Interval::POSITIVE { self.sign_giver(argument) } else { argument.bare_name() };
            if let Some(place) = name.and_then(|name| self.place(name)) {
                let used = &mut self.variables[place];
                used.range = used.range.within(range);
                used.allowed = used.allowed.within(range);
            }
        }
    }

    /// The normals that a binormal becomes do not show that its correlation lies between −1 and 1.
    fn narrow_correlations(&mut self) {
        for pair in
            self.written.clone().iter().filter(|it| matches!(it.relation, Relation::Drawn(Distribution::Binormal)))
        {
            self.narrow_arguments(pair);
        }
    }

    /// Marks all that the data depend on as needed. Any other unknown that rests on others is only generated.
    fn find_generated(&mut self) {
        for place in (0..self.variables.len()).rev() {
            let variable = &mut self.variables[place];
            if variable.is_needed || variable.role == Role::Observed {
                for parent in variable.parents.clone() {
                    self.variables[parent].is_needed = true;
                }
            } else if variable.role == Role::Unknown && variable.prior().is_none() && !variable.parents.is_empty() {
                variable.role = Role::Generated;
            }
        }
    }

    /// The name whose sign a formula has, as in `sigma / sqrt(n)` and `rate * exposure`.
    fn sign_giver<'a>(&self, argument: &'a Argument) -> Option<&'a str> {
        let is_never_negative = |name: &str| {
            let values = self.columns.get(name).and_then(|column| column.numbers().ok());
            self.place(name).is_none() && values.is_some_and(|values| !values.iter().any(|&value| value < 0.0))
        };
        let mut items = argument.expression.iter();
        let step = |_: &Item, _, operands: Vec<Sign<'a>>| {
            Ok::<_, ()>(match (items.next().map(|(item, _)| item), &operands[..]) {
                (Some(Item::Name(name, _)), _) if is_never_negative(name) => Sign::Positive,
                (Some(Item::Name(name, _)), _) => Sign::Of(name),
                (Some(Item::Number(_) | Item::One(Function::Sqrt | Function::Exp)), _) => Sign::Positive,
                (
                    Some(Item::Two(Operator::Times | Operator::Over)),
                    &[sign, Sign::Positive] | &[Sign::Positive, sign],
                ) => sign,
                _ => Sign::Either,
            })
        };
        if let Ok(Sign::Of(name)) = expression::fold(&argument.expression, step) { Some(name) } else { None }
    }

    /// Each prior of no named family is cut to the range that its unknown's uses allow.
    fn cut_shapes(&mut self) -> Result<(), Fault> {
        for variable in &mut self.variables {
            let Some(prior) = &variable.statement.shape else { continue };
            let at = variable.statement.span.start;
            if variable.role == Role::Observed {
                let cause = format!("{}(…) can only be a prior. Data need a named distribution", prior.kind());
                return Err(Fault(cause, at));
            }
            let shape = Shape::new(prior, variable.allowed).map_err(|cause| Fault(cause, at))?;
            variable.range = shape.range;
            variable.shape = Some(shape);
        }
        Ok(())
    }

    fn narrow_defined(&mut self) {
        for index in 0..self.variables.len() {
            let Variable { statement, range: allowed, .. } = &self.variables[index];
            if matches!(statement.relation, Relation::Defined(None)) && *allowed == Interval::REAL {
                let of_name = |name: &str| self.place(name).map_or(Interval::REAL, |place| self.variables[place].range);
                self.variables[index].range = range::of(&statement.arguments[0].expression, &of_name);
            }
        }
    }
}
