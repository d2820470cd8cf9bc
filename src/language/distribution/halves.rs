//! The positive halves of a normal and of a Cauchy at 0, the usual priors of an sd.

use super::{Listed, POSITIVE};
use crate::dist::{Cut, DistRef};
use crate::language::density::LogDensity;
use crate::language::tape::Node;
use crate::language::{Distribution, Tails};
use std::f64::consts::LN_2;

pub static HALF_NORMAL: Listed = Listed {
    name: "half_normal",
    arguments: &[("sd", POSITIVE)],
    ln_density: |density, y, arguments| ln_density(Distribution::Normal, density, y, arguments[0]),
    dist: |arguments| dist(Distribution::Normal, arguments[0]),
    tails: |arguments| Tails::drawn(Distribution::Normal, &[Tails::number(0.0), arguments[0]]).abs(),
    stan_density: |y, arguments| format!("(normal_lpdf({y} | 0, {}) + log(2))", arguments[0]),
    stan_draw: |arguments| format!("abs(normal_rng(0, {}))", arguments[0]),
    script: "log((x >= 0) / sd) - (x / sd)**2 / 2",
    example: &[1.6],
    ..Listed::POSITIVE
};

pub static HALF_CAUCHY: Listed = Listed {
    name: "half_cauchy",
    arguments: &[("scale", POSITIVE)],
    ln_density: |density, y, arguments| ln_density(Distribution::Cauchy, density, y, arguments[0]),
    dist: |arguments| dist(Distribution::Cauchy, arguments[0]),
    tails: |arguments| Tails::drawn(Distribution::Cauchy, &[Tails::number(0.0), arguments[0]]).abs(),
    stan_density: |y, arguments| format!("(cauchy_lpdf({y} | 0, {}) + log(2))", arguments[0]),
    stan_draw: |arguments| format!("abs(cauchy_rng(0, {}))", arguments[0]),
    script: "log((x >= 0) / scale) - log1p((x / scale)**2)",
    example: &[1.6],
    ..Listed::POSITIVE
};

fn ln_density(whole: Distribution, density: &mut LogDensity, y: Node, scale: Node) {
    let zero = density.tape.constant(&[0.0]);
    density.add(whole, y, &[zero, scale]);
    density.add_constant(1.0, LN_2);
}

fn dist(whole: Distribution, scale: f64) -> Option<DistRef> {
    Cut::of(whole.dist(&[0.0, scale])?, POSITIVE)
}
