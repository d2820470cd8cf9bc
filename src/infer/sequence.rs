//! The data as they stood after each observation.

use crate::math::random::Random;
use crate::math::{Interval, sorted_distinct};
use crate::model::{Arrival, Dataset, Model, SufficientStats};

/// Up to this size, made-up data come one by one. Past it they come in about `BATCHES` lots.
const MOST_ONE_BY_ONE: f64 = 10_000.0;
const BATCHES: f64 = 1000.0;

/// A row's statistics, and the step at which it came to them.
#[derive(Clone, Default)]
struct Stage {
    step: usize,
    stats: SufficientStats,
}

pub struct Sequence {
    /// For each row, its stages from no data on.
    rows: Vec<Vec<Stage>>,
    /// How much has been seen after 0, 1, 2, … steps.
    sizes: Vec<f64>,
}

impl Sequence {
    fn empty(rows: usize) -> Self {
        Self { rows: vec![vec![Stage::default()]; rows], sizes: vec![0.0] }
    }

    fn latest(&self, row: usize) -> SufficientStats {
        self.rows[row].last().map_or_else(SufficientStats::default, |stage| stage.stats)
    }

    /// A step that adds `size` to a row, and leaves it with these statistics.
    fn push(&mut self, row: usize, size: f64, stats: SufficientStats) {
        self.rows[row].push(Stage { step: self.sizes.len(), stats });
        self.sizes.push(self.size() + size);
    }

    pub fn of_arrivals(rows: usize, arrivals: impl Iterator<Item = Arrival>) -> Self {
        let mut sequence = Self::empty(rows);
        for Arrival { row, value } in arrivals {
            sequence.push(row, 1.0, sequence.latest(row).plus(SufficientStats::new(1.0, value)));
        }
        sequence
    }

    pub fn of_values(values: &[f64]) -> Self {
        Self::of_arrivals(1, values.iter().map(|&value| Arrival { row: 0, value }))
    }

    /// The observations in one step of a made-up order.
    pub fn stride_for(size: f64) -> f64 {
        if size <= MOST_ONE_BY_ONE { 1.0 } else { (size / BATCHES).ceil() }
    }

    /// An order that ends at the model's summaries: each step is drawn from what is still to come.
    pub fn made_up(model: &dyn Model, mut random: Random) -> Self {
        let all = model.data();
        let stride = Self::stride_for(all.size());
        let sizes: Vec<f64> = all.rows.iter().map(|row| row.size).collect();
        let mut sequence = Self::empty(sizes.len());
        for row in Dataset::turns(&sizes, stride) {
            let so_far = sequence.latest(row);
            let left = all.rows[row].minus(so_far);
            let size = stride.min(left.size);
            let stats =
                if size < left.size { so_far.plus(model.split(left, size, &mut random)) } else { all.rows[row] };
            sequence.push(row, size, stats);
        }
        sequence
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
        let reached = |row: &Vec<Stage>| row[row.partition_point(|stage| stage.step <= step) - 1].stats;
        Dataset { rows: self.rows.iter().map(reached).collect() }
    }

    /// The row that a step added to, and what it added. Steps count from 1.
    pub fn arrival(&self, step: usize) -> Option<(usize, SufficientStats)> {
        self.rows.iter().enumerate().find_map(|(index, row)| {
            let place = row.binary_search_by_key(&step, |stage| stage.step).ok()?;
            let before = &row[place.checked_sub(1)?];
            Some((index, row[place].stats.minus(before.stats)))
        })
    }

    /// The last step at which no more than `seen` observations are in.
    pub fn step_at(&self, seen: f64) -> usize {
        self.sizes.partition_point(|&size| size <= seen).max(1) - 1
    }

    /// About `count` steps from the first to the last, evenly spaced in logs.
    pub fn milestones(&self, count: usize) -> Vec<usize> {
        if self.steps() == 0 {
            return Vec::new();
        }
        let logs = Interval::new(0.0, (self.steps() as f64).ln()).grid(count);
        sorted_distinct(logs.map(|log| log.exp().round()).collect()).into_iter().map(|step| step as usize).collect()
    }
}
