//! Axes hold still during a drag, and are fitted again after it.

use super::Axis;
use crate::math::Interval;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

const MOST_REMEMBERED: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Axes {
    pub is_held: bool,
    /// The name of each axis and its last range, with the most recently used at the end.
    shown: RefCell<Vec<(String, Interval)>>,
}

impl Axes {
    /// The range to show now, for an axis that would best show `fit`.
    pub fn steady(&self, name: &str, fit: Interval) -> Interval {
        let fit = Axis::drawable(fit);
        let mut shown = self.shown.borrow_mut();
        let index = shown.iter().position(|(shown_name, _)| shown_name == name);
        let old = index.map(|index| shown.remove(index)).map(|(_, range)| range);
        let range = match old {
            Some(old) if self.is_held => old,
            _ => fit,
        };
        if shown.len() >= MOST_REMEMBERED {
            shown.remove(0);
        }
        shown.push((name.to_owned(), range));
        range
    }
}
