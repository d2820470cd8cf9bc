//! The books' distributions and functions in our spelling.

use super::formula::Formula;
use super::precisions::sd_of;
use super::{Book, Line, Sign};
use crate::key::Frame;
use crate::language::Distribution;

/// A distribution as a book calls it, and as we write that. Our side is a formula in the book's arguments, and a name
/// that ends in `_sd` is the sd that the precision of that name stands for.
type Spelling = (&'static str, &'static str);

const IN_BOTH: &[Spelling] = &[
    ("dbern(prob)", "bernoulli(prob)"),
    ("dbeta(shape1, shape2)", "beta(shape1, shape2)"),
    ("dexp(rate)", "exponential(rate)"),
    ("dgamma(shape, rate)", "gamma(shape, rate)"),
    ("dpois(lambda)", "poisson(lambda)"),
    ("dunif(min, max)", "uniform(min, max)"),
];

const IN_RETHINKING: &[Spelling] = &[
    ("dnorm(mean, sd)", "normal(mean, sd)"),
    ("dlnorm(meanlog, sdlog)", "lognormal(meanlog, sdlog)"),
    ("dbinom(size, prob)", "binomial(size, prob)"),
    ("dcauchy(location, scale)", "cauchy(location, scale)"),
    ("dstudent(nu, mu, sigma)", "student_t(nu, mu, sigma)"),
    ("dweibull(shape, scale)", "weibull(shape, scale)"),
    ("dgampois(mu, scale)", "neg_binomial(mu, scale)"),
    ("dgamma2(mu, scale)", "gamma(mu / scale, 1 / scale)"),
    ("dbeta2(prob, theta)", "beta(prob * theta, (1 - prob) * theta)"),
    ("dbetabinom(size, prob, theta)", "beta_binomial(size, prob * theta, (1 - prob) * theta)"),
    ("dordlogit(phi, a)", "ordered_logistic(phi, a)"),
    ("dhalfnorm(mean, sd)", "truncated(normal(mean, sd), 0, inf)"),
    ("half_normal(mean, sd)", "truncated(normal(mean, sd), 0, inf)"),
];

const IN_JAGS: &[Spelling] = &[
    ("dnorm(mu, tau)", "normal(mu, tau_sd)"),
    ("dlnorm(mu, tau)", "lognormal(mu, tau_sd)"),
    ("dt(mu, tau, k)", "student_t(k, mu, tau_sd)"),
    ("dbin(p, n)", "binomial(n, p)"),
    ("dbinom(p, n)", "binomial(n, p)"),
    ("dnegbin(p, r)", "neg_binomial(r * (1 - p) / p, r)"),
    ("dweib(v, lambda)", "weibull(v, lambda^(-1 / v))"),
    ("ddexp(mu, tau)", "double_exponential(mu, 1 / tau)"),
    ("dchisqr(k)", "gamma(k / 2, 0.5)"),
    ("dbetabin(a, b, n)", "beta_binomial(n, a, b)"),
    ("dflat()", "flat()"),
];

const FUNCTIONS: &[Spelling] = &[
    ("pow(x, y)", "x^y"),
    ("ilogit(x)", "inv_logit(x)"),
    ("logistic(x)", "inv_logit(x)"),
    ("plogis(x)", "inv_logit(x)"),
    ("icloglog(x)", "1 - exp(-exp(x))"),
    ("equals(x, y)", "x == y"),
    ("step(x)", "x >= 0"),
    ("ifelse(test, yes, no)", "if(test, yes, no)"),
];

/// Those that are spelt out into other lines before they come here.
const SPELT_OUT: [&str; 4] = ["dzipois", "dmvnorm2", "dlkjcorr", "dcat"];

fn find(name: &str, spellings: &[Spelling]) -> Option<Spelling> {
    spellings.iter().copied().find(|(theirs, _)| theirs.split('(').next() == Some(name))
}

pub fn is_foreign(name: &str) -> bool {
    let is_listed = [IN_BOTH, IN_RETHINKING, IN_JAGS].iter().any(|spellings| find(name, spellings).is_some());
    Distribution::named(name).is_none() && (is_listed || SPELT_OUT.contains(&name))
}

/// Whether the two books mean different things by it.
pub fn differs(name: &str) -> bool {
    find(name, IN_RETHINKING).is_some() && find(name, IN_JAGS).is_some()
}

/// Our side of a spelling. `value_of` gives what stands for each of its names.
fn filled(template: &Formula, value_of: &dyn Fn(&str) -> Option<Formula>) -> Formula {
    if let Some(value) = template.bare_name().and_then(value_of) {
        return value;
    }
    let Ok(filled) = template.map::<std::convert::Infallible>(&mut |part| Ok(filled(part, value_of)));
    filled
}

