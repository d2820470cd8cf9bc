//! The evidence from draws, by bridge sampling (Meng and Wong, 1996) to a normal that is fitted to half of them.

use super::setup::{space_of, wholly};
use super::table::ln_sum;
use super::{Effort, Fit, Method, Recent, fit, improper};
use crate::language::{Form, Graph, Origin, Program, Role};
use crate::math::autocorrelation::effective_size;
use crate::math::cholesky::Cholesky;
use crate::math::random::Random;
use crate::math::special::ln_add;
use crate::math::{mean, sum_of_squares};
use crate::progress::{Progress, finish};
use crate::text::write;
use std::f64::consts::TAU;
use std::rc::Rc;

const DRAWS: usize = 8000;
/// With more coordinates than this, the draws cannot tell their correlations, and the normal has none.
const MOST_CORRELATED: usize = 60;
const MOST_ITERATIONS: usize = 1000;
/// An estimate with a larger error than this is not given, since the error itself is then unsure.
const MOST_ERROR: f64 = 0.1;

/// A natural log, and its Monte Carlo standard error.
#[derive(Clone, Copy, Debug)]
pub struct LogEstimate {
    pub value: f64,
    pub error: f64,
}

struct Proposal {
    centre: Vec<f64>,
    /// Of the covariance.
    factor: Cholesky,
}

impl Proposal {
    fn fitted(positions: &[&Vec<f64>]) -> Option<Self> {
        let size = positions.first()?.len();
        let count = positions.len() as f64;
        let centre: Vec<f64> = (0..size).map(|i| positions.iter().map(|at| at[i]).sum::<f64>() / count).collect();
        let covariance = |i: usize, j: usize| {
            if i != j && size > MOST_CORRELATED {
                return 0.0;
            }
            positions.iter().map(|at| (at[i] - centre[i]) * (at[j] - centre[j])).sum::<f64>() / (count - 1.0)
        };
        let matrix: Vec<Vec<f64>> = (0..size).map(|i| (0..=i).map(|j| covariance(i, j)).collect()).collect();
        Some(Self { factor: Cholesky::of(&matrix, 0.0).ok()?, centre })
    }

    fn ln_density(&self, position: &[f64]) -> f64 {
        let mut scores: Vec<f64> = position.iter().zip(&self.centre).map(|(x, centre)| x - centre).collect();
        self.factor.solve_lower(&mut scores);
        let term = |(score, scale): (&f64, f64)| -0.5 * (score * score + TAU.ln()) - scale.ln();
        scores.iter().zip(self.factor.diagonal()).map(term).sum()
    }

    fn draw(&self, random: &mut Random) -> Vec<f64> {
        let mut gaps: Vec<f64> = self.centre.iter().map(|_| random.normal()).collect();
        self.factor.times_lower(&mut gaps);
        gaps.iter().zip(&self.centre).map(|(gap, centre)| centre + gap).collect()
    }
}

/// From ln of the target over the proposal, at as many draws from each. The error is Frühwirth-Schnatter's (2004).
fn bridged(at_posterior: &[f64], at_proposal: &[f64]) -> LogEstimate {
    // With r the evidence, each term is l / (l + r) for a draw from the proposal, and r / (l + r) for one from the posterior.
    let terms = |ln_evidence: f64| -> [Vec<f64>; 2] {
        [
            at_proposal.iter().map(|&ln| -ln_add(0.0, ln_evidence - ln)).collect(),
            at_posterior.iter().map(|&ln| -ln_add(0.0, ln - ln_evidence)).collect(),
        ]
    };
    let mut value = mean(at_posterior);
    for _ in 0..MOST_ITERATIONS {
        let [above, below] = terms(value);
        let step = ln_sum(&above) - ln_sum(&below);
        value += step;
        if step.is_nan() || step.abs() < 1e-8 {
            break;
        }
    }
    let [above, below] = terms(value).map(|logs| logs.into_iter().map(f64::exp).collect::<Vec<_>>());
    let relative_variance = |terms: &[f64]| sum_of_squares(terms) / terms.len() as f64 / mean(terms).powi(2);
    let independent = effective_size(&below).min(below.len() as f64);
    let variance = relative_variance(&above) / above.len() as f64 + relative_variance(&below) / independent;
    LogEstimate { value, error: variance.sqrt() }
}

impl Fit {
    /// That of the integral, or else from the draws. `None` under an improper prior, or where the draws cannot tell.
    pub fn estimated_evidence(&self) -> Option<LogEstimate> {
        if let Some(value) = self.ln_evidence {
            return Some(LogEstimate { value, error: 0.0 });
        }
        let Method::Chains(run) = &self.method else { return None };
        if improper(&self.graph).is_some() {
            return None;
        }
        let space = space_of(&self.graph, &wholly(&run.non_centred)).ok()?;
        let position = |point: &Vec<f64>| space.position(&space.graph.standardise(&self.graph, point));
        let positions: Vec<Vec<f64>> = self.points(DRAWS).iter().map(position).collect();
        // Each chain gives its first half to the proposal, and its second to the bridge.
        let halves = positions.chunks(positions.len().div_ceil(2 * super::CHAINS));
        let proposal = Proposal::fitted(&halves.clone().step_by(2).flatten().collect::<Vec<_>>())?;
        let ln_ratio = |position: &Vec<f64>| space.ln_density(position) - proposal.ln_density(position);
        let at_posterior: Vec<f64> = halves.skip(1).step_by(2).flatten().map(ln_ratio).collect();
        let mut random = Random::new(0, 0);
        let at_proposal: Vec<f64> = at_posterior.iter().map(|_| ln_ratio(&proposal.draw(&mut random))).collect();
        Some(bridged(&at_posterior, &at_proposal)).filter(|it| it.value.is_finite() && it.error <= MOST_ERROR)
    }

    /// The evidence of the same model with one unknown fixed. `None` unless the output is an unknown of one number.
    pub fn evidence_with_fixed(&self, output: usize, value: f64, seed: u64) -> Option<LogEstimate> {
        let program = &self.graph.program;
        let variable = &program.variables[self.graph.outputs[output].variable];
        let is_own_line = variable.statement.origin == Origin::Written && variable.levels.is_empty();
        if variable.role != Role::Unknown || !is_own_line || !variable.allowed.contains(value) {
            return None;
        }
        let mut text = program.text.clone();
        text.replace_range(variable.statement.span.clone(), &format!("{} = {}", variable.name(), write::exact(value)));
        let fixed = Program { weight: program.weight, ..Program::new(&text, &program.frame()).ok()? };
        let graph = Rc::new(Graph::new(&Rc::new(fixed), Form::plain(self.graph.form.rows)).ok()?);
        finish(fit(&graph, seed, Effort::Full, &Recent::default(), &Progress::default())).ok()?.estimated_evidence()
    }
}
