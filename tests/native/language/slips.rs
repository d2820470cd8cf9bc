//! A slip gets no answer, and its hint never leads to another model.

use super::assert_refused;
use crate::common::lens;
use bayes_lens::key::{Column, Frame};
use bayes_lens::language::with_slips_spelt_out;
use bayes_lens::summary;

const DATA: &str = "column.x=1,2,3,4&column.y=2,2.9,3.4,4.6";
const GROUPS: &str = "column.control=1,2,3,2&column.treated=5,6,7,6";

fn two_groups(second: &str) -> String {
    format!(
        "model=custom&{GROUPS}&code=control ~ normal(a, s); {second} ~ normal(b, s); \
         a ~ normal(0, 10); b ~ normal(0, 10); s ~ exponential(1); d = b - a"
    )
}

fn refusal(scenario: &str) -> String {
    summary(scenario).expect_err(scenario).message
}

#[test]
fn a_misspelt_column_is_refused_by_name() {
    for slip in ["treatd", "Treated", "treeted"] {
        assert!(refusal(&format!("{}&parameter=d", two_groups(slip))).contains("Did you mean treated?"), "{slip}");
    }
    // A simulated value may be named after a column.
    let code = "y1 ~ normal(m, 1); m ~ normal(0, 9); y3 ~ normal(m, 1); y1_new ~ normal(m, 1)";
    assert!(summary(&format!("model=custom&code={code}&column.y1=1,2&column.y2=3,4")).is_ok());
}

#[test]
fn the_page_says_when_the_data_never_reach_what_is_asked_about() {
    let said = |second: &str, asked: &str| {
        lens(&format!("{}&parameter={asked}", two_groups(second))).figure().sentence.clone()
    };
    assert!(said("drug", "b").ends_with("The data never reach b, so this is only its prior."));
    assert!(said("drug", "d").ends_with("The data never reach b, on which d depends."));
    assert!(!said("drug", "a").contains("never reach"));
    assert!(!said("treated", "d").contains("never reach"));
    for scenario in ["model=pooling", "model=custom&code=p ~ beta(2, 2)"] {
        assert!(!lens(scenario).figure().sentence.contains("never reach"), "{scenario}");
    }
}

#[test]
fn an_error_term_is_not_taken_for_a_number() {
    let priors = "a ~ normal(0, 9); b ~ normal(0, 9)";
    for term in ["e", "epsilon"] {
        let said = refusal(&format!("model=custom&code=y ~ normal(a + b*x + {term}, 1); {priors}&{DATA}"));
        assert!(said.contains("An error term is not written out"), "{said}");
    }
    let mean =
        |formula: &str| summary(&format!("model=custom&code=y ~ normal({formula}, 1); {priors}&{DATA}")).unwrap().mean;
    assert!((mean("a + b * e^(-x)").unwrap() - mean("a + b * exp(-x)").unwrap()).abs() < 1e-6);
}

#[test]
fn an_old_text_keeps_the_meaning_of_its_e() {
    let none = Frame::default();
    let old = "q = 2e + e^x * log(e) - 1e3 # e\nμ ~ normal(e, 2^e)";
    assert_eq!(
        with_slips_spelt_out(old, &none),
        "q = 2exp(1) + e^x * log(exp(1)) - 1e3 # e\nμ ~ normal(exp(1), 2^exp(1))"
    );
    for own in ["q = a + e; e ~ normal(0, 1)", "q = = e"] {
        assert_eq!(with_slips_spelt_out(own, &none), own);
    }
    assert_eq!(with_slips_spelt_out("q = a + e", &Frame::of(vec![Column::of_numbers("e", [1.0])])), "q = a + e");
}

#[test]
fn another_programs_name_gets_what_it_means_here() {
    let cases = [
        ("y ~ dnorm(0, 0.001)", "in JAGS a precision"),
        ("y ~ rnorm(0, 1)", "the sd, not the variance"),
        ("y ~ binom(p, 10)", "with the trials first"),
        ("s ~ InverseGamma(2, 3)", "inv_gamma(shape, scale)"),
        ("s ~ pm.HalfNormal(sigma=1)", "Write half_normal(sd)"),
        ("s = pm.HalfNormal(\"s\", 1)", "goes after “~”"),
        ("y ~ gumbel(a, 1)", "“gumbel” is not available"),
        ("y ~ bernoulli(ilogit(a)); a ~ flat", "Write inv_logit(x)"),
        ("y ~ normal(a * zscore(x), 1); a ~ flat", "standardize(x)"),
        ("y ~ normal(pow(x, a), 1); a ~ flat", "Write x^y"),
        ("y ~ normal(ifelse(x, a, 0), 1); a ~ flat", "Write if(condition"),
        ("y ~ normal(a + bx, 1); a ~ flat; b ~ flat", "write b * x"),
        ("y ~ normal(a + bx * x, 1); a ~ flat", "“bx” has no prior"),
        ("y ~ normal(a + b(x - 1), 1); a ~ flat", "“b” has no prior"),
        ("y ~ normal(a + sqtr(x), 1); a ~ flat", "Did you mean sqrt?"),
        ("y ~ normal(beta1 + beta2 * x, 1); beta1 ~ flat", "“beta2” has no prior"),
        ("y ~ normal(mu_a + mu_b * x, 1); mu_a ~ flat", "“mu_b” has no prior"),
        ("logit(p) ~ normal(0, 1)", "write logit(p) = z"),
    ];
    assert_refused(&cases, DATA);
}

#[test]
fn no_other_distribution_or_function_is_called_a_misspelling() {
    let distributions = "dnorm dlnorm dgamma dgamma2 dbeta2 dexp ddexp dweib dpar dlogis dcat dmnorm dgampois dzipois \
        inv_gamma lgamma half_normal half_cauchy weibull pareto laplace logistic gumbel rayleigh geometric zeta \
        double_exponential beta_binomial neg_binomial_2 nbinomial multinomial multi_normal skew_normal logitnormal \
        loggamma TruncatedNormal ZeroInflatedPoisson beta_proportion categorical dirichlet exgaussian von_mises";
    for name in distributions.split_whitespace() {
        for scenario in [format!("model=custom&code=a ~ {name}(1, 1)"), format!("model=normal&prior={name}(1,1)")] {
            let said = summary(&scenario).err().map_or(String::new(), |error| error.message);
            assert!(!said.contains("Did you mean"), "{said}");
        }
    }
    let functions = "ilogit expit probit cloglog log10 log2 log1p expm1 exp2 sinh cosh tanh asin acos sign sqr cbrt \
        lgamma gamma step round inv_cloglog log_inv_logit zscore";
    for name in functions.split_whitespace() {
        let model = format!("model=custom&code=y ~ normal(a * {name}(x), 1); a ~ flat&{DATA}");
        for scenario in [model, format!("model=normal&prior=formula({name}(x))")] {
            let said = refusal(&scenario);
            assert!(!said.contains("Did you mean") && !said.contains("has no prior"), "{said}");
        }
    }
}
