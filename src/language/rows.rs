//! Lining up the rows of a model's columns: their lengths, the rows that a missing value drops, and the groups.

use super::program::{Program, Role, Variable};
use crate::text::expression::Fault;
use crate::text::write::quoted;
use std::collections::BTreeSet;

const MOST_GROUPS: usize = 1000;

/// The sets of columns that some chain of statements mixes. A column of one value goes with any.
pub(super) fn tables(program: &Program) -> Result<Vec<BTreeSet<String>>, Fault> {
    let length = |name: &String| program.columns[name].values.len();
    let mut tables: Vec<BTreeSet<String>> = program.columns.keys().map(|name| [name.clone()].into()).collect();
    for variable in &program.variables {
        let long = long_columns(program, variable);
        if let Some(odd) = long.iter().find(|name| length(name) != length(long[0])) {
            let [first, second] = [long[0], odd].map(|name| format!("{} has {} rows", quoted(name), length(name)));
            return Err(Fault(
                format!("{first} and {second}, so this line cannot pair them up"),
                variable.statement.span.start,
            ));
        }
        let mixed = tables.extract_if(.., |table| long.iter().any(|name| table.contains(*name))).flatten().collect();
        tables.push(mixed);
    }
    Ok(tables)
}

/// Drops each row that lacks a value in a column with no `~` line, from all the columns that are used with that one.
fn drop_incomplete(program: &mut Program) -> Result<(), Fault> {
    for table in tables(program)? {
        let Some(rows) = table.first().map(|name| program.columns[name].values.len()) else { continue };
        let given: Vec<&String> = table.iter().filter(|name| program.place(name).is_none()).collect();
        let kept: Vec<usize> =
            (0..rows).filter(|&row| given.iter().all(|name| !program.columns[*name].values[row].is_nan())).collect();
        if kept.is_empty()
            && let Some(name) = given.first()
        {
            return Err(Fault(
                format!("No row has a value in {} and in every column that is used with it", quoted(name)),
                program.text.find(*name).unwrap_or(0),
            ));
        }
        program.dropped += rows - kept.len();
        for name in table {
            if kept.len() < rows
                && let Some(column) = program.columns.get_mut(&name)
            {
                *column = column.at_rows(&kept);
            }
            program.numbers.insert(name, kept.iter().map(|row| row + 1).collect());
        }
    }
    Ok(())
}

/// A variable has an element for each value of every column that indexes it.
fn find_levels(program: &mut Program, place: usize) -> Result<(), Fault> {
    let statement = &program.variables[place].statement;
    let Some(own) = &statement.index else { return Ok(()) };
    let uses = program.mentions().filter(|mention| mention.name == statement.name);
    let indices = uses.filter_map(|mention| mention.index);
    let others: BTreeSet<&str> = indices.filter(|index| program.columns.contains_key(*index) && index != own).collect();
    let fault = |cause: String| Err(Fault(cause, statement.span.start));
    let mut levels: Vec<String> = Vec::new();
    for name in [own.as_str()].into_iter().chain(others) {
        let column = &program.columns[name];
        let values = column.levels();
        if values.len() > MOST_GROUPS {
            return fault(format!(
                "{} has {} different values, and the limit is {MOST_GROUPS} groups",
                quoted(name),
                values.len()
            ));
        }
        if program.place(name).is_some() {
            return fault(format!("{} has a “~” line, so it cannot also name the groups", quoted(name)));
        }
        let new: Vec<String> =
            values.into_iter().map(|value| column.cell(value)).filter(|label| !levels.contains(label)).collect();
        levels.extend(new);
    }
    program.variables[place].levels = levels;
    Ok(())
}

/// The columns of more than one row that a variable is worked out on.
fn long_columns<'a>(program: &Program, variable: &'a Variable) -> Vec<&'a String> {
    variable.columns.iter().filter(|name| program.columns[*name].values.len() > 1).collect()
}

/// An unknown with no index is one number, so its prior cannot differ from row to row.
fn check_single(program: &Program, variable: &Variable) -> Result<(), Fault> {
    let is_unknown = variable.distribution().is_some() && variable.role != Role::Observed;
    if is_unknown && let Some(column) = long_columns(program, variable).first() {
        let name = variable.name();
        let cause = format!(
            "{} is not a column, so it is one number, but {} differs from row to row. Check its spelling, or write {name}[group]",
            quoted(name),
            quoted(column)
        );
        return Err(Fault(cause, variable.statement.span.start));
    }
    Ok(())
}

/// What an element of an indexed variable depends on must be the same in all its rows.
fn check_groups(program: &Program, variable: &Variable, index: &str) -> Result<(), Fault> {
    let elements = program.elements(variable, index);
    let first_rows = program.first_rows(variable);
    for other in long_columns(program, variable).into_iter().filter(|name| *name != index) {
        let values = &program.columns[other].values;
        let is_same_within_groups = first_rows.as_ref().is_some_and(|first_rows| {
            elements.len() == values.len()
                && elements.iter().zip(values.iter()).all(|(&element, &value)| values[first_rows[element]] == value)
        });
        if !is_same_within_groups {
            let cause = format!(
                "{} has one value for each {index}, but {} differs within one. Use it in the line for the data instead",
                variable.name(),
                quoted(other)
            );
            return Err(Fault(cause, variable.statement.span.start));
        }
    }
    Ok(())
}

pub(super) fn settle(program: &mut Program) -> Result<(), Fault> {
    drop_incomplete(program)?;
    for place in 0..program.variables.len() {
        find_levels(program, place)?;
        let variable = &program.variables[place];
        match &variable.statement.index {
            Some(index) => check_groups(program, variable, index)?,
            None => check_single(program, variable)?,
        }
    }
    Ok(())
}
