//! The data as they stood after each observation.

use crate::math::random::Random;
use crate::math::{Interval, sorted_distinct};
use crate::model::{Dataset, Model, SufficientStats};

/// Up to this size, made-up data come one by one. Past it they come in about `BATCHES` lots.
const MOST_ONE_BY_ONE: f64 = 10_000.0;
const BATCHES: f64 = 1000.0;

pub struct Sequence {
    /// For each row: its statistics from none on, each after the step at which it came to them.
    rows: Vec<Vec<(usize, SufficientStats)>>,
    /// How much has been seen after 0, 1, 2, … steps.
    sizes: Vec<f64>,
}

impl Sequence {
    /// `next` takes a row, its statistics so far and a size, and gives the statistics with that much more.
    fn grown(sizes: &[f64], stride: f64, mut next: impl FnMut(usize, SufficientStats, f64) -> SufficientStats) -> Self {
        // The rows take turns in proportion to their sizes: a row's step k of K comes at time (k + ½) / K.
        let times = |(row, size): (usize, &f64)| {
            let steps = (size / stride).ceil();
            (0..steps as usize).map(move |step| ((step as f64 + 0.5) / steps, row))
        };
        let mut turns: Vec<(f64, usize)> = sizes.iter().enumerate().flat_map(times).collect();
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sequence = Self { rows: vec![vec![Default::default()]; sizes.len()], sizes: vec![0.0] };
        for (step, (_, row)) in turns.into_iter().enumerate() {
            let so_far = sequence.rows[row][sequence.rows[row].len() - 1].1;
            let size = stride.min(sizes[row] - so_far.size);
            sequence.rows[row].push((step + 1, next(row, so_far, size)));
            sequence.sizes.push(sequence.sizes[step] + size);
        }
        sequence
    }

    pub fn of_values(values: &[f64]) -> Self {
        let next = |_, so_far: SufficientStats, _| so_far.plus(SufficientStats::new(1.0, values[so_far.size as usize]));
        Self::grown(&[values.len() as f64], 1.0, next)
    }

    /// `size` observations, shared among the rows as the model's own are. Also gives them one by one.
    pub fn simulated(model: &dyn Model, truth: &[f64], size: f64, mut random: Random) -> (Self, Vec<f64>) {
        let mut values = Vec::new();
        let sequence = Self::grown(&model.data().allocation(size), 1.0, |row, so_far, size| {
            let drawn = SufficientStats::drawn(&*model.sampling(truth, row, size), size, &mut random);
            values.push(drawn.total);
            so_far.plus(drawn)
        });
        (sequence, values)
    }

    /// The observations in one step of a made-up order.
    pub fn stride_for(size: f64) -> f64 {
        if size <= MOST_ONE_BY_ONE { 1.0 } else { (size / BATCHES).ceil() }
    }

    /// An order that ends at the model's summaries: each step is drawn from what is still to come.
    pub fn made_up(model: &dyn Model, mut random: Random) -> Self {
        let all = model.data();
        let stride = Self::stride_for(all.size());
        Self::grown(&all.rows.iter().map(|row| row.size).collect::<Vec<_>>(), stride, |row, so_far, size| {
            let left = all.rows[row].minus(so_far);
            if size < left.size { so_far.plus(model.split(left, size, &mut random)) } else { all.rows[row] }
        })
    }

    pub fn steps(&self) -> usize {
        self.sizes.len() - 1
    }

    pub fn size_after(&self, step: usize) -> f64 {
        self.sizes[step]
    }

    pub fn size(&self) -> f64 {
        self.size_after(self.steps())
    }

    pub fn after(&self, step: usize) -> Dataset {
        Dataset { rows: self.rows.iter().map(|row| row[row.partition_point(|it| it.0 <= step) - 1].1).collect() }
    }

    /// The row that a step added to, and what it added. Steps count from 1.
    pub fn arrival(&self, step: usize) -> Option<(usize, SufficientStats)> {
        self.rows.iter().enumerate().find_map(|(index, row)| {
            let place = row.binary_search_by_key(&step, |it| it.0).ok()?;
            Some((index, row[place].1.minus(row[place.checked_sub(1)?].1)))
        })
    }

    /// The last step at which no more than `seen` observations are in.
    pub fn step_at(&self, seen: f64) -> usize {
        self.sizes.partition_point(|&size| size <= seen).max(1) - 1
    }

    /// About `count` steps from the first to the last, evenly spaced in logs.
    pub fn milestones(&self, count: usize) -> Vec<usize> {
        let logs = Interval::new(0.0, (self.steps() as f64).ln()).grid(count).filter(|_| self.steps() > 0);
        sorted_distinct(logs.map(|log| log.exp().round()).collect()).into_iter().map(|step| step as usize).collect()
    }
}
