//! Models side by side, and Bayes factors on the page.

use crate::common::*;
use bayes_lens::app::Lens;
use bayes_lens::math::special::ln_add;
use bayes_lens::{loo, update};
use std::f64::consts::FRAC_1_SQRT_2;

const X: &str = "column.x=6.1,0.3,0.5,4.5,8.7,9.1,3.7,8.9,9.3,4.1,7.5,3.7,1.5,5.8,0.9,6.6";
const Y: &str = "column.y=43,29,31.5,41.9,48.8,57.2,40.9,57.6,49.5,42,41.8,36.8,37.6,47.3,31,50.1";
const OTHERS: &str = "column.g=a,b,a,b,a,b,a,b,a,b,a,b,a,b,a,b&column.z=3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3&column.w=1,2,NA,4,5,1,2,3,4,5,1,2,3,4,5,1";

fn regression(predictors: &str) -> String {
    format!("model=linear-regression&response=y&predictors={predictors}&{X}&{Y}&{OTHERS}")
}

fn keeping(predictors: &str) -> Lens {
    let mut lens = lens(&format!("{}&view=compare&compare=models", regression(predictors)));
    enter(&mut lens, "keep", "");
    lens
}

pub fn sentence(lens: &Lens) -> String {
    page(lens)["sentence"].as_str().unwrap().to_owned()
}

pub fn result(lens: &Lens, series: &str, what: &str) -> f64 {
    let results = &lens.figure().results;
    let found = results.iter().find(|(of, which, _)| of == series && which == what);
    found.unwrap_or_else(|| panic!("no {what} of {series} in {results:?}: {}", sentence(lens))).2
}

#[test]
fn a_difference_and_its_error_are_those_of_the_rows() {
    let mut shown = keeping("z");
    enter(&mut shown, "predictors.1", "yes");
    let [small, large] = ["z", "z,x"].map(|predictors| loo(&regression(predictors)).unwrap());
    let gaps: Vec<f64> = small.pointwise.iter().zip(&large.pointwise).map(|(a, b)| a - b).collect();
    let total: f64 = gaps.iter().sum();
    let error = (16.0 * gaps.iter().map(|gap| (gap - total / 16.0).powi(2)).sum::<f64>() / 15.0).sqrt();
    for lens in [lens(&shown.written(bayes_lens::scenario::Scenario::link)), shown] {
        assert_close(result(&lens, "z", "difference in elpd"), total, 1e-9, "difference");
        assert_close(result(&lens, "z", "se of the difference"), error, 1e-9, "its error");
        assert_close(result(&lens, "z + x", "elpd by WAIC"), large.elpd_waic, 1e-9, "WAIC");
        assert!(sentence(&lens).starts_with("“z + x” predicts unseen rows best."), "{}", sentence(&lens));
    }
}

#[test]
fn a_difference_within_its_error_is_called_none() {
    let mut lens = keeping("x");
    enter(&mut lens, "predictors.4", "yes");
    let gap = ["x", "x + z"].map(|name| result(&lens, name, "difference in elpd")).iter().sum::<f64>();
    assert!(gap < 0.0 && gap > -3.0, "{gap}");
    assert!(sentence(&lens).contains("no difference"), "{}", sentence(&lens));
}

#[test]
fn other_rows_and_other_scales_are_never_compared() {
    for (id, input, why) in [
        ("predictors.5", "yes", "fitted to 16 values, and the model on show to 15"),
        ("transform.y", "log", "another scale"),
        ("transform.y", "standard", "another scale"),
        ("response", "z", "another outcome"),
    ] {
        let mut lens = keeping("x");
        enter(&mut lens, id, input);
        assert!(sentence(&lens).contains("is left out") && sentence(&lens).contains(why), "{}", sentence(&lens));
        assert_eq!(lens.figure().results.iter().filter(|(_, what, _)| what == "elpd").count(), 1);
    }
    let view = "view=compare&compare=models";
    let data = "response=y&column.a=NA,2,3,4,5,6&column.b=1,NA,3,4,5,6&column.y=2,2,1,5,4,7";
    for (models, why) in [
        (
            "model=poisson-regression&predictors=a&kept1=model=poisson-regression%26response=y%26predictors=b",
            "other rows",
        ),
        (
            "model=poisson-regression&predictors=a&kept1=model=linear-regression%26response=y%26predictors=a",
            "densities",
        ),
    ] {
        let said = sentence(&lens(&format!("{models}&{data}&{view}")));
        assert!(said.contains(why), "{said}");
    }
}

