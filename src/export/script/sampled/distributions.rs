//! The distributions of a model's text in R and Python.

use super::super::Language;
use crate::language::Distribution;

/// a × log(b), which is 0 where both are. A negative b has no value, whatever a is.
const TIMES_LOG: &str = "a * log(b + (a == 0) * (b == 0))";

/// The log density of `x`, in terms of the distribution's own arguments. Terms that are always constant are left out.
fn ln_density(distribution: Distribution) -> &'static str {
    match distribution {
        Distribution::Normal => "-log(sd) - ((x - mean) / sd)**2 / 2",
        Distribution::LogNormal => "-log(sdlog * x) - ((log(x) - meanlog) / sdlog)**2 / 2",
        Distribution::Cauchy => "-log(scale) - log1p(((x - location) / scale)**2)",
        Distribution::Student => {
            "lgamma((df + 1) / 2) - lgamma(df / 2) - log(df) / 2 - log(scale) \
             - (df + 1) / 2 * log1p(((x - location) / scale)**2 / df)"
        }
        Distribution::Beta => {
            "lgamma(alpha + beta) - lgamma(alpha) - lgamma(beta) + log(1.0 * (alpha > 0) * (beta > 0)) \
             + times_log(alpha - 1, x) + times_log(beta - 1, 1 - x)"
        }
        Distribution::Gamma => "shape * log(rate * (shape > 0)) - lgamma(shape) + times_log(shape - 1, x) - rate * x",
        Distribution::Exponential => "log(rate) - rate * x",
        Distribution::Uniform => "log((low <= x) * (x <= high) / (high - low))",
        Distribution::DiscreteUniform => "log((low <= x) * (x <= high) / (high - low + 1))",
        Distribution::Bernoulli => "times_log(x, p) + times_log(1 - x, 1 - p)",
        Distribution::Binomial => {
            "lgamma(n + 1) - lgamma(x + 1) - lgamma(pmax(n - x + 1, 0)) + times_log(x, p) + times_log(n - x, 1 - p)"
        }
        Distribution::Poisson => "times_log(x, rate) - rate - lgamma(x + 1)",
        Distribution::NegativeBinomial => {
            "lgamma(x + size) - lgamma(size) - lgamma(x + 1) + times_log(x, mean) + size * log(size) \
             - (x + size) * log(mean + size)"
        }
        Distribution::Listed(listed) => listed.script,
        _ => "0 * x",
    }
}

pub fn density_name(distribution: Distribution) -> String {
    format!("log_{}", distribution.name())
}

fn function(name: &str, arguments: &str, formula: &str, language: Language) -> String {
    let code = language.either(format!("function({arguments}) {formula}"), format!("lambda {arguments}: {formula}"));
    language.assignment(name, &code)
}

/// The functions that `density_name` names.
pub fn definitions(distributions: &[Distribution], language: Language) -> String {
    let mut lines = String::new();
    if distributions.iter().any(|&distribution| ln_density(distribution).contains("times_log")) {
        lines += &function("times_log", "a, b", TIMES_LOG, language);
    }
    for &distribution in distributions {
        let mut arguments = vec!["x"];
        arguments.extend(distribution.arguments().iter().map(|&(name, _)| name));
        if distribution.is_of_categories() {
            arguments.truncate(if distribution == Distribution::ORDERED_LOGISTIC { 2 } else { 1 });
            arguments.push("...");
        }
        let own = function(&density_name(distribution), &arguments.join(", "), ln_density(distribution), language);
        lines += &own.replace("...", language.either("...", "*values"));
    }
    lines
}

/// The distribution as `share_between` and `draw_between` take it: R's two functions or SciPy's family, then the
/// arguments as those have them. `arguments` are fit to stand anywhere in a formula.
pub fn family(distribution: Distribution, arguments: &[String], language: Language) -> String {
    let same = arguments.join(", ");
    let (in_r, r_arguments, in_scipy, scipy_arguments) = match (distribution, arguments) {
        (Distribution::Beta, _) => ("beta", same.clone(), "beta", same),
        (Distribution::Student, _) => ("student", same.clone(), "t", same),
        (Distribution::Cauchy, _) => ("cauchy", same.clone(), "cauchy", same),
        (Distribution::Poisson, _) => ("pois", same.clone(), "poisson", same),
        (Distribution::Gamma, [shape, rate]) => ("gamma", same, "gamma", format!("{shape}, 0, 1 / {rate}")),
        (Distribution::Exponential, [rate]) => ("exp", same, "expon", format!("0, 1 / {rate}")),
        (Distribution::LogNormal, [mean, sd]) => ("lnorm", same, "lognorm", format!("{sd}, 0, exp({mean})")),
        (Distribution::Bernoulli, [chance]) => ("binom", format!("1, {chance}"), "bernoulli", same),
        (Distribution::Binomial, [trials, chance]) => {
            let rounded = format!("floor_of({trials} + 0.5), {chance}");
            ("binom", rounded.clone(), "binom", rounded)
        }
        (Distribution::NegativeBinomial, [mean, size]) => {
            let by_chance = format!("{size}, {size} / ({size} + {mean})");
            ("nbinom", by_chance.clone(), "nbinom", by_chance)
        }
        (Distribution::DiscreteUniform, [low, high]) => {
            ("unif", format!("{low}, {high} + 1"), "uniform", format!("{low}, {high} + 1 - {low}"))
        }
        (Distribution::Uniform, [low, high]) => ("unif", same, "uniform", format!("{low}, {high} - {low}")),
        _ => ("norm", same.clone(), "norm", same),
    };
    language.either(format!("p{in_r}, q{in_r}, {r_arguments}"), format!("stats.{in_scipy}, {scipy_arguments}"))
}
