//! Numerical tools that know nothing of Bayes: special functions, searches, integrals, random numbers.

pub mod adaptive;
pub mod autocorrelation;
pub mod cholesky;
mod interval;
pub mod lanes;
mod legendre;
pub mod pareto;
pub mod piece;
pub mod quadrature;
pub mod random;
pub mod search;
pub mod special;
pub mod trapezoid;
pub mod triangle;

pub use interval::Interval;

/// Sorts ascending and drops repeats and NaNs.
pub fn sorted_distinct(mut values: Vec<f64>) -> Vec<f64> {
    values.retain(|value| !value.is_nan());
    sort(&mut values);
    values.dedup();
    values
}

pub fn sort(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}

/// Neumaier's compensated sum: the error does not grow with the number of terms.
pub fn sum(values: &[f64]) -> f64 {
    let mut total = 0.0_f64;
    let mut lost = 0.0;
    for &value in values {
        let next = total + value;
        lost += if total.abs() >= value.abs() { (total - next) + value } else { (value - next) + total };
        total = next;
    }
    total + lost
}

/// The mean, or 0 for no values. Equal values give exactly that value, which sum / n need not.
pub fn mean(values: &[f64]) -> f64 {
    match values {
        [] => 0.0,
        [first, rest @ ..] if rest.iter().all(|value| value == first) => *first,
        _ => sum(values) / values.len() as f64,
    }
}

/// Σ (x − x̄)², which is exactly 0 for equal values.
pub fn sum_of_squares(values: &[f64]) -> f64 {
    let centre = mean(values);
    let mut total = 0.0;
    let mut squares = 0.0;
    for value in values {
        let deviation = value - centre;
        total += deviation;
        squares += deviation * deviation;
    }
    // Σ d² − (Σ d)² / n takes out what the rounding of the mean adds.
    (squares - total * total / values.len().max(1) as f64).clamp(0.0, f64::INFINITY)
}

/// A copy with `with` in place of the item at `index`.
pub fn replaced<T: Clone>(items: &[T], index: usize, with: &[T]) -> Vec<T> {
    [&items[..index], with, &items[index + 1..]].concat()
}

/// The fractional parts of its multiples spread evenly over [0, 1), however many are taken.
pub const GOLDEN_FRACTION: f64 = 0.618_034;

/// Whole numbers with the rounded total, each as near its own as that allows (largest remainders).
pub fn apportioned(expected: &[f64]) -> Vec<usize> {
    let mut counts: Vec<usize> = expected.iter().map(|count| (count + 1e-9) as usize).collect();
    let mut order: Vec<usize> = (0..counts.len()).collect();
    order.sort_by(|&a, &b| (expected[b] - counts[b] as f64).total_cmp(&(expected[a] - counts[a] as f64)));
    let short = (expected.iter().sum::<f64>().round() as usize).saturating_sub(counts.iter().sum());
    for index in order.into_iter().take(short) {
        counts[index] += 1;
    }
    counts
}
