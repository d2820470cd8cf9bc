//! Slips in a model's names: what to refuse, and what to advise.

use super::Distribution;
use super::program::{Program, Role, mentions};
use super::statement::{self, Statement};
use crate::key::{Frame, identifier};
use crate::text::expression::{self, FUNCTIONS, Fault, Item, Operator, name_length};
use crate::text::foreign::{self, Place};
use crate::text::misspelt;
use crate::text::write::quoted;

const ERROR_TERMS: [&str; 8] = ["e", "ε", "eps", "epsilon", "err", "error", "noise", "residual"];
const NO_ERROR_TERM: &str =
    "An error term is not written out: y ~ normal(a + b * x, sigma) already scatters y around a + b * x";

fn column_names(frame: &Frame) -> Vec<String> {
    frame.columns.iter().map(|column| identifier(&column.name)).collect()
}

pub(super) fn unknown_distribution(name: &str) -> String {
    foreign::unavailable(
        name,
        "distribution",
        foreign::distribution(name, Place::Model),
        &Distribution::ALL.iter().map(|distribution| distribution.name()).collect::<Vec<_>>(),
    )
}

/// Whether a name is that of a distribution, here or elsewhere, and could hardly be an unknown's.
pub(super) fn is_distribution(name: &str) -> bool {
    let is_foreign = name.len() > 3 && foreign::distribution(name, Place::Model).is_some();
    is_foreign || Distribution::ALL.iter().any(|distribution| distribution.name() == name)
}

fn unknown_function(name: &str) -> String {
    if is_distribution(name) {
        return "A distribution goes after “~”, not in a formula".into();
    }
    foreign::unavailable(name, "function", foreign::function(name, Place::Model), &FUNCTIONS.map(|(name, _)| name))
}

/// A name before a bracket is read as a product, so a call such as pow(x, 2) fails only at its comma.
/// This gives the fault of the call instead. `text` starts at byte `start` of the model's.
pub(super) fn of_call_with_commas(text: &str, start: usize, fault: Fault) -> Fault {
    let Fault(_, at) = fault;
    let Some((before, after)) = text.split_at_checked(at - start) else { return fault };
    if !after.starts_with([',', '"', '\'']) {
        return fault;
    }
    let mut open = Vec::new();
    for (place, character) in before.char_indices() {
        match character {
            '(' => open.push(place),
            ')' => drop(open.pop()),
            _ => {}
        }
    }
    let Some(&bracket) = open.last() else { return fault };
    let lead = before[..bracket].trim_end_matches(|letter: char| letter.is_alphanumeric() || "_.".contains(letter));
    let name = &before[lead.len()..bracket];
    let is_ours = FUNCTIONS.iter().any(|(own, _)| *own == name) || lead.trim_end().ends_with(['~', '∼']);
    if is_ours || name.is_empty() || name_length(name) < name.len() {
        return fault;
    }
    Fault(unknown_function(name), start + lead.len())
}

/// The bytes at which `e` stands other than as the base of a power.
fn lone_es(statement: &Statement) -> Vec<usize> {
    let mut places = Vec::new();
    for argument in &statement.arguments {
        // Each value is the place of the e that it consists of, if it does.
        let _ = expression::fold::<Option<usize>, ()>(&argument.expression, |item, at, operands| match item {
            Item::Name(name, None) if name == "e" => {
                places.push(at);
                Ok(Some(at))
            }
            Item::Two(Operator::Power) => {
                places.retain(|&place| Some(place) != operands[0]);
                Ok(None)
            }
            _ => Ok(None),
        });
    }
    places
}

/// The bytes at which `e` is neither a column, a variable nor the base of a power.
fn stray_es(statements: &[Statement], frame: &Frame) -> Vec<usize> {
    if frame.column("e").is_some() || statements.iter().any(|statement| statement.name == "e") {
        return Vec::new();
    }
    statements.iter().flat_map(lone_es).collect()
}

/// In `a + b * x + e`, the e is far more often an error term than 2.718.
pub(super) fn check_e(statements: &[Statement], frame: &Frame) -> Result<(), Fault> {
    match stray_es(statements, frame).first() {
        Some(&at) => Err(Fault(format!("“e” is not defined. {NO_ERROR_TERM}. For the number 2.718, write exp(1)"), at)),
        None => Ok(()),
    }
}

/// The bytes at which a product with no sign follows a division, as at the c of `b/2c`.
fn products_after_divisions(statements: &[Statement], text: &str) -> Vec<usize> {
    let mut places = Vec::new();
    for argument in statements.iter().flat_map(|statement| &statement.arguments) {
        // Each value says whether it is a quotient.
        let _ = expression::fold::<bool, ()>(&argument.expression, |item, at, operands| {
            let has_no_sign = !text[..at].trim_end().ends_with(['*', '×', '·', ')']);
            if *item == Item::Two(Operator::Times) && operands[0] && has_no_sign {
                places.push(at);
            }
            Ok(*item == Item::Two(Operator::Over))
        });
    }
    places
}

/// On paper, b/2c is b/(2c) as often as (b/2)c.
pub(super) fn check_divisions(statements: &[Statement], text: &str) -> Result<(), Fault> {
    match products_after_divisions(statements, text).first() {
        Some(&at) => Err(Fault("This could be above the line or below it. Write b / (2 * c), or b / 2 * c".into(), at)),
        None => Ok(()),
    }
}

