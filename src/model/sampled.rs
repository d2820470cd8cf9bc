//! A posterior by four adapted chains of HMC, tried again for longer or in another form until they agree.

use super::*;
use crate::dist::{Draws, Kernel, Numeric, Tail};
use crate::math::adaptive::{Failure, Hints};
use crate::math::{mean, sort};
use crate::mcmc::{Adapter, Chain, Diagnostics, Outcome, Sampler, Target, UnconstrainedTarget};
use crate::prior::explain;
use crate::text::write;

pub trait Sampled: Model {
    fn target(self: Rc<Self>, priors: [Kernel; 2], centred: bool) -> Rc<dyn Target>;
    /// A rough (centre, width) of the likelihood, for each parameter.
    fn guess(&self) -> [(f64, f64); 2];
    /// How the likelihood falls in the tails of a parameter, which decides what is finite.
    fn envelope(&self, index: usize, other_is_proper: bool) -> Kernel;
    /// How many of a later quantity's moments exist, up to 2. `second` is the second parameter's prior.
    fn moments_of_rest(&self, second: &Kernel) -> usize;
    /// The height of the fitted curve.
    fn expected(&self, quantities: &[f64], x: f64) -> f64;
}

/// (draws in each chain, the acceptance to tune for, centred).
const ATTEMPTS: [(usize, f64, bool); 3] = [(1000, 0.9, false), (4000, 0.97, false), (4000, 0.9, true)];

struct Run {
    model: Rc<dyn Sampled>,
    kernels: [Kernel; 2],
    moments: Vec<usize>,
    draws: Vec<Vec<f64>>,
    diagnostics: Vec<Diagnostics>,
    random: Random,
}

