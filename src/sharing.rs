//! Parts of a long task that other workers can do. A helper is given the same request, comes to the same task, does one
//! part of it and sends that back as bytes. Whoever asked never waits, and does any part that has not come.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::ops::Range;

#[derive(Serialize, Deserialize)]
struct Share<Result> {
    task: u64,
    part: usize,
    result: Option<Result>,
}

#[derive(Default)]
pub struct Sharing {
    /// In a helper, the part that it is to do, and then its bytes.
    own_part: Cell<Option<usize>>,
    done: Cell<Option<Vec<u8>>>,
    /// Elsewhere, the parts that helpers could do, and those that have come.
    wanted: RefCell<Range<usize>>,
    received: RefCell<Vec<Vec<u8>>>,
}

impl Sharing {
    pub fn help_with(&self, part: usize) {
        self.own_part.set(Some(part));
    }

    pub fn own_part(&self) -> Option<usize> {
        self.own_part.get()
    }

    /// With no result where the part could not be done.
    pub fn give(&self, task: u64, result: Option<&impl Serialize>) {
        let share = Share { task, part: self.own_part().unwrap_or(0), result };
        self.done.set(Some(postcard::to_allocvec(&share).unwrap_or_default()));
    }

    pub fn take_done(&self) -> Option<Vec<u8>> {
        self.done.take()
    }

    pub fn ask_for(&self, parts: Range<usize>) {
        self.wanted.replace(parts);
    }

    pub fn wanted(&self) -> Range<usize> {
        self.wanted.borrow().clone()
    }

    pub fn receive(&self, bytes: Vec<u8>) {
        self.received.borrow_mut().push(bytes);
    }

    /// A part of this task that has come, with its result. Those of any other task are dropped.
    pub fn take<Result: DeserializeOwned>(&self, task: u64) -> Option<(usize, Result)> {
        let bytes = self.received.borrow_mut().pop()?;
        let share: Share<Result> = postcard::from_bytes(&bytes).ok()?;
        share.result.filter(|_| share.task == task).map(|result| (share.part, result))
    }
}
