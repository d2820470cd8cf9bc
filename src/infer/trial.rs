//! A trial of two treatments, which looks at its posterior after every patient.

use super::Progress;
use crate::dist::{Beta, Dist, Tail};
use crate::math::random::Random;
use crate::math::special::ln_beta;

pub const RUNS: usize = 1000;

#[derive(Clone, Copy)]
pub struct Design {
    /// The beta prior of each arm's chance of a good outcome, and that chance.
    pub priors: [[f64; 2]; 2],
    pub truth: [f64; 2],
    /// Whether each patient goes to an arm with the probability that it is the better. Else they take turns.
    pub is_adaptive: bool,
    /// It stops once either arm is the better with this probability.
    pub threshold: f64,
    pub patients: usize,
}

#[derive(Clone, Copy)]
pub struct Patient {
    pub arm: usize,
    pub is_good: bool,
    /// P(θ₂ > θ₁) afterwards.
    pub probability: f64,
}

/// Means over many runs.
#[derive(Default)]
pub struct Operating {
    pub patients: f64,
    /// Of all the patients, the share in each arm.
    pub shares: [f64; 2],
    /// The share of runs that stop for each arm.
    pub verdicts: [f64; 2],
}

pub struct TrialRuns {
    pub design: Design,
    pub shown: Vec<Patient>,
    /// With equal assignment, and with Thompson sampling.
    pub operating: [Operating; 2],
}

impl Design {
    /// P(θ₂ > θ₁) before any patient.
    pub fn start(&self) -> f64 {
        let [first, second] = self.priors.map(|[alpha, beta]| Beta::new(alpha, beta));
        let by_integral = || <dyn Dist>::expect(&second, &|x| first.tail(Tail::Lower, x).ln());
        if self.priors[0] == self.priors[1] { 0.5 } else { by_integral().unwrap_or(0.5) }
    }

    /// With h = B(α₁ + α₂, β₁ + β₂) / (B(α₁, β₁) B(α₂, β₂)), adding 1 to a shape s moves the probability by ± h / s
    /// (Cook, 2005, "Exact calculation of beta inequalities").
    pub fn run(&self, mut probability: f64, random: &mut Random) -> Vec<Patient> {
        let mut shapes = self.priors;
        let mut patients = Vec::new();
        // The arm that always went first would be a patient ahead, and be picked more often.
        let first = usize::from(random.uniform() < 0.5);
        let [[a, b], [c, d]] = shapes;
        let mut h = (ln_beta(a + c, b + d) - ln_beta(a, b) - ln_beta(c, d)).exp();
        while patients.len() < self.patients
            && (self.threshold == 1.0 || probability.max(1.0 - probability) < self.threshold)
        {
            let arm = if self.is_adaptive {
                usize::from(random.uniform() < probability)
            } else {
                (first + patients.len()) % 2
            };
            let is_good = random.uniform() < self.truth[arm];
            let side = usize::from(!is_good);
            let shape = shapes[arm][side];
            let all: f64 = shapes.as_flattened().iter().sum();
            let favours_second = is_good == (arm == 1);
            let change = if favours_second { h / shape } else { -h / shape };
            probability = (probability + change).clamp(0.0, 1.0);
            h *= (shapes[0][side] + shapes[1][side]) / all * (shapes[arm][0] + shapes[arm][1]) / shape;
            shapes[arm][side] += 1.0;
            patients.push(Patient { arm, is_good, probability });
        }
        patients
    }

    /// The arm that a run has stopped for.
    pub fn verdict(&self, probability: f64) -> Option<usize> {
        (self.threshold < 1.0 && probability.max(1.0 - probability) >= self.threshold)
            .then_some(usize::from(probability > 0.5))
    }
}

impl TrialRuns {
    pub async fn of(design: Design, mut random: Random, progress: &Progress) -> Self {
        let start = design.start();
        let shown = design.run(start, &mut random);
        let mut operating = <[Operating; 2]>::default();
        for (index, means) in operating.iter_mut().enumerate() {
            let design = Design { is_adaptive: index == 1, ..design };
            let mut random = random.fork();
            let mut in_arm = [0.0_f64; 2];
            for run in 0..RUNS {
                let patients = design.run(start, &mut random);
                for patient in &patients {
                    in_arm[patient.arm] += 1.0;
                }
                let probability = patients.last().map_or(start, |last| last.probability);
                if let Some(arm) = design.verdict(probability) {
                    means.verdicts[arm] += 1.0 / RUNS as f64;
                }
                if run % 100 == 0 {
                    progress.report(index * RUNS + run, 2 * RUNS).await;
                }
            }
            let all = in_arm[0] + in_arm[1];
            means.patients = all / RUNS as f64;
            means.shares = in_arm.map(|count| count / all.max(1.0));
        }
        Self { design, shown, operating }
    }
}
