//! One over a gamma, the conjugate prior of a variance.

use super::{Listed, POSITIVE};
use crate::dist::closed;
use crate::language::density::LogDensity;
use crate::language::tape::{Node, Unary};
use crate::language::{Distribution, Tails};
use crate::text::expression::{Function, Operator};

pub static INV_GAMMA: Listed = Listed {
    name: "inv_gamma",
    arguments: &[("shape", POSITIVE), ("scale", POSITIVE)],
    excludes_zero: true,
    ln_density,
    dist: |arguments| Some(closed::inverse_gamma(arguments[0], arguments[1])),
    tails: |arguments| Tails::drawn(Distribution::Gamma, arguments).reciprocal(),
    stan_density: |y, arguments| format!("inv_gamma_lpdf({y} | {})", arguments.join(", ")),
    stan_draw: |arguments| format!("inv_gamma_rng({})", arguments.join(", ")),
    has_stan_tails: true,
    script: "shape * log(scale * (shape > 0)) - lgamma(shape) - (shape + 1) * log(x) - scale / x",
    example: &[5.5, 7.0],
    ..Listed::POSITIVE
};

/// That of the gamma at 1 / y, less 2 ln y.
fn ln_density(density: &mut LogDensity, y: Node, arguments: &[Node]) {
    let one = density.tape.constant(&[1.0]);
    let reciprocal = density.tape.two(Operator::Over, one, y);
    density.add(Distribution::Gamma, reciprocal, arguments);
    density.add_sum_of(-2.0, Unary::Plain(Function::Log), y);
}
