//! A program as a Stan program, with its data as JSON.

mod blocks;
mod checks;
mod densities;
mod formula;
mod names;
mod scaling;
mod simulation;
mod sums;

pub use names::Names;
pub use scaling::freed;

use super::{Distribution, Graph, Program, Relation, Role, Variable};
use crate::math::Interval;
use crate::prior::Prior;
use crate::text::expression::Binding;
use crate::text::expression::Item;
use blocks::{Blocks, LARGEST_INT, Numbers, declared};
use formula::{Code, listed};
use scaling::Parameter;
use std::collections::BTreeSet;

/// Enough to tell a parameter's scale.
const MOST_DRAWS: usize = 1000;

pub struct Stan {
    pub program: String,
    pub data: String,
    pub grouped: Vec<Grouped>,
}

/// A variable with an element for each group. Stan knows them only by number.
pub struct Grouped {
    /// As the program spells it.
    pub name: String,
    /// In the order of the elements.
    pub groups: Vec<String>,
}

/// A prior of no named family, as Stan code.
pub struct WrittenPrior {
    pub ln_density: String,
    pub support: Interval,
}

/// Writes a variable's prior in terms of a name for one number. The error says why Stan cannot take it.
pub type WritePrior = fn(&Prior, &Variable, &str) -> Result<WrittenPrior, String>;

/// The height of straight lines between points, which is 0 beyond them.
const INTERP: &str = "\
real interp(real x, array[] real xs, array[] real heights) {
  real height = 0;
  for (k in 2:size(xs)) {
    if (xs[k - 1] <= x && x < xs[k]) {
      height = heights[k - 1] + (heights[k] - heights[k - 1]) * (x - xs[k - 1]) / (xs[k] - xs[k - 1]);
    }
  }
  return height;
}";

impl Graph {
    /// The rows of an observed variable that are in effect and have a value.
    pub fn rows_observed(&self, place: usize) -> Vec<usize> {
        let column = &self.program.columns[self.program.variables[place].name()];
        self.form.rows_seen(&self.program, place, &column.values)
    }
}

struct Writer<'a> {
    graph: &'a Graph,
    program: &'a Program,
    /// From the posterior, each with a value for every output of the graph.
    draws: &'a [Vec<f64>],
    names: Names,
    blocks: Blocks,
    /// Those that are still to be declared.
    parameters: Vec<Parameter>,
    /// The places of the variables that are formulas in the data alone.
    settled: BTreeSet<usize>,
    /// The lines of the loop over the values of the unknowns that are summed out.
    in_the_sum: Vec<String>,
}

fn no_whole_unknowns(variable: &Variable) -> String {
    format!("Stan has no unknowns that are whole numbers, as {} is.", variable.name())
}

/// `None` for one number.
fn length_of(variable: &Variable) -> Option<usize> {
    if variable.levels.is_empty() { None } else { Some(variable.levels.len()) }
}

