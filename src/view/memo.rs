//! Results that outlast a frame, and jobs that take several.

use crate::infer::Job;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

pub type SharedJob = Rc<RefCell<dyn Job>>;

/// A slot's name, the signature of what its result was made from, and the result.
type Slot = (&'static str, String, Rc<dyn Any>);

#[derive(Default)]
pub struct Memo {
    slots: RefCell<Vec<Slot>>,
    wanted: RefCell<Vec<SharedJob>>,
}

impl Memo {
    fn find(&self, slot: &'static str, signature: String, make: &mut dyn FnMut() -> Rc<dyn Any>) -> Rc<dyn Any> {
        if let Some(kept) = self.slots.borrow().iter().find(|kept| kept.0 == slot && kept.1 == signature) {
            return kept.2.clone();
        }
        self.slots.borrow_mut().retain(|kept| kept.0 != slot);
        let made = make();
        self.slots.borrow_mut().push((slot, signature, made.clone()));
        made
    }

    pub fn keep<T: 'static>(&self, slot: &'static str, signature: String, make: impl Fn() -> T) -> Rc<T> {
        self.find(slot, signature, &mut || Rc::new(make())).downcast().unwrap_or_else(|_| Rc::new(make()))
    }

    /// As `keep`, and asks for the job to be given time until it is done.
    pub fn job<J: Job + 'static>(&self, slot: &'static str, signature: String, make: impl Fn() -> J) -> Rc<RefCell<J>> {
        let job = self.keep(slot, signature, || RefCell::new(make()));
        self.want(job.clone());
        job
    }

    pub fn want(&self, job: SharedJob) {
        self.wanted.borrow_mut().push(job);
    }

    /// The jobs asked for since the last call.
    pub fn take_wanted(&self) -> Vec<SharedJob> {
        self.wanted.take()
    }
}
