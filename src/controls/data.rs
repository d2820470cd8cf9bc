//! The controls for the user's own data: summaries, buttons, pasted values and files.

use super::{Context, Control, Group, Widget, categories, columns};
use crate::figure::{Glyph, Role};
use crate::key::Key;
use crate::math::Interval;
use crate::model::Entry;
use crate::scenario::{Action, Scenario, keys};

use crate::text::rule::Travel;
use crate::text::{read, write};

pub const FILE: &str = "file";
pub const ADD: &str = "add";
const TOSS: &str = "toss";
/// The start of the input that turns one observation over.
const TURN: &str = "turn ";
pub const VALUES: &str = "data";
pub const OPEN_SHEET: &str = "sheet.open";

/// A longer list would make every frame slow, and nobody edits one by hand.
const MOST_VALUES_SHOWN: usize = 2000;

pub fn controls(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let definition = scenario.definition;
    let Some(values) = values_box(context) else { return Vec::new() };
    let mut controls = Vec::new();
    for control in summary_controls(context) {
        // On the bare page, adding an observation is the first thing to try, so it stands by the figure.
        let is_featured = (control.id == ADD || control.id.starts_with(TOSS)) && scenario.is_welcoming();
        let control = if is_featured { control } else { control.within(Group::Data) };
        controls.push(control.coloured(Role::Likelihood));
    }
    if scenario.values_set_aside().is_some() {
        controls.push(Control::button("restore", "Put the values back", Action::RestoreValues).within(Group::Data));
    }
    controls.push(values);
    if definition.frame_key().is_none() {
        controls.push(file().within(Group::Values));
    }
    controls.push(sheet_button(context));
    controls
}

/// The fields for the summaries of the data, and the buttons that add an observation.
fn summary_controls(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let definition = scenario.definition;
    let fields = || definition.summaries.iter().chain(definition.constants);
    match definition.entry {
        Entry::Hypotheses | Entry::Columns(_) | Entry::Table(_) => Vec::new(),
        Entry::Categories => vec![categories::adding(scenario)],
        Entry::FieldsByRow(rows) => {
            let names = row_labels(scenario, rows);
            names.iter().enumerate().flat_map(|row| fields().map(move |key| number(context, key, Some(row)))).collect()
        }
        Entry::Fields => fields()
            .map(|key| number(context, key, None))
            .chain(add_buttons(scenario, 0, ""))
            .chain(toss(scenario))
            .chain(definition.part_of_whole.and_then(|_| unwrapping(scenario, write::given_percent)))
            .collect(),
    }
}

/// The box in which data are typed or pasted. Named hypotheses have none.
fn values_box(context: &Context) -> Option<Control> {
    let scenario = context.scenario;
    let mut control = match scenario.definition.entry {
        Entry::Hypotheses => return None,
        Entry::Categories | Entry::FieldsByRow(_) => {
            text_box(scenario, "Cells from a spreadsheet", String::new()).within(Group::Values)
        }
        Entry::Columns(_) => {
            let table = columns::as_table(&scenario.columns().unwrap_or_default());
            text_box(scenario, "Names on the first line, then the rows", table).within(Group::Data)
        }
        Entry::Table(columns) => {
            text_box(scenario, "One row for each group", as_table(scenario, columns)).within(Group::Data)
        }
        Entry::Fields => {
            let shown = scenario.values().filter(|values| values.len() <= MOST_VALUES_SHOWN);
            let list = shown.map(|values| write::exact_list(&values, ", ")).unwrap_or_default();
            let label = scenario.definition.values_key().map_or("", |key| key.label);
            text_box(scenario, label, list).within(Group::Values)
        }
    };
    if !scenario.uses_table() {
        let report = scenario.report();
        control.report = if has_table(context) { report.to_owned() } else { with_warning(context, report) };
    }
    Some(control)
}

fn text_box(scenario: &Scenario, label: &str, text: String) -> Control {
    let is_hidden =
        text.is_empty() && (scenario.values().is_some() || scenario.columns().is_some_and(|frame| frame.cells() > 0));
    Control::new(VALUES, label, Widget::Text { text, multiline: true }, move |text| {
        if !is_hidden {
            Ok(Action::Type(text.to_owned()))
        } else if text.trim().is_empty() {
            // The box is empty only because the values are too many to show, so typing there must not replace them.
            Ok(Action::Edit(Vec::new()))
        } else {
            Err("The values are too many to edit here. Paste others over them, or open the data sheet.".into())
        }
    })
}

fn sheet_button(context: &Context) -> Control {
    let scenario = context.scenario;
    let button = |label| Control::button(OPEN_SHEET, label, Action::Edit(Vec::new()));
    if !has_table(context) {
        return button("Type a table").within(if scenario.columns().is_some() { Group::Data } else { Group::Values });
    }
    let has_unused_changes = context.has_draft && (scenario.uses_table() || scenario.table().is_none());
    let report = if scenario.has_left_table() || has_unused_changes {
        "The sheet is kept, but the data now differ from it."
    } else if scenario.uses_table() {
        scenario.report()
    } else {
        ""
    };
    let mut control = button("Open the data sheet").within(Group::Data);
    control.report = with_warning(context, report);
    control
}

fn has_table(context: &Context) -> bool {
    context.has_draft || context.scenario.table().is_some()
}

