//! Adding data in Present, as a class calls them out.

use super::data::{add_buttons, as_table, row_labels, toss};
use super::{Context, Control, Group, Widget, categories, hypotheses};
use crate::figure::Role;
use crate::key::Key;
use crate::model::Entry;
use crate::scenario::{Action, Scenario};
use crate::text::values::{self, Observation};

pub fn controls(context: &Context) -> Vec<Control> {
    if !context.is_presenting || context.scenario.is_simulated() {
        return Vec::new();
    }
    let mut controls = Vec::new();
    for (index, mut control) in for_entry(context.scenario).into_iter().enumerate() {
        control.id = format!("call{index}");
        controls.push(control.within(Group::Calls).coloured(Role::Likelihood));
    }
    controls
}

fn for_entry(scenario: &Scenario) -> Vec<Control> {
    let emptied = scenario.model.with_data(&scenario.model.data().emptied());
    let clear = Control::button("clear", "Clear the data", Action::Edit(emptied.edits()));
    match scenario.definition.entry {
        // Nothing would show that an observation had been added.
        Entry::Columns(_) => Vec::new(),
        Entry::Table(_) if scenario.is_withholding("prior") => Vec::new(),
        _ if scenario.is_withholding("prior") => vec![clear],
        Entry::Categories => vec![categories::adding(scenario), clear],
        Entry::Hypotheses => scenario.model.hypotheses().iter().map(hypotheses::observing).chain([clear]).collect(),
        Entry::Fields if scenario.definition.part_of_whole.is_none() => vec![add_value(scenario.clone()), clear],
        Entry::Fields => add_buttons(scenario, 0, "").into_iter().chain(toss(scenario)).chain([clear]).collect(),
        Entry::FieldsByRow(rows) => {
            let names = row_labels(scenario, rows);
            let buttons = |(row, name)| add_buttons(scenario, row, &format!("{name}: "));
            names.iter().enumerate().filter_map(buttons).chain([clear]).collect()
        }
        Entry::Table(columns) => vec![add_row(scenario, columns)],
    }
}

fn add_value(scenario: Scenario) -> Control {
    let definition = scenario.definition;
    let observation = Observation::Number(definition.values_key().unwrap_or(definition.summaries[0]).rule());
    Control::new("add", "Add a value", Widget::Entry { example: String::new() }, move |text| {
        let reading = values::pasted(text, observation)?;
        if reading.values.is_empty() {
            return Err("Type a number first.".into());
        }
        Ok(Action::Edit(scenario.adding(0, &reading.values)))
    })
}

fn add_row(scenario: &Scenario, columns: &[&Key]) -> Control {
    let table = as_table(scenario, columns);
    let header = table.lines().next();
    let widget = Widget::Entry { example: header.unwrap_or("").to_owned() };
    let width = header.map_or(0, |header| header.split(',').count());
    Control::new("add", "Add a row", widget, move |text| {
        if text.split(',').filter(|cell| !cell.trim().is_empty()).count() != width {
            return Err(format!("Give {width} cells, separated by commas."));
        }
        Ok(Action::Call(format!("{table}\n{text}")))
    })
}
