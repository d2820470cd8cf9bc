//! Four chains of NUTS, in the form and with the step that the posterior turns out to need.

use super::chain::Chain;
use super::convergence::Checks;
use super::independent;
use super::modes::Mode;
use super::setup::{Powers, Setup, best_powers, better_non_centred, space_of, wholly};
use super::space::Space;
use super::{
    Effort, Fit, IMPOSSIBLE, MOST_WORK, Method, Moves, Points, Run, WORK_BETWEEN_PAUSES, improper, name_of,
    not_pinned_down,
};
use crate::language::{Distribution, Graph};
use crate::math::random::Random;
use crate::mcmc::nuts::Nuts;
use crate::progress::Progress;
use crate::text::write;
use std::rc::Rc;

pub const CHAINS: usize = 4;
const MOST_ROWS: usize = 100_000;
const WARM_UP: usize = 300;
pub const DRAWS: usize = 1000;
/// The length of the warm-up, and of each chain, for a rough answer.
const ROUGH_STEPS: usize = 60;
const PILOT_WARM_UP: usize = 100;
const PILOT_DRAWS: usize = 50;
/// Each chain takes this many draws, even past `MOST_WORK`.
const FEWEST_DRAWS: usize = 20;
const FEWEST_DRAWS_TO_OFFER: usize = 25;
/// Stan's default.
const USUAL_ACCEPT: f64 = 0.8;
/// Past this R-hat, longer chains will not help.
const HOPELESS_R_HAT: f64 = 1.1;

/// The least work before provisional draws are offered, and between offers.
const WORK_BETWEEN_OFFERS: f64 = 1e8;
/// A shorter run is over before helpers could start. With more dimensions, their draws would take too much memory.
const LEAST_WORK_TO_SHARE: f64 = 3e8;
const MOST_DIMENSIONS_TO_SHARE: usize = 600;
/// What NUTS itself does in a leapfrog step, and what it does there for each coordinate.
const OVERHEAD: usize = 400;
const OVERHEAD_PER_COORDINATE: usize = 12;

struct Sampler<'a> {
    plain: &'a Rc<Graph>,
    random: Random,
    progress: &'a Progress,
    /// That of the runs that have ended, whoever did it. The limits go by this, so that helpers change no answer.
    spent: f64,
    /// All that has been done here.
    work: f64,
    /// The work at which to pause next.
    next_pause: f64,
    /// The work at which to offer draws next.
    next_offer: f64,
}

struct Chains {
    all: Vec<Chain>,
    /// That which they all have.
    length: usize,
    /// Tells this run from any other, among the workers that share it.
    task: u64,
}

impl Chains {
    fn points(&self) -> Vec<&[f64]> {
        self.all.iter().map(|chain| chain.points(self.length)).collect()
    }

    fn divergences(&self) -> usize {
        self.all.iter().map(|chain| chain.divergences(self.length)).sum()
    }
}

#[derive(Clone, Copy)]
struct Tuning {
    warm_up: usize,
    target_accept: f64,
}

/// What a short run has found.
struct Pilot {
    powers: Powers,
    /// The plain point at which it ended.
    reached: Vec<f64>,
}

/// One try at chains that converge.
struct Attempt {
    /// The variables to non-centre, where it changes the form.
    new_form: Option<Powers>,
    tuning: Tuning,
}

/// Smaller steps cure most divergences, and the other form most of the rest.
fn attempts(candidates: &[usize], non_centred: &[usize]) -> Vec<Attempt> {
    let first = |target_accept| Attempt { new_form: None, tuning: Tuning { warm_up: WARM_UP, target_accept } };
    let retry = |new_form: Option<&[usize]>, target_accept| Attempt {
        new_form: new_form.map(wholly),
        tuning: Tuning { warm_up: 2 * WARM_UP, target_accept },
    };
    if candidates.is_empty() {
        return vec![first(USUAL_ACCEPT), retry(None, 0.97), retry(None, 0.997)];
    }
    let other = if non_centred.is_empty() { candidates } else { &[] };
    vec![
        first(0.88),
        retry(Some(non_centred), 0.97),
        retry(Some(other), 0.97),
        retry(Some(non_centred), 0.997),
        retry(Some(other), 0.997),
    ]
}

