//! What each name in a model's text is, and in which order they can be worked out.

use super::shape::Shape;
use super::statement::{self, Argument, Relation, Statement};
use super::{Law, hints, range, rows};
use crate::key::{Column, Frame};
use crate::math::Interval;
use crate::prior::Prior;
use crate::text::expression::{self, Fault, Function, Item, Operator};
use crate::text::write;
use std::collections::{BTreeMap, BTreeSet};

pub const MOST_UNKNOWNS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Observed,
    Unknown,
    /// An unknown that no data depend on. It is simulated once the others are known.
    Generated,
    Defined,
}

#[derive(Clone)]
pub struct Variable {
    pub statement: Statement,
    pub role: Role,
    /// The label of each element, where it has an index.
    pub levels: Vec<String>,
    /// That which its law, its formula and its uses allow.
    pub range: Interval,
    /// That which its uses alone allow, and so any prior is cut to.
    pub allowed: Interval,
    /// Its prior, where that is of no named family.
    pub shape: Option<Shape>,
    /// The variables that its right side names.
    pub parents: BTreeSet<usize>,
    /// The columns whose rows it is worked out on.
    pub columns: BTreeSet<String>,
    /// Whether any variable that the data depend on names it.
    pub is_needed: bool,
}

#[derive(Clone)]
pub struct Program {
    pub text: String,
    /// Each after those that it depends on.
    pub variables: Vec<Variable>,
    /// Those that the text names, by their identifiers, less the rows that were dropped.
    pub columns: BTreeMap<String, Column>,
    /// The number that each row of a column had before any were dropped, from 1.
    pub numbers: BTreeMap<String, Vec<usize>>,
    pub dropped: usize,
}

/// What settles the sign of a formula.
#[derive(Clone, Copy, Default)]
enum Sign<'a> {
    Positive,
    Of(&'a str),
    #[default]
    Either,
}

/// A name on a right side.
pub(super) struct Mention<'a> {
    pub name: &'a str,
    pub index: Option<&'a str>,
    pub at: usize,
    /// Whether it is inside `mean` or `sd`, and so is not lined up with the statement's rows.
    pub is_summed: bool,
}

pub(super) fn mentions(statement: &Statement) -> Vec<Mention<'_>> {
    let mut all: Vec<Mention> = Vec::new();
    for argument in &statement.arguments {
        let mut items = argument.expression.iter();
        // Each value is the place among the mentions where its own begin.
        let _ = expression::fold::<usize, ()>(&argument.expression, |_, at, operands| {
            let first = operands.first().copied().unwrap_or(all.len());
            match items.next() {
                Some((Item::Name(name, index), _)) => {
                    all.push(Mention { name, index: index.as_deref(), at, is_summed: false })
                }
                Some((Item::Mean | Item::Sd, _)) => all[first..].iter_mut().for_each(|it| it.is_summed = true),
                _ => {}
            }
            Ok(first)
        });
    }
    all
}

/// Every name in a text's statements, and so none from a comment. Of a faulty text, those in its sound lines.
pub fn names(text: &str) -> Vec<String> {
    let by_line = |_| text.lines().flat_map(|line| statement::parse(line).unwrap_or_default()).collect();
    let statements: Vec<Statement> = statement::parse(text).unwrap_or_else(by_line);
    statements.iter().flat_map(names_in).map(str::to_owned).collect()
}

fn names_in(statement: &Statement) -> impl Iterator<Item = &str> {
    let right = mentions(statement).into_iter().flat_map(|it| [Some(it.name), it.index]);
    right.chain([Some(&*statement.name), statement.index.as_deref()]).flatten()
}

pub(super) fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" | "π" => Some(std::f64::consts::PI),
        "e" => Some(std::f64::consts::E),
        _ => None,
    }
}

/// Each statement after those that it names, and otherwise in the order of the text.
fn ordered(mut waiting: Vec<Statement>) -> Result<Vec<Statement>, Fault> {
    let mut needs: Vec<Vec<String>> =
        waiting.iter().map(|it| mentions(it).iter().map(|it| it.name.to_owned()).collect()).collect();
    let (mut done, mut open): (_, BTreeSet<String>) = (Vec::new(), waiting.iter().map(|it| it.name.clone()).collect());
    while let Some(next) = needs.iter().position(|names| !names.iter().any(|name| open.contains(name))) {
        needs.remove(next);
        open.remove(&waiting[next].name);
        done.push(waiting.remove(next));
    }
    if waiting.is_empty() {
        return Ok(done);
    }
    let after = |index: usize| {
        needs[index].iter().find_map(|name| waiting.iter().position(|it| it.name == *name)).unwrap_or(index)
    };
    let start = (0..waiting.len()).fold(0, |index, _| after(index));
    let rest = std::iter::successors(Some(after(start)), |&index| (index != start).then(|| after(index)));
    let circle: Vec<&str> = [start].into_iter().chain(rest).take(8).map(|index| &*waiting[index].name).collect();
    Err(Fault(
        format!("These go round in a circle: {}. Give one of them a prior or a value instead", circle.join(" needs ")),
        waiting[start].span.start,
    ))
}

