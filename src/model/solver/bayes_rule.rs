//! Bayes' rule for one parameter: exact where it can be, and by quadrature elsewhere.

use crate::dist::{Atom, Compound, Counts, DistRef, Kernel, Mixture, Numeric};
use crate::error::{Error, Result};
use crate::math::Interval;
use crate::math::adaptive::Failure;
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::mcmc::Target;
use crate::model::{Marginal, OneParameter, PlugIn, Posterior, ResolvedPrior, SufficientStats, VarianceSplit, Weights};
use crate::prior::{Prior, explain};
use crate::text::rule::MOST_MAGNITUDE;
use crate::text::write;
use std::rc::Rc;

/// A posterior, and ln of the evidence where the prior is proper.
type Updated = std::result::Result<(Marginal, Option<f64>), Failure>;

/// `prior` is what `form` stands for, or `None` where that is improper.
fn update(model: &Rc<dyn OneParameter>, form: &Prior, prior: Option<&Marginal>) -> Updated {
    let range = model.parameter().range;
    if let Some(exact) = model.conjugate(form) {
        return Ok((Marginal::of(&exact.posterior, range).ok().flatten().ok_or(Failure::Infinite)?, exact.ln_evidence));
    }
    match prior {
        _ if model.data().size == 0.0 => Ok((prior.ok_or(Failure::Infinite)?.clone(), Some(0.0))),
        Some(prior) if !prior.parts.is_empty() => update_parts(model, prior),
        Some(prior) if prior.dist.is_discrete() => {
            let weigh = |atom: &Atom| Atom { ln_mass: atom.ln_mass + model.ln_likelihood(atom.at), ..*atom };
            let atoms: Vec<Atom> = prior.dist.atoms().iter().map(weigh).collect();
            let ln_evidence = atoms.iter().fold(f64::NEG_INFINITY, |sum, atom| ln_add(sum, atom.ln_mass));
            if ln_evidence == f64::NEG_INFINITY {
                return Err(Failure::Zero);
            }
            let dist: DistRef = Rc::new(Mixture::new(Vec::new(), atoms));
            let points = Prior::Discrete(dist.atoms().iter().map(|atom| (atom.at, atom.ln_mass.exp())).collect());
            let form = Some(if form.family().is_some() { form.clone() } else { points });
            Ok((Marginal { form, ..Marginal::nameless(dist) }, Some(ln_evidence)))
        }
        _ => {
            let kernel = prior.map_or_else(|| form.kernel(range), |prior| Kernel::of(prior.dist.clone()));
            let hints = kernel.hints.and(model.scaled_likelihood().map(|dist| dist.hints()).unwrap_or_default());
            let ln_prior = kernel.ln_f;
            let model = model.clone();
            let ln_f = Rc::new(move |x| ln_prior(x) + model.ln_likelihood(x));
            let numeric = Numeric::new(Kernel { ln_f, support: kernel.support, hints })?;
            let ln_evidence = prior.map(|_| numeric.integral.ln_total);
            Ok((Marginal::integrated(numeric), ln_evidence))
        }
    }
}

/// Each part is updated by itself, and its weight is multiplied by its own evidence.
fn update_parts(model: &Rc<dyn OneParameter>, prior: &Marginal) -> Updated {
    let mut parts = Vec::new();
    for (ln_weight, part) in &prior.parts {
        parts.push(match update(model, part.form.as_ref().ok_or(Failure::Inexact)?, Some(part)) {
            Err(Failure::Zero) => (f64::NEG_INFINITY, part.clone()),
            updated => updated.map(|(posterior, ln_evidence)| (ln_weight + ln_evidence.unwrap_or(0.0), posterior))?,
        });
    }
    if parts.iter().all(|(ln_weight, _)| *ln_weight == f64::NEG_INFINITY) {
        return Err(Failure::Zero);
    }
    let (posterior, ln_evidence) = Marginal::mixed(parts);
    Ok((posterior, Some(ln_evidence)))
}

#[derive(Clone)]
pub struct UnivariatePosterior {
    model: Rc<dyn OneParameter>,
    stated: Prior,
    prior: Kernel,
    pub marginal: Marginal,
    ln_evidence: Option<f64>,
    weights: Option<Weights>,
}

impl UnivariatePosterior {
    pub fn new(model: Rc<dyn OneParameter>, prior: &ResolvedPrior) -> Result<Self> {
        let (marginal, ln_evidence) = update(&model, &prior.stated, prior.marginal.as_ref())
            .map_err(|failure| prior.slot.key.error(explain(failure)))?;
        let weights = model.conjugate(&prior.stated).map(|exact| exact.weights);
        Ok(Self { model, stated: prior.stated.clone(), prior: prior.kernel(), marginal, ln_evidence, weights })
    }

