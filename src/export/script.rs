//! Short R and Python scripts that work out the posterior's numbers again, from the prior and the data.
//!
//! Both languages get the same arithmetic: prior × likelihood on a fine grid, in one or two dimensions.

use super::probability::{self, Source};
use crate::dist::{Dist, DistRef, Tail};
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::multinomial::Pair;
use crate::model::{Described, Hypotheses, Marginal, literal};
use crate::prior::{Formula, Prior, filled, height_at};
use crate::scenario::{Scenario, keys};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    R,
    Python,
}

const R_START: &str = "\
interp <- function(x, xs, heights) approx(xs, heights, x, yleft = 0, yright = 0)$y
# Cells that crowd around the centre, and towards both ends.
edges <- function(low, high, centre, scale, n) {
  ends <- asinh((c(low, high) - centre) / scale)
  pmin(pmax(centre + scale * sinh(ends[1] + diff(ends) * (1 - cos(pi * (0:n) / n)) / 2), low), high)
}
logaddexp <- function(a, b) ifelse(pmax(a, b) == -Inf, -Inf, pmax(a, b) + log1p(exp(-abs(a - b))))
softplus <- function(z) pmax(z, 0) + log1p(exp(-abs(z)))
middles <- function(edges) edges[-1] - diff(edges) / 2
";

const PYTHON_START: &str = "\
import numpy as np
from numpy import abs, cos, diff, exp, expm1, interp, log, logaddexp, sin, sqrt, maximum as pmax, minimum as pmin

