//! The default MCMC run: four adapted chains of HMC, tried again for longer or in another form until they agree.

use super::Job;
use crate::dist::{DistRef, Kernel, Numeric};
use crate::error::Result;
use crate::infer::Marginal;
use crate::math::adaptive::{Failure, Hints};
use crate::math::random::Random;
use crate::mcmc::{Adapter, Chain, Diagnosis, Diagnostics, Outcome, Sampler, UnconstrainedTarget};
use crate::model::Sampled;
use crate::prior::explain;
use crate::scenario::{Scenario, Stream};
use crate::text::write;
use std::rc::Rc;

pub const CHAINS: usize = 4;
const PRIOR_DRAWS: usize = 4000;

/// (draws in each chain, the chance of acceptance to aim for, centred). Centred suits groups that are each well measured.
const ATTEMPTS: [(usize, f64, bool); 3] = [(1000, 0.9, false), (4000, 0.97, false), (4000, 0.9, true)];

pub struct Run {
    pub signature: String,
    pub model: Rc<dyn Sampled>,
    pub kernels: [Kernel; 2],
    /// `None` where improper.
    pub priors: [Option<Marginal>; 2],
    /// For each quantity, how many of its moments exist.
    pub moments: Vec<usize>,
    /// Draw after draw, each with all its quantities; chain after chain.
    pub draws: Vec<f64>,
    pub prior_draws: Vec<f64>,
    pub diagnostics: Vec<Diagnostics>,
    /// Roughly where each of the first two quantities lies, for starting the chains.
    pub starts: [DistRef; 2],
    /// Where the run has ended: what was wrong with it, if anything.
    pub verdict: Option<std::result::Result<(), String>>,
    seeds: Random,
    attempt: usize,
    steps: usize,
    divergences: usize,
    chain: Option<(Chain, Adapter)>,
    diagnosis: Option<Diagnosis>,
}

impl Run {
    pub fn signature(scenario: &Scenario) -> String {
        scenario.data_signature(&[
            scenario.definition.priors[0].key,
            scenario.definition.priors[1].key,
            &crate::scenario::keys::SEED,
        ])
    }

    pub fn new(scenario: &Scenario, model: Rc<dyn Sampled>) -> Result<Self> {
        let slots = scenario.definition.priors;
        let belief = |index: usize| {
            let belief = Marginal::of(&scenario.priors[index], slots[index].range)
                .map_err(|message| slots[index].key.error(message))?;
            if belief.as_ref().is_some_and(|belief| !belief.dist.atoms().is_empty()) {
                return Err(slots[index].key.error("MCMC needs priors without point masses."));
            }
            Ok(belief)
        };
        let priors = [belief(0)?, belief(1)?];
        let kernels = [0, 1].map(|index| {
            priors[index]
                .as_ref()
                .map_or_else(|| scenario.priors[index].kernel(slots[index].range), |it| Kernel::of(it.dist.clone()))
        });
        // The prior times a stand-in for the likelihood: one with its tails, or one with its rough place.
        let tempered = |index: usize, other: Kernel| {
            let Kernel { ln_f, support, hints } = kernels[index].clone();
            let numeric = Numeric::new(Kernel {
                ln_f: Rc::new(move |x| ln_f(x) + (other.ln_f)(x)),
                support,
                hints: hints.and(other.hints),
            });
            numeric
                .map(|numeric| Rc::new(numeric) as DistRef)
                .map_err(|failure: Failure| slots[index].key.error(explain(failure)))
        };
        let mut moments = vec![model.moments_of_rest(&kernels[1]); model.quantities().len()];
        let mut starts = Vec::new();
        for (index, (centre, width)) in model.guess().into_iter().enumerate() {
            let tails = tempered(index, model.envelope(index, priors[1 - index].is_some()))?;
            moments[index] = [tails.mean(), tails.variance()].iter().flatten().count();
            let near = Kernel {
                ln_f: Rc::new(move |x| -5.0 * (x - centre).hypot(2.0 * width).ln()),
                support: kernels[index].support,
                hints: Hints::hump(centre, width),
            };
            starts.push(tempered(index, near).unwrap_or(tails));
        }
        Ok(Self {
            signature: Self::signature(scenario),
            model,
            kernels,
            priors,
            moments,
            draws: Vec::new(),
            prior_draws: Vec::new(),
            diagnostics: Vec::new(),
            starts: [starts[0].clone(), starts[1].clone()],
            verdict: None,
            seeds: scenario.random(Stream::Run),
            attempt: 0,
            steps: 0,
            divergences: 0,
            chain: None,
            diagnosis: None,
        })
    }

    pub fn width(&self) -> usize {
        self.moments.len()
    }

