//! Simulated data, the MLE, and the figures that rest on them.

use super::every_model;
use crate::common::{assert_close, control, enter, infer, lens, text};
use bayes_lens::analysis::Pace;
use bayes_lens::engine::{Engine, Request};
use bayes_lens::figure::Axes;
use bayes_lens::scenario::{Scenario, keys};

/// The first of Anscombe's (1973) four sets of data.
const ANSCOMBE: &str = "model=linear-regression&column.x=10,8,13,9,11,14,6,4,12,7,5\
    &column.y=8.04,6.95,7.58,8.81,8.33,9.96,7.24,4.26,10.84,4.82,5.68";

#[test]
fn every_model_draws_each_figure_of_learn_and_compare_or_says_why_not() {
    let reasons = [
        "a hypothesis is a name",
        "A trial needs",
        "no MLE",
        "no single rounded peak",
        "Bayes factor",
        "compared on your own data",
        "varies the prior of one unknown",
    ];
    for model in every_model() {
        // At this pace a curve has few points, and each posterior is rough.
        let answer = |scenario: Scenario, engine: &Engine| {
            engine.answer(Request { scenario, pace: Pace::Dragging, with_exports: false, axes: Axes::default() }).figure
        };
        let engine = Engine::default();
        for key in [&keys::LEARN, &keys::COMPARE] {
            for (option, _) in key.options() {
                let view = key.name;
                let text = format!("{model}&view={view}&{view}={option}&source=simulated&simulate=30");
                let scenario = Scenario::parse(&text).unwrap();
                let is_offered = scenario.unhonoured().is_empty();
                let figure = answer(scenario, &engine);
                assert!(figure.failure.is_none(), "{text}: {:?}", figure.failure);
                let says_why = reasons.iter().any(|reason| figure.sentence.contains(reason));
                assert!((is_offered && !figure.panels.is_empty()) || says_why, "{text}: {}", figure.sentence);
            }
        }
    }
}

#[test]
fn every_picture_of_simulated_data_is_drawn_and_its_link_opens_on_the_same_figure() {
    for model in every_model() {
        let scenario = format!("{model}&source=simulated&simulate=25");
        let mut lens = lens(&scenario);
        let link = lens.written(Scenario::link);
        assert_eq!(crate::common::lens(&link).figure().sentence, lens.figure().sentence, "{link}");
        let pictures = lens.scenario().unwrap().offered(&keys::PICTURE);
        for (picture, _) in pictures.iter().filter(|_| pictures.len() > 1) {
            enter(&mut lens, "picture", picture);
            assert!(!lens.figure().panels.is_empty(), "{scenario}&picture={picture}");
        }
    }
}

#[test]
fn the_mle_of_a_line_is_least_squares() {
    // Anscombe gives a slope of 0.5001 with a standard error of 0.1179, and a residual sum of squares of 13.763.
    // The MLE of the variance divides by n = 11, where his divides by 9.
    let slope = infer(ANSCOMBE).mle().unwrap();
    assert_close(slope.value, 0.5001, 2e-4, "slope");
    assert_close(slope.standard_error, 0.1179 * (9.0_f64 / 11.0).sqrt(), 1e-3, "its error");
    let sigma = infer(&format!("{ANSCOMBE}&parameter=sigma")).mle().unwrap();
    assert_close(sigma.value, (13.763_f64 / 11.0).sqrt(), 2e-4, "sigma");
}

#[test]
fn the_mle_of_a_formula_has_the_error_of_the_delta_method() {
    let ratio = infer("model=two-rates").mle().unwrap();
    let expected = (25.0 / 45.0) / (12.0 / 40.0);
    assert_close(ratio.value, expected, 2e-4, "ratio");
    assert_close(ratio.standard_error, expected * (1.0_f64 / 12.0 + 1.0 / 25.0).sqrt(), 1e-3, "its error");
}

