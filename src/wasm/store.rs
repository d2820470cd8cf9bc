//! The browser's storage. A sandboxed frame has none, and any may be full.

use super::course_site;
use crate::app::{Risk, Shelf, Store};
use crate::parts;
use js_sys::Reflect;
use wasm_bindgen::JsValue;
use web_sys::Storage;

pub struct BrowserStore;

fn storage(shelf: Shelf) -> Option<Storage> {
    let window = web_sys::window()?;
    if shelf == Shelf::Tab { window.session_storage() } else { window.local_storage() }.ok()?
}

/// A property of a property of the window, or `None` where the browser forbids reading it.
fn window_property(object: &str, name: &str) -> Option<JsValue> {
    let object = Reflect::get(&js_sys::global(), &object.into()).ok()?;
    Reflect::get(&object, &name.into()).ok()
}

impl Store for BrowserStore {
    fn risk(&self) -> Option<Risk> {
        if window_property("location", "protocol").is_some_and(|protocol| protocol == "file:") {
            Some(Risk::File)
        } else if window_property("top", "document").is_none() {
            Some(Risk::Frame)
        } else if window_property("navigator", "vendor").is_some_and(|vendor| vendor == "Apple Computer, Inc.") {
            // Every browser on an iPhone says so, and keeps Safari's rule.
            Some(Risk::Safari)
        } else {
            None
        }
    }

    fn get(&self, shelf: Shelf, key: &str) -> Option<String> {
        if parts::HAS_REST && shelf == Shelf::CourseSite {
            return course_site::call("LMSGetValue", &[key]).filter(|text| !text.is_empty());
        }
        storage(shelf)?.get_item(&format!("bayes-lens {key}")).ok()?
    }

    fn commit(&self) {
        if parts::HAS_REST {
            course_site::call("LMSCommit", &[""]);
        }
    }

    fn set(&self, shelf: Shelf, key: &str, text: &str) -> bool {
        if parts::HAS_REST && shelf == Shelf::CourseSite {
            return course_site::call("LMSSetValue", &[key, text]).is_some_and(|result| result == "true");
        }
        let key = format!("bayes-lens {key}");
        storage(shelf)
            .is_some_and(|it| if text.is_empty() { it.remove_item(&key) } else { it.set_item(&key, text) }.is_ok())
    }
}
