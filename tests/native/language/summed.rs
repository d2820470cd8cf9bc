//! Whole-number unknowns beside others, and the other short forms in every view.

use crate::common::{assert_close, lens};
use bayes_lens::{loo, summary, update};

const DATA: &str = "column.y=0.3,4.2,0.9,3.6,5.1,0.2,1.1,4.4&column.x=1,2,3,4,5,6,7,8&column.k=0,0,0,1,0,1,1,0\
    &column.g=A,A,B,B,C,C,D,D&column.h=1,2,1,2,1,2,1,2&column.r=1,1,2,1,3,2,3,3";

const MODELS: [&str; 12] = [
    "y ~ normal(m * z[row], 1); z[row] ~ bernoulli(w); w ~ beta(2, 2); m ~ normal(3, 2)",
    "k ~ bernoulli(z[g] * p); z[g] ~ bernoulli(0.6); p ~ beta(2, 2)",
    "y ~ normal(if(x <= last, a, 3), 1); last ~ whole(normal(4, 2), 1, 7); a ~ normal(0, 3)",
    "r ~ binomial(n, z / 4); n ~ poisson(4); z ~ discrete_uniform(1, 3)",
    "y ~ censored(weibull(2, s), k); s ~ half_normal(5)",
    "y ~ truncated(normal(m, 2), 0, 6); m ~ double_exponential(0, 3)",
    "r ~ ordered_logistic(b * standardize(x), c); b ~ normal(0, 1); c ~ normal(0, 2)",
    "g ~ categorical_logit(0, a, a, b * x); a ~ normal(0, 1); b ~ normal(0, 1)",
    "[x, y] ~ binormal(4, 2, 2, 2, rho); rho ~ uniform(-1, 1)",
    "log(y) ~ normal(m[g, h], 1); m[g, h] ~ normal(mean(y), 2)",
    "Y = scale(y); Y ~ normal(b * (x > 4), sqrt(v)); b ~ normal(0, 1); v ~ inv_gamma(3, 2)",
    "model { for (i in 1:N) { y[i] ~ dnorm(b * x[i], tau) }; b ~ dnorm(0, 1); tau ~ dgamma(2, 2) }",
];

fn typed(code: &str) -> String {
    format!("model=custom&code={code}&{DATA}")
}

#[test]
fn every_view_has_a_figure_or_says_why_not() {
    let views = [
        "picture=intervals",
        "picture=diagram",
        "view=predict",
        "view=predict&of=prior",
        "view=predict&predict=check",
        "view=learn&step=3",
        "view=learn&source=simulated&amount=12",
        "view=decide",
        "view=compare",
        "view=compute",
    ];
    for code in MODELS {
        for view in views {
            let lens = lens(&format!("{}&{view}", typed(code)));
            let figure = lens.figure();
            assert!(figure.failure.is_none() && !figure.sentence.contains("NaN"), "{code} {view}: {}", figure.sentence);
        }
    }
}

/// A row's score is the evidence with it over the evidence without it, and both of those are integrals here.
#[test]
fn cross_validation_leaves_a_row_out_of_the_sum_too() {
    for (code, outcome) in [(MODELS[0], "y"), (MODELS[1], "k"), (MODELS[2], "y"), (MODELS[3], "r"), (MODELS[4], "y")] {
        let evidence = |scenario: &str| update(scenario).expect(scenario).log_evidence.unwrap();
        let whole = typed(code);
        let (before, rest) = whole.split_once(&format!("column.{outcome}=")).unwrap();
        let (cells, after) = rest.split_once('&').unwrap_or((rest, ""));
        let without = |row: usize| {
            let mut cells: Vec<&str> = cells.split(',').collect();
            cells[row] = "NA";
            evidence(&format!("{before}column.{outcome}={}&{after}", cells.join(",")))
        };
        let exact: f64 = (0..8).map(|row| evidence(&whole) - without(row)).sum();
        assert!((loo(&whole).unwrap().elpd - exact).abs() < 0.1, "{code}: {exact}");
    }
}

