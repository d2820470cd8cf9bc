//! Stating priors: formulas, elicitation, drawing and limits.

use crate::common::{assert_close, between, control, laptop, lens, page};
use bayes_lens::dist::Tail;
use bayes_lens::math::random::Random;
use bayes_lens::prior::{Formula, Prior};
use bayes_lens::scenario::Scenario;
use bayes_lens::{Interval, summary, update};

#[test]
fn formulas_follow_the_conventions_of_paper() {
    for (text, value) in [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("2x(1-x)", -12.0),
        ("1/2x", 1.5),
        ("MAX(x, 4) ** -1", 0.25),
        ("1e1x - ln(e)", 29.0),
    ] {
        assert_close(Formula::parse(text).unwrap().value(3.0).value, value, 1e-14, text);
    }
    assert_close(
        Formula::parse("exp(-x^2) + exp(-x^2)").unwrap().value(100.0).ln(),
        2_f64.ln() - 1e4,
        1e-14,
        "underflow",
    );
}

#[test]
fn a_bad_formula_is_pointed_at() {
    for (text, words) in [
        ("x*(1-x", "“)” is missing at character 7"),
        ("2*epx(x)", "Did you mean exp? See character 3: 2*▸epx"),
        ("alert(1)", "not available"),
        ("0,5*x", "with a point"),
    ] {
        let message = Formula::parse(text).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn each_limit_on_priors_is_met_and_then_refused() {
    let list = |count: usize, one: &dyn Fn(usize) -> String| (0..count).map(one).collect::<Vec<_>>().join(",");
    let nested = |depth: usize| format!("formula({}x{})", "(".repeat(depth), ")".repeat(depth));
    let long = |length: usize| format!("formula(x{})", "+1".repeat(499) + &"0".repeat(length - 999));
    let cases: [(&dyn Fn(usize) -> String, usize); 5] = [
        (&nested, 50),
        (&long, 1000),
        (&|count| format!("mix({})", list(count, &|k| format!("1:beta({},2)", k + 1))), 20),
        (&|count| format!("discrete({})", list(count, &|k| format!("{}:1", k as f64 / 2e3))), 2000),
        (&|count| format!("drawn({})", list(count, &|k| format!("{}:{}", k as f64 / 2e3, k % 3))), 2000),
    ];
    for (make, limit) in cases {
        assert!(summary(&format!("prior={}", make(limit))).is_ok(), "{limit}");
        assert!(Prior::parse(&make(limit + 1)).unwrap_err().contains(&format!("limit of {limit}")));
    }
}

#[test]
fn a_mixture_of_conjugates_is_exact_and_is_the_next_prior() {
    // Both parts predict one head with probability 0.25 and 0.75.
    let answer = update("prior=mix(1:beta(1,3),1:point(0.75))&successes=1&trials=1").unwrap();
    assert_eq!(
        (answer.method.name(), answer.posterior.as_deref()),
        ("exact", Some("mix(0.25:beta(2,3),0.75:point(0.75))"))
    );
    let table = &page(&lens("prior=discrete(0.2:1,0.6:1)&successes=1&trials=1"))["tables"][1];
    assert_eq!(table["rows"][0], serde_json::json!(["θ = 0.2", "0.500", "0.200", "0.100", "0.250"]));
}

#[test]
fn elicitation() {
    for (scenario, fields, prior) in [
        ("given=quantiles", [("first", "0.3"), ("second", "0.5")], "beta(3.26374,7.18513)"),
        ("given=mean-sd", [("mean", "0.2"), ("sd", "0.08")], "beta(4.8,19.2)"),
        ("given=mode-size", [("mode", "0.8"), ("size", "12")], "beta(9,3)"),
        ("model=poisson&given=mean-size", [("mean", "3"), ("size", "5")], "gamma(15,5)"),
        (
            "model=normal&given=quantiles&quantiles=0.025,0.975",
            [("second", "11.96"), ("first", "8.04")],
            "normal(10,1.00002)",
        ),
    ] {
        let mut lens = lens(scenario);
        fields.iter().for_each(|(id, text)| lens.input(&format!("prior.{id}"), text));
        assert_eq!(lens.scenario().unwrap().priors[0].prior.text(), prior);
        lens.leave();
        fields
            .iter()
            .for_each(|(id, text)| assert_eq!(control(&lens, &format!("prior.{id}"))["widget"]["text"], *text));
    }
}

#[test]
fn no_data_bring_back_a_region_that_was_drawn_as_zero() {
    let mut lens = lens("successes=7000&trials=10000&zoom=all");
    lens.input("prior", "drawn");
    lens.finish();
    let scene = lens.lay_out(&laptop());
    let (frame, scale) = (*scene.frame_of(0).unwrap(), scene.magnification);
    let pixel = |x| (frame.to_scene((x, 0.0)).0 * scale, frame.to_scene((x, 0.0)).1 * scale);
    assert!(lens.grab(pixel(0.6), true));
    [0.6, 0.65, 0.9].into_iter().for_each(|x| lens.drag(pixel(x)));
    let link = lens.written(Scenario::link);
    assert!(link.len() < 400 && !link.contains('%'), "{link}");
    assert_eq!(summary(&format!("{link}&range=0.61,0.89")).unwrap().probability, Some(0.0));
}

#[test]
fn every_kind_of_prior_can_be_chosen_from_every_other() {
    for model in ["binomial", "normal", "poisson", "normal-unknown"] {
        let kinds = crate::common::kinds_of_prior(&format!("model={model}"), "prior");
        for (from, to) in kinds.iter().flat_map(|from| kinds.iter().map(move |to| (from, to))) {
            let mut lens = lens(&format!("model={model}"));
            [from, to].into_iter().for_each(|kind| lens.input("prior", kind));
            assert_eq!(
                lens.scenario().unwrap().priors[0].prior.kind(),
                to,
                "{model}: {from} to {to}: {}",
                control(&lens, "prior")["error"]
            );
        }
    }
}

#[test]
fn the_model_check_exposes_newcombs_outliers() {
    let light = bayes_lens::scenario::examples::all()
        .into_iter()
        .find(|it| it.name == "light")
        .unwrap()
        .scenario()
        .unwrap()
        .text();
    let sentence = |statistic| {
        lens(&light.replace("view=update", &format!("view=predict&predict=check&statistic={statistic}")))
            .figure()
            .sentence
            .clone()
    };
    assert!(sentence("smallest").starts_with("0 of 1000"));
    // The sd is as the model expects, which does not acquit it.
    assert!(!sentence("sd").starts_with("0 of") && sentence("sd").ends_with("does not explain the smallest value."));
}

/// A member of each family that has two arguments to fit, with its bulk in or near [0, 1].
fn members(random: &mut Random) -> [Prior; 7] {
    let [a, b] = [(); 2].map(|()| between(random, 0.3, 60.0));
    let (location, scale) = (1.6 * random.uniform() - 0.3, between(random, 0.08, 1.0));
    [
        format!("beta({a},{b})"),
        format!("gamma({a},{})", a / between(random, 0.05, 1.5)),
        format!("normal({location},{scale})"),
        format!("student_t({},{location},{scale})", between(random, 2.5, 30.0)),
        format!("cauchy({location},{scale})"),
        format!("lognormal({},{scale})", location - 1.0),
        format!("uniform({},{})", 0.4 - scale, 0.5 + a / 50.0),
    ]
    .map(|text| Prior::parse(&text).unwrap())
}

#[test]
fn a_cut_prior_has_the_quantiles_or_the_moments_that_it_was_fitted_to() {
    let random = &mut Random::new(17, 0);
    let mut failures = Vec::new();
    for round in 0..150 {
        let range = [Interval::UNIT, Interval::POSITIVE, Interval::REAL][round % 3];
        let shares = [[0.5, 0.9], [0.025, 0.975], [0.75, 0.25], [0.1, 0.2]][round % 4];
        for truth in members(random) {
            let measure = |prior: &Prior| {
                let dist = prior.dist(range).unwrap().unwrap();
                (shares.map(|p| dist.quantile(Tail::Lower, p)), dist.mean().zip(dist.sd()).map(<[f64; 2]>::from))
            };
            let (quantiles, moments) = measure(&truth);
            let mut check = |wanted: [f64; 2], width: f64, got: Result<[f64; 2], String>| {
                if !got.as_ref().is_ok_and(|got| (0..2).all(|index| (got[index] - wanted[index]).abs() < 1e-3 * width))
                {
                    failures.push(format!("{} on {range:?}, {shares:?}: {got:?}, not {wanted:?}", truth.text()));
                }
            };
            let fitted = truth.fitted_to_quantiles(range, [0, 1].map(|index| (shares[index], quantiles[index])));
            check(quantiles, (quantiles[1] - quantiles[0]).abs(), fitted.map(|it| measure(&it).0));
            if let Some([mean, sd]) = moments {
                check([mean, sd], sd, truth.fitted_to_moments(range, mean, sd).map(|it| measure(&it).1.unwrap()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_fit_is_the_known_one_or_is_refused_with_its_reason() {
    let (prior, unit) = (|text| Prior::parse(text).unwrap(), Interval::UNIT);
    let gamma = prior("gamma(1,1)").fitted_to_quantiles(Interval::POSITIVE, [(0.5, 0.3), (0.9, 0.5)]).unwrap();
    assert_eq!(gamma.rounded(4).text(), "gamma(5.552,17.41)");
    for (refusal, words) in [
        (prior("normal(0,1)").fitted_to_quantiles(unit, [(0.25, 0.01), (0.75, 0.99)]), "No Normal prior on [0, 1]"),
        (prior("normal(0,1)").fitted_to_quantiles(unit, [(0.5, 0.5), (0.9, 1.2)]), "inside [0, 1]"),
        (prior("uniform(0,1)").fitted_to_quantiles(unit, [(0.5, 0.1), (0.9, 0.5)]), "No Uniform prior"),
        (prior("exponential(1)").fitted_to_quantiles(unit, [(0.5, 0.1), (0.9, 0.5)]), "two numbers"),
        (prior("normal(0,1)").fitted_to_moments(Interval::POSITIVE, 1.0, 2.0), "No Normal prior"),
        (prior("beta(1,1)").fitted_to_moments(unit, 0.2, 0.5), "below 0.4"),
        (prior("cauchy(0,1)").fitted_to_moments(Interval::POSITIVE, 1.0, 1.0), "too heavy"),
    ] {
        assert!(refusal.as_ref().is_err_and(|message| message.contains(words)), "{refusal:?}");
    }
}

#[test]
fn improper_limits_have_a_kernel_and_no_distribution() {
    for (text, title, range, at_a_quarter) in [
        ("beta(0,0)", "Beta(0, 0)", Interval::UNIT, 16.0 / 3.0),
        ("beta(2,0)", "Beta(2, 0)", Interval::UNIT, 1.0 / 3.0),
        ("gamma(0.5,0)", "Gamma(0.5, 0)", Interval::POSITIVE, 2.0),
        ("gamma(0,0)", "Gamma(0, 0)", Interval::POSITIVE, 4.0),
        ("gamma(0,4)", "Gamma(0, 4)", Interval::POSITIVE, 4.0 / std::f64::consts::E),
    ] {
        let prior = Prior::parse(text).unwrap();
        assert!(prior.is_improper_limit() && prior.dist(range).unwrap().is_none(), "{text}");
        assert_eq!((prior.title(), prior.rounded(3).text()), (title.to_owned(), text.to_owned()));
        let kernel = prior.kernel(Interval::REAL);
        assert_close((kernel.ln_f)(0.25).exp(), at_a_quarter, 1e-14, text);
        assert!(kernel.support == range && !(kernel.ln_f)(0.0).is_nan() && !(kernel.ln_f)(1.0).is_nan(), "{text}");
        assert!(prior.family().unwrap().arguments.iter().all(|argument| argument.rule.allowed.low > 0.0));
    }
    assert!(Prior::parse("beta(1e-9,1)").unwrap_err().contains("0 or a number from 0.001"));
    assert_eq!(Prior::parse("exponential(1/4)").unwrap().as_gamma(), Some([1.0, 0.25]));
}

#[test]
fn the_log_of_a_formula_is_written_without_underflow() {
    for (text, code) in [
        ("exp(-x^2/2)", "-x**2.0 / 2.0"),
        ("x^2(1-x)", "2.0 * log(abs(x)) + log(abs(1.0 - x))"),
        ("1/(1+x^2)", "-log(1.0 + x**2.0)"),
        ("1/(x*sqrt(2+x^2))", "-(log(abs(x)) + log(2.0 + x**2.0) / 2.0)"),
        ("exp(-x)+3exp(-(x-5)^2)", "logaddexp(-x, log(3.0) - (x - 5.0)**2.0)"),
        ("max(exp(-x),2^-x)", "pmax(-x, -x * log(2.0))"),
        ("exp(x)-1", "pmax(x, 0.0) + log(-expm1(-abs(x)))"),
    ] {
        assert_eq!(Formula::parse(text).unwrap().ln_code("x"), code);
    }
    let terms: Vec<String> = (0..60).map(|k| format!("exp(-(x-{k})^2)")).collect();
    let long = Formula::parse(&terms.join("+")).unwrap();
    for code in [long.code("x"), long.ln_code("x")] {
        let depths = code.chars().scan(0, |depth, c| {
            *depth += i32::from(c == '(') - i32::from(c == ')');
            Some(*depth)
        });
        assert!(depths.max().unwrap() <= 7, "{code}");
    }
}
