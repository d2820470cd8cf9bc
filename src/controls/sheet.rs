//! The controls of the data sheet. They change the choices about a table, and no scenario until it is used.

use super::{Group, Widget};
use crate::key::Column;
use crate::model::{Content, Part};
use crate::table::{Choices, Filter, Grid, Picks, Reading, Relation, Separator, Table};

/// A header further down than this is not offered.
const MOST_ABOVE: usize = 30;

/// Takes the place of the option that was chosen.
type Pick = Box<dyn Fn(&mut Picks, Option<usize>)>;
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
    let named = names.into_iter().enumerate().map(|(place, name)| (place.to_string(), name.chars().take(60).collect()));
    let options = blank.map(|blank| (String::new(), blank.to_owned())).into_iter().chain(named).collect();
    Widget::Choice { options, chosen: chosen.map_or(String::new(), |place| place.to_string()) }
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

fn columns(table: &Table, reading: &Reading) -> Vec<Setting> {
    let (definition, names) = (reading.definition, column_names(reading));
    let picks = table.choices.picks.get(definition.name).filter(|_| *table != reading.table).unwrap_or(&reading.picks);
    let picking = |name: (&str, &str), widget, change: Pick| {
        let picks = picks.clone();
        setting(Group::Columns, name, widget, move |choices, input| {
            let mut picks = picks.clone();
            change(&mut picks, input.parse().ok());
            choices.picks.insert(definition.name.to_owned(), picks);
        })
    };
    let levels_of = |part| picks.column(part).and_then(|column| reading.levels.get(&column)).cloned();
    let place = |levels: &[String], name: &Option<String>| levels.iter().position(|level| Some(level) == name.as_ref());
    let mut settings = Vec::new();
    if table.sources.len() > 1 {
        let widget = among(table.sources.iter().map(|source| source.name.clone()), Some(table.choices.sheet), None);
        settings.push(setting(Group::Columns, ("sheet", "Sheet"), widget, |choices, input| {
            *choices = Choices { sheet: input.parse().unwrap_or(0), ..Choices::default() };
        }));
    }
    for wanted in definition.columns.iter().filter(|wanted| names.len() > 1 || wanted.required) {
        let (part, blank) = (wanted.part, if wanted.required { "Choose…" } else { "None" });
        let widget =
            among(names.clone(), picks.column(part).filter(|_| part != Part::Size || !picks.has_failures), Some(blank));
        settings.push(picking(
            (&format!("part{}", part as usize), wanted.label),
            widget,
            Box::new(move |picks, column| picks.set(part, column)),
        ));
        if part == Part::Size && definition.part_of_whole.is_some() {
            let widget = among(names.clone(), picks.column(part).filter(|_| picks.has_failures), Some("None"));
            let choose = |picks: &mut Picks, column: Option<usize>| {
                picks.set(Part::Size, column);
                picks.has_failures = true;
            };
            settings.push(picking(("failures", "Or failures"), widget, Box::new(choose)));
        }
        let Some(levels) = levels_of(part) else { continue };
        if wanted.content == Content::TwoGroups {
            for (side, label) in ["Group 1", "Group 2"].into_iter().enumerate() {
                let (widget, levels) =
                    (among(levels.clone(), place(&levels, &picks.groups[side]), Some("Choose…")), levels.clone());
                let choose = move |picks: &mut Picks, level: Option<usize>| {
                    let name = level.and_then(|level| levels.get(level).cloned());
                    // Choosing the other side's group swaps the two.
                    if picks.groups[1 - side] == name {
                        picks.groups.swap(0, 1);
                    }
                    picks.groups[side] = name;
                };
                settings.push(picking((&format!("group{side}"), label), widget, Box::new(choose)));
            }
        } else if part == Part::Value && picks.is_binary(definition) {
            let is_plain =
                picks.column(part).and_then(|column| reading.samples.get(column)).is_some_and(Column::is_yes_or_no);
            let widget = among(
                levels.clone(),
                place(&levels, &picks.success),
                Some(if is_plain { "1, yes, true or H" } else { "Choose…" }),
            );
            let choose = move |picks: &mut Picks, level: Option<usize>| {
                picks.success = level.and_then(|it| levels.get(it).cloned())
            };
            settings.push(picking(("success", "Success is"), widget, Box::new(choose)));
        }
    }
    if definition.names_rows() {
        settings.push(picking(
            ("names", "Names"),
            among(names, picks.names, Some("None")),
            Box::new(|picks, column| picks.names = column),
        ));
    }
    settings
}

