//! The priors that the user can change, whether each has a key or is a line of a text.

use super::PriorSlot;
use crate::key::Edit;
use crate::math::Interval;
use crate::prior::{Family, Prior};
use crate::text::rule::Rule;
use std::fmt;
use std::rc::Rc;

/// Where a prior is kept, and what it is a prior on.
#[derive(Clone)]
pub struct PriorPlace {
    /// The start of the ids of its controls, and the name of its handles.
    pub id: String,
    /// The values that its unknown can take.
    pub range: Interval,
    /// The family that is offered first.
    pub usual: &'static Family,
    /// The place of its unknown among the model's quantities. A rival or a guess has none.
    pub quantity: Option<usize>,
    /// Its unknown, where the fields of many priors stand together.
    pub symbol: Option<String>,
    pub(super) is_part: bool,
    pub(super) store: Rc<dyn Fn(Prior) -> Edit>,
}

impl PriorPlace {
    pub fn of(slot: PriorSlot) -> Self {
        Self {
            id: slot.key.name.to_owned(),
            range: slot.range,
            usual: slot.usual,
            quantity: None,
            symbol: None,
            is_part: false,
            store: Rc::new(move |prior| slot.key.set(prior)),
        }
    }

    /// The place of one part of a mixture. `whole` makes the mixture from that part.
    pub fn of_part(&self, number: usize, whole: impl Fn(Prior) -> Prior + 'static) -> Self {
        let store = self.store.clone();
        Self {
            id: format!("{}.{number}", self.id),
            is_part: true,
            store: Rc::new(move |part| store(whole(part))),
            ..self.clone()
        }
    }

    /// Whether it holds the whole of one of the model's own priors.
    pub fn is_own(&self) -> bool {
        self.quantity.is_some() && !self.is_part
    }

    pub fn edit(&self, prior: Prior) -> Edit {
        (self.store)(prior)
    }
}

/// One of a model's priors.
#[derive(Clone)]
pub struct NamedPrior {
    /// What `vary` and `auto` call it.
    pub name: String,
    /// In a menu of the model's priors.
    pub label: String,
    pub prior: Prior,
    /// The quantities that it is the prior of: one, each of a set of groups, or a mean and an sd together.
    pub quantities: Vec<usize>,
    /// The range and the family of the priors that it is compared with.
    pub rival_range: Interval,
    pub rival_family: &'static Family,
    pub place: PriorPlace,
}

impl PartialEq for NamedPrior {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.prior == other.prior
    }
}

impl fmt::Debug for NamedPrior {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ~ {}", self.name, self.prior.text())
    }
}

impl NamedPrior {
    pub fn in_slot(slot: PriorSlot, prior: Prior, parameter: usize) -> Self {
        Self {
            name: slot.key.name.into(),
            label: slot.key.label.into(),
            quantities: if prior.is_joint() { vec![parameter, parameter + 1] } else { vec![parameter] },
            prior,
            rival_range: slot.range,
            rival_family: slot.usual,
            place: PriorPlace { quantity: Some(parameter), ..PriorPlace::of(slot) },
        }
    }

    /// The first quantity that it is the prior of.
    pub fn quantity(&self) -> usize {
        self.quantities[0]
    }
}

/// An argument of a prior on a whole number, such as a Poisson prior's mean.
pub struct CountArgument {
    pub id: String,
    pub label: String,
    pub rule: Rule,
    pub value: f64,
    /// About how far it is worth moving.
    pub spread: f64,
    pub store: Box<dyn Fn(f64) -> Edit>,
}
