//! Four chains of NUTS, in the form and with the step that the posterior turns out to need.

use super::modes::{self, Mode};
use super::space::Space;
use super::{Fit, IMPOSSIBLE, Method, Points, Run, improper, name_of, not_pinned_down};
use crate::language::{Form, Graph, Law};
use crate::math::random::Random;
use crate::math::{Interval, mean, sum_of_squares};
use crate::mcmc::nuts::Nuts;
use crate::mcmc::{Diagnostics, Doubt};
use crate::progress::Progress;
use crate::text::write;
use std::rc::Rc;

pub const CHAINS: usize = 4;
const WARM_UP: usize = 300;
const DRAWS: usize = 1000;
/// Operations between pauses, before the first provisional draws, and in all. A second holds about 500 million.
const WORK: [f64; 3] = [2e6, 1e8, 2e10];
/// What NUTS itself does in a leapfrog step, in the same unit.
const OVERHEAD: usize = 400;

struct Sampler<'a> {
    plain: &'a Rc<Graph>,
    random: Random,
    progress: &'a Progress,
    work: f64,
    /// The work at which to pause next, and to offer draws next.
    due: [f64; 2],
}

/// One form of the model, with a position for each chain to start near.
struct Setup {
    space: Rc<Space>,
    mode: Rc<Mode>,
    starts: Vec<Vec<f64>>,
}

#[derive(Default)]
struct Chains {
    samplers: Vec<Nuts>,
    /// For each chain, its plain points one after another.
    points: [Vec<f64>; CHAINS],
    length: usize,
    divergences: usize,
}

