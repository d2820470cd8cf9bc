//! One of several ordered categories: the stretch between two cut points in which η plus a logistic error falls.

use super::listed::stan_picked;
use super::{Listed, REAL};
use crate::dist::{DistRef, closed};
use crate::language::density::LogDensity;
use crate::language::tape::{Node, Unary};
use crate::math::special::inv_logit;
use crate::text::expression::{Function, Operator};

/// It stands for the infinite cut points at the ends, and leaves every derivative finite.
const FAR: f64 = 1e6;

pub static ORDERED_LOGISTIC: Listed = Listed {
    name: "ordered_logistic",
    arguments: &[("eta", REAL), ("cuts", REAL)],
    ln_density,
    dist,
    stan_density,
    stan_draw: |arguments| format!("ordered_logistic_rng({}, [{}]')", arguments[0], arguments[1..].join(", ")),
    script: "log(rising(...) * (inv_logit(picked(x, ..., 1e6) - eta) - inv_logit(picked(x, -1e6, ...) - eta)))",
    example: &[0.4, -1.0, 0.2, 1.5],
    ..Listed::CATEGORIES
};

/// With l and u the cut points around y, less η: ln(σ(u) − σ(l)) = −softplus(−u) − softplus(l) + ln(1 − e^(l − u)).
fn ln_density(density: &mut LogDensity, y: Node, arguments: &[Node]) {
    let Some((&eta, cuts)) = arguments.split_first() else { return };
    let [lowest, highest] = [-FAR, FAR].map(|end| density.tape.constant(&[end]));
    let below = density.picked(y, &[&[lowest], cuts].concat());
    let above = density.picked(y, &[cuts, &[highest]].concat());
    for (first, second) in [(eta, above), (below, eta)] {
        let gap = density.tape.two(Operator::Minus, first, second);
        density.add_sum_of(-1.0, Unary::Softplus, gap);
    }
    let narrowing = density.tape.two(Operator::Minus, below, above);
    let ratio = density.tape.one(Unary::Plain(Function::Exp), narrowing);
    let negative = density.tape.one(Unary::Plain(Function::Negative), ratio);
    density.add_sum_of(1.0, Unary::Ln1p, negative);
}

fn dist(arguments: &[f64]) -> Option<DistRef> {
    let (eta, cuts) = arguments.split_first()?;
    let ends = [&[f64::NEG_INFINITY], cuts, &[f64::INFINITY]].concat();
    let mass = |ends: &[f64]| inv_logit(ends[1] - eta) * inv_logit(eta - ends[0]) * -(ends[0] - ends[1]).exp_m1();
    closed::tabulated(1.0, ends.windows(2).map(mass).collect())
}

fn stan_density(y: &str, arguments: &[String]) -> String {
    let eta = &arguments[0];
    let cuts = &arguments[1..];
    let first = format!("log_inv_logit({} - {eta})", cuts[0]);
    let last = format!("log_inv_logit({eta} - {})", cuts[cuts.len() - 1]);
    let between =
        cuts.windows(2).map(|pair| format!("log(inv_logit({} - {eta}) - inv_logit({} - {eta}))", pair[1], pair[0]));
    stan_picked(y, &[first].into_iter().chain(between).chain([last]).collect::<Vec<_>>())
}
