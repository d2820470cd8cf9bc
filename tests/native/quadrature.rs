//! Quadrature against closed forms, on problems that it does not know to be conjugate.

use crate::common::{assert_close, between, infer};
use bayes_lens::analysis::{Analysis, Pace};
use bayes_lens::dist::{Dist, Kernel, Numeric, Tail};

use bayes_lens::math::random::Random;
use bayes_lens::scenario::Scenario;
use bayes_lens::{Interval, Method, predictive, summary, update};
use std::f64::consts::PI;
use std::rc::Rc;

fn conjugate_problem(random: &mut Random, index: usize) -> String {
    let wide = index % 8 >= 4;
    let [a, b] = [(); 2].map(|()| if wide { between(random, 1e-3, 1e10) } else { between(random, 0.2, 50.0) });
    let size = between(random, 1.0, if wide { 1e10 } else { 1e3 }).floor();
    let share = [0.0, 1.0, random.uniform(), random.uniform(), between(random, 1e-9, 1.0)][index / 8 % 5];
    let scale = if wide { between(random, 1e-12, 1e12) } else { between(random, 0.1, 10.0) };
    match index % 4 {
        0 => format!("prior=beta({a},{b})&trials={size}&successes={}", (share * size).floor()),
        1 => format!(
            "model=normal&prior=normal({},{})&sigma={scale}&n={size}&mean={}",
            20.0 * share * scale,
            scale * between(random, 1e-3, 1e2),
            -3.0 * scale
        ),
        2 => format!(
            "model=poisson&prior=gamma({a},{})&count={}&exposure={scale}",
            scale * between(random, 1e-3, 1e3),
            (share * size).floor()
        ),
        _ => {
            format!("model=exponential&prior=gamma({a},{})&n={size}&total={scale}", scale * between(random, 1e-3, 1e3))
        }
    }
}

