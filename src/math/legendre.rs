//! Legendre series on [−1, 1], through values at the Gauss nodes.

use super::quadrature::{ORDER, gauss_node};

pub type Series = [f64; ORDER];

/// The polynomials at t, up to one past the last term of a series.
const fn polynomials(t: f64) -> [f64; ORDER + 1] {
    let mut values = [t; ORDER + 1];
    values[0] = 1.0;
    let mut k = 2;
    while k <= ORDER {
        // Bonnet's recursion, k Pₖ = (2k − 1) t Pₖ₋₁ − (k − 1) Pₖ₋₂, with the division kept out of the chain for speed.
        values[k] = t * values[k - 1] + (t * values[k - 1] - values[k - 2]) * ((k - 1) as f64 / k as f64);
        k += 1;
    }
    values
}

/// For each Gauss node, what a value of 1 there adds to each term.
static PROJECTIONS: [Series; ORDER] = {
    let mut rows = [[0.0; ORDER]; ORDER];
    let mut node = 0;
    while node < ORDER {
        let (t, weight) = gauss_node(node);
        let mut k = 0;
        while k < ORDER {
            rows[node][k] = (k as f64 + 0.5) * weight * polynomials(t)[k];
            k += 1;
        }
        node += 1;
    }
    rows
};

pub fn through(values: &[f64; ORDER]) -> Series {
    let mut series = [0.0; ORDER];
    for node in 0..ORDER {
        for k in 0..ORDER {
            series[k] += values[node] * PROJECTIONS[node][k];
        }
    }
    series
}

pub fn sum(series: &Series, t: f64) -> f64 {
    let at = polynomials(t);
    (0..ORDER).map(|k| series[k] * at[k]).sum()
}

/// The share of the series' integral that lies below t, by ∫ Pₖ = (Pₖ₊₁ − Pₖ₋₁) / (2k + 1).
pub fn share_below(series: &Series, t: f64) -> f64 {
    let at = polynomials(t);
    let rest: f64 = (1..ORDER).map(|k| series[k] * (at[k + 1] - at[k - 1]) / (2 * k + 1) as f64).sum();
    (1.0 + t + rest / series[0]) / 2.0
}