#[test]
fn a_kept_model_comes_back_whole_and_loses_the_other_nothing() {
    let mut lens = lens(&format!("{}&assume=beta_x ~ normal(1, 3)&view=compare&compare=models", regression("x")));
    enter(&mut lens, "keep", "");
    enter(&mut lens, "rewrite", "");
    let code = shown(&lens, "code").replace("normal(mu, sigma)", "student_t(3, mu, sigma)");
    enter(&mut lens, "code", &code);
    let scores = |lens: &Lens| {
        let all = lens.figure().results.iter().filter(|(_, what, _)| what == "elpd");
        all.map(|(_, _, value)| *value).collect::<Vec<_>>()
    };
    let before = scores(&lens);
    assert_eq!(before.len(), 2, "{}", sentence(&lens));
    enter(&mut lens, "kept1", "show");
    assert_eq!(lens.scenario().unwrap().definition.name, "linear-regression");
    assert_eq!(shown(&lens, "prior.beta_x.mean"), "1");
    assert_eq!(scores(&lens), [before[1], before[0]]);
    enter(&mut lens, "kept1", "show");
    assert_eq!(shown(&lens, "code"), code);
    assert_eq!(scores(&lens), before);
}

#[test]
fn a_link_holds_the_columns_of_the_kept_models_and_no_others() {
    let mut lens = lens("model=linear-regression&view=compare&compare=models");
    load(&mut lens, "a,b,secret,y\n1,5,7,2\n2,3,8,4\n3,4,6,5\n4,1,9,9\n5,2,3,9\n6,7,1,13\n");
    enter(&mut lens, "response", "y");
    enter(&mut lens, "predictors.1", "yes");
    enter(&mut lens, "keep", "");
    enter(&mut lens, "predictors.2", "yes");
    enter(&mut lens, "predictors.1", "no");
    let link = text(&lens);
    assert!(link.contains("column.a=") && link.contains("column.b=") && !link.contains("secret"), "{link}");
}

#[test]
fn models_of_one_list_are_weighed_by_the_evidence_of_its_values() {
    // One sequence with 3 heads in 4 has the probability B(4, 2) = 1/20 under a flat prior, and 3 · 2 · 4 · 2 / (4 · 5 · 6 · 7) under Beta(2, 2).
    let lens = lens("prior=beta(2,2)&data=1,1,0,1&view=compare&compare=models&judge=evidence&kept1=prior=beta(1,1)");
    assert_close(result(&lens, "Beta(1, 1)", "log evidence").exp(), 1.0 / 20.0, 1e-9, "flat");
    assert_close(result(&lens, "Beta(2, 2)", "log evidence").exp(), 48.0 / 840.0, 1e-9, "humped");
}

#[test]
fn no_bayes_factor_rests_on_a_prior_that_nobody_chose() {
    let mut lens = keeping("x");
    enter(&mut lens, "predictors.4", "yes");
    enter(&mut lens, "judge", "evidence");
    assert!(lens.figure().results.is_empty() && sentence(&lens).contains("only set from the data"));
    enter(&mut lens, "adopt", "");
    for (name, predictors) in [("x", "x"), ("x + z", "x,z")] {
        let own = update(&regression(predictors)).unwrap().log_evidence.unwrap();
        let found =
            lens.figure().results.iter().any(|(_, what, value)| what == "log evidence" && (value - own).abs() < 1e-6);
        assert!(found, "{name}: {own} in {:?}", lens.figure().results);
    }
}

/// Equation 1 of Rouder, Speckman, Sun, Morey and Iverson (2009), with a scale r, by the trapezoid rule in ln g.
fn ln_rouder(t: f64, size: f64, df: f64, r: f64) -> f64 {
    let ln_term = |ln_g: f64| {
        let spread = 1.0 + size * r * r * ln_g.exp();
        let ln_prior = -0.5 * (std::f64::consts::TAU.ln() + ln_g + (-ln_g).exp());
        -0.5 * spread.ln() - (df + 1.0) / 2.0 * (t * t / (spread * df)).ln_1p() + ln_prior
    };
    let ln_area = (-200..1000).map(|step| ln_term(f64::from(step) * 0.04)).fold(f64::NEG_INFINITY, ln_add);
    ln_area + 0.04_f64.ln() + (df + 1.0) / 2.0 * (t * t / df).ln_1p()
}

