//! One posterior by several methods, each with what it found and what that cost.

use super::{CHAINS, Chains, Inference, Problem, Progress, Setup};
use crate::dist::{Dist, DistRef, Kernel, Normal, Numeric};
use crate::math::adaptive::{self, Hints, Integral};
use crate::math::quadrature::gauss_nodes;
use crate::math::random::Random;
use crate::math::{Interval, search, sort};
use crate::mcmc::{Sampler, Target};
use crate::model::OneParameter;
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
        let points = integral.nodes().into_iter().map(|node| (node.0, node.2)).collect();
        Self { points, ln_area: Some(integral.ln_total), mode: None, evaluations: integral.evaluations as f64 }
    }

    pub fn expect(&self, f: &dyn Fn(f64) -> f64) -> f64 {
        self.points.iter().filter(|point| point.1 > 1e-18).map(|&(x, weight)| weight * f(x)).sum()
    }

    pub fn mean(&self) -> f64 {
        self.expect(&|x| x)
    }

    /// The first point at which the weights reach `p`.
    pub fn quantile(&self, mut p: f64) -> f64 {
        let reaches = |point: &&(f64, f64)| {
            p -= point.1;
            p <= 1e-12
        };
        self.points.iter().find(reaches).or(self.points.last()).map_or(0.0, |point| point.0)
    }
}

/// A posterior with one unknown, and the stretch in which the simple methods look for it.
#[derive(Clone)]
pub struct ReferencePosterior {
    pub target: Rc<dyn Target>,
    pub model: Rc<dyn OneParameter>,
    pub truth: DistRef,
    pub window: Interval,
}

impl ReferencePosterior {
    pub fn new(inference: &Inference) -> Option<Self> {
        let truth = inference.posterior.dist.clone();
        let (core, support) = (truth.equal_tailed(0.9), truth.support());
        let window = truth.equal_tailed(1.0 - 2e-7).padded(0.15).within(core.padded(8.0)).within(support);
        Some(Self {
            model: inference.model.as_one_parameter()?,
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
        let xs = (0..count).map(|cell| self.window.at((cell as f64 + 0.5) / count as f64));
        let heights: Vec<(f64, f64)> = xs.map(|x| (x, self.ln_f(x))).collect();
        let top = heights.iter().fold(heights[0], |top, &it| if it.1 > top.1 { it } else { top });
        let total: f64 = heights.iter().map(|it| (it.1 - top.1).exp()).sum();
        Answer {
            points: heights.iter().map(|it| (it.0, (it.1 - top.1).exp() / total)).collect(),
            ln_area: Some(top.1 + (total * self.window.width() / count as f64).ln()),
            mode: Some(top.0),
            evaluations: count as f64,
        }
    }

    /// The product's own quadrature, given no hint but the window, and stopped after this many splits.
    pub fn quadrature(&self, splits: usize) -> Option<Integral> {
        let hints = Hints { breaks: vec![self.window.low, self.window.high], foci: Vec::new() };
        adaptive::attempt_within(&|x| self.target.ln_density(&[x]), self.truth.support(), &hints, 1.0, splits).ok()
    }

    /// The same quadrature run to its end, as a distribution with quantiles.
    pub fn numeric(&self) -> Option<DistRef> {
        let (target, hints) =
            (self.target.clone(), Hints { breaks: vec![self.window.low, self.window.high], foci: Vec::new() });
        Some(Rc::new(
            Numeric::new(Kernel {
                ln_f: Rc::new(move |x| target.ln_density(&[x])),
                support: self.truth.support(),
                hints,
            })
            .ok()?,
        ))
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
        let (mode, top) =
            tried.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((self.window.middle(), 0.0));
        let step = 1e-3 * self.truth.spread();
        let bend = (2.0 * top - self.ln_f(mode - step) - self.ln_f(mode + step)) / (step * step);
        let is_inside = [mode - step, mode + step].iter().all(|&x| self.truth.support().contains(x));
        let normal = (is_inside && bend * self.window.width().powi(2) > 1e-3 && bend < 1e200)
            .then(|| Normal { mean: mode, sd: bend.powf(-0.5) });
        let panels = normal.into_iter().flat_map(|normal| {
            (-3..3).map(move |z| {
                (normal, Interval::around(mode + f64::from(2 * z + 1) * 1.3 * normal.sd, 1.3 * normal.sd))
            })
        });
        let points = panels.flat_map(|(normal, panel)| {
            gauss_nodes(panel).map(move |(x, weight)| (x, weight * normal.ln_density(x).exp()))
        });
        let ln_area = normal.map(|normal| top + (normal.sd * TAU.sqrt()).ln());
        (Answer { points: points.collect(), ln_area, mode: Some(mode), evaluations: tried.len() as f64 + 2.0 }, normal)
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
            Self::Metropolis => crate::text::write::round_significant(2.4 / (dimension as f64).sqrt(), 2),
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
            chains.run(Self::WARM_UP + length, progress).await;
            (chains.kept(0, Self::WARM_UP, Self::WARM_UP + length), chains.evaluations())
        };
        let (mut answers, mut walked) = (Vec::new(), Vec::new());
        for sampler in [Sampler::Metropolis, Sampler::Gibbs, Sampler::Hamiltonian] {
            let (draws, evaluations) = run(sampler, Self::DRAWS / CHAINS).await;
            answers.push(Answer::of_draws(draws, evaluations));
        }
        for _ in 0..Self::RUNS / CHAINS {
            walked.extend(run(Sampler::Metropolis, Self::DRAWS).await.0);
        }
        let independent = monte_carlo(truth, Self::RUNS * Self::DRAWS, random, progress).await;
        answers.insert(0, Answer::of_draws(independent[..Self::DRAWS].to_vec(), Self::DRAWS as f64));
        Self { answers, runs: [independent, walked] }
    }

    /// The root mean square error of the mean, against the number of draws: independent, and by Metropolis.
    pub fn errors(&self, truth: f64) -> [Vec<(f64, f64)>; 2] {
        self.runs.each_ref().map(|draws| {
            let error = |count: usize| {
                let squares =
                    draws.chunks_exact(Self::DRAWS).map(|run| (crate::math::mean(&run[..count]) - truth).powi(2));
                (count as f64, (squares.sum::<f64>() / Self::RUNS as f64).sqrt())
            };
            [2, 5, 10, 20, 50, 100, 200, 500, 1000].map(error).to_vec()
        })
    }
}