np.seterr(divide=\"ignore\")
c = lambda *parts: np.hstack(parts)
softplus = lambda z: np.logaddexp(0, z)
middles = lambda edges: edges[1:] - diff(edges) / 2
rnorm = lambda x: np.random.default_rng(1).normal(size=len(x))

def edges(low, high, centre, scale, n):
    \"\"\"Cells that crowd around the centre, and towards both ends.\"\"\"
    a, b = np.arcsinh((c(low, high) - centre) / scale)
    return np.clip(centre + scale * np.sinh(a + (b - a) * (1 - cos(np.pi * np.arange(n + 1) / n)) / 2), low, high)
";

const R_END: &str = "\
w <- exp(log_weight - max(log_weight))[order(value)]
w <- w / sum(w)
value <- sort(value)
mean <- sum(w * value)
";

const PYTHON_END: &str = "\
order = np.argsort(value)
value, w = value[order], exp(log_weight - log_weight.max())[order]
w /= w.sum()
mean = sum(w * value)
";

/// The quantile function in R and in Python: by steps where there are point masses, and else between cells.
const STEPPED: [&str; 2] = [
    "inverse_cdf <- function(p) value[pmin(findInterval(p, cumsum(w), left.open = TRUE) + 1, length(w))]",
    "inverse_cdf = lambda p: value[pmin(np.searchsorted(np.cumsum(w), p), len(w) - 1)]",
];
const SMOOTH: [&str; 2] = [
    "last <- c(diff(value) > 0, TRUE)\nbelow <- cumsum(w)[last]\n\
     inverse_cdf <- function(p) approx(below - diff(c(0, below)) / 2, value[last], p, rule = 2, ties = \"ordered\")$y",
    "last = c(diff(value) > 0, True)\nbelow = np.cumsum(w)[last]\n\
     inverse_cdf = lambda p: interp(p, below - diff(c(0, below)) / 2, value[last])",
];

fn list(values: impl Iterator<Item = f64>) -> String {
    format!("c({})", values.map(literal).collect::<Vec<_>>().join(", "))
}

/// The log of a prior's density up to a constant.
fn ln_kernel(prior: &Prior, x: &str) -> String {
    match prior {
        Prior::Named(family, arguments) => filled(family.code, x, arguments, literal),
        Prior::Drawn(points) => {
            format!("log(interp({x}, {}, {}))", list(points.iter().map(|it| it.0)), list(points.iter().map(|it| it.1)))
        }
        Prior::Formula(formula) => formula.ln_code(x),
        _ => String::new(),
    }
}

/// The continuous part of a proper prior, as a sum of normalised densities.
fn density_terms(marginal: &Marginal, ln_weight: f64, x: &str, terms: &mut Vec<String>) {
    marginal
        .parts
        .iter()
        .filter(|part| part.0.is_finite())
        .for_each(|part| density_terms(&part.1, ln_weight + part.0, x, terms));
    let Some(form) = marginal.form.as_ref().filter(|_| marginal.parts.is_empty() && !marginal.dist.is_discrete())
    else {
        return;
    };
    let (at, Interval { low, high }) = (
        marginal
            .dist
            .highest_mode()
            .filter(|&it| marginal.dist.ln_density(it).is_finite())
            .unwrap_or(marginal.dist.median()),
        marginal.dist.support(),
    );
    let unscaled = match form {
        Prior::Drawn(points) => height_at(points, at).ln(),
        Prior::Formula(formula) => formula.value(at).ln(),
        // On an edge, 0 × log(0) has no value.
        _ => {
            let inside = Interval::new(low.next_up(), high.next_down()).clamp(at);
            Formula::parse(&ln_kernel(form, "x")).map_or(0.0, |formula| formula.value(inside).value)
        }
    };
    let [scale, low, high] =
        [ln_weight + marginal.dist.ln_density(at) - unscaled, low.max(-1e300), high.min(1e300)].map(literal);
    let clamped = format!("pmin(pmax({x}, {low}), {high})");
    let (cut, kernel) = (
        format!("({x} > {low}) * ({x} < {high})"),
        ln_kernel(form, if form.family().is_some_and(|it| it.code.contains("log(@)")) { &clamped } else { x }),
    );
    terms.push(format!("{cut} * exp({scale} + {kernel})"));
}

fn ln_prior(prior: &Prior, range: Interval, x: &str) -> String {
    let mut terms = Vec::new();
    match Marginal::of(prior, range).ok().flatten().filter(|marginal| !marginal.parts.is_empty()) {
        Some(mixture) => density_terms(&mixture, 0.0, x, &mut terms),
        None => return ln_kernel(prior, x),
    }
    format!("log({})", terms.join(" + "))
}

/// The call that lays cells over where a posterior lies.
fn cells(dist: &dyn Dist, count: u32) -> String {
    let (reach, core) = (dist.equal_tailed(1.0 - 1e-9), dist.equal_tailed(0.5));
    let scale = core.width().max(dist.spread() / 10.0).max(1e-300);
    let reach = reach.union(Interval::around(core.middle(), 8.0 * scale)).within(dist.support());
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

/// Lines that set `value` and `log_weight`, as (name, expression).
fn grid(scenario: &Scenario, inference: &Inference, language: Language) -> Vec<(&'static str, String)> {
    let (slots, priors) = (&scenario.slots(), &scenario.priors);
    let likelihood = ("log_likelihood", inference.model.code());
    let marginal = |index: usize| inference.joint.marginal(index).ok().map(|it| it.dist);
    let pair = (inference.model.parameters().len() > 1).then(|| marginal(0).zip(marginal(1))).flatten();
    let Some(marginals) = pair.map(<[DistRef; 2]>::from) else {
        let (posterior, atoms): (&DistRef, _) =
            (&inference.posterior.dist, inference.prior().map_or(&[][..], |prior| prior.dist.atoms()));
        let [places, masses] = [list(atoms.iter().map(|atom| atom.at)), list(atoms.iter().map(|atom| atom.ln_mass))];
        let mut lines = vec![("x", places.clone()), ("log_prior", masses.clone())];
        if !posterior.is_discrete() {
            let prior = format!("{} + log(diff(e))", ln_prior(&priors[0], slots[0].range, "x"));
            let edges = cells_for_range(&**posterior, 200_000, scenario.range(&keys::RANGE), language);
            lines = vec![("e", edges), ("x", "middles(e)".into()), ("log_prior", prior)];
            lines.extend(
                [("x", format!("c(x, {places})")), ("log_prior", format!("c(log_prior, {masses})"))]
                    .into_iter()
                    .filter(|_| !atoms.is_empty()),
            );
        }
        // At an edge, 0 × log(0) has no value, so the points stay a hair inside.
        let inside =
            ("x", format!("pmin(pmax(x, 1e-300), {})", if slots[0].range.is_finite() { "1 - 1e-16" } else { "1e300" }));
        lines.push(("value", "x".into()));
        lines.extend((slots[0].range.low == 0.0 && !atoms.is_empty()).then_some(inside));
        return [lines, vec![likelihood, ("log_weight", "log_prior + log_likelihood".into())]].concat();
    };
    let [across, up] = match language {
        Language::R => ["rep(#, times = 1200)", "rep(#, each = 1200)"],
        Language::Python => ["np.tile(#, 1200)", "np.repeat(#, 1200)"],
    };
    let prior: Vec<String> =
        slots.iter().zip(priors).zip(["x", "y"]).map(|((slot, prior), x)| ln_prior(prior, slot.range, x)).collect();
    let value = inference.model.quantity_code(inference.question.focus);
    vec![
        ("ex", cells(&*marginals[0], 1200)),
        ("ey", cells(&*marginals[1], 1200)),
        ("x", across.replace('#', "middles(ex)")),
        ("y", up.replace('#', "middles(ey)")),
        (
            "log_prior",
            format!(
                "{} + log({} * {})",
                prior.join(" + "),
                across.replace('#', "diff(ex)"),
                up.replace('#', "diff(ey)")
            ),
        ),
        likelihood,
        ("log_weight", "log_prior + log_likelihood".into()),
        ("value", value),
    ]
}

/// A posterior in a named family needs no grid.
fn closed_form(scenario: &Scenario, inference: &Inference, language: Language) -> Option<String> {
    inference.joint.weights()?;
    named_family(inference.as_priors()?.first()?, scenario.level(), language)
}

fn named_family(form: &Prior, level: f64, language: Language) -> Option<String> {
    let level = literal(level);
    let [a, b] = [*form.arguments().first()?, *form.arguments().get(1)?].map(literal);
    let (name, python, mean, sd) = match form.kind() {
        "beta" => ("beta", "beta(a, b)", "a / (a + b)", "sqrt(a * b / (a + b + 1)) / (a + b)"),
        "gamma" => ("gamma", "gamma(a, scale=1 / b)", "a / b", "sqrt(a) / b"),
        "normal" => ("norm", "norm(a, b)", "a", "b"),
        _ => return None,
    };
    Some(match language {
        Language::R => format!(
            "a <- {a}\nb <- {b}\nlevel <- {level}\ninverse_cdf <- function(p) q{name}(p, a, b)\n\
             cdf <- function(x, ...) p{name}(x, a, b, ...)\n\
             print(c(mean = {mean}, sd = {sd}, median = inverse_cdf(0.5), low = inverse_cdf((1 - level) / 2), \
             high = inverse_cdf((1 + level) / 2)), digits = 10)\n"
        ),
        Language::Python => format!(
            "import numpy as np\nfrom scipy import stats\n\na, b = {a}, {b}\nposterior = stats.{python}\n\
             inverse_cdf = posterior.ppf\nprint(\"mean, sd, median, low, high\")\n\
             print(posterior.mean(), posterior.std(), posterior.median(), *posterior.interval({level}))\n"
        ),
    })
}

/// Lines that print the highest-density set, from the quantile function alone.
///
/// One piece is the shortest interval that holds `level`. Several are the narrowest of many equally likely cells.
fn highest_density(pieces: usize, level: f64, cells: u32, language: Language) -> String {
    let level = literal(level);
    match (language, pieces) {
        (Language::R, 1) => format!(
            "p <- seq(0, 1 - {level}, length.out = 100001)\nlows <- inverse_cdf(p)\nhighs <- inverse_cdf(pmin(p + {level}, 1))\n\
             best <- which.min(highs - lows)\ncat(\"highest density\\n\", format(c(lows[best], highs[best]), digits = 6), \"\\n\")\n"
        ),
        (Language::Python, 1) => format!(
            "p = np.linspace(0, 1 - {level}, 100001)\nlows, highs = inverse_cdf(p), inverse_cdf(np.minimum(p + {level}, 1))\n\
             best = np.argmin(highs - lows)\nprint(\"highest density\")\nprint(lows[best], highs[best])\n"
        ),
        (Language::R, _) => format!(
            "cuts <- inverse_cdf((0:{cells}) / {cells})\nkept <- diff(cuts) <= sort(diff(cuts))[ceiling({level} * {cells})]\n\
             cat(\"highest density\\n\", format(cuts[diff(c(0, kept, 0)) != 0], digits = 6), \"\\n\")\n"
        ),
        (Language::Python, _) => format!(
            "cuts = inverse_cdf(np.linspace(0, 1, {cells} + 1))\n\
             kept = np.diff(cuts) <= np.sort(np.diff(cuts))[int(np.ceil({level} * {cells})) - 1]\n\
             print(\"highest density\")\nprint(*cuts[np.diff(np.hstack([0, kept, 0])) != 0])\n"
        ),
    }
}

/// Lines that print the highest-density set of a posterior that is all point masses: the heaviest first.
fn heaviest_points(level: f64, language: Language) -> String {
    match language {
        Language::R => format!(
            "heaviest <- sort(w, decreasing = TRUE)\nleast <- heaviest[which(cumsum(heaviest) >= {level:?} - 1e-12)[1]]\n\
             cat(\"highest density\\n\", rep(value[w >= least * (1 - 1e-12)], each = 2), \"\\n\")\n"
        ),
        Language::Python => format!(
            "heaviest = np.sort(w)[::-1]\nleast = heaviest[np.argmax(np.cumsum(heaviest) >= {level:?} - 1e-12)]\n\
             print(\"highest density\")\nprint(*np.repeat(value[w >= least * (1 - 1e-12)], 2))\n"
        ),
    }
}

/// A string, as both languages read it.
pub(super) fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '"' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// The lead of one share of a Dirichlet over another, by draws.
///
/// The two shares together are a beta. The first one's part of that is another, which is independent of it.
fn lead(shapes: &[f64], pair: Pair, level: f64, language: Language) -> String {
    let first = literal(shapes[pair.first]);
    let second = literal(shapes[pair.second]);
    let others = (0..shapes.len()).filter(|&category| category != pair.first && category != pair.second);
    let rest = literal(others.map(|category| shapes[category]).sum());
    let together = match language {
        _ if shapes.len() == 2 => "1".to_owned(),
        Language::R => format!("rbeta(n, a + b, {rest})"),
        Language::Python => format!("random.beta(a + b, {rest}, n)"),
    };
    let level = literal(level);
    match language {
        Language::R => format!(
            "set.seed(1)\nn <- 1e6\na <- {first}\nb <- {second}\nlevel <- {level}\ntogether <- {together}\n\
             value <- sort(together * (2 * rbeta(n, a, b) - 1))\nw <- rep(1 / n, n)\n\
             inverse_cdf <- function(p) quantile(value, p, names = FALSE)\n\
             print(c(mean = mean(value), sd = sd(value), median = inverse_cdf(0.5), low = inverse_cdf((1 - level) / 2), \
             high = inverse_cdf((1 + level) / 2)), digits = 3)\n"
        ),
        Language::Python => format!(
            "import numpy as np\n\nrandom = np.random.default_rng(1)\nn = 10**6\na, b = {first}, {second}\n\
             level = {level}\ntogether = {together}\n\
             value = np.sort(together * (2 * random.beta(a, b, n) - 1))\nw = np.full(n, 1 / n)\n\
             inverse_cdf = lambda p: np.interp(p, np.linspace(0, 1, n), value)\nprint(\"mean, sd, median, low, high\")\n\
             print(value.mean(), value.std(), *inverse_cdf([0.5, (1 - level) / 2, (1 + level) / 2]))\n"
        ),
    }
}

/// For a Dirichlet posterior, lines that name and summarise the quantity in question. Each share is a beta.
fn of_categories(scenario: &Scenario, inference: &Inference, language: Language) -> Option<(String, Source)> {
    inference.joint.text()?;
    let shape_of = |category| inference.joint.marginal(category).ok()?.form?.arguments().first().copied();
    let shapes: Vec<f64> = (0..inference.model.parameters().len()).map(shape_of).collect::<Option<_>>()?;
    let name = quoted(&inference.quantity().name);
    let label = match language {
        Language::R => format!("writeLines({name})\n"),
        Language::Python => format!("print({name})\n"),
    };
    Some(match &inference.posterior.form {
        Some(share) => (label + &named_family(share, scenario.level(), language)?, Source::Tails),
        None => (label + &lead(&shapes, Pair::of(scenario), scenario.level(), language), Source::Plane),
    })
}

fn bayes_table(model: &Hypotheses, language: Language) -> String {
    let names = model.names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    let (priors, logs) = (list(model.priors().into_iter()), model.code());
    let body = format!(
        "prior = {priors}\nlog_likelihood = {logs}\nproduct = prior * exp(log_likelihood - max(log_likelihood[prior > 0]))\nposterior = product / sum(product)\n"
    );
    match language {
        Language::R => format!(
            "# Bayes' rule, from Bayes Lens.\n{}print(setNames(posterior, c({names})), digits = 10)\n",
            body.replace(" = ", " <- ")
        ),
        Language::Python => format!(
            "# Bayes' rule, from Bayes Lens.\nfrom numpy import array, exp\n\nc = lambda *parts: array(parts)\n{body}\
             for name, probability in zip([{names}], posterior):\n    print(name, probability)\n"
        ),
    }
}

pub fn script(scenario: &Scenario, inference: &Inference, language: Language) -> String {
    if let Some(model) = inference.model.as_hypotheses() {
        return bayes_table(model, language);
    }
    let (dist, level) = (&inference.posterior.dist, scenario.level());
    let extra = match scenario.is(&keys::INTERVAL, "highest-density") {
        true if dist.is_discrete() => heaviest_points(level, language),
        true => {
            let cells = if inference.model.parameters().len() > 1 { 400 } else { 10_000 };
            highest_density(dist.highest_density(level).len(), level, cells, language)
        }
        false => String::new(),
    };
    // Python takes "coding:" in a comment on the first two lines for an order, so the author's words come after those.
    let quantity = inference.quantity().label();
    let heading =
        format!("# From Bayes Lens.\n#\n# The posterior of {quantity}, after {}.\n", inference.data_in_words());
    let without_grid = of_categories(scenario, inference, language)
        .or_else(|| Some((closed_form(scenario, inference, language)?, Source::Tails)));
    let (summaries, source) = match without_grid {
        Some(found) => found,
        None if inference.model.parameters().len() > 1 => (on_a_grid(scenario, inference, language), Source::Plane),
        None => (on_a_grid(scenario, inference, language), Source::Line),
    };
    let range = scenario.range(&keys::RANGE).map(|range| probability::lines(range, source, language));
    heading + &summaries + &extra + &range.unwrap_or_default()
}

fn on_a_grid(scenario: &Scenario, inference: &Inference, language: Language) -> String {
    let is_r = language == Language::R;
    let lines = grid(scenario, inference, language)
        .into_iter()
        .map(|(name, value)| format!("{name} {} {value}\n", if is_r { "<-" } else { "=" }));
    let (dist, none) = (&inference.posterior.dist, if is_r { "NA" } else { "None" });
    let (mean, sd) =
        (dist.mean().map_or(none, |_| "mean"), dist.sd().map_or(none, |_| "sqrt(sum(w * (value - mean)**2))"));
    let [low, high] =
        [-1.0, 1.0].map(|side| crate::text::write::round_significant((1.0 + side * scenario.level()) / 2.0, 12));
    let (start, end, print) = match language {
        Language::R => (
            R_START,
            R_END,
            format!(
                "print(c(mean = {mean}, sd = {sd}, median = inverse_cdf(0.5), low = inverse_cdf({low}), high = inverse_cdf({high})), digits = 6)"
            ),
        ),
        Language::Python => (
            PYTHON_START,
            PYTHON_END,
            format!(
                "print(\"mean, sd, median, low, high\")\nprint({mean}, {sd}, inverse_cdf(0.5), inverse_cdf({low}), inverse_cdf({high}))"
            ),
        ),
    };
    let quantile = if dist.atoms().is_empty() { SMOOTH } else { STEPPED }[language as usize];
    let body: String = lines.collect();
    // Helpers that this script never calls are left out.
    let is_used = |line: &&str| {
        ["interp", "logaddexp", "softplus", "rnorm"].iter().all(|name| !line.starts_with(name) || body.contains(name))
    };
    format!("{}\n{body}\n{end}{quantile}\n{print}\n", start.split_inclusive('\n').filter(is_used).collect::<String>())
}
