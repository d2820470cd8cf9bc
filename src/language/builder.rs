//! Recording a program's statements on a tape, and checking its data on the way.

use super::density::{LogTerm, Totals};
use super::factors::Factor;
use super::graph::{Form, Input, Output, Summaries};
use super::program::MOST_UNKNOWNS;
use super::tape::{Node, Tape, Unary};
use super::{Distribution, Program, Relation, Role, Variable};
use crate::math::Interval;
use crate::text::expression::{Fault, Function, Operator};
use crate::text::write::{self, quoted};

pub(super) struct Builder<'a> {
    pub program: &'a Program,
    form: &'a Form,
    pub tape: Tape,
    pub inputs: Vec<Input>,
    /// For each variable so far: its values, and its distribution's arguments.
    pub nodes: Vec<(Node, Vec<Node>)>,
    pub factors: Vec<Factor>,
    pub summaries: Summaries,
}

/// In the order in which outputs are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum OutputKind {
    SingleUnknown,
    OtherSingle,
    Element,
    MissingValue,
}

impl<'a> Builder<'a> {
    /// With every statement recorded.
    pub fn record(program: &'a Program, form: &'a Form, summaries: Summaries) -> Result<Self, Fault> {
        let mut builder = Self {
            program,
            form,
            tape: Tape::default(),
            inputs: Vec::new(),
            nodes: Vec::new(),
            factors: Vec::new(),
            summaries,
        };
        for (place, variable) in program.variables.iter().enumerate() {
            let arguments = builder.arguments(variable)?;
            let node = match &variable.statement.relation {
                Relation::Defined(None) => arguments[0],
                Relation::Defined(Some(inverse)) => {
                    builder.apply(inverse, variable.statement.span.start, &arguments)?
                }
                Relation::Drawn(distribution) => builder.drawn(place, *distribution, &arguments)?,
            };
            builder.nodes.push((node, arguments));
        }
        Ok(builder)
    }

    pub fn node_of(&self, variable: usize) -> Node {
        let (node, _) = self.nodes[variable];
        node
    }

    /// Records a variable that stands before `~`.
    fn drawn(&mut self, place: usize, distribution: Distribution, arguments: &[Node]) -> Result<Node, Fault> {
        let variable = &self.program.variables[place];
        let at = variable.statement.span.start;
        self.check_arguments(variable, distribution, arguments)?;
        check_ends(variable, distribution)?;
        if variable.role == Role::Observed {
            return self.observed(place, distribution, arguments);
        }
        if variable.range.width() <= 0.0 && variable.shape.is_none() {
            let name = variable.name();
            return Err(Fault(
                format!("This prior has no weight on the values that {name} can take where it is used"),
                at,
            ));
        }
        let length = variable.levels.len().max(1);
        if self.odd_length(arguments, length).is_some() {
            return Err(Fault("This is one number, but the right side differs from row to row".into(), at));
        }
        Ok(self.unknown(place, distribution, arguments.to_vec(), length))
    }

    /// The length of an argument that has neither one value nor one for each of `rows`.
    fn odd_length(&self, arguments: &[Node], rows: usize) -> Option<usize> {
        arguments.iter().map(|&node| self.tape.length(node)).find(|&length| length != 1 && length != rows)
    }

    /// Of the arguments that the data alone settle.
    fn check_arguments(
        &self,
        variable: &Variable,
        distribution: Distribution,
        arguments: &[Node],
    ) -> Result<(), Fault> {
        for (index, &node) in arguments.iter().enumerate() {
            let Some((name, range)) = distribution.argument(index) else { continue };
            let at = variable.statement.arguments[index].span.start;
            if !self.tape.is_constant(node) {
                if matches!(distribution, Distribution::Censored(_)) && index + 1 == arguments.len() {
                    return Err(Fault(
                        "This must be data: 1 where a value is censored, and 0 where it is not".into(),
                        at,
                    ));
                }
                continue;
            }
            let is_count = distribution.takes_count(index);
            let may_be_zero = range != Interval::POSITIVE || distribution.takes_zero(index) || variable.is_improper();
            let is_wrong = |&value: &f64| {
                !range.contains(value) || (value == 0.0 && !may_be_zero) || (is_count && value != value.round())
            };
            if let Some(value) = self.tape.value(node).iter().copied().find(is_wrong) {
                let rule = if is_count && range == Interval::UNIT {
                    "0 or 1"
                } else if is_count {
                    "a whole number"
                } else if range == Interval::UNIT {
                    "from 0 to 1"
                } else {
                    "above 0"
                };
                let cause =
                    format!("In {}, {name} must be {rule}, not {}", distribution.signature(), write::given(value));
                return Err(Fault(cause, at));
            }
        }
        Ok(())
    }

