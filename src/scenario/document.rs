//! `Document`: all that the user has, as one plain value. Undo is a stack of these, a reload restores one, and a link
//! is the part of one that the figure depends on.

use super::keys::AUTO;
use crate::key::{Key, Settings, Value};
use crate::table::Table;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// How many replaced sets of data the browser's Back can still find after a reload.
const MOST_REPLACED: usize = 5;

/// Any link has room for this many values, so one with only their summaries was meant to be so.
const MOST_ALWAYS_LINKED: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub(super) on_show: Setup,
    /// Every other model that has been opened, as it was left, by its name.
    pub(super) left: BTreeMap<&'static str, Rc<Setup>>,
    /// The table at hand, which the data sheet opens.
    pub(super) table: Option<Rc<Table>>,
    /// Setups whose data gave way to others and are more than their links hold. The newest is first.
    pub(super) replaced: Vec<Rc<Setup>>,
}

/// All that belongs to one model.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setup {
    pub model: &'static str,
    /// The settings in effect. They hold the summaries even where the data came as values.
    pub settings: Settings,
    /// The names of those whose origin is `Shown`. The key `auto` names those that are `Suited`, since links need that.
    pub shown: BTreeSet<&'static str>,
    /// The settings that are about something which is not on show, until it is again.
    pub waiting: Rc<Waiting>,
    pub data: Provenance,
}

pub(super) type Waiting = BTreeMap<Subject, Setting>;

/// What a setting is for: its key, and the columns, the quantity or the unknown that it is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Subject {
    pub key: String,
    pub about: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setting {
    pub value: Value,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// By the user, or by the author of a link. The page never replaces it.
    Typed,
    /// By the page, to suit the data. It is suited again to other data.
    Suited,
    /// A default that a figure has shown, such as a null. It stays until the page suits its priors again.
    Shown,
}

/// Where a model's data came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Provenance {
    pub table: Option<FromTable>,
    /// What the table or the list came to, in words.
    pub report: String,
    /// Higher for data that came later. Data follow the user only to a model whose own are older.
    pub recency: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FromTable {
    pub table: Rc<Table>,
    pub agreement: Agreement,
}

/// How the data stand to the table that they came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Agreement {
    Same,
    Changed,
    /// They were too many to keep beside it through a reload, and it has yet to be read again.
    Unread,
}

impl Subject {
    pub fn new(key: &Key, about: &[String]) -> Self {
        Self { key: key.name.to_owned(), about: about.to_vec() }
    }

    /// That of values which summaries have replaced.
    pub fn of_values(key: &Key) -> Self {
        Self::new(key, &[])
    }
}

impl Provenance {
    pub fn agreement(&self) -> Option<Agreement> {
        self.table.as_ref().map(|from| from.agreement)
    }

    /// The same, once the data have been edited.
    pub fn changed(&self, recency: u32) -> Self {
        let table = self.table.clone().map(|from| FromTable { agreement: Agreement::Changed, ..from });
        Self { table, report: String::new(), recency }
    }
}

impl Setup {
    pub fn origin(&self, key: &str) -> Origin {
        if self.shown.contains(key) {
            Origin::Shown
        } else if self.settings.labels(&AUTO).is_some_and(|names| names.iter().any(|name| name == key)) {
            Origin::Suited
        } else {
            Origin::Typed
        }
    }

    /// Whether the data are a file's, even if they have been edited since.
    pub fn is_of_a_table(&self) -> bool {
        let is_a_file = |value: &Value| matches!(value, Value::Frame(frame) if frame.is_private);
        self.data.table.is_some() || self.settings.values().any(is_a_file)
    }

    pub fn has_more_data_than_a_link(&self) -> bool {
        let is_long = |value: &Value| matches!(value, Value::Numbers(all) if all.len() > MOST_ALWAYS_LINKED);
        self.is_of_a_table() || self.settings.values().any(is_long)
    }
}

impl Document {
    /// As a link gives it.
    pub(super) fn of(model: &'static str, settings: Settings) -> Self {
        let data = Provenance { recency: 1, ..Provenance::default() };
        let on_show = Setup { model, settings, shown: BTreeSet::new(), waiting: Rc::default(), data };
        Self { on_show, left: BTreeMap::new(), table: None, replaced: Vec::new() }
    }

    /// Whether a link gives all of it back.
    pub fn fits_in_a_link(&self) -> bool {
        let Setup { shown, waiting, .. } = &self.on_show;
        self.left.is_empty() && shown.is_empty() && waiting.is_empty() && !self.has_more_data_than_a_link()
    }

    fn has_more_data_than_a_link(&self) -> bool {
        self.table.is_some() || self.setups().any(Setup::has_more_data_than_a_link)
    }

    /// The one on show is first.
    pub(super) fn setups(&self) -> impl Iterator<Item = &Setup> {
        let others = self.left.values().chain(&self.replaced);
        [&self.on_show].into_iter().chain(others.map(Rc::as_ref))
    }

    /// The recency of data that are newer than any other model's.
    pub(super) fn newest(&self) -> u32 {
        self.left.values().map(|setup| setup.data.recency).max().unwrap_or(0).saturating_add(1)
    }

    /// Puts a setup on show. The one that was on show is left, if it is another model's.
    pub(super) fn show(&mut self, setup: Setup) {
        let before = std::mem::replace(&mut self.on_show, setup);
        self.left.insert(before.model, Rc::new(before));
        self.left.remove(self.on_show.model);
    }

    /// Keeps a setup whose data are giving way to others, if its link could not bring them back.
    pub(super) fn keep_replaced(&mut self, setup: &Setup) {
        if setup.has_more_data_than_a_link() {
            self.replaced.retain(|other| other.model != setup.model || other.settings != setup.settings);
            self.replaced.insert(0, Rc::new(setup.clone()));
            self.replaced.truncate(MOST_REPLACED);
        }
    }
}
