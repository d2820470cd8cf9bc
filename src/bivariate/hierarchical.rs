//! Groups whose effects θ come from Normal(μ, τ), each estimated with a known standard error. x is μ, and y is τ.

use super::blurred::{self, Blur};
use super::location_scale::LocationScale;
use super::{Band, Bell, Factor, Joint, Prediction};
use crate::dist::DistRef;
use crate::math::Interval;
use crate::math::adaptive::Failure;
use statrs::consts::LN_SQRT_2PI;
use std::rc::Rc;

/// The observed groups. With θ integrated out, each estimate is Normal(μ, √(se² + τ²)).
struct Groups(Vec<[f64; 2]>);

impl LocationScale for Groups {
    fn bell(&self, tau: f64) -> Bell {
        let Some(&[mut centre, _]) = self.0.first() else { return Bell::LEVEL };
        let (mut precision, mut squares, mut ln_product, mut product) = (0.0, 0.0, 0.0, 1.0_f64);
        for &[estimate, error] in &self.0 {
            // Welford's update of a weighted mean and sum of squares.
            let (variance, gap, before) = (error * error + tau * tau, estimate - centre, precision);
            precision += 1.0 / variance;
            let share = 1.0 / (variance * precision);
            centre += share * gap;
            squares += before * share * gap * gap;
            // Many variances share one logarithm.
            product *= variance;
            if !(1e-40..1e40).contains(&product) {
                (ln_product, product) = (ln_product + product.ln(), 1.0);
            }
        }
        let ln_height = -0.5 * (squares + ln_product + product.ln()) - self.0.len() as f64 * LN_SQRT_2PI;
        Bell { centre, width: 1.0 / precision.sqrt(), ln_height }
    }

    fn best_scale(&self, mu: Option<f64>) -> Bell {
        let count = self.0.len() as f64;
        let mu = mu.unwrap_or_else(|| self.0.iter().map(|row| row[0]).sum::<f64>() / count);
        let spread = (self.0.iter().map(|row| (row[0] - mu).powi(2)).sum::<f64>() / count).sqrt();
        if spread > 0.0 {
            Bell { centre: spread, width: spread / (2.0 * count).sqrt(), ln_height: 0.0 }
        } else {
            Bell::LEVEL
        }
    }

    /// Unequal errors can put a hump anywhere from the least of them to the range of the estimates.
    fn other_scales(&self) -> Vec<f64> {
        let [estimates, errors] = [0, 1].map(|part| Interval::spanning(self.0.iter().map(|row| row[part])));
        let ladder = (0..self.0.len().min(1) as i32 * 70).map(|step| errors.low * 3_f64.powi(step - 1));
        ladder.take_while(|&tau| tau <= errors.high.max(estimates.width())).collect()
    }

    fn pole(&self) -> Option<f64> {
        None
    }

    fn rows(&self) -> usize {
        self.0.len()
    }
}

/// Given μ and τ, a group's effect is normal about the precision-weighted mean of μ and its estimate.
fn shrunk([estimate, error]: [f64; 2], tau: f64) -> Blur {
    if error.is_infinite() {
        return Blur { offset: 0.0, gain: 1.0, noise: tau };
    }
    let variance = error * error + tau * tau;
    Blur {
        offset: estimate * (tau * tau / variance),
        gain: error * error / variance,
        noise: tau * (error / variance.sqrt()),
    }
}

pub struct Hierarchical {
    pub joint: Joint,
    rows: Vec<[f64; 2]>,
}

impl Hierarchical {
    /// Each row is [estimate, se]. A group with an infinite se is unobserved.
    pub fn new(priors: [Factor; 2], rows: &[[f64; 2]], slack: f64) -> Result<Self, Failure> {
        let observed = Groups(rows.iter().copied().filter(|row| row[1].is_finite()).collect());
        Ok(Self { joint: Joint::new(priors, Rc::new(observed), slack)?, rows: rows.into() })
    }

    /// θ of the group in row `group`. One past the last row is a new group.
    pub fn effect(&self, group: usize) -> Result<DistRef, Failure> {
        match self.rows.get(group) {
            Some(&row) if row[1].is_finite() => blurred::blurred(&self.joint, move |tau| shrunk(row, tau), None),
            _ => Ok(self.predictive(1.0)?.dist),
        }
    }

    /// Every group's θ, for a forest plot.
    pub fn effects(&self, level: f64) -> Result<Vec<Band>, Failure> {
        let scatter = self.joint.scatter()?;
        let band = |&row: &[f64; 2]| {
            let effect = |&[mu, tau, z]: &[f64; 3]| shrunk(row, tau).at(mu, z);
            Band::of(scatter.iter().map(effect).collect(), level)
        };
        Ok(self.rows.iter().map(band).collect())
    }

    /// The mean true effect of `groups` new groups.
    pub fn predictive(&self, groups: f64) -> Result<Prediction, Failure> {
        blurred::predictive(&self.joint, groups)
    }
}
