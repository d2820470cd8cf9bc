//! A belief about one unknown, and Bayes' rule on it: exact where it can be, and by quadrature elsewhere.

use crate::dist::{Atom, Compound, Counts, DistRef, Kernel, Mixture, Numeric};
use crate::math::Interval;
use crate::math::adaptive::{Failure, Integral};
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::model::{Data, Predictive, Single, VarianceSplit, Weights};
use crate::prior::Prior;
use crate::text::rule::MOST_MAGNITUDE;
use crate::text::write;
use std::rc::Rc;

/// A proper prior or posterior.
#[derive(Clone)]
pub struct Marginal {
    pub dist: DistRef,
    /// The same distribution stated as a prior, where it can be.
    pub form: Option<Prior>,
    /// The components of a mixture, as (ln probability, belief).
    pub parts: Vec<(f64, Marginal)>,
}

pub struct Updated {
    pub posterior: Marginal,
    /// `None` under an improper prior.
    pub ln_evidence: Option<f64>,
    pub weights: Option<Weights>,
    /// Where quadrature was needed, the least accurate of its integrals.
    pub integral: Option<Rc<Integral>>,
}

impl Marginal {
    pub fn nameless(dist: DistRef) -> Self {
        Self { dist, form: None, parts: Vec::new() }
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
    fn mixed(mut parts: Vec<(f64, Self)>) -> (Self, f64) {
        let largest = parts.iter().fold(f64::NEG_INFINITY, |largest, part| largest.max(part.0));
        let ln_rest = parts.iter().fold(f64::NEG_INFINITY, |sum, part| ln_add(sum, part.0 - largest));
        parts.iter_mut().for_each(|part| part.0 = part.0 - largest - ln_rest);
        let dist = Rc::new(Mixture::new(parts.iter().map(|part| (part.0, part.1.dist.clone())).collect(), Vec::new()));
        let forms: Option<Vec<_>> = parts.iter().map(|part| Some((part.0.exp(), part.1.form.clone()?))).collect();
        (Self { dist, form: forms.map(Prior::Mix), parts }, largest + ln_rest)
    }
}

/// `belief` is what `form` stands for, or `None` where that is improper.
pub fn update(model: &Rc<dyn Single>, form: &Prior, belief: Option<&Marginal>) -> Result<Updated, Failure> {
    let range = model.parameter().range;
    let plain =
        |posterior, ln_evidence| Updated { posterior, ln_evidence: Some(ln_evidence), weights: None, integral: None };
    if let Some(exact) = model.conjugate(form) {
        let posterior = Marginal::of(&exact.posterior, range).ok().flatten().ok_or(Failure::Infinite)?;
        return Ok(Updated { posterior, ln_evidence: exact.ln_evidence, weights: Some(exact.weights), integral: None });
    }
    match belief {
        None if !model.has_data() => Err(Failure::Infinite),
        Some(belief) if !model.has_data() => Ok(plain(belief.clone(), 0.0)),
        Some(belief) if !belief.parts.is_empty() => update_parts(model, belief),
        Some(belief) if belief.dist.is_discrete() => {
            let weigh = |atom: &Atom| Atom { ln_mass: atom.ln_mass + model.ln_likelihood(atom.at), ..*atom };
            let atoms: Vec<Atom> = belief.dist.atoms().iter().map(weigh).collect();
            let ln_evidence = atoms.iter().fold(f64::NEG_INFINITY, |sum, atom| ln_add(sum, atom.ln_mass));
            if ln_evidence == f64::NEG_INFINITY {
                return Err(Failure::Zero);
            }
            let dist: DistRef = Rc::new(Mixture::new(Vec::new(), atoms));
            let points = Prior::Discrete(dist.atoms().iter().map(|atom| (atom.at, atom.ln_mass.exp())).collect());
            Ok(plain(
                Marginal {
                    form: Some(if form.family().is_some() { form.clone() } else { points }),
                    ..Marginal::nameless(dist)
                },
                ln_evidence,
            ))
        }
        _ => {
            let prior = belief.map_or_else(|| form.kernel(range), |belief| Kernel::of(belief.dist.clone()));
            let hints = prior.hints.and(model.scaled_likelihood().map(|dist| dist.hints()).unwrap_or_default());
            let (ln_prior, model) = (prior.ln_f, model.clone());
            let numeric = Numeric::new(Kernel {
                ln_f: Rc::new(move |x| ln_prior(x) + model.ln_likelihood(x)),
                support: prior.support,
                hints,
            })?;
            let integral = numeric.integral.clone();
            let posterior = Marginal::nameless(Rc::new(numeric));
            Ok(Updated {
                posterior,
                ln_evidence: belief.map(|_| integral.ln_total),
                weights: None,
                integral: Some(integral),
            })
        }
    }
}

/// Each part is updated by itself, and gains weight by its own evidence.
fn update_parts(model: &Rc<dyn Single>, belief: &Marginal) -> Result<Updated, Failure> {
    let (mut parts, mut integral) = (Vec::new(), None::<Rc<Integral>>);
    for (ln_weight, part) in &belief.parts {
        match update(model, part.form.as_ref().ok_or(Failure::Inexact)?, Some(part)) {
            Err(Failure::Zero) => parts.push((f64::NEG_INFINITY, part.clone())),
            updated => {
                let updated = updated?;
                parts.push((ln_weight + updated.ln_evidence.unwrap_or(0.0), updated.posterior));
                integral = integral.into_iter().chain(updated.integral).max_by(|a, b| a.error.total_cmp(&b.error));
            }
        }
    }
    if parts.iter().all(|part| part.0 == f64::NEG_INFINITY) {
        return Err(Failure::Zero);
    }
    let (posterior, ln_evidence) = Marginal::mixed(parts);
    Ok(Updated { posterior, ln_evidence: Some(ln_evidence), weights: None, integral })
}

/// A belief about a model's one unknown.
pub struct SinglePredictive(pub Rc<dyn Single>, pub Marginal);

impl SinglePredictive {
    fn average(&self, belief: &Marginal, size: f64) -> DistRef {
        let (model, dist) = (self.0.clone(), &belief.dist);
        // A conjugate form may be in disguise, as a flat prior on a chance is.
        let form = belief.form.as_ref().and_then(|form| model.with_data(Data::default()).conjugate(form));
        if let Some(exact) = form.and_then(|form| model.conjugate_predictive(&form.posterior, size)) {
            return exact;
        }
        if !belief.parts.is_empty() {
            return Rc::new(Mixture::new(
                belief.parts.iter().map(|part| (part.0, self.average(&part.1, size))).collect(),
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
            model.variance_split(&**dist, size).map(|it| it.sampling + it.parameter),
        ];
        let (sampler, example) = (model.clone(), model.sampling(dist.median(), size));
        let seen = Rc::new(move |outcome: f64| {
            sampler.with_data(Data::of_outcome(&*example, size, example.support().clamp(outcome)))
        });
        let blur =
            |x: f64| seen(model.sampling(x, size).mean().unwrap_or(0.0)).estimate().map_or(0.0, |it| it.standard_error);
        let (sampler, evidence) = (model.clone(), seen.clone());
        let hints_for =
            move |outcome| evidence(outcome).scaled_likelihood().map(|dist| dist.hints()).unwrap_or_default();
        Rc::new(Compound::new(dist, Rc::new(move |x| sampler.sampling(x, size)), &blur, Box::new(hints_for), moments))
    }
}

impl Predictive for SinglePredictive {
    fn predictive(&self, size: f64) -> Result<DistRef, String> {
        let largest = self.0.sampling(self.1.dist.equal_tailed(0.999).high, size);
        if largest.is_counts() && largest.mean().is_none_or(|mean| mean > MOST_MAGNITUDE) {
            return Err(
                "The predicted count would pass the limit of 10¹⁵. Predict less, or choose a firmer prior.".into()
            );
        }
        Ok(Counts::remembered(self.average(&self.1, size)))
    }

    fn drawn(&self, size: f64, random: &mut Random) -> DistRef {
        self.0.sampling(self.1.dist.draw(random), size)
    }

    fn plug_in(&self, size: f64) -> (String, DistRef) {
        let centre = self.1.dist.centre();
        (
            format!("{} = {}", self.0.parameter().symbol, write::resolved(centre, self.1.dist.spread())),
            self.0.sampling(centre, size),
        )
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        self.0.variance_split(&*self.1.dist, size)
    }
}