/// A text from a link of version 1 or 2, with the meaning that it had there: `e` alone was 2.718, and b/2c was (b/2)c.
pub fn with_slips_spelt_out(text: &str, frame: &Frame) -> String {
    let statements = statement::parse(text).unwrap_or_default();
    let es = stray_es(&statements, frame).into_iter().map(|at| (at..at + 1, "exp(1)"));
    let products = products_after_divisions(&statements, text).into_iter().map(|at| (at..at, "*"));
    let mut changes: Vec<_> = es.chain(products).collect();
    changes.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
    let mut spelt = text.to_owned();
    for (bytes, meant) in changes.into_iter().rev() {
        spelt.replace_range(bytes, meant);
    }
    spelt
}

/// The two names that `bx` runs together, where one is a column that the statement does not use otherwise.
fn run_together<'a>(
    name: &'a str,
    within: &Statement,
    statements: &[Statement],
    frame: &Frame,
) -> Option<[&'a str; 2]> {
    let is_unused_column = |part: &str| {
        frame.column(part).is_some() && part != within.name && mentions(within).iter().all(|used| used.name != part)
    };
    let is_factor = |part: &str| statements.iter().any(|statement| statement.name == part);
    let mut splits = name.char_indices().skip(1).take(40).map(|(at, _)| [&name[..at], &name[at..]]);
    splits.find(|&[first, second]| {
        let is_coefficient = is_factor(first) || ["a", "b", "c", "β", "beta"].contains(&first);
        (is_coefficient && is_unused_column(second)) || (is_unused_column(first) && is_factor(second))
    })
}

/// The advice for a name that has no line and is no column. `after` is the text that follows it.
pub(super) fn unknown_name(
    name: &str,
    after: &str,
    within: &Statement,
    statements: &[Statement],
    frame: &Frame,
) -> String {
    let shown = quoted(name);
    let columns = column_names(frame);
    let known: Vec<&str> =
        columns.iter().chain(statements.iter().map(|statement| &statement.name)).map(String::as_str).collect();
    let meant = misspelt(name, &known);
    // b(x − 1) is a product, as on paper.
    let is_like_a_factor = meant.is_some() || name.trim_end_matches(char::is_numeric).chars().count() == 1;
    if after.starts_with('(') && (!is_like_a_factor || foreign::function(name, Place::Model).is_some()) {
        return unknown_function(name);
    }
    if frame.columns.iter().any(|column| column.labels.iter().any(|label| label == name)) {
        return format!(
            "{shown} is a label, and a formula has only numbers. For an effect of each label, write b[column] and give it a prior"
        );
    }
    if let Some(formula) = summary_meant(name, frame) {
        return format!("{shown} is not defined. If it is a summary of the data, add the line {name} = {formula}");
    }
    if let Some(meant) = meant {
        return format!("{shown} is not a column or an unknown. Did you mean {meant}?");
    }
    if let Some([first, second]) = run_together(name, within, statements, frame) {
        return format!("{shown} is read as one name. For {first} times {second}, write {first} * {second}");
    }
    if ERROR_TERMS.contains(&name) {
        return format!("{shown} is not defined. {NO_ERROR_TERM}");
    }
    let is_used = |name: &str| statements.iter().flat_map(mentions).any(|mention| mention.name == name);
    let is_spare = |spare: &&&str| spare.starts_with(name) && frame.column(spare).is_none() && !is_used(spare);
    match known.iter().find(is_spare) {
        Some(spare) => {
            format!(
                "{shown} has no prior, and nothing uses {}. If they are one unknown, spell them alike",
                quoted(spare)
            )
        }
        None => format!(
            "{shown} has no prior, and is not a column of the data. Give it a line such as {name} ~ normal(0, 10), or {name} = 10 if it is a known number"
        ),
    }
}

/// What a name such as `meanY` or `sd_y` stands for, which a book's program is handed beside its data.
fn summary_meant(name: &str, frame: &Frame) -> Option<String> {
    let name = name.to_lowercase().replace('_', "");
    let is_spelt = |summary: &str, column: &str| {
        let column = column.to_lowercase();
        name == format!("{summary}{column}") || name == format!("{column}{summary}")
    };
    column_names(frame).iter().find_map(|column| {
        let summary = ["mean", "sd", "min", "max", "median"].into_iter().find(|summary| is_spelt(summary, column))?;
        Some(format!("{summary}({column})"))
    })
}

/// A misspelt column before “~” would pass for one more unknown, and leave its data unread.
pub(super) fn check_columns_are_read(program: &Program, frame: &Frame) -> Result<(), Fault> {
    let names = column_names(frame);
    let unread: Vec<&str> = names.iter().map(String::as_str).filter(|name| program.place(name).is_none()).collect();
    let drawn = || program.variables.iter().rev().filter(|variable| variable.distribution().is_some());
    let has_data = drawn().any(|variable| variable.role == Role::Observed);
    for variable in drawn().filter(|variable| variable.role != Role::Observed && !variable.is_needed) {
        let is_slip = |column: &&str| !has_data || !program.columns.contains_key(*column);
        if let Some(column) = misspelt(variable.name(), &unread).filter(is_slip) {
            let cause = format!(
                "{} is not a column, and no line explains the column {}. Did you mean {column}? If not, give this unknown a name that is less like it",
                quoted(variable.name()),
                quoted(column)
            );
            return Err(Fault(cause, variable.statement.span.start));
        }
    }
    match drawn().next() {
        Some(last) if !has_data && !frame.columns.is_empty() => {
            let cause = format!(
                "No line says where the data come from, and {} is not a column. Put the column that you want to explain in its place",
                quoted(last.name())
            );
            Err(Fault(cause, last.statement.span.start))
        }
        _ => Ok(()),
    }
}