    fn check_observed(
        &self,
        variable: &Variable,
        distribution: Distribution,
        values: &[f64],
        arguments: &[Node],
    ) -> Result<(), Fault> {
        let name = variable.name();
        let at = variable.statement.span.start;
        if let Some(length) = self.odd_length(arguments, values.len()) {
            let rows = write::count_of(values.len() as f64, "row", "rows");
            return Err(Fault(format!("{} has {rows}, and the right side has {length}", quoted(name)), at));
        }
        let known = |&node: &Node, row: usize| self.tape.is_constant(node).then(|| self.tape.value_at(node, row));
        for (row, &value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            if let Some(reason) = why_impossible(distribution, value, &|index| known(&arguments[index], row)) {
                let number = self.program.numbers[name][row];
                let cause = format!("{} is {} in row {number}, but {reason}", quoted(name), write::given(value));
                return Err(Fault(cause, at));
            }
        }
        Ok(())
    }

    /// Records an input with its prior, and gives its value. The input of an observed variable is its missing values.
    fn unknown(&mut self, place: usize, distribution: Distribution, arguments: Vec<Node>, length: usize) -> Node {
        let variable = &self.program.variables[place];
        let is_observed = variable.role == Role::Observed;
        let range = if is_observed { distribution.support() } else { variable.range };
        let node = self.tape.input(length);
        let mut input = Input {
            variable: place,
            node,
            value: node,
            distribution,
            arguments,
            shape: variable.shape.as_ref().map(|shape| shape.dist.clone()),
            range,
            possible: range,
            is_generated: if is_observed { !variable.is_needed } else { variable.role == Role::Generated },
        };
        let is_standardised = self.form.standardised.contains(&place);
        if is_standardised && !variable.is_ordered() {
            self.standardise(&mut input);
        }
        if !input.is_generated {
            let terms = if variable.is_ordered() {
                self.ln_ordered_prior(variable, &mut input, is_standardised)
            } else {
                self.ln_prior(variable, &input)
            };
            self.factors.push(Factor {
                variable: place,
                input: Some(self.inputs.len()),
                distribution: input.distribution,
                value: node,
                arguments: input.arguments.clone(),
                rows: length,
                weight: 1.0,
                terms,
            });
        }
        let value = input.value;
        self.inputs.push(input);
        value
    }

    /// Makes an input the z of μ + τ z, or the share of the way across a uniform.
    fn standardise(&mut self, input: &mut Input) {
        let &[first, second] = &input.arguments[..] else { return };
        let tape = &mut self.tape;
        let is_uniform = input.distribution == Distribution::Uniform;
        let whole = if is_uniform { tape.two(Operator::Minus, second, first) } else { second };
        let (scale, own_sd) = match self.form.powers.get(&input.variable) {
            Some(&power) => {
                let power = tape.constant(&[power]);
                let scale = tape.two(Operator::Power, whole, power);
                (scale, tape.two(Operator::Over, whole, scale))
            }
            None => (whole, tape.constant(&[1.0])),
        };
        let scaled = tape.two(Operator::Times, scale, input.node);
        input.value = tape.two(Operator::Plus, first, scaled);
        input.arguments = vec![tape.constant(&[0.0]), own_sd];
        if input.distribution == Distribution::LogNormal {
            input.value = tape.one(Unary::Plain(Function::Exp), input.value);
        }
        input.distribution = if is_uniform { Distribution::Uniform } else { Distribution::Normal };
        input.range = if is_uniform { Interval::UNIT } else { Interval::REAL };
        input.possible = input.range;
    }

    pub(super) fn ln_prior(&mut self, variable: &Variable, input: &Input) -> Vec<LogTerm> {
        let tape = &mut self.tape;
        let length = tape.length(input.node);
        if let Some(shape) = &variable.shape {
            let ln_densities = tape.ln_shape(shape, input.node);
            return vec![LogTerm { factor: 1.0, node: tape.sum(ln_densities, length) }];
        }
        let mut terms = input.distribution.ln_density(tape, input.node, &input.arguments, Totals::Over(length));
        // A proper prior that is cut to a range is divided by its probability there.
        let is_standardised = input.value != input.node;
        if input.is_cut(variable) && !is_standardised {
            let ends = [input.range.low, input.range.high].map(|end| tape.constant(&[end]));
            let ln_mass = tape.ln_mass(input.distribution, &input.arguments, ends);
            terms.push(LogTerm { factor: -1.0, node: tape.sum(ln_mass, length) });
        }
        terms
    }

    fn in_rows(&mut self, nodes: &[Node], rows: &[usize]) -> Vec<Node> {
        nodes.iter().map(|&node| self.tape.gather(node, rows)).collect()
    }

