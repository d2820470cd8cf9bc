//! What each name in a model's text is.

use super::expansion::{COMPUTED, Expansion};
use super::shape::Shape;
use super::statement::{self, Argument, Left, Origin, Relation, Statement};
use super::{Distribution, books, hints, links, rows};
use crate::key::{Column, Frame};
use crate::math::Interval;
use crate::prior::Prior;
use crate::text::expression::{self, Fault, Item};
use crate::text::write::quoted;
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{E, PI};
use std::rc::Rc;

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
    /// That which its distribution, its formula and its uses allow.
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
    /// The statements as they stand in the text, before any was spelt out.
    pub written: Rc<[Statement]>,
    /// The names of the columns that were worked out from others.
    pub computed: BTreeSet<String>,
    /// For each column of categories, the label of each from 1 on.
    pub categories: BTreeMap<String, Vec<String>>,
    pub dropped: usize,
    /// How many times each observed row counts: the power that the likelihood is raised to.
    pub weight: f64,
    /// Values that do not count, for cross-validation: each a variable and a row.
    pub left_out: Vec<(usize, usize)>,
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
                Some((Item::Summary(_), _)) => {
                    for mention in &mut all[first..] {
                        mention.is_summed = true;
                    }
                }
                _ => {}
            }
            Ok(first)
        });
    }
    all
}

/// Every name in a text's statements, and so none from a comment. Of a faulty text, those in its sound lines.
pub fn names(text: &str) -> Vec<String> {
    if books::is_from_a_book(text) {
        return books::names(text);
    }
    let mut all = Vec::new();
    for mut statement in statement::parse_each(text).into_iter().flatten() {
        match statement.left.clone() {
            Left::Name => {}
            Left::Formula(formula) => statement.arguments.push(formula),
            Left::Pair(name, index) => all.extend([name].into_iter().chain(index)),
        }
        all.extend(names_in(&statement).map(str::to_owned));
    }
    // An index may list several columns, and any name may have a subscript.
    let parts = all.iter().flat_map(|name| name.split([',', '[', ']'])).map(str::trim);
    let stems: Vec<String> = parts.flat_map(|part| [part, part.trim_end_matches("_i")]).map(str::to_owned).collect();
    [all, stems].concat()
}

fn names_in(statement: &Statement) -> impl Iterator<Item = &str> {
    let right = mentions(statement).into_iter().flat_map(|mention| [Some(mention.name), mention.index]);
    right.chain([Some(&*statement.name), statement.index.as_deref()]).flatten()
}

pub(super) fn constant(name: &str) -> Option<f64> {
    match name {
        "pi" | "π" => Some(PI),
        "e" => Some(E),
        _ => None,
    }
}

/// Whether a statement may define the name on its left, after the `earlier` ones.
pub(super) fn check_left_side(statement: &Statement, earlier: &[Statement], frame: &Frame) -> Result<(), String> {
    let name = &statement.name;
    let shown = quoted(name);
    let is_column = frame.column(name).is_some();
    let is_formula = |statement: &Statement| matches!(statement.relation, Relation::Defined(_));
    if let Some(first) = earlier.iter().find(|other| other.name == *name) {
        if is_formula(first) && !is_formula(statement) && !is_column {
            return Err(format!(
                "{shown} is a formula of more than data, so it cannot have a “~” line too. Put the column itself before “~”: for a normal log, with lognormal(…)"
            ));
        }
        return Err(format!("{shown} has a line already, and each name has one. An observed value goes in the data"));
    }
    if is_column && is_formula(statement) {
        return Err(format!(
            "{shown} is a column of the data, so it cannot be defined too. To say how it arises, write {name} ~ normal(formula, sigma)"
        ));
    }
    let Some(index) = &statement.index else { return Ok(()) };
    if is_column {
        return Err(format!("{shown} is a column, and stands for all its rows. Leave out the square brackets"));
    }
    if frame.column(index).is_none() {
        let index = quoted(index);
        return Err(format!("{index} is not a column. In {name}[…] goes the column that names each row’s group"));
    }
    Ok(())
}

/// Each name on the right must have a line, or be a column or a constant.
pub(super) fn check_right_side(
    statement: &Statement,
    statements: &[Statement],
    text: &str,
    frame: &Frame,
) -> Result<(), Fault> {
    for Mention { name, at, .. } in mentions(statement) {
        let has_line = statements.iter().any(|other| other.name == name);
        if !has_line && frame.column(name).is_none() && constant(name).is_none() {
            let after = text.get(at + name.len()..).unwrap_or("");
            return Err(Fault(hints::unknown_name(name, after, statement, statements, frame), at));
        }
    }
    Ok(())
}

