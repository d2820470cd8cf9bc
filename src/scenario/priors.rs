//! The priors that the user can change, whether each has a key or is a line of a text.

use super::Scenario;
use crate::key::Edit;
use crate::language::notation;
use crate::math::Interval;
use crate::model::{PriorSlot, Text};
use crate::prior::{Family, Prior};
use std::rc::Rc;

/// More would be no use on a page, and are edited as text.
const MOST_PRIORS: usize = 30;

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
    is_part: bool,
    store: Rc<dyn Fn(Prior) -> Edit>,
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

    fn in_text(text: &Rc<Text>, variable: usize) -> Self {
        let unknown = &text.program().variables[variable];
        let owner = text.clone();
        Self {
            id: format!("prior.{}", unknown.name()),
            range: unknown.allowed,
            usual: Prior::usual_family(unknown.allowed),
            quantity: text.elements(variable).first().copied(),
            symbol: Some(short_symbol(text, unknown.name())),
            is_part: false,
            store: Rc::new(move |prior| owner.giving_prior(variable, &prior)),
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

/// β needs its brackets only beside another β.
fn short_symbol(text: &Text, name: &str) -> String {
    let stem = |name: &str| notation::symbol(name).split('[').next().unwrap_or_default().to_owned();
    let namesakes = text.program().variables.iter().filter(|variable| stem(variable.name()) == stem(name));
    if namesakes.count() == 1 { stem(name) } else { notation::symbol(name) }
}

impl Scenario {
    /// In a text, that of the unknown on show comes first, since an embed has room for no more.
    pub fn stated_priors(&self) -> Vec<(PriorPlace, Prior)> {
        let Some(text) = self.model.as_text() else {
            let places = self.slots().into_iter().map(PriorPlace::of).enumerate();
            let places = places.map(|(quantity, place)| PriorPlace { quantity: Some(quantity), ..place });
            return places.zip(self.priors.clone()).collect();
        };
        let text = Rc::new(text.clone());
        let on_show = text.whole.outputs[self.focus].variable;
        let mut variables = text.stated();
        variables.sort_by_key(|&variable| variable != on_show);
        let with_prior = |variable: usize| {
            let prior = text.program().variables[variable].prior()?;
            Some((PriorPlace::in_text(&text, variable), prior))
        };
        variables.into_iter().filter_map(with_prior).take(MOST_PRIORS).collect()
    }

    /// The place of the prior on a quantity, where the user can change that.
    pub fn prior_place(&self, quantity: usize) -> Option<PriorPlace> {
        self.stated_priors().into_iter().map(|(place, _)| place).find(|place| place.quantity == Some(quantity))
    }
}
