//! Priors that are hard to integrate or to summarise.

use crate::common::{assert_close, between};
use bayes_lens::dist::{Beta, Contrast, Dist, DistRef, Draws, Mixture};
use bayes_lens::math::random::Random;
use bayes_lens::prior::Prior;
use bayes_lens::{Interval, predictive, summary, update};
use serde_json::{Value, json};
use std::f64::consts::PI;
use std::rc::Rc;

/// A statistic of draws, and its Monte Carlo error.
type Measure = fn(&dyn Dist) -> (f64, Option<f64>);

fn answer(call: &str, scenario: &str) -> bayes_lens::Result<Value> {
    if call == "update" {
        return update(scenario)
            .map(|it| json!({"logEvidence": it.log_evidence, "logBayesFactor": it.log_bayes_factor}));
    }
    let (it, ends) = (summary(scenario)?, |interval: &Interval| [interval.low, interval.high]);
    Ok(json!({"mean": it.mean, "sd": it.sd, "median": it.median, "modes": it.modes, "probability": it.probability,
              "equalTailed": ends(&it.equal_tailed), "highestDensity": it.highest_density.iter().map(ends).collect::<Vec<_>>()}))
}

fn agrees(got: &Value, expected: &Value, case: &Value) -> bool {
    match (got, expected, got.as_f64().zip(expected.as_f64())) {
        (_, _, Some((got, expected))) => {
            let relative = || case["tolerance"].as_f64().unwrap() * expected.abs();
            (got - expected).abs() <= case["within"].as_f64().unwrap_or_else(relative)
        }
        (Value::Array(got), Value::Array(expected), _) => {
            got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| agrees(a, b, case))
        }
        _ => got == expected,
    }
}

#[test]
fn hard_cases_have_their_known_answers() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/hard.json")).unwrap();
    let mut failures = Vec::new();
    for case in &cases {
        let scenario = case["scenario"].as_str().unwrap();
        let got = answer(case["call"].as_str().unwrap(), scenario);
        for (field, expected) in case["expected"].as_object().unwrap() {
            match &got {
                Ok(got) if agrees(&got[field], expected, case) => {}
                Ok(got) => failures.push(format!("{scenario}: {field} is {}, not {expected}", got[field])),
                Err(error) => failures.push(format!("{scenario}: {error}")),
            }
        }
    }
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

fn dist(text: &str, range: Interval) -> DistRef {
    match Prior::parse(text).unwrap() {
        Prior::Mix(parts) => {
            let parts = parts.iter().map(|(weight, part)| (weight.ln(), dist(&part.text(), range)));
            Rc::new(Mixture::new(parts.collect(), Vec::new()))
        }
        prior => prior.dist(range).unwrap_or_else(|error| panic!("{text}: {error}")).expect(text),
    }
}

/// The text and the distribution of the `index`th kind of prior.
fn any_prior(random: &mut Random, index: usize) -> (String, DistRef) {
    let [a, b, c, d] = [(); 4].map(|()| between(random, 0.4, 12.0));
    let [u, v] = [(); 2].map(|()| between(random, 0.1, 0.9));
    let (unit, positive, real) = (Interval::UNIT, Interval::POSITIVE, Interval::REAL);
    let kinds = [
        (format!("beta({a},{b})"), unit),
        (format!("gamma({a},{b})"), unit),
        (format!("student_t({a},{b},{c})"), positive),
        (format!("mix({u}:beta({a},{b}),{v}:beta({c},{d}))"), unit),
        (format!("mix(1:beta(0.5,{}),1:beta({},0.6),{u}:beta(90,90))", a + 1.0, b + 1.0), unit),
        (format!("mix({u}:uniform(0,{a}),{v}:uniform({b},{}),1:normal(-{c},{d}))", b + c), real),
        (format!("mix({u}:gamma({a},{b}),{v}:lognormal({u},{v}),0.1:exponential({c}))"), positive),
        (format!("mix({u}:cauchy(0,{a}),{v}:normal({},{u}))", 30.0 * b), real),
        (format!("drawn(0:{a},0.05:0,{u}:{b},0.92:{b},0.95:{c},1:{d})"), unit),
        (format!("drawn(0.02:{a},0.05:{a},0.06:0,{u}:0,0.95:{c})"), unit),
        (format!("formula(sin({a}x)^2/x^2)"), unit),
        (format!("formula(sin({}(1-x))^2/(1-x)^2)", 3.0 * a), unit),
        (format!("formula({u}+cos({}x)^2)", 3.0 * a), unit),
        (format!("formula(x^-{u}+{b}exp(-200(x-{v})^2))"), unit),
        (format!("formula(abs(x-{u})^-0.4+{a}x^3)"), unit),
        (format!("formula(-log(x)*(1+{a}x^2))"), unit),
        (format!("formula(min({u},abs(sin({a}x))))"), unit),
        (format!("formula(x/(exp({a}x)-1)+{u}exp(-(x-{b})^2))"), positive),
        (format!("formula(exp(-abs(x))+{u}exp(-(abs(x)-{})^2))", 5.0 * a), real),
        (format!("formula((sin({u}x)/x)^2)"), real),
    ];
    let contrasts = [Contrast::Difference, Contrast::Ratio, Contrast::OddsRatio];
    let index = index % (kinds.len() + contrasts.len());
    if let Some((text, range)) = kinds.get(index) {
        return (text.clone(), dist(text, *range));
    }
    let (contrast, [a, b, c, d]) = (contrasts[index - kinds.len()], [a, b, c, d].map(f64::sqrt).map(|it| it - 0.3));
    let text = format!("{contrast:?} of beta({a},{b}) and beta({c},{d})");
    let found = contrast.of([Rc::new(Beta::new(a, b)), Rc::new(Beta::new(c, d))], 1.0).expect(&text);
    (text, Rc::new(found))
}

