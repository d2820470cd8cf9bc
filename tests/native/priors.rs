//! Stating priors: formulas, elicitation, drawing and limits.

use crate::common::{assert_close, control, laptop, lens, page};
use bayes_lens::prior::{Formula, Prior};
use bayes_lens::scenario::Scenario;
use bayes_lens::{summary, update};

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
        ("2*epx(x)", "did you mean exp?) at character 3: 2*▸epx"),
        ("alert(1)", "unknown"),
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
        assert_eq!(lens.scenario().unwrap().priors[0].text(), prior);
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
    let (frame, scale) = (scene.frames[0], scene.magnification);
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
        let kinds: Vec<String> = control(&lens(&format!("model={model}")), "prior")["widget"]["options"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it[0].as_str().unwrap().into())
            .collect();
        for (from, to) in kinds.iter().flat_map(|from| kinds.iter().map(move |to| (from, to))) {
            let mut lens = lens(&format!("model={model}"));
            [from, to].into_iter().for_each(|kind| lens.input("prior", kind));
            assert_eq!(
                lens.scenario().unwrap().priors[0].kind(),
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
    assert!(sentence("smallest").starts_with("0 of 1000") && sentence("sd").ends_with("can explain this."));
}
