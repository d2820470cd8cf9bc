//! An inference from the draws of a run.

use super::{Effort, Inference, Job, Marginal, Method, Run};
use crate::dist::{DistRef, Draws};
use crate::error::Result;
use crate::math::random::Random;
use crate::math::{mean, sort};
use crate::model::{Predictive, Sampled, VarianceSplit};
use crate::scenario::{Scenario, Stream};
use std::cell::RefCell;
use std::rc::Rc;

/// The run may not have ended. Until it has, and has converged, the numbers only stand in for an answer.
pub fn infer(scenario: &Scenario, model: Rc<dyn Sampled>, effort: Effort) -> Result<Inference> {
    let earlier = effort.earlier.and_then(|earlier| earlier.run.clone());
    let shared = match earlier.filter(|run| run.borrow().signature == Run::signature(scenario)) {
        Some(run) => run,
        None => Rc::new(RefCell::new(Run::new(scenario, model.clone())?)),
    };
    if !effort.can_wait {
        shared.borrow_mut().finish();
    }
    let (run, focus, parameter) = (shared.borrow(), model.focus(), model.parameter());
    let pending = !run.is_done();
    // The last answer keeps the controls steady while the next is found.
    if let Some(earlier) =
        effort.earlier.filter(|it| pending && it.run.is_some() && it.model.parameter().symbol == parameter.symbol)
    {
        return Ok(Inference { model, run: Some(shared.clone()), pending, ..earlier.clone() });
    }
    let mut random = scenario.random(Stream::Future);
    let draws: Rc<[f64]> =
        if pending { [(); 8].map(|()| run.start(&mut random)).concat().into() } else { run.draws.as_slice().into() };
    let effective =
        |quantity: usize| run.diagnostics.get(quantity).filter(|_| !pending).map_or(8.0, |it| it.bulk_ess.max(1.0));
    let marginal = |draws: &[f64], moments, effective| {
        let support = run.kernels.get(focus).map_or(parameter.range, |kernel| kernel.support);
        Marginal::nameless(Rc::new(Draws::new(run.column(draws, focus), support, false, moments, effective)))
    };
    let proper = run.priors[0].as_ref().zip(run.priors[1].as_ref()).filter(|_| !pending);
    let prior_moments = proper.map_or(0, |(a, b)| {
        [a.dist.mean().and(b.dist.mean()), a.dist.variance().and(b.dist.variance())].iter().flatten().count()
    });
    let prior_count = (run.prior_draws.len() / run.width()) as f64;
    let outlook = |draws: Rc<[f64]>, moments, effective| {
        Rc::new(SampledPredictive {
            model: model.clone(),
            draws,
            width: run.width(),
            moments,
            effective,
            random: random.clone(),
        }) as Rc<dyn Predictive>
    };
    Ok(Inference {
        method: Method::Mcmc,
        stated: scenario.priors[0].clone(),
        prior: run.priors.get(focus).cloned().unwrap_or_else(|| {
            proper.map(|_| marginal(&run.prior_draws, prior_moments.min(run.moments[focus]), prior_count))
        }),
        posterior: marginal(&draws, run.moments[focus], effective(focus)),
        ln_evidence: None,
        weights: None,
        integral: None,
        plane: None,
        outlooks: [
            proper.map(|_| outlook(run.prior_draws.as_slice().into(), prior_moments, prior_count)),
            Some(outlook(draws, run.moments[0].min(run.moments[1]), effective(0).min(effective(1)))),
        ],
        run: Some(shared.clone()),
        pending,
        model,
    })
}

struct SampledPredictive {
    model: Rc<dyn Sampled>,
    draws: Rc<[f64]>,
    width: usize,
    /// How many moments an outcome has, if it is unbounded.
    moments: usize,
    effective: f64,
    random: Random,
}

impl SampledPredictive {
    fn samplings(&self, size: f64) -> impl Iterator<Item = DistRef> {
        self.draws.chunks(self.width).map(move |draw| self.model.sampling(draw, size))
    }

    fn moments_of(&self, example: &DistRef) -> usize {
        if example.support().is_finite() { 2 } else { self.moments }
    }
}

impl Predictive for SampledPredictive {
    fn predictive(&self, size: f64) -> std::result::Result<DistRef, String> {
        let (mut random, example) = (self.random.clone(), self.model.sampling(&self.draws, size));
        let outcomes = self.samplings(size).map(|sampling| sampling.draw(&mut random)).collect();
        Ok(Rc::new(Draws::new(
            outcomes,
            example.support(),
            example.is_counts(),
            self.moments_of(&example),
            self.effective,
        )))
    }

    fn drawn(&self, size: f64, random: &mut Random) -> DistRef {
        let index = (random.uniform() * (self.draws.len() / self.width) as f64) as usize;
        self.model.sampling(&self.draws[index * self.width..], size)
    }

    fn plug_in(&self, size: f64) -> (String, DistRef) {
        let median = |quantity: usize| {
            let mut values: Vec<f64> =
                self.draws.iter().skip(quantity).step_by(self.width).take(1000).copied().collect();
            sort(&mut values);
            values[values.len() / 2]
        };
        ("at the medians".into(), self.model.sampling(&[median(0), median(1)], size))
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        let (means, variances): (Vec<f64>, Vec<f64>) =
            self.samplings(size).filter_map(|it| it.mean().zip(it.variance())).unzip();
        let centre = mean(&means);
        let parameter = means.iter().map(|mean| (mean - centre).powi(2)).sum::<f64>() / means.len() as f64;
        (self.moments_of(&self.model.sampling(&self.draws, size)) == 2)
            .then(|| VarianceSplit { sampling: mean(&variances), parameter })
    }
}
