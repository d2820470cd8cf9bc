//! The model's priors by name, and the rivals that Compare sets against one of them.

use super::{Scenario, keys};
use crate::model::{NamedPrior, PriorPlace, PriorSlot};
use crate::prior::Prior;

impl Scenario {
    /// The slots that are in use.
    pub fn slots(&self) -> Vec<PriorSlot> {
        match self.definition.joint_prior {
            Some(usual) if self.in_slots.iter().any(Prior::is_joint) => {
                vec![PriorSlot { usual, ..self.definition.priors[0] }]
            }
            _ => self.definition.priors.to_vec(),
        }
    }

    pub(super) fn named_priors(&self) -> Vec<NamedPrior> {
        let slots = self.slots().into_iter().zip(self.in_slots.clone()).enumerate();
        let in_slots = slots.map(|(parameter, (slot, prior))| NamedPrior::in_slot(slot, prior, parameter));
        in_slots.chain(self.model.named_priors()).collect()
    }

    /// A quantity's prior, where the user can change that.
    pub fn prior_on(&self, quantity: usize) -> Option<&NamedPrior> {
        self.priors.iter().find(|named| named.quantities.contains(&quantity))
    }

    /// Where a prior on this quantity alone is kept.
    pub fn prior_place(&self, quantity: usize) -> Option<&PriorPlace> {
        let named = self.prior_on(quantity)?;
        (!named.prior.is_joint()).then_some(&named.place)
    }

    /// The priors that the quantity in question rests on.
    pub fn priors_in_question(&self) -> Vec<&NamedPrior> {
        let behind = self.model.behind(self.focus);
        self.priors.iter().filter(|named| behind.contains(&named.quantity()) || named.prior.is_joint()).collect()
    }

    /// The prior that Compare varies: as chosen, or else that of the quantity in question, or else that in the last
    /// slot or on the first line.
    pub fn varied(&self) -> Option<&NamedPrior> {
        let chosen = self.priors.iter().find(|named| self.is(&keys::VARY, &named.name));
        chosen.or(self.prior_on(self.focus)).or(self.priors.get(self.in_slots.len().saturating_sub(1)))
    }

    /// The slot of each prior that Compare sets against that one.
    pub fn rival_slots(&self) -> Vec<PriorSlot> {
        let Some(varied) = self.varied() else { return Vec::new() };
        let count: usize = self.option(&keys::PRIORS).parse().unwrap_or(2);
        let slot = |key| PriorSlot { key, range: varied.rival_range, usual: varied.rival_family };
        keys::RIVALS.into_iter().take(count - 1).map(slot).collect()
    }
}
