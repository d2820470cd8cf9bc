//! A model of the user's own, written as text.

use super::*;
use crate::key::{Frame, Kind, Settings, Value};
use crate::language::{self, books};
use crate::model::text::{self, AT, FUTURE, PARAMETER, PREDICTED, ROW, Source, Wording};

pub static CODE: Key = Key::new(
    "code",
    "Your model, one statement on each line",
    Kind::Lines(10_000),
    "y ~ normal(mu, sigma)\nmu ~ normal(170, 20)\nsigma ~ exponential(0.1)",
);
pub static COLUMNS: Key = Key::new("column", "Data", Kind::Frame, "y=171,164,180,158,175,169,183,166");
pub(super) const ROWS: &[NounSlot] =
    &[NounSlot::new(&Key::new("observation", "A row is called", Kind::Text, ""), "row", None)];

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "custom",
    label: "Write your own",
    topic: "Something else",
    parameter: Some(&PARAMETER),
    constants: &[&CODE, &COLUMNS],
    nouns: ROWS,
    entry: Entry::Columns(&[]),
    future: &[&FUTURE, &PREDICTED, &ROW, &AT],
    build,
    ..ModelDefinition::BARE
};

fn build(settings: &Settings) -> Result<ModelRef> {
    crate::parts::need_rest()?;
    // The default data belong to the default text.
    let frame =
        if settings.has(&CODE) && !settings.has(&COLUMNS) { Frame::default() } else { settings.frame(&COLUMNS) };
    let settled = vec![COLUMNS.set(Value::Frame(frame.clone()))];
    let wording = Wording { settled: settled.clone(), ..Wording::default() };
    let model = text::check_present(&frame).and_then(|()| of_code(settings, frame, wording));
    model.map_or_else(|error| text::unready(error, settled), |model| Ok(Rc::new(model)))
}

/// The user's text, or its translation where it is in a book's form.
fn of_code(settings: &Settings, frame: Frame, mut wording: Wording) -> Result<Text> {
    let code = settings.text_of(&CODE);
    let source = Source { key: &CODE, start: 0 };
    let Some(translated) = books::translate(&code, &frame) else {
        return Text::new(&code, frame, source, settings, wording);
    };
    if let Some(fault) = language::faults(&code, &frame).into_iter().next() {
        return Err(CODE.error(language::located(&code, fault)));
    }
    let text = translated.map(|translation| translation.text).unwrap_or_default();
    wording.translated_from = code;
    Text::new(&text, frame, source, settings, wording)
}

/// The edits that make some statements, as a text of the user's own, predict what their model did.
pub(in crate::model) fn predicting_as(statements: &Statements, focus: usize) -> Vec<Edit> {
    let source = Source { key: &CODE, start: 0 };
    let frame = statements.frame.clone();
    let Ok(text) = Text::new(&statements.text, frame, source, &Settings::default(), Wording::default()) else {
        return Vec::new();
    };
    let for_group = text.predicting_for(text.place(&statements.names[focus]));
    text.predicting_as(statements).into_iter().chain(for_group).collect()
}
