//! What to say of a distribution or function that has another name here, or none. The names are those of R, JAGS, BUGS,
//! Stan, PyMC and the rethinking package. A name that is not listed is never matched to one that only looks like it.

use super::misspelt;
use super::write::{listing, quoted};

/// Where a name was written.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Model,
    Prior,
}

struct Advice {
    /// In lower case, without underscores.
    names: &'static [&'static str],
    text: &'static str,
}

const fn advice(names: &'static [&'static str], text: &'static str) -> Advice {
    Advice { names, text }
}

const DISTRIBUTIONS: &[Advice] = &[
    advice(
        &["dnorm"],
        "Write normal(mean, sd). In JAGS and BUGS the second number is a precision, and the sd is 1 / sqrt(precision): dnorm(0, 0.001) is normal(0, 31.6). In R and rethinking it is the sd already.",
    ),
    advice(
        &["n", "norm", "rnorm", "gaussian"],
        "Write normal(mean, sd). Its second number is the sd, not the variance.",
    ),
    advice(&["stdnormal"], "Write normal(0, 1)."),
    advice(
        &["dlnorm", "lnorm", "rlnorm", "lognormal"],
        "Write lognormal(meanlog, sdlog). In JAGS and BUGS the second number is a precision, and sdlog is 1 / sqrt(precision).",
    ),
    advice(
        &["t", "dt", "student", "dstudent", "studentt"],
        "Write student_t(df, location, scale). JAGS and BUGS have dt(location, precision, df), whose scale is 1 / sqrt(precision).",
    ),
    advice(&["dcauchy", "rcauchy"], "Write cauchy(location, scale)."),
    advice(&["dgamma", "rgamma"], "Write gamma(shape, rate). The rate is 1 / scale."),
    advice(&["exp", "dexp", "rexp", "expon"], "Write exponential(rate). The rate is 1 / mean."),
    advice(&["dbeta", "rbeta"], "Write beta(alpha, beta)."),
    advice(&["u", "unif", "dunif", "runif"], "Write uniform(low, high)."),
    advice(&["dflat"], "Write flat."),
    advice(
        &["chisq", "dchisq", "dchisqr", "chisquare", "chisquared"],
        "It is a gamma with a shape of df / 2 and a rate of 0.5.",
    ),
    advice(
        &["halft", "halfstudentt"],
        "Write student_t(df, 0, scale), which is cut at 0 only where the unknown is itself an sd, a scale or a rate.",
    ),
    advice(&["halfflat"], "Write flat, which is cut at 0 only where the unknown is itself an sd, a scale or a rate."),
];

const DISTRIBUTIONS_OF_MODELS: &[Advice] = &[
    advice(&["bern", "dbern"], "Write bernoulli(p)."),
    advice(
        &["bin", "dbin", "binom", "dbinom", "rbinom"],
        "Write binomial(n, p), with the trials first. JAGS and BUGS put the chance first.",
    ),
    advice(&["pois", "dpois", "rpois"], "Write poisson(rate)."),
    advice(&["bernoullilogit"], "Write bernoulli(inv_logit(log_odds))."),
    advice(&["binomiallogit"], "Write binomial(n, inv_logit(log_odds))."),
    advice(&["poissonlog"], "Write poisson(exp(log_rate))."),
    advice(&["discreteuniform"], "Write discrete_uniform(low, high)."),
    advice(&["negbinomial2log"], "Write neg_binomial(exp(log_mean), size)."),
    advice(
        &["negbinomial", "negbinomial2", "negativebinomial", "negbin", "dnegbin", "nbinom", "dnbinom", "dgampois"],
        "Write neg_binomial(mean, size), whose variance is mean + mean^2 / size. From a chance p, the mean is size * (1 - p) / p.",
    ),
    advice(&["invgamma", "inversegamma", "dinvgamma", "igamma"], "Write inv_gamma(shape, scale)."),
    advice(&["halfnormal", "halfnorm"], "Write half_normal(sd)."),
    advice(&["halfcauchy", "dhalfcauchy"], "Write half_cauchy(scale)."),
    advice(&["laplace", "dlaplace", "doubleexponential"], "Write double_exponential(location, scale)."),
    advice(&["betabinomial"], "Write beta_binomial(n, alpha, beta)."),
    advice(&["orderedlogistic", "orderedlogit"], "Write ordered_logistic(eta, cuts)."),
    advice(&["truncatednormal"], "Write truncated(normal(mean, sd), low, high)."),
    advice(
        &["multinormal", "mvnormal", "dmnorm"],
        "For two things, write [x, y] ~ binormal(mean1, mean2, sd1, sd2, correlation).",
    ),
];