fn filters(table: &Table, reading: &Reading) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (index, filter) in table.choices.filters.iter().enumerate() {
        let part = |(id, label): (&str, &str), widget, change: fn(&mut Filter, &str)| {
            setting(Group::Filter, (&format!("filter{index}.{id}"), label), widget, move |choices, input| {
                change(&mut choices.filters[index], input)
            })
        };
        let signs = among(Relation::ALL.map(|it| it.1.to_owned()), Some(filter.relation as usize), None);
        let value = match reading.levels.get(&filter.column).filter(|_| !filter.relation.is_ordered()) {
            Some(levels) => {
                let options = levels.iter().map(|level| (level.clone(), level.chars().take(60).collect()));
                Widget::Choice {
                    options: [(String::new(), "Choose…".into())].into_iter().chain(options).collect(),
                    chosen: filter.value.clone(),
                }
            }
            None => Widget::Text { text: filter.value.clone(), multiline: false },
        };
        settings.extend([
            part(
                ("column", "Keep rows where"),
                among(column_names(reading), Some(filter.column), None),
                |filter, input| {
                    (filter.column, filter.value) = (input.parse().unwrap_or(0), String::new());
                },
            ),
            part(("relation", "Relation"), signs, |filter, input| {
                filter.relation =
                    Relation::ALL.get(input.parse().unwrap_or(0)).map_or(Relation::Is, |it: &(_, _, _)| it.0)
            }),
            part(("value", "Value"), value, |filter, input| filter.value = input.to_owned()),
            setting(Group::Filter, (&format!("filter{index}.remove"), ""), button("Remove"), move |choices, _| {
                _ = choices.filters.remove(index)
            }),
        ]);
    }
    let is_group =
        |&column: &usize| !reading.samples[column].is_distinct() && !reading.picks.columns.contains(&Some(column));
    let column = (0..reading.layout.columns.len()).find(is_group).unwrap_or(0);
    let add = move |choices: &mut Choices, _: &str| {
        choices.filters.push(Filter { column, relation: Relation::Is, value: String::new() })
    };
    settings.extend(
        (table.choices.filters.len() < 10).then(|| setting(Group::Filter, ("filter", ""), button("Add a filter"), add)),
    );
    settings
}

fn format(table: &Table, reading: &Reading) -> Vec<Setting> {
    let (choices, grid) = (&table.choices, Grid { sheet: &reading.sheet, choices: &table.choices });
    let lines = (0..grid.height().min(MOST_ABOVE)).map(|row| format!("Line {}", grid.line(row)));
    let separators = among(
        Separator::ALL.map(|it| it.2.to_owned()),
        Some(choices.separator.unwrap_or(reading.separator) as usize),
        None,
    );
    let marks = among(
        ["Point: 1,234.5".into(), "Comma: 1.234,5".into()],
        choices.decimal_comma.map(usize::from),
        Some("Automatic"),
    );
    let separator = setting(Group::Format, ("separator", "Separator"), separators, |choices, input| {
        // Other columns come of it, so what was said of the present ones no longer holds.
        let separator = Separator::ALL.get(input.parse().unwrap_or(0)).map(|it: &(_, _, _)| it.0);
        *choices =
            Choices { sheet: choices.sheet, separator, decimal_comma: choices.decimal_comma, ..Choices::default() };
    });
    let others = [
        setting(Group::Format, ("decimal", "Decimal mark"), marks, |choices, input| {
            choices.decimal_comma = input.parse().ok().map(|mark: u8| mark == 1)
        }),
        setting(
            Group::Format,
            ("header", "Header"),
            among(lines, choices.header.unwrap_or(reading.layout.header), Some("None")),
            |choices, input| {
                choices.header = Some(input.parse().ok().filter(|&row| row < MOST_ABOVE));
            },
        ),
    ];
    (!table.source().is_workbook).then_some(separator).into_iter().chain(others).collect()
}
