//! Prior × likelihood on a fine grid, in one or two dimensions. The lines set `value` and `log_weight`.

use super::Language;
use super::language::numbers;
use super::priors::{Notation, ln_prior};
use crate::dist::{Dist, Tail};
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::{ResolvedPrior, literal};

const CELLS_ON_A_LINE: u32 = 200_000;
const CELLS_ON_A_SIDE: u32 = 1200;

/// The call that lays cells over where a posterior lies.
pub fn cells(dist: &dyn Dist, count: u32) -> String {
    let core = dist.equal_tailed(0.5);
    let scale = core.width().max(dist.spread() / 10.0).max(1e-300);
    let reach =
        dist.equal_tailed(1.0 - 1e-9).union(Interval::around(core.middle(), 8.0 * scale)).within(dist.support());
    let [low, high, centre, scale] = [reach.low, reach.high, core.middle(), 2.0 * scale].map(literal);
    format!("edges({low}, {high}, {centre}, {scale}, {count})")
}

/// The same with more cells at each end of `range`, and on into the tail beyond it, however little that holds.
fn cells_for_range(dist: &dyn Dist, count: u32, range: Option<Interval>, language: Language) -> String {
    let support = dist.support();
    let spread = dist.equal_tailed(0.5).width().max(dist.spread() / 10.0);
    let mut calls = vec![cells(dist, count)];
    for end in range.into_iter().flat_map(|range| [range.low, range.high]) {
        if end <= support.low || end >= support.high {
            continue;
        }
        let tail = if end < dist.median() { Tail::Lower } else { Tail::Upper };
        let beyond = dist.tail(tail, end);
        let far = if beyond > 1e-290 { dist.quantile(tail, 1e-7 * beyond) } else { end };
        let reach = Interval::around(end, 8.0 * spread).including(far).including(dist.median()).within(support);
        let [low, high, end, scale] = [reach.low, reach.high, end, spread / 100.0].map(literal);
        calls.push(format!("{end}, edges({low}, {high}, {end}, {scale}, {})", count / 4));
    }
    match (&calls[..], language) {
        ([only], _) => only.clone(),
        (_, Language::R) => format!("sort(unique(c({})))", calls.join(", ")),
        (_, Language::Python) => format!("np.unique(c({}))", calls.join(", ")),
    }
}

fn ln_prior_of(prior: &ResolvedPrior, x: &str) -> String {
    ln_prior(&prior.stated, prior.slot.range, x, Notation::Script)
}

/// For one unknown. Each point mass of its prior is a cell of its own.
pub fn line(inference: &Inference, range: Option<Interval>, language: Language) -> String {
    let mut lines = String::new();
    let mut set = |name: &str, value: &str| lines += &language.assignment(name, value);
    let prior = &inference.question.priors[0];
    let posterior = &inference.posterior.dist;
    let atoms = inference.prior().map_or(&[][..], |prior| prior.dist.atoms());
    let places = numbers(atoms.iter().map(|atom| atom.at));
    let masses = numbers(atoms.iter().map(|atom| atom.ln_mass));
    if posterior.is_discrete() {
        set("x", &places);
        set("log_prior", &masses);
    } else {
        set("e", &cells_for_range(&**posterior, CELLS_ON_A_LINE, range, language));
        set("x", "middles(e)");
        set("log_prior", &format!("{} + log(diff(e))", ln_prior_of(prior, "x")));
        if !atoms.is_empty() {
            set("x", &format!("c(x, {places})"));
            set("log_prior", &format!("c(log_prior, {masses})"));
        }
    }
    set("value", "x");
    // At an edge, 0 × log(0) has no value, so the points stay a hair inside.
    if prior.slot.range.low == 0.0 && !atoms.is_empty() {
        let high = if prior.slot.range.is_finite() { "1 - 1e-16" } else { "1e300" };
        set("x", &format!("pmin(pmax(x, 1e-300), {high})"));
    }
    set("log_likelihood", &inference.model.code());
    set("log_weight", "log_prior + log_likelihood");
    lines
}

/// For two unknowns, whose posteriors are `first` and `second`.
pub fn plane(inference: &Inference, first: &dyn Dist, second: &dyn Dist, language: Language) -> String {
    let mut lines = String::new();
    let mut set = |name: &str, value: &str| lines += &language.assignment(name, value);
    let count = CELLS_ON_A_SIDE;
    let across = |x: &str| language.either(format!("rep({x}, times = {count})"), format!("np.tile({x}, {count})"));
    let up = |y: &str| language.either(format!("rep({y}, each = {count})"), format!("np.repeat({y}, {count})"));
    let priors: Vec<String> =
        inference.question.priors.iter().zip(["x", "y"]).map(|(prior, name)| ln_prior_of(prior, name)).collect();
    set("ex", &cells(first, count));
    set("ey", &cells(second, count));
    set("x", &across("middles(ex)"));
    set("y", &up("middles(ey)"));
    set("log_prior", &format!("{} + log({} * {})", priors.join(" + "), across("diff(ex)"), up("diff(ey)")));
    set("log_likelihood", &inference.model.code());
    set("log_weight", "log_prior + log_likelihood");
    set("value", &inference.model.quantity_code(inference.question.focus));
    lines
}