/// As in R, the arguments that are named go to their names, and the others fill the rest in order.
fn applied(
    (theirs, ours): Spelling,
    arguments: &[Formula],
    sd: &dyn Fn(&Formula) -> Formula,
) -> Result<Formula, String> {
    let wrong = || format!("Write it as {theirs}");
    let (Some(Formula::Call(_, names)), Some(template)) =
        (super::syntax::formula(theirs), super::syntax::formula(ours))
    else {
        return Err(wrong());
    };
    let mut unnamed = arguments.iter().filter(|argument| argument.around("=").is_none());
    let by_name = |name: &Formula| {
        arguments
            .iter()
            .find_map(|argument| argument.around("=").filter(|[own, _]| own == name))
            .map(|[_, value]| value)
    };
    let values: Option<Vec<&Formula>> = names.iter().map(|name| by_name(name).or_else(|| unnamed.next())).collect();
    let values = values.filter(|values| values.len() == arguments.len()).ok_or_else(wrong)?;
    let given = |name: &str| names.iter().position(|own| own.bare_name() == Some(name)).map(|place| values[place]);
    Ok(filled(&template, &|name| given(name).cloned().or_else(|| given(name.strip_suffix("_sd")?).map(sd))))
}

fn with_our_functions(formula: &Formula) -> Result<Formula, String> {
    let formula = formula.map(&mut with_our_functions)?;
    match &formula {
        Formula::Call(function, arguments) => match (find(function, FUNCTIONS), &**function, &arguments[..]) {
            (Some(spelling), ..) => applied(spelling, arguments, &Formula::clone),
            // Of a vector whose elements have names of their own.
            (None, "sum" | "mean", [Formula::Call(list, elements)]) if list == "c" && !elements.is_empty() => {
                let sum = elements[1..].iter().fold(elements[0].clone(), |sum, element| sum.with("+", element));
                Ok(if function == "sum" { sum } else { sum.with("/", &Formula::number(elements.len() as f64)) })
            }
            _ => Ok(formula),
        },
        _ => Ok(formula),
    }
}

fn distribution(right: &Formula, book: Book, lines: &[Line], frame: &Frame) -> Result<Formula, String> {
    let Formula::Call(name, arguments) = right else { return Ok(right.clone()) };
    let own = if book == Book::Jags { IN_JAGS } else { IN_RETHINKING };
    match (find(name, IN_BOTH).or(find(name, own)), &**name, &arguments[..]) {
        (Some(spelling), ..) => applied(spelling, arguments, &|precision| sd_of(precision, lines, frame)),
        (None, "dcat", [Formula::Call(list, weights)]) if list == "c" => {
            Ok(Formula::call("categorical", weights.clone()))
        }
        (None, "dcat", _) => Err("dcat can be translated only where each of its chances has a line of its own".into()),
        (None, "dinterval", _) => {
            Err("dinterval cannot be translated. Write t ~ censored(weibull(k, s), alive) in our own form".into())
        }
        _ if Distribution::named(name).is_some() => Ok(right.clone()),
        _ => Err(format!("{name} is not among the distributions of {} that can be translated", book.name())),
    }
}

/// In BUGS, I( , ) censors. That is the same as truncation only for an unknown whose prior has no unknowns in it.
fn truncated(whole: Formula, cut: &Formula, is_plain_prior: bool) -> Result<Formula, String> {
    let Some([low, high]) = cut.arguments_of("T").or(cut.arguments_of("I").filter(|_| is_plain_prior)) else {
        return Err(format!("{cut} cannot be translated here. For truncation write T(low, high)"));
    };
    let endless = Formula::name("inf");
    let low = if *low == Formula::Blank { Formula::Negative(Box::new(endless.clone())) } else { low.clone() };
    let high = if *high == Formula::Blank { endless } else { high.clone() };
    Ok(Formula::call("truncated", [whole, low, high]))
}

/// One of `lines` as a line of our text.
pub fn respelt(line: &Line, book: Book, lines: &[Line], frame: &Frame) -> Result<String, String> {
    let Line { left, right, .. } = line;
    if line.sign == Sign::Defined {
        return Ok(match (left.arguments_of("cloglog"), left.arguments_of("probit")) {
            (Some([name]), _) => {
                format!("{name} = {}", with_our_functions(&Formula::call("icloglog", [right.clone()]))?)
            }
            (_, Some(_)) => return Err("The probit link cannot be translated. The logit is close to it".into()),
            _ => format!("{left} = {}", with_our_functions(right)?),
        });
    }
    let mut drawn = distribution(right, book, lines, frame)?;
    if let Some(cut) = &line.cut {
        let has_no_name = |formula: &Formula| !formula.parts().iter().any(|part| matches!(part, Formula::Name(..)));
        let is_data = left.bare_name().is_some_and(|name| frame.column(name).is_some());
        drawn = truncated(drawn, cut, has_no_name(right) && has_no_name(cut) && !is_data)?;
    }
    let drawn = with_our_functions(&drawn)?;
    Ok(match left.arguments_of("c") {
        Some([first, second]) => format!("[{first}, {second}] ~ {drawn}"),
        _ => format!("{left} ~ {drawn}"),
    })
}
