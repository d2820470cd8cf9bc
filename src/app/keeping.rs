//! The document through a reload, in the tab's storage.
//!
//! It is kept in two parts, so that moving a slider does not write a long table again. Each starts with `FORMAT`.

use super::Lens;
use super::sheet::draft::Draft;
use crate::scenario::{Bulk, Scenario, StoredDocument, StoredTable, released};
use crate::table::Table;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The bytes name no fields, so any change to what is stored, `Table` and `Value` included, takes a new number here and
/// an upgrade of the old one. The first release's bytes start with 0 or 1.
const FORMAT: u8 = 2;

const UNREADABLE: &str = "What this tab had kept could not be read, so only what its link holds is here. \
    Open any file again.";

#[derive(Serialize, Deserialize)]
struct Kept {
    document: StoredDocument,
    /// The table in the data sheet, where it has not been used yet.
    draft: Option<StoredTable>,
}

/// The parts that have changed. An empty one is to be removed. `restore` takes the bulk followed by the settings.
#[derive(Default)]
pub struct Changes {
    pub bulk: Option<Vec<u8>>,
    pub settings: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Keeping {
    /// Whether the shell has somewhere to keep the document.
    pub can_keep: bool,
    /// Whether there were data that the address cannot hold, when input last paused.
    has_unlinked_data: bool,
    /// What the storage was last given.
    bulk: Option<Bulk>,
    settings: Vec<u8>,
}

impl Keeping {
    /// Where another lens has used the storage, so that it may be out of date even if there is nothing to keep.
    pub(super) fn take_over(&mut self, can_keep: bool) {
        *self = Self { can_keep, settings: vec![FORMAT], ..Self::default() };
    }
}

fn encoded(part: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(&(FORMAT, part)).unwrap_or_default()
}

fn decoded(bytes: &[u8]) -> Option<(Scenario, Option<Table>)> {
    let (_, bulk, format, kept): (u8, Bulk, u8, Kept) = postcard::from_bytes(bytes).ok()?;
    if format != FORMAT {
        return None;
    }
    Some((bulk.scenario(kept.document)?, kept.draft.and_then(|draft| bulk.table(draft))))
}

impl Lens {
    pub fn set_can_keep(&mut self, can_keep: bool) {
        self.keeping.can_keep = can_keep;
    }

    /// Whether a reload would lose data.
    pub(super) fn is_at_risk(&self) -> bool {
        self.keeping.has_unlinked_data && !self.keeping.can_keep
    }

    /// `None` where the link holds everything.
    fn kept(&self) -> Option<(Bulk, Kept)> {
        let document = self.history.present.document();
        if document.fits_in_a_link() && self.draft.is_none() {
            return None;
        }
        let mut bulk = Bulk::default();
        let document = bulk.store(document);
        let draft = self.draft.as_ref().map(|draft| bulk.store_table(draft.table()));
        Some((bulk, Kept { document, draft }))
    }

    /// Both parts, as `restore` takes them.
    pub fn to_keep(&self) -> Option<Vec<u8>> {
        self.kept().map(|(bulk, kept)| [encoded(&bulk), encoded(&kept)].concat())
    }

    /// What the storage lacks since this was last asked.
    pub fn changes_to_keep(&mut self) -> Changes {
        let present = &self.history.present;
        let has_long_list = present.values().is_some() && !present.link_holds_values();
        self.keeping.has_unlinked_data = self.draft.is_some() || present.table().is_some() || has_long_list;

        let (bulk, kept) = self.kept().unzip();
        let settings = kept.as_ref().map(encoded).unwrap_or_default();
        let mut changes = Changes::default();
        if bulk != self.keeping.bulk || (bulk.is_none() && !self.keeping.settings.is_empty()) {
            changes.bulk = Some(bulk.as_ref().map(encoded).unwrap_or_default());
            self.keeping.bulk = bulk;
        }
        if settings != self.keeping.settings || changes.bulk.is_some() {
            changes.settings = Some(settings.clone());
            self.keeping.settings = settings;
        }
        changes
    }

    /// Takes back what was kept before a reload. The link that the lens opened on decides what is on show.
    pub fn restore(&mut self, bytes: &[u8]) {
        // A file that came meanwhile is newer.
        if self.history.present.table().is_some() || self.draft.is_some() || self.job.is_some() {
            return;
        }
        let restored = if bytes.first() == Some(&FORMAT) { decoded(bytes) } else { self.upgraded(bytes) };
        let Some((kept, draft)) = restored else {
            self.attempt("model", None, Err(UNREADABLE.into()));
            return;
        };
        let present = &self.history.present;
        self.history.present = kept.visiting(present.clone(), [present].into_iter());
        self.draft = draft.map(|table| Draft::new(table, self.history.present.definition));
        self.keeping.take_over(self.keeping.can_keep);
        self.consult_table(false);
    }

    fn upgraded(&self, bytes: &[u8]) -> Option<(Scenario, Option<Table>)> {
        let released::Upgraded { table, draft, data } = released::upgraded(bytes)?;
        let linked = &self.history.present;
        let keys = linked.definition.values_key().into_iter().chain(linked.definition.frame_key());
        let mut edits = keys.flat_map(|key| data.iter().map(|value| key.set(value.clone())));
        let whole = edits.find_map(|edit| linked.recognising(&[edit])).unwrap_or_else(|| linked.clone());
        Some((whole.with_table(table.map(Rc::new)), draft))
    }

    /// Learns the values in `text`, which a saved page holds, in case the scenario has only their summaries.
    pub fn recall(&mut self, text: &str) {
        if let Ok(saved) = Scenario::parse(text) {
            self.history.present = saved.visiting(self.history.present.clone(), std::iter::empty());
        }
    }
}
