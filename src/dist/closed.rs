//! The remaining families whose density and tails have closed forms.

use super::beta::beta_tail;
use super::{Dist, DistRef, Normal, Tail};
use crate::math::Interval;
use crate::math::adaptive::Hints;
use crate::math::random::Random;
use crate::math::special::{MODEST, ln_beta_density, ln_gamma_density, ln_negative_binomial, ln_poisson};
use statrs::function::gamma::ln_gamma;
use std::rc::Rc;

type Sampler = Box<dyn Fn(&mut Random) -> f64>;

struct Closed {
    support: Interval,
    counts: bool,
    /// Both are called only inside the support, and for counts only at whole numbers.
    ln_density: Box<dyn Fn(f64) -> f64>,
    tail: Box<dyn Fn(Tail, f64) -> f64>,
    mean: Option<f64>,
    variance: Option<f64>,
    mode: Option<f64>,
    /// A centre and a width, which exist even where the moments do not.
    hump: (f64, f64),
    draw: Option<Sampler>,
}

impl Closed {
    /// Continuous, on the positive numbers, and with both moments.
    fn new(mean: f64, variance: f64, ln_density: Box<dyn Fn(f64) -> f64>, tail: Box<dyn Fn(Tail, f64) -> f64>) -> Self {
        let exists = |moment: f64| Some(moment).filter(|it| it.is_finite());
        let hump = (mean, variance.sqrt());
        Self {
            support: Interval::POSITIVE,
            counts: false,
            ln_density,
            tail,
            mean: exists(mean),
            variance: exists(variance),
            mode: None,
            hump,
            draw: None,
        }
    }
}

impl Dist for Closed {
    fn support(&self) -> Interval {
        self.support
    }

    fn is_counts(&self) -> bool {
        self.counts
    }

    fn ln_density(&self, x: f64) -> f64 {
        let possible = self.support.contains(x) && x.is_finite() && (!self.counts || x == x.floor());
        if possible { (self.ln_density)(x) } else { f64::NEG_INFINITY }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        let before = x < self.support.low || (x == self.support.low && !self.counts);
        if before || x >= self.support.high {
            return f64::from(before == (tail == Tail::Upper));
        }
        (self.tail)(tail, if self.counts { x.floor() } else { x })
    }

    fn mean(&self) -> Option<f64> {
        self.mean
    }

    fn variance(&self) -> Option<f64> {
        self.variance
    }

    fn modes(&self) -> Vec<f64> {
        self.mode.into_iter().collect()
    }

    fn spread(&self) -> f64 {
        self.hump.1
    }

    fn hints(&self) -> Hints {
        Hints::hump(self.hump.0, self.hump.1)
    }

    /// The families on the whole line are symmetric.
    fn special_highest_density(&self, level: f64) -> Option<Vec<Interval>> {
        (self.support == Interval::REAL).then(|| vec![<dyn Dist>::equal_tailed(self, level)])
    }

    fn draw(&self, random: &mut Random) -> f64 {
        match &self.draw {
            Some(draw) => draw(random),
            None => self.quantile(Tail::Lower, random.uniform()),
        }
    }
}

/// The regularised incomplete gamma function or its complement.
fn gamma_tail(tail: Tail, shape: f64, x: f64) -> f64 {
    let beyond = if x < shape { (0.0, 1.0) } else { (1.0, 0.0) };
    let (lower, upper) =
        if x > 0.0 && x < 1e100 { cdflib::special::try_gamma_inc(shape, x).unwrap_or((0.5, 0.5)) } else { beyond };
    if tail == Tail::Lower { lower } else { upper }
}

/// The tails of `odds` / (1 + `odds`) under a beta distribution, with both its sides accurate.
fn odds_tail(tail: Tail, alpha: f64, beta: f64, odds: f64) -> f64 {
    let small = 1.0 / (1.0 + odds.max(1.0 / odds));
    if odds < 1.0 {
        beta_tail(tail, alpha, beta, small, 1.0 - small)
    } else {
        beta_tail(tail, alpha, beta, 1.0 - small, small)
    }
}

