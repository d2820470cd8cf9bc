//! The controls of the data sheet. They change the choices about a table, and no scenario until it is used.

use super::{Group, Widget};
use crate::key::Column;
use crate::model::{Content, Part};
use crate::table::{Choices, Filter, Grid, Picks, Reading, Relation, Separator, Table};

/// A header further down than this is not offered.
const MOST_ABOVE: usize = 30;
const MOST_FILTERS: usize = 10;
/// A longer name is cut short in a menu.
const MOST_CHARACTERS: usize = 60;

type Set = Box<dyn Fn(&mut Choices, &str)>;

pub struct Setting {
    pub id: String,
    pub label: String,
    pub group: Group,
    pub widget: Widget,
    pub set: Set,
}

fn setting(
    group: Group,
    (id, label): (&str, &str),
    widget: Widget,
    set: impl Fn(&mut Choices, &str) + 'static,
) -> Setting {
    Setting { id: format!("sheet.{id}"), label: label.to_owned(), group, widget, set: Box::new(set) }
}

/// A choice among `names`, whose inputs are their places. `blank` is what it says for none of them, if that is allowed.
fn among(names: impl IntoIterator<Item = String>, chosen: Option<usize>, blank: Option<&str>) -> Widget {
    let named = names.into_iter().enumerate().map(|(place, name)| (place.to_string(), shortened(&name)));
    let options = blank.map(|blank| (String::new(), blank.to_owned())).into_iter().chain(named).collect();
    Widget::Choice { options, chosen: chosen.map_or(String::new(), |place| place.to_string()) }
}

fn shortened(name: &str) -> String {
    name.chars().take(MOST_CHARACTERS).collect()
}

fn button(label: &str) -> Widget {
    Widget::Buttons { options: vec![(String::new(), label.to_owned())], chosen: None }
}

/// `table` may be ahead of `reading`, while a long one is read again.
pub fn settings(table: &Table, reading: &Reading) -> Vec<Setting> {
    [columns(table, reading), filters(table, reading), format(table, reading)].into_iter().flatten().collect()
}

fn column_names(reading: &Reading) -> Vec<String> {
    reading.layout.columns.iter().map(|column| column.name.clone()).collect()
}

/// Makes the settings that say which column is what.
struct Picker<'a> {
    reading: &'a Reading,
    picks: &'a Picks,
}

impl Picker<'_> {
    /// `change` is given the place of the option that was chosen.
    fn setting(
        &self,
        name: (&str, &str),
        widget: Widget,
        change: impl Fn(&mut Picks, Option<usize>) + 'static,
    ) -> Setting {
        let picks = self.picks.clone();
        let model = self.reading.definition.name;
        setting(Group::Columns, name, widget, move |choices, input| {
            let mut picks = picks.clone();
            change(&mut picks, input.parse().ok());
            choices.picks.insert(model.to_owned(), picks);
        })
    }

    fn column(&self, part: Part, label: &str, blank: &str) -> Setting {
        let chosen = if part == Part::Size && self.picks.has_failures { None } else { self.picks.column(part) };
        let widget = among(column_names(self.reading), chosen, Some(blank));
        self.setting((&format!("part{}", part as usize), label), widget, move |picks, column| picks.set(part, column))
    }

    /// A column of failures can stand in for the column of trials.
    fn failures(&self) -> Setting {
        let chosen = if self.picks.has_failures { self.picks.column(Part::Size) } else { None };
        let widget = among(column_names(self.reading), chosen, Some("None"));
        self.setting(("failures", "Or failures"), widget, |picks, column| {
            picks.set(Part::Size, column);
            picks.has_failures = true;
        })
    }

    /// The level that is one of two groups. Choosing the other side's group swaps the two.
    fn group(&self, side: usize, label: &str, levels: Vec<String>) -> Setting {
        let widget = among(levels.clone(), place_of(&self.picks.groups[side], &levels), Some("Choose…"));
        self.setting((&format!("group{side}"), label), widget, move |picks, level| {
            let name = level.and_then(|level| levels.get(level).cloned());
            if picks.groups[1 - side] == name {
                picks.groups.swap(0, 1);
            }
            picks.groups[side] = name;
        })
    }

    fn success(&self, levels: Vec<String>) -> Setting {
        let sample = self.picks.column(Part::Value).and_then(|column| self.reading.samples.get(column));
        let blank = if sample.is_some_and(Column::is_yes_or_no) { "1, yes, true or H" } else { "Choose…" };
        let widget = among(levels.clone(), place_of(&self.picks.success, &levels), Some(blank));
        self.setting(("success", "Success is"), widget, move |picks, level| {
            picks.success = level.and_then(|level| levels.get(level).cloned());
        })
    }

    fn row_names(&self) -> Setting {
        let widget = among(column_names(self.reading), self.picks.names, Some("None"));
        self.setting(("names", "Names"), widget, |picks, column| picks.names = column)
    }
}

fn place_of(name: &Option<String>, levels: &[String]) -> Option<usize> {
    levels.iter().position(|level| Some(level) == name.as_ref())
}

fn sheet_choice(table: &Table) -> Setting {
    let widget = among(table.sources.iter().map(|source| source.name.clone()), Some(table.choices.sheet), None);
    setting(Group::Columns, ("sheet", "Sheet"), widget, |choices, input| {
        *choices = Choices { sheet: input.parse().unwrap_or(0), ..Choices::default() };
    })
}

