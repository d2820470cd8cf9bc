//! Unknowns that take separate values, which Stan cannot sample. They are summed out, and drawn afterwards.

use super::blocks::{Numbers, declared};
use super::formula::Code;
use super::{Writer, length_of, no_whole_unknowns};
use crate::language::summed::Summed;
use crate::language::{Distribution, Role};

impl Writer<'_> {
    /// The name of the matrix with a row for each element, and a column for each choice.
    fn ln_joint(&mut self) -> String {
        self.names.further("", "log_joint")
    }

    /// Sets one of the unknowns to each of its values in the loop, and to a draw afterwards.
    pub(super) fn summed_unknown(&mut self, place: usize, summed: &Summed, index: usize) -> Result<(), String> {
        let variable = &self.program.variables[place];
        if variable.role == Role::Observed {
            return Err(no_whole_unknowns(variable));
        }
        let own = self.names.of(variable.name());
        let [choice, chosen] = ["choice", "chosen"].map(|name| self.names.further("", name));
        let values: Vec<f64> = summed.choices.iter().map(|choice| choice[index]).collect();
        let values = self.blocks.list(self.names.further(variable.name(), "_values"), &values, Numbers::Real);
        let length = length_of(variable);
        let (each, drawn) = match length {
            Some(length) => (format!("rep_vector({values}[{choice}], {length})"), format!("{values}[{chosen}]")),
            None => (format!("{values}[{choice}]"), format!("{values}[{chosen}[1]]")),
        };
        self.in_the_sum.push(format!("{} = {each};", declared(length, "", &own)));
        self.blocks.generated.push(format!("{} = {drawn};", declared(length, "", &own)));
        let Some(distribution) = variable.distribution() else { return Ok(()) };
        let Some(shape) = &variable.shape else {
            let arguments = self.arguments(variable);
            self.add_to_sum(place, distribution, &Code::known(own, length.is_some()), &arguments);
            return Ok(());
        };
        let ln_masses: Vec<f64> = summed.choices.iter().map(|choice| shape.ln_density(choice[index])).collect();
        let ln_masses = self.blocks.list(self.names.further(variable.name(), "_log_prior"), &ln_masses, Numbers::Real);
        let [ln_joint, row] = [self.ln_joint(), self.names.counter()];
        self.in_the_sum.push(format!(
            "for ({row} in 1:{}) {ln_joint}[{row}, {choice}] += {ln_masses}[{choice}];",
            summed.elements
        ));
        Ok(())
    }

    /// Adds each row's log density to the element that it rests on.
    pub(super) fn add_to_sum(&mut self, place: usize, distribution: Distribution, values: &Code, arguments: &[Code]) {
        let graph = self.graph;
        let mut summands = graph.summed.iter().flat_map(|summed| &summed.summands);
        let Some(summand) = summands.find(|summand| graph.factors[summand.factor].variable == place) else { return };
        let [ln_joint, choice, row] = [self.ln_joint(), self.names.further("", "choice"), self.names.counter()];
        let count = summand.owners.len();
        let element = if summand.owners.iter().copied().eq(0..count) {
            row.clone()
        } else if summand.owners.iter().all(|&owner| owner == 0) {
            "1".into()
        } else {
            let name = self.names.further(self.program.variables[place].name(), "_element");
            format!("{}[{row}]", self.blocks.rows(name, &summand.owners))
        };
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.in_row(&row)).collect();
        let ln_density = self.ln_density(distribution, &values.in_row(&row), &arguments);
        self.in_the_sum.push(format!("for ({row} in 1:{count}) {ln_joint}[{element}, {choice}] += {ln_density};"));
    }

    /// Where each row has an unknown of its own and nothing else rests on it, its likelihood is its sum.
    pub(super) fn summed_likelihood(&mut self, place: usize, row: &str) -> Option<String> {
        let summed = self.graph.summed.as_ref().filter(|summed| summed.summands.len() == summed.inputs.len() + 1)?;
        let summand = summed.summands.iter().find(|summand| self.graph.factors[summand.factor].variable == place)?;
        summand
            .owners
            .iter()
            .copied()
            .eq(0..summed.elements)
            .then(|| format!("log_sum_exp({}[{row}])", self.ln_joint()))
    }

    /// Puts the loop over the choices after all that it needs.
    pub(super) fn close_sum(&mut self, summed: &Summed) {
        let [ln_joint, row] = [self.ln_joint(), self.names.counter()];
        let [choice, chosen] = ["choice", "chosen"].map(|name| self.names.further("", name));
        let (elements, choices) = (summed.elements, summed.choices.len());
        self.blocks.transformed.extend([
            "// Stan cannot sample whole numbers, so they are summed out here, and drawn in the last block.".into(),
            format!("matrix[{elements}, {choices}] {ln_joint} = rep_matrix(0, {elements}, {choices});"),
            format!("for ({choice} in 1:{choices}) {{\n  {}\n}}", self.in_the_sum.join("\n  ")),
        ]);
        self.blocks.model.push(format!("for ({row} in 1:{elements}) target += log_sum_exp({ln_joint}[{row}]);"));
        let draw =
            format!("for ({row} in 1:{elements}) {chosen}[{row}] = categorical_rng(softmax({ln_joint}[{row}]'));");
        self.blocks.generated.insert(0, format!("array[{elements}] int {chosen};\n{draw}"));
    }
}
