//! A sampling distribution averaged over a continuous belief about its parameter, by quadrature.

use super::{Dist, DistRef, Kernel, Mixture, Tail};
use crate::math::Interval;
use crate::math::adaptive::{self, Hints};
use crate::math::special::ln_add;
use std::rc::Rc;

/// Below this, a probability comes mostly from parameter values that the fixed nodes leave out.
const SMALLEST_FROM_NODES: f64 = 1e-4;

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
    moments: [Option<f64>; 2],
    spread: f64,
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
        let (averaged, reach) = (belief.clone(), belief.equal_tailed(1.0 - 1e-7));
        let ln_f = belief.prepared_ln_density().unwrap_or_else(|| Rc::new(move |x| averaged.ln_averaged_density(x)));
        let kernel = Kernel { ln_f, support: belief.support(), hints: belief.hints() };
        let mut steps = vec![reach.low];
        while let Some(&last) = steps.last().filter(|&&last| last < reach.high && steps.len() <= 30) {
            // At an edge the standard error can be 0.
            steps.push(last + Some(4.0 * blur(last)).filter(|&step| step > 0.0).unwrap_or(1e-12 * reach.width()));
        }
        let hints = kernel.hints.clone().and(Hints { breaks: steps.clone(), foci: Vec::new() });
        // Only the sum over each piece matters here, and that is far more accurate than its series.
        let integral =
            (steps.len() <= 30).then(|| adaptive::attempt(&*kernel.ln_f, kernel.support, &hints, 30.0).ok()).flatten();
        let nodes = integral.map(|integral| {
            let kept = integral.nodes().into_iter().filter(|node| node.2 > 1e-12);
            Mixture::new(kept.map(|(x, _, share)| (share.ln(), sampling(x))).collect(), Vec::new())
        });
        let median = belief.median();
        let example = sampling(median);
        let quartiles = belief.equal_tailed(0.68);
        let [low, high] = [quartiles.low, quartiles.high].map(|x| sampling(x).mean().unwrap_or(0.0));
        Self {
            spread: example.spread().hypot((high - low) / 2.0),
            belief: belief.clone(),
            kernel,
            median,
            sampling,
            hints_for,
            nodes,
            example,
            moments,
        }
    }

    /// Whether the outcome is the parameter plus noise, and here the noise is too small for doubles or the belief to show.
    fn is_sharp(&self, x: f64) -> bool {
        let noise = self.example.spread();
        self.support() == Interval::REAL
            && noise < 1e-12 * x.abs()
            && noise < 1e-6 * (self.spread + (x - self.median).abs())
    }

    /// ln of the average of a sampling density at `outcome`, or of a sampling `tail` there.
    fn ln_average(&self, outcome: f64, tail: Option<Tail>) -> f64 {
        let ln_value = |x: f64| {
            let dist = (self.sampling)(x);
            tail.map_or_else(|| dist.ln_density(outcome), |tail| dist.tail(tail, outcome).ln())
        };
        let ln_f = |x: f64| match (self.kernel.ln_f)(x) {
            f64::NEG_INFINITY => f64::NEG_INFINITY,
            ln_belief => ln_belief + ln_value(x),
        };
        let (support, own) = (self.kernel.support, (self.hints_for)(outcome));
        let window = Interval::spanning(own.breaks.iter().copied()).padded(-0.25).within(support);
        let hints = self.kernel.hints.clone().and(own);
        let ln_over = |range| adaptive::ln_integral(&ln_f, range, &hints);
        // Outside the likelihood's hump a density only falls, and a tail only nears 0 or 1. So where the value at the
        // window's end is 1, the belief's own tail is all that is left to add, and otherwise that value is a bound.
        let by_window = || {
            let (mut ln_total, mut ln_bound) = (ln_over(window), f64::NEG_INFINITY);
            for (side, end, edge) in [(Tail::Lower, window.low, support.low), (Tail::Upper, window.high, support.high)]
            {
                match (end != edge).then(|| ln_value(end)) {
                    Some(ln) if tail.is_some() && ln > -1e-10 => {
                        ln_total = ln_add(ln_total, self.belief.ln_tail(side, end))
                    }
                    Some(ln) => ln_bound = ln_add(ln_bound, ln),
                    None => {}
                }
            }
            (ln_bound < ln_total - 20.0).then_some(ln_total)
        };
        let is_worthwhile = window.width() > 0.0 && hints.breaks.iter().filter(|&&x| !window.contains(x)).count() > 40;
        is_worthwhile.then(by_window).flatten().unwrap_or_else(|| ln_over(support))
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
        let quick = self.nodes.as_ref().map(|nodes| nodes.ln_density(x));
        let quick = quick
            .filter(|&ln| ln + self.spread.ln() > (1e-2 * SMALLEST_FROM_NODES).ln() || !self.support().contains(x));
        // Nearer to an edge at 0 than this, the parameters that matter are too large for a double.
        let x = if x > 0.0 { x.max(1e-100) } else { x };
        quick.unwrap_or_else(|| self.ln_average(x, None))
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if self.is_sharp(x) {
            return self.belief.tail(tail, x);
        }
        let Interval { low, high } = self.support();
        if x < low || x >= high || x.abs() > 1e200 {
            return f64::from((x < low.max(-1e200)) == (tail == Tail::Upper));
        }
        let quick = self.nodes.as_ref().map(|nodes| nodes.tail(tail, x)).filter(|&tail| tail > SMALLEST_FROM_NODES);
        let average = |tail| self.ln_average(x, Some(tail)).exp();
        // Where parameters too large for a double matter, the integral seems to diverge. Use 1 − the other tail.
        let slow = || Some(average(tail)).filter(|it| it.is_finite()).unwrap_or_else(|| 1.0 - average(tail.other()));
        quick.unwrap_or_else(|| Interval::UNIT.clamp(slow()))
    }

    fn rough_tail(&self, tail: Tail, x: f64) -> f64 {
        self.nodes.as_ref().map_or_else(|| self.tail(tail, x), |nodes| nodes.tail(tail, x))
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        match &self.nodes {
            Some(nodes) if p > SMALLEST_FROM_NODES => nodes.quantile(tail, p),
            _ => super::quantile::by_search(self, tail, p),
        }
    }

    fn mean(&self) -> Option<f64> {
        self.moments[0]
    }

    fn variance(&self) -> Option<f64> {
        self.moments[1]
    }

    fn spread(&self) -> f64 {
        self.spread
    }

    /// Roughly, which is all that a plot needs.
    fn modes(&self) -> Vec<f64> {
        vec![self.mean().or(self.example.mean()).unwrap_or(0.0)]
    }
}