const DISTRIBUTIONS_OF_PRIORS: &[Advice] = &[
    advice(
        &["halfnormal", "halfnorm", "dhalfnorm"],
        "Write normal(0, sd), which is cut at 0 only where the unknown is itself an sd, a scale or a rate.",
    ),
    advice(
        &["halfcauchy", "dhalfcauchy"],
        "Write cauchy(0, scale), which is cut at 0 only where the unknown is itself an sd, a scale or a rate.",
    ),
];

const FUNCTIONS: &[Advice] = &[
    advice(&["pow", "power"], "Write x^y for x to the power of y."),
    advice(&["square", "sqr"], "Write x^2."),
    advice(&["log10"], "Write log(x) / log(10)."),
    advice(&["log2"], "Write log(x) / log(2)."),
    advice(&["log1p"], "Write log(1 + x)."),
    advice(&["log1m"], "Write log(1 - x)."),
    advice(&["expm1"], "Write exp(x) - 1."),
    advice(&["inv"], "Write 1 / x."),
    advice(&["invsqrt"], "Write 1 / sqrt(x)."),
    advice(&["fabs"], "Write abs(x)."),
    advice(&["fmin", "pmin", "minimum"], "Write min(x, y)."),
    advice(&["fmax", "pmax", "maximum"], "Write max(x, y)."),
    advice(&["tan"], "Write sin(x) / cos(x)."),
    advice(&["sinh"], "Write (exp(x) - exp(-x)) / 2."),
    advice(&["cosh"], "Write (exp(x) + exp(-x)) / 2."),
    advice(&["sign"], "Where x is not 0, it is x / abs(x)."),
    advice(&["sinc"], "Write it out with sin."),
];

const INVERSE_LOGITS: &[&str] = &["ilogit", "invlogit", "inverselogit", "plogis", "expit", "logistic", "sigmoid"];
const LOGITS: &[&str] = &["logit", "qlogis"];

const FUNCTIONS_OF_MODELS: &[Advice] = &[
    advice(INVERSE_LOGITS, "Write inv_logit(x), which turns log odds into a chance."),
    advice(LOGITS, "Write logit(p), which turns a chance into log odds."),
    advice(&["zscore"], "Write standardize(x)."),
    advice(&["ifelse", "where", "switch"], "Write if(condition, then, otherwise)."),
    advice(&["center", "centre"], "To centre a column x, write (x - mean(x))."),
    advice(&["var", "variance"], "Write sd(x)^2."),
    advice(&["i"], "Plain brackets do the same."),
    advice(&["factor", "as.factor"], "For one unknown for each label of a column g, write a[g] and give it a prior."),
];

const FUNCTIONS_OF_PRIORS: &[Advice] =
    &[advice(INVERSE_LOGITS, "Write 1 / (1 + exp(-x))."), advice(LOGITS, "Write log(x / (1 - x)).")];

fn look_up(name: &str, tables: [&[Advice]; 2]) -> Option<&'static str> {
    let lower = name.to_lowercase().replace('_', "");
    let packages = ["pm.math.", "pm.", "pymc.", "np.", "math."];
    let bare = packages.iter().find_map(|package| lower.strip_prefix(package)).unwrap_or(&lower);
    tables.into_iter().flatten().find(|advice| advice.names.contains(&bare)).map(|advice| advice.text)
}

/// What to write for another program's distribution.
pub fn distribution(name: &str, place: Place) -> Option<&'static str> {
    look_up(
        name,
        [DISTRIBUTIONS, if place == Place::Model { DISTRIBUTIONS_OF_MODELS } else { DISTRIBUTIONS_OF_PRIORS }],
    )
}

/// What to write for another program's function.
pub fn function(name: &str, place: Place) -> Option<&'static str> {
    look_up(name, [FUNCTIONS, if place == Place::Model { FUNCTIONS_OF_MODELS } else { FUNCTIONS_OF_PRIORS }])
}

/// The whole message for a name that is none of `known`. `kind` is what they are, such as "function".
pub fn unavailable(name: &str, kind: &str, advice: Option<&str>, known: &[&str]) -> String {
    let shown = quoted(name);
    let last_part = name.rsplit('.').next().unwrap_or(name);
    match (advice, misspelt(last_part, known)) {
        (Some(advice), _) => format!("{shown} is not a {kind} here. {advice}"),
        (None, Some(meant)) => format!("{shown} is not a {kind}. Did you mean {meant}?"),
        (None, None) => format!("{shown} is not available. The {kind}s are {}.", listing(known, "and")),
    }
}
