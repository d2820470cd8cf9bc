//! Outcomes that are categories, numbered from 1, and the cut points between those that are ordered.

use super::Expansion;
use crate::key::Column;
use crate::language::Distribution;
use crate::language::statement::{Argument, Origin, Relation};
use crate::text::expression::{Fault, Item};
use crate::text::write::quoted;

/// The column's categories in order. Numbers from 1 are their own, so that one may be missing from the data.
fn labels_of(column: &Column) -> Vec<String> {
    let levels = column.levels();
    let last = levels.last().copied().unwrap_or(1.0);
    if column.is_whole()
        && levels.first().is_none_or(|&first| first >= 1.0)
        && last <= Distribution::MOST_CATEGORIES as f64
    {
        (1..=last as usize).map(|number| number.to_string()).collect()
    } else {
        levels.into_iter().map(|level| column.cell(level)).collect()
    }
}

impl Expansion {
    /// Gives the number of categories.
    fn number_column(&mut self, name: &str, is_ordered: bool) -> Result<usize, String> {
        let Some(column) = self.frame.column(name).cloned() else { return Ok(0) };
        if is_ordered && !column.labels.is_empty() {
            let advice = "Give numbers, or choose the model Ordered categories, which asks for the order";
            return Err(format!("{} holds labels, which have no order of their own. {advice}", quoted(name)));
        }
        let labels = labels_of(&column);
        if labels.len() > Distribution::MOST_CATEGORIES && !self.computed.contains(name) {
            return Err(format!("{} has {} categories, and the limit is 20", quoted(name), labels.len()));
        }
        let number = |&value: &f64| {
            labels.iter().position(|label| *label == column.cell(value)).map_or(f64::NAN, |place| place as f64 + 1.0)
        };
        self.set_column(Column::of_numbers(name, column.values.iter().map(number)));
        self.computed.insert(name.to_owned());
        let count = labels.len();
        self.categories.insert(name.to_owned(), labels);
        Ok(count)
    }

    /// Makes a vector of the unknown in `ordered_logistic(eta, c)`, and lists its elements in its place.
    fn list_cut_points(&mut self, place: usize, categories: usize) -> Result<(), String> {
        let [_, cuts] = &self.statements[place].arguments[..] else { return Ok(()) };
        let cuts = cuts.clone();
        let is_prior = |other: &usize| {
            let other = &self.statements[*other];
            let is_single = other.index.is_none() || other.origin == Origin::CutPoints;
            Some(&*other.name) == cuts.bare_name() && is_single && matches!(other.relation, Relation::Drawn(_))
        };
        let Some(prior) = (0..self.statements.len()).find(is_prior) else { return Ok(()) };
        let name = self.statements[prior].name.clone();
        let index = format!("{name}, in order");
        if !self.is_column(&index) {
            if categories == 0 {
                return Err(format!("Only a column can tell how many cut points {name} has. Put one before “~”"));
            } else if categories == 1 {
                return Err("The outcome has one category, so there is nothing to cut between".into());
            }
            self.set_column(Column::of_numbers(&index, (1..categories).map(|number| number as f64)));
        }
        let count = self.frame.column(&index).map_or(0, |column| column.levels().len());
        self.statements[prior].index = Some(index);
        self.statements[prior].origin = Origin::CutPoints;
        let element = |number: usize| Argument {
            expression: vec![(Item::Name(name.clone(), Some(number.to_string())), cuts.span.start)],
            span: cuts.span.clone(),
        };
        self.statements[place].arguments.splice(1.., (1..=count).map(element));
        Ok(())
    }

    pub(super) fn number_categories(&mut self) -> Result<(), Fault> {
        for place in 0..self.statements.len() {
            let Relation::Drawn(distribution) = self.statements[place].relation else { continue };
            if !distribution.is_of_categories() {
                continue;
            }
            let name = self.statements[place].name.clone();
            let at = self.statements[place].span.start;
            let is_ordered = distribution == Distribution::ORDERED_LOGISTIC;
            let categories = self.number_column(&name, is_ordered).map_err(|cause| Fault(cause, at))?;
            if is_ordered {
                self.list_cut_points(place, categories).map_err(|cause| Fault(cause, at))?;
            }
            let allowed = self.statements[place].arguments.len();
            let is_numbers =
                self.categories.get(&name).is_none_or(|labels| labels[labels.len() - 1] == categories.to_string());
            if categories > allowed || (categories < allowed && !is_numbers) {
                return Err(Fault(
                    format!("{} has {categories} categories, and this line has {allowed}", quoted(&name)),
                    at,
                ));
            }
        }
        Ok(())
    }
}
