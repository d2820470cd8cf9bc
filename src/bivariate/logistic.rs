//! Successes whose log odds are a + b (x − origin). The unknowns are the intercept a and the slope b.

use super::chance::Chance;
use super::curve::Recipe;
use super::plane::Plane;
use super::rows::{INTERCEPT, Rows, SLOPE};
use super::{Band, Factor, Joint, Line, Prediction};
use crate::dist::{Binomial, Compound, Counts, DistRef};
use crate::math::Interval;
use crate::math::adaptive::{Failure, Hints};
use crate::math::special::inv_logit;
use std::rc::Rc;

/// Within this many spreads of 0, one parameter along a line resolves both unknowns.
const MOST_SPREADS: f64 = 1e6;

pub struct Logistic {
    pub joint: Joint,
    rows: Rc<Rows>,
    origin: f64,
}

impl Logistic {
    /// Each row is [x, successes, trials].
    pub fn new(priors: [Factor; 2], rows: &[[f64; 3]], origin: f64, slack: f64) -> Result<Self, Failure> {
        let rows = Rc::new(Rows::new(rows, origin));
        Ok(Self { joint: Joint::new(priors, rows.clone(), slack)?, rows, origin })
    }

    /// origin − a / b. Its density at x is ∫ |b| p(b (origin − x), b) db.
    pub fn ld50(&self) -> Result<DistRef, Failure> {
        let origin = self.origin;
        let mut breaks: Vec<f64> = self.joint.landmarks().into_iter().map(|[a, b]| origin - a / b).collect();
        // Very steep lines cross at the origin or where the data are separated, and can make a pole there.
        breaks.extend(self.rows.edges.iter().chain([&origin]));
        self.joint.derived(Recipe::new(Hints { breaks, foci: Vec::new() }, move |plane: &Plane, x| {
            let line = Line { base: [0.0, 0.0], direction: [origin - x, 1.0] };
            plane.area(&plane.likelihood.along(line), Some(|slope| slope.abs().ln()))
        }))
    }

    pub fn log_odds(&self, x: f64) -> Result<DistRef, Failure> {
        let arm = x - self.origin;
        if arm == 0.0 {
            return Ok(self.joint.marginal(INTERCEPT));
        }
        // Separated data cut the density off near even odds, at a cliff that can be far narrower than the landmarks.
        let breaks = self.joint.landmarks().into_iter().map(|[a, b]| a + b * arm).chain([0.0]).collect();
        let spread = self.joint.marginal(INTERCEPT).spread().min(self.joint.marginal(SLOPE).spread() * arm.abs());
        self.joint.derived(Recipe::new(Hints { breaks, foci: Vec::new() }, move |plane: &Plane, value| {
            let by_slope = Line { base: [value, 0.0], direction: [-arm, 1.0] };
            if value.abs() < MOST_SPREADS * spread {
                return plane.area(&plane.likelihood.along(by_slope), None);
            }
            // Far out, either unknown can give the value while the other stays near 0, and no one s resolves both.
            // So the line is cut half way, and each half is measured from its own end.
            let by_intercept = Line { base: [0.0, value / arm], direction: [-arm, 1.0] };
            plane.area_in_halves([by_slope, by_intercept])
        }))
    }

    /// The chance of success at `x`.
    pub fn chance(&self, x: f64) -> Result<DistRef, Failure> {
        Ok(Rc::new(Chance::new(self.log_odds(x)?)))
    }

    /// The chance at each of `xs`, for a plot.
    pub fn band(&self, xs: &[f64], level: f64) -> Result<Vec<Band>, Failure> {
        let scatter = self.joint.scatter()?;
        let band = |x: &f64| {
            let Band { median, interval } =
                Band::of(scatter.iter().map(|[a, b, _]| a + b * (x - self.origin)).collect(), level);
            Band {
                median: inv_logit(median),
                interval: Interval::new(inv_logit(interval.low), inv_logit(interval.high)),
            }
        };
        Ok(xs.iter().map(band).collect())
    }

    /// The number of successes in `trials` new trials at `x`.
    pub fn predictive(&self, x: f64, trials: f64) -> Result<Prediction, Failure> {
        let chance = Chance::new(self.log_odds(x)?);
        let sampling_variance = trials * chance.bernoulli_variance;
        let parameter_variance = trials * trials * chance.variance;
        // The standard error of the observed log odds, where the true ones are t, but at most 1.
        let standard_error = move |t: f64| (trials * inv_logit(t) * inv_logit(-t)).powf(-0.5).min(1.0);
        let hints_for = move |count: f64| {
            let t = ((count + 0.5) / (trials - count + 0.5)).ln();
            Hints::hump(t, standard_error(t))
        };
        let sampling = move |t: f64| Rc::new(Binomial { trials, chance: inv_logit(t) }) as DistRef;
        let moments = [Some(trials * chance.mean), Some(sampling_variance + parameter_variance)];
        let counts = Compound::new(&chance.log_odds, Rc::new(sampling), &standard_error, Box::new(hints_for), moments);
        let variance_split = Some([sampling_variance, parameter_variance]);
        Ok(Prediction { dist: Counts::remembered(Rc::new(counts)), variance_split })
    }
}
