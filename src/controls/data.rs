//! The controls for the user's own data: summaries, buttons, pasted values and files.

use super::{Context, Control, Group, Widget};
use crate::figure::Role;
use crate::key::{Edit, Key};
use crate::math::Interval;
use crate::model::{Entry, SufficientStats};
use crate::scenario::{Action, Scenario};

use crate::text::rule::Travel;
use crate::text::{read, write};

pub const FILE: &str = "file";
const ADD: &str = "add";
pub const VALUES: &str = "data";
pub const OPEN_SHEET: &str = "sheet.open";

/// A longer list would make every frame slow, and nobody edits one by hand.
const MOST_VALUES_SHOWN: usize = 2000;

pub fn controls(context: &Context) -> Vec<Control> {
    let (scenario, definition) = (context.scenario, context.scenario.definition);
    let fields = || definition.summaries.iter().chain(definition.constants);
    let (mut controls, text, label, group): (Vec<Control>, _, _, _) = match definition.entry {
        Entry::Hypotheses => return Vec::new(),
        Entry::Categories => {
            (vec![super::categories::adding(scenario)], String::new(), "Cells from a spreadsheet", Group::Values)
        }
        Entry::Columns(_) => (
            Vec::new(),
            super::text::as_table(&scenario.columns().unwrap_or_default()),
            "Names on the first line, then the rows",
            Group::Data,
        ),
        Entry::Table(columns) => (Vec::new(), as_table(scenario, columns), "One row for each group", Group::Data),
        Entry::FieldsByRow(rows) => {
            let names = row_labels(scenario, rows);
            let numbers =
                names.iter().enumerate().flat_map(|row| fields().map(move |key| number(context, key, Some(row))));
            (numbers.collect(), String::new(), "Cells from a spreadsheet", Group::Values)
        }
        Entry::Fields => {
            let shown = scenario.values().filter(|values| values.len() <= MOST_VALUES_SHOWN);
            (
                fields().map(|key| number(context, key, None)).chain(add_buttons(scenario, 0, "")).collect(),
                shown.map(|values| write::exact_list(&values, ", ")).unwrap_or_default(),
                definition.values_key().map_or("", |key| key.label),
                Group::Values,
            )
        }
    };
    // On the bare page, adding an observation is the first thing to try, so it stands by the figure.
    let is_featured = |control: &Control| control.id == ADD && scenario.is_welcoming();
    let grouped = |control: Control| if is_featured(&control) { control } else { control.within(Group::Data) };
    controls = controls.into_iter().map(|control| grouped(control).coloured(Role::Likelihood)).collect();
    if scenario.values_set_aside().is_some() {
        controls.push(Control::button("restore", "Put the values back", Action::RestoreValues).within(Group::Data));
    }

    let is_hidden =
        text.is_empty() && (scenario.values().is_some() || scenario.columns().is_some_and(|it| it.cells() > 0));
    let mut values = Control::new(VALUES, label, Widget::Text { text, multiline: true }, move |text| match is_hidden {
        // The box is empty only because the values are too many to show, so typing there must not replace them.
        true if text.trim().is_empty() => Ok(Action::Edit(Vec::new())),
        true => Err("The values are too many to edit here. Paste others over them, or open the data sheet.".into()),
        false => Ok(Action::Type(text.to_owned())),
    });
    let has_table = context.has_draft || scenario.table().is_some();
    let mut sheet = Control::button(
        OPEN_SHEET,
        if has_table { "Open the data sheet" } else { "Type a table" },
        Action::Edit(Vec::new()),
    );
    let report = |report: &str| match context.is_at_risk {
        true => format!("{report} A reload here would lose the data: save them with Share, as one HTML file."),
        false => report.to_owned(),
    };
    if has_table {
        let has_unused_changes = context.has_draft && (scenario.uses_table() || scenario.table().is_none());
        sheet.report = report(if scenario.has_left_table() || has_unused_changes {
            "The sheet is kept, but the data now differ from it."
        } else if scenario.uses_table() {
            scenario.report()
        } else {
            ""
        });
    }
    if !scenario.uses_table() {
        values.report = if has_table { scenario.report().to_owned() } else { report(scenario.report()) };
    }
    controls.push(values.within(group));
    controls.extend((!definition.has_frame()).then(|| file().within(Group::Values)));
    controls.push(sheet.within(if has_table || definition.has_frame() { Group::Data } else { Group::Values }));
    controls
}

pub(super) fn file() -> Control {
    Control::new(FILE, "Choose or drop a file", Widget::File, |_| Ok(Action::Edit(Vec::new())))
}

/// The user's names for the rows, or else the model's `stock` ones.
pub(super) fn row_labels(scenario: &Scenario, stock: &[&str]) -> Vec<String> {
    scenario.row_names().map_or_else(|| stock.iter().map(|&it| it.to_owned()).collect(), |it| it.to_vec())
}

/// A summary, or one row's share of it.
fn number(context: &Context, key: &'static Key, row: Option<(usize, &String)>) -> Control {
    let (scenario, index) = (context.scenario.clone(), row.map_or(0, |row| row.0));
    let (value, pair) = (scenario.element(key, index), scenario.definition.part_of_whole);
    let view = match pair {
        Some([part, whole]) if part == key => Some(Interval::new(0.0, scenario.element(whole, index))),
        _ => (key.rule().travel == Travel::Place).then(|| context.around(value)),
    };
    let label = scenario.definition.label_of(key, &scenario);
    let (id, label) = match row {
        Some((_, name)) => (format!("{}.{}", key.name, index + 1), format!("{name}: {}", label.to_lowercase())),
        None => (key.name.to_owned(), label),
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

/// The edits that add observations to one row of the data.
pub(super) fn adding(scenario: &Scenario, row: usize, new: &[f64]) -> Vec<Edit> {
    let (model, mut data) = (&scenario.model, scenario.model.data());
    match (scenario.definition.values_key(), scenario.values()) {
        (Some(key), Some(values)) => vec![key.set([&values[..], new].concat())],
        (Some(key), None) if !model.has_data() => vec![key.set(new.to_vec())],
        _ => {
            data.rows[row] = new.iter().fold(data.rows[row], |all, &value| all.plus(SufficientStats::new(1.0, value)));
            model.with_data(&data).edits()
        }
    }
}

/// For observations that are each one thing or its opposite. `before` leads the first label.
pub(super) fn add_buttons(scenario: &Scenario, row: usize, before: &str) -> Option<Control> {
    scenario.definition.part_of_whole?;
    let [event, other] =
        [&scenario.words.event, &scenario.words.other].map(|noun| format!("+ {}", write::capitalised(&noun.one)));
    let scenario = scenario.clone();
    let add = move |input: &str| Action::Edit(adding(&scenario, row, &[f64::from(input == "1")]));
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
    let header = names.iter().map(|names| names.0).chain(columns.iter().map(|key| key.label));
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
