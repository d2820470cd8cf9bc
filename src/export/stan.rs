//! A text as a Stan program, its data, and a script that runs the two.

use crate::infer::Inference;
use crate::language::{Law, fit, stan};
use crate::model::Text;

pub const LANGUAGES: [&str; 3] = ["Stan", "Stan’s data", "Python"];

/// The program and the data hold only ASCII names and numbers, so neither can end its string early.
pub fn scripts(text: &Text, inference: &Inference) -> Vec<(String, String)> {
    let graph = &text.whole;
    let standardised = match inference.joint.fit().map(|it| &it.method) {
        Some(fit::Method::Nuts(run)) => run.standardised.clone(),
        _ => graph.dependents(&[Law::Uniform]),
    };
    let codes = match stan::write(graph, &standardised, text.rows) {
        Ok(stan::Stan { program, data }) => {
            let python = format!(
                "# pip install stanli\nimport json\n\nimport stanli\n\nprogram = \"\"\"\n{program}\"\"\"\ndata = json.loads(\"\"\"{data}\"\"\")\n\
                 fit = stanli.Model(stan_code=program, data=data).sample(seed=1)\nprint(fit.summary())\n"
            );
            [program, data, python]
        }
        Err(why) => [format!("// {why}\n"), "{}\n".into(), format!("# {why}\n")],
    };
    LANGUAGES.into_iter().map(String::from).zip(codes).collect()
}
