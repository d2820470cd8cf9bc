//! How many independent draws a correlated series is worth.

use super::mean;

/// Chains that have converged lose their correlation long before this lag.
const MOST_LAGS: usize = 1000;

/// n / (1 + 2 Σ ρₜ), and at most n. The sum is Geyer's (1992): over pairs of lags, while they are positive and falling.
pub fn effective_size(series: &[f64]) -> f64 {
    let centre = mean(series);
    let centred: Vec<f64> = series.iter().map(|value| value - centre).collect();
    let covariance = |lag: usize| centred.iter().zip(&centred[lag..]).map(|(a, b)| a * b).sum::<f64>();
    let variance = covariance(0);
    let mut total = 0.0;
    let mut least = f64::INFINITY;
    for lag in (1..series.len().min(MOST_LAGS)).step_by(2) {
        let pair = (covariance(lag - 1) + covariance(lag)) / variance;
        if pair.is_nan() || pair <= 0.0 {
            break;
        }
        least = least.min(pair);
        total += least;
    }
    series.len() as f64 / (2.0 * total - 1.0).max(1.0)
}