impl Sampler<'_> {
    fn space(&self, non_centred: &[usize]) -> Result<Rc<Space>, String> {
        let standardised = [non_centred, &self.plain.dependents(&[Law::Uniform])].concat();
        let graph = match standardised.is_empty() {
            true => self.plain.clone(),
            false => Rc::new(
                Graph::new(&self.plain.program, Form { standardised, ..self.plain.form }).map_err(|fault| fault.0)?,
            ),
        };
        Ok(Rc::new(Space::new(graph)))
    }

    /// Chains start in each mode that holds a share of the probability, so that they disagree unless they can cross.
    fn first_setup(&self, non_centred: &[usize]) -> Result<Setup, String> {
        let space = self.space(non_centred)?;
        let mut modes =
            modes::search(&space, if space.ranges.len() > 20 || space.graph.cost > 100_000 { 2 } else { 6 });
        let best = modes.first().ok_or(IMPOSSIBLE)?.clone();
        let is_lost = |_: &usize| {
            !best.is_peak
                && best.block.iter().any(|&it| space.graph.program.variables[space.graph.variable_of(it)].is_improper())
        };
        let level = best
            .level
            .filter(is_lost)
            .filter(|&it| space.graph.program.variables[space.graph.variable_of(it)].is_improper());
        // While its members sit at their centre, a group's spread has no effect on the data.
        let apart: Vec<f64> = best
            .at
            .iter()
            .enumerate()
            .map(|(index, it)| it + if best.block.contains(&index) { 0.0 } else { 0.3 })
            .collect();
        let middle = space.position(&space.graph.start(None));
        let has_collapsed =
            |&&it: &&usize| !best.is_peak && space.ranges[it] == Interval::POSITIVE && best.at[it] < middle[it] - 20.0;
        if let Some(&index) = best.block.iter().find(has_collapsed) {
            let name = name_of(&space.graph, index);
            return Err(format!(
                "The model can fit these data exactly, so {name} runs to 0 and there is no answer. Use data with some scatter, or give {name} a fixed value."
            ));
        }
        if let Some(index) = space.improper_direction(&apart).or(level.filter(|_| best.block.len() == best.at.len())) {
            return Err(not_pinned_down(&name_of(&space.graph, index)));
        }
        modes.retain(|it| it.ln_mass() > best.ln_mass() - 6.0);
        let starts =
            (0..CHAINS).map(|chain| modes.get(chain % modes.len().max(1)).unwrap_or(&best).at.clone()).collect();
        Ok(Setup { space, mode: Rc::new(best), starts })
    }

    /// Another form, around a plain point that a chain has reached.
    fn setup_at(&self, non_centred: &[usize], point: &[f64]) -> Result<Setup, String> {
        let space = self.space(non_centred)?;
        let mode = modes::climb(
            &space,
            space.position(&space.graph.standardise(self.plain, point)),
            &modes::searchable(&space),
        );
        Ok(Setup { starts: vec![mode.at.clone(); CHAINS], mode: Rc::new(mode), space })
    }

    async fn step(&mut self, nuts: &mut Nuts, share: (usize, usize)) -> Result<crate::mcmc::nuts::Draw, String> {
        let draw = nuts.draw().ok_or_else(|| lost(self.plain))?;
        self.work += (draw.leapfrog_steps * (self.plain.cost + OVERHEAD + 12 * self.plain.dimension())) as f64;
        if self.work > self.due[0] {
            self.due[0] = self.work + WORK[0];
            self.progress.report(share.0, share.1).await;
        }
        Ok(draw)
    }

    /// It starts up to three of the posterior's sds away in every direction, or nearer where that has no density.
    fn start(
        &mut self,
        Setup { space, mode, starts }: &Setup,
        chain: usize,
        warm_up: usize,
        target_accept: f64,
    ) -> Result<Nuts, String> {
        let centre = mode.whitened(&starts[chain]);
        let attempt = |tries: i32| {
            let reach = |index: usize| 0.7_f64.powi(tries) * if mode.block.contains(&index) { 3.0 } else { 1.0 };
            let start: Vec<f64> = centre
                .iter()
                .enumerate()
                .map(|(index, it)| it + reach(index) * (2.0 * self.random.uniform() - 1.0))
                .collect();
            let (space, mode, mut position, mut scratch) = (space.clone(), mode.clone(), start.clone(), Vec::new());
            let density = move |whitened: &[f64], gradient: &mut [f64]| {
                position.copy_from_slice(whitened);
                mode.unwhiten(&mut position, &mut scratch);
                let ln_density = space.evaluate(&position, gradient);
                mode.whiten_gradient(gradient, &mut scratch);
                ln_density
            };
            Nuts::new(Box::new(density), &start, warm_up, target_accept, &mut self.random)
        };
        (0..40).find_map(attempt).ok_or_else(|| lost(self.plain))
    }

    /// Non-centring helps while the data say less of a member than its group does. For z = (θ − μ) / τ, the mean
    /// square of the gradient is 1 + τ² / se², which a short run measures. Gives those that it helps, and the last point.
    async fn pilot(&mut self, setup: &Setup, candidates: &[usize]) -> Result<(Vec<usize>, Vec<f64>), String> {
        let (mut nuts, Setup { space, mode, .. }) = (self.start(setup, 0, 100, 0.8)?, setup);
        let (mut position, mut gradient, mut squares) = (mode.at.clone(), mode.at.clone(), vec![0.0; mode.at.len()]);
        for step in 0..150 {
            position = mode.unwhitened(&self.step(&mut nuts, (0, 1)).await?.position);
            if step >= 100 {
                space.evaluate(&position, &mut gradient);
                squares.iter_mut().zip(&gradient).for_each(|(sum, slope)| *sum += slope * slope / 50.0);
            }
        }
        let helps = |&&variable: &&usize| {
            let logs: Vec<f64> = (0..squares.len())
                .filter(|&it| space.graph.variable_of(it) == variable)
                .map(|it| squares[it].ln())
                .collect();
            mean(&logs) < 6_f64.ln()
        };
        Ok((candidates.iter().filter(helps).copied().collect(), space.graph.plain(&space.constrained(&position))))
    }

    async fn warm_up(&mut self, setup: &Setup, steps: usize, target_accept: f64) -> Result<Chains, String> {
        let mut chains = Chains::default();
        for chain in 0..CHAINS {
            let mut nuts = self.start(setup, chain, steps, target_accept)?;
            for step in 0..steps {
                if self.work < WORK[2] {
                    self.step(&mut nuts, (chain * steps + step, CHAINS * (steps + DRAWS))).await?;
                }
            }
            chains.samplers.push(nuts);
        }
        Ok(chains)
    }

    /// The chains take turns, so that there are draws of all four to show on the way.
    async fn extend(
        &mut self,
        Setup { space, mode, .. }: &Setup,
        chains: &mut Chains,
        length: usize,
    ) -> Result<(), String> {
        while chains.length < length && (self.work < WORK[2] || chains.length < 20) {
            for (nuts, points) in chains.samplers.iter_mut().zip(&mut chains.points) {
                let draw = self.step(nuts, (WARM_UP + chains.length, WARM_UP + length)).await?;
                chains.divergences += usize::from(draw.is_divergent);
                points.extend(space.graph.plain(&space.constrained(&mode.unwhitened(&draw.position))));
            }
            chains.length += 1;
            if self.work > self.due[1] && chains.length >= 25 {
                self.due[1] = self.work + WORK[1].max(self.work / 4.0);
                self.progress.offer(Fit { is_provisional: true, ..self.fit(space, chains, Vec::new()) });
            }
        }
        Ok(())
    }

    fn fit(&self, space: &Space, chains: &Chains, diagnostics: Vec<(usize, Diagnostics)>) -> Fit {
        let run = Run { diagnostics, standardised: space.graph.form.standardised.clone() };
        Fit::new(self.plain, Method::Nuts(run), Points::Drawn(chains.points.concat()))
    }

    /// Of the single unknowns, and of those others that look worst by two quick measures: how far the halves of the
    /// chains are apart, and how little they move in a step.
    fn diagnose(&self, chains: &Chains) -> Vec<(usize, Diagnostics)> {
        let (dimension, outputs) = (self.plain.dimension(), self.plain.outputs_of_coordinates());
        let draws = |index: usize| -> Vec<f64> {
            chains
                .points
                .iter()
                .flat_map(|it| it.iter().skip(index).step_by(dimension))
                .map(|it| it.clamp(-1e100, 1e100))
                .collect()
        };
        let (mut checked, others): (Vec<usize>, Vec<usize>) =
            (0..dimension).partition(|&it| it < 40 && self.plain.is_single(self.plain.variable_of(it)));
        let scores = |&index: &usize| {
            let draws = draws(index);
            let (total, halves) =
                (sum_of_squares(&draws), draws.chunks(chains.length / 2).map(mean).collect::<Vec<_>>());
            (
                index,
                [
                    sum_of_squares(&halves) / total,
                    total / draws.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f64>(),
                ],
            )
        };
        let mut scored: Vec<(usize, [f64; 2])> = others.iter().map(scores).collect();
        for measure in [0, 1] {
            scored.sort_by(|a, b| a.1[measure].abs().total_cmp(&b.1[measure].abs()));
            checked.extend(scored.drain(scored.len().saturating_sub(2)..).map(|it| it.0));
        }
        checked
            .into_iter()
            .map(|index| (outputs[index], Diagnostics::of(&draws(index), chains.length, chains.divergences)))
            .collect()
    }
}