impl Variable {
    /// As its own statement tells it, before it is linked to the others.
    fn unlinked(statement: Statement, columns: &BTreeMap<String, Column>) -> Self {
        let role = match statement.relation {
            Relation::Defined(_) => Role::Defined,
            Relation::Drawn(_) if columns.contains_key(&statement.name) => Role::Observed,
            Relation::Drawn(_) => Role::Unknown,
        };
        Self {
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
    }

    pub fn name(&self) -> &str {
        &self.statement.name
    }

    pub fn distribution(&self) -> Option<Distribution> {
        if let Relation::Drawn(distribution) = self.statement.relation { Some(distribution) } else { None }
    }

    /// Its distribution's arguments, where each is a plain number.
    pub fn literals(&self) -> Option<Vec<f64>> {
        self.distribution().and(self.statement.arguments.iter().map(|argument| argument.literal()).collect())
    }

    /// Its prior, where that rests on no other unknown and is not a distribution of counts.
    pub fn prior(&self) -> Option<Prior> {
        if self.role != Role::Unknown {
            return None;
        }
        let distribution = self.distribution()?;
        self.statement.shape.clone().or_else(|| Some(Prior::Named(distribution.family()?, self.literals()?)))
    }

    /// The range that its own line allows it.
    pub fn support(&self) -> Interval {
        let ends: Option<Vec<f64>> = self.statement.arguments.iter().rev().take(2).map(Argument::literal).collect();
        let ends = ends.or(self.statement.ends.map(|[low, high]| vec![high, low]));
        match (&self.statement.relation, ends.as_deref()) {
            (
                Relation::Drawn(
                    own @ (Distribution::Uniform | Distribution::DiscreteUniform | Distribution::Truncated(_)),
                ),
                Some(&[high, low]),
            ) if low <= high => Interval::new(low, high).within(own.support()),
            (Relation::Drawn(own), _) if own.is_of_categories() => {
                Interval::new(1.0, self.statement.arguments.len() as f64)
            }
            (Relation::Drawn(distribution), _) => distribution.support(),
            (Relation::Defined(Some(Item::InvLogit)), _) => Interval::UNIT,
            (Relation::Defined(Some(_)), _) => Interval::POSITIVE,
            (Relation::Defined(None), _) => Interval::REAL,
        }
    }

    /// The element with this label. That of a pair may have a space after its comma.
    pub fn element_named(&self, label: &str) -> Option<usize> {
        self.levels.iter().position(|level| level == label || *level == label.replace(", ", ","))
    }

    /// Whether its elements are in ascending order.
    pub fn is_ordered(&self) -> bool {
        self.statement.origin == Origin::CutPoints && self.levels.len() > 1
    }

    /// Whether it takes separate values.
    pub fn is_discrete(&self) -> bool {
        self.distribution().is_some_and(Distribution::is_whole)
            || self.shape.as_ref().is_some_and(|shape| shape.dist.is_discrete())
    }

    /// Whether any single value has a probability above 0.
    pub fn has_point_masses(&self) -> bool {
        self.is_discrete() || self.shape.as_ref().is_some_and(|shape| !shape.dist.atoms().is_empty())
    }

    pub fn is_improper(&self) -> bool {
        let Some(distribution) = self.distribution() else { return false };
        if self.role == Role::Observed {
            return false;
        }
        let is_limit = self.literals().is_some_and(|arguments| distribution.is_improper_limit(&arguments));
        is_limit || (distribution == Distribution::Flat && !self.range.is_finite())
    }
}

impl Program {
    /// The places of these variables, and of all that they depend on.
    pub fn ancestors(&self, places: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let mut reached = BTreeSet::from_iter(places);
        // Each variable comes after its parents.
        for place in (0..self.variables.len()).rev() {
            if reached.contains(&place) {
                reached.extend(&self.variables[place].parents);
            }
        }
        reached
    }

    /// Whether a variable is, or depends on, an unknown that takes separate values.
    pub fn rests_on_whole_unknown(&self, place: usize) -> bool {
        let is_whole = |variable: &Variable| variable.role == Role::Unknown && variable.is_discrete();
        self.ancestors([place]).into_iter().any(|ancestor| is_whole(&self.variables[ancestor]))
    }

