//! Laplace's distribution, whose posterior mode is the lasso.

use super::{Listed, POSITIVE, REAL};
use crate::dist::closed;
use crate::language::density::LogDensity;
use crate::language::tape::{Node, Unary};
use crate::language::{Distribution, Tails};
use crate::text::expression::Function;
use std::f64::consts::LN_2;

pub static DOUBLE_EXPONENTIAL: Listed = Listed {
    name: "double_exponential",
    arguments: &[("location", REAL), ("scale", POSITIVE)],
    support: REAL,
    ln_density,
    dist: |arguments| Some(closed::laplace(arguments[0], arguments[1])),
    tails: |arguments| {
        let standard = Tails::drawn(Distribution::Exponential, &[Tails::number(1.0)]).mirrored();
        standard.placed(arguments[0], arguments[1])
    },
    stan_density: |y, arguments| format!("double_exponential_lpdf({y} | {})", arguments.join(", ")),
    stan_draw: |arguments| format!("double_exponential_rng({})", arguments.join(", ")),
    has_stan_tails: true,
    script: "-log(scale) - abs(x - location) / scale",
    example: &[0.7, 1.3],
    ..Listed::POSITIVE
};

/// −|z| − ln 2b.
fn ln_density(density: &mut LogDensity, y: Node, arguments: &[Node]) {
    let z = density.standardised(y, arguments[0], arguments[1]);
    density.add_sum_of(-1.0, Unary::Plain(Function::Abs), z);
    density.add_sum_of(-1.0, Unary::Plain(Function::Log), arguments[1]);
    density.add_constant(-1.0, LN_2);
}
