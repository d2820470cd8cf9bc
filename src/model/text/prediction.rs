//! One new observation of a text's predicted column: like one of its rows, or at chosen values.

use super::*;
use crate::language::{Moments, Tails};

/// The most values of columns that are listed in the name of a prediction.
const MOST_LISTED: usize = 6;
/// Past either of these, a menu of groups gives way to the number of a row.
const MOST_GROUPS: usize = 100;
const MOST_ROWS_GROUPED: usize = 2000;

/// What to predict: the observed variable that is asked for, or else the first in the text that no other depends on.
pub(super) fn variable_and_row(program: &Program, settings: &Settings) -> Option<(usize, usize)> {
    let variables = &program.variables;
    let observed = || (0..variables.len()).filter(|&place| variables[place].role == Role::Observed);
    let outermost = || {
        observed()
            .filter(|&place| !variables[place].is_needed)
            .min_by_key(|&place| variables[place].statement.span.start)
    };
    let place = observed().find(|&place| settings.is(&PREDICTED, variables[place].name())).or_else(outermost)?;
    Some((place, complete_row(program, &variables[place], settings.number(&ROW))))
}

/// The columns that a variable is worked out on, other than its own and those that say where it is censored.
fn predictors<'a>(program: &Program, variable: &'a Variable) -> impl Iterator<Item = &'a String> + use<'a> {
    let censoring = program.censoring_columns(variable);
    variable.columns.iter().filter(move |name| *name != variable.name() && !censoring.contains(*name))
}

/// A column of one value has it in every row.
fn value_in_row(column: &Column, row: usize) -> f64 {
    column.values[row.min(column.values.len() - 1)]
}

/// The first row from the `number` asked for, or else the last before it, in which no predictor is missing.
fn complete_row(program: &Program, variable: &Variable, number: f64) -> usize {
    let numbers = &program.numbers[variable.name()];
    let asked = numbers.partition_point(|&other| (other as f64) < number).min(numbers.len() - 1);
    let is_complete =
        |&row: &usize| predictors(program, variable).all(|name| !value_in_row(&program.columns[name], row).is_nan());
    (asked..numbers.len()).chain((0..asked).rev()).find(is_complete).unwrap_or(asked)
}

/// The columns that can be given any value for a prediction, each with the `chosen` one or else that of the row.
pub(super) fn design(program: &Program, variable: usize, row: usize, chosen: &[String]) -> Vec<(Column, f64)> {
    let is_of_groups = |name: &String| {
        program.variables.iter().any(|other| other.statement.index.is_some() && other.columns.contains(name))
    };
    let names: Vec<&String> = predictors(program, &program.variables[variable])
        .filter(|name| !is_of_groups(name) && !program.is_index(name))
        .collect();
    let is_each_chosen = chosen.len() == names.len();
    let mut design = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let column = Column { name: name.clone(), ..program.columns[name].clone() };
        let given = if is_each_chosen { column.value_of(&chosen[index]) } else { None };
        let value = given.unwrap_or(value_in_row(&column, row));
        design.push((column, value));
    }
    design
}

impl Text {
    /// The distribution of the predicted variable in each of `rows`, were `truth` true.
    pub(super) fn distributions(
        &self,
        graph: &Graph,
        truth: &[f64],
        rows: impl Iterator<Item = usize>,
    ) -> Option<(Distribution, Vec<Vec<f64>>)> {
        let point: Vec<f64> = self.whole.outputs_of_coordinates().into_iter().map(|output| truth[output]).collect();
        let (variable, _) = self.predicted?;
        Some((self.program().variables[variable].distribution()?, graph.arguments_at(variable, &point, rows)))
    }

    /// The graph with the values to predict at in the predicted row, unless that changes the number of unknowns.
    fn moved(&self) -> Option<Rc<Graph>> {
        let (_, row) = self.predicted?;
        let variable = self.predicted_variable()?;
        let mut cells: Vec<(&str, f64)> =
            self.wording.design.iter().map(|(column, value)| (&*column.name, *value)).collect();
        // The row's own successes may be more than the trials that are chosen.
        if variable.distribution().is_some_and(Distribution::counts_trials) {
            cells.push((variable.name(), 0.0));
        }
        let graph = self.whole.moved(row, &cells).ok()?;
        (graph.dimension() == self.whole.dimension()).then(|| Rc::new(graph))
    }

    /// `None` where there is no column to predict, or the chosen values are impossible.
    pub(super) fn outcome(&self, truth: &[f64]) -> Option<(Distribution, Vec<f64>)> {
        let graph = match &self.wording.outcome {
            Some((_, outcome)) => return Some(outcome(self, truth)),
            None if self.wording.design.is_empty() => &self.whole,
            None => self.moved.get_or_init(|| self.moved()).as_ref()?,
        };
        let (_, row) = self.predicted?;
        let (distribution, mut by_row) = self.distributions(graph, truth, [row].into_iter())?;
        Some((distribution, by_row.remove(0)))
    }

    /// About how many operations `outcome` takes.
    pub(super) fn cost_of_outcome(&self) -> usize {
        if self.wording.outcome.is_some() { 1 } else { self.whole.cost + self.whole.outputs.len() }
    }

