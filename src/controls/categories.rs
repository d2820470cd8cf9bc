//! The table of categories, each with its prior shape and its count.

use super::control::borrowed;
use super::hypotheses::OBSERVE;
use super::{Control, Group, Widget};
use crate::figure::Role;
use crate::key::{Edit, Value, dirichlet, dirichlet_text};
use crate::model::multinomial::{self, COUNTS, MOST_CATEGORIES, NAMES, PAIR, PRIOR, Pair};
use crate::scenario::{Action, Scenario};
use crate::text::rule::Rule;

#[derive(Clone)]
struct Category {
    name: String,
    /// Its α in the Dirichlet prior.
    shape: f64,
    count: f64,
}

fn categories(scenario: &Scenario) -> Vec<Category> {
    let names = multinomial::names(scenario);
    let shapes = dirichlet(&scenario.text_of(&PRIOR)).unwrap_or_default();
    let mut categories = Vec::new();
    for (index, (name, shape)) in names.iter().zip(shapes).enumerate() {
        categories.push(Category { name: name.clone(), shape, count: scenario.element(&COUNTS, index) });
    }
    categories
}

fn edits(categories: &[Category]) -> Vec<Edit> {
    let names = categories.iter().map(|category| category.name.clone()).collect();
    let shapes: Vec<f64> = categories.iter().map(|category| category.shape).collect();
    let counts: Vec<f64> = categories.iter().map(|category| category.count).collect();
    vec![NAMES.set(Value::Labels(names)), PRIOR.set(&*dirichlet_text(&shapes)), COUNTS.set(counts)]
}

/// A button for one more in each category.
pub fn adding(scenario: &Scenario) -> Control {
    let categories = categories(scenario);
    let buttons: Vec<(String, String)> = categories
        .iter()
        .enumerate()
        .map(|(index, category)| (index.to_string(), format!("+ {}", category.name)))
        .collect();
    Control::buttons(OBSERVE, &borrowed(&buttons), move |input| {
        let mut counts = Vec::new();
        for (index, category) in categories.iter().enumerate() {
            counts.push(category.count + f64::from(input.parse() == Ok(index)));
        }
        Action::Edit(vec![COUNTS.set(counts)])
    })
}

pub fn controls(scenario: &Scenario) -> Vec<Control> {
    let categories = categories(scenario);
    let mut cells = vec![
        Control::note("table.categories", "Category"),
        Control::note("table.shapes", "Prior α"),
        Control::note("table.counts", "Count"),
    ];
    cells.extend((0..categories.len()).flat_map(|index| row(&categories, index)));
    let table = cells.into_iter().map(|cell| cell.in_table(3));
    table.chain([size_buttons(scenario, &categories)]).map(|control| control.within(Group::Model)).collect()
}

fn row(categories: &[Category], index: usize) -> [Control; 3] {
    let Category { name, shape, count } = &categories[index];
    let id = |part: &str| format!("category{}.{part}", index + 1);
    let rename = setter(categories, index, |category, name| category.name = name);
    let set_shape = setter(categories, index, |category, shape| category.shape = shape);
    let set_count = setter(categories, index, |category, count| category.count = count);
    [
        Control::text((&id("name"), &format!("Category {}", index + 1)), name, move |text| Ok(rename(text.to_owned()))),
        Control::cell((&id("shape"), &format!("Prior α of {name}")), Rule::SHAPE, *shape, set_shape)
            .coloured(Role::Prior),
        Control::cell((&id("count"), &format!("Count of {name}")), Rule::COUNT, *count, set_count),
    ]
}

/// From a new value for one cell to the edits that store the whole table.
fn setter<T>(categories: &[Category], index: usize, set: fn(&mut Category, T)) -> impl Fn(T) -> Vec<Edit> + use<T> {
    let categories = categories.to_vec();
    move |value| {
        let mut categories = categories.clone();
        set(&mut categories[index], value);
        edits(&categories)
    }
}

fn size_buttons(scenario: &Scenario, categories: &[Category]) -> Control {
    let size = categories.len();
    let added = Category { name: format!("category {}", size + 1), shape: 1.0, count: 0.0 };
    let longer = edits(&[categories, &[added]].concat());
    let mut shorter = edits(&categories[..size - 1]);
    let pair = Pair::of(scenario);
    if pair.first.max(pair.second) == size - 1 {
        shorter.push(PAIR.unset());
    }
    let mut buttons = Vec::new();
    if size < MOST_CATEGORIES {
        buttons.push(("more", "Add a category"));
    }
    if size > 2 {
        buttons.push(("fewer", "Remove last"));
    }
    Control::buttons("categories.size", &buttons, move |input| {
        Action::Edit(if input == "more" { longer.clone() } else { shorter.clone() })
    })
}

/// While the lead is in question, a menu for each of its two categories. Choosing the other one swaps them.
pub fn pair(scenario: &Scenario) -> Vec<Control> {
    let names = multinomial::names(scenario);
    if scenario.focus < names.len() {
        return Vec::new();
    }
    let places: Vec<String> = (0..names.len()).map(|place| place.to_string()).collect();
    let options: Vec<(&str, &str)> = places.iter().zip(names.iter()).map(|(place, name)| (&**place, &**name)).collect();
    let Pair { first, second } = Pair::of(scenario);
    let place_of = |input: &str| input.parse::<usize>().map_err(|_| "Choose a category.".to_owned());
    let lead_of = Control::new("pair.first", "Lead of", Widget::choice(&options, &places[first]), move |input| {
        let chosen = place_of(input)?;
        let pair = Pair { first: chosen, second: if chosen == second { first } else { second } };
        Ok(Action::Edit(vec![pair.edit()]))
    });
    let over = Control::new("pair.second", "Over", Widget::choice(&options, &places[second]), move |input| {
        let chosen = place_of(input)?;
        let pair = Pair { first: if chosen == first { second } else { first }, second: chosen };
        Ok(Action::Edit(vec![pair.edit()]))
    });
    vec![lead_of.within(Group::Model), over.within(Group::Model)]
}
