//! One new observation of a text's predicted column: like one of its rows, or at chosen values.

use super::*;
use crate::key::{Value, identifier};
use crate::language::{Moments, Tails};

/// The first row from the `number` asked for, or else the last before it, in which no predictor is missing.
pub(super) fn complete_row(program: &Program, variable: &language::Variable, number: f64) -> usize {
    let numbers = &program.numbers[variable.name()];
    let asked = numbers.partition_point(|&it| (it as f64) < number).min(numbers.len() - 1);
    let predictors =
        || variable.columns.iter().filter(|name| *name != variable.name()).map(|name| &program.columns[name].values);
    let is_complete = |&row: &usize| predictors().all(|values| !values[row.min(values.len() - 1)].is_nan());
    (asked..numbers.len()).chain((0..asked).rev()).find(is_complete).unwrap_or(asked)
}

/// The columns that can be given any value for a prediction, each with the `chosen` one or else that of the row.
pub(super) fn design(program: &Program, (variable, row): (usize, usize), chosen: &[String]) -> Vec<(Column, f64)> {
    let is_of_groups =
        |name: &String| program.variables.iter().any(|it| it.statement.index.is_some() && it.columns.contains(name));
    let names = program.variables[variable]
        .columns
        .iter()
        .filter(|name| *name != program.variables[variable].name() && !is_of_groups(name));
    let columns: Vec<Column> = names
        .filter(|name| !program.is_index(name))
        .map(|name| Column { name: name.clone(), ..program.columns[name].clone() })
        .collect();
    let value = |(index, column): (usize, &Column)| {
        let given = chosen.get(index).filter(|_| chosen.len() == columns.len()).and_then(|text| column.value_of(text));
        (column.clone(), given.unwrap_or(column.values[row.min(column.values.len() - 1)]))
    };
    columns.iter().enumerate().map(value).collect()
}

impl Text {
    /// The distribution of the predicted variable in each of `rows`, were `truth` true.
    pub(super) fn laws(
        &self,
        graph: &Graph,
        truth: &[f64],
        rows: impl Iterator<Item = usize>,
    ) -> Option<(Law, Vec<Vec<f64>>)> {
        let point: Vec<f64> = self.whole.outputs_of_coordinates().into_iter().map(|output| truth[output]).collect();
        let variable = self.predicted?.0;
        Some((self.program().variables[variable].law()?, graph.arguments_at(variable, &point, rows)))
    }

    fn moved(&self) -> Option<Rc<Graph>> {
        let (variable, row) = self.predicted.map(|(variable, row)| (&self.program().variables[variable], row))?;
        let chosen = self.wording.design.iter().map(|(column, value)| (&*column.name, *value));
        // The row's own successes may be more than the trials that are chosen.
        let emptied = (variable.law() == Some(Law::Binomial)).then(|| (variable.name(), 0.0));
        let graph = self.whole.moved(row, &chosen.chain(emptied).collect::<Vec<_>>()).ok()?;
        Some(Rc::new(graph)).filter(|it| it.dimension() == self.whole.dimension())
    }

    /// `None` where there is no column to predict, or the chosen values are impossible.
    pub(super) fn outcome(&self, truth: &[f64]) -> Option<(Law, Vec<f64>)> {
        let graph = match &self.wording.outcome {
            Some((_, outcome)) => return Some(outcome(self, truth)),
            None if self.wording.design.is_empty() => &self.whole,
            None => self.moved.get_or_init(|| self.moved()).as_ref()?,
        };
        self.laws(graph, truth, [self.predicted?.1].into_iter()).map(|(law, mut all)| (law, all.remove(0)))
    }

    /// How many moments a new observation is known to have. `draws` are of all the quantities.
    pub(super) fn moments_of_outcome(&self, moments: &Moments, draws: &[Vec<f64>]) -> usize {
        match (&self.wording.outcome, self.predicted) {
            (Some((_, outcome)), _) => self.moments_of_built_in(outcome, moments, draws[0].len()),
            (None, Some((variable, row))) => {
                let moved = self.moved.get().and_then(Option::as_deref);
                moments.of_new_value(variable, row, moved)
            }
            (None, None) => 0,
        }
    }

    /// A built-in outcome is not in the text. Each of its arguments is a number, a weighted sum of quantities, or such a
    /// sum through a link, and trying it on the quantities one by one shows which.
    fn moments_of_built_in(&self, outcome: &Outcome, moments: &Moments, quantities: usize) -> usize {
        let mut truth = vec![0.0; quantities];
        let (law, at_zero) = outcome(self, &truth);
        let mut terms = vec![Vec::new(); at_zero.len()];
        for quantity in 0..quantities {
            truth[quantity] = 1.0;
            let (_, arguments) = outcome(self, &truth);
            truth[quantity] = 0.0;
            for place in (0..at_zero.len()).filter(|&place| arguments[place] != at_zero[place]) {
                terms[place].push(quantity);
            }
        }
        moments.of_formula(|of_quantity| {
            let argument = |(terms, &at_zero): (&Vec<usize>, &f64)| {
                if terms.is_empty() {
                    return Tails::number(at_zero);
                }
                let sum = Tails::of_any_weighted_sum(terms.iter().map(|&quantity| of_quantity(quantity)));
                // Only a link turns 0 into something else, and no link grows faster than the exponential.
                if at_zero == 0.0 { sum } else { sum.exp() }
            };
            Tails::drawn(law, &terms.iter().zip(&at_zero).map(argument).collect::<Vec<_>>())
        })
    }