/// The log density and its gradient, in the coordinates that `mode` whitens.
fn whitened_density(space: Rc<Space>, mode: Rc<Mode>) -> impl FnMut(&[f64], &mut [f64]) -> f64 {
    let mut position = vec![0.0; mode.at.len()];
    let mut scratch = Vec::new();
    move |whitened, gradient| {
        position.copy_from_slice(whitened);
        mode.unwhiten(&mut position, &mut scratch);
        let ln_density = space.evaluate(&position, gradient);
        mode.whiten_gradient(gradient, &mut scratch);
        ln_density
    }
}

/// Why a chain cannot move, though there was a point with some density. Under a flat prior, it has drifted out to
/// where the density is level.
fn why_stuck(graph: &Graph) -> String {
    improper(graph).map_or(IMPOSSIBLE.into(), not_pinned_down)
}

fn leapfrog_cost(graph: &Graph) -> usize {
    graph.cost + OVERHEAD + OVERHEAD_PER_COORDINATE * graph.dimension()
}

/// About what a whole run takes, with a gradient counted as its density twice over. Groups take longer paths.
pub fn usual_work(graph: &Graph) -> f64 {
    let has_groups = (0..graph.dimension()).any(|coordinate| graph.is_dependent(graph.variable_of(coordinate)));
    let steps_of_a_draw = if has_groups { 30 } else { 5 };
    (2 * CHAINS * (WARM_UP + DRAWS) * steps_of_a_draw) as f64 * leapfrog_cost(graph) as f64
}

