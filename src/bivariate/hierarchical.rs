//! Groups whose effects θ come from Normal(μ, τ), each estimated with a known standard error. x is μ, and y is τ.

use super::blurred::{self, Blur};
use super::location_scale::LocationScale;
use super::{Band, Bell, Factor, Joint, Prediction};
use crate::dist::DistRef;
use crate::math::Interval;
use crate::math::adaptive::Failure;
use statrs::consts::LN_SQRT_2PI;
use std::rc::Rc;

/// The most scales to look at, each 3 times the last. They span 33 powers of ten.
const MOST_SCALES: i32 = 70;

#[derive(Clone, Copy)]
struct Group {
    estimate: f64,
    /// Its standard error, which is infinite if it is unobserved.
    error: f64,
}

impl Group {
    fn is_observed(self) -> bool {
        self.error.is_finite()
    }

    /// Given μ and τ, its effect is normal about the precision-weighted mean of μ and its estimate.
    fn shrunk(self, tau: f64) -> Blur {
        let Self { estimate, error } = self;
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
}

/// With θ integrated out, each estimate is Normal(μ, √(se² + τ²)).
struct Observed {
    groups: Vec<Group>,
}

impl Observed {
    fn estimates(&self) -> impl Iterator<Item = f64> {
        self.groups.iter().map(|group| group.estimate)
    }
}

impl LocationScale for Observed {
    fn bell(&self, tau: f64) -> Bell {
        let Some(first) = self.groups.first() else { return Bell::LEVEL };
        let mut centre = first.estimate;
        let mut precision = 0.0;
        let mut squares = 0.0;
        // The variances are multiplied while their product stays in range, which saves logarithms.
        let mut product = 1.0_f64;
        let mut ln_earlier_products = 0.0;
        for &Group { estimate, error } in &self.groups {
            // Welford's update of a weighted mean and sum of squares.
            let variance = error * error + tau * tau;
            let gap = estimate - centre;
            let precision_before = precision;
            precision += 1.0 / variance;
            let share = 1.0 / (variance * precision);
            centre += share * gap;
            squares += precision_before * share * gap * gap;
            product *= variance;
            if !(1e-40..1e40).contains(&product) {
                ln_earlier_products += product.ln();
                product = 1.0;
            }
        }
        let ln_height = -0.5 * (squares + ln_earlier_products + product.ln()) - self.groups.len() as f64 * LN_SQRT_2PI;
        Bell { centre, width: 1.0 / precision.sqrt(), ln_height }
    }

    fn best_scale(&self, mu: Option<f64>) -> Bell {
        let count = self.groups.len() as f64;
        let mu = mu.unwrap_or_else(|| self.estimates().sum::<f64>() / count);
        let spread = (self.estimates().map(|estimate| (estimate - mu).powi(2)).sum::<f64>() / count).sqrt();
        if spread > 0.0 { Bell::around(spread, spread / (2.0 * count).sqrt()) } else { Bell::LEVEL }
    }

    /// Unequal errors can put a hump anywhere from the least of them to the range of the estimates.
    fn other_scales(&self) -> Vec<f64> {
        if self.groups.is_empty() {
            return Vec::new();
        }
        let errors = Interval::spanning(self.groups.iter().map(|group| group.error));
        let largest = errors.high.max(Interval::spanning(self.estimates()).width());
        (0..MOST_SCALES).map(|step| errors.low * 3_f64.powi(step - 1)).take_while(|&tau| tau <= largest).collect()
    }

    fn pole(&self) -> Option<f64> {
        None
    }

    fn rows(&self) -> usize {
        self.groups.len()
    }
}

pub struct Hierarchical {
    pub joint: Joint,
    groups: Vec<Group>,
}

impl Hierarchical {
    /// Each row is [estimate, se]. A group with an infinite se is unobserved.
    pub fn new(priors: [Factor; 2], rows: &[[f64; 2]], slack: f64) -> Result<Self, Failure> {
        let groups: Vec<Group> = rows.iter().map(|&[estimate, error]| Group { estimate, error }).collect();
        let observed = Observed { groups: groups.iter().copied().filter(|group| group.is_observed()).collect() };
        Ok(Self { joint: Joint::new(priors, Rc::new(observed), slack)?, groups })
    }

    /// θ of the group in this row. One past the last row is a new group.
    pub fn effect(&self, row: usize) -> Result<DistRef, Failure> {
        match self.groups.get(row) {
            Some(&group) if group.is_observed() => blurred::blurred(&self.joint, move |tau| group.shrunk(tau), None),
            _ => Ok(self.predictive(1.0)?.dist),
        }
    }

    /// Every group's θ, for a forest plot.
    pub fn effects(&self, level: f64) -> Result<Vec<Band>, Failure> {
        let scatter = self.joint.scatter()?;
        let band = |group: &Group| {
            let effects = scatter.iter().map(|&[mu, tau, z]| group.shrunk(tau).at(mu, z));
            Band::of(effects.collect(), level)
        };
        Ok(self.groups.iter().map(band).collect())
    }

    /// The mean true effect of `groups` new groups.
    pub fn predictive(&self, groups: f64) -> Result<Prediction, Failure> {
        blurred::predictive(&self.joint, groups)
    }
}