    /// How many moments a new observation is known to have.
    pub(super) fn moments_of_outcome(&self, moments: &Moments) -> usize {
        match (&self.wording.outcome, self.predicted) {
            (Some((_, outcome)), _) => self.moments_of_built_in(outcome, moments, self.whole.outputs.len()),
            (None, Some((variable, row))) => {
                let moved = self.moved.get().and_then(Option::as_deref);
                moments.of_new_value(variable, row, moved)
            }
            (None, None) => 0,
        }
    }

    /// A built-in outcome is not in the text. Each of its arguments is a number, a weighted sum of quantities, or such a
    /// sum through a link, and trying it on the quantities one by one shows which.
    fn moments_of_built_in(&self, outcome: &NewObservation, moments: &Moments, quantities: usize) -> usize {
        let mut truth = vec![0.0; quantities];
        let (distribution, at_zero) = outcome(self, &truth);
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
            Tails::drawn(distribution, &terms.iter().zip(&at_zero).map(argument).collect::<Vec<_>>())
        })
    }

    pub(super) fn predictors(&self) -> Vec<Predictor> {
        let design = &self.wording.design;
        let predictor = |(index, (column, value)): (usize, &(Column, f64))| Predictor {
            column: column.clone(),
            label: self.name_of(&column.name).into(),
            value: *value,
            is_size: self.wording.ends_in_size && index + 1 == design.len(),
        };
        design.iter().enumerate().map(predictor).collect()
    }

    /// The predictors as the user knows them, and the columns that name groups, in the rows that are seen.
    pub(super) fn covariates_seen(&self) -> Option<Vec<Column>> {
        let (_, rows) = self.seen()?;
        let program = self.program();
        let mut columns: Vec<Column> = self.wording.covariates.clone();
        if columns.is_empty() {
            let named = |name: &String| {
                let column = Column { name: self.name_of(name).into(), ..program.columns[name].clone() };
                if program.is_index(name) && column.labels.is_empty() { column.as_labels() } else { column }
            };
            columns = predictors(program, self.predicted_variable()?).map(named).collect();
        }
        columns.retain(|column| column.values.len() > 1);
        // Simulated rows take the user's predictors in turn.
        let seen =
            |column: &Column| column.with_values(rows.iter().map(|row| column.values[row % column.values.len()]));
        Some(columns.iter().map(seen).collect())
    }

    pub(super) fn outcomes(&self) -> Vec<Outcome> {
        let predicted = self.predicted_variable().map(Variable::name);
        let outcome = |variable: &Variable| Outcome {
            name: variable.name().into(),
            label: self.name_of(variable.name()).into(),
            is_predicted: predicted == Some(variable.name()),
        };
        self.program().variables.iter().filter(|variable| variable.role == Role::Observed).map(outcome).collect()
    }

    pub(super) fn like_row(&self) -> Option<LikeRow> {
        let (_, row) = self.predicted?;
        let numbers = &self.program().numbers[self.predicted_variable()?.name()];
        let owner = self.clone();
        Some(LikeRow {
            number: numbers[row],
            last_number: *numbers.last()?,
            matters: !self.taken_from_row().is_empty(),
            groups: Box::new(move || owner.row_groups()),
        })
    }

    fn row_groups(&self) -> Option<Vec<RowGroup>> {
        let (_, chosen_row) = self.predicted?;
        let numbers = &self.program().numbers[self.predicted_variable()?.name()];
        if numbers.len() > MOST_ROWS_GROUPED {
            return None;
        }
        let label_of = |row: usize| self.row_in_effect(row).join(", ");
        let chosen = label_of(chosen_row);
        let mut groups: Vec<RowGroup> = Vec::new();
        for (row, &number) in numbers.iter().enumerate() {
            let label = label_of(row);
            if groups.iter().all(|group| group.label != label) {
                groups.push(RowGroup { first_number: number, is_chosen: label == chosen, label });
            }
            if groups.len() > MOST_GROUPS {
                return None;
            }
        }
        Some(groups)
    }

    /// The columns whose values the prediction takes from its row.
    fn taken_from_row(&self) -> Vec<&String> {
        let Some(variable) = self.predicted_variable() else { return Vec::new() };
        let is_chosen = |name: &String| self.wording.design.iter().any(|(column, _)| column.name == *name);
        predictors(self.program(), variable)
            .filter(|name| !is_chosen(name) && self.program().columns[*name].values.len() > 1)
            .collect()
    }

    /// The values that a row gives the prediction, in words.
    pub(super) fn row_in_effect(&self, row: usize) -> Vec<String> {
        let in_words = |name: &String| {
            let column = &self.program().columns[name];
            format!("{} = {}", self.name_of(name), column.cell(column.values[row]))
        };
        self.taken_from_row().into_iter().map(in_words).collect()
    }

    pub(super) fn predicted_in_words(&self) -> String {
        if let Some((words, _)) = &self.wording.outcome {
            return words.clone();
        }
        let Some((variable, row)) = self.predicted else { return String::new() };
        let chosen = self
            .wording
            .design
            .iter()
            .map(|(column, value)| format!("{} = {}", self.name_of(&column.name), column.cell(*value)));
        let settings: Vec<String> = chosen.chain(self.row_in_effect(row)).take(MOST_LISTED).collect();
        let name = self.name_of(self.program().variables[variable].name());
        if settings.is_empty() {
            format!("next {name}")
        } else {
            format!("next {name} at {}", listing(&settings, "and"))
        }
    }
}