impl Sampler<'_> {
    /// `done` out of `total` is the progress to report, if it is time to pause.
    async fn count(&mut self, leapfrog_steps: usize, done: usize, total: usize) {
        self.work += leapfrog_steps as f64 * leapfrog_cost(self.plain) as f64;
        if self.work > self.next_pause {
            self.next_pause = self.work + WORK_BETWEEN_PAUSES;
            self.progress.report(done, total).await;
        }
    }

    /// Of one chain, after taking in any that helpers have run.
    async fn step(&mut self, setup: &Setup, chains: &mut Chains, place: usize, length: usize) -> Result<(), String> {
        while let Some((other, trace)) = self.progress.sharing().take(chains.task) {
            if let Some(chain) = chains.all.get_mut(other) {
                chain.given = Some(trace);
            }
        }
        let steps = chains.all[place].step(setup).ok_or_else(|| why_stuck(self.plain))?;
        let done = |chain: &Chain| chain.length().min(length) + if chain.is_warming_up() { 0 } else { WARM_UP };
        self.count(steps, chains.all.iter().map(done).sum(), CHAINS * (WARM_UP + length)).await;
        Ok(())
    }

    /// A chain starts up to three of the posterior's sds away in every direction, or nearer where that has no density.
    fn start(&mut self, setup: &Setup, chain: usize, tuning: Tuning) -> Result<Nuts, String> {
        let centre = setup.mode.whitened(&setup.starts[chain]);
        for failures in 0..40 {
            let mut start = centre.clone();
            for (index, coordinate) in start.iter_mut().enumerate() {
                let widest = if setup.mode.block.contains(&index) { 3.0 } else { 1.0 };
                let reach = 0.7_f64.powi(failures) * widest;
                *coordinate += reach * (2.0 * self.random.uniform() - 1.0);
            }
            let density = Box::new(whitened_density(setup.space.clone(), setup.mode.clone()));
            if let Some(nuts) = Nuts::new(density, &start, tuning.warm_up, tuning.target_accept, &mut self.random) {
                return Ok(nuts);
            }
        }
        Err(why_stuck(self.plain))
    }

    async fn pilot(&mut self, setup: &Setup, candidates: &[usize]) -> Result<Pilot, String> {
        let Setup { space, mode, .. } = setup;
        let mut nuts = self.start(setup, 0, Tuning { warm_up: PILOT_WARM_UP, target_accept: USUAL_ACCEPT })?;
        let mut positions = Vec::new();
        for _ in 0..PILOT_WARM_UP + PILOT_DRAWS {
            let draw = nuts.draw().ok_or_else(|| why_stuck(self.plain))?;
            self.count(draw.leapfrog_steps, 0, 1).await;
            positions.push(mode.unwhitened(&draw.position));
        }
        self.spent = self.work;
        Ok(Pilot {
            powers: best_powers(space, &positions[PILOT_WARM_UP..], candidates),
            reached: space.graph.plain(&space.constrained(&positions[positions.len() - 1])),
        })
    }

    fn chains(&mut self, setup: &Setup, tuning: Tuning) -> Result<Chains, String> {
        let most_steps = ((MOST_WORK - self.spent) / (CHAINS * leapfrog_cost(self.plain)) as f64) as usize;
        let mut all = Vec::new();
        for place in 0..CHAINS {
            all.push(Chain::new(self.start(setup, place, tuning)?, tuning.warm_up, most_steps));
        }
        Ok(Chains { all, length: 0, task: setup.mode.ln_density.to_bits() ^ self.random.uniform().to_bits() })
    }

    /// The chains take turns, so that there are draws of all four to show on the way.
    async fn extend(&mut self, setup: &Setup, chains: &mut Chains, length: usize) -> Result<(), String> {
        while chains.length < length && (!chains.all.iter().any(Chain::is_spent) || chains.length < FEWEST_DRAWS) {
            for place in 0..CHAINS {
                while chains.all[place].length() <= chains.length {
                    self.step(setup, chains, place, length).await?;
                }
            }
            chains.length += 1;
            if self.work > self.next_offer && chains.length >= FEWEST_DRAWS_TO_OFFER {
                self.next_offer = self.work + WORK_BETWEEN_OFFERS.max(self.work / 4.0);
                self.progress.offer(self.provisional_fit(setup, chains));
            }
        }
        Ok(())
    }

    /// A helper runs its one chain and leaves it to be sent back. Anyone else asks for help, if the run is long.
    async fn share(&mut self, setup: &Setup, chains: &mut Chains) -> Result<(), String> {
        let sharing = self.progress.sharing();
        let Some(place) = sharing.own_part().filter(|&place| place < CHAINS) else {
            if usual_work(self.plain) > LEAST_WORK_TO_SHARE && self.plain.dimension() <= MOST_DIMENSIONS_TO_SHARE {
                sharing.ask_for(1..CHAINS);
            }
            return Ok(());
        };
        while chains.all[place].length() < DRAWS && !chains.all[place].is_spent() {
            self.step(setup, chains, place, DRAWS).await?;
        }
        let chain = &chains.all[place];
        sharing.give(chains.task, Some(&chain.own).filter(|_| !chain.is_spent()));
        self.progress.report(0, 1).await;
        Ok(())
    }

    /// Lengthens the chains until they pass the checks, or it is plain that they will not. Gives the last checks.
    async fn extend_and_check(&mut self, setup: &Setup, chains: &mut Chains) -> Result<Checks, String> {
        let lengths: &[usize] =
            if self.plain.dimension() > 500 { &[DRAWS, 2 * DRAWS] } else { &[DRAWS, 2 * DRAWS, 4 * DRAWS] };
        let mut checks = Checks::default();
        for &length in lengths {
            self.extend(setup, chains, length).await?;
            checks = Checks::of(self.plain, &chains.points(), chains.length, chains.divergences());
            if checks.doubt().is_none() || chains.divergences() > 0 || checks.has_r_hat_above(HOPELESS_R_HAT) {
                break;
            }
        }
        Ok(checks)
    }

    /// The first of the attempts to converge. `reached` is the plain point around which a new form is set up.
    async fn converge(&mut self, mut setup: Setup, attempts: Vec<Attempt>, reached: &[f64]) -> Result<Fit, String> {
        let mut first_checks = None;
        for (index, attempt) in attempts.into_iter().enumerate() {
            if self.spent > MOST_WORK / 4.0 {
                break;
            }
            if let Some(non_centred) = &attempt.new_form {
                setup = Setup::near(self.plain, non_centred, reached)?;
            }
            let mut chains = self.chains(&setup, attempt.tuning)?;
            if index == 0 {
                self.share(&setup, &mut chains).await?;
            }
            let checks = self.extend_and_check(&setup, &mut chains).await?;
            let steps: usize = chains.all.iter().map(Chain::leapfrog_steps).sum();
            self.spent += steps as f64 * leapfrog_cost(self.plain) as f64;
            if checks.doubt().is_none() {
                return Ok(self.fit(&setup, &chains, checks));
            }
            // No step is small enough to join chains that sit in different modes, and a later run must not hide them.
            let is_split = setup.has_several_modes() && checks.has_r_hat_above(HOPELESS_R_HAT);
            let first = first_checks.get_or_insert(checks);
            let seems_improper = improper(self.plain).is_some() && first.has_r_hat_above(1.5);
            if is_split || seems_improper {
                break;
            }
        }
        Err(first_checks.unwrap_or_default().refusal(self.plain))
    }

    fn fit(&self, setup: &Setup, chains: &Chains, Checks(diagnostics): Checks) -> Fit {
        let run = Run { moves: Moves::Nuts, diagnostics, non_centred: better_non_centred(&setup.powers) };
        Fit::new(self.plain, Method::Chains(run), Points::Drawn(chains.points().concat()))
    }

    fn provisional_fit(&self, setup: &Setup, chains: &Chains) -> Fit {
        Fit { effort: Effort::Rough, ..self.fit(setup, chains, Checks::default()) }
    }
}

