//! Data that are typed into the box beside the figure.

use super::action::edit;
use super::importing::{outcome, refusal, replacing};
use super::{Scenario, keys};
use crate::error::Result;
use crate::key::{Edit, Frame, Kind, Value};
use crate::progress::{Progress, finish};
use crate::table::{Reading, Separator, Source, Table};
use crate::text::values;

/// Text in the box for the data: a list of values, or the model's own small table.
pub(super) fn typed(scenario: &Scenario, text: &str) -> Result<Scenario> {
    values::check_size(text.len()).map_err(refusal)?;
    let measure = scenario.text_of(&keys::MEASURE);
    if let Some(key) =
        scenario.definition.frame_key().filter(|_| text.trim().is_empty() && scenario.definition.picks().is_empty())
    {
        return edit(scenario, vec![key.set(Value::Frame(Frame::default()))]);
    }
    let Some((key, &Kind::Observations(observation))) = scenario.definition.values_key().map(|key| (key, &key.kind))
    else {
        let source = Source { name: String::new(), text: text.to_owned(), separator: None, is_workbook: false };
        let mut table = Table::new(vec![source]).ok_or_else(|| refusal("There are no rows of data."))?;
        table.choices.separator = Some(Separator::Comma);
        table.choices.header = scenario.definition.has_frame().then_some(Some(0));
        let reading = finish(Reading::of(table, scenario.definition, None, Progress::default()));
        let (loaded, predictor) = (outcome(&reading)?, scenario.definition.predictor);
        reading.doubts.first().map_or(Ok(()), |doubt| Err(refusal(&doubt.1)))?;
        let edits = loaded.edits.iter().filter(|edit| Some(edit.key) != predictor || edit.value.is_some());
        // What is typed here is meant for the link, whether or not the model uses it yet.
        let public = |edit: &Edit| match &edit.value {
            Some(Value::Frame(frame)) => edit.key.set(Value::Frame(Frame {
                is_private: scenario.columns().is_some_and(|it| it.is_private),
                ..frame.clone()
            })),
            _ => edit.clone(),
        };
        return replacing(scenario, edits.map(public).collect(), &measure, loaded.report.clone());
    };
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
    let (report, measure) =
        (reading.report(), reading.heading.unwrap_or(if is_same_list { measure } else { String::new() }));
    replacing(scenario, vec![key.set(reading.values)], &measure, report)
}
