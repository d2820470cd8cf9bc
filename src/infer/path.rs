//! The data as they stood after each observation.

use super::{Inference, Job};
use crate::dist::Dist;
use crate::math::random::Random;
use crate::math::{Interval, sorted_distinct};
use crate::model::{Data, Single};
use std::rc::Rc;

/// Up to this size, made-up data come one by one. Past it they come in `BATCHES` lots.
const MOST_ONE_BY_ONE: f64 = 10_000.0;
const BATCHES: f64 = 1000.0;

pub struct Path {
    pub size: f64,
    /// The observations in each step.
    pub stride: f64,
    /// After 0, 1, 2, … steps.
    totals: Vec<f64>,
}

/// A draw of the total of `size` observations. Large counts are as good as normal, and much faster so.
fn total_from(sampling: &dyn Dist, size: f64, random: &mut Random) -> f64 {
    let outcome = match sampling.mean().zip(sampling.sd()) {
        Some((mean, sd)) if sampling.is_counts() && sd > 30.0 => (mean + sd * random.normal()).round(),
        _ => sampling.draw(random),
    };
    Data::of_outcome(sampling, size, outcome).total
}

impl Path {
    pub fn of_values(values: &[f64]) -> Self {
        let mut totals = vec![0.0];
        values.iter().for_each(|value| totals.push(totals[totals.len() - 1] + value));
        Self { size: values.len() as f64, stride: 1.0, totals }
    }

    /// `next` takes the data so far and the size of a step, and gives that step's total.
    fn grown(size: f64, next: &mut dyn FnMut(Data, f64) -> f64) -> Self {
        let stride = if size <= MOST_ONE_BY_ONE { 1.0 } else { (size / BATCHES).ceil() };
        let mut path = Self { size, stride, totals: vec![0.0] };
        for step in 0..(size / stride).ceil() as usize {
            let so_far = path.after(step);
            path.totals.push(so_far.total + next(so_far, stride.min(size - so_far.size)));
        }
        path
    }

    pub fn simulated(model: &dyn Single, truth: f64, size: f64, mut random: Random) -> Self {
        Self::grown(size, &mut |_, step| total_from(&*model.sampling(truth, step), step, &mut random))
    }

    /// An order that ends at the model's summaries: each step is drawn as if from what is still to come.
    /// For successes one by one, that is an exact shuffle.
    pub fn made_up(model: &dyn Single, mut random: Random) -> Self {
        let all = model.data();
        Self::grown(all.size, &mut |so_far, step| {
            let left = Data { size: all.size - so_far.size, total: all.total - so_far.total };
            let Some(estimate) = model.with_data(left).estimate().filter(|_| step < left.size) else {
                return left.total;
            };
            let [now, later] = [step, left.size - step].map(|size| model.sampling(estimate.value, size));
            // Measurements with a floor keep some of their total for the rest.
            let floor = if later.is_counts() { 0.0 } else { later.support().low + 0.1 * left.total.abs() };
            Interval::new(left.total - later.support().high, left.total - floor).clamp(total_from(
                &*now,
                step,
                &mut random,
            ))
        })
    }

    pub fn steps(&self) -> usize {
        self.totals.len() - 1
    }

    pub fn after(&self, step: usize) -> Data {
        Data { size: (step as f64 * self.stride).min(self.size), total: self.totals[step] }
    }

    /// The step at which `seen` observations are in.
    pub fn step_at(&self, seen: f64) -> usize {
        if seen >= self.size { self.steps() } else { (seen / self.stride) as usize }
    }

    /// About `count` steps from the first to the last, evenly spaced in logs.
    pub fn milestones(&self, count: usize) -> Vec<usize> {
        let logs = Interval::new(0.0, (self.steps() as f64).ln()).grid(count);
        sorted_distinct(logs.map(|log| log.exp().round()).collect()).into_iter().map(|step| step as usize).collect()
    }
}

/// Looks along a path for the first step at which the Bayes factor passes a threshold, either way.
pub struct Crossing {
    pub inference: Inference,
    pub path: Rc<Path>,
    pub null: f64,
    pub threshold: f64,
    pub checked: usize,
    /// The step, and ln of the factor there.
    pub found: Option<(usize, f64)>,
}

impl Job for Crossing {
    fn step(&mut self) {
        self.checked += 1;
        let ln_factor =
            self.inference.with_data(self.path.after(self.checked)).and_then(|it| it.ln_factor_against(self.null));
        self.found = ln_factor.filter(|ln| ln.abs() >= self.threshold.ln() - 1e-12).map(|ln| (self.checked, ln));
    }

    fn progress(&self) -> f64 {
        if self.found.is_some() || self.path.steps() == 0 {
            1.0
        } else {
            self.checked as f64 / self.path.steps() as f64
        }
    }
}
