//! The page's own priors decide no answer, a conflict with any prior is noticed, and no Bayes factor rests on a prior
//! that was only suited for estimation.

use crate::common::*;
use bayes_lens::key::Value;
use bayes_lens::model::MODELS;
use bayes_lens::model::text::ASSUME;
use bayes_lens::scenario::{Action, Scenario, examples, reduce};
use bayes_lens::{summary, update};

const DOSES: &str = "model=logistic-regression&response=dead&size=n&predictors=dose\
    &column.dose=0.1,1,10,100,1000&column.dead=1,2,9,20,20&column.n=20,20,20,20,20";
const LINE: &str = "model=linear-regression&response=y&predictors=x\
    &column.x=1,2,3,4,5,6,7,8,9,10&column.y=3.1,3.4,5.2,4.6,6.8,6.1,8.3,7.7,9.9,9.2";
/// Student's sleep data.
const SLEEP: &str = "model=paired&first=a&second=b\
    &column.a=0.7,-1.6,-0.2,-1.2,-0.1,3.4,3.7,0.8,0,2&column.b=1.9,0.8,1.1,0.1,-0.1,4.4,5.5,1.6,4.6,3.4";

#[test]
fn they_leave_a_clear_maximum_alone() {
    let arch = "model=linear-regression&response=y&predictors=x,x2&parameter=beta_x2&column.x=60,65,70,75,80,85,90\
        &column.x2=3600,4225,4900,5625,6400,7225,8100&column.y=21,46,59,66,60,44,20";
    let counts = "model=poisson-regression&response=y&predictors=x&column.x=0,1,2,3,4,100&column.y=50,31,17,12,6,0";
    let rates =
        "model=two-rates&response=k&size=t&by=g&parameter=lambda1&column.g=A,B&column.k=10,10&column.t=0.01,1000";
    // The medians under flat priors, and a quarter of the sd: on a grid, by least squares, on a grid, and of a Gamma(11, 0.01).
    for (scenario, median, within) in [
        (DOSES, 0.260102, 0.042),
        ("model=logistic&x=0.1,1,10,100,1000&successes=1,2,9,20,20&trials=20,20,20,20,20", 0.260102, 0.042),
        (arch, -0.198095, 0.0059),
        (counts, -0.515, 0.019),
        (rates, 1066.85, 83.0),
    ] {
        let found = summary(scenario).unwrap().median;
        assert!((found - median).abs() < within, "{scenario}: {found}");
    }
}

#[test]
fn ticking_a_square_widens_the_prior_of_the_slope_that_was_there() {
    let mut lens = lens(
        "model=linear-regression&response=y&predictors=x&column.x=60,65,70,75,80,85,90\
         &column.x2=3600,4225,4900,5625,6400,7225,8100&column.y=21,46,59,66,60,44,20",
    );
    enter(&mut lens, "predictors.2", "yes");
    // Least squares.
    assert_close(summary(&text(&lens)).unwrap().median, 29.6714, 0.01, "slope of x");
}

#[test]
fn they_make_room_for_a_point_that_is_dragged_and_otherwise_stay() {
    let before = Scenario::parse("model=linear-regression&column.x=1,2,3,4,5,100&column.y=11,19,31,39,51,60").unwrap();
    let dragged_to = |x: f64| {
        let mut frame = before.columns().unwrap();
        frame.columns[0] = frame.columns[0].with_values([1.0, 2.0, 3.0, 4.0, 5.0, x]);
        let edit = before.definition.frame_key().unwrap().set(Value::Frame(frame));
        reduce(&before, Action::Edit(vec![edit]), SEED).unwrap()
    };
    assert_eq!(dragged_to(99.0).text_of(&ASSUME), before.text_of(&ASSUME));
    // Least squares.
    assert_close(summary(&dragged_to(7.0).link()).unwrap().median, 8.557, 0.02, "slope");
}

