//! The outcomes that a model is fitted to.

use crate::dist::Dist;
use crate::math::random::Random;
use crate::text::write::tidy;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SufficientStats {
    /// How much was observed: n, or an exposure.
    pub size: f64,
    /// Σ y.
    pub total: f64,
    /// Σ (y − ȳ)². Only a model with an unknown sd reads it.
    pub squares: f64,
}

impl SufficientStats {
    pub fn new(size: f64, total: f64) -> Self {
        Self { size, total, squares: 0.0 }
    }

    /// `outcome` is from the `sampling` distribution of `size` observations: a total of counts, or else a mean.
    pub fn of_outcome(sampling: &dyn Dist, size: f64, outcome: f64) -> Self {
        Self::new(size, if sampling.is_counts() { outcome } else { outcome * size })
    }

    /// A draw of `size` observations. Counts with an sd above 30 are drawn as normal, which is far quicker.
    pub fn drawn(sampling: &dyn Dist, size: f64, random: &mut Random) -> Self {
        let outcome = match sampling.mean().zip(sampling.sd()) {
            Some((mean, sd)) if sampling.is_counts() && sd > 30.0 => (mean + sd * random.normal()).round(),
            _ => sampling.draw(random),
        };
        Self::of_outcome(sampling, size, outcome)
    }

    pub fn mean(self) -> f64 {
        if self.size > 0.0 { self.total / self.size } else { 0.0 }
    }

    /// The sum of squares between two sets of observations: n₁ n₂ (ȳ₁ − ȳ₂)² / (n₁ + n₂).
    fn squares_between(self, other: Self) -> f64 {
        let sizes = self.size * other.size;
        // Equal values must add nothing, though rounding parts their means.
        let gap = self.mean() - other.mean();
        let is_apart = gap.abs() > f64::EPSILON * (self.size + other.size).min(1000.0) * self.mean().abs();
        if sizes > 0.0 && is_apart { sizes / (self.size + other.size) * gap * gap } else { 0.0 }
    }

    pub fn plus(self, other: Self) -> Self {
        let squares = self.squares + other.squares + self.squares_between(other);
        Self { size: self.size + other.size, total: self.total + other.total, squares }
    }

    /// What is left without `part`.
    pub fn minus(self, part: Self) -> Self {
        let rest = Self::new(self.size - part.size, self.total - part.total);
        let squares = if rest.size > 1.0 { self.squares - part.squares - rest.squares_between(part) } else { 0.0 };
        Self { squares: squares.max(0.0), ..rest }
    }

    /// Another size, with the same mean and sample sd.
    pub fn resized(self, size: f64) -> Self {
        let squares = if self.size > 1.0 { self.squares / (self.size - 1.0) * (size - 1.0).max(0.0) } else { 0.0 };
        Self { size, total: tidy(self.mean() * size), squares }
    }
}

/// One row for each group of observations that the model treats alike. A row of size 0 is unobserved.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub rows: Vec<SufficientStats>,
}

impl Dataset {
    pub fn size(&self) -> f64 {
        self.rows.iter().map(|row| row.size).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.size() == 0.0
    }

    pub fn emptied(&self) -> Self {
        Self { rows: vec![SufficientStats::default(); self.rows.len()] }
    }

    /// Another size, with the same share and mean in each row. Counts need not stay whole.
    pub fn resized(&self, size: f64) -> Self {
        let whole = self.size();
        if whole == 0.0 || whole == size {
            return self.clone();
        }
        Self { rows: self.rows.iter().map(|row| row.resized(tidy(row.size / whole * size))).collect() }
    }

    /// Whole sizes for the rows that add up to `size`, in their present shares, or equal where there are none.
    pub fn allocation(&self, size: f64) -> Vec<f64> {
        let whole = self.size();
        let mut share_so_far = 0.0;
        let mut size_so_far = 0.0;
        let mut sizes = Vec::with_capacity(self.rows.len());
        // Rounding the running total, and not each row, keeps the sum exact.
        for row in &self.rows {
            share_so_far += if whole > 0.0 { row.size / whole } else { 1.0 / self.rows.len() as f64 };
            let total = (share_so_far * size).round();
            sizes.push(total - size_so_far);
            size_so_far = total;
        }
        sizes
    }

    /// The row that each step adds to, where rows of these sizes grow by `stride` at a time.
    /// They take turns in proportion to their sizes: a row's step k of K comes at time (k + ½) / K.
    pub fn turns(sizes: &[f64], stride: f64) -> Vec<usize> {
        let mut turns: Vec<(f64, usize)> = Vec::new();
        for (row, size) in sizes.iter().enumerate() {
            let steps = (size / stride).ceil();
            turns.extend((0..steps as usize).map(|step| ((step as f64 + 0.5) / steps, row)));
        }
        turns.sort_by(|(earlier, _), (later, _)| earlier.total_cmp(later));
        turns.into_iter().map(|(_, row)| row).collect()
    }
}

impl From<SufficientStats> for Dataset {
    fn from(row: SufficientStats) -> Self {
        Self { rows: vec![row] }
    }
}
