//! Interactions and squares in a regression.

use crate::common::{assert_close, enter, lens, text};
use bayes_lens::{predictive, summary};

/// In group a, y = 1 + 2x. In group b, y = 4 − x. The residuals are ±0.1, in a pattern that no line picks up.
const LINES: &str = "model=linear-regression&response=y&column.x=0,1,2,3,0,1,2,3&column.g=a,a,a,a,b,b,b,b\
    &column.y=1.1,2.9,4.9,7.1,4.1,2.9,1.9,1.1";

fn median(scenario: &str, parameter: &str) -> f64 {
    summary(&format!("{scenario}&parameter={parameter}")).unwrap().median
}

#[test]
fn an_interaction_gives_each_group_its_own_line() {
    // The page's own priors leave the estimates of least squares within a tenth of their sd, which is 0.1 or more.
    let scenario = format!("{LINES}&predictors=x,g,x:g");
    for (parameter, expected) in [("beta_x", 2.0), ("beta_g_b", 3.0), ("beta_x_by_g_b", -3.0), ("intercept", 1.0)] {
        assert!(
            (median(&scenario, parameter) - expected).abs() < 0.02,
            "{parameter}: {}",
            median(&scenario, parameter)
        );
    }
    assert!((predictive(&format!("{scenario}&at=5,b")).unwrap().mean.unwrap() + 1.0).abs() < 0.05);
    let sentence = lens(&format!("{scenario}&parameter=beta_x")).figure().sentence.clone();
    assert!(sentence.ends_with("y rises with x where g is a."), "{sentence}");
}

#[test]
fn a_square_is_found_far_from_zero() {
    // y = (year − 2002)², and the residuals 0.1 × (−1, 2, 0, −2, 1) are orthogonal to any parabola.
    let data =
        "column.year=2000,2001,2002,2003,2004,2000,2001,2002,2003,2004&column.y=3.9,1.2,0,0.8,4.1,4.1,0.8,0,1.2,3.9";
    let scenario = format!("model=linear-regression&response=y&predictors=year,year:year&{data}");
    assert_close(median(&scenario, "beta_year_by_year"), 1.0, 0.01, "the curvature");
}

#[test]
fn a_product_is_ticked_goes_with_its_column_and_becomes_text() {
    let mut lens = lens(&format!("{LINES}&predictors=x,g"));
    enter(&mut lens, "product.x:g", "yes");
    let ticked = text(&lens);
    assert!(ticked.contains("predictors=x,g,x:g&"), "{ticked}");
    enter(&mut lens, "predictors.2", "no");
    assert!(text(&lens).contains("predictors=x&") && lens.figure().failure.is_none(), "{}", text(&lens));
    lens.undo();
    enter(&mut lens, "rewrite", "");
    let [before, after] = [ticked, text(&lens)].map(|scenario| predictive(&scenario).unwrap().mean.unwrap());
    assert_close(after, before, 1e-4, "the prediction");
}

#[test]
fn a_product_that_cannot_be_had_is_refused_by_name() {
    for (predictors, words) in
        [("x,x:g", "needs “g”"), ("x,g,g:g", "no square"), ("x,g,x:g,g:x", "twice"), ("x,x:z", "not a column")]
    {
        let message = summary(&format!("{LINES}&predictors={predictors}")).unwrap_err().message;
        assert!(message.contains(words), "{predictors}: {message}");
    }
}
