//! Laws that hold for every entry of the menu: its text is the same model, and its exports hold its numbers.

use super::series::{rows, values};
use crate::common::infer;
use bayes_lens::analysis::{Analysis, Cache, Pace};
use bayes_lens::dist::{Dist, Tail};
use bayes_lens::export::Exports;
use bayes_lens::figure::Figure;
use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Action, Scenario, reduce};

const LEVELS: [f64; 5] = [0.025, 0.25, 0.5, 0.75, 0.975];

/// Each entry of the menu as it opens, and the other forms that its data and priors can take.
fn scenarios() -> Vec<String> {
    let others = [
        "data=1,0,1,1&prior=normal(0.3,0.2)",
        "model=normal&data=1,4,2&prior=cauchy(0,1)",
        "model=poisson&data=6,2,2&prior=flat",
        "model=exponential&data=0.5,3",
        "model=normal-unknown&data=1,3,4",
        "model=normal-unknown&prior=normal_inv_chi2(0,1,3,2)",
        "model=normal-unknown&n=1&mean=2&sd=0&prior=normal_inv_chi2(0,1,3,2)",
        "model=two-binomials&successes=0,3&trials=9,9",
        "model=multinomial&counts=41,12",
    ];
    MODELS.iter().map(|model| format!("model={}", model.name)).chain(others.map(String::from)).collect()
}

/// Every summary follows from the distribution function and the moments, so those are compared.
fn differences(own: &dyn Dist, written: &dyn Dist) -> Vec<String> {
    // Four standard errors of a probability of a half, where either comes from draws.
    let draws = [own, written].into_iter().filter_map(|dist| dist.effective_draws());
    let tolerance = draws.map(|count| 4.0 / count).sum::<f64>().sqrt().max(1e-4);
    let mut found = Vec::new();
    for level in LEVELS {
        let below = own.tail(Tail::Lower, written.quantile(Tail::Lower, level));
        if (below - level).abs() > tolerance {
            found.push(format!("the quantile for {level} has {below} below it"));
        }
    }
    // A moment that rests on a far tail is known less well than a quantile.
    let scale = own.sd().unwrap_or(own.equal_tailed(0.95).width());
    for (name, first, second) in [("mean", own.mean(), written.mean()), ("sd", own.sd(), written.sd())] {
        let agree = match (first, second) {
            (Some(first), Some(second)) => (first - second).abs() <= 5.0 * tolerance * scale,
            _ => first == second,
        };
        if !agree {
            found.push(format!("the {name} is {first:?}, and as text {second:?}"));
        }
    }
    found
}

#[test]
fn a_model_and_its_text_agree_in_every_summary_and_in_which_moments_exist() {
    let mut faults = Vec::new();
    let mut without_text = Vec::new();
    for link in scenarios() {
        let scenario = Scenario::parse(&link).unwrap();
        let Ok(rewritten) = reduce(&scenario, Action::Rewrite, || 1) else {
            without_text.push(link);
            continue;
        };
        let own = infer(&link);
        let written = infer(&rewritten.text());
        let statements = scenario.definition.statements(&scenario, &*own.model, &scenario.in_slots).unwrap();
        assert_eq!(statements.names.len(), own.question.quantities.len());
        for (quantity, name) in statements.names.iter().enumerate() {
            let place = written.model.find(name).unwrap_or_else(|| panic!("{link}: the text has no {name}"));
            let first = own.joint.marginal(quantity).unwrap().dist;
            let second = written.joint.marginal(place).unwrap().dist;
            faults.extend(differences(&*first, &*second).iter().map(|fault| format!("{link}, {name}: {fault}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    // A text of one's own is text already, and the language has no unknowns whose values are names.
    assert_eq!(without_text, ["model=hypotheses", "model=custom"]);
}

/// The header, and then the values under it.
fn columns(csv: &str) -> Vec<(String, Vec<f64>)> {
    let mut reader = csv.lines();
    let headers = reader.next().unwrap().trim_matches('"').split("\",\"");
    let mut columns: Vec<(String, Vec<f64>)> = headers.map(|header| (header.to_owned(), Vec::new())).collect();
    for line in reader {
        assert_eq!(line.split(',').count(), columns.len());
        for ((_, values), cell) in columns.iter_mut().zip(line.split(',')) {
            values.push(cell.parse().unwrap());
        }
    }
    columns
}

/// The scripts' own numbers need R, Python and Stan, and are held to the same by `./dev recipes`.
#[test]
fn every_export_holds_the_figures_numbers() {
    for link in scenarios() {
        let analysis = Analysis::of(&Scenario::parse(&link).unwrap(), Pace::AtRest, &Cache::default()).unwrap();
        let inference = analysis.inference.as_ref().unwrap();
        let exports = Exports::of(&analysis, &Figure::default());
        let has_masses = !inference.posterior.dist.atoms().is_empty();

        let table = rows(&exports.csv);
        assert_eq!(values(&table, "Interval", "level"), [0.95], "{link}");
        if !has_masses {
            let posterior = &inference.posterior.dist;
            assert_eq!(values(&table, "Posterior", "median"), [posterior.median()], "{link}");
            assert_eq!(values(&table, "Posterior", "mean").first().copied(), posterior.mean(), "{link}");
            assert_eq!(values(&table, "Posterior", "sd").first().copied(), posterior.sd(), "{link}");
            assert_eq!(values(&table, "Posterior", "equal-tailed low"), [posterior.equal_tailed(0.95).low], "{link}");
        }

        let draws = columns(&exports.draws);
        assert_eq!(draws.len(), inference.question.quantities.len(), "{link}");
        for (quantity, (header, values)) in draws.iter().enumerate() {
            assert_eq!(*header, inference.question.quantities[quantity].key, "{link}");
            assert_eq!(values.len(), 4000, "{link}");
            let dist = inference.joint.marginal(quantity).unwrap().dist;
            for level in LEVELS {
                let end = dist.quantile(Tail::Lower, level);
                let share = |is_counted: &dyn Fn(f64) -> bool| {
                    values.iter().filter(|&&value| is_counted(value)).count() as f64 / values.len() as f64
                };
                // Four standard errors of a half, in 4000 independent draws.
                assert!(share(&|value| value < end) < level + 0.032, "{link}: {header} at {level}");
                assert!(share(&|value| value <= end) > level - 0.032, "{link}: {header} at {level}");
            }
        }

        for language in ["R", "Python"] {
            assert!(exports.script(language).unwrap().contains("print("), "{link}: {language}");
        }
        let program = exports.script("Stan").unwrap();
        let expected = if has_masses { "// Stan has no unknowns that" } else { "model {" };
        assert!(program.contains(expected), "{link}: {program}");
    }
}
