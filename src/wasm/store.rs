//! The browser's storage. A sandboxed frame has none, and any may be full.

use crate::app::{Shelf, Store};
use web_sys::Storage;

pub struct BrowserStore;

fn storage(shelf: Shelf) -> Option<Storage> {
    let window = web_sys::window()?;
    if shelf == Shelf::Tab { window.session_storage() } else { window.local_storage() }.ok()?
}

impl Store for BrowserStore {
    fn get(&self, shelf: Shelf, key: &str) -> Option<String> {
        storage(shelf)?.get_item(&format!("bayes-lens {key}")).ok()?
    }

    fn set(&self, shelf: Shelf, key: &str, text: &str) -> bool {
        let key = format!("bayes-lens {key}");
        storage(shelf)
            .is_some_and(|it| if text.is_empty() { it.remove_item(&key) } else { it.set_item(&key, text) }.is_ok())
    }
}
