//! What a recipe for intervals does in the long run.

use super::{Inference, Job};
use crate::dist::DistRef;
use crate::math::random::Random;
use crate::math::{Interval, search, sorted_distinct};
use crate::model::{Data, Single};
use std::cell::RefCell;
use std::rc::Rc;

/// A recipe that turns data into an interval.
pub struct Procedure {
    inference: Inference,
    model: Rc<dyn Single>,
    level: f64,
    /// The name of a confidence interval. Any other stands for the equal-tailed credible interval.
    name: String,
    /// Counts repeat, and so do their intervals.
    known: RefCell<Vec<(f64, Option<Interval>)>>,
}

impl Procedure {
    pub fn new(inference: &Inference, model: Rc<dyn Single>, level: f64, name: &str) -> Self {
        Self { inference: inference.clone(), model, level, name: name.to_owned(), known: RefCell::default() }
    }

    fn size(&self) -> f64 {
        self.model.data().size
    }

    fn interval(&self, total: f64) -> Option<Interval> {
        let mut known = self.known.borrow_mut();
        let place = known.partition_point(|entry| entry.0 < total);
        if known.get(place).is_none_or(|entry| entry.0 != total) {
            let data = Data { size: self.size(), total };
            let recipes = self.model.with_data(data).confidence(self.level);
            let confidence = recipes.into_iter().find(|recipe| recipe.0.eq_ignore_ascii_case(&self.name));
            let credible = || Some(self.inference.with_data(data)?.posterior.dist.equal_tailed(self.level));
            known.insert(place, (total, confidence.map(|recipe| recipe.1).or_else(credible)));
        }
        known[place].1
    }
}

pub struct Experiment {
    pub truth: f64,
    /// `None` where the data gave no posterior, which counts as a miss.
    pub interval: Option<Interval>,
}

impl Experiment {
    pub fn hits(&self) -> bool {
        self.interval.is_some_and(|interval| interval.contains(self.truth))
    }
}

/// Experiments of the model's size, one after another.
pub struct Experiments {
    pub procedure: Procedure,
    /// A fixed true value, or where to draw each from.
    pub truths: Result<f64, DistRef>,
    pub random: Random,
    pub count: usize,
    pub done: Vec<Experiment>,
}

impl Job for Experiments {
    fn step(&mut self) {
        let truth = self.truths.clone().unwrap_or_else(|prior| prior.draw(&mut self.random));
        let size = self.procedure.size();
        let sampling = self.procedure.model.sampling(truth, size);
        let data = Data::of_outcome(&*sampling, size, sampling.draw(&mut self.random));
        self.done.push(Experiment { truth, interval: self.procedure.interval(data.total) });
    }

    fn progress(&self) -> f64 {
        self.done.len() as f64 / self.count as f64
    }
}

/// The exact chance that the interval holds the truth, against the truth, where the outcomes can be listed.
pub struct Coverage {
    procedure: Procedure,
    truths: Vec<f64>,
    /// Outcomes whose ends are still to be added to `truths`, since coverage jumps at each.
    outcomes_left: u32,
    pub curve: Vec<(f64, f64)>,
}

impl Coverage {
    pub fn new(procedure: Procedure) -> Self {
        let (range, size) = (procedure.model.parameter().range, procedure.size());
        let outcomes_left = if size <= 100.0 { size as u32 + 1 } else { 0 };
        let truths = range.padded(-1e-3).grid(if size <= 100.0 { 100 } else { 300 }).collect();
        Self { procedure, truths, outcomes_left, curve: Vec::new() }
    }

    /// Both ends rise with the count, so the counts that cover the truth are one unbroken run.
    pub fn at(&self, truth: f64) -> f64 {
        let counts = Interval::new(0.0, self.procedure.size() + 1.0);
        let first = |passes: &dyn Fn(Interval) -> bool| {
            search::first_whole(&|count| self.procedure.interval(count).is_some_and(passes), counts)
        };
        let (low, high) = (first(&|it| it.high >= truth), first(&|it| it.low > truth) - 1.0);
        let sampling = self.procedure.model.sampling(truth, self.procedure.size());
        if low > high { 0.0 } else { sampling.probability(Interval::new(low, high)).value() }
    }
}

impl Job for Coverage {
    fn step(&mut self) {
        if let Some(count) = self.outcomes_left.checked_sub(1) {
            let inside = self.procedure.model.parameter().range.padded(-1e-3);
            let ends = self.procedure.interval(f64::from(count)).into_iter().flat_map(|it| [it.low, it.high]);
            self.truths.extend(ends.filter(|&end| inside.contains(end)).flat_map(|end| [end - 1e-9, end + 1e-9]));
            (self.truths, self.outcomes_left) = (sorted_distinct(std::mem::take(&mut self.truths)), count);
        } else if let Some(&truth) = self.truths.get(self.curve.len()) {
            self.curve.push((truth, self.at(truth)));
        }
    }

    fn progress(&self) -> f64 {
        self.curve.len() as f64 / self.truths.len() as f64
    }
}
