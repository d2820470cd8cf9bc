//! Measurements with an unknown mean and sd, under separate priors. x is μ, and y is σ.

use super::blurred;
use super::location_scale::LocationScale;
use super::{Bell, Factor, Joint, Prediction};
use crate::math::adaptive::Failure;
use crate::math::special::{deviance, ln_gamma_density};
use statrs::consts::LN_SQRT_2PI;
use std::f64::consts::FRAC_2_PI;
use std::rc::Rc;

/// The likelihood is the density of the sample mean and, from two observations on, of the sample sd.
struct Measurements {
    size: f64,
    mean: f64,
    /// The sum of squares about the mean.
    squares: f64,
    /// The part of its log that is free of μ and σ.
    ln_constant: f64,
}

impl Measurements {
    fn new(size: f64, mean: f64, squares: f64) -> Self {
        let shape = (size - 1.0) / 2.0;
        let squares = if size > 1.0 { squares } else { 0.0 };
        let of_sd = if squares > 0.0 {
            ln_gamma_density(shape, shape, 1.0) + 0.5 * (8.0 * shape / squares).ln()
        } else if size == 2.0 {
            // The sd of two values is half-normal.
            0.5 * FRAC_2_PI.ln()
        } else {
            0.0
        };
        Self { size, mean, squares, ln_constant: of_sd + 0.5 * size.ln() - LN_SQRT_2PI }
    }
}

impl LocationScale for Measurements {
    fn bell(&self, sigma: f64) -> Bell {
        if self.size == 0.0 {
            return Bell::LEVEL;
        }
        let of_sd = if self.squares > 0.0 {
            -deviance((self.size - 1.0) / 2.0, self.squares / sigma / sigma / 2.0)
        } else {
            -(self.size - 1.0).max(0.0) * sigma.ln()
        };
        let ln_height = (self.ln_constant + of_sd - sigma.ln()).max(f64::NEG_INFINITY);
        Bell { centre: self.mean, width: sigma / self.size.sqrt(), ln_height }
    }

    fn best_scale(&self, mu: Option<f64>) -> Bell {
        let centre = (self.squares / self.size).sqrt().hypot(mu.map_or(0.0, |mu| mu - self.mean));
        if centre > 0.0 { Bell::around(centre, centre / (2.0 * self.size).sqrt()) } else { Bell::LEVEL }
    }

    fn other_scales(&self) -> Vec<f64> {
        Vec::new()
    }

    fn pole(&self) -> Option<f64> {
        if self.size > 0.0 && self.squares == 0.0 { Some(self.mean) } else { None }
    }

    fn rows(&self) -> usize {
        2
    }
}

pub struct NormalUnknown {
    pub joint: Joint,
}

impl NormalUnknown {
    /// `squares` is the sum of squares about the mean. Three or more equal values have no evidence, since a sample
    /// sd of 0 then has no density.
    pub fn new(priors: [Factor; 2], size: f64, mean: f64, squares: f64, slack: f64) -> Result<Self, Failure> {
        let mut joint = Joint::new(priors, Rc::new(Measurements::new(size, mean, squares)), slack)?;
        let has_evidence = squares > 0.0 || size <= 2.0;
        if !has_evidence {
            joint.ln_evidence = None;
        }
        Ok(Self { joint })
    }

    /// The mean of `size` new observations.
    pub fn predictive(&self, size: f64) -> Result<Prediction, Failure> {
        blurred::predictive(&self.joint, size)
    }
}