impl Writer<'_> {
    /// It is empty for a name that is no column.
    fn column(&self, name: &str) -> Vec<f64> {
        let numbers = self.program.columns.get(name).and_then(|column| column.numbers().ok());
        numbers.map_or(Vec::new(), |numbers| numbers.to_vec())
    }

    /// Those of each element of a variable, or of each of its missing values.
    fn draws_of(&self, place: usize) -> Vec<Vec<f64>> {
        let outputs = (0..self.graph.outputs.len()).filter(|&output| self.graph.outputs[output].variable == place);
        let some = self.draws.iter().step_by(self.draws.len() / MOST_DRAWS + 1);
        outputs.map(|output| some.clone().map(|draw| draw[output]).collect()).collect()
    }

    fn arguments(&mut self, variable: &Variable) -> Vec<Code> {
        let arguments = variable.statement.arguments.iter().map(|argument| self.code(argument)).collect();
        match self.program.first_rows(variable) {
            Some(rows) => self.in_rows(arguments, variable, "_first_rows", &rows),
            None => arguments,
        }
    }

    /// The arguments in some of the rows, which the data list under the variable's name and `suffix`.
    fn in_rows(&mut self, arguments: Vec<Code>, variable: &Variable, suffix: &str, rows: &[usize]) -> Vec<Code> {
        if !arguments.iter().any(|argument| argument.is_vector) {
            return arguments;
        }
        let rows = self.blocks.rows(self.names.further(variable.name(), suffix), rows);
        arguments.iter().map(|argument| argument.at_rows(&rows)).collect()
    }

    /// A `~` line for `count` values. What Stan lacks is written out, such as the improper limits of its families.
    fn state(&mut self, place: usize, distribution: Distribution, left: &Code, arguments: &[Code], count: usize) {
        if self.graph.is_in_sum(place) {
            return self.add_to_sum(place, distribution, left, arguments);
        }
        if !distribution.is_in_stan() {
            return self.state_by_row(distribution, left, arguments, count);
        }
        let variable = &self.program.variables[place];
        let left = &left.text;
        let limit = variable.literals().filter(|literals| distribution.is_improper_limit(literals));
        self.blocks.model.push(match (distribution, limit.as_deref()) {
            (Distribution::Flat, _) => return,
            (Distribution::Gamma, Some(&[shape, rate])) => {
                format!("target += ({shape:?} - 1) * log({left}) - {rate:?} * {left};")
            }
            (_, Some(&[alpha, beta])) => {
                format!("target += ({alpha:?} - 1) * log({left}) + ({beta:?} - 1) * log1m({left});")
            }
            (Distribution::NegativeBinomial, _) => format!("{left} ~ neg_binomial_2({});", listed(arguments)),
            _ => format!("{left} ~ {}({});", distribution.name(), listed(arguments)),
        });
    }

    fn state_by_row(&mut self, distribution: Distribution, left: &Code, arguments: &[Code], count: usize) {
        let row = self.names.counter();
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.in_row(&row)).collect();
        let ln_density = self.ln_density(distribution, &left.in_row(&row), &arguments);
        self.blocks.model.push(format!("for ({row} in 1:{count}) target += {ln_density};"));
    }

    fn observed(&mut self, place: usize, distribution: Distribution) -> Result<(), String> {
        let variable = &self.program.variables[place];
        let name = variable.name();
        let values = self.column(name);
        let mut arguments = self.arguments(variable);
        let seen = self.graph.rows_observed(place);
        let is_partial = seen.len() < values.len();
        let has_gaps = values.iter().any(|value| value.is_nan());
        if has_gaps && variable.is_needed {
            return self.imputed(place, distribution, &arguments);
        }
        if has_gaps {
            self.filled_by_draws(place, distribution, &arguments);
        }
        if seen.is_empty() {
            return Ok(());
        }
        if is_partial {
            arguments = self.in_rows(arguments, variable, "_rows", &seen);
        }
        let known: Vec<f64> = seen.iter().map(|&row| values[row]).collect();
        if distribution.is_whole() {
            self.counted(place, distribution, &seen, arguments);
            return Ok(());
        }
        let left = if is_partial {
            Code::known(self.blocks.list(self.names.further(name, "_seen"), &known, Numbers::Real), true)
        } else {
            Code::known(self.blocks.datum(self.names.of(name), &known, Numbers::Real), known.len() > 1)
        };
        self.state(place, distribution, &left, &arguments, known.len());
        self.for_checks(place, distribution, &left, &arguments, known.len());
        Ok(())
    }

    /// The likelihood of the counts in the rows that are `seen`. It is written out where Stan's own cannot take them.
    fn counted(&mut self, place: usize, distribution: Distribution, seen: &[usize], mut arguments: Vec<Code>) {
        let variable = &self.program.variables[place];
        let values = self.column(variable.name());
        let counts: Vec<f64> = seen.iter().map(|&row| values[row]).collect();
        let left = self.names.further(variable.name(), "_seen");
        let mut trials = Vec::new();
        if distribution == Distribution::Binomial && !arguments[0].is_random {
            let rows = self.graph.arguments_at(place, &self.graph.middle(), seen.iter().copied());
            trials = rows.iter().map(|row| row[0]).collect();
        }
        let are_ints = counts.iter().chain(&trials).all(|&count| count <= LARGEST_INT);
        let is_in_stan = distribution.is_in_stan() && (distribution != Distribution::Binomial || !trials.is_empty());
        let numbers = if are_ints && is_in_stan && !self.graph.is_in_sum(place) { Numbers::Int } else { Numbers::Real };
        if numbers == Numbers::Int && distribution == Distribution::Binomial {
            let name = self.names.further(variable.name(), "_trials");
            arguments[0] = Code::known(self.blocks.list(name, &trials, Numbers::Int), true);
        }
        let left = Code::known(self.blocks.list(left, &counts, numbers), true);
        if numbers == Numbers::Int || self.graph.is_in_sum(place) {
            self.state(place, distribution, &left, &arguments, counts.len());
        } else {
            self.state_by_row(distribution, &left, &arguments, counts.len());
        }
        self.for_checks(place, distribution, &left, &arguments, counts.len());
    }

    /// Declares a column with gaps, which holds 0 in them for now. Also gives the name of the list of those rows.
    fn with_gaps(&mut self, variable: &Variable) -> (String, String) {
        let name = variable.name();
        let filled: Vec<f64> =
            self.column(name).iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
        let given = self.blocks.list(self.names.further(name, "_given"), &filled, Numbers::Real);
        let gaps = self.blocks.rows(self.names.further(name, "_missing"), &self.program.missing(variable));
        (format!("{} = {given};", declared(Some(filled.len()), "", &self.names.of(name))), gaps)
    }

    /// Missing values that other data depend on are parameters.
    fn imputed(&mut self, place: usize, distribution: Distribution, arguments: &[Code]) -> Result<(), String> {
        let variable = &self.program.variables[place];
        if distribution.is_whole() || self.graph.is_in_sum(place) {
            return Err(no_whole_unknowns(variable));
        }
        let own = self.names.of(variable.name());
        let imputed = self.names.further(variable.name(), "_imputed");
        let (declaration, gaps) = self.with_gaps(variable);
        self.blocks.transformed.extend([declaration, format!("{own}[{gaps}] = {imputed};")]);
        self.parameters.push(Parameter {
            name: variable.name().into(),
            suffix: "_imputed",
            length: Some(self.program.missing(variable).len()),
            range: distribution.support(),
            draws: self.draws_of(place),
        });
        let mut rows = [self.graph.rows_observed(place), self.program.missing(variable)].concat();
        if rows.len() == self.column(variable.name()).len() {
            self.state(place, distribution, &Code::known(own, true), arguments, rows.len());
        } else {
            rows.sort_unstable();
            let arguments = self.in_rows(arguments.to_vec(), variable, "_rows", &rows);
            let listed = self.blocks.rows(self.names.further(variable.name(), "_rows"), &rows);
            self.state(place, distribution, &Code::known(format!("{own}[{listed}]"), true), &arguments, rows.len());
        }
        Ok(())
    }

    /// Missing values that no data depend on are simulated.
    fn filled_by_draws(&mut self, place: usize, distribution: Distribution, arguments: &[Code]) {
        let variable = &self.program.variables[place];
        let own = self.names.of(variable.name());
        let row = self.names.counter();
        let (declaration, gaps) = self.with_gaps(variable);
        let draw = self.draw(distribution, distribution.support(), arguments, &row);
        self.blocks.generated.extend([declaration, format!("for ({row} in {gaps}) {own}[{row}] = {draw};")]);
    }

    fn defined(&mut self, place: usize, inverse: Option<&Item>) {
        let variable = &self.program.variables[place];
        let formula = self.arguments(variable).remove(0);
        if !formula.is_random {
            self.settled.insert(place);
        }
        let mut value = match inverse.and_then(Item::function_name) {
            Some(function) => format!("{function}({})", formula.text),
            None => formula.text,
        };
        let mut length = length_of(variable);
        match (length, formula.is_vector) {
            (Some(levels), false) => value = format!("rep_vector({value}, {levels})"),
            (None, true) => length = variable.columns.iter().map(|name| self.program.columns[name].values.len()).max(),
            _ => {}
        }
        let line = format!("{} = {value};", declared(length, "", &self.names.of(variable.name())));
        if !variable.is_needed {
            self.blocks.generated.push(line);
        } else if self.rests_on_sum(place) {
            self.in_the_sum.push(line.clone());
            self.blocks.generated.push(line);
        } else {
            self.blocks.transformed.push(line);
        }
    }

    /// Whether a formula has an unknown in it that is summed out.
    fn rests_on_sum(&self, place: usize) -> bool {
        let variables = &self.program.variables;
        let mut rests = vec![false; place + 1];
        for (index, variable) in variables[..=place].iter().enumerate() {
            rests[index] = match variable.role {
                Role::Defined => variable.parents.iter().any(|&parent| rests[parent]),
                role => role == Role::Unknown && variable.is_discrete(),
            };
        }
        rests[place]
    }

    fn generated(&mut self, variable: &Variable, distribution: Distribution) {
        let own = self.names.of(variable.name());
        let row = self.names.counter();
        let arguments = self.arguments(variable);
        let draw = self.draw(distribution, variable.range, &arguments, &row);
        self.blocks.generated.push(match length_of(variable) {
            Some(levels) => format!("vector[{levels}] {own};\nfor ({row} in 1:{levels}) {own}[{row}] = {draw};"),
            None => format!("real {own} = {draw};"),
        });
    }

    /// As μ + τ z, or as a share of the way across a uniform.
    fn non_centred(&mut self, variable: &Variable, distribution: Distribution) {
        let arguments = self.arguments(variable);
        let [first, second] = &arguments[..] else { return };
        let length = length_of(variable);
        let z = self.names.further(variable.name(), "_z");
        let is_uniform = distribution == Distribution::Uniform;
        let stretch = match distribution {
            Distribution::Uniform => format!("({} - {})", second.text, first.within(Binding::Product)),
            _ => second.within(Binding::Whole),
        };
        let times = if second.is_vector || (first.is_vector && is_uniform) { ".*" } else { "*" };
        let value = match distribution {
            Distribution::LogNormal => format!("exp({} + {stretch} {times} {z})", first.text),
            _ => format!("{} + {stretch} {times} {z}", first.text),
        };
        self.blocks.transformed.push(format!("{} = {value};", declared(length, "", &self.names.of(variable.name()))));
        if !is_uniform {
            self.blocks.model.push(format!("{z} ~ std_normal();"));
        }
        let range = if is_uniform { Interval::UNIT } else { Interval::REAL };
        self.parameters.push(Parameter {
            name: variable.name().into(),
            suffix: "_z",
            length,
            range,
            draws: Vec::new(),
        });
    }

    /// What the prior and the data leave possible. An unknown end of a uniform lies beyond all of its values.
    fn possible(&self, place: usize) -> Interval {
        let own = &self.program.variables[place];
        let mut range = own.range;
        for other in &self.program.variables {
            let is_uniform =
                matches!(other.distribution(), Some(Distribution::Uniform | Distribution::DiscreteUniform));
            let seen: Vec<f64> = self.column(other.name()).into_iter().filter(|value| !value.is_nan()).collect();
            if !is_uniform || seen.is_empty() || !own.levels.is_empty() {
                continue;
            }
            let span = Interval::spanning(seen);
            let limits = [Interval::new(f64::NEG_INFINITY, span.low), Interval::new(span.high, f64::INFINITY)];
            for (end, limit) in other.statement.arguments.iter().zip(limits) {
                if end.bare_name() == Some(own.name()) {
                    range = range.within(limit);
                }
            }
        }
        range
    }

    /// An unknown whose prior is of no named family.
    fn with_own_prior(&mut self, place: usize, prior: &Prior, write_prior: WritePrior) -> Result<(), String> {
        let variable = &self.program.variables[place];
        let own = self.names.of(variable.name());
        let row = self.names.counter();
        let length = length_of(variable);
        let (repeat, x) = match length {
            Some(levels) => (format!("for ({row} in 1:{levels}) "), format!("{own}[{row}]")),
            None => (String::new(), own),
        };
        let WrittenPrior { ln_density, support } = write_prior(prior, variable, &x)?;
        if ln_density.contains("interp(") {
            self.blocks.define(INTERP.into());
        }
        self.blocks.model.push(format!("{repeat}target += {ln_density};"));
        self.parameters.push(Parameter {
            name: variable.name().into(),
            suffix: "",
            length,
            range: self.possible(place).within(support),
            draws: self.draws_of(place),
        });
        Ok(())
    }

    fn unknown(&mut self, place: usize, distribution: Distribution) -> Result<(), String> {
        let variable = &self.program.variables[place];
        let own = self.names.of(variable.name());
        let arguments = self.arguments(variable);
        let length = length_of(variable);
        if variable.is_ordered() {
            self.blocks.parameters.push(format!("ordered[{}] {own};", variable.levels.len()));
        } else {
            let range = self.possible(place);
            self.parameters.push(Parameter {
                name: variable.name().into(),
                suffix: "",
                length,
                range,
                draws: self.draws_of(place),
            });
        }
        let count = length.unwrap_or(1);
        self.state(place, distribution, &Code::known(own, length.is_some()), &arguments, count);
        // The share that a cut leaves matters where it depends on other unknowns.
        if ![variable.support(), distribution.support()].contains(&variable.range) && self.graph.is_dependent(place) {
            if self.graph.is_in_sum(place) || distribution.inner().is_some() {
                return Err(format!(
                    "The prior of {} is cut by its use. Write that in it, with truncated(…).",
                    variable.name()
                ));
            }
            let row = self.names.counter();
            let each: Vec<String> = arguments.iter().map(|argument| argument.in_row(&row)).collect();
            let Interval { low, high } = variable.range;
            let ends = [(low, low > distribution.support().low), (high, high.is_finite())]
                .map(|(end, is_cut)| is_cut.then(|| format!("{end:?}")));
            let ln_share = self.ln_mass(distribution, &each, ends.each_ref().map(Option::as_deref));
            self.blocks.model.push(format!("for ({row} in 1:{count}) target += -{ln_share};"));
        }
        Ok(())
    }
}

