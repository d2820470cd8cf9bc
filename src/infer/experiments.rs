//! What a procedure for intervals does in the long run.

use super::{Progress, Question, finish, solve};
use crate::error::Result;
use crate::language::fit::Recent;
use crate::math::random::Random;
use crate::math::{Interval, search, sorted_distinct};
use crate::model::{Accuracy, Amount, ModelRef, PosteriorRef, SufficientStats};
use std::collections::BTreeMap;
use std::rc::Rc;

/// With fewer, Laplace's approximation is far too narrow: on a line through 10 points it covers 86% for 95%.
const ROWS_FOR_EACH_UNKNOWN: f64 = 15.0;

/// A way to turn data of the model's sizes into an interval.
pub struct Procedure {
    question: Rc<Question>,
    model: ModelRef,
    level: f64,
    /// The name of a confidence interval. Any other stands for the equal-tailed credible interval.
    name: &'static str,
    /// Counts repeat, and so do their intervals.
    by_count: std::cell::RefCell<BTreeMap<u64, Option<Interval>>>,
}

pub enum Truths {
    /// A value for every quantity.
    Fixed(Vec<f64>),
    Drawn(PosteriorRef),
}

pub struct Experiment {
    pub truth: f64,
    /// `None` where the data gave none, which counts as a miss.
    pub interval: Option<Interval>,
    /// Whether the interval is from a quick approximation to the posterior.
    pub is_approximate: bool,
}

impl Experiment {
    pub fn hits(&self) -> bool {
        self.interval.is_some_and(|interval| interval.contains(self.truth))
    }
}

impl Procedure {
    pub fn new(question: Rc<Question>, model: ModelRef, level: f64, name: &'static str) -> Self {
        Self { question, model, level, name, by_count: Default::default() }
    }

    /// What the procedure makes of a model's data, which came from this `truth`.
    async fn experiment(&self, model: ModelRef, truth: f64) -> Experiment {
        if self.name != "credible" {
            let intervals = model.confidence(self.question.focus, self.level);
            let interval = intervals.into_iter().find(|(name, _)| *name == self.name).map(|(_, interval)| interval);
            return Experiment { truth, interval, is_approximate: false };
        }
        // A hundred full runs of a sampler on many rows would take minutes.
        let has_many_rows = model.data().size() >= ROWS_FOR_EACH_UNKNOWN * model.dimension() as f64;
        let may_need_sampler = model.is_slow() && model.dimension() > 2;
        let accuracy = if may_need_sampler && has_many_rows { Accuracy::Rough } else { self.question.accuracy };
        let joint = solve(&model, &self.question.priors, accuracy, &Recent::default(), &Progress::default()).await;
        let inference = joint.and_then(|joint| self.question.with(model, joint)).ok();
        Experiment {
            truth,
            interval: inference.as_ref().map(|inference| inference.posterior.dist.equal_tailed(self.level)),
            is_approximate: inference.is_some_and(|inference| inference.is_provisional()),
        }
    }

    /// The truth of one repeat. Groups are a sample too, so they are drawn afresh unless the question is about them.
    fn repeated(&self, truth: &[f64], random: &mut Random) -> Vec<f64> {
        let unknowns = self.model.unknowns();
        if self.model.dimension() <= unknowns.len() || !unknowns.contains(&self.question.focus) {
            return truth.to_vec();
        }
        let values: Vec<f64> = unknowns.into_iter().map(|quantity| truth[quantity]).collect();
        self.model.complete(&values, random)
    }

    pub async fn experiments(
        &self,
        truths: &Truths,
        count: usize,
        mut random: Random,
        progress: &Progress,
    ) -> Result<Vec<Experiment>> {
        let mut experiments = Vec::new();
        for done in 0..count {
            let truth = match truths {
                Truths::Fixed(truth) => self.repeated(truth, &mut random),
                Truths::Drawn(prior) => prior.draw(&mut random),
            };
            let repeat = self.model.simulate(&truth, Amount::AsObserved, &mut random)?.model;
            experiments.push(self.experiment(repeat, truth[self.question.focus]).await);
            progress.report(done, count).await;
        }
        Ok(experiments)
    }

    /// Whether the outcome is one count from 0 to n, so that coverage is a finite sum.
    pub fn has_exact_coverage(&self) -> bool {
        let factor = self.model.only_unknown().and_then(|unknown| self.model.factor(unknown));
        factor.is_some() && self.question.quantity.range.is_finite()
    }

    fn interval_of_count(&self, count: f64) -> Option<Interval> {
        let data = SufficientStats::new(self.model.data().size(), count).into();
        let find = || finish(self.experiment(self.model.with_data(&data), f64::NAN)).interval;
        *self.by_count.borrow_mut().entry(count as u64).or_insert_with(find)
    }

    /// P(the interval holds `truth`). Both ends rise with the count, so the counts that cover it are one unbroken run.
    pub fn coverage(&self, truth: f64) -> f64 {
        let size = self.model.data().size();
        let first = |passes: &dyn Fn(Interval) -> bool| {
            let counts = Interval::new(0.0, size + 1.0);
            search::first_whole(&|count| self.interval_of_count(count).is_some_and(passes), counts)
        };
        let low = first(&|interval| interval.high >= truth);
        let high = first(&|interval| interval.low > truth) - 1.0;
        if low > high {
            0.0
        } else {
            self.model.sampling(&[truth], 0, size).probability(Interval::new(low, high)).value()
        }
    }

    /// Coverage against the truth. It jumps at each end of each interval, and those are found where they are few.
    pub async fn coverage_curve(&self, progress: &Progress) -> Vec<(f64, f64)> {
        let inside = self.question.quantity.range.padded(-1e-3);
        let size = self.model.data().size();
        let has_few_jumps = size <= 100.0;
        let outcomes = if has_few_jumps { size as usize + 1 } else { 0 };
        let mut truths: Vec<f64> = inside.grid(if has_few_jumps { 100 } else { 300 }).collect();
        for count in 0..outcomes {
            let ends =
                self.interval_of_count(count as f64).into_iter().flat_map(|interval| [interval.low, interval.high]);
            truths.extend(ends.filter(|&end| inside.contains(end)).flat_map(|end| [end - 1e-9, end + 1e-9]));
            progress.report(count, outcomes).await;
        }
        let truths = sorted_distinct(truths);
        let mut curve = Vec::new();
        for &truth in &truths {
            curve.push((truth, self.coverage(truth)));
            progress.report(curve.len(), truths.len()).await;
        }
        curve
    }
}