pub fn posterior(model: Rc<dyn Sampled>, priors: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef> {
    let kernels = [priors[0].continuous()?.kernel(), priors[1].continuous()?.kernel()];
    let tempered = |index: usize, other: Kernel| {
        let Kernel { ln_f, support, hints } = kernels[index].clone();
        let ln_f = Rc::new(move |x| ln_f(x) + (other.ln_f)(x));
        let numeric = Numeric::new(Kernel { ln_f, support, hints: hints.and(other.hints) });
        numeric.map(|it| Rc::new(it) as DistRef).map_err(|failure| priors[index].slot.key.error(explain(failure)))
    };
    let count = |dist: &DistRef| [dist.mean(), dist.variance()].iter().flatten().count();
    let moments = vec![model.moments_of_rest(&kernels[1]); model.quantities().len()];
    let (mut random, kept) = (Random::new(accuracy.seed, 6), Random::new(accuracy.seed, 7));
    let mut run = Run {
        model: model.clone(),
        kernels: kernels.clone(),
        moments,
        draws: Vec::new(),
        diagnostics: Vec::new(),
        random: kept,
    };
    if model.data().is_empty() {
        let improper = || priors[0].slot.key.error(explain(Failure::Infinite));
        let (first, second) = priors[0].marginal.as_ref().zip(priors[1].marginal.as_ref()).ok_or_else(improper)?;
        let least = count(&first.dist).min(count(&second.dist));
        run.moments.iter_mut().for_each(|moments| *moments = least.min(*moments));
        (run.moments[0], run.moments[1]) = (count(&first.dist), count(&second.dist));
        let mut draw = || model.complete(&[first, second].map(|it| it.dist.draw(&mut random)), &mut random);
        run.draws = (0..4000).map(|_| draw()).collect();
        return Ok(Rc::new(run));
    }
    let mut starts = Vec::new();
    for (index, (centre, width)) in model.guess().into_iter().enumerate() {
        let tails = tempered(index, model.envelope(index, priors[1 - index].marginal.is_some()))?;
        run.moments[index] = count(&tails);
        let ln_f = Rc::new(move |x: f64| -5.0 * (x - centre).hypot(2.0 * width).ln());
        let near = Kernel { ln_f, support: kernels[index].support, hints: Hints::hump(centre, width) };
        starts.push(tempered(index, near).unwrap_or(tails));
    }
    let mut facts = String::new();
    for (attempt, (length, target_accept, centred)) in ATTEMPTS.into_iter().enumerate() {
        if centred && !model.has_forms() {
            break;
        }
        let mut divergences = 0;
        run.draws.clear();
        for _ in 0..4 {
            let (mut chain, mut adapter) = (run.chain(&starts, centred, random.fork()), Adapter::new(target_accept));
            for _ in 0..Adapter::STEPS {
                let acceptance = chain.step(Sampler::Hamiltonian).acceptance;
                adapter.learn(&mut chain, acceptance);
            }
            for _ in 0..length {
                divergences += usize::from(chain.step(Sampler::Hamiltonian).outcome == Outcome::Divergent);
                run.draws.push(chain.quantities());
            }
        }
        run.diagnostics = (0..run.moments.len())
            .map(|quantity| Diagnostics::of(&run.column(quantity), length, divergences))
            .collect();
        let (r_hat, ess) =
            run.diagnostics.iter().fold((0.0, f64::MAX), |worst, it| (it.r_hat.max(worst.0), it.bulk_ess.min(worst.1)));
        if r_hat < 1.01 && ess >= if attempt == 0 { 1000.0 } else { 400.0 } && divergences * 500 <= run.draws.len() {
            return Ok(Rc::new(run));
        }
        let [r_hat, ess] = [r_hat, ess].map(|value| write::significant(value, 3));
        facts = format!("R-hat {r_hat}, bulk ESS {ess}, {divergences} divergences");
    }
    let message =
        format!("The chains did not converge ({facts}), so there is no answer. Try firmer priors, or other units.");
    Err(priors[0].slot.key.error(message))
}

impl Run {
    fn column(&self, quantity: usize) -> Vec<f64> {
        self.draws.iter().map(|draw| draw[quantity]).collect()
    }

    fn effective(&self, quantity: usize) -> f64 {
        self.diagnostics.get(quantity).map_or(self.draws.len() as f64, |it| it.bulk_ess.max(1.0))
    }

    fn chain(&self, starts: &[DistRef], centred: bool, mut random: Random) -> Chain {
        let mut target = UnconstrainedTarget::new(self.target(centred));
        let [mut start, others @ ..] = [(); 5].map(|()| {
            let parameters = [0, 1].map(|index| starts[index].quantile(Tail::Lower, 0.1 + 0.8 * random.uniform()));
            target.position(&self.model.complete(&parameters, &mut random))
        });
        for index in 0..start.len() {
            let scale = others.iter().map(|other| (other[index] - start[index]).abs() / 4.0).sum::<f64>();
            let known = target.conditional(index, &start).map(|it| (it.draw(&mut random), it.spread()));
            let (at, scale) = known.unwrap_or((start[index], scale));
            (start[index], target.scales[index]) = (at, scale.max(1e-100));
        }
        Chain::new(target, start, 0.1, random)
    }

    fn outcome_moments(&self, size: f64) -> usize {
        let is_bounded = self.model.future_sampling(&self.draws[0], size).support().is_finite();
        if is_bounded { 2 } else { self.moments[0].min(self.moments[1]) }
    }
}

impl Posterior for Run {
    fn marginal(&self, quantity: usize) -> Result<Marginal> {
        let support = self.kernels.get(quantity).map_or(Interval::REAL, |kernel| kernel.support);
        let draws = Draws::new(self.column(quantity), support, false, self.moments[quantity], self.effective(quantity));
        Ok(Marginal::nameless(Rc::new(draws)))
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        self.draws[(random.uniform() * self.draws.len() as f64) as usize].clone()
    }

    fn ln_evidence(&self) -> Option<f64> {
        None
    }

    fn target(&self, centred: bool) -> Rc<dyn Target> {
        self.model.clone().target(self.kernels.clone(), centred)
    }

    fn predictive(&self, size: f64) -> Result<DistRef> {
        let (mut random, example) = (self.random.clone(), self.model.future_sampling(&self.draws[0], size));
        let outcomes = self.draws.iter().map(|draw| self.model.future_sampling(draw, size).draw(&mut random)).collect();
        let effective = self.effective(0).min(self.effective(1));
        Ok(Rc::new(Draws::new(outcomes, example.support(), example.is_counts(), self.outcome_moments(size), effective)))
    }

    fn variance_split(&self, size: f64) -> Option<VarianceSplit> {
        let samplings = self.draws.iter().map(|draw| self.model.future_sampling(draw, size));
        let (means, variances): (Vec<f64>, Vec<f64>) = samplings.filter_map(|it| it.mean().zip(it.variance())).unzip();
        let centre = mean(&means);
        let parameter = means.iter().map(|mean| (mean - centre).powi(2)).sum::<f64>() / means.len() as f64;
        (self.outcome_moments(size) == 2).then(|| VarianceSplit { sampling: mean(&variances), parameter })
    }

    fn plug_in(&self, size: f64) -> (String, DistRef) {
        let medians = [0, 1].map(|quantity| {
            let mut values = self.column(quantity);
            sort(&mut values);
            values[values.len() / 2]
        });
        ("at the medians".into(), self.model.future_sampling(&medians, size))
    }

    fn diagnostics(&self, quantity: usize) -> Option<Diagnostics> {
        self.diagnostics.get(quantity).copied()
    }

    fn fitted(&self, x: f64, level: f64) -> Option<(f64, Interval)> {
        let heights = self.draws.iter().step_by(self.draws.len() / 1000).map(|draw| self.model.expected(draw, x));
        let dist: DistRef = Rc::new(Draws::new(heights.collect(), Interval::REAL, false, 0, 1.0));
        Some((dist.median(), dist.equal_tailed(level)))
    }
}

/// The slope of a prior's log density, by a central difference that stays inside its support.
pub fn prior_slope(prior: &Kernel, x: f64, width: f64) -> f64 {
    let step = 1e-5 * width.min(x - prior.support.low).min(prior.support.high - x);
    let slope = ((prior.ln_f)(x + step) - (prior.ln_f)(x - step)) / ((x + step) - (x - step));
    if slope.is_finite() { slope } else { 0.0 }
}
