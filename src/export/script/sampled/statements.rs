//! Each statement of a model's text as lines of the script's `model` function.

use super::super::Language;
use super::super::language::{finite, numbers};
use super::super::priors::{Notation, ln_prior};
use super::formula::{Code, listed};
use super::{Writer, distributions};
use crate::language::{Distribution, Relation, Role, Variable};
use crate::math::Interval;
use crate::model::{Marginal, literal};
use crate::prior::Prior;

impl Writer<'_> {
    fn set(&mut self, name: &str, value: &str) {
        self.lines.push(self.language.assignment(name, value));
    }

    fn add_to_density(&mut self, terms: &str) {
        self.set("lp", &format!("lp + sum({terms})"));
    }

    /// `weight` is how many times each value counts.
    fn add_density(&mut self, distribution: Distribution, x: &str, arguments: &[Code], weight: f64) {
        if distribution == Distribution::Flat {
            return;
        }
        if !self.distributions.contains(&distribution) {
            self.distributions.push(distribution);
        }
        let times = if weight == 1.0 { String::new() } else { format!("{weight:?} * ") };
        self.add_to_density(&format!(
            "{times}{}({x}, {})",
            distributions::density_name(distribution),
            listed(arguments)
        ));
    }

    /// The arguments in some of the rows, which the data list under the variable's name and `suffix`.
    fn in_rows(&mut self, arguments: &[Code], variable: &Variable, suffix: &str, rows: &[usize]) -> Vec<Code> {
        let mut chosen = arguments.to_vec();
        for argument in chosen.iter_mut().filter(|argument| argument.is_vector) {
            *argument = Code::whole(format!("at({}, {})", argument.text, self.rows(variable.name(), suffix, rows)));
        }
        chosen
    }

    fn arguments(&mut self, variable: &Variable) -> Vec<Code> {
        let arguments: Vec<Code> = variable.statement.arguments.iter().map(|argument| self.code(argument)).collect();
        match self.program.first_rows(variable) {
            Some(rows) => self.in_rows(&arguments, variable, "_first_rows", &rows),
            None => arguments,
        }
    }

    /// A variable's part of `point`.
    fn part_of_point(&self, place: usize) -> String {
        let is_own = |&coordinate: &usize| self.graph.variable_of(coordinate) == place;
        let first = self.coordinates.iter().position(is_own).unwrap_or(0);
        let count = self.coordinates.iter().filter(|coordinate| is_own(coordinate)).count();
        match (count, self.language) {
            (1, _) => format!("point[{}]", self.language.index(first)),
            (_, Language::R) => format!("point[{}:{}]", first + 1, first + count),
            (_, Language::Python) => format!("point[{first}:{}]", first + count),
        }
    }

    /// Sets `name` to a variable's part of `point`. A sampler moves on the whole line, which is mapped onto `range`.
    fn take_from_point(&mut self, name: &str, place: usize, range: Interval) {
        let free = self.part_of_point(place);
        if self.coordinates.len() == 1 || range == Interval::REAL {
            return self.set(name, &free);
        }
        let low = literal(range.low);
        let high = literal(range.high);
        let (value, ln_jacobian) = if range.is_finite() {
            (format!("{low} + ({high} - {low}) * inv_logit({free})"), format!("{free} - 2 * softplus({free})"))
        } else if range.high.is_finite() {
            (format!("{high} - exp(-{free})"), format!("-{free}"))
        } else if range.low == 0.0 {
            (format!("exp({free})"), free)
        } else {
            (format!("{low} + exp({free})"), free)
        };
        self.set(name, &value);
        self.set("lp", &format!("lp + sum({ln_jacobian})  # The Jacobian."));
    }

    /// What the prior and the data leave possible.
    fn possible(&self, place: usize) -> Interval {
        let first = (0..self.graph.dimension()).find(|&coordinate| self.graph.variable_of(coordinate) == place);
        first.map_or(Interval::REAL, |coordinate| self.graph.ranges()[coordinate])
    }

    /// As μ + τ z, or as a share of the way across a uniform.
    fn non_centred(&mut self, place: usize, distribution: Distribution, first: &str, second: &str) {
        let name = self.program.variables[place].name();
        let z = self.names.further(name, "_z");
        if distribution == Distribution::Uniform {
            self.take_from_point(&z, place, Interval::UNIT);
        } else {
            self.take_from_point(&z, place, Interval::REAL);
            self.add_to_density(&format!("-{z}**2 / 2"));
        }
        let value = match distribution {
            Distribution::Uniform => format!("{first} + ({second} - {first}) * {z}"),
            Distribution::LogNormal => format!("exp({first} + {second} * {z})"),
            _ => format!("{first} + {second} * {z}"),
        };
        let own = self.names.of(name);
        self.set(&own, &value);
    }

    fn add_prior(&mut self, prior: &Prior, range: Interval, own: &str) -> Result<(), String> {
        let ln_density = ln_prior(prior, range, own, Notation::Script);
        let marginal = Marginal::of(prior, range).ok().flatten();
        let atoms = marginal.as_ref().map_or(&[][..], |marginal| marginal.dist.atoms());
        if atoms.is_empty() {
            self.add_to_density(&ln_density);
        } else if self.coordinates.len() == 1 {
            let places = numbers(atoms.iter().map(|atom| atom.at));
            let masses = numbers(atoms.iter().map(|atom| atom.ln_mass));
            self.add_to_density(&format!("with_masses({own}, {places}, {masses}, {ln_density})"));
        } else {
            return Err(format!("The script’s sampler cannot take point masses on {own} beside other unknowns."));
        }
        Ok(())
    }

    fn unknown(&mut self, place: usize, distribution: Distribution) -> Result<(), String> {
        let variable = &self.program.variables[place];
        let own = self.names.of(variable.name());
        if let Some(prior) = variable.prior() {
            self.take_from_point(&own, place, self.possible(place));
            return self.add_prior(&prior, variable.range, &own);
        }
        let arguments = self.arguments(variable);
        let enclosed: Vec<String> = arguments.iter().map(Code::enclosed).collect();
        if self.standardised.contains(&place) {
            self.non_centred(place, distribution, &enclosed[0], &enclosed[1]);
            return Ok(());
        }
        self.take_from_point(&own, place, self.possible(place));
        self.add_density(distribution, &own, &arguments, 1.0);
        // The share that a cut leaves matters where it depends on other unknowns.
        if variable.range != distribution.support() && self.graph.is_dependent(place) {
            let family = distributions::family(distribution, &enclosed, self.language);
            let low = finite(variable.range.low);
            let high = finite(variable.range.high);
            self.add_to_density(&format!("0 * {own} - log(share_between({low}, {high}, {family}))"));
        }
        Ok(())
    }

    /// `count` draws from the part of `distribution` in `range`.
    fn draws(&self, count: usize, distribution: Distribution, range: Interval, arguments: &[Code]) -> String {
        let enclosed: Vec<String> = arguments.iter().map(Code::enclosed).collect();
        let family = match distribution {
            Distribution::Flat => {
                distributions::family(Distribution::Uniform, &[range.low, range.high].map(literal), self.language)
            }
            _ => distributions::family(distribution, &enclosed, self.language),
        };
        // The least whole number must be left out of the tail below it. A discrete uniform is a uniform, rounded down.
        let (low, high) = match distribution {
            Distribution::DiscreteUniform => (range.low.ceil(), range.high.floor() + 1.0),
            _ if distribution.is_whole() => (range.low.ceil() - 1.0, range.high.floor()),
            _ => (range.low, range.high),
        };
        let drawn = format!("draw_between({count}, {}, {}, {family})", finite(low), finite(high));
        if distribution == Distribution::DiscreteUniform { format!("floor_of({drawn})") } else { drawn }
    }

    /// Sets a column with gaps. They are a part of `point` where data depend on them, and else are drawn.
    fn fill_gaps(&mut self, place: usize, distribution: Distribution) {
        let variable = &self.program.variables[place];
        let name = variable.name();
        let missing = self.program.missing(variable);
        let arguments = self.arguments(variable);
        let arguments = self.in_rows(&arguments, variable, "_missing", &missing);
        let imputed = self.names.further(name, "_imputed");
        if self.is_in_point(place) {
            self.take_from_point(&imputed, place, distribution.support());
            self.add_density(distribution, &imputed, &arguments, 1.0);
        } else {
            self.set(&imputed, &self.draws(missing.len(), distribution, distribution.support(), &arguments));
        }
        let whole = format!("filled({}, {}, {imputed})", self.column(name), self.rows(name, "_missing", &missing));
        let own = self.names.of(name);
        self.set(&own, &whole);
    }

    /// Adds the likelihood of the rows of an observed column that are in effect.
    pub(super) fn observe(&mut self, place: usize, distribution: Distribution) {
        let variable = &self.program.variables[place];
        let name = variable.name();
        let seen = self.graph.rows_observed(place);
        if seen.is_empty() {
            return;
        }
        let mut values = self.column(name);
        let mut arguments = self.arguments(variable);
        if seen.len() < self.program.columns[name].values.len() {
            values = format!("at({values}, {})", self.rows(name, "_seen", &seen));
            arguments = self.in_rows(&arguments, variable, "_seen", &seen);
        }
        self.add_density(distribution, &values, &arguments, self.program.weight);
    }

    /// Gives a variable its value, and adds its prior where it is a part of `point`.
    pub(super) fn work_out(&mut self, place: usize) -> Result<(), String> {
        let variable = &self.program.variables[place];
        let value = match &variable.statement.relation {
            Relation::Defined(inverse) => {
                let formula = self.arguments(variable).remove(0).text;
                match inverse.as_ref().and_then(|item| item.function_name()) {
                    Some(function) => format!("{function}({formula})"),
                    None => formula,
                }
            }
            &Relation::Drawn(distribution) if variable.role == Role::Observed => {
                if self.has_gaps(place) {
                    self.fill_gaps(place, distribution);
                }
                return Ok(());
            }
            &Relation::Drawn(distribution) if self.is_in_point(place) => return self.unknown(place, distribution),
            &Relation::Drawn(distribution) => {
                let arguments = self.arguments(variable);
                self.draws(variable.levels.len().max(1), distribution, variable.range, &arguments)
            }
        };
        let own = self.names.of(variable.name());
        self.set(&own, &value);
        Ok(())
    }
}
