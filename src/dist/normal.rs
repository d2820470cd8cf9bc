use super::{Dist, Tail};
use crate::math::Interval;
use crate::math::random::{Random, normal_quantile};
use crate::math::special::ln_normal_density;
use statrs::function::erf::erfc;
use std::f64::consts::SQRT_2;
use std::rc::Rc;

#[derive(Clone, Copy, Debug)]
pub struct Normal {
    pub mean: f64,
    pub sd: f64,
}

impl Dist for Normal {
    fn support(&self) -> Interval {
        Interval::REAL
    }

    fn ln_density(&self, x: f64) -> f64 {
        ln_normal_density(x, self.mean, self.sd)
    }

    fn prepared_ln_density(&self) -> Option<Rc<dyn Fn(f64) -> f64>> {
        let mean = self.mean;
        let inverse_sd = 1.0 / self.sd;
        let peak = self.ln_density(mean);
        Some(Rc::new(move |x| {
            let z = (x - mean) * inverse_sd;
            peak - 0.5 * z * z
        }))
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let z = (x - self.mean) / self.sd;
        let outwards = if tail == Tail::Lower { -z } else { z };
        0.5 * erfc(outwards / SQRT_2)
    }

    fn quantile(&self, tail: Tail, p: f64) -> f64 {
        let z = normal_quantile(p);
        self.mean + self.sd * if tail == Tail::Lower { z } else { -z }
    }

    fn mean(&self) -> Option<f64> {
        Some(self.mean)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.sd * self.sd)
    }

    fn draw(&self, random: &mut Random) -> f64 {
        self.mean + self.sd * random.normal()
    }

    fn modes(&self) -> Vec<f64> {
        vec![self.mean]
    }

    fn special_highest_density(&self, level: f64) -> Option<Vec<Interval>> {
        Some(vec![<dyn Dist>::equal_tailed(self, level)])
    }
}