/// Why a chain cannot move, though there was a point with some density. Under a flat prior it has run out onto a plain.
fn lost(graph: &Graph) -> String {
    improper(graph).map_or(IMPOSSIBLE.into(), not_pinned_down)
}

fn doubt(diagnostics: &[(usize, Diagnostics)]) -> Option<Doubt> {
    Diagnostics::doubt(&diagnostics.iter().map(|it| it.1).collect::<Vec<_>>())
}

fn refusal(graph: &Graph, diagnostics: &[(usize, Diagnostics)]) -> String {
    let badness = |it: &Diagnostics| it.r_hat.min(9.0) + 1.0 / it.bulk_ess.min(it.tail_ess).max(1.0);
    let Some((output, worst)) = diagnostics.iter().max_by(|a, b| badness(&a.1).total_cmp(&badness(&b.1))) else {
        return IMPOSSIBLE.into();
    };
    let name = &graph.outputs[*output].key;
    let finding = match doubt(diagnostics) {
        _ if worst.r_hat >= 1.05 => format!(
            "the chains disagree about {name} (R-hat {}). It may have two peaks, or trade off with another unknown",
            write::significant(worst.r_hat.min(99.0), 3)
        ),
        Some(Doubt::Divergences(count)) => format!(
            "{} diverged, and {name} was the hardest to explore",
            write::count_of(count as f64, "step", "steps")
        ),
        _ => format!(
            "the draws of {name} are worth only {} independent ones",
            write::given(worst.bulk_ess.min(worst.tail_ess).round())
        ),
    };
    let advice = match improper(graph) {
        Some(open) => format!("The posterior may be improper: try a proper prior on {open}"),
        None => format!("Try a firmer prior on {name}, or a model with fewer unknowns"),
    };
    format!("The sampler did not converge, so there is no answer: {finding}. {advice}.")
}