fn columns(table: &Table, reading: &Reading) -> Vec<Setting> {
    let definition = reading.definition;
    let picks = match table.choices.picks.get(definition.name) {
        Some(newer) if *table != reading.table => newer,
        _ => &reading.picks,
    };
    let picker = Picker { reading, picks };
    let mut settings = Vec::new();
    if table.sources.len() > 1 {
        settings.push(sheet_choice(table));
    }
    for wanted in definition.columns.iter().filter(|wanted| reading.layout.columns.len() > 1 || wanted.required) {
        let part = wanted.part;
        settings.push(picker.column(part, wanted.label, if wanted.required { "Choose…" } else { "None" }));
        if part == Part::Size && definition.part_of_whole.is_some() {
            settings.push(picker.failures());
        }
        let Some(levels) = picks.column(part).and_then(|column| reading.levels.get(&column)) else { continue };
        if wanted.content == Content::TwoGroups {
            settings.push(picker.group(0, "Group 1", levels.clone()));
            settings.push(picker.group(1, "Group 2", levels.clone()));
        } else if part == Part::Value && picks.is_binary(definition) {
            settings.push(picker.success(levels.clone()));
        }
    }
    if definition.names_rows() {
        settings.push(picker.row_names());
    }
    settings
}

fn filters(table: &Table, reading: &Reading) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (index, filter) in table.choices.filters.iter().enumerate() {
        settings.extend(filter_row(reading, index, filter));
    }
    if table.choices.filters.len() < MOST_FILTERS {
        settings.push(add_filter(reading));
    }
    settings
}

fn filter_row(reading: &Reading, index: usize, filter: &Filter) -> [Setting; 4] {
    let part = |(id, label): (&str, &str), widget, change: fn(&mut Filter, &str)| {
        setting(Group::Filter, (&format!("filter{index}.{id}"), label), widget, move |choices, input| {
            change(&mut choices.filters[index], input)
        })
    };
    let columns = among(column_names(reading), Some(filter.column), None);
    let signs = among(Relation::ALL.map(|(_, sign, _)| sign.to_owned()), Some(filter.relation as usize), None);
    [
        part(("column", "Keep rows where"), columns, |filter, input| {
            filter.column = input.parse().unwrap_or(0);
            filter.value = String::new();
        }),
        part(("relation", "Relation"), signs, |filter, input| {
            let place: usize = input.parse().unwrap_or(0);
            filter.relation = Relation::ALL.get(place).map_or(Relation::Is, |&(relation, ..)| relation);
        }),
        part(("value", "Value"), filter_value(reading, filter), |filter, input| filter.value = input.to_owned()),
        setting(Group::Filter, (&format!("filter{index}.remove"), ""), button("Remove"), move |choices, _| {
            choices.filters.remove(index);
        }),
    ]
}

/// A menu of the column's levels where that will do, or else a field.
fn filter_value(reading: &Reading, filter: &Filter) -> Widget {
    match reading.levels.get(&filter.column) {
        Some(levels) if !filter.relation.is_ordered() => {
            let mut options = vec![(String::new(), "Choose…".to_owned())];
            options.extend(levels.iter().map(|level| (level.clone(), shortened(level))));
            Widget::Choice { options, chosen: filter.value.clone() }
        }
        _ => Widget::Text { text: filter.value.clone(), multiline: false },
    }
}

/// A new filter starts on the first column of groups that is not in use.
fn add_filter(reading: &Reading) -> Setting {
    let is_free_group =
        |&column: &usize| !reading.samples[column].is_distinct() && !reading.picks.columns.contains(&Some(column));
    let column = (0..reading.layout.columns.len()).find(is_free_group).unwrap_or(0);
    setting(Group::Filter, ("filter", ""), button("Add a filter"), move |choices, _| {
        choices.filters.push(Filter { column, relation: Relation::Is, value: String::new() });
    })
}

fn format(table: &Table, reading: &Reading) -> Vec<Setting> {
    let mut settings = Vec::new();
    if !table.source().is_workbook {
        settings.push(separator(&table.choices, reading));
    }
    settings.push(decimal_mark(&table.choices));
    settings.push(header(&table.choices, reading));
    settings
}

fn separator(choices: &Choices, reading: &Reading) -> Setting {
    let chosen = choices.separator.unwrap_or(reading.separator);
    let widget = among(Separator::ALL.map(|(.., name)| name.to_owned()), Some(chosen as usize), None);
    setting(Group::Format, ("separator", "Separator"), widget, |choices, input| {
        let place: usize = input.parse().unwrap_or(0);
        let separator = Separator::ALL.get(place).map(|&(separator, ..)| separator);
        // Another separator makes other columns, so what was said of the present ones no longer holds.
        *choices =
            Choices { sheet: choices.sheet, separator, decimal_comma: choices.decimal_comma, ..Choices::default() };
    })
}

fn decimal_mark(choices: &Choices) -> Setting {
    let marks = ["Point: 1,234.5".into(), "Comma: 1.234,5".into()];
    let widget = among(marks, choices.decimal_comma.map(usize::from), Some("Automatic"));
    setting(Group::Format, ("decimal", "Decimal mark"), widget, |choices, input| {
        choices.decimal_comma = input.parse().ok().map(|mark: u8| mark == 1);
    })
}

fn header(choices: &Choices, reading: &Reading) -> Setting {
    let grid = Grid { sheet: &reading.sheet, choices };
    let lines = (0..grid.height().min(MOST_ABOVE)).map(|row| format!("Line {}", grid.line(row)));
    let widget = among(lines, choices.header.unwrap_or(reading.layout.header), Some("None"));
    setting(Group::Format, ("header", "Header"), widget, |choices, input| {
        choices.header = Some(input.parse().ok().filter(|&row| row < MOST_ABOVE));
    })
}
