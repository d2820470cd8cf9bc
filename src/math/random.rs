//! Seeded random numbers. The generator is named, so that a link keeps its draws in every version.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use statrs::function::erf::erfc_inv;
use std::f64::consts::SQRT_2;

#[derive(Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// One seed gives many independent streams, so that one use of draws never shifts another.
    pub fn new(seed: u64, stream: u64) -> Self {
        let scrambled = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(scrambled ^ stream))
    }

    /// Uniform on (0, 1), never either end.
    pub fn uniform(&mut self) -> f64 {
        ((self.0.next_u64() >> 12) as f64 + 0.5) / (1_u64 << 52) as f64
    }

    pub fn normal(&mut self) -> f64 {
        normal_quantile(self.uniform())
    }
}

/// The z with Φ(z) = p.
pub fn normal_quantile(p: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * p)
}
