//! One posterior by several methods, each with what it found and what that cost.

use super::{CHAINS, Chains, Inference, Problem, Progress, Setup};
use crate::dist::{Dist, DistRef, Kernel, Normal, Numeric};
use crate::math::adaptive::{self, Hints, Integral};
use crate::math::quadrature::gauss_nodes;
use crate::math::random::Random;
use crate::math::{Interval, mean, search, sort};
use crate::mcmc::{Sampler, Target};
use crate::text::write::round_significant;
use std::cell::RefCell;
use std::f64::consts::TAU;
use std::rc::Rc;

/// What a method gives: ascending points with weights that add up to 1.
#[derive(Clone, Default)]
pub struct Answer {
    pub points: Vec<(f64, f64)>,
    pub ln_area: Option<f64>,
    pub mode: Option<f64>,
    pub evaluations: f64,
}

impl Answer {
    fn of_draws(mut draws: Vec<f64>, evaluations: f64) -> Self {
        sort(&mut draws);
        Self {
            points: draws.iter().map(|&draw| (draw, 1.0 / draws.len() as f64)).collect(),
            evaluations,
            ..Self::default()
        }
    }

    pub fn of_integral(integral: &Integral) -> Self {
        let points = integral.nodes().into_iter().map(|(x, _, weight)| (x, weight)).collect();
        Self { points, ln_area: Some(integral.ln_total), mode: None, evaluations: integral.evaluations as f64 }
    }

    pub fn expect(&self, f: &dyn Fn(f64) -> f64) -> f64 {
        self.points.iter().filter(|&&(_, weight)| weight > 1e-18).map(|&(x, weight)| weight * f(x)).sum()
    }

    pub fn mean(&self) -> f64 {
        self.expect(&|x| x)
    }

    /// The first point at which the weights reach `p`.
    pub fn quantile(&self, p: f64) -> f64 {
        let mut remaining = p;
        for &(x, weight) in &self.points {
            remaining -= weight;
            if remaining <= 1e-12 {
                return x;
            }
        }
        self.points.last().map_or(0.0, |&(x, _)| x)
    }
}

/// A posterior with one unknown, and the stretch in which the simple methods look for it.
#[derive(Clone)]
pub struct ReferencePosterior {
    pub target: Rc<dyn Target>,
    /// The values that the unknown can take.
    pub range: Interval,
    pub truth: DistRef,
    pub window: Interval,
}

impl ReferencePosterior {
    pub fn new(inference: &Inference) -> Option<Self> {
        if !inference.has_one_unknown() {
            return None;
        }
        let truth = inference.posterior.dist.clone();
        let core = truth.equal_tailed(0.9);
        let support = truth.support();
        let window = truth.equal_tailed(1.0 - 2e-7).padded(0.15).within(core.padded(8.0)).within(support);
        Some(Self {
            range: inference.quantity().range,
            target: inference.joint.target(false)?,
            window: if window.width() > 0.3 * support.width() { support } else { window },
            truth,
        })
    }

    fn ln_f(&self, x: f64) -> f64 {
        Interval::new(-1e300, 1e299).clamp(self.target.ln_density(&[x]))
    }

    /// The midpoint rule.
    pub fn grid(&self, count: usize) -> Answer {
        let xs: Vec<f64> = (0..count).map(|cell| self.window.at((cell as f64 + 0.5) / count as f64)).collect();
        let ln_heights: Vec<f64> = xs.iter().map(|&x| self.ln_f(x)).collect();
        let highest = (0..count).fold(0, |best, cell| if ln_heights[cell] > ln_heights[best] { cell } else { best });
        let ln_top = ln_heights[highest];
        let height = |cell: usize| (ln_heights[cell] - ln_top).exp();
        let total: f64 = (0..count).map(height).sum();
        Answer {
            points: (0..count).map(|cell| (xs[cell], height(cell) / total)).collect(),
            ln_area: Some(ln_top + (total * self.window.width() / count as f64).ln()),
            mode: Some(xs[highest]),
            evaluations: count as f64,
        }
    }

    fn hints(&self) -> Hints {
        Hints { breaks: vec![self.window.low, self.window.high], foci: Vec::new() }
    }

    /// The product's own quadrature, given no hint but the window, and stopped after this many splits.
    pub fn quadrature(&self, splits: usize) -> Option<Integral> {
        adaptive::attempt_within(&|x| self.target.ln_density(&[x]), self.truth.support(), &self.hints(), 1.0, splits)
            .ok()
    }

    /// The same quadrature run to its end, as a distribution with quantiles.
    pub fn numeric(&self) -> Option<DistRef> {
        let target = self.target.clone();
        let ln_f = Rc::new(move |x| target.ln_density(&[x]));
        let kernel = Kernel { ln_f, support: self.truth.support(), hints: self.hints() };
        Some(Rc::new(Numeric::new(kernel).ok()?))
    }

