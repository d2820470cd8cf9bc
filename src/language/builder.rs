//! Recording a program's statements on a tape, and checking its data on the way.

use super::graph::{Form, Input, Output, Summaries};
use super::program::{MOST_UNKNOWNS, constant};
use super::tape::{Node, Tape, Unary};
use super::{Law, Program, Relation, Role, Variable};
use crate::math::{Interval, mean, sum_of_squares};
use crate::text::expression::{self, Fault, Function, Item, Operator};
use crate::text::write::{self, quoted};
use std::rc::Rc;

const MOST_ON_TAPE: usize = 20_000_000;

pub(super) struct Builder<'a> {
    pub program: &'a Program,
    pub form: &'a Form,
    pub tape: Tape,
    pub inputs: Vec<Input>,
    pub nodes: Vec<(Node, Vec<Node>)>,
    /// The terms of the log prior, and of the log likelihood.
    pub terms: [Vec<(f64, Node)>; 2],
    pub summaries: Summaries,
}

impl Builder<'_> {
    fn numbers(&self, name: &str, at: usize) -> Result<Rc<[f64]>, Fault> {
        let advice = |label| {
            format!(
                "{} holds labels, such as {}, and not numbers. For one unknown for each label, write a[{name}]",
                quoted(name),
                quoted(label)
            )
        };
        self.program.columns[name].numbers().map_err(|label| Fault(advice(label), at))
    }

    /// `is_summed` says that `mean` or `sd` is applied straight to it.
    fn named(&mut self, name: &str, index: Option<&str>, is_summed: bool, at: usize) -> Result<Node, Fault> {
        let (program, fault) = (self.program, |cause: String| Err(Fault(cause, at)));
        let variable = program.place(name).map(|place| (self.nodes[place].0, &program.variables[place]));
        let whole = match (variable, program.columns.contains_key(name)) {
            (_, true) if is_summed && index.is_none() => {
                let known: Vec<f64> = self.numbers(name, at)?.iter().copied().filter(|it| !it.is_nan()).collect();
                self.tape.constant(if known.is_empty() { &[f64::NAN] } else { &known })
            }
            (Some((node, _)), _) => node,
            (None, true) => self.tape.constant(&self.numbers(name, at)?),
            (None, false) => self.tape.constant(&[constant(name).unwrap_or(f64::NAN)]),
        };
        let rows = match (variable.map(|it| it.1).filter(|it| it.statement.index.is_some()), index) {
            (None, None) => return Ok(whole),
            (Some(_), None) if is_summed => return Ok(whole),
            (Some(it), None) => {
                return fault(format!(
                    "{name} has a value for each group. Write {name}[{}]",
                    it.statement.index.as_deref().unwrap_or("")
                ));
            }
            (Some(it), Some(index)) if program.columns.contains_key(index) => program.elements(it, index),
            (Some(it), Some(index)) => match it.levels.iter().position(|level| level == index) {
                Some(element) => vec![element],
                None => {
                    return fault(format!(
                        "{} is not a column, or a group such as {}",
                        quoted(index),
                        quoted(&it.levels[0])
                    ));
                }
            },
            (None, Some(index)) => match program
                .numbers
                .get(name)
                .and_then(|all| all.iter().position(|number| number.to_string() == index))
            {
                Some(row) => vec![row],
                None if program.columns.contains_key(name) => {
                    return fault(format!("{name} stands for all its rows. Leave out the square brackets"));
                }
                None => {
                    return fault(format!(
                        "Here {name} has a value for each {index}, so its own line must start with {name}[{index}] too"
                    ));
                }
            },
        };
        Ok(self.tape.gather(whole, &rows))
    }

    fn summary(&mut self, item: &Item, at: usize, values: Node) -> Node {
        let (count, tape) = (self.tape.length(values), &mut self.tape);
        let of = |known: &[f64]| {
            if *item == Item::Mean { mean(known) } else { (sum_of_squares(known) / (count as f64 - 1.0)).sqrt() }
        };
        if let Some(value) =
            *self.summaries.entry(at).or_insert(tape.is_constant(values).then(|| of(tape.value(values))))
        {
            return tape.constant(&[value]);
        }
        let (total, [all, fewer]) = (tape.sum(values, count), [count, count - 1].map(|it| tape.constant(&[it as f64])));
        let centre = tape.two(Operator::Over, total, all);
        let gaps = tape.two(Operator::Minus, values, centre);
        let squares = tape.dot(gaps, gaps, count);
        let variance = tape.two(Operator::Over, squares, fewer);
        if *item == Item::Mean { centre } else { tape.one(Unary::Plain(Function::Sqrt), variance) }
    }

    fn apply(&mut self, item: &Item, at: usize, operands: &[Node]) -> Result<Node, Fault> {
        let tape = &mut self.tape;
        let node = match (item, operands) {
            (Item::Number(number), _) => tape.constant(&[*number]),
            (Item::One(function), &[a]) => tape.one(Unary::Plain(*function), a),
            (Item::Two(_), &[a, b]) if tape.length(a) != tape.length(b) && tape.length(a).min(tape.length(b)) > 1 => {
                return Err(Fault(
                    format!(
                        "One side has {} rows and the other {}, so they cannot be paired up",
                        tape.length(a),
                        tape.length(b)
                    ),
                    at,
                ));
            }
            (Item::Two(operator), &[a, b]) => tape.two(*operator, a, b),
            (Item::InvLogit, &[a]) => tape.one(Unary::InvLogit, a),
            (Item::Logit, &[p]) => {
                let negative = tape.one(Unary::Plain(Function::Negative), p);
                let logs = (tape.one(Unary::Plain(Function::Log), p), tape.one(Unary::Ln1p, negative));
                tape.two(Operator::Minus, logs.0, logs.1)
            }
            _ => self.summary(item, at, operands[0]),
        };
        if self.tape.size() > MOST_ON_TAPE {
            return Err(Fault(
                "With this many rows, the model is past the limit of 20 million numbers in hand".into(),
                at,
            ));
        }
        match self.tape.value(node).iter().position(|it| !it.is_finite()).filter(|_| self.tape.is_constant(node)) {
            Some(row) if self.tape.length(node) > 1 => {
                Err(Fault(format!("This has no value in row {}, as with the log of 0 or a division by 0", row + 1), at))
            }
            Some(_) => Err(Fault("This has no value, as with the log of 0 or a division by 0".into(), at)),
            None => Ok(node),
        }
    }

    fn arguments(&mut self, variable: &Variable) -> Result<Vec<Node>, Fault> {
        let first_rows = self.program.first_rows(variable);
        let one = |argument: &super::Argument| {
            let mut following = argument.expression.iter().skip(1);
            let node = expression::fold(&argument.expression, |item, at, operands| {
                let is_summed = matches!(following.next(), Some((Item::Mean | Item::Sd, _)));
                match item {
                    Item::Name(name, index) => self.named(name, index.as_deref(), is_summed, at),
                    _ => self.apply(item, at, &operands),
                }
            })?;
            match (&first_rows, variable.statement.index.as_ref().map(|it| self.program.columns[it].values.len())) {
                (_, None) => Ok(node),
                _ if self.tape.length(node) == 1 => Ok(node),
                (Some(first), Some(rows)) if rows == self.tape.length(node) => Ok(self.tape.gather(node, first)),
                _ => Err(Fault("Not every group has a row to take this from".into(), argument.span.start)),
            }
        };
        variable.statement.arguments.iter().map(one).collect()
    }

    /// Of the arguments that the data alone settle.
    fn check_arguments(&self, variable: &Variable, law: Law, arguments: &[Node]) -> Result<(), Fault> {
        for (index, (&node, &(name, range))) in
            arguments.iter().zip(law.arguments()).enumerate().filter(|it| self.tape.is_constant(*it.1.0))
        {
            let is_count = law == Law::DiscreteUniform || (law, index) == (Law::Binomial, 0);
            let may_be_zero = range != Interval::POSITIVE || law.is_whole() || variable.is_improper();
            let is_wrong =
                |&&it: &&f64| !range.contains(it) || (it == 0.0 && !may_be_zero) || (is_count && it != it.round());
            if let Some(&value) = self.tape.value(node).iter().find(is_wrong) {
                let rule = if is_count {
                    "a whole number"
                } else if range == Interval::UNIT {
                    "from 0 to 1"
                } else {
                    "above 0"
                };
                return Err(Fault(
                    format!("In {}, {name} must be {rule}, not {}", law.signature(), write::given(value)),
                    variable.statement.arguments[index].span.start,
                ));
            }
        }
        match (law, variable.literals().as_deref()) {
            (Law::Uniform | Law::DiscreteUniform, Some(&[low, high])) if low >= high => {
                Err(Fault("Its low end must be below its high end".into(), variable.statement.span.start))
            }
            (Law::DiscreteUniform, Some(&[low, high])) if high - low >= 1e5 => {
                Err(Fault("This has more values than the limit of 100 000".into(), variable.statement.span.start))
            }
            _ => Ok(()),
        }
    }

    fn check_observed(&self, variable: &Variable, law: Law, values: &[f64], arguments: &[Node]) -> Result<(), Fault> {
        let (name, at) = (variable.name(), variable.statement.span.start);
        if let Some(&odd) = arguments.iter().find(|&&it| ![1, values.len()].contains(&self.tape.length(it))) {
            return Err(Fault(
                format!(
                    "{} has {}, and the right side has {}",
                    quoted(name),
                    write::count_of(values.len() as f64, "row", "rows"),
                    self.tape.length(odd)
                ),
                at,
            ));
        }
        let trials = arguments.first().copied().filter(|&it| law == Law::Binomial && self.tape.is_constant(it));
        for (row, &value) in values.iter().enumerate().filter(|it| !it.1.is_nan()) {
            let is_on_edge =
                matches!(law, Law::Beta | Law::Gamma | Law::LogNormal) && (value == 0.0 || value == law.support().high);
            let rule = match trials.map(|node| self.tape.value_at(node, row)) {
                _ if law.is_whole() && value != value.round() => format!("{} gives only whole numbers", law.name()),
                Some(trials) if value > trials => format!("there are only {} trials", write::given(trials)),
                _ if !law.support().contains(value) || is_on_edge => format!("{} cannot give that", law.name()),
                _ => continue,
            };
            return Err(Fault(
                format!(
                    "{} is {} in row {}, but {rule}",
                    quoted(name),
                    write::given(value),
                    self.program.numbers[name][row]
                ),
                at,
            ));
        }
        Ok(())
    }

    /// Records an input with its prior, and gives its value.
    fn unknown(&mut self, place: usize, law: Law, arguments: Vec<Node>, length: usize, is_generated: bool) -> Node {
        let variable = &self.program.variables[place];
        let (tape, mut range) =
            (&mut self.tape, if variable.role == Role::Observed { law.support() } else { variable.range });
        let node = tape.input(length);
        let (mut value, mut own_law, mut own) = (node, law, arguments.clone());
        if let (true, &[first, second]) = (self.form.standardised.contains(&place), &arguments[..]) {
            let stretch = if law == Law::Uniform { tape.two(Operator::Minus, second, first) } else { second };
            let stretched = tape.two(Operator::Times, stretch, node);
            (value, own) =
                (tape.two(Operator::Plus, first, stretched), [0.0, 1.0].map(|it| tape.constant(&[it])).into());
            (own_law, range) = if law == Law::Uniform { (law, Interval::UNIT) } else { (Law::Normal, Interval::REAL) };
            value = if law == Law::LogNormal { tape.one(Unary::Plain(Function::Exp), value) } else { value };
        }
        if let Some(shape) = variable.shape.as_ref().filter(|_| !is_generated) {
            let ln_densities = tape.ln_shape(shape, node);
            self.terms[0].push((1.0, tape.sum(ln_densities, length)));
        } else if !is_generated {
            self.terms[0].extend(own_law.ln_density(tape, node, &own, length));
            if range != own_law.support() && value == node && law != Law::Flat && !variable.is_improper() {
                let ln_mass = tape.ln_mass(law, range, &arguments);
                self.terms[0].push((-1.0, tape.sum(ln_mass, length)));
            }
        }
        self.inputs.push(Input {
            variable: place,
            node,
            value,
            law: own_law,
            arguments: own,
            shape: variable.shape.as_ref().map(|shape| shape.dist.clone()),
            range,
            possible: range,
            is_generated,
        });
        value
    }

    fn observed(&mut self, place: usize, law: Law, arguments: &[Node]) -> Result<Node, Fault> {
        let (program, variable) = (self.program, &self.program.variables[place]);
        let values = self.numbers(variable.name(), variable.statement.span.start)?;
        self.check_observed(variable, law, &values, arguments)?;
        let (mut whole, missing) = (self.tape.constant(&values), program.missing(variable));
        let rows = self.form.rows_seen(program, &values);
        if !rows.is_empty() {
            let (y, own): (_, Vec<Node>) =
                (self.tape.gather(whole, &rows), arguments.iter().map(|&it| self.tape.gather(it, &rows)).collect());
            self.terms[1].extend(law.ln_density(&mut self.tape, y, &own, rows.len()));
            // An unknown end of a uniform must lie beyond all the data.
            let span = Interval::spanning(rows.iter().map(|&row| values[row]));
            let limits = [Interval::new(f64::NEG_INFINITY, span.low), Interval::new(span.high, f64::INFINITY)];
            for (end, limit) in own.into_iter().zip(limits).filter(|_| law == Law::Uniform) {
                self.inputs
                    .iter_mut()
                    .filter(|it| it.node == end && self.tape.length(end) == 1)
                    .for_each(|it| it.possible = it.possible.within(limit));
            }
        }
        if !missing.is_empty() {
            let own = arguments.iter().map(|&it| self.tape.gather(it, &missing)).collect();
            let imputed = self.unknown(place, law, own, missing.len(), !variable.is_needed);
            whole = self.tape.fill(whole, imputed, &missing);
        }
        Ok(whole)
    }

    pub fn variable(&mut self, place: usize) -> Result<(Node, Vec<Node>), Fault> {
        let variable = &self.program.variables[place];
        let (arguments, at) = (self.arguments(variable)?, variable.statement.span.start);
        let node = match (&variable.statement.relation, variable.role) {
            (Relation::Defined(None), _) => arguments[0],
            (Relation::Defined(Some(inverse)), _) => self.apply(inverse, at, &arguments)?,
            (&Relation::Drawn(law), role) => {
                self.check_arguments(variable, law, &arguments)?;
                let length = variable.levels.len().max(1);
                match role {
                    Role::Observed => self.observed(place, law, &arguments)?,
                    _ if variable.range.width() <= 0.0 && variable.shape.is_none() => {
                        return Err(Fault(
                            format!(
                                "This prior has no weight on the values that {} can take where it is used",
                                variable.name()
                            ),
                            at,
                        ));
                    }
                    _ if arguments.iter().any(|&it| ![1, length].contains(&self.tape.length(it))) => {
                        return Err(Fault("This is one number, but the right side differs from row to row".into(), at));
                    }
                    _ => self.unknown(place, law, arguments.clone(), length, role == Role::Generated),
                }
            }
        };
        Ok((node, arguments))
    }

    /// The plan for a sum of terms, whose last node is that sum.
    pub fn total(&mut self, terms: &[(f64, Node)]) -> Vec<Node> {
        let tape = &mut self.tape;
        let (fixed, varying): (Vec<_>, Vec<_>) = terms.iter().partition(|term| tape.is_constant(term.1));
        let start = tape.input(1);
        tape.value_mut(start)[0] = fixed.iter().map(|&(factor, node)| factor * tape.value(node)[0]).sum();
        let add = |total: Node, (factor, mut node): (f64, Node)| {
            if factor.abs() != 1.0 {
                let size = tape.constant(&[factor.abs()]);
                node = tape.two(Operator::Times, size, node);
            }
            tape.two(if factor < 0.0 { Operator::Minus } else { Operator::Plus }, total, node)
        };
        let total = varying.into_iter().fold(start, add);
        tape.plan(&[total])
    }

    pub fn outputs(&self) -> Vec<Output> {
        let (program, mut ranked) = (self.program, Vec::new());
        for (place, (variable, &(node, _))) in
            program.variables.iter().zip(&self.nodes).enumerate().filter(|it| !self.tape.is_constant(it.1.1.0))
        {
            let mut add = |rank: u8, element: usize, label: Option<String>| {
                let key = label.map_or(variable.name().to_owned(), |label| format!("{}[{label}]", variable.name()));
                ranked.push((
                    (rank, variable.statement.span.start),
                    Output { key, variable: place, element, node, offset: element.min(self.tape.length(node) - 1) },
                ));
            };
            match variable.role {
                Role::Observed => {
                    let missing = program.missing(variable).into_iter().take(MOST_UNKNOWNS);
                    missing.for_each(|row| add(3, row, Some(program.numbers[variable.name()][row].to_string())));
                }
                _ if !variable.levels.is_empty() => {
                    variable.levels.iter().enumerate().for_each(|(element, label)| add(2, element, Some(label.clone())))
                }
                role if self.tape.length(node) == 1 => add(u8::from(role != Role::Unknown), 0, None),
                _ => {}
            }
        }
        ranked.sort_by_key(|it| it.0);
        ranked.into_iter().map(|it| it.1).collect()
    }
}
