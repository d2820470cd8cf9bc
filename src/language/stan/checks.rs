//! What R's loo and bayesplot, or ArviZ, need of a Stan program: each row's log likelihood, and replicated data.

use super::Writer;
use super::formula::Code;
use crate::language::{Distribution, Role};

impl Writer<'_> {
    /// `values` are the `count` observed values of a variable, and `arguments` those of their distribution.
    pub(super) fn for_checks(
        &mut self,
        place: usize,
        distribution: Distribution,
        values: &Code,
        arguments: &[Code],
        count: usize,
    ) {
        let variable = &self.program.variables[place];
        let outcomes = self.program.variables.iter().filter(|other| other.role == Role::Observed).count();
        // Those packages look for this name.
        let own = if outcomes == 1 { "" } else { variable.name() };
        let log_lik = self.names.further(own, if outcomes == 1 { "log_lik" } else { "_log_lik" });
        let replicate = self.names.further(variable.name(), "_rep");
        let row = self.names.counter();
        let in_row: Vec<String> = arguments.iter().map(|argument| argument.in_row(&row)).collect();
        let summed = self.summed_likelihood(place, &row);
        let ln_density = summed.unwrap_or_else(|| self.ln_density(distribution, &values.in_row(&row), &in_row));
        let draw = self.draw(distribution, distribution.support(), arguments, &row);
        for (name, each) in [(log_lik, ln_density), (replicate, draw)] {
            self.blocks
                .generated
                .push(format!("vector[{count}] {name};\nfor ({row} in 1:{count}) {name}[{row}] = {each};"));
        }
    }
}
