//! The distribution of one quantity, before or after the data.

use super::PriorSlot;
use crate::dist::{DistRef, Kernel, Mixture, Numeric};
use crate::error::Error;
use crate::math::Interval;
use crate::math::special::ln_add;
use crate::prior::Prior;
use std::rc::Rc;

#[derive(Clone)]
pub struct Marginal {
    pub dist: DistRef,
    /// The same distribution stated as a prior, where it can be.
    pub form: Option<Prior>,
    /// The components of a mixture, each after ln of its probability.
    pub parts: Vec<(f64, Marginal)>,
    /// The relative error of the quadrature behind a posterior, where one was needed.
    pub error: Option<f64>,
}

impl Marginal {
    pub fn integrated(numeric: Numeric) -> Self {
        Self { error: Some(numeric.integral.error), ..Self::nameless(Rc::new(numeric)) }
    }

    pub fn nameless(dist: DistRef) -> Self {
        Self { dist, form: None, parts: Vec::new(), error: None }
    }

    /// Whether its family reaches past the range that it was cut to.
    pub fn is_cut(&self) -> bool {
        let uncut = self.form.as_ref().and_then(|form| (form.family()?.dist)(form.arguments()));
        uncut.is_some_and(|uncut| uncut.support() != self.dist.support())
    }

    /// `None` where the prior is improper.
    pub fn of(form: &Prior, range: Interval) -> Result<Option<Self>, String> {
        let Prior::Mix(parts) = form else {
            return Ok(form.dist(range)?.map(|dist| Self { form: Some(form.clone()), ..Self::nameless(dist) }));
        };
        let part = |(weight, prior): &(f64, Prior)| {
            Ok((weight.ln(), Self::of(prior, range)?.ok_or("Every part of a mixture must be proper.")?))
        };
        Ok(Some(Self {
            form: Some(form.clone()),
            ..Self::mixed(parts.iter().map(part).collect::<Result<_, String>>()?).0
        }))
    }

    /// Also returns ln of the sum of the weights.
    pub(super) fn mixed(mut parts: Vec<(f64, Self)>) -> (Self, f64) {
        let largest = parts.iter().fold(f64::NEG_INFINITY, |largest, (ln_weight, _)| largest.max(*ln_weight));
        let ln_rest = parts.iter().fold(f64::NEG_INFINITY, |sum, (ln_weight, _)| ln_add(sum, ln_weight - largest));
        for (ln_weight, _) in &mut parts {
            *ln_weight = *ln_weight - largest - ln_rest;
        }
        let components = parts.iter().map(|(ln_weight, part)| (*ln_weight, part.dist.clone())).collect();
        let dist = Rc::new(Mixture::new(components, Vec::new()));
        let forms: Option<Vec<_>> =
            parts.iter().map(|(ln_weight, part)| Some((ln_weight.exp(), part.form.clone()?))).collect();
        let error = parts.iter().filter_map(|(_, part)| part.error).reduce(f64::max);
        (Self { dist, form: forms.map(Prior::Mix), parts, error }, largest + ln_rest)
    }
}

/// A prior as stated, and as cut to its parameter's range and normalised.
#[derive(Clone)]
pub struct ResolvedPrior {
    pub slot: PriorSlot,
    pub stated: Prior,
    /// `None` where it is improper, or is about several parameters at once.
    pub marginal: Option<Marginal>,
}

impl ResolvedPrior {
    pub fn new(slot: PriorSlot, stated: &Prior) -> Result<Self, Error> {
        let marginal = Marginal::of(stated, slot.range).map_err(|message| slot.key.error(message))?;
        Ok(Self { slot, stated: stated.clone(), marginal })
    }

    pub fn kernel(&self) -> Kernel {
        self.marginal
            .as_ref()
            .map_or_else(|| self.stated.kernel(self.slot.range), |marginal| Kernel::of(marginal.dist.clone()))
    }

    /// For models of several parameters, whose methods need a density.
    pub fn continuous(&self) -> Result<&Self, Error> {
        match &self.marginal {
            Some(marginal) if !marginal.dist.atoms().is_empty() => {
                Err(self.slot.key.error("A model of several parameters needs priors without point masses."))
            }
            _ => Ok(self),
        }
    }
}
