//! Results that outlast a frame. Each is kept beside the values that it was made from.

use super::compute::KeptChains;
use super::data::{DataKey, Simulated};
use super::{Distances, Histogram, Pace, Study, Survey};
use crate::error::Result;
use crate::infer::{Inference, Question, Sequence};
use crate::key::{Settings, Value};
use crate::language::fit::{Fit, Recent};
use crate::model::{Accuracy, PosteriorRef};
use crate::scenario::Scenario;
use std::cell::RefCell;
use std::rc::Rc;

/// The last result of its kind.
pub struct Cached<Key, Value>(RefCell<Option<(Key, Value)>>);

impl<Key, Value> Default for Cached<Key, Value> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<Key: PartialEq, Value: Clone> Cached<Key, Value> {
    pub fn take(&self, key: &Key) -> Option<Value> {
        self.0.take().filter(|kept| kept.0 == *key).map(|kept| kept.1)
    }

    pub fn keep(&self, key: Key, value: Value) -> Value {
        self.0.replace(Some((key, value.clone())));
        value
    }

    pub fn get(&self, key: Key, make: impl FnOnce() -> Value) -> Value {
        let value = self.take(&key).unwrap_or_else(make);
        self.keep(key, value)
    }

    pub async fn get_later(&self, key: Key, make: impl Future<Output = Value>) -> Value {
        let value = match self.take(&key) {
            Some(value) => value,
            None => make.await,
        };
        self.keep(key, value)
    }
}

/// The name of a model, and some of its settings.
pub type Inputs = (&'static str, Settings);

/// The keys that are settled before any outcome, and the model's origin.
type Settled = (Inputs, f64);

#[derive(Default)]
pub struct Cache {
    pub(super) question: Cached<(Settled, Accuracy), Result<Rc<Question>>>,
    pub(super) inference: Cached<(Settled, Accuracy, DataKey), Result<Inference>>,
    /// Of a text, whatever the quantity in question.
    pub(super) fit: Cached<(Inputs, Accuracy, DataKey), Result<Rc<Fit>>>,
    /// Under other priors too, for rivals and for the frames of a drag.
    pub(super) recent: Rc<Recent>,
    /// By the seed, and the true values too.
    pub(super) order: Cached<(Inputs, f64), Rc<Sequence>>,
    pub(super) simulation: Cached<(Inputs, f64, Vec<f64>), Result<Simulated>>,
    /// Of the user's own data, while others are simulated.
    pub(super) own_posterior: Cached<Inputs, Result<PosteriorRef>>,
    /// By the values, and how many are seen.
    pub(super) histogram: Cached<(Value, usize), Rc<Histogram>>,
    /// By the number of points too.
    pub(super) survey: Cached<(Scenario, usize), Rc<Survey>>,
    pub(super) distances: Cached<(Scenario, usize, f64), Distances>,
    pub(super) chains: Cached<Scenario, KeptChains>,
    pub(super) study: Cached<(Scenario, Pace), Rc<Study>>,
}
