//! Cross-validation, and the evidence from draws.

use crate::common::assert_close;
use bayes_lens::language::fit::{Effort, Score, by_nuts};
use bayes_lens::language::{Form, Graph, Program};
use bayes_lens::math::random::normal_quantile;
use bayes_lens::model::MODELS;
use bayes_lens::progress::{Progress, finish};
use bayes_lens::scenario::Scenario;
use bayes_lens::{loo, update};
use serde_json::Value;
use std::f64::consts::TAU;
use std::rc::Rc;

fn ln_normal(y: f64, mean: f64, variance: f64) -> f64 {
    -0.5 * ((y - mean).powi(2) / variance + (TAU * variance).ln())
}

fn graph(scenario: &str) -> Option<Graph> {
    let scenario = Scenario::parse(scenario).unwrap();
    let statements = scenario.definition.statements(&scenario, &*scenario.model, &scenario.in_slots)?;
    let program = Rc::new(Program::new(&statements.text, &statements.frame).unwrap());
    Some(Graph::new(&program, Form::plain(program.rows())).unwrap())
}

#[test]
fn scores_and_pareto_shapes_are_those_of_arviz_on_the_same_draws() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/psis.json")).unwrap();
    assert!(cases.iter().any(|case| case["k"].as_f64().unwrap() > 0.7));
    for case in cases {
        let number = |name: &str| case[name].as_f64().unwrap();
        let at_draw = |draw| ln_normal(number("y"), 0.4 * normal_quantile((f64::from(draw) + 0.5) / 4000.0), 1.0);
        let score = Score::by_weighting(&(0..4000).map(at_draw).collect::<Vec<_>>());
        assert_close(score.ln_left_out, number("elpd"), 1e-6, "elpd");
        assert_close(score.pareto_k.unwrap(), number("k"), 1e-5, "k");
        // ArviZ divides the variance by the number of draws, and R's loo by one fewer.
        assert_close(score.ln_fitted - score.variance * 3999.0 / 4000.0, number("waic"), 1e-6, "WAIC");
    }
}

#[test]
fn in_every_model_the_rows_add_up_to_the_likelihood() {
    let others = ["y ~ student_t(4, a, s)", "y ~ lognormal(a, s)", "y ~ gamma(s, s)", "y ~ neg_binomial(s, 2)", "y ~ uniform(0, 9 + s)"]
        .map(|line| format!("model=custom&code={line}; s ~ gamma(2, 1); a ~ normal(0, 1); x ~ normal(a, 1)&column.y=1,NA,3,7&column.x=1,2"));
    for scenario in MODELS.iter().map(|it| format!("model={}", it.name)).chain(others) {
        let Some(mut graph) = graph(&scenario) else { continue };
        let point = graph.start(&mut || 0.6);
        let mut total = 0.0;
        for some in graph.observations().chunks(3) {
            let block = graph.record_block(some);
            total += graph.ln_likelihoods(&block, std::slice::from_ref(&point)).concat().iter().sum::<f64>();
        }
        assert_close(total, graph.ln_likelihood(&point), 1e-9, &scenario);
    }
}

#[test]
fn a_row_that_sways_the_model_is_left_out_for_real() {
    // With σ = 1 and a prior variance of 100, the other three values give a normal predictive.
    let values = [0.3, -0.4, 0.5, 14.0];
    let exact = |y: f64| {
        let variance = 1.0 / (0.01 + 3.0);
        ln_normal(y, variance * (values.iter().sum::<f64>() - y), 1.0 + variance)
    };
    for scenario in [
        "model=normal&sigma=1&prior=normal(0,10)&data=0.3,-0.4,0.5,14",
        "model=custom&code=y ~ normal(mu, 1); mu ~ normal(0, 10)&column.y=0.3,-0.4,0.5,14",
    ] {
        let scores = loo(scenario).unwrap();
        assert_eq!(scores.pareto_k[3], None, "{scenario}");
        assert_close(scores.pointwise[3], exact(14.0), 1e-6, scenario);
        assert!(values.iter().zip(&scores.pointwise).all(|(&y, found)| (found - exact(y)).abs() < 0.2), "{scores:?}");
    }
}