    /// The places that a golden-section search for the mode tries, with ln of the height at each.
    pub fn climb(&self) -> Vec<(f64, f64)> {
        let tried = RefCell::new(Vec::new());
        let depth = |x: f64| {
            let height = self.ln_f(x);
            tried.borrow_mut().push((x, height));
            -height
        };
        search::minimum(&depth, self.window);
        // Past this the bracket is as narrow as rounding allows.
        tried.take().into_iter().take(40).collect()
    }

    /// The normal curve with the same height and curvature at the best place tried, where it bends downwards there.
    pub fn laplace(&self, tried: &[(f64, f64)]) -> (Answer, Option<Normal>) {
        let best = tried.iter().copied().max_by(|(_, a), (_, b)| a.total_cmp(b));
        let (mode, ln_top) = best.unwrap_or((self.window.middle(), 0.0));
        let step = 1e-3 * self.truth.spread();
        let curvature = (2.0 * ln_top - self.ln_f(mode - step) - self.ln_f(mode + step)) / (step * step);
        let is_inside = [mode - step, mode + step].iter().all(|&x| self.truth.support().contains(x));
        let has_peak = is_inside && curvature * self.window.width().powi(2) > 1e-3 && curvature < 1e200;
        let mut answer = Answer { mode: Some(mode), evaluations: tried.len() as f64 + 2.0, ..Answer::default() };
        if !has_peak {
            return (answer, None);
        }
        let normal = Normal { mean: mode, sd: curvature.powf(-0.5) };
        // Six panels of 2.6 sds each reach 7.8 sds to either side.
        for place in -3..3 {
            let panel = Interval::around(mode + f64::from(2 * place + 1) * 1.3 * normal.sd, 1.3 * normal.sd);
            answer.points.extend(gauss_nodes(panel).map(|(x, weight)| (x, weight * normal.ln_density(x).exp())));
        }
        answer.ln_area = Some(ln_top + (normal.sd * TAU.sqrt()).ln());
        (answer, Some(normal))
    }
}

/// Independent draws.
pub async fn monte_carlo(dist: &dyn Dist, count: usize, mut random: Random, progress: &Progress) -> Vec<f64> {
    let mut draws = Vec::with_capacity(count);
    for done in 0..count {
        draws.push(dist.draw(&mut random));
        if done % 64 == 0 {
            progress.report(done, count).await;
        }
    }
    draws
}

impl Sampler {
    /// In sds of the posterior. Metropolis's is the optimum of Roberts, Gelman and Gilks (1997).
    pub fn usual_step(self, dimension: usize) -> f64 {
        match self {
            Self::Metropolis => round_significant(2.4 / (dimension as f64).sqrt(), 2),
            Self::Gibbs => 2.0,
            Self::Hamiltonian => 0.3,
        }
    }
}

/// The methods that draw, on one posterior.
pub struct MethodComparison {
    /// By Monte Carlo, Metropolis, Gibbs and HMC. An independent draw counts as one evaluation.
    pub answers: Vec<Answer>,
    /// Twelve runs one after another: of independent draws, and by Metropolis.
    runs: [Vec<f64>; 2],
}

impl MethodComparison {
    const DRAWS: usize = 1000;
    const RUNS: usize = 12;
    const WARM_UP: usize = 50;

    pub async fn of(truth: &dyn Dist, problem: &Problem, mut random: Random, progress: &Progress) -> Self {
        let mut run = async |sampler: Sampler, length: usize| {
            let setup = Setup { sampler, step_size: sampler.usual_step(1), start: 1.0 };
            let mut chains = Chains::new(problem.clone(), setup, random.fork());
            chains.run(Self::WARM_UP + length, f64::INFINITY, progress).await;
            (chains.kept(0, Self::WARM_UP, Self::WARM_UP + length), chains.evaluations())
        };
        let mut answers = Vec::new();
        let mut walked = Vec::new();
        for sampler in [Sampler::Metropolis, Sampler::Gibbs, Sampler::Hamiltonian] {
            let (draws, evaluations) = run(sampler, Self::DRAWS / CHAINS).await;
            answers.push(Answer::of_draws(draws, evaluations));
        }
        for _ in 0..Self::RUNS / CHAINS {
            let (draws, _) = run(Sampler::Metropolis, Self::DRAWS).await;
            walked.extend(draws);
        }
        let independent = monte_carlo(truth, Self::RUNS * Self::DRAWS, random, progress).await;
        answers.insert(0, Answer::of_draws(independent[..Self::DRAWS].to_vec(), Self::DRAWS as f64));
        Self { answers, runs: [independent, walked] }
    }

    /// The root mean square error of the mean, against the number of draws: independent, and by Metropolis.
    pub fn errors(&self, truth: f64) -> [Vec<(f64, f64)>; 2] {
        self.runs.each_ref().map(|draws| {
            let error = |count: usize| {
                let squares = draws.chunks_exact(Self::DRAWS).map(|run| (mean(&run[..count]) - truth).powi(2));
                (count as f64, (squares.sum::<f64>() / Self::RUNS as f64).sqrt())
            };
            [2, 5, 10, 20, 50, 100, 200, 500, 1000].map(error).to_vec()
        })
    }
}
