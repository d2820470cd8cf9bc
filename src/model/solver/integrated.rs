//! The posterior of any two parameters that have no closed form, by quadrature within quadrature.

use crate::bivariate::{Band, Factor, Joint, Prediction};
use crate::dist::{DistRef, Kernel};
use crate::error::{Error, Result};
use crate::math::Interval;
use crate::math::adaptive::Failure;
use crate::math::random::Random;
use crate::mcmc::Target;
use crate::model::{Marginal, ModelRef, PlugIn, Posterior, PosteriorRef, ResolvedPrior, VarianceSplit};
use crate::prior::explain;
use crate::text::write;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub type Integral<T> = std::result::Result<T, Failure>;

/// What a model adds to the joint posterior of its two parameters.
pub trait Solution {
    fn joint(&self) -> &Joint;
    fn predictive(&self, size: f64) -> Integral<Prediction>;

    /// Of a quantity that follows the parameters.
    fn derived(&self, _quantity: usize) -> Integral<DistRef> {
        Err(Failure::Inexact)
    }

    /// All the quantities, given the parameters and the data.
    fn complete(&self, parameters: [f64; 2], _random: &mut Random) -> Vec<f64> {
        parameters.into()
    }

    /// Where the model has a better one than prior × likelihood with no gradient.
    fn target(&self, _priors: [Kernel; 2], _centred: bool) -> Option<Rc<dyn Target>> {
        None
    }

    fn forest(&self, _level: f64) -> Option<Vec<Band>> {
        None
    }

    fn fitted(&self, _xs: &[f64], _level: f64) -> Option<Vec<Band>> {
        None
    }
}

struct Integrated {
    model: ModelRef,
    priors: [Kernel; 2],
    solution: Box<dyn Solution>,
    /// Each takes integrals of its own, so is found once.
    derived: RefCell<BTreeMap<usize, Integral<DistRef>>>,
    predictions: RefCell<BTreeMap<u64, Integral<Rc<Prediction>>>>,
}

fn in_prior(failure: Failure) -> Error {
    Error::new("prior", explain(failure))
}

pub fn posterior<S: Solution + 'static>(
    model: ModelRef,
    priors: &[ResolvedPrior],
    solve: impl FnOnce([Factor; 2]) -> Integral<S>,
) -> Result<PosteriorRef> {
    let factor = |prior: &ResolvedPrior| {
        Factor::new(prior.continuous()?.kernel(), prior.marginal.is_some())
            .map_err(|failure| prior.slot.key.error(explain(failure)))
    };
    let solution = Box::new(solve([factor(&priors[0])?, factor(&priors[1])?]).map_err(in_prior)?);
    let priors = [priors[0].kernel(), priors[1].kernel()];
    Ok(Rc::new(Integrated { model, priors, solution, derived: RefCell::default(), predictions: RefCell::default() }))
}

impl Integrated {
    fn prediction(&self, size: f64) -> Integral<Rc<Prediction>> {
        self.predictions
            .borrow_mut()
            .entry(size.to_bits())
            .or_insert_with(|| self.solution.predictive(size).map(Rc::new))
            .clone()
    }
}

impl Posterior for Integrated {
    fn marginal(&self, quantity: usize) -> Result<Marginal> {
        let joint = self.solution.joint();
        let dist = match quantity {
            0 | 1 => joint.marginal(quantity),
            _ => self
                .derived
                .borrow_mut()
                .entry(quantity)
                .or_insert_with(|| self.solution.derived(quantity))
                .clone()
                .map_err(in_prior)?,
        };
        Ok(Marginal { error: Some(joint.error), ..Marginal::nameless(dist) })
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        self.solution.complete(self.solution.joint().draw(random), random)
    }

    fn ln_evidence(&self) -> Option<f64> {
        self.solution.joint().ln_evidence
    }

    fn target(&self, centred: bool) -> Option<Rc<dyn Target>> {
        let plain = || Rc::new(Product { model: self.model.clone(), priors: self.priors.clone() }) as Rc<dyn Target>;
        Some(self.solution.target(self.priors.clone(), centred).unwrap_or_else(plain))
    }

    fn predictive(&self, size: f64) -> Result<DistRef> {
        self.prediction(size)
            .map(|prediction| prediction.dist.clone())
            .map_err(|failure| Error::new("future", explain(failure)))
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        self.prediction(size).ok()?.variance_split.map(|[sampling, parameter]| VarianceSplit { sampling, parameter })
    }

    fn plug_in(&self, size: f64) -> Option<PlugIn> {
        let dists = [0, 1].map(|index| self.solution.joint().marginal(index));
        let medians = dists.each_ref().map(|dist| dist.median());
        let assumed = [0, 1].map(|index| (index, write::resolved(medians[index], dists[index].spread()))).into();
        Some(PlugIn { assumed, outcome: self.model.future_sampling(&medians, size) })
    }

    fn forest(&self, level: f64) -> Option<Vec<Band>> {
        self.solution.forest(level)
    }

    fn fitted(&self, xs: &[f64], level: f64) -> Option<Vec<Band>> {
        self.solution.fitted(xs, level)
    }
}

/// Prior × likelihood.
struct Product {
    model: ModelRef,
    priors: [Kernel; 2],
}

impl Target for Product {
    fn ranges(&self) -> Vec<Interval> {
        self.priors.iter().map(|prior| prior.support).collect()
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        (self.priors[0].ln_f)(x[0]) + (self.priors[1].ln_f)(x[1]) + self.model.ln_likelihood(x)
    }
}

/// The slope of a prior's log density, by a central difference that stays inside its support.
pub fn prior_slope(prior: &Kernel, x: f64, width: f64) -> f64 {
    let step = 1e-5 * width.min(x - prior.support.low).min(prior.support.high - x);
    let slope = ((prior.ln_f)(x + step) - (prior.ln_f)(x - step)) / ((x + step) - (x - step));
    if slope.is_finite() { slope } else { 0.0 }
}
