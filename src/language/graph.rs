//! A program on a tape: its log density with the gradient, its quantities, and simulation from it.

use super::builder::Builder;
use super::tape::{Node, Tape};
use super::{Law, Program, Role};
use crate::dist::{DistRef, Tail};
use crate::math::random::Random;
use crate::math::{Interval, replaced};
use crate::text::expression::Fault;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The value of each `mean` and `sd`, by its place in the text. `None` where it depends on unknowns.
pub(super) type Summaries = BTreeMap<usize, Option<f64>>;

#[derive(Clone, Default, PartialEq)]
pub struct Form {
    /// How many of the rows are observed.
    pub rows: usize,
    /// The variables whose coordinates are standardised: z for μ + τ z, or the share of the way across a uniform.
    pub standardised: Vec<usize>,
}

impl Form {
    /// The rows of an observed column that are in effect and have a value.
    pub(super) fn rows_seen(&self, program: &Program, values: &[f64]) -> Vec<usize> {
        // Shorter columns come in at the same pace as the longest.
        let count = (self.rows as f64 / program.rows() as f64 * values.len() as f64 - 1e-9).ceil() as usize;
        (0..count.min(values.len())).filter(|&row| !values[row].is_nan()).collect()
    }
}

/// Values that the tape is given, and the distribution that they have.
#[derive(Clone)]
pub struct Input {
    pub variable: usize,
    pub node: Node,
    /// Their values in the model's own terms.
    pub(super) value: Node,
    pub(super) law: Law,
    pub(super) arguments: Vec<Node>,
    /// Their prior, where it is of no named family.
    pub(super) shape: Option<DistRef>,
    /// That which the prior is cut to, and the part of it that the data leave possible.
    pub(super) range: Interval,
    pub(super) possible: Interval,
    pub(super) is_generated: bool,
}

impl Input {
    /// `None` where it is improper, or the arguments are impossible.
    pub(super) fn dist(&self, arguments: &[f64]) -> Option<DistRef> {
        self.shape.clone().or_else(|| self.law.dist(arguments))
    }

    fn draw(&self, range: Interval, arguments: &[f64], random: &mut Random) -> f64 {
        match &self.shape {
            Some(dist) => dist.draw_within(range, random),
            None => self.law.draw(range, arguments, random),
        }
    }

    /// The median of the part of its prior that the data leave possible.
    fn middle(&self, arguments: &[f64]) -> f64 {
        let Some(dist) = self.dist(arguments) else { return f64::NAN };
        let [low, high] = [self.possible.low, self.possible.high].map(|end| dist.tail(Tail::Lower, end));
        dist.quantile(Tail::Lower, low.midpoint(high))
    }
}

/// One number that can be asked about.
#[derive(Clone)]
pub struct Output {
    pub key: String,
    pub variable: usize,
    /// Its element, or for a missing value its row.
    pub element: usize,
    pub(super) node: Node,
    pub(super) offset: usize,
}

#[derive(Clone)]
pub struct Graph {
    pub program: Rc<Program>,
    pub form: Form,
    pub(super) tape: RefCell<Tape>,
    pub(super) inputs: Vec<Input>,
    /// The single unknowns, then single defined numbers, then elements, then missing values.
    pub outputs: Vec<Output>,
    /// For each variable: its values, and its distribution's arguments.
    pub(super) nodes: Vec<(Node, Vec<Node>)>,
    /// The plans for the log posterior, for the log likelihood, and for the outputs.
    plans: [Vec<Node>; 3],
    /// For each coordinate: its input, and its place there.
    pub coordinates: Vec<(usize, usize)>,
    /// About how many operations the log density takes.
    pub cost: usize,
    summaries: Summaries,
}

impl Graph {
    pub fn new(program: &Rc<Program>, form: Form) -> Result<Self, Fault> {
        Self::with_summaries(program, form, BTreeMap::new())
    }

    /// With other values in one row, to predict there. Means and sds stay those of the data.
    pub fn moved(&self, row: usize, cells: &[(&str, f64)]) -> Result<Self, Fault> {
        self.with_cells(row, cells, |values, row, cell| replaced(values, row, &[cell]))
    }

    /// The same with that row alone, which is far quicker to work out. It does not suit a model with groups.
    pub fn of_one_row(&self, row: usize, cells: &[(&str, f64)]) -> Result<Self, Fault> {
        self.with_cells(row, cells, |_, _, cell| vec![cell])
    }

