//! Nothing that is asked for is ignored, and the model check gives no false verdict.

use crate::common::*;
use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Scenario, keys};
use bayes_lens::{predictive, summary};

const AGES: &str = "model=linear-regression&response=y&predictors=Age&column.Age=1,2,3,4,5&column.y=2,2.9,3.4,4.6,5";

#[test]
fn a_figure_that_a_model_lacks_is_named() {
    let choices = [
        ("", &keys::VIEW),
        ("view=update&", &keys::UPDATE),
        ("view=update&", &keys::PICTURE),
        ("view=learn&", &keys::LEARN),
        ("view=decide&", &keys::DECIDE),
        ("view=compare&", &keys::COMPARE),
        ("view=compute&", &keys::METHOD),
        ("", &keys::SOURCE),
    ];
    for definition in MODELS {
        for (view, key) in choices {
            for (option, _) in key.options() {
                let scenario =
                    Scenario::parse(&format!("model={}&{view}{}={option}", definition.name, key.name)).unwrap();
                let is_in_effect =
                    scenario.chosen(key) == *option && scenario.chosen(&keys::VIEW) == scenario.option(&keys::VIEW);
                assert_eq!(scenario.unhonoured().is_empty(), is_in_effect, "{}", scenario.text());
            }
        }
    }
    let sentence = lens("model=two-means&errors=t&parameter=effect&view=decide&decide=point").figure().sentence.clone();
    assert!(sentence.starts_with("“A point null” (decide=point) is not available here, so this shows “An estimate”."));
}

#[test]
fn a_choice_that_another_model_lacks_waits_for_the_way_back() {
    let mut lens = lens("view=compute&method=grid");
    let before = text(&lens);
    enter(&mut lens, "model", "paired");
    assert!(!lens.figure().sentence.contains("not available"), "{}", lens.figure().sentence);
    enter(&mut lens, "model", "binomial");
    assert_eq!(text(&lens), before);
}

#[test]
fn the_functions_refuse_what_would_change_their_numbers() {
    for (extra, key, named) in [
        ("assume=beta_age ~ normal(0, 0.01)", "assume", "beta_age"),
        ("assume=sigma", "assume", "sigma"),
        ("assume=alpha ~ flat; alpha ~ normal(0, 1)", "assume", "alpha"),
        ("factors=age", "factors", "age"),
    ] {
        let error = summary(&format!("{AGES}&{extra}")).expect_err(extra);
        assert!(error.key == key && error.message.contains(named), "{error}");
        assert!(summary(&format!("{AGES}&{extra}&v=2")).is_ok(), "{extra}");
    }
    let own = "model=custom&code=y ~ normal(a[g], 1); a[g] ~ normal(0, 5)&column.y=1,2,3&column.g=A,A,B";
    for (scenario, key) in [
        (format!("{AGES}&at=1,2"), "at"),
        (format!("{AGES}&at=old"), "at"),
        (format!("{own}&row=9"), "row"),
        (format!("{own}&predicted=z"), "predicted"),
    ] {
        assert_eq!(predictive(&scenario).expect_err(&scenario).key, key);
    }
}

#[test]
fn a_trial_has_as_many_patients_as_were_asked_for() {
    let trial = "model=two-binomials&view=learn&learn=trial&stop=1&simulate=5000";
    assert!(lens(trial).figure().sentence.contains("ends at patient 5000"));
    assert!(lens(&format!("{trial}&v=2")).figure().sentence.contains("ends at patient 1000"));
}

#[test]
fn a_guessed_kind_of_outcome_is_guessed_again_and_a_chosen_one_stays() {
    let scenario = "model=pooling&response=score&by=g&column.g=A,A,A,B,B,B,C,C,C\
        &column.score=52,47,55,63,58,60,44,50,41&column.passed=1,0,1,1,1,1,0,1,0&column.errors=3,0,2,1,1,4,0,2,2";
    let mut lens = lens(&lens(scenario).written(Scenario::link));
    enter(&mut lens, "response", "passed");
    assert!(text(&lens).contains("family=proportions"));
    enter(&mut lens, "family", "counts");
    enter(&mut lens, "response", "errors");
    assert!(text(&lens).contains("family=counts"));
}

fn verdict(scenario: &str) -> String {
    lens(&format!("{scenario}&view=predict&predict=check")).figure().sentence.clone()
}