/// A moment that is infinite or undefined unless `exists`.
fn provided(exists: bool, moment: f64) -> f64 {
    if exists { moment } else { f64::INFINITY }
}

pub fn uniform(range: Interval) -> DistRef {
    let width = range.width();
    let tail = move |tail, x: f64| if tail == Tail::Lower { x - range.low } else { range.high - x } / width;
    let uniform = Closed::new(range.middle(), width * width / 12.0, Box::new(move |_| -width.ln()), Box::new(tail));
    Rc::new(Closed { support: range, draw: Some(Box::new(move |random| range.at(random.uniform()))), ..uniform })
}

pub fn gamma(shape: f64, rate: f64) -> DistRef {
    let ln_scale = (shape < MODEST).then(|| rate.ln() - ln_gamma(shape));
    let ln_density = move |x: f64| match ln_scale {
        Some(scale) if (rate * x).is_normal() => scale + (shape - 1.0) * (rate * x).ln() - rate * x,
        _ => ln_gamma_density(shape, rate, x),
    };
    let gamma = Closed::new(
        shape / rate,
        shape / rate / rate,
        Box::new(ln_density),
        Box::new(move |tail, x| gamma_tail(tail, shape, rate * x)),
    );
    Rc::new(Closed {
        mode: Some((shape - 1.0).max(0.0) / rate),
        draw: Some(Box::new(move |random| random.gamma(shape) / rate)),
        ..gamma
    })
}

pub fn log_normal(mean: f64, sd: f64) -> DistRef {
    let (logs, average) = (Normal { mean, sd }, (mean + sd * sd / 2.0).exp());
    let log_normal = Closed::new(
        average,
        average * average * (sd * sd).exp_m1(),
        Box::new(move |x| if x == 0.0 { f64::NEG_INFINITY } else { logs.ln_density(x.ln()) - x.ln() }),
        Box::new(move |tail, x| logs.tail(tail, x.ln())),
    );
    let draw: Sampler = Box::new(move |random| logs.draw(random).exp());
    Rc::new(Closed {
        mode: Some((mean - sd * sd).exp()),
        hump: (mean.exp(), mean.exp() * sd.min(3.0).sinh()),
        draw: Some(draw),
        ..log_normal
    })
}

pub fn student(df: f64, location: f64, scale: f64) -> DistRef {
    // The height at the centre follows from the Beta(½, df / 2) density of t² / (df + t²), taken at t = 1.
    let (p, q) = (1.0 / (df + 1.0), df / (df + 1.0));
    let fall = move |z: f64| {
        0.5 * (df + 1.0) * if z.abs() < 1e100 { (z * z / df).ln_1p() } else { 2.0 * z.abs().ln() - df.ln() }
    };
    let peak = ln_beta_density(0.5, df / 2.0, p, q) + (p * q / scale).ln() + fall(1.0);
    let tail = move |tail, x: f64| {
        let z = (x - location) / scale;
        let far = 0.5 * odds_tail(Tail::Upper, 0.5, df / 2.0, z * z / df);
        if (z < 0.0) == (tail == Tail::Lower) { far } else { 1.0 - far }
    };
    let variance = provided(df > 2.0, scale * scale * df / (df - 2.0));
    let student = Closed::new(
        provided(df > 1.0, location),
        variance,
        Box::new(move |x| peak - fall((x - location) / scale)),
        Box::new(tail),
    );
    let draw: Sampler = Box::new(move |random| {
        location + scale * random.normal() * (df / 2.0 / random.gamma(df / 2.0).max(1e-200)).sqrt()
    });
    Rc::new(Closed {
        support: Interval::REAL,
        mode: Some(location),
        hump: (location, scale),
        draw: Some(draw),
        ..student
    })
}