/// With k seen of a Poisson number, the rest are a Poisson whose rate is λ (1 − p).
#[test]
fn a_sum_with_no_end_goes_as_far_as_it_must() {
    let code = "k ~ binomial(n, z / 2); n ~ poisson(300); z ~ discrete(1:1)";
    let found = summary(&format!("model=custom&code={code}&column.k=170&parameter=n")).unwrap();
    assert_close(found.mean.unwrap(), 320.0, 1e-8, "mean");
    assert_close(found.sd.unwrap(), 150_f64.sqrt(), 1e-8, "sd");
}

/// By Bayes' rule: a site with two misses is occupied with the probability 0.6 × 0.25 / (0.6 × 0.25 + 0.4).
#[test]
fn each_row_has_its_probability_of_belonging() {
    let scenario = typed("k ~ bernoulli(z[g] / 2); z[g] ~ bernoulli(0.6)");
    assert_close(summary(&format!("{scenario}&parameter=z[A]")).unwrap().mean.unwrap(), 0.15 / 0.55, 1e-9, "A");
    let lens = lens(&format!("{scenario}&picture=belonging"));
    let dots = lens.figure().panels[0].marks.last().unwrap().points();
    assert!((dots[0].1 - 0.15 / 0.55).abs() < 0.03 && dots[1..].iter().all(|dot| dot.1 == 1.0), "{dots:?}");
}

#[test]
fn labels_that_can_swap_are_named() {
    let said = |code: &str| lens(&typed(code)).figure().sentence.clone();
    let mixture = "y ~ normal(if(z[row], a, b), 1); z[row] ~ bernoulli(w); w ~ beta(2, 2); a ~ normal(2, 3)";
    assert!(said(&format!("{mixture}; b ~ normal(2, 3)")).contains("nothing tells a from b"));
    assert!(!said(&format!("{mixture}; b ~ normal(4, 1)")).contains("swap"));
    let with_sds = "y ~ normal(if(z[row], a, b), if(z[row], s, t)); z[row] ~ bernoulli(0.5); a ~ normal(2, 3); \
                    b ~ normal(2, 3); s ~ gamma(20, 40); t ~ gamma(20, 40)";
    assert!(said(with_sds).contains("The labels can swap"), "{}", said(with_sds));
}

/// Where a study ends at 2, no replicate lasts longer.
#[test]
fn replicates_are_censored_as_the_data_were() {
    let scenario =
        "model=custom&code=t ~ censored(exponential(r), on); r ~ gamma(1, 1)&column.t=0.5,2,2,1,2&column.on=0,1,1,0,1";
    let model = bayes_lens::scenario::Scenario::parse(scenario).unwrap().model.clone();
    let mut random = bayes_lens::math::random::Random::new(1, 0);
    let values: Vec<f64> = (0..400).flat_map(|_| model.replicate(&[0.5], &mut random)).collect();
    assert!(values.iter().all(|&value| value <= 2.0));
    let censored = values.iter().filter(|&&value| value == 2.0).count() as f64 / 2000.0;
    assert_close(censored, (-1.0_f64).exp(), 0.08, "share");
}

#[test]
fn a_bound_from_the_data_is_the_same_as_its_number() {
    // The values step between the fourth and the fifth, and no place in that gap is likelier than another.
    let data = "column.t=1,2,3,4,5,6,7,8&column.c=5,6,4,5,9,10,8,9&column.n=8";
    for end in ["8", "n", "max(t)"] {
        let code = format!("c ~ normal(if(t < tau, 5, 9), 1); tau ~ uniform(0, {end})");
        let scenario = format!("model=custom&code={code}&{data}");
        assert_eq!(bayes_lens::scenario::Scenario::parse(&scenario).unwrap().quantity().range.high, 8.0, "{end}");
        assert!((bayes_lens::summary(&scenario).unwrap().median - 4.5).abs() < 0.01, "{end}");
    }
}