impl Variable {
    pub fn name(&self) -> &str {
        &self.statement.name
    }

    pub fn law(&self) -> Option<Law> {
        if let Relation::Drawn(law) = self.statement.relation { Some(law) } else { None }
    }

    /// Its distribution's arguments, where each is a plain number.
    pub fn literals(&self) -> Option<Vec<f64>> {
        self.law().and(self.statement.arguments.iter().map(|it| it.literal()).collect())
    }

    /// Its prior, where that rests on no other unknown and is not a law of counts.
    pub fn prior(&self) -> Option<Prior> {
        let law = self.law().filter(|_| self.role == Role::Unknown)?;
        self.statement.shape.clone().or_else(|| Some(Prior::Named(law.family()?, self.literals()?)))
    }

    /// Whether it takes separate values.
    pub fn is_discrete(&self) -> bool {
        self.law().is_some_and(Law::is_whole) || self.shape.as_ref().is_some_and(|shape| shape.dist.is_discrete())
    }

    pub fn is_improper(&self) -> bool {
        let is_limit = |law: Law| self.literals().is_some_and(|it| law.is_improper_limit(&it));
        self.role != Role::Observed
            && self.law().is_some_and(|law| is_limit(law) || (law == Law::Flat && !self.range.is_finite()))
    }
}

