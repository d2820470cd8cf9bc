//! Scripts for the posteriors that have a closed form, which need no grid.

use super::Language;
use super::language::{numbers, quoted};
use super::probability::Source;
use crate::infer::Inference;
use crate::model::multinomial::Pair;
use crate::model::{Described, Hypotheses, literal};
use crate::prior::Prior;
use crate::scenario::Scenario;

/// For a conjugate posterior of one unknown.
pub fn conjugate(inference: &Inference, level: f64, language: Language) -> Option<String> {
    inference.joint.weights()?;
    named_family(inference.as_priors()?.first()?, level, language)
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
pub fn of_categories(scenario: &Scenario, inference: &Inference, language: Language) -> Option<(String, Source)> {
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

pub fn bayes_table(model: &Hypotheses, language: Language) -> String {
    let names = model.names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    let priors = numbers(model.priors());
    let logs = model.code();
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
