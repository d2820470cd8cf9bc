//! Simulation from a program: of one quantity from its prior, and of new outcomes at known values of its unknowns.

use super::tape::{Node, Op};
use super::{Distribution, Form, Graph, Output, Program, Role, Variable, censor};
use crate::key::Column;
use crate::math::Interval;
use crate::math::random::Random;
use crate::text::write::quoted;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

impl Graph {
    /// The rows of each node that an output rests on, through formulas and through priors.
    fn rows_behind(&self, output: &Output) -> BTreeMap<Node, BTreeSet<usize>> {
        let tape = self.tape.borrow();
        let mut behind = BTreeMap::from([(output.node, BTreeSet::from([output.offset]))]);
        for node in (0..=output.node).rev() {
            let Some(rows) = behind.get(&node).cloned() else { continue };
            let op = tape.op(node);
            let input = self.inputs.iter().find(|input| input.node == node);
            for operand in input.map_or_else(|| op.operands(), |input| input.arguments.clone()) {
                let last = tape.length(operand) - 1;
                let own = behind.entry(operand).or_default();
                match op {
                    _ if input.is_some() || op.is_row_by_row() => own.extend(rows.iter().map(|&row| row.min(last))),
                    Op::Gather(_, picked) => own.extend(rows.iter().map(|&row| picked[row])),
                    _ => own.extend(0..=last),
                }
            }
        }
        behind
    }

    /// Draws of one output from the prior. Of a thousand groups, only its own is drawn.
    pub(super) fn prior_draws(&self, output: usize, count: usize, random: &mut Random) -> Vec<f64> {
        let output = &self.outputs[output];
        let with_input = |(node, rows)| (node, rows, self.inputs.iter().find(|input| input.node == node));
        let steps: Vec<_> = self.rows_behind(output).into_iter().map(with_input).collect();
        let tape = &mut *self.tape.borrow_mut();
        let draw = |_| {
            for (node, rows, input) in &steps {
                tape.evaluate(*node);
                let Some(input) = input else { continue };
                let is_ordered = self.program.variables[input.variable].is_ordered();
                // Which of several is the lowest depends on them all.
                let all = if is_ordered { 0..tape.length(*node) } else { 0..0 };
                for row in all.chain(rows.iter().copied().filter(|_| !is_ordered)) {
                    let arguments = tape.values_at(&input.arguments, row);
                    tape.value_mut(*node)[row] = input.draw(input.range, &arguments, random);
                }
                self.put_in_order(tape, input);
            }
            tape.value(output.node)[output.offset]
        };
        (0..count).map(draw).collect()
    }

    /// The same statements on this many `copies` of the rows, with every observed column drawn afresh at `point`.
    ///
    /// Whole copies keep every group, and the mean of every predictor. Only the first copy keeps the missing values,
    /// so the unknowns are the same ones.
    pub fn simulated(&self, point: &[f64], copies: usize, random: &mut Random) -> Result<Self, String> {
        for (coordinate, value) in point.iter().enumerate() {
            let variable = &self.program.variables[self.variable_of(coordinate)];
            if variable.is_ordered() && self.coordinates[coordinate].1 > 0 && *value <= point[coordinate - 1] {
                return Err(format!("Each true {} must be above the one before it", variable.name()));
            }
            if variable.distribution().is_some_and(Distribution::is_whole) && value.fract() != 0.0 {
                return Err(format!("The true {} must be a whole number", variable.name()));
            }
        }
        let mut program = repeated(&self.program, copies);
        let mut graph = with_all_rows(&program)?;
        for (place, variable) in self.program.variables.iter().enumerate() {
            let (Role::Observed, Some(distribution)) = (variable.role, variable.distribution()) else { continue };
            let name = variable.name();
            let mut values = program.columns[name].values.to_vec();
            let arguments = graph.arguments_at(place, point, 0..values.len());
            for (value, arguments) in values.iter_mut().zip(&arguments).filter(|(value, _)| !value.is_nan()) {
                *value = distribution.draw(Interval::REAL, arguments, random);
                if !value.is_finite() {
                    return Err(format!("These true values give no value of {}", quoted(name)));
                }
            }
            if let Distribution::Censored(_) = distribution {
                self.censor_column(place, &mut values, &arguments, &mut program, random);
            }
            program.columns.insert(name.to_owned(), Column::of_numbers(name, values));
            if variable.is_needed {
                graph = with_all_rows(&program)?;
            }
        }
        with_all_rows(&program)
    }

