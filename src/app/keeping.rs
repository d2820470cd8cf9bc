//! What the tab must keep through a reload, since the address cannot: the table, and long lists of values.

use super::Lens;
use super::sheet::draft::Draft;
use crate::key::{Frame, Value};
use crate::scenario::Scenario;
use crate::table::Table;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Any link has room for this many values, so one with only their summaries was meant to be so.
const FEWEST_UNLINKED: usize = 100;

/// More would crowd the table itself out of the tab's storage.
const MOST_CELLS: usize = 100_000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Kept {
    table: Option<Rc<Table>>,
    /// Without its text, where that is the table's.
    draft: Option<Table>,
    /// The latest that came from no table, and are too many for a link.
    values: Option<Value>,
    /// The latest that differ from the table's, as after a dragged point. A link has only those that the model uses.
    columns: Option<Frame>,
}

#[derive(Default)]
pub struct Keeping {
    /// Whether the shell has somewhere to keep them.
    pub can_keep: bool,
    last: Kept,
    /// The values of a saved page.
    recalled: Option<Value>,
}

fn unlinked_values(scenario: &Scenario) -> Option<Value> {
    scenario.values().filter(|_| !scenario.uses_table() && !scenario.link_holds_values()).map(Value::Numbers)
}

impl Lens {
    pub fn set_can_keep(&mut self, can_keep: bool) {
        self.keeping.can_keep = can_keep;
    }

    pub(super) fn is_at_risk(&self) -> bool {
        !self.keeping.can_keep && self.keeping.last != Kept::default()
    }

    /// The bytes to keep, if they have changed. They are empty where there is nothing.
    pub fn to_keep(&mut self) -> Option<Vec<u8>> {
        let (present, last) = (&self.history.present, &mut self.keeping.last);
        let values = unlinked_values(present).or(last.values.clone().filter(|_| !present.uses_table()));
        let columns = present.columns().filter(|it| it.is_private && it.cells() <= MOST_CELLS && !present.uses_table());
        let columns = columns
            .or_else(|| last.columns.clone().filter(|_| present.table() == last.table.as_ref()))
            .filter(|_| present.table().is_some());
        let mut kept = Kept {
            table: present.table().cloned(),
            draft: self.draft.as_ref().map(|it| it.table().clone()),
            values,
            columns,
        };
        if std::mem::replace(last, kept.clone()) == kept {
            return None;
        }
        for (draft, table) in
            kept.draft.iter_mut().zip(&kept.table).filter(|it| Rc::ptr_eq(&it.0.sources, &it.1.sources))
        {
            draft.sources = table.sources[..0].into();
        }
        Some(postcard::to_allocvec(&kept).ok().filter(|_| kept != Kept::default()).unwrap_or_default())
    }

    /// Takes back what `to_keep` gave before a reload. Bytes that another version wrote may be passed over.
    pub fn restore(&mut self, bytes: &[u8]) {
        let Ok(mut kept) = postcard::from_bytes::<Kept>(bytes) else { return };
        for (draft, table) in kept.draft.iter_mut().zip(&kept.table).filter(|it| it.0.sources.is_empty()) {
            draft.sources = table.sources.clone();
        }
        self.keeping.last = kept.clone();
        if self.history.present.table().is_none() && self.draft.is_none() && self.job.is_none() {
            self.history.present = self.with_known_values(self.history.present.clone().beside(kept.table));
            self.draft = kept.draft.map(|table| Draft::new(table, self.history.present.definition));
            self.consult_table(false);
        }
    }

    /// Learns the values in `text`, in case the scenario has only their summaries.
    pub fn recall(&mut self, text: &str) {
        self.keeping.recalled = Scenario::parse(text).ok().and_then(|it| it.values()).map(Value::Numbers);
        self.history.present = self.with_known_values(self.history.present.clone());
    }

    /// A link may hold only the summaries of values that this lens has had, or some of its columns.
    pub(super) fn with_known_values(&self, linked: Scenario) -> Scenario {
        if let Some((key, columns)) = linked.definition.frame_key().zip(self.keeping.last.columns.clone()) {
            return linked.recognising(&[key.set(Value::Frame(columns))]).unwrap_or(linked);
        }
        let Some(key) = linked.definition.values_key().filter(|&key| !linked.has(key)) else { return linked };
        let mut known: Vec<Value> = self.history.states().filter_map(|it| it.values().map(Value::Numbers)).collect();
        known.extend([&self.keeping.last.values, &self.keeping.recalled].into_iter().flatten().cloned());
        known.dedup();
        let size = linked.model.data().size();
        known.retain(
            |values| matches!(values, Value::Numbers(all) if all.len() as f64 == size && all.len() > FEWEST_UNLINKED),
        );
        known.into_iter().find_map(|values| linked.recognising(&[key.set(values)])).unwrap_or(linked)
    }
}
