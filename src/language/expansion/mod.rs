//! What a text says in short, spelt out as plain statements about columns. Nothing later need know the short forms.

mod categories;
mod computed;
mod indices;
mod pairs;
mod subscripts;

use super::statement::{Relation, Statement};
use crate::key::{Column, Frame};
use crate::text::expression::{Fault, Item};
use std::collections::{BTreeMap, BTreeSet};

/// In a frame that a program gives, it starts the name of a column that was worked out, and so must not be again.
pub const COMPUTED: char = '=';

pub struct Expansion {
    pub statements: Vec<Statement>,
    pub frame: Frame,
    /// The names of the columns that were worked out.
    pub computed: BTreeSet<String>,
    /// For each column of categories, the label of each from 1 on.
    pub categories: BTreeMap<String, Vec<String>>,
}

impl Expansion {
    pub fn of(statements: Vec<Statement>, frame: &Frame) -> Result<Self, Fault> {
        let mut expansion =
            Self { statements, frame: frame.clone(), computed: BTreeSet::new(), categories: BTreeMap::new() };
        for column in &mut expansion.frame.columns {
            if let Some(name) = column.name.strip_prefix(COMPUTED) {
                expansion.computed.insert(name.to_owned());
                column.name = name.to_owned();
            }
        }
        expansion.split_pairs()?;
        expansion.drop_subscripts();
        expansion.compute_outcomes()?;
        expansion.number_categories()?;
        expansion.add_indices()?;
        expansion.settle_ends();
        Ok(expansion)
    }

    fn is_column(&self, name: &str) -> bool {
        self.frame.column(name).is_some()
    }

    fn is_drawn(&self, name: &str) -> bool {
        self.statements
            .iter()
            .any(|statement| statement.name == name && matches!(statement.relation, Relation::Drawn(_)))
    }

    /// In place of any that has its name.
    fn set_column(&mut self, column: Column) {
        let replaced = self.frame.column(&column.name).map(|old| old.name.clone());
        self.frame.columns.retain(|other| Some(&other.name) != replaced.as_ref());
        self.frame.columns.push(column);
    }

    /// Every name on either side of a statement, with its index.
    fn names_mut(&mut self) -> impl Iterator<Item = (&mut String, &mut Option<String>)> {
        self.statements.iter_mut().flat_map(|statement| {
            let items = statement.arguments.iter_mut().flat_map(|argument| &mut argument.expression);
            let right = items
                .filter_map(|(item, _)| if let Item::Name(name, index) = item { Some((name, index)) } else { None });
            [(&mut statement.name, &mut statement.index)].into_iter().chain(right)
        })
    }
}
