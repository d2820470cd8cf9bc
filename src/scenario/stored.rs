//! A document as a tab's storage holds it. Models and keys go by their names in a link.

use super::document::{Agreement, Document, FromTable, Origin, Provenance, Setting, Setup, Subject, Waiting};
use super::{Scenario, all_keys, link};
use crate::key::{Frame, Settings, Value};
use crate::table::{Source, Table};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::rc::Rc;

/// A table's data of more cells than this are read from it again, or they would crowd it out of the storage.
const MOST_CELLS: usize = 100_000;

/// Data that have been replaced are kept only while all the data together take fewer bytes than this.
const MOST_BYTES_WITH_REPLACED: usize = 6_000_000;

const FEWEST_BULKY_CELLS: usize = 100;

/// The texts of tables and the long values, each once. They seldom change, so they are written apart from the rest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bulk {
    sources: Vec<Rc<[Source]>>,
    values: Vec<Value>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredDocument {
    on_show: StoredSetup,
    left: Vec<StoredSetup>,
    table: Option<StoredTable>,
    replaced: Vec<StoredSetup>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredTable {
    /// The place of its text in the bulk.
    sources: usize,
    without_text: Table,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredSetup {
    model: String,
    settings: Vec<(String, StoredSetting)>,
    waiting: Vec<(Subject, StoredSetting)>,
    table: Option<(StoredTable, Agreement)>,
    report: String,
    recency: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredSetting {
    value: StoredValue,
    origin: Origin,
}

#[derive(Clone, Serialize, Deserialize)]
enum StoredValue {
    Here(Value),
    InBulk(usize),
}

fn cells(value: &Value) -> usize {
    match value {
        Value::Numbers(numbers) => numbers.len(),
        Value::Frame(frame) => frame.cells(),
        _ => 0,
    }
}

/// The place of an item in a list, to whose end it is added if need be.
fn place_in<Item: Clone>(list: &mut Vec<Item>, item: &Item, is_same: fn(&Item, &Item) -> bool) -> usize {
    list.iter().position(|other| is_same(other, item)).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    })
}

/// A text may be 20 MB, so texts are the same only where they are shared.
impl PartialEq for Bulk {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values && self.sources.iter().map(Rc::as_ptr).eq(other.sources.iter().map(Rc::as_ptr))
    }
}

impl Bulk {
    fn bytes(&self) -> usize {
        let text: usize = self.sources.iter().flat_map(|sheets| sheets.iter()).map(|sheet| sheet.text.len()).sum();
        text + size_of::<f64>() * self.values.iter().map(cells).sum::<usize>()
    }

    pub fn store_table(&mut self, table: &Table) -> StoredTable {
        let mut without_text = table.clone();
        without_text.sources = Rc::default();
        StoredTable { sources: place_in(&mut self.sources, &table.sources, Rc::ptr_eq), without_text }
    }

    pub fn table(&self, stored: StoredTable) -> Option<Table> {
        let mut table = stored.without_text;
        table.sources = self.sources.get(stored.sources).filter(|sheets| !sheets.is_empty())?.clone();
        Some(table)
    }

    fn store_setting(&mut self, value: &Value, origin: Origin) -> StoredSetting {
        let value = if cells(value) < FEWEST_BULKY_CELLS {
            StoredValue::Here(value.clone())
        } else {
            StoredValue::InBulk(place_in(&mut self.values, value, Value::eq))
        };
        StoredSetting { value, origin }
    }

    fn setting(&self, stored: StoredSetting) -> Option<Setting> {
        let value = match stored.value {
            StoredValue::Here(value) => value,
            StoredValue::InBulk(place) => self.values.get(place)?.clone(),
        };
        Some(Setting { value, origin: stored.origin })
    }

    fn store_setup(&mut self, setup: &Setup) -> StoredSetup {
        let mut table = setup.data.table.as_ref().map(|from| (self.store_table(&from.table), from.agreement));
        let mut settings = Vec::new();
        for (name, mut value) in setup.settings.named_edits() {
            if let Some((_, agreement)) = &mut table
                && let Some(long) = value.as_ref().filter(|value| cells(value) > MOST_CELLS)
                && (*agreement == Agreement::Same || matches!(long, Value::Frame(_)))
            {
                *agreement = Agreement::Unread;
                value = match long {
                    Value::Frame(_) => Frame::parse(Frame::OMITTED).ok().map(Value::Frame),
                    _ => None,
                };
            }
            let origin = setup.origin(&name);
            if let Some(value) = value {
                settings.push((name, self.store_setting(&value, origin)));
            }
        }
        let mut waiting = Vec::new();
        for (subject, setting) in setup.waiting.iter().filter(|(_, setting)| cells(&setting.value) <= MOST_CELLS) {
            waiting.push((subject.clone(), self.store_setting(&setting.value, setting.origin)));
        }
        let Provenance { report, recency, .. } = setup.data.clone();
        StoredSetup { model: setup.model.to_owned(), settings, waiting, table, report, recency }
    }

    fn setup(&self, stored: StoredSetup) -> Option<Setup> {
        let definition = link::model_named(&stored.model).ok()?;
        let keys = all_keys(definition);
        let mut settings = Settings::default();
        let mut shown = BTreeSet::new();
        for (name, setting) in stored.settings {
            let key = keys.iter().find(|key| key.name == name)?;
            let Setting { value, origin } = self.setting(setting)?;
            settings.apply(key.set(value)).ok()?;
            if origin == Origin::Shown {
                shown.insert(key.name);
            }
        }
        let mut waiting = Waiting::new();
        for (subject, setting) in stored.waiting {
            waiting.insert(subject, self.setting(setting)?);
        }
        let table = match stored.table {
            Some((table, agreement)) => Some(FromTable { table: Rc::new(self.table(table)?), agreement }),
            None => None,
        };
        let data = Provenance { table, report: stored.report, recency: stored.recency };
        Some(Setup { model: definition.name, settings, shown, waiting: Rc::new(waiting), data })
    }

    pub fn store(&mut self, document: &Document) -> StoredDocument {
        // The table is first, so that its place in the bulk does not depend on the model on show.
        let table = document.table.as_ref().map(|table| self.store_table(table));
        let on_show = self.store_setup(&document.on_show);
        let left = document.left.values().map(|setup| self.store_setup(setup)).collect();
        let mut replaced = Vec::new();
        for setup in &document.replaced {
            let mut larger = self.clone();
            let stored = larger.store_setup(setup);
            if larger.bytes() < MOST_BYTES_WITH_REPLACED || larger == *self {
                *self = larger;
                replaced.push(stored);
            }
        }
        StoredDocument { on_show, left, table, replaced }
    }

    /// `None` unless all of it can be read.
    pub fn scenario(&self, stored: StoredDocument) -> Option<Scenario> {
        let setups = |stored: Vec<StoredSetup>| -> Option<Vec<Rc<Setup>>> {
            stored.into_iter().map(|setup| self.setup(setup).map(Rc::new)).collect()
        };
        let document = Document {
            on_show: self.setup(stored.on_show)?,
            left: setups(stored.left)?.into_iter().map(|setup| (setup.model, setup)).collect(),
            table: match stored.table {
                Some(table) => Some(Rc::new(self.table(table)?)),
                None => None,
            },
            replaced: setups(stored.replaced)?,
        };
        Scenario::of(document, Vec::new()).ok()
    }
}
