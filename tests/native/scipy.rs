//! Random scenarios of every kind that `./dev compare` runs, with answers from SciPy and mpmath.
//! `tests/reference/slice.py` writes them.

use crate::common::assert_close;
use crate::reference::answer;
use serde_json::Value;

fn agrees(got: &Value, right: &Value) -> bool {
    match (got, right) {
        (Value::Array(got), Value::Array(right)) => {
            got.len() == right.len() && got.iter().zip(right).all(|(got, right)| agrees(got, right))
        }
        (Value::Number(got), Value::Object(right)) => {
            (got.as_f64().unwrap() - right["is"].as_f64().unwrap()).abs() <= right["within"].as_f64().unwrap()
        }
        _ => got.is_null() && right.is_null(),
    }
}

#[test]
fn random_scenarios_are_as_accurate_as_promised() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/slice.json")).unwrap();
    assert!(cases.len() >= 150);
    let mut failures = Vec::new();
    for case in &cases {
        let scenario = case["scenario"].as_str().unwrap();
        for (call, fields) in case.as_object().unwrap().iter().filter(|(key, _)| *key != "scenario") {
            let got = answer(call, scenario).unwrap_or_else(|error| panic!("{scenario}: {error}"));
            for (field, right) in fields.as_object().unwrap() {
                if !agrees(&got[field], right) {
                    failures.push(format!("{scenario}: {call}.{field} is {}, not {right}", got[field]));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} wrong in {} scenarios:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

/// The ends are from mpmath's `quad` and `findroot`.
#[test]
fn a_densest_set_far_into_the_tails_keeps_its_digits() {
    let prior = "formula(1/(1+((x-2.342)/2.808)^2)+4.167*exp(-2*abs(x-8.945)/(pi*0.2308)))";
    let found = bayes_lens::summary(&format!("model=poisson&prior={prior}&count=1&exposure=2&level=0.9999")).unwrap();
    assert_close(found.highest_density[0].low, 6.990_971_478_885e-5, 1e-6, "low");
    assert_close(found.highest_density[0].high, 5.492_824_749_729, 1e-6, "high");
}

/// The factor is from `unknowns.py`.
#[test]
fn a_group_has_a_bayes_factor_under_a_narrow_prior_on_tau() {
    let data = "data=12.009,12.0547,12.0193&se=0.0055,0.0049,0.02";
    let text = format!("model=hierarchical&prior=normal(0,17)&prior2=gamma(1,160)&{data}&parameter=theta1&null=11.994");
    assert_close(bayes_lens::update(&text).unwrap().log_bayes_factor.unwrap(), -3.390_517_6, 1e-4, "factor");
}

#[test]
fn separated_dollars_predict_no_successes_at_zero() {
    let data = "x=20000,35000,105000,110000&successes=0,0,9,39&trials=7,35,9,39&centre=yes";
    let text = format!("model=logistic&prior=normal(0,3.8)&prior2=student_t(5,0,10)&{data}&at=0");
    assert!(bayes_lens::predictive(&text).unwrap().mean.unwrap() < 1e-6);
}

/// By mpmath at 50 digits.
#[test]
fn a_bayes_factor_keeps_its_digits_far_from_a_narrow_prior() {
    let scenario = "model=normal&prior=normal(944300000,5.036e-08)&sigma=2.055&n=6&mean=-19400&null=944299999.999997";
    assert_close(bayes_lens::update(scenario).unwrap().log_bayes_factor.unwrap(), -1715.8711, 1e-6, "ln factor");
}

/// Far out, three groups under a flat μ and a half-Cauchy τ leave τ a density ∝ τ⁻⁴, and so a tail ∝ τ⁻³.
#[test]
fn far_quantiles_of_two_unknowns_follow_their_tails() {
    let scenario =
        "model=hierarchical&prior=flat&prior2=cauchy(0,800)&data=1200,1850,1430&se=150,200,120&parameter=tau";
    let high = |level: &str| bayes_lens::summary(&format!("{scenario}&level={level}")).unwrap().equal_tailed.high;
    assert_close(high("0.999999999") / high("0.999999"), 10.0, 1e-3, "ratio");
}