#[test]
fn exact_equals_quadrature_up_to_the_limits_or_quadrature_refuses() {
    let random = &mut Random::new(5, 0);
    let mut refused = Vec::new();
    for index in 0..800 {
        let text = conjugate_problem(random, index);
        let inference = infer(&text);
        let (prior, exact, model) = (
            Kernel::of(inference.prior().unwrap().dist.clone()),
            &inference.posterior.dist,
            inference.model.factor(0).unwrap(),
        );
        let hints = prior.hints.and(model.scaled_likelihood().unwrap().hints());
        let ln_f = Rc::new(move |x| (prior.ln_f)(x) + model.ln_likelihood(x));
        let Ok(numeric) = Numeric::new(Kernel { ln_f, support: prior.support, hints }) else {
            // Only what doubles cannot hold may be refused: a log of 10⁸ to six decimals, or a width of 10⁻⁹ to six digits.
            let is_holdable = inference.joint.ln_evidence().unwrap() > -1e8
                && exact.sd().unwrap() > 1e-9 * exact.mean().unwrap().abs();
            refused.extend(is_holdable.then_some(text));
            continue;
        };
        let (sd, evidence) = (exact.sd().unwrap(), inference.joint.ln_evidence().unwrap());
        assert!(
            (numeric.integral.ln_total - evidence).abs() < 1e-6_f64.max(1e-13 * evidence.abs()),
            "{text}: evidence"
        );
        assert_close(numeric.variance().unwrap().sqrt(), sd, 1e-6, &text);
        let ends = [Tail::Lower, Tail::Upper].map(|tail| [numeric.quantile(tail, 0.025), exact.quantile(tail, 0.025)]);
        for [got, expected] in ends.into_iter().chain([[numeric.mean().unwrap(), exact.mean().unwrap()]]) {
            assert!(
                (got - expected).abs()
                    <= 1e-6 * expected.abs().max(if exact.support().low < 0.0 { sd } else { 1e-300 }),
                "{text}: {got}, not {expected}"
            );
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
}

#[test]
fn a_formula_gives_what_its_family_gives() {
    for (family, formula, rest) in [
        ("beta(0.5,0.5)", "1/sqrt(x(1-x))", "successes=10&trials=10&future=7&outcome=0,3&range=0,0.01"),
        ("beta(3,2)", "x^2*(1-x)", "successes=3e5&trials=1e6&future=100000&outcome=29000,29500&range=0.31,0.32"),
        ("beta(0.2,0.1)", "x^-0.8*(1-x)^-0.9", "successes=0&trials=0&outcome=1,9&range=0.2,0.9"),
        (
            "normal(1234.5,0.001)",
            "exp(-(x-1234.5)^2/2e-6)",
            "model=normal&sigma=0.002&n=4&mean=1234.6&outcome=1234.58,inf",
        ),
        ("normal(0,1)", "exp(-x^2/2)", "model=normal&sigma=1&n=1&mean=100&future=1e8&outcome=49,50&range=60,inf"),
        ("gamma(0.5,2)", "exp(-2x)/sqrt(x)", "model=poisson&count=0&exposure=3&future=40&outcome=0,0"),
        ("gamma(2,1e-6)", "x*exp(-x/1e6)", "model=exponential&n=3&total=1e-5&future=2&outcome=1e-5,inf"),
    ] {
        let [exact, numeric] = [family.to_owned(), format!("formula({formula})")].map(|prior| {
            let text = format!("prior={prior}&{rest}");
            let (it, next) = (summary(&text).unwrap(), predictive(&text).unwrap());
            let ends = it
                .highest_density
                .iter()
                .chain([&it.equal_tailed, &next.equal_tailed])
                .flat_map(|it| [it.low, it.high]);
            let singles = [
                it.mean,
                it.sd,
                it.probability,
                next.mean,
                next.sd,
                next.probability,
                update(&text).unwrap().log_evidence,
            ];
            singles.into_iter().flatten().chain(it.modes).chain(ends).collect::<Vec<f64>>()
        });
        assert_eq!(exact.len(), numeric.len(), "{formula}: {exact:?} {numeric:?}");
        exact.iter().zip(&numeric).for_each(|(exact, numeric)| assert_close(*numeric, *exact, 1e-6, formula));
    }
    assert_eq!(update("prior=formula(x)").unwrap().method, Method::Quadrature);
}

fn prior(text: &str) -> bayes_lens::Summary {
    summary(&format!("model=normal&of=prior&prior={text}")).unwrap()
}

#[test]
fn distant_humps_kinks_and_hidden_spikes_are_found() {
    let humps = prior("formula(exp(-(x+500)^2/2)+3exp(-(x-9000)^2/2))");
    assert_close(humps.mean.unwrap(), 6625.0, 1e-7, "mean");
    assert_eq!((humps.modes.len(), humps.highest_density.len()), (2, 2));
    // A Laplace distribution has an sd of √2, and a triangle of half-width w one of w / √6.
    assert_close(prior("formula(exp(-abs(x-0.37)))").sd.unwrap(), 2_f64.sqrt(), 1e-6, "kink");
    let cusp = prior("formula(exp(-abs(x-1.46)/0.138))");
    assert_eq!(cusp.modes, [1.46]);
    assert_close(cusp.highest_density[0].low, 1.46 - 0.138 * 20_f64.ln(), 1e-6, "around a cusp");
    assert_close(prior("formula(max(0,1-1000abs(x-5)))").sd.unwrap(), 0.001 / 6_f64.sqrt(), 1e-6, "triangle");
    // The spike has an area of √π.
    let spiked = summary("of=prior&prior=formula(1+1e6*exp(-(x-0.3)^2/1e-12))&range=0.29,0.31").unwrap();
    assert_close(spiked.probability.unwrap(), (0.02 + PI.sqrt()) / (1.0 + PI.sqrt()), 1e-6, "spike");
}

#[test]
fn a_pole_that_the_data_rule_out_stays_out_of_the_highest_density_interval() {
    let found = summary("model=normal&prior=beta(0.397,16.5)&n=171000&mean=4.85&sigma=0.0934&level=0.5").unwrap();
    let [interval] = found.highest_density[..] else { panic!("{:?}", found.highest_density) };
    assert!(interval.contains(found.modes[0]) && interval.width() <= found.equal_tailed.width(), "{interval:?}");
}

#[test]
fn a_moment_that_does_not_exist_is_reported_so() {
    let [cauchy, t2, t3] =
        ["1/(1+x^2)", "(2+x^2)^-1.5", "(3+x^2)^-2"].map(|formula| prior(&format!("formula({formula})")));
    assert_eq!([cauchy.mean, cauchy.sd, t2.mean, t2.sd], [None, None, Some(0.0), None]);
    assert_close(cauchy.equal_tailed.high, (0.475 * PI).tan(), 1e-6, "Cauchy");
    assert_close(t3.sd.unwrap(), 3_f64.sqrt(), 1e-6, "t");
    let half = summary("model=poisson&of=prior&prior=cauchy(0,5)").unwrap();
    assert_eq!((half.mean, half.modes), (None, vec![0.0]));
    assert_close(half.median, 5.0, 1e-6, "half-Cauchy");
}

#[test]
fn a_prediction_with_no_variance_has_its_interval() {
    let high = |prior: &str| {
        let text = format!("model=normal&sigma=1&of=prior&prior={prior}");
        let interval = predictive(&text).unwrap().equal_tailed;
        assert_close(-interval.low, interval.high, 1e-6, &text);
        interval.high
    };
    // From SciPy: the root of the integral of voigt_profile, and t.isf where the noise is lost beside the prior.
    assert_close(high("cauchy(0,1)"), 12.78490635, 1e-6, "Cauchy");
    assert_close(high("student_t(0.02,0,1)"), 8.026113906e63, 1e-6, "t");
    // From SciPy's quad. For a tiny x the tail is E[2x / (π G)], where G is Gamma(16, 16), and E[1 / G] = 16 / 15.
    let waits =
        predictive("model=exponential&of=prior&prior=cauchy(0,1)&future=16&level=0.5&outcome=0,1e-120").unwrap();
    assert_close(waits.equal_tailed.low, 0.3925262745, 1e-6, "waits");
    assert_close(waits.probability.unwrap(), 2e-120 / PI * 16.0 / 15.0, 1e-6, "far tail");
    let scenario = Scenario::parse("model=exponential&of=prior&prior=cauchy(0,1)&future=16").unwrap();
    // From mpmath's quad.
    let wide = predictive(
        "model=exponential&prior=student_t(0.6462,6.432,1.952)&of=prior&future=11&outcome=3.355709776254073,inf",
    );
    assert_close(wide.unwrap().probability.unwrap(), 0.005007295393, 1e-6, "a prior over eleven decades");
    let symmetric = Scenario::parse("model=normal&of=prior&prior=cauchy(0,1)").unwrap();
    assert_eq!(
        Analysis::of(&symmetric, Pace::AtRest, &Default::default())
            .unwrap()
            .joint()
            .unwrap()
            .predictive(symmetric.future())
            .unwrap()
            .median(),
        0.0
    );
    let at_edge = Analysis::of(&scenario, Pace::AtRest, &Default::default())
        .unwrap()
        .joint()
        .unwrap()
        .predictive(scenario.future())
        .unwrap()
        .density(5e-324);
    assert_close(at_edge, 2.0 / PI * 16.0 / 15.0, 1e-6, "density");
}

#[test]
fn what_has_no_posterior_gets_a_clear_error() {
    for (text, words) in [
        ("prior=formula(1/x)&successes=0", "improper"),
        ("model=normal&prior=formula(exp(x^2))", "improper"),
        ("prior=formula(x-0.5)", "negative"),
        ("prior=point(0)", "impossible"),
        ("prior=uniform(2,3)", "no weight"),
        ("model=normal&prior=mix(1:flat,1:point(0))", "proper"),
        ("model=normal&prior=cauchy(0,1)&mean=1e15&sigma=1e-15", "cannot reach"),
    ] {
        let error = update(text).expect_err(text);
        assert!(error.key == "prior" && error.message.contains(words), "{text}: {error}");
    }
    assert_eq!(update("prior=formula(1/(x(1-x)))").unwrap().log_evidence, None);
}

#[test]
fn two_uniform_chances_have_textbook_contrasts() {
    // The difference is triangular, and the ratio has density ½ up to 1 and 1 / (2r²) beyond.
    for priors in ["prior=beta(1,1)", "prior=drawn(0:1,1:1)"] {
        let of = |parameter| {
            infer(&format!("model=two-binomials&{priors}&successes=0,0&trials=0,0&parameter={parameter}"))
                .posterior
                .dist
        };
        assert_close(of("difference").quantile(Tail::Upper, 0.02), 0.8, 1e-6, "difference");
        assert_close(of("ratio").quantile(Tail::Upper, 0.025), 20.0, 1e-6, "ratio");
        assert_eq!(of("ratio").mean(), None);
        // P(ψ ≤ 2) = 2 (1 − ln 2).
        assert_close(
            of("odds-ratio").probability(Interval::new(0.0, 2.0)).value(),
            2.0 * (1.0 - 2_f64.ln()),
            1e-6,
            "odds ratio",
        );
    }
}

#[test]
fn two_proportions_agree_whether_or_not_their_priors_are_known_to_be_beta() {
    let priors = ["beta(2,3)", "formula(x(1-x)^2)"];
    for (data, parameter) in [("3,40&trials=9,50", "difference"), ("0,7&trials=2000,9", "odds-ratio")] {
        let [exact, other] = priors.map(|prior| {
            let text =
                format!("model=two-binomials&prior={prior}&prior2={prior}&successes={data}&parameter={parameter}");
            infer(&text).posterior.dist.equal_tailed(0.99)
        });
        assert_close(other.low, exact.low, 1e-6, parameter);
        assert_close(other.high, exact.high, 1e-6, parameter);
    }
}

#[test]
fn a_flat_or_straight_density_has_all_its_spread() {
    let sd = |text: &str| summary(text).unwrap().sd.unwrap();
    assert_close(sd("prior=drawn(0:1,1:1)&of=prior"), 12_f64.powf(-0.5), 1e-7, "uniform");
    assert_close(sd("prior=drawn(0:0,0.5:2,1:0)&of=prior"), 24_f64.powf(-0.5), 1e-7, "triangle");
    assert_close(sd("prior=formula(x^-0.5)&of=prior"), (4.0 / 45.0_f64).sqrt(), 1e-7, "Beta(½, 1)");
    // Under a flat prior, each of 11 counts is as likely as any other.
    for count in 0..=10 {
        let text = format!("prior=drawn(0:1,1:1)&of=prior&future=10&outcome={count},{count}");
        assert_close(predictive(&text).unwrap().probability.unwrap(), 1.0 / 11.0, 1e-7, &text);
    }
}

#[test]
fn a_contrast_has_only_its_true_modes() {
    let modes = |text: &str| summary(&format!("model=two-binomials&{text}")).unwrap().modes;
    // Its log is a sum of log-concave variables, so the ratio has one mode.
    for parameter in ["ratio", "odds-ratio"] {
        for (first, second) in (0..16).map(|pair| (pair / 4, pair % 4)) {
            let text = format!("parameter={parameter}&successes={first},{second}&trials=3,6");
            assert_eq!(modes(&text).len(), 1, "{text}");
        }
    }
    // Under flat priors the density of the odds ratio falls all the way from 0.
    let falling =
        summary("model=two-binomials&prior=beta(1,1)&prior2=beta(1,1)&parameter=odds-ratio&of=prior").unwrap();
    assert_eq!((falling.modes, falling.highest_density.len(), falling.highest_density[0].low), (vec![0.0], 1, 0.0));
    // Below 0 the density is 1 − |δ|^α.
    for alpha in [5, 10, 28] {
        assert_eq!(modes(&format!("prior=beta({alpha},1)&of=prior")), [0.0], "{alpha}");
    }
}
