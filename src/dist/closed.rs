//! The remaining families whose density and tails have closed forms.

use super::beta::beta_tail;
use super::moments::Moments;
use super::{Dist, DistRef, Normal, Tail};
use crate::math::Interval;
use crate::math::adaptive::Hints;
use crate::math::random::Random;
use crate::math::special::{MODEST, ln_beta_density, ln_gamma_density, ln_negative_binomial, ln_poisson, times_ln};
use statrs::function::gamma::ln_gamma;
use std::rc::Rc;

type Sampler = Box<dyn Fn(&mut Random) -> f64>;

/// A gamma draw that is divided by is at least this, so that the quotient is finite.
const LEAST_GAMMA_DRAW: f64 = 1e-200;

/// Where the mass lies. Unlike the moments, this always exists.
struct Hump {
    centre: f64,
    width: f64,
}

struct Closed {
    support: Interval,
    is_counts: bool,
    /// Both are called only inside the support, and for counts only at whole numbers.
    ln_density: Box<dyn Fn(f64) -> f64>,
    tail: Box<dyn Fn(Tail, f64) -> f64>,
    moments: Moments,
    mode: Option<f64>,
    hump: Hump,
    draw: Option<Sampler>,
}

impl Closed {
    /// Continuous, and on the positive numbers. A moment that does not exist is given as infinite.
    fn new(
        mean: f64,
        variance: f64,
        ln_density: impl Fn(f64) -> f64 + 'static,
        tail: impl Fn(Tail, f64) -> f64 + 'static,
    ) -> Self {
        Self {
            support: Interval::POSITIVE,
            is_counts: false,
            ln_density: Box::new(ln_density),
            tail: Box::new(tail),
            moments: Moments::where_finite(mean, variance),
            mode: None,
            hump: Hump { centre: mean, width: variance.sqrt() },
            draw: None,
        }
    }
}

impl Dist for Closed {
    fn support(&self) -> Interval {
        self.support
    }

    fn is_counts(&self) -> bool {
        self.is_counts
    }

    fn ln_density(&self, x: f64) -> f64 {
        let possible = self.support.contains(x) && x.is_finite() && (!self.is_counts || x == x.floor());
        if possible { (self.ln_density)(x) } else { f64::NEG_INFINITY }
    }

    fn tail(&self, tail: Tail, x: f64) -> f64 {
        if x < self.support.low || (x == self.support.low && !self.is_counts) {
            return tail.before_support();
        }
        if x >= self.support.high {
            return tail.after_support();
        }
        (self.tail)(tail, if self.is_counts { x.floor() } else { x })
    }

    fn mean(&self) -> Option<f64> {
        self.moments.mean
    }

    fn variance(&self) -> Option<f64> {
        self.moments.variance
    }

    fn modes(&self) -> Vec<f64> {
        self.mode.into_iter().collect()
    }

    fn spread(&self) -> f64 {
        self.hump.width
    }

