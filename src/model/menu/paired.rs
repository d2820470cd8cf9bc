//! Two measurements of each subject, of which only the difference is modelled.

use super::*;
use crate::key::{Column, Kind};
use crate::model::text::{ASSUME, Data, FUTURE, PARAMETER, Recipe, weak_exponential};
use crate::text::write::round_significant;

static FIRST: Key = Key::new("first", "First", Kind::Text, "");
static SECOND: Key = Key::new("second", "Second", Kind::Text, "");
static COLUMNS: Key =
    Key::new("column", "Data", Kind::Frame, "before=62,71,55,80,68,74,59,66\nafter=66,73,61,79,75,77,60,72");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "paired",
    label: "Paired measurements",
    topic: "Do two groups differ?",
    parameter: Some(&PARAMETER),
    constants: &[&FIRST, &SECOND, &ASSUME, &COLUMNS],
    nouns: custom::ROWS,
    entry: Entry::Columns(&[Pick::of(&FIRST), Pick::of(&SECOND)]),
    future: &[&FUTURE],
    t_test: Some(TTest { tested: "delta", lines: "delta = {null}effect * sigma" }),
    build: |settings| Data::build_model(settings, &COLUMNS, recipe),
    ..ModelDefinition::BARE
};

fn recipe(data: &mut Data) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let first_of_two = |all: &[&Column]| {
        let numeric: Vec<usize> = (0..all.len()).filter(|&place| all[place].is_numeric()).collect();
        if let [first, _] = numeric[..] { Some(first) } else { None }
    };
    let mut first = data.pick(&FIRST, first_of_two)?.as_numbers()?;
    let mut second = data.pick(&SECOND, Data::only(Column::is_numeric))?.as_numbers()?;
    Data::complete(&mut [&mut first, &mut second], &mut recipe.wording)?;
    let differences = second.values.iter().zip(&*first.values).map(|(b, a)| round_significant(b - a, 14));
    let change = Column::of_numbers("change", differences);
    let (centre, scale) = change.centre_and_scale();
    let subject = format!("{} − {}", second.name, first.name);
    recipe.lines = vec![format!("{} ~ normal(delta, sigma)", recipe.add(&change)), "effect = delta / sigma".into()];
    recipe.prior("delta", &format!("mean of {subject}"), Prior::weak_normal(0.0, 10.0 * scale.max(centre.abs())));
    recipe.prior("sigma", &format!("sd of {subject}"), weak_exponential(scale));
    recipe.name("effect", "the mean difference in sds");
    let sides = Sides::of_pair(0.0, "the mean", [&first.name, &second.name]);
    recipe.wording.contrasts = vec![("delta".into(), sides.clone()), ("effect".into(), sides)];
    recipe.name("change", &subject);
    recipe.wording.subject = subject;
    Ok(recipe)
}
