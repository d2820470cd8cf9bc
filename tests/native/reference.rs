//! The three functions against answers from textbooks, SciPy and mpmath.

use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Scenario, all_keys};
use bayes_lens::{Interval, predictive, summary, update};
use serde_json::{Value, json};

fn ends(interval: Interval) -> Value {
    json!([interval.low, interval.high])
}

pub fn answer(call: &str, scenario: &str) -> bayes_lens::Result<Value> {
    Ok(match call {
        "update" => {
            let it = update(scenario)?;
            json!({"method": it.method.name(), "posterior": it.posterior, "logEvidence": it.log_evidence,
                   "logBayesFactor": it.log_bayes_factor})
        }
        "loo" => json!(bayes_lens::loo(scenario)?),
        "summary" => {
            let it = summary(scenario)?;
            let pieces: Vec<Value> = it.highest_density.into_iter().map(ends).collect();
            json!({"mean": it.mean, "sd": it.sd, "median": it.median, "modes": it.modes,
                   "equalTailed": ends(it.equal_tailed), "highestDensity": pieces, "probability": it.probability})
        }
        _ => {
            let it = predictive(scenario)?;
            json!({"mean": it.mean, "sd": it.sd, "equalTailed": ends(it.equal_tailed), "probability": it.probability})
        }
    })
}

fn agrees(got: &Value, expected: &Value, case: &Value) -> bool {
    match (got, expected) {
        (Value::Number(got), Value::Number(expected)) => {
            let (got, expected) = (got.as_f64().unwrap(), expected.as_f64().unwrap());
            let relative = || case["tolerance"].as_f64().unwrap() * expected.abs();
            // Below the smallest normal double there are no digits to compare.
            (got - expected).abs() <= case["within"].as_f64().unwrap_or_else(relative).max(f64::MIN_POSITIVE)
        }
        (Value::Array(got), Value::Array(expected)) => {
            got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| agrees(a, b, case))
        }
        _ => got == expected,
    }
}

fn check(file: &str) {
    let cases: Vec<Value> = serde_json::from_str(file).unwrap();
    assert!(!cases.is_empty());
    let mut failures = Vec::new();
    for case in &cases {
        let scenario = case["scenario"].as_str().unwrap();
        match answer(case["call"].as_str().unwrap(), scenario) {
            Err(error) => failures.push(format!("{scenario}: {error}")),
            Ok(got) => {
                for (field, expected) in case["expected"].as_object().unwrap() {
                    if !agrees(&got[field], expected, case) {
                        failures.push(format!("{scenario}: {field} is {}, not {expected}", got[field]));
                    }
                }
            }
        }
    }
    assert!(failures.is_empty(), "{} wrong in {} cases:\n{}", failures.len(), cases.len(), failures.join("\n"));
}

#[test]
fn cross_validation_and_the_evidence_of_several_unknowns() {
    check(include_str!("../reference/checking.json"));
}

#[test]
fn textbook_examples_and_extremes() {
    check(include_str!("../reference/textbook.json"));
}

/// Links as released, with numbers from SciPy, a closed form or symmetry. Lines may be added, but never changed.
#[test]
fn frozen_links_open_whole_and_use_every_key() {
    let file = include_str!("../reference/links.json");
    check(file);
    for case in serde_json::from_str::<Vec<Value>>(file).unwrap() {
        let link = case["scenario"].as_str().unwrap();
        let mut lens = crate::common::lens(link);
        // It is written back with every key that it had, and perhaps with the defaults that it showed.
        let written = lens.written(Scenario::link);
        // Only what had no effect in its version, and is now refused, may go: `factors` for no column, and the like.
        let unversioned = link.replace("&v=1", "").replace("&v=2", "");
        let refused = Scenario::parse(&unversioned).map(|today| today.unhonoured()).unwrap_or_default();
        let is_idle = |pair: &str| refused.iter().any(|request| pair.split('=').next() == Some(request.key.name));
        for pair in link.split('&').filter(|pair| !pair.starts_with("v=") && *pair != "end" && !is_idle(pair)) {
            assert!(written.split('&').any(|other| other == pair), "{link} lost {pair}");
        }
        crate::walk::assert_sound(&mut lens);
    }
    for key in MODELS.into_iter().flat_map(all_keys) {
        assert!(
            ['=', '.'].iter().any(|end| file.contains(&format!("&{}{end}", key.name))),
            "no frozen link has {}",
            key.name
        );
    }
}

/// A link that leaves a key out relies on its default, so these are frozen too. A later line for a key is its default
/// from a later version on.
#[test]
fn defaults_never_change() {
    let (frozen, mut missing) = (include_str!("../reference/defaults.txt"), Vec::new());
    for definition in MODELS {
        for key in all_keys(definition).into_iter().filter(|key| !key.default.is_empty()) {
            let pair = format!("{}={}", key.name, key.default.replace('\n', "\\n"));
            let has = |model: &str| frozen.lines().any(|line| line == format!("{model} {pair}"));
            missing.extend((!has(definition.name) && !has("*")).then(|| format!("{} {pair}", definition.name)));
        }
    }
    assert!(missing.is_empty(), "{}", missing.join("\n"));
}

#[test]
fn two_unknowns_from_scipy() {
    check(include_str!("../reference/bivariate.json"));
}

#[test]
fn grid_from_mpmath() {
    check(include_str!("../reference/grid.json"));
}

#[test]
fn few_groups_few_rows_two_modes_and_a_wall() {
    check(include_str!("../reference/solvers.json"));
}