/// `graph` is in its plain form, and `standardised` are the variables to non-centre. `draws` are from the posterior,
/// with a value for each output. The error says why Stan cannot take the model.
pub fn write(
    graph: &Graph,
    standardised: &[usize],
    draws: &[Vec<f64>],
    write_prior: WritePrior,
) -> Result<Stan, String> {
    let program = &*graph.program;
    if program.weight != 1.0 {
        return Err("Stan has no program for data that are grown or shrunk. Go back to your own number of rows.".into());
    }
    let mut writer = Writer {
        graph,
        program,
        draws,
        names: Names::for_stan(program),
        blocks: Blocks::default(),
        parameters: Vec::new(),
        settled: BTreeSet::new(),
        in_the_sum: Vec::new(),
    };
    for (place, variable) in program.variables.iter().enumerate() {
        if let Some(summed) = &graph.summed
            && let Some(index) = summed.inputs.iter().position(|&input| graph.inputs[input].variable == place)
        {
            writer.summed_unknown(place, summed, index)?;
            continue;
        }
        if let Some(prior) = variable.prior().filter(|prior| prior.family().is_none()) {
            if variable.is_ordered() {
                return Err(format!("For Stan, give the cut points {} a prior of a named family.", variable.name()));
            }
            writer.with_own_prior(place, &prior, write_prior)?;
            continue;
        }
        match (&variable.statement.relation, variable.role) {
            (Relation::Defined(inverse), _) => writer.defined(place, inverse.as_ref()),
            (&Relation::Drawn(distribution), Role::Observed) => writer.observed(place, distribution)?,
            (&Relation::Drawn(distribution), _) if distribution.is_whole() && variable.is_needed => {
                return Err(no_whole_unknowns(variable));
            }
            (&Relation::Drawn(distribution), role) if distribution.is_whole() || role == Role::Generated => {
                writer.generated(variable, distribution)
            }
            (&Relation::Drawn(distribution), _) if standardised.contains(&place) => {
                writer.non_centred(variable, distribution)
            }
            (&Relation::Drawn(distribution), _) => writer.unknown(place, distribution)?,
        }
    }
    if let Some(summed) = graph.summed.as_ref().filter(|summed| !summed.inputs.is_empty()) {
        if graph.dimension() == 0 {
            return Err("Every unknown here is a whole number, which leaves Stan nothing to sample.".into());
        }
        writer.close_sum(summed);
    }
    let parameters = std::mem::take(&mut writer.parameters);
    writer.declare(parameters);
    let with_groups = program.variables.iter().filter(|variable| !variable.levels.is_empty());
    let grouped = with_groups
        .map(|variable| Grouped { name: writer.names.of(variable.name()), groups: variable.levels.clone() })
        .collect();
    Ok(Stan { program: writer.blocks.program(), data: writer.blocks.json(), grouped })
}