impl Program {
    pub fn new(text: &str, frame: &Frame) -> Result<Self, Fault> {
        let statements = statement::parse(text)?;
        let mut columns = BTreeMap::new();
        for (place, statement) in statements.iter().enumerate() {
            let (name, at) = (&statement.name, statement.span.start);
            let twice = |what: &str| Err(Fault(format!("{} {what}", write::quoted(name)), at));
            match (&statement.relation, frame.column(name)) {
                (Relation::Drawn(_), None)
                    if statements[..place]
                        .iter()
                        .any(|it| it.name == *name && matches!(it.relation, Relation::Defined(_))) =>
                {
                    return twice(
                        "is defined by a formula, so it cannot have a “~” line too. Put the column itself before “~”: for a normal log, with lognormal(…)",
                    );
                }
                _ if statements[..place].iter().any(|it| it.name == *name) => {
                    return twice("has a line already, and each name has one. An observed value goes in the data");
                }
                (Relation::Defined(_), Some(_)) => {
                    return twice(&format!(
                        "is a column of the data, so it cannot be defined too. To say how it arises, write {name} ~ normal(formula, sigma)"
                    ));
                }
                (_, Some(_)) if statement.index.is_some() => {
                    return twice("is a column, and stands for all its rows. Leave out the square brackets");
                }
                _ => {}
            }
            if let Some(index) = statement.index.as_ref().filter(|index| frame.column(index).is_none()) {
                return Err(Fault(
                    format!(
                        "{} is not a column. In {name}[…] goes the column that names each row’s group",
                        write::quoted(index)
                    ),
                    at,
                ));
            }
            let mentioned = mentions(statement);
            let is_known = |name: &str| {
                statements.iter().any(|it| it.name == name) || frame.column(name).is_some() || constant(name).is_some()
            };
            if let Some(stray) = mentioned.iter().find(|mention| !is_known(mention.name)) {
                let after = &text[stray.at + stray.name.len()..];
                return Err(Fault(hints::unknown_name(stray.name, after, statement, &statements, frame), stray.at));
            }
            columns.extend(names_in(statement).filter_map(|name| Some((name.to_owned(), frame.column(name)?.clone()))));
        }
        hints::check_e(&statements, frame)?;
        hints::check_divisions(&statements, text)?;
        let variable = |statement: Statement| {
            let role = match statement.relation {
                Relation::Defined(_) => Role::Defined,
                _ if columns.contains_key(&statement.name) => Role::Observed,
                _ => Role::Unknown,
            };
            Variable {
                statement,
                role,
                levels: Vec::new(),
                range: Interval::REAL,
                allowed: Interval::REAL,
                shape: None,
                parents: BTreeSet::new(),
                columns: BTreeSet::new(),
                is_needed: false,
            }
        };
        let variables = ordered(statements)?.into_iter().map(variable).collect();
        let mut program = Self { text: text.into(), variables, columns, numbers: BTreeMap::new(), dropped: 0 };
        program.connect();
        program.cut_shapes()?;
        program.narrow_defined();
        hints::check_columns_are_read(&program, frame)?;
        rows::settle(&mut program)?;
        program.check_unknowns()?;
        Ok(program)
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|it| it.name() == name)
    }

    /// Whether a column stands in square brackets on a right side.
    pub fn is_index(&self, column: &str) -> bool {
        self.variables.iter().flat_map(|it| mentions(&it.statement)).any(|it| it.index == Some(column))
    }

    /// Fills in each variable's parents, columns and range, and finds those that are only generated.
    fn connect(&mut self) {
        for index in 0..self.variables.len() {
            let statement = self.variables[index].statement.clone();
            let (mut parents, mut columns) = (BTreeSet::new(), BTreeSet::new());
            for it in mentions(&statement) {
                let parent = self.place(it.name);
                // The mean of a column is that of the values that it has.
                parents.extend(parent.filter(|_| !(it.is_summed && self.columns.contains_key(it.name))));
                let inherited = parent
                    .map(|it| &self.variables[it])
                    .filter(|it| it.statement.index.is_none() && it.role != Role::Observed);
                let own = [it.index.unwrap_or(it.name)]
                    .into_iter()
                    .filter(|name| self.columns.contains_key(*name))
                    .map(str::to_owned);
                let inherited = inherited.filter(|_| it.index.is_none()).into_iter().flat_map(|it| it.columns.clone());
                columns.extend(own.chain(inherited).filter(|_| !it.is_summed));
            }
            columns.extend(
                [&statement.name]
                    .into_iter()
                    .chain(&statement.index)
                    .filter(|it| self.columns.contains_key(*it))
                    .cloned(),
            );
            let law = self.variables[index].law();
            for (argument, &(_, range)) in statement.arguments.iter().zip(law.map_or(&[][..], Law::arguments)) {
                let name = if range == Interval::POSITIVE { self.sign_giver(argument) } else { argument.bare_name() };
                if let Some(used) = name.and_then(|name| self.place(name)) {
                    let used = &mut self.variables[used];
                    used.range = used.range.within(range);
                    used.allowed = used.allowed.within(range);
                }
            }
            let variable = &mut self.variables[index];
            let support = match (law, variable.literals().as_deref(), &statement.relation) {
                (Some(Law::Uniform | Law::DiscreteUniform), Some(&[low, high]), _) if low <= high => {
                    Interval::new(low, high)
                }
                (_, _, Relation::Defined(Some(Item::InvLogit))) => Interval::UNIT,
                (_, _, Relation::Defined(Some(_))) => Interval::POSITIVE,
                _ => law.map_or(Interval::REAL, Law::support),
            };
            (variable.parents, variable.columns, variable.range) = (parents, columns, support);
        }
        for index in (0..self.variables.len()).rev() {
            let variable = &mut self.variables[index];
            if variable.is_needed || variable.role == Role::Observed {
                variable.parents.clone().into_iter().for_each(|parent| self.variables[parent].is_needed = true);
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
                let of_name = |name: &str| self.place(name).map_or(Interval::REAL, |it| self.variables[it].range);
                self.variables[index].range = range::of(&statement.arguments[0].expression, &of_name);
            }
        }
    }

    fn check_unknowns(&self) -> Result<(), Fault> {
        let Some(last) = self.variables.iter().rfind(|it| it.law().is_some() && it.role != Role::Observed) else {
            return Err(Fault(
                "The model has no unknown. Give one a prior, as in p ~ beta(2, 2)".into(),
                self.text.len(),
            ));
        };
        let count = |it: &Variable| match it.role {
            Role::Observed if it.is_needed => self.missing(it).len(),
            Role::Unknown | Role::Generated => it.levels.len().max(1),
            _ => 0,
        };
        match self.variables.iter().map(count).sum() {
            ..=MOST_UNKNOWNS => Ok(()),
            count => {
                let largest = self.variables.iter().max_by_key(|it| it.levels.len()).unwrap_or(last);
                Err(Fault(
                    format!("This makes {count} unknowns, and the limit is {MOST_UNKNOWNS}"),
                    largest.statement.span.start,
                ))
            }
        }
    }

    /// The rows in which an observed variable has no value.
    pub fn missing(&self, variable: &Variable) -> Vec<usize> {
        let values = self.columns.get(variable.name()).map_or(&[][..], |it| &it.values);
        (0..values.len()).filter(|&row| values[row].is_nan()).collect()
    }

    /// The rows of the longest observed column.
    pub fn rows(&self) -> usize {
        self.variables.iter().filter_map(|it| self.columns.get(it.name())).map(|it| it.values.len()).max().unwrap_or(0)
    }

    /// The element of `variable` that each row of the column `index` names.
    pub fn elements(&self, variable: &Variable, index: &str) -> Vec<usize> {
        let column = &self.columns[index];
        let (levels, places): (_, BTreeMap<&str, usize>) =
            (column.levels(), variable.levels.iter().map(String::as_str).zip(0..).collect());
        let elements: Vec<usize> =
            levels.iter().map(|&level| places.get(&*column.cell(level)).copied().unwrap_or(0)).collect();
        column.values.iter().map(|value| elements[levels.partition_point(|level| level < value)]).collect()
    }

    /// The first row of each element of an indexed variable. `None` where its own index lacks one of them.
    pub fn first_rows(&self, variable: &Variable) -> Option<Vec<usize>> {
        let mut first = vec![None; variable.levels.len()];
        self.elements(variable, variable.statement.index.as_ref()?)
            .into_iter()
            .enumerate()
            .rev()
            .for_each(|(row, element)| first[element] = Some(row));
        first.into_iter().collect()
    }
}