    /// The edit that makes the prediction one for the group of a quantity such as `a[North]`, or for the row of `y[3]`.
    pub fn predicting_for(&self, quantity: usize) -> Option<Edit> {
        let (program, output, (place, _)) = (self.program(), self.whole.outputs.get(quantity)?, self.predicted?);
        let (numbers, variable) =
            (&program.numbers[program.variables[place].name()], &program.variables[output.variable]);
        let row = if output.variable == place {
            output.element
        } else {
            let (index, group) = (
                program.columns.get(variable.statement.index.as_ref()?)?,
                output.key.split_once('[')?.1.strip_suffix(']')?,
            );
            index
                .values
                .iter()
                .position(|&it| index.cell(it) == group)
                .filter(|_| index.values.len() == numbers.len())?
        };
        Some(ROW.set(*numbers.get(row)? as f64))
    }

    /// The edits that make this text predict at the values of the built-in model that it came from.
    pub fn predicting_as(&self, old: &Self) -> Vec<Edit> {
        let Some(variable) = old.predicted.map(|it| &old.program().variables[it.0]) else { return Vec::new() };
        let mut chosen: Vec<(String, f64)> = Vec::new();
        for (column, value) in &old.wording.design {
            chosen.push((identifier(&column.name), *value));
            // A predictor of labels has become a column of 0 and 1 for each.
            let markers = column.levels().into_iter().filter(|_| !column.labels.is_empty());
            chosen.extend(
                markers
                    .map(|it| (identifier(&format!("{} {}", column.name, column.cell(it))), f64::from(it == *value))),
            );
        }
        let cell = |(column, own): &(Column, f64)| {
            let given = chosen.iter().find(|it| it.0 == column.name || it.0 == column.name.trim_start_matches("col_"));
            column.cell(given.map_or(*own, |it| it.1))
        };
        let Some(place) = self.program().place(variable.name()) else { return Vec::new() };
        let cells: Vec<String> = design(self.program(), (place, 0), &[]).iter().map(cell).collect();
        vec![
            Edit { key: &PREDICTED, value: (!self.has_one_sample()).then(|| variable.name().into()) },
            Edit { key: &AT, value: (!cells.is_empty()).then(|| Value::Labels(cells.into())) },
        ]
    }

    /// The distribution of the predicted column in each row that has a value, were `truth` true.
    pub fn row_distributions(&self, truth: &[f64]) -> Option<Vec<DistRef>> {
        let (_, rows) = self.seen()?;
        let (law, arguments) = self.laws(&self.whole, truth, rows.into_iter())?;
        arguments.iter().map(|arguments| law.dist(arguments)).collect()
    }

    /// The column that a model check is of, where there are several.
    pub fn checked(&self) -> Option<&str> {
        let variable = &self.program().variables[self.predicted?.0];
        (!self.has_one_sample()).then(|| self.name_of(variable.name()))
    }

    /// The columns whose values the prediction takes from its row.
    pub fn taken_from_row(&self) -> Vec<&String> {
        let Some(variable) = self.predicted.map(|it| &self.program().variables[it.0]) else { return Vec::new() };
        let is_taken =
            |name: &&String| *name != variable.name() && self.wording.design.iter().all(|it| it.0.name != **name);
        variable.columns.iter().filter(is_taken).filter(|name| self.program().columns[*name].values.len() > 1).collect()
    }

    /// The values that a row gives the prediction, in words.
    pub fn row_in_effect(&self, row: usize) -> Vec<String> {
        let (columns, names) = (&self.program().columns, self.taken_from_row());
        names
            .into_iter()
            .map(|name| format!("{} = {}", self.name_of(name), columns[name].cell(columns[name].values[row])))
            .collect()
    }

    pub(super) fn predicted_in_words(&self) -> String {
        let (variable, row) = match (&self.wording.outcome, self.predicted) {
            (Some((words, _)), _) => return words.clone(),
            (_, Some(predicted)) => predicted,
            _ => return String::new(),
        };
        let chosen = self
            .wording
            .design
            .iter()
            .map(|(column, value)| format!("{} = {}", self.name_of(&column.name), column.cell(*value)));
        let settings: Vec<String> = chosen.chain(self.row_in_effect(row)).take(6).collect();
        let name = self.name_of(self.program().variables[variable].name());
        if settings.is_empty() {
            format!("next {name}")
        } else {
            format!("next {name} at {}", listing(&settings, "and"))
        }
    }
}
