//! The distributions of a model's text in R and Python.

use super::super::Language;
use crate::language::Law;

/// a × log(b), which is 0 where both are. A negative b has no value, whatever a is.
const TIMES_LOG: &str = "a * log(b + (a == 0) * (b == 0))";

/// The log density of `x`, in terms of the law's own arguments. Terms that are always constant are left out.
fn ln_density(law: Law) -> &'static str {
    match law {
        Law::Normal => "-log(sd) - ((x - mean) / sd)**2 / 2",
        Law::LogNormal => "-log(sdlog * x) - ((log(x) - meanlog) / sdlog)**2 / 2",
        Law::Cauchy => "-log(scale) - log1p(((x - location) / scale)**2)",
        Law::Student => {
            "lgamma((df + 1) / 2) - lgamma(df / 2) - log(df) / 2 - log(scale) \
             - (df + 1) / 2 * log1p(((x - location) / scale)**2 / df)"
        }
        Law::Beta => {
            "lgamma(alpha + beta) - lgamma(alpha) - lgamma(beta) + log(1.0 * (alpha > 0) * (beta > 0)) \
             + times_log(alpha - 1, x) + times_log(beta - 1, 1 - x)"
        }
        Law::Gamma => "shape * log(rate * (shape > 0)) - lgamma(shape) + times_log(shape - 1, x) - rate * x",
        Law::Exponential => "log(rate) - rate * x",
        Law::Uniform => "log((low <= x) * (x <= high) / (high - low))",
        Law::DiscreteUniform => "log((low <= x) * (x <= high) / (high - low + 1))",
        Law::Bernoulli => "times_log(x, p) + times_log(1 - x, 1 - p)",
        Law::Binomial => {
            "lgamma(n + 1) - lgamma(x + 1) - lgamma(pmax(n - x + 1, 0)) + times_log(x, p) + times_log(n - x, 1 - p)"
        }
        Law::Poisson => "times_log(x, rate) - rate - lgamma(x + 1)",
        Law::NegativeBinomial => {
            "lgamma(x + size) - lgamma(size) - lgamma(x + 1) + times_log(x, mean) + size * log(size) \
             - (x + size) * log(mean + size)"
        }
        _ => "0 * x",
    }
}

pub fn density_name(law: Law) -> String {
    format!("log_{}", law.name())
}

fn function(name: &str, arguments: &str, formula: &str, language: Language) -> String {
    let code = language.either(format!("function({arguments}) {formula}"), format!("lambda {arguments}: {formula}"));
    language.assignment(name, &code)
}

/// The functions that `density_name` names.
pub fn definitions(laws: &[Law], language: Language) -> String {
    let mut lines = String::new();
    if laws.iter().any(|&law| ln_density(law).contains("times_log")) {
        lines += &function("times_log", "a, b", TIMES_LOG, language);
    }
    for &law in laws {
        let mut arguments = vec!["x"];
        arguments.extend(law.arguments().iter().map(|&(name, _)| name));
        lines += &function(&density_name(law), &arguments.join(", "), ln_density(law), language);
    }
    lines
}

/// The distribution as `share_between` and `draw_between` take it: R's two functions or SciPy's family, then the
/// arguments as those have them. `arguments` are fit to stand anywhere in a formula.
pub fn family(law: Law, arguments: &[String], language: Language) -> String {
    let same = arguments.join(", ");
    let (in_r, r_arguments, in_scipy, scipy_arguments) = match (law, arguments) {
        (Law::Beta, _) => ("beta", same.clone(), "beta", same),
        (Law::Student, _) => ("student", same.clone(), "t", same),
        (Law::Cauchy, _) => ("cauchy", same.clone(), "cauchy", same),
        (Law::Poisson, _) => ("pois", same.clone(), "poisson", same),
        (Law::Gamma, [shape, rate]) => ("gamma", same, "gamma", format!("{shape}, 0, 1 / {rate}")),
        (Law::Exponential, [rate]) => ("exp", same, "expon", format!("0, 1 / {rate}")),
        (Law::LogNormal, [mean, sd]) => ("lnorm", same, "lognorm", format!("{sd}, 0, exp({mean})")),
        (Law::Bernoulli, [chance]) => ("binom", format!("1, {chance}"), "bernoulli", same),
        (Law::Binomial, [trials, chance]) => {
            let rounded = format!("floor_of({trials} + 0.5), {chance}");
            ("binom", rounded.clone(), "binom", rounded)
        }
        (Law::NegativeBinomial, [mean, size]) => {
            let by_chance = format!("{size}, {size} / ({size} + {mean})");
            ("nbinom", by_chance.clone(), "nbinom", by_chance)
        }
        (Law::DiscreteUniform, [low, high]) => {
            ("unif", format!("{low}, {high} + 1"), "uniform", format!("{low}, {high} + 1 - {low}"))
        }
        (Law::Uniform, [low, high]) => ("unif", same, "uniform", format!("{low}, {high} - {low}")),
        _ => ("norm", same.clone(), "norm", same),
    };
    language.either(format!("p{in_r}, q{in_r}, {r_arguments}"), format!("stats.{in_scipy}, {scipy_arguments}"))
}
