//! Lining up the rows of a model's columns: their lengths, the rows that a missing value drops, and the groups.

use super::program::{Program, Role, mentions};
use crate::text::expression::Fault;
use crate::text::write::quoted;
use std::collections::BTreeSet;

const MOST_GROUPS: usize = 1000;

/// The sets of columns that some chain of statements mixes. A column of one value goes with any.
fn tables(program: &Program) -> Result<Vec<BTreeSet<String>>, Fault> {
    let length = |name: &String| program.columns[name].values.len();
    let mut tables: Vec<BTreeSet<String>> = program.columns.keys().map(|name| [name.clone()].into()).collect();
    for variable in &program.variables {
        let long: Vec<&String> = variable.columns.iter().filter(|name| length(name) > 1).collect();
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

fn drop_incomplete(program: &mut Program) -> Result<(), Fault> {
    for table in tables(program)? {
        let Some(rows) = table.first().map(|name| program.columns[name].values.len()) else { continue };
        let given: Vec<&String> = table.iter().filter(|name| program.place(name).is_none()).collect();
        let kept: Vec<usize> =
            (0..rows).filter(|&row| given.iter().all(|name| !program.columns[*name].values[row].is_nan())).collect();
        if let (true, Some(name)) = (kept.is_empty(), given.first()) {
            return Err(Fault(
                format!("No row has a value in {} and in every column that is used with it", quoted(name)),
                program.text.find(*name).unwrap_or(0),
            ));
        }
        program.dropped += rows - kept.len();
        for name in table {
            program.columns.entry(name.clone()).and_modify(|column| {
                if kept.len() < rows {
                    *column = column.at_rows(&kept)
                }
            });
            program.numbers.insert(name, kept.iter().map(|row| row + 1).collect());
        }
    }
    Ok(())
}

/// A variable has an element for each value of every column that indexes it.
fn find_levels(program: &mut Program, place: usize) -> Result<(), Fault> {
    let statement = &program.variables[place].statement;
    let Some(own) = &statement.index else { return Ok(()) };
    let uses = program.variables.iter().flat_map(|it| mentions(&it.statement)).filter(|it| it.name == statement.name);
    let others: BTreeSet<&str> =
        uses.filter_map(|it| it.index).filter(|it| program.columns.contains_key(*it) && it != own).collect();
    let fault = |cause: String| Err(Fault(cause, statement.span.start));
    let mut levels: Vec<String> = Vec::new();
    for name in [own.as_str()].into_iter().chain(others) {
        let (column, values) = (&program.columns[name], program.columns[name].levels());
        if values.len() > MOST_GROUPS {
            return fault(format!(
                "{} has {} different values, and the limit is {MOST_GROUPS} groups",
                quoted(name),
                values.len()
            ));
        } else if program.place(name).is_some() {
            return fault(format!("{} has a “~” line, so it cannot also name the groups", quoted(name)));
        }
        let new: Vec<String> =
            values.into_iter().map(|value| column.cell(value)).filter(|label| !levels.contains(label)).collect();
        levels.extend(new);
    }
    program.variables[place].levels = levels;
    Ok(())
}

/// What an element of an indexed variable depends on must be the same in all its rows.
fn check_groups(program: &Program, place: usize) -> Result<(), Fault> {
    let variable = &program.variables[place];
    let (name, at) = (variable.name(), variable.statement.span.start);
    let Some(index) = &variable.statement.index else {
        let long = variable
            .columns
            .iter()
            .find(|it| program.columns[*it].values.len() > 1)
            .filter(|_| variable.law().is_some());
        return match long.filter(|_| variable.role != Role::Observed) {
            Some(column) => Err(Fault(
                format!(
                    "{} is not a column, so it is one number, but {} differs from row to row. Check its spelling, or write {name}[group]",
                    quoted(name),
                    quoted(column)
                ),
                at,
            )),
            None => Ok(()),
        };
    };
    let (elements, first) = (program.elements(variable, index), program.first_rows(variable));
    for other in variable.columns.iter().filter(|it| *it != index && program.columns[*it].values.len() > 1) {
        let values = &program.columns[other].values;
        let is_even = |first: &Vec<usize>| {
            elements.len() == values.len()
                && elements.iter().zip(values.iter()).all(|(&element, &value)| values[first[element]] == value)
        };
        if !first.as_ref().is_some_and(is_even) {
            return Err(Fault(
                format!(
                    "{name} has one value for each {index}, but {} differs within one. Use it in the line for the data instead",
                    quoted(other)
                ),
                at,
            ));
        }
    }
    Ok(())
}

pub(super) fn settle(program: &mut Program) -> Result<(), Fault> {
    drop_incomplete(program)?;
    (0..program.variables.len())
        .try_for_each(|place| find_levels(program, place).and_then(|()| check_groups(program, place)))
}
