//! A program on a tape: its log density with the gradient, its quantities, and simulation from it.

use super::builder::Builder;
use super::density::{LogTerm, plan_of_sum};
use super::factors::{self, Factor};
use super::ordered::ln_gap;
use super::summed::Summed;
use super::tape::{Node, Tape};
use super::{Distribution, Program, Role, Variable};
use crate::dist::{DistRef, Tail};
use crate::math::random::{Random, normal_quantile};
use crate::math::{Interval, replaced};
use crate::mcmc::constrain;
use crate::text::expression::Fault;
use std::cell::{OnceCell, RefCell};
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
    /// For those that are only partly so, the power w in μ + τʷ z.
    pub powers: BTreeMap<usize, f64>,
    /// Where the unknowns that take separate values are summed out: how many are taken of one that has no highest.
    pub summed: Option<usize>,
}

impl Form {
    pub fn plain(rows: usize) -> Self {
        Self { rows, ..Self::default() }
    }

    /// With the same rows and sums.
    pub fn standardising(&self, standardised: Vec<usize>) -> Self {
        Self { standardised, summed: self.summed, ..Self::plain(self.rows) }
    }

    /// The rows of an observed column that are in effect and have a value.
    pub(super) fn rows_seen(&self, program: &Program, variable: usize, values: &[f64]) -> Vec<usize> {
        // Shorter columns come in at the same pace as the longest.
        let count = (self.rows as f64 / program.rows() as f64 * values.len() as f64 - 1e-9).ceil() as usize;
        let is_seen = |&row: &usize| !values[row].is_nan() && !program.left_out.contains(&(variable, row));
        (0..count.min(values.len())).filter(is_seen).collect()
    }
}

/// Values that the tape is given, and the distribution that they have.
#[derive(Clone)]
pub struct Input {
    pub variable: usize,
    pub node: Node,
    /// Their values in the model's own terms.
    pub(super) value: Node,
    pub(super) distribution: Distribution,
    pub(super) arguments: Vec<Node>,
    /// Their prior, where it is of no named family.
    pub(super) shape: Option<DistRef>,
    /// That which the prior is cut to.
    pub(super) range: Interval,
    /// The part of `range` that the data leave possible.
    pub(super) possible: Interval,
    pub(super) is_generated: bool,
}

impl Input {
    /// `None` where it is improper, or the arguments are impossible.
    pub(super) fn dist(&self, arguments: &[f64]) -> Option<DistRef> {
        self.shape.clone().or_else(|| self.distribution.dist(arguments))
    }

    pub(super) fn draw(&self, range: Interval, arguments: &[f64], random: &mut Random) -> f64 {
        match &self.shape {
            Some(dist) => dist.draw_within(range, random),
            None => self.distribution.draw(range, arguments, random),
        }
    }

    /// Whether its uses leave it only a part of a proper prior.
    pub(super) fn is_cut(&self, variable: &Variable) -> bool {
        let is_whole = [variable.support(), self.distribution.support()].contains(&self.range);
        !is_whole && self.distribution != Distribution::Flat && !variable.is_improper()
    }

    pub(super) fn is_normal(&self) -> bool {
        self.distribution == Distribution::Normal && self.range == Interval::REAL
    }

    /// Of the part of its prior that the data leave possible.
    fn quantile(&self, arguments: &[f64], share: f64) -> f64 {
        let Some(dist) = self.dist(arguments) else { return f64::NAN };
        let [low, high] = [self.possible.low, self.possible.high].map(|end| dist.tail(Tail::Lower, end));
        dist.quantile(Tail::Lower, Interval::new(low, high).at(share))
    }