#[test]
fn a_highest_density_set_holds_its_mass_and_nothing_outside_is_higher() {
    let random = &mut Random::new(11, 0);
    let mut failures = Vec::new();
    for index in 0..230 {
        let (text, dist) = any_prior(random, index);
        let level = [0.5, 0.8, 0.95, 0.99][(4.0 * random.uniform()) as usize];
        let pieces = dist.highest_density(level);
        let mass: f64 = pieces.iter().map(|&piece| dist.probability(piece).value()).sum();
        let (mut lowest_inside, mut highest_outside) = (f64::INFINITY, f64::NEG_INFINITY);
        for x in (0..40).map(|_| dist.draw(random)) {
            if pieces.iter().any(|piece| piece.contains(x)) {
                lowest_inside = lowest_inside.min(dist.ln_density(x));
            } else {
                highest_outside = highest_outside.max(dist.ln_density(x));
            }
        }
        if !((mass - level).abs() < 1e-6 && highest_outside < lowest_inside + 1e-5) {
            failures.push(format!("{text}: {level} holds {mass}, {lowest_inside} < {highest_outside}: {pieces:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_contrast_is_infinite_exactly_where_its_integral_diverges() {
    let density = |contrast: Contrast, priors: [&str; 2], value: f64| {
        contrast.of(priors.map(|text| dist(text, Interval::UNIT)), 1.0).unwrap().ln_density_in_full(value).exp()
    };
    for jeffreys in ["beta(1/2,1/2)", "formula(1/sqrt(x(1-x)))"] {
        assert_eq!(density(Contrast::Difference, [jeffreys; 2], 0.0), f64::INFINITY);
        assert_eq!(density(Contrast::Ratio, [jeffreys; 2], 1.0), f64::INFINITY);
        assert_eq!(density(Contrast::Ratio, [jeffreys; 2], 0.0), f64::INFINITY);
        // ∫ p (1 − p) f² dp = 1 / π².
        assert_close(density(Contrast::OddsRatio, [jeffreys; 2], 1.0), 1.0 / (PI * PI), 1e-6, jeffreys);
    }
    assert_eq!(density(Contrast::Difference, ["beta(0.3,2)", "beta(0.7,5)"], 0.0), f64::INFINITY);
    // For Beta(a, 1) twice, ∫ f² dp = a² / (2a − 1) and ∫ p f² dp = a / 2.
    assert_close(density(Contrast::Difference, ["beta(0.501,1)"; 2], 0.0), 0.501 * 0.501 / 0.002, 1e-6, "slow");
    assert_close(density(Contrast::Difference, ["formula((1-x)^-0.49)"; 2], 0.0), 0.51 * 0.51 / 0.02, 1e-6, "at 1");
    assert_close(density(Contrast::Ratio, ["beta(0.5,1)"; 2], 1.0), 0.25, 1e-6, "ratio");
}

#[test]
fn two_proportions_with_extreme_counts_have_an_answer() {
    let mut refused = Vec::new();
    for shape in [0.01, 0.1, 0.5] {
        for [y1, n1, y2, n2] in [
            [0.0, 20.0, 5.0, 20.0],
            [20.0, 20.0, 1.0, 9.0],
            [0.0, 5.0, 0.0, 30.0],
            [7.0, 7.0, 9.0, 9.0],
            [1e10, 1e10, 3.0, 10.0],
            [3.0, 10.0, 0.0, 1e10],
        ] {
            let chances = [(y1, n1), (y2, n2)].map(|(y, n)| Rc::new(Beta::new(shape + y, shape + (n - y))) as DistRef);
            // Every contrast is above even just when the second chance is the greater.
            let above = [Contrast::Difference, Contrast::Ratio, Contrast::OddsRatio].map(|contrast| {
                let found = contrast.of(chances.clone(), 1.0).ok()?;
                Some(<dyn Dist>::probability(&found, Interval::new(contrast.even(), f64::INFINITY)).value())
            });
            if !above.iter().all(|it| it.zip(above[0]).is_some_and(|(a, b)| (a - b).abs() < 1e-6)) {
                refused.push(format!("{shape}: {y1} of {n1}, {y2} of {n2}: {above:?}"));
            }
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
}

#[test]
fn humps_that_hold_next_to_nothing_are_not_modes() {
    let modes = |text: &str| summary(text).unwrap().modes;
    // The posterior is Beta(901, 101), but for a weight below 10⁻⁵⁰.
    let [mode] = modes("prior=mix(1:beta(1,1),1:beta(2000,8000))&successes=900&trials=1000")[..] else { panic!() };
    assert_close(mode, 0.9, 1e-6, "mixture");
    assert_eq!(modes("prior=mix(1:point(0.5),1e-15:beta(2,9))&of=prior"), [0.5]);
    // Away from 0, the tops of (sin x / x)² are where tan x = x.
    let tops = modes("model=normal&of=prior&prior=formula((sin(x)/x)^2)");
    assert!(tops.len() > 100 && tops.iter().all(|x| (x.sin() - x * x.cos()).abs() <= 1e-5 * x.abs()), "{tops:?}");
}

#[test]
fn a_row_of_spikes_is_counted_in_full_or_refused() {
    // 96 equal spikes, evenly spaced about ½.
    let row = summary("of=prior&prior=formula(1e-3+exp(-1e6*cos(96pi*x)^2))").unwrap();
    assert_close(row.mean.unwrap(), 0.5, 1e-6, "mean");
    assert_eq!(row.modes.len(), 96);
    assert!(summary("of=prior&prior=formula(1e-3+exp(-1e6*cos(9600pi*x)^2))").is_err());
}

#[test]
fn a_long_prediction_under_a_prior_of_many_points_is_right() {
    // Under a flat prior, each of n + 1 counts is as likely as any other.
    let points: Vec<String> = (0..=1000).map(|k| format!("{}:1", f64::from(k) / 1000.0)).collect();
    for (low, high) in [(0, 0), (500, 500), (40_000, 69_999), (99_990, 100_000)] {
        let text = format!("prior=drawn({})&of=prior&future=100000&outcome={low},{high}", points.join(","));
        let found = predictive(&text).unwrap();
        assert_close(found.probability.unwrap(), f64::from(high - low + 1) / 100_001.0, 1e-6, "probability");
        assert_eq!(found.equal_tailed, Interval::new(2500.0, 97_500.0));
    }
}

#[test]
fn the_monte_carlo_errors_of_an_sd_and_of_quantiles_match_their_scatter() {
    let random = &mut Random::new(13, 0);
    for correlation in [0.0_f64, 0.8] {
        // A normal autoregression, cubed in part for heavy tails, where the mean's error is far from the others'.
        let mut run = || {
            let mut z = random.normal();
            let next = |_| {
                z = correlation * z + (1.0 - correlation * correlation).sqrt() * random.normal();
                z + 0.1 * z.powi(3)
            };
            Draws::new((0..4000).map(next).collect(), Interval::REAL, false, 2, 4000.0)
        };
        let runs: Vec<Draws> = (0..300).map(|_| run()).collect();
        let check = |what: &str, measure: Measure| {
            let (values, errors): (Vec<f64>, Vec<f64>) =
                runs.iter().map(|run| measure(run)).map(|it| (it.0, it.1.unwrap())).unzip();
            let scatter = (bayes_lens::math::sum_of_squares(&values) / 299.0).sqrt();
            // The scatter of 300 runs is itself known to 4%.
            assert_close(bayes_lens::math::mean(&errors), scatter, 0.15, what);
        };
        check("sd", |run| (run.sd().unwrap(), run.sd_error()));
        check("median", |run| (run.median(), run.quantile_error(0.5)));
        check("97.5%", |run| (run.equal_tailed(0.95).high, run.quantile_error(0.975)));
        let first: &dyn Dist = &runs[0];
        assert!(first.shown_sd().contains('±') && first.shown_median().contains('±'));
    }
}
