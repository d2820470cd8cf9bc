//! The lessons that others have replaced in the editor, kept in the browser so that none is lost to a slip.

use super::store::{Shelf, Store};
use crate::lesson::Lesson;

const MOST: usize = 10;

fn key(index: usize) -> String {
    format!("earlier lesson {}", index + 1)
}

/// The latest first.
pub fn all(store: &dyn Store) -> Vec<Lesson> {
    (0..MOST).filter_map(|index| Lesson::parse(&store.get(Shelf::Browser, &key(index))?).ok()).collect()
}

/// Says whether it could.
pub fn put_aside(store: &dyn Store, lesson: &Lesson) -> bool {
    let mut texts: Vec<String> = all(store).iter().filter(|it| *it != lesson).map(Lesson::text).collect();
    texts.insert(0, lesson.text());
    texts.resize(MOST, String::new());
    // The oldest moves first, so that a full store loses none.
    texts.iter().enumerate().rev().all(|(index, text)| store.set(Shelf::Browser, &key(index), text))
}
