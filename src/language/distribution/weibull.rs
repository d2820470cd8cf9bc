//! Lifetimes whose hazard rises or falls as a power of age.

use super::{Listed, POSITIVE};
use crate::dist::closed;
use crate::language::density::LogDensity;
use crate::language::tape::{Node, Unary};
use crate::language::{Distribution, Tails};
use crate::text::expression::{Function, Operator};

pub static WEIBULL: Listed = Listed {
    name: "weibull",
    arguments: &[("shape", POSITIVE), ("scale", POSITIVE)],
    excludes_zero: true,
    ln_density,
    ln_survival: Some(ln_survival),
    dist: |arguments| Some(closed::weibull(arguments[0], arguments[1])),
    tails,
    stan_density: |y, arguments| format!("weibull_lpdf({y} | {})", arguments.join(", ")),
    stan_draw: |arguments| format!("weibull_rng({})", arguments.join(", ")),
    has_stan_tails: true,
    script: "log(shape / x) + shape * log(x / scale) - (x / scale)**shape",
    example: &[1.7, 2.5],
    ..Listed::POSITIVE
};

/// ln of the cumulative hazard (y / λ)ᵏ.
fn ln_hazard(density: &mut LogDensity, y: Node, arguments: &[Node]) -> Node {
    let [ln_y, ln_scale] = [y, arguments[1]].map(|node| density.ln(node));
    let gap = density.tape.two(Operator::Minus, ln_y, ln_scale);
    density.tape.two(Operator::Times, arguments[0], gap)
}

fn ln_survival(density: &mut LogDensity, y: Node, arguments: &[Node]) {
    let ln_hazard = ln_hazard(density, y, arguments);
    density.add_sum_of(-1.0, Unary::Plain(Function::Exp), ln_hazard);
}

/// ln k − ln y + ln H − H.
fn ln_density(density: &mut LogDensity, y: Node, arguments: &[Node]) {
    let ln_hazard = ln_hazard(density, y, arguments);
    density.add_sum_of(1.0, Unary::Plain(Function::Log), arguments[0]);
    density.add_sum_of(-1.0, Unary::Plain(Function::Log), y);
    density.add_sum(1.0, ln_hazard);
    density.add_sum_of(-1.0, Unary::Plain(Function::Exp), ln_hazard);
}

/// It is λ E^(1 / k) for a standard exponential E, so a shape that can be near 0 leaves no moment.
fn tails(arguments: &[Tails]) -> Tails {
    let least_shape = arguments[0].least();
    if least_shape <= 0.0 {
        return Tails::UNKNOWN;
    }
    let standard = Tails::drawn(Distribution::Exponential, &[Tails::number(1.0)]);
    standard.to_the(1.0 / least_shape).placed(Tails::number(0.0), arguments[1])
}