    /// The columns that say which rows are censored take their cells from a row of the data that is alike in that.
    fn censor_column(
        &self,
        place: usize,
        draws: &mut [f64],
        arguments: &[Vec<f64>],
        longer: &mut Program,
        random: &mut Random,
    ) {
        let variable = &self.program.variables[place];
        let values = &self.program.columns[variable.name()].values;
        let arguments = &arguments[..values.len()];
        let flags = censor(draws, values, arguments, random);
        let example = |flag: f64| arguments.iter().position(|row| row.last() == Some(&flag));
        let [Some(ended), censored] = [0.0, 1.0].map(example) else { return };
        for name in self.program.censoring_columns(variable) {
            let own = &self.program.columns[&name];
            let cell = |&flag: &bool| own.values[censored.filter(|_| flag).unwrap_or(ended).min(own.values.len() - 1)];
            longer.columns.insert(name, own.with_values(flags.iter().map(cell)));
        }
    }

    /// The coordinates that take a true value of their own. The rest, such as groups, are drawn given those.
    pub fn independent_coordinates(&self) -> Vec<usize> {
        let is_independent = |&coordinate: &usize| {
            let place = self.variable_of(coordinate);
            self.program.variables[place].role == Role::Unknown && !self.is_dependent(place)
        };
        (0..self.dimension()).filter(is_independent).collect()
    }

    /// Every output, given a `point` that has NaN for the coordinates that are to be drawn.
    pub fn completed(&self, mut point: Vec<f64>, random: &mut Random) -> Vec<f64> {
        // Each input comes after those that it depends on.
        for (index, input) in self.inputs.iter().enumerate() {
            let open: Vec<usize> =
                (0..point.len()).filter(|&place| self.coordinates[place].0 == index && point[place].is_nan()).collect();
            if open.is_empty() {
                continue;
            }
            let variable = &self.program.variables[input.variable];
            let rows = match variable.role {
                Role::Observed => self.program.missing(variable),
                _ => (0..open.len()).collect(),
            };
            let arguments = self.arguments_at(input.variable, &point, rows.into_iter());
            for (coordinate, arguments) in open.into_iter().zip(&arguments) {
                point[coordinate] = input.draw(input.range, arguments, random);
            }
        }
        self.draw(Some(&point), random)
    }
}

impl Program {
    /// Those that say in which rows a variable is censored.
    pub fn censoring_columns(&self, variable: &Variable) -> BTreeSet<String> {
        match (variable.distribution(), variable.statement.arguments.last()) {
            (Some(Distribution::Censored(_)), Some(flag)) => self.columns_behind(flag),
            _ => BTreeSet::new(),
        }
    }

    /// Whether at most one observed column is an outcome, on which nothing else depends.
    pub fn has_one_sample(&self) -> bool {
        self.variables.iter().filter(|variable| variable.role == Role::Observed && !variable.is_needed).count() < 2
    }
}

fn with_all_rows(program: &Program) -> Result<Graph, String> {
    let form = Form::plain(program.rows());
    Graph::new(&Rc::new(program.clone()), form).map_err(|fault| fault.0)
}

/// With the rows over again, and a stand-in for each outcome that is to be drawn.
fn repeated(program: &Program, copies: usize) -> Program {
    let mut longer = program.clone();
    for (name, column) in &program.columns {
        let rows = column.values.len();
        let repeated = match program.place(name) {
            Some(place) => {
                let stand_in = stand_in(&program.variables[place], column);
                let is_missing = |row: usize| row < rows && column.values[row].is_nan();
                let cells = (0..rows * copies).map(|row| if is_missing(row) { f64::NAN } else { stand_in });
                Column::of_numbers(name, cells)
            }
            // One value goes with any number of rows.
            None if rows == 1 => continue,
            None => column.with_values(column.values.repeat(copies)),
        };
        longer.columns.insert(name.clone(), repeated);
        if let Some(numbers) = longer.numbers.get_mut(name) {
            let last = numbers.last().copied().unwrap_or(0);
            numbers.extend(last + 1..=last + rows * (copies - 1));
        }
    }
    longer
}

/// A value that the variable can have in every row.
fn stand_in(variable: &Variable, column: &Column) -> f64 {
    if variable.distribution().is_some_and(Distribution::counts_trials) {
        return 0.0;
    }
    let values = column.numbers().unwrap_or_default();
    values.iter().copied().find(|value| !value.is_nan()).unwrap_or(0.5)
}
