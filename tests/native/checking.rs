//! The figures of a model check, and the terms of a regression.

use crate::common::*;
use crate::comparing::{result, sentence};
use bayes_lens::math::random::Random;
use bayes_lens::model::MODELS;
use bayes_lens::{predictive, summary};

/// Columns x, g and y, where y is `outcome` of x, the group and a standard normal.
fn columns(rows: usize, outcome: impl Fn(f64, usize, f64) -> f64) -> String {
    let mut random = Random::new(3, 0);
    let cells = |cell: &mut dyn FnMut(usize) -> String| (0..rows).map(cell).collect::<Vec<_>>().join(",");
    let x = |row: usize| 1.0 + 9.0 * (row as f64 * 0.618_034).fract();
    format!(
        "column.x={}&column.g={}&column.y={}",
        cells(&mut |row| format!("{:.3}", x(row))),
        cells(&mut |row| format!("g{}", row % 5)),
        cells(&mut |row| format!("{:.3}", outcome(x(row), row % 5, random.normal())))
    )
}

const LINE: &str = "model=linear-regression&response=y&predictors=x";
const CHECK: &str = "view=predict&predict=check";

#[test]
fn every_figure_of_the_check_is_drawn_before_and_after_the_data() {
    for definition in MODELS {
        let data = match definition.values_key() {
            Some(_) if definition.name == "binomial" => "&data=1,1,0,1,0,1,1,1,0,1",
            Some(_) => "&data=3,1,4,1,5",
            None if definition.name == "two-rates" => "&column.group=A,A,A,B,B,B&column.events=3,5,2,8,6,9",
            None if definition.frame_key().is_some() => "",
            None => continue,
        };
        let prior = if definition.name == "normal-unknown" { "&prior=normal_inv_chi2(0,1,3,1)" } else { "" };
        for of in ["prior", "posterior"] {
            let mut lens = lens(&format!("model={}{data}{prior}&{CHECK}&of={of}", definition.name));
            for option in control(&lens, "check")["widget"]["options"].as_array().unwrap() {
                enter(&mut lens, "check", option[0].as_str().unwrap());
                let figure = lens.figure();
                let points = || figure.panels.iter().flat_map(|panel| &panel.marks).flat_map(|mark| mark.points());
                let what = format!("{} {of} {option}: {}", definition.name, figure.sentence);
                assert!(figure.tables.iter().any(|table| table.caption == "Model check"), "{what}");
                assert!(points().count() > 3 && points().all(|(x, y)| x.is_finite() && y.is_finite()), "{what}");
            }
        }
    }
}

#[test]
fn a_right_model_passes_and_has_the_shares_that_its_intervals_promise() {
    let lens = lens(&format!("{LINE}&{}&{CHECK}&check=coverage", columns(1000, |x, _, z| 2.0 * x + z)));
    assert!(sentence(&lens).contains("shows a misfit, though"), "{}", sentence(&lens));
    // Three binomial standard errors.
    assert!((result(&lens, "50% interval", "share of rows inside") - 0.5).abs() < 0.048);
    assert!((result(&lens, "95% interval", "share of rows inside") - 0.95).abs() < 0.021);
}

#[test]
fn a_funnel_and_a_bend_are_each_named() {
    for (data, fault) in
        [(columns(200, |x, _, z| 3.0 * x + x * z), "funnel"), (columns(200, |x, _, z| x * x + z), "pattern")]
    {
        let lens = lens(&format!("{LINE}&{data}&{CHECK}&statistic={fault}"));
        let direction = if fault == "funnel" { "high" } else { "strong" };
        let share = format!("share of replicates with a {fault} in the errors as {direction}");
        assert!(result(&lens, "Model check", &share) < 0.002 && sentence(&lens).contains("does not explain"));
    }
}

#[test]
fn a_typed_statistic_is_worked_out_and_counted_among_the_others() {
    let mut lens = lens(&format!("model=poisson&prior=gamma(1,0.1)&data=3,5,2,8,4,4&{CHECK}"));
    enter(&mut lens, "statistic", "own");
    for (formula, value) in [("max(y) - min(y)", 6.0), ("mean(y > 4)", 2.0 / 6.0), ("median(y) + sum(y == 4)", 6.0)] {
        enter(&mut lens, "test", formula);
        assert_close(result(&lens, "Model check", &format!("observed value of {formula}")), value, 1e-12, formula);
        assert!(sentence(&lens).contains("None of the 6 statistics"), "{}", sentence(&lens));
    }
    for (formula, cause) in
        [("y + 1", "for each row"), ("mean(z)", "“z” is not"), ("log(-mean(y))", "no value"), ("(", "missing")]
    {
        enter(&mut lens, "test", formula);
        assert!(sentence(&lens).contains(cause), "{}", sentence(&lens));
    }
}

