//! The fast Fourier transform, by radix 2.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Default)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

impl Complex {
    pub fn squared_modulus(self) -> f64 {
        self.re * self.re + self.im * self.im
    }
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }
}

/// The transform of one size, which is a power of two.
pub struct Fourier {
    /// The first half of the roots of unity.
    roots: Vec<Complex>,
}

impl Fourier {
    pub fn new(size: usize) -> Self {
        let root = |index: usize| {
            let (im, re) = (TAU * index as f64 / size as f64).sin_cos();
            Complex { re, im }
        };
        Self { roots: (0..size / 2).map(root).collect() }
    }

    /// In place.
    pub fn transform(&self, values: &mut [Complex]) {
        let size = values.len();
        for index in 0..size {
            let bit_reversed = index.reverse_bits() >> (usize::BITS - size.ilog2());
            if index < bit_reversed {
                values.swap(index, bit_reversed);
            }
        }
        // Each level joins pairs of transforms of length `half` into transforms of twice that.
        for level in 0..size.ilog2() {
            let half = 1 << level;
            let stride = size / (2 * half);
            for block in values.chunks_exact_mut(2 * half) {
                for index in 0..half {
                    let even = block[index];
                    let odd = block[index + half] * self.roots[index * stride];
                    block[index] = even + odd;
                    block[index + half] = even - odd;
                }
            }
        }
    }
}