#[test]
fn they_still_tame_separation() {
    let separated = "model=logistic-regression&response=y&predictors=x&column.x=1,2,3,4,5,6&column.y=0,0,0,1,1,1";
    assert!(Scenario::parse(separated).unwrap().text().contains("beta_x%20%7E%20normal(0,%201)"));
    // One separated label does not tie the hands of another predictor.
    let partly = "model=logistic-regression&response=dead&size=n&predictors=dose,batch&column.dose=0.1,1,10,100,1000,1\
        &column.batch=a,a,a,a,a,b&column.dead=1,2,9,20,20,0&column.n=20,20,20,20,20,20";
    assert!((summary(partly).unwrap().median - 0.260102).abs() < 0.042);
    assert!(summary(&format!("{partly}&parameter=beta_batch_b")).unwrap().equal_tailed.low > -20.0);
}

#[test]
fn links_of_version_2_keep_the_priors_of_their_version() {
    let old = Scenario::parse(&format!("{DOSES}&v=2")).unwrap().text();
    assert!(old.contains("beta_dose%20%7E%20normal(0,%200.006)"), "{old}");
    let old = "model=logistic&x=0.1,1,10,100,1000&successes=1,2,9,20,20&trials=20,20,20,20,20&v=2";
    assert!(Scenario::parse(old).unwrap().text().contains("prior2=normal(0,0.03)"));
}

fn has_conflict(scenario: &str) -> bool {
    lens(scenario).controls().iter().any(|control| control.id == "conflict")
}

#[test]
fn every_model_says_when_a_prior_and_the_data_conflict() {
    let conflicts = [
        "model=binomial&prior=beta(1,200)",
        "model=normal&prior=normal(-20,0.5)",
        "model=normal-unknown&prior=normal(-20,0.5)",
        "model=poisson&prior=gamma(1000,10)",
        "model=exponential&prior=gamma(1000,10)",
        "model=multinomial&prior=dirichlet(1,1,300)",
        "model=two-binomials&prior=beta(300,1)",
        "model=two-means&assume=mu1 ~ normal(20, 0.1)",
        "model=paired&assume=delta ~ normal(-5, 0.01)",
        "model=two-rates&assume=lambda1 ~ gamma(1000, 100)",
        "model=linear-regression&assume=beta_x ~ normal(0, 0.001)",
        "model=logistic-regression&assume=beta_x ~ normal(-2, 0.1)",
        "model=poisson-regression&assume=beta_x ~ normal(0, 0.01)",
        "model=ordinal-regression&assume=beta_x ~ normal(-2, 0.1)",
        "model=categorical-regression&assume=beta_x_C ~ normal(-2, 0.1)",
        "model=logistic&prior=normal(0,5)&prior2=normal(-10,0.1)",
        "model=pooling&assume=mu ~ normal(0, 1); tau ~ normal(0, 5)",
        "model=hierarchical&prior=normal(-100,1)",
        "model=custom&code=y ~ normal(m, s); m ~ normal(100, 1); s ~ exponential(0.1)&column.y=171,164,180,158,175,169,183,166",
    ];
    // Evidence for an unlikely hypothesis is what that model is there to show.
    for definition in MODELS.into_iter().filter(|definition| definition.name != "hypotheses") {
        let opening = format!("model={}", definition.name);
        let conflict = conflicts.iter().find(|text| text.split('&').next() == Some(&opening)).expect(definition.name);
        assert!(has_conflict(conflict), "{conflict}");
        assert!(!has_conflict(&opening), "{opening}");
    }
}

#[test]
fn a_vague_prior_with_a_pole_is_no_conflict() {
    let pumps = "model=custom&column.x=5,1,5,14,3,19,1,1,4,22&column.t=94.3,15.7,62.9,126,5.24,31.4,1.05,1.05,2.1,10.5";
    let code = "x ~ poisson(theta[row] * t); theta[row] ~ gamma(a, b); a ~ exponential(1); b ~ gamma(0.1, 1)";
    assert!(!has_conflict(&format!("{pumps}&code={code}")));
}