/// The sd σ, where df · scale² / σ² is χ² with `df` degrees of freedom.
pub fn inverse_chi(df: f64, scale: f64) -> DistRef {
    let (shape, precision) = (df / 2.0, move |sd: f64| (scale / sd).powi(2));
    // ln(Γ(shape − ½) √shape / Γ(shape)), from two densities in which the large terms have already cancelled.
    let ln_stretch = ln_gamma_density(shape, shape, 1.0) - ln_gamma_density(shape - 0.5, shape, 1.0);
    // The variance needs more digits than that leaves at large shapes, where the asymptotic series has them.
    let ln_stretch = if shape > 200.0 {
        [1.0, 3.0, 8.0, 24.0].iter().fold(0.0, |rest, term| (rest + term / 64.0) / shape)
    } else {
        ln_stretch
    };
    let mean = scale * ln_stretch.exp();
    let chi = Closed::new(
        provided(df > 1.0, mean),
        provided(df > 2.0, mean * mean * (-(-1.0 / shape).ln_1p() - 2.0 * ln_stretch).exp_m1()),
        Box::new(move |sd| {
            if sd < 1e-150 * scale {
                f64::NEG_INFINITY
            } else {
                ln_gamma_density(shape, shape, precision(sd)) + (2.0 * precision(sd) / sd).ln()
            }
        }),
        Box::new(move |tail: Tail, sd| gamma_tail(tail.other(), shape, shape * precision(sd))),
    );
    let draw: Sampler = Box::new(move |random| scale * (shape / random.gamma(shape).max(1e-200)).sqrt());
    Rc::new(Closed {
        mode: Some(scale * (df / (df + 1.0)).sqrt()),
        hump: (scale, scale / (2.0 * df).sqrt()),
        draw: Some(draw),
        ..chi
    })
}

/// `scale` × the odds of a Beta(α, β) chance.
pub fn beta_prime(alpha: f64, beta: f64, scale: f64) -> DistRef {
    let mean = scale * alpha / (beta - 1.0);
    let ln_density = move |x: f64| {
        let [p, q] = [x, scale].map(|part| part / (x + scale));
        ln_beta_density(alpha, beta, p, q) + 2.0 * q.ln() - scale.ln()
    };
    let prime = Closed::new(
        provided(beta > 1.0, mean),
        provided(beta > 2.0, mean * mean * (alpha + beta - 1.0) / (alpha * (beta - 2.0))),
        Box::new(ln_density),
        Box::new(move |tail, x| odds_tail(tail, alpha, beta, x / scale)),
    );
    let hump = (scale * alpha / beta, scale * alpha / beta * (1.0 / alpha + 1.0 / beta).sqrt());
    Rc::new(Closed { mode: Some(scale * (alpha - 1.0).max(0.0) / (beta + 1.0)), hump, ..prime })
}

pub fn poisson(mean: f64) -> DistRef {
    let tail = move |tail: Tail, count: f64| gamma_tail(tail.other(), count + 1.0, mean);
    let poisson = Closed::new(mean, mean, Box::new(move |count| ln_poisson(count, mean)), Box::new(tail));
    // For a small mean, walking up the probabilities beats any search.
    let walk = move |random: &mut Random| {
        let (mut left, mut mass, mut count) = (random.uniform(), (-mean).exp(), 0.0);
        while left > mass && count < 1000.0 {
            (left, count) = (left - mass, count + 1.0);
            mass *= mean / count;
        }
        count
    };
    Rc::new(Closed { counts: true, draw: (mean < 300.0).then(|| Box::new(walk) as Sampler), ..poisson })
}

/// The count in `exposure`, where the rate is Gamma(shape, rate).
pub fn negative_binomial(exposure: f64, shape: f64, rate: f64) -> DistRef {
    let mean = shape * exposure / rate;
    let counts = Closed::new(
        mean,
        mean * (1.0 + exposure / rate),
        Box::new(move |count| ln_negative_binomial(count, exposure, shape, rate)),
        Box::new(move |tail, count| odds_tail(tail, shape, count + 1.0, rate / exposure)),
    );
    Rc::new(Closed { counts: true, ..counts })
}
