//! A quantity that takes separate values is discrete, however it is defined.

use crate::common::{infer, lens};
use bayes_lens::figure::{Role, Shape};
use bayes_lens::summary;

const REPEAT: &str = "model=custom&column.k=7&code=k ~ binomial(10, p); p ~ beta(2, 2); new ~ binomial(10, p)";
const REMATCH: &str = "model=custom&code=f ~ poisson(a); c ~ poisson(b); a ~ gamma(1.4, 1); b ~ gamma(1.4, 1); \
                       f2 ~ poisson(a); c2 ~ poisson(b); d = f2 - c2&parameter=d&column.f=4&column.c=2";

/// P(8 ≤ new ≤ 10) is that of a beta-binomial, and the chance of a tie is a sum over two negative binomials.
#[test]
fn a_range_holds_both_its_ends() {
    for (scenario, expected) in [
        (format!("{REPEAT}; same = new + 0&parameter=same&range=8,10"), 0.313232),
        (format!("{REPEAT}; share = new * 0.1&parameter=share&range=0.8,1"), 0.313232),
        (format!("{REPEAT}; failures = 10 - new&parameter=failures&range=0,2"), 0.313232),
        (format!("{REMATCH}&range=0,0"), 0.16474),
        ("model=custom&code=b ~ normal(0, 1); gain = max(b, 0)&parameter=gain&range=0,0".into(), 0.5),
    ] {
        let probability = summary(&scenario).unwrap().probability.unwrap();
        assert!((probability - expected).abs() < 0.02, "{scenario}: {probability}");
    }
}

#[test]
fn the_statements_say_what_is_discrete() {
    for (formula, is_whole, is_discrete) in [
        ("new", true, true),
        ("abs(new - k) * max(new, 3)^2", true, true),
        ("2^new", true, true),
        ("new / 10", false, true),
        ("log(new + 1)", false, true),
        ("new * p", false, false),
        // Every draw of this is whole, as a double.
        ("1e14 * (p + 100)", false, false),
    ] {
        let dist = infer(&format!("{REPEAT}; q = {formula}&parameter=q")).posterior.dist;
        assert_eq!((dist.is_counts(), dist.is_discrete()), (is_whole, is_discrete), "{formula}");
    }
}

#[test]
fn a_whole_number_is_drawn_as_bars_and_read_as_probabilities() {
    let lens = lens(REMATCH);
    let panel = &lens.figure().panels[0];
    assert!(panel.y.is_probability);
    for role in [Role::Prior, Role::Posterior] {
        let shapes = || panel.marks.iter().filter(|mark| mark.role == role).map(|mark| &mark.shape);
        assert!(shapes().any(|shape| matches!(shape, Shape::Bars(..))));
        assert!(!shapes().any(|shape| matches!(shape, Shape::Line(_) | Shape::Fill(_))));
        let reading = panel.readings.iter().find(|reading| reading.role == role).unwrap();
        assert!(reading.is_discrete && reading.points.iter().all(|(x, _)| x.fract() == 0.0));
        assert!((reading.points.iter().map(|(_, mass)| mass).sum::<f64>() - 1.0).abs() < 1e-9);
    }
    let summary = summary(REMATCH).unwrap();
    let ends = [summary.equal_tailed, summary.highest_density[0]].into_iter().flat_map(|range| [range.low, range.high]);
    assert!(ends.chain(summary.modes).chain([summary.median]).all(|value| value.fract() == 0.0));
}

#[test]
fn the_bars_stay_in_sight_when_the_data_are_far_from_the_prior() {
    let scenario = "model=custom&code=k ~ poisson(r); r ~ gamma(1, 1); new ~ poisson(r)&column.k=200&parameter=new";
    let interval = summary(scenario).unwrap().equal_tailed;
    let window = lens(scenario).figure().panels[0].x.range;
    assert!(window.contains(interval.low) && window.contains(interval.high), "{window:?}");
}

#[test]
fn every_view_of_a_whole_number_has_something_to_say() {
    for view in [
        "view=predict",
        "view=learn",
        "view=compare",
        "view=decide",
        "view=compute",
        "picture=marginals",
        "picture=pairs",
    ] {
        let lens = lens(&format!("{REMATCH}&{view}"));
        let sentence = &lens.figure().sentence;
        assert!(!sentence.is_empty() && !sentence.contains("NaN"), "{view}: {sentence}");
    }
}
