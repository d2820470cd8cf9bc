//! A sampling distribution averaged over a continuous belief about its parameter, by quadrature.

use super::moments::Moments;
use super::{Dist, DistRef, Kernel, Mixture, Tail, quantile};
use crate::math::Interval;
use crate::math::adaptive::{self, Hints};
use crate::math::special::ln_add;
use std::rc::Rc;

/// Below this, a probability comes mostly from parameter values that the fixed nodes leave out.
const SMALLEST_FROM_NODES: f64 = 1e-4;
/// A belief that needs more breaks than this gets no fixed nodes.
const MOST_BREAKS_FOR_NODES: usize = 30;
/// Integrating over only the likelihood's hump is worth trying where that spares more breaks than this.
const MOST_BREAKS_OUTSIDE: usize = 40;
/// An outcome of greater size is taken to be past all the mass.
const LARGEST_OUTCOME: f64 = 1e200;

/// What is averaged over the belief.
#[derive(Clone, Copy)]
enum Averaged {
    Density,
    Tail(Tail),
}

pub struct Compound {
    belief: DistRef,
    kernel: Kernel,
    sampling: Rc<dyn Fn(f64) -> DistRef>,
    /// Where in the parameter an outcome's probability changes fastest.
    hints_for: Box<dyn Fn(f64) -> Hints>,
    /// The same, averaged over fixed nodes, where few enough of them resolve every outcome.
    nodes: Option<Mixture>,
    median: f64,
    /// The sampling distribution at the median.
    example: DistRef,
    moments: Moments,
    spread: f64,
}

/// The belief's fixed nodes as a mixture, with a break after every four times the `blur`.
fn fixed_nodes(
    kernel: &Kernel,
    reach: Interval,
    sampling: &dyn Fn(f64) -> DistRef,
    blur: &dyn Fn(f64) -> f64,
) -> Option<Mixture> {
    let mut last = reach.low;
    let mut breaks = vec![last];
    while last < reach.high {
        let step = 4.0 * blur(last);
        // At an edge the standard error can be 0.
        last += if step > 0.0 { step } else { 1e-12 * reach.width() };
        breaks.push(last);
        if breaks.len() > MOST_BREAKS_FOR_NODES {
            return None;
        }
    }
    let hints = kernel.hints.clone().and(Hints { breaks, foci: Vec::new() });
    // Only the sum over each piece matters here, and that is far more accurate than its series.
    let slack = 30.0;
    let integral = adaptive::attempt(&*kernel.ln_f, kernel.support, &hints, slack).ok()?;
    let kept = integral.nodes().into_iter().filter(|&(_, _, share)| share > 1e-12);
    Some(Mixture::new(kept.map(|(x, _, share)| (share.ln(), sampling(x))).collect(), Vec::new()))
}

impl Compound {
    /// `blur` is how far the parameter must move, from a given value, to show in the outcome.
    pub fn new(
        belief: &DistRef,
        sampling: Rc<dyn Fn(f64) -> DistRef>,
        blur: &dyn Fn(f64) -> f64,
        hints_for: Box<dyn Fn(f64) -> Hints>,
        moments: [Option<f64>; 2],
    ) -> Self {
        let reach = belief.equal_tailed(1.0 - 1e-7);
        let averaged = belief.clone();
        let ln_f = belief.prepared_ln_density().unwrap_or_else(|| Rc::new(move |x| averaged.ln_averaged_density(x)));
        let kernel = Kernel { ln_f, support: belief.support(), hints: belief.hints() };
        let nodes = fixed_nodes(&kernel, reach, &*sampling, blur);
        let median = belief.median();
        let example = sampling(median);
        let within_one_sd = belief.equal_tailed(0.68);
        let [low, high] = [within_one_sd.low, within_one_sd.high].map(|x| sampling(x).mean().unwrap_or(0.0));
        Self {
            spread: example.spread().hypot((high - low) / 2.0),
            belief: belief.clone(),
            kernel,
            median,
            sampling,
            hints_for,
            nodes,
            example,
            moments: moments.into(),
        }
    }

    /// Whether the outcome is the parameter plus noise, and here the noise is too small for doubles or the belief to show.
    fn is_sharp(&self, x: f64) -> bool {
        let noise = self.example.spread();
        self.support() == Interval::REAL
            && noise < 1e-12 * x.abs()
            && noise < 1e-6 * (self.spread + (x - self.median).abs())
    }

    /// ln of the sampling density or tail at `outcome`, given the `parameter`.
    fn ln_given(&self, parameter: f64, averaged: Averaged, outcome: f64) -> f64 {
        let dist = (self.sampling)(parameter);
        match averaged {
            Averaged::Density => dist.ln_density(outcome),
            Averaged::Tail(tail) => dist.tail(tail, outcome).ln(),
        }
    }

