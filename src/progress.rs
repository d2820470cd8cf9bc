//! Long work is written as plain loops that pause to say how far they are.
//!
//! Whoever polls the future decides when it goes on, and cancels it by dropping it.

use crate::sharing::Sharing;
use std::any::Any;
use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

#[derive(Clone, Default)]
pub struct Progress {
    share: Rc<Cell<f64>>,
    offer: Rc<Cell<Option<Box<dyn Any>>>>,
    sharing: Rc<Sharing>,
}

impl Progress {
    pub fn sharing(&self) -> &Sharing {
        &self.sharing
    }

    /// From 0 to 1, of the loop that is running.
    pub fn share(&self) -> f64 {
        self.share.get()
    }

    pub async fn report(&self, done: usize, all: usize) {
        self.share.set(done as f64 / all.max(1) as f64);
        let mut has_paused = false;
        poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending }).await
    }

    /// Leaves a provisional result for whoever polls, in place of any earlier one.
    pub fn offer(&self, result: impl Any) {
        self.offer.set(Some(Box::new(result)));
    }

    pub fn take_offer<T: Any>(&self) -> Option<T> {
        self.offer.take()?.downcast().ok().map(|result| *result)
    }

    /// For a loop over rows, each of which takes well under a microsecond.
    pub async fn at_row(&self, row: usize, rows: usize) {
        if (row + 1).is_multiple_of(10_000) {
            self.report(row, rows).await;
        }
    }
}

/// Runs up to the next pause.
pub fn resume<T>(work: std::pin::Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = resume(work.as_mut()) {
            return result;
        }
    }
}
