//! Two questions about the rows of a linear predictor, each answered by Gram–Schmidt.

/// Past this many multiplications, a question is left open.
const MOST_WORK: usize = 400_000_000;
/// A column with less than this share of its length left over lies in the span of the others.
const NEGLIGIBLE: f64 = 1e-9;
const MOST_SWEEPS: usize = 200;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(super) fn is_affordable(rows: usize, columns: usize) -> bool {
    rows.saturating_mul(columns).saturating_mul(columns.max(100)) <= MOST_WORK
}

/// Adds what is new in a column to an orthonormal basis. Returns whether anything was.
fn extend(basis: &mut Vec<Vec<f64>>, mut column: Vec<f64>) -> bool {
    let before = dot(&column, &column).sqrt();
    for unit in basis.iter() {
        let shared = dot(unit, &column);
        for (value, along) in column.iter_mut().zip(unit) {
            *value -= shared * along;
        }
    }
    let after = dot(&column, &column).sqrt();
    let is_new = after > NEGLIGIBLE * before;
    if is_new {
        basis.push(column.into_iter().map(|value| value / after).collect());
    }
    is_new
}

/// Whether no weighted sum of the columns equals `target`.
pub(super) fn is_out_of_reach(columns: Vec<Vec<f64>>, target: Vec<f64>) -> bool {
    let mut basis = Vec::new();
    for column in columns {
        extend(&mut basis, column);
    }
    extend(&mut basis, target)
}

/// Whether each direction d has a row v with v·d < 0. For a logistic regression, this says that the data are not separated.
///
/// Let the columns be orthonormal, and d a unit vector with every v·d ≥ 0. Then Σ v·d ≥ √Σ (v·d)² = 1, and so Σ w v is
/// at least 1 long whenever every w ≥ 1. Weights that make it shorter prove that there is no such d.
pub(super) fn closes_every_direction(columns: Vec<Vec<f64>>) -> bool {
    let mut basis = Vec::new();
    if !columns.into_iter().all(|column| extend(&mut basis, column)) {
        return false;
    }
    let count = basis.first().map_or(0, Vec::len);
    let rows: Vec<Vec<f64>> = (0..count).map(|row| basis.iter().map(|unit| unit[row]).collect()).collect();
    let mut weights = vec![1.0_f64; count];
    let mut total: Vec<f64> = basis.iter().map(|unit| unit.iter().sum()).collect();
    for _ in 0..MOST_SWEEPS {
        if dot(&total, &total) < 0.99 {
            return true;
        }
        for (row, weight) in rows.iter().zip(&mut weights) {
            let square = dot(row, row);
            if square > NEGLIGIBLE * NEGLIGIBLE {
                let step = (-dot(row, &total) / square).max(1.0 - *weight);
                *weight += step;
                for (sum, value) in total.iter_mut().zip(row) {
                    *sum += step * value;
                }
            }
        }
    }
    false
}