#[test]
fn a_conflict_is_noticed_where_sigma_could_absorb_it_and_is_laid_on_the_right_prior() {
    let paired = "model=paired&column.a=10,12,11,13,9,10&column.b=20,23,21,22,19,21";
    let falling = "model=linear-regression&column.x=1,2,3,4,5,6,7,8&column.y=14,13,9,9,8,4,5,3";
    let heights = "model=custom&column.y=170,172,168,181,175,166&code=y ~ normal(m, s); s ~ exponential(0.1); m";
    for (scenario, blamed) in [
        (format!("{paired}&assume=delta ~ uniform(-5, 5)"), "δ"),
        (format!("{paired}&assume=delta ~ normal(0, 2)"), "δ"),
        (format!("{falling}&assume=beta_x ~ lognormal(0, 1)"), "β[x]"),
        (format!("{falling}&assume=beta_x ~ uniform(0, 3)"), "β[x]"),
        (format!("{heights} ~ uniform(0, 100)"), "m"),
    ] {
        assert_eq!(lens(&scenario).figure().guide.conflict.as_deref(), Some(blamed), "{scenario}");
    }
}

#[test]
fn a_prior_that_is_firm_and_right_or_vague_is_no_conflict() {
    for prior in [
        "beta_x ~ normal(0.7, 0.01)",
        "beta_x ~ normal(0, 1000)",
        "sigma ~ exponential(0.0001)",
        "beta_x ~ cauchy(0, 0.01)",
    ] {
        assert!(!has_conflict(&format!("{LINE}&assume={prior}")), "{prior}");
    }
    for example in examples::all() {
        let scenario = example.scenario().unwrap();
        if !scenario.definition.picks().is_empty() {
            assert!(!has_conflict(&scenario.link()), "{}", example.name);
        }
    }
}

#[test]
fn a_bayes_factor_waits_for_a_prior_that_was_chosen() {
    for scenario in [
        SLEEP,
        "model=normal&data=1.2,2.4,1.3,1.3,0,1,1.8,0.8,4.6,1.4",
        "model=poisson&count=30&exposure=4",
        "model=logistic&x=1,2,3&successes=1,5,8&trials=10,10,10",
    ] {
        let null = if scenario.contains("poisson") { 5 } else { 0 };
        let scenario = format!("{scenario}&null={null}&view=decide&decide=point");
        assert_eq!(update(&scenario).unwrap().log_bayes_factor, None, "{scenario}");
        let mut lens = lens(&scenario);
        assert!(lens.figure().sentence.contains("Choose one to test with"), "{}", lens.figure().sentence);
        enter(&mut lens, "test", "");
        assert!(lens.figure().sentence.contains("times as likely"), "{}", lens.figure().sentence);
        assert!(update(&text(&lens)).unwrap().log_bayes_factor.is_some());
    }
    assert!(!lens("model=normal&data=1,2,3,2,4&view=compare").figure().sentence.contains("foresaw"));
    assert!(lens("model=normal&prior=normal(2,3)&data=1,2,3,2,4&view=compare").figure().sentence.contains("foresaw"));
    let of_range = lens(&format!("{SLEEP}&view=decide&decide=range&range=0,inf"));
    assert!(of_range.figure().sentence.contains("choose a prior"));
}

#[test]
fn the_suggested_prior_gives_about_the_textbooks_factor() {
    let mut lens = lens(&format!("{SLEEP}&view=decide&decide=point"));
    enter(&mut lens, "test", "");
    // Morey and Rouder's BayesFactor package gives 17.26 for these data.
    assert_close(update(&text(&lens)).unwrap().log_bayes_factor.unwrap(), 17.26_f64.ln(), 0.1, "ln factor");
}

#[test]
fn a_prior_that_the_user_set_outlasts_a_reload_and_any_detour() {
    let mut first = lens(&format!("{LINE}&column.z=5,3,8,1,9,2,7,4,6,0"));
    enter(&mut first, "prior.beta_x.sd", "0.123");
    enter(&mut first, "prior.alpha.sd", "4.56");
    let mut lens = lens(&first.written(Scenario::link));
    for (id, away, back) in
        [("response", "z", "y"), ("centre", "no", "yes"), ("predictors.3", "yes", "no"), ("errors", "t", "normal")]
    {
        enter(&mut lens, id, away);
        enter(&mut lens, id, back);
        assert_eq!([shown(&lens, "prior.beta_x.sd"), shown(&lens, "prior.alpha.sd")], ["0.123", "4.56"], "{id}");
    }
}
