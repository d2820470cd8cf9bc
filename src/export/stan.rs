//! A text as a Stan program, its data, and a script that runs the two.

use super::script::quoted;
use crate::infer::Inference;
use crate::language::{Law, fit, stan};
use crate::model::Text;

pub const LANGUAGES: [&str; 3] = ["Stan", "Stan’s data", "Python"];

/// The program and the data hold only ASCII names and numbers, so neither can end its string early.
pub fn scripts(text: &Text, inference: &Inference) -> Vec<(String, String)> {
    let codes = match written(text, inference) {
        Ok(stan::Stan { program, data, grouped }) => {
            let key = key_to_groups(&grouped);
            let python = format!(
                "# pip install stanli\nimport json\n\nimport stanli\n\nprogram = \"\"\"\n{program}\"\"\"\ndata = json.loads(\"\"\"{data}\"\"\")\n\
                 fit = stanli.Model(stan_code=program, data=data).sample(seed=1)\nprint(fit.summary())\n{key}"
            );
            [program, data, python]
        }
        Err(why) => [format!("// {why}\n"), "{}\n".into(), format!("# {why}\n")],
    };
    LANGUAGES.into_iter().map(String::from).zip(codes).collect()
}

/// Lines of Python that print which group each element is.
fn key_to_groups(grouped: &[stan::Grouped]) -> String {
    let lines_for = |variable: &stan::Grouped| {
        let name = &variable.name;
        let groups = variable.groups.iter().map(|group| quoted(group)).collect::<Vec<_>>().join(", ");
        format!("\nfor number, group in enumerate([{groups}], 1):\n    print(f\"{name}[{{number}}] is\", group)\n")
    };
    grouped.iter().map(lines_for).collect()
}

fn written(text: &Text, inference: &Inference) -> Result<stan::Stan, String> {
    let graph = &text.whole;
    if text.rows < graph.form.rows {
        return Err("Only some of the rows have been seen. Open Update to export the model with all of them.".into());
    }
    let fit = inference.joint.fit();
    let standardised = match fit.map(|fit| &fit.method) {
        Some(fit::Method::Nuts(run)) => run.standardised.clone(),
        _ => graph.dependents(&[Law::Uniform]),
    };
    stan::write(graph, &standardised, fit.map_or(&[], |fit| fit.table()))
}
