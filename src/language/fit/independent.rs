//! Metropolis chains whose every proposal is a fresh draw from a t around the mode. Where many rows have made the
//! posterior nearly normal, most are accepted, and a draw then costs one density in place of several gradients.

use super::convergence::Checks;
use super::sampler::{CHAINS, DRAWS};
use super::setup::{Setup, better_non_centred};
use super::{Fit, Method, Moves, Points, Run, WORK_BETWEEN_PAUSES};
use crate::language::Graph;
use crate::math::pareto;
use crate::math::random::Random;
use crate::progress::Progress;
use std::rc::Rc;

/// Each chain's first steps, which are not kept.
const WARM_UP: usize = 40;
/// If fewer of those are accepted, NUTS will do better.
const LEAST_ACCEPTED: f64 = 0.5;
/// A heavier tail of the weights means that the posterior reaches where the proposals seldom do.
const MOST_SHAPE: f64 = 0.5;

struct Chain {
    position: Vec<f64>,
    /// ln of the posterior over the proposal's density there.
    ln_weight: f64,
    points: Vec<f64>,
}

struct Proposer<'a> {
    setup: &'a Setup,
    random: &'a mut Random,
    ln_weights: Vec<f64>,
}

impl Proposer<'_> {
    /// Gives whether the chain moved.
    fn step(&mut self, chain: &mut Chain) -> bool {
        let Setup { space, mode, .. } = self.setup;
        let dimension = mode.at.len() as f64;
        // With more dimensions the same tails would waste more proposals.
        let df = 4.0 * dimension + 4.0;
        let stretch = (df / 2.0 / self.random.gamma(df / 2.0)).sqrt();
        let whitened: Vec<f64> = mode.at.iter().map(|_| stretch * self.random.normal()).collect();
        let square: f64 = whitened.iter().map(|z| z * z).sum();
        let position = mode.unwhitened(&whitened);
        let ln_weight = space.ln_density(&position) + (df + dimension) / 2.0 * (square / df).ln_1p();
        self.ln_weights.push(ln_weight);
        let is_accepted = self.random.uniform().ln() < ln_weight - chain.ln_weight;
        if is_accepted {
            chain.position = position;
            chain.ln_weight = ln_weight;
        }
        is_accepted
    }
}

/// `None` unless there is one mode, the posterior is near to normal around it, and the chains pass every check.
pub async fn sample(plain: &Rc<Graph>, setup: &Setup, random: &mut Random, progress: &Progress) -> Option<Fit> {
    let Setup { space, mode, .. } = setup;
    if !mode.is_peak || mode.block.len() < mode.at.len() || setup.has_several_modes() {
        return None;
    }
    let mut proposer = Proposer { setup, random, ln_weights: Vec::new() };
    let start = |_| Chain { position: mode.at.clone(), ln_weight: f64::NEG_INFINITY, points: Vec::new() };
    let mut chains: [Chain; CHAINS] = std::array::from_fn(start);
    let between_pauses = (WORK_BETWEEN_PAUSES / (CHAINS * plain.cost) as f64) as usize + 1;
    let mut moves = 0;
    for step in 0..WARM_UP {
        moves += chains.iter_mut().map(|chain| usize::from(proposer.step(chain))).sum::<usize>();
        if (step + 1) % between_pauses == 0 {
            progress.report(0, 1).await;
        }
    }
    let accepted = moves as f64 / (CHAINS * WARM_UP) as f64;
    if accepted < LEAST_ACCEPTED {
        return None;
    }
    // With a share a accepted, a draw is worth about a / (2 − a) of an independent one.
    let length = (DRAWS as f64 * (2.0 - accepted) / accepted / 100.0).ceil() as usize * 100;
    for step in 0..length {
        for chain in &mut chains {
            proposer.step(chain);
            chain.points.extend(space.graph.plain(&space.constrained(&chain.position)));
        }
        if (step + 1) % between_pauses == 0 {
            progress.report(step, length).await;
        }
    }
    let points = chains.each_ref().map(|chain| &chain.points[..]);
    let checks = Checks::of(plain, &points, length, 0);
    if checks.doubt().is_some() || pareto::smooth(&mut proposer.ln_weights) > MOST_SHAPE {
        return None;
    }
    let run = Run { moves: Moves::Independent, diagnostics: checks.0, non_centred: better_non_centred(&setup.powers) };
    Some(Fit::new(plain, Method::Chains(run), Points::Drawn(points.concat())))
}
