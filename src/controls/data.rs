//! The controls for the user's own data: summaries, buttons, pasted values and files.

use super::{Context, Control, Group, Widget};
use crate::figure::{Role, Table};
use crate::key::Key;
use crate::math::Interval;
use crate::model::Entry;
use crate::scenario::{Action, Scenario};
use crate::table::{Import, Pick};
use crate::text::rule::Travel;
use crate::text::{read, write};

pub const FILE: &str = "file";

/// A longer list would make every frame slow, and nobody edits one by hand.
const MOST_VALUES_SHOWN: usize = 2000;

pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, definition) = (context.scenario, context.scenario.definition);
    let fields = || definition.summaries.iter().chain(definition.constants);
    let (mut controls, text, label, group): (Vec<Control>, _, _, _) = match definition.entry {
        Entry::Table(columns) => (Vec::new(), as_table(scenario, columns), "One row for each group", Group::Data),
        Entry::FieldsByRow(rows) => {
            let numbers =
                rows.iter().enumerate().flat_map(|row| fields().map(move |key| number(context, key, Some(row))));
            (numbers.collect(), String::new(), "Cells from a spreadsheet", Group::Values)
        }
        Entry::Fields(buttons) => {
            let shown = scenario.values().filter(|values| values.len() <= MOST_VALUES_SHOWN);
            (
                fields().map(|key| number(context, key, None)).chain(add_buttons(scenario, buttons)).collect(),
                shown.map(|values| write::exact_list(&values, ", ")).unwrap_or_default(),
                definition.values_key().map_or("", |key| key.label),
                Group::Values,
            )
        }
    };
    controls = controls.into_iter().map(|control| control.within(Group::Data).coloured(Role::Likelihood)).collect();
    if scenario.unlinked.set_aside.is_some() {
        controls.push(Control::button("restore", "Put the values back", Action::RestoreValues).within(Group::Data));
    }

    // A box that is empty only because the values are too many to show must not erase them.
    let is_blank = text.is_empty();
    let mut paste = Control::new("data", label, Widget::Text { text, multiline: true }, move |text| {
        Ok(if is_blank && text.trim().is_empty() { Action::Edit(Vec::new()) } else { Action::Paste(text.to_owned()) })
    });
    let imported = scenario.unlinked.imported.as_ref();
    let table = imported.and_then(|imported| imported.table.as_ref());
    let widget = Widget::File { preview: table.filter(|table| !table.is_one_column()).map(preview) };
    let mut file = Control::new(FILE, "Choose or drop a file", widget, |text| Ok(Action::Load(text.to_owned())));
    if let Some(imported) = imported {
        (if imported.is_file { &mut file } else { &mut paste }).report = Some(imported.outcome.clone());
    }
    controls.extend([paste.within(group), file.within(Group::Values)]);
    controls.extend(table.into_iter().flat_map(pickers));
    controls
}

/// A summary, or one row's share of it.
fn number(context: &Context, key: &'static Key, row: Option<(usize, &&str)>) -> Control {
    let (scenario, index) = (context.scenario.clone(), row.map_or(0, |row| row.0));
    let (value, pair) = (scenario.element(key, index), scenario.definition.part_of_whole);
    let view = match pair {
        Some([part, whole]) if part == key => Some(Interval::new(0.0, scenario.element(whole, index))),
        _ => (key.rule().travel == Travel::Place).then(|| context.around(value)),
    };
    let (id, label) = match row {
        Some((_, name)) => (format!("{}.{}", key.name, index + 1), format!("{name}: {}", key.label.to_lowercase())),
        None => (key.name.to_owned(), key.label.to_owned()),
    };
    let (before, rule) = (scenario.clone(), key.rule());
    let control = Control::new(&id, &label, Widget::number(rule, value, view), move |text| {
        Ok(Action::Enter(vec![before.with_element(key, index, rule.check("This", read::typed(text, rule.whole)?)?)]))
    });
    // A slider that takes the whole below its part takes the part along.
    control.pushing(move |value| {
        let part = pair
            .filter(|pair| pair[1] == key)
            .map(|[part, _]| scenario.with_element(part, index, scenario.element(part, index).min(value)));
        part.into_iter().chain([scenario.with_element(key, index, value)]).collect()
    })
}

fn add_buttons(scenario: &Scenario, buttons: &[(f64, &str)]) -> Option<Control> {
    let (key, scenario) = (scenario.definition.values_key().filter(|_| !buttons.is_empty())?, scenario.clone());
    let inputs: Vec<String> = buttons.iter().map(|button| write::exact(button.0)).collect();
    let options: Vec<(&str, &str)> =
        inputs.iter().zip(buttons).map(|(input, button)| (input.as_str(), button.1)).collect();
    Some(Control::buttons("add", &options, move |input| {
        let (value, model) = (input.parse().unwrap_or(0.0), &scenario.model);
        Action::Edit(match scenario.values() {
            Some(values) => vec![key.set([&values[..], &[value]].concat())],
            None if !model.has_data() => vec![key.set(vec![value])],
            None => model
                .with_data(&model.data().rows[0].plus(crate::model::SufficientStats::new(1.0, value)).into())
                .edits(),
        })
    }))
}

/// The columns side by side, under headers that the importer knows.
fn as_table(scenario: &Scenario, columns: &[&Key]) -> String {
    let names = scenario.definition.labels.and_then(|key| Some((key.label, scenario.labels(key)?)));
    let lists: Vec<_> = columns.iter().map(|key| scenario.numbers(key).unwrap_or_default()).collect();
    let header = names.iter().map(|names| names.0).chain(columns.iter().map(|key| key.label));
    let cell = |name: &String| match name.contains([',', ';', '"', '#', '\t']) {
        true => format!("\"{}\"", name.replace('"', "\"\"")),
        false => name.clone(),
    };
    let line = |row: usize| {
        let numbers = lists.iter().map(|list| write::exact(list[row]));
        names.iter().map(|names| cell(&names.1[row])).chain(numbers).collect::<Vec<_>>().join(", ")
    };
    [header.collect::<Vec<_>>().join(", ")]
        .into_iter()
        .chain((0..lists[0].len()).map(line))
        .collect::<Vec<_>>()
        .join("\n")
}

fn preview(table: &Import) -> Table {
    let mut rows = table.preview();
    let names = rows.remove(0);
    Table { rows, ..Table::plain("First rows", &names.iter().map(String::as_str).collect::<Vec<_>>()) }
}

fn pickers(table: &Import) -> impl Iterator<Item = Control> {
    table.pickers.iter().map(|picker| {
        let (Pick(choice, chosen), count) = (picker.pick, picker.options.len());
        let blank = picker.blank.map(|blank| (String::new(), blank.to_owned()));
        let named = picker.options.iter().enumerate().map(|(index, name)| (index.to_string(), name.clone()));
        let chosen = chosen.map_or(String::new(), |index| index.to_string());
        let widget = Widget::Choice { options: blank.into_iter().chain(named).collect(), chosen };
        let act = move |input: &str| Ok(Action::Pick(Pick(choice, input.parse().ok().filter(|&index| index < count))));
        Control::new(&format!("pick{choice}"), picker.label, widget, act).within(Group::Values)
    })
}
