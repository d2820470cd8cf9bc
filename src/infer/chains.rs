//! Four chains for watching: no adaptation, every step recorded, and as long as they are asked to be.

use super::{Problem, Progress};
use crate::math::random::Random;
use crate::mcmc::{Chain, Decision, Diagnostics, Outcome, Sampler};

pub const CHAINS: usize = 4;

#[derive(Clone, Copy)]
pub struct Setup {
    pub sampler: Sampler,
    pub step_size: f64,
    /// How many of the posterior's sds from its middle the chains start.
    pub start: f64,
}

#[derive(Clone)]
struct Record {
    chain: Chain,
    /// All the quantities, at the start and after each step.
    values: Vec<Vec<f64>>,
    outcomes: Vec<Outcome>,
}

#[derive(Clone)]
pub struct Chains {
    pub setup: Setup,
    pub problem: Problem,
    records: Vec<Record>,
    /// Where the first chain went in each step, in the two quantities that are watched.
    trails: Vec<Vec<(f64, f64)>>,
    /// Those of the first chain.
    decisions: Vec<Option<Decision>>,
}

impl Chains {
    pub const MOST_STEPS: usize = 4000;

    pub fn new(problem: Problem, setup: Setup, mut random: Random) -> Self {
        let start = |number: usize| {
            // The four corners in the first two coordinates; on a line, two far and two near.
            let side = |index: usize| {
                if problem.centre.len() == 1 {
                    [1.0, -1.0, 0.5, -0.5][number]
                } else {
                    [[1.0, -1.0, 1.0, -1.0], [-1.0, 1.0, 1.0, -1.0], [0.0; 4]][index.min(2)][number]
                }
            };
            let random = random.fork();
            let at = |distance: f64| {
                let position = (0..problem.centre.len())
                    .map(|index| problem.centre[index] + distance * side(index) * problem.target.scales[index]);
                Chain::new(problem.target.clone(), position.collect(), setup.step_size, random.clone())
            };
            // A start where the density is zero moves in until it is not.
            let mut nearer = (0..12).map(|tries| at(setup.start * 0.6_f64.powi(tries)));
            let chain = nearer.find(Chain::has_density).unwrap_or_else(|| at(0.0));
            Record { values: vec![chain.quantities()], outcomes: Vec::new(), chain }
        };
        Self { records: (0..CHAINS).map(start).collect(), setup, problem, trails: Vec::new(), decisions: Vec::new() }
    }

    pub fn steps(&self) -> usize {
        self.trails.len()
    }

    /// Goes on until each chain has taken at least this many steps, or until it has made `most_evaluations` more.
    pub async fn run(&mut self, steps: usize, most_evaluations: f64, progress: &Progress) {
        let [x, y] = self.problem.watched;
        let limit = self.evaluations() + most_evaluations;
        for done in self.steps()..steps {
            if self.evaluations() > limit {
                break;
            }
            for (number, Record { chain, values, outcomes }) in self.records.iter_mut().enumerate() {
                let transition = chain.step(self.setup.sampler);
                outcomes.push(transition.outcome);
                values.push(chain.quantities());
                if number == 0 {
                    self.decisions.push(transition.decision);
                    let visited = transition.trajectory.iter().map(|position| chain.target.quantities(position));
                    self.trails.push(visited.map(|quantities| (quantities[x], quantities[y])).collect());
                }
            }
            progress.report(done, steps).await;
        }
    }

    pub fn value(&self, chain: usize, step: usize, quantity: usize) -> f64 {
        self.records[chain].values[step][quantity].clamp(-1e100, 1e100)
    }

    /// Of a step, which counts from 1.
    pub fn outcome(&self, chain: usize, step: usize) -> Outcome {
        self.records[chain].outcomes[step - 1]
    }

    /// Where the first chain went in a step, which counts from 1.
    pub fn trail(&self, step: usize) -> &[(f64, f64)] {
        &self.trails[step - 1]
    }

    pub fn decision(&self, step: usize) -> Option<Decision> {
        self.decisions[step - 1]
    }

    /// One quantity after `warm_up` and up to `steps`, chain after chain.
    pub fn kept(&self, quantity: usize, warm_up: usize, steps: usize) -> Vec<f64> {
        (0..CHAINS).flat_map(|chain| (warm_up + 1..=steps).map(move |step| self.value(chain, step, quantity))).collect()
    }

    pub fn count(&self, outcome: Outcome, warm_up: usize, steps: usize) -> usize {
        let outcomes = self.records.iter().flat_map(|record| record.outcomes.get(warm_up..steps).unwrap_or(&[]));
        outcomes.filter(|&&other| other == outcome).count()
    }

    /// `None` where too few draws are kept.
    pub fn diagnostics(&self, quantity: usize, warm_up: usize, steps: usize) -> Option<Diagnostics> {
        let length = steps.checked_sub(warm_up).filter(|&length| length >= Diagnostics::FEWEST_DRAWS)?;
        let divergences = self.count(Outcome::Divergent, warm_up, steps);
        Some(Diagnostics::of(&self.kept(quantity, warm_up, steps), length, divergences))
    }

    pub fn evaluations(&self) -> f64 {
        self.records.iter().map(|record| f64::from(record.chain.target.evaluations.get())).sum()
    }
}
