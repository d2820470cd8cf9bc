//! Any unknown of any model takes any prior, through one editor.

use crate::common::*;
use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Scenario, keys};
use bayes_lens::summary;
use serde_json::Value;

const LINE: &str = "model=linear-regression&response=y&predictors=x\
    &column.x=1,2,3,4,5,6,7,8,9,10&column.y=3.1,3.4,5.2,4.6,6.8,6.1,8.3,7.7,9.9,9.2";

fn typed(code: &str, columns: &str) -> String {
    format!("model=custom&code={}&{columns}", code.replace('+', "%2B"))
}

fn options(control: &Value) -> Vec<String> {
    let options = control["widget"]["options"].as_array().unwrap();
    options.iter().map(|option| option[0].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_typed_coin_takes_a_prior_of_every_kind() {
    // With 2 heads in 3 tosses, the mean is ∫ θ³(1 − θ) p(θ) dθ / ∫ θ²(1 − θ) p(θ) dθ.
    for (prior, mean) in [
        ("drawn(0:0, 1:2)", 4.0 / 6.0),
        ("formula(x^2)", 5.0 / 7.0),
        ("discrete(0.25:1, 0.5:1)", (0.25 * 3.0 + 0.5 * 8.0) / 11.0),
        // The parts' evidences are 2 B(4, 2) = 1/10 and 2 B(3, 3) = 1/15.
        ("mix(1:beta(2, 1), 1:beta(1, 2))", 0.6 * 4.0 / 6.0 + 0.4 * 3.0 / 6.0),
        // Those of a fair coin and of a flat prior are 1/8 and B(3, 2) = 1/12.
        ("mix(1:point(0.5), 1:beta(1, 1))", 0.6 * 0.5 + 0.4 * 3.0 / 5.0),
        ("point(0.3)", 0.3),
    ] {
        let scenario = typed(&format!("y ~ binomial(n, theta); theta ~ {prior}"), "column.y=2&column.n=3");
        assert_close(summary(&scenario).unwrap().mean.unwrap(), mean, 1e-7, prior);
    }
}

#[test]
fn a_typed_model_of_one_unknown_has_every_figure_that_a_coin_has() {
    // The failures before each first success are geometric.
    let geometric = typed("y ~ neg_binomial((1 - p) / p, 1); p ~ beta(2, 2)", "column.y=3,0,5,1,2");
    let coin = Scenario::default();
    for (view, key) in [("update", &keys::UPDATE), ("learn", &keys::LEARN), ("compute", &keys::METHOD)] {
        // Elimination matches a total, and only a model of the menu knows that to hold all that the data say.
        for (option, _) in coin.offered(key).into_iter().filter(|&(option, _)| option != "elimination") {
            let lens = lens(&format!("{geometric}&view={view}&{}={option}", key.name));
            let figure = lens.figure();
            assert!(!figure.panels.is_empty(), "{option}: {}", figure.sentence);
            assert!(!figure.sentence.contains("not available"), "{option}: {}", figure.sentence);
        }
    }
    // p⁵ (1 − p)¹¹ under Beta(2, 2) has the area B(7, 13) / B(2, 2), and at ½ the height 2⁻¹⁶.
    let found = bayes_lens::update(&format!("{geometric}&null=0.5")).unwrap().log_bayes_factor.unwrap();
    assert_close(found, (6.0_f64 / 352_716.0 * 65_536.0).ln(), 1e-6, "ln of the Bayes factor");
}

#[test]
fn a_mixed_prior_among_several_unknowns_gives_the_mixed_posterior() {
    let code = "x ~ normal(a, 1); y ~ normal(b, 1); z ~ normal(c, 1); b ~ normal(0, 1); c ~ normal(0, 1); \
        a ~ mix(1:normal(-1, 1), 1:normal(2, 1))";
    let scenario = typed(code, "column.x=1,1&column.y=0,1&column.z=2,3&parameter=a");
    // A part at m predicts the mean of x as Normal(m, √1.5), and moves to (m + 2) / 3.
    let [low, high] = [-1.0_f64, 2.0].map(|centre| (-(1.0 - centre).powi(2) / 3.0).exp());
    let mean = (low / 3.0 + high * 4.0 / 3.0) / (low + high);
    let found = summary(&scenario).unwrap().mean.unwrap();
    assert!((found - mean).abs() < 0.05, "{found}, not {mean}");
}

#[test]
fn a_prior_that_a_text_cannot_take_is_refused_by_name() {
    for (code, cause) in [
        ("y ~ normal(m, 1); m ~ formula(1)", "area is infinite"),
        ("y ~ normal(m, s); s ~ exponential(1); m ~ mix(1:point(0), 1:normal(0, 1))", "mixes single values"),
        ("y ~ drawn(0:1, 5:1); m ~ normal(0, 1)", "can only be a prior"),
        ("y ~ normal(0, s); s ~ drawn(-2:1, -1:1)", "no weight"),
    ] {
        let message = summary(&typed(code, "column.y=1,2,4")).err().unwrap().to_string();
        assert!(message.contains(cause), "{code}: {message}");
    }
}

#[test]
fn every_kind_on_offer_for_every_unknown_applies_and_has_an_answer() {
    for definition in MODELS.iter().filter(|definition| definition.name != "hypotheses") {
        let start = format!("model={}", definition.name);
        for place in Scenario::parse(&start).unwrap().priors.iter().map(|named| &named.place) {
            let mut lens = lens(&start);
            let kinds = options(&control(&lens, &place.id));
            for kind in ["uniform", "drawn", "formula", "mix"] {
                let is_joint = kinds.iter().all(|offered| offered != "uniform");
                if is_joint {
                    continue;
                }
                let what = format!("{start}, {}, {kind}", place.id);
                enter(&mut lens, &place.id, kind);
                assert_eq!(control(&lens, &place.id)["widget"]["chosen"], kind, "{what}");
                let has_brush = lens
                    .figure()
                    .panels
                    .iter()
                    .any(|panel| panel.brush.as_ref().is_some_and(|brush| brush.key == place.id));
                assert_eq!(has_brush, kind == "drawn", "{what}");
                summary(&text(&lens)).unwrap_or_else(|error| panic!("{what}: {error}"));
                lens.undo();
                lens.finish();
            }
        }
    }
}

#[test]
fn a_slope_takes_a_prior_by_quantiles() {
    let mut lens = lens(&format!("{LINE}&given=quantiles&assume=beta_x ~ normal(0, 1)"));
    enter(&mut lens, "prior.beta_x.second", "2.563103");
    let scenario = lens.scenario().unwrap();
    let prior = scenario.prior_on(scenario.focus).unwrap().prior.clone();
    // 90% of a standard normal lies below 1.2815516.
    assert_close(prior.arguments()[1], 2.0, 1e-4, "sd");
}

#[test]
fn moving_one_number_leaves_the_rest_of_the_line_as_typed() {
    let mut lens = lens(&typed("y ~ normal(m, 1); m ~ normal(1/3, 2)", "column.y=1,2,4"));
    enter(&mut lens, "prior.m.sd", "5");
    assert_eq!(shown(&lens, "code"), "y ~ normal(m, 1); m ~ normal(1/3, 5)");
}

#[test]
fn the_reference_prior_gives_the_t_interval_of_least_squares() {
    let mut lens = lens(LINE);
    enter(&mut lens, "reference", "");
    let found = summary(&text(&lens)).unwrap();
    // The slope and its standard error are SciPy’s, and a t with 8 degrees of freedom has an sd of √(8/6).
    assert!((found.mean.unwrap() - 0.747_273).abs() < 0.01);
    assert_close(found.sd.unwrap(), 0.079_12 * (8.0_f64 / 6.0).sqrt(), 0.08, "sd");
}

#[test]
fn a_prior_on_a_rate_is_cut_at_zero_though_the_rate_is_multiplied() {
    let scenario = typed("y ~ poisson(rate * t); rate ~ normal(0, 1)", "column.y=0&column.t=1");
    assert_eq!(infer(&scenario).prior().unwrap().dist.support().low, 0.0);
}

#[test]
fn a_regression_has_the_t_interval_of_least_squares() {
    let inference = infer(LINE);
    let (name, interval) = inference.model.confidence(inference.question.focus, 0.95).pop().unwrap();
    assert_eq!(name, "t");
    // SciPy's slope and standard error, and the 97.5% point of a t with 8 degrees of freedom.
    assert_close(interval.high, 0.747_272_7 + 2.306_004 * 0.079_120_51, 1e-4, "upper end");
}

#[test]
fn a_prior_follows_its_group_and_outlasts_t_errors() {
    let mut lens = lens("model=two-means");
    enter(&mut lens, "prior.mu1.mean", "4.5");
    enter(&mut lens, "prior.sigma1.rate", "2");
    enter(&mut lens, "errors", "t");
    assert_eq!(shown(&lens, "prior.sigma1.rate"), "2");
    let reference = lens.controls().into_iter().find(|control| control.id.starts_with("reference.")).unwrap();
    enter(&mut lens, &reference.id, "B");
    assert_eq!([shown(&lens, "prior.mu2.mean"), shown(&lens, "prior.sigma2.rate")], ["4.5", "2"]);
    assert_ne!(shown(&lens, "prior.mu1.mean"), "4.5");
}

#[test]
fn the_page_says_when_a_prior_is_set_aside() {
    let mut lens = lens(LINE);
    let is_said = |lens: &bayes_lens::app::Lens| lens.controls().iter().any(|control| control.id == "aside");
    enter(&mut lens, "prior.alpha.mean", "7");
    enter(&mut lens, "centre", "no");
    assert!(is_said(&lens));
    enter(&mut lens, "centre", "yes");
    assert!(!is_said(&lens));
}

#[test]
fn simulated_data_take_no_added_point() {
    let lens = lens(&format!("{LINE}&source=simulated&simulate=20"));
    assert!(lens.controls().iter().all(|control| control.id != "column.add"));
}
