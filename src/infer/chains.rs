//! Four chains for watching: no adaptation, every step recorded, and as long as they are asked to be.

use super::{CHAINS, Job, Problem};
use crate::math::random::Random;
use crate::mcmc::{Chain, Diagnosis, Diagnostics, Outcome, Sampler, autocorrelation};

#[derive(Clone, Copy)]
pub struct Setup {
    pub sampler: Sampler,
    pub step_size: f64,
    /// How many of the posterior's sds from its middle the chains start.
    pub start: f64,
    /// The two quantities in which the first chain's trails are recorded.
    pub shown: [usize; 2],
}

pub struct Chains {
    pub setup: Setup,
    chains: Vec<Chain>,
    width: usize,
    /// For each chain, all its quantities at the start and after each step.
    values: Vec<Vec<f64>>,
    pub outcomes: Vec<Vec<Outcome>>,
    /// The places that the first chain visited, and where each step's share of them ends.
    trail: Vec<(f64, f64)>,
    trail_ends: Vec<usize>,
    pub wanted: usize,
}

impl Chains {
    pub const MOST_STEPS: usize = 4000;

    pub fn new(problem: &Problem, setup: Setup, mut random: Random) -> Self {
        let start = |number: usize| {
            // The four corners in the first two coordinates; on a line, two far and two near.
            let side = |index: usize| {
                if problem.centre.len() == 1 {
                    [1.0, -1.0, 0.5, -0.5][number]
                } else {
                    [[1.0, -1.0, 1.0, -1.0], [-1.0, 1.0, 1.0, -1.0], [0.0; 4]][index.min(2)][number]
                }
            };
            let at = |distance: f64, random: Random| {
                let free = (0..problem.centre.len())
                    .map(|index| problem.centre[index] + distance * side(index) * problem.space.scales[index]);
                Chain::new(problem.space.clone(), free.collect(), setup.step_size, random)
            };
            // A start where the density is zero moves in until it is not.
            let random = random.fork();
            (0..12)
                .map(|tries| at(setup.start * 0.6_f64.powi(tries), random.clone()))
                .find(Chain::is_possible)
                .unwrap_or_else(|| at(0.0, random))
        };
        let chains: Vec<Chain> = (0..CHAINS).map(start).collect();
        let mut values = vec![Vec::new(); CHAINS];
        chains.iter().zip(&mut values).for_each(|(chain, values)| chain.space.target.report(&chain.position, values));
        Self {
            setup,
            chains,
            width: problem.quantities.len(),
            values,
            outcomes: vec![Vec::new(); CHAINS],
            trail: Vec::new(),
            trail_ends: vec![0],
            wanted: 0,
        }
    }

    /// The steps that every chain has taken, up to those wanted.
    pub fn steps(&self) -> usize {
        self.outcomes[CHAINS - 1].len().min(self.wanted)
    }

    pub fn value(&self, chain: usize, step: usize, quantity: usize) -> f64 {
        self.values[chain][step * self.width + quantity].clamp(-1e100, 1e100)
    }

    /// One quantity after warm-up, chain after chain.
    pub fn kept(&self, quantity: usize, warm_up: usize) -> Vec<f64> {
        let mut kept = Vec::with_capacity(CHAINS * self.steps());
        (0..CHAINS).for_each(|chain| {
            (warm_up + 1..self.steps() + 1).for_each(|step| kept.push(self.value(chain, step, quantity)))
        });
        kept
    }

    pub fn count(&self, outcome: Outcome, from: usize) -> usize {
        self.outcomes
            .iter()
            .flat_map(|all| all.get(from..self.steps()).unwrap_or(&[]))
            .filter(|&&it| it == outcome)
            .count()
    }

    /// Where the first chain went in a step, which counts from 1.
    pub fn trail(&self, step: usize) -> &[(f64, f64)] {
        &self.trail[self.trail_ends[step - 1]..self.trail_ends[step]]
    }

    pub fn evaluations(&self) -> f64 {
        self.chains.iter().map(|chain| f64::from(chain.space.evaluations.get())).sum()
    }
}

impl Job for Chains {
    fn step(&mut self) {
        let Setup { sampler, shown, .. } = self.setup;
        // Reading the clock costs more than a Metropolis step does, so those go in batches.
        let count =
            (self.wanted - self.steps()).min(if sampler == Sampler::Metropolis && self.width < 4 { 64 } else { 1 });
        let (target, mut quantities) = (self.chains[0].space.target.clone(), Vec::new());
        for number in 0..CHAINS {
            let (chain, values, outcomes) =
                (&mut self.chains[number], &mut self.values[number], &mut self.outcomes[number]);
            values.reserve((self.wanted - outcomes.len()) * self.width);
            for _ in 0..count {
                let mut visit = |position: &[f64]| {
                    quantities.clear();
                    target.report(position, &mut quantities);
                    self.trail.push((quantities[shown[0]], quantities[shown[1]]));
                };
                outcomes.push(chain.step(sampler, if number == 0 { Some(&mut visit) } else { None }));
                target.report(&chain.position, values);
                if number == 0 {
                    self.trail_ends.push(self.trail.len());
                }
            }
        }
    }

    fn progress(&self) -> f64 {
        if self.steps() == self.wanted { 1.0 } else { self.steps() as f64 / self.wanted as f64 }
    }
}

/// The diagnostics of a few quantities, the one in question first, and then its autocorrelations.
pub struct Checks {
    pending: Vec<Diagnosis>,
    first: Vec<f64>,
    pub found: Vec<Diagnostics>,
    pub correlations: Vec<f64>,
}

impl Checks {
    pub fn new(chains: &Chains, quantities: &[usize], warm_up: usize) -> Self {
        let (length, divergences) = (chains.steps() - warm_up, chains.count(Outcome::Divergent, warm_up));
        let pending = quantities
            .iter()
            .rev()
            .map(|&quantity| Diagnosis::new(chains.kept(quantity, warm_up), length, divergences));
        Self {
            pending: pending.collect(),
            first: chains.kept(quantities[0], warm_up),
            found: Vec::new(),
            correlations: Vec::new(),
        }
    }
}

impl Job for Checks {
    fn step(&mut self) {
        match self.pending.last_mut() {
            Some(diagnosis) => diagnosis.advance(),
            None => self.correlations = autocorrelation(&self.first, self.first.len() / CHAINS),
        }
        self.found.extend(self.pending.pop_if(|it| it.is_done()).map(|it| it.found));
    }

    fn progress(&self) -> f64 {
        if self.correlations.is_empty() { 0.9 } else { 1.0 }
    }
}
