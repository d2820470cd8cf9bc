//! What the first release kept in a tab. Its bytes name no fields, so these types must never change.

use crate::key::{self, Value};
use crate::table;
use serde::Deserialize;
use std::collections::BTreeMap;

/// What such bytes come to now.
pub struct Upgraded {
    pub table: Option<table::Table>,
    pub draft: Option<table::Table>,
    /// Values or columns that a link may have only summed up.
    pub data: Vec<Value>,
}

#[derive(Deserialize)]
struct Kept {
    table: Option<Table>,
    /// Without its text, where that is the table's.
    draft: Option<Table>,
    values: Option<Values>,
    columns: Option<Frame>,
}

/// Of the kinds of value, only the second was ever kept.
#[derive(Deserialize)]
enum Values {
    Unused,
    Numbers(Vec<f64>),
}

#[derive(Deserialize)]
struct Frame {
    columns: Vec<Column>,
    is_private: bool,
}

#[derive(Deserialize)]
struct Column {
    name: String,
    values: Vec<f64>,
    labels: Vec<String>,
}

#[derive(Deserialize)]
struct Table {
    sources: Vec<Source>,
    sheet: usize,
    separator: Option<usize>,
    decimal_comma: Option<bool>,
    header: Option<Option<usize>>,
    cells: BTreeMap<(usize, usize), String>,
    is_in: BTreeMap<usize, bool>,
    filters: Vec<Filter>,
    picks: BTreeMap<String, Picks>,
}

#[derive(Deserialize)]
struct Source {
    name: String,
    text: String,
    separator: Option<char>,
    is_workbook: bool,
}

#[derive(Deserialize)]
struct Filter {
    column: usize,
    relation: usize,
    value: String,
}

#[derive(Deserialize)]
struct Picks {
    columns: [Option<usize>; 4],
    has_failures: bool,
    names: Option<usize>,
    success: Option<String>,
    groups: [Option<String>; 2],
}

const SEPARATORS: [table::Separator; 6] = {
    use table::Separator::{Bar, Comma, None, Semicolon, Spaces, Tab};
    [Comma, Semicolon, Tab, Bar, Spaces, None]
};

const RELATIONS: [table::Relation; 6] = {
    use table::Relation::{Above, AtLeast, AtMost, Below, Is, IsNot};
    [Is, IsNot, Below, AtMost, Above, AtLeast]
};

impl Table {
    /// `shared` is the table whose text it has, if it has none of its own.
    fn upgraded(self, shared: Option<&table::Table>) -> Option<table::Table> {
        let source =
            |Source { name, text, separator, is_workbook }| table::Source { name, text, separator, is_workbook };
        let sources = if self.sources.is_empty() {
            shared?.sources.clone()
        } else {
            self.sources.into_iter().map(source).collect()
        };
        let mut filters = Vec::new();
        for Filter { column, relation, value } in self.filters {
            filters.push(table::Filter { column, relation: *RELATIONS.get(relation)?, value });
        }
        let mut picks = BTreeMap::new();
        for (model, Picks { columns, has_failures, names, success, groups }) in self.picks {
            picks.insert(model, table::Picks { columns, has_failures, names, success, groups });
        }
        let choices = table::Choices {
            sheet: self.sheet,
            separator: self.separator.and_then(|place| SEPARATORS.get(place).copied()),
            decimal_comma: self.decimal_comma,
            header: self.header,
            cells: self.cells,
            is_in: self.is_in,
            filters,
            picks,
        };
        Some(table::Table { sources, choices })
    }
}

impl Column {
    fn upgraded(self) -> key::Column {
        let mut column = key::Column::of_numbers(&self.name, self.values);
        column.labels = self.labels.into();
        column
    }
}

pub fn upgraded(bytes: &[u8]) -> Option<Upgraded> {
    let kept: Kept = postcard::from_bytes(bytes).ok()?;
    let table = kept.table.and_then(|table| table.upgraded(None));
    let draft = kept.draft.and_then(|draft| draft.upgraded(table.as_ref()));
    let mut data = Vec::new();
    if let Some(Values::Numbers(numbers)) = kept.values {
        data.push(numbers.into());
    }
    if let Some(Frame { columns, is_private }) = kept.columns {
        let mut frame = key::Frame::of(columns.into_iter().map(Column::upgraded).collect());
        frame.is_private = is_private;
        data.push(Value::Frame(frame));
    }
    Some(Upgraded { table, draft, data })
}