    /// Whether a search can start at a value. The middle of a vague gamma is too near to 0.
    fn can_start_at(&self, value: f64, arguments: &[f64]) -> bool {
        let scale = arguments.iter().fold(1.0, |least, argument| argument.abs().min(least));
        self.possible.low + 1e-12 * scale < value && value < self.possible.high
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

/// The nodes to work out, in order, for each purpose.
#[derive(Clone)]
pub(super) struct Plans {
    pub ln_density: Vec<Node>,
    ln_likelihood: Vec<Node>,
    /// For the outputs, and for what it takes to draw each input.
    outputs: Vec<Node>,
    /// For those of each variable.
    arguments: Vec<OnceCell<Vec<Node>>>,
}

impl Plans {
    fn record(builder: &mut Builder, outputs: &[Output]) -> Self {
        let mut wanted: Vec<Node> = outputs.iter().map(|output| output.node).collect();
        for input in &builder.inputs {
            wanted.extend(&input.arguments);
            wanted.push(input.value);
        }
        let (priors, likelihoods): (Vec<&Factor>, _) =
            builder.factors.iter().partition(|factor| factor.input.is_some());
        let likelihood_terms: Vec<LogTerm> = likelihoods.into_iter().flat_map(Factor::weighted_terms).collect();
        let mut all_terms: Vec<LogTerm> = priors.into_iter().flat_map(Factor::weighted_terms).collect();
        all_terms.extend(&likelihood_terms);
        Self {
            ln_density: plan_of_sum(&mut builder.tape, &all_terms),
            ln_likelihood: plan_of_sum(&mut builder.tape, &likelihood_terms),
            outputs: builder.tape.plan(&wanted),
            arguments: vec![OnceCell::new(); builder.nodes.len()],
        }
    }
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
    pub(super) factors: Vec<Factor>,
    pub(super) plans: Plans,
    pub(super) summed: Option<Summed>,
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
            let given = cells.iter().find(|(own, _)| own == name);
            let cell = given.map_or(column.values[row], |&(_, value)| value);
            *column = column.with_values(put(&column.values, row, cell));
        }
        Self::with_summaries(&Rc::new(program), Form::default(), self.summaries.clone())
    }

    /// The value of the summary at this byte of the text, where it is of data alone.
    pub fn summary_at(&self, at: usize) -> Option<f64> {
        *self.summaries.get(&at)?
    }

    /// Whether `moved` changes nothing but its row.
    pub fn can_move(&self) -> bool {
        self.summaries.values().all(Option::is_some)
    }

