//! The lessons that have been written in this browser. Each has a key of its own, so two tabs can write two lessons.

use crate::app::store::{Shelf, Store};
use crate::lesson::Lesson;

/// The keys of the drafts, one on each line, the last changed first.
const INDEX: &str = "drafts";
const MOST_DRAFTS: usize = 20;

/// A lesson, and where it is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LessonDraft {
    /// Empty until the tab first uses the editor.
    pub key: String,
    pub lesson: Lesson,
}

/// The first release kept one draft, and the ten that it had replaced, under fixed keys.
fn released_keys() -> impl Iterator<Item = String> {
    ["lesson".to_owned()].into_iter().chain((1..=10).map(|number| format!("earlier lesson {number}")))
}

/// The last changed first.
pub fn keys(store: &dyn Store) -> Vec<String> {
    let index = store.get(Shelf::Browser, INDEX).unwrap_or_default();
    let mut keys: Vec<String> = index.lines().map(str::to_owned).collect();
    for key in released_keys() {
        if !keys.contains(&key) && store.get(Shelf::Browser, &key).is_some() {
            keys.push(key);
        }
    }
    keys
}

pub fn all(store: &dyn Store) -> Vec<LessonDraft> {
    let read = |key: String| {
        let lesson = Lesson::parse(&store.get(Shelf::Browser, &key)?).ok()?;
        Some(LessonDraft { key, lesson })
    };
    keys(store).into_iter().filter_map(read).collect()
}

/// Empty text removes the draft. Says whether it could.
pub fn put(store: &dyn Store, key: &str, text: &str) -> bool {
    if !store.set(Shelf::Browser, key, text) {
        return false;
    }
    let mut keys = keys(store);
    keys.retain(|other| other != key);
    if !text.is_empty() {
        keys.insert(0, key.to_owned());
    }
    for oldest in keys.split_off(keys.len().min(MOST_DRAFTS)) {
        store.set(Shelf::Browser, &oldest, "");
    }
    store.set(Shelf::Browser, INDEX, &keys.join("\n"))
}