#[test]
fn the_check_finds_excess_zeros_whichever_statistic_is_on_show() {
    let counts = "model=poisson&data=0,0,0,0,0,0,0,0,0,11,12,10,9,13,11,12,10,11,12,9,13,10,11,12,11";
    for statistic in ["worst", "smallest", "mean"] {
        let sentence = verdict(&format!("{counts}&statistic={statistic}"));
        assert!(sentence.contains("model does not explain"), "{sentence}");
        assert_eq!(sentence.contains("Of the other statistics"), statistic != "worst", "{sentence}");
    }
    assert!(verdict(&format!("{counts}&statistic=zeros")).starts_with("0 of 1000"));
    assert!(verdict("model=poisson&data=3,5,2,4,6,3,4,1,5,7,2,4").contains("None of the 5 statistics"));
}

#[test]
fn a_measurement_of_exactly_zero_is_no_misfit_and_an_arch_under_a_line_is() {
    let line = "model=linear-regression&column.x=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20";
    assert!(
        verdict(&format!("{line}&column.y=0,3,2,5,4,7,5,9,8,11,12,11,14,13,16,15,18,17,21,19")).contains("None of the")
    );
    let arch = verdict(&format!("{line}&column.y=1,20,35,50,62,71,80,85,88,91,90,87,84,77,70,60,46,33,18,0"));
    assert!(arch.contains("pattern in the errors") && !arch.contains("None of"), "{arch}");
}

#[test]
fn the_check_finds_an_outlier_that_is_neither_the_smallest_value_nor_the_largest() {
    let sentence = verdict(
        "model=linear-regression&column.x=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20\
         &column.y=10.1,19.8,30.2,40,49.9,60.1,70,79.8,90.2,130,110.1,119.9,130,140.2,149.8,160,170.1,179.9,190,200.1",
    );
    assert!(sentence.ends_with("does not explain the largest error."), "{sentence}");
}

#[test]
fn a_mean_from_draws_is_within_its_stated_error_or_is_withheld() {
    // The means of a lognormal, and of the reciprocals of two gammas.
    for (code, right) in [
        ("a ~ normal(0, 2); d = exp(a)", 7.389),
        ("a ~ gamma(1.5, 1); d = 1 / a", 2.0),
        ("a ~ gamma(2, 1); d = 1 / a", 1.0),
    ] {
        let dist = infer(&format!("model=custom&code={code}&parameter=d")).posterior.dist;
        if let Some((mean, error)) = dist.mean().zip(dist.mean_error()) {
            assert!((mean - right).abs() < 4.0 * error, "{code}: {mean} ± {error}");
        }
    }
    assert!(summary("model=custom&code=a ~ gamma(2, 1); d = 1 / a&parameter=d").unwrap().mean.is_some());
}

#[test]
fn a_share_of_whole_numbers_reads_with_a_few_digits() {
    let code = "k ~ binomial(10, p); p ~ beta(1, 1); new ~ binomial(7, p); share = new / 7";
    let sentence = lens(&format!("model=custom&code={code}&column.k=6&parameter=share")).figure().sentence.clone();
    assert!(sentence.contains("exactly 0.571 ") || sentence.contains("exactly 0.714 "), "{sentence}");
}

#[test]
fn the_check_of_a_regression_is_the_same_in_any_order_of_the_rows() {
    let scenario = |rows: &[usize], outcome: fn(usize) -> bool| {
        let column =
            |cell: &dyn Fn(usize) -> usize| rows.iter().map(|&row| cell(row).to_string()).collect::<Vec<_>>().join(",");
        let [x, y] = [column(&|row| row), column(&|row| usize::from(outcome(row)))];
        format!("model=logistic-regression&response=y&predictors=x&column.x={x}&column.y={y}")
    };
    let rising = |row: usize| (row * 37) % 60 < row;
    let in_the_middle = |row: usize| (15..40).contains(&row);
    for (outcome, words) in
        [(rising as fn(usize) -> bool, "None of the 2"), (in_the_middle, "does not explain the pattern")]
    {
        let mut rows: Vec<usize> = (0..60).collect();
        assert!(verdict(&scenario(&rows, outcome)).contains(words), "{words}");
        rows.sort_by_key(|&row| outcome(row));
        assert!(verdict(&scenario(&rows, outcome)).contains(words), "{words}");
    }
}