fn with_warning(context: &Context, report: &str) -> String {
    if context.is_at_risk {
        format!("{report} A reload here would lose the data: save them with Share, as one HTML file.")
    } else {
        report.to_owned()
    }
}

pub(super) fn file() -> Control {
    Control::new(FILE, "Choose or drop a file", Widget::File, |_| Ok(Action::Edit(Vec::new())))
}

/// The user's names for the rows, or else the model's `stock` ones.
pub(super) fn row_labels(scenario: &Scenario, stock: &[&str]) -> Vec<String> {
    scenario.row_names().map_or_else(|| stock.iter().map(|&name| name.to_owned()).collect(), |names| names.to_vec())
}

/// A summary, or one row's share of it. A row is its index and its name.
fn number(context: &Context, key: &'static Key, row: Option<(usize, &String)>) -> Control {
    let scenario = context.scenario.clone();
    let index = row.map_or(0, |(index, _)| index);
    let value = scenario.element(key, index);
    let rule = key.rule();
    let part_of_whole = scenario.definition.part_of_whole;
    let view = match part_of_whole {
        Some([part, whole]) if part == key => Some(Interval::new(0.0, scenario.element(whole, index))),
        _ if rule.travel == Travel::Place => Some(context.around(value)),
        _ => None,
    };
    let mut id = key.name.to_owned();
    let mut label = scenario.definition.label_of(key, &scenario);
    if let Some((_, name)) = row {
        id = format!("{id}.{}", index + 1);
        label = format!("{name}: {}", label.to_lowercase());
    }
    let before = scenario.clone();
    let control = Control::new(&id, &label, Widget::number(rule, value, view), move |text| {
        let value = rule.check("This", read::typed(text, rule.whole)?)?;
        Ok(Action::Enter(vec![before.with_element(key, index, value)]))
    });
    // A slider that takes the whole below its part takes the part along.
    control.pushing(move |value| {
        let mut edits = Vec::new();
        if let Some([part, whole]) = part_of_whole
            && whole == key
        {
            edits.push(scenario.with_element(part, index, scenario.element(part, index).min(value)));
        }
        edits.push(scenario.with_element(key, index, value));
        edits
    })
}

/// The input of the buttons that add observations, which turns over the one at `index`.
pub fn turning_over(index: usize) -> String {
    format!("{TURN}{index}")
}

/// A button for observations that come by chance.
pub(super) fn chance_buttons(glyph: Glyph, noun: &str) -> Control {
    let label = match glyph {
        Glyph::Coin => "Toss".into(),
        Glyph::Sweet => "Draw a sweet".into(),
        Glyph::Person | Glyph::Disc => format!("Random {noun}"),
    };
    Control::buttons(TOSS, &[("1", &label), ("10", "Ten more")], |count| {
        Action::Observe(if count == "10" { 10 } else { 1 })
    })
}

/// A switch that tells the value which those came from, once there is one.
pub(super) fn unwrapping(scenario: &Scenario, in_words: impl Fn(f64) -> String) -> Option<Control> {
    let truth = scenario.optional(keys::TRUTH[0])?;
    let mut switch = Control::of(&keys::UNWRAP, scenario);
    switch.id = format!("{TOSS}.{}", keys::UNWRAP.name);
    if scenario.is_on(&keys::UNWRAP) {
        switch.report = format!("It is {}.", in_words(truth));
    }
    Some(switch)
}

pub(super) fn toss(scenario: &Scenario) -> Option<Control> {
    scenario.definition.part_of_whole?;
    let noun = &scenario.words.observation.one;
    Some(chance_buttons(Glyph::of_noun(noun), noun))
}

/// For observations that are each one thing or its opposite. `before` leads the first label.
pub(super) fn add_buttons(scenario: &Scenario, row: usize, before: &str) -> Option<Control> {
    scenario.definition.part_of_whole?;
    let [event, other] =
        [&scenario.words.event, &scenario.words.other].map(|noun| format!("+ {}", write::capitalised(&noun.one)));
    let scenario = scenario.clone();
    let add = move |input: &str| match input.strip_prefix(TURN).and_then(|index| index.parse().ok()) {
        Some(index) => Action::Edit(scenario.turning_over(index)),
        None => Action::Edit(scenario.adding(row, &[f64::from(input == "1")])),
    };
    Some(Control::buttons(ADD, &[("1", &format!("{before}{event}")), ("0", &other)], add))
}

/// In quotes where it could be taken for a separator or a comment.
pub(super) fn cell(text: &str) -> String {
    if text.contains([',', ';', '"', '#', '\t']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}

/// The columns side by side, under headers that the importer knows.
pub(super) fn as_table(scenario: &Scenario, columns: &[&Key]) -> String {
    let names = scenario.definition.labels.and_then(|key| Some((key.label, scenario.labels(key)?)));
    let lists: Vec<_> = columns.iter().map(|key| scenario.numbers(key).unwrap_or_default()).collect();
    let mut header: Vec<&str> = names.iter().map(|&(heading, _)| heading).collect();
    header.extend(columns.iter().map(|key| key.label));
    let mut lines = vec![header.join(", ")];
    for row in 0..lists[0].len() {
        let mut cells: Vec<String> = names.iter().map(|(_, names)| cell(&names[row])).collect();
        cells.extend(lists.iter().map(|list| write::exact(list[row])));
        lines.push(cells.join(", "));
    }
    lines.join("\n")
}
