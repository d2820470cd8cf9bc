//! Free text that is still being written outlasts a reload.

use super::course::Course;
use super::homework::Stance;
use crate::app::store::{Shelf, Store};

impl Course {
    fn key_of_unsent_words(&self) -> Option<String> {
        if !crate::parts::HAS_REST || !self.is_of_free_text() || self.stance() == Stance::Reviewing {
            return None;
        }
        Some(format!("unsent {} {} {}", self.written.id, self.record.variant(&self.written), self.question()?.id))
    }

    pub(super) fn keep_unsent_words(&self, store: &dyn Store) {
        if let Some(key) = self.key_of_unsent_words() {
            store.set(Shelf::Tab, &key, self.entry());
        }
    }

    /// They open the question again, if they were to mend an answer.
    pub(super) fn recall_unsent_words(&mut self, store: &dyn Store) {
        if let Some(words) = self.key_of_unsent_words().and_then(|key| store.get(Shelf::Tab, &key)) {
            self.entries.insert(self.at, words);
            self.given = None;
        }
    }
}