    pub fn new(text: &str, frame: &Frame) -> Result<Self, Fault> {
        let written = statement::parse(text)?;
        let own_frame = frame;
        let Expansion { statements, frame, computed, categories } = &Expansion::of(written.clone(), own_frame)?;
        let mut columns = BTreeMap::new();
        for (place, statement) in statements.iter().enumerate() {
            check_left_side(statement, &statements[..place], frame)
                .map_err(|cause| Fault(cause, statement.span.start))?;
            check_right_side(statement, statements, text, frame)?;
            columns.extend(names_in(statement).filter_map(|name| Some((name.to_owned(), frame.column(name)?.clone()))));
        }
        hints::check_e(&written, frame)?;
        hints::check_divisions(&written, text)?;
        let statements = links::ordered(statements.clone(), &columns)?;
        let variables = statements.into_iter().map(|statement| Variable::unlinked(statement, &columns)).collect();
        let mut program = Self {
            text: text.into(),
            variables,
            columns,
            numbers: BTreeMap::new(),
            written: written.into(),
            computed: computed.clone(),
            categories: categories.clone(),
            dropped: 0,
            weight: 1.0,
            left_out: Vec::new(),
        };
        program.link()?;
        hints::check_columns_are_read(&program, own_frame)?;
        rows::settle(&mut program)?;
        program.check_unknowns()?;
        Ok(program)
    }

    /// Its columns as they are now, for the same text or one with other priors.
    pub fn frame(&self) -> Frame {
        let named = |(name, column): (&String, &Column)| {
            let name = if self.computed.contains(name) { format!("{COMPUTED}{name}") } else { name.clone() };
            Column { name, ..column.clone() }
        };
        Frame::of(self.columns.iter().map(named).collect())
    }

    pub fn place(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name() == name)
    }

    /// The columns whose rows a formula is worked out on.
    pub fn columns_behind(&self, argument: &Argument) -> BTreeSet<String> {
        let mut columns = BTreeSet::new();
        for (item, _) in &argument.expression {
            let Item::Name(name, _) = item else { continue };
            columns.extend(self.columns.contains_key(name).then(|| name.clone()));
            if let Some(parent) = self.place(name).map(|place| &self.variables[place]) {
                columns.extend(parent.columns.iter().filter(|_| parent.role == Role::Defined).cloned());
            }
        }
        columns
    }

    /// Whether a column stands in square brackets on a right side.
    pub fn is_index(&self, column: &str) -> bool {
        self.mentions().any(|mention| mention.index == Some(column))
    }

    /// Those of all its statements.
    pub(super) fn mentions(&self) -> impl Iterator<Item = Mention<'_>> {
        self.variables.iter().flat_map(|variable| mentions(&variable.statement))
    }

    fn check_unknowns(&self) -> Result<(), Fault> {
        let is_unknown = |variable: &&Variable| variable.distribution().is_some() && variable.role != Role::Observed;
        let Some(last) = self.variables.iter().rfind(is_unknown) else {
            let cause = "The model has no unknown. Give one a prior, as in p ~ beta(2, 2)";
            return Err(Fault(cause.into(), self.text.len()));
        };
        let unknowns_in = |variable: &Variable| match variable.role {
            Role::Observed if variable.is_needed => self.missing(variable).len(),
            Role::Unknown | Role::Generated => variable.levels.len().max(1),
            _ => 0,
        };
        let count: usize = self.variables.iter().map(unknowns_in).sum();
        if count > MOST_UNKNOWNS {
            let largest = self.variables.iter().max_by_key(|variable| variable.levels.len()).unwrap_or(last);
            let cause = format!("This makes {count} unknowns, and the limit is {MOST_UNKNOWNS}");
            return Err(Fault(cause, largest.statement.span.start));
        }
        Ok(())
    }

    /// The rows in which an observed variable has no value.
    pub fn missing(&self, variable: &Variable) -> Vec<usize> {
        let values = self.columns.get(variable.name()).map_or(&[][..], |column| &column.values);
        (0..values.len()).filter(|&row| values[row].is_nan()).collect()
    }

    /// The rows of the longest observed column.
    pub fn rows(&self) -> usize {
        let observed = self.variables.iter().filter_map(|variable| self.columns.get(variable.name()));
        observed.map(|column| column.values.len()).max().unwrap_or(0)
    }

    /// The element of `variable` that each row of the column `index` names.
    pub fn elements(&self, variable: &Variable, index: &str) -> Vec<usize> {
        let column = &self.columns[index];
        let levels = column.levels();
        let places: BTreeMap<&str, usize> = variable.levels.iter().map(String::as_str).zip(0..).collect();
        let elements: Vec<usize> =
            levels.iter().map(|&level| places.get(&*column.cell(level)).copied().unwrap_or(0)).collect();
        column.values.iter().map(|value| elements[levels.partition_point(|level| level < value)]).collect()
    }

    /// The first row of each element of an indexed variable. `None` where its own index lacks one of them.
    pub fn first_rows(&self, variable: &Variable) -> Option<Vec<usize>> {
        let index = variable.statement.index.as_ref()?;
        let mut first = vec![None; variable.levels.len()];
        for (row, element) in self.elements(variable, index).into_iter().enumerate() {
            first[element].get_or_insert(row);
        }
        first.into_iter().collect()
    }
}