    /// Records a column's likelihood, and gives the column with an unknown in each gap.
    fn observed(&mut self, place: usize, distribution: Distribution, arguments: &[Node]) -> Result<Node, Fault> {
        let program = self.program;
        let variable = &program.variables[place];
        let values = self.numbers(variable.name(), variable.statement.span.start)?;
        self.check_observed(variable, distribution, &values, arguments)?;
        let column = self.tape.constant(&values);
        let seen = self.form.rows_seen(program, place, &values);
        if !seen.is_empty() {
            let y = self.tape.gather(column, &seen);
            let arguments = self.in_rows(arguments, &seen);
            self.factors.push(Factor {
                variable: place,
                input: None,
                distribution,
                value: y,
                terms: distribution.ln_density(&mut self.tape, y, &arguments, Totals::Over(seen.len())),
                arguments: arguments.clone(),
                rows: seen.len(),
                weight: program.weight,
            });
            if let (Distribution::Uniform, &[low, high]) = (distribution, &arguments[..]) {
                // An unknown end of a uniform must lie beyond all the data.
                let span = Interval::spanning(seen.iter().map(|&row| values[row]));
                self.confine(low, Interval::new(f64::NEG_INFINITY, span.low));
                self.confine(high, Interval::new(span.high, f64::INFINITY));
            }
        }
        let missing = program.missing(variable);
        if missing.is_empty() {
            return Ok(column);
        }
        let arguments = self.in_rows(arguments, &missing);
        let imputed = self.unknown(place, distribution, arguments, missing.len());
        Ok(self.tape.fill(column, imputed, &missing))
    }

    /// Narrows the possible values of a node, if it is a single unknown.
    fn confine(&mut self, node: Node, limits: Interval) {
        for input in &mut self.inputs {
            if input.node == node && self.tape.length(node) == 1 {
                input.possible = input.possible.within(limits);
            }
        }
    }

    pub fn outputs(&self) -> Vec<Output> {
        let program = self.program;
        let mut outputs = Vec::new();
        for (place, variable) in program.variables.iter().enumerate() {
            let node = self.node_of(place);
            if self.tape.is_constant(node) {
                continue;
            }
            let name = variable.name();
            let mut add = |kind: OutputKind, element: usize, key: String| {
                let offset = element.min(self.tape.length(node) - 1);
                outputs.push((kind, Output { key, variable: place, element, node, offset }));
            };
            if variable.role == Role::Observed {
                for row in program.missing(variable).into_iter().take(MOST_UNKNOWNS) {
                    add(OutputKind::MissingValue, row, format!("{name}[{}]", program.numbers[name][row]));
                }
            } else if !variable.levels.is_empty() {
                for (element, label) in variable.levels.iter().enumerate() {
                    add(OutputKind::Element, element, format!("{name}[{label}]"));
                }
            } else if self.tape.length(node) == 1 {
                let kind =
                    if variable.role == Role::Unknown { OutputKind::SingleUnknown } else { OutputKind::OtherSingle };
                add(kind, 0, name.to_owned());
            }
        }
        outputs.sort_by_key(|(kind, output)| (*kind, program.variables[output.variable].statement.span.start));
        outputs.into_iter().map(|(_, output)| output).collect()
    }
}

/// Those of a uniform or a truncation, where they are plain numbers.
fn check_ends(variable: &Variable, distribution: Distribution) -> Result<(), Fault> {
    let at = variable.statement.span.start;
    match (distribution, variable.literals().as_deref()) {
        (Distribution::Uniform | Distribution::DiscreteUniform, Some(&[low, high])) if low >= high => {
            Err(Fault("Its low end must be below its high end".into(), at))
        }
        (Distribution::DiscreteUniform, Some(&[low, high])) if high - low >= 1e5 => {
            Err(Fault("This has more values than the limit of 100 000".into(), at))
        }
        (Distribution::Truncated(_), Some([.., low, high])) if low >= high => {
            Err(Fault("Its low end must be below its high end".into(), at))
        }
        (Distribution::Censored(_), _) if variable.role != Role::Observed => {
            Err(Fault(format!("Only data can be censored, and {} is not a column", quoted(variable.name())), at))
        }
        _ => Ok(()),
    }
}

/// Why a distribution cannot give an observed value, if it cannot. `known` gives each argument that the data settle.
fn why_impossible(distribution: Distribution, value: f64, known: &dyn Fn(usize) -> Option<f64>) -> Option<String> {
    if let Distribution::Truncated(inner) = distribution {
        let [low, high] = [0, 1].map(|end| known(inner.arguments().len() + end));
        if low.is_some_and(|low| value < low) || high.is_some_and(|high| value > high) {
            return Some("that is outside the range that it is cut to".into());
        }
    }
    let distribution = distribution.inner().unwrap_or(distribution);
    let is_at_an_end = value == 0.0 || value == distribution.support().high;
    let trials = if distribution.counts_trials() { known(0) } else { None };
    if distribution.is_whole() && value != value.round() {
        Some(format!("{} gives only whole numbers", distribution.name()))
    } else if let Some(trials) = trials.filter(|&trials| value > trials) {
        Some(format!("there are only {} trials", write::given(trials)))
    } else if !distribution.support().contains(value) || (distribution.excludes_its_ends() && is_at_an_end) {
        Some(format!("{} cannot give that", distribution.name()))
    } else {
        None
    }
}