    fn with_summaries(program: &Rc<Program>, form: Form, summaries: Summaries) -> Result<Self, Fault> {
        let mut builder = Builder::record(program, &form, summaries)?;
        let outputs = builder.outputs();
        let summed = form.summed.map(|count| Summed::record(&mut builder, count)).transpose()?;
        let plans = Plans::record(&mut builder, &outputs);
        let Builder { tape, inputs, nodes, factors, summaries, .. } = builder;
        let mut coordinates = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            if !input.is_generated {
                coordinates.extend((0..tape.length(input.node)).map(|element| (index, element)));
            }
        }
        let cost = factors::cost_of(&tape, &plans.ln_density);
        Ok(Self {
            program: program.clone(),
            form,
            tape: RefCell::new(tape),
            inputs,
            outputs,
            nodes,
            factors,
            plans,
            summed,
            coordinates,
            cost,
            summaries,
        })
    }

    pub fn dimension(&self) -> usize {
        self.coordinates.len()
    }

    pub(super) fn input_of(&self, coordinate: usize) -> &Input {
        let (input, _) = self.coordinates[coordinate];
        &self.inputs[input]
    }

    /// The nodes of the arguments of a variable's distribution.
    pub(super) fn arguments_of(&self, variable: usize) -> &[Node] {
        let (_, arguments) = &self.nodes[variable];
        arguments
    }

    pub fn variable_of(&self, coordinate: usize) -> usize {
        self.input_of(coordinate).variable
    }

    /// The range of each coordinate.
    pub fn ranges(&self) -> Vec<Interval> {
        self.coordinates.iter().map(|&(input, _)| self.inputs[input].possible).collect()
    }

    /// The output that each coordinate gives.
    pub fn outputs_of_coordinates(&self) -> Vec<usize> {
        let first =
            |input: &Input| self.outputs.iter().position(|output| output.variable == input.variable).unwrap_or(0);
        let firsts: Vec<usize> = self.inputs.iter().map(first).collect();
        self.coordinates.iter().map(|&(input, element)| firsts[input] + element).collect()
    }

    /// Whether a variable's distribution depends on other unknowns.
    pub fn is_dependent(&self, variable: usize) -> bool {
        self.arguments_of(variable).iter().any(|&node| !self.tape.borrow().is_constant(node))
    }

    /// Whether a variable is the same in every row.
    pub fn is_single(&self, variable: usize) -> bool {
        let (node, _) = self.nodes[variable];
        self.tape.borrow().length(node) == 1
    }

    pub(super) fn load(&self, tape: &mut Tape, mut point: &[f64]) {
        for input in self.inputs.iter().filter(|input| !input.is_generated) {
            let (own, rest) = point.split_at(tape.length(input.node));
            tape.value_mut(input.node).copy_from_slice(own);
            point = rest;
        }
    }

    fn total(&self, plan: &[Node], point: &[f64]) -> f64 {
        // What has no value, such as the log of a negative rate, is impossible.
        self.evaluated(plan, point).value(plan[plan.len() - 1])[0].max(f64::NEG_INFINITY)
    }

    /// Of the coordinates and the observed rows together, with all constants where the priors are proper.
    pub fn ln_density(&self, point: &[f64]) -> f64 {
        self.total(&self.plans.ln_density, point)
    }

    pub fn ln_likelihood(&self, point: &[f64]) -> f64 {
        self.total(&self.plans.ln_likelihood, point)
    }

    /// Also gives `ln_density`.
    pub fn gradient(&self, point: &[f64], mut gradient: &mut [f64]) -> f64 {
        let ln_density = self.ln_density(point);
        let tape = &mut *self.tape.borrow_mut();
        tape.backward(&self.plans.ln_density);
        for input in self.inputs.iter().filter(|input| !input.is_generated) {
            let (own, rest) = gradient.split_at_mut(tape.length(input.node));
            own.copy_from_slice(tape.adjoint(input.node));
            gradient = rest;
        }
        ln_density
    }

    /// Sorts the values of cut points, and turns them into their coordinates.
    pub(super) fn put_in_order(&self, tape: &mut Tape, input: &Input) {
        if !self.program.variables[input.variable].is_ordered() {
            return;
        }
        let values = tape.value_mut(input.node);
        values.sort_by(f64::total_cmp);
        if input.value != input.node {
            for element in (1..values.len()).rev() {
                values[element] = ln_gap(values[element], Some(values[element - 1]));
            }
        }
    }

    /// Works out the outputs. `choose` gives each element that `point` does not, from its input, its place there and
    /// its arguments.
    fn run(&self, point: Option<&[f64]>, choose: &mut dyn FnMut(&Input, usize, &[f64]) -> f64) -> Vec<f64> {
        let tape = &mut *self.tape.borrow_mut();
        if let Some(point) = point {
            self.load(tape, point);
        }
        let mut inputs = self.inputs.iter().peekable();
        for &node in &self.plans.outputs {
            tape.evaluate(node);
            if let Some(input) = inputs.next_if(|input| input.node == node)
                && (input.is_generated || point.is_none())
            {
                for element in 0..tape.length(node) {
                    let arguments = tape.values_at(&input.arguments, element);
                    tape.value_mut(node)[element] = choose(input, element, &arguments);
                }
                self.put_in_order(tape, input);
            }
        }
        self.outputs.iter().map(|output| tape.value(output.node)[output.offset]).collect()
    }

    /// Every output at a point, with what is only generated or was summed out drawn. With no point, all from the prior.
    pub fn draw(&self, point: Option<&[f64]>, random: &mut Random) -> Vec<f64> {
        let given_the_data = point.map(|point| self.draw_summed(point, random)).unwrap_or_default();
        self.run(point, &mut |input, element, arguments| match given_the_data.get(&input.node) {
            Some(values) => values[element],
            None => input.draw(input.range, arguments, random),
        })
    }

    /// Every output at a point, with the `chosen` of the normal values that are only generated at a `score`, in sds from its
    /// mean, and the others at their means. What else is generated has no value. Also gives how many such normals there are.
    pub fn at_score(&self, point: &[f64], chosen: usize, score: f64) -> (Vec<f64>, usize) {
        let mut count = 0;
        let outputs = self.run(Some(point), &mut |input, _, arguments| {
            if !input.is_normal() {
                return f64::NAN;
            }
            count += 1;
            arguments[0] + if count == chosen + 1 { score * arguments[1] } else { 0.0 }
        });
        (outputs, count)
    }

    /// A point to start a search from, with each unknown at the next of these shares of its prior.
    pub fn start(&self, shares: &mut dyn FnMut() -> f64) -> Vec<f64> {
        self.run(None, &mut |input, element, arguments| {
            let variable = &self.program.variables[input.variable];
            // Cut points each have a stretch of the prior, so that no two start together.
            let share = if variable.is_ordered() {
                (element as f64 + shares()) / variable.levels.len() as f64
            } else {
                shares()
            };
            let value = input.quantile(arguments, share);
            let fallback = 2.0 * normal_quantile(share);
            if input.can_start_at(value, arguments) { value } else { constrain(input.possible, fallback).0 }
        });
        let tape = self.tape.borrow();
        self.coordinates.iter().map(|&(input, element)| tape.value(self.inputs[input].node)[element]).collect()
    }

    /// The middle of the prior.
    pub fn middle(&self) -> Vec<f64> {
        self.start(&mut || 0.5)
    }

    /// The arguments of a variable's distribution in each of `rows`, at a point.
    pub fn arguments_at(&self, variable: usize, point: &[f64], rows: impl Iterator<Item = usize>) -> Vec<Vec<f64>> {
        let arguments = self.arguments_of(variable);
        let plan = self.plans.arguments[variable].get_or_init(|| self.tape.borrow().plan(arguments));
        let tape = self.evaluated(plan, point);
        rows.map(|row| tape.values_at(arguments, row)).collect()
    }

    /// The values of a point's coordinates in the model's own terms, which are the coordinates of the plain form.
    pub fn plain(&self, point: &[f64]) -> Vec<f64> {
        if self.form.standardised.is_empty() {
            return point.to_vec();
        }
        let tape = self.evaluated(&self.plans.outputs, point);
        self.coordinates.iter().map(|&(input, element)| tape.value(self.inputs[input].value)[element]).collect()
    }

    /// The inverse of `plain`, given the plain form.
    pub fn standardise(&self, plain: &Self, point: &[f64]) -> Vec<f64> {
        let tape = plain.evaluated(&plain.plans.outputs, point);
        let standardised = |(coordinate, &value): (usize, &f64)| {
            let place = self.variable_of(coordinate);
            if !self.form.standardised.contains(&place) {
                return value;
            }
            let (_, element) = self.coordinates[coordinate];
            if self.program.variables[place].is_ordered() {
                return ln_gap(value, element.checked_sub(1).map(|_| point[coordinate - 1]));
            }
            let arguments = tape.values_at(plain.arguments_of(place), element);
            let scale = self.form.powers.get(&place).map_or(arguments[1], |&power| arguments[1].powf(power));
            match self.program.variables[place].distribution() {
                Some(Distribution::Uniform) => Interval::new(arguments[0], arguments[1]).fraction_of(value),
                Some(Distribution::LogNormal) => (value.ln() - arguments[0]) / scale,
                _ => (value - arguments[0]) / scale,
            }
        };
        point.iter().enumerate().map(standardised).collect()
    }

    /// The unknowns whose distribution depends on others, and that have one of these distributions uncut.
    pub fn dependents(&self, distributions: &[Distribution]) -> Vec<usize> {
        let suits = |&place: &usize| {
            let variable = &self.program.variables[place];
            let is_uncut = variable.distribution().is_some_and(|distribution| {
                distributions.contains(&distribution) && variable.range == distribution.support()
            });
            // The standardised value of one whose prior rests on a whole number would rest on that too.
            let is_smooth = || !variable.is_ordered() && !self.program.rests_on_whole_unknown(place);
            variable.role == Role::Unknown && self.is_dependent(place) && is_uncut && is_smooth()
        };
        (0..self.nodes.len()).filter(suits).collect()
    }

    /// The unknowns with walls that move, which a sampler always standardises: cut points, and uniforms with unknown ends.
    pub fn walled(&self) -> Vec<usize> {
        let is_ordered = |&place: &usize| {
            let variable = &self.program.variables[place];
            variable.is_ordered() && variable.role == Role::Unknown
        };
        (0..self.nodes.len()).filter(is_ordered).chain(self.dependents(&[Distribution::Uniform])).collect()
    }
}