    pub fn column(&self, draws: &[f64], quantity: usize) -> Vec<f64> {
        draws.iter().skip(quantity).step_by(self.width()).copied().collect()
    }

    /// All the quantities at a random start.
    pub fn start(&self, random: &mut Random) -> Vec<f64> {
        let [first, second] =
            [0, 1].map(|index| self.starts[index].quantile(crate::dist::Tail::Lower, 0.1 + 0.8 * random.uniform()));
        self.model.complete(first, second, random)
    }

    fn new_chain(&mut self) -> (Chain, Adapter) {
        let (_, aim, centred) = ATTEMPTS[self.attempt];
        let mut space = UnconstrainedTarget::new(self.model.clone().target(self.kernels.clone(), centred));
        let mut random = self.seeds.fork();
        let [mut start, others @ ..] = [(); 5].map(|()| space.freed(&self.start(&mut random)));
        for index in 0..start.len() {
            space.scales[index] =
                others.iter().map(|other| (other[index] - start[index]).abs() / 4.0).sum::<f64>().max(1e-100);
        }
        // Where a conditional is known, it gives a better start and scale than the prior does.
        let mut position = start.clone();
        space.ln_density(&start, &mut position);
        for (index, start) in start.iter_mut().enumerate() {
            if let Some(conditional) = space.target.conditional(index, &position) {
                (*start, space.scales[index]) = (conditional.draw(&mut random), conditional.spread().max(1e-100));
            }
        }
        (Chain::new(space, start, 0.1, random), Adapter::new(aim))
    }

    fn sample(&mut self, length: usize) {
        let (mut chain, mut adapter) = self.chain.take().unwrap_or_else(|| self.new_chain());
        let (outcome, step) = (chain.step(Sampler::Hamiltonian, None), self.steps % (Adapter::STEPS + length));
        if step < Adapter::STEPS {
            adapter.learn(&mut chain);
        } else {
            chain.space.target.report(&chain.position, &mut self.draws);
            self.divergences += usize::from(outcome == Outcome::Divergent);
        }
        self.steps += 1;
        self.chain = (step + 1 < Adapter::STEPS + length).then_some((chain, adapter));
    }

    fn conclude(&mut self) {
        let worst = self
            .diagnostics
            .iter()
            .fold((0.0, f64::INFINITY), |worst, it| (it.r_hat.max(worst.0), it.bulk_ess.min(worst.1)));
        let next = ATTEMPTS.get(self.attempt + 1).filter(|next| !next.2 || self.model.has_forms());
        let draws = self.draws.len() / self.width();
        if worst.0 < 1.01
            && worst.1 >= if self.attempt == 0 { 1000.0 } else { 400.0 }
            && self.divergences * 500 <= draws
        {
            self.verdict = Some(Ok(()));
        } else if next.is_some() {
            (self.attempt, self.steps, self.divergences, self.draws, self.diagnostics) =
                (self.attempt + 1, 0, 0, Vec::new(), Vec::new());
        } else {
            let [r_hat, ess] = [worst.0, worst.1].map(|value| write::significant(value, 3));
            let facts = format!("R-hat {r_hat}, bulk ESS {ess}, {} divergences", self.divergences);
            self.verdict = Some(Err(format!(
                "The chains did not converge ({facts}), so there is no answer. Try firmer priors, or other units."
            )));
        }
    }
}

impl Job for Run {
    fn step(&mut self) {
        let length = ATTEMPTS[self.attempt].0;
        if let ([Some(first), Some(second)], true) = (&self.priors, self.prior_draws.len() < PRIOR_DRAWS * self.width())
        {
            let [first, second] = [first, second].map(|prior| prior.dist.draw(&mut self.seeds));
            self.prior_draws.extend(self.model.complete(first, second, &mut self.seeds));
        } else if self.steps < CHAINS * (Adapter::STEPS + length) {
            self.sample(length);
        } else if self.diagnostics.len() < self.width() {
            let begin = || Diagnosis::new(self.column(&self.draws, self.diagnostics.len()), length, self.divergences);
            let mut diagnosis = if self.diagnosis.is_some() { self.diagnosis.take() } else { Some(begin()) };
            diagnosis.iter_mut().for_each(Diagnosis::advance);
            self.diagnostics.extend(diagnosis.take_if(|it| it.is_done()).map(|it| it.found));
            self.diagnosis = diagnosis;
        } else {
            self.conclude();
        }
    }

    fn progress(&self) -> f64 {
        let sampled = self.steps as f64 / (CHAINS * (Adapter::STEPS + ATTEMPTS[self.attempt].0)) as f64;
        if self.verdict.is_some() {
            1.0
        } else {
            0.7 * sampled + 0.29 * self.diagnostics.len() as f64 / self.width() as f64
        }
    }
}