    fn with_cells(
        &self,
        row: usize,
        cells: &[(&str, f64)],
        put: fn(&[f64], usize, f64) -> Vec<f64>,
    ) -> Result<Self, Fault> {
        let mut program = (*self.program).clone();
        for (name, column) in &mut program.columns {
            let row = row.min(column.values.len() - 1);
            let cell = cells.iter().find(|it| it.0 == name).map_or(column.values[row], |it| it.1);
            *column = column.with_values(put(&column.values, row, cell));
        }
        Self::with_summaries(&Rc::new(program), Form::default(), self.summaries.clone())
    }

    /// Whether `moved` changes nothing but its row.
    pub fn can_move(&self) -> bool {
        self.summaries.values().all(Option::is_some)
    }

    fn with_summaries(program: &Rc<Program>, form: Form, summaries: Summaries) -> Result<Self, Fault> {
        let mut builder = Builder {
            summaries,
            program,
            form: &form,
            tape: Tape::default(),
            inputs: Vec::new(),
            nodes: Vec::new(),
            terms: Default::default(),
        };
        for place in 0..program.variables.len() {
            let nodes = builder.variable(place)?;
            builder.nodes.push(nodes);
        }
        let (terms, outputs) = (builder.terms.clone(), builder.outputs());
        let arguments = builder.inputs.iter().flat_map(|it| it.arguments.iter().copied().chain([it.value]));
        let shown: Vec<Node> = outputs.iter().map(|it| it.node).chain(arguments).collect();
        let plans = [builder.total(&terms.concat()), builder.total(&terms[1]), builder.tape.plan(&shown)];
        let Builder { tape, inputs, nodes, summaries, .. } = builder;
        let elements =
            |(index, input): (usize, &Input)| (0..tape.length(input.node)).map(move |element| (index, element));
        let coordinates = inputs.iter().enumerate().filter(|it| !it.1.is_generated).flat_map(elements).collect();
        let cost = plans[0].iter().map(|&node| tape.length(node) + 8).sum();
        Ok(Self {
            program: program.clone(),
            form,
            tape: RefCell::new(tape),
            inputs,
            outputs,
            nodes,
            plans,
            coordinates,
            cost,
            summaries,
        })
    }

    pub fn dimension(&self) -> usize {
        self.coordinates.len()
    }

    pub fn variable_of(&self, coordinate: usize) -> usize {
        self.inputs[self.coordinates[coordinate].0].variable
    }

    /// The range of each coordinate.
    pub fn ranges(&self) -> Vec<Interval> {
        self.coordinates.iter().map(|&(input, _)| self.inputs[input].possible).collect()
    }

    /// The output that each coordinate gives.
    pub fn outputs_of_coordinates(&self) -> Vec<usize> {
        let first = |input: &Input| self.outputs.iter().position(|it| it.variable == input.variable).unwrap_or(0);
        let firsts: Vec<usize> = self.inputs.iter().map(first).collect();
        self.coordinates.iter().map(|&(input, element)| firsts[input] + element).collect()
    }

    /// Whether a variable's distribution depends on other unknowns.
    pub fn is_dependent(&self, variable: usize) -> bool {
        self.nodes[variable].1.iter().any(|&node| !self.tape.borrow().is_constant(node))
    }

    /// Whether a variable is the same in every row.
    pub fn is_single(&self, variable: usize) -> bool {
        self.tape.borrow().length(self.nodes[variable].0) == 1
    }

    fn load(&self, tape: &mut Tape, mut point: &[f64]) {
        for input in self.inputs.iter().filter(|it| !it.is_generated) {
            let (own, rest) = point.split_at(tape.length(input.node));
            tape.value_mut(input.node).copy_from_slice(own);
            point = rest;
        }
    }

    fn total(&self, plan: &[Node], point: &[f64]) -> f64 {
        let tape = &mut *self.tape.borrow_mut();
        self.load(tape, point);
        tape.forward(plan);
        // What has no value, such as the log of a negative rate, is impossible.
        tape.value(plan[plan.len() - 1])[0].max(f64::NEG_INFINITY)
    }

    /// Of the coordinates and the observed rows together, with all constants where the priors are proper.
    pub fn ln_density(&self, point: &[f64]) -> f64 {
        self.total(&self.plans[0], point)
    }

    pub fn ln_likelihood(&self, point: &[f64]) -> f64 {
        self.total(&self.plans[1], point)
    }

    /// Also gives `ln_density`.
    pub fn gradient(&self, point: &[f64], mut gradient: &mut [f64]) -> f64 {
        let ln_density = self.ln_density(point);
        let tape = &mut *self.tape.borrow_mut();
        tape.backward(&self.plans[0]);
        for input in self.inputs.iter().filter(|it| !it.is_generated) {
            let (own, rest) = gradient.split_at_mut(tape.length(input.node));
            own.copy_from_slice(tape.adjoint(input.node));
            gradient = rest;
        }
        ln_density
    }

