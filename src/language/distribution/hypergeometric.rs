//! Successes among draws that are not put back.

use super::{Listed, POSITIVE};
use crate::dist::{DistRef, closed};
use crate::language::Tails;
use crate::language::density::LogDensity;
use crate::language::tape::Node;
use crate::text::expression::Operator;
use statrs::function::factorial::ln_binomial;

const MOST_DRAWS: f64 = 1e5;

pub static HYPERGEOMETRIC: Listed = Listed {
    name: "hypergeometric",
    arguments: &[("draws", POSITIVE), ("successes", POSITIVE), ("failures", POSITIVE)],
    counts: 3,
    is_whole: true,
    ln_density,
    dist,
    tails: |arguments| arguments[0].between(Tails::number(0.0)),
    stan_density: |y, arguments| {
        let [n, a, b] = [0, 1, 2].map(|index| &arguments[index]);
        let ln_mass = format!("lchoose({a}, {y}) + lchoose({b}, {n} - {y}) - lchoose({a} + {b}, {n})");
        format!("({y} > {n} || {y} > {a} || {n} - {y} > {b} ? negative_infinity() : {ln_mass})")
    },
    stan_draw: |arguments| format!("urn_count_rng({})", arguments.join(", ")),
    script: "lgamma(successes + 1) - lgamma(x + 1) - lgamma(pmax(successes - x + 1, 0)) + lgamma(pmax(failures + 1, 1)) \
             - lgamma(draws - x + 1) - lgamma(pmax(failures - draws + x + 1, 0)) + lgamma(draws + 1) \
             - lgamma(successes + failures + 1) + lgamma(pmax(successes + failures - draws + 1, 1))",
    example: &[5.0, 7.0, 9.0],
    ..Listed::POSITIVE
};

/// ln C(a, y) + ln C(b, n − y) − ln C(a + b, n).
fn ln_density(density: &mut LogDensity, y: Node, arguments: &[Node]) {
    let &[draws, successes, failures] = arguments else { return };
    let others = density.tape.two(Operator::Minus, draws, y);
    let all = density.tape.two(Operator::Plus, successes, failures);
    density.add_ln_choose(1.0, successes, y);
    density.add_ln_choose(1.0, failures, others);
    density.add_ln_choose(-1.0, all, draws);
}

fn dist(arguments: &[f64]) -> Option<DistRef> {
    let [draws, successes, failures] = [0, 1, 2].map(|index| arguments[index].min(1e15).round() as u64);
    if draws > successes + failures || draws as f64 > MOST_DRAWS {
        return None;
    }
    let fewest = draws.saturating_sub(failures);
    let ln_all = ln_binomial(successes + failures, draws);
    let mass = |y: u64| (ln_binomial(successes, y) + ln_binomial(failures, draws - y) - ln_all).exp();
    closed::tabulated(fewest as f64, (fewest..=draws.min(successes)).map(mass).collect())
}