    /// p(ỹ) = ∫ p(ỹ | θ) p(θ) dθ.
    fn average(&self, marginal: &Marginal, size: f64) -> DistRef {
        let model = self.model.clone();
        let dist = &marginal.dist;
        // A conjugate form may be in disguise, as a flat prior on a chance is.
        let form = marginal.form.as_ref().and_then(|form| model.with_data(SufficientStats::default()).conjugate(form));
        if let Some(exact) = form.and_then(|form| model.conjugate_predictive(&form.posterior, size)) {
            return exact;
        }
        if !marginal.parts.is_empty() {
            return Rc::new(Mixture::new(
                marginal.parts.iter().map(|(ln_weight, part)| (*ln_weight, self.average(part, size))).collect(),
                Vec::new(),
            ));
        }
        if dist.is_discrete() {
            return Rc::new(Mixture::new(
                dist.atoms().iter().map(|atom| (atom.ln_mass, model.sampling(atom.at, size))).collect(),
                Vec::new(),
            ));
        }
        let moments = [
            model.outcome_mean(&**dist, size),
            model.variance_split(&**dist, size).map(|split| split.sampling + split.parameter),
        ];
        let sampler = model.clone();
        let example = model.sampling(dist.median(), size);
        // The model as it would be with one outcome for its data.
        let given_outcome = Rc::new(move |outcome: f64| {
            sampler.with_data(SufficientStats::of_outcome(&*example, size, example.support().clamp(outcome)))
        });
        // How far θ must move from x for an outcome to show it.
        let blur = |x: f64| {
            let expected = model.sampling(x, size).mean().unwrap_or(0.0);
            given_outcome(expected).estimate().map_or(0.0, |estimate| estimate.standard_error)
        };
        let evidence = given_outcome.clone();
        let hints_for =
            move |outcome| evidence(outcome).scaled_likelihood().map(|dist| dist.hints()).unwrap_or_default();
        let sampler = model.clone();
        Rc::new(Compound::new(dist, Rc::new(move |x| sampler.sampling(x, size)), &blur, Box::new(hints_for), moments))
    }
}

impl Posterior for UnivariatePosterior {
    fn marginal(&self, _: usize) -> Result<Marginal> {
        Ok(self.marginal.clone())
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        vec![self.marginal.dist.draw(random)]
    }

    fn ln_evidence(&self) -> Option<f64> {
        self.ln_evidence
    }

    fn scaled_likelihood(&self, _: usize) -> Option<DistRef> {
        self.model.scaled_likelihood()
    }

    fn ln_bayes_factor(&self, null: f64) -> Option<f64> {
        self.model.ln_bayes_factor(&self.stated, null)
    }

    fn algebra(&self) -> Vec<String> {
        self.model.conjugate_formulas(&self.stated)
    }

    fn target(&self, _: bool) -> Option<Rc<dyn Target>> {
        Some(Rc::new(self.clone()))
    }

    fn predictive(&self, size: f64) -> Result<DistRef> {
        let largest = self.model.sampling(self.marginal.dist.equal_tailed(0.999).high, size);
        if largest.is_counts() && largest.mean().is_none_or(|mean| mean > MOST_MAGNITUDE) {
            let message = "The predicted count would pass the limit of 10¹⁵. Predict less, or choose a firmer prior.";
            return Err(Error::new("future", message));
        }
        Ok(Counts::remembered(self.average(&self.marginal, size)))
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        self.model.variance_split(&*self.marginal.dist, size)
    }

    fn plug_in(&self, size: f64) -> Option<PlugIn> {
        let centre = self.marginal.dist.centre();
        let assumed = vec![(0, write::resolved(centre, self.marginal.dist.spread()))];
        Some(PlugIn { assumed, outcome: self.model.sampling(centre, size) })
    }

    fn as_priors(&self) -> Option<Vec<Prior>> {
        Some(vec![self.marginal.form.clone()?])
    }

    fn weights(&self) -> Option<Weights> {
        self.weights
    }
}

/// Prior × likelihood.
impl Target for UnivariatePosterior {
    fn ranges(&self) -> Vec<Interval> {
        vec![self.prior.support]
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        (self.prior.ln_f)(x[0]) + self.model.ln_likelihood(x[0])
    }

    fn conditional(&self, _: usize, _: &[f64]) -> Option<DistRef> {
        self.weights.map(|_| self.marginal.dist.clone())
    }
}
