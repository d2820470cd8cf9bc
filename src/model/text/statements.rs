//! A text as statements that can become the user's own, and the way back to what it predicted.

use super::*;
use crate::key::{Value, identifier};

impl Text {
    /// With the rows and columns of the table that it does not use, so that they can be written into it.
    pub(super) fn statements_over(&self, table: &Frame) -> Statements {
        let kept = &self.wording.kept;
        let with_gaps = |own: &Column| {
            if self.wording.dropped == 0 || own.values.len() != kept.len() {
                return own.clone();
            }
            if let Some(original) = table.column(&own.name) {
                return Column { name: own.name.clone(), ..original.clone() };
            }
            let value = |row: usize| kept.binary_search(&row).map_or(f64::NAN, |place| own.values[place]);
            own.with_values((0..table.rows()).map(value))
        };
        let is_new = |column: &&Column| {
            let name = identifier(&column.name);
            self.frame.column(&name).is_none() && self.program().place(&name).is_none()
        };
        let columns = self.frame.columns.iter().map(with_gaps).chain(table.columns.iter().filter(is_new).cloned());
        Statements {
            text: self.program().text.clone(),
            frame: Frame { is_private: table.is_private, columns: columns.collect() },
            names: self.whole.outputs.iter().map(|output| output.key.clone()).collect(),
            predicted: self.predicted_variable().map(|variable| variable.name().into()),
            at: self.design_by_identifier(),
        }
    }

    /// The values to predict at, under the names that a built-in model's columns have in its text.
    fn design_by_identifier(&self) -> Vec<(String, f64)> {
        let mut values = Vec::new();
        for (column, value) in &self.wording.design {
            values.push((identifier(&column.name), *value));
            // A predictor of labels has become a column of 0 and 1 for each.
            if !column.labels.is_empty() {
                for level in column.levels() {
                    let name = identifier(&format!("{} {}", column.name, column.cell(level)));
                    values.push((name, f64::from(level == *value)));
                }
            }
        }
        values
    }

    /// The edits that make this text predict what the model did that its `statements` came from.
    pub fn predicting_as(&self, statements: &Statements) -> Vec<Edit> {
        let Some(name) = statements.predicted.as_deref() else { return Vec::new() };
        let Some(place) = self.program().place(name) else { return Vec::new() };
        let mut cells = Vec::new();
        for (column, own) in prediction::design(self.program(), place, 0, &[]) {
            let unprefixed = column.name.trim_start_matches("col_");
            let given = statements.at.iter().find(|(name, _)| *name == column.name || name == unprefixed);
            cells.push(column.cell(given.map_or(own, |&(_, value)| value)));
        }
        vec![
            Edit { key: &PREDICTED, value: (!self.has_one_sample()).then(|| name.into()) },
            Edit { key: &AT, value: (!cells.is_empty()).then(|| Value::Labels(cells.into())) },
        ]
    }

    /// The number of the first row that a quantity is about.
    pub(super) fn row_of(&self, quantity: usize) -> Option<usize> {
        let program = self.program();
        let output = self.whole.outputs.get(quantity)?;
        let (place, _) = self.predicted?;
        let numbers = &program.numbers[program.variables[place].name()];
        let row = if output.variable == place {
            output.element
        } else {
            let index = program.variables[output.variable].statement.index.as_ref()?;
            let groups = program.columns.get(index)?;
            if groups.values.len() != numbers.len() {
                return None;
            }
            let (_, after_bracket) = output.key.split_once('[')?;
            let group = after_bracket.strip_suffix(']')?;
            groups.values.iter().position(|&level| groups.cell(level) == group)?
        };
        numbers.get(row).copied()
    }
}
