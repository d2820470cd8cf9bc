//! The table of categories, each with its prior shape and its count.

use super::{Control, Group, Widget};
use crate::figure::Role;
use crate::key::{Edit, Value, dirichlet, dirichlet_text};
use crate::math::replaced;
use crate::model::multinomial::{self, COUNTS, MOST_CATEGORIES, NAMES, PAIR, PRIOR, Pair};
use crate::scenario::{Action, Scenario};
use crate::text::rule::Rule;

/// A name, a shape and a count.
type Row = (String, f64, f64);

fn rows(scenario: &Scenario) -> Vec<Row> {
    let (names, shapes) = (multinomial::names(scenario), dirichlet(&scenario.text_of(&PRIOR)).unwrap_or_default());
    names
        .iter()
        .zip(shapes)
        .enumerate()
        .map(|(index, (name, shape))| (name.clone(), shape, scenario.element(&COUNTS, index)))
        .collect()
}

fn edits(rows: &[Row]) -> Vec<Edit> {
    let (shapes, counts): (Vec<f64>, Vec<f64>) = rows.iter().map(|it| (it.1, it.2)).unzip();
    vec![
        NAMES.set(Value::Labels(rows.iter().map(|it| it.0.clone()).collect())),
        PRIOR.set(&*dirichlet_text(&shapes)),
        COUNTS.set(counts),
    ]
}

/// A button for one more in each category.
pub fn adding(scenario: &Scenario) -> Control {
    let rows = rows(scenario);
    let labels: Vec<(String, String)> =
        rows.iter().enumerate().map(|(index, it)| (index.to_string(), format!("+ {}", it.0))).collect();
    Control::buttons(
        super::hypotheses::OBSERVE,
        &labels.iter().map(|it| (&*it.0, &*it.1)).collect::<Vec<_>>(),
        move |input| {
            Action::Edit(vec![
                COUNTS.set(
                    rows.iter()
                        .enumerate()
                        .map(|(index, it)| it.2 + f64::from(input.parse() == Ok(index)))
                        .collect::<Vec<_>>(),
                ),
            ])
        },
    )
}

pub fn controls(scenario: &Scenario) -> Vec<Control> {
    let rows = rows(scenario);
    let mut cells: Vec<Control> = [("categories", "Category"), ("shapes", "Prior α"), ("counts", "Count")]
        .map(|(id, text)| Control::note(&format!("table.{id}"), text))
        .into();
    for (index, (name, shape, count)) in rows.iter().cloned().enumerate() {
        let (id, all) = (|part: &str| format!("category{}.{part}", index + 1), rows.clone());
        let with = move |row: Row| edits(&replaced(&all, index, &[row]));
        let [(shaped, same), (counted, own)] = [(); 2].map(|()| (with.clone(), name.clone()));
        cells.extend([
            Control::text((&id("name"), &format!("Category {}", index + 1)), &name, move |text| {
                Ok(with((text.into(), shape, count)))
            }),
            Control::cell((&id("shape"), &format!("Prior α of {name}")), Rule::SHAPE, shape, move |shape| {
                shaped((same.clone(), shape, count))
            })
            .coloured(Role::Prior),
            Control::cell((&id("count"), &format!("Count of {name}")), Rule::COUNT, count, move |count| {
                counted((own.clone(), shape, count))
            }),
        ]);
    }
    let longer = edits(&[&rows[..], &[(format!("category {}", rows.len() + 1), 1.0, 0.0)]].concat());
    let sizes =
        [(rows.len() < MOST_CATEGORIES, ("more", "Add a category")), (rows.len() > 2, ("fewer", "Remove last"))];
    let mut shorter = edits(&rows[..rows.len() - 1]);
    let pair = Pair::of(scenario);
    if pair.first.max(pair.second) == rows.len() - 1 {
        shorter.push(PAIR.unset());
    }
    let resize = move |input: &str| Action::Edit(if input == "more" { longer.clone() } else { shorter.clone() });
    let size =
        Control::buttons("categories.size", &sizes.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>(), resize);
    cells.into_iter().map(|it| it.in_table(3)).chain([size]).map(|it| it.within(Group::Model)).collect()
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