    /// ln of the average, over the belief, of the sampling density or tail at `outcome`.
    fn ln_average(&self, averaged: Averaged, outcome: f64) -> f64 {
        let ln_f = |parameter: f64| match (self.kernel.ln_f)(parameter) {
            f64::NEG_INFINITY => f64::NEG_INFINITY,
            ln_belief => ln_belief + self.ln_given(parameter, averaged, outcome),
        };
        let likelihood_hints = (self.hints_for)(outcome);
        let window = Interval::spanning(likelihood_hints.breaks.iter().copied()).padded(-0.25);
        let window = window.within(self.kernel.support);
        let hints = self.kernel.hints.clone().and(likelihood_hints);
        let breaks_outside = hints.breaks.iter().filter(|&&x| !window.contains(x)).count();
        if window.width() > 0.0 && breaks_outside > MOST_BREAKS_OUTSIDE {
            let ln_inside = adaptive::ln_integral(&ln_f, window, &hints);
            if let Some(ln_total) = self.with_outside(window, ln_inside, averaged, outcome) {
                return ln_total;
            }
        }
        adaptive::ln_integral(&ln_f, self.kernel.support, &hints)
    }

    /// The whole of `ln_average` from its part inside `window`, where the rest is known or negligible.
    ///
    /// Outside the likelihood's hump a density only falls, and a tail only nears 0 or 1. So where the value at the
    /// window's end is 1, the belief's own tail is all that is left to add, and otherwise that value is a bound.
    fn with_outside(&self, window: Interval, ln_inside: f64, averaged: Averaged, outcome: f64) -> Option<f64> {
        let support = self.kernel.support;
        let mut ln_total = ln_inside;
        let mut ln_bound = f64::NEG_INFINITY;
        for side in [Tail::Lower, Tail::Upper] {
            let end = side.end_of(window);
            if end == side.end_of(support) {
                continue;
            }
            let ln_at_end = self.ln_given(end, averaged, outcome);
            if matches!(averaged, Averaged::Tail(_)) && ln_at_end > -1e-10 {
                ln_total = ln_add(ln_total, self.belief.ln_tail(side, end));
            } else {
                ln_bound = ln_add(ln_bound, ln_at_end);
            }
        }
        (ln_bound < ln_total - 20.0).then_some(ln_total)
    }
}

impl Dist for Compound {
    fn support(&self) -> Interval {
        self.example.support()
    }

    fn is_counts(&self) -> bool {
        self.example.is_counts()
    }

    fn ln_density(&self, x: f64) -> f64 {
        if self.is_sharp(x) {
            return self.belief.ln_density(x);
        }
        if let Some(nodes) = &self.nodes {
            let ln_density = nodes.ln_density(x);
            if ln_density + self.spread.ln() > (1e-2 * SMALLEST_FROM_NODES).ln() || !self.support().contains(x) {
                return ln_density;
            }
        }
        // Nearer to an edge at 0 than this, the parameters that matter are too large for a double.
        let x = if x > 0.0 { x.max(1e-100) } else { x };
        self.ln_average(Averaged::Density, x)
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if self.is_sharp(x) {
            return self.belief.tail(tail, x);
        }
        let Interval { low, high } = self.support();
        if x < low.max(-LARGEST_OUTCOME) {
            return tail.before_support();
        }
        if x >= high || x > LARGEST_OUTCOME {
            return tail.after_support();
        }
        if let Some(nodes) = &self.nodes {
            let probability = nodes.tail(tail, x);
            if probability > SMALLEST_FROM_NODES {
                return probability;
            }
        }
        let average = |tail| self.ln_average(Averaged::Tail(tail), x).exp();
        let direct = average(tail);
        // Where parameters too large for a double matter, the integral seems to diverge. Use 1 − the other tail.
        Interval::UNIT.clamp(if direct.is_finite() { direct } else { 1.0 - average(tail.other()) })
    }

    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        self.nodes.as_ref().map_or_else(|| self.tail(tail, x), |nodes| nodes.tail(tail, x))
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        match &self.nodes {
            Some(nodes) if p > SMALLEST_FROM_NODES => nodes.quantile(tail, p),
            _ => quantile::by_search(self, tail, p),
        }
    }

    fn mean(&self) -> Option<f64> {
        self.moments.mean
    }

    fn variance(&self) -> Option<f64> {
        self.moments.variance
    }

    fn spread(&self) -> f64 {
        self.spread
    }

    /// Roughly, which is all that a plot needs.
    fn modes(&self) -> Vec<f64> {
        vec![self.mean().or(self.example.mean()).unwrap_or(0.0)]
    }
}