    fn hints(&self) -> Hints {
        Hints::hump(self.hump.centre, self.hump.width)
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
    let (lower, upper) = if x > 0.0 && x < 1e100 {
        cdflib::special::try_gamma_inc(shape, x).unwrap_or((0.5, 0.5))
    } else if x < shape {
        (0.0, 1.0)
    } else {
        (1.0, 0.0)
    };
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

pub fn uniform(range: Interval) -> DistRef {
    let width = range.width();
    let tail = move |tail, x: f64| match tail {
        Tail::Lower => (x - range.low) / width,
        Tail::Upper => (range.high - x) / width,
    };
    Rc::new(Closed {
        support: range,
        draw: Some(Box::new(move |random| range.at(random.uniform()))),
        ..Closed::new(range.middle(), width * width / 12.0, move |_| -width.ln(), tail)
    })
}

pub fn gamma(shape: f64, rate: f64) -> DistRef {
    let ln_scale = (shape < MODEST).then(|| rate.ln() - ln_gamma(shape));
    let ln_density = move |x: f64| match ln_scale {
        Some(ln_scale) if (rate * x).is_normal() => ln_scale + (shape - 1.0) * (rate * x).ln() - rate * x,
        _ => ln_gamma_density(shape, rate, x),
    };
    let tail = move |tail, x: f64| gamma_tail(tail, shape, rate * x);
    Rc::new(Closed {
        mode: Some((shape - 1.0).max(0.0) / rate),
        draw: Some(Box::new(move |random| random.gamma(shape) / rate)),
        ..Closed::new(shape / rate, shape / rate / rate, ln_density, tail)
    })
}

/// `mean` and `sd` are those of its log.
pub fn log_normal(mean: f64, sd: f64) -> DistRef {
    let of_log = Normal { mean, sd };
    let median = mean.exp();
    let average = (mean + sd * sd / 2.0).exp();
    let variance = average * average * (sd * sd).exp_m1();
    let ln_density = move |x: f64| if x == 0.0 { f64::NEG_INFINITY } else { of_log.ln_density(x.ln()) - x.ln() };
    let tail = move |tail, x: f64| of_log.tail(tail, x.ln());
    Rc::new(Closed {
        mode: Some((mean - sd * sd).exp()),
        hump: Hump { centre: median, width: median * sd.min(3.0).sinh() },
        draw: Some(Box::new(move |random| of_log.draw(random).exp())),
        ..Closed::new(average, variance, ln_density, tail)
    })
}

pub fn student(df: f64, location: f64, scale: f64) -> DistRef {
    // How far the log density at z is below its peak.
    let fall = move |z: f64| {
        let ln_base = if z.abs() < 1e100 { (z * z / df).ln_1p() } else { 2.0 * z.abs().ln() - df.ln() };
        0.5 * (df + 1.0) * ln_base
    };
    // The height at the centre follows from the Beta(½, df / 2) density of t² / (df + t²), taken at t = 1.
    let p = 1.0 / (df + 1.0);
    let q = df / (df + 1.0);
    let peak = ln_beta_density(0.5, df / 2.0, p, q) + (p * q / scale).ln() + fall(1.0);
    let ln_density = move |x: f64| peak - fall((x - location) / scale);
    let tail = move |tail, x: f64| {
        let z = (x - location) / scale;
        let far = 0.5 * odds_tail(Tail::Upper, 0.5, df / 2.0, z * z / df);
        let far_side = if z < 0.0 { Tail::Lower } else { Tail::Upper };
        if tail == far_side { far } else { 1.0 - far }
    };
    let draw = move |random: &mut Random| {
        location + scale * random.normal() * (df / 2.0 / random.gamma(df / 2.0).max(LEAST_GAMMA_DRAW)).sqrt()
    };
    let mean = if df > 1.0 { location } else { f64::INFINITY };
    let variance = if df > 2.0 { scale * scale * df / (df - 2.0) } else { f64::INFINITY };
    Rc::new(Closed {
        support: Interval::REAL,
        mode: Some(location),
        hump: Hump { centre: location, width: scale },
        draw: Some(Box::new(draw)),
        ..Closed::new(mean, variance, ln_density, tail)
    })
}

/// ln(Γ(shape − ½) √shape / Γ(shape)), which is ln(mean / scale) for `inverse_chi`.
fn ln_inverse_chi_mean(shape: f64) -> f64 {
    if shape > 200.0 {
        // The variance needs more digits than the densities leave at large shapes. The asymptotic series has them.
        [1.0, 3.0, 8.0, 24.0].iter().fold(0.0, |rest, term| (rest + term / 64.0) / shape)
    } else {
        // From two densities in which the large terms have already cancelled.
        ln_gamma_density(shape, shape, 1.0) - ln_gamma_density(shape - 0.5, shape, 1.0)
    }
}

/// The sd σ, where df · scale² / σ² is χ² with `df` degrees of freedom.
pub fn inverse_chi(df: f64, scale: f64) -> DistRef {
    let shape = df / 2.0;
    let precision = move |sd: f64| (scale / sd).powi(2);
    let ln_relative_mean = ln_inverse_chi_mean(shape);
    let mean = if df > 1.0 { scale * ln_relative_mean.exp() } else { f64::INFINITY };
    let relative_variance = (-(-1.0 / shape).ln_1p() - 2.0 * ln_relative_mean).exp_m1();
    let variance = if df > 2.0 { mean * mean * relative_variance } else { f64::INFINITY };
    let ln_density = move |sd: f64| {
        if sd < 1e-150 * scale {
            f64::NEG_INFINITY
        } else {
            ln_gamma_density(shape, shape, precision(sd)) + (2.0 * precision(sd) / sd).ln()
        }
    };
    let tail = move |tail: Tail, sd: f64| gamma_tail(tail.other(), shape, shape * precision(sd));
    Rc::new(Closed {
        mode: Some(scale * (df / (df + 1.0)).sqrt()),
        hump: Hump { centre: scale, width: scale / (2.0 * df).sqrt() },
        draw: Some(Box::new(move |random| scale * (shape / random.gamma(shape).max(LEAST_GAMMA_DRAW)).sqrt())),
        ..Closed::new(mean, variance, ln_density, tail)
    })
}

/// `scale` × the odds of a Beta(α, β) chance.
pub fn beta_prime(alpha: f64, beta: f64, scale: f64) -> DistRef {
    let mean = if beta > 1.0 { scale * alpha / (beta - 1.0) } else { f64::INFINITY };
    let variance = if beta > 2.0 { mean * mean * (alpha + beta - 1.0) / (alpha * (beta - 2.0)) } else { f64::INFINITY };
    let ln_density = move |x: f64| {
        let p = x / (x + scale);
        let q = scale / (x + scale);
        ln_beta_density(alpha, beta, p, q) + 2.0 * q.ln() - scale.ln()
    };
    let tail = move |tail, x: f64| odds_tail(tail, alpha, beta, x / scale);
    let centre = scale * alpha / beta;
    Rc::new(Closed {
        mode: Some(scale * (alpha - 1.0).max(0.0) / (beta + 1.0)),
        hump: Hump { centre, width: centre * (1.0 / alpha + 1.0 / beta).sqrt() },
        ..Closed::new(mean, variance, ln_density, tail)
    })
}

/// By walking up the probabilities from 0.
fn draw_poisson(mean: f64, random: &mut Random) -> f64 {
    let mut remaining = random.uniform();
    let mut count = 0.0;
    let mut mass = (-mean).exp();
    while remaining > mass && count < 1000.0 {
        remaining -= mass;
        count += 1.0;
        mass *= mean / count;
    }
    count
}

pub fn poisson(mean: f64) -> DistRef {
    let ln_density = move |count| ln_poisson(count, mean);
    let tail = move |tail: Tail, count: f64| gamma_tail(tail.other(), count + 1.0, mean);
    Rc::new(Closed {
        is_counts: true,
        // For a small mean, the walk beats any search.
        draw: if mean < 300.0 { Some(Box::new(move |random| draw_poisson(mean, random))) } else { None },
        ..Closed::new(mean, mean, ln_density, tail)
    })
}

/// The count in `exposure`, where the rate is Gamma(shape, rate).
pub fn negative_binomial(exposure: f64, shape: f64, rate: f64) -> DistRef {
    let mean = shape * exposure / rate;
    let variance = mean * (1.0 + exposure / rate);
    let ln_density = move |count| ln_negative_binomial(count, exposure, shape, rate);
    let tail = move |tail, count: f64| odds_tail(tail, shape, count + 1.0, rate / exposure);
    Rc::new(Closed { is_counts: true, ..Closed::new(mean, variance, ln_density, tail) })
}

pub fn weibull(shape: f64, scale: f64) -> DistRef {
    let moment = |order: f64| (order * scale.ln() + ln_gamma(1.0 + order / shape)).exp();
    let hazard = move |x: f64| (x / scale).powf(shape);
    let at_hazard = move |hazard: f64| scale * hazard.powf(1.0 / shape);
    let ln_density = move |x: f64| (shape / scale).ln() + times_ln(shape - 1.0, (x / scale).ln()) - hazard(x);
    let tail = move |tail, x: f64| if tail == Tail::Upper { (-hazard(x)).exp() } else { -(-hazard(x)).exp_m1() };
    Rc::new(Closed {
        mode: Some(at_hazard((1.0 - 1.0 / shape).max(0.0))),
        hump: Hump { centre: scale, width: scale * (1.0 / shape).min(3.0) },
        draw: Some(Box::new(move |random| at_hazard(-random.uniform().ln()))),
        ..Closed::new(moment(1.0), moment(2.0) - moment(1.0).powi(2), ln_density, tail)
    })
}

pub fn inverse_gamma(shape: f64, scale: f64) -> DistRef {
    let mean = if shape > 1.0 { scale / (shape - 1.0) } else { f64::INFINITY };
    let variance = if shape > 2.0 { mean * mean / (shape - 2.0) } else { f64::INFINITY };
    let ln_density = move |x: f64| {
        if x < 1e-150 * scale { f64::NEG_INFINITY } else { ln_gamma_density(shape, scale, 1.0 / x) - 2.0 * x.ln() }
    };
    let tail = move |tail: Tail, x: f64| gamma_tail(tail.other(), shape, scale / x);
    Rc::new(Closed {
        mode: Some(scale / (shape + 1.0)),
        hump: Hump { centre: scale / shape, width: scale / shape / shape.max(1.0).sqrt() },
        draw: Some(Box::new(move |random| scale / random.gamma(shape).max(LEAST_GAMMA_DRAW))),
        ..Closed::new(mean, variance, ln_density, tail)
    })
}

pub fn laplace(location: f64, scale: f64) -> DistRef {
    let ln_density = move |x: f64| -(x - location).abs() / scale - (2.0 * scale).ln();
    let tail = move |tail, x: f64| {
        let far = 0.5 * (-(x - location).abs() / scale).exp();
        if (tail == Tail::Lower) == (x < location) { far } else { 1.0 - far }
    };
    Rc::new(Closed {
        support: Interval::REAL,
        mode: Some(location),
        draw: Some(Box::new(move |random| location + scale * (random.uniform() / random.uniform()).ln())),
        ..Closed::new(location, 2.0 * scale * scale, ln_density, tail)
    })
}

/// The whole numbers from `first` on, in proportion to their weights. `None` unless those are weights.
pub fn tabulated(first: f64, weights: Vec<f64>) -> Option<DistRef> {
    let total: f64 = weights.iter().sum();
    if !total.is_normal() || weights.iter().any(|&weight| weight < 0.0) {
        return None;
    }
    let masses: Rc<[f64]> = weights.into_iter().map(|weight| weight / total).collect();
    let moment =
        |of: &dyn Fn(f64) -> f64| (0..).zip(&*masses).map(|(step, mass)| mass * of(f64::from(step))).sum::<f64>();
    let mean = moment(&|step| step);
    let variance = moment(&|step| (step - mean).powi(2));
    let [for_density, for_tail, for_draw] = [0; 3].map(|_| masses.clone());
    let ln_density = move |x: f64| for_density[(x - first) as usize].ln();
    let tail = move |tail, x: f64| {
        let (up_to, beyond) = for_tail.split_at((x - first) as usize + 1);
        if tail == Tail::Lower { up_to } else { beyond }.iter().sum()
    };
    let draw = move |random: &mut Random| first + random.place_by(&for_draw) as f64;
    Some(Rc::new(Closed {
        support: Interval::new(first, first + (masses.len() - 1) as f64),
        is_counts: true,
        draw: Some(Box::new(draw)),
        ..Closed::new(first + mean, variance, ln_density, tail)
    }))
}
