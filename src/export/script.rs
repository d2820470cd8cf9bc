//! Short R and Python scripts that work out the posterior's numbers again.

use crate::infer::Inference;
use crate::scenario::Scenario;
use crate::text::write::exact;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    R,
    Python,
}

pub fn script(scenario: &Scenario, inference: &Inference, language: Language) -> String {
    let Some(posterior) = inference.as_prior() else { return String::new() };
    let [a, b] = [0, 1].map(|index| exact(posterior.arguments[index]));
    let level = exact(scenario.level());
    let name = if posterior.family.name == "beta" { "beta" } else { "norm" };
    match language {
        Language::R => {
            format!("level <- {level}\nprint(q{name}(c(0.5, (1 - level) / 2, (1 + level) / 2), {a}, {b}))\n")
        }
        Language::Python => format!(
            "from scipy import stats\n\nposterior = stats.{name}({a}, {b})\nprint(posterior.median(), *posterior.interval({level}))\n"
        ),
    }
}
