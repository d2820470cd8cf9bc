//! Loops over columns of numbers, two at a time. WebAssembly rounds its lanes as it does single numbers, so every
//! browser gets the same bits.

use wide::f64x2;

pub type Lanes = f64x2;

/// A column, or one value that stands for every row.
#[inline(always)]
fn pair_at(values: &[f64], row: usize) -> Lanes {
    match values.get(row..row + 2) {
        Some(&[first, second]) => Lanes::new([first, second]),
        _ => Lanes::splat(values[values.len() - 1]),
    }
}

/// Sets `out` to `f`(out, a, b) in each row. Either of `a` and `b` may have one value for every row.
#[inline(always)]
pub fn update(out: &mut [f64], a: &[f64], b: &[f64], f: impl Fn(Lanes, Lanes, Lanes) -> Lanes) {
    let (pairs, odd) = out.as_chunks_mut::<2>();
    let row_after = 2 * pairs.len();
    match (a, b) {
        (&[a], &[b]) => {
            for out in pairs {
                *out = f(Lanes::new(*out), Lanes::splat(a), Lanes::splat(b)).to_array();
            }
        }
        (&[a], _) => {
            for (out, &b) in pairs.iter_mut().zip(b.as_chunks().0) {
                *out = f(Lanes::new(*out), Lanes::splat(a), Lanes::new(b)).to_array();
            }
        }
        (_, &[b]) => {
            for (out, &a) in pairs.iter_mut().zip(a.as_chunks().0) {
                *out = f(Lanes::new(*out), Lanes::new(a), Lanes::splat(b)).to_array();
            }
        }
        _ => {
            for ((out, &a), &b) in pairs.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0) {
                *out = f(Lanes::new(*out), Lanes::new(a), Lanes::new(b)).to_array();
            }
        }
    }
    if let [out] = odd {
        [*out, _] = f(Lanes::splat(*out), pair_at(a, row_after), pair_at(b, row_after)).to_array();
    }
}

/// Sets `out` to `f` of each value.
#[inline(always)]
pub fn map(out: &mut [f64], values: &[f64], f: impl Fn(Lanes) -> Lanes) {
    for (row, out) in out.chunks_mut(2).enumerate() {
        let results = f(pair_at(values, 2 * row)).to_array();
        out[0] = results[0];
        if let Some(second) = out.get_mut(1) {
            *second = results[1];
        }
    }
}

/// Σ `f`(a, b). `b` may have one value for every row.
#[inline(always)]
pub fn total(a: &[f64], b: &[f64], f: impl Fn(Lanes, Lanes) -> Lanes) -> f64 {
    let (pairs, odd) = a.as_chunks::<2>();
    let mut sums = Lanes::ZERO;
    if let &[b] = b {
        for &a in pairs {
            sums += f(Lanes::new(a), Lanes::splat(b));
        }
    } else {
        for (&a, &b) in pairs.iter().zip(b.as_chunks().0) {
            sums += f(Lanes::new(a), Lanes::new(b));
        }
    }
    let [even_rows, odd_rows] = sums.to_array();
    let last = odd.first().map_or(0.0, |&a| f(Lanes::splat(a), Lanes::splat(b[b.len() - 1])).to_array()[0]);
    even_rows + odd_rows + last
}

/// e^−|x|, of which the logistic and the softplus are made.
#[inline(always)]
pub fn fall(x: Lanes) -> Lanes {
    (-x.abs()).exp()
}

#[inline(always)]
pub fn inv_logit(x: Lanes, fall: Lanes) -> Lanes {
    x.simd_lt(Lanes::ZERO).select(fall, Lanes::ONE) / (Lanes::ONE + fall)
}

/// ln(1 + eˣ).
#[inline(always)]
pub fn softplus(x: Lanes) -> Lanes {
    (x + x.abs()) * Lanes::HALF + fall(x).ln_1p()
}

/// Σ ln(1 + eˣ) = Σ max(x, 0) + ln Π (1 + e^−|x|). Each factor is from 1 to 2, so hundreds can share one logarithm.
pub fn sum_of_softplus(values: &[f64], falls: &[f64]) -> f64 {
    let mut sum = total(values, values, |x, _| x + x.abs()) / 2.0;
    for chunk in falls.chunks(512) {
        let (pairs, odd) = chunk.as_chunks::<2>();
        let mut products = Lanes::new([1.0, 1.0 + odd.first().unwrap_or(&0.0)]);
        for &pair in pairs {
            products *= Lanes::ONE + Lanes::new(pair);
        }
        let [even_rows, odd_rows] = products.to_array();
        sum += (even_rows * odd_rows).ln();
    }
    sum
}
