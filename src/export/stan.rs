//! Any model as a Stan program and its data.

use super::script::{Notation, ln_prior, quoted};
use crate::infer::Inference;
use crate::language::stan::{self, Stan, WrittenPrior};
use crate::language::{Distribution, Variable};
use crate::model::Marginal;
use crate::prior::Prior;
use crate::scenario::Scenario;

/// Enough to tell each parameter's scale.
const DRAWS: usize = 400;

/// The program, and its data as JSON. Where Stan cannot say the model, the program is a comment that says why.
pub fn program_and_data(scenario: &Scenario, inference: &Inference) -> [String; 2] {
    let written = match inference.joint.fit() {
        Some(fit) => stan::write(&fit.graph, &fit.standardised(), fit.table(), written_prior),
        None => of_statements(scenario, inference),
    };
    match written {
        Ok(Stan { program, data, grouped }) => [grouped.iter().map(key_to_groups).collect::<String>() + &program, data],
        Err(why) => [format!("// {}\n", why.replace(char::is_control, " ")), "{}\n".into()],
    }
}

/// Comments that say which group each element is.
fn key_to_groups(variable: &stan::Grouped) -> String {
    let name = &variable.name;
    (1..).zip(&variable.groups).map(|(number, group)| format!("// {name}[{number}] is {}.\n", quoted(group))).collect()
}

fn no_point_masses(name: &str) -> String {
    format!("Stan has no unknowns that take separate values, as {name} does under its prior.")
}

/// For a prior that is of no named family.
fn written_prior(prior: &Prior, variable: &Variable, x: &str) -> Result<WrittenPrior, String> {
    let dist = Marginal::of(prior, variable.range)?.map(|marginal| marginal.dist);
    if dist.as_ref().is_some_and(|dist| !dist.atoms().is_empty()) {
        return Err(no_point_masses(variable.name()));
    }
    Ok(WrittenPrior {
        ln_density: ln_prior(prior, variable.range, x, Notation::Stan),
        support: dist.map_or(variable.range, |dist| dist.support()),
    })
}

/// For a posterior that was found without the model's statements. They are given the summaries of the data in effect.
fn of_statements(scenario: &Scenario, inference: &Inference) -> Result<Stan, String> {
    for (prior, parameter) in inference.question.priors.iter().zip(inference.parameters()) {
        if prior.marginal.as_ref().is_some_and(|marginal| !marginal.dist.atoms().is_empty()) {
            return Err(no_point_masses(&parameter.key));
        }
    }
    if inference.model.data().is_empty() {
        return Err("There are no data yet. Give some, and the program will be here.".into());
    }
    let in_effect = scenario.edited(inference.model.edits()).map_err(|error| error.message)?;
    let written = scenario.definition.statements(&in_effect, &*inference.model, &scenario.in_slots);
    let written = written.ok_or("This model cannot be written as statements, which a Stan program needs.")?;
    let graph = written.graph().map_err(|cause| format!("Stan cannot take these data. {cause}."))?;
    // An unknown that only the statements have gets no draws, and so keeps Stan's own scale.
    let quantities: Vec<Option<usize>> =
        graph.outputs.iter().map(|output| written.names.iter().position(|name| *name == output.key)).collect();
    let by_output =
        |draw: &Vec<f64>| quantities.iter().map(|place| place.map_or(f64::NAN, |place| draw[place])).collect();
    let draws: Vec<Vec<f64>> = inference.joint.draws(DRAWS).iter().map(by_output).collect();
    let mut groups = graph.dependents(&[Distribution::Normal]);
    groups.retain(|&place| !graph.is_single(place));
    stan::write(&graph, &groups, &draws, written_prior)
}