fn t_test(scenario: &str) -> Lens {
    let mut lens = lens(&format!("{scenario}&view=decide&decide=point"));
    enter(&mut lens, "t-test", "");
    lens
}

fn ln_factor(lens: &Lens) -> f64 {
    let found = result(lens, "effect ≠ 0 against effect = 0", "log Bayes factor");
    assert_eq!(update(&text(lens)).unwrap().log_bayes_factor, Some(found));
    found
}

#[test]
fn the_default_t_test_is_rouders() {
    // Student's sleep data, for which R's t.test gives 4.0621 as pairs and 1.8608 as two samples, and BayesFactor 17.26.
    let sleep = "column.a=0.7,-1.6,-0.2,-1.2,-0.1,3.4,3.7,0.8,0,2&column.b=1.9,0.8,1.1,0.1,-0.1,4.4,5.5,1.6,4.6,3.4";
    assert_close(ln_rouder(4.0621, 10.0, 9.0, FRAC_1_SQRT_2).exp(), 17.26, 1e-3, "the formula");
    let summaries = "column.group=a,b&column.mean=10,12.5&column.sd=4,4&column.n=40,60";
    for (scenario, t, size, df) in [
        (format!("model=paired&{sleep}"), 4.0621, 10.0, 9.0),
        (format!("model=two-means&layout=wide&{sleep}"), 1.8608, 5.0, 18.0),
        (format!("model=two-means&{summaries}"), 2.5 / 4.0 * 24_f64.sqrt(), 24.0, 98.0),
        ("model=normal-unknown&n=25&mean=10300&sd=1500&null=10000".into(), 1.0, 25.0, 24.0),
        ("model=normal-unknown&n=400&mean=0.0006&sd=0.001&null=0".into(), 12.0, 400.0, 399.0),
    ] {
        let miss = ln_factor(&t_test(&scenario)) - ln_rouder(t, size, df, FRAC_1_SQRT_2);
        assert!(miss.abs() < 2e-3, "{scenario}: {miss}");
    }
}

#[test]
fn the_factor_follows_the_width_of_the_prior() {
    let mut lens = t_test("model=normal-unknown&n=25&mean=10.9&sd=1.5&null=10");
    enter(&mut lens, "widths", "yes");
    for (scale, name) in
        [(FRAC_1_SQRT_2 / 8.0, "0.08839"), (FRAC_1_SQRT_2 * 2.0, "1.414"), (FRAC_1_SQRT_2 * 8.0, "5.657")]
    {
        let miss =
            result(&lens, &format!("Prior scale {name}"), "log Bayes factor") - ln_rouder(3.0, 25.0, 24.0, scale);
        assert!(miss.abs() < 2e-3, "{scale}: {miss}");
    }
}

#[test]
fn the_page_bridges_where_there_is_no_integral() {
    let priors = "a ~ normal(0, 5); b ~ normal(0, 2); c ~ normal(0, 1); d ~ normal(0, 1); s ~ lognormal(0, 0.5)";
    let data = "column.x=-2,-1.5,-1,-0.5,0,0.5,1,1.5,2,2.5&column.y=0.1,-0.9,0.4,0.2,1.5,0.7,2.2,1.6,3.1,2.4";
    let [drawn, integrated] = ["student_t(1000000, ", "normal("].map(|errors| {
        let code = format!("y ~ {errors}a + b*x + c*x^2 + d*sin(3*x), s); {priors}");
        lens(&format!("model=custom&code={code}&{data}&parameter=c&null=0&view=decide&decide=point&widths=yes"))
    });
    let error = result(&drawn, "Bridge sampling", "error of the log Bayes factor");
    for series in ["c ≠ 0 against c = 0", "Prior sd 0.25", "Prior sd 8"] {
        let miss = result(&drawn, series, "log Bayes factor") - result(&integrated, series, "log Bayes factor");
        assert!(error < 0.05 && miss.abs() < 5.0 * error, "{series}: {miss} ± {error}");
    }
}