#[test]
fn a_column_in_another_form_gives_what_that_form_would_as_data() {
    let flat = |slope: &str| format!("assume=alpha ~ flat; {slope} ~ flat; sigma ~ gamma(0, 0)");
    // y = 3 x² exactly would have no scatter, so two rows are off by factors that cancel.
    let data = "column.x=1,2,2,4,8&column.y=3,6,24,48,192";
    let logs = format!("{LINE}&{data}&transform=x:log,y:log&{}", flat("beta_log_x"));
    assert_close(summary(&logs).unwrap().median, 2.0, 1e-6, "the power");
    // With both standardised, the slope is the correlation.
    let data = "column.x=1,2,3,4,5&column.y=2,1,4,3,5";
    let scores = format!("{LINE}&{data}&transform=x:standard,y:standard&{}", flat("beta_standardised_x"));
    assert_close(summary(&scores).unwrap().median, 0.8, 1e-6, "the correlation");
    let shown = lens(&format!("{logs}&view=predict&at=0"));
    let on_log_scale = predictive(&format!("{logs}&at=0")).unwrap().equal_tailed;
    assert_close(result(&shown, "y", "interval high"), on_log_scale.high.exp(), 1e-9, "y itself");
    let refusal = summary(&format!("{LINE}&column.x=1,0,3&column.y=1,2,3&transform=x:log")).unwrap_err();
    assert!(refusal.message.contains("is 0 in row 2"), "{refusal}");
}

#[test]
fn both_intervals_are_those_of_least_squares() {
    // The line is 0.6 + 0.8 x, s² = 1.2, and t with 3 degrees of freedom has 3.182446 at 97.5%.
    let flat = "assume=alpha ~ flat; beta_x ~ flat; sigma ~ gamma(0, 0)";
    let lens = lens(&format!("{LINE}&column.x=1,2,3,4,5&column.y=2,1,4,3,5&{flat}&view=predict&at=5"));
    let end = |leverage: f64| 4.6 + 3.182446 * (1.2 * leverage).sqrt();
    assert_close(result(&lens, "Mean outcome", "interval high"), end(0.6), 1e-5, "the mean");
    assert_close(result(&lens, "Predictive", "interval high"), end(1.6), 1e-5, "a new one");
}

#[test]
fn varying_coefficients_agree_with_their_text_and_have_a_line_for_each_group() {
    let data = columns(100, |x, group, z| 3.0 * group as f64 + (1.0 + 0.5 * group as f64) * x + 0.3 * z);
    let mut lens = lens(&format!("{LINE}&{data}"));
    enter(&mut lens, "by", "g");
    enter(&mut lens, "varying.x", "yes");
    let of_menu = text(&lens);
    let median =
        |link: &str, name: &str| summary(&link.replace("&end", &format!("&parameter={name}&end"))).unwrap().median;
    assert!((median(&of_menu, "b_x[g4]") - 3.0).abs() < 0.1 && (median(&of_menu, "b_x[g0]") - 1.0).abs() < 0.1);
    let predicted = |at: &str| predictive(&of_menu.replace("&end", &format!("&at={at}&end"))).unwrap();
    assert!((predicted("8,g3").mean.unwrap() - 29.0).abs() < 0.3);
    assert!(predicted("8,a new one").sd.unwrap() > 10.0 * predicted("8,g3").sd.unwrap());
    for is_text in [false, true] {
        if is_text {
            enter(&mut lens, "rewrite", "");
            enter(&mut lens, "picture", "lines");
        }
        for group in 0..5 {
            let name = format!("g{group}");
            let marks = &lens.figure().panels[0].marks;
            let line = marks.iter().find(|mark| mark.label.as_ref().is_some_and(|label| label.text == name)).unwrap();
            let truth = |x: f64| 3.0 * f64::from(group) + (1.0 + 0.5 * f64::from(group)) * x;
            assert!(line.points().iter().all(|&(x, y)| (y - truth(x)).abs() < 0.6), "{name}, {is_text}");
        }
    }
}

/// Under the reference prior, the mean alone has the t interval: 5 ± 3.182 × √(20/3) / 2.
#[test]
fn a_regression_with_no_predictor_is_a_mean() {
    let flat = "assume=alpha ~ flat; sigma ~ gamma(0, 0)";
    let scenario = format!("model=linear-regression&response=y&predictors=1&column.x=1,2,3,4&column.y=2,4,6,8&{flat}");
    assert!((bayes_lens::summary(&scenario).unwrap().equal_tailed.high - 9.108_521).abs() < 1e-3);
    for view in ["update", "predict", "predict&predict=check", "learn", "compare&compare=models", "compute"] {
        for model in ["linear", "poisson", "ordinal", "categorical"] {
            let data = "response=y&predictors=1&column.x=1,2,3,4&column.y=2,4,6,8";
            let lens = crate::common::lens(&format!("model={model}-regression&{data}&view={view}"));
            assert_eq!(lens.figure().failure, None, "{model} {view}");
        }
    }
}
