//! Seeded random numbers. The generator is named, so that a link keeps its draws in every version.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use statrs::function::erf::erfc_inv;
use std::f64::consts::SQRT_2;

/// Each try succeeds three times in four or better, so this many never all fail.
const MOST_TRIES: usize = 200;

#[derive(Clone)]
pub struct Random {
    generator: Xoshiro256PlusPlus,
    spare: Option<f64>,
}

impl Random {
    /// One seed gives many independent streams, so that one use of draws never shifts another.
    pub fn new(seed: u64, stream: u64) -> Self {
        let scrambled = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self { generator: Xoshiro256PlusPlus::seed_from_u64(scrambled ^ stream), spare: None }
    }

    /// A generator of its own, for a chain.
    pub fn fork(&mut self) -> Self {
        Self::new(self.generator.next_u64(), 0)
    }

    /// Uniform on (0, 1), never either end.
    pub fn uniform(&mut self) -> f64 {
        ((self.generator.next_u64() >> 12) as i64 as f64 + 0.5) / (1_u64 << 52) as f64
    }

    /// The place of one of some chances that add up to 1.
    pub fn place_by(&mut self, chances: &[f64]) -> usize {
        let mut remaining = self.uniform();
        let is_reached = |chance: &f64| {
            remaining -= chance;
            remaining < 0.0
        };
        // Rounding may leave a little over.
        chances.iter().position(is_reached).or_else(|| chances.iter().rposition(|&chance| chance > 0.0)).unwrap_or(0)
    }

    pub fn normal(&mut self) -> f64 {
        if let Some(spare) = self.spare.take() { spare } else { self.two_normals() }
    }

    /// By Marsaglia's polar method. The second is kept as the spare.
    fn two_normals(&mut self) -> f64 {
        for _ in 0..MOST_TRIES {
            let x = 2.0 * self.uniform() - 1.0;
            let y = 2.0 * self.uniform() - 1.0;
            let square = x * x + y * y;
            if square < 1.0 {
                let stretch = (-2.0 * square.ln() / square).sqrt();
                self.spare = Some(y * stretch);
                return x * stretch;
            }
        }
        0.0
    }

    /// With a rate of 1, by Marsaglia and Tsang (2000).
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return self.gamma(shape + 1.0) * self.uniform().powf(1.0 / shape);
        }
        let centre = shape - 1.0 / 3.0;
        for _ in 0..MOST_TRIES {
            let z = self.normal();
            let cube = (1.0 + z / (9.0 * centre).sqrt()).powi(3);
            if cube > 0.0 && self.uniform().ln() < 0.5 * z * z + centre * (1.0 - cube + cube.ln()) {
                return centre * cube;
            }
        }
        centre
    }
}

/// The z with Φ(z) = p.
pub fn normal_quantile(p: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * p)
}
