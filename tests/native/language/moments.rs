//! A mean or sd is stated where it exists, and only there.

use crate::common::{enter, infer, lens, text};
use bayes_lens::{predictive, summary};

const NEITHER: usize = 0;
const MEAN: usize = 1;
const BOTH: usize = 2;

fn stated(mean: Option<f64>, sd: Option<f64>) -> usize {
    mean.iter().chain(&sd).count()
}

/// Each case is a scenario, with quantities and how many moments each has. "next" is the prediction.
fn assert_moments(cases: &[(String, &[(&str, usize)])]) {
    let mut wrong = Vec::new();
    for (scenario, quantities) in cases {
        let inference = infer(scenario);
        for &(name, expected) in *quantities {
            let dist = match name {
                "next" => inference.joint.predictive(1.0).unwrap(),
                _ => inference.joint.marginal(inference.model.find(name).expect(name)).unwrap().dist,
            };
            if stated(dist.mean(), dist.sd()) != expected {
                wrong.push(format!("{scenario}: {name} has {:?} and {:?}", dist.mean(), dist.sd()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// What the analysis says by itself, for quantities whose draws are too wild to estimate a moment that they have.
fn known(scenario: &str, name: &str) -> usize {
    let model = bayes_lens::scenario::Scenario::parse(scenario).unwrap().model;
    let graph = model.solver().expect(scenario).graph();
    bayes_lens::language::Moments::new(graph).of_output(model.find(name).expect(name))
}

fn custom(code: &str, data: &str) -> String {
    format!("model=custom&code={code}&{data}")
}

#[test]
fn moments_that_do_not_exist_are_not_stated() {
    // E[1/b²] is infinite under a gamma of shape 2.
    let ratio = "j ~ poisson(b); k ~ poisson(a); a ~ gamma(1, 1); b ~ gamma(1, 1); r = a / b";
    assert_eq!(summary(&custom(ratio, "parameter=r&column.j=1&column.k=5")).unwrap().sd, None);
    // The slope is a Cauchy.
    let line = "y ~ normal(a + b*x, s); a ~ flat; b ~ flat; s ~ flat";
    assert_eq!(summary(&custom(line, "parameter=b&column.x=1,2,3,4&column.y=1,2.2,2.9,4.4")).unwrap().mean, None);
    // The density of b at 0 is not 0.
    let doses = "k ~ binomial(5, inv_logit(a + b*x)); a ~ normal(0, 5); b ~ normal(0, 10); half = -a / b";
    let half = custom(doses, "parameter=half&column.x=-0.9,-0.3,0,0.7&column.k=0,1,3,5");
    assert_eq!(summary(&half).unwrap().mean, None);
    let median = summary(&half).unwrap().median;
    assert!(lens(&half).figure().sentence.contains(&format!("is about −{:.2}", -median)));
}

/// With flat coefficients, a slope is a t with n − k degrees of freedom under a flat prior on ln σ, and one fewer under
/// a flat prior on σ (Bayesian Data Analysis, §14.2). A t has the moments below its degrees of freedom.
#[test]
fn a_flat_prior_regression_has_the_moments_of_its_t() {
    let ys = ["1", "2.2", "2.9", "4.4", "4.8", "6.3", "6.9"];
    for rows in 4..=ys.len() {
        let xs: Vec<String> = (1..=rows).map(|x| x.to_string()).collect();
        let data = format!("column.x={}&column.y={}", xs.join(","), ys[..rows].join(","));
        for (prior, df) in [("flat", rows - 3), ("gamma(0, 0)", rows - 2), ("cauchy(0, 1)", rows - 1)] {
            let scenario = custom(&format!("y ~ normal(a + b*x, s); a ~ flat; b ~ flat; s ~ {prior}"), &data);
            for name in ["a", "b", "s"] {
                assert_eq!(known(&scenario, name), (df - 1).min(BOTH), "{scenario}: {name}");
            }
        }
    }
}

/// The reciprocal of a gamma has the moments below its shape, and so has that of a beta below its α.
#[test]
fn a_ratio_has_the_moments_that_its_denominator_allows() {
    for events in 0..4_usize {
        for (code, data) in [
            ("k ~ poisson(2 * b); b ~ gamma(1, 1); r = 1 / b", format!("column.k={events}")),
            ("k ~ binomial(9, p); p ~ beta(1, 1); r = 1 / p", format!("column.k={events}")),
            ("k ~ binomial(9, p); p ~ flat; r = p / (1 - p)", format!("column.k={}", 9 - events)),
            ("k ~ binomial(9, p); p ~ beta(1, 1); r = exp(-logit(p))", format!("column.k={events}")),
        ] {
            assert_eq!(known(&custom(code, &data), "r"), events.min(BOTH), "{code}: {data}");
        }
    }
}

/// Under flat priors, τ has a density that falls as τ^−(J − 1) (Gelman, 2006). A half-Cauchy adds two powers.
#[test]
fn the_sd_between_groups_has_the_moments_that_the_groups_allow() {
    let effects = ["28", "8", "-3", "7", "-1", "1"];
    for groups in 3..=effects.len() {
        let labels: Vec<String> = (1..=groups).map(|group| group.to_string()).collect();
        let data = format!("column.g={}&column.y={}", labels.join(","), effects[..groups].join(","));
        for members in ["t[g] ~ normal(mu, tau)", "t[g] = mu + tau * z[g]; z[g] ~ normal(0, 1)"] {
            for (prior, order) in [("gamma(1, 0)", groups - 2), ("cauchy(0, 5)", groups)] {
                let code = format!("y ~ normal(t[g], 10); {members}; mu ~ flat; tau ~ {prior}; new ~ normal(mu, tau)");
                for name in ["tau", "new"] {
                    assert_eq!(known(&custom(&code, &data), name), (order - 1).min(BOTH), "{code}: {name}, {groups}");
                }
            }
        }
    }
}

/// E exp(tτZ) is E exp(t²τ² / 2), which under a half-normal τ of scale s is finite only for t < 1/s.
#[test]
fn formulas_carry_tails_on() {
    let priors = "z ~ normal(0, 1); g ~ gamma(3, 1.5); c ~ cauchy(0, 1); t ~ student_t(3, 0, 1); u ~ uniform(1, 2); \
                  wide ~ normal(0, 2); narrow ~ normal(0, 0.2); far ~ normal(0, wide); near ~ normal(0, narrow); n ~ poisson(4)";
    for (formula, expected) in [
        ("exp(z) * g^4", BOTH),
        ("exp(exp(z))", NEITHER),
        ("exp(g)", MEAN),
        ("exp(-g)", BOTH),
        ("exp(2 * g)", NEITHER),
        ("1 / g", BOTH),
        ("1 / g^2", MEAN),
        ("1 / z", NEITHER),
        ("1 / (z + 100)", NEITHER),
        ("z / u", BOTH),
        ("z / (u - 1.5)", NEITHER),
        ("z / (1 + z^2)", BOTH),
        ("c + z", NEITHER),
        ("log(abs(c))", BOTH),
        ("inv_logit(c) + sin(c)", BOTH),
        ("min(max(c, 0), 5)", BOTH),
        ("max(c, 0)", NEITHER),
        ("t", BOTH),
        ("t^2", MEAN),
        ("t * t * t", NEITHER),
        ("exp(t)", NEITHER),
        ("exp(far)", NEITHER),
        ("exp(near)", BOTH),
        ("2^n", BOTH),
        ("1 / n", NEITHER),
        ("1 / (n + 1)", BOTH),
    ] {
        assert_eq!(known(&custom(&format!("{priors}; q = {formula}"), "seed=1"), "q"), expected, "{formula}");
    }
}

/// Under Cauchy priors, a slope has a mean unless it separates the outcomes (Ghosh, Li and Mitra, 2018).
#[test]
fn only_separation_costs_a_logistic_slope_its_mean() {
    let code = "y ~ bernoulli(p); logit(p) = a + b * x; a ~ cauchy(0, 10); b ~ cauchy(0, 2.5)";
    for (data, expected) in [
        ("column.x=1,2,3,4,5,6&column.y=0,0,1,0,1,1", BOTH),
        ("column.x=1001,1002,1003,1004,1005,1006&column.y=0,0,1,0,1,1", BOTH),
        ("column.x=-3,-2,-1,1,2,3&column.y=0,0,0,1,1,1", NEITHER),
        ("column.x=-2,-1,0,0,1,2&column.y=0,0,0,1,1,1", NEITHER),
    ] {
        assert_eq!(known(&custom(code, data), "b"), expected, "{data}");
    }
}

const LINE: &str = "column.x=1,2,3,4,5,6,7,8,9,10,11,12&column.y=3.1,3.4,5.2,4.6,6.8,6.1,8.3,7.7,9.9,9.2,11.4,10.9";
const COUNTS: &str = "column.x=1,2,3,4,5,6,7,8,9,10&column.y=1,0,2,3,2,5,4,8,7,12";

#[test]
fn ordinary_models_keep_their_means_and_sds() {
    let all: &[(&str, usize)] = &[("a", BOTH), ("b", BOTH), ("next", BOTH)];
    assert_moments(&[
        (custom("y ~ normal(a + b*x, s); a ~ flat; b ~ flat; s ~ flat", LINE), all),
        (custom("y ~ normal(a + b*x, s); a ~ cauchy(0, 9); b ~ cauchy(0, 9); s ~ cauchy(0, 9)", LINE), all),
        (custom("y ~ normal(a + b*x, 1 / sqrt(w)); a ~ flat; b ~ flat; w ~ gamma(0.001, 0.001)", LINE), all),
        (custom("y ~ student_t(4, a + b*x, s); a ~ flat; b ~ flat; s ~ flat", LINE), all),
        (custom("y ~ poisson(exp(a + b*x)); a ~ normal(0, 5); b ~ normal(0, 1)", COUNTS), all),
        (custom("y ~ poisson(exp(a + b*x + c*x^2)); a ~ flat; b ~ flat; c ~ flat", COUNTS), &all[..2]),
        (
            custom(
                "y ~ neg_binomial(exp(a + b*x), k); a ~ normal(0, 5); b ~ normal(0, 1); k ~ exponential(0.1)",
                COUNTS,
            ),
            all,
        ),
        (
            custom("y ~ cauchy(a + b*x, s); a ~ flat; b ~ flat; s ~ exponential(1)", LINE),
            &[("b", BOTH), ("next", NEITHER)],
        ),
        (custom("y ~ lognormal(a, s); a ~ normal(0, 9); s ~ exponential(1)", LINE), &[("s", BOTH), ("next", NEITHER)]),
        (custom("y ~ exponential(r); r ~ gamma(0, 0); life = 1 / r", LINE), &[("life", BOTH), ("next", BOTH)]),
    ]);
}

#[test]
fn the_menu_states_just_the_moments_that_exist() {
    let pumps = "model=pooling&family=counts&response=y&size=hours&by=pump&column.pump=1,2,3,4,5,6\
                 &column.y=5,1,5,14,3,19&column.hours=94,16,63,126,5,31&assume=mu ~ normal(0, 3); tau ~ normal(0, 2)";
    let rates = "model=two-rates&response=k&by=g&column.g=A,B&column.k=1,5\
                 &assume=lambda1 ~ gamma(1, 1); lambda2 ~ gamma(1, 1)&parameter=rho";
    assert_moments(&[
        (pumps.into(), &[("theta_new", NEITHER), ("next", NEITHER), ("eta_new", BOTH), ("theta[4]", BOTH)]),
        (format!("{pumps}&parameter=theta[4]"), &[("next", BOTH)]),
        ("model=pooling".into(), &[("theta_new", BOTH), ("tau", BOTH), ("next", BOTH)]),
        ("model=two-rates".into(), &[("rho", BOTH), ("delta", BOTH), ("next", BOTH)]),
        ("model=two-means".into(), &[("delta", BOTH), ("effect", BOTH), ("ratio", BOTH), ("next", BOTH)]),
        (
            "model=two-means&column.g=A,B&column.mean=5,7&column.sd=1,2&column.n=9,9".into(),
            &[("ratio", BOTH), ("next", BOTH)],
        ),
        ("model=paired".into(), &[("effect", BOTH), ("next", BOTH)]),
        // One difference leaves the density of σ above 0 at σ = 0.
        ("model=paired&first=a&second=b&column.a=1&column.b=3".into(), &[("effect", NEITHER), ("delta", BOTH)]),
        ("model=linear-regression&errors=t".into(), &[("intercept", BOTH), ("next", BOTH)]),
        ("model=logistic-regression".into(), &[("beta_x", BOTH), ("next", BOTH)]),
        ("model=poisson-regression".into(), &[("beta_x", BOTH), ("next", BOTH)]),
    ]);
    assert_eq!(summary(rates).unwrap().sd, None);
    assert_eq!(known(rates, "rho"), MEAN);
    assert_eq!(predictive(pumps).unwrap().mean, None);
}

/// The models of the menu that are not texts find their moments by formula or by integration.
#[test]
fn a_model_and_its_text_agree_on_which_moments_exist() {
    for scenario in [
        "model=logistic&parameter=ld50",
        "model=logistic&parameter=slope",
        "model=two-binomials&parameter=ratio",
        "model=two-binomials&parameter=odds-ratio",
        "model=two-binomials&parameter=ratio&successes=0,5&trials=10,10",
        "model=two-binomials&parameter=ratio&successes=1,5&trials=10,10",
        "model=two-binomials&parameter=odds-ratio&successes=2,8&trials=10,10",
        "model=two-binomials&parameter=odds-ratio&successes=5,10&trials=10,10",
        "model=normal-unknown&data=1,3,2&prior=reference",
        "model=normal-unknown&data=1,3,2,6&prior=reference&parameter=sd",
        "model=hierarchical",
    ] {
        let before = summary(scenario).unwrap_or_else(|error| panic!("{scenario}: {error}"));
        let mut lens = lens(scenario);
        enter(&mut lens, "rewrite", "");
        let rewritten = text(&lens);
        let name = bayes_lens::scenario::Scenario::parse(&rewritten).unwrap().quantity().key.clone();
        assert_eq!(known(&rewritten, &name), stated(before.mean, before.sd), "{scenario}");
        let after = summary(&rewritten).unwrap();
        assert!(stated(after.mean, after.sd) <= stated(before.mean, before.sd), "{scenario}");
    }
}
