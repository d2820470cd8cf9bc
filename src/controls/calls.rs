//! Adding data in Present, as a class calls them out.

use super::data::{add_buttons, adding, as_table, row_labels};
use super::{Context, Control, Group, Widget};
use crate::figure::Role;
use crate::model::Entry;
use crate::scenario::Action;
use crate::text::values::{self, Observation};

pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, definition) = (context.scenario.clone(), context.scenario.definition);
    if !context.is_presenting || scenario.is_simulated() {
        return Vec::new();
    }
    let clear = Control::button(
        "clear",
        "Clear the data",
        Action::Edit(scenario.model.with_data(&scenario.model.data().emptied()).edits()),
    );
    let controls: Vec<Control> = match definition.entry {
        // Nothing would show that an observation had been added.
        Entry::Columns(_) => Vec::new(),
        Entry::Table(_) if scenario.is_withholding("prior") => Vec::new(),
        _ if scenario.is_withholding("prior") => vec![clear],
        Entry::Categories => vec![super::categories::adding(&scenario), clear],
        Entry::Hypotheses => {
            scenario.model.as_hypotheses().map(super::hypotheses::observing).into_iter().chain([clear]).collect()
        }
        Entry::Fields if definition.part_of_whole.is_none() => {
            let observation = Observation::Number(definition.values_key().unwrap_or(definition.summaries[0]).rule());
            let add = move |text: &str| {
                let reading = values::pasted(text, observation)?;
                if reading.values.is_empty() {
                    Err("Type a number first.".into())
                } else {
                    Ok(Action::Edit(adding(&scenario, 0, &reading.values)))
                }
            };
            vec![Control::new("add", "Add a value", Widget::Entry { example: String::new() }, add), clear]
        }
        Entry::Fields => add_buttons(&scenario, 0, "").into_iter().chain([clear]).collect(),
        Entry::FieldsByRow(rows) => {
            let names = row_labels(&scenario, rows);
            let one = |(row, name)| add_buttons(&scenario, row, &format!("{name}: "));
            names.iter().enumerate().filter_map(one).chain([clear]).collect()
        }
        Entry::Table(columns) => {
            let table = as_table(&scenario, columns);
            let widget = Widget::Entry { example: table.lines().next().unwrap_or("").to_owned() };
            let width = table.lines().next().map_or(0, |header| header.split(',').count());
            let add = move |text: &str| match text.split(',').filter(|cell| !cell.trim().is_empty()).count() == width {
                true => Ok(Action::Call(format!("{table}\n{text}"))),
                false => Err(format!("Give {width} cells, separated by commas.")),
            };
            vec![Control::new("add", "Add a row", widget, add)]
        }
    };
    let numbered = |(index, mut control): (usize, Control)| {
        control.id = format!("call{index}");
        control.within(Group::Calls).coloured(Role::Likelihood)
    };
    controls.into_iter().enumerate().map(numbered).collect()
}
