//! Going to a link, as Back and a reload do. A link holds only part of a document, and the rest may still be at hand.

use super::document::{Agreement, Document, Setup};
use super::{Scenario, all_keys, keys};
use crate::key::{Edit, Key};

impl Scenario {
    /// This document with `linked` on show. What its link could not hold is taken from any setup that has the same
    /// data: one of the document's own, or one that was on show in the `known` scenarios.
    pub fn visiting<'a>(&'a self, linked: Self, known: impl Iterator<Item = &'a Self>) -> Self {
        let model = linked.definition.name;
        let mut document = self.document.clone();
        let mut setups: Vec<&Setup> = self.document.setups().collect();
        setups.extend(known.map(|scenario| &scenario.document.on_show));
        setups.retain(|setup| setup.model == model);
        let own = self.document.setups().find(|setup| setup.model == model).filter(|setup| {
            std::ptr::eq(*setup, &self.document.on_show) || self.document.left.contains_key(setup.model)
        });

        let mut after = linked.completed_from(&setups);
        let setup = &mut after.document.on_show;
        if own.is_none_or(|own| own != setup) {
            setup.data.recency = document.newest().max(document.on_show.data.recency.saturating_add(1));
        }
        // Going to other data brings their table to hand. Staying where one is leaves the table as it was.
        if let Some(from) = &setup.data.table
            && (*setup != document.on_show || from.agreement == Agreement::Unread)
        {
            document.table = Some(from.table.clone());
        }
        if let Some(own) = own
            && linked.data_keys().iter().any(|key| own.settings.given(key) != setup.settings.given(key))
        {
            document.keep_replaced(own);
        }
        document.show(setup.clone());
        Self { document, ..after }
    }

    /// This link's scenario, with whatever the first of the setups that agree with it has besides.
    fn completed_from(&self, setups: &[&Setup]) -> Self {
        self.whole_setup_among(setups).or_else(|| self.with_data_among(setups)).unwrap_or_else(|| self.clone())
    }

    fn agrees_with(&self, setup: &Setup, keys: &[&Key]) -> bool {
        keys.iter().all(|key| setup.settings.text_of(key) == self.text_of(key))
    }

    /// The scenario of the first setup that has this very link.
    fn whole_setup_among(&self, setups: &[&Setup]) -> Option<Self> {
        let is_data = |key: &Key| self.data_keys().contains(&key) || self.definition.summaries.contains(&key);
        let stated: Vec<&Key> = all_keys(self.definition).into_iter().filter(|key| !is_data(key)).collect();
        let link = self.link();
        for setup in setups.iter().filter(|setup| self.agrees_with(setup, &stated)) {
            let document = Document { on_show: (*setup).clone(), ..self.document.clone() };
            if let Ok(whole) = Self::of(document, Vec::new())
                && whole.link() == link
            {
                return Some(whole);
            }
        }
        None
    }

    /// This scenario with the full data of the first setup whose data the link sums up.
    fn with_data_among(&self, setups: &[&Setup]) -> Option<Self> {
        let mut tried: Vec<Vec<Edit>> = Vec::new();
        let roles: Vec<&Key> =
            self.picks().map(|pick| pick.key).chain(self.definition.summaries.iter().copied()).collect();
        for setup in setups.iter().filter(|setup| setup.has_more_data_than_a_link()) {
            let data_of = |key: &'static Key| Some(key.set(setup.settings.given(key)?.clone()));
            let data: Vec<Edit> = self.data_keys().into_iter().filter_map(data_of).collect();
            let has_same_summaries = self.agrees_with(setup, self.definition.summaries);
            let recognised = if setup.data.agreement() == Some(Agreement::Unread) {
                // Reading the table again will show whether it has these data.
                self.agrees_with(setup, &roles).then(|| self.clone())
            } else if tried.contains(&data) || !has_same_summaries {
                None
            } else {
                self.recognising(&data)
            };
            if let Some(mut recognised) = recognised {
                recognised.document.on_show.data = setup.data.clone();
                recognised.document.on_show.waiting = setup.waiting.clone();
                return Some(recognised);
            }
            if has_same_summaries {
                tried.push(data);
            }
        }
        None
    }

    /// With the data that these edits give, if they are the very data that a link had only summed up.
    pub fn recognising(&self, edits: &[Edit]) -> Option<Self> {
        let kept = [&keys::STEP, &keys::AMOUNT].map(|key| self.copying(key));
        let after = self.edited([edits, &kept].concat()).ok()?;
        let has_same_values = self.values().is_none_or(|own| Some(own) == after.values());
        (has_same_values && after.summary_link() == self.summary_link()).then_some(after)
    }
}