pub async fn sample(plain: &Rc<Graph>, seed: u64, is_rough: bool, progress: &Progress) -> Result<Fit, String> {
    let mut sampler = Sampler { plain, random: Random::new(seed, 0), progress, work: 0.0, due: [WORK[0], WORK[1]] };
    let candidates = plain.dependents(&[Law::Normal, Law::LogNormal]);
    let (mut setup, mut non_centred) = (sampler.first_setup(&candidates)?, candidates.clone());
    let mut reached = None;
    if !candidates.is_empty() {
        let (helped, point) = sampler.pilot(&setup, &candidates).await?;
        let centred = sampler.space(&[])?;
        if let Some(index) = centred.improper_direction(&centred.position(&centred.graph.standardise(plain, &point))) {
            return Err(not_pinned_down(&name_of(plain, index)));
        }
        if setup.starts.iter().all(|start| *start == setup.starts[0]) {
            (setup, non_centred) = (sampler.setup_at(&helped, &point)?, helped);
        }
        reached = Some(point);
    }
    if is_rough {
        let mut chains = sampler.warm_up(&setup, 60, 0.8).await?;
        sampler.extend(&setup, &mut chains, 60).await?;
        return Ok(Fit { is_provisional: true, ..sampler.fit(&setup.space, &chains, Vec::new()) });
    }
    // Smaller steps cure most divergences, and the other form most of the rest.
    let other: Vec<usize> = if non_centred.is_empty() { candidates.clone() } else { Vec::new() };
    let attempts = [
        (&non_centred, if candidates.is_empty() { 0.8 } else { 0.88 }),
        (&non_centred, 0.97),
        (&other, 0.97),
        (&non_centred, 0.997),
        (&other, 0.997),
    ];
    let mut first = None;
    for (attempt, (form, target_accept)) in attempts.into_iter().enumerate() {
        match &reached {
            _ if sampler.work > WORK[2] / 4.0 => break,
            Some(point) if attempt >= 2 => setup = sampler.setup_at(form, point)?,
            None if attempt == 2 || attempt == 4 => continue,
            _ => {}
        }
        let mut chains = sampler.warm_up(&setup, WARM_UP * (1 + attempt.min(1)), target_accept).await?;
        let mut diagnostics = Vec::new();
        for length in [DRAWS, 2 * DRAWS, 4 * DRAWS].into_iter().take(if plain.dimension() > 500 { 2 } else { 3 }) {
            sampler.extend(&setup, &mut chains, length).await?;
            diagnostics = sampler.diagnose(&chains);
            if doubt(&diagnostics).is_none() {
                return Ok(sampler.fit(&setup.space, &chains, diagnostics));
            } else if chains.divergences > 0 || diagnostics.iter().any(|it| it.1.r_hat > 1.1) {
                break;
            }
        }
        // No step is small enough to join chains that sit in different modes, and a later run must not hide them.
        let is_split =
            setup.starts.iter().any(|start| *start != setup.starts[0]) && diagnostics.iter().any(|it| it.1.r_hat > 1.1);
        first.get_or_insert(diagnostics);
        if is_split || (improper(plain).is_some() && first.iter().flatten().any(|it| it.1.r_hat > 1.5)) {
            break;
        }
    }
    Err(refusal(plain, &first.unwrap_or_default()))
}
