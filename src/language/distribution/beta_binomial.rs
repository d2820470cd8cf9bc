//! Successes in trials whose shared chance is drawn from a beta.

use super::{Listed, POSITIVE};
use crate::dist::{Beta, Counts, DistRef};
use crate::language::Tails;
use crate::language::density::LogDensity;
use crate::language::tape::{Node, Unary};
use crate::text::expression::Operator;
use std::rc::Rc;

/// Its tails are a table of all the counts.
const MOST_TRIALS: f64 = 1e6;

pub static BETA_BINOMIAL: Listed = Listed {
    name: "beta_binomial",
    arguments: &[("n", POSITIVE), ("alpha", POSITIVE), ("beta", POSITIVE)],
    counts: 1,
    is_whole: true,
    ln_density,
    dist,
    tails: |arguments| arguments[0].between(Tails::number(0.0)),
    stan_density: |y, arguments| {
        let [n, a, b] = [0, 1, 2].map(|index| &arguments[index]);
        format!(
            "({y} > {n} ? negative_infinity() : lchoose({n}, {y}) + lbeta({y} + {a}, {n} - {y} + {b}) - lbeta({a}, {b}))"
        )
    },
    stan_draw: |arguments| {
        format!("binomial_count_rng({}, beta_rng({}, {}))", arguments[0], arguments[1], arguments[2])
    },
    script: "lgamma(n + 1) - lgamma(x + 1) - lgamma(pmax(n - x + 1, 0)) + lgamma(x + alpha) + lgamma(n - x + beta) \
             - lgamma(n + alpha + beta) + lgamma(alpha + beta) - lgamma(alpha) - lgamma(beta) + log(1.0 * (alpha > 0) * (beta > 0))",
    example: &[7.0, 1.5, 2.5],
    ..Listed::POSITIVE
};

/// ln C(n, y) + ln B(y + α, n − y + β) − ln B(α, β).
fn ln_density(density: &mut LogDensity, y: Node, arguments: &[Node]) {
    let &[trials, alpha, beta] = arguments else { return };
    density.add_ln_choose(1.0, trials, y);
    let failures = density.tape.two(Operator::Minus, trials, y);
    let after = [(y, alpha), (failures, beta)].map(|(count, shape)| density.tape.two(Operator::Plus, count, shape));
    for (sign, [first, second]) in [(1.0, after), (-1.0, [alpha, beta])] {
        let total = density.tape.two(Operator::Plus, first, second);
        density.add_sum_of(sign, Unary::LnGamma, first);
        density.add_sum_of(sign, Unary::LnGamma, second);
        density.add_sum_of(-sign, Unary::LnGamma, total);
    }
}

fn dist(arguments: &[f64]) -> Option<DistRef> {
    let &[trials, alpha, beta] = arguments else { return None };
    (trials <= MOST_TRIALS).then(|| Rc::new(Counts::beta_binomial(trials.round(), Beta::new(alpha, beta))) as DistRef)
}