#[test]
fn a_refit_is_the_model_of_the_other_rows_whichever_unknowns_are_integrated_out() {
    // Two rows are alike, and the last stands alone and far out.
    let columns = [("y", "3,3,14,6,9,31"), ("n", "38,38,160,121,90,40"), ("g", "1,1,2,2,3,4")];
    for code in [
        "y ~ binomial(n, p); logit(p) = a[g]; a[g] ~ normal(m, t); m ~ normal(-2, 2); t ~ half_normal(1)",
        "y ~ poisson(n * exp(a[g])); a[g] ~ normal(m, t); m ~ normal(-2, 2); t ~ half_normal(1)",
        "y ~ poisson(n * r[g]); r[g] ~ gamma(a, b); a ~ exponential(1); b ~ exponential(0.1)",
        "y ~ binomial(n, p[g]); p[g] ~ beta(a, b); a ~ exponential(1); b ~ exponential(0.1)",
        "y ~ normal(a[g], 2); a[g] ~ normal(m, t); m ~ normal(10, 10); t ~ half_normal(10)",
    ] {
        let without = |row: usize| {
            let column = |(name, values): (&str, &str)| {
                let kept = values.split(',').enumerate().filter(|&(place, _)| place != row);
                format!("&column.{name}={}", Vec::from_iter(kept.map(|(_, value)| value)).join(","))
            };
            format!("model=custom&code={code}{}", columns.map(column).concat())
        };
        let evidence = |row: usize| update(&without(row)).unwrap().log_evidence.unwrap();
        let scores = loo(&without(6)).unwrap();
        assert_eq!(scores.pareto_k[5], None, "{code}");
        for row in 0..6 {
            let allowed = if scores.pareto_k[row].is_none() { 2e-3 } else { 0.2 };
            assert!((scores.pointwise[row] - (evidence(6) - evidence(row))).abs() < allowed, "{code}: row {row}");
        }
    }
}

#[test]
fn the_eight_schools_score_as_the_book_reports() {
    // Bayesian Data Analysis, table 7.1: −2 elpd by exact cross-validation is 62.8, under flat priors.
    let data = "column.y=28,8,-3,7,-1,1,18,12&column.se=15,10,16,11,9,11,10,18&column.g=1,2,3,4,5,6,7,8";
    let code = "y ~ normal(theta[g], se); theta[g] ~ normal(mu, tau); mu ~ flat; tau ~ flat";
    let scores = loo(&format!("model=custom&code={code}&{data}")).unwrap();
    assert!((scores.elpd + 31.4).abs() < 0.4, "{scores:?}");
}

#[test]
fn what_has_no_rows_to_leave_out_is_refused_by_its_cause() {
    for (scenario, words) in [
        ("successes=7&trials=10", "one by one"),
        ("model=hypotheses", "no rows"),
        ("data=1", "from 2 to"),
        ("model=linear-regression&view=compare&amount=50", "grown or shrunk"),
    ] {
        let message = loo(scenario).unwrap_err().message;
        assert!(message.contains(words), "{scenario}: {message}");
    }
    assert_eq!(loo("source=simulated&simulate=40&truth=0.3").unwrap().pointwise.len(), 40);
}

#[test]
fn a_bridge_from_chains_finds_the_evidence_of_the_integral_within_its_error() {
    for scenario in ["model=linear-regression", "model=logistic-regression", "model=pooling", "model=two-rates"] {
        let graph = Rc::new(graph(scenario).unwrap());
        let chains = finish(by_nuts(&graph, 1, Effort::Full, &Progress::default())).unwrap();
        assert_eq!(chains.ln_evidence, None);
        let found = chains.estimated_evidence().expect(scenario);
        let integral = update(scenario).unwrap();
        assert_eq!(integral.log_evidence_error, None, "{scenario}");
        let miss = (found.value - integral.log_evidence.unwrap()).abs();
        assert!(found.error < 0.05 && miss < 4.0 * found.error + 0.002, "{scenario}: {found:?}, off by {miss}");
    }
}

#[test]
fn a_model_that_takes_chains_has_a_bayes_factor() {
    // t errors with a million degrees of freedom are normal to the eye, but cannot be integrated out.
    let scenario = |errors: &str| {
        let priors = "a ~ normal(0, 5); b ~ normal(0, 2); c ~ normal(0, 1); d ~ normal(0, 1); s ~ lognormal(0, 0.5)";
        let data = "column.x=-2,-1.5,-1,-0.5,0,0.5,1,1.5,2,2.5&column.y=0.1,-0.9,0.4,0.2,1.5,0.7,2.2,1.6,3.1,2.4";
        format!("model=custom&code=y ~ {errors}a + b*x + c*x^2 + d*sin(3*x), s); {priors}&{data}&parameter=c&null=0")
    };
    let [drawn, integrated] = ["student_t(1000000, ", "normal("].map(|errors| update(&scenario(errors)).unwrap());
    let error = drawn.log_bayes_factor_error.unwrap();
    let miss = drawn.log_bayes_factor.unwrap() - integrated.log_bayes_factor.unwrap();
    assert!(error < 0.05 && miss.abs() < 4.0 * error, "{miss} ± {error}");
}
