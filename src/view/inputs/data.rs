//! The controls for the data: summaries, buttons and pasted values.

use super::{reach, spread};
use crate::figure::{Action, Control, Group, Role, Widget};
use crate::key::{Key, Kind};
use crate::math::Interval;
use crate::scenario::Scenario;
use crate::text::rule::Travel;
use crate::text::write;
use crate::view::Context;

/// A longer list would make every frame slow, and nobody edits one by hand.
const MOST_VALUES_SHOWN: usize = 2000;

pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, definition) = (context.scenario, context.scenario.definition);
    let mut controls = Vec::new();
    let (text, label, group) = match definition.summaries[0].kind {
        Kind::List(_, 2, 2) => {
            controls.extend(
                [0, 1]
                    .into_iter()
                    .flat_map(|index| definition.summaries.iter().map(move |key| number(context, key, Some(index)))),
            );
            (String::new(), "Cells from a spreadsheet", Group::Values)
        }
        Kind::List(..) => (as_table(scenario), "One row for each group", Group::Data),
        _ => {
            controls
                .extend(definition.summaries.iter().chain(definition.constants).map(|key| number(context, key, None)));
            controls.extend(add_buttons(scenario));
            let shown = scenario.values().filter(|values| values.len() <= MOST_VALUES_SHOWN);
            (
                shown.map(|values| write::exact_list(&values, ", ")).unwrap_or_default(),
                definition.values_key().map_or("", |key| key.label),
                Group::Values,
            )
        }
    };
    let paste =
        Control::new("data", label, Widget::Text { text, multiline: true }, |text| Ok(Action::Paste(text.to_owned())));
    controls
        .into_iter()
        .map(|control| control.within(Group::Data).coloured(Role::Likelihood))
        .chain([paste.within(group)])
        .collect()
}

/// A summary, or one `group`'s share of it.
fn number(context: &Context, key: &'static Key, group: Option<usize>) -> Control {
    let (scenario, index) = (context.scenario.clone(), group.unwrap_or(0));
    let value = scenario.element(key, index);
    let view = match scenario.definition.part_of_whole {
        Some([part, whole]) if part.name == key.name => Some(Interval::new(0.0, scenario.element(whole, index))),
        _ => (key.rule().travel == Travel::Place).then(|| reach(value, spread(context))),
    };
    let (id, label) = match group {
        Some(index) => (format!("{}.{}", key.name, index + 1), format!("Group {}: {}", index + 1, key.name)),
        None => (key.name.to_owned(), key.label.to_owned()),
    };
    Control::number(
        (&id, &label),
        key.rule(),
        value,
        view,
        Box::new(move |value| vec![scenario.with_element(key, index, value)]),
    )
}

fn add_buttons(scenario: &Scenario) -> Option<Control> {
    let ([part, whole], key, scenario) =
        (scenario.definition.part_of_whole?, scenario.definition.values_key()?, scenario.clone());
    Some(Control::buttons("add", &[("1", "+ Success"), ("0", "+ Failure")], move |input| {
        let value = f64::from(input == "1");
        Action::Edit(match scenario.values() {
            Some(values) => vec![key.set([&values[..], &[value]].concat())],
            None if scenario.number(whole) == 0.0 => vec![key.set(vec![value])],
            None => vec![part.set(scenario.number(part) + value), whole.set(scenario.number(whole) + 1.0)],
        })
    }))
}

/// Lists of equal length side by side, under headers that the importer knows.
fn as_table(scenario: &Scenario) -> String {
    let keys = scenario.definition.summaries;
    let lists: Vec<_> = keys.iter().map(|key| scenario.numbers(key).unwrap_or_default()).collect();
    let header = keys.iter().map(|key| key.label).collect::<Vec<_>>().join(", ");
    (0..lists[0].len()).fold(header, |text, row| {
        text + "\n" + &write::exact_list(&lists.iter().map(|list| list[row]).collect::<Vec<_>>(), ", ")
    })
}
