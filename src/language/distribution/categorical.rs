//! One of several categories that have no order, by their weights or by the logs of those.

use super::listed::stan_picked;
use super::{Listed, POSITIVE, REAL};
use crate::dist::{DistRef, closed};
use crate::language::density::LogDensity;
use crate::language::tape::{Node, Op};

pub static CATEGORICAL: Listed = Listed {
    name: "categorical",
    arguments: &[("weight1", POSITIVE), ("weight2", POSITIVE)],
    ln_density: |density, y, weights| {
        let logs: Vec<Node> = weights.iter().map(|&weight| density.ln(weight)).collect();
        ln_density(density, y, &logs);
    },
    dist: |weights| closed::tabulated(1.0, weights.into()),
    stan_density: |y, weights| format!("log({} / ({}))", stan_picked(y, weights), weights.join(" + ")),
    stan_draw: |weights| format!("categorical_rng([{}]' / ({}))", weights.join(", "), weights.join(" + ")),
    example: &[0.5, 1.5, 1.0],
    ..Listed::CATEGORIES
};

pub static CATEGORICAL_LOGIT: Listed = Listed {
    name: "categorical_logit",
    arguments: &[("log_weight1", REAL), ("log_weight2", REAL)],
    ln_density,
    dist: of_logs,
    stan_density: |y, logs| format!("({} - log_sum_exp([{}]))", stan_picked(y, logs), logs.join(", ")),
    stan_draw: |logs| format!("categorical_logit_rng([{}]')", logs.join(", ")),
    script: "picked(x, ...) - log_total(...)",
    example: &[0.3, -0.5, 1.0],
    ..Listed::CATEGORIES
};

/// η_y − ln Σ exp η.
fn ln_density(density: &mut LogDensity, y: Node, logs: &[Node]) {
    let own = density.picked(y, logs);
    let all = density.tape.row_by_row(Op::LnSum(logs.into()));
    density.add_sum(1.0, own);
    density.add_sum(-1.0, all);
}

fn of_logs(logs: &[f64]) -> Option<DistRef> {
    let highest = logs.iter().copied().fold(f64::MIN, f64::max);
    closed::tabulated(1.0, logs.iter().map(|log| (log - highest).exp()).collect())
}
