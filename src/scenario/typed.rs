//! Data that are typed into the box beside the figure.

use super::action::edit;
use super::importing::{outcome, refusal, replacing};
use super::{Scenario, keys};
use crate::error::Result;
use crate::key::{Frame, Key, Kind, Value};
use crate::model::{Entry, ModelDefinition};
use crate::parts;
use crate::progress::{Progress, finish};
use crate::table::{Picks, Reading, Reason, Separator, Source, Table};
use crate::text::values;

/// The columns that headers leave open are in the order that the box shows them in.
fn in_order_of_box(reading: &Reading) -> Option<Picks> {
    let definition = reading.definition;
    let Entry::Table(keys) = definition.entry else { return None };
    let outlines = &reading.layout.columns;
    let has_names = outlines.len() == keys.len() + 1 && definition.names_rows();
    if outlines.len() != keys.len() && !has_names {
        return None;
    }
    let mut picks = Picks { names: has_names.then_some(0), ..Picks::default() };
    let mut free: Vec<usize> = (usize::from(has_names)..outlines.len()).collect();
    let mut unnamed = Vec::new();
    for key in keys {
        let role = definition.columns.iter().find(|role| role.headers.contains(&key.label))?;
        match free.iter().position(|&column| reading.samples[column].is_headed(role.headers)) {
            Some(place) => picks.set(role.part, Some(free.remove(place))),
            None => unnamed.push(role.part),
        }
    }
    for (part, column) in unnamed.into_iter().zip(free) {
        picks.set(part, Some(column));
    }
    Some(picks)
}

/// The box has no way to answer a question, so every row in it is data.
fn read_box(definition: &'static ModelDefinition, text: &str) -> Result<Reading> {
    let read = |table: Table| finish(Reading::of(table, definition, None, Progress::default()));
    let source = Source { name: String::new(), text: text.to_owned(), separator: None, is_workbook: false };
    let mut table = Table::new(vec![source]).ok_or_else(|| refusal("There are no rows of data."))?;
    table.choices.separator = Some(Separator::Comma);
    // A model that picks its columns by name needs a header.
    if definition.columns.is_empty() {
        table.choices.header = Some(Some(0));
    }
    let guessed = read(table.clone());
    let margins = guessed.layout.margins.iter().filter(|&(_, &reason)| reason != Reason::Title);
    let doubted = guessed.layout.doubts.iter().map(|(row, _)| row).filter(|&&row| Some(row) != guessed.layout.header);
    table.choices.is_in = margins.map(|(row, _)| row).chain(doubted).map(|&row| (row, true)).collect();
    if let Some(picks) = in_order_of_box(&guessed) {
        table.choices.picks.insert(definition.name.to_owned(), picks);
    }
    Ok(if table == guessed.table { guessed } else { read(table) })
}

fn typed_table(scenario: &Scenario, text: &str) -> Result<Scenario> {
    parts::need_rest()?;
    let definition = scenario.definition;
    if let Some(key) = definition.frame_key()
        && text.trim().is_empty()
        && definition.picks().is_empty()
    {
        return edit(scenario, vec![key.set(Value::Frame(Frame::default()))]);
    }
    let reading = read_box(definition, text)?;
    let loaded = outcome(&reading)?;
    if let Some((_, doubt)) = reading.doubts.first() {
        return Err(refusal(doubt));
    }
    let mut edits = loaded.edits.clone();
    edits.retain(|edit| Some(edit.key) != definition.predictor || edit.value.is_some());
    // What is typed here is meant for the link, whether or not the model uses it yet.
    for edit in &mut edits {
        if let Some(Value::Frame(frame)) = &mut edit.value {
            frame.is_private = scenario.columns().is_some_and(|columns| columns.is_private);
        }
    }
    replacing(scenario, edits, &scenario.text_of(&keys::MEASURE), loaded.report.clone())
}

/// Text in the box for the data: a list of values, or the model's own small table.
pub(super) fn typed(scenario: &Scenario, text: &str) -> Result<Scenario> {
    values::check_size(text.len()).map_err(refusal)?;
    let Some(key @ &Key { kind: Kind::Observations(observation), .. }) = scenario.definition.values_key() else {
        return typed_table(scenario, text);
    };
    let measure = scenario.text_of(&keys::MEASURE);
    if text.trim().is_empty() {
        return edit(scenario, vec![key.unset(), keys::MEASURE.unset()]);
    }
    let reading = values::pasted(text, observation).map_err(refusal)?;
    if reading.values.is_empty() {
        return Err(refusal("There are no values."));
    }
    // A list that is mended or added to keeps its name.
    let is_same_list = scenario
        .values()
        .is_some_and(|old| old.first() == reading.values.first() || old.last() == reading.values.last());
    let report = reading.report();
    let measure = reading.heading.unwrap_or(if is_same_list { measure } else { String::new() });
    replacing(scenario, vec![key.set(reading.values)], &measure, report)
}