#[test]
fn a_likelihood_with_no_peak_has_no_mle() {
    for scenario in [
        "model=logistic-regression&column.x=1,2,3,4,5,6&column.y=0,0,0,1,1,1",
        "model=logistic-regression&column.x=1,2,3,3,5,6&column.y=0,0,0,1,1,1",
        "model=linear-regression&column.x=1,2&column.y=3,5",
        "model=custom&code=y ~ poisson(r); r ~ gamma(2, 1)&column.y=0,0,0",
        "model=custom&code=y ~ normal(a + b, 1); a ~ normal(0, 1); b ~ normal(0, 1)&column.y=1,2,3",
    ] {
        let Scenario { model, focus, .. } = Scenario::parse(scenario).unwrap();
        assert!(model.has_data() && model.estimate(focus).is_none(), "{scenario}");
    }
}

#[test]
fn a_true_value_is_given_by_name_or_by_place() {
    let simulated = format!("{ANSCOMBE}&source=simulated&simulate=2000");
    let by_name = infer(&format!("{simulated}&true=alpha:1,beta_x:-2,sigma:0.1")).mle().unwrap();
    assert_close(by_name.value, -2.0, 0.002, "slope");
    let by_place = infer(&format!("{simulated}&truth=1&truth2=-2&true=sigma:0.1")).mle().unwrap();
    assert_eq!(by_place.value, by_name.value);
    for (extra, words) in [("true=slope:2", "slope:2"), ("true=sigma:-1", "must lie in")] {
        let error = bayes_lens::summary(&format!("{simulated}&{extra}")).expect_err(extra);
        assert!(error.key == "true" && error.message.contains(words), "{error}");
    }
    assert!(bayes_lens::summary("model=multinomial&source=simulated&true=theta1:0.7,theta2:0.6").is_err());
}

#[test]
fn an_old_link_that_could_not_simulate_still_shows_its_own_data() {
    for model in [ANSCOMBE, "model=multinomial", "model=hypotheses"] {
        for asked in ["view=learn&learn=sizes&source=simulated", "view=compare&compare=repeated&amount=50"] {
            let scenario = Scenario::parse(&format!("{model}&{asked}&v=2")).unwrap();
            assert!(!scenario.is_simulated() && !scenario.has(&keys::AMOUNT), "{model}&{asked}");
            assert!(!scenario.has(&keys::LEARN) && !scenario.has(&keys::COMPARE), "{model}&{asked}");
        }
    }
}

#[test]
fn a_slider_moves_one_true_value_and_the_data_follow() {
    let mut lens = lens(&format!("{ANSCOMBE}&view=learn"));
    enter(&mut lens, "source", "simulated");
    assert!(text(&lens).contains("beta_x:0.5"), "{}", text(&lens));
    let sigma = control(&lens, "true.sigma");
    enter(&mut lens, "true.beta_x", "-3");
    assert_eq!(control(&lens, "true.sigma")["widget"]["text"], sigma["widget"]["text"]);
    assert_close(infer(&text(&lens)).centre(), -3.0, 0.05, "slope");
    assert!(lens.figure().sentence.contains('−'), "{}", lens.figure().sentence);
}

#[test]
fn missing_values_stay_missing_in_the_first_copy_of_the_rows() {
    let scenario = "model=custom&code=y ~ normal(b * x, 1); x ~ normal(m, 1); b ~ normal(0, 5); m ~ normal(0, 5)\
        &column.x=1,NA,3,2&column.y=2,4,NA,5&source=simulated&simulate=200&true=b:2,m:1";
    assert_close(infer(scenario).centre(), 2.0, 0.1, "slope");
}

#[test]
fn rows_that_count_three_times_give_the_posterior_of_three_copies() {
    let model =
        "model=custom&code=y ~ normal(m, s); m ~ normal(0, 2); s ~ exponential(1)&view=compare&compare=frequentist";
    let weighted = infer(&format!("{model}&column.y=1,4,2&amount=9"));
    let copied = infer(&format!("{model}&column.y=1,4,2,1,4,2,1,4,2"));
    assert_close(weighted.posterior.dist.sd().unwrap(), copied.posterior.dist.sd().unwrap(), 1e-5, "sd");
    assert_close(weighted.mle().unwrap().value, 7.0 / 3.0, 1e-4, "MLE");
}