    /// Works out the outputs. `choose` may set each input's elements, given its law, range and arguments.
    fn run(&self, point: Option<&[f64]>, choose: &mut dyn FnMut(&Input, &[f64]) -> f64) -> Vec<f64> {
        let (tape, mut inputs) = (&mut *self.tape.borrow_mut(), self.inputs.iter().peekable());
        point.into_iter().for_each(|point| self.load(tape, point));
        for &node in &self.plans[2] {
            tape.evaluate(node);
            if let Some(input) = inputs.next_if(|it| it.node == node).filter(|it| it.is_generated || point.is_none()) {
                for element in 0..tape.length(node) {
                    let arguments: Vec<f64> = input.arguments.iter().map(|&it| tape.value_at(it, element)).collect();
                    tape.value_mut(node)[element] = choose(input, &arguments);
                }
            }
        }
        self.outputs.iter().map(|it| tape.value(it.node)[it.offset]).collect()
    }

    /// Every output at a point, with what is only generated drawn. With no point, all of them from the prior.
    pub fn draw(&self, point: Option<&[f64]>, random: &mut Random) -> Vec<f64> {
        self.run(point, &mut |input, arguments| input.draw(input.range, arguments, random))
    }

    /// A point to start a search from: a draw from the prior, or without `random` its middle.
    pub fn start(&self, mut random: Option<&mut Random>) -> Vec<f64> {
        self.run(None, &mut |input, arguments| {
            let value = match &mut random {
                Some(random) => input.draw(input.possible, arguments, random),
                None => input.middle(arguments),
            };
            let (range, offset) = (input.possible, random.as_mut().map_or(0.0, |it| 2.0 * it.normal()));
            // A vague gamma has its middle at next to nothing.
            let is_inside = range.low + 1e-12 * arguments.iter().fold(1.0, |least, it| it.abs().min(least)) < value
                && value < range.high;
            if is_inside { value } else { crate::mcmc::constrain(range, offset).0 }
        });
        let tape = self.tape.borrow();
        self.coordinates.iter().map(|&(input, element)| tape.value(self.inputs[input].node)[element]).collect()
    }

    /// The arguments of a variable's distribution in each of `rows`, at a point.
    pub fn arguments_at(&self, variable: usize, point: &[f64], rows: impl Iterator<Item = usize>) -> Vec<Vec<f64>> {
        let (tape, arguments) = (&mut *self.tape.borrow_mut(), &self.nodes[variable].1);
        self.load(tape, point);
        tape.forward(&tape.plan(arguments));
        rows.map(|row| arguments.iter().map(|&it| tape.value_at(it, row)).collect()).collect()
    }

    /// The values of a point's coordinates in the model's own terms, which are the coordinates of the plain form.
    pub fn plain(&self, point: &[f64]) -> Vec<f64> {
        if self.form.standardised.is_empty() {
            return point.to_vec();
        }
        let tape = &mut *self.tape.borrow_mut();
        self.load(tape, point);
        tape.forward(&self.plans[2]);
        self.coordinates.iter().map(|&(input, element)| tape.value(self.inputs[input].value)[element]).collect()
    }

    /// The inverse of `plain`, given the plain form.
    pub fn standardise(&self, plain: &Self, point: &[f64]) -> Vec<f64> {
        let one = |(coordinate, &value): (usize, &f64)| {
            let place = self.variable_of(coordinate);
            if !self.form.standardised.contains(&place) {
                return value;
            }
            let arguments = plain.arguments_at(place, point, [self.coordinates[coordinate].1].into_iter()).remove(0);
            match self.program.variables[place].law() {
                Some(Law::Uniform) => Interval::new(arguments[0], arguments[1]).fraction_of(value),
                Some(Law::LogNormal) => (value.ln() - arguments[0]) / arguments[1],
                _ => (value - arguments[0]) / arguments[1],
            }
        };
        point.iter().enumerate().map(one).collect()
    }

    /// The unknowns whose distribution depends on others, and that have one of these laws uncut.
    pub fn dependents(&self, laws: &[Law]) -> Vec<usize> {
        let suits = |&place: &usize| {
            let it = &self.program.variables[place];
            it.role == Role::Unknown
                && self.is_dependent(place)
                && it.law().is_some_and(|law| laws.contains(&law) && it.range == law.support())
        };
        (0..self.nodes.len()).filter(suits).collect()
    }
}