/// Looks outwards from a plain point, in the centred form, for a direction in which the area is infinite.
fn check_is_proper_from(plain: &Rc<Graph>, point: &[f64]) -> Result<(), String> {
    let centred = space_of(plain, &Powers::new())?;
    let position = centred.position(&centred.graph.standardise(plain, point));
    match centred.improper_direction(&position) {
        Some(index) => Err(not_pinned_down(&name_of(plain, index))),
        None => Ok(()),
    }
}

/// With `Moves::Independent`, NUTS runs only where those moves will not do.
pub async fn sample(
    plain: &Rc<Graph>,
    seed: u64,
    effort: Effort,
    moves: Moves,
    progress: &Progress,
) -> Result<Fit, String> {
    if plain.form.rows > MOST_ROWS {
        let rows = write::given(plain.form.rows as f64);
        return Err(format!("This model needs MCMC, and {rows} rows are past its limit of 100 000."));
    }
    let mut sampler = Sampler {
        plain,
        random: Random::new(seed, 0),
        progress,
        spent: 0.0,
        work: 0.0,
        next_pause: WORK_BETWEEN_PAUSES,
        next_offer: WORK_BETWEEN_OFFERS,
    };
    // The variables that can be non-centred. At first they all are.
    let candidates = plain.dependents(&[Distribution::Normal, Distribution::LogNormal]);
    let mut setup = Setup::at_modes(plain, &wholly(&candidates))?;
    if moves == Moves::Independent
        && effort == Effort::Full
        && let Some(fit) = independent::sample(plain, &setup, &mut Random::new(seed, 1), progress).await
    {
        return Ok(fit);
    }
    let mut reached = Vec::new();
    if !candidates.is_empty() {
        let pilot = sampler.pilot(&setup, &candidates).await?;
        reached = pilot.reached;
        check_is_proper_from(plain, &reached)?;
        if !setup.has_several_modes() {
            setup = Setup::near(plain, &pilot.powers, &reached)?;
        }
    }
    if effort == Effort::Rough {
        let mut chains = sampler.chains(&setup, Tuning { warm_up: ROUGH_STEPS, target_accept: USUAL_ACCEPT })?;
        sampler.extend(&setup, &mut chains, ROUGH_STEPS).await?;
        return Ok(sampler.provisional_fit(&setup, &chains));
    }
    let attempts = attempts(&candidates, &better_non_centred(&setup.powers));
    sampler.converge(setup, attempts, &reached).await
}
