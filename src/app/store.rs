//! Text that outlasts a reload: a student's answers, a lesson being written, and a class's codes.

/// How long something is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelf {
    Browser,
    /// It ends with the tab, which suits other people's names.
    Tab,
}

pub trait Store {
    fn get(&self, shelf: Shelf, key: &str) -> Option<String>;

    /// Empty text removes the key. Says whether it could.
    fn set(&self, shelf: Shelf, key: &str, text: &str) -> bool;
}

/// For where there is no storage.
pub struct Nowhere;

impl Store for Nowhere {
    fn get(&self, _: Shelf, _: &str) -> Option<String> {
        None
    }

    fn set(&self, _: Shelf, _: &str, _: &str) -> bool {
        false
    }
}
